"""Telling dark from white, in numbers and in pictures alike."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from hebbpad.core.base.arrays import Cells, Floats, Mask, from_dark
from hebbpad.core.files.read.named import NamedArray
from hebbpad.core.files.source import ReadError

# Below this range of lightness a picture is plain, but for its grain or for rounding.
_GRAIN = 0.025
_ROUNDING = 1e-6


def mostly_binary(values: NDArray[Any]) -> bool:
    """Return whether at least three quarters of the values are 0, 1 or −1."""
    return bool(np.mean((values == 0) | (abs(values) == 1)) >= 0.75)


def has_grey(values: NDArray[Any]) -> bool:
    """Return whether an array holds shades between white and dark, for a threshold to act on."""
    white = min(values.min(), 0)
    dark = values.max()
    return bool(((values != white) & (values != dark)).any())


def from_brightness(lightness: Floats, threshold: float | None, two_levels: bool) -> Cells:
    """Return ±1 cells from lightnesses between 0 and 1. Those below `threshold` are dark.

    With no threshold, Otsu's is taken, which keeps thin strokes. Where there is no contrast to
    speak of, it is 0.5. If the source has just `two_levels`, even a faint contrast is meant.
    """
    if threshold is None:
        plain = np.ptp(lightness) <= (_ROUNDING if two_levels else _GRAIN)
        threshold = 0.5 if plain else _otsu_threshold(lightness)
    return from_dark(lightness < threshold)


def _otsu_threshold(lightness: Floats) -> np.float64:
    """The split that makes the variance between the two classes largest (Otsu's method)."""
    counts, edges = np.histogram(lightness, 256)
    count_below = np.cumsum(counts)[:-1]
    count_above = counts.sum() - count_below
    sums = np.cumsum(counts * edges[:-1])
    mean_below = sums[:-1] / count_below
    mean_above = (sums[-1] - sums[:-1]) / count_above
    variance = count_below * count_above * (mean_below - mean_above) ** 2
    best_split = int(variance.argmax()) + 1
    return np.float64(float(edges[best_split]))


def cells_of(array: NamedArray, threshold: float | None) -> Cells:
    """Return an array of ±1, 0/1 or grey levels as ±1 cells. High numbers are dark."""
    values = array.values
    dark = values == 1
    zero = values == 0
    minus = values == -1
    others = ~(dark | zero | minus)
    if not others.any():
        if zero.any() and minus.any():
            rarer = min(zero, minus, key=np.sum)
            raise _refusal(array, rarer, "mixes 0 and -1: write white in one way")
        return from_dark(dark)
    impossible = ~np.isfinite(values) | (values < -1)
    if impossible.any():
        raise _refusal(array, impossible, "is neither dark nor white")
    levels = np.unique(values).astype(float)
    two_levels = len(levels) == 2
    fractions = len(levels) > 4 and levels[-1] <= 1
    # A few other numbers among 0s and 1s are slips, not shades.
    if not (len(levels) < 3 or fractions or others.sum() > dark.sum()):
        raise _refusal(array, others, "is neither dark nor white")
    low = min(levels[0], 0)
    high = max(levels[-1], 0)
    return from_brightness((high - values) / (high - low), threshold, two_levels)


def _refusal(array: NamedArray, faulty: Mask, fault: str) -> ReadError:
    """An error that names the first faulty value, and its line if that is known."""
    message = f"the value {array.values[faulty][0]:g} {fault}"
    faulty_rows = np.any(faulty.reshape(-1, faulty.shape[-1]), axis=1)
    if len(array.lines) == len(faulty_rows):
        message = f"line {array.lines[int(faulty_rows.argmax())]}: {message}"
    return ReadError(message)
