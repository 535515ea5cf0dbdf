"""What the user says about a file of patterns, and what comes of reading it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hebbpad.core.base.arrays import Cells
from hebbpad.core.base.choices import Option
from hebbpad.core.base.grids import Shape, check_shape, shape_text
from hebbpad.core.files.source import ReadError
from hebbpad.core.memory.numbering import Order

# The keywords that only some files have a use for, each with why another file has none.
WHY_UNUSED = {
    "order": "there is no flat pattern whose order is unclear",
    "layout": "there is no table that can be read that way",
    "array": "there are no named arrays or sheets",
    "threshold": "there is no grey",
}


class Layout(Option):
    """Where a table has its patterns or samples."""

    ROWS = "rows"
    COLUMNS = "columns"
    STACKED = "stacked"  # whole grids that touch


@dataclass(frozen=True)
class Reading:
    """What a file may leave unsaid. `read_patterns` describes each field."""

    shape: Shape | None = None
    order: Order | None = None
    layout: Layout | None = None
    array: str | None = None
    threshold: float | None = None
    invert: bool = False

    def __post_init__(self) -> None:
        if self.shape:
            check_shape(self.shape)
        # An enum refuses a word that is not one of its own.
        if self.order:
            Order(self.order)
        if self.layout:
            Layout(self.layout)
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise ValueError(f"the threshold must be from 0 to 1, not {self.threshold}")

    def unused(self, used: frozenset[str]) -> list[str]:
        """Return the keywords that were given, and are not among those `used`."""
        given = [name for name in WHY_UNUSED if getattr(self, name) not in (None, "")]
        return [name for name in given if name not in used]


class FilePatterns(NamedTuple):
    """The patterns of one array or image."""

    grids: Cells
    names: Sequence[str] = ()  # as far as the file has any
    used: frozenset[str] = frozenset()  # the keywords of `WHY_UNUSED` that it has a use for

    def using(self, *keywords: str) -> "FilePatterns":
        """Return the same patterns, with a note that these keywords bear on them."""
        return self._replace(used=self.used.union(keywords))


def checked_patterns(grids: Cells, reading: Reading, names: Sequence[str] = ()) -> FilePatterns:
    """Return grids whose size the file gave, once held against the limits and the given shape."""
    if not len(grids):
        raise ReadError("the file holds no pattern")
    shape = (grids.shape[1], grids.shape[2])
    check_shape(shape)
    if reading.shape and reading.shape != shape:
        raise ReadError(f"the patterns are {shape_text(shape)}, not {shape_text(reading.shape)}")
    return FilePatterns(grids, names)
