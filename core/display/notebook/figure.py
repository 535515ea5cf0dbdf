"""Panels on matplotlib's axes: the user's own, pyplot's, or those of a notebook's picture."""

import io
import math
import textwrap
from collections.abc import Sequence

import numpy as np

from hebbpad.core.base.numbers import counted
from hebbpad.core.display.figures.drawing import (
    draw_basin_view,
    draw_chart,
    draw_matrix,
    draw_shares,
)
from hebbpad.core.display.figures.figures import shares_size
from hebbpad.core.display.figures.fonts import report_missing, supply_fonts
from hebbpad.core.display.figures.plotting import PLAIN_TEXT, Axes, Figure, new_figure
from hebbpad.core.display.figures.tiles import Slots, draw_tiles
from hebbpad.core.display.notebook.panels import Panel
from hebbpad.core.display.views.chart import SERIES_COLORS, Chart, Shares, Tiles
from hebbpad.core.display.views.matrix import Matrix

# A picture has half as many pixels again as it takes on the page, to be sharp on a fine screen.
_DOTS_PER_INCH = 132
_PAGE_PIXELS_PER_INCH = 88
_PAGE_INCHES = 10
_MOST_CHARTS = 6
_TILE_INCHES = 1.3
_MOST_TILES_ACROSS = 8
_TITLE_LETTERS_PER_INCH = 10


def still_of(panels: Sequence[Panel]) -> tuple[bytes, int]:
    """Return a PNG of the panels in Hebbpad's own style, and its width on a page in pixels."""
    shown = panels[:_MOST_CHARTS]
    width, height = _size_of(shown)
    file = io.BytesIO()
    with new_figure(file, "png", width, height, _DOTS_PER_INCH) as figure:
        if len(shown) < len(panels):
            figure.suptitle(f"The first {len(shown)} of {len(panels):,} charts")
        for axes, panel in zip(_axes_for(figure, shown), shown, strict=True):
            _draw(axes, panel, SERIES_COLORS)
            if isinstance(panel, Chart):
                axes.grid(alpha=0.25)
    return file.getvalue(), round(width * _PAGE_PIXELS_PER_INCH)


def draw_with_pyplot(panels: Sequence[Panel]) -> Axes:
    """Draw the panels in a new figure of pyplot's, and return the first one's axes."""
    from matplotlib import pyplot

    figure = pyplot.figure(figsize=_size_of(panels), layout="constrained")
    return draw_on(_axes_for(figure, panels), panels)


def draw_on(given: Axes | Sequence[Axes | None], panels: Sequence[Panel]) -> Axes:
    """Draw a panel on each of the `given` axes, and return the first of them."""
    places = np.array(given, object).ravel().tolist()
    used = [axes for axes in places if axes is not None]
    if not used or not all(isinstance(axes, Axes) for axes in used):
        raise ValueError(f"ax must be matplotlib axes, or a list of them, and not {given!r}")
    if len(places) > len(panels):
        raise ValueError(f"ax has {len(places)} axes, for only {counted(len(panels), 'panel')}")
    for axes, panel in zip(places, panels, strict=False):
        if axes is not None:
            _draw(axes, panel)
    report_missing(set().union(*map(supply_fonts, used)))
    first: Axes = used[0]
    return first


def _draw(axes: Axes, panel: Panel, palette: Sequence[str] = ()) -> None:
    if isinstance(panel, Chart):
        draw_chart(axes, panel, palette)
    elif isinstance(panel, Tiles):
        _draw_fitted_tiles(axes, panel)
    elif isinstance(panel, Shares):
        draw_shares(axes, panel)
    elif isinstance(panel, Matrix):
        draw_matrix(axes, panel)
    else:
        draw_basin_view(axes, panel)


def _draw_fitted_tiles(axes: Axes, tiles: Tiles) -> None:
    width, height = np.divide(axes.bbox.size, axes.figure.dpi)
    draw_tiles(axes, Slots.fitted(tiles, width, height))
    title = textwrap.fill(tiles.title, max(round(_TITLE_LETTERS_PER_INCH * width), 1))
    axes.set_title(title, fontsize="medium", **PLAIN_TEXT)


def _axes_for(figure: Figure, panels: Sequence[Panel]) -> list[Axes]:
    """Axes in rows of two. They start out filling the figure, since tiles are fitted to them."""
    across = min(len(panels), 2)
    down = math.ceil(len(panels) / across)
    figure.subplotpars.update(left=0, right=1, bottom=0, top=1, wspace=0, hspace=0)
    return [figure.add_subplot(down, across, number + 1) for number in range(len(panels))]


def _size_of(panels: Sequence[Panel]) -> tuple[float, float]:
    """The width and height of a figure for the panels, in inches."""
    if len(panels) > 1:
        return _PAGE_INCHES, 3.8 * math.ceil(len(panels) / 2)
    (panel,) = panels
    if isinstance(panel, Tiles):
        slots = Slots(panel, min(len(panel.pictures), _MOST_TILES_ACROSS) or 1, _TILE_INCHES)
        if panel.title:
            return max(slots.width, 3), slots.height + 0.45
        return slots.width, slots.height + 0.05
    if isinstance(panel, Shares):
        return shares_size(panel)
    if isinstance(panel, Matrix):
        rows, cols = panel.factors.shape
        return 5, 3.8 if 2 * rows > cols else 2.4
    return (6.5, 3.8) if isinstance(panel, Chart) else (7.5, 4.2)
