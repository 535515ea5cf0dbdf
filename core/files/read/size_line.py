"""The grid that a size line, such as `6 5 3`, gives for the patterns under it."""

import math
import re
from itertools import pairwise

from hebbpad.core.base.grids import MAX_SIDE, Shape, check_shape, shape_text
from hebbpad.core.files.read.groups import RowGroup, group_blank_white_rows, group_rows
from hebbpad.core.files.read.layout import is_long, layouts_of
from hebbpad.core.files.read.lines import SIZE_LINE, Line, LineKind
from hebbpad.core.files.source import UnsaidError


def stated_shape(lines: list[Line], groups: list[RowGroup], white_is_blank: bool) -> Shape | None:
    """Return the grid that a size line means, or None if there is none or it fits nothing.

    Any two neighbouring numbers may be the sides, either way round, and a lone number is the side
    of a square. Raise `UnsaidError` if the line and the patterns contradict each other.
    """
    sizes = _stated_sizes(lines, groups)
    if not sizes:
        return None
    block = len(groups[0].rows), max(line.width for line in lines if line.kind is LineKind.ROW)
    for shape in _shapes_to_try(sizes, block):
        if count := _pattern_count(lines, shape, block[1], white_is_blank):
            widened = white_is_blank and shape[1] > block[1]
            if _is_cut_short(sizes, shape, count) or (widened and _may_be_count(sizes, count)):
                raise _doubt(sizes, shape, count, block)
            return shape
    if len(sizes) > 1 and (white_is_blank or len(groups) == 1):
        if sorted(sizes[:2]) == sorted(block):
            # The line and the rows agree, on a grid that may be too large.
            check_shape(block)
        raise _doubt(sizes, block, len(groups), block)
    return None


def _shapes_to_try(sizes: list[int], block: Shape) -> list[Shape]:
    """The grids that the sizes may mean. First come those in which the first `block` is drawn."""
    shapes: list[Shape] = []
    for one, other in pairwise([*sizes, sizes[0]]):
        shapes += [(one, other), (other, one)]
    as_drawn = [shape for shape in shapes if shape[0] == block[0] and shape[1] >= block[1]]
    return as_drawn + shapes


def _is_cut_short(sizes: list[int], shape: Shape, count: int) -> bool:
    """Whether the sizes promise more patterns than `count`."""
    # After the two sides comes the number of patterns, or that of the cells.
    sides_come_first = len(sizes) > 2 and sorted(shape) == sorted(sizes[:2])
    return sides_come_first and sizes[-1] != math.prod(shape) and count < sizes[-1]


def _may_be_count(sizes: list[int], count: int) -> bool:
    """A lone number may as well count the patterns, which says nothing of white last columns."""
    return len(sizes) == 1 and count in (1, sizes[0])


def _doubt(sizes: list[int], shape: Shape, count: int, block: Shape) -> UnsaidError:
    stated = f"a line gives the sizes {' '.join(map(str, sizes))}"
    held = f"the file holds {count} of {shape_text(block)}"
    return UnsaidError(f"{stated}, but {held}", "shape", [shape, block])


def _stated_sizes(lines: list[Line], groups: list[RowGroup]) -> list[int]:
    """Up to four whole numbers that stand above the first row."""
    # A number over each pattern is its name.
    first_name = groups[0].heading if groups[-1].heading else None
    sizes: list[int] = []
    for line in lines[: groups[0].rows[0].number - 1]:
        states_sizes = SIZE_LINE.fullmatch(line.text) or line.text.strip(",; \t").isdecimal()
        if states_sizes and line is not first_name:
            sizes += map(int, re.findall(r"\d{1,4}", line.text))
    return sizes[:4]


def _pattern_count(lines: list[Line], shape: Shape, width: int, white_is_blank: bool) -> int:
    """How many patterns of this shape the rows of this `width` hold, or 0 if they do not fit."""
    if not 1 < min(shape) <= max(shape) <= MAX_SIDE:
        return 0
    divided = group_rows(lines)
    groups = group_blank_white_rows(lines, shape[0]) if white_is_blank else divided
    if white_is_blank and shape[1] - width in (1, 2):  # the last columns may be white
        width = shape[1]
    blocks = [(len(group.rows), width) for group in groups]
    # 3 30 over three flat patterns gives the size of the table, and of no grid.
    if blocks == [shape] and is_long(*shape):
        return 0
    # Of several groups, each must be one grid or one flat row. Only a lone group is cut up.
    if len(divided) > 1 and not all(block == shape or 1 in block for block in blocks):
        return 0
    if not all(layouts_of(block, shape) for block in blocks):
        return 0
    return sum(map(math.prod, blocks)) // math.prod(shape)
