"""Why the ID in a hand-in may not be that of the student who sent it."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from hebbpad.app.teaching.marking.class_list import ClassList
from hebbpad.app.teaching.marking.marker import Marked
from hebbpad.app.teaching.marking.submitters import Submitter
from hebbpad.core.display.text.sentences import listed_up_to

_MOST_NAMED = 5


def all_disputes(hand_ins: Sequence[Marked], wrong_ids: Mapping[str, str]) -> dict[str, str]:
    """Give the `wrong_ids` that a class list has shown, and the other files that contradict."""
    others = [marked for marked in hand_ins if marked.file not in wrong_ids]
    return {**wrong_ids, **_several_ids(others), **_shared_ids(others)}


def wrong_ids_by(class_list: ClassList, hand_ins: Sequence[Marked]) -> dict[str, str] | None:
    """By its name, each file whose submitter is not the student that its ID is listed for.

    Under anonymous marking, or with a list that has no names, nothing can be compared: None.
    """
    sent = [(marked, marked.submitter) for marked in hand_ins if marked.submitter]
    if not any(class_list.rows_of(submitter) for _, submitter in sent):
        return None
    disputes = {}
    for marked, submitter in sent:
        own_rows = class_list.rows_of(submitter)
        typed_rows = {row for row, student in class_list.ids.items() if student == marked.student}
        if own_rows:
            agrees = bool(own_rows & typed_rows)
        else:
            agrees = all(class_list.has_name_within(row, submitter) for row in typed_rows)
        if not agrees:
            own = f"is {class_list.label_of(min(own_rows))}" if own_rows else "is not"
            disputes[marked.file] = (
                f"it has the ID {marked.student}, but was sent by {submitter.title}, "
                f"who {own} on the class list"
            )
    return disputes


def wrong_id_in(notes: str, marked: Marked) -> str | None:
    """Give what `wrong_ids_by` said in a file's earlier `notes`, if the file still has that ID."""
    found = re.match(rf"it has the ID {re.escape(marked.student)}, .*? on the class list", notes)
    return found[0] if found else None


def _several_ids(hand_ins: Sequence[Marked]) -> dict[str, str]:
    """By its name, each file from an account that has sent several IDs, such as a friend's."""
    accounts: dict[str, list[tuple[Marked, Submitter]]] = defaultdict(list)
    for row in hand_ins:
        if row.submitter:
            accounts[row.submitter.number].append((row, row.submitter))
    disputes: dict[str, str] = {}
    for sent in accounts.values():
        ids = sorted({row.student for row, _ in sent})
        first = sent[0][1]
        # Canvas numbers each file. Names with the same numbers only look like its own.
        is_account = not first.is_canvas or any(submitter != first for _, submitter in sent)
        if len(ids) > 1 and is_account:
            cause = (
                f"{first.title} sent files with the IDs {listed_up_to(ids, _MOST_NAMED)}, "
                "and no class list has shown which is theirs"
            )
            disputes |= {row.file: cause for row, _ in sent}
    return disputes


def _shared_ids(hand_ins: Sequence[Marked]) -> dict[str, str]:
    """By its name, each file whose ID has been sent from several accounts, with their names."""
    submitters: dict[str, dict[str, str]] = defaultdict(dict)
    for row in hand_ins:
        if row.submitter:
            submitters[row.student][row.submitter.number] = row.submitter.title
    disputes = {}
    for row in hand_ins:
        titles = list(submitters[row.student].values())
        if row.submitter and len(titles) > 1:
            names = listed_up_to(titles, _MOST_NAMED)
            disputes[row.file] = (
                f"{names} each sent a file with the ID {row.student}, "
                "and no class list has shown whose it is"
            )
    return disputes
