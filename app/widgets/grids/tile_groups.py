"""Two groups of pictures to choose from, one above the other, as large as there is room for."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractListModel, QEvent, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import (
    QFrame,
    QListView,
    QSizePolicy,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.items import Index, Role
from hebbpad.app.widgets.base.layout import GAP, column, holding, row
from hebbpad.app.widgets.base.text import Caption, draw_fitted, label, plain_tip
from hebbpad.app.widgets.base.theme import colors, em
from hebbpad.app.widgets.grids.cells import fitted, paint_thumbnail
from hebbpad.core.base.arrays import Cells

# The limits on a tile's width, and the height of its words, in lines of text.
_NARROWEST = 4.4
_NARROWEST_IF_FINE = 5.5
_WIDEST = 13
_WORDS = 2.3
# A grid with more cells than this to a side needs a larger tile.
_FINE = 16
# The pixels around a tile's frame, and from the frame to the picture in it.
_MARGIN = 7
_FRAME = 5


class Tile(NamedTuple):
    """A `grid` in a frame of some `color`, over its `name` and a `figure`.

    color: without one the frame is dashed and the picture is faint.
    details: the tooltip, and what a screen reader says.
    """

    grid: Cells
    color: str
    name: str
    figure: str
    details: str


@guarded
class _Model(QAbstractListModel):
    tiles: Sequence[Tile] = ()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.tiles)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        details = self.tiles[index.row()].details
        if role == Role.ToolTipRole:
            return plain_tip(details)
        return details if role == Role.DisplayRole else None


@guarded
class _Delegate(QStyledItemDelegate):
    def __init__(self, view: "TileList") -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._view.gridSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        tile = self._view.tiles[index.row()]
        painter.save()
        painter.setPen(Qt.PenStyle.NoPen)
        has_focus = option.state & QStyle.StateFlag.State_HasFocus
        if has_focus:
            painter.setPen(QPen(QColor(colors().accent), 2))
        if has_focus or option.state & QStyle.StateFlag.State_MouseOver:
            painter.setBrush(QColor(colors().tint))
            painter.drawRoundedRect(option.rect.adjusted(1, 1, -1, -1), 5, 5)
        inset = _MARGIN + _FRAME
        room = option.rect.adjusted(inset, inset - 2, -inset, -_FRAME - em(self._view, _WORDS))
        picture = fitted(room, tile.grid.shape)
        self._paint_picture(painter, picture, tile)
        top = picture.bottom() + _FRAME + 2
        line = QRect(option.rect.left() + 2, top, option.rect.width() - 4, em(self._view, 1))
        painter.setFont(self._view.font())
        for words, color in ((tile.name, colors().text), (tile.figure, colors().muted)):
            painter.setPen(QColor(color))
            draw_fitted(painter, line, Qt.AlignmentFlag.AlignCenter, words)
            line.translate(0, line.height())
        painter.restore()

    def _paint_picture(self, painter: QPainter, picture: QRect, tile: Tile) -> None:
        if tile.color:
            painter.setPen(QColor(tile.color).darker(125))
            painter.setBrush(QColor(tile.color))
        else:
            painter.setPen(QPen(QColor(colors().muted), 1, Qt.PenStyle.DashLine))
            painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(picture.adjusted(-_FRAME, -_FRAME, _FRAME - 1, _FRAME - 1))
        paint_thumbnail(painter, picture, tile.grid)
        if not tile.color:
            veil = QColor(colors().card)
            veil.setAlpha(140)
            painter.fillRect(picture, veil)


@guarded
class TileList(QListView):
    """Tiles in rows, with a `title_line` to stand above them.

    Emits `pointed(tile or None)` for the tile under the pointer or the keyboard's cursor.
    """

    pointed = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__(uniformItemSizes=True)
        self.heading = label(role="heading")
        self.note = Caption()
        self.title_line = holding(row(self.heading, (self.note, 1), gap=GAP))
        self._model = _Model(self)
        self.setAccessibleName(name)
        self.setMouseTracking(True)
        self.entered.connect(lambda index: self.pointed.emit(self.tiles[index.row()]))
        self.viewportEntered.connect(lambda: self.pointed.emit(None))
        self.setModel(self._model)
        self.setItemDelegate(_Delegate(self))
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.viewport().setAutoFillBackground(False)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    @property
    def tiles(self) -> Sequence[Tile]:
        return self._model.tiles

    @property
    def current(self) -> Tile | None:
        """The tile under the keyboard's cursor."""
        index = self.currentIndex()
        return self.tiles[index.row()] if index.isValid() else None

    def show_tiles(self, tiles: Sequence[Tile]) -> None:
        """Show these tiles in place of the old ones."""
        self._model.beginResetModel()
        self._model.tiles = tiles
        self._model.endResetModel()

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        self.pointed.emit(self.current)

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(None)


@guarded
class TileGroups(QWidget):
    """The lists `top` and `bottom`, whose tiles are equally large.

    If the smallest tiles do not all fit, the lists scroll.
    """

    def __init__(self, top: str, bottom: str) -> None:
        super().__init__()
        self.top = TileList(top)
        self.bottom = TileList(bottom)
        self.bottom.title_line.setContentsMargins(0, GAP, 0, 0)
        upper_group = self.top.title_line, (self.top, 99)
        self.setLayout(column(*upper_group, self.bottom.title_line, (self.bottom, 1), gap=0))

    def show_tiles(self, top: Sequence[Tile], bottom: Sequence[Tile]) -> None:
        """Show these tiles in the two lists."""
        self.top.show_tiles(top)
        self.bottom.show_tiles(bottom)
        self._fit()

    def minimumSizeHint(self) -> QSize:
        return QSize(em(self, 3.4 * _NARROWEST), em(self, 10))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        """A line parts the two groups."""
        y = self.bottom.title_line.y() + 1
        with QPainter(self) as painter:
            painter.setPen(QColor(colors().border))
            painter.drawLine(0, y, self.width(), y)

    @property
    def _shape(self) -> tuple[int, ...]:
        tiles = self.top.tiles or self.bottom.tiles
        return tiles[0].grid.shape if tiles else (1, 1)

    def _fit(self) -> None:
        # Qt keeps room for the scroll bar when it wraps, whether that is shown or not.
        width = self.width() - self.bottom.verticalScrollBar().sizeHint().width() - 2
        # Before its first layout the widget may have no width at all.
        width = max(width, em(self, _NARROWEST))
        titles = sum(each.title_line.sizeHint().height() for each in (self.top, self.bottom))
        height = self.height() - titles - 4
        narrowest = _NARROWEST_IF_FINE if max(self._shape) > _FINE else _NARROWEST
        most = max(width // em(self, narrowest), 1)
        fewest = min(max(math.ceil(width / em(self, _WIDEST)), 1), most)
        for across in range(fewest, most + 1):
            lowest, highest = self._tile_heights(width // across)
            top_rows = math.ceil(len(self.top.tiles) / across)
            bottom_rows = max(math.ceil(len(self.bottom.tiles) / across), 1)
            tile_height = min(max(height // (top_rows + bottom_rows), lowest), highest)
            rows_in_view = height // tile_height
            if top_rows + bottom_rows <= rows_in_view:
                break
        top_rows = min(top_rows, max(rows_in_view - bottom_rows, rows_in_view // 2, 1))
        self.top.setMaximumHeight(top_rows * tile_height + 2)
        for each in (self.top, self.bottom):
            each.setGridSize(QSize(width // across, tile_height))
            each.verticalScrollBar().setSingleStep(tile_height // 2)

    def _tile_heights(self, width: int) -> tuple[int, int]:
        """The least height of a tile of this `width`, and that at which its picture fills it."""
        rows, cols = self._shape
        inset = _MARGIN + _FRAME
        room = width - 2 * inset
        filling = round(room * rows / cols)
        around = inset + _FRAME + em(self, _WORDS)
        return min(filling, round(0.9 * room)) + around, filling + around
