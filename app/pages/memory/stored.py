"""The list of stored patterns."""

from PySide6.QtCore import QModelIndex, QPoint, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QDropEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QListView

from hebbpad.app.model import cue_edits, edits
from hebbpad.app.model.memory.advice import Advice
from hebbpad.app.model.memory.stored_memory import StoredMemory, follow_advice
from hebbpad.app.pages.memory.actions import MemoryActions
from hebbpad.app.pages.memory.stored_rows import StoredDelegate, StoredModel, row_height
from hebbpad.app.state.bindings import Bindings
from hebbpad.app.state.document import Document
from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.items import Index
from hebbpad.app.widgets.base.layout import column, holding, row
from hebbpad.app.widgets.base.text import as_hint, label
from hebbpad.app.widgets.base.theme import colors, em
from hebbpad.app.widgets.cards.card import Card, Extras
from hebbpad.app.widgets.controls.buttons import button
from hebbpad.core.base.grids import Shape

_GLOSSARY = "Click a pattern to make it the cue."
_FEWEST_ROWS = 3


@guarded
class _StoredView(QListView):
    chosen_again = Signal()

    def __init__(self, document: Document, actions: MemoryActions) -> None:
        super().__init__(uniformItemSizes=True)
        self._document = document
        self._actions = actions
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
        return QSize(em(self, 6.5) + 58, _FEWEST_ROWS * row_height(self) + 2)

    def repaint_changed_rows(self, model: StoredModel) -> None:
        """Repaint the rows in view whose looks have changed, and no others."""
        pad = model.pad
        first = max(self.indexAt(QPoint(1, 1)).row(), 0)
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
            clicked = self.indexAt(event.position().toPoint())
            if clicked.isValid() and clicked.row() == before.cue.source:
                self.chosen_again.emit()
            self._cue(clicked)
        else:
            # That was a tick, which leaves the cue as it is.
            self.choose(before.cue.source)

    def choose(self, source: int | None) -> None:
        """Put the cursor on this row, or on none."""
        self.setCurrentIndex(QModelIndex() if source is None else self.model().index(source, 0))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # A Mac's delete key is Backspace, and Enter is the keypad's.
        renaming = self.state() == QListView.State.EditingState
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and not renaming:
            self._actions.remove.trigger()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not renaming:
            self._actions.edit.trigger()
        else:
            super().keyPressEvent(event)
            self._cue(self.currentIndex())

    def dropEvent(self, event: QDropEvent) -> None:
        source = self.currentIndex().row()
        gap = self._gap_at(event.position().toPoint())
        self._document.edit("Move Pattern", edits.move, source, gap - 1 if gap > source else gap)
        # The pad has moved it already, so the view must not go on to remove the dragged row.
        event.setDropAction(Qt.DropAction.IgnoreAction)
        self.setState(QListView.State.NoState)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.model().rowCount():
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(colors().muted))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect(), flags, "Nothing yet")

    def _gap_at(self, point: QPoint) -> int:
        """Give the number of rows above the gap between rows that is nearest to `point`."""
        over = self.indexAt(point)
        if not over.isValid():
            return self.model().rowCount()
        is_in_lower_half = point.y() > self.visualRect(over).center().y()
        return over.row() + 1 if is_in_lower_half else over.row()

    def _cue(self, index: Index) -> None:
        if index.isValid():
            self._document.edit("Choose Cue", cue_edits.cue_from_pattern, index.row())


@guarded
class StoredCard(Card):
    """The stored patterns, and advice if some are unstable.

    Emits `chosen_again()` for a click on the pattern that is the cue already.
    """

    chosen_again = Signal()

    def __init__(self, bindings: Bindings, actions: MemoryActions) -> None:
        super().__init__("Stored")
        self._document = bindings.document
        self._advice: Advice | None = None
        self._is_advice_hidden = False
        self.advice = label(wrap=True)
        self._remedy = button(self._follow_advice, name="Remedy", wide=True)
        self._advice_box = holding(column(self.advice, self._remedy))
        self._advice_box.hide()
        self._glossary = as_hint(label(_GLOSSARY, "muted", wrap=True))
        self.view = _StoredView(bindings.document, actions)
        self.model = StoredModel(bindings.document, self)
        self.view.setModel(self.model)
        self.view.setItemDelegate(StoredDelegate(self.model, self.view))
        self.view.chosen_again.connect(self.chosen_again)

        tools = {
            "edit": actions.edit,
            "duplicate": actions.duplicate,
            "up": actions.up,
            "down": actions.down,
            "remove": actions.remove,
        }
        buttons = (button(action, icon=icon, wide=True) for icon, action in tools.items())
        self._size = button(actions.resize, "6×5", wide=True)
        extras = Extras("Show &All Controls", "stored", self)
        self.add(
            (self.view, 1),
            self._advice_box,
            self._glossary,
            extras.showing(column(row(*buttons, gap=2), self._size)),
            button(actions.remove_all, "Remove all", wide=True),
        )
        self.offer(actions.on_selection, [actions.resize], [extras])
        actions.rename_asked.connect(self._rename)
        bindings.watch(lambda pad: pad.shape, self._show_shape)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_glossary_if_room()

    def _show_glossary_if_room(self) -> None:
        self._glossary.setVisible(self._advice_box.isHidden() and self.height() > em(self, 22))

    def _show_shape(self, shape: Shape) -> None:
        self._size.setText(f"Grid: {shape[0]}×{shape[1]}")

    def show_stored(self, stored: StoredMemory | None) -> None:
        """Show the pad's patterns, with what their memory knows of them if it is learned."""
        self.model.show(self._document.pad, stored)
        self.view.repaint_changed_rows(self.model)

    def show_advice(self, advice: Advice | None) -> None:
        """Show why patterns are unstable and a remedy, or with None nothing."""
        self._advice = advice
        self._advice_box.setEnabled(True)
        if advice:
            self.advice.setText(advice.sentence)
            self._remedy.setText(advice.action)
            self._remedy.setVisible(bool(advice.action))
        is_kept_back = self.model.is_answer_hidden or self._is_advice_hidden
        self._advice_box.setVisible(bool(advice) and not is_kept_back)
        self._show_glossary_if_room()

    def hide_advice(self, withheld: bool) -> None:
        """Hide or show the advice, for a lesson that it would lead astray."""
        self._is_advice_hidden = withheld
        self.show_advice(self._advice)

    def suspend_advice(self) -> None:
        """Grey the advice out, until new advice comes."""
        self._advice_box.setEnabled(False)

    def set_answer_hidden(self, hidden: bool) -> None:
        """Hide or show which patterns are stable."""
        self.model.is_answer_hidden = hidden
        self.show_advice(self._advice)
        self.view.repaint_changed_rows(self.model)

    def _follow_advice(self) -> None:
        if self._advice:
            self._document.edit(self._advice.action, follow_advice, self._advice)

    def show_source(self, source: int | None) -> None:
        """Mark the pattern at this index as the cue's, or none."""
        self.show_stored(self.model.stored)
        self.view.choose(source)

    def _rename(self) -> None:
        if self.isVisible() and self.view.state() != QListView.State.EditingState:
            self.view.edit(self.view.currentIndex())
