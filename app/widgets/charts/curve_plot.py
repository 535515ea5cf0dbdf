"""A `Chart` on screen: its title, and its curves with their names at their ends."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.layout import column
from hebbpad.app.widgets.base.text import Caption
from hebbpad.app.widgets.base.theme import colors, em, series_color
from hebbpad.app.widgets.charts.curve_labels import (
    NAME_OFFSET,
    LabelColumn,
    fitted_column,
    paint_label,
    paint_name,
)
from hebbpad.app.widgets.charts.plot import Layer, Plot
from hebbpad.core.display.views.chart import Chart, Series
from hebbpad.core.display.views.curve_layout import (
    end_of,
    hidden_stretches,
    marked_points,
    spread_labels,
)

# The names take at most this share of a chart's width, and so many lines' heights.
_LABEL_SHARE = 0.3
_LABEL_EMS = 13
_LEADER_PIXELS = 12
# What each curve that hides another adds to the width of that one, and what its rails take.
_WIDENING = 5.5
_RAILS = 3.5


@guarded
class _LabelledPlot(Plot):
    """A plot whose curves can all be seen, and are named in `labels` if that is not None."""

    labels: LabelColumn | None = None

    def label_boxes(self) -> list[QRectF]:
        """Return the place of each name. They stand to the right of all that is drawn."""
        if not self.labels:
            return []
        frame = self.box.geometry()
        ends = [self._end_pixel(series) for series in self.chart.named]
        all_ends = [self._end_pixel(series).x() for series in self.chart.series]
        left = max(all_ends) if all(map(_ends_on_its_right, self.chart.series)) else frame.right()
        heights = self.labels.heights
        middles = spread_labels([end.y() for end in ends], heights, 0, frame.bottom() + 4)
        return [
            QRectF(left + _LEADER_PIXELS, middle - height / 2, self.labels.width, height)
            for middle, height in zip(middles, heights, strict=True)
        ]

    def drawForeground(self, painter: QPainter, exposed: QRectF) -> None:
        super().drawForeground(painter, exposed)
        if not self.labels:
            return
        painter.setFont(self.labels.font)
        ends = [self._end_pixel(series) for series in self.chart.named]
        for series, end, box in zip(self.chart.named, ends, self.label_boxes(), strict=True):
            is_alone = sum(QLineF(end, other).length() < _LEADER_PIXELS for other in ends) == 1
            # A long line from a curve that ends early would look like more of that curve.
            is_near = series.line != "none" and box.left() - end.x() < 3 * _LEADER_PIXELS
            if is_near and is_alone and abs(box.center().y() - end.y()) < 2:
                # Beside its own end, a sample would look like one more point.
                paint_name(painter, series, box)
                continue
            if is_near:
                painter.setPen(QPen(QColor(colors().faint), 1))
                painter.drawLine(end + QPointF(4, 0), QPointF(box.left() - 2, box.center().y()))
            paint_label(painter, series, box, _is_marked(self.chart, series))

    def _end_pixel(self, series: Series) -> QPointF:
        """Where the curve ends, or where it leaves a view that is zoomed in."""
        frame = self.box.geometry()
        in_view = series.x <= self.box.viewRange()[0][1]
        end = end_of(replace(series, x=series.x[in_view], y=series.y[in_view]), self.chart.log_y)
        if end is None:
            return QPointF(frame.bottomLeft())
        pixel = self.pixel_of(end)
        return QPointF(max(pixel.x(), frame.left()), min(max(pixel.y(), 0), frame.bottom()))

    def _arrange(self) -> None:
        right = self.labels.width + _LEADER_PIXELS if self.labels else em(self, 0.5)
        self.ci.setContentsMargins(1, em(self, 0.5), right, 0)
        super()._arrange()

    def _layers(self) -> Iterator[Layer]:
        for stretch, covers in hidden_stretches(self.chart, self.box.viewRange()[1]):
            # Two thin rails, one on each side of the curves that hide it.
            pixels = self.pixels_of(stretch.x, stretch.y)
            width = 2 + _WIDENING * covers
            yield pixels, {"pen": _round_pen(series_color(stretch.color), width)}
            yield pixels, {"pen": _round_pen(QColor(colors().card), width - _RAILS)}
        yield from super()._layers()


def _round_pen(color: QColor, width: float) -> QPen:
    return QPen(color, width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap)


def _ends_on_its_right(series: Series) -> bool:
    return not len(series.x) or bool(series.x[-1] == series.x.max())


def _is_marked(chart: Chart, series: Series) -> bool:
    return series.markers or len(marked_points(chart, series)) > 0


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
                paint_label(painter, series, box, series.markers)

    def _boxes(self) -> list[QRectF]:
        """Return each entry's place. They flow like words, from one line to the next."""
        line = em(self, 1.1)
        boxes = []
        x = y = 0
        for series in self._series:
            width = self.fontMetrics().horizontalAdvance(series.name) + NAME_OFFSET + 1
            if x and x + width > self.width():
                x = 0
                y += line
            boxes.append(QRectF(x, y, min(width, self.width()), line))
            x += width + em(self, 0.5)
        return boxes


def _look(series: Series) -> object:
    return series.name, series.color, series.line, series.markers


@guarded
class CurvePlot(QWidget):
    """A plot under its chart's title. Names that do not fit beside it go into a legend below.

    name: its accessible name. Without one, it takes the name of each chart that it shows.
    """

    def __init__(self, name: str = "") -> None:
        super().__init__()
        self._name = name
        self._title = Caption(role="heading")
        self.legend = Legend()
        self.canvas = _LabelledPlot(name)
        self.setLayout(column(self._title, (self.canvas, 1), self.legend, gap=2))

    @property
    def chart(self) -> Chart:
        return self.canvas.chart

    def show_chart(self, chart: Chart) -> None:
        """Show `chart`, and describe it for a screen reader."""
        self._title.setText(chart.title)
        self._title.setVisible(bool(chart.title))
        self.canvas.show_chart(chart)
        self.canvas.setAccessibleName(self._name or chart.name)
        self.canvas.describe(chart.description)
        self._fit_labels()

    def minimumSizeHint(self) -> QSize:
        """The same with a legend and without, since the size decides whether there is one."""
        return QSize(self.canvas.minimumWidth(), self.canvas.minimumHeight() + em(self, 2))

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_labels()

    def _fit_labels(self) -> None:
        """The room is reckoned from the whole widget, whose size the legend does not change."""
        named = self.chart.named
        width = min(int(_LABEL_SHARE * self.width()), em(self, _LABEL_EMS))
        room = QSize(width, self.height() - em(self, 4))
        names = [series.name for series in named]
        self.canvas.labels = fitted_column(names, self.font(), room) if names else None
        in_legend = () if self.canvas.labels else named
        self.legend.show_series(
            [replace(series, markers=_is_marked(self.chart, series)) for series in in_legend]
        )


class ChartGrid(QWidget):
    """Charts side by side, each in a plot that `new_plot` makes.

    Plots are kept and reused, never abandoned.
    """

    def __init__(self, new_plot: Callable[[], Any] = CurvePlot) -> None:
        super().__init__()
        self._new_plot = new_plot
        self.plots: list[CurvePlot] = []
        self._arranged = 0, 0
        self._grid = QGridLayout()
        self._grid.setSpacing(10)
        self.setLayout(column((self._grid, 1)))

    def show_charts(self, charts: Sequence[Chart], across: int) -> None:
        """Show the charts in rows of `across`."""
        while len(self.plots) < len(charts):
            self.plots.append(self._new_plot())
            self.plots[-1].setParent(self)
        if self._arranged != (len(charts), across):
            self._arranged = len(charts), across
            self._arrange(len(charts), across)
        for plot, chart in zip(self.plots, charts, strict=False):
            plot.show_chart(chart)

    def _arrange(self, count: int, across: int) -> None:
        for index, plot in enumerate(self.plots):
            self._grid.removeWidget(plot)
            if index < count:
                self._grid.addWidget(plot, *divmod(index, across))
            plot.setVisible(index < count)
            # A grid keeps the rows and columns that it once had, so unused ones get no room.
            self._grid.setColumnStretch(index, 1 if index < min(across, count) else 0)
            self._grid.setRowStretch(index, 1 if index * across < count else 0)
