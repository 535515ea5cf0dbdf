"""A weight matrix kept in factors, so that a 4096 × 4096 one is rarely written out."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from hebbpad.core.base.arrays import Cells, Floats, Indices
from hebbpad.core.base.frozen import FrozenArrays

# A net input this small beside the terms that it sums is rounding, and counts as a tie.
ROUNDING = 1e-11
FEW_ULPS = 8 * float(np.finfo(np.float64).eps)
# Up to this many cells one product with the whole matrix beats two with its factors.
_ALWAYS_WRITTEN_OUT = 64
_ALL = slice(None)


@dataclass(frozen=True, eq=False)
class Weights(FrozenArrays):
    """W = scale · leftᵀ right / divisor, of shape (M, N). Row i is the receiving cell.

    left: (R, M).
    right: (R, N), or None where `left` is simply Wᵀ.
    diagonal: (N,) values that replace the product's own diagonal.
    scale, divisor: positive, so they never change a sign, and recall leaves them out.
    exact: every sum of these numbers is exact in their dtype, so only 0 is a tie.
    residue: the rounding error of one unscaled weight. A smaller weight is zero.
    """

    left: Floats
    right: Floats | None = None
    diagonal: Floats | None = None
    scale: float = 1.0
    divisor: int = 1
    exact: bool = False
    residue: float = 0.0

    @property
    def shape(self) -> tuple[int, int]:
        """(M, N): the numbers of receiving and of sending cells."""
        senders = len(self.left) if self.right is None else self.right.shape[1]
        return self.left.shape[1], senders

    @property
    def has_zero_diagonal(self) -> bool:
        """Whether every entry on the diagonal of a square W is 0."""
        return not (self.product_diagonal if self.diagonal is None else self.diagonal).any()

    def without_diagonal(self) -> "Weights":
        """Return the same matrix with zeros on its diagonal."""
        return replace(self, diagonal=np.zeros(self.shape[0], self.left.dtype))

    def block(self, rows: Indices | None = None, cols: Indices | None = None) -> Floats:
        """Return W[rows][:, cols] in float64. Both are distinct indices, or None for all."""
        return self.scaled(self.unscaled_block(rows, cols))

    def entry(self, row: int, col: int) -> float:
        """Return the weight to the cell `row` from the cell `col`."""
        return float(self.block(np.array([row]), np.array([col]))[0, 0])

    def apply(self, states: Floats | Cells) -> Floats:
        """Return W s, (B, M) in float64, for states (B, N). Mere rounding becomes exactly 0."""
        products, rounding = self.times(states)
        products[np.abs(products) <= rounding] = 0
        return self.scaled(products)

    def times(self, states: Floats | Cells) -> tuple[Floats, Floats | float]:
        """Return the unscaled W s, (B, M), and the size up to which an entry is rounding."""
        values = states.astype(self.left.dtype, copy=False)
        overlaps = self.overlaps(values)
        return self.products(values, overlaps), self.rounding(overlaps)

    def overlaps(self, states: Floats | Cells) -> Floats:
        """Return the first half of a product, right s, as (B, R)."""
        values = states.astype(self.left.dtype, copy=False)
        return values if self.right is None else values @ self.right.T

    def products(self, states: Floats | Cells, overlaps: Floats, cells: slice = _ALL) -> Floats:
        """Return the unscaled W s at some receiving `cells`, given the states' `overlaps`."""
        products: Floats = overlaps @ self.left[:, cells]
        if self.correction is not None:
            products += states[:, cells] * self.correction[cells]
        return products

    def rounding(self, overlaps: Floats) -> Floats | float:
        """Return a bound (B, 1) on the rounding in products made from `overlaps` (B, R)."""
        if self.exact:
            return 0.0
        return np.asarray(
            ROUNDING * (np.abs(overlaps) @ self._reach)[:, None] + self._rounding_floor
        )

    def unscaled_block(self, rows: Indices | None, cols: Indices | None) -> Floats:
        """Return what `block` does, but without the scale and divisor, in the factors' dtype."""
        if self.right is None:
            values = _copied_block(self.left.T, rows, cols)
        else:
            left = self.left if rows is None else self.left.take(rows, axis=1)
            values = left.T @ (self.right if cols is None else self.right.take(cols, axis=1))
        if self.diagonal is not None:
            _put_diagonal(values, self.diagonal, rows, cols)
        return self.without_residue(values)

    def without_residue(self, values: Floats) -> Floats:
        """Set those unscaled weights in `values` to 0 that are only rounding, and return them."""
        if self.residue:
            values[(values <= self.residue) & (values >= -self.residue)] = 0
        return values

    @cached_property
    def by_cell(self) -> tuple[Floats, Floats | None]:
        """leftᵀ and rightᵀ. Their rows are gathered many times faster than the factors' columns."""
        left = np.ascontiguousarray(self.left.T)
        if self.right is None:
            return left, None
        if self.right is self.left:
            return left, left
        return left, np.ascontiguousarray(self.right.T)

    @cached_property
    def product_diagonal(self) -> Floats:
        """The diagonal of leftᵀ right, whatever replaces it."""
        if self.right is None:
            return np.diagonal(self.left)
        diagonal: Floats = np.einsum("rn,rn->n", self.left, self.right)
        return diagonal

    @cached_property
    def correction(self) -> Floats | None:
        """What must be added to the product's diagonal to give `diagonal`."""
        return None if self.diagonal is None else self.diagonal - self.product_diagonal

    def quickest(self) -> "Weights":
        """Return the same matrix, written out where that makes products with it cheaper."""
        if self.right is None:
            return self
        rank, size = self.right.shape
        is_small = self.exact and size <= _ALWAYS_WRITTEN_OUT
        return self._written_out if is_small or rank > size else self

    def with_product_residue(self) -> "Weights":
        """Return the same matrix, with a `residue` that covers multiplying its factors out."""
        if self.exact or self.right is None:
            return self
        return replace(self, residue=max(self.residue, self.product_residue()))

    @cached_property
    def _written_out(self) -> "Weights":
        residue = 0.0 if self.exact else max(self.residue, self.product_residue())
        transposed = np.ascontiguousarray(self.unscaled_block(None, None).T)
        return replace(self, left=transposed, right=None, diagonal=None, residue=residue)

    def product_residue(self) -> float:
        """Return a bound on the rounding in one entry of leftᵀ right."""
        right = 1.0 if self.right is None else np.abs(self.right).max(axis=1)
        return FEW_ULPS * float((self._reach * right).sum())

    @cached_property
    def _reach(self) -> Floats:
        """(R,): the largest size in each row of `left`."""
        reach: Floats = np.maximum(self.left.max(axis=1), -self.left.min(axis=1))
        return reach

    @cached_property
    def _rounding_floor(self) -> float:
        """The rounding that a product can have however small the overlaps are."""
        largest = 0.0 if self.correction is None else float(np.abs(self.correction).max())
        return ROUNDING * largest + self.residue * self.shape[1]

    def scaled(self, values: Floats) -> Floats:
        """Return unscaled `values` times the scale, over the divisor. float64 changes in place."""
        scaled = values.astype(np.float64, copy=False)
        if self.scale != 1:
            scaled *= self.scale
        if self.divisor != 1:
            scaled /= self.divisor
        scaled += 0.0  # turns −0.0 into 0.0
        return scaled


def _copied_block(matrix: Floats, rows: Indices | None, cols: Indices | None) -> Floats:
    """A copy of matrix[rows][:, cols]. `take` would first copy the whole of a transposed array."""
    if cols is None:
        return matrix.copy() if rows is None else matrix[rows]
    return matrix[:, cols] if rows is None else matrix[np.ix_(rows, cols)]


def _put_diagonal(
    block: Floats, diagonal: Floats, rows: Indices | None, cols: Indices | None
) -> None:
    """Write into a `block` of a matrix those entries of the matrix's `diagonal` that it holds."""
    if rows is None and cols is None:
        np.fill_diagonal(block, diagonal)
        return
    every = np.arange(len(diagonal))
    row_cells = every if rows is None else rows
    col_cells = every if cols is None else cols
    # Each cell's column in the block, or −1 if it has none.
    column_of = np.full(len(diagonal), -1)
    column_of[col_cells] = np.arange(len(col_cells))
    crossed_rows = np.flatnonzero(column_of[row_cells] >= 0)
    cells = row_cells[crossed_rows]
    block[crossed_rows, column_of[cells]] = diagonal[cells]
