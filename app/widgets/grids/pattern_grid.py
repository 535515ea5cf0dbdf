"""A grid of cells to look at, point at and paint on, by mouse or keyboard."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRect, QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QAccessible,
    QColor,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from hebbpad.app.widgets.base.accessibility import describe
from hebbpad.app.widgets.base.drag import Drag
from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.snapshot import is_being_pictured
from hebbpad.app.widgets.base.text import draw_fitted
from hebbpad.app.widgets.base.theme import colors
from hebbpad.app.widgets.grids.cells import (
    SELECTED_COLOR,
    SMALLEST_MARKED,
    cell_rect,
    fitted,
    paint_picture,
)
from hebbpad.app.widgets.grids.spoken import spoken_cell, spoken_grid
from hebbpad.core.base.arrays import Mask
from hebbpad.core.base.grids import Position
from hebbpad.core.display.views.picture import Picture

ARROWS: dict[int, Position] = {
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
}
_PROMPT_COLOR = "#565f6e"
_KEYS = "Arrows move, and Return reads the whole grid."
_MOST_READ_UNASKED = 100


@dataclass(eq=False)
class Stroke(Drag):
    """One press and drag. The receiver notes in `value` what the stroke paints."""

    erasing: bool
    start: Position
    value: bool | None = None

    def paints_dark(self, dark: Mask) -> bool:
        """Return whether the stroke paints dark, on a grid whose `dark` cells are given.

        A click inverts its cell, but a drag paints even where it starts on a dark one.
        """
        if self.value is None:
            self.value = not dark[self.start]
        return not self.erasing and (self.value or self.has_moved)


@guarded
class PatternGrid(QWidget):
    """Shows a `Picture`. It takes the mouse and the keys if it has a `help_text`.

    Emits `stroked(stroke, cells)` for each stretch of a stroke, `hovered(cell or None)`,
    `refitted()` when its holder has given it a new size, and `keyboard_used()` when the user
    takes to the keys or leaves them.
    """

    stroked = Signal(object, object)
    hovered = Signal(object)
    refitted = Signal()
    keyboard_used = Signal()

    def __init__(self, name: str, help_text: str = "") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._help_text = help_text
        self.picture = Picture(-np.ones((6, 5), np.int16))
        self.lit: Sequence[Position] = ()
        self.selected: Position | None = None
        self.tinted = False
        #: Words to show while every cell is white.
        self.prompt = ""
        self._cursor: Position = (0, 0)
        self.is_used_by_keyboard = False
        self._hover: Position | None = None
        self._stroke: Stroke | None = None
        self._last = QPointF()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setEnabled(bool(help_text))
        if help_text:
            self.setMouseTracking(True)
            self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            self.setCursor(Qt.CursorShape.PointingHandCursor)
            self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self._describe()

    @property
    def shape(self) -> tuple[int, ...]:
        return self.picture.values.shape

    @property
    def has_room_for_marks(self) -> bool:
        return self.width() / self.shape[1] >= SMALLEST_MARKED

    def show_picture(self, picture: Picture, selected: Position | None = None) -> None:
        """Show `picture`, with an outline around the `selected` cell."""
        if selected == self.selected and picture.looks_like(self.picture):
            return
        reshaped = picture.values.shape != self.shape
        stale = self._stale_part(picture) if selected == self.selected else self.rect()
        self.picture = picture
        self.selected = selected
        if reshaped:
            self._cursor = 0, 0
            self._end_stroke()
            self._hover = None
            self.lit = ()
            holder = self.parentWidget()
            if isinstance(holder, GridHolder):
                holder.fit()
        self._describe()
        self.update(stale)

    def _stale_part(self, picture: Picture) -> QRect:
        """The part to repaint for a new `picture`. Most clicks change one cell of a large grid."""
        changed = self.picture.changed_cells(picture)
        # A prompt comes and goes with the first dark cell.
        is_blank = min(self.picture.values.max(), picture.values.max()) < 0
        if changed is None or is_blank or not changed.any():
            return self.rect()
        rows, cols = np.nonzero(changed)
        first = cell_rect(self.rect(), self.shape, int(rows[0]), int(cols.min()))
        last = cell_rect(self.rect(), self.shape, int(rows[-1]), int(cols.max()))
        return first.united(last).toAlignedRect().adjusted(-2, -2, 2, 2)

    def light(self, cells: Sequence[Position]) -> None:
        """Outline these cells, in place of those that were lit."""
        if cells != self.lit:
            self.lit = cells
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_picture(painter, self.rect(), self.picture, self.tinted, event.rect())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.prompt and self.picture.values.max() < 0 and not is_being_pictured(self):
                self._paint_prompt(painter)
            for cell in filter(None, (self.selected, *self.lit)):
                self._outline(painter, cell)
            if self.hasFocus() and self.is_used_by_keyboard:
                self._outline(painter, self._cursor, Qt.PenStyle.DotLine)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._use_keyboard(False)
        start = self._cell_at(event.position())
        if start is None:
            return
        self._stroke = Stroke(event.button() == Qt.MouseButton.RightButton, start)
        self._last = event.position()
        self._stroke_to(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._stroke:
            self._stroke_to(event.position())
        self._point_at(None if self._stroke else self._cell_at(event.position()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.position() != self._last:
            self._stroke_to(event.position())
        self._end_stroke()

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def focusInEvent(self, event: QFocusEvent) -> None:
        by_tab = Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason
        self._use_keyboard(event.reason() in by_tab)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._point_at(None)
        self._use_keyboard(False)
        # Later, or a screen reader would say the help once more on the way out.
        QTimer.singleShot(0, self, self._describe)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            # Emptied first, or a second press would change nothing, and so say nothing.
            self.setAccessibleDescription("")
            describe(self, spoken_grid(self.picture))
            return
        if key in ARROWS:
            row, col = np.clip(np.add(self._cursor, ARROWS[key]), 0, np.subtract(self.shape, 1))
            self._cursor = int(row), int(col)
        elif key in (Qt.Key.Key_Space, Qt.Key.Key_Backspace):
            stroke = Stroke(erasing=key == Qt.Key.Key_Backspace, start=self._cursor)
            self.stroked.emit(stroke, [self._cursor])
        else:
            super().keyPressEvent(event)
            return
        self._use_keyboard(True)
        self._point_at(self._cursor)
        self._describe()
        self.update()

    def _use_keyboard(self, by_keyboard: bool) -> None:
        """The cursor is shown only to those who use it."""
        if by_keyboard != self.is_used_by_keyboard:
            self.is_used_by_keyboard = by_keyboard
            self.keyboard_used.emit()
            self.update()

    def _describe(self) -> None:
        """Tell a screen reader of the cell at the cursor, or of all cells if there is no cursor."""
        if not self._help_text:
            if QAccessible.isActive() and self.picture.values.size <= _MOST_READ_UNASKED:
                describe(self, spoken_grid(self.picture))
        elif self.picture.values.dtype.kind != "f":
            # The greys of a sum that is under way would only be chatter.
            cell = spoken_cell(self.picture, self._cursor)
            describe(self, cell if self.hasFocus() else f"{cell}. {self._help_text}. {_KEYS}")

    def _end_stroke(self) -> None:
        if self._stroke:
            self._stroke.has_ended = True
        self._stroke = None

    def _stroke_to(self, position: QPointF) -> None:
        """Report every cell on the line from the last position, however fast the mouse moved."""
        way = position - self._last
        # Three points to a cell's width.
        count = int(3 * way.manhattanLength() * self.shape[1] / self.width()) + 1
        touched = [self._cell_at(self._last + way * (step / count)) for step in range(count + 1)]
        cells = [cell for cell in dict.fromkeys(touched) if cell is not None]
        self._last = position
        if cells and self._stroke:
            self._cursor = cells[-1]
            self._stroke.has_moved |= cells != [self._stroke.start]
            self.stroked.emit(self._stroke, cells)

    def _cell_at(self, point: QPointF) -> Position | None:
        if not (0 <= point.x() < self.width() and 0 <= point.y() < self.height()):
            return None
        row = int(point.y() * self.shape[0] / self.height())
        col = int(point.x() * self.shape[1] / self.width())
        return row, col

    def _point_at(self, cell: Position | None) -> None:
        if cell != self._hover:
            self._hover = cell
            self.hovered.emit(cell)

    def _paint_prompt(self, painter: QPainter) -> None:
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        room = self.rect().adjusted(8, 4, -8, -4)
        backing = painter.boundingRect(room, flags, self.prompt).adjusted(-4, -4, 4, 4)
        painter.fillRect(backing.intersected(room), colors().paper)
        painter.setPen(QColor(_PROMPT_COLOR))
        draw_fitted(painter, room, flags, self.prompt)

    def _outline(
        self, painter: QPainter, cell: Position, line: Qt.PenStyle = Qt.PenStyle.SolidLine
    ) -> None:
        box = cell_rect(self.rect(), self.shape, *cell)
        # A small cell is outlined from outside, or the line would hide it.
        inset = 1.5 if box.width() > 12 else -2
        painter.setPen(QPen(QColor(SELECTED_COLOR), 3 if inset > 0 else 2, line))
        painter.drawRect(box.adjusted(inset, inset, -inset, -inset))


@guarded
class GridHolder(QWidget):
    """Keeps a grid as large as fits, with square cells of the size that its `linked_grids` have."""

    def __init__(self, grid: PatternGrid, least: int = 90) -> None:
        super().__init__()
        self._grid = grid
        self.linked_grids: Sequence[GridHolder] = (self,)
        grid.setParent(self)
        self.setMinimumSize(least, least)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def fit(self) -> None:
        """Give this grid and the visible linked ones the largest size that fits them all."""
        beside = [each for each in self.linked_grids if each is self or each.isVisible()]
        width = min(each.width() for each in beside)
        height = min(each.height() for each in beside)
        room = QRect(0, 0, width, height)
        for each in beside:
            room.moveTo((each.width() - room.width()) // 2, (each.height() - room.height()) // 2)
            each._grid.setGeometry(fitted(room, each._grid.shape))
            each._grid.refitted.emit()
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        """As high as a grid that fills its width, so that a caption can stand right under it."""
        rows, cols = self._grid.shape
        return QSize(self.minimumWidth(), self.width() * rows // cols)

    def showEvent(self, event: QShowEvent) -> None:
        self.fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit()
