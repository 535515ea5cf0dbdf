"""The heat map of W as its equation: the state along the top, and what comes of it at the side."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QEasingCurve, QMargins, QRect, QRectF, Qt, QVariantAnimation
from PySide6.QtGui import QColor, QPainter, QPen, QRegion

from hebbpad.app.model.playback.equation import Equation
from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.text import draw_fitted
from hebbpad.app.widgets.base.theme import colors, em
from hebbpad.app.widgets.grids.cells import (
    SELECTED_COLOR,
    heat_pixels,
    paint_border,
    paint_numbers,
    paint_pixels,
    paint_strip,
)
from hebbpad.app.widgets.grids.weight_map import WeightMap
from hebbpad.core.base.arrays import Cells, Floats
from hebbpad.core.display.views.heatmap import NEGATIVE_COLOR, POSITIVE_COLOR
from hebbpad.core.rules.weights import Weights

JOINING_SECONDS = 1.1

_GAP = 5
# Of the time of joining: the outer product grows to the size of W, and then sinks into it.
_GROWING_SHARE = 0.55
_FIRST_SIZE = 0.3
# The outer product's ±1 is drawn in tints, since the full colours would glare.
_PRODUCT_LIMIT = 1.5
_CENTRED = Qt.AlignmentFlag.AlignCenter
_SMOOTH = QEasingCurve(QEasingCurve.Type.InOutCubic)


@dataclass(frozen=True, eq=False)
class _AddedProduct:
    """An outer product t xᵀ on its way into W, with the pictures of it and the old W."""

    pattern: Cells | Floats
    target: Cells | Floats
    words: str
    product: NDArray[np.uint8]
    before: NDArray[np.uint8]


@guarded
class EquationMap(WeightMap):
    """A `WeightMap` with x above it, and W x and y beside it.

    equation: what is shown round the matrix, or None for nothing.
    outlined: the row of the cell that is being explained.
    """

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.equation: Equation | None = None
        self.outlined: int | None = None
        self.added_product: _AddedProduct | None = None
        self._has_bias = False
        self._clock = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self._clock.setDuration(round(1000 * JOINING_SECONDS))
        self._clock.valueChanged.connect(self.canvas.viewport().update)
        self._clock.finished.connect(self.stop_joining)
        self.canvas.overlay = self._paint_overlay
        self.canvas.moved.connect(self.stop_joining)

    def show_equation(
        self, equation: Equation | None, outlined: int | None, has_bias: bool
    ) -> None:
        """Show this moment of a recall round the matrix, and outline one cell's row."""
        old_titles = self._titles()
        old_overlay = self._overlay_state()
        self.equation = equation
        self.outlined = outlined
        self._has_bias = has_bias
        self.update(self.rect() if self._titles() != old_titles else self._strips_region())
        if self._overlay_state() != old_overlay:
            self.canvas.viewport().update()

    def join(
        self,
        before: Weights,
        pattern: Cells | Floats,
        name: str,
        target: Cells | Floats | None = None,
    ) -> None:
        """Show a pattern times its `target`, or itself, joining the weights of `before`."""
        rows, cols = self.canvas.shown
        words = f"{name} times itself joins W" if target is None else f"t xᵀ of {name} joins W"
        target = pattern if target is None else target
        outer = np.outer(target[rows], pattern[cols]).astype(np.float64)
        product = heat_pixels(outer, _PRODUCT_LIMIT * _largest(outer))
        old = heat_pixels(before.block(rows, cols), self.canvas.limit)
        self.added_product = _AddedProduct(pattern, target, words, product, old)
        self._clock.stop()
        self._clock.start()
        self.update()

    def stop_joining(self) -> None:
        """Show the weights as they are now."""
        if self.added_product:
            self.added_product = None
            self._clock.stop()
            self.update()
            self.canvas.viewport().update()

    # The layout

    @property
    def _bar_below(self) -> bool:
        return True

    @property
    def _names_cells(self) -> bool:
        """Whether it is zoomed in so far that the rows and columns are worth naming."""
        rows, _ = self.canvas.spans
        return len(rows) < min(self.canvas.shape[0], 30)

    def _margins(self) -> QMargins:
        left = self._left_margin() if self._names_cells else 1
        top = em(self, 1.2) + self._strip_width() + _GAP
        right = self._bars_width() + self._result_width() + 2 * _GAP + 1
        return QMargins(left, top, right, em(self, 1) + 20)

    def _strip_width(self) -> int:
        return em(self, 0.85)

    def _result_width(self) -> int:
        return self._strip_width()

    def _bars_width(self) -> int:
        return max(em(self, 2.6), self.width() // 10)

    def state_rect(self) -> QRect:
        """Return the strip in which x is shown."""
        frame = self.canvas.geometry()
        width = self._strip_width()
        return QRect(frame.left(), frame.top() - _GAP - width, frame.width(), width)

    def bars_rect(self) -> QRect:
        """Return the strip in which the net inputs are shown."""
        frame = self.canvas.geometry()
        return QRect(frame.right() + _GAP + 1, frame.top(), self._bars_width(), frame.height())

    def result_rect(self) -> QRect:
        """Return the strip in which y is shown."""
        bars = self.bars_rect()
        return QRect(bars.right() + _GAP + 1, bars.top(), self._result_width(), bars.height())

    def _strips_region(self) -> QRegion:
        return QRegion(self.state_rect()) + self.bars_rect() + self.result_rect()

    # Painting

    def _titles(self) -> tuple[str, str, str]:
        """The words above the state, the net inputs and the result."""
        if self.added_product:
            return self.added_product.words, "", ""
        if self.equation is None:
            return "", "", ""
        return self._state_title(), "Wx+b" if self._has_bias else "W x", "y"

    def _state_title(self) -> str:
        assert self.equation
        is_cue = self.equation.sweep == 1 and self.equation.row is None
        return (
            "x: the cue, cell by cell" if is_cue else f"x: the state in sweep {self.equation.sweep}"
        )

    def _overlay_state(self) -> tuple[object, ...]:
        equation = self.equation
        if not equation:
            return ()
        return equation.summed, equation.result is None, equation.row, self.outlined

    def _paint_surround(self, painter: QPainter, frame: QRect, exposed: QRegion) -> None:
        if not exposed.subtracted(self._strips_region() + frame).isEmpty():
            self._paint_words(painter, frame)
        rows, cols = self.canvas.shown
        if self.added_product:
            self._paint_state(painter, self.added_product.pattern[cols])
            self._paint_beside(painter, self.added_product.target[rows], self.bars_rect().left())
        elif self.equation and len(self.equation.state) == self.canvas.shape[1]:
            self._paint_state(painter, self.equation.state[cols])
            self._paint_nets(painter, self.equation)
            result = self.equation.result
            cells = np.zeros(len(rows), np.int16) if result is None else result[rows]
            self._paint_beside(painter, cells, self.result_rect().left())

    def _paint_words(self, painter: QPainter, frame: QRect) -> None:
        self._paint_color_bar(painter, frame)
        line = em(self, 1.1)
        state, nets, result = self._titles()
        above = self.state_rect()
        if self._names_cells:
            self._paint_row_labels(painter, frame)
            self._paint_column_labels(painter, above)
            state = ""
        painter.setPen(QColor(colors().text))
        room = QRect(above.left(), above.top() - line - 1, above.width(), line)
        draw_fitted(painter, room, _CENTRED, state)
        for strip, words in ((self.bars_rect(), nets), (self.result_rect(), result)):
            room = QRect(strip.left() - 3, strip.top() - line - 2, strip.width() + 6, line)
            draw_fitted(painter, room, _CENTRED, words)

    def _picture_rect(self) -> QRectF:
        return self.canvas.picture_rect.translated(self.canvas.pos())

    def _paint_state(self, painter: QPainter, cells: Cells | Floats) -> None:
        strip = self.state_rect()
        whole = self._picture_rect()
        box = QRectF(whole.left(), strip.top(), whole.width(), strip.height())
        _paint_values(painter, strip, box, cells[None])

    def _paint_beside(self, painter: QPainter, cells: Cells | Floats, left: int) -> None:
        strip = self.result_rect()
        strip.moveLeft(left)
        whole = self._picture_rect()
        box = QRectF(left, whole.top(), strip.width(), whole.height())
        _paint_values(painter, strip, box, cells[:, None])

    def _paint_nets(self, painter: QPainter, equation: Equation) -> None:
        strip = self.bars_rect()
        whole = self._picture_rect()
        rows, _ = self.canvas.shown
        middle = strip.left() + strip.width() / 2
        lengths = (equation.nets[rows] / equation.reach).clip(-1, 1) * (strip.width() / 2 - 1)
        height = whole.height() / len(rows)
        inset = 1 if height > 6 else 0
        bars: dict[bool, list[QRectF]] = {True: [], False: []}
        for place, length in enumerate(lengths.tolist()):
            top = whole.top() + place * height + inset
            bars[length > 0].append(
                QRectF(middle + min(length, 0), top, abs(length), height - 2 * inset)
            )
        painter.save()
        painter.setClipRect(strip)
        painter.fillRect(strip, QColor(colors().window))
        painter.setPen(Qt.PenStyle.NoPen)
        for pushes_dark, rects in bars.items():
            painter.setBrush(QColor(POSITIVE_COLOR if pushes_dark else NEGATIVE_COLOR))
            painter.drawRects(rects)
        painter.fillRect(QRectF(middle - 0.5, strip.top(), 1, strip.height()), colors().muted)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if (row := self._marked_row(painter)) is not None:
            top = row.top() + self.canvas.y()
            painter.drawRect(QRectF(strip.left() + 1, top, strip.width() - 2, row.height()))
        painter.restore()

    def _marked_row(self, painter: QPainter) -> QRectF | None:
        """Give the row that has its turn or is explained, and choose the pen to outline it."""
        turn = self.equation.row if self.equation else None
        index = self.outlined if turn is None else turn
        painter.setPen(QPen(QColor(SELECTED_COLOR), 2.5))
        return None if index is None else self.canvas.row_rect(index)

    def _paint_overlay(self, painter: QPainter) -> None:
        if self.added_product:
            self._paint_added_product(painter, self.added_product, self._clock.currentValue())
            return
        if self.equation is None:
            return
        whole = self.canvas.picture_rect
        dimmer = QColor(colors().card)
        dimmer.setAlphaF(0.62)
        row = self._marked_row(painter)
        if self.equation.result is None and self.equation.summed:
            self._paint_sum_so_far(painter, self.equation.summed, dimmer)
        elif self.equation.row is not None and row:
            dimmer.setAlphaF(0.4)
            painter.fillRect(QRectF(whole.topLeft(), row.topRight()), dimmer)
            painter.fillRect(QRectF(row.bottomLeft(), whole.bottomRight()), dimmer)
        if row:
            painter.drawRect(row)

    def _paint_sum_so_far(self, painter: QPainter, summed: int, dimmer: QColor) -> None:
        """Dim the columns that the sum has yet to cross, behind a line."""
        whole = self.canvas.picture_rect
        edge = self.canvas.entry_rect(0, summed).left()
        painter.fillRect(QRectF(edge, whole.top(), whole.right() - edge, whole.height()), dimmer)
        painter.fillRect(QRectF(edge - 1.5, whole.top(), 3, whole.height()), QColor(SELECTED_COLOR))

    def _paint_added_product(
        self, painter: QPainter, added_product: _AddedProduct, share: float
    ) -> None:
        whole = self.canvas.picture_rect
        growth = _SMOOTH.valueForProgress(min(share / _GROWING_SHARE, 1))
        sunk = _SMOOTH.valueForProgress(max(share - _GROWING_SHARE, 0) / (1 - _GROWING_SHARE))
        if growth < 1:
            paint_pixels(painter, whole, added_product.before)
        size = whole.size() * (_FIRST_SIZE + (1 - _FIRST_SIZE) * growth)
        product = QRectF(whole.right() - size.width(), whole.top(), size.width(), size.height())
        painter.setOpacity(1 - sunk)
        paint_pixels(painter, product, added_product.product)
        painter.setPen(QPen(QColor(SELECTED_COLOR), 3))
        painter.drawRect(product)
        painter.setOpacity(1)


def _largest(values: Cells | Floats) -> float:
    return float(np.abs(values).max()) or 1.0


def _paint_values(painter: QPainter, strip: QRect, box: QRectF, values: Cells | Floats) -> None:
    """Paint cells as dark and white, and real numbers in the tints of their signs."""
    if values.dtype.kind != "f":
        paint_strip(painter, strip, box, values.astype(np.int16, copy=False))
        return
    rows, cols = values.shape
    limit = _PRODUCT_LIMIT * _largest(values)
    first = QRectF(box.left(), box.top(), box.width() / cols, box.height() / rows)
    painter.save()
    painter.setClipRect(strip)
    paint_pixels(painter, box, heat_pixels(values, limit))
    paint_numbers(painter, first, values, limit)
    paint_border(painter, strip)
    painter.restore()
