"""A lecturer's table as cells of text, read from a .csv or an .xlsx."""

import csv
import io
import re
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hebbpad.core.base.numbers import parse_number
from hebbpad.core.files.source import ReadError, as_damage, blamed_on, decode, read_bytes

_SEPARATORS = ",;\t"
_MOST_CELLS = 5_000_000


class Cells(NamedTuple):
    """Equally long rows, the titles first. `separator` is the file's own, if it is text."""

    rows: list[list[str]]
    separator: str = ","

    @property
    def decimal_mark(self) -> str:
        """The comma or the point, whichever the table's own numbers have."""
        cells = (cell for row in self.rows for cell in row)
        has_commas = self.separator != "," and any(re.fullmatch(r"\d+,\d+", c) for c in cells)
        return "," if has_commas else "."


def read_cells(path: Path) -> Cells:
    """Read a table, without its empty rows. Of a workbook, that is the first sheet."""
    with blamed_on(path.name):
        data = read_bytes(path)
        cells = _of_workbook(data) if path.suffix.lower() == ".xlsx" else _of_text(decode(data))
        rows = [row for row in cells.rows if any(cell.strip() for cell in row)]
        if not rows:
            raise ReadError("it is empty")
        width = max(map(len, rows))
        _check_size(len(rows) * width)
    return Cells([row + [""] * (width - len(row)) for row in rows], cells.separator)


def tidy(points: float) -> float:
    """Round points for a table, where whole ones have no decimals."""
    rounded = round(float(points), 6)
    return int(rounded) if rounded.is_integer() else rounded


def number_in(cell: str) -> float | None:
    """Give the number in a cell, or None if it has anything else."""
    with suppress(ValueError):
        return parse_number(cell, decimal_comma=True)
    return None


def check_plain_workbook(path: Path) -> None:
    """Refuse a workbook with more than `read_cells` gives: a second sheet, a formula or a note."""
    from openpyxl import load_workbook

    with blamed_on(path.name), as_damage("a workbook"):
        data = read_bytes(path)
        first, *others = load_workbook(io.BytesIO(data), read_only=True)
        first.reset_dimensions()
        formulas = (cell for row in first.iter_rows() for cell in row if cell.data_type == "f")
        extras = [f"the sheet “{sheet.title}”" for sheet in others]
        extras += [f"the formula in {cell.coordinate}" for cell in formulas]
        # A read-only workbook does not give its cells' notes, which are a part of their own.
        if any("comments" in name.lower() for name in zipfile.ZipFile(io.BytesIO(data)).namelist()):
            extras.append("a note on a cell")
        if extras:
            raise ReadError(f"marking again would lose {extras[0]}: move that to another workbook")


def _of_text(text: str) -> Cells:
    def split(separator: str) -> Cells:
        with as_damage("a table"):
            rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))
        return Cells(rows, separator)

    def usual_width(cells: Cells) -> int:
        widths = sorted(len(row) for row in cells.rows if row)
        return widths[(len(widths) - 1) // 2] if widths else 0

    return max(map(split, _SEPARATORS), key=usual_width)


def _of_workbook(data: bytes) -> Cells:
    from openpyxl import load_workbook

    rows = []
    count = 0
    with as_damage("a workbook"):
        sheet = load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets[0]
        # Some programs state a wrong size, which would cut the table short.
        sheet.reset_dimensions()
        for values in sheet.iter_rows(values_only=True):
            rows.append(["" if value is None else str(value) for value in values])
            count += len(values) + 1
            _check_size(count)
    return Cells(rows)


def _check_size(count: int) -> None:
    if count > _MOST_CELLS:
        raise ReadError(f"it has more than the limit of {_MOST_CELLS:,} cells")
