"""Every fixed point of a matrix, without trying the states one by one.

The cells are split into a few *low* ones and the other, *high* ones, so that a net input is the sum
of a low part and a high part. For each cell the low parts are sorted once. Given a high state, one
binary search then finds all the low states with which that cell goes dark, as a ready-made set of
bits. What is left after every cell has had its say are the fixed points.

Only the high states that pass the screen are looked at.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from hebbpad.core.base.arrays import Cells, Floats, Indices, Mask
from hebbpad.core.base.progress import Progress, part_of
from hebbpad.core.landscape.bits import Bits, every_state, numbered_states, packed, rows_with_any
from hebbpad.core.landscape.prefilter import prefiltered
from hebbpad.core.landscape.ties import Sums, sums_of
from hebbpad.core.memory.network import Network
from hebbpad.core.rules.weights import Weights

# The sets of bits take 4^low / 8 bytes for each cell: 16 MB in all.
_MOST_LOW_CELLS = 11
_HIGHS_AT_ONCE = 2048
_HIGHS_ASKED_AT_ONCE = 32
# The high states that pass the screen are gathered from at most so many stretches.
_MOST_STRETCHES = 256
# After so many cells, the high states that no low state goes with any more are dropped.
_CELLS_BETWEEN_DROPS = 4


class StateSet(NamedTuple):
    """Many states, each made of one of `lows` and one of `highs`.

    Row r of `bits` marks those of `lows` that go with `highs[r]`.
    """

    lows: Cells
    highs: Cells
    bits: Bits

    @property
    def total(self) -> int:
        """The number of states in the set."""
        return int(np.bitwise_count(self.bits).sum())

    def members(self, rows: Indices) -> Mask:
        """Return (rows, lows): which low states go with each of these high states."""
        unpacked = np.unpackbits(self.bits[rows].view(np.uint8), axis=1, count=len(self.lows))
        return unpacked.view(np.bool_)

    def written_out(self, highs: Indices, lows: Indices) -> Cells:
        """Return the states (B, N) that are made of the high and low states at these indices."""
        return np.hstack([self.lows[lows], self.highs[highs]])


def sift(network: Network, matrix: Weights, progress: Progress) -> Iterator[StateSet]:
    """Yield all the states that `network.fixed` accepts, a set at a time.

    Where rounding could decide a tie, one sieve finds the states that may be fixed and another
    those that surely are. The network itself judges the few between.
    """
    sums = sums_of(matrix, network.bias)
    size = matrix.shape[0]
    low_cells = min((size + 1) // 2, _MOST_LOW_CELLS)
    high_cells = size - low_cells
    lows = every_state(low_cells)
    lenient = _Sieve(sums, lows, _thresholds(network, sums, lenient=True))
    strict = None
    if (sums.tie < sums.clear).any():
        strict = _Sieve(sums, lows, _thresholds(network, sums, lenient=False))
    candidates = prefiltered(sums, lows, part_of(progress, 0, 0.5))
    for numbers in _batches(candidates):
        report = partial(progress, 0.5 + 0.5 * int(numbers[0]) / len(candidates))
        report()
        highs = numbered_states(numbers, high_cells)
        rows, bits = lenient.passed(highs)
        states = StateSet(lows, highs[rows], bits)
        if strict and len(rows):
            sure_rows, sure_bits = strict.passed(states.highs)
            doubted = StateSet(lows, states.highs, bits.copy())
            doubted.bits[sure_rows] &= ~sure_bits
            _remove_refused(states, doubted, network, report)
        yield states


def _batches(candidates: Mask) -> Iterator[Indices]:
    """The numbers of the `candidates` high states in rising order, a few at a time."""
    stretch = max(len(candidates) // _MOST_STRETCHES, _HIGHS_AT_ONCE)
    for start in range(0, len(candidates), stretch):
        numbers = start + np.flatnonzero(candidates[start : start + stretch])
        for first in range(0, len(numbers), _HIGHS_AT_ONCE):
            yield numbers[first : first + _HIGHS_AT_ONCE]


def _remove_refused(
    states: StateSet, doubted: StateSet, network: Network, report: Callable[[], None]
) -> None:
    """Ask the network about the `doubted` states, and take those that move out of `states`."""
    doubted_rows = rows_with_any(doubted.bits)
    for first in range(0, len(doubted_rows), _HIGHS_ASKED_AT_ONCE):
        rows = doubted_rows[first : first + _HIGHS_ASKED_AT_ONCE]
        refused = doubted.members(rows)
        among_rows, lows = refused.nonzero()
        refused[among_rows, lows] = ~network.fixed(doubted.written_out(rows[among_rows], lows))
        states.bits[rows] &= ~packed(refused)
        report()


class _Thresholds(NamedTuple):
    """For each cell, the net input from which it goes dark if it is white, and if it is dark."""

    if_white: Floats
    if_dark: Floats


def _thresholds(network: Network, sums: Sums, lenient: bool) -> _Thresholds:
    """Between `sums.tie` and `sums.clear`, a net input may or may not be a tie.

    `lenient` thresholds let a cell keep its value there, and strict ones change it.
    """

    def edges_of_a_tie(value: int) -> Floats:
        # A tie that goes dark moves the threshold below 0, and one that goes white, above.
        state = np.array([[value]], np.int16)
        tie_goes_dark = network.hardlims(np.zeros((1, 1)), 0.0, state).item()
        edges = np.array([sums.tie, sums.clear])
        return -edges if tie_goes_dark else edges

    if_white = edges_of_a_tie(-1)
    if_dark = edges_of_a_tie(+1)
    if lenient:
        return _Thresholds(if_white.max(axis=0), if_dark.min(axis=0))
    return _Thresholds(if_white.min(axis=0), if_dark.max(axis=0))


class _Sieve:
    """Finds the low states with which a high state keeps every cell, under these `thresholds`."""

    def __init__(self, sums: Sums, lows: Cells, thresholds: _Thresholds) -> None:
        low_cells = lows.shape[1]
        self._low_cells = low_cells
        self._high_links = sums.links[low_cells:]
        self._bias = sums.bias
        self._thresholds = thresholds

        # A low cell's threshold follows from the low state, so it is taken off the low part here.
        low_parts = lows @ sums.links[:low_cells]
        low_parts[:, :low_cells] -= np.where(
            lows > 0, thresholds.if_dark[:low_cells], thresholds.if_white[:low_cells]
        )
        order = np.argsort(low_parts.T, axis=1)
        #: (N, lows): each cell's low parts, the smallest first.
        self._sorted_parts: Floats = np.take_along_axis(low_parts.T, order, axis=1)

        one_bit_each = packed(np.eye(len(lows), dtype=np.bool_))
        self._every_low = np.bitwise_or.reduce(one_bit_each)
        #: (N, lows + 1, words). Row k of a cell has the low states from its k-th smallest part on,
        #: which are those with which it goes dark if k parts fall short.
        self._sets = np.zeros((len(order), len(lows) + 1, one_bit_each.shape[1]), np.uint64)
        for sets, ranked in zip(self._sets, order, strict=True):
            np.bitwise_or.accumulate(one_bit_each[ranked[::-1]], out=sets[-2::-1])
        # A low cell's own value is known, so its rows can have the states with which it stays.
        self._sets[:low_cells] ^= packed(lows.T < 0)[:, None]

    def passed(self, highs: Cells) -> tuple[Indices, Bits]:
        """Return the indices of the `highs` that pass with any low state, and with which."""
        is_dark = highs.T > 0
        needed = self._needed_parts(highs, is_dark)
        rows = self._candidate_rows(needed, is_dark)
        bits = np.tile(self._every_low, (len(rows), 1))
        for turn, cell in enumerate(reversed(range(len(needed))), 1):
            falling_short = self._sorted_parts[cell].searchsorted(needed[cell].take(rows))
            staying = self._sets[cell].take(falling_short, axis=0)
            if cell >= self._low_cells:
                # A white cell stays with just the other low states, so its bits are inverted:
                # unsigned, 0 − 1 has every bit set, and 1 − 1 has none.
                dark = is_dark[cell - self._low_cells].take(rows).astype(np.uint64)
                staying ^= (dark - np.uint64(1))[:, None]
            bits &= staying
            if cell == 0 or turn % _CELLS_BETWEEN_DROPS == 0:
                left = rows_with_any(bits)
                if len(left) < len(rows):
                    rows = rows[left]
                    bits = bits[left]
        return rows, bits

    def _needed_parts(self, highs: Cells, is_dark: Mask) -> Floats:
        """(N, highs): the low part from which each cell goes dark, with each high state."""
        high_cells = slice(self._low_cells, None)
        if_white, if_dark = self._thresholds
        needed: Floats = -(self._high_links.T @ highs.T + self._bias[:, None])
        needed[high_cells] += np.where(
            is_dark, if_dark[high_cells, None], if_white[high_cells, None]
        )
        return needed

    def _candidate_rows(self, needed: Floats, is_dark: Mask) -> Indices:
        """The high states in which every high cell would stay with its most favourable low part."""
        high_cells = slice(self._low_cells, None)
        smallest = self._sorted_parts[high_cells, :1]
        largest = self._sorted_parts[high_cells, -1:]
        can_stay = np.where(is_dark, needed[high_cells] <= largest, needed[high_cells] > smallest)
        return np.flatnonzero(can_stay.all(axis=0))
