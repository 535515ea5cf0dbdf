"""What all estimates from random trials share: their limits, and their intervals."""

import math
from typing import NamedTuple

import numpy as np

from hebbpad.core.base.arrays import Floats

MAX_TRIALS = 10**9
# So many standard deviations on each side of the mean hold 95 % of a normal distribution.
Z_95 = 1.959963984540054
# The same for Student's t with 1, 2, 3 and 4 degrees of freedom.
_FIRST_T_95 = 12.706, 4.303, 3.182, 2.776

_CHUNK_CELLS = 2**19
_SHORTEST_CHUNK = 256


def chunk_length(size: int, patterns: int = 0) -> int:
    """Return how many states of `size` cells to work on at once, so that memory stays bounded.

    Give the number of `patterns` if each state is to be compared with all of them.
    """
    return max(_SHORTEST_CHUNK, _CHUNK_CELLS // max(size, patterns))


def wilson_interval(hits: Floats, counts: Floats | float) -> tuple[Floats, Floats]:
    """Return the lower and upper ends of Wilson's 95 % interval for the share `hits` / `counts`."""
    z = Z_95
    centre = (hits + z**2 / 2) / (counts + z**2)
    half_width = z * np.sqrt(hits * (counts - hits) / counts + z**2 / 4) / (counts + z**2)
    low = np.where(hits > 0, centre - half_width, 0)
    high = np.where(hits < counts, centre + half_width, 1)
    return low, high


def t_95(freedom: int) -> float:
    """Return `Z_95` for Student's t with so many degrees of `freedom`, to within 1 %."""
    if freedom <= len(_FIRST_T_95):
        return _FIRST_T_95[freedom - 1]
    # Fisher's expansion. The bundles leave out the part of scipy that has the exact value.
    z = Z_95
    return z + (z**3 + z) / (4 * freedom) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)


class GroupedTrials(NamedTuple):
    """Sums over independent `groups` of trials, which are not independent within a group.

    The trials of a group share an order of updates, say, or a set of patterns. The error of their
    mean then has to be read from the spread between the groups.

    total: the sum of all the trials' values. squares: the sum of each group's total² / count.
    """

    groups: int = 0
    trials: int = 0
    total: float = 0.0
    squares: float = 0.0

    def with_group(self, total: float, trials: int) -> "GroupedTrials":
        """Return the sums with one more group, of so many `trials` that add up to `total`."""
        return GroupedTrials(
            groups=self.groups + 1,
            trials=self.trials + trials,
            total=self.total + total,
            squares=self.squares + total**2 / trials,
        )

    @property
    def mean(self) -> float:
        """The mean over all the trials."""
        return self.total / self.trials

    @property
    def margin(self) -> float:
        """Half the width of the mean's 95 % interval. One group alone tells nothing of it."""
        if self.groups < 2:
            return math.inf
        between_groups = max(self.squares - self.total * self.mean, 0) / (self.groups - 1)
        return t_95(self.groups - 1) * math.sqrt(between_groups / self.trials)

    def share_interval(self) -> tuple[float, float]:
        """Return the 95 % interval of the share of hits, where each trial is 0 or 1.

        It is Wilson's, for the number of independent trials that would give the same `margin`.
        """
        if self.groups < 2:
            return 0.0, 1.0
        share = self.mean
        worth = float(self.trials)
        if 0 < share < 1 and self.margin:
            worth = min(worth, share * (1 - share) * (Z_95 / self.margin) ** 2)
        low, high = wilson_interval(np.array(share * worth), worth)
        return float(low), float(high)
