"""The colours and ticks of a heat map of weights, shared by the window and the picture files."""

import math

import numpy as np
from numpy.typing import NDArray

from hebbpad.core.base.arrays import Floats
from hebbpad.core.base.grids import Shape, cell_name

# The colours of a number's sign, be it a weight's, a push's or a net input's.
NEGATIVE_COLOR = "#1f66b8"
POSITIVE_COLOR = "#d9640a"
# A dark blue is quieter than black, under so many minus signs.
MINUS_ON_PALE = "#10305a"
_LEVELS = 255


def diverging_colors(zero: tuple[int, int, int]) -> NDArray[np.uint8]:
    """Return a scale of RGB colours (255, 3), from blue through the colour `zero` to orange.

    Colour-blind eyes tell those two ends apart too.
    """
    low = bytes.fromhex(NEGATIVE_COLOR[1:])
    high = bytes.fromhex(POSITIVE_COLOR[1:])
    ramp = np.linspace(-1, 1, _LEVELS)
    channels = [np.interp(ramp, (-1, 0, 1), ends) for ends in zip(low, zero, high, strict=True)]
    return np.column_stack(channels).round().astype(np.uint8)


def color_limit(values: Floats, diagonal: bool) -> tuple[float, bool]:
    """Return the size at which the colour scale of `values` ends, and whether some lie beyond it.

    With `diagonal`, a diagonal that towers over the other weights is left off the scale, since it
    would wash them out.
    """
    links = values.copy()
    if diagonal:
        np.fill_diagonal(links, 0)
    return _limit_among(values, links)


def row_color_limit(row: Floats, cell: int) -> float:
    """Return the end of the colour scale for one `cell`'s row, whose own link may be left off."""
    return _limit_among(row, np.delete(row, cell))[0]


def _limit_among(values: Floats, links: Floats) -> tuple[float, bool]:
    largest = float(np.abs(values).max(initial=0))
    largest_link = float(np.abs(links).max(initial=0))
    if largest_link > 0 and largest > 2 * largest_link:
        return largest_link, True
    return largest or 1.0, False


def tick_label(index: int, grid: Shape | None) -> str:
    """Return the label of a row or column of W: its cell's name on `grid`, or else its number."""
    return cell_name(index, grid) if grid else str(index + 1)


def tick_places(start: int, stop: int, most: int, grid: Shape | None) -> range:
    """Return at most `most` evenly spaced indices from `start` to before `stop`, to be labelled.

    Where they are far apart, each is the first cell of one of the columns of `grid`.
    """
    step = math.ceil((stop - start) / max(most, 1))
    if grid and 2 * step > grid[0]:
        step = _rounded_up(step, to_multiple_of=grid[0])
    return range(_rounded_up(start, to_multiple_of=step), stop, step)


def _rounded_up(number: int, to_multiple_of: int) -> int:
    return math.ceil(number / to_multiple_of) * to_multiple_of
