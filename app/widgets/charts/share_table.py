"""A table of counts, shown as shares."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTableView

from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.items import Index, Role
from hebbpad.app.widgets.base.theme import colors, em
from hebbpad.core.base.numbers import counted, percent_text
from hebbpad.core.display.views.chart import Shares


@guarded
class _Model(QAbstractTableModel):
    table: Shares | None = None

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.table.rows) if self.table else 0

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.table.columns) if self.table else 0

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        if not self.table or role != Role.DisplayRole:
            return None
        name = self.table.columns[section]
        return f"{name} became" if orientation == Qt.Orientation.Vertical else name

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if not self.table:
            return None
        if role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        place = index.row(), index.column()
        share = float(self.table.shares[place])
        if role == Role.DisplayRole:
            return percent_text(share) if share else ""
        if role == Role.BackgroundRole and share:
            return _background(self.table, *place)
        if role == Role.ToolTipRole and share:
            return f"{counted(int(self.table.counts[place]), 'cue')}. Click to open one."
        return None


def _background(table: Shares, row: int, col: int) -> QColor:
    """The colour of a right or a wrong end, the stronger the larger its share."""
    right_column = (row + table.shift) % len(table.rows)
    color = QColor(colors().good if col == right_column else colors().bad)
    color.setAlphaF(0.08 + 0.42 * float(table.shares[row, col]) ** 0.5)
    return color


class ShareTable(QTableView):
    """Shows each count as a share of its row, on a colour that tells right ends from wrong."""

    def __init__(self) -> None:
        super().__init__(cornerButtonEnabled=False)
        self.setTabKeyNavigation(False)
        self.setAccessibleName("Confusion table")
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self._model = _Model(self)
        self.setModel(self._model)
        for header, least in ((self.horizontalHeader(), 3.3), (self.verticalHeader(), 1.3)):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
            header.setMinimumSectionSize(em(self, least))

    def show_shares(self, table: Shares) -> None:
        """Show this table. If only its counts are new, the scroll position stays."""
        if self._model.table and self._model.table.rows == table.rows:
            self._model.table = table
            self.viewport().update()
        else:
            self._model.beginResetModel()
            self._model.table = table
            self._model.endResetModel()
