"""What the lecturer has typed into an earlier table of marks, which marking again must keep."""

import re
from collections.abc import Collection, Mapping
from itertools import compress
from pathlib import Path
from typing import NamedTuple

from hebbpad.app.teaching.marking.cell_text import text_tag, words_of
from hebbpad.app.teaching.marking.marker import Status
from hebbpad.app.teaching.marking.overruling import (
    OVERRULED_COLUMN,
    has_overrulings,
    recorded_keys,
)
from hebbpad.app.teaching.marking.row_record import RECORD_COLUMN, recorded
from hebbpad.app.teaching.marking.tables import check_plain_workbook, read_cells
from hebbpad.core.files.delimited import unescaped
from hebbpad.core.files.padfile import fingerprint

FIRST_COLUMNS = ("file", "student", "status", "total", "out_of")
NOTES_COLUMN = "notes"
# Hebbpad writes its texts anew each time. Any that the lecturer has typed in are kept here.
OWN_NOTES_COLUMN = "your notes"
# The one column of the lecturer's that a student gets to read.
COMMENT_COLUMN = "comment"
# Points whose answer is not being marked wait here, since it may come back. They are not kept in
# the notes, which quote what students wrote.
EARLIER_COLUMN = "earlier points"
# A written answer's column is its question's key and this. The next one has its points.
ANSWER_SUFFIX = " answer"
# The notes say this of the one among a student's files that counts.
LATEST_NOTE = "this one is the latest"

_HEBBPADS_COLUMNS = (*FIRST_COLUMNS, NOTES_COLUMN, EARLIER_COLUMN, OVERRULED_COLUMN, RECORD_COLUMN)
_QUESTION_COLUMN = re.compile(rf"[\w-]+\.\d+(?:{ANSWER_SUFFIX})?")
_TAG_LENGTH = 8
_EARLIER_POINTS = re.compile(r"(\S+) had (.+?) \[answer (\w+)\]")


class TypedPoints(NamedTuple):
    """The points in one cell, with their question, and a hash of the answer beside them."""

    key: str
    tag: str
    points: str


class TypedRow(NamedTuple):
    """What was typed in one row.

    points: those of its written answers.
    own_cells: its comment, and what stands in columns that the lecturer has added.
    cells: the whole row, by the columns' titles.
    edited: the titles of Hebbpad's own texts that were typed in, and are now among `own_cells`.
    """

    file: str
    student: str
    points: list[TypedPoints]
    earlier_points: list[TypedPoints]
    own_cells: dict[str, str]
    cells: dict[str, str]
    edited: tuple[str, ...]

    @property
    def status(self) -> str:
        """The status that Hebbpad gave the row."""
        return recorded(self.cells, "status") or self.cells["status"]

    @property
    def notes(self) -> str:
        return self.cells.get(NOTES_COLUMN, "")

    @property
    def has_counted(self) -> bool:
        """Whether this was the row of its student's latest hand-in."""
        if self.status == Status.DUPLICATE:
            return bool(recorded(self.cells, "latest")) or LATEST_NOTE in self.notes
        return self.status not in (Status.FOREIGN, Status.DAMAGED)

    @property
    def reaches_student(self) -> bool:
        """Whether it has a comment, or a number over one of Hebbpad's marks."""
        return COMMENT_COLUMN in self.own_cells or has_overrulings(self.cells)

    def private_part(self) -> "TypedRow":
        """Give the row without its comment and overrulings."""
        own_cells = {key: text for key, text in self.own_cells.items() if key != COMMENT_COLUMN}
        answers = {key: text for key, text in self.cells.items() if key.endswith(ANSWER_SUFFIX)}
        return self._replace(own_cells=own_cells, cells=answers | {"status": Status.DUPLICATE})


class TypedTable(NamedTuple):
    """An earlier table's rows, and any text above its titles, as some spreadsheets add."""

    rows: list[TypedRow]
    heading: str = ""


def read_typed(path: Path, written_keys: Collection[str]) -> TypedTable:
    """Read an earlier table.

    Any other file at `path` is refused, so that the marks never take its place.
    """
    if not path.exists() or not path.stat().st_size:
        return TypedTable([])
    refusal = f"{path} exists, and is not a table of marks: give the output another name"
    try:
        rows = [[unescaped(cell) for cell in row] for row in read_cells(path).rows]
    except ValueError as error:
        raise ValueError(f"{refusal} ({error})") from None
    first = next((at for at, row in enumerate(rows) if set(FIRST_COLUMNS) <= set(row)), None)
    if first is None:
        raise ValueError(refusal)
    if path.suffix.lower() == ".xlsx":
        check_plain_workbook(path)
    titles = _distinct(rows[first])
    typed_rows = [_typed_in(_by_title(titles, row), written_keys) for row in rows[first + 1 :]]
    heading = " ".join(cell for row in rows[:first] for cell in row if cell)
    return TypedTable(typed_rows, heading)


def _distinct(titles: list[str]) -> list[str]:
    """Name a column by its number if its title is empty or repeated. Comments are joined later."""
    distinct: list[str] = []
    for number, title in enumerate(titles, 1):
        if not title:
            distinct.append(f"column {number}")
        elif title in distinct and not _is_comment(title):
            distinct.append(f"{title} (column {number})")
        else:
            distinct.append(title)
    return distinct


def _is_comment(title: str) -> bool:
    return title.strip().casefold() == COMMENT_COLUMN


def _by_title(titles: list[str], row: list[str]) -> dict[str, str]:
    """A lecturer may add a column of comments although the table has one."""
    cells = dict(zip(titles, row, strict=True))
    are_comments = list(map(_is_comment, titles))
    for title in compress(titles, are_comments):
        cells.pop(title, None)
    return cells | {COMMENT_COLUMN: "\n".join(filter(None, compress(row, are_comments)))}


def _typed_in(cells: dict[str, str], written_keys: Collection[str]) -> TypedRow:
    points = []
    own_cells = {}
    marked_keys = recorded_keys(cells)
    for title, text in cells.items():
        if not text.strip() or title in _HEBBPADS_COLUMNS or title in marked_keys:
            continue
        # Points whose column of answers was deleted fit no answer, and so end in a note.
        if title + ANSWER_SUFFIX in cells or title in written_keys:
            words = words_of(cells.get(title + ANSWER_SUFFIX, ""))
            points.append(TypedPoints(title, answer_tag(words), text.strip()))
        elif not _is_questions_column(title, cells):
            own_cells[title] = text
    edited = tuple(title for title in cells if _is_edited(title, cells))
    if edited:
        own_notes = [own_cells.get(OWN_NOTES_COLUMN), *(cells[title] for title in edited)]
        own_cells[OWN_NOTES_COLUMN] = "; ".join(filter(None, own_notes))
    found = _EARLIER_POINTS.findall(cells.get(EARLIER_COLUMN, ""))
    earlier = [TypedPoints(key, tag, text) for key, text, tag in found]
    return TypedRow(cells["file"], cells["student"], points, earlier, own_cells, cells, edited)


def is_hebbpads_text(title: str) -> bool:
    """Whether the row's record has a `text_tag` of this column's cell."""
    return title in (NOTES_COLUMN, OVERRULED_COLUMN) or title.endswith(ANSWER_SUFFIX)


def _is_edited(title: str, cells: Mapping[str, str]) -> bool:
    text = cells[title].strip()
    if not text:
        return False
    if title == "status":
        return recorded(cells, title) not in (None, text)
    return is_hebbpads_text(title) and recorded(cells, title) not in (None, text_tag(text))


def _is_questions_column(title: str, cells: Mapping[str, str]) -> bool:
    """A record names the columns of Hebbpad's marks. With none, only a title's form can tell."""
    could_be = title.endswith(ANSWER_SUFFIX) or not cells.get(RECORD_COLUMN)
    return could_be and bool(_QUESTION_COLUMN.fullmatch(title))


def answer_tag(words: str) -> str:
    """Give the hash by which points find their answer again."""
    return fingerprint(words.encode())[:_TAG_LENGTH]
