"""The links into one cell, and what each input does to it."""

import math
from dataclasses import dataclass

import numpy as np

from hebbpad.core.base.arrays import Cells, Floats, Indices
from hebbpad.core.base.grids import Position, Shape, cell_position, to_grids
from hebbpad.core.memory.network import CellSum

_MOST_LINKS = 48


@dataclass(frozen=True, eq=False)
class IncomingLinks:
    """The senders of one cell, laid out on a grid. They are cells, or else the stored patterns.

    cell: the receiver's index, or None where the senders are the stored patterns.
    inputs, weights, pushes: grids of each sender's value, its link, and their product.
    strongest: the senders whose links are drawn, the weakest first.
    dark: whether the receiver came out dark, or None if it was never updated.
    """

    cell: int | None
    inputs: Cells
    weights: Floats
    pushes: Floats
    strongest: list[Position]
    total: CellSum
    dark: bool | None

    @property
    def totals(self) -> tuple[float, float]:
        """The sum of all pushes towards dark, and of all towards white, the bias among them."""
        pushes = np.append(self.pushes, self.total.bias)
        return float(pushes[pushes > 0].sum()), float(pushes[pushes < 0].sum())

    def pushes_until(self, summed: int) -> Floats:
        """The pushes of the first so many senders, with NaN for the others."""
        rows, cols = self.pushes.shape
        is_summed = to_grids(np.arange(self.pushes.size) < summed, (rows, cols))
        return np.where(is_summed, self.pushes, np.nan)


def incoming_links(
    total: CellSum, state: Cells, cell: int, dark: bool | None, shape: Shape
) -> IncomingLinks:
    """Lay out the sum `total`, which `cell` made of the flat `state`, on a grid of `shape`."""
    if total.links is not None:
        receiver = cell
        inputs = state
        weights = total.links[0]
        pushes = total.links.prod(axis=0)
    else:
        # Without a matrix the patterns stand in for the cells, on a grid of their own.
        receiver = None
        shape = _squarest_grid(len(total.terms))
        spare_places = math.prod(shape) - len(total.terms)
        values, weights = np.pad(total.factors, ((0, 0), (0, spare_places)))
        inputs = values.astype(np.int16)
        pushes = values * weights
    return IncomingLinks(
        cell=receiver,
        inputs=to_grids(inputs, shape),
        weights=to_grids(weights, shape),
        pushes=to_grids(pushes, shape),
        strongest=[cell_position(sender, shape) for sender in _strongest(weights).tolist()],
        total=total,
        dark=dark,
    )


def _squarest_grid(count: int) -> Shape:
    rows = max(math.ceil(math.sqrt(count)), 1)
    return rows, max(math.ceil(count / rows), 1)


def _strongest(weights: Floats) -> Indices:
    """Return the senders with the strongest links, the weakest of them first."""
    senders = np.flatnonzero(weights)
    if len(senders) > _MOST_LINKS:
        # Equally strong links are taken from all over the grid, and not from its first column.
        senders = np.random.default_rng(0).permutation(senders)
    by_strength = np.argsort(np.abs(weights[senders]), kind="stable")
    return senders[by_strength[-_MOST_LINKS:]]
