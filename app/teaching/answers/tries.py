"""The tries that a lesson allows at a question, and the score that they come to."""

from typing import NamedTuple

import numpy as np

from hebbpad.app.teaching.answers.sheet import Answer, AnswerSheet
from hebbpad.app.teaching.course.steps import Lesson
from hebbpad.app.teaching.measures.measures import AnswerForm
from hebbpad.app.teaching.questions.judging import Given
from hebbpad.app.teaching.questions.numeric import parse_numbers
from hebbpad.app.teaching.questions.tasks import Solution, Task
from hebbpad.core.base.numbers import counted
from hebbpad.core.display.text.sentences import listed

_TRIES = 2


class Score(NamedTuple):
    """How many of a lesson's questions were answered rightly, and how many count."""

    right: int
    counted: int


def has_another_try(answer: Answer, latest: Given) -> bool:
    """Whether the question stays open after the `latest` try, which `answer` has taken note of."""
    return latest in answer.wrong and len(answer.wrong) < _TRIES


def nearness_of(task: Task, given: str, solution: Solution) -> str:
    """Say where a wrong first try leaves the student, without giving any of the answer away."""
    if _has_two_choices(task):
        return "Only one choice is left, so it will not earn the ✓."
    if task.form == AnswerForm.GRID:
        wrong = sum(ours != theirs for ours, theirs in zip(solution.text, given, strict=True))
        return f"{counted(wrong, 'cell')} {'is' if wrong == 1 else 'are'} wrong."
    if not solution.numbers or solution.numbers.values.size == 1:
        return ""
    are_right = solution.numbers.accepts(parse_numbers(given, solution.numbers.values.shape))
    is_matrix = are_right.ndim == 2 and min(are_right.shape) > 1
    parts = np.ravel(are_right.all(axis=1) if is_matrix else are_right)
    if not parts.any():
        return ""
    places = [str(place) for place, is_right in enumerate(parts, 1) if not is_right]
    noun = "row" if is_matrix else "number"
    return f"Look again at {noun}{'s' if len(places) > 1 else ''} {listed(places)}."


def score_of(sheet: AnswerSheet, lesson: Lesson) -> Score | None:
    """Give a lesson's score, or None until it is finished. Guesses do not count."""
    questions = [task for task in sheet.steps_of(lesson) if task.step.asks]
    if not questions or any(map(sheet.is_open, questions)):
        return None
    marked = [task for task in questions if not task.step.guess]
    return Score(sum(_is_right(task, sheet.answers[task.key]) for task in marked), len(marked))


def _is_right(task: Task, answer: Answer) -> bool:
    """A second try counts, unless it took the only choice that was left."""
    if not answer.wrong:
        return True
    return answer.given not in answer.wrong and not _has_two_choices(task)


def _has_two_choices(task: Task) -> bool:
    return task.form == AnswerForm.CHOICE and len(task.choices) == 2
