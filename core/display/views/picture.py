"""A grid with its marks, as the window and the picture files both draw it."""

from dataclasses import dataclass

import numpy as np

from hebbpad.core.base.arrays import Cells, Floats, Mask

# A flip and an error are both cells that differ from the pattern. Their shapes tell them apart.
WRONG_COLOR = "#e8254b"
FLIP_COLOR = WRONG_COLOR
# A tie and a cover both say nothing about a cell.
COVER_COLOR = "#737d8f"
TIE_COLOR = COVER_COLOR


@dataclass(frozen=True, eq=False)
class Picture:
    """A grid of values (rows, cols), with masks of the cells that bear each kind of mark.

    Whole values are a pattern, in which 0 is an unknown cell. Real values are drawn as greys from
    −1 to 1, or with `heat` as a heat map, in which a NaN is still to come.
    """

    values: Cells | Floats
    flipped: Mask | None = None
    occluded: Mask | None = None
    wrong: Mask | None = None
    ties: Mask | None = None
    heat: bool = False
    #: Where a heat map's scale ends, if not at its own largest value.
    limit: float = 0

    def changed_cells(self, other: "Picture") -> Mask | None:
        """Return the cells that look different in `other`, or None if its whole look may differ."""
        if self.heat or other.heat or self.values.shape != other.values.shape:
            return None
        if self.values.dtype != other.values.dtype:
            return None
        changed = self.values != other.values
        for kind in ("flipped", "occluded", "wrong", "ties"):
            ours, theirs = getattr(self, kind), getattr(other, kind)
            changed |= (False if ours is None else ours) != (False if theirs is None else theirs)
        return np.asarray(changed)

    def looks_like(self, other: "Picture") -> bool:
        """Return whether `other` has the same values, marks and scale."""
        return all(map(_is_same, vars(self).values(), vars(other).values()))


def _is_same(one: object, other: object) -> bool:
    if isinstance(one, np.ndarray) and isinstance(other, np.ndarray):
        return one.shape == other.shape and one.tobytes() == other.tobytes()
    return not isinstance(one, np.ndarray) and not isinstance(other, np.ndarray) and one == other
