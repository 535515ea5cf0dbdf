"""Patterns on a grid: their sizes, their order as vectors, and their form as text."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar, overload

import numpy as np
from numpy.typing import DTypeLike, NDArray

from hebbpad.core.base.arrays import Cells, Indices, Mask, from_dark
from hebbpad.core.base.frozen import FrozenArrays
from hebbpad.core.base.reprs import abridged
from hebbpad.core.base.shown import Shown

Shape = tuple[int, int]

Position = tuple[int, int]

DEFAULT_SHAPE: Shape = (6, 5)
MIN_SIDE = 2
MAX_SIDE = 64
MAX_PATTERNS = 2000
MAX_NAME = 80

DARK = "#"
WHITE = "."
ROW_END = "/"

_Scalar = TypeVar("_Scalar", bound=np.generic)


@dataclass(frozen=True, eq=False)
class PatternSet(FrozenArrays, Shown):
    """Named patterns of one size. `grids` is (P, rows, cols), of ±1.

    A place or a name gives one grid. A slice, a mask, or a list of places and names gives a set.

    >>> import numpy as np
    >>> grids = np.array([[[1, -1], [1, -1]], [[1, 1], [-1, -1]]])
    >>> bars = PatternSet(("left", "top"), grids)
    >>> bars["top"].tolist()
    [[1, 1], [-1, -1]]
    """

    names: tuple[str, ...]
    grids: Cells

    @property
    def shape(self) -> Shape:
        """The rows and columns of each grid."""
        return self.grids.shape[1], self.grids.shape[2]

    def __len__(self) -> int:
        return len(self.names)

    def __iter__(self) -> Iterator[Cells]:
        return iter(self.grids)

    def __contains__(self, name: object) -> bool:
        if not isinstance(name, str):
            raise TypeError(f"`in` looks for a pattern's name, and not a {type(name).__name__}")
        return name in self.names

    @overload
    def __getitem__(self, key: int | str) -> Cells: ...  # type: ignore[overload-overlap]

    @overload
    def __getitem__(self, key: slice | Sequence[int | str] | Indices | Mask) -> "PatternSet": ...

    def __getitem__(self, key: Any) -> "Cells | PatternSet":
        if isinstance(key, tuple):
            raise IndexError("choose several patterns with a list, and cells from `grids`")
        if isinstance(key, str):
            key = self._place_of(key)
        elif isinstance(key, list):
            key = [self._place_of(each) if isinstance(each, str) else each for each in key]
        places = np.arange(len(self))[key]
        if places.ndim == 0:
            grid: Cells = self.grids[int(places)]
            return grid
        if places.ndim > 1:
            raise IndexError(f"{abridged(key)} is not an index, a name, or a list of them")
        return PatternSet(tuple(self.names[place] for place in places), self.grids[places])

    def _place_of(self, name: str) -> int:
        count = self.names.count(name)
        if count == 0:
            raise KeyError(f"no pattern is named {name!r}: the names are {abridged(self.names)}")
        if count > 1:
            raise KeyError(f"{count} patterns are named {name!r}: choose one by its index")
        return self.names.index(name)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Cells:
        """A set can be passed wherever its grids can."""
        return np.array(self.grids, dtype, copy=copy)


def clean_name(text: str) -> str:
    """Return `text` as a pattern's name: short, on one line, and all of it printable."""
    one_line = " ".join(text.split())
    printable = "".join(filter(str.isprintable, one_line))
    return printable[:MAX_NAME].strip()


def shape_text(shape: Sequence[int]) -> str:
    """Return a size as it is typed, such as `6x5`."""
    return "x".join(map(str, shape))


def check_shape(shape: Shape) -> None:
    """Raise a ValueError if a grid of this `shape` is too small or too large."""
    if not all(1 <= side <= MAX_SIDE for side in shape) or math.prod(shape) < 2:
        raise ValueError(
            f"a grid of {shape_text(shape)} is outside the limits, 1x2 to {MAX_SIDE}x{MAX_SIDE}"
        )


def squarest_shape(size: int) -> Shape | None:
    """Return the most nearly square grid of `size` cells: upright, unless it is a single line.

    It is None if no grid within the limits has so many cells.
    """
    for cols in range(math.isqrt(size), 0, -1):
        rows, left_over = divmod(size, cols)
        if not left_over and MIN_SIDE <= rows <= MAX_SIDE:
            return (1, rows) if cols == 1 else (rows, cols)
    return None


def check_pattern_count(count: int) -> None:
    """Raise a ValueError if `count` is more patterns than can be stored."""
    if count > MAX_PATTERNS:
        raise ValueError(f"{count:,} patterns are more than the limit of {MAX_PATTERNS:,}")


def parse_shape(text: str) -> Shape:
    """Read a size such as `6x5`: rows, then columns."""
    match = re.fullmatch(r"\s*(\d{1,9})\s*[xX×]\s*(\d{1,9})\s*", text)
    if not match:
        raise ValueError(f"write the shape as ROWSxCOLS, such as 6x5, not {text!r}")
    shape = int(match[1]), int(match[2])
    check_shape(shape)
    return shape


def to_vectors(grids: NDArray[_Scalar]) -> NDArray[_Scalar]:
    """Return grids (..., rows, cols) as vectors (..., N), read column by column.

    >>> import numpy as np
    >>> to_vectors(np.array([[1, 2], [3, 4]])).tolist()
    [1, 3, 2, 4]
    """
    *batch, rows, cols = grids.shape
    return grids.swapaxes(-1, -2).reshape(*batch, rows * cols)


def to_grids(vectors: NDArray[_Scalar], shape: Shape) -> NDArray[_Scalar]:
    """Return vectors (..., N) as grids (..., rows, cols). This undoes `to_vectors`.

    >>> import numpy as np
    >>> to_grids(np.array([1, 3, 2, 4]), (2, 2)).tolist()
    [[1, 2], [3, 4]]
    """
    return vectors.reshape(*vectors.shape[:-1], shape[1], shape[0]).swapaxes(-1, -2)


def cell_index(row: int, col: int, shape: Shape) -> int:
    """Return where a cell lies in a vector. All count from 0."""
    return shape[0] * col + row


def cell_position(index: int, shape: Shape) -> tuple[int, int]:
    """Return the row and column of a vector's entry. All count from 0."""
    return index % shape[0], index // shape[0]


def cell_name(index: int, shape: Shape) -> str:
    """Return a cell's name, counted from 1 as on paper: `r2c1`."""
    row, col = cell_position(index, shape)
    return f"r{row + 1}c{col + 1}"


def cell_words(index: int, shape: Shape) -> str:
    """Return a cell's place in words, counted from 1: `row 2, column 1`."""
    row, col = cell_position(index, shape)
    return f"row {row + 1}, column {col + 1}"


def to_art(grid: NDArray[np.int16 | np.bool_]) -> str:
    """Return one grid as a line of text, such as `.#./###`.

    >>> import numpy as np
    >>> to_art(np.array([[-1, 1, -1], [1, 1, 1]]))
    '.#./###'
    """
    rows, cols = grid.shape
    marks = np.full((rows, cols + 1), ord(ROW_END), np.uint8)
    marks[:, :-1] = np.where(grid > 0, np.uint8(ord(DARK)), np.uint8(ord(WHITE)))
    return marks.tobytes()[:-1].decode()


def from_art(arts: Sequence[str], shape: Shape) -> Cells:
    """Return lines made by `to_art` as ±1 grids (P, rows, cols) of this `shape`.

    >>> from_art([".#./###"], (2, 3)).tolist()
    [[[-1, 1, -1], [1, 1, 1]]]
    """
    rows, cols = shape
    text = "".join(art + ROW_END for art in arts)
    marks = np.frombuffer(text.encode(), np.uint8).reshape(len(arts), rows, cols + 1)
    return from_dark(marks[:, :, :cols] == ord(DARK))


def fit_grids(grids: Cells, shape: Shape) -> Cells:
    """Return grids (P, rows, cols) resized to `shape`. Each cell takes the nearest old one."""
    rows = _nearest_lines(grids.shape[1], shape[0])
    cols = _nearest_lines(grids.shape[2], shape[1])
    return grids[:, rows][:, :, cols]


def _nearest_lines(old: int, new: int) -> Indices:
    """For each of `new` rows or columns, which of the `old` ones lies under its middle."""
    return ((np.arange(new) + 0.5) * old / new).astype(np.intp)
