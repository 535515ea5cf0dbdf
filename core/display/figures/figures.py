"""PNG, SVG, PDF and GIF figures, drawn by matplotlib. Import this module only to draw one."""

import io
import math
import textwrap
from collections.abc import Sequence
from typing import BinaryIO

from hebbpad.core.base.progress import Progress
from hebbpad.core.display.figures.drawing import draw_chart, draw_matrix, draw_shares
from hebbpad.core.display.figures.plotting import new_figure
from hebbpad.core.display.figures.tiles import Slots, draw_tiles
from hebbpad.core.display.views.chart import SERIES_COLORS, Chart, Shares, Tiles, View
from hebbpad.core.display.views.matrix import Matrix

_FILM_MS = 6000
_MOST_TILES_ACROSS = 8
_TITLE_LINE_INCHES = 0.22


def draw_weights(matrix: Matrix, file: BinaryIO, kind: str) -> None:
    """Write a heat map of the weights, with their bias beside it, as "png", "svg" or "pdf"."""
    with new_figure(file, kind, 7, 6.3) as figure:
        draw_matrix(figure.subplots(), matrix)


def draw_view(view: View, file: BinaryIO, kind: str) -> None:
    """Write tiles, a table of shares, or charts, as "png", "svg" or "pdf"."""
    if isinstance(view, Tiles):
        _write_tiles(view, file, kind)
    elif isinstance(view, Shares):
        _write_shares(view, file, kind)
    else:
        _write_charts(view, file, kind)


def draw_animation(frames: Sequence[Tiles], file: BinaryIO, progress: Progress) -> None:
    """Write the frames as a GIF that loops, and lingers on the first and the last."""
    from PIL import Image

    # Every frame gets the room of the one that needs most, or the pictures would jump.
    height = max(_slots_of(tiles).height for tiles in frames)
    title_lines = max(len(_title_lines(tiles)) for tiles in frames)
    images = []
    for index, tiles in enumerate(frames):
        progress(index / len(frames))
        still = io.BytesIO()
        _write_tiles_in(height, title_lines, tiles, still, "png", dpi=110)
        images.append(Image.open(still).convert("RGB"))
    pace = min(max(_FILM_MS // len(images), 100), 800)
    pauses = [pace] * len(images)
    pauses[0] = 1000
    pauses[-1] = 2000
    images[0].save(file, "GIF", save_all=True, append_images=images[1:], duration=pauses, loop=0)


def shares_size(table: Shares) -> tuple[float, float]:
    """Return the width and the height that a table of shares needs, in inches."""
    side = min(3 + 0.45 * len(table.rows), 16)
    return side + 2, side


def _slots_of(tiles: Tiles) -> Slots:
    across = min(max(len(tiles.pictures), 1), _MOST_TILES_ACROSS)
    return Slots(tiles, across, inches=1.8 if across > 2 else 2.5)


def _title_lines(tiles: Tiles) -> list[str]:
    return textwrap.wrap(tiles.title, max(18 * _slots_of(tiles).across, 50))


def _write_tiles(tiles: Tiles, file: BinaryIO, kind: str) -> None:
    _write_tiles_in(_slots_of(tiles).height, len(_title_lines(tiles)), tiles, file, kind, dpi=160)


def _write_tiles_in(
    height: float, title_lines: int, tiles: Tiles, file: BinaryIO, kind: str, dpi: int
) -> None:
    """Write the tiles in so many inches of `height`, under room for so many lines of title."""
    slots = _slots_of(tiles)
    whole_height = height + (title_lines + 1) * _TITLE_LINE_INCHES
    with new_figure(file, kind, max(slots.width, 5), whole_height, dpi) as figure:
        figure.set_layout_engine("none")
        figure.suptitle("\n".join(_title_lines(tiles)), y=1 - 0.1 / whole_height)
        bottom = (height - slots.height) / whole_height
        draw_tiles(figure.add_axes((0, bottom, 1, slots.height / whole_height)), slots)


def _write_charts(charts: Sequence[Chart], file: BinaryIO, kind: str) -> None:
    across = min(len(charts), 2 if len(charts) == 4 else 3)
    down = math.ceil(len(charts) / across)
    with new_figure(file, kind, max(5.6 * across, 8), 4.2 * down) as figure:
        for number, chart in enumerate(charts, 1):
            axes = figure.add_subplot(down, across, number)
            draw_chart(axes, chart, SERIES_COLORS)
            axes.grid(alpha=0.25)


def _write_shares(table: Shares, file: BinaryIO, kind: str) -> None:
    with new_figure(file, kind, *shares_size(table)) as figure:
        draw_shares(figure.subplots(), table)
