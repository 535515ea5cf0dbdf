"""Grouping the rows of a text file: a group for each pattern or table."""

import math
from collections.abc import Sequence
from itertools import groupby, takewhile
from typing import NamedTuple

from hebbpad.core.base.grids import MAX_SIDE, Shape
from hebbpad.core.files.read.lines import Line, LineKind
from hebbpad.core.files.read.marks import EMPTY, WHITE, Dialect
from hebbpad.core.files.source import UnsaidError

# Alone on a line, these divide. Other symbols may name a pattern, as + names a cross.
_SEPARATORS = ";,| \t"
_EMPTY_ROWS_IN_DOUBT = "the empty rows may be white cells, or may divide patterns"


class RowGroup(NamedTuple):
    """Rows that follow one another, and the line that names them or titles their columns."""

    rows: Sequence[Line]
    heading: Line | None = None


def group_rows(
    lines: Sequence[Line], kinds: tuple[LineKind, ...] = (LineKind.ROW,), height: int = 0
) -> list[RowGroup]:
    """Return the runs of lines of these `kinds`, each with its heading.

    A heading is the last text above a run, or the text below if that is where they all have it.
    If a `height` is given, so many lines of spaces under a name are a pattern that is all white.
    """
    groups: list[RowGroup] = []
    heading: Line | None = None
    for inside, members in groupby(lines, lambda line: line.kind in kinds):
        run = list(members)
        if not inside:
            texts = [line for line in run if line.kind is LineKind.TEXT]
            heading = texts[-1] if texts else heading
        elif any(line.width for line in run) or (heading and _is_all_white(run, height)):
            groups.append(RowGroup(run, heading))
            heading = None
    below = [*(group.heading for group in groups[1:]), heading]
    if len(groups) > 1 and not groups[0].heading and all(below):
        return [RowGroup(group.rows, name) for group, name in zip(groups, below, strict=True)]
    return groups


def _is_all_white(blank_lines: Sequence[Line], height: int) -> bool:
    with_spaces = sum(bool(line.text) for line in blank_lines)
    return 0 < height <= with_spaces


def without_dividing_headings(groups: list[RowGroup]) -> list[RowGroup]:
    """Return the groups with no headings if their only heading is punctuation that divides them."""
    headings = {group.heading.text.strip() for group in groups if group.heading}
    if len(headings) != 1:
        return groups
    (text,) = headings
    is_punctuation = not any(map(str.isalnum, text))
    if is_punctuation and (len(groups) > 1 or not text.strip(_SEPARATORS)):
        return [RowGroup(group.rows) for group in groups]
    return groups


def group_blank_white_rows(lines: Sequence[Line], height: int) -> list[RowGroup]:
    """Return the groups of a file whose white is a blank, so that an empty line may be a row.

    `height` is that of a pattern, or 0 if it is unknown.
    """
    divided = group_rows(lines)  # as if every empty line divided two patterns
    joined = group_rows(lines, (LineKind.ROW, LineKind.BLANK), height)  # as if none did
    heights = {len(group.rows) for group in divided}
    if height:
        none_is_white = all(any(row.width for row in group.rows) for group in joined)
        empty_lines_divide = heights == {height} and none_is_white
    else:
        alike = len(heights) == 1 and len(joined) == len(divided)
        empty_lines_divide = alike or len(joined) == 1
    if empty_lines_divide:
        return divided
    # Blank lines that every pattern has at one end are spacing. The file's end may lack them.
    first_length = len(joined[0].rows)
    space_above = min(_leading_blanks(group.rows) for group in joined)
    if not height:
        space_below = min(_leading_blanks(group.rows[::-1]) for group in joined[:-1])
        height = first_length - space_above - space_below
    space_above = min(space_above, max(first_length - height, 0))
    return [
        pattern
        for group in joined
        for pattern in _split_at_blanks(group.rows[space_above:], group.heading, height)
    ]


def ask_about_titled_sets(lines: Sequence[Line]) -> None:
    """Raise `UnsaidError` if each heading may name one pattern with white rows, or a set of them.

    It is for a file whose white is a blank.
    """
    joined = group_rows(lines, (LineKind.ROW, LineKind.BLANK))
    blocks = [_without_outer_blanks(group.rows) for group in joined]
    tallest = max(map(len, blocks))
    if len(blocks) == 1:
        return
    heights = [height for height in range(2, MAX_SIDE + 1) if _blanks_divide(blocks, height)]
    between_blanks = {len(group.rows) for group in group_rows(lines)}
    if len(between_blanks) == 1 and 1 < min(between_blanks) < tallest:
        heights += between_blanks
    if heights:
        width = max(row.width for block in blocks for row in block)
        shapes = [(height, width) for height in (*heights, tallest)]
        raise UnsaidError(_EMPTY_ROWS_IN_DOUBT, "shape", shapes)


def _blanks_divide(blocks: Sequence[Sequence[Line]], height: int) -> bool:
    """Whether every block is two or more patterns of this height, with one blank line between."""
    return all(
        len(block) > height
        and len(block) % (height + 1) == height
        and not any(row.width for row in block[height :: height + 1])
        for block in blocks
    )


def _without_outer_blanks(rows: Sequence[Line]) -> Sequence[Line]:
    return rows[_leading_blanks(rows) : len(rows) - _leading_blanks(rows[::-1])]


def _leading_blanks(rows: Sequence[Line]) -> int:
    return len(list(takewhile(lambda row: not row.width, rows)))


def _split_at_blanks(rows: Sequence[Line], heading: Line | None, height: int) -> list[RowGroup]:
    """The rows in groups of `height` if a blank line follows each, and otherwise as one group."""
    rows = rows[: max(height, len(rows) - _leading_blanks(rows[::-1]))]
    dividers = rows[height :: height + 1]
    if any(row.width for row in dividers):
        return [RowGroup(rows, heading)]
    tops = range(0, len(rows), height + 1)
    return [RowGroup(rows[top : top + height], None if top else heading) for top in tops]


def with_white_marked(
    groups: list[RowGroup], dialect: Dialect, shape: Shape | None
) -> list[RowGroup]:
    """Return groups whose white is blank with the code for white in its place.

    Every row is filled up to the patterns' width. If that is in doubt, the shape is asked for.
    """
    inked_rows = [row for group in groups for row in group.rows if row.width]
    inked_width = max(row.width for row in inked_rows)
    every_second_blank = not any(row.codes[1::2].strip() for row in inked_rows)
    spaced = dialect.packed and inked_width > 3 and every_second_blank
    if not shape:
        _ask_about_blanks(inked_rows, groups[-1], inked_width, spaced)
    given_width = shape[1] if shape else inked_width
    step = 2 if spaced and given_width < inked_width else 1
    width = max(given_width, math.ceil(inked_width / step))

    def filled(row: Line) -> Line:
        codes = row.codes[::step][:width].ljust(width).replace(EMPTY, WHITE)
        return row._replace(codes=codes, width=width)

    return [RowGroup([filled(row) for row in group.rows], group.heading) for group in groups]


def _ask_about_blanks(rows: list[Line], last: RowGroup, width: int, spaced: bool) -> None:
    """Raise `UnsaidError` if some blanks may be either white cells or mere spacing."""
    height = len(last.rows)
    whole_height = rows[-1].number - rows[0].number + 1
    padded_width = min(len(row.codes) for row in rows)
    if not last.heading and 2 * height < width and height < whole_height <= MAX_SIDE:
        cause = _EMPTY_ROWS_IN_DOUBT
        other_shape = (whole_height, width)
    elif spaced:
        cause = "every second column is blank, and may be spacing"
        other_shape = (height, width // 2 + 1)
    elif padded_width > width:
        cause = "every line ends in blanks, which may be white cells"
        other_shape = (height, padded_width)
    else:
        return
    raise UnsaidError(cause, "shape", [other_shape, (height, width)])
