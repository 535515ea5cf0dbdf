import re
from contextlib import suppress

import numpy as np
import pytest
from coursework import HOME, asking, course_of
from hypothesis import given
from hypothesis import strategies as st
from samples import DATA, lesson_task, stored

from hebbpad.app.model import edits
from hebbpad.app.model.edits import starting_pad
from hebbpad.app.teaching.authoring.authoring import add_lesson, write_example_course
from hebbpad.app.teaching.authoring.checking import check_course
from hebbpad.app.teaching.course.course import built_in_course, parse_course, read_course
from hebbpad.app.teaching.measures.measures import MEASURES
from hebbpad.app.teaching.mistakes import CourseError
from hebbpad.app.teaching.paper.worksheet import worksheet_html
from hebbpad.app.teaching.questions.judging import judge
from hebbpad.app.teaching.questions.tasks import tasks_of
from hebbpad.app.teaching.setups.setup import KEYS, RULE_KEYS
from hebbpad.app.teaching.setups.sources import Sources
from hebbpad.app.teaching.setups.variants import Variant
from hebbpad.app.teaching.text.markup import html_of
from hebbpad.core.files.padfile import write_pad
from hebbpad.core.pad.checks import check_pad

HOMEWORK = DATA / "homework.toml"


@pytest.mark.parametrize(
    ("lesson", "words"),
    [
        ('rule = "heb"', ["rule", "heb", "hebb"]),
        ('page = "Memroy"', ["page", "did you mean “Memory”"]),
        ("flip = 3", ["“flip”", "did you mean “flips”"]),
        ("flips = 31", ["flips", "30"]),
        ("flips = 2.5", ["flips"]),
        ("flips = { from = 3, to = 1 }", ["flips", "from 3 down to 1"]),
        ("flips = { one_of = [1, 99] }", ["flips", "30"]),
        ("decay = 0.5", ["decay", "hebb"]),
        ('order = "rows"', ["order", "async"]),
        ("occlude = 0.5", ["occlude", "per cent"]),
        ('cue = "7"', ["cue", "“7”"]),
        ('patterns = { a = "#./#" }', ["patterns: a", "equally long"]),
        ('patterns = { a = "#.", b = "#.#" }', ["patterns", "1x2, 1x3"]),
        ('patterns = "../secret.txt"', ["patterns", "own folder"]),
        ('patterns = "absent.txt"', ["patterns", "neither"]),
        ("patterns = 3", ["patterns", "text in quotes"]),
        ("associator = { input = 1 }", ["associator", "did you mean “inputs”"]),
        ('plasticity = { rules = ["ojo"] }', ["plasticity", "ojo"]),
        ("weights = [[0, 1], [1]]", ["weights"]),
        (asking('measure = "enrgy"'), ["question 1", "did you mean “energy”"]),
        (asking('measure = "weight"'), ["question 1", "“cell” is missing"]),
        (asking('measure = "net_input"\ncell = [7, 1]'), ["question 1", "row", "6"]),
        (asking('measure = "weights"'), ["question 1", "900 numbers"]),
        (asking('measure = "recall"\npoints = -1'), ["question 1", "points"]),
        (asking('measure = "recall"\ngoal = { stable = 1 }'), ["question 1", "not both"]),
        (asking('goal = { recalled = "yse" }'), ["question 1", "recalled", "yse"]),
        (asking('measure = "energy"\nchoices = [100, 200]'), ["near none of the choices"]),
        (asking('measure = "energy"\nchoices = ["low"]'), ["choices are numbers"]),
        (asking("goal = { stable = 3 }"), ["question 1", "already"]),
        (asking('goal = { stable = 4 }\nchange = "degre"'), ["change", "did you mean “degree”"]),
        (asking("points = 2"), ["points", "no measure"]),
        (asking("flips = 2"), ["set = { flips"]),
        ('text = "Is {pattern} stable?"', ["{pattern}"]),
        (r'text = "$\theta$"', ["single quotes"]),
        ("[lesson.question]", ["double brackets"]),
        (asking("set = { rul = 1 }"), ["rul", "“rule”"]),
        ('text = "β is {beta}."', ["{beta}", "not set"]),
        (asking('choices = ["a", "b"]'), ["choices", "no measure or answer"]),
        (asking('choices = ["a", "b"]\nanswer = "c"'), ["“c” is not one of the choices"]),
        (asking('choices = ["a", "a"]\nanswer = "a"'), ["twice"]),
        (asking('answer = "3"'), ["needs no quotes"]),
        (asking("answer = nan"), ["answer"]),
        (asking('answer = 1\nmeasure = "energy"'), ["not both"]),
        (asking("written = true\nwithin = 1"), ["within"]),
        (asking('measure = "energy"\npartial = true'), ["partial", "vector"]),
        (asking('measure = "energy"', 'rule = "dense"\ndegree = 40'), ["cannot be typed"]),
        (asking('measure = "overlap"\npattern = { one_of = ["0", "1"] }'), ["as {pattern}"]),
        (asking('measure = "net_input"\ncell = [{ from = 1, to = 7 }, 1]'), ["row", "6"]),
        ('shape = { one_of = ["2x2", "9x9"] }\nflips = { from = 1, to = 5 }', ["flips", "4"]),
        ('patterns = "letters"\nchoose = 25\ncue = "A"', ["choose = 25", "“A”"]),
        (
            asking('measure = "overlap"\npattern = "A"', 'patterns = "letters"\nchoose = 25'),
            ["“A”"],
        ),
    ],
)
def test_a_mistake_is_named_with_its_lesson_and_key(lesson, words, tmp_path):
    with pytest.raises(CourseError) as error:
        check_course(course_of(lesson, tmp_path))
    assert all(word in str(error.value) for word in ["lesson “L”", *words]), error.value


_VALUES = st.sampled_from(
    [
        "0",
        "-1",
        "2",
        "1e400",
        "nan",
        "true",
        '""',
        '"any"',
        '"#."',
        "[]",
        "[[1]]",
        "{}",
        "{ a = 1 }",
        "1979-05-27",
        '["0"]',
        "{ one_of = [] }",
    ]
)


@pytest.mark.parametrize("key", KEYS)
@given(value=_VALUES)
def test_no_value_of_any_key_gives_a_traceback(key, value):
    try:
        check_course(course := course_of(asking('measure = "recall"', f"{key} = {value}")))
    except CourseError as error:
        assert "lesson “L”" in str(error)
    else:
        check_pad(next(tasks_of(course)).pad)


def test_a_variant_depends_on_the_id_but_not_on_its_case_or_spaces():
    def pads(student):
        return next(tasks_of(read_course(HOMEWORK), student)).pad

    assert pads("ab 123") == pads(" AB123\u200b") == pads("ＡＢ１２３")
    assert len({pads(f"s{number}").cue for number in range(30)}) > 20


def test_the_dice_are_the_same_on_every_machine():
    assert Variant("ab123", "arrows").sample("flips", 3, 12) == [0, 8, 10]


@pytest.mark.parametrize(
    "typed",
    [
        "1 0 0 -1; 0 1 -1 0",
        "[[1, 0, 0, −1], [0, 1, −1, 0]]",
        "1,0,0,-1,0,1,-1,0",
        "1,0 0 0 -1,0\n0 1 -1 0;",
    ],
)
def test_numbers_are_read_as_people_type_them(typed):
    assert judge(lesson_task("orthonormal.2"), typed).right


def test_a_wrong_answer_is_explained_and_a_malformed_one_is_not_judged():
    right, words = judge(lesson_task("digits.2"), "..##./#...#/#...#/#...#/#...#/.###.")
    assert not right and "1 cell" in words and "row 1, column 2 ends dark" in words
    assert not judge(lesson_task("fruit.1"), "0 1.547 0").right
    assert not judge(lesson_task("digits.1"), "16.1").right
    with pytest.raises(ValueError, match="give 8 numbers, not 2"):
        judge(lesson_task("orthonormal.2"), "1 0")


def test_a_goal_takes_only_what_it_leaves_to_the_student():
    goal = "goal = { stable = { at_least = 6 }, unstable = 0 }"
    (task,) = tasks_of(course_of(asking(goal, 'patterns = "digits"')))
    assert not judge(task, edits.choose_rule(task.pad, "pseudoinverse")).right
    assert not judge(task, task.pad.but(patterns=task.pad.patterns[:1] * 6)).right
    task = lesson_task("dense.3")
    assert not judge(task, edits.choose_rule(task.pad, "pseudoinverse")).right


@pytest.mark.parametrize("key", [task.key for task in tasks_of(built_in_course())])
def test_work_added_as_a_lesson_comes_back_as_it_was(key, tmp_path):
    task, path = lesson_task(key), tmp_path / "new.toml"
    add_lesson(path, 'A "title"', task.pad, task.page)
    (again,) = tasks_of(read_course(path))
    assert (again.page, again.lesson.title) == (task.page, 'A "title"')
    for part in ("patterns", "clean_cue", "recall", "associator", "plasticity"):
        assert getattr(again.pad, part) == getattr(task.pad, part)
    assert again.pad.cue.but(cells="") == task.pad.cue.but(cells="")
    assert again.pad.memory.active == task.pad.memory.active


def test_adding_keeps_the_file_and_refuses_a_second_lesson_of_one_name(tmp_path):
    write_example_course(path := tmp_path / "course.toml")
    before = path.read_text("utf-8")
    edited = edits.changed(
        edits.changed(starting_pad(), "memory.pruned", 0.3), "memory.prune_seed", 5
    )
    add_lesson(path, "Mine", edited, "Memory")
    assert (after := path.read_text("utf-8")).startswith(before)
    *_, added = tasks_of(read_course(path))
    assert np.array_equal(stored(added.pad).memory.weights, stored(edited).memory.weights)
    with pytest.raises(CourseError, match="2 lessons are named “mine”"):
        add_lesson(path, "mine", edited, "Memory")
    assert path.read_text("utf-8") == after


def test_a_set_up_may_name_files_beside_the_course(tmp_path):
    write_pad(pad := edits.choose_rule(starting_pad(), "storkey"), tmp_path / "my.hebb")
    (tmp_path / "two.txt").write_text("#.\n.#\n\n##\n..\n")
    assert next(tasks_of(course_of('pad = "my.hebb"', tmp_path))).pad == pad
    assert next(tasks_of(course_of('patterns = "two.txt"', tmp_path))).pad.shape == (2, 2)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_course_saved_by_notepad_reads_the_same(encoding, tmp_path):
    (path := tmp_path / "c.toml").write_text(HOMEWORK.read_text("utf-8"), encoding, newline="\r\n")
    assert read_course(path).lessons == read_course(HOMEWORK).lessons


def test_text_stays_text_but_for_simple_formatting():
    assert html_of("<img src=x> **a** **d** *b* `c` 2*3*4") == (
        "<p>&lt;img src=x&gt; <b>a</b> <b>d</b> <i>b</i> <code>c</code> 2*3*4</p>"
    )


def test_a_worksheet_has_its_answers_only_with_the_key():
    course = built_in_course()
    for lesson in course.lessons:
        assert "Answer:</b>" not in worksheet_html(course, lesson, "", with_key=False)
    key = worksheet_html(course, lesson_task("fruit.1").lesson, "", with_key=True)
    assert "[0 1.155 0]" in key


def test_the_manual_has_a_course_that_works_and_names_every_measure_and_key():
    manual = (DATA.parents[1] / "docs" / "lecturers.md").read_text("utf-8")
    check_course(parse_course(manual.split("```toml")[1].split("```")[0], Sources()))
    assert [name for name in (*MEASURES, *set(KEYS) - RULE_KEYS) if f"`{name}`" not in manual] == []


def test_a_syntax_error_shows_its_line():
    with pytest.raises(ValueError, match=r"line 5.*unknown = True.*lower case"):
        course_of("unknown = True")


def test_the_nearest_choice_is_not_passed_off_as_the_value():
    setup = 'rule = "decay"\ndecay = 0.5'
    (task,) = tasks_of(course_of(asking('measure = "strength"\nchoices = [0.2, 1]', setup)))
    assert judge(task, "1").words.startswith("The answer is 0.2. More exactly, it comes to 0.25.")


def test_a_no_break_space_is_named():
    with pytest.raises(ValueError, match=r"line 1.*no-break space"):
        parse_course('title =\xa0"Bars"', Sources())


@pytest.mark.parametrize(
    "lesson",
    ["flips" + ".a" * 1500 + " = 1", "flips = " + "[" * 1500 + "]" * 1500],
    ids=["keys", "lists"],
)
def test_deep_nesting_is_refused(lesson):
    with pytest.raises(ValueError, match="nested too deeply"):
        course_of(lesson)


def test_a_folder_of_patterns_follows_no_link_out(tmp_path):
    (folder := tmp_path / "course" / "set").mkdir(parents=True)
    (tmp_path / "secret.txt").write_text("#.\n.#\n")
    with suppress(OSError):
        (folder / "a.txt").symlink_to(tmp_path / "secret.txt")
    if not (folder / "a.txt").is_symlink():
        pytest.skip("this system makes no links")
    with pytest.raises(CourseError, match=r"“set/a.txt” is not in the course's own folder"):
        check_course(course_of('patterns = "set"', folder.parent))


@pytest.mark.parametrize(
    "lesson",
    [asking('measure = "energy"'), asking('measure = "stable"', "flips = 3")],
    ids=["nothing varies", "the answer does not"],
)
def test_a_homework_that_is_the_same_for_all_must_say_so(lesson):
    with pytest.raises(CourseError, match="every student has the same answers"):
        check_course(course_of(lesson, top="homework = true"))
    check_course(course_of(lesson, top="homework = true\nsame_for_all = true"))


def test_the_example_homework_has_no_mistake(tmp_path):
    write_example_course(tmp_path / "c.toml")
    check_course(read_course(tmp_path / "c.toml"))


def test_any_setting_can_be_named_in_the_text():
    setup = (
        'rule = "attention"\nbeta = { one_of = [0.125, 0.25] }\n'
        "plasticity = { parameters = { rate = 0.00123456 } }"
    )
    text = "{beta}, {plasticity.parameters.rate}, {cell}, e^{x}"
    course = course_of(asking('measure = "net_input"\ncell = [1, 2]', setup, text), top=HOME)
    tasks = [next(tasks_of(course, f"s{number}")) for number in range(10)]
    assert {(task.pad.memory.parameters["beta"], task.worded(text)) for task in tasks} == {
        (0.125, "0.125, 0.00123456, (1, 2), e^{x}"),
        (0.25, "0.25, 0.00123456, (1, 2), e^{x}"),
    }


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_adding_keeps_a_files_encoding_and_line_ends(encoding, line_end, tmp_path):
    text = 'title = "Übung"\n[[lesson]]\ntitle = "Café"\n'
    (path := tmp_path / "c.toml").write_text(text, encoding, newline=line_end)
    before = path.read_bytes()
    add_lesson(path, "θ à deux", starting_pad(), "Memory")
    after = path.read_bytes()
    assert after.startswith(before)
    assert after.decode(encoding).count("\n") == after.decode(encoding).count(line_end)
    assert [lesson.title for lesson in read_course(path).lessons] == ["Café", "θ à deux"]


def printed(lesson):
    course = course_of(lesson)
    return worksheet_html(course, course.lessons[0], "", with_key=False)


def test_a_worksheet_has_all_that_its_key_depends_on():
    energy = 'measure = "energy"'
    assert "(0.125, −7)" in printed(
        asking(energy, "weights = [[0, 1], [1, 0]]\nbias = [0.125, -7]")
    )
    assert ">R50<" in printed(asking(energy, 'patterns = "random:50"'))
    rows = (np.arange(900).reshape(30, 30) + 0.5).tolist()
    sheet = printed(asking(energy, f"weights = {rows}"))
    assert all(f">{value}<" in sheet for row in rows for value in row)
    associator = 'associator.rule = { rule = "delta", parameters = { rate = 0.375, epochs = 7 } }'
    sheet = printed(asking('measure = "outputs"', associator))
    assert "rate 0.375" in sheet and "epochs 7" in sheet
    sheet = printed(asking(energy, 'mode = "async"\norder = "rows"\nlimit = 3\nties = "minus"'))
    assert all(words in sheet for words in ("row by row", "at most 3 sweeps", "ties go to −1"))


def test_own_weights_that_no_page_can_hold_are_refused():
    with pytest.raises(ValueError, match="121 cells"):
        printed(f"weights = {np.eye(121).tolist()}")


@pytest.mark.parametrize(
    ("keys", "setup", "message"),
    [
        ('points = "2"', "", "points: it must be a number, written without quotes"),
        ("points = -1", "", "points: it must be at least 0"),
        ('partial = "true"', "", "partial: it must be true or false, written without quotes"),
        ("choices = 3", "", "choices: it must be a list in [square brackets], but it is a whole"),
        ("", 'flips = "3"', "flips: it must be a number, written without quotes"),
        ("", 'use = "2"', "use: it must be a whole number, from 0 to 3, written without quotes"),
        ("", 'zero_diagonal = "true"', "must be true or false, written without quotes"),
        ("", 'plasticity.cloud.angle = "1"', "cloud: angle: it must be a number, written without"),
        ("", "associator.inputs = [[1], [1, 2]]", "inputs: give one or more rows of numbers"),
        ("", "associator.inputs = [[1]]", "inputs has 1 row, but targets has 2"),
        ("", "associator.probe = [1, 2]", "probe: it has 2 numbers, but an input has 4"),
    ],
)
def test_a_value_of_the_wrong_kind_is_refused_in_plain_words(keys, setup, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        check_course(course_of(asking(f'measure = "stable"\n{keys}', setup)))


def test_an_associator_needs_no_probe():
    setup = "associator = { inputs = [[1, 0], [0, 1]], targets = [[3], [5]] }"
    (task,) = tasks_of(course_of(asking('measure = "probe"', setup)))
    assert task.solve().text == "3"
