"""The editable tables of inputs, targets and the probe."""

from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor

from hebbpad.app.model.associator import pairs
from hebbpad.app.state.bindings import Bindings
from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.items import Index, Role
from hebbpad.app.widgets.base.text import plain_tip, sentence
from hebbpad.app.widgets.base.theme import colors
from hebbpad.app.widgets.controls.number_table import Entries, NumberTable
from hebbpad.core.files.read.samples import pasted_rows
from hebbpad.core.pad.associator import Layer, Row
from hebbpad.core.pad.fields import Pad

_LETTERS = {"inputs": "x", "targets": "t", "probe": "p", "target_probe": "y"}
_LONGEST_SHOWN = 10


@guarded
class _TypedEntries(Entries[str]):
    """One table's entries as they were typed. Those that are not numbers are marked."""

    def __init__(self, view: "EntryTable") -> None:
        super().__init__(view)
        self._view = view

    def row_title(self, row: int) -> str:
        part = self._view.part
        return _LETTERS[part] + ("" if part in pairs.PROBES else str(row + 1))

    def column_title(self, column: int) -> str:
        labels = self._view.document.pad.associator.labels
        return pairs.name_at(getattr(labels, self._view.layer), column) or str(column + 1)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        text = self.rows[index.row()][index.column()]
        if role == Role.EditRole:
            return text
        if role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        problem = pairs.entry_problem(text)
        if role == Role.DisplayRole:
            return f"✗ {text}" if problem else text
        if not problem:
            return None
        if role == Role.BackgroundRole:
            return QColor(240, 62, 62, 50)
        if role == Role.ForegroundRole:
            return QColor(colors().bad)
        return plain_tip(sentence(problem)) if role == Role.ToolTipRole else None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        view = self._view
        return view.document.edit(
            "Entry", pairs.enter, view.part, index.row(), index.column(), [[str(value)]]
        )


@guarded
class EntryTable(NumberTable):
    """An editable table of the associator's `part`: "inputs", "targets" or one of `PROBES`."""

    def __init__(self, bindings: Bindings, part: str) -> None:
        super().__init__()
        self.document = bindings.document
        self.part = part
        self.layer = pairs.PROBES.get(part) or Layer(part)
        self.setAccessibleName(part.replace("_", " ").capitalize())
        self.setToolTip("Type numbers such as 0.5, 0,5, -1/2 or 1/√2, or paste from a spreadsheet")
        self._entries = _TypedEntries(self)
        self.setModel(self._entries)
        bindings.watch(self._rows, self._show)
        bindings.watch(lambda pad: pad.associator.labels, lambda _: self._entries.refresh())

    def sizeHint(self) -> QSize:
        return QSize(80, self.height_for_rows(1))

    def paste(self, top: int, left: int, text: str) -> None:
        """Put a spreadsheet's range into the pad, as one edit."""
        self.document.edit(
            "Paste", lambda pad: pairs.paste(pad, self.part, top, left, pasted_rows(text))
        )

    def range_text(self, rows: slice, columns: slice) -> str:
        """Give a block of entries as they were typed."""
        return "\n".join("\t".join(row[columns]) for row in self._entries.rows[rows])

    def _show(self, rows: tuple[Row, ...]) -> None:
        longest = max((text for row in rows for text in row), key=len, default="")
        self.make_room_for(longest[:_LONGEST_SHOWN])
        self._entries.show(rows)
        # The header has no height until there are columns.
        self.updateGeometry()

    def _rows(self, pad: Pad) -> tuple[Row, ...]:
        if self.part in pairs.PROBES:
            return (pad.associator.typed_probe(self.layer),)
        # A side that is painted has no rows.
        return pad.associator.rows(self.layer) or ((),)
