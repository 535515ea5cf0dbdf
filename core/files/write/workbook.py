"""Rows as an .xlsx workbook, which opens the same whatever a spreadsheet's decimal sign."""

import math
from collections.abc import Iterable, Sequence
from numbers import Real
from typing import Any, BinaryIO

from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

from hebbpad.core.base.progress import Progress

# Enough for 1,024 cells and their bias, and within a sheet's 1,048,576 rows for two columns.
MAX_WORKBOOK_VALUES = 1024 * 1025


def write_workbook(
    title: str,
    rows: Iterable[Sequence[object]],
    shape: tuple[int, int],
    file: BinaryIO,
    progress: Progress,
) -> None:
    """Write the rows to a sheet of this title. `shape` says how many rows and columns to expect."""
    count = math.prod(shape)
    if count > MAX_WORKBOOK_VALUES:
        raise ValueError(
            f"{count:,} values are over the limit of {MAX_WORKBOOK_VALUES:,} for .xlsx: use .csv"
        )
    book = Workbook(write_only=True)
    sheet = book.create_sheet(title)
    try:
        for number, row in enumerate(rows):
            progress(number / shape[0])
            sheet.append([_cell(sheet, value) for value in row])
    finally:
        # Also after a cancel, since only saving removes openpyxl's own temporary file.
        book.save(file)


def _cell(sheet: Any, value: object) -> Any:
    if value is None or isinstance(value, bool):
        return WriteOnlyCell(sheet, value)
    cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("\ufffd", str(value)))
    if isinstance(value, Real) and math.isfinite(value):
        # Given as digits, because openpyxl would round a float to 16 and it may need 17.
        cell.data_type = "n"
    else:
        # Never a formula, not even once the cell has been edited.
        cell.data_type = "s"
        cell.quotePrefix = True
    return cell
