"""Named arrays: what every format is read into, before anything is asked of its meaning."""

import re
from collections.abc import Mapping, Sequence
from enum import Enum, auto
from typing import Any, NamedTuple

from numpy.typing import NDArray

from hebbpad.core.base.grids import Shape, shape_text
from hebbpad.core.files.source import MOST_NAMED, ReadError, UnsaidError
from hebbpad.core.memory.numbering import Order

_NAME_IN_LIST = re.compile(r"(?:\([^()]*\)|\[[^][]*\]|[^,])+")


class Notation(Enum):
    """How an array was written down, which says something of what it holds."""

    NUMBERS = auto()
    TABLE = auto()  # of real numbers, in text
    MATLAB = auto()  # a stack of grids may run along the first axis or the last
    ART = auto()  # drawn with marks, so more likely a grid than a table
    RAGGED = auto()  # drawn with blanks for white, so its last columns may be missing
    GRIDS = auto()  # (patterns, rows, columns) for certain
    TRANSPOSED = auto()  # transposed by a script, often to put a pattern in each column


class Operation(Enum):
    """What a script does to an array that it writes out. Each value completes "the script …"."""

    ARITHMETIC = "does arithmetic on"  # such as 2 * a - 1, after which dark cells are still dark
    NEGATION = "negates"
    REARRANGEMENT = "flips or turns"


class NamedArray(NamedTuple):
    """An array, with all that its file says about it."""

    name: str
    values: NDArray[Any]
    notation: Notation = Notation.NUMBERS
    labels: Sequence[str] = ()  # a name for each row
    header: Sequence[str] = ()  # a title for each column
    lines: Sequence[int] = ()  # the number of each row's line
    hint: Shape | None = None  # the grid that a size line gives
    faults: Mapping[int, str] = {}  # for each column that is not all numbers, the first fault
    formatted: Mapping[int, int] = {}  # how many of each column's faults are such as 1,204.5
    in_code: bool = False  # it is from a script or JSON, where other arrays are to be expected
    operation: Operation | None = None
    order: Order | None = None  # how its archive says that the cells are numbered


def inventory(arrays: Sequence[NamedArray]) -> str:
    """Return a clause for a message that names the arrays and their sizes."""
    shown = [f"{each.name} ({shape_text(each.values.shape)})" for each in arrays[:MOST_NAMED]]
    if len(arrays) > MOST_NAMED:
        shown.append("…")
    return f"it holds the arrays {', '.join(map(str.strip, shown))}"


def which_array(arrays: Sequence[NamedArray], groups: Sequence[str] = ()) -> UnsaidError:
    """Return the question of which array is meant. `groups` are offered before the single ones."""
    names = [each.name for each in arrays]
    return UnsaidError(inventory(arrays), "array", [*groups, *names])


def pick_arrays(arrays: Sequence[NamedArray], wanted: str) -> list[NamedArray]:
    """Return the arrays of one name, or of several names with commas between them."""
    held = {each.name for each in arrays}
    # A name may have commas of its own, between brackets, as MATLAB's P(:,1) has.
    names = {wanted} if wanted in held else set(_NAME_IN_LIST.findall(wanted))
    if not names or not names <= held:
        raise which_array(arrays)
    return [each for each in arrays if each.name in names]


def check_as_written(array: NamedArray) -> None:
    """Raise `ReadError` if a script changes the array, so that its values are not those meant."""
    if array.operation:
        raise ReadError(
            f"the script {array.operation.value} {array.name or 'the array'}, but is not run: "
            "write the resulting values in the file"
        )
