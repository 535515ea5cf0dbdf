"""The heat map of an associator's W, whose rows and columns stand for different cells."""

from PySide6.QtCore import QMargins, QRect, QSize, Qt
from PySide6.QtGui import QPainter

from hebbpad.app.model.playback.equation import cells_to_show
from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.text import draw_fitted
from hebbpad.app.widgets.base.theme import em
from hebbpad.app.widgets.grids.equation_map import EquationMap
from hebbpad.core.base.arrays import Indices
from hebbpad.core.base.grids import Shape

_MOST_NUMBERED = 8
# However long and thin W is, its picture is at most so many times as long as it is wide.
_MOST_OBLONG = 2
_ENTRY_LINES = 4.5


@guarded
class PairMap(EquationMap):
    """An `EquationMap` that need not be square. A small one has its numbers in the strips too.

    grids: those of the inputs and of the targets, each None for vectors.
    column_names: those of the inputs, if they have any.
    """

    def __init__(self, name: str) -> None:
        self.grids: tuple[Shape | None, Shape | None] = None, None
        self.column_names: tuple[str, ...] = ()
        super().__init__(name)

    def sizeHint(self) -> QSize:
        margins = self._margins()
        width = self.width() - margins.left() - margins.right()
        height = self._canvas_size(QSize(width, width)).height()
        return QSize(self.minimumWidth(), margins.top() + height + margins.bottom())

    @property
    def _is_numbered(self) -> bool:
        return max(self.canvas.shape) <= _MOST_NUMBERED

    @property
    def _names_cells(self) -> bool:
        return False

    def _strip_width(self) -> int:
        return em(self, 1.4) if self._is_numbered else super()._strip_width()

    def _result_width(self) -> int:
        return em(self, 2.8) if self._is_numbered else super()._result_width()

    def _margins(self) -> QMargins:
        return super()._margins() + QMargins(em(self, 1) if self._is_numbered else 0, 0, 0, 0)

    def _canvas_size(self, room: QSize) -> QSize:
        rows, cols = self.canvas.shape
        if self._is_numbered:
            # Numbers need width, and not height.
            wanted = QSize(em(self, _ENTRY_LINES) * max(cols, 2), em(self, _ENTRY_LINES / 2) * rows)
            return wanted.boundedTo(room).expandedTo(QSize(10, 10))
        proportions = QSize(max(_MOST_OBLONG * cols, rows), max(_MOST_OBLONG * rows, cols))
        fitting = proportions.scaled(room, Qt.AspectRatioMode.KeepAspectRatio)
        return fitting.expandedTo(QSize(10, 10))

    def _place_canvas(self) -> None:
        room = self.rect().marginsRemoved(self._margins())
        size = self._canvas_size(room.size())
        left = room.left() + (room.width() - size.width()) // 2
        self.canvas.setGeometry(left, room.top(), size.width(), size.height())
        self.updateGeometry()

    def _to_show(self, rows: range, cols: range) -> tuple[Indices, Indices]:
        inputs, targets = self.grids
        return cells_to_show(rows, targets), cells_to_show(cols, inputs)

    @property
    def _names_columns(self) -> bool:
        return bool(self.column_names) and self._is_numbered and not self.added_product

    def _state_title(self) -> str:
        return "" if self._names_columns else "x: the input, cell by cell"

    def _paint_words(self, painter: QPainter, frame: QRect) -> None:
        super()._paint_words(painter, frame)
        if not self._names_columns:
            return
        line = em(self, 1.1)
        if self.equation:
            beside = self.state_rect().translated(-frame.width() - 5, 0)
            painter.drawText(
                beside, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, "x"
            )
        top = self.state_rect().top() - line - 1
        for col in self.canvas.spans[1]:
            entry = self.canvas.entry_rect(0, col).toRect()
            box = QRect(frame.left() + entry.left(), top, entry.width(), line)
            draw_fitted(painter, box, Qt.AlignmentFlag.AlignCenter, self.column_names[col])
