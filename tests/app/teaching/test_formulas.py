import numpy as np
import pytest
from coursework import asking, course_of

from hebbpad.app.model.edits import changed, starting_pad
from hebbpad.app.model.plasticity.examples import (
    examples,
    grow_receptive_fields,
    start_from_formula,
)
from hebbpad.app.model.plasticity.inputs import use_picture
from hebbpad.app.model.plasticity.own_rule import type_formula
from hebbpad.app.teaching.authoring.authoring import add_lesson
from hebbpad.app.teaching.course.course import read_course
from hebbpad.app.teaching.measures.measures import MEASURES
from hebbpad.app.teaching.measures.subject import Subject
from hebbpad.app.teaching.measures.topics import PLASTICITY
from hebbpad.app.teaching.mistakes import CourseError
from hebbpad.app.teaching.paper.worksheet import worksheet_html
from hebbpad.app.teaching.questions.judging import judge
from hebbpad.app.teaching.questions.tasks import tasks_of

PAD = starting_pad()
DELTA = """
[lesson.plasticity]
formula = "θ += v\\nw += eta*(t - v)*u*(α < 3)"
formula_values = { "α" = 2 }
source = "table"
table = [[1, 0, 2], [1, 1, 3]]
targets = 1
start = "zero"
parameters = { rate = 0.5 }
"""


def task_of(keys, setup):
    return next(tasks_of(course_of(asking(keys, setup))))


@pytest.mark.parametrize(
    ("measure", "value"),
    [
        # w goes to (1, 0). Then v = 1, and w goes to (2, 1), which fits both rows.
        ("learned_weights", [2, 1]),
        ("length", 5**0.5),
        ("last_output", 1),
        ("remembered", 1),
        ("top_response", 3),
        ("squared_error", 0),
        ("alignment", 1 / 5**0.5),
    ],
)
def test_the_measures_are_of_the_formula(measure, value):
    task = task_of(f'measure = "{measure}"\nsteps = 2', DELTA)
    assert task.measured(measure, Subject(task.pad)).value == pytest.approx(value)


def test_the_error_is_that_of_the_weights():
    subject = Subject(task_of('measure = "length"', DELTA).pad)
    assert MEASURES["squared_error"].function(subject, steps=1).value == (1 + 4) / 2


def test_a_worksheet_prints_the_formula_and_the_table():
    course = course_of(asking('measure = "length"\nsteps = 2', DELTA))
    html = worksheet_html(course, course.lessons[0], "", with_key=False)
    for text in ("θ += v<br>w += eta*(t - v)*u*(α &lt; 3)", "alpha = 2", "(1, 1) → (3)", "listed"):
        assert text in html


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ('formula = "w += (u"', "line 1, column 6: this bracket is never closed"),
        ('formula = "w += eta*t*u"', "t is the target"),
        ('formula = "w += eat*u"', "no line of the formula sets eat"),
        ('formula = "w += u", formula_values = { a = 1 }', "no parameter a"),
        ("table = [[1, 2], [3]]", "differ in length"),
        ("table = [[1, 2]], targets = 2", "target columns"),
        ("lower_bound = 0", "needs an upper"),
        ("cloud = { covariance = [[2, 1], [1, 2]], angle = 3 }", "leave those out"),
    ],
)
def test_a_mistake_in_a_set_up_is_named(table, message):
    with pytest.raises(CourseError, match=message):
        task_of('measure = "length"', f"plasticity = {{ {table} }}").solve()


def test_a_cloud_may_be_given_by_its_covariance():
    task = task_of('measure = "length"', "plasticity.cloud.covariance = [[2, 1], [1, 2]]")
    cloud = task.pad.plasticity.cloud
    assert (cloud.angle, *cloud.spread) == pytest.approx((45, 3**0.5, 1))


def test_every_example_comes_back_from_a_lesson_as_it_was(tmp_path):
    own = use_picture(PAD, "own.png", np.random.default_rng(0).random((20, 30)))
    pads = [start_from_formula(PAD, title) for title in examples().formulas]
    pads += [grow_receptive_fields(own, title) for title in examples().receptive_fields]
    pads.append(
        changed(type_formula(PAD, 'w += η*v*u  # "Hebb"\n'), "plasticity.formula_on", False)
    )
    for number, pad in enumerate(pads):
        add_lesson(tmp_path / f"{number}.toml", "Mine", pad, "Plasticity")
        (task,) = tasks_of(read_course(tmp_path / f"{number}.toml"))
        assert task.pad.plasticity == pad.plasticity


def test_a_goal_judges_the_students_formula_within_a_limit_of_work():
    goal = 'goal = { length = { at_least = 0.99, at_most = 1.01 } }\nchange = "plasticity"'
    task = task_of(goal, 'plasticity = { formula = "w += eta*v*u", rules = [] }')
    good = type_formula(task.pad, "w += eta*v*u\nw = w/norm(w)")
    assert judge(task, good).right
    assert not judge(task, task.pad).right
    with pytest.raises(ValueError, match="the formula, line 1, column 6"):
        judge(task, type_formula(good, "w += ("))
    heavy = type_formula(good, "w = w" + " + tanh(w)" * 99)
    heavy = heavy.but(plasticity=heavy.plasticity.but(source="picture", outputs=64))
    with pytest.raises(ValueError, match="take too long to mark"):
        judge(task, heavy)


def test_a_question_on_one_formula_is_not_given_away_by_another():
    asked = type_formula(PAD, "w += eta*v*u")
    assert PLASTICITY.is_shown_by(asked, changed(asked, "plasticity.rules", ()))
    assert not PLASTICITY.is_shown_by(asked, type_formula(PAD, "w += eta*u"))
    assert PLASTICITY.is_shown_by(PAD, asked)


def test_the_associators_bias_is_measured_and_printed():
    setup = (
        "associator = { inputs = [[1, 1], [2, 2]], targets = [[1], [-1]], probe = [0, 0], "
        'rule = "pseudoinverse", bias = true }'
    )
    course = course_of(asking('measure = "associator_bias"', setup))
    assert judge(next(tasks_of(course)), "3").right
    assert "a bias b" in worksheet_html(course, course.lessons[0], "", with_key=False)
