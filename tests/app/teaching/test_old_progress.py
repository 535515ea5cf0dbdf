"""The release's progress in its own lessons, opened by today's."""

import json
import shutil

import pytest
from coursework import HOME, RELEASED, asking, course_of
from samples import lesson_task

from hebbpad.app.model.edits import rename
from hebbpad.app.teaching.answers.handin import read_hand_in
from hebbpad.app.teaching.answers.progress import open_progress, progress_path
from hebbpad.app.teaching.answers.tries import score_of
from hebbpad.app.teaching.course.course import built_in_course
from hebbpad.core.files.padfile import write_pad

COURSE = built_in_course()
LESSONS = {lesson.name: lesson for lesson in COURSE.lessons}
# The release wrote it, with a right answer to each of its questions and goals.
FINISHED = RELEASED / "all-lessons.handin"


def opened(folder, **changes):
    path = progress_path(folder, COURSE)
    path.parent.mkdir(exist_ok=True)
    document = json.loads(FINISHED.read_text("utf-8"))
    document["answers"] |= {key.replace("_", "."): given for key, given in changes.items()}
    path.write_text(json.dumps(document))
    return open_progress(folder, COURSE)


def test_every_question_that_stays_keeps_its_answer_and_only_new_ones_are_open(tmp_path):
    file = opened(tmp_path)
    sheet = file.sheet
    new = "postulate.2 capacity.4 two-way.1 two-way.2 two-way.3 temperature.1 sequences.2 sparse.1"
    new += " dense.2 oja.2 fields.1 fields.2 fields.3 fields.4"
    waiting = [task.key for task in sheet.questions if sheet.is_open(task)]
    assert waiting == [*new.split(), "own.1", "own.2", "own.3"]
    assert not any(answer.wrong for answer in sheet.answers.values())
    moved = ("temperature.2", "sparse.2", "sparse.3", "unsupervised.3")
    assert [sheet.answers[key].given for key in moved] == ["0.95", "0", "12", "yes"]
    assert sheet.answers["dense.3"].given.memory.parameters["degree"] == 30
    heated = sheet.answers["temperature.3"].given
    assert (heated.shape, heated.recall.temperature) == ((32, 32), 0.8)
    file.save()
    assert open_progress(tmp_path, COURSE).sheet.answers == sheet.answers


def test_a_wrong_answer_stays_wrong_unless_it_is_now_a_guess(tmp_path):
    sheet = opened(tmp_path, postulate_1="7", damage_1="3").sheet
    assert sheet.answers["postulate.3"].wrong == ("7",)
    assert sheet.answers["damage.1"].given == "2"
    assert score_of(sheet, LESSONS["damage"]) == (1, 1)


def test_progress_of_format_2_follows_questions_that_have_moved_or_changed(tmp_path):
    shutil.copytree(RELEASED / "data-folder-format-2" / "lessons", tmp_path, dirs_exist_ok=True)
    released = read_hand_in(progress_path(tmp_path, COURSE)).answers
    sheet = open_progress(tmp_path, COURSE).sheet
    places = {f"postulate.{old}": f"postulate.{old + 2}" for old in (1, 2, 3)}
    places["fields.2"] = "fields.3"
    answered = [old for old in released if not old.is_blank]
    assert len(answered) == 32 and sheet.earlier == ()
    for old in answered:
        new = sheet.answers[places.get(old.question.key, old.question.key)]
        assert (new.given, new.wrong, new.work) == (old.given, old.wrong, old.work)


def test_work_in_a_merged_lesson_follows_its_steps(tmp_path):
    shutil.copytree(RELEASED / "data-folder" / "lessons", tmp_path, dirs_exist_ok=True)
    attempt = rename(lesson_task("unsupervised.3").pad, 0, "mine")
    write_pad(attempt, progress_path(tmp_path, COURSE).with_name("lesson-explosion.hebb"))
    assert open_progress(tmp_path, COURSE).sheet.answers["unsupervised.3"].work == attempt


@pytest.mark.parametrize(
    ("keys", "top", "words"),
    [
        ('measure = "stable"', 'moved = { "l.2" = "l.9" }', "unknown step “l.9”"),
        ('measure = "stable"\nguess = true', "", "a guess needs choices"),
        ('measure = "recalled"\nguess = true', HOME, "a homework cannot have one"),
    ],
)
def test_a_misused_key_is_named(keys, top, words):
    with pytest.raises(ValueError, match=words):
        course_of(asking(keys), top=top)
