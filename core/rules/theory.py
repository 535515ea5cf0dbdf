"""The terms in which a rule says what theory expects of it, on unbiased random patterns."""

import math
from typing import NamedTuple


class RandomLoad(NamedTuple):
    """A memory of random patterns, and the cue that it is given.

    cells: N. load: P/N.
    overlap: the cue's overlap with its pattern, from −1 to 1.
    zero_diagonal: no cell is linked to itself.
    """

    cells: int
    load: float
    overlap: float
    zero_diagonal: bool

    @property
    def self_link(self) -> float:
        """A cell's link to itself: P/N, both under Hebb's rule divided by N and in a projection."""
        return 0.0 if self.zero_diagonal else self.load


class ExpectedInput(NamedTuple):
    """A cell's net input in a signal-to-noise analysis.

    signal: the push towards the cell's right value.
    self_link: the push towards the value that the cell has in the cue.
    variance: that of the crosstalk from the other patterns, which is taken to be Gaussian.
    """

    signal: float
    self_link: float
    variance: float

    def share_wrong(self, flipped: float) -> float:
        """Return the share of cells wrong after one step, if the share `flipped` was before it."""
        if_right = self._chance_of_error(self.signal + self.self_link)
        if_flipped = self._chance_of_error(self.signal - self.self_link)
        return (1 - flipped) * if_right + flipped * if_flipped

    def _chance_of_error(self, margin: float) -> float:
        """The chance that the crosstalk outweighs a `margin` in favour of the right value."""
        if not self.variance:
            return float(margin < 0)
        return 0.5 * math.erfc(margin / math.sqrt(2 * self.variance))


class CriticalLoad(NamedTuple):
    """The P/N beyond which a large network recalls nothing, or None where that is not known.

    wrong_share: the share of a recalled pattern's cells that is wrong just below that load.
    """

    with_diagonal: float | None = None
    zero_diagonal: float | None = None
    wrong_share: float = 0.0
