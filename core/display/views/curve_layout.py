"""What keeps the curves of a chart apart without colour, in the window and in the files alike."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hebbpad.core.base.arrays import Floats, Indices
from hebbpad.core.display.views.chart import Chart, Series

_SHAPES_ON_A_CURVE = 5
# Curves are compared at so many places. One hides another if it is nearer than this share of the
# chart's height, at so many places in a row. A curve that only crosses another hides nothing.
_PLACES = 200
_NEAR = 0.006
_SHORTEST_STRETCH = 8
_MOST_LAYERS = 3


def marked_points(chart: Chart, series: Series) -> Indices:
    """Return the indices of the points of `series` that bear its marker.

    Among solid curves of several colours, one without markers gets a few, so that its shape tells
    it apart in greyscale. Each curve has them at other places, so that none hides another's.
    """
    if series.markers:
        return np.arange(len(series.x))
    solid = [each for each in chart.series if each.line == "solid"]
    if series not in solid or len({each.color for each in solid}) < 2 or not len(series.x):
        return np.arange(0)
    offset = (solid.index(series) + 0.5) / len(solid)
    shares = (np.arange(_SHAPES_ON_A_CURVE) + offset) / _SHAPES_ON_A_CURVE
    places = series.x[0] + shares * (series.x[-1] - series.x[0])
    return np.unique(np.abs(series.x - places[:, None]).argmin(axis=1))


def hidden_stretches(chart: Chart, y_span: tuple[float, float]) -> list[tuple[Series, int]]:
    """Return each stretch of a solid curve that later ones hide, and how many of them do.

    A stretch is to be drawn around them, the wider the more they are. The widest come first.
    y_span: the ends of the y axis, as logarithms if it is logarithmic.
    """
    curves = [each for each in chart.series if each.line == "solid" and _runs_rightwards(each)]
    if len(curves) < 2:
        return []
    x = np.linspace(min(each.x[0] for each in curves), max(each.x[-1] for each in curves), _PLACES)
    heights = np.array([_heights_at(x, each, chart.log_y) for each in curves])
    tolerance = _NEAR * (y_span[1] - y_span[0])
    stretches = []
    for index, curve in enumerate(curves):
        others = [at for at in range(index + 1, len(curves)) if curves[at].color != curve.color]
        covers = (np.abs(heights[others] - heights[index]) < tolerance).sum(axis=0)
        y = 10 ** heights[index] if chart.log_y else heights[index]
        for part in np.split(np.arange(_PLACES), np.flatnonzero(np.diff(covers)) + 1):
            layers = min(int(covers[part[0]]), _MOST_LAYERS)
            if layers and len(part) >= _SHORTEST_STRETCH:
                stretches.append((replace(curve, x=x[part], y=y[part]), layers))
    return sorted(stretches, key=lambda stretch: -stretch[1])


def _runs_rightwards(series: Series) -> bool:
    return len(series.x) > 1 and bool((np.diff(series.x) > 0).all())


def _heights_at(x: Floats, series: Series, log_y: bool) -> Floats:
    y = np.where(np.isfinite(series.y), series.y, np.nan)
    if log_y:
        y = np.log10(np.where(y > 0, y, np.nan))
    return np.interp(x, series.x, y, left=np.nan, right=np.nan)


def end_of(series: Series, log_y: bool) -> tuple[float, float] | None:
    """Return the last point of `series` that is drawn, or None if there is none."""
    drawn = np.flatnonzero(np.isfinite(series.y) & ((series.y > 0) | (not log_y)))
    if not len(drawn):
        return None
    return float(series.x[drawn[-1]]), float(series.y[drawn[-1]])


def spread_labels(
    wanted: Sequence[float], heights: Sequence[float], low: float, high: float
) -> list[float]:
    """Return the middles of labels of these `heights`, as near as they can be to those `wanted`.

    They keep their order and do not overlap. If they fit, they lie between `low` and `high`.
    """
    order = np.argsort(wanted, kind="stable")
    sizes = np.array(heights, float)[order]
    # Less the room that the labels before it take, a label's place must only never fall.
    taken = np.cumsum(sizes) - sizes / 2
    groups: list[list[float]] = []
    for place in np.clip(wanted, low, high)[order] - taken:
        groups.append([place])
        while len(groups) > 1 and np.mean(groups[-2]) > np.mean(groups[-1]):
            last = groups.pop()
            groups[-1] += last
    places = [np.mean(group) for group in groups for _ in group]
    middles = np.empty(len(order))
    middles[order] = np.clip(places, low, high - sizes.sum()) + taken
    return [float(middle) for middle in middles]
