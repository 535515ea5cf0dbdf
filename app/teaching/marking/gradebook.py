"""A class list, as Moodle or Canvas exports its gradebook, and that table with the marks in it."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from hebbpad.app.teaching.marking.marker import Marked
from hebbpad.app.teaching.marking.marks import Marks, tidy
from hebbpad.app.teaching.marking.tables import Cells, read_cells
from hebbpad.app.teaching.setups.variants import plain_id
from hebbpad.core.base.progress import Progress, silent
from hebbpad.core.display.text.sentences import listed, listed_up_to, quoted
from hebbpad.core.display.views.chart import Table
from hebbpad.core.files.atomic import write_bytes
from hebbpad.core.files.delimited import escaped
from hebbpad.core.files.formats import TABLE_FORMATS, format_of
from hebbpad.core.files.write.writers import write_view

# Canvas has rows of its own under the titles. One gives the most points of each column.
_POINTS_POSSIBLE = "points possible"
_MOST_NAMED = 200


@dataclass(frozen=True, eq=False)
class Gradebook:
    """A class list whose rows have been matched with the hand-ins.

    title_row: the index of the row that has the columns' titles.
    hand_ins: by the index of a row, the latest hand-in of its student.
    """

    marks: Marks
    cells: Cells
    title_row: int
    id_column: int
    hand_ins: dict[int, Marked]

    @property
    def absent(self) -> list[str]:
        """Those on the list who have no hand-in, each by their ID or else their first cell."""
        return [
            row[self.id_column].strip() or row[0].strip()
            for index, row in enumerate(self.cells.rows)
            if index > self.title_row and index not in self.hand_ins and _is_student(row)
        ]

    @property
    def unknown(self) -> list[str]:
        """The IDs that have a hand-in, and are not on the list."""
        listed_ids = {marked.student for marked in self.hand_ins.values()}
        return sorted(self.marks.latest.keys() - listed_ids)

    def report(self) -> list[str]:
        """Say which column has the IDs, and name everyone who gets no mark from it."""
        title = self.cells.rows[self.title_row][self.id_column]
        count = sum(marked.is_final for marked in self.hand_ins.values())
        lines = [f"The IDs are in the column {quoted(title)}, and {count:,} have their mark."]
        groups: dict[str, list[str]] = defaultdict(list)
        for marked in self.hand_ins.values():
            if not marked.is_final:
                groups[f"No mark yet ({marked.status})"].append(marked.student)
        groups["Absent"] = self.absent
        groups["Not on the list"] = self.unknown
        several = [student for student, rows in self.marks.by_student.items() if len(rows) > 1]
        groups["The latest of several hand-ins counts"] = several
        lines += [
            f"{what}: {listed_up_to(who, _MOST_NAMED)}." for what, who in groups.items() if who
        ]
        return lines

    def write(self, path: Path, progress: Progress = silent) -> None:
        """Write the list back with a column of marks. A mark that is not final is left out."""
        if format_of(path, TABLE_FORMATS) == "xlsx":
            titles, *rows = self._filled()
            table = Table(tuple(map(str, titles)), tuple(map(tuple, rows)))
            write_view(table, (), path, progress)
            return
        decimal = "," if self._has_decimal_commas() else "."
        buffer = io.StringIO()
        writer = csv.writer(buffer, delimiter=self.cells.separator)
        for row in self._filled():
            # The list's own cells go back unescaped, as the gradebook has to know them again.
            writer.writerow(
                cell if isinstance(cell, str) else str(cell).replace(".", decimal) for cell in row
            )
        text = buffer.getvalue()
        write_bytes(path, text.encode("ascii" if text.isascii() else "utf-8-sig"), progress)

    def _filled(self) -> list[list[str | float]]:
        rows: list[list[str | float]] = [list(row) for row in self.cells.rows]
        column = self._own_column()
        if column is None:
            column = len(rows[0])
            for row, given in zip(rows, self.cells.rows, strict=True):
                row.append(self.marks.out_of if _is_points_row(given) else "")
            rows[self.title_row][column] = escaped(self.marks.course.title)
        for index, marked in self.hand_ins.items():
            if marked.is_final:
                rows[index][column] = tidy(marked.total)
        return rows

    def _own_column(self) -> int | None:
        """Find the homework's column: “Week 1 (123)” in Canvas, “Assignment: Week 1 (Real)” in
        Moodle.
        """
        title = re.escape(self.marks.course.title.strip())
        form = re.compile(rf"(?:[^:]+: )?{title} \(Real\)|{title}(?: \(\d+\))?", re.IGNORECASE)
        titles = self.cells.rows[self.title_row]
        found = [index for index, each in enumerate(titles) if form.fullmatch(each.strip())]
        return found[0] if len(found) == 1 else None

    def _has_decimal_commas(self) -> bool:
        cells = (cell for row in self.cells.rows for cell in row)
        return self.cells.separator != "," and any(re.fullmatch(r"\d+,\d+", c) for c in cells)


def read_gradebook(path: Path, marks: Marks) -> Gradebook:
    """Read a class list. Its column of IDs is the one that has most of the hand-ins' IDs."""
    cells = read_cells(path)
    latest = marks.latest
    columns = range(len(cells.rows[0]))
    matches = [_students_in(cells.rows, column, latest) for column in columns]
    most = max(len(set(each.values())) for each in matches)
    if not most:
        example = f", such as “{min(latest)}”" if latest else ""
        raise ValueError(f"{path.name}: no column has any of the hand-ins' IDs{example}")
    best, *rivals = [column for column in columns if len(set(matches[column].values())) == most]
    title_row = _title_row(cells.rows, first_student=min(matches[best]))
    if title_row is None:
        raise ValueError(f"{path.name}: it needs a first row with the columns' titles")
    if rivals := [column for column in rivals if matches[column] != matches[best]]:
        titles = listed(quoted(cells.rows[title_row][column]) for column in (best, *rivals))
        raise ValueError(f"{path.name}: the IDs fit the columns {titles} alike: delete all but one")
    hand_ins = {index: latest[student] for index, student in matches[best].items()}
    return Gradebook(marks, cells, title_row, best, hand_ins)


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
    return row[0].strip().casefold() == _POINTS_POSSIBLE


def _is_student(row: list[str]) -> bool:
    """Canvas's other row of its own, on how marks are posted, has nothing in its first cells."""
    return any(cell.strip() for cell in row[:3]) and not _is_points_row(row)
