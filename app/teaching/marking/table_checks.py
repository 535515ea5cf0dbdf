"""Refuses an earlier table of marks whose typed work would be lost, or would go to other work."""

import math
from collections.abc import Sequence

from hebbpad.app.teaching.course.course import Course
from hebbpad.app.teaching.marking.marker import Marked, clean_text
from hebbpad.app.teaching.marking.overruling import is_same_mark, recorded_keys
from hebbpad.app.teaching.marking.row_record import RECORD_COLUMN, recorded, tag_of
from hebbpad.app.teaching.marking.tables import number_in
from hebbpad.app.teaching.marking.typed import TypedRow, is_copy
from hebbpad.core.display.text.sentences import quoted


def check_table(rows: Sequence[TypedRow], course: Course, hand_ins: Sequence[Marked]) -> None:
    """Raise a ValueError for the first thing in `rows` that marking again cannot keep."""
    _check_homework(rows, course, hand_ins)
    for typed in rows:
        _check_not_added(typed)
        _check_id(typed, hand_ins)
        _check_total(typed)


def _check_homework(rows: Sequence[TypedRow], course: Course, hand_ins: Sequence[Marked]) -> None:
    """After a change of title, the hand-ins still have the old one."""
    titles = {clean_text(course.title), *(marked.title for marked in hand_ins)}
    tags = set(filter(None, (recorded(typed.cells, "homework") for typed in rows)))
    if tags and tags.isdisjoint(map(tag_of, titles)):
        raise ValueError(
            f"it has the marks of another homework than {quoted(course.title)}: give the output "
            "another name, or, if you only changed the title, mark once with the old title"
        )


def _check_not_added(typed: TypedRow) -> None:
    """Hebbpad's own rows have a status and a maximum, and in a newer table also a record."""
    titles = {"status", "out_of", RECORD_COLUMN} & typed.cells.keys()
    if not all(typed.cells[title].strip() for title in titles):
        raise ValueError(
            f"the row of {quoted(typed.student or typed.file)} was added, or one of Hebbpad's "
            "cells in it was emptied: undo that, or delete the row. If a student has no hand-in, "
            "type their grade into the gradebook"
        )


def _check_id(typed: TypedRow, hand_ins: Sequence[Marked]) -> None:
    """The ID may be changed only to the one that the row's file has now."""
    id_tag = recorded(typed.cells, "ID")
    if any(is_copy(typed.file, row.file) and row.id_tag != id_tag for row in hand_ins):
        return
    student = next((row.student for row in hand_ins if row.id_tag == id_tag), None)
    if student and _is_retyped(typed.student.strip().casefold(), student):
        raise ValueError(
            f"the ID {student} was changed to {typed.student}, but an ID comes from the hand-in: "
            "put it back, and ask the student to correct it and to send the file again"
        )


def _is_retyped(cell: str, student: str) -> bool:
    """A spreadsheet may itself write 007 as 7, mar1 as 01-Mar, or a long number as 1.2E+11."""
    if not cell.isalnum() or is_copy(cell, student):
        return False
    first = number_in(cell)
    second = number_in(student)
    return first is None or second is None or not math.isclose(first, second, rel_tol=1e-14)


def _check_total(typed: TypedRow) -> None:
    """A total that the lecturer has added up again, from the row's own cells, is no loss."""
    written = recorded(typed.cells, "total")
    total = typed.cells["total"].strip()
    if written is None or not total or is_same_mark(total, written):
        return
    keys = recorded_keys(typed.cells) | {cell.key for cell in typed.points}
    added_up = sum(number_in(typed.cells.get(key, "")) or 0 for key in keys)
    if not is_same_mark(total, str(added_up)):
        raise ValueError(
            f"the total of {typed.student or typed.file} was changed to {total}, but Hebbpad adds "
            "it up: empty that cell, and type over a question's mark instead"
        )
