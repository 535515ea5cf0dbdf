"""What recall, traces, experiments and pages ask of a memory, however it is built.

States are flat and come in batches (B, N), with 0 for an unknown cell.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from hebbpad.core.base.arrays import Cells, Floats, Indices, Mask, from_dark, same_rows
from hebbpad.core.base.frozen import FrozenArrays
from hebbpad.core.memory.spec import TieConvention
from hebbpad.core.rules.weights import Weights


@dataclass(frozen=True, eq=False)
class CellSum(FrozenArrays):
    """One cell's net input as a sum: `terms`, `diagonal` and `bias` add up to `net`.

    by_pattern: there is a term for each presented pattern; otherwise one for each input cell.
    factors: a column for each term, of the numbers whose product it is. These are:
        by cell, the weight and that cell's value;
        by pattern with a matrix, its strength (unless all are 1), its value at the cell and its
        overlap with the state;
        by pattern with no matrix, its value at the cell and its vote.
    diagonal: what removing the diagonal takes away from the patterns' terms.
    links: (2, N), the weight from each cell and that cell's value, where there is a matrix.
    binary: cells count as 0 or 1, so the weights are 2 W, and `bias` is minus the threshold.

    >>> from hebbpad import Memory, diagnosis
    >>> memory = Memory([[1, 1, -1], [1, -1, -1]])
    >>> total = diagnosis.explain_cell(memory, [1, 1, -1], cell=1)
    >>> total.terms.tolist(), total.net
    ([3.0, -1.0], 2.0)
    """

    net: float
    by_pattern: bool
    terms: Floats
    factors: Floats
    diagonal: float = 0.0
    links: Floats | None = None
    bias: float = 0.0
    binary: bool = False


class Network(ABC):
    """The three abstract methods make a network. The others follow, and may be made faster."""

    #: W and b, where the network has them.
    matrix: Weights | None = None
    bias: Floats | None = None

    def __init__(self, ties: TieConvention) -> None:
        self.ties = ties

    @abstractmethod
    def net_inputs(self, states: Cells | Floats) -> Floats:
        """Return each cell's net input, (B, N), and exactly 0 at a tie."""

    @abstractmethod
    def energy(self, states: Cells | Floats) -> Floats:
        """Return the energy of each state, (B,)."""

    @abstractmethod
    def explain(self, state: Cells, cell: int) -> CellSum:
        """Return the net input of one `cell` in a flat `state`, as a sum."""

    def step(self, states: Cells | Floats, noise: Floats | None = None) -> Mask:
        """Return the cells that are dark after all have been updated together.

        `noise` (B, N) is what each net input must reach, in place of 0.
        """
        net = self.net_inputs(states)
        return self.hardlims(net if noise is None else net - noise, 0.0, states)

    def sweep(
        self, states: Cells, order: Indices, noise: Floats | None = None, record: Mask | None = None
    ) -> Cells:
        """Return the states after the cells in `order` have been updated one at a time.

        `noise` is (turns, B), and so is `record`, which is filled with each update's result.
        """
        states = states.copy()
        for turn, cell in enumerate(order):
            turn_noise = None if noise is None else noise[turn, :, None]
            dark = self.step(states, turn_noise)[:, cell]
            states[:, cell] = from_dark(dark)
            if record is not None:
                record[turn] = dark
        return states

    def fixed(self, states: Cells | Floats) -> Mask:
        """Return whether a step leaves each state as it is, (B,). An unknown cell never stays."""
        same = same_rows(self.step(states), states > 0)
        return np.asarray(same if states.all() else same & states.all(axis=1))

    def hardlims(self, net: Floats, rounding: Floats | float, states: Cells | Floats) -> Mask:
        """Return where the `net` inputs make cells dark. One within `rounding` of 0 is a tie.

        Under `keep` a tie goes by the cell's value in `states`, and to +1 if that is unknown.
        """
        if self.ties == TieConvention.PLUS:
            return net >= -rounding
        if self.ties == TieConvention.MINUS:
            return net > rounding
        return (net > rounding) | ((net >= -rounding) & (states >= 0))


def blocks(order: Indices, longest: int) -> Iterator[slice]:
    """Split an `order` of cells into stretches of at most `longest` turns, with no cell twice."""
    first = 0
    has_repeats = np.bincount(order).max() > 1
    if has_repeats:
        seen: set[int] = set()
        for turn, cell in enumerate(order.tolist()):
            if cell in seen or turn - first == longest:
                yield slice(first, turn)
                first = turn
                seen = set()
            seen.add(cell)
    for start in range(first, len(order), longest):
        yield slice(start, start + longest)
