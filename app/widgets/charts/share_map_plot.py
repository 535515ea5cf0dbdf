"""A `ShareMap` on screen: a shaded cell for each pair of values, and the scale of the shades."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter
from PySide6.QtWidgets import QWidget

from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.layout import column
from hebbpad.app.widgets.base.text import Caption
from hebbpad.app.widgets.base.theme import colors, em, text_color_on
from hebbpad.app.widgets.charts.axis import Span, Ticks, value_text
from hebbpad.app.widgets.charts.plot import Plot
from hebbpad.core.display.views.share_map import DARKEST, PALEST, ShareMap, shades_of


@guarded
class _Cells(Plot):
    """The k-th column stands at x = k, and the k-th row at y = k."""

    chart: ShareMap

    def __init__(self) -> None:
        super().__init__("")
        self.chart = ShareMap(columns=(0,), rows=(0,), percents=np.zeros((1, 1)), quantity="")
        self.box.setMouseEnabled(False, False)
        for axis in (self.x_axis, self.y_axis):
            axis.setGrid(False)

    def reading_at(self, pixel: QPointF) -> str:
        """Return the values of the cell at `pixel`, or "" if there is none."""
        chart = self.chart
        for row, col in np.argwhere(np.isfinite(chart.percents)).tolist():
            if self._cell(row, col).contains(pixel):
                place = f"({chart.columns[col]:g}, {chart.rows[row]:g})"
                return f"{place} {chart.quantity}: {chart.percents[row, col]:.3g}"
        return ""

    def drawForeground(self, painter: QPainter, exposed: QRectF) -> None:
        painter.setFont(self.font())
        first = self._cell(0, 0)
        numbers_fit = first.width() > self._width("100") + 2 and first.height() > em(self, 0.9)
        percents = self.chart.percents
        shades = shades_of(np.nan_to_num(percents)).tolist()
        for row, col in np.argwhere(np.isfinite(percents)).tolist():
            cell = self._cell(row, col)
            painter.fillRect(cell.toAlignedRect(), QColor(*shades[row][col]))
            if numbers_fit:
                painter.setPen(text_color_on(*shades[row][col]))
                painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, f"{percents[row, col]:.0f}")
        self._paint_scale(painter)

    def _paint_scale(self, painter: QPainter) -> None:
        frame = self.box.geometry()
        line = em(self, 1)
        bar = QRectF(frame.right() + line, frame.top() + line, line, frame.height() - 2 * line)
        shades = QLinearGradient(bar.bottomLeft(), bar.topLeft())
        shades.setColorAt(0, QColor(PALEST))
        shades.setColorAt(1, QColor(DARKEST))
        painter.setPen(QColor(colors().border))
        painter.setBrush(shades)
        painter.drawRect(bar)
        self._write(painter, "100 %", QPointF(bar.center().x(), bar.top()), colors().muted)
        self._write(painter, "0 %", QPointF(bar.center().x(), frame.bottom()), colors().muted)

    def _cell(self, row: int, col: int) -> QRectF:
        return QRectF(self.pixel_of((col - 0.5, row + 0.5)), self.pixel_of((col + 0.5, row - 0.5)))

    def _arrange(self) -> None:
        self.ci.setContentsMargins(1, em(self, 0.5), em(self, 3), 0)
        super()._arrange()

    def _spans(self) -> tuple[Span, Span]:
        return (-0.5, len(self.chart.columns) - 0.5), (-0.5, len(self.chart.rows) - 0.5)

    def _x_ticks(self, span: Span, pixels: float) -> Ticks:
        widest = max(self._width(value_text(value)) for value in self.chart.columns)
        return _even_ticks(self.chart.columns, pixels / (widest + em(self, 0.6)))

    def _y_ticks(self, span: Span, pixels: float) -> Ticks:
        return _even_ticks(self.chart.rows, pixels / em(self, 1))


def _even_ticks(values: Sequence[float], most: float) -> Ticks:
    step = math.ceil(len(values) / most)
    return [(place, value_text(values[place])) for place in range(0, len(values), step)]


class ShareMapPlot(QWidget):
    """A heat map under its title."""

    def __init__(self) -> None:
        super().__init__()
        self._title = Caption(role="heading", letters=75)
        self.canvas = _Cells()
        self.setLayout(column(self._title, (self.canvas, 1), gap=2))

    def show_chart(self, chart: ShareMap) -> None:
        """Show `chart`, and describe it for a screen reader."""
        self._title.setText(chart.title)
        self.canvas.show_chart(chart)
        self.canvas.setAccessibleName(chart.name)
        self.canvas.describe(chart.description)
