"""The headers, label columns and names around the cells of a text file."""

import re

import numpy as np
from numpy.typing import NDArray

from hebbpad.core.arrays import Indices
from hebbpad.core.files.fields import unguarded
from hebbpad.core.files.layout import Reading, looks_like_table
from hebbpad.core.files.marks import DARK, MINUS, OTHER, WHITE, Dialect
from hebbpad.core.files.textblocks import Block
from hebbpad.core.files.textlines import counts_up, name_of

_LABEL_TITLE = re.compile(
    r"(name|label|letter|digit|class|char(acter)?|pattern|target|id|index|cell)s?|", re.I
)
_NUMBERED_TITLE = re.compile(r"(\D+)(\d{1,4})")


def header_of(block: Block, dialect: Dialect) -> list[str]:
    """The heading's fields, if there is one above nearly every column."""
    if block.heading is None or dialect.packed:
        return []
    fields = [unguarded(text.strip()) for text in dialect.fields(block.heading.text)]
    filled = sum(map(bool, fields))
    return fields if filled > 1 and filled >= len(block.rows[0].codes.strip()) - 1 else []


def without_labels(
    block: Block, dialect: Dialect, codes: NDArray[np.uint8], columns: Indices, reading: Reading
) -> Indices:
    """The columns that hold cells. The block is told its labels and its header."""
    header = header_of(block, dialect)
    # R leaves out the title of the labels' column.
    header = [""] * (codes.shape[1] - len(header)) + header if header else []
    cells = reading.shape[0] * reading.shape[1] if reading.shape else None
    numbers: list[str] = []
    for edge in (0, 0, -1):
        column = int(columns[edge])
        titled = bool(header) and bool(_LABEL_TITLE.fullmatch(header[column]))
        suspect = len(columns) != cells and (codes[:, column] == OTHER).any()
        if len(columns) < 2 or not (titled or suspect):
            continue
        texts = [_field(dialect, row.text, column) for row in block.rows]
        in_table = len(columns) > max(len(texts), 3) and looks_like_table(
            len(texts), len(columns) - 1
        )
        no_marks = not np.isin(codes[:, column], (DARK, WHITE, MINUS)).any()
        if counts_up(texts) or (titled and not header[column] and "".join(texts).isdigit()):
            numbers = texts
        elif titled or no_marks or in_table:
            block.labels = block.labels or texts
        else:
            continue
        columns = columns[1:] if edge == 0 else columns[:-1]
    block.labels = block.labels or numbers
    if header:
        columns = _in_numbered_order(columns, header)
        block.header = [header[column] for column in columns]
    return columns


def names_of(block: Block, dialect: Dialect, count: int) -> list[str]:
    """A name, perhaps empty, for each of the `count` grids that stand side by side in a block."""
    if block.heading is None or (block.header and count == 1):
        name = block.labels[0] if len(set(block.labels) - {""}) == 1 else ""
        return [name] * count
    if count == 1:
        return [name_of(block.heading, dialect)]
    names = [text.strip() for text in block.heading.text.split(dialect.separator) if text.strip()]
    return names if len(names) == count else [""] * count


def _field(dialect: Dialect, line: str, column: int) -> str:
    return unguarded("".join(dialect.fields(line)[column : column + 1]).strip())


def _in_numbered_order(columns: Indices, header: list[str]) -> Indices:
    """Columns titled pixel1, pixel2, … in that order, wherever a sort has put them."""
    titles = [match for column in columns if (match := _NUMBERED_TITLE.fullmatch(header[column]))]
    if (
        len({title[2] for title in titles}) < len(columns)
        or len({title[1] for title in titles}) > 1
    ):
        return columns
    return columns[np.argsort([int(title[2]) for title in titles])]
