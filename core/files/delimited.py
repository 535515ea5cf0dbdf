"""Lines and fields of delimited text, and cells that a spreadsheet must leave as text."""

import csv
import re
from collections.abc import Callable, Sequence

from hebbpad.core.files.source import ReadError

MAX_LINES = 500_000

_SEPARATORS = "\t;,|"
_LINES_SAMPLED = 300
_CHARACTERS_SAMPLED = 2000
# Excel's hint at the separator, which is found from the data anyway, and Markdown's code fence.
_WRAPPING = re.compile(r"sep=.|```\w*")
# A whole field in quotes, in which a quote is doubled.
_QUOTED_FIELD = re.compile(r'(?<![^\n\t;,])"(?:[^"]|""){0,1000}"(?![^\n\t;,])')
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
# Text that would be read as something else.
_NOT_TEXT = re.compile(
    "|".join(
        (
            # A spreadsheet would take these for a formula, a truth value or an error,
            r"[=+\-@'#].*|true|false",
            # these for another number, an amount of money or a time,
            r"(?!(?:0|[1-9]\d{0,9})$)[\d .,/:%()$€£¥-]+(?:e[-+]?\d+| ?[ap]m?)?",
            # and these for a date.
            rf"(?=.*\d)[\d .,/-]*{_MONTH}[\d .,/:-]*",
            # Hebbpad would take these for a name on its own line, or for a program's array.
            r"name:.*|.*\[.*",
        )
    ),
    re.IGNORECASE | re.DOTALL,
)


def split_lines(text: str) -> list[str]:
    """Return the lines of `text`, whatever ends them. Lines that only wrap the data are emptied."""
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if text.count("\n") > MAX_LINES:
        raise ReadError(f"it has more than the limit of {MAX_LINES:,} lines")
    lines = text.replace("\xa0", " ").removesuffix("\n").split("\n")
    return ["" if _WRAPPING.fullmatch(line) else line for line in lines]


def join_quoted_lines(lines: list[str]) -> list[str]:
    """Return the lines of a table with each row on one, though a quoted field may break it."""
    if not any('"' in line and line.count('"') % 2 for line in lines):
        return lines
    text = _QUOTED_FIELD.sub(lambda field: field[0].replace("\n", " "), "\n".join(lines))
    return text.split("\n")


def split_fields(line: str, separator: str | None) -> list[str]:
    """Return the fields of one line. A `separator` of None stands for runs of spaces."""
    if separator is None:
        return line.replace("[", " ").replace("]", " ").split()
    if '"' not in line:
        return line.split(separator)
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return line.split(separator)


def find_separator(lines: Sequence[str], is_value: Callable[[str], bool]) -> str | None:
    """Return the separator under which the most lines are mostly values, or None for spaces."""
    sample = [line[:_CHARACTERS_SAMPLED] for line in lines if line.strip()][:_LINES_SAMPLED]

    def is_row(line: str, separator: str) -> bool:
        fields = split_fields(line, separator)
        filled = [field for field in fields if field.strip()]
        if len(fields) < 2 or not filled:
            return False
        return 2 * sum(map(is_value, filled)) >= len(filled)

    def count_rows(separator: str) -> int:
        return sum(is_row(line, separator) for line in sample if separator in line)

    best = max(_SEPARATORS, key=count_rows)
    return best if count_rows(best) else None


def counts_up(fields: Sequence[str], least: int = 3) -> bool:
    """Return whether there are at least `least` fields, and they run 0, 1, 2, … or 1, 2, 3, …"""
    if len(fields) < least:
        return False
    first = fields[0].strip()
    if first not in ("0", "1", "0.0", "1.0"):
        return False
    numbered = enumerate(fields, int(first[0]))
    return all(text.strip().removesuffix(".0") == str(number) for number, text in numbered)


def escaped(text: str) -> str:
    """Return `text`, behind an apostrophe if a spreadsheet would read it as something else."""
    return f"'{text}" if _NOT_TEXT.fullmatch(text) else text


def unescaped(text: str) -> str:
    """Return `text` as it was before `escaped`."""
    if text.startswith("'") and _NOT_TEXT.fullmatch(text[1:]):
        return text[1:]
    return text
