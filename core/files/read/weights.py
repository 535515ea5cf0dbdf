"""A square weight matrix, and its bias if the file has one."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hebbpad.core.base.arrays import Floats, as_finite
from hebbpad.core.base.grids import MAX_SIDE, shape_text
from hebbpad.core.files.atomic import PathLike
from hebbpad.core.files.delimited import split_lines
from hebbpad.core.files.read.formats import file_arrays, text_arrays
from hebbpad.core.files.read.images import IMAGE_SUFFIXES
from hebbpad.core.files.read.named import NamedArray, check_as_written, inventory
from hebbpad.core.files.read.tables import number_table, without_size_line
from hebbpad.core.files.source import ReadError, blamed_on, check_bytes, decode, read_bytes
from hebbpad.core.memory.numbering import Order

MAX_CELLS = MAX_SIDE**2
# The largest matrix as CSV, at up to 26 characters a number.
MAX_WEIGHT_BYTES = 448 * 2**20

# A table of more lines than this is read by numpy, and only its head by `number_table`.
_LARGE_TABLE_LINES = 1000
_HEAD_LINES = 12
_WEIGHT_NAMES = ("weights", "w")
_BIAS_NAMES = ("bias", "b", "biases")
_INDEX_TITLES = ("", "id", "index", "row")
# The groups are the array's name if it has one, its environment, and its body.
_TEX_ARRAY = re.compile(
    r"(?:(\w+)\}?\s*=\s*(?:\\left.)?\s*)?\\begin\{(array|[bp]?matrix)\}(.*?)(?:\\end\{\2\}|\Z)",
    re.DOTALL,
)
_TEX_COLUMN_FORMAT = re.compile(r"\A\{(?:[^{}]|\{[^{}]*\})*\}")
_TEX_POWER_OF_TEN = re.compile(r"\s*\\(?:cdot|times)\s*10\^\{?([-+]?\d+)\}?")


class FileWeights(NamedTuple):
    """Weights just as a file has them."""

    weights: Floats  # (N, N), where row i is the receiving cell
    bias: Floats | None  # (N,)
    order: Order | None  # how the cells are numbered, if the file says, as Hebbpad's archives do


def read_weights(path: PathLike) -> tuple[Floats, Floats | None]:
    """Return a file's weights (N, N), whose row i is the receiving cell, and its bias (N,) or None.

    The cells stay numbered as they are in the file. If that is row by row, pass `order="row"` to
    `Memory.from_weights`.

    >>> import numpy as np
    >>> np.save("weights.npy", [[0, 2], [2, 0]])
    >>> weights, bias = read_weights("weights.npy")
    >>> weights.tolist(), bias
    ([[0.0, 2.0], [2.0, 0.0]], None)
    """
    weights, bias, _ = import_weights(path)
    return weights, bias


def parse_weights(text: str) -> tuple[Floats, Floats | None]:
    """Return the weights and the bias of pasted text, as `read_weights` does those of a file.

    >>> weights, bias = parse_weights("[[0, 2], [2, 0]]")
    >>> weights.tolist(), bias
    ([[0.0, 2.0], [2.0, 0.0]], None)
    """
    weights, bias, _ = import_pasted_weights(text)
    return weights, bias


def import_weights(path: PathLike) -> FileWeights:
    """Return a file's weights and bias, and what it says of the cells' order."""
    file = Path(path)
    suffix = file.suffix.lower()
    with blamed_on(file.name):
        if suffix in (*IMAGE_SUFFIXES, ".svg"):
            raise ReadError("a picture does not hold the weights' values: use .csv, .npy or .mat")
        if suffix == ".tex":
            return _weights_in(_tex_arrays(decode(read_bytes(file))))
        return _weights_in(file_arrays(file, _table, limit=MAX_WEIGHT_BYTES))


def import_pasted_weights(text: str) -> FileWeights:
    """Return the weights and the bias of pasted numbers, code or LaTeX."""
    with blamed_on():
        check_bytes(len(text), "the pasted content", MAX_WEIGHT_BYTES)
        if "\\begin{" in text:
            return _weights_in(_tex_arrays(text))
        return _weights_in(text_arrays(split_lines(text), _table))


def _table(lines: list[str]) -> NamedArray:
    """The numbers of a table, without an empty margin or a column that names its rows."""
    table = _large_table(lines) if len(lines) > _LARGE_TABLE_LINES else number_table(lines)
    first = _first_column_of_numbers(table)
    if _starts_with_row_numbers(table, first):
        first += 1
    for column, fault in table.faults.items():
        if column >= first:
            raise ReadError(fault)
    return table._replace(values=table.values[:, first:])


def _first_column_of_numbers(table: NamedArray) -> int:
    has_numbers = np.isfinite(table.values).any(axis=0)
    has_numbers[list(table.formatted)] = True
    return int(has_numbers.argmax())


def _starts_with_row_numbers(table: NamedArray, first: int) -> bool:
    """Row numbers must not be taken for a first column of weights, with the last as their bias."""
    rows, cols = table.values.shape
    column = table.values[:, first]
    counts_rows = column[0] in (0, 1) and (np.diff(column) == 1).all()
    if not counts_rows or cols - first <= rows:
        return False
    if table.header and table.header[first].strip().lower() in _INDEX_TITLES:
        return True
    if rows > 3:
        raise ReadError("its first column looks like row numbers, not weights: remove it")
    return False


def _large_table(lines: list[str]) -> NamedArray:
    """Millions of plain numbers, read by numpy in a fraction of the time and memory."""
    filled = [line for line in without_size_line(lines) if line.strip(" \t,;")]
    top = filled[:_HEAD_LINES]
    head = number_table(top)
    rows = filled[len(top) - len(head.values) :]
    if len(rows) > MAX_CELLS:
        raise ReadError(f"it has {len(rows):,} rows, and the limit is {MAX_CELLS:,}")
    width = head.values.shape[1]
    separator = next((mark for mark in "\t;," if mark in filled[-1]), None)
    for row in rows:
        if len(row.rstrip(" \t,;").split(separator)) != width:
            raise ReadError(f"the row that starts “{row[:20]}” does not have {width:,} values")
    with_points = (row if separator == "," else row.replace(",", ".") for row in rows)
    first = _first_column_of_numbers(head)
    values = np.loadtxt(
        with_points, delimiter=separator, quotechar='"', usecols=range(first, width), ndmin=2
    )
    return NamedArray("", values, header=head.header[first:])


def _tex_arrays(text: str) -> list[NamedArray]:
    arrays = []
    for name, environment, body in _TEX_ARRAY.findall(text):
        if environment == "array":
            body = _TEX_COLUMN_FORMAT.sub("", body)
        body = _TEX_POWER_OF_TEN.sub(r"e\1", body)
        rows = [" ".join(row.split()).replace("&", "\t") for row in body.split("\\\\")]
        arrays.append(_table(rows)._replace(name=name))
    return arrays


def _weights_in(arrays: Sequence[NamedArray]) -> FileWeights:
    """The matrix among the arrays. Its bias is an array of that name, or its extra last column."""
    biases = _first_called(arrays, _BIAS_NAMES)
    others = [each for each in arrays if each.name.lower() not in _BIAS_NAMES]
    matrix = _matrix(others or arrays)
    for array in (matrix, *biases[:1]):
        check_as_written(array)
    values = matrix.values
    size = _cell_count(values.shape, may_hold_bias=not biases)
    bias = None
    if biases:
        bias = biases[0].values.squeeze()
    elif values.shape[1] > size:
        bias = values[:, size]
    if bias is not None and bias.shape != (size,):
        raise ReadError(
            f"the bias has {bias.size:,} values, but the weights are for {size:,} cells"
        )
    weights = as_finite(values[:, :size], "weights")
    return FileWeights(weights, None if bias is None else as_finite(bias, "bias"), matrix.order)


def _cell_count(sides: tuple[int, ...], may_hold_bias: bool) -> int:
    """The number of cells that a matrix with these sides is for."""
    extra_columns = (0, 1) if may_hold_bias else (0,)
    if len(sides) != 2 or sides[1] - sides[0] not in extra_columns:
        raise ReadError(
            f"the weights are {shape_text(sides)}, but must be square, "
            "or have one more column for a bias"
        )
    size = sides[0]
    if not 2 <= size <= MAX_CELLS:
        raise ReadError(f"weights for {size:,} cells are outside the limits, 2 to {MAX_CELLS:,}")
    return size


def _matrix(arrays: Sequence[NamedArray]) -> NamedArray:
    """The array that is called weights or W, or else the only square one, or else the only one."""
    if not arrays:
        raise ReadError("it holds no numbers")
    square = [each for each in arrays if each.values.ndim == 2 and len(set(each.values.shape)) == 1]
    candidates = _first_called(arrays, _WEIGHT_NAMES) or square or arrays
    if len(candidates) > 1:
        raise ReadError(f"{inventory(candidates)}: give just one of them the name weights")
    return candidates[0]


def _first_called(arrays: Sequence[NamedArray], names: Sequence[str]) -> list[NamedArray]:
    """The arrays with the first of these names that any of them has."""
    for name in names:
        if found := [each for each in arrays if each.name.lower() == name]:
            return found
    return []
