"""An axis with round ticks, whose labels are never clipped, dropped or crowded."""

import math
from collections.abc import Callable
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from hebbpad.app.widgets.base.guard import guarded

Span = tuple[float, float]
Ticks = list[tuple[float, str]]


@guarded
class Axis(pg.AxisItem):  # type: ignore[misc]
    """An axis whose labels stay inside the plot, and look the same on screen and in a file."""

    picture: Any

    def boundingRect(self) -> QRectF:
        """Return a vast rectangle, since pyqtgraph drops any label that leaves it."""
        return QRectF(-1e5, -1e5, 2e5, 2e5)

    def paint(self, painter: QPainter, *_: object) -> None:
        """Paint directly, since pyqtgraph's QPicture depends on the device's resolution."""
        if self.picture is None:
            self.picture = self.generateDrawSpecs(painter)
            room = self.mapRectFromScene(self.getViewWidget().range)
            _line, _ticks, labels = self.picture
            for box, _flags, _text in labels:
                box.moveLeft(min(max(box.left(), room.left()), room.right() - box.width()))
        self.drawPicture(painter, *self.picture)


def value_text(value: float, digits: int = 6) -> str:
    """Return a short text for a number, with true minus signs: −12000, 0.25, −1.2e24."""
    if not math.isfinite(value):
        return str(value).replace("-", "−")
    mantissa, power = f"{value:.{digits - 1}e}".split("e")
    text = f"{value:.{digits}g}" if -5 < int(power) < 6 else f"{float(mantissa):.14g}e{int(power)}"
    return text.replace("-", "−")


def round_ticks(span: Span, pixels: float, room: Callable[[str], float], least: int = 0) -> Ticks:
    """Return ticks at the multiples of 1, 2 or 5 times a power of ten, as close as fit.

    span, pixels: the values that the axis covers, and its length.
    room: gives the pixels that a label needs.
    least: the smallest step between ticks.
    """
    low, high = span
    smallest_step = max((high - low) * room("0") / pixels, least)
    power = 10.0 ** math.floor(math.log10(smallest_step))
    for factor in (1, 2, 5, 10, 20, 50, 100):
        step = power * factor
        multiples = range(math.ceil(low / step), math.floor(high / step) + 1)
        ticks = [(step * multiple, value_text(step * multiple, 14)) for multiple in multiples]
        pixels_apart = pixels * step / (high - low)
        if len(ticks) < 2 or all(room(text) <= pixels_apart for _, text in ticks):
            break
    return ticks


def log_ticks(span: Span, pixels: float, room: Callable[[str], float]) -> Ticks:
    """Return ticks for an axis that holds logarithms: decades, or round values within one."""
    low, high = span
    if high - low < 0.7:
        ticks = round_ticks((10**low, 10**high), pixels / 10 ** ((high - low) / 2), room)
        return [(math.log10(value), text) for value, text in ticks]
    pixels_per_decade = pixels / (high - low)
    if pixels_per_decade > 2.1 * room("0"):
        decades = range(math.floor(low), math.ceil(high))
        places = [decade + math.log10(digit) for decade in decades for digit in (1, 3)]
    else:
        places = [place for place, _ in round_ticks(span, pixels, room, least=1)]
    return [(place, value_text(10**place)) for place in places]
