"""A grid and its cells in words, for a screen reader."""

from itertools import groupby

from hebbpad.core.base.grids import Position
from hebbpad.core.base.numbers import number_text
from hebbpad.core.display.views.picture import Picture

_VALUES = {1: "dark", -1: "white", 0: "unknown"}
_MARKS = {"flipped": "flipped", "occluded": "covered", "wrong": "wrong", "ties": "tied"}


def spoken_cell(picture: Picture, cell: Position) -> str:
    """Return a cell's place and state, such as "row 2, column 3, dark, flipped"."""
    row, col = cell
    return ", ".join([f"row {row + 1}", f"column {col + 1}", *_state_of(picture, cell)])


def spoken_grid(picture: Picture) -> str:
    """Return the whole grid row by row, such as "Row 1: white, 3 dark, white."."""
    rows, cols = picture.values.shape
    lines = []
    for row in range(rows):
        states = (" ".join(_state_of(picture, (row, col))) for col in range(cols))
        runs = (_run_words(state, len(list(run))) for state, run in groupby(states))
        lines.append(f"Row {row + 1}: {', '.join(runs)}.")
    return " ".join(lines)


def _state_of(picture: Picture, cell: Position) -> list[str]:
    value = picture.values[cell]
    if picture.values.dtype.kind == "f" or picture.heat:
        return [number_text(float(value), 2, signed=True)]
    masks = {word: getattr(picture, kind) for kind, word in _MARKS.items()}
    marks = [word for word, mask in masks.items() if mask is not None and mask[cell]]
    return [_VALUES[int(value)], *marks]


def _run_words(state: str, count: int) -> str:
    if count == 1:
        return state
    return f"{count} {state}" if state[0].isalpha() else f"{count} times {state}"
