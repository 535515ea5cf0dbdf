"""What a row of marks records about itself, so that a later run can see what was changed by hand.

The record is the row's last cell: entries such as `status [marked]; total [7]; notes [e3b0]`.
"""

import re
from collections.abc import Mapping

from hebbpad.core.files.padfile import fingerprint

RECORD_COLUMN = "Hebbpad's marks"
TAG_LENGTH = 4
# Of the encodings in which spreadsheets save, only those that Hebbpad reads keep this letter.
TEST_LETTER = "þ"


def entries_of(facts: Mapping[str, object]) -> list[str]:
    """Give an entry for each fact that is not None."""
    return [f"{name} [{value}]" for name, value in facts.items() if value is not None]


def recorded(cells: Mapping[str, str], name: str) -> str | None:
    """Give one entry of a row's record, or None if it has no such entry."""
    found = re.search(rf"(?:^|; ){re.escape(name)} \[(.*?)\]", cells.get(RECORD_COLUMN, ""))
    return found[1] if found else None


def tag_of(text: str) -> str:
    """Give a short hash of a text."""
    return fingerprint(text.encode())[:TAG_LENGTH]
