from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure

from hebbpad.core.display.figures.curve_labels import CurveLabels
from hebbpad.core.display.figures.drawing import draw_chart
from hebbpad.core.display.views.chart import SERIES_COLORS, Chart, Series
from hebbpad.core.display.views.curve_layout import hidden_stretches, marked_points, spread_labels

X = np.linspace(0, 1, 101)


def chart_of(*curves, **options):
    series = (Series(f"curve {k}", X, y, k) for k, y in enumerate(curves))
    return Chart("Title", "x", "y", tuple(series), **options)


@given(st.lists(st.tuples(st.floats(-50, 150), st.floats(1, 10)), min_size=1, max_size=10))
def test_labels_keep_their_order_inside_the_frame_and_never_overlap(labels):
    wanted, heights = zip(*labels, strict=True)
    middles = spread_labels(wanted, heights, 0, 100)
    edges = [
        (middles[k] - heights[k] / 2, middles[k] + heights[k] / 2)
        for k in np.argsort(wanted, kind="stable")
    ]
    assert edges[0][0] > -1e-9 and edges[-1][1] < 100 + 1e-9
    assert all(below[1] < above[0] + 1e-9 for below, above in pairwise(edges))


def test_only_labels_that_would_collide_are_moved():
    assert spread_labels([50, 20, 50], [10, 10, 10], 0, 100) == [45, 20, 55]


def test_a_curve_is_widened_where_others_hide_it_and_not_where_they_cross_it():
    ((stretch, covers),) = hidden_stretches(chart_of(X, np.minimum(X, 0.5), 1 - X), (0, 1))
    assert (stretch.color, covers) == (0, 1)
    assert stretch.x[[0, -1]] == pytest.approx([0, 0.5], abs=0.01)
    found = hidden_stretches(chart_of(X + 1, X + 1, X + 1, log_y=True), (0, 1))
    assert [(each.color, covers) for each, covers in found] == [(0, 2), (1, 1)]
    assert found[0][0].y[-1] == pytest.approx(2)


def test_curves_without_markers_get_shapes_at_places_of_their_own():
    chart = chart_of(X, X, X)
    places = [set(marked_points(chart, series)) for series in chart.series]
    assert all(places) and not any(a & b for a, b in combinations(places, 2))
    alone = chart_of(X)
    assert not len(marked_points(alone, alone.series[0]))


@pytest.mark.parametrize("layout", [None, "constrained"])
@pytest.mark.parametrize("count", [1, 4, 30])
def test_a_figure_names_its_curves_beside_the_axes_whole_and_apart(layout, count):
    figure = Figure(figsize=(5, 3), layout=layout)
    axes = figure.subplots()
    draw_chart(axes, chart_of(*[X] * count), SERIES_COLORS)
    figure.draw_without_rendering()
    (labels,) = axes.findobj(CurveLabels)
    boxes = [text.get_window_extent() for text in labels.texts]
    assert axes.get_legend() is None and len(boxes) == count
    assert all(axes.bbox.x1 < box.x0 and box.x1 <= figure.bbox.x1 for box in boxes)
    assert all(box.y0 >= 0 and box.y1 <= figure.bbox.y1 for box in boxes)
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_a_second_chart_on_the_same_axes_shares_a_legend_with_the_first():
    axes = Figure().subplots()
    draw_chart(axes, chart_of(X))
    draw_chart(axes, chart_of(X, 1 - X))
    assert not axes.findobj(CurveLabels) and len(axes.get_legend().texts) == 3


def test_a_chart_is_described_by_its_finding_or_else_by_its_curves():
    assert chart_of(X, finding="It rises.").description == "Title. y against x. It rises."
    assert chart_of(X).description == "Title. y against x. curve 0 goes from 0 to 1."
