"""The marks of a whole class, and their table."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from hebbpad.app.teaching.course.course import Course
from hebbpad.app.teaching.marking import cell_text, overruling, row_record, typed, typed_points
from hebbpad.app.teaching.marking.disputes import all_disputes, wrong_id_in
from hebbpad.app.teaching.marking.marker import Marked, Marker, Status
from hebbpad.app.teaching.marking.remarking import with_earlier_table
from hebbpad.app.teaching.marking.submissions import submissions_in
from hebbpad.app.teaching.marking.tables import tidy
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

    own_cells: for each row, its comment, the lecturer's own columns, and any earlier points.
    disputes: by its name, why a file's ID may not be its submitter's. It is nobody's mark.
    changes: what marking again has done to the lecturer's typed work, in sentences.
    """

    course: Course
    rows: tuple[Marked, ...]
    own_cells: tuple[Mapping[str, str], ...]
    disputes: Mapping[str, str]
    changes: tuple[str, ...] = ()

    @cached_property
    def questions(self) -> list[Task]:
        return [task for task in tasks_of(self.course) if task.step.asks]

    @property
    def out_of(self) -> float:
        return tidy(sum(task.step.points for task in self.questions))

    @property
    def hand_ins(self) -> list[Marked]:
        """The files that are hand-ins for this course."""
        return [row for row in self.rows if not row.problem and row.student]

    @cached_property
    def by_student(self) -> dict[str, list[Marked]]:
        """Each student's hand-ins for this course, the latest last."""
        hand_ins = defaultdict(list)
        for row in sorted(self.hand_ins, key=lambda row: row.saved):
            if row.file not in self.disputes:
                hand_ins[row.student].append(row)
        return dict(hand_ins)

    @property
    def latest(self) -> dict[str, Marked]:
        """Each student's latest hand-in."""
        return {student: rows[-1] for student, rows in self.by_student.items()}

    def comment_on(self, row: Marked) -> str:
        """Give what the lecturer has written to a row's student."""
        return self.own_cells[self.rows.index(row)].get(typed.COMMENT_COLUMN, "")

    def table(self) -> Table:
        """Give the table that is written and shown. A written answer has two columns."""
        titles = list(typed.FIRST_COLUMNS)
        for task in self.questions:
            if task.step.written:
                titles.append(task.key + typed.ANSWER_SUFFIX)
            titles.append(task.key)
        titles += [typed.COMMENT_COLUMN, overruling.OVERRULED_COLUMN, typed.NOTES_COLUMN]
        own_titles = (title for cells in self.own_cells for title in cells)
        columns = tuple(dict.fromkeys([*titles, *own_titles, row_record.RECORD_COLUMN]))
        rows = []
        for row, own in zip(self.rows, self.own_cells, strict=True):
            cells = {**own, **self._cells_of(row)}
            rows.append(tuple(cells.get(title, "") for title in columns))
        return Table(columns, tuple(rows))

    def summary(self) -> str:
        """Count the files of each status, in a sentence."""
        counts = Counter(self._status_of(row) for row in self.rows)
        parts = listed(f"{count:,} {status}" for status, count in counts.items())
        return f"{counted(len(self.rows), 'file')}: {parts}."

    def warnings(self) -> list[str]:
        """Say what the lecturer should look at before any mark is sent."""
        lines = list(self.changes)
        lines += [f"No mark from {file}: {cause}." for file, cause in self.disputes.items()]
        if damaged := [row.file for row in self.rows if row.problem == Status.DAMAGED]:
            lines.append(f"No mark from what is damaged: {listed_up_to(damaged, _MOST_NAMED)}.")
        for rows in self.by_student.values():
            lines += [
                f"What is typed for {row.file} does not count, as {rows[-1].file} is later."
                for row in rows[:-1]
                if row.overruled or self.comment_on(row)
            ]
        lost = Counter(
            task.key
            for row in self.latest.values()
            for task in self.questions
            if task.key in row.old_wordings
            and task.key not in row.overruled
            and not task.step.written
            and row.points.get(task.key, 0) < task.step.points
        )
        for key, count in lost.items():
            students = counted(count, "student")
            lines.append(
                f"{key}: {students} answered an older wording, and lost points. See the notes."
            )
        return lines

    def with_wrong_ids(self, wrong_ids: Mapping[str, str]) -> "Marks":
        """Give the marks with these files disputed, and any others that share an ID."""
        return replace(self, disputes=all_disputes(self.hand_ins, wrong_ids))

    def with_typed(self, path: Path) -> "Marks":
        """Give the marks with all that has been typed into the earlier table at `path`.

        A wrong ID that a class list has shown stays wrong, until a list is given again.
        """
        kept = with_earlier_table(path, self.course, self.questions, self.rows)
        marks = replace(self, rows=kept.rows, own_cells=kept.own_cells, changes=kept.changes)
        return marks.with_wrong_ids(kept.wrong_ids)

    def with_points(self, index: int, key: str, points: str) -> "Marks":
        """Give the marks with one question's points typed, in the row at `index`.

        With no text, or with Hebbpad's own mark, that mark counts again.
        """
        rows = list(self.rows)
        row = rows[index]
        task = self._question(key)
        if row.is_marked_by_hebbpad(key):
            is_own_mark = points.strip() == overruling.own_mark_text(row, key)
            rows[index] = typed_points.with_overruled(row, task, "" if is_own_mark else points)
        else:
            rows[index] = typed_points.with_points(row, task, points)
        return replace(self, rows=tuple(rows))

    def with_comment(self, index: int, comment: str) -> "Marks":
        """Give the marks with this comment in the row at `index`."""
        own_cells = list(self.own_cells)
        own_cells[index] = {**own_cells[index], typed.COMMENT_COLUMN: comment}
        return replace(self, own_cells=tuple(own_cells))

    def write(self, path: Path, progress: Progress = silent) -> None:
        """Write the table as .csv or .xlsx."""
        format_of(path, TABLE_FORMATS)
        write_view(self.table(), (), path, progress)

    def _question(self, key: str) -> Task:
        return next(task for task in self.questions if task.key == key)

    def _others(self, row: Marked) -> list[Marked]:
        hand_ins = self.by_student.get(row.student, [])
        return [each for each in hand_ins if each is not row] if row in hand_ins else []

    def _status_of(self, row: Marked) -> Status:
        if row.file in self.disputes:
            return Status.WRONG_ID
        return Status.DUPLICATE if self._others(row) else row.status

    def _cells_of(self, row: Marked) -> dict[str, object]:
        total = tidy(row.total) if row.sheet or row.overruled else ""
        first = (row.file, row.student, str(self._status_of(row)), total, self.out_of)
        cells: dict[str, object] = dict(zip(typed.FIRST_COLUMNS, first, strict=True))
        for key, text in row.written.items():
            cells[key + typed.ANSWER_SUFFIX] = text[: cell_text.LONGEST_ANSWER]
        for key, points in row.earned.items():
            cells[key] = tidy(points)
        cells[overruling.OVERRULED_COLUMN] = overruling.overruled_text(row)
        cells[typed.NOTES_COLUMN] = "; ".join(self._notes_on(row))
        cells[row_record.RECORD_COLUMN] = self._record_of(row, cells)
        return cells

    def _record_of(self, row: Marked, cells: Mapping[str, object]) -> str:
        """All that a later run needs of this one, since any other cell may be typed over."""
        is_latest = bool(self._others(row)) and row is self.by_student[row.student][-1]
        facts = {
            "ID": row.id_tag if row.student else None,
            "homework": row_record.tag_of(row.title) if row.sheet else None,
            "status": cells["status"],
            "latest": "yes" if is_latest else None,
            "sender": "another" if wrong_id_in(self.disputes.get(row.file, ""), row) else None,
            "total": cells["total"],
            "letter": row_record.TEST_LETTER,
        }
        for title in filter(typed.is_hebbpads_text, cells):
            facts[title] = cell_text.text_tag(str(cells[title]))
        for key in row.written:
            facts[f"{key} typed"] = cells.get(key, "")
        entries = row_record.entries_of(facts) + overruling.mark_entries(row, self.questions)
        return "; ".join(entries)

    def _notes_on(self, row: Marked) -> list[str]:
        notes = list(row.notes)
        if row.file in self.disputes:
            notes.insert(0, self.disputes[row.file])
        if others := self._others(row):
            is_latest = row is self.by_student[row.student][-1]
            which = typed.LATEST_NOTE if is_latest else "this one is not the latest"
            names = listed_up_to([each.file for each in others], _MOST_NAMED)
            notes.append(f"the same ID as in {names}: {which}, and is {row.status}")
        return notes


def mark_class(
    course: Course, source: Path, outputs: Collection[Path] = (), progress: Progress = silent
) -> Marks:
    """Mark every file in a folder or a zip. The files and folders in `outputs` are left out."""
    course.check_lecturers_copy()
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
    return Marks(course, tuple(rows), tuple({} for _ in rows), {}).with_wrong_ids({})
