"""Marking again: takes what the lecturer typed into an earlier table over to the new rows."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from hebbpad.app.teaching.course.course import Course
from hebbpad.app.teaching.marking import overruling, typed
from hebbpad.app.teaching.marking.disputes import wrong_id_in
from hebbpad.app.teaching.marking.marker import Marked
from hebbpad.app.teaching.marking.owners import owners_of, places_of
from hebbpad.app.teaching.marking.table_checks import check_table
from hebbpad.app.teaching.marking.tables import number_in, tidy
from hebbpad.app.teaching.marking.typed import TypedRow
from hebbpad.app.teaching.questions.tasks import Task
from hebbpad.core.display.text.sentences import listed_up_to, quoted

_MOST_NAMED = 5

_RowsByFile = dict[Marked, list[TypedRow]]


class Remarked(NamedTuple):
    """The new rows with the lecturer's work in them. `Marks` describes the fields."""

    rows: tuple[Marked, ...]
    own_cells: tuple[Mapping[str, str], ...]
    wrong_ids: Mapping[str, str]
    changes: tuple[str, ...]


def with_earlier_table(
    path: Path, course: Course, questions: Sequence[Task], rows: Sequence[Marked]
) -> Remarked:
    """Give `rows` what is typed in the table at `path`, or refuse if some of it would be lost."""
    table = typed.read_typed(path, [task.key for task in questions if task.step.written])
    try:
        check_table(table.rows, course, [row for row in rows if row.student and not row.problem])
    except ValueError as error:
        raise ValueError(f"{path.name}: {error}") from None
    of_student, taken_over = _matched(path, table.rows, rows)
    new_rows = []
    wrong_ids = {}
    for row in rows:
        # What has counted so far wins over what is typed elsewhere.
        own = sorted(taken_over[row], key=lambda each: not each.has_counted)
        others = [each for each in of_student[row] if each not in own]
        marked = typed.with_typed_points(row, [*own, *others])
        for earlier in reversed(own):
            marked = _with_overrulings(marked, earlier, questions)
        new_rows.append(marked)
        for earlier in of_student[row]:
            if row.submitter and (cause := wrong_id_in(earlier.notes, row)):
                wrong_ids[row.file] = cause
    own_cells = tuple(typed.kept_cells(row, taken_over[row]) for row in rows)
    changes = [*_moves(taken_over), *_new_maximum(table.rows, questions)]
    if table.heading:
        changes.append(f"The text above the titles is not kept: {quoted(table.heading)}.")
    return Remarked(tuple(new_rows), own_cells, wrong_ids, tuple(changes))


def _matched(
    path: Path, typed_rows: Sequence[TypedRow], rows: Sequence[Marked]
) -> tuple[_RowsByFile, _RowsByFile]:
    """For each file, give the typed rows of its student, and the parts that it takes over."""
    of_student: _RowsByFile = defaultdict(list)
    taken_over: _RowsByFile = defaultdict(list)
    for each in typed_rows:
        owners = owners_of(each, rows)
        places = places_of(each, owners)
        is_typed_in = each.points or each.earlier_points or each.own_cells
        if not places and (is_typed_in or each.reaches_student):
            raise ValueError(
                f"{path.name} has something typed for “{each.student or each.file}”, whose "
                f"file {each.file} has gone or has another ID. Check whom its comment and marks "
                "are for. Then correct that row's file and student, delete the row, or give the "
                "output another name"
            )
        for row in owners:
            of_student[row].append(each)
        for row, part in places.items():
            taken_over[row].append(part)
    return of_student, taken_over


def _with_overrulings(row: Marked, earlier: TypedRow, questions: Sequence[Task]) -> Marked:
    tasks = {task.key: task for task in questions}
    for key, text in overruling.overrulings_in(earlier.cells, row, questions).items():
        row = typed.with_overruled(row, tasks[key], text)
    return row


def _moves(taken_over: _RowsByFile) -> list[str]:
    """With no sender, only a typed ID says that two files are one student's."""
    moves = [
        f"from {part.file} to {row.file}"
        for row, parts in taken_over.items()
        for part in parts
        if part.reaches_student and not row.submitter and not typed.is_copy(part.file, row.file)
    ]
    if not moves:
        return []
    return [
        f"Your comments or overruled marks have moved {listed_up_to(moves, _MOST_NAMED)}, "
        "since the ID is the same. Check that the student is the same too."
    ]


def _new_maximum(typed_rows: Sequence[TypedRow], questions: Sequence[Task]) -> list[str]:
    out_of = tidy(sum(task.step.points for task in questions))
    for each in typed_rows:
        before = number_in(each.cells["out_of"])
        has_numbers = each.points or overruling.has_overrulings(each.cells)
        if has_numbers and before and not overruling.is_same_mark(str(before), str(out_of)):
            return [
                f"The homework had {tidy(before)} points, and now has {out_of}. "
                "The points that you typed have not changed: check them."
            ]
    return []
