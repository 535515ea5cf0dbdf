"""Hand-ins of format 1, whose answers go by their steps' keys, with one hash of the course."""

from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from hebbpad.app.teaching.answers.sheet import AnswerSheet, sheet_of
from hebbpad.app.teaching.course.course import Course
from hebbpad.core.files.padfile import fingerprint, pad_from_json
from hebbpad.core.pad.fields import Pad

_PAD_FORMAT = 2
_HASHED_KEYS = ("measure", "goal", "change", "choices", "within", "points", "set", "further")


class OldHandIn(NamedTuple):
    """The contents of such a file. It has no course inside it, and no date."""

    title: str
    student: str
    fingerprint: str
    answers: dict[str, str | Pad]

    def is_for(self, course: Course) -> bool:
        """Whether it answers this version of a course. The files beside that are not compared."""
        return self.fingerprint == _fingerprint_of(course)

    def sheet_for(self, course: Course) -> AnswerSheet:
        """Give the answers on the sheet of the course that it `is_for`."""
        sheet = sheet_of(course, self.student).seen()
        for key, given in self.answers.items():
            if key in sheet.tasks and sheet.tasks[key].step.asks:
                sheet = sheet.with_answer(key, given=given)
        return sheet


class _File(Struct):
    course: str
    fingerprint: str
    student: str
    answers: dict[str, str | dict[str, Any]] = {}


def parse_old_hand_in(document: dict[str, Any]) -> OldHandIn:
    """Read the JSON of such a file."""
    file = msgspec.convert(document, _File)
    answers = {
        key: given if isinstance(given, str) else pad_from_json(given, _PAD_FORMAT)
        for key, given in file.answers.items()
    }
    return OldHandIn(file.course, file.student, file.fingerprint, answers)


def _fingerprint_of(course: Course) -> str:
    """Hash a course's steps with their words left blank, exactly as format 1 did."""
    lessons = []
    for lesson in course.lessons:
        steps = [
            {"text": "", "after": ""} | {key: getattr(step, key) for key in _HASHED_KEYS}
            for step in lesson.steps
        ]
        lessons.append((lesson.name, steps))
    return fingerprint(msgspec.json.encode([course.homework, lessons], order="sorted"))[:16]
