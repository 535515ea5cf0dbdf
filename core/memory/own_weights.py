"""Weights of the user's own, and changes to the ones that a rule gives."""

import math
from dataclasses import replace
from typing import Annotated, Any, Self

import numpy as np
from msgspec import Meta
from numpy.typing import ArrayLike, NDArray

from hebbpad.core.base.arrays import Floats, as_bounded
from hebbpad.core.base.corruption import random_masks
from hebbpad.core.base.numbers import LARGEST
from hebbpad.core.base.parameters import Spec
from hebbpad.core.base.streams import Stream
from hebbpad.core.rules.training import Learned
from hebbpad.core.rules.weights import ROUNDING, Weights

# A matrix is checked so many rows at a time, which stay in the processor's cache.
_ROWS_AT_ONCE = 64


class Entry(Spec, frozen=True, tag="entry"):
    """One weight is set to `value`: the one to the cell `row` from the cell `col`."""

    row: Annotated[int, Meta(ge=0)]
    col: Annotated[int, Meta(ge=0)]
    value: Annotated[float, Meta(ge=-LARGEST, le=LARGEST)]


class Symmetrise(Spec, frozen=True, tag="symmetrise"):
    """W becomes (W + Wᵀ)/2."""


class OwnWeights(Spec, frozen=True):
    """Weights that take the place of the rule's, and edits of either kind of weights.

    matrix, bias: the user's own, as little-endian float64, row by row; or else empty.
    random: the seed of standard normal weights, if those take the rule's place.
    changes: the edits, which are made in order.
    """

    matrix: bytes = b""
    bias: bytes = b""
    random: Annotated[int, Meta(ge=0)] | None = None
    changes: tuple[Entry | Symmetrise, ...] = ()

    @classmethod
    def given(cls, weights: ArrayLike, bias: ArrayLike | None = None) -> Self:
        """Hold a square matrix of `weights` and its `bias`, after checking both."""
        matrix, offsets = checked_weights(weights, bias)
        return cls(
            matrix=matrix.astype("<f8").tobytes(),
            bias=b"" if offsets is None else offsets.astype("<f8").tobytes(),
        )

    @property
    def size(self) -> int:
        """The number of cells of `matrix`."""
        return math.isqrt(len(self.matrix) // 8)

    @property
    def replaces_rule(self) -> bool:
        """Whether these are whole weights, and not just edits of the rule's."""
        return bool(self.matrix) or self.random is not None

    def check_size(self, size: int) -> None:
        """Raise a ValueError unless the weights and the edits fit a memory of `size` cells."""
        if len(self.matrix) not in (0, 8 * size**2) or len(self.bias) not in (0, 8 * size):
            raise ValueError(
                f"the weights are for {self.size:,} cells, but the patterns have {size:,}"
            )
        for change in self.changes:
            if isinstance(change, Entry) and max(change.row, change.col) >= size:
                raise ValueError(f"an edited weight lies outside the {size:,} cells")

    def start(self, size: int) -> Learned:
        """Return the unedited weights that take the rule's place, for `size` cells."""
        if self.random is not None:
            drawn = Stream(self.random).normal((size, size))
            return Learned(_written_out(drawn.round(2)))
        weights = checked_written_out(np.frombuffer(self.matrix, "<f8").reshape(size, size))
        bias = as_bounded(np.frombuffer(self.bias, "<f8"), "bias") if self.bias else None
        return Learned(weights, bias=bias)

    def changed(self, weights: Weights) -> Weights:
        """Return `weights` after the `changes`."""
        matrix = weights.with_product_residue().block()
        for change in self.changes:
            if isinstance(change, Entry):
                matrix[change.row, change.col] = change.value
            else:
                matrix = _symmetrised(matrix)
        return _written_out(matrix)


def checked_weights(weights: ArrayLike, bias: ArrayLike | None) -> tuple[Floats, Floats | None]:
    """Return float64 copies of a square matrix and its bias. A bias of zeros becomes None."""
    matrix = as_bounded(weights, "weights")
    if matrix.ndim != 2 or not 0 < len(matrix) == matrix.shape[1]:
        raise ValueError(f"the weights must be a square matrix, not of shape {matrix.shape}")
    if bias is None:
        return matrix, None
    offsets = as_bounded(bias, "bias").ravel()
    if len(offsets) != len(matrix):
        raise ValueError(
            f"the bias has {len(offsets):,} values, but there are {len(matrix):,} cells"
        )
    return matrix, offsets if offsets.any() else None


def pruned(weights: Weights, share: float, seed: int) -> Weights:
    """Return `weights` with a `share` of the links set to 0, both ways.

    The `seed` chooses the links. With one seed, a larger share cuts the same ones and more.
    """
    weights = weights.with_product_residue()
    size = weights.shape[0]
    pairs = size * (size - 1) // 2
    cut = np.zeros((size, size), np.bool_)
    below_diagonal = np.tri(size, k=-1, dtype=np.bool_)
    cut[below_diagonal] = random_masks(1, pairs, round(share * pairs), Stream(seed))[0]
    kept = np.where(cut | cut.T, 0, weights.unscaled_block(None, None))
    return replace(weights, left=kept.T, right=None, diagonal=None)


def _symmetrised(matrix: Floats) -> Floats:
    """(W + Wᵀ)/2, with exactly 0 where a pair of weights cancels but for rounding."""
    mean = (matrix + matrix.T) / 2
    # Both weights of such a pair are equally large, so the result is symmetric too.
    mean[np.abs(mean) <= ROUNDING * np.abs(matrix)] = 0
    return mean


def checked_written_out(matrix: NDArray[Any]) -> Weights:
    """Return a copy of a square matrix as `Weights`, or raise what `as_bounded` does."""
    weights = _written_out(matrix)
    # Exact weights are small, and NaN fails every comparison.
    if not weights.exact and not -LARGEST <= weights.left.min() <= weights.left.max() <= LARGEST:
        as_bounded(matrix, "weights")
    return weights


def _written_out(matrix: NDArray[Any]) -> Weights:
    """A copy of a plain matrix as `Weights`, which are exact if it holds small whole numbers."""
    copy = np.array(matrix, np.float64, order="C")
    firsts = range(0, len(copy), _ROWS_AT_ONCE)
    is_exact = all(_has_exact_sums(copy[first : first + _ROWS_AT_ONCE]) for first in firsts)
    return Weights(copy.T, exact=is_exact)


def _has_exact_sums(rows: Floats) -> bool:
    with np.errstate(over="ignore"):
        return np.array_equal(rows, np.rint(rows)) and bool(np.abs(rows).sum(axis=1).max() < 2**50)
