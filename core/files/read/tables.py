"""Tables of real numbers in text: samples and weights."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice, takewhile, zip_longest
from typing import NamedTuple

import numpy as np

from hebbpad.core.base.grids import MAX_SIDE
from hebbpad.core.base.numbers import parse_number
from hebbpad.core.files.delimited import counts_up, find_separator, split_fields
from hebbpad.core.files.read.named import NamedArray, Notation
from hebbpad.core.files.source import NothingError, ReadError

MAX_VALUES = 2_000_000
MAX_COLUMNS = MAX_SIDE**2

# A number whose comma cannot be a thousands separator.
_DECIMAL_COMMA = re.compile(r"\s*[-+−]?(?:0,\d+|\d*,(?:\d{1,2}|\d{4,}))(?:[eE][-+]?\d+)?\s*")
# One whose point may be a thousands separator, where the decimal sign is a comma.
_POINT_OF_THOUSANDS = re.compile(r"\s*[-+−]?[1-9]\d{0,2}\.\d{3}\s*")
# A number as a spreadsheet may display it: 1,204.5 or 1 204,5 or $12 or 12 % or (12).
_FORMATTED_NUMBER = re.compile(
    r"\s*[-+−(]?[$€£¥]? ?[-−]?(?:\d{1,3}(?:(?:,\d\d)*[,.'’ \u202f]\d{3})+|\d+)(?:[.,]\d+)?"
    r" ?[%$€£¥]?\)?\s*"
)
# An empty line, a lone bracket or a comment, but not a spreadsheet's #N/A or #DIV/0!.
_NO_ROW = re.compile(r'[\s",;|\[\]]*$|\s*#(?!N/A|[A-Z/0]+[!?])')
_TOTALS = re.compile(r"(?i)\W*(totals?|sum)\b")
_SIZE_LINE = re.compile(r"\s*(?:\d{1,7}\b[\s,;]*){1,4}")
_LONE_NUMBER = re.compile(r"\s*\d{1,7}[\s,;]*")
_MOST_SIZES = 4
# How many rows and columns beyond the limits may be titles and labels.
_ROOM_FOR_TITLES = 9
_ROWS_SAMPLED = 100
_FIELDS_SAMPLED = 50


class _Row(NamedTuple):
    place: str  # for a message: "line 3", or in a transposed table "column 3"
    fields: list[str]


class _Head(NamedTuple):
    header: list[str]
    length: int  # how many rows stand above the data
    width: int  # of the data


def check_table_size(rows: int, cols: int, most_columns: int = MAX_COLUMNS) -> None:
    """Raise `ReadError` if a table of this size is past the limits."""
    if rows * cols > MAX_VALUES or cols > most_columns:
        raise ReadError(f"the limits are {MAX_VALUES:,} values and {MAX_COLUMNS:,} columns")


def number_table(
    lines: list[str], transpose: bool = False, most_columns: int = MAX_COLUMNS
) -> NamedArray:
    """Return the numbers of a table, without the titles and the header above them.

    A field that is no number gives NaN, and is noted in the array's `faults`. With `transpose`,
    the table is read column by column, so that labels before its rows become the header.
    """
    lines = without_size_line(lines)
    separator = find_separator(lines, _is_number)
    filled = {number: line for number, line in enumerate(lines, 1) if not _NO_ROW.match(line)}
    widest = len(split_fields(max(lines, key=len, default=""), separator))
    check_table_size(
        max(len(filled) - _ROOM_FOR_TITLES, 0), widest - _ROOM_FOR_TITLES, most_columns
    )
    rows = [
        _Row(f"line {number}", split_fields(line.rstrip(f" {separator or ''}"), separator))
        for number, line in filled.items()
    ]
    if transpose:
        _check_for_totals(rows)
        rows = _transposed(rows, separator)
    head = _head([row.fields for row in rows[:_ROWS_SAMPLED]], len(rows))
    _check_for_totals(rows)
    for row in rows[head.length :]:
        _check_width(row, head.width, separator)
    return _parsed(rows, head)


def without_size_line(lines: list[str]) -> list[str]:
    """Return the lines, with an empty one in place of a line such as `150 4` that gives their size.

    It must give the number of rows under it, and be too short to be a row itself. Each of its
    numbers may have a line of its own.
    """
    filled = (index for index, line in enumerate(lines) if not _NO_ROW.match(line))
    top = list(islice(filled, 3))
    found = next((index for index in top if _SIZE_LINE.fullmatch(lines[index])), None)
    if found is None:
        return lines
    lone_numbers = list(takewhile(_LONE_NUMBER.fullmatch, lines[found : found + _MOST_SIZES]))
    end = found + max(len(lone_numbers), 1)
    sizes = [int(digits) for digits in re.findall(r"\d+", " ".join(lines[found:end]))]
    below = [line for line in lines[end:] if not _NO_ROW.match(line)]
    if not below:
        return lines
    separator = find_separator(below, _is_number)
    height = len(below)
    width = len(split_fields(below[0].rstrip(f" {separator or ''}"), separator))
    is_weights = width in (height, height + 1)
    if is_weights:
        # Its numbers may be the sides of the cells' grid.
        gives_size = height in sizes or (len(sizes) == 2 and sizes[0] * sizes[1] == height)
    else:
        gives_size = height in sizes and width in sizes
    sizes_in_a_line = 1 if lone_numbers else len(sizes)
    if gives_size and sizes_in_a_line < width:
        return [*lines[:found], *[""] * (end - found), *lines[end:]]
    return lines


def _check_for_totals(rows: list[_Row]) -> None:
    if rows and _TOTALS.match(rows[-1].fields[0]):
        raise ReadError(f"{rows[-1].place} is a row of totals: remove it")


def _check_width(row: _Row, width: int, separator: str | None) -> None:
    """A short row is refused here only between spaces, where no one can tell what is missing."""
    if len(row.fields) > width or (len(row.fields) < width and separator is None):
        raise ReadError(f"{row.place}: {_unevenness(row, width)}")


def _unevenness(row: _Row, width: int) -> str:
    return f"it has {len(row.fields)} values, but most lines have {width}"


def _transposed(rows: list[_Row], separator: str | None) -> list[_Row]:
    """The columns of the table, without the short lines of words that stand above it."""
    if not rows:
        return rows
    width = max(len(row.fields) for row in rows)
    while 2 * len(rows[0].fields) <= width and not any(map(_is_number, rows[0].fields)):
        rows = rows[1:]
    for row in rows:
        _check_width(row, width, separator)
    columns = zip_longest(*(row.fields for row in rows), fillvalue="")
    return [_Row(f"column {number}", list(fields)) for number, fields in enumerate(columns, 1)]


def _parsed(rows: list[_Row], head: _Head) -> NamedArray:
    """The numbers of the rows under the head, with each column's first fault."""
    with_commas = (text for row in rows for text in row.fields if "," in text)
    decimal_comma = any(map(_DECIMAL_COMMA.fullmatch, with_commas))
    body = rows[head.length :]
    values = np.full((len(body), head.width), np.nan)
    faults: dict[int, str] = {}
    formatted: Counter[int] = Counter()
    for numbers, row in zip(values, body, strict=True):
        for column, text in enumerate(row.fields):
            try:
                numbers[column] = _number(text, decimal_comma)
            except ValueError as error:
                faults.setdefault(column, f"{row.place}: {error}")
                if _FORMATTED_NUMBER.fullmatch(text):
                    formatted[column] += 1
        for column in range(len(row.fields), head.width):
            faults.setdefault(column, f"{row.place}: {_unevenness(row, head.width)}")
    return NamedArray(
        "", values, Notation.TABLE, header=head.header, faults=faults, formatted=formatted
    )


def _number(text: str, decimal_comma: bool) -> float:
    """The number in a field. One that a spreadsheet has formatted is refused as such."""
    if decimal_comma and _POINT_OF_THOUSANDS.fullmatch(text):
        raise ValueError(
            f"“{text.strip()}” is among decimal commas, so its point may mark thousands: "
            "write it with a comma, or without the point"
        )
    try:
        return parse_number(text, decimal_comma)
    except ValueError:
        if _FORMATTED_NUMBER.fullmatch(text) and not _is_plain_number(text):
            raise ValueError(
                f"“{text.strip()}” has a thousands separator, a unit or brackets: "
                "save the column as plain numbers"
            ) from None
        raise


def _is_plain_number(text: str) -> bool:
    try:
        parse_number(text, decimal_comma=True)
    except ValueError:
        return False
    return True


def _is_number(text: str) -> bool:
    return _is_plain_number(text) or bool(_FORMATTED_NUMBER.fullmatch(text))


def _head(top: Sequence[list[str]], row_count: int) -> _Head:
    """What stands above the data, judged by the `top` rows of a table of `row_count`."""
    number_counts = [sum(map(_is_number, row[:_FIELDS_SAMPLED])) for row in top]
    tally = Counter(
        (count, len(row)) for count, row in zip(number_counts, top, strict=True) if count
    )
    if not tally:
        raise NothingError("it holds no numbers" if top else "it is empty")
    usual_count, width = max(tally, key=lambda kind: (tally[kind], kind))
    start = next(index for index, count in enumerate(number_counts) if count >= usual_count)
    # A line just above that is as wide and partly numbers, or is all numbers, is a faulty row.
    while start:
        count = number_counts[start - 1]
        if not count or len(top[start - 1]) not in (width, count):
            break
        start -= 1
    if _numbers_the_columns(top[start], row_count - start, width):
        start += 1
    return _Head(_header(top[:start], width), start, width)


def _numbers_the_columns(row: list[str], row_count: int, width: int) -> bool:
    """Whether the first of `row_count` rows is the header that pandas gives untitled columns."""
    if row_count < 2:
        return False
    if not row[0]:
        return counts_up(row[1:], least=2)
    # A square matrix may start 0, 1, 2 too.
    is_square = row_count in (width, width - 1)
    return row[0] == "0" and counts_up(row) and not is_square


def _header(rows: Sequence[list[str]], width: int) -> list[str]:
    """Of the rows above the data, the one with the most different titles."""
    # R leaves out the title of the labels' column.
    fitting = [[""] * (width - len(row)) + row for row in rows if width - len(row) in (0, 1)]
    if not fitting and rows and len(rows[-1]) > width:
        return rows[-1][:width]  # its last columns are empty
    return max(fitting, key=lambda row: len(set(row) - {""}), default=[])
