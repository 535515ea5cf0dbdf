"""The `.handin` file: a student's answers, with the homework that they answer."""

import itertools
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta, Struct

from hebbpad.app.teaching.answers.old_handin import OldHandIn, parse_old_hand_in
from hebbpad.app.teaching.answers.sheet import Answer, AnswerSheet, sheet_of
from hebbpad.app.teaching.course.course import Course, parse_course
from hebbpad.app.teaching.course.students_copy import students_text
from hebbpad.app.teaching.questions.identity import Question
from hebbpad.app.teaching.setups.setup import drawn_set, named_files
from hebbpad.app.teaching.setups.sources import Sources
from hebbpad.app.teaching.setups.variants import options_of
from hebbpad.core.base.grids import PatternSet, parse_shape, to_art
from hebbpad.core.files import padfile
from hebbpad.core.files.source import ReadError, check_bytes, read_bytes
from hebbpad.core.pad.fields import Pad

FORMAT = "hebbpad hand-in"
VERSION = 3

_FORMAT_ENTRY = re.compile(rf'"format"\s*:\s*"{FORMAT}"'.encode())

_Json = dict[str, Any]
# By a random name for each window that has saved a file, how often it has.
Saves = Mapping[str, int]


class NotAHandInError(ReadError):
    """A file is something else altogether, and not a hand-in that has come to harm."""


class PackedCourse(NamedTuple):
    """A course with all that it needs: its TOML, and what was read from the files that it names."""

    text: str
    sources: Sources


class HandIn(NamedTuple):
    """The contents of a hand-in. Whatever else a file holds, such as a score, is never read.

    The progress in lessons is kept in the same format, with no student and no `packed` course.
    """

    title: str
    student: str
    saved: datetime
    answers: tuple[Answer, ...]
    earlier: tuple[Answer, ...]
    packed: PackedCourse | None
    saves: Saves

    def own_sheet(self) -> AnswerSheet:
        """Give the answers on the sheet of the course that came with them."""
        if self.packed is None:
            raise ReadError("it holds the progress in lessons, and no homework")
        course = parse_course(self.packed.text, self.packed.sources)
        if not course.homework or not self.student:
            raise ReadError("it is damaged: it has no homework, or no student's ID")
        return self.sheet_for(course)

    def sheet_for(self, course: Course) -> AnswerSheet:
        """Give the answers on the sheet of this course, which may be another version."""
        return sheet_of(course, self.student, self.answers, self.earlier)


class _FileAnswer(Struct, omit_defaults=True):
    """An answer whose pads are still JSON, since they may be of an earlier format."""

    question: Question
    given: str | _Json | None = None
    work: _Json | None = None
    wrong: tuple[str, ...] = ()
    old_wording: str = ""


class _FileCourse(Struct):
    text: str
    pads: dict[str, _Json] = {}
    patterns: dict[str, Annotated[list[tuple[str, str]], Meta(min_length=1)]] = {}


class _File(Struct):
    course: str
    student: str
    saved: Annotated[datetime, Meta(tz=True)]
    pad_format: int
    answers: list[_FileAnswer]
    earlier: list[_FileAnswer] = []
    homework: _FileCourse | None = None
    saves: dict[str, int] = {}


def hand_in_bytes(sheet: AnswerSheet, saves: Saves | None = None) -> bytes:
    """Give the file of a sheet, stamped with the present time.

    Whichever copy of a homework the sheet is for, the file has only what the students' copy has.
    """
    answers = list(sheet.answers.values())
    earlier = list(sheet.earlier)
    if sheet.course.homework:
        answers = list(map(_without_own_answer, answers))
        earlier = list(map(_without_own_answer, earlier))
    document = {
        "format": FORMAT,
        "version": VERSION,
        "course": sheet.course.title,
        "student": sheet.student,
        "saved": datetime.now(UTC),
        "saves": saves or {},
        "pad_format": padfile.VERSION,
        "answers": answers,
        "earlier": earlier,
        "homework": _packed(sheet.course) if sheet.course.homework else None,
    }
    data = msgspec.json.format(msgspec.json.encode(document), indent=1) + b"\n"
    # A file that could not be opened again must not take the place of one that can.
    check_bytes(len(data), "the hand-in")
    return data


def read_hand_in(path: Path) -> HandIn | OldHandIn:
    """Read a hand-in of any released format, or raise a `ReadError` that says why not."""
    return parse_hand_in(read_bytes(path))


def parse_hand_in(data: bytes) -> HandIn | OldHandIn:
    """Like `read_hand_in`, for the contents of a file."""
    if data.startswith(b"<!DOCTYPE html>"):
        # Canvas gives a returned feedback sheet the name of the hand-in.
        raise NotAHandInError("it is a web page: end its name with .html, and open it in a browser")
    # Parsing other JSON can take 25 times its size. UTF-16 has a zero byte beside each letter.
    if not _FORMAT_ENTRY.search(data.replace(b"\0", b"")):
        raise NotAHandInError("it is not a hand-in")
    try:
        document = json.loads(data)
    except (ValueError, RecursionError) as error:
        if FORMAT.encode() not in data[:100]:
            raise NotAHandInError("it is not a hand-in") from None
        raise ReadError(f"it is damaged ({error})") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise NotAHandInError("it is not a hand-in")
    version = document.get("version")
    if version not in (1, 2, VERSION):
        raise ReadError("it comes from a newer Hebbpad, so update Hebbpad to open it")
    try:
        # Text that could not be written again, such as half a surrogate pair, is refused now.
        msgspec.json.encode(document)
        return parse_old_hand_in(document) if version == 1 else _parse(document)
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        raise ReadError(f"it is damaged ({error})") from None


def _parse(document: _Json) -> HandIn:
    file = msgspec.convert(document, _File)

    def pad(fields: _Json) -> Pad:
        return padfile.pad_from_json(fields, file.pad_format)

    def answer(entry: _FileAnswer) -> Answer:
        given = pad(entry.given) if isinstance(entry.given, dict) else entry.given
        work = None if entry.work is None else pad(entry.work)
        return Answer(entry.question, given, work, entry.wrong, entry.old_wording)

    packed = None
    if file.homework:
        pads = {name: pad(fields) for name, fields in file.homework.pads.items()}
        sets = {name: drawn_set(arts) for name, arts in file.homework.patterns.items()}
        packed = PackedCourse(file.homework.text, Sources(pads, sets))
    answers = tuple(map(answer, file.answers))
    earlier = tuple(map(answer, file.earlier))
    return HandIn(file.course, file.student, file.saved, answers, earlier, packed, file.saves)


def _without_own_answer(answer: Answer) -> Answer:
    question = msgspec.structs.replace(answer.question, own_answer=None)
    return msgspec.structs.replace(answer, question=question)


def _packed(course: Course) -> Mapping[str, object]:
    """It has the files of every variant, so that a mistyped ID can still be corrected."""
    for lesson in course.lessons:
        for step in lesson.steps:
            _read_named_files(step.set, course.sources)
    sets = course.sources.pattern_sets
    return {
        "text": students_text(course.text),
        "pads": course.sources.pads,
        "patterns": {name: _drawn(patterns) for name, patterns in sets.items()},
    }


def _read_named_files(setup: Mapping[str, Any], sources: Sources) -> None:
    """A file that cannot be read spoils only the variants that name it, so it is passed over."""
    pads, pattern_files = named_files(setup)
    for name in pads:
        with suppress(ValueError):
            sources.pad(name)
    for name, shape in itertools.product(pattern_files, options_of(setup.get("shape"))):
        with suppress(ValueError):
            sources.patterns(name, None if shape is None else parse_shape(str(shape)))


def _drawn(patterns: PatternSet) -> list[tuple[str, str]]:
    return list(zip(patterns.names, map(to_art, patterns.grids), strict=True))
