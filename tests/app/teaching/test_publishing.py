import json

import pytest
from coursework import (
    HOME,
    RELEASED,
    answered,
    arrows,
    asking,
    course_of,
    marks_by_file,
    right_answers,
)

from hebbpad.app.cli import main
from hebbpad.app.teaching.answers.handin import hand_in_bytes
from hebbpad.app.teaching.answers.sheet import sheet_of
from hebbpad.app.teaching.course.course import built_in_course, parse_course, read_course
from hebbpad.app.teaching.course.students_copy import students_text
from hebbpad.app.teaching.setups.sources import Sources

SECRETS = "why = 'SECRET reason'\nafter = 'SECRET after' # SECRET comment\n"
COURSE = arrows(
    more=asking(f"answer = 918273\n{SECRETS}", "", "How many?")
    + asking("choices = ['up', 'down']\nanswer = 'down'", "", "Which?")
    + asking("written = true\nafter = 'SECRET model'", "", "Explain.")
)
ANSWERS = right_answers("a1") | {"arrows.6": "5", "arrows.7": "down", "arrows.8": "So."}
LEAKS = ("SECRET", "918273", "answer =", "own_answer", "after", "why")


@pytest.fixture
def published(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.toml").write_text(COURSE.text, "utf-8")
    assert main(["course", "publish", "mine.toml", "-o", "theirs.toml"]) == 0
    assert "Send your students theirs.toml." in capsys.readouterr().out
    return read_course("theirs.toml")


def test_neither_the_students_copy_nor_any_hand_in_has_the_lecturers_keys(published):
    corrected = answered(COURSE, "a1", ANSWERS).revised(arrows(), "a1")
    assert corrected.earlier
    sheets = (answered(published, "a1", ANSWERS), answered(COURSE, "a1", ANSWERS), corrected)
    for text in (published.text, *(hand_in_bytes(sheet).decode() for sheet in sheets)):
        assert [word for word in LEAKS if word in text] == []


def test_a_hand_in_from_the_students_copy_is_marked_by_the_lecturers(published, tmp_path):
    (folder := tmp_path / "in").mkdir()
    (folder / "a").write_bytes(hand_in_bytes(answered(published, "a1", ANSWERS)))
    row = marks_by_file(COURSE, folder)["a"]
    assert (row["status"], row["total"], row["notes"]) == ("to read", 7, "")
    assert (row["arrows.6"], row["arrows.7"]) == (0, 1)


@pytest.mark.parametrize(
    "words",
    [
        ["key", "theirs.toml", "--student", "a1"],
        ["mark", "theirs.toml", ".", "-o", "m.csv"],
        ["publish", "theirs.toml", "-o", "again.toml"],
    ],
)
def test_the_students_copy_is_refused_where_answers_are_needed(words, published, capsys):
    assert main(["course", *words]) == 2
    assert "this is the students' copy" in capsys.readouterr().err


def test_publishing_replaces_only_a_students_copy(published, tmp_path):
    assert main(["course", "publish", "mine.toml", "-o", "theirs.toml"]) == 0
    assert main(["course", "publish", "mine.toml", "-o", "mine.toml"]) == 2
    assert (tmp_path / "mine.toml").read_text("utf-8") == COURSE.text


def test_new_and_check_say_which_copy_is_not_to_be_sent(published, capsys):
    for verb, name in (("new", "new.toml"), ("check", "new.toml"), ("check", "theirs.toml")):
        assert main(["course", verb, name]) == 0
        assert ("not the one to send" in capsys.readouterr().out) == (name == "new.toml")


def test_the_students_copy_asks_the_very_same_questions():
    lessons = "homework = true\n" + built_in_course().text.replace("guess = true", "")
    awkward = json.dumps('a "b" \\ \n# c')
    setup = f'patterns = {{ "a.b" = {{ one_of = ["#.", ".#"] }}, "é" = "##" }}\ntext = {awkward}'
    for course in (
        parse_course(lessons, Sources()),
        read_course(RELEASED / "homework-format-2" / "set.toml"),
        course_of(asking('measure = "overlaps"\nwithin = 1e-7', setup), top=HOME),
    ):
        copy = parse_course(students_text(course.text), Sources())
        assert students_text(copy.text) == copy.text
        assert [each.text for each in copy.lessons] == [each.text for each in course.lessons]
        ours, theirs = (sheet_of(each, "s").answers.values() for each in (course, copy))
        assert [(each.question.fingerprint, each.question.wording) for each in ours] == [
            (each.question.fingerprint, each.question.wording) for each in theirs
        ]
