"""Weights, patterns and results out to files. A path's suffix chooses the format."""

import csv
import io
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, BinaryIO

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

from hebbpad.core.base.arrays import as_cells, as_mask
from hebbpad.core.base.grids import (
    ROW_END,
    PatternSet,
    Shape,
    cell_name,
    check_shape,
    shape_text,
    to_art,
    to_vectors,
)
from hebbpad.core.base.notices import collected_notices, give_notice
from hebbpad.core.base.progress import Progress, part_of, silent
from hebbpad.core.display.animations import RecallAnimation, learning_animation
from hebbpad.core.display.views.chart import Table, Tiles, View
from hebbpad.core.display.views.matrix import Matrix, Weighted, describe
from hebbpad.core.files.atomic import PathLike, atomic_write
from hebbpad.core.files.delimited import escaped
from hebbpad.core.files.formats import (
    FILM_FORMATS,
    MEMORY_FORMATS,
    PATTERN_FORMATS,
    RESULT_FORMATS,
    WEIGHT_FORMATS,
    format_of,
    keeps_names,
)
from hebbpad.core.files.read.images import write_sheet
from hebbpad.core.files.read.marks import NAME_PREFIX
from hebbpad.core.files.write.latex import latex_document
from hebbpad.core.memory.memory import Memory
from hebbpad.core.memory.trace import Trace

if TYPE_CHECKING:
    from hebbpad.core.experiments import Result

MAX_CLIPBOARD_WEIGHTS = 1024**2
_ROWS_AT_ONCE = 64


def write_weights(
    source: Weighted, path: PathLike, names: Sequence[str] = (), progress: Progress = silent
) -> None:
    """Write the weights of a memory or an associator, or any matrix. Row i is the receiving cell.

    The path's suffix chooses the format. A memory's .gif is the course of its learning.
    `names` has one for each of a memory's patterns. A .csv, .xlsx or .npy has no room for them.

    >>> from hebbpad import Memory, builtin_set
    >>> digits = builtin_set("textbook")
    >>> write_weights(Memory(digits), "weights.csv")
    >>> write_weights(Memory(digits), "weights.png", names=digits.names)
    """
    matrix = describe(source, names)
    kind = format_of(path, MEMORY_FORMATS if isinstance(source, Memory) else WEIGHT_FORMATS)
    if matrix.names and not keeps_names(path):
        raise ValueError(f"a .{kind} holds only the numbers, so “names” does not apply")
    if kind == "gif" and isinstance(source, Memory):
        frames = learning_animation(source, matrix.names, part_of(progress, 0, 0.3))
        _write_animation(frames, path, part_of(progress, 0.3, 0.7))
        return
    with atomic_write(path, progress) as file:
        if kind == "csv":
            file.writelines(_csv_lines(matrix, progress))
        elif kind == "xlsx":
            _write_weight_sheet(matrix, file, progress)
        elif kind == "npy":
            np.save(file, np.ascontiguousarray(matrix.rows()))
        elif kind == "npz":
            np.savez(file, weights=matrix.factors.block(), **matrix.extras)
        elif kind == "mat":
            _write_mat(matrix, file)
        elif kind == "tex":
            file.write(latex_document(matrix).encode())
        else:
            from hebbpad.core.display.figures.figures import draw_weights

            draw_weights(matrix, file, kind)


def weights_text(source: Weighted, decimal: str = ".") -> str:
    """Return the weights with tabs between them, as a spreadsheet takes them from the clipboard.

    `source` is as for `write_weights`, and `decimal` is the decimal sign.

    >>> from hebbpad import Memory
    >>> [line.split() for line in weights_text(Memory([[1, -1]])).splitlines()]
    [['1', '-1'], ['-1', '1']]
    """
    matrix = describe(source)
    rows, cols = matrix.factors.shape
    if rows * cols > MAX_CLIPBOARD_WEIGHTS:
        raise ValueError(
            f"{rows * cols:,} weights are over the clipboard's limit of "
            f"{MAX_CLIPBOARD_WEIGHTS:,}: export them to a file"
        )
    text = b"".join(_csv_lines(matrix, silent)).decode()
    return text.replace(",", "\t").replace(".", decimal)


def _row_batches(matrix: Matrix, progress: Progress) -> Iterator[NDArray[Any]]:
    """A few rows at a time, as integers where they are whole."""
    count = matrix.factors.shape[0]
    for first in range(0, count, _ROWS_AT_ONCE):
        progress(first / count)
        batch = matrix.rows(np.arange(first, min(first + _ROWS_AT_ONCE, count)))
        whole = np.abs(batch).max() < 2**53 and np.array_equal(batch, np.round(batch))
        yield batch.astype(np.int64) if whole else batch


def _csv_lines(matrix: Matrix, progress: Progress) -> Iterator[bytes]:
    for batch in _row_batches(matrix, progress):
        # JSON's numbers are the shortest that read back exactly, and ten times quicker than repr.
        for row in batch:
            yield msgspec.json.encode(row.tolist())[1:-1] + b"\n"


def _write_weight_sheet(matrix: Matrix, file: BinaryIO, progress: Progress) -> None:
    from hebbpad.core.files.write.workbook import write_workbook

    count, cols = matrix.factors.shape
    if matrix.bias is not None:
        cols += 1
    rows = (row.tolist() for batch in _row_batches(matrix, silent) for row in batch)
    write_workbook("weights", rows, (count, cols), file, progress)


def _write_mat(matrix: Matrix, file: BinaryIO) -> None:
    from scipy.io import savemat

    variables = {"weights": matrix.factors.block()} | matrix.extras
    if "names" in variables:
        # Octave takes a name's length for its bytes, and would cut 零 short.
        padded = [name.ljust(len(name.encode())) for name in variables["names"].tolist()]
        variables["names"] = np.array(padded, object)
    if matrix.bias is not None:
        variables["bias"] = matrix.bias[:, None]
    savemat(file, variables)


def write_patterns(
    patterns: PatternSet | ArrayLike, path: PathLike, progress: Progress = silent
) -> None:
    """Write a `PatternSet`, or grids (P, rows, cols), which are then named P1, P2, …

    The path's suffix chooses the format. Each reads back the same, but .npy keeps no names.

    >>> from hebbpad import builtin_set
    >>> write_patterns(builtin_set("letters"), "letters.txt")
    """
    patterns = _as_pattern_set(patterns)
    kind = format_of(path, PATTERN_FORMATS)
    if not len(patterns):
        raise ValueError("there are no patterns to write")
    with atomic_write(path, progress) as file:
        if kind == "txt":
            file.write(patterns_text(patterns).encode())
        elif kind == "csv":
            _write_table(_pattern_table(patterns), file)
        elif kind == "npy":
            np.save(file, np.ascontiguousarray(patterns.grids))
        else:
            write_sheet(patterns, file)


def patterns_text(patterns: PatternSet | ArrayLike) -> str:
    """Return a `PatternSet`, or grids (P, rows, cols), as art of # and . under their names.

    >>> print(patterns_text([[[-1, 1, -1], [1, 1, 1]]]), end="")
    name: P1
    .#.
    ###
    """
    patterns = _as_pattern_set(patterns)
    drawings = []
    for name, grid in zip(patterns.names, patterns.grids, strict=True):
        art = to_art(grid).replace(ROW_END, "\n")
        drawings.append(f"{NAME_PREFIX} {name}\n{art}\n")
    return "\n".join(drawings)


def _as_pattern_set(patterns: PatternSet | ArrayLike) -> PatternSet:
    if isinstance(patterns, PatternSet):
        return patterns
    advice = "pass a PatternSet, or grids of shape (P, rows, cols) such as memory.patterns"
    if not isinstance(patterns, np.ndarray | list | tuple):
        raise ValueError(f"{advice}, and not a {type(patterns).__name__}")
    grids = as_cells(patterns, "patterns")
    if grids.ndim != 3:
        raise ValueError(f"{advice}: an array of shape {grids.shape} does not say what its grid is")
    check_shape((grids.shape[1], grids.shape[2]))
    return PatternSet(tuple(f"P{number}" for number in range(1, len(grids) + 1)), grids)


def _pattern_table(patterns: PatternSet) -> Table:
    """A row for each pattern, under the names of the cells."""
    vectors = to_vectors(patterns.grids)
    titles = [cell_name(index, patterns.shape) for index in range(vectors.shape[1])]
    rows = [(name, *vector.tolist()) for name, vector in zip(patterns.names, vectors, strict=True)]
    return Table(("name", *titles), tuple(rows))


def write_filmstrip(
    trace: Trace,
    shape: Shape,
    path: PathLike,
    title: str = "",
    progress: Progress = silent,
    *,
    wanted: ArrayLike | None = None,
    occluded: ArrayLike | None = None,
) -> None:
    """Write a recall's sweeps side by side, or as a .gif in motion.

    trace: the `trace` of a recall that was run with `trace=True`.
    shape: the grid, as (rows, columns).
    title: stands above the strip, or above the last frame of a .gif.
    wanted: one grid, or one for each state. It is shown last, and cells that differ are crossed.
    occluded: a mask of the cells to hatch.

    >>> from hebbpad import Memory, builtin_set, flip
    >>> digits = builtin_set("textbook")
    >>> recall = Memory(digits).recall(flip(digits, 3, seed=0)[1], "async", trace=True)
    >>> write_filmstrip(recall.trace, digits.shape, "recall.png", wanted=digits[1])
    """
    if not isinstance(trace, Trace):
        raise ValueError(
            "pass the trace of a recall, as in memory.recall(cue, trace=True).trace, "
            f"and not a {type(trace).__name__}"
        )
    size = trace.states.shape[1]
    if np.shape(shape) != (2,) or shape[0] * shape[1] != size:
        raise ValueError(f"pass the shape as (rows, columns) of {size:,} cells, not {shape!r}")
    targets = None if wanted is None else _targets(wanted, shape, trace)
    covered = None if occluded is None else to_vectors(as_mask(occluded, shape, "occluded mask"))
    film = RecallAnimation(trace, shape, title, targets, covered)
    if format_of(path, FILM_FORMATS) == "gif":
        _write_animation(film.animation(), path, progress)
    else:
        write_view(Table((), ()), film.strip(), path, progress)


def _targets(wanted: ArrayLike, shape: Shape, trace: Trace) -> NDArray[Any]:
    """The wanted cells as a vector for each of the trace's states."""
    cells = as_cells(wanted, "wanted cells")
    if cells.size not in (shape[0] * shape[1], trace.states.size):
        raise ValueError(
            f"pass as wanted one grid of {shape_text(shape)}, or one for each of the "
            f"{len(trace.states)} states, and not an array of shape {cells.shape}"
        )
    # Vectors are numbered column by column already.
    is_grids = cells.shape[-2:] == tuple(shape)
    vectors = to_vectors(cells) if is_grids else cells
    return np.broadcast_to(vectors.reshape(-1, trace.states.shape[1]), trace.states.shape)


def _write_animation(frames: Sequence[Tiles], path: PathLike, progress: Progress) -> None:
    from hebbpad.core.display.figures.figures import draw_animation

    with collected_notices() as notices, atomic_write(path, progress) as file:
        draw_animation(frames, file, progress)
    for notice in notices:  # once, and not for each frame
        give_notice(notice)


def write_view(table: Table, view: View, path: PathLike, progress: Progress = silent) -> None:
    """Write the table if the path ends in .csv or .xlsx, and otherwise the view as a picture."""
    kind = format_of(path, RESULT_FORMATS)
    with atomic_write(path, progress) as file:
        if kind == "csv":
            _write_table(table, file)
        elif kind == "xlsx":
            from hebbpad.core.files.write.workbook import write_workbook

            rows = (table.columns, *table.rows)
            write_workbook("results", rows, (len(rows), len(table.columns)), file, progress)
        else:
            from hebbpad.core.display.figures.figures import draw_view

            draw_view(view, file, kind)


def write_result(result: "Result", path: PathLike, progress: Progress = silent) -> None:
    """Write an experiment's result: its table as .csv or .xlsx, or its charts as a picture.

    >>> from hebbpad import builtin_set
    >>> from hebbpad.experiments import sweep
    >>> write_result(sweep(builtin_set("textbook"), flips=[2, 4]), "errors.csv")
    """
    if not (hasattr(result, "table") and hasattr(result, "view")):
        raise ValueError(
            f"pass the result of an experiment, such as sweep, and not a {type(result).__name__}"
        )
    write_view(result.table(), result.view(), path, progress)


def _write_table(table: Table, file: BinaryIO) -> None:
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    for row in (table.columns, *table.rows):
        writer.writerow([escaped(value) if isinstance(value, str) else value for value in row])
    text = buffer.getvalue()
    # Excel reads UTF-8 only behind a byte-order mark.
    file.write(text.encode("ascii" if text.isascii() else "utf-8-sig"))
