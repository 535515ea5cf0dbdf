"""A cue and its damage, as a pad holds them."""

from typing import Annotated

from hebbpad.core.base.choices import Option
from hebbpad.core.base.parameters import Seed, Spec, about


class Occluded(Option):
    """What the memory is told of a covered cell."""

    WHITE = "white"
    UNKNOWN = "unknown"


_OCCLUDED_TITLES = {Occluded.WHITE: "white (−1)", Occluded.UNKNOWN: "unknown (0)"}


class Cue(Spec, frozen=True):
    """A stored pattern (`source`), or else `cells`, with some cells flipped and some occluded.

    roll: counts the re-rolls, which choose the cells that random flips take.
    flipped_by_hand, occluded_by_hand: the indices of the cells that a brush has damaged. A slider
        that is lowered takes these back last.
    """

    cells: str = ""
    flipped: str = ""
    occluded: str = ""
    source: int | None = None
    roll: Seed = 0
    occluded_as: Annotated[
        Occluded,
        about("Covered", "What the memory is told of a covered cell", choices=_OCCLUDED_TITLES),
    ] = Occluded.WHITE
    flipped_by_hand: tuple[int, ...] = ()
    occluded_by_hand: tuple[int, ...] = ()
