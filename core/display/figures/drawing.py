"""Charts, weights, shares and maps, each drawn on one pair of matplotlib axes in their style."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.colors import ListedColormap

from hebbpad.core.base.arrays import Floats, spread_over
from hebbpad.core.base.names import shortened
from hebbpad.core.display.figures.curve_labels import CurveLabels
from hebbpad.core.display.figures.heat_map import draw_heat_map
from hebbpad.core.display.figures.plotting import (
    PLAIN_TEXT,
    Axes,
    Line2D,
    LineCollection,
    LogLocator,
    MaxNLocator,
    Patch,
)
from hebbpad.core.display.figures.tiles import draw_cell_lines
from hebbpad.core.display.views.basin_view import BasinView
from hebbpad.core.display.views.chart import SERIES_COLORS, Chart, Series, Shares
from hebbpad.core.display.views.curve_layout import end_of, hidden_stretches, marked_points
from hebbpad.core.display.views.heatmap import color_limit, tick_label, tick_places
from hebbpad.core.display.views.matrix import MOST_WEIGHTS_DRAWN, Matrix
from hebbpad.core.display.views.share_map import ShareMap, shades_of

_MARKERS = "os^DvP*"
_MOST_ROWS_WITH_NUMBERS = 30
# What each curve that hides another adds to the width of that one, and what its rails take.
_WIDENING = 3.5
_RAILS = 2
_MOST_MAP_TICKS = 11
_MOST_MAP_PLACES_WITH_NUMBERS = 20
_MAP_TITLE_LETTERS = 48
_KEY_LETTERS = 28
_MAP_INK = "#20252e"


def draw_matrix(axes: Axes, matrix: Matrix) -> None:
    """Draw a heat map of the weights, with their bias and their scale beside it."""
    rows, cols = matrix.factors.shape
    values = matrix.factors.block(
        spread_over(0, rows, MOST_WEIGHTS_DRAWN), spread_over(0, cols, MOST_WEIGHTS_DRAWN)
    )
    limit, beyond = color_limit(values, diagonal=matrix.grid is not None)
    image = draw_heat_map(
        axes,
        values,
        limit,
        extent=(-0.5, cols - 0.5, rows - 0.5, -0.5),
        aspect="equal" if rows == cols else "auto",
    )
    axes.grid(False)
    draw_cell_lines(axes, (rows, cols), axes.transData)
    if matrix.bias is not None:
        _draw_bias(axes, matrix.bias)
    extend = "max" if beyond else "neither"
    label = "Weight (− marks negative)" if (values < 0).any() else "Weight"
    axes.figure.colorbar(image, ax=axes, label=label, extend=extend, shrink=0.85)
    _label_weights(axes, matrix)


def _draw_bias(axes: Axes, bias: Floats) -> None:
    """A bar for each row, to the right of the heat map."""
    beside = axes.inset_axes((1.03, 0, 0.13, 1), sharey=axes)
    # One outline for all the bars, since thousands of separate ones take seconds.
    edges = np.arange(len(bias) + 1) - 0.5
    beside.stairs(bias, edges, orientation="horizontal", fill=True, color=SERIES_COLORS[2])
    beside.tick_params(labelleft=False, left=False, labelsize=8)
    beside.tick_params(axis="x", labelrotation=90)
    beside.set_xlabel("Bias")
    axes.set_ylim(len(bias) - 0.5, -0.5)


def _label_weights(axes: Axes, matrix: Matrix) -> None:
    rows, cols = matrix.factors.shape
    noun = "cell" if matrix.grid else "unit"
    for axis, size, role in ((axes.xaxis, cols, "Sending"), (axes.yaxis, rows, "Receiving")):
        places = tick_places(0, size, 6, matrix.grid)
        axis.set_ticks(places, [tick_label(place, matrix.grid) for place in places])
        axis.set_label_text(f"{role} {noun}")
    title = matrix.title
    if stored := textwrap.shorten(", ".join(matrix.names), 60, placeholder=" …"):
        title += f"\nPatterns: {stored}"
    axes.set_title(title, **PLAIN_TEXT)


def draw_chart(axes: Axes, chart: Chart, palette: Sequence[str] = ()) -> None:
    """Draw the curves in the colours of the `palette`, or with none in the axes' next colours.

    Each is named where it ends. On axes that have named curves already, all share a legend.
    """
    if isinstance(chart, ShareMap):
        _draw_share_map(axes, chart)
        return
    colors: dict[int | None, Any] = {None: axes.xaxis.label.get_color()}
    earlier, _ = axes.get_legend_handles_labels()
    lines = {}
    for series in chart.series:
        if palette and series.color is not None:
            colors[series.color] = palette[series.color % len(palette)]
        lines[series] = _draw_series(axes, chart, series, colors.get(series.color))
        colors[series.color] = lines[series].get_color()
    _set_up_axes(axes, chart)
    _widen_hidden_stretches(axes, chart, colors)
    if earlier:
        _draw_legend(axes, [*earlier, *(lines[series] for series in chart.named)])
    elif chart.named:
        ends = [end_of(series, chart.log_y) for series in chart.named]
        curves = zip(chart.named, ends, strict=True)
        labels = CurveLabels(axes, [(lines[each], end[1] if end else None) for each, end in curves])
        _leave_room(axes, labels)


def _draw_legend(axes: Axes, handles: Sequence[Any]) -> None:
    for labels in axes.findobj(CurveLabels):
        labels.remove()
    # The legend is given its entries, as it would otherwise skip a name that starts with _.
    names = [handle.get_label() for handle in handles]
    for text in axes.legend(handles, names, fontsize="small").get_texts():
        text.set(**PLAIN_TEXT)


def _leave_room(axes: Axes, labels: CurveLabels) -> None:
    """Narrow the axes by the width of their labels, unless the figure lays itself out."""
    if axes.figure.get_layout_engine():
        return
    overhang = (labels.get_window_extent().x1 - axes.bbox.x1) / axes.bbox.width
    left, bottom, width, height = axes.get_position().bounds
    axes.set_position((left, bottom, width * max(1 - overhang, 0.4), height))
    # Placing the axes takes them out of any layout that the user asks for later.
    axes.set_in_layout(True)


def _widen_hidden_stretches(axes: Axes, chart: Chart, colors: Mapping[int | None, Any]) -> None:
    low, high = np.log10(axes.get_ylim()) if axes.get_yscale() == "log" else axes.get_ylim()
    for stretch, covers in hidden_stretches(chart, (low, high)):
        width = axes.lines[-1].get_linewidth() + _WIDENING * covers
        points = np.column_stack([stretch.x, stretch.y])
        # Two thin rails, one on each side of the curves that hide it.
        under = LineCollection(
            [points, points],
            colors=[colors[stretch.color], axes.get_facecolor()],
            linewidths=[width, width - _RAILS],
            zorder=1.9,
        )
        axes.add_collection(under, autolim=False)


def _draw_series(axes: Axes, chart: Chart, series: Series, color: Any) -> Line2D:
    marked = marked_points(chart, series)
    y = np.where(series.y > 0, series.y, np.nan) if chart.log_y else series.y
    (line,) = axes.plot(series.x, y, color=color, linestyle=series.line)
    if len(marked):
        marker = _MARKERS[(series.color or 0) % len(_MARKERS)]
        line.set(marker=marker, markersize=5, markevery=marked.tolist())
    if series.name:
        line.set_label(series.name)
    if series.band:
        axes.fill_between(series.x, *series.band, color=line.get_color(), alpha=0.2, linewidth=0)
    return line


def _set_up_axes(axes: Axes, chart: Chart) -> None:
    if chart.log_y and any((series.y > 0).any() for series in chart.series):
        axes.set_yscale("log")
        low, high = axes.get_ylim()
        if high < 100 * low:  # there may be only one power of ten to label
            axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.yaxis.set_major_formatter("{x:g}")
        axes.yaxis.set_minor_formatter("")
    if chart.whole_x:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    _label(axes, chart.title, chart.x_label, chart.y_label)
    if chart.x_range:
        axes.set_xlim(chart.x_range)
    if chart.y_range:
        low, high = chart.y_range
        margin = 0.03 * (high - low)
        axes.set_ylim(low - margin, high + margin)


def _draw_share_map(axes: Axes, chart: ShareMap) -> None:
    scale = ListedColormap(shades_of(np.linspace(0, 100, 256)) / 255)
    image = axes.imshow(
        chart.percents, scale, vmin=0, vmax=100, origin="lower", aspect="auto", zorder=2
    )
    axes.figure.colorbar(image, ax=axes, label=chart.quantity)
    for axis, values in ((axes.xaxis, chart.columns), (axes.yaxis, chart.rows)):
        places = tick_places(0, len(values), _MOST_MAP_TICKS, None)
        axis.set_ticks(places, [f"{values[place]:g}" for place in places])
    _label(axes, textwrap.fill(chart.title, _MAP_TITLE_LETTERS), chart.x_label, chart.y_label)
    if max(chart.percents.shape) > _MOST_MAP_PLACES_WITH_NUMBERS:
        return
    for row, col in np.argwhere(np.isfinite(chart.percents)).tolist():
        percent = chart.percents[row, col]
        color = "white" if percent > 68 else "black"
        axes.text(col, row, f"{percent:.0f}", ha="center", va="center", color=color, size=7)


def draw_shares(axes: Axes, table: Shares) -> None:
    """Draw the table as shades of blue, with the numbers in it if there is room."""
    percents = 100 * table.shares
    image = axes.imshow(percents, "Blues", vmin=0, vmax=100, origin="upper")
    axes.grid(False)
    axes.figure.colorbar(image, ax=axes, label="Cues (%)", shrink=0.8)
    columns = [shortened(name) for name in table.columns]
    rows = [shortened(name) for name in table.rows]
    axes.set_xticks(range(len(columns)), columns, rotation=45, ha="right", **PLAIN_TEXT)
    axes.set_yticks(range(len(rows)), rows, **PLAIN_TEXT)
    _label(axes, table.title, "Became", "Cued")
    if len(table.rows) > _MOST_ROWS_WITH_NUMBERS:
        return
    for row, col in np.argwhere(percents).tolist():
        percent = percents[row, col]
        color = "white" if percent > 55 else "black"
        axes.text(col, row, f"{percent:.1f}", ha="center", va="center", color=color, size=8)


def draw_basin_view(axes: Axes, basin_view: BasinView) -> None:
    """Draw a map of basins, with its borders and the key to its colours."""
    width, height = basin_view.reach
    across, up = basin_view.steps
    extent = (-across / 2, width + across / 2, -up / 2, height + up / 2)
    axes.imshow(
        basin_view.pixels, origin="lower", extent=extent, interpolation="nearest", aspect="auto"
    )
    axes.grid(False)
    borders = LineCollection(list(basin_view.borders), colors=_MAP_INK, linewidths=1)
    axes.add_collection(borders, autolim=False)
    for tag in basin_view.tags:
        x, y = tag.places[0]
        axes.text(x, y, shortened(tag.text), ha="center", va="center", color=_MAP_INK, **PLAIN_TEXT)
    swatches = [Patch(color=color) for color, _ in basin_view.key]
    meanings = [textwrap.fill(meaning, _KEY_LETTERS, max_lines=2) for _, meaning in basin_view.key]
    key = axes.legend(
        swatches,
        meanings,
        loc="upper left",
        bbox_to_anchor=(1, 1),
        title="Ends at",
        fontsize="small",
    )
    for text in key.get_texts():
        text.set(**PLAIN_TEXT)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True))
    _label(axes, "Where most cues end", basin_view.x_label, basin_view.y_label)


def _label(axes: Axes, title: str, x_label: str, y_label: str) -> None:
    axes.set_title(title, **PLAIN_TEXT)
    axes.set_xlabel(x_label, **PLAIN_TEXT)
    axes.set_ylabel(y_label, **PLAIN_TEXT)
