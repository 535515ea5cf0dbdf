"""The cells as neurons, with the links into one of them, sorted by the way that they push it."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from hebbpad.app.model.memory.links import IncomingLinks
from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.text import draw_fitted
from hebbpad.app.widgets.base.theme import Colors, colors, em
from hebbpad.app.widgets.grids.cells import (
    SELECTED_COLOR,
    draws_vectors,
    heat_colors,
    paint_picture,
)
from hebbpad.core.base.grids import cell_index, cell_position
from hebbpad.core.base.numbers import number_text
from hebbpad.core.display.text.sentences import term_text
from hebbpad.core.display.views.heatmap import NEGATIVE_COLOR, POSITIVE_COLOR
from hebbpad.core.display.views.picture import COVER_COLOR, Picture

_SMALLEST_NEURON = 7
_MOST_NEURONS = 144
_CENTRED = Qt.AlignmentFlag.AlignCenter


@guarded
class NetworkView(QWidget):
    """A picture of one cell's `IncomingLinks`. Emits `picked(cell)` for a click on a neuron."""

    picked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.incoming_links: IncomingLinks | None = None
        self.setAccessibleName("Network")
        self.setMinimumSize(200, 90)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def show_links(self, incoming_links: IncomingLinks) -> None:
        """Show `incoming_links` in place of the present one."""
        self.incoming_links = incoming_links
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.incoming_links is None or self.incoming_links.cell is None:
            return
        field = self._field()
        if field.contains(event.position()):
            rows, cols = self.incoming_links.inputs.shape
            offset = event.position() - field.topLeft()
            row = int(offset.y() * rows / (field.height() + 1))
            col = int(offset.x() * cols / (field.width() + 1))
            self.picked.emit(cell_index(row, col, (rows, cols)))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colors().card))
            if not (incoming_links := self.incoming_links):
                return
            field = self._field()
            if not self.draws_neurons:
                paint_picture(painter, field.toRect(), Picture(incoming_links.pushes, heat=True))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.draws_neurons:
                self._paint_links(painter, incoming_links, field)
                self._paint_neurons(painter, incoming_links, field)
            else:
                self._paint_bundles(painter, incoming_links, field)
            self._paint_sums(painter, incoming_links, field)

    @property
    def draws_neurons(self) -> bool:
        """Whether the senders are few enough to draw. If not, a map of their pushes stands in."""
        return self.incoming_links is None or self.incoming_links.inputs.size <= _MOST_NEURONS

    def _paint_bundles(
        self, painter: QPainter, incoming_links: IncomingLinks, field: QRectF
    ) -> None:
        """Paint all the links that push one way as one band, as wide as their sum."""
        largest = max(map(abs, incoming_links.totals)) or 1
        start = QPointF(field.right() + 4, field.center().y())
        for dark, total in zip((True, False), incoming_links.totals, strict=True):
            color = QColor(POSITIVE_COLOR if dark else NEGATIVE_COLOR)
            width = em(self, 0.9) * abs(total) / largest
            painter.setPen(QPen(color, width, c=Qt.PenCapStyle.FlatCap))
            painter.drawLine(start, self._hub(dark).center())

    def _field(self) -> QRectF:
        """Return the area in which the neurons stand, in the order of their grid."""
        rows, cols = self.incoming_links.inputs.shape if self.incoming_links else (1, 1)
        room = 0.44 * self.width()
        row_height = min((self.height() - 2) / rows, room / cols, em(self, 3))
        # Large neurons stand further apart sideways, so that the links between them show.
        widening = 1.5 if row_height > 2 * _SMALLEST_NEURON else 1
        width = min(room, row_height * cols * widening)
        height = row_height * rows
        return QRectF(1 + (room - width) / 2, (self.height() - height) / 2, width, height)

    def _radius(self, field: QRectF) -> float:
        return (
            0.4 * field.height() / (len(self.incoming_links.inputs) if self.incoming_links else 1)
        )

    def _hub(self, towards_dark: bool) -> QRectF:
        """Return the box in which the pushes towards dark, or towards white, are summed."""
        height = min(em(self, 2.4), self.height() / 2.2)
        middle = self.height() * (0.25 if towards_dark else 0.75)
        return QRectF(0.57 * self.width(), middle - height / 2, 0.19 * self.width(), height)

    def _paint_links(self, painter: QPainter, incoming_links: IncomingLinks, field: QRectF) -> None:
        scale = heat_colors(colors())
        for share, group in self._links_by_strength(incoming_links, field).items():
            # The weight map's colours, but never so pale as to vanish.
            level = math.copysign(0.45 + 0.55 * abs(share), share)
            color = QColor(*scale[round((level + 1) * (len(scale) // 2))].tolist())
            # Up to a width of 1, Qt has a far quicker way to draw a line.
            painter.setPen(QPen(color, 1 if abs(share) < 0.5 else 1 + em(self, 0.1) * share**2))
            painter.drawLines(group)

    def _links_by_strength(
        self, incoming_links: IncomingLinks, field: QRectF
    ) -> dict[float, list[QLineF]]:
        """Return the lines from senders to hubs, by their weight as a share of the strongest."""
        strongest = np.abs(incoming_links.weights).max() or 1
        shares = (incoming_links.weights / strongest).round(1).tolist()
        pushes = incoming_links.pushes.tolist()
        dark_end = _middle_left(self._hub(towards_dark=True))
        white_end = _middle_left(self._hub(towards_dark=False))
        lines: dict[float, list[QLineF]] = defaultdict(list)
        for row, col in incoming_links.strongest:
            if push := pushes[row][col]:
                start = _centre(field, incoming_links, (row, col))
                lines[shares[row][col]].append(QLineF(start, dark_end if push > 0 else white_end))
        return lines

    def _paint_neurons(
        self, painter: QPainter, incoming_links: IncomingLinks, field: QRectF
    ) -> None:
        """Paint each sender with its own value, and ring the receiver."""
        rows, cols = incoming_links.inputs.shape
        radius = max(self._radius(field), _SMALLEST_NEURON / 2)
        font = self.font()
        font.setPixelSize(round(min(1.15 * radius, em(self, 0.75))))
        look = _Look(radius, font.toString(), colors(), self.devicePixelRatio())
        values = incoming_links.inputs.tolist()
        corner = QPointF(radius + 1, radius + 1)
        as_vectors = draws_vectors(painter)
        for row, col in product(range(rows), range(cols)):
            value = values[row][col]
            if incoming_links.cell is None and not value:
                continue  # a spare place in the grid of patterns
            centre = _centre(field, incoming_links, (row, col))
            sent = max(value, 0) if incoming_links.total.binary else value
            text = number_text(sent, signed=True) if radius > _SMALLEST_NEURON else ""
            if as_vectors:
                _paint_neuron(painter, centre, value, text, look)
            else:
                painter.drawPixmap((centre - corner).toPoint(), _neuron_stamp(value, text, look))
        painter.setFont(self.font())
        painter.setPen(QPen(QColor(SELECTED_COLOR), 3))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if incoming_links.cell is not None:
            own = _centre(field, incoming_links, cell_position(incoming_links.cell, (rows, cols)))
            painter.drawEllipse(own, radius + 1.5, radius + 1.5)

    def _paint_sums(self, painter: QPainter, incoming_links: IncomingLinks, field: QRectF) -> None:
        """Paint the two boxes that sum the pushes, and the cell that they lead to."""
        theme = colors()
        centre = QPointF(0.89 * self.width(), self.height() / 2)
        for dark, total in zip((True, False), incoming_links.totals, strict=True):
            hub = self._hub(dark)
            painter.setPen(QPen(QColor(theme.muted), 1.5))
            painter.drawLine(QPointF(hub.right(), hub.center().y()), centre)
            painter.setBrush(QColor(theme.ink if dark else theme.paper))
            painter.drawRoundedRect(hub, 6, 6)
            painter.setPen(QColor(theme.paper if dark else theme.ink))
            words = f"push {'dark' if dark else 'white'}\n{term_text(total, incoming_links.total)}"
            draw_fitted(painter, hub.toRect(), _CENTRED, words)
        self._paint_receiver(painter, incoming_links, centre)

    def _paint_receiver(
        self, painter: QPainter, incoming_links: IncomingLinks, centre: QPointF
    ) -> None:
        """Paint the cell with its net input, and say what became of it."""
        theme = colors()
        net_text = term_text(incoming_links.total.net, incoming_links.total)
        radius = min(em(self, 1.5), self.width() / 16, self.height() / 5)
        painter.setPen(QPen(QColor(SELECTED_COLOR), 3))
        painter.setBrush(QColor(theme.ink if incoming_links.dark else theme.paper))
        if incoming_links.dark is None:
            painter.setBrush(QColor(COVER_COLOR))
        # The circle grows sideways to hold a long number.
        reach = max(radius, self.fontMetrics().horizontalAdvance(net_text) / 2 + 6)
        face = QRectF(centre - QPointF(reach, radius), QSizeF(2 * reach, 2 * radius)).toRect()
        painter.drawRoundedRect(face, radius, radius)
        painter.setPen(QColor(theme.paper if incoming_links.dark else theme.ink))
        draw_fitted(painter, face, _CENTRED, net_text)
        painter.setPen(QColor(theme.text))
        left = int(0.765 * self.width())
        below = QRect(left, face.bottom() + 4, self.width() - left, em(self, 1.1))
        above = below.translated(0, -face.height() - below.height() - 7)
        draw_fitted(painter, above, _CENTRED, "net input" if incoming_links.total.net else "a tie")
        draw_fitted(painter, below, _CENTRED, _result_words(incoming_links))


def _result_words(incoming_links: IncomingLinks) -> str:
    if incoming_links.dark is None:
        return "never drawn"
    colour = "dark" if incoming_links.dark else "white"
    net = incoming_links.total.net
    against_its_input = net != 0 and incoming_links.dark != (net > 0)
    return f"{colour} by chance" if against_its_input else f"it goes {colour}"


def _middle_left(box: QRectF) -> QPointF:
    return QPointF(box.left(), box.center().y())


def _centre(field: QRectF, incoming_links: IncomingLinks, place: Sequence[int]) -> QPointF:
    rows, cols = incoming_links.inputs.shape
    row, col = place
    x = field.x() + (col + 0.5) * field.width() / cols
    y = field.y() + (row + 0.5) * field.height() / rows
    return QPointF(x, y)


class _Look(NamedTuple):
    """All that a neuron's picture depends on, beside its value and text."""

    radius: float
    font: str
    theme: Colors
    pixel_ratio: float


def _paint_neuron(painter: QPainter, centre: QPointF, value: int, text: str, look: _Look) -> None:
    theme = look.theme
    fills = {-1: theme.paper, 0: COVER_COLOR, 1: theme.ink}
    painter.setPen(QColor(theme.muted))
    painter.setBrush(QColor(fills[value]))
    painter.drawEllipse(centre, look.radius, look.radius)
    font = QFont()
    font.fromString(look.font)
    painter.setFont(font)
    painter.setPen(QColor(theme.paper if value > 0 else theme.ink))
    painter.drawText(
        QRectF(centre, centre), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text
    )


@lru_cache(maxsize=256)
def _neuron_stamp(value: int, text: str, look: _Look) -> QPixmap:
    """Few neurons differ, and stamping them takes a fifth of the time of painting each."""
    side = math.ceil((2 * look.radius + 2) * look.pixel_ratio)
    stamp = QPixmap(side, side)
    stamp.setDevicePixelRatio(look.pixel_ratio)
    stamp.fill(Qt.GlobalColor.transparent)
    with QPainter(stamp) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        _paint_neuron(painter, QPointF(1, 1) * (look.radius + 1), value, text, look)
    return stamp
