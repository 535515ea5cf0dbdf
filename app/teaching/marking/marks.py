"""The marks of a whole class, and their table."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from hebbpad.app.teaching.course.course import Course
from hebbpad.app.teaching.marking import typed
from hebbpad.app.teaching.marking.marker import Marked, Marker, Status
from hebbpad.app.teaching.marking.submissions import submissions_in
from hebbpad.app.teaching.questions.tasks import Task, tasks_of
from hebbpad.core.base.numbers import counted
from hebbpad.core.base.progress import Progress, silent
from hebbpad.core.display.text.sentences import listed, listed_up_to
from hebbpad.core.display.views.chart import Table
from hebbpad.core.files.formats import TABLE_FORMATS, format_of
from hebbpad.core.files.write.writers import write_view

_MOST_NAMED = 5


@dataclass(frozen=True, eq=False)
class Marks:
    """A row for every file that was sent in.

    own_cells: for each row, what stands in the lecturer's own columns, and any earlier points.
    """

    course: Course
    rows: tuple[Marked, ...]
    own_cells: tuple[Mapping[str, str], ...]

    @cached_property
    def questions(self) -> list[Task]:
        return [task for task in tasks_of(self.course) if task.step.asks]

    @property
    def out_of(self) -> float:
        return tidy(sum(task.step.points for task in self.questions))

    @cached_property
    def by_student(self) -> dict[str, list[Marked]]:
        """Each student's hand-ins for this course, the latest last."""
        hand_ins = defaultdict(list)
        for row in sorted(self.rows, key=lambda row: row.saved):
            if row.student and row.status not in (Status.FOREIGN, Status.DAMAGED):
                hand_ins[row.student].append(row)
        return dict(hand_ins)

    @property
    def latest(self) -> dict[str, Marked]:
        """Each student's latest hand-in."""
        return {student: rows[-1] for student, rows in self.by_student.items()}

    def table(self) -> Table:
        """Give the table that is written and shown. A written answer has two columns."""
        own_titles = list(dict.fromkeys(title for cells in self.own_cells for title in cells))
        titles = list(typed.FIRST_COLUMNS)
        for task in self.questions:
            if task.step.written:
                titles.append(task.key + typed.ANSWER_SUFFIX)
            titles.append(task.key)
        rows = []
        for row, own in zip(self.rows, self.own_cells, strict=True):
            rows.append((*self._cells_of(row), *(own.get(title, "") for title in own_titles)))
        return Table((*titles, typed.NOTES_COLUMN, *own_titles), tuple(rows))

    def summary(self) -> str:
        """Count the files of each status, in a sentence."""
        counts = Counter(self._status_of(row) for row in self.rows)
        parts = listed(f"{count:,} {status}" for status, count in counts.items())
        return f"{counted(len(self.rows), 'file')}: {parts}."

    def with_typed(self, path: Path) -> "Marks":
        """Give the marks with all that has been typed into the earlier table at `path`."""
        typed_for = defaultdict(list)
        written_keys = [task.key for task in self.questions if task.step.written]
        for each in typed.read_typed(path, written_keys):
            owners = typed.owners_of(each, self.rows)
            for row in owners:
                typed_for[row].append(each)
            if not owners:
                raise ValueError(
                    f"{path.name} has something typed for “{each.student or each.file}”, who has "
                    "no file among these: delete that row, or give the output another name"
                )
        rows = []
        own_cells = []
        for row in self.rows:
            theirs = typed_for[row]
            rows.append(typed.with_typed_points(row, theirs))
            same_file = [each for each in theirs if each.file == row.file] or theirs
            own_cells.append(typed.kept_cells(row, same_file[0]) if same_file else {})
        return Marks(self.course, tuple(rows), tuple(own_cells))

    def with_points(self, index: int, key: str, points: str) -> "Marks":
        """Give the marks with the points of one written answer set, in the row at `index`."""
        rows = list(self.rows)
        rows[index] = typed.with_points(rows[index], key, points)
        return replace(self, rows=tuple(rows))

    def write(self, path: Path, progress: Progress = silent) -> None:
        """Write the table as .csv or .xlsx."""
        format_of(path, TABLE_FORMATS)
        write_view(self.table(), (), path, progress)

    def _others(self, row: Marked) -> list[Marked]:
        hand_ins = self.by_student.get(row.student, [])
        return [each for each in hand_ins if each is not row] if row in hand_ins else []

    def _status_of(self, row: Marked) -> Status:
        return Status.DUPLICATE if self._others(row) else row.status

    def _cells_of(self, row: Marked) -> list[object]:
        total = tidy(row.total) if row.sheet else ""
        cells = [row.file, row.student, str(self._status_of(row)), total, self.out_of]
        written = row.written
        for task in self.questions:
            if task.step.written:
                cells.append(written.get(task.key, "")[: typed.LONGEST_ANSWER])
            cells.append(tidy(row.points[task.key]) if task.key in row.points else "")
        notes = list(row.notes)
        if others := self._others(row):
            is_latest = row is self.by_student[row.student][-1]
            which = "this one is the latest" if is_latest else "this one is not the latest"
            names = listed_up_to([each.file for each in others], _MOST_NAMED)
            notes.append(f"the same ID as in {names}: {which}, and is {row.status}")
        return [*cells, "; ".join(notes)]


def mark_class(
    course: Course, source: Path, outputs: Collection[Path] = (), progress: Progress = silent
) -> Marks:
    """Mark every file in a folder or a zip. The files and folders in `outputs` are left out."""
    if not course.homework:
        raise ValueError("the course does not say homework = true, so it has no hand-ins")
    rows: list[Marked] = []
    with submissions_in(source, outputs) as submissions:

        def report(_share: float) -> None:
            progress(len(rows) / len(submissions))

        marker = Marker(course, report)
        for submission in submissions:
            report(0)
            rows.append(marker.mark(submission))
    return Marks(course, tuple(rows), tuple({} for _ in rows))


def tidy(points: float) -> float:
    """Round points for a table, where whole ones have no decimals."""
    rounded = round(float(points), 6)
    return int(rounded) if rounded.is_integer() else rounded
