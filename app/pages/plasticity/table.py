"""The table of samples and targets, to type or paste."""

from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QSizePolicy, QWidget

from hebbpad.app.model.plasticity import typed_numbers
from hebbpad.app.state.bindings import Bindings
from hebbpad.app.state.document import Document
from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.items import Index, Role
from hebbpad.app.widgets.base.layout import column, row
from hebbpad.app.widgets.base.text import label, named
from hebbpad.app.widgets.base.theme import colors, em
from hebbpad.app.widgets.controls.fields import Count
from hebbpad.app.widgets.controls.number_table import Entries, NumberTable
from hebbpad.core.base.numbers import number_text
from hebbpad.core.files.read.samples import pasted_rows
from hebbpad.core.pad.fields import Pad
from hebbpad.core.pad.plasticity import MAX_TABLE_COLUMNS, MAX_TABLE_ROWS, Rows

_MOST_ROWS_SHOWN = 8


@guarded
class _Samples(Entries[float]):
    """The samples, whose first columns are `inputs`. The row last presented is marked."""

    def __init__(self, document: Document, view: NumberTable) -> None:
        super().__init__(view)
        self._document = document
        self.inputs = 0
        self._presented: int | None = None

    def point_at(self, presented: int | None) -> None:
        if presented != self._presented:
            self._presented = presented
            self.refresh()

    def row_title(self, row: int) -> str:
        return f"▸ {row + 1}" if row == self._presented else str(row + 1)

    def column_title(self, column: int) -> str:
        return f"u{column + 1}" if column < self.inputs else f"t{column - self.inputs + 1}"

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        value = self.rows[index.row()][index.column()]
        if role == Role.DisplayRole:
            return number_text(value)
        if role == Role.EditRole:
            return typed_numbers.rows_text([[value]])
        if role == Role.BackgroundRole and index.row() == self._presented:
            return QColor(colors().tint)
        return Qt.AlignmentFlag.AlignCenter if role == Role.TextAlignmentRole else None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if value == self.data(index, Role.EditRole):
            return True
        place = index.row(), index.column()
        return self._document.edit("Entry", typed_numbers.enter, *place, [[str(value)]])


@guarded
class _SampleView(NumberTable):
    """The table's cells."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        named(self, "Table of samples", "Type numbers such as 0.5 or 1/√2, or paste a range")
        self._document = document
        self.samples = _Samples(document, self)
        self.setModel(self.samples)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        to_the_right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        self.verticalHeader().setDefaultAlignment(to_the_right)

    def show_rows(self, rows: Rows, inputs: int) -> None:
        self.samples.inputs = inputs
        self.samples.show(rows)
        self.make_room_for(max((number_text(value) for row in rows for value in row), key=len))
        header = self.verticalHeader()
        header.setMinimumWidth(self.fontMetrics().horizontalAdvance(f"▸ {len(rows)}") + 12)
        header.setMinimumSectionSize(em(self, 1.2))
        header.setDefaultSectionSize(em(self, 1.2))
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        shown = min(self.samples.rowCount(), _MOST_ROWS_SHOWN)
        return QSize(em(self, 5), self.height_for_rows(shown))

    def paste(self, top: int, left: int, text: str) -> None:
        self._document.edit(
            "Paste", lambda pad: typed_numbers.paste(pad, top, left, pasted_rows(text))
        )

    def range_text(self, rows: slice, columns: slice) -> str:
        return typed_numbers.range_text([each[columns] for each in self.samples.rows[rows]])


class SampleTable(QWidget):
    """The table, under boxes for its rows, its columns, and how many of those are targets."""

    def __init__(self, bindings: Bindings) -> None:
        super().__init__()
        self._view = _SampleView(bindings.document)
        tip = "How many of the last columns are targets"
        counts = {
            Count("Rows", 1, MAX_TABLE_ROWS): (_rows, typed_numbers.set_rows),
            Count("Columns", 1, MAX_TABLE_COLUMNS): (_columns, typed_numbers.set_columns),
            Count("Targets", 0, MAX_TABLE_COLUMNS - 1, tip): (_targets, typed_numbers.set_targets),
        }
        boxes = []
        for count, (read, edit) in counts.items():
            name = count.accessibleName()
            boxes.append(
                column(label(name, "muted"), bindings.bind(count, name, read, edit), gap=0)
            )
        self.setLayout(column(row(*((box, 1) for box in boxes)), self._view))
        bindings.watch(
            lambda pad: (pad.plasticity.table, pad.plasticity.table_inputs),
            lambda shown: self._view.show_rows(*shown),
        )

    def point_at(self, presented: int | None) -> None:
        """Mark the row of the latest step, or with None no row."""
        self._view.samples.point_at(presented)


def _rows(pad: Pad) -> int:
    return len(pad.plasticity.table)


def _columns(pad: Pad) -> int:
    return len(pad.plasticity.table[0])


def _targets(pad: Pad) -> int:
    return pad.plasticity.targets
