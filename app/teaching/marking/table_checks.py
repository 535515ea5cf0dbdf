"""Refuses an earlier table of marks whose typed work would be lost, or would go to other work."""

import math
from collections.abc import Sequence
from statistics import multimode

from hebbpad.app.teaching.course.course import Course
from hebbpad.app.teaching.marking.cell_text import is_copy
from hebbpad.app.teaching.marking.marker import Marked, clean_text
from hebbpad.app.teaching.marking.overruling import is_same_mark, recorded_keys
from hebbpad.app.teaching.marking.row_record import RECORD_COLUMN, TEST_LETTER, recorded, tag_of
from hebbpad.app.teaching.marking.tables import number_in
from hebbpad.app.teaching.marking.typed import TypedRow
from hebbpad.app.teaching.setups.variants import plain_id
from hebbpad.core.display.text.sentences import quoted
from hebbpad.core.files.delimited import escaped


def check_table(rows: Sequence[TypedRow], course: Course, hand_ins: Sequence[Marked]) -> None:
    """Raise a ValueError for the first thing in `rows` that marking again cannot keep."""
    _check_homework(rows, course, hand_ins)
    for typed in rows:
        _check_not_added(typed)
        _check_encoding(typed)
        _check_id(typed, hand_ins)
        _check_total(typed)


def _check_homework(rows: Sequence[TypedRow], course: Course, hand_ins: Sequence[Marked]) -> None:
    """After a change of title, the hand-ins still have the old one. Stray files do not count."""
    title = clean_text(course.title)
    commonest = multimode(marked.title for marked in hand_ins)
    titles = [title] if title in commonest else [title, *commonest]
    tags = set(multimode(filter(None, (recorded(typed.cells, "homework") for typed in rows))))
    if tags and tags.isdisjoint(map(tag_of, titles)):
        raise ValueError(
            f"it has the marks of another homework than {quoted(course.title)}: give the output "
            "another name, or, if you only changed the title, mark once with the old title"
        )


def _check_not_added(typed: TypedRow) -> None:
    """Hebbpad's own rows have a status and a maximum, and in a newer table also a record."""
    titles = {"status", "out_of", RECORD_COLUMN} & typed.cells.keys()
    if not all(typed.cells[title].strip() for title in titles):
        name = next(filter(str.strip, (typed.student, *typed.cells.values())), "")
        raise ValueError(
            f"the row with {quoted(name)} was added, or one of Hebbpad's "
            "cells in it was emptied: undo that, or delete the row. If a student has no hand-in, "
            "type their grade into the gradebook"
        )


def _check_encoding(typed: TypedRow) -> None:
    """Nothing in a .csv says that it is Windows-1250 or Mac Roman, so its letters are misread."""
    texts = (text for title, text in typed.cells.items() if title != RECORD_COLUMN)
    is_misread = recorded(typed.cells, "letter") not in (None, TEST_LETTER)
    if is_misread and not all(map(str.isascii, texts)):
        raise ValueError(
            "it was saved in an encoding whose letters Hebbpad would misread: open it, and save "
            "it as “CSV UTF-8”"
        )


def _check_id(typed: TypedRow, hand_ins: Sequence[Marked]) -> None:
    """The ID may be changed only to the one that the row's file has now."""
    id_tag = recorded(typed.cells, "ID")
    if any(is_copy(typed.file, row.file) and row.id_tag != id_tag for row in hand_ins):
        return
    student = next((row.student for row in hand_ins if row.id_tag == id_tag), None)
    if student and _is_retyped(plain_id(typed.student), student):
        raise ValueError(
            f"the ID {student} was changed to {typed.student}, but an ID comes from the hand-in: "
            "put it back, and ask the student to correct it and to send the file again"
        )


def _is_retyped(cell: str, student: str) -> bool:
    """A spreadsheet may itself write 007 as 7, mar1 as 01-Mar, or a long number as 1.2E+11."""
    could_be_rewritten = escaped(student) != student and not cell.isalnum()
    if not cell or could_be_rewritten or is_copy(cell, student):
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
