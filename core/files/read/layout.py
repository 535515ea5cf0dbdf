"""From one named array to patterns, asking for whatever a file leaves unsaid.

A *block* is an array of two dimensions. It may be one grid, several grids that touch, or a table
with a flat pattern in each row or in each column.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hebbpad.core.base.arrays import Cells
from hebbpad.core.base.grids import MAX_SIDE, MIN_SIDE, Shape, check_shape, shape_text, to_grids
from hebbpad.core.files.delimited import counts_up
from hebbpad.core.files.read.brightness import cells_of, has_grey
from hebbpad.core.files.read.marks import CELL_NAME
from hebbpad.core.files.read.named import NamedArray, Notation
from hebbpad.core.files.read.reading import FilePatterns, Layout, Reading, checked_patterns
from hebbpad.core.files.source import ReadError, UnsaidError
from hebbpad.core.memory.numbering import Order

_LARGEST_CLASS = 99


def shapes_of(size: int) -> list[Shape]:
    """Return the grids that have `size` cells, the most nearly square first, upright before wide.

    A single row or column is not among them.
    """
    sides = range(MIN_SIDE, MAX_SIDE + 1)
    shapes = [(rows, size // rows) for rows in sides if size % rows == 0 and size // rows in sides]
    return sorted(shapes, key=lambda shape: (max(shape), shape[1]))


def is_long(*sides: int) -> bool:
    """Return whether a block with these sides is too thin or too large to pass for one grid."""
    return min(sides) < MIN_SIDE or max(sides) > min(2 * min(sides), MAX_SIDE)


def layouts_of(block: Sequence[int], shape: Shape) -> list[Layout]:
    """Return the ways in which a block of these rows and columns can hold patterns of `shape`."""
    rows, cols = block
    height, width = shape
    size = height * width
    if 1 in block:
        return [Layout.ROWS] if rows * cols % size == 0 else []
    layouts = []
    if cols == size:
        layouts.append(Layout.ROWS)
    if rows == size:
        layouts.append(Layout.COLUMNS)
    one_under_another = cols == width and rows % height == 0
    side_by_side = rows == height and cols % width == 0
    if (one_under_another or side_by_side) and 1 not in shape:
        layouts.append(Layout.STACKED)
    return layouts


def cut_into_grids(block: NDArray[Any], shape: Shape | None) -> NDArray[Any]:
    """Return the grids of `shape` that touch in a block, or else the block as a stack of one."""
    if shape is None or Layout.STACKED not in layouts_of(block.shape, shape):
        return block[None]
    height, width = shape
    tiles = block.reshape(-1, height, block.shape[1] // width, width)
    return tiles.swapaxes(1, 2).reshape(-1, height, width)


def patterns_of(array: NamedArray, reading: Reading) -> FilePatterns:
    """Return the patterns of an array of any number of dimensions.

    Raise `UnsaidError` if it can be read in several ways, and `reading` does not say which.
    """
    values = array.values
    reading = replace(reading, shape=reading.shape or array.hint)
    if array.notation is Notation.GRIDS or values.shape[1:] == reading.shape:
        cells = cells_of(array, reading.threshold)
        return _noting_grey(checked_patterns(cells, reading, array.labels), array)
    sides = [side for side in values.shape[1:] if side > 1]
    if len(sides) > 2:
        raise ReadError(f"an array of {values.ndim} dimensions is not a set of patterns")
    if len(sides) == 2:
        return _noting_grey(_from_stack(array, sides, reading), array)
    block = values.reshape(len(values), -1) if values.ndim > 1 else values.reshape(1, -1)
    if values.ndim > 2 and sides == [math.prod(reading.shape or ())]:
        # A list of column vectors, or of row vectors, leaves no doubt about the layout.
        patterns = _from_block(array._replace(values=block), replace(reading, layout=Layout.ROWS))
        return patterns._replace(used=patterns.used - {"layout"})
    return _from_block(array._replace(values=block), reading)


def _noting_grey(patterns: FilePatterns, array: NamedArray) -> FilePatterns:
    return patterns.using("threshold") if has_grey(array.values) else patterns


def _from_stack(array: NamedArray, sides: Sequence[int], reading: Reading) -> FilePatterns:
    """numpy stacks grids along the first axis and MATLAB along the last. Both write .mat files."""
    cells = cells_of(array, reading.threshold).reshape(-1, *sides)
    usual = cells
    other = np.moveaxis(cells, 2, 0)
    matlab = array.notation is Notation.MATLAB
    if matlab:
        usual, other = other, usual
    possible = [stack for stack in (usual, other) if max(stack.shape[1:]) <= MAX_SIDE]
    shapes = [stack.shape[1:] for stack in possible]
    if reading.shape in shapes:
        return checked_patterns(possible[shapes.index(reading.shape)], reading)
    if matlab and len(set(shapes)) > 1 and not reading.shape:
        cause = (
            f"an array of {shape_text(cells.shape)} may have a grid for each first or last index"
        )
        raise UnsaidError(cause, "shape", shapes)
    return checked_patterns(possible[0] if possible else usual, reading)


def _from_block(array: NamedArray, reading: Reading) -> FilePatterns:
    """The patterns of one grid, of grids that touch, or of a table of flat patterns."""
    transposed = NamedArray("", array.values.T, labels=array.header, header=array.labels)
    for table in (array, transposed):
        if table.header and all(map(CELL_NAME.fullmatch, table.header)):
            grids = _by_cell_names(cells_of(table, reading.threshold), table.header)
            return _noting_grey(checked_patterns(grids, reading, table.labels), table)
    shape = reading.shape or _own_shape(array)
    one_column_over = array.values.shape[1] == math.prod(shape) + 1
    if one_column_over and not layouts_of(array.values.shape, shape):
        array = _without_label_column(array)
    # Before the layout is asked for, since no layout mends a faulty value.
    cells = cells_of(array, reading.threshold)
    layout = _layout(array.values.shape, shape, reading)
    if layout is Layout.STACKED:
        names = array.labels[:: shape[0]] if len(cells) > shape[0] else ()
        patterns = checked_patterns(cut_into_grids(cells, shape), reading, names)
    elif layout is Layout.COLUMNS:
        patterns = _from_flat(cells.T, array.header, shape, reading)
    else:
        patterns = _from_flat(cells, array.labels, shape, reading)
    if reading.layout == layout:
        patterns = patterns.using("layout")
    return _noting_grey(patterns, array)


def _from_flat(rows: Cells, names: Sequence[str], shape: Shape, reading: Reading) -> FilePatterns:
    if reading.order is None and 1 not in shape:
        raise UnsaidError("the vectors may list the cells by column or by row", "order", Order)
    flat = rows.reshape(-1, math.prod(shape))
    grids = flat.reshape(-1, *shape) if reading.order == Order.ROW else to_grids(flat, shape)
    return checked_patterns(grids, reading, names).using("order")


def _own_shape(array: NamedArray) -> Shape:
    """The block's size, if it can only be one grid. Otherwise the shape is asked for.

    It may be a table if it is long, or if a side could well count the cells of a grid.
    """
    rows, cols = array.values.shape
    may_have_labels = array.values.max() > 1
    widths = [cols, cols - 1] if may_have_labels else [cols]
    sizes = [*widths, rows] if cols >= rows or array.labels else [rows, *widths]
    shapes = [shape for size in sizes for shape in shapes_of(size)]
    likely = [shape for shape in shapes if min(shape) > 2 and not is_long(*shape)]
    whole = [(rows, cols)] if 1 < max(rows, cols) <= MAX_SIDE else []
    if is_long(rows, cols):
        choices = likely + shapes + whole
    elif array.notation is Notation.TRANSPOSED:
        choices = [*whole, *likely, *shapes_of(rows), (1, rows)]
    elif likely and array.notation not in (Notation.ART, Notation.RAGGED):
        choices = whole + likely
    elif _names_each_row(array):
        choices = [(1, cols), *shapes_of(cols), *whole]
    else:
        return rows, cols
    if not choices and not _holds_any_grid((rows, cols)):
        check_shape((rows, cols))
    cause = "may be one grid or many patterns" if whole else "is outside the limits of one grid"
    raise UnsaidError(f"a block of {rows}x{cols} {cause}", "shape", choices)


def _holds_any_grid(block: Shape) -> bool:
    sides = range(MIN_SIDE, MAX_SIDE + 1)
    return any(layouts_of(block, (rows, cols)) for rows in sides for cols in sides)


def _names_each_row(array: NamedArray) -> bool:
    """Whether each row has a name of its own, and not merely a number."""
    names = set(array.labels) - {""}
    return len(names) == len(array.values) and not counts_up(array.labels, least=2)


def _layout(block: tuple[int, ...], shape: Shape, reading: Reading) -> Layout:
    """The one way in which the block holds patterns of this shape."""
    layouts = layouts_of(block, shape)
    if layouts and 1 in block:
        return Layout.COLUMNS if block[1] == 1 else Layout.ROWS
    if reading.layout:
        layouts = [each for each in layouts if each == reading.layout]
    holds = f"a block of {shape_text(block)} values holds"
    if not layouts:
        message = f"{holds} no {shape_text(shape)} patterns, of {math.prod(shape)} cells each"
        if reading.layout:
            message += f", as {reading.layout}"
        raise ReadError(message)
    # Whoever gives an order means flat patterns, not grids side by side.
    settled_by_order = reading.order and layouts == [Layout.ROWS, Layout.STACKED]
    if len(layouts) > 1 and not settled_by_order:
        raise UnsaidError(f"{holds} such patterns in two ways", "layout", layouts)
    return layouts[0]


def _without_label_column(array: NamedArray) -> NamedArray:
    """Take off the first or last column, whichever holds small whole numbers that are no cells."""
    values = array.values
    levels = np.unique(values[:, 1:-1])
    cell_values = [*levels, 0, 1] if len(levels) < 3 else [0]
    ends = values[:, [0, -1]]
    are_cells = np.isin(ends, cell_values).all(axis=0)
    are_classes = (ends % 1 == 0).all(axis=0) & (ends.max(axis=0) <= _LARGEST_CLASS)
    first_is_label, last_is_label = are_classes & ~are_cells
    if first_is_label == last_is_label:
        raise ReadError("each row has one value too many: if it is a label, title its column label")
    classes = values[:, 0] if first_is_label else values[:, -1]
    cells = values[:, 1:] if first_is_label else values[:, :-1]
    labels = array.labels or [f"{number:g}" for number in classes]
    return array._replace(values=cells, labels=labels)


def _by_cell_names(table: Cells, names: Sequence[str]) -> Cells:
    """The grids of a table whose columns are titled r1c1, r1c2, … in any order."""
    places = np.array([CELL_NAME.findall(name)[0] for name in names]).astype(np.intp)
    rows, cols = (np.ptp(places, axis=0) + 1).tolist()
    once_each = table.shape[1] == len(np.unique(places, axis=0)) == rows * cols
    if not once_each or places.min() > 1:
        raise ReadError(f"the cell names do not cover a {rows}x{cols} grid once each")
    row_by_row = np.lexsort((places[:, 1], places[:, 0]))
    return table[:, row_by_row].reshape(-1, rows, cols)
