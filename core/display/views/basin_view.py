"""The map of basins as plain data: colours, borders, contours and words."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hebbpad.core.base.arrays import Cells, Floats, Indices, Mask
from hebbpad.core.base.frozen import FrozenArrays
from hebbpad.core.display.views.contours import Contour


class Destination(IntEnum):
    """Where a state ends, as far as the map's colours tell."""

    FIRST = 0
    SECOND = 1
    OTHER_PATTERN = 2
    FIRST_INVERSE = 3
    SECOND_INVERSE = 4
    OTHER_INVERSE = 5
    NOT_STORED = 6
    UNSETTLED = 7


# In the order of `Destination`. An inverse has a pale form of its pattern's colour. All are
# light enough for dark lines and text.
DESTINATION_COLORS = (
    "#4f9fdc",
    "#f0923f",
    "#45bd97",
    "#c0ddf4",
    "#fcdcb9",
    "#c3ebdc",
    "#aeb3bc",
    "#d9a0c6",
)
# The colour of places that have not been recalled yet.
_PENDING_COLOR = "#f1f2f4"
# Shares are raised to this power before colours are mixed, or every border would be a wide smear.
_CONTRAST = 2.5


class Tag(NamedTuple):
    """A region's name, and places (K, 2) for it, the best first."""

    text: str
    places: Floats


class EndLabel(NamedTuple):
    """What a path's last state is: its `grid`, the `color` of its destination, and some words."""

    grid: Cells
    color: str
    title: str
    details: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class BasinView(FrozenArrays):
    """A lattice of places from (0, 0) to `reach`. Row 0 of `pixels` (rows, cols, 3) is the lowest.

    borders: (K, 2, 2), the edges between regions. tags: the regions' names, the smallest first.
    corners: the name and grid of the states at the lower left and right, then the upper ones.
    key: each colour on the map, with its meaning.
    """

    reach: tuple[int, int]
    pixels: NDArray[np.uint8]
    borders: Floats
    contours: tuple[Contour, ...]
    tags: tuple[Tag, ...]
    corners: tuple[tuple[str, Cells], ...]
    key: tuple[tuple[str, str], ...]
    x_label: str
    y_label: str

    @property
    def steps(self) -> tuple[float, float]:
        """The distance between neighbouring columns, and between neighbouring rows."""
        rows, cols, _ = self.pixels.shape
        return self.reach[0] / (cols - 1), self.reach[1] / (rows - 1)


def mixed_colors(shares: Floats) -> NDArray[np.uint8]:
    """Return the red, green and blue (..., 3) of places with these `shares` (..., ends)."""
    palette = np.array([_channels(color) for color in DESTINATION_COLORS], np.float64)
    weights = shares**_CONTRAST
    mixed = np.asarray(weights @ palette / weights.sum(axis=-1, keepdims=True))
    return mixed.round().astype(np.uint8)


def with_pending_rows(pixels: NDArray[np.uint8], rows: int) -> NDArray[np.uint8]:
    """Return the `pixels` with blank rows above them, so that there are so many `rows` in all."""
    whole = np.full((rows, *pixels.shape[1:]), _channels(_PENDING_COLOR), np.uint8)
    whole[: len(pixels)] = pixels
    return whole


def _channels(color: str) -> list[int]:
    return list(bytes.fromhex(color[1:]))


def borders_of(regions: Indices) -> Floats:
    """Return the edges between neighbours in different `regions`, as (K, 2, 2).

    Each edge has two ends, and each end is a column and a row.
    """
    left_of_a_border = _columns_and_rows(regions[:, 1:] != regions[:, :-1])
    below_a_border = _columns_and_rows(regions[1:] != regions[:-1])
    right_edge = np.array([[0.5, -0.5], [0.5, 0.5]])
    top_edge = np.array([[-0.5, 0.5], [0.5, 0.5]])
    return np.concatenate(
        [left_of_a_border[:, None] + right_edge, below_a_border[:, None] + top_edge]
    )


def inner_places(region: Mask) -> Indices:
    """Return the column and row (K, 2) of each place of a region, the deepest inside it first."""
    rows, cols = region.shape
    blurred = _gaussian_blur(rows) @ region @ _gaussian_blur(cols)
    deepest_first = np.argsort(-blurred[region], kind="stable")
    return _columns_and_rows(region)[deepest_first]


def _columns_and_rows(marked: Mask) -> Indices:
    return np.argwhere(marked)[:, ::-1]


def _gaussian_blur(count: int) -> Floats:
    """The matrix that blurs an axis of `count` places over a fifth of its length."""
    distances = np.subtract.outer(np.arange(count), np.arange(count))
    return np.asarray(np.exp(-((5 * distances / count) ** 2)))
