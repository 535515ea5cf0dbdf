from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from hebbpad.app.model.memory.bar import Bar
from hebbpad.app.widgets.base.theme import DARK, LIGHT, contrast, series_color
from hebbpad.app.widgets.charts.bars import BarChart
from hebbpad.app.widgets.charts.curve_plot import ChartGrid, CurvePlot
from hebbpad.app.widgets.charts.numbers_dialog import NumbersDialog
from hebbpad.core.display.views.chart import DARK_SERIES_COLORS, SERIES_COLORS, Chart, Series

X = np.linspace(0, 1, 51)


def level_curves(*names, title="Length"):
    series = (Series(name, X, np.ones(51), k) for k, name in enumerate(names))
    return Chart(title, "Step", "|w|", tuple(series))


def shown(qtbot, widget, width=600):
    qtbot.addWidget(widget)
    widget.resize(width, 300)
    widget.show()
    return widget


def test_names_stand_beside_the_ends_whole_and_apart(qtbot):
    plot = shown(qtbot, CurvePlot())
    plot.show_chart(level_curves("Oja", "Sanger", "A rule with a name that needs two lines"))
    plot.grab()
    boxes = plot.canvas.label_boxes()
    end = plot.canvas.pixel_of((1, 1))
    assert len(boxes) == 3 and plot.legend.sizeHint().height() == 0
    assert all(box.left() > end.x() and abs(box.center().y() - end.y()) < 40 for box in boxes)
    assert all(QRectF(plot.canvas.rect()).contains(box) for box in boxes)
    assert not any(a.intersects(b) for a, b in combinations(boxes, 2))


def test_names_that_do_not_fit_go_below_the_chart(qtbot):
    plot = shown(qtbot, CurvePlot(), width=200)
    plot.show_chart(level_curves("Pseudoinverse", "Hebb"))
    assert not plot.canvas.label_boxes() and plot.legend.sizeHint().height() > 0
    plot.resize(600, 300)
    assert plot.canvas.label_boxes() and plot.legend.sizeHint().height() == 0


def test_a_curve_under_another_is_still_seen(qtbot):
    plot = shown(qtbot, CurvePlot())
    plot.show_chart(level_curves("Oja", "Sanger"))
    plot.grab()
    image = plot.canvas.grab().toImage()
    x = round(plot.canvas.pixel_of((0.4, 1)).x())
    seen = {image.pixelColor(x, y).name() for y in range(image.height())}
    assert {series_color(0).name(), series_color(1).name()} <= seen


@pytest.mark.parametrize(("palette", "theme"), [(SERIES_COLORS, LIGHT), (DARK_SERIES_COLORS, DARK)])
def test_every_curve_has_a_contrast_of_three(palette, theme):
    for ground in (theme.card, theme.window):
        assert min(contrast(QColor(color), QColor(ground)) for color in palette) >= 3


def test_a_chart_is_named_by_its_title_or_its_axes(qtbot):
    grid = shown(qtbot, ChartGrid())
    grid.show_charts([level_curves("Oja"), level_curves("Oja", title="")], across=2)
    assert [plot.canvas.accessibleName() for plot in grid.plots] == ["Length", "|w| against Step"]
    assert "Oja goes from 1 to 1" in grid.plots[0].canvas.accessibleDescription()


def first_row_by_keyboard(qtbot, plot):
    with qtbot.waitActive(plot.window()):
        plot.window().activateWindow()
    assert plot.focusPolicy() & Qt.FocusPolicy.TabFocus
    plot.setFocus()
    QTest.keyClick(plot, Qt.Key.Key_T)
    dialog = plot.findChild(NumbersDialog)
    model = dialog.view.model()
    row = [model.index(0, column).data() for column in range(model.columnCount())]
    count = model.rowCount()
    dialog.reject()
    return row, count


def test_t_opens_the_numbers_of_curves_and_of_bars(qtbot):
    plot = shown(qtbot, CurvePlot())
    plot.show_chart(level_curves("<b>Oja", "Sanger"))
    assert first_row_by_keyboard(qtbot, plot.canvas) == (["<b>Oja", "0", "1"], 102)
    bars = shown(qtbot, BarChart("Overlaps"))
    bars.show_bars([Bar("A", -3.0), Bar("B", 4.0)])
    assert first_row_by_keyboard(qtbot, bars) == (["A", "−3"], 2)
