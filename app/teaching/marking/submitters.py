"""Who sent a file in, as Moodle and Canvas write it into the names in their zips."""

import re
from pathlib import PurePosixPath
from typing import NamedTuple

from hebbpad.core.display.text.sentences import quoted

# A folder, or the start of a file's name: "Ann Lee_71_assignsubmission_file".
_MOODLE = re.compile(r"(?P<name>[^_]*)_(?P<number>\d+)_assignsubmission_[a-z]+")
# "leeann_LATE_901_5550_week.handin". The second number is the file's. Anonymous marking has
# "anon" and a code in place of the name and the first number.
_CANVAS = re.compile(r"(?P<name>\w*?)_(?:LATE_)?(?P<number>\d+|(?<=anon_)[^\W_]+)_\d+(?=_)")
# Those two numbers may instead start a date, or be a week and its year, in a student's own name.
_DATE = re.compile(r"(?:\d\d?_){1,2}20\d\d(?!\d)|20\d\d_[01]?\d_\d\d?(?!\d)")


class Submitter(NamedTuple):
    """The account from which a file was uploaded.

    number: in Canvas the gradebook's `ID`. In Moodle it serves for this one assignment only.
    feedback_name: what a sheet must be called for the system to return it to this account.
    """

    name: str
    number: str
    is_canvas: bool
    feedback_name: str

    @property
    def title(self) -> str:
        """The submitter in a sentence."""
        return f"{quoted(self.name)} ({self.number})"


def submitter_of(file: str) -> Submitter | None:
    """Give the submitter that a path inside the hand-ins names, if it names one."""
    path = PurePosixPath(file)
    # The outermost name is the system's. What follows it is the student's own choice.
    for part in path.parts:
        if match := _MOODLE.match(part):
            return Submitter(match["name"], match["number"], False, f"{match[0]}_/feedback.html")
    match = _CANVAS.match(path.name)
    if match and not _DATE.match(path.name, match.start("number")):
        return Submitter(match["name"], match["number"], True, f"{match[0]}_feedback.html")
    return None


def may_be_same(one: Submitter | None, other: Submitter | None) -> bool:
    """Whether two files may come from one account."""
    return one is None or other is None or one.number == other.number


def is_same_sender(one: Submitter | None, other: Submitter | None) -> bool:
    """Whether two files come from one account, or both from none."""
    return (one is None) == (other is None) and may_be_same(one, other)
