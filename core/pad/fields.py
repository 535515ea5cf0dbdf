"""What a pad holds. Grids are one-line art (see `to_art`), so they compare, hash and save as is."""

from typing import Annotated

import numpy as np
from msgspec import Meta

from hebbpad.core.base.grids import MAX_NAME, Shape, to_art
from hebbpad.core.base.parameters import Spec, Value
from hebbpad.core.memory.spec import (
    ByRule,
    ComparedRule,
    MemorySpec,
    Mode,
    Model,
    RecallSpec,
)
from hebbpad.core.pad.associator import AssociatorSettings
from hebbpad.core.pad.cue import Cue
from hebbpad.core.pad.plasticity import PlasticitySettings


class StoredPattern(Spec, frozen=True):
    """A pattern in the list. The memory learns only those that are `enabled`."""

    name: Annotated[str, Meta(min_length=1, max_length=MAX_NAME)]
    cells: str
    enabled: bool = True


class ExperimentSettings(Spec, frozen=True):
    """The Experiments page's settings.

    kind: the name of the chosen experiment.
    rules: the rules that are compared on the user's patterns.
    values: what the user has set for each kind of experiment. Lists are kept as they were typed.
    capacity_rules: the rules that are compared on random patterns, at first that of Hebb's theory.
    on_digits: the ten digits stand in for the user's patterns.
    """

    kind: str = "stored"
    rules: tuple[ComparedRule, ...] = (
        ComparedRule("hebb", Mode.STEP),
        ComparedRule("pseudoinverse", Mode.STEP),
    )
    values: dict[str, dict[str, Value]] = {}
    capacity_rules: tuple[ComparedRule, ...] = (
        ComparedRule("hebb", Mode.SYNC, zero_diagonal=True),
    )
    on_digits: bool = False


class LandscapeSettings(Spec, frozen=True):
    """The names of the two patterns that the map lies between. For any other, the map chooses.

    cue: the undamaged cue for which they were chosen. With another cue the map chooses again.
        If it is empty, they hold for every cue.
    """

    first: Annotated[str, Meta(max_length=MAX_NAME)] = ""
    second: Annotated[str, Meta(max_length=MAX_NAME)] = ""
    cue: str = ""


class Pad(Spec, frozen=True):
    """All of the user's work.

    editing: the stored pattern that the drawing grid is changing, in place of `drawing`.
    """

    shape: Shape
    patterns: tuple[StoredPattern, ...]
    drawing: str
    cue: Cue
    drawing_name: Annotated[str, Meta(max_length=MAX_NAME)] = ""
    editing: int | None = None
    memory: MemorySpec = MemorySpec()
    other_parameters: ByRule = {}
    recall: RecallSpec = RecallSpec()
    landscape: LandscapeSettings = LandscapeSettings()
    associator: AssociatorSettings = AssociatorSettings()
    experiment: ExperimentSettings = ExperimentSettings()
    plasticity: PlasticitySettings = PlasticitySettings()

    @property
    def size(self) -> int:
        """The number of cells N."""
        return self.shape[0] * self.shape[1]

    @property
    def seed(self) -> int:
        """One seed serves recall, flips, experiments and plasticity."""
        return self.recall.seed

    @property
    def model(self) -> Model:
        """How the pad stores and recalls."""
        return Model(self.memory, self.recall)

    @property
    def canvas(self) -> str:
        """What the drawing grid shows."""
        return self.drawing if self.editing is None else self.patterns[self.editing].cells

    @property
    def clean_cue(self) -> str:
        """The cue before its damage."""
        return self.cue.cells if self.cue.source is None else self.patterns[self.cue.source].cells


def blank(shape: Shape) -> str:
    """Return the art of a white grid of this shape."""
    return to_art(np.zeros(shape, np.bool_))


def empty_pad(shape: Shape) -> Pad:
    """Return a pad with a grid of this shape, no patterns, and every setting at its default."""
    white = blank(shape)
    return Pad(shape, (), white, Cue(white, white, white))
