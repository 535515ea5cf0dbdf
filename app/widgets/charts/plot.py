"""A chart's axes and curves, with values on hover, zoom by the wheel and pan by dragging."""

from collections.abc import Iterator
from html import escape

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QKeyCombination, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QFont,
    QFontMetrics,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QSizePolicy, QToolTip

from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.text import plain_tip
from hebbpad.app.widgets.base.theme import colors, em, series_color
from hebbpad.app.widgets.charts.axis import Axis, Span, Ticks, log_ticks, round_ticks, value_text
from hebbpad.app.widgets.charts.numbers_dialog import NumbersDialog
from hebbpad.core.base.arrays import Floats
from hebbpad.core.display.views.chart import Chart, Series, Table
from hebbpad.core.display.views.curve_layout import marked_points

Point = tuple[float, float]
# What one PlotCurveItem draws: its pixels, and its options.
Layer = tuple[tuple[Floats, Floats], dict[str, object]]

NUMBERS_HINT = "Press T for a table of its numbers."

_NUMBERS_KEY = QKeyCombination(Qt.Key.Key_T)
_MARKERS = ("o", "s", "t1", "d", "t", "+", "star")
_TITLE_SHARES = (1, 0.9, 0.8, 0.7, 0.6)
_LINES = {"solid": "SolidLine", "dashed": "DashLine", "dotted": "DotLine", "none": "NoPen"}
# These undo whatever options a reused item had before.
_BARE = {"pen": None, "fillLevel": None, "connect": "all"}


def series_pen(series: Series, width: float = 2) -> QPen:
    """Return a pen with the colour and the dashes of `series`."""
    return QPen(series_color(series.color), width, Qt.PenStyle[_LINES[series.line]])


def paint_marker(painter: QPainter, series: Series, centre: QPointF) -> None:
    """Paint the marker of `series` at the pixel `centre`."""
    symbol = _MARKERS[(series.color or 0) % len(_MARKERS)]
    color = series_color(series.color)
    size = max(7, painter.fontMetrics().height() / (2.2 if series.line != "none" else 1.5))
    painter.save()
    painter.translate(centre)
    pg.graphicsItems.ScatterPlotItem.drawSymbol(painter, symbol, size, Qt.PenStyle.NoPen, color)
    painter.restore()


def span_of(columns: list[Floats], margin: float) -> Span:
    """Return the span of all the values, widened by the share `margin` at each end.

    It is never empty, even where the values are all equal.
    """
    low = min((float(values.min()) for values in columns if len(values)), default=0.0)
    high = max((float(values.max()) for values in columns if len(values)), default=1.0)
    all_equal = high - low <= 1e-9 * abs(high)
    spare_if_equal = abs(high) / 10 or 1
    spare = spare_if_equal if all_equal else margin * (high - low)
    return low - spare, high + spare


@guarded
class Plot(pg.GraphicsLayoutWidget):  # type: ignore[misc]
    """The axes and curves of a `Chart`.

    Showing a chart only notes it. The items catch up when the plot is painted, if it ever is.
    The key T opens the table that `numbers` gives.
    """

    def __init__(self, name: str) -> None:
        super().__init__()
        self.chart = Chart()
        self.zoomed = False
        self._stale = True
        self._look: object = None
        self._items: list[pg.PlotCurveItem] = []
        self.setAccessibleName(name)
        self.setMinimumSize(130, 70)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setBackground(None)
        self.viewport().setAutoFillBackground(False)
        # Items that are changed for a repaint would each ask for another.
        self.setViewportUpdateMode(self.ViewportUpdateMode.NoViewportUpdate)
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.box = self.addViewBox(0, 1, enableMenu=False, defaultPadding=0)
        self.box.sigRangeChangedManually.connect(lambda _: self.redraw(zoomed=True))
        self.x_axis = Axis("bottom", linkView=self.box)
        self.y_axis = Axis("left", linkView=self.box)
        # The items' parent, which the box clips but does not scale.
        self._sheet = pg.ItemGroup(self.box)
        self.ci.setSpacing(0)
        for axis, cell in ((self.x_axis, (1, 1)), (self.y_axis, (0, 0))):
            self.addItem(axis, *cell)
            axis.enableAutoSIPrefix(False)
            axis.setStyle(tickAlpha=150)
            axis.setGrid(255)
            axis.setZValue(-200)

    def show_chart(self, chart: Chart) -> None:
        """Show `chart`. A zoom lasts for as long as only the chart's numbers change."""
        self.redraw(self.zoomed and _subject(chart) == _subject(self.chart))
        self.chart = chart

    def describe(self, words: str) -> None:
        """Tell a screen reader what the plot shows now, and how to reach its numbers."""
        self.setAccessibleDescription(f"{words} {NUMBERS_HINT}".strip())

    def numbers(self) -> Table:
        """Return the numbers that are drawn."""
        return self.chart.numbers()

    def event(self, event: QEvent) -> bool:
        """Take T here, so that a subclass with keys of its own has it too."""
        is_press = event.type() == QEvent.Type.KeyPress
        if is_press and isinstance(event, QKeyEvent) and event.keyCombination() == _NUMBERS_KEY:
            self._open_numbers()
            return True
        return bool(super().event(event))

    def _open_numbers(self) -> None:
        table = self.numbers()
        if table.rows:
            NumbersDialog(self.accessibleName(), table, self).show()

    def redraw(self, zoomed: bool = False) -> None:
        """Paint everything afresh: as far as the user has `zoomed`, or else in full."""
        self.zoomed = zoomed
        self._stale = True
        self.viewport().update()

    def pixels_of(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        """Return the pixel coordinates of these values.

        Items are given pixels and not values, as Qt draws nothing through a scale such as 1e-24.
        """
        if self.chart.log_y:
            y = np.log10(np.where(y > 0, y, np.nan))
        (left, right), (low, high) = self.box.viewRange()
        frame = self.box.geometry()
        across = frame.width() / (right - left)
        up = frame.height() / (high - low)
        return frame.left() + (x - left) * across, frame.bottom() - (y - low) * up

    def pixel_of(self, point: Point) -> QPointF:
        """Return the pixel at which one point is drawn."""
        x, y = self.pixels_of(np.array([point[0]]), np.array([point[1]]))
        return QPointF(x[0], y[0])

    def reading_at(self, pixel: QPointF) -> str:
        """Return the name and values of the point nearest to `pixel`, or "" if none is near."""
        nearest = em(self, 2)
        words = ""
        for series in self.chart.series:
            x, y = self.pixels_of(series.x, series.y)
            distances = np.hypot(x - pixel.x(), y - pixel.y())
            if (distances < nearest).any():
                at = np.nanargmin(distances)
                values = f"({value_text(series.x[at])}, {value_text(series.y[at], 5)})"
                nearest = distances[at]
                words = f"{series.name} {values}".strip()
        return words

    def paintEvent(self, event: QPaintEvent) -> None:
        look = self.font(), colors(), self.size(), self.chart.x_label, self.chart.y_label
        if look != self._look:
            self._look = look
            self._stale = True
            self._style_axes()
        if self._stale:
            self._stale = False
            self._arrange()
            self._place_items()
        super().paintEvent(event)
        if self.hasFocus() and self.focusPolicy() == Qt.FocusPolicy.TabFocus:
            self._paint_focus()

    def _paint_focus(self) -> None:
        """A plot that only Tab can reach has nothing else that shows the focus."""
        with QPainter(self.viewport()) as painter:
            painter.setPen(QPen(QColor(colors().accent), 2))
            painter.drawRect(self.viewport().rect().adjusted(1, 1, -1, -1))

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.viewport().update()
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            QToolTip.showText(self.mapToGlobal(self.rect().center()), NUMBERS_HINT, self)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.viewport().update()

    def drawForeground(self, painter: QPainter, exposed: QRectF) -> None:
        """Paint the markers, which a ScatterPlotItem would cull wrongly at extreme scales."""
        painter.setFont(self.font())
        for series in self.chart.series:
            marked = marked_points(self.chart, series)
            for x, y in zip(*self.pixels_of(series.x[marked], series.y[marked]), strict=True):
                if np.isfinite(y) and self.box.geometry().contains(x, y):
                    paint_marker(painter, series, QPointF(x, y))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        words = "" if event.buttons() else self.reading_at(event.position())
        tip = plain_tip(words) if words else ""
        QToolTip.showText(event.globalPosition().toPoint(), tip, self)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.redraw(zoomed=False)

    def _style_axes(self) -> None:
        """Give the axes their titles, and the present font and colours."""
        for axis, title in ((self.x_axis, self.chart.x_label), (self.y_axis, self.chart.y_label)):
            axis.setTickFont(self.font())
            axis.label.setFont(self._title_font(axis, title))
            axis.setPen(colors().faint, cosmetic=False)
            axis.setTickPen(colors().border, cosmetic=False)
            axis.setTextPen(colors().muted)
            axis.setLabel(escape(title))
            # pyqtgraph centres a title only here.
            axis.resizeEvent()
        self.x_axis.setHeight(em(self, 2 if self.chart.x_label else 1) + 4)
        self.ci.setContentsMargins(1, em(self, 0.5), em(self, 0.5), 0)

    def _title_font(self, axis: Axis, title: str) -> QFont:
        """Return the plot's font, made smaller if the axis is too short for its title."""
        side = self.width() if axis is self.x_axis else self.height()
        room = side - em(self, 3.5)
        font = QFont(self.font())
        for share in _TITLE_SHARES:
            font.setPointSizeF(self.font().pointSizeF() * share)
            if QFontMetrics(font).horizontalAdvance(title) <= room:
                break
        return font

    def _arrange(self) -> None:
        """Set the view and the ticks, and size the y axis for its labels.

        pyqtgraph would make room for wider labels only in the repaint after this one.
        """
        self.ci.layout.activate()
        self._fit()
        ticks = self._y_ticks(self.box.viewRange()[1], max(self.box.height(), 9))
        # Three digits at least, so that the frame seldom shifts while a chart plays.
        widths = [self._width(text.rjust(3, "0")) + 7 for _, text in ticks]
        title_width = em(self, 1.1) if self.chart.y_label else 0
        self.y_axis.setWidth(max(widths, default=1) + title_width)
        self.y_axis.setTicks([ticks])
        self.ci.layout.activate()
        self._sheet.setPos(-self.box.pos())
        self.x_axis.setTicks([self._x_ticks(self.box.viewRange()[0], max(self.box.width(), 9))])

    def _spans(self) -> tuple[Span, Span]:
        """Return the spans of x and y that show the whole chart."""
        chart = self.chart
        heights = [np.array(chart.y_range)] if chart.y_range else [each.y for each in chart.series]
        if chart.log_y:
            # Rounded, or the last digits of a constant 1 would fill the axis.
            heights = [np.log10(y[y > 0]).round(9) for y in heights]
        x_span = chart.x_range or span_of([each.x for each in chart.series], 0.01)
        return x_span, span_of(heights, 0.04)

    def _fit(self) -> None:
        """Keep the view within the data, and on all of it unless the user has zoomed in."""
        (left, right), (low, high) = self._spans()
        self.box.setLimits(xMin=left, xMax=right, minXRange=(right - left) / 1000)
        self.box.setLimits(yMin=low, yMax=high, minYRange=(high - low) / 1000)
        self.zoomed = self.zoomed and self.box.viewRect().width() < 0.999 * (right - left)
        if not self.zoomed:
            self.box.setRange(xRange=(left, right), yRange=(low, high))

    def _x_ticks(self, span: Span, pixels: float) -> Ticks:
        def room(text: str) -> float:
            # Half as much again, since a label at the end is moved inwards.
            return 1.5 * self._width(text) + em(self, 1)

        return round_ticks(span, pixels, room, least=1 if self.chart.whole_x else 0)

    def _y_ticks(self, span: Span, pixels: float) -> Ticks:
        room = max(em(self, 0.9), min(pixels / 6, em(self, 2)))
        if self.chart.log_y:
            return log_ticks(span, pixels, lambda _: room)
        return round_ticks(span, pixels, lambda _: room)

    def _layers(self) -> Iterator[Layer]:
        """Yield what is to be drawn, from the back: the bands, and then the curves."""
        for series in self.chart.series:
            if series.band:
                low, high = series.band
                color = series_color(series.color)
                color.setAlpha(60)
                outline = np.append(series.x, series.x[::-1]), np.append(low, high[::-1])
                yield self.pixels_of(*outline), {"fillLevel": "enclosed", "brush": color}
        for series in self.chart.series:
            yield self.pixels_of(series.x, series.y), {"pen": series_pen(series)}

    def _place_items(self) -> None:
        """Give each layer to an item. Items are reused, and spare ones are emptied."""
        layers = list(self._layers())
        while len(self._items) < len(layers):
            self._items.append(pg.PlotCurveItem(antialias=True, skipFiniteCheck=True))
            self._items[-1].setParentItem(self._sheet)
        for item in self._items[len(layers) :]:
            item.setData([], [])
        for item, ((x, y), options) in zip(self._items, layers, strict=False):
            # Separate segments paint several times quicker than one path, but lose their dashes.
            pen = options.get("pen")
            solid = isinstance(pen, QPen) and pen.style() == Qt.PenStyle.SolidLine
            item.setSegmentedLineMode("on" if solid else "off")
            finite = np.isfinite(y)
            item.setData(x[finite], y[finite], **(_BARE | options))

    def _width(self, text: str) -> int:
        return int(self.fontMetrics().horizontalAdvance(text))

    def _write(self, painter: QPainter, text: str, foot: QPointF, color: str) -> None:
        """Write text that stands centred on `foot`, as far as the plot's edges allow."""
        left = max(min(foot.x() - self._width(text) / 2, self.width() - self._width(text)), 0)
        painter.setFont(self.font())
        painter.setPen(color)
        painter.drawText(QPointF(left, foot.y() - self.fontMetrics().descent()), text)


def _subject(chart: Chart) -> object:
    """What a chart is of. After a colon, a title may give values that change."""
    names = [series.name for series in chart.series if series.name]
    return chart.title.partition(":")[0], chart.x_label, chart.y_label, chart.x_range, names
