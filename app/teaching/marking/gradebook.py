"""The marks matched with a class list, and the table that takes them to Moodle or Canvas."""

import csv
import io
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from hebbpad.app.teaching.marking.class_list import ClassList, read_class_list
from hebbpad.app.teaching.marking.disputes import wrong_ids_by
from hebbpad.app.teaching.marking.marker import Marked
from hebbpad.app.teaching.marking.marks import Marks
from hebbpad.app.teaching.marking.tables import tidy
from hebbpad.core.base.numbers import counted, parse_number
from hebbpad.core.base.progress import Progress, silent
from hebbpad.core.display.text.sentences import listed_up_to, quoted
from hebbpad.core.files.atomic import write_bytes
from hebbpad.core.files.delimited import escaped
from hebbpad.core.files.formats import format_of

# Neither system's gradebook imports a workbook.
UPLOAD_FORMATS = {"csv": "CSV table"}

_EXCUSED = "EX"
_MOST_NAMED = 200


class OtherMaximumError(ValueError):
    """The gradebook's column is out of other points than the homework, and could be scaled to."""


class Upload(NamedTuple):
    """A table for the gradebook to import, and a `report` of what it holds."""

    text: str
    report: list[str]

    def write(self, path: Path, progress: Progress = silent) -> None:
        """Write it as .csv."""
        format_of(path, UPLOAD_FORMATS)
        encoding = "ascii" if self.text.isascii() else "utf-8-sig"
        write_bytes(path, self.text.encode(encoding), progress)


@dataclass(frozen=True, eq=False)
class Gradebook:
    """A class list, and the `marks` once their submitters have been checked against it."""

    marks: Marks
    class_list: ClassList

    @property
    def hand_ins(self) -> dict[int, Marked]:
        """By the index of a row, the latest hand-in of its student."""
        latest = self.marks.latest
        return {row: latest[each] for row, each in self.class_list.ids.items() if each in latest}

    @property
    def absent(self) -> list[str]:
        """Those on the list who have sent nothing, and are not excused."""
        others = {*self.hand_ins, *self._submitters_rows, *self._excused_rows}
        rows = [row for row in self.class_list.students if row not in others]
        return list(map(self.class_list.label_of, rows))

    @property
    def unknown(self) -> list[str]:
        """The IDs that have a hand-in, and are not on the list."""
        return sorted(self.marks.latest.keys() - self.class_list.ids.values())

    def report(self) -> list[str]:
        """Say which column has the IDs, and name everyone who gets no mark."""
        class_list = self.class_list
        hand_ins = self.hand_ins
        title = quoted(class_list.titles[class_list.id_column])
        with_marks = counted(len(self._totals), "student")
        lines = [f"The IDs are in the column {title}. There is a mark for {with_marks}."]
        groups: dict[str, list[str]] = defaultdict(list)
        for marked in hand_ins.values():
            if not marked.is_final:
                groups[f"No mark yet ({marked.status})"].append(marked.student)
        unmarked = sorted(self._submitters_rows - hand_ins.keys())
        groups["Sent a file that gives them no mark"] = list(map(class_list.label_of, unmarked))
        groups["Excused (EX), and not changed"] = list(map(class_list.label_of, self._excused_rows))
        groups["Absent"] = self.absent
        groups["Not on the list"] = self.unknown
        several = [student for student, rows in self.marks.by_student.items() if len(rows) > 1]
        groups["The latest of several hand-ins counts"] = several
        lines += [
            f"{what}: {listed_up_to(who, _MOST_NAMED)}." for what, who in groups.items() if who
        ]
        if not self._submitters_rows:
            lines.append("No file's name has a submitter from this list, so typed IDs are trusted.")
        return lines

    def upload(self, scale: bool = False) -> Upload:
        """Give the table with only the columns that identify a student, and the final marks.

        Any other cell would undo what has been entered in the gradebook since its export.
        With `scale`, the marks are brought to the maximum of their column.
        """
        class_list = self.class_list
        column = self._column
        out_of = self.marks.out_of
        maximum = self._maximum(scale)
        title = escaped(self.marks.course.title) if column is None else class_list.titles[column]
        lines = [(class_list.titles, title)]
        if class_list.points_row:
            lines.append((class_list.points_row, self._number_text(maximum)))
        for row, total in self._totals.items():
            mark = total if maximum == out_of else round(total * maximum / out_of, 2)
            lines.append((class_list.cells.rows[row], self._number_text(mark)))

        buffer = io.StringIO()
        writer = csv.writer(buffer, delimiter=class_list.cells.separator)
        for cells, last in lines:
            # The list's own cells go back unescaped, as the gradebook has to know them again.
            writer.writerow([*(cells[each] for each in class_list.student_columns), last])
        return Upload(buffer.getvalue(), self._upload_report(title, maximum))

    def _upload_report(self, title: str, maximum: float) -> list[str]:
        out_of = self.marks.out_of
        which = "a new column" if self._column is None else "the column"
        scaled = "" if maximum == out_of else f", scaled from {out_of}"
        count = counted(len(self._totals), "mark")
        lines = [f"The upload has {count} out of {maximum}{scaled}, in {which} {quoted(title)}."]
        if self._column is not None and self._listed_maximum is None:
            lines.append(
                f"The list does not give its maximum: set that to {out_of} before you import."
            )
        return lines

    def _maximum(self, scale: bool) -> float:
        out_of = self.marks.out_of
        maximum = self._listed_maximum
        if maximum is None and scale:
            raise ValueError(
                "the class list gives no maximum for this homework, so there is nothing to scale "
                f"to: set the assignment's maximum to {out_of}, and leave out --scale"
            )
        if maximum is None or maximum == out_of:
            return out_of
        cause = f"the homework is out of {out_of}, but its column in the list is out of {maximum}"
        if not maximum or not out_of:
            raise ValueError(f"{cause}: give both the same maximum")
        if not scale:
            raise OtherMaximumError(cause)
        return maximum

    @property
    def _column(self) -> int | None:
        return self.class_list.column_named(self.marks.course.title)

    @property
    def _listed_maximum(self) -> float | None:
        row = self.class_list.points_row
        column = self._column
        if row is None or column is None or not row[column].strip():
            return None
        return tidy(parse_number(row[column], decimal_comma=True))

    @property
    def _totals(self) -> dict[int, float]:
        excused = self._excused_rows
        return {
            row: marked.total
            for row, marked in sorted(self.hand_ins.items())
            if marked.is_final and row not in excused
        }

    @property
    def _excused_rows(self) -> list[int]:
        column = self._column
        if column is None:
            return []
        rows = self.class_list.students.items()
        return [index for index, row in rows if row[column].strip().upper() == _EXCUSED]

    @property
    def _submitters_rows(self) -> set[int]:
        """A name that several students have tells nothing of who is absent."""
        submitters = filter(None, (marked.submitter for marked in self.marks.rows))
        rows = map(self.class_list.rows_of, submitters)
        return {row for each in rows if len(each) == 1 for row in each}

    def _number_text(self, number: float) -> str:
        return str(tidy(number)).replace(".", self.class_list.cells.decimal_mark)


def read_gradebook(path: Path, marks: Marks) -> Gradebook:
    """Read a class list, and take their marks from the files that were sent under another's ID."""
    class_list = read_class_list(path, {marked.student for marked in marks.hand_ins})
    wrong_ids = wrong_ids_by(class_list, marks.hand_ins)
    return Gradebook(marks if wrong_ids is None else marks.with_wrong_ids(wrong_ids), class_list)
