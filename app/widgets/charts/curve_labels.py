"""The names of curves, each after a sample of its line, and the column in which they fit."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter

from hebbpad.app.widgets.base.text import draw_fitted
from hebbpad.app.widgets.base.theme import colors
from hebbpad.app.widgets.charts.plot import paint_marker, series_pen
from hebbpad.core.display.views.chart import Series

_SAMPLE_PIXELS = 20
NAME_OFFSET = _SAMPLE_PIXELS + 5
_TEXT_SHARES = (1, 0.9, 0.8)
_WRAPPED = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap


class LabelColumn(NamedTuple):
    """The `font` in which a column of names fits, its `width`, and the height of each name."""

    font: QFont
    width: int
    heights: list[int]


def fitted_column(names: Sequence[str], font: QFont, room: QSize) -> LabelColumn | None:
    """Return a column in which all the `names` fit whole into the `room`, or None if none does."""
    line = QRect(0, 0, max(room.width() - NAME_OFFSET, 1), 0)
    for share in _TEXT_SHARES:
        smaller = QFont(font)
        smaller.setPointSizeF(font.pointSizeF() * share)
        metrics = QFontMetrics(smaller)
        boxes = [metrics.boundingRect(line, _WRAPPED, name) for name in names]
        width = max(box.width() for box in boxes)
        heights = [box.height() + 3 for box in boxes]
        if width <= line.width() and sum(heights) <= room.height():
            return LabelColumn(smaller, width + NAME_OFFSET + 1, heights)
    return None


def paint_label(painter: QPainter, series: Series, box: QRectF, marked: bool) -> None:
    """Paint a sample of the line of `series`, with its marker if it is `marked`, and its name."""
    middle = box.center().y()
    painter.setPen(series_pen(series))
    painter.drawLine(QLineF(box.left(), middle, box.left() + _SAMPLE_PIXELS, middle))
    if marked:
        paint_marker(painter, series, QPointF(box.left() + _SAMPLE_PIXELS / 2, middle))
    paint_name(painter, series, box.adjusted(NAME_OFFSET, 0, 0, 0))


def paint_name(painter: QPainter, series: Series, box: QRectF) -> None:
    """Paint the name of `series` alone."""
    painter.setPen(QColor(colors().text))
    draw_fitted(painter, box.toRect(), _WRAPPED, series.name)
