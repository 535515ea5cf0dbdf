"""What a row of marks records about itself, so that a later run can see what was changed by hand.

The record is the row's last cell. It begins `ID [tag]; homework [tag]; total [7]; notes [tag]`.
"""

import re
from collections.abc import Mapping

from hebbpad.app.teaching.marking.marker import Marked
from hebbpad.core.files.padfile import fingerprint

RECORD_COLUMN = "Hebbpad's marks"
TAG_LENGTH = 4


def row_entries(marked: Marked, total: object, notes: str) -> list[str]:
    """Give the entries for a row that is written with this `total` and these `notes`."""
    entries = [f"ID [{marked.id_tag}]"] if marked.student else []
    if marked.sheet:
        entries.append(f"homework [{tag_of(marked.title)}]")
    return [*entries, f"total [{total}]", f"notes [{notes_tag(notes)}]"]


def recorded(cells: Mapping[str, str], name: str) -> str | None:
    """Give one entry of a row's record, or None if it has no such entry."""
    found = re.search(rf"(?:^|; ){name} \[(.*?)\]", cells.get(RECORD_COLUMN, ""))
    return found[1] if found else None


def tag_of(text: str) -> str:
    """Give a short hash of a text."""
    return fingerprint(text.encode())[:TAG_LENGTH]


def notes_tag(notes: str) -> str:
    """Hash only the letters and digits that every spreadsheet saves unchanged."""
    return tag_of(re.sub(r"[^A-Za-z0-9]", "", notes))
