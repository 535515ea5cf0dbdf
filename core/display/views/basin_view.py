"""The map of basins as plain data: colours, borders, contours and words."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hebbpad.core.base.arrays import Cells, Floats, Indices, Mask
from hebbpad.core.base.frozen import FrozenArrays
from hebbpad.core.display.views.chart import Table
from hebbpad.core.display.views.contours import Contour


class Destination(IntEnum):
    """Where a state ends, beside the two patterns that the map lies between."""

    FIRST = 0
    SECOND = 1
    OTHER_PATTERN = 2
    FIRST_INVERSE = 3
    SECOND_INVERSE = 4
    OTHER_INVERSE = 5
    NOT_STORED = 6
    UNSETTLED = 7


# The kinds of end differ in lightness as well as in hue, and all are light enough for dark lines.
# None has the blue or the orange of a sign, or the violet of a selection.
STORED_COLOR = "#4db6ac"
INVERSE_COLOR = "#dcf1ee"
OTHER_COLOR = "#ecd06a"
UNSETTLED_COLOR = "#8b9099"
COLOR_MEANINGS = {
    STORED_COLOR: "a stored pattern",
    INVERSE_COLOR: "an inverse",
    OTHER_COLOR: "another state",
    UNSETTLED_COLOR: "a cycle, or no end",
}
DESTINATION_COLORS = {
    Destination.FIRST: STORED_COLOR,
    Destination.SECOND: STORED_COLOR,
    Destination.OTHER_PATTERN: STORED_COLOR,
    Destination.FIRST_INVERSE: INVERSE_COLOR,
    Destination.SECOND_INVERSE: INVERSE_COLOR,
    Destination.OTHER_INVERSE: INVERSE_COLOR,
    Destination.NOT_STORED: OTHER_COLOR,
    Destination.UNSETTLED: UNSETTLED_COLOR,
}
# The colour of places that have not been recalled yet.
_PENDING_COLOR = "#ffffff"


class Tag(NamedTuple):
    """A region's name, and places (K, 2) for it, the best first."""

    text: str
    places: Floats


class EndLabel(NamedTuple):
    """What a path's last state is: the `color` of its destination, and a `title`.

    is_exception: most other states at its place end elsewhere.
    """

    color: str
    title: str
    is_exception: bool


@dataclass(frozen=True, eq=False)
class BasinView(FrozenArrays):
    """A lattice of places from (0, 0) to `reach`. Row 0 of `pixels` (rows, cols, 3) is the lowest.

    borders: (K, 2, 2), the edges between regions. tags: the regions' names, the smallest first.
    corners: the name and grid of the states at the lower left and right, then the upper ones.
    key: each colour on the map, with its meaning.
    numbers: a row for each place, for someone who cannot see the map.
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
    numbers: Table

    @property
    def steps(self) -> tuple[float, float]:
        """The distance between neighbouring columns, and between neighbouring rows."""
        rows, cols, _ = self.pixels.shape
        return self.reach[0] / (cols - 1), self.reach[1] / (rows - 1)

    @property
    def description(self) -> str:
        """What the map shows, for someone who cannot see it."""
        (first, _), (second, _), *_ = self.corners
        regions = "; ".join(tag.text for tag in reversed(self.tags))
        return f"A map between {first} and {second}. Its regions, the largest first: {regions}."


def pixels_of(colors: Sequence[Sequence[str]], rows: int) -> NDArray[np.uint8]:
    """Return the red, green and blue of rows of `colors`, with blank ones up to so many `rows`."""
    pixels = np.full((rows, len(colors[0]), 3), _channels(_PENDING_COLOR), np.uint8)
    pixels[: len(colors)] = [[_channels(color) for color in row] for row in colors]
    return pixels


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
    depth = _gaussian_blur(rows, 5) @ region @ _gaussian_blur(cols, 5)
    # A name is wide, so it also needs its region to its left and right.
    width = region @ _gaussian_blur(cols, 8)
    deepest_first = np.argsort(-(depth * width**3)[region], kind="stable")
    return np.asarray(_columns_and_rows(region)[deepest_first])


def _columns_and_rows(marked: Mask) -> Indices:
    return np.argwhere(marked)[:, ::-1]


def _gaussian_blur(count: int, parts: int) -> Floats:
    """The matrix that blurs an axis of `count` places over one of so many `parts` of it."""
    distances = np.subtract.outer(np.arange(count), np.arange(count))
    return np.asarray(np.exp(-((parts * distances / count) ** 2)))
