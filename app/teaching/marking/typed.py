"""What the lecturer has typed into an earlier table of marks, which marking again must keep."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import NamedTuple

from hebbpad.app.teaching.marking.marker import Marked, Status
from hebbpad.app.teaching.marking.overruling import (
    OVERRULED_COLUMN,
    has_overrulings,
    recorded_keys,
)
from hebbpad.app.teaching.marking.row_record import RECORD_COLUMN, notes_tag, recorded
from hebbpad.app.teaching.marking.tables import check_plain_workbook, read_cells
from hebbpad.app.teaching.questions.tasks import Task
from hebbpad.core.base.numbers import number_text, parse_number
from hebbpad.core.files.delimited import unescaped
from hebbpad.core.files.padfile import fingerprint

FIRST_COLUMNS = ("file", "student", "status", "total", "out_of")
NOTES_COLUMN = "notes"
# The notes are written anew each time. Any that the lecturer has typed in are kept here.
OWN_NOTES_COLUMN = "your notes"
# The one column of the lecturer's that a student gets to read.
COMMENT_COLUMN = "comment"
# Points whose answer is not being marked wait here, since it may come back. They are not kept in
# the notes, which quote what students wrote.
EARLIER_COLUMN = "earlier points"
# A written answer's column is its question's key and this. The next one has its points.
ANSWER_SUFFIX = " answer"
LONGEST_ANSWER = 10_000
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
    """

    file: str
    student: str
    points: list[TypedPoints]
    earlier_points: list[TypedPoints]
    own_cells: dict[str, str]
    cells: dict[str, str]

    @property
    def notes(self) -> str:
        return self.cells.get(NOTES_COLUMN, "")

    @property
    def has_counted(self) -> bool:
        """Whether this was the row of its student's latest hand-in."""
        status = self.cells["status"]
        if status == Status.DUPLICATE:
            return LATEST_NOTE in self.notes
        return status not in (Status.FOREIGN, Status.DAMAGED)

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


def with_typed_points(marked: Marked, rows: list[TypedRow]) -> Marked:
    """Give each written answer the points that were typed beside that very answer.

    They follow their answer to another column or a later hand-in, but not to other words. Of
    several `rows` the first wins.
    """
    written = marked.written
    for key in written:
        cells = [cell for row in rows for cell in _points_for(key, written, row, row.points)]
        for row in rows:
            cells += _points_for(key, written, row, row.earlier_points)
        if cells and marked.sheet:
            marked = with_points(marked, marked.sheet.tasks[key], cells[0].points)
    own_points = [cell for row in rows if row.file == marked.file for cell in row.points]
    for cell in dict.fromkeys(own_points):
        if not _is_among(cell, written.values()):
            note = f"{cell.key} had {cell.points} beside an answer that is not marked now"
            marked = marked.noting(f"{note}: see “{EARLIER_COLUMN}”")
    return marked


def _points_for(
    key: str, written: Mapping[str, str], row: TypedRow, cells: list[TypedPoints]
) -> list[TypedPoints]:
    """Give those of a row's `cells` that were typed for the answer which now has this key."""
    answer = written[key]
    alike = [cell for cell in cells if _is_among(cell, [answer])]
    # Two questions may have one answer, such as “I don't know”. They are paired in order.
    now = [each for each, other in written.items() if _words_of(other) == _words_of(answer)]
    before = [
        title.removesuffix(ANSWER_SUFFIX)
        for title, text in row.cells.items()
        if title.endswith(ANSWER_SUFFIX) and is_copy(text, answer)
    ]
    old_key = before[now.index(key)] if len(before) == len(now) else key
    return [cell for cell in alike if cell.key == old_key] or (alike if len(now) == 1 else [])


def kept_cells(marked: Marked, rows: Sequence[TypedRow]) -> dict[str, str]:
    """Give the lecturer's own cells of these rows, and any points that fit no answer now."""
    texts: dict[str, list[str]] = defaultdict(list)
    for row in rows:
        for title, text in row.own_cells.items():
            texts[title].append(text)
        for cell in (*row.points, *row.earlier_points):
            if not _is_among(cell, marked.written.values()):
                texts[EARLIER_COLUMN].append(f"{cell.key} had {cell.points} [answer {cell.tag}]")
    return {title: "; ".join(dict.fromkeys(each)) for title, each in texts.items()}


def with_points(marked: Marked, task: Task, typed: str) -> Marked:
    """Give one written answer these points, or with no text take them away."""
    return replace(marked, points=_with_entry(marked.points, marked, task, typed))


def with_overruled(marked: Marked, task: Task, typed: str) -> Marked:
    """Put these points in place of a question's own, or with no text go back to those."""
    return replace(marked, overruled=_with_entry(marked.overruled, marked, task, typed))


def _with_entry(
    points: Mapping[str, float], marked: Marked, task: Task, typed: str
) -> dict[str, float]:
    others = {key: value for key, value in points.items() if key != task.key}
    if not typed.strip():
        return others
    try:
        number = parse_number(typed, decimal_comma=True)
        if not 0 <= number <= task.step.points:
            raise ValueError(f"{typed} is not from 0 to {number_text(task.step.points)}")
    except ValueError as error:
        whose = marked.student or marked.file
        raise ValueError(f"the points of {whose} for {task.key}: {error}") from None
    return others | {task.key: number}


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
            words = _words_of(cells.get(title + ANSWER_SUFFIX, ""))
            points.append(TypedPoints(title, _tag_of(words), text.strip()))
        elif not _is_questions_column(title, cells):
            own_cells[title] = text
    notes = cells.get(NOTES_COLUMN, "")
    if notes.strip() and recorded(cells, "notes") not in (None, notes_tag(notes)):
        own_notes = own_cells.get(OWN_NOTES_COLUMN)
        own_cells[OWN_NOTES_COLUMN] = f"{own_notes}; {notes}" if own_notes else notes
    found = _EARLIER_POINTS.findall(cells.get(EARLIER_COLUMN, ""))
    earlier = [TypedPoints(key, tag, text) for key, text, tag in found]
    return TypedRow(cells["file"], cells["student"], points, earlier, own_cells, cells)


def _is_questions_column(title: str, cells: Mapping[str, str]) -> bool:
    """A record names the columns of Hebbpad's marks. With none, only a title's form can tell."""
    could_be = title.endswith(ANSWER_SUFFIX) or not cells.get(RECORD_COLUMN)
    return could_be and bool(_QUESTION_COLUMN.fullmatch(title))


def _is_among(cell: TypedPoints, answers: Iterable[str]) -> bool:
    return any(cell.tag == _tag_of(words) for answer in answers for words in _copies_of(answer))


def has_answers_of(marked: Marked, typed: TypedRow) -> bool:
    """Whether a hand-in has every answer that got points in a typed row."""
    return all(_is_among(cell, marked.written.values()) for cell in typed.points)


def is_copy(cell: str, text: str) -> bool:
    """Whether a cell has this text, as a spreadsheet may have saved it."""
    return _words_of(cell) in _copies_of(text)


def _copies_of(text: str) -> tuple[str, str]:
    """Give its words as they are, and with the ? that a saved .csv has for unusual letters."""
    words = _words_of(text)
    return words, words.encode("cp1252", "replace").decode("cp1252")


def _tag_of(words: str) -> str:
    return fingerprint(words.encode())[:_TAG_LENGTH]


def _words_of(text: str) -> str:
    """A spreadsheet may change line ends, and drop what cannot be seen."""
    words = "".join(filter(str.isprintable, " ".join(text[:LONGEST_ANSWER].split())))
    return words.replace("\ufffd", "")
