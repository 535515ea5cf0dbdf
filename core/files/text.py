"""Patterns from text: art, numeric grids and tables. docs/files.md states the rules."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from hebbpad.core.arrays import Cells, from_dark
from hebbpad.core.files.fields import split_lines, unguarded
from hebbpad.core.files.layout import (
    Found,
    Reading,
    checked,
    from_block,
    from_vectors,
    looks_like_table,
)
from hebbpad.core.files.marks import DARK, EMPTY, MINUS, OTHER, WHITE, Dialect, find_dialect
from hebbpad.core.files.source import ReadError
from hebbpad.core.files.textblocks import (
    Block,
    blank_white_blocks,
    blocks_of,
    check_dividers,
    widen,
)
from hebbpad.core.files.textlines import Line, name_of, sort_lines
from hebbpad.core.patterns import MAX_SIDE, check_shape, shape_text

_LABEL_TITLE = re.compile(
    r"(name|label|letter|digit|class|char(acter)?|pattern|target|id|index|cell)s?|", re.I
)


def parse_text(text: str, reading: Reading) -> Found:
    texts = split_lines(text)
    dialect = find_dialect(texts)
    lines, blank_is_white = sort_lines(texts, dialect)
    if not any(line.kind == "row" for line in lines):
        stray = next((line for line in lines if line.kind == "text"), None)
        hint = f": line {stray.number} starts “{stray.text.strip()[:20]}”" if stray else ""
        raise ReadError(f"the file holds no pattern{hint}")
    size_line = next((line for line in lines if line.kind == "size"), None)
    stated = (size_line.sizes[0], size_line.sizes[1]) if size_line else None
    if blank_is_white:
        blocks = blank_white_blocks(lines, reading.shape or stated)
        if reading.shape or stated:
            widen(blocks, (reading.shape or stated or (0, 0))[1])
    else:
        blocks = blocks_of(lines)
    found = _found(blocks, dialect, blank_is_white, reading, stated)
    if size_line:
        _check_sizes(size_line, found.grids)
    return found


def _found(
    blocks: list[Block],
    dialect: Dialect,
    blank_is_white: bool,
    reading: Reading,
    stated: tuple[int, int] | None,
) -> Found:
    if len(blocks) > 1 and _is_one_table(blocks, dialect):
        blocks = [Block([row for block in blocks for row in block.rows], blocks[0].heading)]
    width = None
    if blank_is_white:
        rows = [row for block in blocks for row in block.rows]
        lengths = {len(row.codes) for row in rows if row.width}
        width = lengths.pop() if len(lengths) == 1 else max(row.width for row in rows)
    grids: list[Cells] = []
    names: list[str] = []
    starts: list[int] = []
    for block in blocks:
        pieces = _pieces(block, dialect, width, reading)
        grids += pieces
        names += _names(block, dialect, len(pieces))
        starts += [block.rows[0].number] * len(pieces)
    whites = {code: line for block in reversed(blocks) for code, line in block.whites.items()}
    if len(whites) > 1:
        zero, minus = whites[WHITE], whites[MINUS]
        raise ReadError(f"line {zero} has a 0 and line {minus} a -1: write white in one way")
    if len(grids) == 1:
        block = blocks[0]
        if stated and reading.shape is None and sorted(stated) != sorted(grids[0].shape):
            reading = replace(reading, shape=stated)
        known = not dialect.numeric or (stated is not None and reading.shape is None)
        found = from_block(grids[0], reading, block.labels, block.header, art=known)
        return Found(found.grids, names) if len(found.grids) == 1 and not found.names else found
    check_dividers(blocks)
    for start, grid in zip(starts, grids, strict=True):
        if grid.shape != grids[0].shape:
            hint = "; if a pattern has an empty row, give --shape" if blank_is_white else ""
            raise ReadError(
                f"line {start}: this pattern is {shape_text(grid.shape)}, "
                f"but the first is {shape_text(grids[0].shape)}{hint}"
            )
    if not any(names[1:]):
        names = []  # a heading over the first alone is the file's title
    if min(grids[0].shape) == 1:
        return from_vectors(
            np.array(grids).reshape(len(grids), -1),
            replace(reading, shape=reading.shape or stated),
            names,
        )
    return checked(np.array(grids), reading, names)


def _is_one_table(blocks: Sequence[Block], dialect: Dialect) -> bool:
    """Whether these are a table's rows with empty lines among them."""
    if not dialect.numeric or any(block.heading for block in blocks[1:]):
        return False
    if len({row.width for block in blocks for row in block.rows}) > 1:
        return False
    width, heights = blocks[0].rows[0].width, {len(block.rows) for block in blocks}
    return (
        heights == {1}
        or width > MAX_SIDE + 2
        or (width >= 4 * max(heights) and (len(heights) > 1 or bool(_header(blocks[0], dialect))))
    )


def _header(block: Block, dialect: Dialect) -> list[str]:
    """The heading's fields, if there is one above nearly every column."""
    if block.heading is None or dialect.packed:
        return []
    fields = [unguarded(text.strip()) for text in dialect.fields(block.heading.text)]
    filled = sum(map(bool, fields))
    return fields if filled > 1 and filled >= len(block.rows[0].codes.strip()) - 1 else []


def _pieces(block: Block, dialect: Dialect, width: int | None, reading: Reading) -> list[Cells]:
    """The grid or grids side by side in a block, once its label columns are set apart."""
    blank_is_white = width is not None
    width = width or max(row.width for row in block.rows)
    if (
        len(block.rows) > 1
        and width * len(block.rows) > 2 * sum(len(row.codes) for row in block.rows) + MAX_SIDE**2
    ):
        check_shape((len(block.rows), width))
    padded = b"".join(row.codes[:width].ljust(width) for row in block.rows)
    codes = np.frombuffer(padded, np.uint8).reshape(len(block.rows), width)
    columns = np.arange(width)
    if not blank_is_white:
        columns = columns[(codes != EMPTY).any(axis=0).argmax() :]
    if not dialect.packed:
        columns = _without_labels(block, dialect, codes, columns, reading)
    gaps = (codes[:, columns] == EMPTY).all(axis=0) & (not blank_is_white)
    faulty = (codes[:, columns] == OTHER) | (
        (codes[:, columns] == EMPTY) & ~gaps & (not blank_is_white)
    )
    if faulty.any():
        row, place = np.argwhere(faulty)[0]
        raise ReadError(_fault(block, int(row), int(columns[place]), dialect))
    for code in (WHITE, MINUS):
        if (using := (codes[:, columns] == code).any(axis=1)).any():
            block.whites[code] = block.rows[using.argmax()].number
    runs = np.split(columns, np.flatnonzero(np.diff(gaps)) + 1)
    return [
        from_dark(codes[:, run] == DARK)
        for run in runs
        if blank_is_white or (codes[:, run] != EMPTY).any()
    ]


def _without_labels(
    block: Block,
    dialect: Dialect,
    codes: NDArray[np.uint8],
    columns: NDArray[np.intp],
    reading: Reading,
) -> NDArray[np.intp]:
    """The columns that hold cells. Those at either edge may hold names or row numbers."""
    header = _header(block, dialect)
    # R leaves out the title of the labels' column.
    header = [""] * (codes.shape[1] - len(header)) + header if header else []
    cells = reading.shape[0] * reading.shape[1] if reading.shape else None
    for edge in (0, 0, -1):
        if len(columns) < 2 or len(columns) == cells:
            break
        column = int(columns[edge])
        strangers = codes[:, column] == OTHER
        titled = bool(header) and bool(_LABEL_TITLE.fullmatch(header[column]))
        if not (titled or strangers.any()):
            continue
        texts = [
            unguarded([*dialect.fields(row.text), *[""] * (column + 1)][column].strip())
            for row in block.rows
        ]
        numbering = len(texts) > 2 and texts in (
            list(map(str, range(first, first + len(texts)))) for first in (0, 1)
        )
        in_table = (
            len(columns) > 3
            and looks_like_table(len(texts), len(columns) - 1)
            and len(columns) > len(texts)
        )
        only_names = not np.isin(codes[:, column], (DARK, WHITE, MINUS)).any()
        if titled or numbering or only_names or in_table:
            if not (numbering and block.labels) and not (
                numbering and titled and not header[column]
            ):
                block.labels = texts
            columns = columns[1:] if edge == 0 else columns[:-1]
    block.header = [header[column] for column in columns] if header else []
    return columns


def _names(block: Block, dialect: Dialect, count: int) -> list[str]:
    if block.heading is None or (block.header and count == 1):
        name = block.labels[0] if len(set(block.labels) - {""}) == 1 else ""
        return [name] * count
    if count == 1:
        return [name_of(block.heading, dialect)]
    names = [text.strip() for text in block.heading.text.split(dialect.separator) if text.strip()]
    return names if len(names) == count else [""] * count


def _fault(block: Block, index: int, column: int, dialect: Dialect) -> str:
    row = block.rows[index]
    if row.codes[column : column + 1].strip():
        value = dialect.fields(row.text)[column].strip()[:20]
        return f"line {row.number}: the value {value} is neither dark nor white"
    if column < row.width:
        return f"line {row.number}: cell {column + 1} is empty"
    other = next(other for other in block.rows if other.width != row.width)
    first, second = sorted((row, other), key=lambda line: line.number)
    return (
        f"line {second.number} has {second.width} cells, but line {first.number} has {first.width}"
    )


def _check_sizes(line: Line, grids: Cells) -> None:
    sizes = sorted(line.sizes)
    if sizes not in (sorted(grids.shape), sorted(grids.shape[1:])):
        raise ReadError(
            f"line {line.number} gives the sizes {' '.join(map(str, line.sizes))}, but the file "
            f"holds {len(grids)} of {shape_text(grids.shape[1:])}"
        )
