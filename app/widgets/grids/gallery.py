"""Thumbnails with captions, in rows."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QListView,
    QListWidget,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.items import Index
from hebbpad.app.widgets.base.text import draw_fitted, plain_tip
from hebbpad.app.widgets.base.theme import colors, em
from hebbpad.app.widgets.grids.cells import fitted, paint_picture
from hebbpad.core.display.views.picture import Picture


@guarded
class _TileDelegate(QStyledItemDelegate):
    def __init__(self, view: "Gallery") -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        view = self._view
        return QSize(em(view, view.side + 1), em(view, view.side * 0.8 + view.lines + 1))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view = self._view
        box = option.rect
        picture, caption = view.tiles[index.row()]
        room = QRect(box.left() + 4, box.top() + 6, box.width() - 8, em(view, view.side * 0.8))
        paint_picture(painter, fitted(room, picture.values.shape), picture)
        painter.setPen(QColor(colors().text))
        words = box.adjusted(2, room.height() + 9, -2, 0)
        flags = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap
        draw_fitted(painter, words, flags, caption)


@guarded
class Gallery(QListWidget):
    """Tiles about `side` lines of text wide, with captions of `lines` lines."""

    def __init__(self, name: str, side: float, lines: int = 1) -> None:
        super().__init__()
        self.side = side
        self.lines = lines
        self.tiles: Sequence[tuple[Picture, str]] = ()
        self.setAccessibleName(name)
        self.setUniformItemSizes(True)
        self.setViewMode(QListView.ViewMode.IconMode)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setMovement(QListView.Movement.Static)
        self.setItemDelegate(_TileDelegate(self))

    def minimumSizeHint(self) -> QSize:
        tile = em(self, self.side + 1)
        return QSize(tile + self.verticalScrollBar().sizeHint().width() + 10, 60)

    def show_tiles(self, tiles: Sequence[tuple[Picture, str]]) -> None:
        """Show these pictures, each with its caption."""
        if len(tiles) != len(self.tiles):
            self.clear()
            self.addItems([""] * len(tiles))
        self.tiles = tiles
        for index, (_, caption) in enumerate(tiles):
            self.item(index).setText(caption)
            self.item(index).setToolTip(plain_tip(caption))
        self.viewport().update()
