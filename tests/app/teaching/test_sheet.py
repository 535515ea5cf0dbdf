import json

import pytest
from coursework import HOME, answered, arrows, asking, course_of, given_on, right_answers

from hebbpad.app.model.edits import choose_rule, starting_pad
from hebbpad.app.teaching.answers.handin import hand_in_bytes, parse_hand_in, read_hand_in
from hebbpad.app.teaching.answers.reports import correction_question
from hebbpad.app.teaching.answers.sheet import sheet_of
from hebbpad.app.teaching.answers.sheet_file import ConflictError, SheetFile
from hebbpad.app.teaching.answers.spoilers import given_away
from hebbpad.app.teaching.course.course import read_course
from hebbpad.app.teaching.questions.identity import fingerprint_of
from hebbpad.app.teaching.questions.tasks import tasks_of
from hebbpad.core.files.padfile import fingerprint, write_pad
from hebbpad.core.files.source import ReadError

ANSWERS = right_answers("a1")
SHEET = answered(arrows(), "a1", ANSWERS)
EVERY_KEY = tuple(ANSWERS)


@pytest.mark.parametrize(
    ("change", "reopened"),
    [
        (("Paint the recall.", "Paint it."), ()),
        (("points = 2", "points = 5"), ()),
        (('measure = "overlaps"', 'measure = "overlaps"\nwithin = 2\npartial = true'), ()),
        (("Week 3", "Week 4"), ()),
        (('cue = "any"', 'cue = "any"\nrule = "hebb"\nzero_diagonal = false'), ()),
        (('pattern = "up"', 'pattern = "left"'), ("arrows.4",)),
        (('measure = "flips"', 'measure = "energy"'), ("arrows.1",)),
        (("stable = 3", "stable = 4"), ("arrows.5",)),
        (('pattern = "up"', 'pattern = "up"\nset.ties = "minus"'), ("arrows.4", "arrows.5")),
        (('cue = "any"', 'cue = "any"\nzero_diagonal = true'), EVERY_KEY),
        (('cue = "any"', 'cue = "any"\nmode = "sync"'), EVERY_KEY),
        (("from = 1, to = 3", "from = 4, to = 5"), EVERY_KEY),
        (("..#\n##.\n##.\n..#", "..#\n##.\n##.\n.##"), EVERY_KEY),
    ],
)
def test_a_correction_reopens_only_the_questions_that_it_changes(change, reopened):
    revised = SHEET.revised(arrows(change), "a1")
    assert revised.unseen == reopened
    assert given_on(revised) == {key: ANSWERS[key] for key in ANSWERS if key not in reopened}
    assert given_on(revised.revised(arrows(), "a1")) == ANSWERS


def test_answers_follow_their_questions_when_one_is_put_in_front():
    first = '[[lesson.question]]\ntext = "How many'
    revised = SHEET.revised(arrows((first, asking('measure = "energy"') + f"\n{first}")), "a1")
    assert revised.unseen == ("arrows.1",)
    assert list(given_on(revised).values()) == list(ANSWERS.values())


def test_swapping_two_patterns_changes_the_question():
    def course(table):
        return course_of(asking('measure = "overlaps"', f'cue = "a"\npatterns = {table}'), top=HOME)

    sheet = answered(course('{ a = "##", b = "#." }'), "s", {"l.1": "2 0"})
    assert given_on(sheet.revised(course('{ b = "#.", a = "##" }'), "s")) == {}


def own(*questions):
    return course_of("".join(asking(keys, "", text) for text, keys in questions), top=HOME)


@pytest.mark.parametrize("keys", ["written = true", "answer = 5"])
def test_a_lecturers_own_questions_are_told_apart_by_their_words(keys):
    sheet = answered(own(("A?", keys), ("B?", keys)), "s", {"l.2": "b"})

    def after(*texts):
        return given_on(sheet.revised(own(*((text, keys) for text in texts)), "s"))

    assert after("B?", "A?") == {"l.1": "b"}
    assert after("New?", "A?", "B?") == {"l.3": "b"}
    assert after("A, reworded?", "B, reworded?") == {"l.2": "b"}
    assert after("A?", "New?", "B, reworded?") == {}


def test_new_words_with_a_new_answer_are_a_new_question():
    sheet = answered(own(("N = 100?", "answer = 13.8")), "s", {"l.1": "14"})
    assert given_on(sheet.revised(own(("N = 100?", "answer = 14")), "s")) == {"l.1": "14"}
    assert given_on(sheet.revised(own(("N = 200?", "answer = 27.6")), "s")) == {}


def test_fingerprints_are_the_same_in_every_release():
    assert [fingerprint_of(task) for task in tasks_of(arrows(), "a1")][::4] == [
        "bf19d5a1938ddec4c0c4",
        "efed0b24b79b09cc29a5",
    ]


def test_a_hand_in_opens_with_no_other_file_under_any_id(tmp_path):
    (tmp_path / "a.txt").write_text("#.\n.#\n\n##\n..\n")
    (tmp_path / "b.txt").write_text("#..\n.#.\n")
    write_pad(choose_rule(starting_pad(), "storkey"), tmp_path / "p.hebb")
    setup = 'pad = "p.hebb"\npatterns = { one_of = ["a.txt", "b.txt"] }'
    course = course_of(asking('measure = "energy"', setup), tmp_path, HOME)
    sheet = answered(course, "s", {"l.1": "7"}).with_answer("l.1", work=starting_pad())
    data = hand_in_bytes(sheet)
    for path in tmp_path.iterdir():
        path.unlink()
    opened = parse_hand_in(data).own_sheet()
    assert opened.answers == sheet.answers
    others = [opened.revised(opened.course, f"s{number}").tasks["l.1"].pad for number in range(9)]
    assert {(pad.shape, pad.memory.rule) for pad in others} == {
        ((2, 2), "storkey"),
        ((2, 3), "storkey"),
    }


def test_editing_a_file_beside_the_course_changes_its_questions(tmp_path):
    (tmp_path / "c.toml").write_text(
        course_of(asking('measure = "energy"', 'patterns = "a.txt"'), top=HOME).text
    )
    (tmp_path / "a.txt").write_text("#.\n.#\n")
    sheet = answered(read_course(tmp_path / "c.toml"), "s", {"l.1": "7"})
    (tmp_path / "a.txt").write_text("#.\r\n.#\r\n\r\n")
    assert sheet.revised(read_course(tmp_path / "c.toml"), "s").unseen == ()
    (tmp_path / "a.txt").write_text("#.\n##\n")
    assert sheet.revised(read_course(tmp_path / "c.toml"), "s").unseen == ("l.1",)


@pytest.mark.parametrize(
    "damage",
    [
        {"version": 4},
        {"saved": "yesterday"},
        {"student": "\ud800"},
        {"pad_format": 99},
        {"answers": [{"given": "1"}]},
        {"homework": {"text": "", "patterns": {"a": [["x", "#/##"]]}}},
    ],
)
def test_a_damaged_hand_in_is_refused_whole(damage):
    data = json.dumps(json.loads(hand_in_bytes(SHEET)) | damage).encode()
    with pytest.raises(ReadError, match=r"damaged|newer"):
        parse_hand_in(data)


def two_windows(path):
    one = SheetFile(path, sheet_of(arrows(), "a1"), "", is_saved=False)
    one.save()
    read = read_hand_in(path)
    return one, SheetFile(path, read.own_sheet(), one.fingerprint, is_saved=True, saves=read.saves)


def give(file, key, given):
    file.change(lambda sheet: sheet.with_answer(key, given=given))


def test_two_windows_keep_each_others_answers(tmp_path):
    one, other = two_windows(tmp_path / "a.handin")
    give(one, "arrows.1", "1")
    give(other, "arrows.4", "no")
    for file in (one, other, one):
        file.save()
    both = {"arrows.1": "1", "arrows.4": "no"}
    assert given_on(one.sheet) == given_on(read_hand_in(one.path).own_sheet()) == both
    assert not one.modified and not other.modified


def test_an_answer_that_another_window_changes_or_takes_back_is_taken_in(tmp_path):
    one, other = two_windows(tmp_path / "a.handin")
    for given in ("1", "2", None):
        give(one, "arrows.1", given)
        one.save()
        assert other.is_intact()
        other.save()
        assert other.sheet.answers["arrows.1"].given == given


@pytest.mark.parametrize("later", [{}, {"arrows.4": "no"}])
def test_an_answer_that_a_copy_put_over_the_file_lacks_is_not_deleted(later, tmp_path):
    file, elsewhere = two_windows(tmp_path / "a.handin")
    give(elsewhere, "arrows.2", "1 1")
    elsewhere.save_as(tmp_path / "copy.handin")
    give(file, "arrows.1", "1")
    file.save()
    elsewhere.path.replace(file.path)
    assert not file.is_intact()
    for key, given in later.items():
        give(file, key, given)
    file.save()
    both = {"arrows.1": "1", "arrows.2": "1 1"} | later
    assert given_on(file.sheet) == given_on(read_hand_in(file.path).own_sheet()) == both


def test_two_windows_share_a_hand_in_that_counts_no_saves(tmp_path):
    (path := tmp_path / "a.handin").write_bytes(data := hand_in_bytes(SHEET))
    one, other = (SheetFile(path, SHEET, fingerprint(data), is_saved=True) for _ in range(2))
    give(one, "arrows.1", "77")
    one.save()
    other.save()
    assert other.sheet.answers["arrows.1"].given == "77"


def test_a_copy_with_an_earlier_draft_is_a_conflict(tmp_path):
    file, _ = two_windows(tmp_path / "a.handin")
    give(file, "arrows.1", "draft")
    file.save()
    copy = file.path.read_bytes()
    give(file, "arrows.1", "final")
    file.save()
    file.path.write_bytes(copy)
    with pytest.raises(ConflictError, match=r"another copy .* step 1"):
        file.save()
    assert file.modified
    file.save(overrule=True)
    assert given_on(read_hand_in(file.path).own_sheet()) == {"arrows.1": "final"}


def test_a_reworded_question_is_named_and_its_answer_keeps_the_old_words():
    revised = SHEET.revised(arrows(("the first pattern", "“up”")), "a1")
    assert "check your answers: step 4." in correction_question(SHEET, revised)
    reopened = parse_hand_in(hand_in_bytes(revised)).own_sheet()
    assert reopened.answers["arrows.4"].old_wording == "Is the first pattern stable?"
    assert not reopened.with_answer("arrows.4", given="no").answers["arrows.4"].old_wording
    assert not reopened.revised(arrows(), "a1").answers["arrows.4"].old_wording


def test_two_answers_to_one_question_are_a_conflict(tmp_path):
    one, other = two_windows(tmp_path / "a.handin")
    give(one, "arrows.1", "1")
    give(one, "arrows.4", "no")
    one.save()
    give(other, "arrows.1", "2")
    with pytest.raises(ConflictError, match="step 1"):
        other.save()
    assert other.modified
    other.save(overrule=True)
    assert given_on(read_hand_in(one.path).own_sheet()) == {"arrows.1": "2", "arrows.4": "no"}


@pytest.mark.parametrize(
    "revision", [(arrows(), "b2"), (arrows(("points = 2", "points = 3")), "a1")]
)
def test_a_stale_window_does_not_undo_a_new_id_or_a_correction(revision, tmp_path):
    one, other = two_windows(tmp_path / "a.handin")
    one.change(lambda sheet: sheet.revised(*revision))
    one.save()
    give(other, "arrows.1", "2")
    with pytest.raises(ConflictError):
        other.save()


@pytest.mark.parametrize(
    ("measure", "later", "is_covered"),
    [
        ("stable", "flips = 3", True),
        ("stable", 'cue = "1", mode = "async"', True),
        ("stable", "rate = 2, divide_by_n = true", True),
        ("stable", 'rule = "pseudoinverse"', False),
        ("stable", "use = 2", False),
        ("energy", 'page = "Landscape", use = ["2", "1", "0"]', True),
        ("energy", "flips = 3", False),
        ("overlaps", 'rule = "pseudoinverse"', True),
        ("diverges", "zero_diagonal = true", True),
        ("outputs", "associator.probe = [1, 1, 1, 1]", True),
        ("probe", "associator.probe = [1, 1, 1, 1]", False),
        ("length", 'plasticity.rules = ["oja", "hebb"]', True),
        ("length", "plasticity.cloud.angle = 70", False),
    ],
)
@pytest.mark.parametrize("top", ["", HOME])
def test_a_later_step_is_covered_if_its_pad_has_the_answer(measure, later, is_covered, top):
    course = course_of(asking(f'measure = "{measure}"') + asking(f"set = {{ {later} }}"), top=top)
    sheet = sheet_of(course, "s")
    question, step = sheet.tasks.values()
    assert (given_away(sheet, step, step.pad) == [question]) == is_covered
    assert given_away(sheet, step, question.pad) == [question]
    done = sheet.with_answer(question.key, given="1")
    assert bool(given_away(done, step, question.pad)) == course.homework
