"""Whether what a student gives is right, and how much of the points it earns."""

from typing import NamedTuple

import numpy as np

from hebbpad.app.model.art import grid_of
from hebbpad.app.teaching.course.steps import Bounds
from hebbpad.app.teaching.measures.measures import MEASURES, AnswerForm
from hebbpad.app.teaching.measures.subject import Subject
from hebbpad.app.teaching.questions.goals import leaves_out, shortfall_sentence, with_changes
from hebbpad.app.teaching.questions.numeric import NumericAnswer, parse_numbers
from hebbpad.app.teaching.questions.tasks import Solution, Task
from hebbpad.core.base.choices import check_choice
from hebbpad.core.base.grids import cell_words, shape_text, to_vectors
from hebbpad.core.base.numbers import counted
from hebbpad.core.display.text.sentences import listed, quoted
from hebbpad.core.pad.fields import Pad, blank

# What a student gives: text, a grid as art, or for a goal their pad.
Given = str | Pad
_ROUND_DIGITS = 2


class Judgement(NamedTuple):
    """The share of a question's points that an answer earns, and the reason in words."""

    credit: float
    words: str

    @property
    def right(self) -> bool:
        return self.credit == 1


def judge(task: Task, given: Given, subject: Subject | None = None) -> Judgement:
    """Judge the answer to any question but a written one.

    A `ValueError` says that `given` is no answer of the right form, and not that it is wrong.
    A `subject` of the task's pad brings its progress, and saves working its memory out again.
    """
    subject = subject or Subject(task.pad)
    if isinstance(given, Pad) != (task.form == AnswerForm.GOAL):
        raise ValueError("this is not the kind of answer that the question asks for")
    if isinstance(given, Pad):
        return _judge_goal(task, given, subject)
    if task.step.withheld:
        return _judge_form_only(task, given)
    solution = task.solve(subject)
    if task.form == AnswerForm.GRID:
        return _judge_grid(task, given, solution, subject)
    words = f"The answer is {_spoken(task, solution)}. {solution.why}".strip()
    if solution.numbers:
        return Judgement(_credit_for_numbers(given, solution.numbers, task.step.partial), words)
    check_choice(given, task.choices, "choice")
    if given in solution.also_right:
        return Judgement(
            1, f"More exactly, it is {_spoken(task, solution)}. {solution.why}".strip()
        )
    return Judgement(float(given == solution.text), words)


def _judge_form_only(task: Task, given: str) -> Judgement:
    if task.step.choices:
        check_choice(given, task.choices, "choice")
    else:
        parse_numbers(given, ())
    return Judgement(0, "Only the lecturer's copy has the answer.")


def _spoken(task: Task, solution: Solution) -> str:
    """Words are quoted, so that they stand out from the sentence round them."""
    if solution.numbers and task.step.why and task.step.within:
        # The author's reason gives the ideal value, which a run only comes near.
        return solution.numbers.rounded_text(_ROUND_DIGITS)
    is_words = task.form == AnswerForm.CHOICE and any(map(str.isalpha, solution.text))
    return quoted(solution.text) if is_words else solution.text


def _credit_for_numbers(typed: str, answer: NumericAnswer, partial: bool) -> float:
    are_right = answer.accepts(parse_numbers(typed, answer.values.shape))
    return float(are_right.mean() if partial else are_right.all())


def _judge_grid(task: Task, art: str, solution: Solution, subject: Subject) -> Judgement:
    shape = task.pad.shape
    if art.replace("#", ".") != blank(shape):
        raise ValueError(f"the drawing is not a {shape_text(shape)} grid")
    recalled = grid_of(solution.text, shape)
    wrong = np.flatnonzero(to_vectors(grid_of(art, shape) != recalled))
    if not len(wrong):
        return Judgement(1, solution.why)
    credit = 0.0
    if task.step.partial:
        # The drawing starts as the cue, so the cells that the cue has right earn nothing.
        to_correct = max(int(np.count_nonzero(task.first_drawing != recalled)), 1)
        credit = max(1 - len(wrong) / to_correct, 0)
    cell = int(wrong[0])
    colour = "dark" if to_vectors(recalled)[cell] > 0 else "white"
    words = (
        f"Your drawing differs from the recall in {counted(len(wrong), 'cell')}. "
        f"The cell in {cell_words(cell, shape)} ends {colour}. {solution.why}"
    )
    return Judgement(credit, words.strip())


def _judge_goal(task: Task, theirs: Pad, set_up: Subject) -> Judgement:
    pad = with_changes(task.pad, theirs, task.step.change)
    subject = Subject(pad, set_up.progress)
    for name, wanted in task.step.goal.items():
        value, why = task.measured(name, subject)
        if isinstance(value, str) or isinstance(wanted, str):
            is_met = str(value) == wanted
            shown = str(value)
        else:
            period = MEASURES[name].period
            found = NumericAnswer(value, period=period)
            is_met = _meets(found, wanted, task.step.within)
            shown = found.text
        if not is_met:
            words = shortfall_sentence(name, shown, wanted)
            # In a lesson, the author's hint follows in place of the measure's reason.
            if task.course.homework or not task.step.hint:
                words += f" {why[:1].upper()}{why[1:]}"
            if leaves_out(pad, theirs):
                parts = listed(task.step.change).replace("_", " ")
                words = (
                    f"Here only the {parts} may change, so your other changes are ignored. {words}"
                )
            return Judgement(0, f"Not yet. {words}".strip())
    return Judgement(1, "")


def _meets(found: NumericAnswer, wanted: float | Bounds, within: float | None) -> bool:
    if isinstance(wanted, Bounds):
        return found.lies_in(wanted)
    return bool(NumericAnswer(wanted, within, found.period).accepts(found.values).all())
