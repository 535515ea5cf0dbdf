"""The built-in lessons: answers worked by hand, goals that can be reached, and quoted figures."""

import math
import re
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from samples import DATA, lesson_task, replay, stored

import hebbpad
from hebbpad.app.model import edits
from hebbpad.app.model.plasticity.simulation import Simulation, simulation_spec
from hebbpad.app.teaching.authoring.checking import check_course
from hebbpad.app.teaching.course.course import built_in_course
from hebbpad.app.teaching.measures.measures import MEASURES
from hebbpad.app.teaching.measures.subject import Subject
from hebbpad.app.teaching.questions.judging import judge
from hebbpad.app.teaching.questions.tasks import Task, tasks_of
from hebbpad.core.base.grids import to_art
from hebbpad.core.pad.fields import StoredPattern


def test_the_course_has_no_mistake_and_every_lesson_asks():
    course = built_in_course()
    check_course(course)
    assert len(course.lessons) == 24
    assert all(any(step.asks for step in lesson.steps) for lesson in course.lessons)


ANSWERS = {
    "postulate": ["1", "-1", "3"],
    "similarity": ["3", "3/5"],
    "orthonormal": ["yes", "1 0 0 -1; 0 1 -1 0", "0"],
    "fruit": ["0 2/sqrt(3) 0", "-2/3 2/3"],
    "two-way": ["1 1 1 -1 -1 -1", "yes"],
    "digits": ["16", ".###./#...#/#...#/#...#/#...#/.###.", "no", "0"],
    "capacity": ["5", "1", "70"],
    "energy": ["1", "2", "no"],
    "attractors": ["inverse", "mixture", "12"],
    "temperature": ["98", "0.95"],
    "damage": ["5"],
    "decay": ["1/4", "...##/###.#/###.#/#..##/#.###/#...."],
    "delta": ["10", "yes", "no"],
    "sparse": ["82", "0", "12"],
    "sequences": ["###../...#./...#./.##../.#.../.####", "The digits blur together"],
    "dense": ["1", "4.7"],
    "attention": [str(100 / (1 + math.exp(-1))), "0"],
    "unsupervised": ["0", "1", "yes", "1"],
    "covariance": ["120", "30"],
    "oja": ["1/2", "90"],
    "bcm": ["4"],
    "kinds": ["as it was", "weaker"],
    "fields": ["One even shade", "0", "Edges and bars", "An edge: (1, 1, −1, −1)"],
    "own": ["0.2 1.1", "1"],
}


@pytest.mark.parametrize("name", ANSWERS)
def test_the_answers_are_those_that_the_lessons_explain(name):
    tasks = [
        task
        for task in tasks_of(built_in_course())
        if task.lesson.name == name and task.step.asks and not task.step.goal
    ]
    for task, answer in zip(tasks, ANSWERS[name], strict=True):
        feedback = judge(task, answer)
        assert feedback.right, feedback.words


def setting(path, value):
    return lambda pad: edits.changed(pad, path, value)


def only(*places):
    return lambda pad: pad.but(
        patterns=tuple(each.but(enabled=at in places) for at, each in enumerate(pad.patterns))
    )


def adding(cells):
    return lambda pad: pad.but(patterns=(*pad.patterns, StoredPattern("mine", cells)))


SOLUTIONS = {
    "postulate.2": adding("#.."),
    "similarity.3": setting("associator.probe", ("-4", "3")),
    "fruit.3": setting("associator.rule.rule", "pseudoinverse"),
    "two-way.3": setting("associator.rule.rule", "pseudoinverse"),
    "capacity.3": only(0, 1, 2, 3, 4, 9),
    "temperature.3": setting("recall.temperature", 0.8),
    "damage.2": setting("memory.pruned", 0.95),
    "decay.3": lambda pad: pad.but(patterns=pad.patterns[::-1], cue=pad.cue.but(source=2)),
    "dense.3": setting("memory.degree", 8),
    "attention.3": setting("memory.beta", 0.2),
    "own.2": setting("plasticity.formula", "w += eta*v*u\nw = w/norm(w)"),
}


@pytest.mark.parametrize(
    "key", [task.key for task in tasks_of(built_in_course()) if task.step.goal]
)
def test_a_goal_is_not_yet_reached_but_can_be(key):
    task = lesson_task(key)
    assert not judge(task, task.pad).right
    assert judge(task, SOLUTIONS[key](task.pad)) == (True, "")


def test_quoted_figures():
    (hebb,) = Simulation(simulation_spec(lesson_task("unsupervised.3").pad)).advance(70).runs
    assert hebb.history.norms[-1, 0] / hebb.history.norms[0, 0] == pytest.approx(2, abs=0.01)
    memory = stored(SOLUTIONS["damage.2"](lesson_task("damage.2").pad)).memory
    assert (memory.network.step(memory.vectors) == (memory.vectors > 0)).mean() > 0.8


def test_what_a_lesson_says_will_happen_does():
    assert replay(lesson_task("energy.2").pad).verdict.success
    assert replay(edits.choose_rule(lesson_task("delta.3").pad, "robust")).verdict.success


def test_each_question_is_a_guess_or_has_a_hint_and_each_has_its_reason():
    for task in tasks_of(built_in_course()):
        step = task.step
        assert not step.asks or step.guess != bool(step.hint), task.key
        assert not step.asks or step.why, task.key


def test_each_source_is_in_the_list_of_references():
    references = (DATA.parents[1] / "docs" / "references.md").read_text("utf-8")
    for lesson in built_in_course().lessons:
        for source in lesson.source.split("; "):
            author, year = re.match(r"(\w+).*\((\d{4})\)", source).groups()
            assert re.search(rf"^\| {author}[^(]*\({year}\)", references, re.MULTILINE), source


def test_the_last_lessons_python_runs(capsys, monkeypatch):
    task = lesson_task("own.4")
    text = task.step.text
    viewed = []
    monkeypatch.setattr(hebbpad, "view", viewed.append)
    names = {}
    exec("\n".join(re.findall(r"```\n(.*?)```", text, re.DOTALL)), names)
    assert capsys.readouterr().out == "[ True  True  True]\n"
    # The second and the third cell of the top row.
    assert names["m"].weights[6, 12] == 1
    assert viewed == [names["m"]]
    assert (stored(task.pad).memory.weights == names["m"].weights).all()


@pytest.mark.parametrize(
    ("key", "overlaps"),
    [
        ("digits.2", [16, 10, 0]),
        ("digits.3", [12, 14, 4]),
        ("digits.4", [10, 2, 0]),
        ("attractors.2", [10, 20, 18]),
        ("decay.2", [30, 0, -2]),
    ],
)
def test_the_votes_are_those_that_a_question_gives(key, overlaps):
    subject = Subject(lesson_task(key).pad)
    assert (subject.memory.vectors @ subject.cue).tolist() == overlaps


def test_the_figures_in_the_reasons():
    def measured(name, key, **settings):
        pad = edits.with_settings(lesson_task(key).pad, **settings)
        return MEASURES[name].function(Subject(pad)).value

    assert measured("fixed_points", "attractors.3", zero_diagonal=False) == 15
    assert measured("stable", "attention.3", beta=1 / math.sqrt(30)) == 26
    assert measured("stable", "dense.3", degree=7) == 25
    assert measured("outcome", "sequences.2") == "mixture"
    assert abs(measured("mean_overlap", "temperature.4")) < 0.1


def test_a_run_that_only_comes_near_is_answered_with_the_ideal_value():
    assert judge(lesson_task("bcm.1"), "1").words.startswith("The answer is 4. ")
    assert judge(lesson_task("oja.1"), "1").words.startswith("The answer is 0.5. ")


def test_a_goal_takes_what_its_page_offers():
    probe = lesson_task("similarity.3")
    assert judge(probe, setting("associator.probe", ("-0.81", "0.6"))(probe.pad)).right


def ojas_rule_in_place_of_the_formula(pad):
    return pad.but(plasticity=pad.plasticity.but(formula_on=False, rules=("oja",)))


def six_of_their_own(pad):
    dark = np.random.default_rng(3).random((6, *pad.shape)) < 0.5
    own = tuple(StoredPattern(f"mine {at}", to_art(grid)) for at, grid in enumerate(dark))
    return pad.but(patterns=own)


@pytest.mark.parametrize(
    ("key", "shortcut", "wider_change"),
    [
        ("postulate.2", edits.remove_all, "patterns"),
        ("capacity.3", lambda pad: edits.choose_rule(pad, "pseudoinverse"), "memory"),
        ("capacity.3", six_of_their_own, "patterns"),
        ("decay.3", only(0), "patterns"),
        ("fruit.3", setting("associator.inputs", (("1", "0", "0"), ("0", "1", "0"))), "associator"),
        ("own.2", ojas_rule_in_place_of_the_formula, "plasticity"),
    ],
)
def test_a_goal_is_not_reached_in_a_way_that_it_does_not_ask_for(key, shortcut, wider_change):
    def is_reached(task):
        with suppress(ValueError):
            return judge(task, shortcut(task.pad)).right
        return False

    task = lesson_task(key)
    assert not is_reached(task)
    steps = tuple(step.but(change=(wider_change,)) for step in task.lesson.steps)
    assert is_reached(Task(task.course, task.lesson._replace(steps=steps), task.place))


@pytest.mark.parametrize("key", ["attractors.1", "attractors.2"])
def test_an_inverse_and_a_mixture_are_spurious_too_but_not_in_a_homework(key):
    task = lesson_task(key)
    assert judge(task, "spurious").right and not judge(task, "stored").right
    marked = Task(replace(task.course, homework=True), task.lesson, task.place)
    assert not judge(marked, "spurious").right


def test_no_lesson_is_only_guesses():
    for lesson in built_in_course().lessons:
        assert any(step.asks and not step.guess for step in lesson.steps), lesson.name
