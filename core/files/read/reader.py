"""The one way in for patterns, whatever holds them."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from hebbpad.core.base.grids import PatternSet, check_pattern_count, clean_name, shape_text
from hebbpad.core.base.progress import Progress, silent
from hebbpad.core.base.signatures import keywords_of
from hebbpad.core.files.atomic import PathLike
from hebbpad.core.files.delimited import split_lines
from hebbpad.core.files.padfile import PAD_SUFFIX, read_pad
from hebbpad.core.files.read.choosing import patterns_in
from hebbpad.core.files.read.formats import ARRAY_SUFFIXES, DATA_SUFFIXES, file_arrays, text_arrays
from hebbpad.core.files.read.images import IMAGE_SUFFIXES, parse_image
from hebbpad.core.files.read.questions import with_shapes_that_read
from hebbpad.core.files.read.reading import WHY_UNUSED, FilePatterns, Reading, checked_patterns
from hebbpad.core.files.read.text import text_cells
from hebbpad.core.files.source import ReadError, UnsaidError, blamed_on, check_bytes, read_bytes
from hebbpad.core.pad.patterns import stored_set

PATTERN_SUFFIXES = (*ARRAY_SUFFIXES, *IMAGE_SUFFIXES)


class Imported(NamedTuple):
    """Patterns, and the keywords of `WHY_UNUSED` that their source has a use for."""

    patterns: PatternSet
    used: frozenset[str]


@keywords_of(Reading)
def read_patterns(
    source: PathLike | Sequence[PathLike], *, progress: Progress = silent, **unsaid: Any
) -> PatternSet:
    """Return the patterns of a file, a folder, a pad, or a list of those.

    The keywords say what a file does not:

    shape: the grid, as (rows, columns).
    order: "column" or "row", the way that flat patterns were scanned.
    layout: "rows", "columns" or "stacked", where a table has its patterns.
    array: the names of the arrays or sheets to read, with commas between them.
    threshold: the lightness, from 0 to 1, below which grey is dark.
    invert: whether to swap dark and white.

    Raise `UnsaidError` if a keyword is needed, and `ReadError` if a file cannot be read or a
    keyword would do nothing.

    >>> from hebbpad import builtin_set, files
    >>> files.write_patterns(builtin_set("textbook"), "digits.txt")
    >>> read_patterns("digits.txt").names
    ('0', '1', '2')
    """
    reading = Reading(**unsaid)
    return _refusing_unused(import_files(source, reading, progress), reading)


@keywords_of(Reading)
def parse_patterns(content: str | bytes, **unsaid: Any) -> PatternSet:
    """Return the patterns of pasted text, or of an image's bytes.

    The keywords and the errors are those of `read_patterns`.

    >>> parse_patterns("1,1,0,0", shape=(2, 2), order="row").grids.tolist()
    [[[1, 1], [-1, -1]]]
    """
    reading = Reading(**unsaid)
    return _refusing_unused(import_content(content, reading), reading)


def _refusing_unused(imported: Imported, reading: Reading) -> PatternSet:
    for keyword in reading.unused(imported.used):
        raise ReadError(f"{WHY_UNUSED[keyword]}, so “{keyword}” does not apply")
    return imported.patterns


def import_files(
    source: PathLike | Sequence[PathLike], reading: Reading, progress: Progress = silent
) -> Imported:
    """Read as `read_patterns` does, but leave it to the caller to judge the unused keywords."""
    is_list = isinstance(source, Sequence) and not isinstance(source, str)
    given: Any = source if is_list else [source]
    paths = [path for each in given for path in files_of(Path(each))]
    if not paths:
        raise ReadError("the list of files is empty")
    with blamed_on():
        check_pattern_count(len(paths))
    try:
        return _read_files(paths, reading, progress)
    except UnsaidError as question:
        size = sum(path.stat().st_size for path in paths if path.is_file())
        raise with_shapes_that_read(question, partial(_read_files, paths), reading, size) from None


def _read_files(paths: Sequence[Path], reading: Reading, progress: Progress = silent) -> Imported:
    parts: list[FilePatterns] = []
    for index, path in enumerate(paths):
        progress(index / len(paths))
        with blamed_on(path.name):
            _append(parts, _read_file(path, reading), path.stem)
    return _joined(parts, reading)


def import_content(content: str | bytes, reading: Reading) -> Imported:
    """Read as `parse_patterns` does, but leave it to the caller to judge the unused keywords."""
    try:
        return _read_content(content, reading)
    except UnsaidError as question:
        read = partial(_read_content, content)
        raise with_shapes_that_read(question, read, reading, len(content)) from None


def _read_content(content: str | bytes, reading: Reading) -> Imported:
    parts: list[FilePatterns] = []
    with blamed_on():
        check_bytes(len(content), "the pasted content")
        if isinstance(content, str):
            arrays = text_arrays(split_lines(content), partial(text_cells, shape=reading.shape))
            _append(parts, patterns_in(arrays, reading))
        else:
            _append(parts, [parse_image(content, reading)])
    return _joined(parts, reading)


def files_of(path: Path) -> list[Path]:
    """Return a file itself, or the files of a folder in natural order.

    Those are its images, or else its data files, or else its scripts and workbooks.
    """
    with blamed_on(path.name):
        if not path.is_dir():
            return [path]
        visible = [each for each in path.iterdir() if not each.name.startswith((".", "~"))]
        files = sorted(filter(Path.is_file, visible), key=_natural_order)
        for suffixes in ((*IMAGE_SUFFIXES, ".heic"), DATA_SUFFIXES, ARRAY_SUFFIXES):
            if found := [each for each in files if each.suffix.lower() in suffixes]:
                return found
        raise ReadError("the folder holds no pattern files")


def _natural_order(path: Path) -> str:
    """A key that sorts p2 before p10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.name.casefold())


def _read_file(path: Path, reading: Reading) -> list[FilePatterns]:
    suffix = path.suffix.lower()
    if suffix == PAD_SUFFIX:
        patterns = stored_set(read_pad(path))
        return [checked_patterns(patterns.grids, reading, patterns.names)]
    if suffix in IMAGE_SUFFIXES:
        return [parse_image(read_bytes(path), reading)]
    return patterns_in(file_arrays(path, partial(text_cells, shape=reading.shape)), reading)


def _append(parts: list[FilePatterns], new: Sequence[FilePatterns], stem: str = "") -> None:
    """Add one file's patterns to `parts`. A lone pattern with no name takes the file's `stem`."""
    count = sum(len(each.grids) for each in new)
    check_pattern_count(count + sum(len(each.grids) for each in parts))
    default_name = stem if count == 1 else ""
    for part in new:
        shape = part.grids.shape[1:]
        first = parts[0].grids.shape[1:] if parts else shape
        if shape != first:
            sizes = f"{shape_text(shape)}, but those before are {shape_text(first)}"
            raise UnsaidError(f"its patterns are {sizes}", "shape", [first, shape])
        names = part.names if len(part.names) == len(part.grids) else [""] * len(part.grids)
        parts.append(part._replace(names=[clean_name(name or default_name) for name in names]))


def _joined(parts: Sequence[FilePatterns], reading: Reading) -> Imported:
    """One set, in which the patterns that have no name are numbered."""
    grids = np.concatenate([part.grids for part in parts])
    if reading.invert:
        grids = -grids
    given = [name for part in parts for name in part.names]
    names = tuple(name or f"P{number}" for number, name in enumerate(given, 1))
    used = frozenset(keyword for part in parts for keyword in part.used)
    return Imported(PatternSet(names, grids), used)
