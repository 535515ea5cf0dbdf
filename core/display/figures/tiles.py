"""Grids with their captions, drawn side by side on one pair of matplotlib axes."""

import math
import textwrap
from typing import NamedTuple

import numpy as np

from hebbpad.core.base.arrays import Mask
from hebbpad.core.display.figures.heat_map import draw_heat_map
from hebbpad.core.display.figures.plotting import (
    PLAIN_TEXT,
    Affine2D,
    Axes,
    LineCollection,
    Path,
    PathPatch,
    Rectangle,
    Transform,
)
from hebbpad.core.display.views.chart import Tiles
from hebbpad.core.display.views.picture import COVER_COLOR, FLIP_COLOR, WRONG_COLOR, Picture

_LARGEST_MARKED_SIDE = 16
_LARGEST_LINED_SIDE = 64
_LINE_COLOR = "#8a8f99"
_CELL_CORNERS = np.array([[-1, -1], [-1, 1], [1, 1], [1, -1]]) / 2
# The most that a picture takes of its slot, in widths of the slot.
_PICTURE_WIDTH = 0.86
_PICTURE_HEIGHT = 1.3
_POINTS_PER_INCH = 72
_CAPTION_POINTS = 9.0
# A letter's width and a line's height, in sizes of the font.
_LETTER_WIDTH = 0.6
_LINE_HEIGHT = 1.3
# In a narrow slot the font shrinks, so that a line still holds this many letters.
_FEWEST_LETTERS = 12
_MOST_CAPTION_LINES = 6


class Slots(NamedTuple):
    """The places of some `tiles`: rows of `across` slots, each so many `inches` wide."""

    tiles: Tiles
    across: int
    inches: float

    @classmethod
    def fitted(cls, tiles: Tiles, width: float, height: float) -> "Slots":
        """Return the widest slots with which the tiles fit a space of this size in inches."""
        options = []
        for across in range(tiles.group, max(len(tiles.pictures), tiles.group) + 1, tiles.group):
            slots = cls(tiles, across, width / across)
            while slots.height > height:
                slots = slots._replace(inches=0.9 * slots.inches)
            options.append(slots)
        return max(options, key=lambda slots: slots.inches)

    @property
    def down(self) -> int:
        """The number of rows."""
        return max(math.ceil(len(self.tiles.pictures) / self.across), 1)

    @property
    def width(self) -> float:
        """The width of a row, in inches."""
        return self.across * self.inches

    @property
    def height(self) -> float:
        """The height of all the rows, in inches."""
        return self.down * self.row_height * self.inches

    @property
    def points(self) -> float:
        """The width of a slot, in points."""
        return self.inches * _POINTS_PER_INCH

    @property
    def font_size(self) -> float:
        """The size of the captions, in points."""
        lines = "\n".join(self.tiles.captions).split("\n")
        letters = min(max(map(len, lines)) + 2, _FEWEST_LETTERS)
        return min(_CAPTION_POINTS, self.points / (letters * _LETTER_WIDTH))

    @property
    def picture_height(self) -> float:
        """The height of the tallest picture, in widths of a slot."""
        heights = [len(each.values) * _cell_size(each) for each in self.tiles.pictures]
        return max(heights, default=0)

    @property
    def row_height(self) -> float:
        """The height of a picture with its caption and a gap, in widths of a slot."""
        lines = max((len(self.lines_of(caption)) for caption in self.tiles.captions), default=0)
        return self.picture_height + (lines + 1) * _LINE_HEIGHT * self.font_size / self.points

    def lines_of(self, caption: str) -> list[str]:
        """Return a caption in lines that fit a slot. An empty line keeps its room."""
        letters = round(self.points / (self.font_size * _LETTER_WIDTH))
        lines = []
        for line in caption.split("\n"):
            lines += textwrap.wrap(
                line, letters, max_lines=_MOST_CAPTION_LINES, placeholder="…"
            ) or [""]
        return lines


def draw_tiles(axes: Axes, slots: Slots) -> None:
    """Draw the tiles in their `slots`. A slot is one unit of the axes wide."""
    tiles = slots.tiles
    row_height = slots.row_height
    caption_top = slots.picture_height + 0.4 * slots.font_size / slots.points
    for number, (picture, caption) in enumerate(zip(tiles.pictures, tiles.captions, strict=True)):
        row, col = divmod(number, slots.across)
        middle = col + 0.5
        top = row * row_height
        cell = _cell_size(picture)
        left = middle - cell * picture.values.shape[1] / 2
        cells_to_slot = Affine2D().translate(0.5, 0.5).scale(cell).translate(left, top)
        _draw_picture(axes, picture, cells_to_slot + axes.transData, cell * slots.points)
        words = "\n".join(slots.lines_of(caption))
        text = axes.text(middle, top + caption_top, words, ha="center", va="top", **PLAIN_TEXT)
        text.set(fontsize=slots.font_size, in_layout=False)
    # The margin above keeps the first row's frames whole.
    axes.set(xlim=(0, slots.across), ylim=(slots.down * row_height, -0.02), aspect="equal")
    axes.set_axis_off()


def draw_cell_lines(axes: Axes, shape: tuple[int, ...], transform: Transform) -> None:
    """Draw the lines between the cells of a grid, unless they would be too close to see."""
    rows, cols = shape
    if max(shape) > _LARGEST_LINED_SIDE:
        return
    level = [((-0.5, row - 0.5), (cols - 0.5, row - 0.5)) for row in range(1, rows)]
    upright = [((col - 0.5, -0.5), (col - 0.5, rows - 0.5)) for col in range(1, cols)]
    width = min(0.6, 8 / max(shape))
    lines = LineCollection(
        level + upright, colors=_LINE_COLOR, linewidths=width, transform=transform, snap=False
    )
    axes.add_collection(lines, autolim=False)


def _cell_size(picture: Picture) -> float:
    """The side of a cell, in widths of a slot."""
    rows, cols = picture.values.shape
    return float(min(_PICTURE_WIDTH / cols, _PICTURE_HEIGHT / rows))


def _draw_picture(axes: Axes, picture: Picture, transform: Transform, cell_points: float) -> None:
    """An unknown cell is grey. On a fine grid, where marks would run together, none are drawn."""
    rows, cols = picture.values.shape
    limit = picture.limit or 1
    if picture.heat:
        draw_heat_map(axes, picture.values, limit, transform=transform)
    else:
        axes.imshow(
            picture.values,
            "Greys",
            vmin=-limit,
            vmax=limit,
            origin="upper",
            interpolation="nearest",
            transform=transform,
        )
    draw_cell_lines(axes, (rows, cols), transform)
    frame = Rectangle((-0.5, -0.5), cols, rows, fill=False, edgecolor=_LINE_COLOR, linewidth=0.8)
    frame.set_transform(transform)
    axes.add_artist(frame)
    if picture.occluded is not None and picture.occluded.any():
        _hatch_cells(axes, picture.occluded, transform)
    if max(rows, cols) > _LARGEST_MARKED_SIDE:
        return
    for mask, marker, color in (
        (picture.flipped, "o", FLIP_COLOR),
        (picture.wrong, "x", WRONG_COLOR),
    ):
        if mask is not None:
            marked_rows, marked_cols = mask.nonzero()
            (marks,) = axes.plot(marked_cols, marked_rows, marker, color=color, transform=transform)
            marks.set(fillstyle="none", markersize=0.45 * cell_points)
            marks.set_markeredgewidth(min(0.1 * cell_points, 2))


def _hatch_cells(axes: Axes, mask: Mask, transform: Transform) -> None:
    centres = np.argwhere(mask)[:, ::-1]  # as x and y
    corners = centres[:, None] + _CELL_CORNERS
    # One path for all the cells, since the hatching is drawn afresh for each path.
    cells = Path.make_compound_path_from_polys(corners)
    hatch = PathPatch(cells, facecolor="none", edgecolor=COVER_COLOR, hatch="////", linewidth=0)
    hatch.set(transform=transform, in_layout=False)
    axes.add_artist(hatch)
