"""A `Chart` on screen: its title, its curves and a legend that never covers them."""

from collections.abc import Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.layout import column
from hebbpad.app.widgets.base.text import Caption
from hebbpad.app.widgets.base.theme import colors, em
from hebbpad.app.widgets.charts.plot import Plot, paint_marker, series_pen
from hebbpad.core.display.views.chart import Chart, Series


@guarded
class Legend(QWidget):
    """The names of curves beside samples of their lines, in as many rows as they need."""

    def __init__(self) -> None:
        super().__init__()
        self._series: list[Series] = []
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_series(self, series: Sequence[Series]) -> None:
        """List those of `series` that have a name."""
        named = [each for each in series if each.name]
        if list(map(_look, named)) != list(map(_look, self._series)):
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
                painter.setPen(series_pen(series))
                painter.drawLine(QLineF(box.left(), middle, box.left() + 18, middle))
                if series.markers:
                    paint_marker(painter, series, QPointF(box.left() + 9, middle))
                painter.setPen(QColor(colors().text))
                painter.drawText(box.translated(22, 0), Qt.AlignmentFlag.AlignVCenter, series.name)

    def _boxes(self) -> list[QRectF]:
        """Return each entry's place. They flow like words, from one line to the next."""
        line = em(self, 1.1)
        boxes = []
        x = y = 0
        for series in self._series:
            width = self.fontMetrics().horizontalAdvance(series.name) + 32
            if x and x + width - 8 > self.width():
                x = 0
                y += line
            boxes.append(QRectF(x, y, width, line))
            x += width
        return boxes


def _look(series: Series) -> object:
    return series.name, series.color, series.line, series.markers


class CurvePlot(QWidget):
    """A plot with its chart's title above it and its legend below."""

    def __init__(self, name: str = "Chart") -> None:
        super().__init__()
        self._title = Caption(role="heading")
        self._legend = Legend()
        self.canvas = Plot(name)
        self.setLayout(column(self._title, (self.canvas, 1), self._legend, gap=2))

    @property
    def chart(self) -> Chart:
        return self.canvas.chart

    def show_chart(self, chart: Chart, legend: bool = True) -> None:
        """Show `chart`, with its legend or without."""
        self._title.setText(chart.title)
        self._title.setVisible(bool(chart.title))
        self._legend.show_series(chart.series if legend else ())
        self.canvas.show_chart(chart)


class ChartGrid(QWidget):
    """Charts side by side. Plots are kept and reused, never abandoned."""

    def __init__(self) -> None:
        super().__init__()
        self.plots: list[CurvePlot] = []
        self._arranged = 0, 0
        self._grid = QGridLayout()
        self._legend = Legend()
        self._grid.setSpacing(10)
        self.setLayout(column((self._grid, 1), self._legend))

    def show_charts(self, charts: Sequence[Chart], across: int) -> None:
        """Show the charts in rows of `across`. If all have the same curves, they share a legend."""
        while len(self.plots) < len(charts):
            self.plots.append(CurvePlot(f"Chart {len(self.plots) + 1}"))
            self.plots[-1].setParent(self)
        if self._arranged != (len(charts), across):
            self._arranged = len(charts), across
            self._arrange(len(charts), across)
        legends = {tuple(series.name for series in chart.series) for chart in charts}
        shared = len(legends) == 1
        self._legend.show_series(charts[0].series if shared else ())
        for plot, chart in zip(self.plots, charts, strict=False):
            plot.show_chart(chart, legend=not shared)

    def _arrange(self, count: int, across: int) -> None:
        for index, plot in enumerate(self.plots):
            self._grid.removeWidget(plot)
            if index < count:
                self._grid.addWidget(plot, *divmod(index, across))
            plot.setVisible(index < count)
            # A grid keeps the rows and columns that it once had, so unused ones get no room.
            self._grid.setColumnStretch(index, 1 if index < min(across, count) else 0)
            self._grid.setRowStretch(index, 1 if index * across < count else 0)
