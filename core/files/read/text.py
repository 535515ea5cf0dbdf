"""The cells of art, numeric grids and tables, as one array. docs/files.md states the rules.

The text goes through `lines`, which finds the rows; `groups`, which finds the rows that belong
together; and `pieces`, which takes the header and the labels off each group.
"""

import math
from collections.abc import Sequence

import numpy as np

from hebbpad.core.base.grids import MAX_SIDE, Shape, check_pattern_count, shape_text
from hebbpad.core.files.read.groups import (
    RowGroup,
    ask_about_titled_sets,
    group_blank_white_rows,
    group_rows,
    with_white_marked,
    without_dividing_headings,
)
from hebbpad.core.files.read.layout import cut_into_grids, layouts_of, shapes_of
from hebbpad.core.files.read.lines import Line, LineKind, SortedLines, sort_lines
from hebbpad.core.files.read.marks import (
    CELL_NAME,
    EMPTY,
    NAME_PREFIX,
    OTHER,
    STRAY_DARK,
    STRAY_WHITE,
    Dialect,
)
from hebbpad.core.files.read.named import NamedArray, Notation
from hebbpad.core.files.read.pieces import header_of, pieces_of
from hebbpad.core.files.read.size_line import stated_shape
from hebbpad.core.files.source import ReadError, UnsaidError

_MOST_LABEL_COLUMNS = 2
_CODES_OF_WORDS = OTHER + STRAY_DARK + STRAY_WHITE + EMPTY


class _UnevenError(ReadError):
    """Two of a file's patterns differ in size. `shapes` holds those two sizes."""

    def __init__(self, cause: str, shapes: Sequence[Shape]) -> None:
        super().__init__(cause)
        self.shapes = shapes


def text_cells(texts: list[str], shape: Shape | None = None) -> NamedArray:
    """Return the cells in these lines: a lone block as it stands, or several as a stack of grids.

    `shape` is the patterns' grid, if the user gave it.
    """
    text = sort_lines(texts)
    try:
        return _array(text, shape)
    except _UnevenError as error:
        if shape:
            raise
        # The shape is asked for only if some answer would help.
        width = error.shapes[0][1]
        flat = [*shapes_of(width), (1, width)] if text.dialect.numeric else []
        helping = [each for each in (*error.shapes, *flat) if _reads_as(text, each)]
        if helping:
            raise UnsaidError(str(error), "shape", helping) from None
        raise


def _reads_as(text: SortedLines, shape: Shape) -> bool:
    """Whether the text holds whole patterns of this shape."""
    try:
        sides = _array(text, shape).values.shape
    except ValueError:
        return False
    if len(sides) == 3:
        return sides[1:] == shape or sides[1:] == (1, math.prod(shape))
    return bool(layouts_of(sides, shape))


def _array(text: SortedLines, given_shape: Shape | None) -> NamedArray:
    lines, dialect, white_is_blank = text
    divided = group_rows(lines)
    shape = given_shape or stated_shape(lines, divided, white_is_blank)
    groups = _regrouped(text, divided, shape)
    check_pattern_count(len(groups))
    _check_text_among_rows(lines, groups)

    groups = without_dividing_headings(groups)
    pieces = _pieces(groups, dialect, shape)
    if given_shape and _may_be_short(pieces, given_shape[0], white_is_blank, len(divided) == 1):
        white = -1 if pieces[0].values.min() < 0 else 0
        pieces[-1] = _padded(pieces[-1], given_shape, white)
    if shape and white_is_blank and len(divided) > len(groups):
        _check_joined_groups(groups, pieces, shape)
    return _as_one_array(pieces, text, shape)._replace(hint=shape)


def _regrouped(text: SortedLines, divided: list[RowGroup], shape: Shape | None) -> list[RowGroup]:
    """The groups that empty lines have `divided`, joined where such a line divides nothing."""
    lines, dialect, white_is_blank = text
    if white_is_blank:
        if not shape:
            ask_about_titled_sets(lines)
        groups = group_blank_white_rows(lines, shape[0] if shape else 0)
        return with_white_marked(groups, dialect, shape)
    if _is_one_table(divided, dialect, shape):
        return [RowGroup([row for group in divided for row in group.rows], divided[0].heading)]
    return divided


def _pieces(groups: list[RowGroup], dialect: Dialect, shape: Shape | None) -> list[NamedArray]:
    size = math.prod(shape) if shape else 0
    return [piece for group in groups for piece in pieces_of(group, dialect, size)]


def _check_joined_groups(groups: list[RowGroup], pieces: list[NamedArray], shape: Shape) -> None:
    """Where a group holds no whole patterns, refuse the one that has too few or too many rows."""
    for group, piece in zip(groups, pieces, strict=False):
        if not layouts_of(piece.values.shape, shape):
            _check_heights(group, shape[0])


def _as_one_array(pieces: list[NamedArray], text: SortedLines, shape: Shape | None) -> NamedArray:
    # Under `name:`, as Hebbpad writes it, art is a grid however long or thin it is.
    own_format = not (shape or text.dialect.numeric) and text.lines[0].text.startswith(NAME_PREFIX)
    if len(pieces) > 1 or own_format:
        return _stacked(pieces, shape, own_format)
    return pieces[0]


def _is_one_table(groups: list[RowGroup], dialect: Dialect, shape: Shape | None) -> bool:
    """Whether these are a table's rows with empty lines among them."""
    width, *other_widths = {row.width for group in groups for row in group.rows}
    if other_widths or not dialect.numeric or any(group.heading for group in groups[1:]):
        return False
    heights = [len(group.rows) for group in groups]
    header = header_of(groups[0], dialect)
    too_wide_for_grid = width > MAX_SIDE + _MOST_LABEL_COLUMNS
    if max(heights) == 1 or too_wide_for_grid or any(map(CELL_NAME.fullmatch, header)):
        return True
    unlike_grids = len(set(heights)) > 1 or bool(header)
    if unlike_grids and width >= 4 * max(heights):
        return True
    if shape is None:
        return False
    size = math.prod(shape)
    in_columns = unlike_grids and sum(heights) == size and width != shape[1]
    in_rows = 0 <= width - size <= _MOST_LABEL_COLUMNS and set(heights) != {shape[0]}
    return in_columns or in_rows


def _check_text_among_rows(lines: list[Line], groups: list[RowGroup]) -> None:
    """Text between touching rows is a faulty row, unless the patterns have names."""
    last_row = groups[-1].rows[-1]
    one_heading = sum(group.heading is not None for group in groups) == 1
    first_rows = {group.rows[0].number for group in groups}
    for group in groups:
        end = group.rows[-1].number
        if end == len(lines) or lines[end].kind is not LineKind.TEXT:
            continue
        line = lines[end]  # the one after the group, as lines are numbered from 1
        between_rows = one_heading and line.number + 1 in first_rows
        like_last_row = (
            line.number > last_row.number
            and line.width == last_row.width
            and line.codes.strip(_CODES_OF_WORDS)
        )
        if between_rows or like_last_row:
            raise ReadError(f"line {line.number}: “{line.text.strip()[:20]}” is not a row of cells")


def _check_heights(group: RowGroup, height: int) -> None:
    """Refuse the first pattern of the group that no blank line follows after `height` rows."""
    for top in range(0, len(group.rows) - height, height + 1):
        if group.rows[top + height].kind is LineKind.ROW:
            number = group.rows[top].number
            raise ReadError(f"line {number}: the pattern here does not have {height} rows")


def _may_be_short(
    pieces: list[NamedArray], height: int, white_is_blank: bool, one_group: bool
) -> bool:
    """Whether the last pattern may have lost white rows at the file's end."""
    whole_patterns, rows_over = divmod(len(pieces[-1].values), height)
    if not whole_patterns:
        return white_is_blank or len(pieces[0].values) >= height
    # A row or two after whole patterns is more likely a slip than the start of another.
    return one_group and 2 * rows_over >= height


def _padded(piece: NamedArray, shape: Shape, white: int) -> NamedArray:
    """The piece with white rows up to a whole number of patterns, if it needs them."""
    if piece.values.shape[1] != shape[1] or layouts_of(piece.values.shape, shape):
        return piece
    lost = -len(piece.values) % shape[0]
    return piece._replace(values=np.pad(piece.values, ((0, lost), (0, 0)), constant_values=white))


def _stacked(pieces: list[NamedArray], shape: Shape | None, own_format: bool) -> NamedArray:
    """The pieces as one array (patterns, rows, columns). They must be of one size."""
    stacks = [cut_into_grids(piece.values, shape) for piece in pieces]
    sizes = [(stack.shape[1], stack.shape[2]) for stack in stacks]
    first = sizes[0]
    for piece, size in zip(pieces, sizes, strict=True):
        if size != first:
            fault = f"this pattern is {shape_text(size)}, but the first is {shape_text(first)}"
            raise _UnevenError(f"line {piece.lines[0]}: {fault}", [first, size])
    # A heading over the first alone is the file's title.
    are_named = own_format or any(piece.name for piece in pieces[1:])
    names = [piece.name for piece in pieces] if are_named else []
    notation = Notation.GRIDS if own_format or min(first) > 1 else Notation.NUMBERS
    lines = [line for piece in pieces for line in piece.lines]
    return NamedArray("", np.concatenate(stacks), notation, names, lines=lines)
