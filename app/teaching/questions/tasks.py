"""A step of a lesson as one student meets it: its pad, its words and its right answer."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from hebbpad.app.model.art import cue_grid
from hebbpad.app.model.cue_edits import flip_count
from hebbpad.app.model.page_name import PageName
from hebbpad.app.teaching.course.course import Course
from hebbpad.app.teaching.course.steps import Lesson, Step
from hebbpad.app.teaching.course.wording import blanks_in, filled
from hebbpad.app.teaching.measures.measures import MEASURES, AnswerForm, Measured
from hebbpad.app.teaching.measures.subject import Subject
from hebbpad.app.teaching.mistakes import CourseError, mistakes_in
from hebbpad.app.teaching.questions.numeric import NumericAnswer, array_text, choice_texts
from hebbpad.app.teaching.setups.setup import Setup, pad_of, settled
from hebbpad.app.teaching.setups.variants import Variant
from hebbpad.core.base.arrays import Cells, from_dark
from hebbpad.core.base.grids import to_art
from hebbpad.core.display.text.sentences import quoted
from hebbpad.core.memory.outcome import OutcomeKind
from hebbpad.core.pad.associator import Layer
from hebbpad.core.pad.fields import Pad
from hebbpad.core.pad.patterns import switched_on

_LONGEST_ARRAY = 100
_SPOKEN_DIGITS = 2


class Solution(NamedTuple):
    """The right answer to a question.

    text: the answer as a student would give it. A grid is art.
    why: a sentence that explains it.
    numbers: the answer with its tolerance, if it is typed as numbers.
    also_right: other choices that are as near to the value as `text` is, or that include it.
    """

    text: str
    why: str = ""
    numbers: NumericAnswer | None = None
    also_right: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Task:
    """One step for one student. `place` is the step's index in its lesson."""

    course: Course
    lesson: Lesson
    place: int
    student: str = ""
    # The student's step before this one, whose set-up and pad serve again if they are the same.
    _before: "Task | None" = field(default=None, repr=False)

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.place]

    @property
    def key(self) -> str:
        """The step's name in a key and in the marks, such as `shapes.2`."""
        return self.lesson.key_of(self.place)

    @property
    def title(self) -> str:
        """The step's name in a sentence."""
        return f"step {self.place + 1} of {quoted(self.lesson.title)}"

    @cached_property
    def setup(self) -> Setup:
        """The set-up's keys, as the student's ID has decided them."""
        if self._before and self._before.step.set == self.step.set:
            with suppress(CourseError):
                return self._before.setup
        with self._mistakes_in_setup():
            return settled(self.step.set, self._variant)

    @cached_property
    def further(self) -> dict[str, Any]:
        """The measure's own keys, as the student's ID has decided them."""
        with self.mistakes():
            return dict(self._variant.settled(self.key, self.step.further))

    @cached_property
    def pad(self) -> Pad:
        if self._before and self._before.step.set == self.step.set:
            with suppress(CourseError):
                return self._before.pad
        setup = self.setup
        with self._mistakes_in_setup():
            return pad_of(setup, self._variant, self.course.sources, self.course.plasticity)

    @property
    def page(self) -> str:
        return str(self.setup.get("page", PageName.MEMORY))

    @property
    def form(self) -> AnswerForm | None:
        """What the student gives, or None for a step that asks nothing."""
        step = self.step
        if step.written:
            return AnswerForm.WRITTEN
        if step.goal:
            return AnswerForm.GOAL
        if step.choices:
            return AnswerForm.CHOICE
        if step.measure:
            return MEASURES[step.measure].form
        return AnswerForm.NUMBER if step.has_own_answer else None

    @property
    def choices(self) -> Sequence[str]:
        """The words to choose between, for a question of that form."""
        own = self.step.choices
        if not own:
            names = [pattern.name for pattern in switched_on(self.pad.patterns)]
            return MEASURES[self.step.measure].choices(names)
        numbers = [choice for choice in own if not isinstance(choice, str)]
        return choice_texts(numbers) if numbers else list(map(str, own))

    @property
    def asks_one_number(self) -> bool:
        """Whether the answer is a single number, as a probe's output may be."""
        if self.step.measure == "probe":
            return self.pad.associator.length(Layer.TARGETS) == 1
        return self.form == AnswerForm.NUMBER

    @property
    def first_drawing(self) -> Cells:
        """The grid that a painted answer starts from: the cue, with unknown cells white."""
        return from_dark(cue_grid(self.pad.clean_cue, self.pad.cue, self.pad.shape) > 0)

    def worded(self, text: str, answer: str = "?") -> str:
        """Give one of the step's texts with its blanks filled in."""
        if not blanks_in(text):
            return text
        source = self.pad.cue.source
        cue = "the cue" if source is None else quoted(self.pad.patterns[source].name)
        # A lesson's own text may name a setting that a later step has left behind.
        at_first = self._first.setup
        always = {"cue": cue, "flips": flip_count(self.pad), "answer": answer}
        return filled(text, {**at_first, **self.setup, **self.further, **always})

    def measured(self, name: str, subject: Subject) -> Measured:
        """Work out the measure of this name, with the step's further keys."""
        measure = MEASURES[name]
        keys = {key: value for key, value in self.further.items() if key in measure.keys}
        return measure.function(subject, **keys)

    def solve(self, subject: Subject | None = None) -> Solution:
        """Give the right answer of a question that has a `measure` or an `answer`.

        A `subject` of this step's pad saves working its memory out again.
        """
        solution = self._worked_out(subject)
        if self.step.why:
            return solution._replace(why=self.worded(self.step.why, solution.text))
        return solution._replace(why=solution.why[:1].upper() + solution.why[1:])

    def _worked_out(self, subject: Subject | None) -> Solution:
        step = self.step
        if step.answer is not None and step.choices:
            return Solution(self.choices[step.choices.index(step.answer)])
        if step.answer is not None:
            numbers = NumericAnswer(step.answer, step.within)
            return Solution(numbers.text, "", numbers)
        subject = subject or Subject(self.pad)
        with self.mistakes(), mistakes_in("measure"):
            return self._solution_of(self.measured(step.measure, subject))

    def mistakes(self) -> AbstractContextManager[None]:
        """Give a block in which any refusal becomes a `CourseError` that names this step."""
        return mistakes_in(f"lesson {quoted(self.lesson.title)}, question {self.place + 1}")

    def _solution_of(self, measured: Measured) -> Solution:
        measure = MEASURES[self.step.measure]
        value, why = measured
        if self.step.choices and measure.form != AnswerForm.NUMBER:
            raise ValueError("only a measure that gives a number takes choices")
        if isinstance(value, str):
            return Solution(value, why, also_right=self._wider_answers(value))
        if measure.form == AnswerForm.GRID:
            return Solution(to_art(np.asarray(value) > 0), why)
        if np.size(value) > _LONGEST_ARRAY:
            raise ValueError(
                f"nobody will type {np.size(value):,} numbers; the limit is {_LONGEST_ARRAY}"
            )
        numbers = NumericAnswer(value, self.step.within, measure.period)
        if self.step.choices:
            return self._nearest_choice(numbers, why)
        return Solution(numbers.text, why, numbers)

    def _wider_answers(self, value: str) -> tuple[str, ...]:
        """Textbooks call every fixed point spurious that was not stored.

        A homework keeps to the narrow sense, so that a saved hand-in gets the same marks.
        """
        is_named_kind = value in (OutcomeKind.INVERSE, OutcomeKind.MIXTURE)
        if self.step.measure == "outcome" and is_named_kind and not self.course.homework:
            return (OutcomeKind.SPURIOUS,)
        return ()

    def _nearest_choice(self, numbers: NumericAnswer, why: str) -> Solution:
        choices = np.array(self.step.choices, np.float64)
        best, *tied = numbers.nearest(choices)
        value = array_text(numbers.values)
        if not numbers.period and abs(choices[best] - numbers.values) > np.ptp(choices):
            raise ValueError(f"it is {value}, which is near none of the choices")
        if array_text(numbers.values, _SPOKEN_DIGITS) != array_text(choices[best], _SPOKEN_DIGITS):
            why = f"More exactly, it comes to {array_text(numbers.values, _SPOKEN_DIGITS)}. {why}"
        return Solution(self.choices[best], why, None, tuple(self.choices[each] for each in tied))

    @property
    def _first(self) -> "Task":
        """The student's first step of this lesson."""
        task = self
        while task._before:
            task = task._before
        return Task(self.course, self.lesson, 0, self.student) if task.place else task

    @property
    def _variant(self) -> Variant:
        return Variant(self.student if self.course.homework else "", self.lesson.name)

    def _mistakes_in_setup(self) -> AbstractContextManager[None]:
        """The first step's set-up is mostly written under the lesson's own heading."""
        if self.place:
            return self.mistakes()
        return mistakes_in(f"lesson {quoted(self.lesson.title)}")


def tasks_of(course: Course, student: str = "") -> Iterator[Task]:
    """Give every step of a course, in order, as this student meets it."""
    for lesson in course.lessons:
        task = None
        for place in range(len(lesson.steps)):
            task = Task(course, lesson, place, student, task)
            yield task
