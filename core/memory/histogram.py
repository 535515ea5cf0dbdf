"""The histogram of a matrix's weights.

Many rules give weights on a lattice: Hebb's are whole numbers two apart, times any rate. Bars that
held unequal numbers of the lattice's points would show dips and peaks that are not there, so the
lattice is found first, and every bar gets equally many of its points.
"""

import math
from typing import NamedTuple

import numpy as np

from hebbpad.core.base.arrays import Floats, Indices, spread_over
from hebbpad.core.base.numbers import number_text
from hebbpad.core.base.progress import Progress, silent
from hebbpad.core.rules.weights import Weights

_MOST_CELLS = 1024
_USUAL_BARS = 21
_MOST_UNEVEN_BARS = 6
_MOST_BARS_ON_LATTICE = 41
# Weights that differ by less than this share of the largest are one weight.
_ROUNDING = 1e-9
# A lattice is looked for in the spectrum of a much finer histogram.
_FINE_BARS = 2**12
_SPECTRUM_LENGTH = 2**16
# A peak of that spectrum is 1 for an exact lattice, and near 0 for evenly spread weights.
_WEAKEST_PEAK = 0.2


class Histogram(NamedTuple):
    """How many links have each weight.

    centres: the weight that each bar stands for, in rising order.
    counts: the number of links in each bar.
    width: the range of weights in one bar, or 0 where each bar is a single weight.
    sampled: whether only the links between some of the cells were counted.
    """

    centres: Floats
    counts: Indices
    width: float
    sampled: bool

    def labels(self) -> list[str]:
        """Return each bar's weight as text, with enough digits to tell the bars apart."""
        for digits in range(3, 12):
            labels = [number_text(centre, digits, signed=True) for centre in self.centres]
            if len(set(labels)) == len(labels):
                break
        return labels

    def caption(self) -> str:
        """Return a sentence that says what the bars count."""
        cells = f"{_MOST_CELLS:,} evenly spaced cells" if self.sampled else "two cells"
        sentence = f"How many links between {cells} have each weight"
        if not self.width:
            return f"{sentence}."
        return f"{sentence}, give or take {number_text(self.width / 2, 3)}."


class _Lattice(NamedTuple):
    """Evenly spaced points, `step` apart. Zero is one of them, or else lies between two."""

    step: float
    holds_zero: bool


def weight_histogram(weights: Weights, progress: Progress = silent) -> Histogram:
    """Count the links between different cells by their weight. Of many cells it takes 1,024."""
    cells = spread_over(0, weights.shape[0], _MOST_CELLS)
    sampled = len(cells) < weights.shape[0]
    values = weights.block(cells, cells)[~np.eye(len(cells), dtype=np.bool_)]
    distinct, counts = _distinct(values)
    if _each_gets_a_bar(distinct):
        return Histogram(distinct, counts, 0.0, sampled)
    width = _bar_width(values)
    bars = np.rint(values / width).astype(np.intp)
    centres = width * np.arange(bars.min(), bars.max() + 1)
    counts = np.bincount(bars - bars.min())
    is_exact = np.abs(values - width * bars).max() <= _ROUNDING * np.abs(values).max()
    return Histogram(centres, counts, 0.0 if is_exact else width, sampled)


def _distinct(values: Floats) -> tuple[Floats, Indices]:
    """Return the values that differ by more than rounding, and how often each occurs."""
    ordered = np.sort(values)
    rounding = _ROUNDING * np.abs(values).max(initial=0)
    starts = np.flatnonzero(np.diff(ordered, prepend=-np.inf) > rounding)
    return ordered[starts], np.diff(starts, append=len(ordered))


def _each_gets_a_bar(distinct: Floats) -> bool:
    """Return whether the values are few enough to be labelled, or else few and evenly spread."""
    if len(distinct) <= _MOST_UNEVEN_BARS:
        return True
    gaps = np.diff(distinct)
    return len(distinct) <= _USUAL_BARS and bool(gaps.max() < 3.5 * gaps.min())


def _bar_width(values: Floats) -> float:
    """Return a width for bars around 0 whose edges fall between the points of any lattice."""
    span = float(np.ptp(values))
    usual_width = span / (_USUAL_BARS - 1)
    # Pruning leaves zeros, which need not lie on the lattice.
    lattice = _lattice_of(values[values != 0], longest_step=2 * usual_width)
    if lattice is None:
        return usual_width
    points = math.ceil(span / lattice.step / _MOST_BARS_ON_LATTICE)
    # A bar around 0 holds an odd number of points if 0 is one of them, and otherwise an even one.
    if (points % 2 == 1) != lattice.holds_zero:
        points += 1
    return points * lattice.step


def _lattice_of(values: Floats, longest_step: float) -> _Lattice | None:
    """Return the lattice on or near which most of the values lie, if there is one."""
    rough_step = _period_of(values, longest_step)
    if rough_step is None:
        return None
    middle = float(np.median(values))
    phase = np.angle(np.exp(2j * np.pi * (values - middle) / rough_step).mean())
    rough_point = middle + rough_step * phase / (2 * np.pi)
    # A line through the values, against the numbers of their points, gives the step exactly.
    numbers = np.rint((values - rough_point) / rough_step)
    if not np.ptp(numbers):
        return None
    step, point = np.polyfit(numbers, values, 1)
    holds_zero = abs(math.remainder(point, step)) < step / 4
    return _Lattice(float(f"{step:.12g}"), holds_zero)


def _period_of(values: Floats, longest: float) -> float | None:
    """Return the distance at which the values' clusters repeat, if that is `longest` or less."""
    fine, edges = np.histogram(values, _FINE_BARS)
    spectrum = np.abs(np.fft.rfft(fine, _SPECTRUM_LENGTH)) / len(values)
    frequencies = np.fft.rfftfreq(_SPECTRUM_LENGTH, float(edges[1] - edges[0]))
    is_peak = (spectrum > np.roll(spectrum, 1)) & (spectrum >= np.roll(spectrum, -1))
    peaks = np.flatnonzero(is_peak & (frequencies * longest >= 1) & (spectrum > _WEAKEST_PEAK))
    if not len(peaks):
        return None
    # A lattice peaks at every multiple of its frequency, so the first of the high peaks is taken.
    high_peaks = peaks[spectrum[peaks] > 0.8 * spectrum[peaks].max()]
    return float(1 / frequencies[high_peaks[0]])
