"""A zoomable heat map of a matrix in factors. Only what is on screen is ever computed."""

import math
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QMargins, QRect, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QPainter,
    QPaintEvent,
    QRegion,
    QResizeEvent,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from hebbpad.app.model.playback.equation import cells_to_show
from hebbpad.app.widgets.base.accessibility import describe
from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.theme import colors, em
from hebbpad.app.widgets.grids.cells import (
    heat_colors,
    paint_pixels,
)
from hebbpad.app.widgets.grids.heat_canvas import HeatCanvas
from hebbpad.core.base.arrays import Floats, Indices
from hebbpad.core.base.grids import Position, Shape, cell_words
from hebbpad.core.base.numbers import number_text
from hebbpad.core.display.views.heatmap import color_limit, tick_label, tick_places
from hebbpad.core.rules.weights import Weights

_LONGEST_NAME = "M" * 6


@guarded
class WeightMap(QWidget):
    """The heat map with its ticks and colour bar. Emits `hovered((row, col) or None)`."""

    hovered = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.weights: Weights | None = None
        self._grid: Shape | None = None
        self._names: tuple[str, ...] = ()
        #: Gives the names of an entry's receiver and sender, for a screen reader.
        self.names_at: Callable[[Position], tuple[str, str]] = self._usual_names_at
        # The whole matrix, sampled. It sets the colour scale at every zoom.
        self._overview: Floats = np.zeros((1, 1))
        self._overview_scale = 1.0, False
        # Whether some weights are larger than the scale goes.
        self._beyond = False
        self._labels: object = None
        self.canvas = HeatCanvas(name)
        self.canvas.setParent(self)
        self._describe(None)
        self.canvas.pointed.connect(self._describe)
        self.canvas.pointed.connect(self.hovered)
        self.canvas.moved.connect(self._render)
        self.setMinimumSize(170, 100)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_weights(
        self, weights: Weights, grid: Shape | None = None, names: tuple[str, ...] = ()
    ) -> None:
        """Show a matrix whose rows and columns are the cells of `grid`, or else are `names`."""
        self.weights = weights
        self._grid = grid
        self._names = names
        rows, cols = weights.shape
        self._overview = weights.block(*self._to_show(range(rows), range(cols)))
        self._overview_scale = color_limit(self._overview, diagonal=grid is not None)
        if weights.shape != self.canvas.shape:
            self.canvas.set_shape(weights.shape)
        self._render()
        self._describe(self.canvas.entry)

    def light(self, index: int | None) -> None:
        """Mark the row and the column of one cell."""
        if index != self.canvas.lit_index:
            self.canvas.lit_index = index
            self.canvas.viewport().update()

    def zoom(self, steps: int | None) -> None:
        """Zoom in or out by some steps, or with None show the whole matrix."""
        self.canvas.zoom(steps)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange):
            self.canvas.follow_theme()
            self._place_canvas()
            self._render()

    def sizeHint(self) -> QSize:
        """As high as a map that fills its width, so that a caption can stand right under it."""
        margins = self._margins()
        side = self.width() - margins.left() - margins.right()
        return QSize(self.minimumWidth(), margins.top() + side + margins.bottom())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_canvas()
        self.updateGeometry()

    def paintEvent(self, event: QPaintEvent) -> None:
        frame = self.canvas.geometry()
        if self.weights is None or frame.contains(event.rect()):
            return
        with QPainter(self) as painter:
            painter.setPen(QColor(colors().faint))
            painter.drawRect(frame.adjusted(-1, -1, 0, 0))
            self._paint_surround(painter, frame, event.region())

    def _paint_surround(self, painter: QPainter, frame: QRect, exposed: QRegion) -> None:
        """Paint what stands round the picture, whose `frame` is given."""
        self._paint_color_bar(painter, frame)
        self._paint_row_labels(painter, frame)
        self._paint_column_labels(painter, frame)

    def _paint_row_labels(self, painter: QPainter, frame: QRect) -> None:
        rows, _ = self.canvas.spans
        line = em(self, 1)
        flags = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        for row in tick_places(rows.start, rows.stop, frame.height() // (line + 4), self._grid):
            middle = frame.top() + int(self.canvas.entry_rect(row, 0).center().y())
            if frame.top() <= middle <= frame.bottom():
                box = QRect(0, middle - line, frame.left() - 4, 2 * line)
                painter.drawText(box, flags, self._label(row))

    def _paint_column_labels(self, painter: QPainter, frame: QRect) -> None:
        """Paint them just above `frame`."""
        _, cols = self.canvas.spans
        line = em(self, 1)
        room_for = frame.width() // self._left_margin()
        for col in tick_places(cols.start, cols.stop, room_for, self._grid):
            middle = frame.left() + int(self.canvas.entry_rect(0, col).center().x())
            if frame.left() <= middle <= frame.right():
                box = QRect(middle - 3 * line, frame.top() - line - 3, 6 * line, line)
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, self._label(col))

    def _paint_color_bar(self, painter: QPainter, frame: QRect) -> None:
        scale = heat_colors(colors())
        flags = Qt.AlignmentFlag
        lowest = number_text(-self.canvas.limit, 2)
        zero = "0"
        highest = ("≥" if self._beyond else "+") + number_text(self.canvas.limit, 2)
        if self._bar_below:
            bar = QRect(frame.left(), frame.bottom() + 8, frame.width(), 10)
            pixels = scale[None]
            words = QRect(bar.left(), bar.bottom() + 2, bar.width(), em(self, 1))
            places = flags.AlignLeft, flags.AlignHCenter, flags.AlignRight
            if 2 * self.fontMetrics().horizontalAdvance(f"{highest}00") > bar.width():
                zero = ""  # since the ends would run into it
        else:
            bar = QRect(frame.right() + 8, frame.top(), 10, frame.height())
            pixels = scale[::-1, None]
            words = QRect(bar.right() + 4, bar.top(), em(self, 4), bar.height())
            places = flags.AlignBottom, flags.AlignVCenter, flags.AlignTop
        paint_pixels(painter, bar, pixels)
        painter.drawRect(bar.adjusted(-1, -1, 0, 0))
        painter.setPen(QColor(colors().muted))
        for place, text in zip(places, (lowest, zero, highest), strict=True):
            painter.drawText(words, place, text)

    @property
    def _bar_below(self) -> bool:
        """Whether the map can be larger with its colour bar below it than beside it."""
        side_if_below = self.height() - em(self, 2) - 24
        side_if_beside = self.width() - self._left_margin() - self._right_margin()
        return side_if_below > side_if_beside

    def _describe(self, entry: Position | None) -> None:
        """Tell a screen reader of the entry at the cursor."""
        if entry is None or self.weights is None:
            describe(self.canvas, "Arrows move, plus and minus zoom, and 0 shows all.")
            return
        receiver, sender = self.names_at(entry)
        weight = number_text(self.weights.entry(*entry), 3, signed=True)
        describe(self.canvas, f"from {sender} to {receiver}: {weight}")

    def _usual_names_at(self, entry: Position) -> tuple[str, str]:
        receiver, sender = (
            cell_words(index, self._grid) if self._grid else self._tick(index) for index in entry
        )
        return receiver, sender

    def _tick(self, index: int) -> str:
        return self._names[index] if self._names else tick_label(index, self._grid)

    def _label(self, index: int) -> str:
        return self.fontMetrics().elidedText(
            self._tick(index), Qt.TextElideMode.ElideRight, self._left_margin() - 4
        )

    def _left_margin(self) -> int:
        width = self.fontMetrics().horizontalAdvance
        if self._names:
            return min(max(map(width, self._names)), width(_LONGEST_NAME)) + 8
        return width(self._tick(self.canvas.shape[0] - 1) if self._grid else "MMM") + 8

    def _right_margin(self) -> int:
        label = "≥" + number_text(self.canvas.limit, 2)
        return max(self.fontMetrics().horizontalAdvance(label), em(self, 1.4)) + 23

    def _margins(self) -> QMargins:
        """Return the room that the labels and the colour bar need round the picture."""
        top = em(self, 1) + 4
        if self._bar_below:
            return QMargins(self._left_margin(), top, em(self, 0.7), em(self, 1) + 20)
        return QMargins(self._left_margin(), top, self._right_margin(), 2)

    def _place_canvas(self) -> None:
        """Make the canvas the largest square within the margins."""
        room = self.rect().marginsRemoved(self._margins())
        side = max(10, min(room.width(), room.height()))
        left = room.left() + (room.width() - side) // 2
        self.canvas.setGeometry(left, room.top() + (room.height() - side) // 3, side, side)

    def _to_show(self, rows: range, cols: range) -> tuple[Indices, Indices]:
        return cells_to_show(rows, self._grid), cells_to_show(cols, self._grid)

    def _render(self) -> None:
        """Work out the entries that are in view, and repaint the labels if they have changed."""
        if self.weights is None:
            return
        canvas = self.canvas
        view = canvas.in_view
        rows = _indices_within(view.top(), view.bottom(), canvas.shape[0])
        cols = _indices_within(view.left(), view.right(), canvas.shape[1])
        shown = self._to_show(rows, cols)
        values = self._overview
        limit, self._beyond = self._overview_scale
        if (len(rows), len(cols)) != canvas.shape:
            values = self.weights.block(*shown)
            self._beyond = self._beyond or bool(np.abs(values).max() > limit)
        canvas.shown = shown
        canvas.show_values(values, (rows, cols), limit)
        labels = view, limit, self._beyond, self._grid, self._names
        if labels != self._labels:
            self._labels = labels
            self._place_canvas()
            self.update()


def _indices_within(low: float, high: float, size: int) -> range:
    """Return the indices below `size` that a view between these ends shows: one at least."""
    start = min(max(math.floor(low), 0), size - 1)
    stop = max(min(math.ceil(high), size), 1)
    return range(start, stop)
