"""Weights and vectors from programs that number a grid's cells row by row, as numpy does.

Hebbpad numbers them column by column. Neither a matrix nor a vector says which way it counts, but
the stored patterns usually show it.
"""

import math

import numpy as np

from hebbpad.core.base.arrays import Cells, Floats, Indices, spread_over
from hebbpad.core.base.choices import Option
from hebbpad.core.base.grids import Shape, to_vectors
from hebbpad.core.memory.linear import LinearNetwork
from hebbpad.core.memory.spec import TieConvention
from hebbpad.core.rules.weights import Weights

# So many vectors of a batch are compared with the patterns.
_COMPARED_VECTORS = 16
# Random vectors pass for patterns in under one of so many calls, unless the grid is tiny.
_ODDS_AGAINST_CHANCE = 1000


class Order(Option):
    """Whether a grid's cells are numbered column by column or row by row."""

    COLUMN = "column"
    ROW = "row"


def from_row_order(
    weights: Floats, bias: Floats | None, shape: Shape
) -> tuple[Floats, Floats | None]:
    """Renumber weights (N, N) and a bias (N,) or None, which count a grid of `shape` row by row.

    Returns both as Hebbpad counts, column by column.
    """
    numbers = _row_numbers(shape)
    if len(weights) != len(numbers):
        raise ValueError(
            f"the weights are for {len(weights):,} cells, but the patterns have {len(numbers):,}"
        )
    renumbered = weights[np.ix_(numbers, numbers)]
    return renumbered, None if bias is None else bias[numbers]


def stable_only_by_row(
    weights: Floats, bias: Floats | None, grids: Cells, ties: str = TieConvention.PLUS
) -> bool:
    """Say whether the ±1 `grids` (P, rows, cols) suggest that the weights count row by row.

    They do if more of them are stable when read that way than when read column by column.
    Grids of another size than the weights suggest nothing.
    """
    by_column = to_vectors(grids)
    if by_column.shape[1] != len(weights):
        return False
    by_row = grids.reshape(by_column.shape)
    network = LinearNetwork(Weights(weights.T.astype(np.float64)), TieConvention(ties), bias)
    return bool(network.fixed(by_row).sum() > network.fixed(by_column).sum())


def like_patterns_by_row(vectors: Cells, patterns: Floats, shape: Shape) -> bool:
    """Say whether the `vectors` (B, N) seem to be grids of `shape` that were flattened by row.

    They do if a quarter of them are like one of the `patterns` (P, N), and nearer to one when they
    are read by row than by column; unless as many are nearer by column. An unknown cell is 0.
    """
    if not len(vectors) or not len(patterns):
        return False
    if len(vectors) > _COMPARED_VECTORS:
        vectors = vectors[spread_over(0, len(vectors), _COMPARED_VECTORS)]
    some = vectors.astype(np.float32)
    by_column = (some @ patterns.T).max(axis=1)
    by_row = (to_vectors(some.reshape(-1, *shape)) @ patterns.T).max(axis=1)
    if not (by_row > by_column).any():
        return False
    known = np.count_nonzero(some, axis=1)
    needed = math.ceil(len(some) / 4)
    odds_for_each = (_ODDS_AGAINST_CHANCE * math.comb(len(some), needed)) ** (1 / needed)
    # By Hoeffding's bound, a random vector reaches the overlap m with a chance below exp(−m²/2n).
    beyond_chance = np.sqrt(2 * known * math.log(odds_for_each * len(patterns)))
    is_like = np.maximum(by_row, by_column) >= np.minimum(beyond_chance, known)
    for_rows = np.count_nonzero(is_like & (by_row > by_column))
    for_columns = np.count_nonzero(is_like & (by_column > by_row))
    return bool(for_rows > for_columns and for_rows >= needed)


def _row_numbers(shape: Shape) -> Indices:
    """For each of Hebbpad's cells, the number that it has when counted row by row."""
    return to_vectors(np.arange(shape[0] * shape[1]).reshape(shape))
