"""The rows of the list of stored patterns: what each holds, and how it looks."""

from typing import Any

from PySide6.QtCore import (
    QAbstractListModel,
    QModelIndex,
    QRect,
    QSize,
    Qt,
)
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from hebbpad.app.model import edits
from hebbpad.app.model.art import grid_of
from hebbpad.app.model.memory.stored_memory import StoredMemory
from hebbpad.app.state.document import Document
from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.items import Index, Role
from hebbpad.app.widgets.base.text import draw_fitted, plain_tip
from hebbpad.app.widgets.base.theme import colors, em
from hebbpad.app.widgets.controls.fields import outline_tick_box
from hebbpad.app.widgets.grids.cells import paint_thumbnail
from hebbpad.core.display.text.sentences import quoted, stability_sentence
from hebbpad.core.pad.fields import Pad


@guarded
class StoredModel(QAbstractListModel):
    """A row for each pattern. While `is_answer_hidden`, none says whether it is stable."""

    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent)
        self._document = document
        self.pad = document.pad
        self.is_answer_hidden = False
        self.stored: StoredMemory | None = None

    def show(self, pad: Pad, stored: StoredMemory | None) -> None:
        """Take the pad's patterns and their memory. `stored` is None while it is worked out."""
        old = len(self.pad.patterns)
        new = len(pad.patterns)
        if new > old:
            self.beginInsertRows(QModelIndex(), old, new - 1)
        elif new < old:
            self.beginRemoveRows(QModelIndex(), new, old - 1)
        self.pad = pad
        self.stored = stored
        if new > old:
            self.endInsertRows()
        elif new < old:
            self.endRemoveRows()

    def status(self, index: int) -> tuple[str, str]:
        """Give what is known of a pattern, in words, and the colour of those."""
        theme = colors()
        if not self.pad.patterns[index].enabled:
            return "switched off", theme.muted
        if self.stored is None or self.is_answer_hidden:
            return "?" if self.is_answer_hidden else "…", theme.muted
        place = self.stored.places[index]
        presented = self.stored.memory.presented
        if presented is not None and place >= presented:
            return "not added yet", theme.muted
        words = _stability_words(self.stored, place)
        if self.stored.memory.correct[place]:
            return f"✓ {words}", theme.good
        return f"✗ {words}", theme.bad

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent and parent.isValid() else len(self.pad.patterns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        flag = Qt.ItemFlag
        if not index.isValid():
            return flag.ItemIsDropEnabled
        return (
            flag.ItemIsEnabled
            | flag.ItemIsSelectable
            | flag.ItemIsEditable
            | flag.ItemIsUserCheckable
            | flag.ItemIsDragEnabled
        )

    def supportedDropActions(self) -> Qt.DropAction:
        return Qt.DropAction.MoveAction

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        pattern = self.pad.patterns[index.row()]
        if role in (Role.DisplayRole, Role.EditRole):
            return pattern.name
        if role == Role.CheckStateRole:
            return Qt.CheckState.Checked if pattern.enabled else Qt.CheckState.Unchecked
        if role == Role.AccessibleDescriptionRole:
            return self.status(index.row())[0]
        if (
            role == Role.ToolTipRole
            and self.stored
            and pattern.enabled
            and not self.is_answer_hidden
        ):
            place = self.stored.places[index.row()]
            return plain_tip(stability_sentence(self.stored.memory, place, self.stored.names))
        return None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        # An editor that is closed by a change of the list reports a row that has moved on.
        if self.pad.patterns != self._document.pad.patterns:
            return False
        if role == Role.CheckStateRole:
            return self._document.edit("Switch Pattern", edits.toggle, index.row())
        return self._document.edit("Rename Pattern", edits.rename, index.row(), value)


@guarded
class StoredDelegate(QStyledItemDelegate):
    """Paints a row: its tick, its thumbnail, its name and whether it is stable."""

    def __init__(self, model: StoredModel, view: QListView) -> None:
        super().__init__(view)
        self._model = model
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, row_height(self._view))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        pad = self._model.pad
        pattern = pad.patterns[index.row()]
        box = option.rect
        painter.save()
        if index.row() == pad.cue.source:
            painter.fillRect(box, QColor(colors().tint))
            painter.fillRect(QRect(box.left(), box.top(), 2, box.height()), QColor(colors().accent))
        self._paint_tick(painter, option, pattern.enabled)
        side = box.height() - 6
        thumbnail = QRect(box.left() + 24, box.top() + 3, side, side)
        painter.setOpacity(1 if pattern.enabled else 0.35)
        paint_thumbnail(painter, thumbnail, grid_of(pattern.cells, pad.shape))
        painter.setOpacity(1)
        self._paint_words(painter, self._text_box(box), index.row())
        painter.restore()

    def _paint_tick(self, painter: QPainter, option: QStyleOptionViewItem, ticked: bool) -> None:
        style = self._view.style()
        tick = QStyleOptionViewItem(option)
        tick.features |= QStyleOptionViewItem.ViewItemFeature.HasCheckIndicator
        tick.rect = style.subElementRect(
            QStyle.SubElement.SE_ItemViewItemCheckIndicator, tick, self._view
        )
        on_or_off = QStyle.StateFlag.State_On if ticked else QStyle.StateFlag.State_Off
        tick.state = QStyle.StateFlag.State_Enabled | on_or_off
        style.drawPrimitive(
            QStyle.PrimitiveElement.PE_IndicatorItemViewItemCheck, tick, painter, self._view
        )
        outline_tick_box(painter, tick.rect)

    def _paint_words(self, painter: QPainter, box: QRect, row: int) -> None:
        status, color = self._model.status(row)
        font = self._view.font()
        painter.setFont(font)
        painter.setPen(QColor(color))
        draw_fitted(painter, box, Qt.AlignmentFlag.AlignBottom, status)
        font.setBold(True)
        painter.setFont(font)
        painter.setPen(QColor(colors().text))
        draw_fitted(painter, box, Qt.AlignmentFlag.AlignTop, self._model.pad.patterns[row].name)

    def updateEditorGeometry(
        self, editor: QWidget, option: QStyleOptionViewItem, index: Index
    ) -> None:
        editor.setGeometry(self._text_box(option.rect))

    @staticmethod
    def _text_box(box: QRect) -> QRect:
        return box.adjusted(box.height() + 24, 6, -2, -6)


def row_height(view: QWidget) -> int:
    """Give the height of one pattern's row in the list."""
    return em(view, 2) + 14


def _stability_words(stored: StoredMemory, place: int) -> str:
    is_right = stored.memory.correct[place]
    if stored.memory.spec.sequence:
        successor = quoted(stored.names[(place + 1) % len(stored.names)])
        return f"to {successor}" if is_right else f"misses {successor}"
    if place in stored.repeats:
        first, sign = stored.repeats[place]
        return f"{'same as' if sign > 0 else 'inverse of'} {quoted(stored.names[first])}"
    return "stable" if is_right else "unstable"
