"""A `Chart` on screen: its title, its curves and a legend that never covers them."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QLineF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QGraphicsPolygonItem, QGridLayout, QSizePolicy, QWidget

from hebbpad.app.theme import colors, em, series_color
from hebbpad.app.widgets.basics import Caption, column
from hebbpad.app.widgets.canvas import Canvas
from hebbpad.app.widgets.guard import guarded
from hebbpad.core.chart import Chart, Series
from hebbpad.core.numbers import number_text
from hebbpad.core.ticks import axis_range, axis_ticks, log_ticks

_MARKERS = ("o", "s", "t1", "d", "t", "+", "star")
_LINES = {
    "solid": Qt.PenStyle.SolidLine,
    "dashed": Qt.PenStyle.DashLine,
    "dotted": Qt.PenStyle.DotLine,
    "none": Qt.PenStyle.NoPen,
}


def series_pen(series: Series, pixel_ratio: float) -> QPen:
    pen = QPen(
        series_color(series.color), 2 if series.line == "solid" else 1.6, _LINES[series.line]
    )
    # A cosmetic pen keeps its width under the view's scaling, but counts it in device pixels.
    pen.setCosmetic(True)
    pen.setWidthF(pen.widthF() * pixel_ratio)
    return pen


def _marker(series: Series) -> str:
    return _MARKERS[(series.color or 0) % len(_MARKERS)]


@guarded
class Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._series: list[Series] = []
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_series(self, series: Sequence[Series]) -> None:
        named = [each for each in series if each.name]
        if [(each.name, each.color) for each in named] != [
            (each.name, each.color) for each in self._series
        ]:
            self._series = named
            self.updateGeometry()
            self.update()

    def sizeHint(self) -> QSize:
        boxes = self._boxes()
        return QSize(0, int(boxes[-1].bottom()) if boxes else 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.updateGeometry()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for series, box in zip(self._series, self._boxes(), strict=True):
                middle = box.center().y()
                painter.setPen(series_pen(series, self.devicePixelRatioF()))
                painter.drawLine(QLineF(box.left(), middle, box.left() + 18, middle))
                if series.markers:
                    painter.save()
                    painter.translate(box.left() + 9, middle)
                    brush = pg.mkBrush(series_color(series.color))
                    pg.graphicsItems.ScatterPlotItem.drawSymbol(
                        painter, _marker(series), 7, pg.mkPen(None), brush
                    )
                    painter.restore()
                painter.setPen(QColor(colors().text))
                painter.drawText(
                    box.adjusted(22, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, series.name
                )

    def _boxes(self) -> list[QRectF]:
        boxes, x, y, line = [], 0, 0, em(self, 1.1)
        for series in self._series:
            width = self.fontMetrics().horizontalAdvance(series.name) + 32
            if x and x + width - 8 > self.width():
                x, y = 0, y + line
            boxes.append(QRectF(x, y, width, line))
            x += width
        return boxes


@guarded
class PlotCanvas(Canvas):
    """A view box whose axes are painted directly, at a tenth of the cost of pyqtgraph's own."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAntialiasing(True)
        self.box = pg.ViewBox(enableMenu=False, enableMouse=False, defaultPadding=0)
        self.box.disableAutoRange()
        self.addItem(self.box)
        self.chart = Chart()
        self.setMinimumSize(130, 70)

    def wheelEvent(self, event: QEvent) -> None:
        event.ignore()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if hasattr(self, "chart"):
            self.place_box()

    def place_box(self) -> None:
        left, bottom = em(self, 3.7 if self.chart.y_label else 2.9), em(self, 2.3)
        frame = QRectF(
            left, 6, max(self.width() - left - 12, 9), max(self.height() - bottom - 6, 9)
        )
        if frame != self.box.geometry():
            self.box.setGeometry(frame)

    def drawBackground(self, painter: QPainter, exposed: QRectF) -> None:
        super().drawBackground(painter, exposed)
        chart, frame, line, flags = self.chart, self.box.geometry(), em(self, 1), Qt.AlignmentFlag
        (left, right), (low, high) = self.box.viewRange()
        xs = axis_ticks(
            left,
            right,
            frame.width() / ((2.2 if 2 < max(-left, right) < 100 else 4) * line),
            chart.whole_x,
        )
        ys = (log_ticks if chart.log_y else axis_ticks)(low, high, frame.height() / (1.6 * line))
        across = [frame.left() + (x - left) / (right - left) * frame.width() for x in xs]
        up = [frame.bottom() - (y - low) / (high - low) * frame.height() for y in ys]
        grid = QColor(colors().border)
        grid.setAlpha(130)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(grid)
        painter.drawLines(
            [QLineF(x, frame.top(), x, frame.bottom()) for x in across]
            + [QLineF(frame.left(), y, frame.right(), y) for y in up]
        )
        painter.setPen(QColor(colors().faint))
        painter.drawRect(frame)
        painter.setFont(self.font())
        painter.setPen(QColor(colors().muted))
        for value, x in zip(xs, across, strict=True):
            painter.drawText(
                QRectF(x - 50, frame.bottom() + 2, 100, line), flags.AlignCenter, _tick_text(value)
            )
        for value, y in zip(ys, up, strict=True):
            text = _tick_text(10.0**value if chart.log_y else value)
            painter.drawText(
                QRectF(0, y - line, frame.left() - 4, 2 * line),
                flags.AlignRight | flags.AlignVCenter,
                text,
            )
        painter.drawText(
            QRectF(0, frame.bottom() + line + 2, self.width() + frame.left(), line),
            flags.AlignCenter,
            chart.x_label,
        )
        painter.save()
        painter.rotate(-90)
        painter.drawText(
            QRectF(-frame.bottom() - 50, 0, frame.height() + 100, line),
            flags.AlignCenter,
            chart.y_label,
        )
        painter.restore()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)


def _tick_text(value: float) -> str:
    text = number_text(value, 3) if abs(value) < 1e5 else f"{value:.3g}".replace("-", "−")
    return text.replace("e+0", "e").replace("e+", "e").replace("e-0", "e−").replace("e-", "e−")


@guarded
class CurvePlot(QWidget):
    def __init__(self, name: str = "Chart") -> None:
        super().__init__()
        self._title, self._legend = Caption(role="heading"), Legend()
        self._canvas = PlotCanvas(name)
        self._curves: list[tuple[pg.PlotCurveItem, pg.ScatterPlotItem, QGraphicsPolygonItem]] = []
        self.setLayout(column(self._title, (self._canvas, 1), self._legend, gap=2))

    @property
    def chart(self) -> Chart:
        chart: Chart = self._canvas.chart
        return chart

    def show_chart(self, chart: Chart, legend: bool = True) -> None:
        canvas = self._canvas
        canvas.chart = chart
        self._title.setText(chart.title)
        self._title.setVisible(bool(chart.title))
        self._legend.show_series(chart.series if legend else ())
        while len(self._curves) < len(chart.series):
            items = (
                pg.PlotCurveItem(antialias=True),
                pg.ScatterPlotItem(pen=None, size=7),
                QGraphicsPolygonItem(),
            )
            for item in items:
                canvas.box.addItem(item, ignoreBounds=True)
            self._curves.append(items)
        for index, items in enumerate(self._curves):
            for item in items if index >= len(chart.series) else ():
                item.hide()
        points = [self._draw(index, series) for index, series in enumerate(chart.series)]
        canvas.place_box()
        canvas.box.setRange(
            xRange=chart.x_range or axis_range([x for x, _ in points], 0.01),
            yRange=axis_range(
                [np.array(chart.y_range)] if chart.y_range else [y for _, y in points], 0.04
            ),
            padding=0,
        )
        canvas.viewport().update()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange):
            self.show_chart(self.chart, self._legend.sizeHint().height() > 0)

    def _draw(self, index: int, series: Series) -> tuple[np.ndarray, np.ndarray]:
        curve, markers, band = self._curves[index]
        x, y, color = series.x, series.y, series_color(series.color)
        if self.chart.log_y:
            x, y = x[y > 0], np.log10(y[y > 0])
        curve.setVisible(series.line != "none")
        curve.setData(x, y, pen=series_pen(series, self.devicePixelRatioF()))
        markers.setVisible(series.markers)
        if series.markers:
            markers.setData(x, y, symbol=_marker(series), brush=color)
        band.setVisible(series.band is not None and len(x) > 0)
        if series.band and len(x):
            outline = (
                np.concatenate([x, x[::-1]]),
                np.concatenate([series.band[0], series.band[1][::-1]]),
            )
            band.setPolygon(pg.functions.arrayToQPolygonF(*outline))
            color.setAlpha(60)
            band.setBrush(color)
            band.setPen(Qt.PenStyle.NoPen)
        return x, y


class ChartGrid(QWidget):
    """Charts side by side. Plots are kept and reused, never abandoned."""

    def __init__(self) -> None:
        super().__init__()
        self.plots: list[CurvePlot] = []
        self._arranged = 0, 0
        self._grid, self._legend = QGridLayout(), Legend()
        self._grid.setSpacing(10)
        self.setLayout(column((self._grid, 1), self._legend))

    def show_charts(self, charts: Sequence[Chart], across: int) -> None:
        """Charts that all have the same curves share one legend."""
        while len(self.plots) < len(charts):
            self.plots.append(CurvePlot(f"Chart {len(self.plots) + 1}"))
            self.plots[-1].setParent(self)
        if self._arranged != (len(charts), across):
            self._arranged = len(charts), across
            self._arrange(len(charts), across)
        shared = len({tuple(series.name for series in chart.series) for chart in charts}) == 1
        self._legend.show_series(charts[0].series if shared else ())
        for plot, chart in zip(self.plots, charts, strict=False):
            plot.show_chart(chart, legend=not shared)

    def _arrange(self, count: int, across: int) -> None:
        for index, plot in enumerate(self.plots):
            self._grid.removeWidget(plot)
            if index < count:
                self._grid.addWidget(plot, *divmod(index, across))
            plot.setVisible(index < count)
            self._grid.setColumnStretch(index, int(index < min(across, count)))
            self._grid.setRowStretch(index, int(index * across < count))
