"""Which of a file's arrays are its patterns. One that could be a pattern is never passed over."""

import math
from collections.abc import Sequence
from dataclasses import replace
from statistics import mode

import numpy as np

from hebbpad.core.base.grids import MAX_SIDE, Shape, check_pattern_count
from hebbpad.core.files.read.brightness import mostly_binary
from hebbpad.core.files.read.layout import is_long, patterns_of, shapes_of
from hebbpad.core.files.read.named import (
    NamedArray,
    Notation,
    Operation,
    check_as_written,
    inventory,
    pick_arrays,
    which_array,
)
from hebbpad.core.files.read.reading import FilePatterns, Reading
from hebbpad.core.files.source import ReadError, UnsaidError, blamed_on


def patterns_in(arrays: Sequence[NamedArray], reading: Reading) -> list[FilePatterns]:
    """Return the patterns of each array that `reading` names, or else of each that can hold any.

    Raise `UnsaidError` if it is in doubt which arrays are meant.
    """
    if not arrays:
        raise ReadError("the file holds no pattern: it has no plain array of numbers or marks")
    arrays = _widened(arrays, reading.shape)
    among_others = len(arrays) > 1
    if reading.array and (among_others or arrays[0].name):
        chosen = _picked(arrays, reading.array)
        return [_with_names(each, reading, among_others).using("array") for each in chosen]
    chosen = _candidates(arrays, reading.shape)
    if len(chosen) > 1:
        check_pattern_count(len(chosen))
        shape = _shape_of_each(chosen, reading.shape)
        if shape is None:
            raise _question(_candidates(_numbered(arrays), reading.shape), reading.shape)
        reading = replace(reading, shape=shape)
    return [_with_names(each, reading, among_others) for each in chosen]


def _numbered(arrays: Sequence[NamedArray]) -> list[NamedArray]:
    """An array that has no name is asked about by its place in the file, from 1."""
    return [each._replace(name=each.name or str(place)) for place, each in enumerate(arrays, 1)]


def _picked(arrays: Sequence[NamedArray], wanted: str) -> list[NamedArray]:
    numbered = _numbered(arrays)
    names = {each.name for each in pick_arrays(numbered, wanted)}
    return [array for array, each in zip(arrays, numbered, strict=True) if each.name in names]


def _with_names(array: NamedArray, reading: Reading, among_others: bool) -> FilePatterns:
    """The array's patterns. If they have no names of their own, they take the array's."""
    if array.operation is not Operation.ARITHMETIC:
        check_as_written(array)
    with blamed_on(array.name if among_others else ""):
        patterns = patterns_of(array, reading)
    # An archive's only name, such as arr_0, says less than the file's.
    name_tells = among_others or array.in_code or array.lines
    if name_tells and not patterns.names:
        return patterns._replace(names=[array.name])
    return patterns


def _widened(arrays: Sequence[NamedArray], shape: Shape | None) -> list[NamedArray]:
    """Art whose white is blank gets back the white last columns that it may have lost."""
    width = shape[1] if shape else 0
    for each in arrays:
        if each.notation is Notation.RAGGED:
            width = max(width, each.values.shape[1])

    def widened(array: NamedArray) -> NamedArray:
        if array.notation is not Notation.RAGGED:
            return array
        missing = width - array.values.shape[1]
        return array._replace(values=np.pad(array.values, ((0, 0), (0, missing))))

    return [widened(each) for each in arrays]


def _candidates(arrays: list[NamedArray], shape: Shape | None) -> list[NamedArray]:
    """The arrays that may be patterns."""
    is_own_archive = arrays[0].name == "patterns" and arrays[0].notation is Notation.GRIDS
    if is_own_archive:
        return arrays[:1]
    kept = [each for each in arrays if _may_hold(each.values.shape, shape)] or arrays
    return _without_settings(kept) if arrays[0].in_code else kept


def _without_settings(arrays: list[NamedArray]) -> list[NamedArray]:
    """In code, a smaller list is a setting if it is of other numbers, or of no grid's size."""
    sizes = [_cell_count(each) for each in arrays]
    most = max(sizes)
    return [
        array
        for array, size in zip(arrays, sizes, strict=True)
        if 2 * size > most or shapes_of(size) or array.values.size >= most
    ]


def _cell_count(array: NamedArray) -> int:
    """The size of the array's last two dimensions, or 0 if its values are not cells."""
    return math.prod(array.values.shape[-2:]) if mostly_binary(array.values) else 0


def _may_hold(sides: tuple[int, ...], shape: Shape | None) -> bool:
    """Whether an array with these sides may hold patterns of this shape.

    Nearly the right size counts too: that is a pattern with a slip in it, or with a label.
    """
    size = math.prod(sides)
    if not shape:
        return size > 2
    cells = math.prod(shape)
    lengths = (*sides, math.prod(sides[-2:]))
    return size % cells == 0 or any(4 * abs(length - cells) < cells for length in lengths)


def _single_patterns(arrays: Sequence[NamedArray], shape: Shape | None) -> list[NamedArray]:
    """The arrays that are the size of one pattern: that of `shape`, or else the commonest."""
    size = math.prod(shape) if shape else mode(each.values.size for each in arrays)
    return [each for each in arrays if each.values.size == size and each.values.squeeze().ndim < 3]


def _grid_shapes(arrays: Sequence[NamedArray]) -> list[Shape]:
    """The shapes of those arrays that pass for one grid."""
    sides = (each.values.squeeze().shape for each in arrays)
    return [(each[0], each[1]) for each in sides if len(each) == 2 and not is_long(*each)]


def _shape_of_each(arrays: Sequence[NamedArray], shape: Shape | None) -> Shape | None:
    """The patterns' shape if each array is one pattern, for only then are they read together."""
    if len(_single_patterns(arrays, shape)) < len(arrays):
        return None
    if shape:
        return shape
    grids = _grid_shapes(arrays)
    if len(grids) == len(arrays) and len(set(grids)) == 1:
        return grids[0]
    return None


def _question(arrays: Sequence[NamedArray], shape: Shape | None) -> UnsaidError:
    """What to ask about arrays that cannot be read together as they are."""
    singles = _single_patterns(arrays, shape)
    if not shape and singles and (len(singles) == len(arrays) or arrays[0].in_code):
        first = singles[0].values
        length = max(first.squeeze().shape, default=0)
        choices = _grid_shapes(singles) + shapes_of(length) + shapes_of(first.size)
        if 1 < length <= MAX_SIDE:
            choices.append((1, length))
        return UnsaidError(inventory(arrays), "shape", choices)
    if len(singles) > 1:
        return which_array(arrays, [",".join(each.name for each in singles)])
    return which_array(arrays)
