"""A class list, as Moodle or Canvas exports its gradebook: its students, and its columns."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from hebbpad.app.teaching.marking.submitters import Submitter
from hebbpad.app.teaching.marking.tables import Cells, read_cells
from hebbpad.app.teaching.setups.variants import plain_id
from hebbpad.core.display.text.sentences import listed, quoted

# In the order that its import needs.
_CANVAS_STUDENT_TITLES = (
    *("student", "lastname", "firstname", "id", "sis user id", "sis login id"),
    *("integration id", "root account", "section"),
)
# Canvas has rows of its own under the titles. One gives the most points of each column.
_POINTS_POSSIBLE = "points possible"
# Its name is translated, but its login is always such a hash.
_TEST_STUDENT = re.compile(r"Test Student|Student, Test|[\da-f]{40}")
_TOTALS = re.compile(
    r"(?:\w+ )?(?:totals?|sum|average|mean|median|summe|gesamt|durchschnitt|mittelwert):?", re.I
)
_MARK = re.compile(r"-|EX|\d{1,3}(?:[.,]\d+)? ?%?", re.I)
_LAST_BRACKETS = re.compile(r"\s*(?:\([^()]*\)|\[[^\[\]]*\])$")
# Moodle may export a mark in these forms too, each after the column of its points.
_NOT_POINTS = ("(Percentage)", "(Letter)", "(Feedback)")


@dataclass(frozen=True, eq=False)
class ClassList:
    """A table with a row for each student. Rows and columns go by their indices.

    title_row: the row that has the columns' titles.
    ids: by its row, each ID of a hand-in that is on the list.
    """

    cells: Cells
    title_row: int
    id_column: int
    ids: dict[int, str]

    @cached_property
    def titles(self) -> list[str]:
        return [title.strip() for title in self.cells.rows[self.title_row]]

    @cached_property
    def is_canvas(self) -> bool:
        titles = self._columns.keys()
        return {"id", "section"} <= titles and bool({"student", "lastname"} & titles)

    @cached_property
    def points_row(self) -> list[str] | None:
        """Canvas's row with the most points of each column."""
        return next(filter(_is_points_row, self.cells.rows), None)

    @cached_property
    def students(self) -> dict[int, list[str]]:
        """The rows that are students."""
        return {
            index: row
            for index, row in enumerate(self.cells.rows)
            if index in self.ids or (index > self.title_row and self._is_student(row))
        }

    @cached_property
    def student_columns(self) -> list[int]:
        """The columns that say who a student is."""
        if self.is_canvas:
            return [self._columns[each] for each in _CANVAS_STUDENT_TITLES if each in self._columns]
        # Both systems end the title of a column of marks with a bracket.
        first_marks = next(
            (at for at, title in enumerate(self.titles) if title.endswith(")")), len(self.titles)
        )
        return sorted({self.id_column, *filter(self._has_no_marks, range(first_marks))})

    def label_of(self, row: int) -> str:
        """Give a student's ID as the list has it, or else their first cell."""
        cells = self.cells.rows[row]
        return cells[self.id_column].strip() or cells[0].strip()

    def rows_of(self, submitter: Submitter) -> set[int]:
        """Give the rows that are this submitter's: by Canvas's number, or else by their name."""
        if submitter.is_canvas and self.is_canvas:
            column = self._columns["id"]
            rows = self.students.items()
            return {index for index, row in rows if row[column].strip() == submitter.number}
        return self._rows_by_name.get("".join(_words_of(submitter.name)), set())

    def has_name_within(self, row: int, submitter: Submitter) -> bool:
        """Whether a row has the submitter's name but for some words, such as a middle name."""
        words = set(_words_of(submitter.name))
        names = (set(_words_of(name)) for name in self._names_in(self.cells.rows[row]))
        return any(len(name) > 1 and name <= words for name in names)

    def column_named(self, title: str) -> int | None:
        """Find a homework's column: “Week 1 (123)” in Canvas, “Task: Week 1 (Real)” in Moodle.

        A name that is only near will not do: “Week 1 (resit)” is another assignment.
        """
        wanted = _plain(title)
        names = {
            column: self._assignment_names(heading)
            for column, heading in enumerate(self.titles)
            if column not in self.student_columns and not heading.endswith(_NOT_POINTS)
        }
        found = [column for column, each in names.items() if wanted in each]
        assignments = {_unbracketed(self.titles[column]) for column in found}
        if len(assignments) > 1 or (self.is_canvas and len(found) > 1):
            titles = listed(quoted(self.titles[column]) for column in found)
            raise ValueError(f"{quoted(title)} fits the columns {titles}: delete all but one")
        return found[0] if found else None

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {_plain(title): column for column, title in enumerate(self.titles)}

    def _assignment_names(self, heading: str) -> set[str]:
        """Give what the assignment of a column may be called."""
        heading = _plain(heading)
        name = _unbracketed(heading)
        # Moodle puts the kind of activity in front, in the course's language.
        after_kind = name if self.is_canvas else re.split(r"[:：]", name, maxsplit=1)[-1].strip()
        return {heading, name, after_kind}

    def _is_student(self, row: list[str]) -> bool:
        """Canvas's row on how marks are posted has nothing in its first cells."""
        cells = [cell.strip() for cell in row]
        if not any(cells[:3]) or _is_points_row(row):
            return False
        if self.is_canvas and any(map(_TEST_STUDENT.fullmatch, cells)):
            return False
        return not _TOTALS.fullmatch(cells[self.id_column] or next(filter(None, cells)))

    def _has_no_marks(self, column: int) -> bool:
        cells = [row[column].strip() for row in self.students.values()]
        # A student with one name may have a dash for the other.
        marks = [cell for cell in cells if _MARK.fullmatch(cell)]
        return 2 * len(marks) < sum(map(bool, cells))

    def _names_in(self, row: list[str]) -> list[str]:
        """A name may be in one cell, or in two beside each other."""
        cells = [row[column] for column in self.student_columns]
        return [*cells, *map(" ".join, pairwise(cells))]

    @cached_property
    def _rows_by_name(self) -> dict[str, set[int]]:
        rows = defaultdict(set)
        for index, row in self.students.items():
            for name in self._names_in(row):
                for spelling in _spellings_of(name):
                    rows[spelling].add(index)
        return dict(rows)


def read_class_list(path: Path, known: Collection[str]) -> ClassList:
    """Read a class list. Its column of IDs is the one that has most of the `known` IDs."""
    cells = read_cells(path)
    columns = range(len(cells.rows[0]))
    matches = [_students_in(cells.rows, column, known) for column in columns]
    most = max(len(set(each.values())) for each in matches)
    if not most:
        example = f", such as “{min(known)}”" if known else ""
        raise ValueError(f"{path.name}: no column has any of the hand-ins' IDs{example}")
    best, *rivals = [column for column in columns if len(set(matches[column].values())) == most]
    title_row = _title_row(cells.rows, first_student=min(matches[best]))
    if title_row is None:
        raise ValueError(f"{path.name}: it needs a first row with the columns' titles")
    if rivals := [column for column in rivals if matches[column] != matches[best]]:
        titles = listed(quoted(cells.rows[title_row][column]) for column in (best, *rivals))
        raise ValueError(
            f"{path.name}: the IDs fit the columns {titles} equally: delete all but one"
        )
    return ClassList(cells, title_row, best, matches[best])


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())


def _unbracketed(title: str) -> str:
    return _LAST_BRACKETS.sub("", title)


def _words_of(name: str) -> list[str]:
    """The systems drop a name's punctuation from a file's name, and a zip may drop its accents."""
    marks = unicodedata.normalize("NFKD", name).casefold()
    return "".join(mark for mark in marks if mark.isalnum() or mark.isspace()).split()


def _spellings_of(name: str) -> list[str]:
    """Either the first or the last name may come first, and Canvas runs the two together."""
    words = _words_of(name.replace(",", " "))
    return ["".join(words[first:] + words[:first]) for first in range(len(words))]


def _students_in(rows: list[list[str]], column: int, known: Collection[str]) -> dict[int, str]:
    """By the index of a row, the known ID in this column.

    An ID may also stand before the @ of an address, or have other leading zeros. That counts only
    where one row fits one ID, so that nobody gets another student's mark.
    """
    cells = {index: plain_id(row[column]) for index, row in enumerate(rows)}
    students = {index: cell for index, cell in cells.items() if cell in known}
    for spelling in (_before_at, _without_zeros):
        other_rows = defaultdict(list)
        for index, cell in cells.items():
            if index not in students:
                other_rows[spelling(cell)].append(index)
        other_ids = defaultdict(list)
        for student in set(known) - set(students.values()):
            # A whole address is not shortened: at another domain it is someone else's.
            other_ids[student if "@" in student else spelling(student)].append(student)
        for spelled, ids in other_ids.items():
            if len(ids) == len(other_rows[spelled]) == 1:
                students[other_rows[spelled][0]] = ids[0]
    return students


def _before_at(cell: str) -> str:
    return cell.partition("@")[0]


def _without_zeros(cell: str) -> str:
    return re.sub(r"^0+(?=\d+$)", "", _before_at(cell))


def _title_row(rows: list[list[str]], first_student: int) -> int | None:
    """Of the rows above the first student that has a hand-in, the first that is mostly filled."""
    for index, row in enumerate(rows[:first_student]):
        filled = sum(bool(cell.strip()) for cell in row)
        if 2 * filled > len(row):
            return index
    return None


def _is_points_row(row: list[str]) -> bool:
    return _POINTS_POSSIBLE in map(_plain, row)
