"""Which questions the pad on the screen would give away."""

from contextlib import suppress

from hebbpad.app.teaching.answers.sheet import AnswerSheet
from hebbpad.app.teaching.measures.measures import MEASURES
from hebbpad.app.teaching.mistakes import CourseError
from hebbpad.app.teaching.questions.goals import with_changes
from hebbpad.app.teaching.questions.tasks import Task
from hebbpad.core.pad.fields import Pad


def given_away(sheet: AnswerSheet, shown: Task, pad: Pad) -> list[Task]:
    """Give the predictions that must stay hidden, and that `pad` would answer at the step `shown`.

    In a homework every prediction is hidden to the end. In a lesson, its own open ones are.
    """
    if sheet.course.homework:
        hidden = [task for task in sheet.questions if task.step.measure]
    else:
        steps = sheet.steps_of(shown.lesson)
        hidden = [task for task in steps if task.step.measure and sheet.is_open(task)]
    # A small change to a prediction's own pad would still tell its answer.
    pads = [pad, shown.pad] if shown in hidden else [pad]
    return [task for task in hidden if any(_answers(each, task) for each in pads)]


def goal_gives_away(sheet: AnswerSheet, goal: Task, theirs: Pad) -> bool:
    """Whether the reason for a goal's verdict could answer a hidden prediction.

    The pad that is judged takes only some parts of `theirs`, so it may when the screen does not.
    """
    judged = with_changes(goal.pad, theirs, goal.step.change)
    return bool(given_away(sheet, goal, judged))


def _answers(pad: Pad, task: Task) -> bool:
    # A step that cannot be set up has no answer to give away.
    with suppress(CourseError):
        return MEASURES[task.step.measure].topic.is_shown_by(task.pad, pad)
    return False
