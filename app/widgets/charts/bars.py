"""A bar chart around zero, with each bar's name and value."""

import math
from collections.abc import Sequence
from typing import get_args

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from hebbpad.app.model.memory.bar import Bar, Tone
from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.theme import colors, em, series_color
from hebbpad.app.widgets.charts.axis import Span, Ticks
from hebbpad.app.widgets.charts.plot import Plot, span_of
from hebbpad.core.base.numbers import number_text
from hebbpad.core.display.views.chart import Table
from hebbpad.core.memory.histogram import Histogram

# More than this many get a scale, as their values will hardly fit over them.
_FEW_BARS = 13
# Bars that are fewer pixels apart than this have no writing.
_NARROWEST_LABELLED = 6


@guarded
class BarChart(Plot):
    """A chart of named bars, the k-th at x = k.

    empty_text: what to say while there are no bars.
    signed: whether positive values are written with a plus.
    """

    def __init__(self, name: str, empty_text: str = "", signed: bool = True) -> None:
        super().__init__(name)
        self._empty_text = empty_text
        self._signed = signed
        self.bars: Sequence[Bar] = ()
        self.box.setMouseEnabled(y=False)
        self.x_axis.setStyle(tickAlpha=0)
        self._items = [pg.BarGraphItem(x=[], height=[], width=1, pen=None) for _ in get_args(Tone)]
        for item in self._items:
            item.setParentItem(self._sheet)
        self.show_bars(())

    def show_bars(self, bars: Sequence[Bar], reach: float = 0) -> None:
        """Show these bars, on a scale up to `reach` at least. A zoom lasts while the names do."""
        same_names = [bar.name for bar in bars] == [bar.name for bar in self.bars]
        self.redraw(zoomed=self.zoomed and same_names)
        self.bars = bars
        self._values = np.array([bar.value for bar in bars])
        self._reach = reach
        self.describe(f"{_bar_words(bars) or self._empty_text or 'No bars'}.")

    def numbers(self) -> Table:
        """Return a row for each bar."""
        if any(bar.note for bar in self.bars):
            rows = tuple((bar.name, bar.value, bar.note) for bar in self.bars)
            return Table(("Bar", "Value", "Note"), rows)
        return Table(("Bar", "Value"), tuple((bar.name, bar.value) for bar in self.bars))

    def reading_at(self, pixel: QPointF) -> str:
        """Return the name and value of the bar at `pixel`, or "" if there is none."""
        index = round((pixel.x() - self.pixel_of((0, 0)).x()) / self._slot())
        return str(self.bars[index]) if 0 <= index < len(self.bars) else ""

    def drawForeground(self, painter: QPainter, exposed: QRectF) -> None:
        muted = colors().muted
        if not self.bars:
            self._write(painter, self._empty_text, self.range.center(), muted)
            return
        frame = self.box.geometry()
        zero = round(self.pixel_of((0, 0)).y())
        painter.fillRect(QRectF(frame.left(), zero, frame.width(), 1), muted)
        if self._slot() >= _NARROWEST_LABELLED:
            self._write_values(painter)
            self._write_notes(painter)

    def _write_values(self, painter: QPainter) -> None:
        """Write every value over its bar, or if they do not all fit, only those that matter."""
        shown = self._in_view()
        room = self._slot() - 1
        for digits in (3, 2):
            texts = [number_text(self.bars[index].value, digits, self._signed) for index in shown]
            all_fit = all(self._width(text) < room for text in texts)
            if all_fit:
                break
        for index, text in zip(shown, texts, strict=True):
            bar = self.bars[index]
            if all_fit or bar.tone in ("main", "total"):
                top = self.pixel_of((index, max(bar.value, 0)))
                self._write(painter, text, top, colors().text)

    def _write_notes(self, painter: QPainter) -> None:
        """Write the notes along the foot, if they all fit."""
        notes = {index: self.bars[index].note for index in self._in_view() if self.bars[index].note}
        if all(self._width(note) <= self._slot() for note in notes.values()):
            for index, note in notes.items():
                foot = QPointF(self.pixel_of((index, 0)).x(), self.height())
                self._write(painter, note, foot, colors().muted)

    def _style_axes(self) -> None:
        """The line at zero is the only one."""
        super()._style_axes()
        self.x_axis.setPen(None)
        self.y_axis.setPen(None)

    def _arrange(self) -> None:
        notes = em(self, 1) if any(bar.note for bar in self.bars) else 0
        self.ci.setContentsMargins(0, em(self, 1), 0, notes)
        super()._arrange()

    def _spans(self) -> tuple[Span, Span]:
        y = span_of([self._values, np.array([0, self._reach])], 0.01)
        self.box.setLimits(yMin=y[0], yMax=y[1])
        self.box.setYRange(*y)
        return (-0.5, max(len(self.bars), 1) - 0.5), y

    def _x_ticks(self, span: Span, pixels: float) -> Ticks:
        """Every name where there is room for its start, and otherwise names at even steps."""
        in_view = self._in_view()
        step = math.ceil(em(self, 3) / self._slot())
        if self._slot() > em(self, 1.1):
            room = int(self._slot()) - 2
            if all(self._shortened(self.bars[index].name, room) != "…" for index in in_view):
                step = 1
        room = int(step * self._slot()) - 2
        named = (index for index in in_view if index % step == 0)
        return [(index, self._shortened(self.bars[index].name, room)) for index in named]

    def _shortened(self, name: str, room: int) -> str:
        return str(self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, room))

    def _y_ticks(self, span: Span, pixels: float) -> Ticks:
        return super()._y_ticks(span, pixels) if len(self.bars) > _FEW_BARS else []

    def _place_items(self) -> None:
        theme = colors()
        tones = np.array([bar.tone for bar in self.bars], str)
        brushes = theme.faint, series_color(4), theme.text, theme.accent
        x, y = self.pixels_of(np.arange(float(len(self.bars))), self._values)
        zero = self.pixel_of((0, 0)).y()
        width = max(1, min(self._slot() * 0.7, em(self, 3)))
        for item, tone, brush in zip(self._items, get_args(Tone), brushes, strict=True):
            chosen = tones == tone
            item.setOpts(x=x[chosen], y0=zero, height=y[chosen] - zero, width=width, brush=brush)

    def _slot(self) -> float:
        """The pixels from one bar to the next."""
        return float(max(self.box.width(), 1) / self.box.viewRect().width())

    def _in_view(self) -> range:
        left, right = self.box.viewRange()[0]
        return range(math.ceil(left), min(math.floor(right) + 1, len(self.bars)))


def _bar_words(bars: Sequence[Bar]) -> str:
    """Each of a few bars, or of many the highest and the lowest."""
    if len(bars) <= _FEW_BARS:
        return ", ".join(map(str, bars))
    highest = max(bars, key=lambda bar: bar.value)
    lowest = min(bars, key=lambda bar: bar.value)
    return f"{len(bars):,} bars. The highest is {highest}, and the lowest is {lowest}"


class HistogramChart(BarChart):
    """A bar chart of counts, whose bars are named by numbers. Those are never cut short."""

    def __init__(self, name: str) -> None:
        super().__init__(name, signed=False)
        self._nearest_zero = 0

    def show_histogram(self, histogram: Histogram) -> None:
        """Show one bar for each of the histogram's counts."""
        pairs = zip(histogram.labels(), histogram.counts.tolist(), strict=True)
        self.show_bars([Bar(label, count) for label, count in pairs])
        self._nearest_zero = int(np.abs(histogram.centres).argmin()) if self.bars else 0

    def _x_ticks(self, span: Span, pixels: float) -> Ticks:
        """As many whole labels as fit, at even steps from the bar that is nearest to zero."""
        widest = max((self._width(bar.name) for bar in self.bars), default=0)
        step = math.ceil((widest + em(self, 0.6)) / self._slot())
        named = (index for index in self._in_view() if (index - self._nearest_zero) % step == 0)
        return [(index, self.bars[index].name) for index in named]
