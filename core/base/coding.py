"""How a caller writes dark and white, so that results can be written in the same way."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hebbpad.core.base.arrays import Cells, Floats

# Cells of ±1, 0/1 or booleans, as the caller wrote them.
CodedCells = NDArray[Any]


class Coding(NamedTuple):
    """Dark is 1, and white is `white`. Both are of the type `dtype`, which may be boolean."""

    white: int
    dtype: np.dtype[Any]

    def written(self, cells: Cells | Floats) -> CodedCells:
        """Return the ±1 `cells` in this coding."""
        signs = cells if self.white == -1 else cells > 0
        return signs.astype(self.dtype, copy=False)


PLUS_MINUS = Coding(-1, np.dtype(np.int16))


def coding_of(values: CodedCells, if_all_dark: Coding = PLUS_MINUS) -> Coding:
    """Return the coding of `values`, which `as_cells` has accepted."""
    lowest = values.min(initial=1)
    if lowest == 0 or values.dtype.kind in "bu":
        return Coding(0, values.dtype)
    return PLUS_MINUS if lowest < 0 else if_all_dark
