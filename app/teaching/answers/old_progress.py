"""Answers to lessons of format 1, brought to the places that their questions have now.

No marks hang on lessons, so the answers are taken by their keys alone.
"""

from collections.abc import Mapping
from contextlib import suppress

from hebbpad.app.teaching.answers.sheet import AnswerSheet
from hebbpad.app.teaching.measures.measures import AnswerForm
from hebbpad.app.teaching.questions.goals import with_changes
from hebbpad.app.teaching.questions.judging import Given, judge
from hebbpad.app.teaching.questions.numeric import NumericAnswer
from hebbpad.app.teaching.questions.tasks import Task
from hebbpad.core.base.numbers import parse_number
from hebbpad.core.pad.fields import Pad


def with_old_answers(sheet: AnswerSheet, answers: Mapping[str, Given]) -> AnswerSheet:
    """Give `sheet` with each old answer whose question is still asked."""
    for old_key, given in answers.items():
        task = sheet.tasks.get(sheet.course.moved.get(old_key, old_key))
        if task and task.step.asks:
            # An answer that does not fit its question any more leaves that open.
            with suppress(ValueError):
                sheet = _with_old_answer(sheet, task, given)
    return sheet.seen()


def _with_old_answer(sheet: AnswerSheet, task: Task, given: Given) -> AnswerSheet:
    if isinstance(given, Pad):
        if given.shape != task.pad.shape:
            # The lesson has other patterns now, so only the student's own changes are kept.
            with suppress(ValueError):
                given = with_changes(task.pad, given, task.step.change)
        return sheet.with_answer(task.key, given=given) if task.step.goal else sheet
    if task.form == AnswerForm.CHOICE and given not in task.choices:
        given = _nearest_choice(task, given)
    is_wrong = not task.step.guess and not task.step.written and not judge(task, given).right
    return sheet.with_answer(task.key, given=given, wrong=(given,) if is_wrong else ())


def _nearest_choice(task: Task, typed: str) -> str:
    """A number that was typed may now be asked for with choices."""
    choices = [parse_number(choice) for choice in task.choices]
    return task.choices[NumericAnswer(parse_number(typed)).nearest(choices)[0]]
