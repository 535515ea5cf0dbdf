"""The arrays in one group of rows, apart from its header and labels.

A *piece* is one such array. A group has several where empty columns divide grids side by side.
"""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hebbpad.core.files.delimited import counts_up, unescaped
from hebbpad.core.files.read import marks
from hebbpad.core.files.read.groups import RowGroup
from hebbpad.core.files.read.lines import Line
from hebbpad.core.files.read.marks import (
    DARK,
    EMPTY,
    GREY,
    MINUS,
    NAME_PREFIX,
    OTHER,
    STRAY_DARK,
    WHITE,
    Dialect,
)
from hebbpad.core.files.read.named import NamedArray, Notation
from hebbpad.core.files.source import ReadError

_LABEL_TITLE = re.compile(
    "(?i)(name|label|letter|digit|class|char|character|pattern|target|id|index|cell)s?"
)
_NUMBERED_TITLE = re.compile(r"(\D+)(\d{1,4})")
# A comment's sign before a name, a ruled line on either side of it, or a colon after it.
_AROUND_NAME = re.compile(r"^(?:#+|%|//)\s+|^[-=]{2,}\s*|\s*[-=]{2,}$|:$")
_NO_HEADER = "?"  # stands for a column's title where there is no header, as "" is an empty title
_FIRST = 0
_LAST = -1

_VALUE_OF_CODE = np.zeros(128, np.int8)
_VALUE_OF_CODE[[ord(DARK), ord(STRAY_DARK)]] = 1
_VALUE_OF_CODE[ord(MINUS)] = -1


def pieces_of(group: RowGroup, dialect: Dialect, size: int) -> list[NamedArray]:
    """Return the arrays that stand side by side in a group. `size` is a pattern's, or 0."""
    width = max(row.width for row in group.rows)
    header = header_of(group, dialect)
    padded = "".join([row.codes[:width].ljust(width) for row in group.rows])
    codes = np.frombuffer(padded.encode(), np.uint8).reshape(-1, width)
    filled = (codes != ord(EMPTY)).any(axis=0)
    columns, labels = _without_labels(group, dialect, header, range(filled.argmax(), width), size)
    columns = _in_numbered_order(columns, header)

    faulty = (codes == ord(OTHER)) | ((codes == ord(EMPTY)) & filled)
    for row, place in np.argwhere(faulty[:, columns])[:1].tolist():
        raise ReadError(_fault(group, group.rows[row], columns[place], dialect))
    grey = GREY in padded and (codes[:, columns] == ord(GREY)).any()
    values = _numbers(group, dialect, width) if grey else _VALUE_OF_CODE[codes]

    is_filled = filled.tolist()
    runs = [list(run) for inked, run in groupby(columns, is_filled.__getitem__) if inked]
    if len(runs) > 1:
        names = _names_side_by_side(group.heading, dialect, len(runs))
    else:
        names = [_name(None if header else group.heading, dialect, labels)]
    notation = Notation.NUMBERS if dialect.numeric else Notation.ART
    titles = [header[column] for column in columns] if header else []
    lines = [row.number for row in group.rows]
    return [
        NamedArray(name, values[:, run], notation, labels, titles, lines)
        for name, run in zip(names, runs, strict=True)
    ]


def _numbers(group: RowGroup, dialect: Dialect, width: int) -> NDArray[Any]:
    """The value of every field, which the codes do not keep for grey."""
    rows = []
    for row in group.rows:
        fields = [*dialect.fields(row.text), *[""] * width][:width]
        rows.append(list(map(marks.value_of, fields)))
    return np.array(rows)


def header_of(group: RowGroup, dialect: Dialect) -> list[str]:
    """Return a title for each column if the heading has one above nearly all, and else none."""
    heading = group.heading
    if heading is None or dialect.packed or heading.text.startswith(NAME_PREFIX):
        return []
    width = max(row.width for row in group.rows)
    # Between spaces, a name of a few words would look like a small grid's header.
    has_no_labels = not group.rows[-1].codes.strip(DARK + WHITE + MINUS)
    if dialect.separator is None and width < 9 and has_no_labels:
        return []
    titles = [unescaped(text.strip()) for text in dialect.fields(heading.text)]
    fewest = max(2, len(group.rows[0].codes.strip()) - 1)
    if sum(map(bool, titles)) < fewest:
        return []
    # R leaves out the title of the labels' column.
    return [""] * (width - len(titles)) + titles


def _without_labels(
    group: RowGroup, dialect: Dialect, header: list[str], columns: Sequence[int], size: int
) -> tuple[Sequence[int], list[str]]:
    """The columns that hold cells, and each row's label.

    The first two columns and the last may hold labels. Names are preferred to row numbers.
    """
    if dialect.packed:
        return columns, []
    # Among grey cells, a number is no sign of a label.
    not_cells = (OTHER,) if _is_grey(group, columns) else (OTHER, GREY)
    label_columns = []
    for end in (_FIRST, _FIRST, _LAST):
        column = columns[end]
        others = columns[1:] if end == _FIRST else columns[:-1]
        title = header[column] if header else _NO_HEADER
        misfits = sum(row.codes[column : column + 1] in not_cells for row in group.rows)
        titled_label = _LABEL_TITLE.fullmatch(title)
        # Splitting the rows again is slow, so a titled column of plain cells is passed over.
        plain_cells = title and not misfits and GREY in not_cells
        if not others or (plain_cells and not titled_label):
            continue
        texts = _column_texts(group, dialect, column)
        if titled_label or _are_labels(texts, misfits, title, len(others), size):
            label_columns.append(texts)
            columns = others
    return columns, min(label_columns, key=counts_up, default=[])


def _is_grey(group: RowGroup, columns: Sequence[int]) -> bool:
    """Whether the cells are grey levels: most of them, or any that is too far in for a label."""
    codes = "".join([row.codes for row in group.rows])
    if codes.count(GREY) > codes.count(DARK):
        return True
    return any(GREY in row.codes[columns[0] + 2 : columns[-1]] for row in group.rows)


def _column_texts(group: RowGroup, dialect: Dialect, column: int) -> list[str]:
    texts = []
    for row in group.rows:
        fields = dialect.fields(row.text)
        texts.append(unescaped(fields[column].strip()) if column < len(fields) else "")
    return texts


def _are_labels(texts: list[str], misfits: int, title: str, others: int, size: int) -> bool:
    """Whether a column holds labels. `misfits` of its `texts` are no cells.

    `others` is the number of columns beside it, and `size` that of a pattern's cells, or 0.
    """
    is_needed_as_cell = others + 1 == size
    if is_needed_as_cell or marks.CELL_NAME.fullmatch(title):
        return False
    # A few misfits are labels beside a table, but faults in a grid.
    beside_table = others == size or others > max(2 * len(texts), 7)
    all_misfits = misfits == sum(map(bool, texts))
    if misfits and (beside_table or all_misfits):
        return True
    return counts_up(texts, least=3 if title else 1)


def _in_numbered_order(columns: Sequence[int], header: list[str]) -> Sequence[int]:
    """Columns titled pixel1, pixel2, … in that order, wherever a sort has put them."""
    if not header:
        return columns
    stems = set()
    by_number = {}
    for column in columns:
        title = _NUMBERED_TITLE.fullmatch(header[column])
        if not title:
            return columns
        stems.add(title[1])
        by_number[int(title[2])] = column
    if len(stems) > 1 or len(by_number) < len(columns):
        return columns
    return [by_number[number] for number in sorted(by_number)]


def _names_side_by_side(heading: Line | None, dialect: Dialect, count: int) -> list[str]:
    """A name for each of `count` grids, if the heading has just so many."""
    fields = heading.text.split(dialect.separator) if heading else []
    names = [field.strip() for field in fields if field.strip()]
    return names if len(names) == count else [""] * count


def _name(heading: Line | None, dialect: Dialect, labels: list[str]) -> str:
    """The name of a lone grid: its heading, or else the one label that its rows have."""
    text = heading.text if heading else ""
    if not text or text.startswith(NAME_PREFIX):
        has_one_label = len(set(labels) - {""}) == 1
        return labels[0] if has_one_label else text.removeprefix(NAME_PREFIX)
    if dialect.separator:
        text = " ".join(dialect.fields(text))
    return _AROUND_NAME.sub("", unescaped(text.strip())[:200])


def _fault(group: RowGroup, row: Line, column: int, dialect: Dialect) -> str:
    """What is wrong at this place: an unknown value, an empty cell, or a row that ends early."""
    if column < row.width:
        value = dialect.fields(row.text)[column].strip()[:20]
        if value:
            return f"line {row.number}: the value {value} is neither dark nor white"
        return f"line {row.number}: cell {column + 1} is empty"
    other = next(each for each in group.rows if each.width != row.width)
    earlier, later = sorted((row, other))
    return (
        f"line {later.number} has {later.width} cells, "
        f"but line {earlier.number} has {earlier.width}"
    )
