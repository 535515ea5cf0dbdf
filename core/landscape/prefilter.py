"""A coarse and quick first pass, which rules out most high states before the sieve sees them.

It works as the sieve does, but on net inputs that are rounded to a few hundred levels, so that a
level is itself the index of a set of low states. A cell keeps its value wherever the rounding
leaves any doubt. So the screen lets some high states through in vain, and never loses one.
"""

from typing import NamedTuple

import numpy as np

from hebbpad.core.base.arrays import Cells, Indices, Mask
from hebbpad.core.base.progress import Progress
from hebbpad.core.base.streams import Stream
from hebbpad.core.landscape.bits import Bits, every_state, packed, rows_with_any
from hebbpad.core.landscape.ties import Sums

# The high cells are split again. The states of the *middle* ones are screened together, for one
# state of the *top* ones at a time.
_MIDDLE_CELLS = 12
# The largest net input that a cell can have is rounded to this level.
_TOP_LEVEL = 256
# Each of a net input's three parts is off by up to half a level, and the division by a little.
_LEVEL_ERROR = 1.501
_SAMPLED_HIGHS = 512
# The sieve spends about as long on a high state as the screen does on so many of its cells.
_COST_OF_SIEVE = 40
_CELLS_BETWEEN_DROPS = 2


class _Test(NamedTuple):
    """One cell's test: row `by_middle[m] + by_top[t]` of `sets` has the lows it may stay with."""

    sets: Bits
    by_middle: Indices
    by_top: Indices


def prefiltered(sums: Sums, lows: Cells, progress: Progress) -> Mask:
    """Return for each high state, by its number, whether it may be part of a fixed point."""
    size = len(sums.bias)
    top_cells = size - lows.shape[1] - _MIDDLE_CELLS
    if top_cells < 2:
        return np.ones(2 ** (size - lows.shape[1]), np.bool_)
    middles = every_state(_MIDDLE_CELLS)
    tops = every_state(top_cells)
    tests = _worth_making([_test_of(cell, sums, lows, middles, tops) for cell in range(size)])
    # With no bias a state's inverse has the inverse net inputs, so half of the states tell all.
    tried = len(tops) if sums.bias.any() else len(tops) // 2
    candidates = np.zeros((len(tops), len(middles)), np.bool_)
    for top in range(tried):
        progress(top / tried)
        candidates[top, _passing_middles(tests, top)] = True
    if tried < len(tops):
        candidates[tried:] = np.flip(candidates[:tried])
    return candidates.ravel()


def _test_of(cell: int, sums: Sums, lows: Cells, middles: Cells, tops: Cells) -> _Test:
    links = sums.links[:, cell]
    bias = sums.bias[cell]
    widest_tie = sums.clear[cell]
    unit = max((np.abs(links).sum() + abs(bias)) / _TOP_LEVEL, widest_tie / 4)
    doubt = int(_LEVEL_ERROR + widest_tie / unit)
    first_middle = lows.shape[1]
    first_top = first_middle + middles.shape[1]
    by_low = np.rint((lows @ links[:first_middle] + bias) / unit).astype(np.int16)
    by_middle = np.rint(middles @ links[first_middle:first_top] / unit).astype(np.intp)
    by_top = np.rint(tops @ links[first_top:] / unit).astype(np.intp)

    reach = int(np.abs(by_middle).max() + np.abs(by_top).max())
    nets = np.arange(-reach, reach + 1, dtype=np.int16)[:, None] + by_low
    by_top += reach
    if cell < first_middle:
        return _Test(packed(nets * lows[:, cell] >= -doubt), by_middle, by_top)
    # A high cell has the sets for its being white, and after them those for its being dark.
    sets = np.vstack([packed(nets <= doubt), packed(nets >= -doubt)])
    if cell < first_top:
        by_middle[middles[:, cell - first_middle] > 0] += len(nets)
    else:
        by_top[tops[:, cell - first_top] > 0] += len(nets)
    return _Test(sets, by_middle, by_top)


def _worth_making(tests: list[_Test]) -> list[_Test]:
    """The tests that save time on a sample of high states, those that rule out most first.

    The sample decides only how long the count takes.
    """
    stream = Stream(0)
    middles = stream.integers(len(tests[0].by_middle), _SAMPLED_HIGHS)
    tops = stream.integers(len(tests[0].by_top), _SAMPLED_HIGHS)
    staying = np.array([test.sets[test.by_middle[middles] + test.by_top[tops]] for test in tests])
    waiting = list(tests)
    ranked = []
    highs_left = [_SAMPLED_HIGHS]
    while waiting:
        lows_left = np.bitwise_count(staying).sum(axis=2)
        # By the logarithm, since a high state is ruled out only when the last of its lows is.
        best = int(np.log1p(lows_left).sum(axis=1).argmin())
        ranked.append(waiting.pop(best))
        passing = np.flatnonzero(lows_left[best])
        highs_left.append(len(passing))
        staying = (np.delete(staying, best, axis=0) & staying[best])[:, passing]
    # Entry k is the cost of making k tests, and of sieving what they leave.
    costs = np.cumsum(highs_left) + _COST_OF_SIEVE * np.array(highs_left)
    return ranked[: max(int(costs.argmin()), 1)]


def _passing_middles(tests: list[_Test], top: int) -> Indices:
    """The numbers of the middle states that pass all the `tests` with this `top` and any low."""
    first, *others = tests
    middles = np.arange(len(first.by_middle))
    bits = first.sets.take(first.by_middle + first.by_top[top], axis=0)
    for turn, test in enumerate(others, 2):
        bits &= test.sets.take(test.by_middle.take(middles) + test.by_top[top], axis=0)
        if turn % _CELLS_BETWEEN_DROPS == 0 or turn == len(tests):
            left = rows_with_any(bits)
            middles = middles.take(left)
            bits = bits.take(left, axis=0)
            if not len(left):
                break
    return middles
