"""One side of an associator's pairs, vectors or grids, as its caller writes it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from hebbpad.core.base.arrays import Cells, Floats, as_bounded, as_numbers, from_dark
from hebbpad.core.base.coding import PLUS_MINUS, CodedCells, Coding, coding_of
from hebbpad.core.base.grids import Shape, shape_text, to_grids, to_vectors


@dataclass(frozen=True)
class PairSide:
    """How the inputs, or the targets, were given. `grid` is None for vectors."""

    size: int
    grid: Shape | None = None
    coding: Coding = PLUS_MINUS

    def shaped(self, vector: CodedCells) -> CodedCells:
        """Return a vector of this side in the shape that the side was given in."""
        return to_grids(vector, self.grid) if self.grid else vector

    def written(self, cells: Cells | Floats, coding: Coding) -> CodedCells:
        """Return a vector of ±1 cells in this side's shape, and in `coding`."""
        return self.shaped(coding.written(cells))

    def read(self, values: ArrayLike, what: str) -> tuple[Floats, Coding]:
        """Return one vector or grid of this side as a vector, with the coding that it had.

        A 0 stays 0, unless the values are a grid of booleans, or of 0/1 as the stored grids were.
        """
        given = np.atleast_1d(as_numbers(values, f"{what}'s values"))
        if given.shape != (self.grid or (self.size,)):
            needed = f"a {shape_text(self.grid)} grid" if self.grid else f"{self.size} values"
            raise ValueError(f"the {what} needs {needed}, but has shape {given.shape}")
        if not self.grid:
            return as_bounded(given, f"{what}'s values"), PLUS_MINUS
        vector = to_vectors(given)
        if _is_binary(given) and (given.dtype.kind in "bu" or self.coding.white == 0):
            return from_dark(vector > 0).astype(np.float64), coding_of(given, self.coding)
        return as_bounded(vector, f"{what}'s values"), PLUS_MINUS


def read_side(values: ArrayLike, what: str) -> tuple[Floats, PairSide]:
    """Return vectors (P, N) or grids (P, rows, cols) as vectors, with how they were given.

    Grids of 0/1 or booleans are patterns, and become ±1. All other numbers stay as they are.
    """
    given = as_numbers(values, what)
    if given.ndim not in (2, 3) or not given.size:
        raise ValueError(f"the {what} must be (P, N) or (P, rows, cols), not {given.shape}")
    if given.ndim == 2:
        return as_bounded(given, what), PairSide(given.shape[1])
    vectors = to_vectors(given)
    grid = given.shape[1], given.shape[2]
    if _is_binary(given):
        side = PairSide(vectors.shape[1], grid, coding_of(given))
        return from_dark(vectors > 0).astype(np.float64), side
    # Whole numbers are always finite and within bounds.
    numbers = vectors.astype(np.float64) if given.dtype.kind in "iu" else as_bounded(vectors, what)
    return numbers, PairSide(vectors.shape[1], grid)


def _is_binary(values: CodedCells) -> bool:
    return bool(values.min() >= 0 and ((values == 0) | (values == 1)).all())
