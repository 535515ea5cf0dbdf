"""Finding a course's mistakes before a student does."""

import itertools
import math
from collections.abc import Hashable, Iterator

from hebbpad.app.teaching.course.course import Course
from hebbpad.app.teaching.course.wording import blanks_in
from hebbpad.app.teaching.measures.measures import MEASURES, AnswerForm
from hebbpad.app.teaching.measures.subject import Subject
from hebbpad.app.teaching.mistakes import CourseError, check_name, mistakes_in
from hebbpad.app.teaching.questions.identity import fingerprint_of
from hebbpad.app.teaching.questions.judging import judge
from hebbpad.app.teaching.questions.tasks import Task, tasks_of
from hebbpad.app.teaching.setups.setup import is_drawn
from hebbpad.app.teaching.setups.variants import varied_places, with_value_at
from hebbpad.core.base.progress import Progress, part_of, silent
from hebbpad.core.rules import RULES

_STUDENTS = 100
_MOST_COMBINATIONS = 200


def check_course(course: Course, progress: Progress = silent) -> None:
    """Raise a `CourseError` for the first thing that would go wrong for any student.

    A homework is tried as 100 students, and with each value that a varied key may take.
    """
    students = [f"student {number}" for number in range(_STUDENTS)] if course.homework else [""]
    steps = list(tasks_of(course))
    answer_counts = []
    for number, step in enumerate(steps):
        report = part_of(progress, number / len(steps), 0)
        report(0)
        tasks = [Task(course, step.lesson, step.place, student) for student in students]
        answer_counts.append(_check_variants(tasks, report))
        for extreme in _extremes(step):
            check_task(extreme, report)
            _check_names_are_chosen(extreme)
        _check_varied_keys_are_told(step)

    varies = any(count > 1 for count in answer_counts)
    could_vary = any(task.step.measure or task.step.goal for task in steps)
    if course.homework and could_vary and not varies and not course.same_for_all:
        raise CourseError(
            'every student has the same answers: vary the set-up, as with cue = "any" or '
            "flips = 3, or else write same_for_all = true under the title"
        )


def check_task(task: Task, progress: Progress = silent) -> Hashable:
    """Raise a `CourseError` for whatever would go wrong when a student comes to this step.

    It gives what the student's answer depends on, which is equal where answers can be copied.
    """
    subject = Subject(task.pad, progress)
    with task.mistakes():
        if task.step.partial and task.form not in (AnswerForm.ARRAY, AnswerForm.GRID):
            raise ValueError("“partial” is for a vector, a matrix or a grid")
        rule = RULES[task.pad.memory.rule]
        if task.course.homework and task.step.measure and not rule.reproducible:
            raise ValueError(
                f"{rule.name} learns different weights on each machine, so it cannot be marked"
            )
        _check_goal(task, subject)
    if task.step.goal:
        return fingerprint_of(task)
    if not task.step.measure:
        return None
    answer = task.solve(subject).text
    with task.mistakes(), mistakes_in("its answer cannot be typed"):
        judge(task, answer, subject)
    return answer


def _check_variants(tasks: list[Task], progress: Progress) -> int:
    """Check one step as each student meets it, and count its different answers."""
    different = {fingerprint_of(task): task for task in tasks}.values()
    answers = {check_task(task, progress) for task in different}
    step = tasks[0].step
    if step.goal and all(_starts_reached(task, progress) for task in different):
        with tasks[0].mistakes():
            raise ValueError("the set-up reaches the goal already")
    return len(answers)


def _starts_reached(task: Task, progress: Progress) -> bool:
    with task.mistakes():
        return judge(task, task.pad, Subject(task.pad, progress)).right


def _check_goal(task: Task, subject: Subject) -> None:
    for name, wanted in task.step.goal.items():
        measure = MEASURES[name]
        with mistakes_in(f"goal {name}"):
            task.measured(name, subject)
            if measure.form == AnswerForm.CHOICE:
                check_name(str(wanted), measure.choices(subject.stored.names), "choice")
            elif isinstance(wanted, str) or measure.form == AnswerForm.GRID:
                raise ValueError("it needs a measure of numbers, and a number or bounds")


def _extremes(task: Task) -> Iterator[Task]:
    """Give the step with its varied values fixed: in every combination, or if too many singly."""
    keys = {"set": task.step.set, "further": task.step.further}
    varied = dict(varied_places(keys))
    if math.prod(map(len, varied.values())) <= _MOST_COMBINATIONS:
        rows = itertools.product(*varied.values())
        combinations = [dict(zip(varied, row, strict=True)) for row in rows]
    else:
        combinations = [{place: each} for place, options in varied.items() for each in options]
    for combination in combinations:
        fixed = keys
        for place, value in combination.items():
            fixed = with_value_at(fixed, place, value)
        yield _with_keys(task, **fixed)


def _with_keys(task: Task, **keys: object) -> Task:
    steps = list(task.lesson.steps)
    steps[task.place] = task.step.but(**keys)
    return Task(task.course, task.lesson._replace(steps=tuple(steps)), task.place)


def _check_names_are_chosen(task: Task) -> None:
    """A pattern that is asked for by name must be there for every ID, however rare the others."""
    setup = task.setup
    if "choose" not in setup:
        return
    names = [task.further.get("pattern")]
    if isinstance(setup.get("use"), list):
        names += setup["use"]
    if setup.get("cue", "any") != "any" and not is_drawn(str(setup["cue"])):
        names.append(setup["cue"])
    name = next((each for each in names if each is not None), None)
    if name is None:
        return
    unchosen = {key: value for key, value in setup.items() if key != "choose"}
    if len(task.pad.patterns) < len(_with_keys(task, set=unchosen).pad.patterns):
        with task.mistakes():
            raise ValueError(
                f"for some students, choose = {setup['choose']} leaves out the pattern “{name}”: "
                'name no pattern beside choose, and use cue = "any"'
            )


def _check_varied_keys_are_told(task: Task) -> None:
    """Nothing on the screen shows which `cell` or `pattern` a student is asked about."""
    told = blanks_in(f"{task.lesson.text}\n{task.step.text}")
    for place, options in varied_places(task.step.further):
        if len(options) > 1 and place[0] not in told:
            with task.mistakes():
                raise ValueError(f"“{place[0]}” varies, so name it in the text as {{{place[0]}}}")
