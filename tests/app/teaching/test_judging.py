import math

import numpy as np
import pytest
from coursework import asking, course_of
from hypothesis import given
from hypothesis import strategies as st

from hebbpad.app.model.edits import changed
from hebbpad.app.teaching.course.steps import Bounds
from hebbpad.app.teaching.questions.judging import judge
from hebbpad.app.teaching.questions.numeric import NumericAnswer, choice_texts, parse_numbers
from hebbpad.app.teaching.questions.tasks import tasks_of


def task_of(keys, setup=""):
    return next(tasks_of(course_of(asking(keys, setup))))


@given(
    st.lists(st.floats(-1e29, 1e29) | st.integers(-(10**13), 10**13), min_size=1, max_size=4),
    st.sampled_from([None, 0, 1e-7, 0.5]),
)
def test_the_key_as_printed_is_right_when_typed(values, within):
    answer = NumericAnswer(values, within)
    assert answer.accepts(parse_numbers(answer.text, answer.values.shape)).all()


def test_a_large_whole_number_is_printed_in_full_and_must_be_exact():
    answer = NumericAnswer(-24299968.0)
    assert answer.text == "−24299968"
    assert not answer.accepts(-2.43e7)


def test_a_dense_energy_is_right_as_the_key_prints_it():
    task = task_of('measure = "cue_energy"', 'rule = "dense"')
    patterns = [np.array([cell == "#" for cell in each.cells]) for each in task.pad.patterns]
    overlaps = [30 - 2 * int((each != patterns[0]).sum()) for each in patterns]
    energy = -sum(overlap**5 for overlap in overlaps)
    assert task.solve().text == f"−{-energy}"
    assert judge(task, task.solve().text).right
    assert not judge(task, str(energy + 1)).right


@pytest.mark.parametrize("value", [3.0, math.nextafter(3, 0), math.nextafter(3, 4), 3 + 1e-12])
def test_the_last_digits_of_a_result_decide_no_mark(value):
    answer = NumericAnswer(value)
    assert answer.accepts(3) and not answer.accepts(3.02)
    assert answer.lies_in(Bounds(at_least=3)) and answer.lies_in(Bounds(at_most=3))
    assert not answer.lies_in(Bounds(at_least=3.001))
    assert answer.nearest([2, 4, 9]) == [0, 1]


@pytest.mark.parametrize(
    ("typed", "right"), [("2.524", 1), ("2.476", 1), ("2.526", 0), ("2.474", 0)]
)
def test_the_usual_tolerance_is_one_per_cent(typed, right):
    assert judge(task_of("answer = 2.5"), typed).credit == right


@pytest.mark.parametrize(
    ("typed", "right"), [(0, 1), (180, 1), (-0.1, 1), (1.6, 1), (2, 0), (90, 0)]
)
def test_a_direction_is_a_line(typed, right):
    assert NumericAnswer(179.9, period=180).accepts(typed) == right


def test_a_horizontal_direction_takes_either_end():
    setup = "plasticity = { rules = ['oja'], cloud = { angle = -0.5, spread = [1, 0.01] } }"
    task = task_of('measure = "direction"', setup)
    assert float(task.solve().text) == pytest.approx(179.5, abs=0.3)
    assert judge(task, "0°").right
    assert task_of('measure = "direction"\nchoices = [0, 90, 135]', setup).solve().text == "0"


def test_choices_can_be_told_apart():
    assert choice_texts([0.12341, 0.12342]) == ["0.12341", "0.12342"]


def test_a_question_of_the_lecturers_own_is_judged_by_their_answer():
    task = task_of('choices = ["It rises", "It falls"]\nanswer = "It falls"')
    assert [judge(task, each).credit for each in task.choices] == [0, 1]
    task = task_of("answer = 0.138\nwithin = 0.005")
    assert [judge(task, each).credit for each in ("0,14", "0.15")] == [1, 0]


def test_a_vector_earns_partial_credit_only_if_the_question_says_so():
    setup = 'patterns = { a = "####", b = "##..", c = "#...", d = "...." }'
    assert judge(task_of('measure = "overlaps"', setup), "4 0 -2 4").credit == 0
    assert judge(task_of('measure = "overlaps"\npartial = true', setup), "4 0 -2 4").credit == 0.75


@pytest.mark.parametrize(
    ("drawn", "credit"),
    [("##########", 1), (".#########", 0.75), ("....######", 0), ("..........", 0)],
)
def test_a_grid_earns_nothing_for_what_the_cue_has_right(drawn, credit):
    setup = 'patterns = { a = "##########" }\nflips = "####......"'
    assert judge(task_of('measure = "recall"\npartial = true', setup), drawn).credit == credit


def test_a_goals_recall_runs_for_a_bounded_number_of_sweeps():
    setup = 'weights = [[0, 1], [-1, 0]]\nmode = "async"'
    task = task_of('goal = { sweeps = { at_most = 5 } }\nchange = "recall"', setup)
    assert "You have 1,000 sweeps," in judge(task, changed(task.pad, "recall.limit", 10**9)).words


def test_a_goal_may_allow_only_added_patterns():
    def goal(change):
        keys = f"goal = {{ stable = 2, unstable = 0 }}\n{change}"
        return next(tasks_of(course_of(asking(keys, 'patterns = { set = "####" }'))))

    task = goal('change = "added_patterns"')
    (kept,) = task.pad.patterns
    new = (kept.but(name="a", cells="##.."), kept.but(name="b", cells="#.#."))
    assert judge(task, task.pad.but(patterns=(new[0], kept))).right
    assert judge(goal(""), task.pad.but(patterns=new)).right
    for patterns in (new, (kept.but(enabled=False), *new)):
        with pytest.raises(ValueError, match="“set” must stay stored"):
            judge(task, task.pad.but(patterns=patterns))
