"""Vectors and matrices as people type them, wherever in the window they are typed."""

import re

from hebbpad.core.base.numbers import UNSIGNED, counted, parse_number

_ROOT = re.compile(rf"(?:√|sqrt)\s*\(({UNSIGNED})\)")
_ROW_END = re.compile(r"[;\n]|[\])]\s*,?\s*[\[(]")
# A comma that opens a row stays if a digit follows, since ",5" is a half.
_ROW_EDGES = re.compile(r"^(?:[(\s]|,(?!\d))+|[),\s]+$")
_SPACES = r",?\s+"
_SPACES_OR_COMMAS = r"[,\s]+"


def parse_matrix(text: str) -> tuple[tuple[float, ...], ...]:
    """Read a matrix such as `1 0; 0 1`, `(1/sqrt(2), 0.5)` or `[[2, 1], [1, 2]]`.

    A comma between digits is a decimal comma only in a row whose numbers stand between spaces.
    """
    rows = [re.split(_SPACES if re.search(r"\s", row) else ",", row) for row in _rows(text)]
    if len(set(map(len, rows))) > 1:
        raise ValueError("every row needs equally many numbers")
    return tuple(tuple(map(parse_number, row)) for row in rows)


def parse_entries(text: str, count: int) -> list[float]:
    """Read `count` numbers, typed as for `parse_matrix` but in rows of any length.

    The count tells whether a comma between digits is a decimal comma.
    """
    rows = _rows(text)
    if count == 1 and len(rows) <= 1:
        return [parse_number("".join(rows))]
    for separator in (_SPACES, _SPACES_OR_COMMAS):
        entries = [entry for row in rows for entry in re.split(separator, row)]
        if len(entries) == count:
            return [parse_number(entry) for entry in entries]
    raise ValueError(f"give {counted(count, 'number')}, not {len(entries)}")


def _rows(text: str) -> list[str]:
    """The text of each row, with no brackets, and no spaces inside a fraction."""
    # The brackets of a root must not be taken for those of a row.
    text = _ROOT.sub(r"√\1", text)
    text = re.sub(r"\s*/\s*", "/", text)
    rows = (_ROW_EDGES.sub("", re.sub(r"[\[\]]", " ", row)) for row in _ROW_END.split(text))
    return [row for row in rows if row]
