"""Whose an earlier table's row is now, when files have been added, replaced or renamed."""

from collections.abc import Sequence

from hebbpad.app.teaching.marking.cell_text import is_copy
from hebbpad.app.teaching.marking.marker import Marked, Status
from hebbpad.app.teaching.marking.row_record import recorded
from hebbpad.app.teaching.marking.submitters import is_same_sender, may_be_same, submitter_of
from hebbpad.app.teaching.marking.typed import TypedRow
from hebbpad.app.teaching.marking.typed_points import has_answers_of
from hebbpad.app.teaching.setups.variants import plain_id


def owners_of(typed: TypedRow, rows: Sequence[Marked]) -> list[Marked]:
    """Give the hand-ins of the student that a typed row is about, or else its sender's files."""
    files = [row for row in rows if row.file == typed.file]
    files = files or [row for row in rows if is_copy(typed.file, row.file)]
    file = files[0] if len(files) == 1 else None
    student = _student_of(typed, file, rows)
    if student is None:
        return []
    if file and not student:
        return [file]
    submitter = file.submitter if file else submitter_of(typed.file)
    sent = [row for row in rows if may_be_same(row.submitter, submitter)]
    of_account = [row for row in sent if row.submitter and submitter]
    if not student:
        return of_account
    # While an account has only files that cannot be marked, they hold what was typed.
    unmarked = of_account if all(row.problem for row in of_account) else []
    return [row for row in sent if row.student == student] or unmarked


def sent_by_same_account(typed: TypedRow, rows: Sequence[Marked]) -> list[Marked]:
    """Give the files that the course system has from the sender of a typed row's file."""
    sender = submitter_of(typed.file)
    return [row for row in rows if sender and is_same_sender(row.submitter, sender)]


def _student_of(typed: TypedRow, file: Marked | None, rows: Sequence[Marked]) -> str | None:
    """Give the ID of a row's student, or None if it could be either of two.

    Neither cell can be trusted alone: a spreadsheet makes the ID 007 into 7, and another student's
    file may take a file's name. So the row records a hash of its ID.
    """
    id_tag = recorded(typed.cells, "ID")
    under_that_id = [row for row in rows if row.id_tag == id_tag]
    student = under_that_id[0].student if under_that_id else plain_id(typed.student)
    if not file or file.id_tag == id_tag:
        return student
    if id_tag and file.student and file.student.lstrip("0") == plain_id(typed.student).lstrip("0"):
        # The lecturer has corrected the row, where the spreadsheet drops leading zeros.
        return file.student
    # A Moodle account's next upload takes the same name. In Canvas each upload has its own.
    is_same_account = file.submitter and not file.submitter.is_canvas
    if not id_tag or is_same_account:
        return file.student if has_answers_of(file, typed) else student
    # The file's name now has another ID: a corrected one, or another student's.
    with_its_essays = [row for row in (*under_that_id, file) if has_answers_of(row, typed)]
    if typed.points and with_its_essays:
        # Two students can write the same essay. It earns the same points, but not a comment.
        is_unsure = with_its_essays[0] is file and typed.reaches_student
        return None if is_unsure else with_its_essays[0].student
    return None if typed.status == Status.DUPLICATE else student


def places_of(typed: TypedRow, owners: Sequence[Marked]) -> dict[Marked, TypedRow]:
    """Give the rows that take over what was typed, or none if some of it would be lost.

    Overrulings and a comment on the hand-in that counted move to the same sender's latest. On any
    other file they stay with that file.
    """
    own = next((row for row in owners if is_copy(typed.file, row.file)), None)
    sender = own.submitter if own else submitter_of(typed.file)
    # An emailed file and an uploaded one may share an ID by mistake.
    files = [row for row in owners if is_same_sender(row.submitter, sender)]
    if not files and not typed.reaches_student and typed.status != Status.WRONG_ID:
        files = list(owners)
    if not files:
        return {}
    hand_ins = sorted((row for row in files if not row.problem), key=lambda row: row.saved)
    latest = hand_ins[-1] if hand_ins else own or files[-1]
    if own and (own is latest or not typed.has_counted):
        return {own: typed}
    if own:
        return {latest: typed, own: typed.private_part()}
    was_senders_unread_file = sender and not typed.student
    can_move = typed.has_counted or was_senders_unread_file or not typed.reaches_student
    return {latest: typed} if can_move else {}
