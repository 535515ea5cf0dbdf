"""Marking again: takes what the lecturer typed into an earlier table over to the new rows."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from hebbpad.app.teaching.course.course import Course
from hebbpad.app.teaching.marking import cell_text, overruling, typed, typed_points
from hebbpad.app.teaching.marking.disputes import wrong_id_in
from hebbpad.app.teaching.marking.marker import Marked, Status
from hebbpad.app.teaching.marking.owners import owners_of, places_of, sent_by_same_account
from hebbpad.app.teaching.marking.row_record import recorded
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
        taken_over[row] = [_with_blank_essays(each, row, questions) for each in taken_over[row]]
        # What has counted so far wins over what is typed elsewhere.
        own = sorted(taken_over[row], key=lambda each: not each.has_counted)
        others = [each for each in of_student[row] if each not in own]
        marked = typed_points.with_typed_points(row, [*own, *others])
        for earlier in reversed(own):
            marked = _with_overrulings(marked, earlier, questions)
        new_rows.append(marked)
        for earlier in of_student[row]:
            if row.submitter and (cause := _wrong_id(earlier, row)):
                wrong_ids[row.file] = cause
    own_cells = tuple(typed_points.kept_cells(row, taken_over[row]) for row in rows)
    changes = _moves(taken_over)
    changes += _hidden_marks(new_rows, [taken_over[row] for row in rows], questions)
    changes += _new_maximum(table.rows, questions)
    changes += _edited_texts(table.rows)
    changes += _points_in_older_rows(table.rows)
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
        if _joins_another_row(each, places, typed_rows):
            places = {}
        is_typed_in = each.points or each.earlier_points or each.own_cells
        if not places and (is_typed_in or each.reaches_student):
            raise ValueError(_no_place_for(each, path, owners or sent_by_same_account(each, rows)))
        for row in owners:
            of_student[row].append(each)
        for row, part in places.items():
            taken_over[row].append(part)
    return of_student, taken_over


def _no_place_for(row: TypedRow, path: Path, likely: Sequence[Marked]) -> str:
    hand_ins = [each for each in likely if not each.problem]
    other_file = "another file"
    if hand_ins:
        latest = max(hand_ins, key=lambda each: each.saved)
        other_file += f" (perhaps {latest.file}, with the ID {latest.student})"
    return (
        f"{path.name} has something typed for “{row.student or row.file}”, whose file {row.file} "
        "has gone, is damaged or has another ID. Put the file back among the others. If the row's "
        f"comment and marks belong to {other_file}, correct the row's file and student. "
        "Delete the row only if you no longer want them"
    )


def _joins_another_row(
    row: TypedRow, places: Mapping[Marked, TypedRow], typed_rows: Sequence[TypedRow]
) -> bool:
    """Whether a file with no sender has gone, and its comment would go to one with its own row.

    The two may have had one ID by mistake, which is why the first was taken away.
    """
    if not row.reaches_student or any(cell_text.is_copy(row.file, each.file) for each in places):
        return False
    files = [each.file for each in places if not each.submitter]
    return any(cell_text.is_copy(other.file, file) for file in files for other in typed_rows)


def _wrong_id(earlier: TypedRow, row: Marked) -> str | None:
    """Give why a class list showed this file's ID to be wrong, even if the notes are gone."""
    was_wrong = recorded(earlier.cells, "sender") and recorded(earlier.cells, "ID") == row.id_tag
    if not was_wrong:
        return None
    in_short = f"it has the ID {row.student}, which is not its sender's on the class list"
    return wrong_id_in(earlier.notes, row) or in_short


def _with_blank_essays(earlier: TypedRow, row: Marked, questions: Sequence[Task]) -> TypedRow:
    """A number beside a blank was not typed for the written answer that has come since."""
    overrulings = overruling.overrulings_in(earlier.cells, row, questions)
    beside_blanks = [
        typed.TypedPoints(key, typed.answer_tag(""), text)
        for key, text in overrulings.items()
        if not row.is_marked_by_hebbpad(key)
    ]
    return earlier._replace(points=[*earlier.points, *beside_blanks])


def _with_overrulings(row: Marked, earlier: TypedRow, questions: Sequence[Task]) -> Marked:
    tasks = {task.key: task for task in questions}
    for key, text in overruling.overrulings_in(earlier.cells, row, questions).items():
        if row.is_marked_by_hebbpad(key):
            row = typed_points.with_overruled(row, tasks[key], text)
    return row


def _hidden_marks(
    rows: Sequence[Marked], earlier_rows: Sequence[list[TypedRow]], questions: Sequence[Task]
) -> list[str]:
    cells = [
        f"{row.student} under {key}"
        for row, parts in zip(rows, earlier_rows, strict=True)
        for part in parts
        for key in overruling.risen_marks(part.cells, row, questions)
    ]
    if not cells:
        return []
    return [
        f"Hebbpad's mark is now higher than your number for {listed_up_to(cells, _MOST_NAMED)}. "
        "Your number counts until you empty its cell."
    ]


def _moves(taken_over: _RowsByFile) -> list[str]:
    """With no sender, only a typed ID says that two files are one student's."""
    moves = [
        f"from {part.file} to {row.file}"
        for row, parts in taken_over.items()
        for part in parts
        if part.reaches_student and not row.submitter and not cell_text.is_copy(part.file, row.file)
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


def _edited_texts(typed_rows: Sequence[TypedRow]) -> list[str]:
    titles = {title for each in typed_rows for title in each.edited} - {typed.NOTES_COLUMN}
    if not titles:
        return []
    names = listed_up_to(list(map(quoted, sorted(titles))), _MOST_NAMED)
    column = quoted(typed.OWN_NOTES_COLUMN)
    return [f"What you typed under {names} has moved to {column}. It changes no mark."]


def _points_in_older_rows(typed_rows: Sequence[TypedRow]) -> list[str]:
    duplicates = [each for each in typed_rows if each.status == Status.DUPLICATE]
    files = [each.file for each in duplicates if not each.has_counted and _has_new_points(each)]
    if not files:
        return []
    return [
        f"You typed points for {listed_up_to(files, _MOST_NAMED)}, but a later file has the same "
        "ID. Check the points in the row of that file."
    ]


def _has_new_points(row: TypedRow) -> bool:
    written = {cell: recorded(row.cells, f"{cell.key} typed") for cell in row.points}
    return any(
        before is not None and not overruling.is_same_mark(cell.points, before)
        for cell, before in written.items()
    )
