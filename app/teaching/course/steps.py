"""A lesson and its steps, as a course's file has them."""

import math
from typing import Annotated, Any, NamedTuple

from msgspec import Meta

from hebbpad.core.base.choices import Option
from hebbpad.core.base.numbers import LARGEST
from hebbpad.core.base.parameters import Spec

_Number = Annotated[float, Meta(ge=-LARGEST, le=LARGEST)]


class Change(Option):
    """The parts of a pad that a goal can leave to the student. It may also name one setting."""

    PATTERNS = "patterns"
    ADDED_PATTERNS = "added_patterns"
    TICKED_PATTERNS = "ticked_patterns"
    PATTERN_ORDER = "pattern_order"
    CUE = "cue"
    MEMORY = "memory"
    RECALL = "recall"
    ASSOCIATOR = "associator"
    ASSOCIATOR_RULE = "associator_rule"
    PROBE = "probe"
    PLASTICITY = "plasticity"
    FORMULA = "formula"


# The parts that a student draws on the grid.
DRAWN_PARTS = frozenset({Change.PATTERNS, Change.ADDED_PATTERNS, Change.CUE})


class Bounds(Spec, frozen=True):
    """The range in which a goal wants a measure to lie."""

    at_least: float = -math.inf
    at_most: float = math.inf


class Step(Spec, frozen=True):
    """One step of a lesson: a question, or else something to read or try.

    A question has one of four keys. With `measure` the student predicts what Hebbpad works out,
    and with `goal` they change the pad until it measures up. `answer` is the lecturer's own, and
    `written` asks for words that the lecturer will read.

    withheld: in a students' copy, it stands where the lecturer's copy has an `answer`.
    guess: the lesson has not said enough to work it out, so no answer counts as wrong.
    why: the author's reason for the answer, in place of the measure's; or a way to a goal.
    show, show_after: the cards, tabs and controls to look at, before the answer and after it.
    set: the whole set-up from this step on.
    further: the measure's own keys, such as `cell`.
    """

    text: str
    measure: str = ""
    goal: dict[str, float | str | Bounds] = {}
    answer: _Number | str | None = None
    withheld: bool = False
    written: bool = False
    change: tuple[str, ...] = (Change.PATTERNS,)
    choices: tuple[_Number | str, ...] = ()
    within: Annotated[float, Meta(ge=0)] | None = None
    points: Annotated[float, Meta(ge=0, le=10**6)] = 1
    partial: bool = False
    guess: bool = False
    hint: str = ""
    why: str = ""
    after: str = ""
    show: tuple[str, ...] = ()
    show_after: tuple[str, ...] = ()
    set: dict[str, Any] = {}
    further: dict[str, Any] = {}

    @property
    def has_own_answer(self) -> bool:
        """Whether the lecturer gives the answer, be it in this copy or only in theirs."""
        return self.answer is not None or self.withheld

    @property
    def is_own(self) -> bool:
        """Whether it is a question of the lecturer's own, which no measure answers."""
        return self.written or self.has_own_answer

    @property
    def asks(self) -> bool:
        """Whether it is a question of any kind."""
        return bool(self.measure or self.goal or self.is_own)


class Lesson(NamedTuple):
    """A few steps on one subject. `name` keys a student's variant and the columns of marks.

    chapter: the title of the group of lessons that it belongs to, if the course has such.
    source: the book or paper that it follows.
    """

    name: str
    title: str
    text: str
    steps: tuple[Step, ...]
    chapter: str = ""
    source: str = ""

    def key_of(self, place: int) -> str:
        """Give the name of the step at this index, such as `shapes.2`."""
        return f"{self.name}.{place + 1}"
