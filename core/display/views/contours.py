"""Contour lines of heights on a lattice, at round levels."""

import math
from typing import NamedTuple

import numpy as np
from contourpy import LineType, contour_generator

from hebbpad.core.base.arrays import Floats

_MOST_LEVELS = 8
_ROUND_STEPS = (1, 2, 2.5, 5, 10, 20)
# Heights that differ by less than this share of their size differ only by rounding.
_ROUNDING = 1e-9


class Contour(NamedTuple):
    """`segments` is (K, 2, 2): the x and y of both ends of each piece of the line."""

    level: float
    segments: Floats


def contours(xs: Floats, ys: Floats, heights: Floats) -> tuple[Contour, ...]:
    """Return the contours of `heights` (len(ys), len(xs)) at evenly spaced, round levels.

    A flat field has none.
    """
    generator = contour_generator(xs, ys, heights, line_type=LineType.Separate, quad_as_tri=True)
    found = []
    for level in _round_levels(float(heights.min()), float(heights.max())):
        lines = [np.asarray(line) for line in generator.lines(level)]
        segments = [np.stack([line[:-1], line[1:]], axis=1) for line in lines]
        found.append(Contour(level, np.concatenate([np.zeros((0, 2, 2)), *segments])))
    return tuple(found)


def _round_levels(low: float, high: float) -> list[float]:
    """The multiples of a round step that lie between `low` and `high`."""
    span = high - low
    if not span > _ROUNDING * max(abs(low), abs(high)):
        return []
    power = 10.0 ** math.floor(math.log10(span / _MOST_LEVELS))
    steps = (power * factor for factor in _ROUND_STEPS)
    step = next(step for step in steps if span / step <= _MOST_LEVELS)
    return [step * count for count in range(math.floor(low / step) + 1, math.ceil(high / step))]
