"""A drawing of one neuron: its inputs u, its weights w and its output v."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QSizePolicy, QWidget

from hebbpad.app.widgets.base.accessibility import describe
from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.text import draw_fitted
from hebbpad.app.widgets.base.theme import colors, em
from hebbpad.app.widgets.grids.cells import heat_pixels
from hebbpad.core.base.arrays import Floats
from hebbpad.core.base.numbers import counted, number_text

_MOST_DRAWN = 4
# A weight below this share of the largest is written as about 0.
_TINY = 1e-3
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_CENTRED = Qt.AlignmentFlag.AlignCenter
# Where the weights' numbers and the cell body stand, as shares of the width.
_WEIGHTS_AT = 0.36
_BODY_AT = 0.68


@guarded
class NeuronView(QWidget):
    """A line is the thicker the larger its weight, and has the colour of the weight's sign."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The neuron")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._size = 0
        self._weights: Floats | None = None
        self._output = ""

    def show_neuron(self, size: int, weights: Floats | None, is_linear: bool) -> None:
        """Draw `size` inputs, with these `weights` if they may be seen."""
        if size != self._size:
            self._size = size
            self.updateGeometry()
        self._weights = weights
        self._output = "v = w·u" if is_linear else "v"
        names = ", ".join(self._weight_text(index) for index in self._drawn() if index is not None)
        describe(
            self,
            f"{counted(size, 'input')} u reach the neuron through the weights {names}. "
            f"Its output is {self._output}.",
        )
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, em(self, 5.2 if self._size <= 3 else 6.2))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        drawn = self._drawn()
        if not drawn:
            return
        line = em(self, 1.1)
        pitch = (self.height() - line) / len(drawn)
        body = QPointF(_BODY_AT * self.width(), (self.height() + line) / 2)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_headings(painter, line)
            for place, index in enumerate(drawn):
                start = QPointF(em(self, 1.6), line + (place + 0.5) * pitch)
                self._paint_input(painter, index, start, body)
            self._paint_body(painter, body)

    def _drawn(self) -> list[int | None]:
        """The inputs that are drawn, with None for those that are left out between them."""
        if self._size <= _MOST_DRAWN:
            return list(range(self._size))
        return [0, 1, None, self._size - 1]

    def _name(self, letter: str, index: int) -> str:
        return letter if self._size == 1 else letter + str(index + 1).translate(_SUBSCRIPTS)

    def _weight_text(self, index: int) -> str:
        name = self._name("w", index)
        if self._weights is None:
            return name
        weight = self._weights[index]
        is_tiny = 0 < abs(weight) < _TINY * np.abs(self._weights).max()
        return f"{name} ≈ 0" if is_tiny else f"{name} = {number_text(weight, 2)}"

    def _paint_headings(self, painter: QPainter, height: int) -> None:
        painter.setPen(QColor(colors().muted))
        strip = QRect(0, 0, self.width(), height)
        painter.drawText(strip, Qt.AlignmentFlag.AlignLeft, "inputs u")
        painter.drawText(strip, Qt.AlignmentFlag.AlignRight, "output v")
        strip.setWidth(round(2 * _WEIGHTS_AT * self.width()) + em(self, 1.5))
        painter.drawText(strip, Qt.AlignmentFlag.AlignHCenter, "weights w")

    def _paint_input(
        self, painter: QPainter, index: int | None, start: QPointF, body: QPointF
    ) -> None:
        height = em(self, 1.1)
        name_box = QRect(0, round(start.y() - height / 2), round(start.x()), height)
        painter.setPen(QColor(colors().text))
        draw_fitted(painter, name_box, _CENTRED, "…" if index is None else self._name("u", index))
        if index is None:
            return
        start += QPointF(6, 0)
        bend = QPointF(body.x() - em(self, 2.6), start.y())
        painter.setPen(self._pen(index))
        painter.drawPolyline([start, bend, body])
        painter.setPen(QPen(QColor(colors().text), 1.5))
        painter.setBrush(QColor(colors().card))
        painter.drawEllipse(start, 4.5, 4.5)
        text = self._weight_text(index)
        room = round(bend.x() - start.x()) - 16
        box = QRect(0, 0, min(self.fontMetrics().horizontalAdvance(text) + 10, room), height)
        box.moveCenter(((start + bend) / 2).toPoint())
        painter.fillRect(box, QColor(colors().card))
        draw_fitted(painter, box, _CENTRED, text)

    def _pen(self, index: int) -> QPen:
        if self._weights is None or not self._weights[index]:
            return QPen(QColor(colors().muted), 1)
        weight = float(self._weights[index])
        # Up to 1 the lines are to scale, so that they can be seen to grow.
        share = abs(weight) / max(float(np.abs(self._weights).max()), 1)
        red, green, blue = heat_pixels(np.sign([weight]), 1)[0].tolist()
        pen = QPen(QColor(red, green, blue), 1.2 + 5 * share)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        return pen

    def _paint_body(self, painter: QPainter, centre: QPointF) -> None:
        radius = em(self, 1.05)
        tip = QPointF(self.width() - 2, centre.y())
        painter.setPen(QPen(QColor(colors().text), 2))
        painter.drawLine(QLineF(centre, tip - QPointF(6, 0)))
        painter.setBrush(QColor(colors().window))
        painter.drawEllipse(centre, radius, radius)
        body = QRect(round(centre.x() - radius), round(centre.y() - radius), 2 * radius, 2 * radius)
        painter.drawText(body, _CENTRED, "Σ")
        above = QRect(body.right() + 2, body.top() - 4, self.width() - body.right() - 2, radius)
        draw_fitted(painter, above, _CENTRED, self._output)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colors().text))
        painter.drawPolygon(QPolygonF([tip, tip + QPointF(-11, -5), tip + QPointF(-11, 5)]))
