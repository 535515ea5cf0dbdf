"""The numbers behind a chart, as a table that a screen reader can read."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QHeaderView, QTableView, QWidget

from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.items import Index, Role
from hebbpad.app.widgets.base.layout import GAP, column
from hebbpad.app.widgets.base.theme import em
from hebbpad.app.widgets.charts.axis import value_text
from hebbpad.core.display.views.chart import Table


@guarded
class _Model(QAbstractTableModel):
    def __init__(self, table: Table, parent: QWidget) -> None:
        super().__init__(parent)
        self._table = table

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self._table.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self._table.columns)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        if role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal:
            return self._table.columns[section]
        return None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        value = self._table.rows[index.row()][index.column()]
        if role != Role.DisplayRole or value is None:
            return None
        return value_text(value, 5) if isinstance(value, float) else str(value)


class NumbersDialog(QDialog):
    """Shows a `table` under the `name` of its chart. It is deleted when it is closed."""

    def __init__(self, name: str, table: Table, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Numbers: {name}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.view = QTableView()
        self.view.setAccessibleName(self.windowTitle())
        self.view.setTabKeyNavigation(False)
        self.view.setModel(_Model(table, self))
        self.view.verticalHeader().hide()
        header = self.view.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setResizeContentsPrecision(50)
        header.setStretchLastSection(True)
        self.view.setCurrentIndex(self.view.model().index(0, 0))
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        layout = column((self.view, 1), buttons, gap=GAP)
        layout.setContentsMargins(GAP, GAP, GAP, GAP)
        self.setLayout(layout)
        self.resize(em(self, 36), em(self, 24))
