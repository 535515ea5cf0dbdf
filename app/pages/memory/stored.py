"""The list of stored patterns."""

from typing import Any

from PySide6.QtCore import (
    QAbstractListModel,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    QRect,
    QSize,
    Qt,
)
from PySide6.QtGui import QColor, QDropEvent, QFont, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from hebbpad.app.bindings import Bindings
from hebbpad.app.document import Document
from hebbpad.app.pages.memory.actions import MemoryActions
from hebbpad.app.theme import colors, em
from hebbpad.app.widgets.basics import STRETCH, Card, button, menu_button, plain_tip, row
from hebbpad.app.widgets.cells import paint_thumbnail
from hebbpad.app.widgets.guard import guarded
from hebbpad.core.narration import quoted, stability_sentence
from hebbpad.core.pad import cue_edits, edits
from hebbpad.core.pad.grids import grid_of
from hebbpad.core.pad.model import Pad
from hebbpad.core.pad.study import Study

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole


@guarded
class StoredModel(QAbstractListModel):
    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent)
        self._document = document
        self.pad = document.pad
        self.study: Study | None = None

    def show(self, pad: Pad, study: Study | None) -> None:
        """`study` is None while it is being worked out."""
        old, new = len(self.pad.patterns), len(pad.patterns)
        if new != old:
            (self.beginInsertRows if new > old else self.beginRemoveRows)(
                QModelIndex(), min(old, new), max(old, new) - 1
            )
        self.pad, self.study = pad, study
        if new != old:
            (self.endInsertRows if new > old else self.endRemoveRows)()

    def status(self, index: int) -> tuple[str, str]:
        """What is known of a pattern, in words, and the colour of those."""
        theme, study = colors(), self.study
        if not self.pad.patterns[index].enabled:
            return "switched off", theme.muted
        if study is None:
            return "…", theme.muted
        place = study.places[index]
        stable = study.memory.stable[place]
        text = "✓ stable" if stable else "✗ unstable"
        if place in study.twins:
            first, sign = study.twins[place]
            text = (
                f"{text[0]} {'same as' if sign > 0 else 'inverse of'} {quoted(study.names[first])}"
            )
        return text, theme.good if stable else theme.bad

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return 0 if parent.isValid() else len(self.pad.patterns)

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
        if role == Role.ToolTipRole and self.study and pattern.enabled:
            place = self.study.places[index.row()]
            return plain_tip(stability_sentence(self.study.memory, place, self.study.names))
        return None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        # An editor that is closed by a change of the list reports a row that has moved on.
        if self.pad.patterns != self._document.pad.patterns:
            return False
        if role == Role.CheckStateRole:
            return self._document.edit("Switch Pattern", edits.toggle, index.row())
        return self._document.edit("Rename Pattern", edits.rename, index.row(), value)


@guarded
class _StoredDelegate(QStyledItemDelegate):
    def __init__(self, model: StoredModel, view: QListView) -> None:
        super().__init__(view)
        self._model, self._view = model, view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, em(self._view, 2) + 14)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        pad, theme, view = self._model.pad, colors(), self._view
        pattern, box = pad.patterns[index.row()], option.rect
        painter.save()
        if index.row() == pad.cue.source:
            painter.fillRect(box, QColor(theme.tint))
            painter.fillRect(QRect(box.left(), box.top(), 2, box.height()), QColor(theme.accent))
        check = QStyleOptionViewItem(option)
        self.initStyleOption(check, index)
        check.rect = view.style().subElementRect(
            QStyle.SubElement.SE_ItemViewItemCheckIndicator, check, view
        )
        check.state = QStyle.StateFlag.State_Enabled | (
            QStyle.StateFlag.State_On if pattern.enabled else QStyle.StateFlag.State_Off
        )
        view.style().drawPrimitive(
            QStyle.PrimitiveElement.PE_IndicatorItemViewItemCheck, check, painter, view
        )
        painter.setOpacity(1 if pattern.enabled else 0.35)
        side = box.height() - 6
        paint_thumbnail(
            painter,
            QRect(box.left() + 24, box.top() + 3, side, side),
            grid_of(pattern.cells, pad.shape),
        )
        painter.setOpacity(1)
        status, status_color = self._model.status(index.row())
        text = self._text_box(box)
        for words, color, bold, side_flag in (
            (pattern.name, theme.text, True, Qt.AlignmentFlag.AlignTop),
            (status, status_color, False, Qt.AlignmentFlag.AlignBottom),
        ):
            font = QFont(view.font())
            font.setBold(bold)
            painter.setFont(font)
            painter.setPen(QColor(color))
            painter.drawText(
                text,
                side_flag,
                painter.fontMetrics().elidedText(words, Qt.TextElideMode.ElideRight, text.width()),
            )
        painter.restore()

    def updateEditorGeometry(
        self, editor: QWidget, option: QStyleOptionViewItem, index: Index
    ) -> None:
        editor.setGeometry(self._text_box(option.rect))

    @staticmethod
    def _text_box(box: QRect) -> QRect:
        return box.adjusted(box.height() + 24, 6, -2, -6)


@guarded
class _StoredView(QListView):
    def __init__(self, document: Document, actions: MemoryActions) -> None:
        super().__init__(uniformItemSizes=True)
        self._document, self._actions = document, actions
        self._looks: dict[int, object] = {}
        self.setAccessibleName("Stored patterns")
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setDragDropMode(QListView.DragDropMode.InternalMove)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizeAdjustPolicy(QListView.SizeAdjustPolicy.AdjustIgnored)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.addActions(actions.on_selection)
        self.doubleClicked.connect(actions.edit.trigger)

    def sizeHint(self) -> QSize:
        return QSize(100, 60)

    def minimumSizeHint(self) -> QSize:
        return QSize(em(self, 6.6) + 58, 60)

    def repaint_changed_rows(self, model: StoredModel) -> None:
        pad, first = model.pad, max(self.indexAt(QPoint(1, 1)).row(), 0)
        places = range(first, min(first + self.height() // em(self, 2) + 2, len(pad.patterns)))
        old = self._looks
        self._looks = {
            at: (pad.patterns[at], model.status(at), at == pad.cue.source) for at in places
        }
        for place in places:
            if self._looks[place] != old.get(place):
                self.update(model.index(place))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if event.button() == Qt.MouseButton.RightButton:
            self._cue(self.indexAt(event.position().toPoint()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        before = self._document.pad
        super().mouseReleaseEvent(event)
        if self._document.pad is before:
            self._cue(self.indexAt(event.position().toPoint()))
        else:
            # That was a tick, which leaves the cue as it is.
            self.choose(before.cue.source)

    def choose(self, source: int | None) -> None:
        self.setCurrentIndex(QModelIndex() if source is None else self.model().index(source, 0))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Delete:
            self._actions.remove.trigger()
        elif event.key() == Qt.Key.Key_Return and self.state() != QListView.State.EditingState:
            self._actions.edit.trigger()
        else:
            super().keyPressEvent(event)
            self._cue(self.currentIndex())

    def dropEvent(self, event: QDropEvent) -> None:
        point, source = event.position().toPoint(), self.currentIndex().row()
        over = self.indexAt(point)
        gap = (
            over.row() + (point.y() > self.visualRect(over).center().y())
            if over.isValid()
            else self.model().rowCount()
        )
        self._document.edit("Move Pattern", edits.move, source, gap - (gap > source))
        # The pad has moved it already, so the view must not go on to remove the dragged row.
        event.setDropAction(Qt.DropAction.IgnoreAction)
        self.setState(QListView.State.NoState)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.model().rowCount():
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(colors().muted))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(
                    self.viewport().rect(),
                    flags,
                    "Nothing yet.\nDraw a pattern and store it, or load a set.",
                )

    def _cue(self, index: Index) -> None:
        if index.isValid():
            self._document.edit("Choose Cue", cue_edits.cue_from_pattern, index.row())


class StoredCard(Card):
    def __init__(self, bindings: Bindings, actions: MemoryActions) -> None:
        sets = menu_button(actions.sets_menu, "Sets", "Load a set of patterns")
        size = button(actions.resize, "6×5")
        super().__init__("Stored", STRETCH, size, sets)
        self._document = bindings.document
        self.view = _StoredView(bindings.document, actions)
        self.model = StoredModel(bindings.document, self)
        self.view.setModel(self.model)
        self.view.setItemDelegate(_StoredDelegate(self.model, self.view))
        tools = {
            "edit": actions.edit,
            "duplicate": actions.duplicate,
            "up": actions.up,
            "down": actions.down,
            "remove": actions.remove,
        }
        self.add(
            (self.view, 1),
            row(*(button(action, icon=icon, wide=True) for icon, action in tools.items())),
        )
        actions.rename_asked.connect(self._rename)
        bindings.watch(lambda pad: pad.shape, lambda shape: size.setText("{}×{}".format(*shape)))

    def show_study(self, study: Study | None) -> None:
        self.model.show(self._document.pad, study)
        self.view.repaint_changed_rows(self.model)

    def show_source(self, source: int | None) -> None:
        self.show_study(self.model.study)
        self.view.choose(source)

    def _rename(self) -> None:
        if self.isVisible() and self.view.state() != QListView.State.EditingState:
            self.view.edit(self.view.currentIndex())
