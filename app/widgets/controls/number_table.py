"""A table of numbers that is typed in, pasted to and copied from as a spreadsheet is."""

from collections.abc import Sequence
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QAbstractTableModel, QEvent, QSize, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemDelegate, QHeaderView, QTableView, QWidget

from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.items import Index, Role
from hebbpad.app.widgets.base.theme import em

_Entry = TypeVar("_Entry")
_Key = QKeySequence.StandardKey


@guarded
class Entries(QAbstractTableModel, Generic[_Entry]):
    """Qt's model of editable `rows`. A subclass gives their titles, and each entry's data."""

    def __init__(self, view: QTableView) -> None:
        super().__init__(view)
        self._viewport = view.viewport()
        self.rows: Sequence[Sequence[_Entry]] = ((),)

    def show(self, rows: Sequence[Sequence[_Entry]]) -> None:
        """Take these rows. If the size is the same, the selection stays."""
        if (len(rows), len(rows[0])) == (self.rowCount(), self.columnCount()):
            self.rows = rows
            self.refresh()
        else:
            self.beginResetModel()
            self.rows = rows
            self.endResetModel()

    def refresh(self) -> None:
        """Have every entry and title painted again."""
        # `dataChanged` would also put the old entry back over one that is being typed.
        self._viewport.update()
        self.headerDataChanged.emit(Qt.Orientation.Vertical, 0, self.rowCount() - 1)
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, self.columnCount() - 1)

    def row_title(self, row: int) -> str:
        """Give the words before a row."""
        raise NotImplementedError

    def column_title(self, column: int) -> str:
        """Give the words above a column."""
        raise NotImplementedError

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.rows[0])

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        if role != Role.DisplayRole:
            return None
        if orientation == Qt.Orientation.Vertical:
            return self.row_title(section)
        return self.column_title(section)


@guarded
class NumberTable(QTableView):
    """The view of `Entries`. Here Copy and Paste mean numbers, and not the window's patterns."""

    def __init__(self) -> None:
        self._longest = ""
        super().__init__(cornerButtonEnabled=False)
        self.setTabKeyNavigation(False)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def paste(self, top: int, left: int, text: str) -> None:
        """Put a spreadsheet's range into the table, from this entry on."""
        raise NotImplementedError

    def range_text(self, rows: slice, columns: slice) -> str:
        """Give a block of entries as a spreadsheet takes it."""
        raise NotImplementedError

    def make_room_for(self, longest: str) -> None:
        """The table scrolls sooner than cut its entries down to a digit and dots."""
        self._longest = longest
        needed = self.fontMetrics().horizontalAdvance(longest) + em(self, 0.7)
        self.horizontalHeader().setMinimumSectionSize(max(needed, em(self, 2)))

    def height_for_rows(self, count: int) -> int:
        """Give the height that shows so many rows, with the header and a scroll bar."""
        rows = count * self.verticalHeader().defaultSectionSize()
        bars = self.horizontalHeader().sizeHint() + self.horizontalScrollBar().sizeHint()
        return rows + bars.height() + 2 * self.frameWidth()

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self.make_room_for(self._longest)

    def event(self, event: QEvent) -> bool:
        overrides = event.type() == QEvent.Type.ShortcutOverride
        if overrides and isinstance(event, QKeyEvent) and event.matches(_Key.Paste):
            event.accept()
            return True
        return super().event(event)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """Tab moves on without opening the next cell, where a pasted range would be one entry."""
        hints = QAbstractItemDelegate.EndEditHint
        moves = QTableView.CursorAction
        super().closeEditor(editor, hints.NoHint)
        if hint in (hints.EditNextItem, hints.EditPreviousItem):
            move = moves.MoveNext if hint == hints.EditNextItem else moves.MovePrevious
            self.setCurrentIndex(self.moveCursor(move, Qt.KeyboardModifier.NoModifier))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        selected = [(index.row(), index.column()) for index in self.selectedIndexes()]
        top, left = min(selected, default=(0, 0))
        clipboard = QGuiApplication.clipboard()
        if event.matches(_Key.Paste):
            self.paste(top, left, clipboard.text())
        elif event.matches(_Key.Copy) and selected:
            bottom, right = max(selected)
            clipboard.setText(self.range_text(slice(top, bottom + 1), slice(left, right + 1)))
        else:
            super().keyPressEvent(event)
