"""What the characters and fields of a text file stand for, and which way a file writes its rows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from hebbpad.core.files.fields import find_separator, split_fields

# A row is held as one of these bytes for each cell.
DARK, WHITE, MINUS, EMPTY, OTHER = b"#.- ?"

_DARK_MARKS = "1#*xX@+█▓■●⬛×"
_WHITE_MARKS = "0.-_·░□○⬜"
# Dark beside a white mark or blanks, but white beside another dark mark, as in noughts and crosses.
_RINGS = "oO"
_WORDS = {"true": DARK, "false": WHITE}
_NUMERAL = re.compile(r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?")
_LONE_VALUE = re.compile(r"[-+]?[01](?:\.0*)?(?:e[-+]0+)?")
_BRACKETS = str.maketrans("", "", "[]{}()'")
_LINES_SAMPLED = 2000


def is_numeral(field: str) -> bool:
    return bool(_NUMERAL.fullmatch(_bare(field)))


def _bare(field: str) -> str:
    return field.translate(_BRACKETS).strip().replace("−", "-").replace("–", "-")


def _meaning(field: str, ring: int = DARK) -> int:
    text = _bare(field)
    if len(text) < 2:
        marks = {EMPTY: "", DARK: _DARK_MARKS, WHITE: _WHITE_MARKS}
        return next(
            (code for code, known in marks.items() if text in known),
            ring if text in _RINGS else OTHER,
        )
    if _NUMERAL.fullmatch(text):
        return {1.0: DARK, 0.0: WHITE, -1.0: MINUS}.get(float(text.replace(",", ".")), OTHER)
    return _WORDS.get(text.lower(), OTHER)


def _is_mark(field: str) -> bool:
    return _meaning(field) not in (EMPTY, OTHER)


class _Codes(dict[str, int]):
    """Each distinct field is worked out once."""

    def __init__(self, dialect: "Dialect") -> None:
        self._dialect = dialect

    def __missing__(self, field: str) -> int:
        marks = self._dialect.marks
        code = _meaning(field, WHITE if marks & set(_DARK_MARKS) else DARK)
        # In packed art only the file's own marks count, so that a name such as X or 1 stays a name.
        if self._dialect.packed and field not in marks:
            code = EMPTY if field == " " else OTHER
        self[field] = code
        return code


@dataclass(frozen=True)
class Dialect:
    """separator: between cells; None for spaces. packed: each character is a cell.
    marks: the marks that the file draws with.
    """

    separator: str | None
    packed: bool
    marks: frozenset[str]

    @property
    def numeric(self) -> bool:
        return all(map(is_numeral, self.marks))

    def fields(self, line: str) -> Sequence[str]:
        return line if self.packed else split_fields(line, self.separator)

    def codes(self, fields: Sequence[str]) -> bytes:
        return bytes(map(self._codes.__getitem__, fields))

    @cached_property
    def _codes(self) -> _Codes:
        return _Codes(self)


def find_dialect(lines: Sequence[str]) -> Dialect:
    sample = [line for line in lines if line.strip() and not line.startswith("name:")][
        :_LINES_SAMPLED
    ]
    sample = [
        line if len(line) < 500 else line[:500].rpartition(" ")[0] or line[:500] for line in sample
    ]
    alone = [line.strip() for line in sample if _LONE_VALUE.fullmatch(line.strip())]
    if len(alone) >= max(len(sample) - 2, 0.75 * len(sample), 1):
        return Dialect(None, False, frozenset(alone))
    separator = find_separator(sample, _is_mark)
    rows = [[_bare(field) for field in split_fields(line, separator)] for line in sample]
    rows = [
        row
        for row in rows
        if len(row) > 1 and 3 * sum(_meaning(field) != OTHER for field in row) >= 2 * len(row)
    ]
    marks = frozenset(field for row in rows for field in row if _is_mark(field))
    drawn = [
        line.strip() for line in sample if all(_is_mark(mark) for mark in set(line.strip()) - {" "})
    ]
    runs = [
        line for line in drawn if len(line) > 1 and len(set(line) - {" "}) > 1 and " " not in line
    ]
    # Spaces divide cells only where white has a mark of its own; otherwise they are the white.
    has_white = any(_meaning(mark) != DARK or len(mark) > 1 for mark in marks) or len(marks) > 1
    solid = (
        len(rows) == len(sample) and len({line.rstrip() for line in sample}) == 1 and marks == {"1"}
    )
    if (separator and len(rows) >= len(runs)) or (
        (has_white or solid) and len(rows) > len(runs) and _even(rows, drawn)
    ):
        return Dialect(separator, False, marks)
    return Dialect(None, True, _packed_marks(drawn))


def _even(rows: Sequence[Sequence[str]], drawn: Sequence[str]) -> bool:
    """Whether the spaced lines are rows, not the odd heading such as `# 1` in art."""
    return (
        len(rows) > sum(" " not in line and len(set(line)) == 1 < len(line) for line in drawn) / 2
    )


def _packed_marks(drawn: Sequence[str]) -> frozenset[str]:
    """The commonest dark mark and the commonest white one, leaving ruled lines out of the count."""
    mixed = [line for line in drawn if len(set(line)) > 1]
    rows = [line for line in drawn if len(line) > 1]
    counts = Counter("".join(mixed))
    everywhere = Counter("".join(rows))

    def commonest(marks: str, among: Counter[str]) -> str:
        return max((mark for mark in marks if among[mark]), key=among.__getitem__, default="")

    dark = commonest(_DARK_MARKS + _RINGS, counts) or commonest(_DARK_MARKS + _RINGS, everywhere)
    if (
        dark
        and dark in _RINGS
        and counts[commonest(_DARK_MARKS, counts)]
        and not commonest(_WHITE_MARKS, counts)
    ):
        dark = commonest(_DARK_MARKS, counts)
    white = commonest(_WHITE_MARKS + _RINGS.replace(dark or " ", ""), counts)
    if not mixed:
        white = commonest("0.·░□○⬜", everywhere) or (
            commonest("-_", everywhere) if len(set(map(len, rows))) == 1 else ""
        )
    return frozenset({dark, dark.swapcase(), white} - {""})
