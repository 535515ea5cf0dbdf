"""From the values that a script writes out to named arrays.

A *literal* is such a value, in the terms of JSON: a number, a string, a list, or a dict of named
literals. Besides those, a tuple holds literals that have nothing to do with each other, a
`NamedArray` is one that is already made, and None stands for what is not written out.
"""

import re
from contextlib import suppress
from typing import Any

import numpy as np

from hebbpad.core.files.read.brightness import mostly_binary
from hebbpad.core.files.read.marks import MARKS, is_cell, value_of
from hebbpad.core.files.read.named import NamedArray, Notation, Operation
from hebbpad.core.files.read.text import text_cells
from hebbpad.core.files.source import NothingError, ReadError, blamed_on

# An open call whose arguments are never patterns, though they may be [0 1 0 1].
PLOTTING_CALL = re.compile(
    r"\b(set_)?(ax[ie]s|[xyzc]lim|[xy]ticks|plot|colormap|set|print)\([^()]*$"
)
# The functions of numpy and MATLAB that give another pattern than the one that they are given.
OPERATION_OF_FUNCTION = {
    **dict.fromkeys(("negative", "uminus", "not", "logical_not", "invert"), Operation.NEGATION),
    **dict.fromkeys(
        ("flip", "fliplr", "flipud", "rot90", "roll", "circshift"), Operation.REARRANGEMENT
    ),
}


def arrays_of(literal: Any, name: str = "") -> list[NamedArray]:
    """Return the arrays in a literal. Those that have no name of their own take `name`."""
    match literal:
        case NamedArray():
            return [literal._replace(name=name)]
        case dict():
            return _from_record(literal, name)
        case tuple():
            return [array for each in literal for array in arrays_of(each, name)]
        case list() if literal:
            return _drawn(literal, name) or _vector(literal, name) or _nested(literal, name)
        case str():
            return _drawn(_rows_of_string(literal), name)
    return []


def transposed(literal: Any) -> tuple[NamedArray, ...]:
    """Return the arrays of a literal, each transposed."""
    arrays = []
    for array in arrays_of(literal):
        is_matrix = array.notation is Notation.NUMBERS and array.values.ndim == 2
        notation = Notation.TRANSPOSED if is_matrix else array.notation
        arrays.append(array._replace(values=array.values.T, notation=notation, lines=()))
    return tuple(arrays)


def operated_on(literal: Any, operation: Operation) -> Any:
    """Return a literal whose arrays record that the script changes them by this operation."""
    arrays = arrays_of(literal)
    if not arrays:
        return literal
    return tuple(each._replace(operation=_stronger(each.operation, operation)) for each in arrays)


def _stronger(one: Operation | None, other: Operation | None) -> Operation | None:
    """Of two operations, the one that does more to a pattern."""
    if one is None or one is Operation.ARITHMETIC:
        return other or one
    return one


def _from_record(record: dict[str, Any], name: str) -> list[NamedArray]:
    """Each array by its key. A lone one is called by the record's name or label, if it has one."""
    arrays = [array for key, each in record.items() for array in arrays_of(each, key)]
    title = str(record.get("name", record.get("label", name)))
    if title and len(arrays) == 1:
        return [arrays[0]._replace(name=title)]
    return arrays


def _rows_of_string(text: str) -> list[str]:
    *rows, last = re.split("[\n/;]", text.removeprefix("\n"))
    if last.strip():
        return [*rows, last]
    # Closing quotes on a line of their own show the indent.
    return [row.removeprefix(last) for row in rows]


def _vector(items: list[Any], name: str) -> list[NamedArray]:
    """A list that is mostly cells. What is no cell becomes NaN, to be refused and not skipped."""
    if set(map(type, items)) <= {int, float, bool}:
        return [NamedArray(name, np.array(items, np.float64))]
    if not all(isinstance(each, int | float | str | None) for each in items):
        return []
    texts = [str(each) for each in items]
    cells = sum(is_cell(text) or text == " " for text in texts)
    if 2 * cells <= len(texts):
        return []
    return [NamedArray(name, np.array([value_of(text) for text in texts]))]


def _drawn(rows: list[Any], name: str) -> list[NamedArray]:
    """The array of a list of strings that are rows of marks."""
    if set(map(type, rows)) != {str}:
        return []
    ink = re.sub("[ ,]", "", "".join(rows))
    if not _is_art(rows, ink):
        return []
    white_is_blank = len(set(ink)) == 1
    if white_is_blank:
        width = max(map(len, rows))
        rows = [row.ljust(width).replace(" ", ".") for row in rows]
    with blamed_on(name), suppress(NothingError):
        array = text_cells(rows)._replace(name=name, lines=())
        if white_is_blank and array.values.ndim == 2:
            array = array._replace(notation=Notation.RAGGED)
        return [array]
    return []


def _is_art(rows: list[str], ink: str) -> bool:
    """Whether strings are rows of marks, and not words, single cells or a ruled line.

    `ink` is all their characters but spaces and commas.
    """
    mostly_marks = 4 * sum(map(ink.count, MARKS)) > 3 * max(len(ink), 2)
    if not mostly_marks or max(map(len, rows)) == 1:
        return False
    if all(is_cell(row) and " " not in row for row in rows):
        return False
    return len(rows) > 1 or len(set(ink)) == 2


def _nested(items: list[Any], name: str) -> list[NamedArray]:
    """A list of arrays of one shape is one array. Others stay apart."""
    arrays = arrays_of(tuple(items), name)
    if len(arrays) != len(items) or {each.name for each in arrays} != {name}:
        return arrays
    if len({each.values.shape for each in arrays}) == 1:
        operation = None
        for each in arrays:
            operation = _stronger(operation, each.operation)
        return [NamedArray(name, np.array([each.values for each in arrays]), operation=operation)]
    # Rows of cells that are nearly of one length are a matrix with a slip in it.
    if all(each.values.ndim == 1 for each in arrays) and mostly_binary(arrays[0].values):
        shortest = min(len(each.values) for each in arrays)
        longest = max(len(each.values) for each in arrays)
        if 2 * shortest > longest:
            raise ReadError(f"the rows of {name or 'a list'} have {shortest} to {longest} values")
    return arrays
