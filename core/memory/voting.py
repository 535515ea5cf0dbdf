"""The network with no matrix: hᵢ = Σₚ xₚᵢ · vote(overlap of pattern p with the state).

Votes span many orders of magnitude. So a sum that floating point leaves in doubt is worked out
again from whole numbers, and rounding never decides a cell.
"""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hebbpad.core.base.arrays import Cells, Floats, Indices, Mask, from_dark
from hebbpad.core.memory.network import CellSum, Network, blocks
from hebbpad.core.memory.spec import TieConvention
from hebbpad.core.rules.training import Vote
from hebbpad.core.rules.weights import ROUNDING

_OVERLAPS_AT_ONCE = 2**18
_LONGEST_BLOCK = 64
# With more patterns than this, float32 leaves so many signs in doubt that it saves no time.
_MOST_IN_FLOAT32 = 2048
# Votes below this share of the total decide nothing, and float32 would be slow to hold them.
_NEGLIGIBLE = 1e-25


class VotingNetwork(Network):
    """A network in which each of the `patterns` (P, N) votes for its own value of every cell."""

    def __init__(self, patterns: Floats, vote: Vote, ties: TieConvention) -> None:
        super().__init__(ties)
        self.patterns = patterns
        self.vote = vote

    def overlaps(self, states: Cells | Floats) -> Indices:
        """Return each state's dot product with each pattern: (..., N) gives (..., P)."""
        return np.asarray(states.astype(np.float32) @ self.patterns.T).astype(np.intp)

    def shares(self, state: Cells) -> Floats:
        """Return each pattern's share (P,) of the vote on a flat state."""
        sizes = np.abs(self.vote.of(self.overlaps(state)))
        return np.asarray(sizes / (sizes.sum() or 1))

    def votes_against(self, state: Cells) -> Mask:
        """Return which patterns (P,) have a negative vote, and so vote for their inverses."""
        return np.asarray(self.vote.of(self.overlaps(state)) < 0)

    def net_inputs(self, states: Cells | Floats) -> Floats:
        """Return the sum of the votes on each cell, (B, N), and exactly 0 at a tie."""
        return self._net(states, np.float64)

    def energy(self, states: Cells | Floats) -> Floats:
        """Return the energy (B,) that the rule gives each state."""
        return self.vote.energy(self.overlaps(states))

    def explain(self, state: Cells, cell: int) -> CellSum:
        """Return a cell's net input as the sum of each pattern's value there times its vote."""
        values = self.patterns[:, cell].astype(np.intp)
        overlaps = self._deciding_overlaps(self.overlaps(state), values, state[cell])
        votes = self.vote.of(overlaps)
        return CellSum(
            net=float(self._cell_nets(overlaps[None], values[None])[0]),
            by_pattern=True,
            terms=values * votes + 0.0,  # turns −0.0 into 0.0
            factors=np.array([values, votes]),
        )

    def step(self, states: Cells | Floats, noise: Floats | None = None) -> Mask:
        """Return what `Network.step` does. Without noise only signs count, which is quicker."""
        if noise is not None or len(self.patterns) > _MOST_IN_FLOAT32:
            return super().step(states, noise)
        return self.hardlims(self._net(states, np.float32), 0.0, states)

    def sweep(
        self, states: Cells, order: Indices, noise: Floats | None = None, record: Mask | None = None
    ) -> Cells:
        """Return what `Network.sweep` does, working on a block of cells at a time."""
        # Here a state is a column, so that the cells of a block are whole rows.
        current = states.T.copy()
        overlaps = self.overlaps(states)
        affordable = _OVERLAPS_AT_ONCE // max(overlaps.size, 1)
        for turns in blocks(order, min(max(affordable, 1), _LONGEST_BLOCK)):
            cells = order[turns]
            before = current[cells]
            values = self.patterns.T[cells].astype(np.intp)
            changes = self._changes(overlaps, values, before, 0 if noise is None else noise[turns])
            current[cells] = before + changes
            overlaps = overlaps + changes.T.astype(np.intp) @ values
            if record is not None:
                record[turns] = current[cells] > 0
        return np.ascontiguousarray(current.T)

    def _changes(
        self, overlaps: Indices, values: Indices, before: Cells, noise: Floats | float
    ) -> Cells:
        """How a block of cells (K, B) changes when each sees the changes before it.

        The patterns have the `values` (K, P) there. A guess is corrected until it follows from
        itself. Every round makes at least one more cell right, so K rounds are enough.
        """
        values = values[:, None]
        changes = np.zeros_like(before)
        overlaps_met = overlaps[None]
        for _ in range(len(before)):
            net = self._cell_nets(self._deciding_overlaps(overlaps_met, values, before), values)
            guess = from_dark(self.hardlims(net - noise, 0.0, before)) - before
            if np.array_equal(guess, changes):
                break
            changes = guess
            shifts = changes[..., None] * values
            overlaps_met = overlaps + shifts.cumsum(axis=0) - shifts
        return changes

    def _net(self, states: Cells | Floats, dtype: type[np.floating[Any]]) -> Floats:
        """The net inputs (B, N). In float32 only their signs are right."""
        overlaps = self.overlaps(states)
        net, rounding = self._rough_net(states, overlaps, dtype)
        doubted_cues, doubted_cells = (np.abs(net) <= rounding).nonzero()
        length = max(_OVERLAPS_AT_ONCE // max(self.patterns.shape), 1)
        for first in range(0, len(doubted_cues), length):
            cues = doubted_cues[first : first + length]
            cells = doubted_cells[first : first + length]
            values = self.patterns.T[cells].astype(np.intp)
            deciding = self._deciding_overlaps(overlaps[cues], values, states[cues, cells])
            exact = self._cell_nets(deciding, values)
            net[cues, cells] = np.sign(exact) if dtype is np.float32 else exact
        return net

    def _rough_net(
        self, states: Cells | Floats, overlaps: Indices, dtype: type[np.floating[Any]]
    ) -> tuple[Floats, Floats]:
        """The net inputs (B, N) by matrix products, and a bound (B, 1) on their rounding."""
        means, self_link, total = self.vote.parts(overlaps)
        # Only as shares of their total do the votes fit into float32.
        unit = np.where(total > 0, total, 1) if dtype is np.float32 else 1.0

        def summed(votes: Floats) -> Floats:
            if dtype is np.float64:
                return np.asarray(votes @ self._patterns_in_float64)
            shares = (votes / unit).astype(np.float32)
            shares *= np.abs(shares) > _NEGLIGIBLE
            return np.asarray(shares @ self.patterns)

        net = summed(means)
        if self.vote.ignores_own_cell:
            net += states * (self_link / unit).astype(dtype)
            if not states.all():
                # An unknown cell adds nothing to an overlap, so there is nothing to leave out.
                net = np.where(states, net, summed(self.vote.of(overlaps)))
        relative_rounding = 8 * (len(self.patterns) + 1) * np.finfo(dtype).eps
        return net, (relative_rounding * total / unit).astype(dtype)

    @cached_property
    def _patterns_in_float64(self) -> Floats:
        return self.patterns.astype(np.float64)

    def _deciding_overlaps(self, overlaps: Indices, values: Indices, own: ArrayLike) -> Indices:
        """The overlaps that decide a cell: less the cell's own part, if the rule leaves that out.

        The cell has the value `own` in the state, and the `values` in the patterns.
        """
        if not self.vote.ignores_own_cell:
            return overlaps
        return np.asarray(overlaps - values * np.asarray(own, np.intp)[..., None])

    def _cell_nets(self, overlaps: Indices, values: Indices) -> Floats:
        """Single cells' net inputs, from their deciding `overlaps` and the patterns' `values`."""
        votes = self.vote.of(overlaps)
        net: Floats = (votes * values).sum(axis=-1)
        total = np.abs(votes).sum(axis=-1)
        in_doubt = (np.abs(net) <= ROUNDING * total) & (total > self.vote.exact_below)
        if in_doubt.any():
            overlaps, values = np.broadcast_arrays(overlaps, values)
            net[in_doubt] = self._exact_nets(overlaps[in_doubt], values[in_doubt])
        return net

    def _exact_nets(self, overlaps: Indices, values: Indices) -> Floats:
        """Patterns with equal overlaps have equal votes, so they cancel as whole numbers."""
        rows = len(overlaps)
        levels = np.unique(overlaps)
        # Each row has its own stretch of bins, with one for each level of overlap.
        bins = np.searchsorted(levels, overlaps) + len(levels) * np.arange(rows)[:, None]
        counts = np.bincount(bins.ravel(), values.ravel(), rows * len(levels))
        return self.vote.exact_sums(overlaps, levels, counts.reshape(rows, -1).astype(np.intp))
