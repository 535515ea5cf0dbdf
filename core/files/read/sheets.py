"""The sheets of an .xlsx workbook, each read as its cells would be if they were pasted."""

import io
import re
import zipfile
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from hebbpad.core.files.read.arrayfiles import checked_zip
from hebbpad.core.files.read.marks import is_cell
from hebbpad.core.files.read.named import NamedArray
from hebbpad.core.files.source import NothingError, ReadError, as_damage, blamed_on, check_bytes

# What plain text stands for depends on who asks: cells, or real numbers.
TextReader = Callable[[list[str]], NamedArray]

_MERGED_RANGE = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")
# A few bytes can place a cell a million rows down, so empty cells and rows count as unpacked too.
_BYTES_PER_CELL = 8
_BYTES_PER_ROW = 128


def sheet_arrays(data: bytes, limit: int, from_text: TextReader) -> list[NamedArray]:
    """Return what `from_text` makes of each visible sheet. A sheet of notes is left out."""
    arrays = []
    with as_damage("an .xlsx file"), checked_zip(data, limit) as archive:
        workbook = _Workbook(data, archive, limit)
        for sheet in workbook.visible_sheets():
            with blamed_on(sheet.title), suppress(NothingError):
                array = from_text(workbook.lines_of(sheet))
                arrays.append(array._replace(name=sheet.title))
    return arrays


class _Workbook:
    """Gives sheets as lines of text, and refuses cells that the text would misrepresent."""

    def __init__(self, data: bytes, archive: zipfile.ZipFile, limit: int) -> None:
        self._data = data
        self._archive = archive
        self._limit = limit
        self._unpacked = 0

    def visible_sheets(self) -> list[Any]:
        sheets = self._open(formulas=False).worksheets
        return [sheet for sheet in sheets if sheet.sheet_state == "visible"]

    def lines_of(self, sheet: Any) -> list[str]:
        """A line for each row, with tabs between its cells."""
        from openpyxl.cell.read_only import EMPTY_CELL

        lines = []
        valueless: set[str] = set()
        sheet.reset_dimensions()  # some programs state them wrongly
        for row in sheet.rows:
            self._unpacked += _BYTES_PER_CELL * len(row) + _BYTES_PER_ROW
            check_bytes(self._unpacked, "unpacked, the file", self._limit)
            texts = []
            for cell in row:
                value = cell.value
                texts.append("" if value is None else " ".join(str(value).split()))
                # A formula whose saved value is empty text has the type of text.
                if value is None and cell is not EMPTY_CELL and cell.data_type == "n":
                    valueless.add(cell.coordinate)
            lines.append("\t".join(texts).rstrip("\t"))
        if valueless:
            self._refuse_formulas(sheet.title, valueless)
        self._refuse_merged_values(sheet, lines)
        return lines

    def _open(self, formulas: bool) -> Any:
        """openpyxl gives either the formulas or their saved values."""
        from openpyxl import load_workbook

        return load_workbook(io.BytesIO(self._data), read_only=True, data_only=not formulas)

    def _refuse_formulas(self, title: str, valueless: set[str]) -> None:
        """A program that writes a workbook does not work its formulas out."""
        sheet = self._open(formulas=True)[title]
        sheet.reset_dimensions()
        for row in sheet.rows:
            for cell in row:
                if cell.data_type == "f" and cell.coordinate in valueless:
                    raise ReadError(
                        f"the formula in {cell.coordinate} has no saved value: "
                        "open the workbook in a spreadsheet, and save it"
                    )

    def _refuse_merged_values(self, sheet: Any, lines: list[str]) -> None:
        """A merged range looks filled, but only its first cell is. Merged words are a title."""
        from openpyxl.utils import range_boundaries

        # openpyxl lists merged ranges only if it holds every cell of the sheet in memory.
        for found in _MERGED_RANGE.findall(self._archive.read(sheet._worksheet_path)):
            merged = found.decode()
            column, row, _, _ = range_boundaries(merged)
            fields = lines[row - 1].split("\t") if row <= len(lines) else []
            if column <= len(fields) and is_cell(fields[column - 1]):
                raise ReadError(
                    f"the cells {merged} are merged, so “{fields[column - 1]}” may be one value "
                    "or the value of each cell: unmerge them"
                )
