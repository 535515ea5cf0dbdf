"""The label at the end of a path on the map of basins: where the recall has ended."""

from itertools import product

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPen
from PySide6.QtWidgets import QWidget

from hebbpad.app.widgets.base.text import draw_fitted
from hebbpad.app.widgets.base.theme import LIGHT, em
from hebbpad.core.base.arrays import Floats
from hebbpad.core.display.views.basin_view import EndLabel

# The map has the same colours in both themes, and so has all that is drawn on it.
INK = QColor(LIGHT.ink)
PAPER = QColor(LIGHT.paper)

_EXCEPTION = "unlike most states here"
_PADDING = 5
_WIDEST_SHARE_OF_MAP = 0.8
# The label's distances from the end, in lines of text, the best first.
_GAPS = (1.1, 1.8, 2.5, 5, 9)
# The sides of the end on which the label may stand, the best first.
_SIDES = ((0, -1), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1), (1, 0), (-1, 0))


def place_end_label(label: EndLabel, path: Floats, frame: QRectF, view: QWidget) -> QRectF:
    """Return the label's box: within `frame`, beside the end of `path`, and covering least of it.

    path: (2, K), the pixels along the path.
    """
    size = _size(label, frame, view)
    end = QPointF(*path[:, -1])
    boxes = []
    for lines, (right, down) in product(_GAPS, _SIDES):
        gap = em(view, lines)
        box = QRectF(QPointF(), size)
        offset = QPointF(right * (size.width() / 2 + gap), down * (size.height() / 2 + gap))
        box.moveCenter(end + offset)
        boxes.append(moved_into(box, frame))

    def cost(box: QRectF) -> tuple[int, int]:
        margin = em(view, 0.55)
        return pixels_under(box, path[:, -1:], margin), pixels_under(box, path, margin)

    return min(boxes, key=cost)


def paint_end_label(
    painter: QPainter, label: EndLabel, box: QRectF, end: QPointF, view: QWidget
) -> None:
    """Paint the label in its `box`, with a dotted line to the path's `end`."""
    painter.setPen(QPen(INK, 1.5, Qt.PenStyle.DotLine))
    painter.drawLine(end, box.center())
    painter.setPen(QPen(INK, 1.5))
    painter.setBrush(PAPER)
    painter.drawRoundedRect(box, 4, 4)
    room = box.toRect().adjusted(_PADDING, _PADDING, -_PADDING, -_PADDING)
    room.setHeight(view.fontMetrics().lineSpacing())
    painter.setFont(_bold(view))
    draw_fitted(painter, room, Qt.AlignmentFlag.AlignCenter, label.title)
    painter.setFont(view.font())
    if label.is_exception:
        room.translate(0, room.height())
        draw_fitted(painter, room, Qt.AlignmentFlag.AlignCenter, _EXCEPTION)
        # The end lies on a patch of its own colour, and not on that of the region around it.
        painter.setBrush(QColor(label.color))
        painter.drawEllipse(end, em(view, 0.85), em(view, 0.85))


def moved_into(box: QRectF, frame: QRectF) -> QRectF:
    """Return `box`, moved as little as will bring it inside `frame`."""
    inside = frame.adjusted(2, 2, -2, -2)
    moved = QRectF(box)
    moved.moveLeft(max(min(box.left(), inside.right() - box.width()), inside.left()))
    moved.moveTop(max(min(box.top(), inside.bottom() - box.height()), inside.top()))
    return moved


def pixels_under(box: QRectF, pixels: Floats, margin: float) -> int:
    """Return how many of the `pixels` (2, K) lie in `box`, or within `margin` of it."""
    x, y = pixels
    near_in_x = np.abs(x - box.center().x()) < box.width() / 2 + margin
    near_in_y = np.abs(y - box.center().y()) < box.height() / 2 + margin
    return int((near_in_x & near_in_y).sum())


def _bold(view: QWidget) -> QFont:
    font = view.font()
    font.setBold(True)
    return font


def _size(label: EndLabel, frame: QRectF, view: QWidget) -> QSizeF:
    metrics = view.fontMetrics()
    widths = [QFontMetrics(_bold(view)).horizontalAdvance(label.title)]
    if label.is_exception:
        widths.append(metrics.horizontalAdvance(_EXCEPTION))
    width = min(max(widths) + 2 * _PADDING + 4, _WIDEST_SHARE_OF_MAP * frame.width())
    return QSizeF(width, len(widths) * metrics.lineSpacing() + 2 * _PADDING)
