"""The label at the end of a path on the map of basins: the state itself, its name and energy."""

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen
from PySide6.QtWidgets import QWidget

from hebbpad.app.widgets.base.text import draw_fitted
from hebbpad.app.widgets.base.theme import LIGHT, em
from hebbpad.app.widgets.grids.cells import fitted, paint_picture
from hebbpad.core.base.arrays import Floats
from hebbpad.core.display.views.basin_view import EndLabel
from hebbpad.core.display.views.picture import Picture

# The map has the same colours in both themes, and so has all that is drawn on it.
INK = QColor(LIGHT.ink)
PAPER = QColor(LIGHT.paper)

_PADDING = 5
_WIDEST_SHARE_OF_MAP = 0.6
# The sides of the end on which the label may stand, the best first.
_SIDES = ((1, -1), (-1, -1), (1, 1), (-1, 1), (0, -1), (0, 1), (1, 0), (-1, 0))


def place_end_label(label: EndLabel, path: Floats, frame: QRectF, view: QWidget) -> QRectF:
    """Return the label's box: within `frame`, beside the end of `path`, and covering least of it.

    path: (2, K), the pixels along the path.
    """
    size = _size(label, frame, view)
    end = QPointF(*path[:, -1])
    gap = em(view, 1.5)
    boxes = []
    for right, down in _SIDES:
        box = QRectF(QPointF(), size)
        offset = QPointF(right * (size.width() / 2 + gap), down * (size.height() / 2 + gap))
        box.moveCenter(end + offset)
        boxes.append(moved_into(box, frame))

    def cost(box: QRectF) -> tuple[int, int]:
        return pixels_under(box, path[:, -1:], gap / 2), pixels_under(box, path, gap / 2)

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
    inside = box.toRect().adjusted(_PADDING, _PADDING, -_PADDING, -_PADDING)
    # The picture stands on the colour that the map's key gives to this end.
    patch = QRect(inside.left(), inside.top(), _patch_width(view), inside.height())
    painter.fillRect(patch, QColor(label.color))
    room = patch.adjusted(_PADDING, _PADDING, -_PADDING, -_PADDING)
    paint_picture(painter, fitted(room, label.grid.shape), Picture(label.grid))
    inside.setLeft(patch.right() + _PADDING + 2)
    _paint_words(painter, label, inside, view)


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


def _patch_width(view: QWidget) -> int:
    return em(view, 2.4)


def _title_lines(label: EndLabel, room: float, view: QWidget) -> int:
    return 1 if _title_width(label, view) <= room else 2


def _title_width(label: EndLabel, view: QWidget) -> int:
    font = view.font()
    font.setBold(True)
    return QFontMetrics(font).horizontalAdvance(label.title)


def _size(label: EndLabel, frame: QRectF, view: QWidget) -> QSizeF:
    metrics = view.fontMetrics()
    widths = [metrics.horizontalAdvance(line) for line in label.details]
    around_words = _patch_width(view) + 3 * _PADDING + 2
    widest_words = _WIDEST_SHARE_OF_MAP * frame.width() - around_words
    words = min(max([_title_width(label, view), *widths]) + 4, widest_words)
    lines = _title_lines(label, words, view) + len(label.details)
    return QSizeF(words + around_words, max(lines, 2) * metrics.lineSpacing() + 2 * _PADDING)


def _paint_words(painter: QPainter, label: EndLabel, room: QRect, view: QWidget) -> None:
    line = view.fontMetrics().lineSpacing()
    title = room.adjusted(0, 0, 0, -line * len(label.details))
    font = view.font()
    font.setBold(True)
    painter.setFont(font)
    painter.setPen(INK)
    draw_fitted(
        painter, title, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap, label.title
    )
    painter.setFont(view.font())
    for number, text in enumerate(label.details):
        box = QRect(room.left(), title.bottom() + number * line, room.width(), line)
        draw_fitted(painter, box, Qt.AlignmentFlag.AlignVCenter, text)
