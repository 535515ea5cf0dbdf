from dataclasses import replace
from itertools import combinations
from unittest.mock import Mock

import numpy as np
import pytest
from driver import LEFT, flush
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip

from hebbpad.app.model.memory.bar import Bar
from hebbpad.app.widgets.base.text import plain_tip
from hebbpad.app.widgets.base.theme import series_color
from hebbpad.app.widgets.charts.axis import log_ticks, round_ticks, value_text
from hebbpad.app.widgets.charts.bars import BarChart
from hebbpad.app.widgets.charts.curve_plot import CurvePlot
from hebbpad.app.widgets.charts.plot import Plot
from hebbpad.app.widgets.grids.cells import paint_numbers
from hebbpad.app.widgets.grids.weight_map import WeightMap
from hebbpad.core.display.views.chart import Chart, Series
from hebbpad.core.rules.weights import Weights


@pytest.fixture(autouse=True)
def no_widget_is_left(qapp):
    yield
    flush()


def chart(*y):
    x, y = np.arange(float(len(y))), np.array(y, float)
    return Chart("Title", "x", "y", (Series("a", x, y, 0, markers=True, band=(y, y + 1)),))


def picture(qtbot, *charts):
    plot = CurvePlot()
    qtbot.addWidget(plot)
    plot.resize(300, 200)
    plot.show()
    for each in charts:
        plot.show_chart(each)
        qtbot.wait(1)
        image = plot.grab().toImage()
    return image


def test_new_titles_of_the_axes_are_centred(qtbot):
    last = replace(chart(1, 2), x_label="A much longer title", y_label="And another")
    assert picture(qtbot, chart(1, 2), last) == picture(qtbot, last)


def test_a_long_title_shrinks_to_its_axis(qtbot):
    plot = CurvePlot()
    qtbot.addWidget(plot)
    plot.resize(300, 200)
    plot.show()
    title = "n" * (330 // plot.fontMetrics().horizontalAdvance("n"))
    plot.show_chart(replace(chart(1, 2), x_label=title))
    plot.grab()
    shown = plot.canvas.x_axis.label.sceneBoundingRect()
    assert shown.left() >= 0 and shown.right() <= 300


def test_a_plot_keeps_nothing_of_the_chart_before(qtbot):
    last = chart(100, 900, 300)
    assert picture(qtbot, chart(), chart(0, 1), last) == picture(qtbot, last)
    assert picture(qtbot, chart(1, 9, 3)) != picture(qtbot, last)


def test_a_heat_maps_numbers_drop_only_a_leading_zero(qapp):
    painter = Mock(font=QFont, fontMetrics=lambda: QFontMetrics(QFont()))
    paint_numbers(painter, QRectF(0, 0, 200, 200), np.array([[0.25, -0.5, 10.5, 0]]), 10.5)
    texts = [call.args[2] for call in painter.drawText.mock_calls]
    assert texts == ["+.25", "−.5", "+10.5", "0"]


def test_ticks_are_round():
    def texts(ticks):
        return [text for _, text in ticks]

    assert texts(round_ticks((-2.3, 5.4), 100, lambda _: 20)) == ["−2", "0", "2", "4"]
    assert texts(round_ticks((0, 1), 900, lambda _: 20, least=1)) == ["0", "1"]
    assert texts(log_ticks((-1, 0.1), 100, lambda _: 20))[:3] == ["0.1", "0.3", "1"]
    assert [value_text(value) for value in (-12000, -1.2e24, 3e-9)] == ["−12000", "−1.2e24", "3e−9"]


@pytest.fixture
def plot(qtbot):
    return shown(qtbot, Plot("Plot"))


def shown(qtbot, plot):
    qtbot.addWidget(plot)
    plot.resize(300, 200)
    plot.show()
    return plot


def draw(plot, chart):
    plot.show_chart(chart)
    return plot.grab().toImage()


def labels(axis):
    return {text: axis.mapRectToScene(box) for box, _, text in axis.picture[2]}


def wheel(plot, notches):
    spot, none = QPointF(170, 80), Qt.MouseButton.NoButton
    turn, keys = QPoint(0, 120 * notches), Qt.KeyboardModifier.NoModifier
    on_screen = plot.viewport().mapToGlobal(spot)
    event = QWheelEvent(
        spot, on_screen, QPoint(), turn, none, keys, Qt.ScrollPhase.NoScrollPhase, False
    )
    QApplication.sendEvent(plot.viewport(), event)
    plot.grab()


@pytest.mark.parametrize("points", [9, 16])
@pytest.mark.parametrize("log_y", [False, True])
@pytest.mark.parametrize(
    "ends", [(-12000, 3), (-1.2e24, 4e23), (1e-30, 7e-30), (1, 1.000001), (1e-9, 1e12)]
)
def test_every_tick_has_a_whole_label_and_the_curve_is_drawn(plot, ends, log_y, points):
    plot.setFont(QFont(plot.font().family(), points))
    values = np.array(ends, float)
    image = draw(plot, Chart("", "x", "y", (Series("", values, values, 0, markers=True),), log_y))
    for axis in (plot.x_axis, plot.y_axis):
        boxes, (low, high) = labels(axis), axis.range
        assert boxes
        assert list(boxes) == [text for at, text in axis._tickLevels[0] if low <= at <= high]
        assert all(QRectF(plot.rect()).contains(box) for box in boxes.values())
        assert not any(a.intersects(b) for a, b in combinations(boxes.values(), 2))
    assert all(box.right() < plot.box.x() for box in labels(plot.y_axis).values())
    assert image.pixelColor(plot.pixel_of((ends[1], ends[1])).toPoint()) == series_color(0)


def test_a_rising_curve_rises_to_the_right(plot):
    image = draw(plot, Chart(series=(Series("", np.array([0.0, 1]), np.array([0.0, 1]), 0),)))

    def is_teal(color):
        return color.green() - color.red() > 80

    left, right = (
        next(y for y in range(200) if is_teal(image.pixelColor(x, y))) for x in (80, 250)
    )
    assert right < left - 80


def test_hovering_gives_the_nearest_value_as_plain_text(plot):
    x = np.arange(3.0)
    draw(plot, Chart(series=(Series("<b>x", x, np.array([0, 1e-5, 20])),), log_y=True))
    QTest.mouseMove(plot.viewport(), plot.pixel_of((1, 1e-5)).toPoint() + QPoint(4, -4))
    assert QToolTip.text() == plain_tip("<b>x (1, 1e−5)")
    assert plot.reading_at(QPointF(60, 20)) == ""


def test_an_axis_title_is_not_markup(plot):
    draw(plot, Chart(x_label="<b>x"))
    assert plot.x_axis.label.toPlainText().strip() == "<b>x"


@pytest.mark.parametrize("scale", [1, 1e24, 1e-24])
def test_zoom_pan_and_see_all_again(plot, qtbot, scale):
    draw(plot, chart(*scale * np.array([1, 9, 3])))
    whole = np.array(plot.box.viewRange())
    wheel(plot, 3)
    near = np.array(plot.box.viewRange())
    assert (near[:, 0] > whole[:, 0]).all() and (near[:, 1] < whole[:, 1]).all()
    QTest.mousePress(plot.viewport(), LEFT, pos=QPoint(170, 80))
    # pyqtgraph drops mouse moves that come too soon after each other.
    qtbot.wait(20)
    QTest.mouseMove(plot.viewport(), QPoint(140, 80))
    QTest.mouseRelease(plot.viewport(), LEFT, pos=QPoint(140, 80))
    assert plot.box.viewRange()[0][0] > near[0, 0]
    QTest.mouseDClick(plot.viewport(), LEFT)
    plot.grab()
    np.testing.assert_allclose(plot.box.viewRange(), whole)


def test_a_zoom_outlives_new_numbers_but_not_a_new_chart(plot):
    draw(plot, replace(chart(1, 9, 3), title="Length: 3"))
    wheel(plot, 3)
    near = plot.box.viewRange()
    draw(plot, replace(chart(1, 9, 3, 12), title="Length: 12"))
    assert plot.box.viewRange() == near
    draw(plot, chart(1, 9, 3, 12))
    assert plot.box.viewRange()[0] == pytest.approx([-0.03, 3.03])


def test_thousands_of_bars_can_be_read_and_zoomed_to_their_names(qtbot):
    bars = shown(qtbot, BarChart("Bars"))
    bars.show_bars([Bar(f"p{k}", k - 12000.0) for k in range(2000)])
    bars.grab()
    assert "−10000" in labels(bars.y_axis)
    assert bars.reading_at(bars.pixel_of((700, 0))) == "p700: −11300"
    wheel(bars, 20)
    numbers = [int(name[1:]) for name in labels(bars.x_axis)]
    assert set(np.diff(numbers)) == {1}


def test_a_heat_map_zooms_about_the_pointer_pans_within_bounds_and_comes_back(qtbot):
    view = WeightMap("Map")
    qtbot.addWidget(view)
    view.resize(500, 500)
    view.show_weights(Weights(np.arange(900.0).reshape(30, 30).T))
    view.show()
    canvas = view.canvas
    pointer = canvas.entry_rect(6, 21).center()
    on_screen = canvas.viewport().mapToGlobal(pointer)
    no_keys, no_phase = Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
    turn = QPoint(), QPoint(0, 720), Qt.MouseButton.NoButton, no_keys, no_phase, False
    QApplication.sendEvent(canvas.viewport(), QWheelEvent(pointer, on_screen, *turn))
    assert canvas.in_view.width() == pytest.approx(30 / 1.6**3)
    assert canvas.entry_rect(6, 21).contains(pointer)
    rows, cols = canvas.spans
    assert canvas.values[0, 0] == 30 * rows[0] + cols[0] > 0
    QTest.mousePress(canvas.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(5, 5))
    QTest.qWait(20)
    QTest.mouseMove(canvas.viewport(), QPoint(9000, 9000))
    QTest.mouseRelease(canvas.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(9000, 9000))
    assert canvas.in_view.topLeft() == QPointF(0, 0)
    QTest.mouseDClick(canvas.viewport(), Qt.MouseButton.LeftButton)
    assert canvas.spans == (range(30), range(30))


def test_a_log_axis_does_not_magnify_rounding(qtbot):
    plot = Plot("Length")
    qtbot.addWidget(plot)
    ones = Series("w", np.arange(3.0), np.array([1, 1 + 2e-16, 1 - 2e-16]))
    plot.show_chart(Chart("", "", "", (ones,), log_y=True))
    plot.grab()
    assert plot.box.viewRange()[1] == [-1, 1]


def test_a_legend_that_comes_and_goes_never_resizes_its_chart(qtbot):
    """Or the chart would grow until its names fit beside it, and shrink again, for ever."""
    plot = CurvePlot("Curves")
    qtbot.addWidget(plot)
    x = np.arange(3.0)
    plot.show_chart(Chart(series=tuple(Series(f"rule {k}", x, k * x, k) for k in range(7))))
    plot.show()
    hints, has_labels = set(), set()
    for height in (100, 500):
        plot.resize(400, height)
        QApplication.processEvents()
        hints.add((plot.sizeHint().toTuple(), plot.minimumSizeHint().toTuple()))
        has_labels.add(plot.canvas.labels is not None)
    assert has_labels == {False, True} and len(hints) == 1
