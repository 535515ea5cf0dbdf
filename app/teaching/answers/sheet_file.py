"""An answer sheet that is kept in a file, which another window may be writing too."""

import threading
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from hebbpad.app.teaching.answers.handin import HandIn, hand_in_bytes, parse_hand_in
from hebbpad.app.teaching.answers.sheet import AnswerSheet
from hebbpad.core.files.atomic import write_bytes
from hebbpad.core.files.padfile import fingerprint
from hebbpad.core.files.source import ReadError, read_bytes


class ConflictError(OSError):
    """The file has changes that saving would lose."""


class SheetFile:
    """A sheet and its file. One thread may change the sheet while another saves it.

    sheet: the sheet as it is now.
    fingerprint: of the file when it was last read or written.
    is_saved: whether the file holds `sheet` already.
    """

    def __init__(self, path: Path, sheet: AnswerSheet, fingerprint: str, is_saved: bool) -> None:
        self.path = path
        self.sheet = sheet
        self.fingerprint = fingerprint
        self._saved = sheet if is_saved else None
        self._joined_keys: set[str] = set()
        self._changing = threading.Lock()
        self._saving = threading.Lock()

    @property
    def modified(self) -> bool:
        return self.sheet is not self._saved

    def change(self, edit: Callable[[AnswerSheet], AnswerSheet]) -> None:
        """Put `edit(sheet)` in the sheet's place."""
        with self._changing:
            self.sheet = edit(self.sheet)

    def save(self, overrule: bool = False) -> None:
        """Write the sheet, and take in what another window has answered at other steps.

        Where both have changed one step, or the file is now something else, this raises
        `ConflictError`, unless it is to `overrule` the file.
        """
        with self._saving:
            ours = self.sheet
            data = read_bytes(self.path) if self.path.exists() else None
            is_changed = data is not None and fingerprint(data) != self.fingerprint
            if data is not None and not is_changed and ours is self._saved:
                return
            both = ours
            if data is not None and is_changed:
                both = self._joined_with_file(ours, data, overrule)
            # Answers that were only read from the file need not be written back.
            if data is None or ours is not self._saved or both is ours:
                data = hand_in_bytes(both)
                write_bytes(self.path, data)
            self._mark_saved(ours, both, data)

    def save_as(self, path: Path) -> None:
        """Write the sheet to another file, which is its own from then on."""
        with self._saving:
            ours = self.sheet
            data = hand_in_bytes(ours)
            write_bytes(path, data)
            self.path = path
            self._mark_saved(ours, ours, data)

    def pop_joined_keys(self) -> set[str]:
        """Give the keys of the steps that saves have taken from the file since the last call."""
        with self._changing:
            keys = self._joined_keys
            self._joined_keys = set()
        return keys

    def _mark_saved(self, ours: AnswerSheet, written: AnswerSheet, data: bytes) -> None:
        """Whatever was changed while `ours` was being saved stays, and is still to be saved."""
        with self._changing:
            before = self.sheet.answers
            if self.sheet is ours:
                self.sheet = written
            elif _is_same_version(self.sheet, ours):
                self.sheet = _joined(ours, self.sheet, written, overrule=True)
            after = self.sheet.answers
            self._joined_keys |= {key for key in after if after[key] != before[key]}
            self._saved = written
            self.fingerprint = fingerprint(data)

    def _joined_with_file(self, ours: AnswerSheet, data: bytes, overrule: bool) -> AnswerSheet:
        theirs = _sheet_like(ours, data)
        if self._saved and theirs and _is_same_version(self._saved, ours):
            return _joined(self._saved, ours, theirs, overrule)
        if overrule:
            return ours
        raise ConflictError("another window or program has changed the file")


def _is_same_version(one: AnswerSheet, other: AnswerSheet) -> bool:
    return one.course is other.course and one.student == other.student


def _sheet_like(ours: AnswerSheet, data: bytes) -> AnswerSheet | None:
    """Give the sheet in a file, if that has the same student and the same course as `ours`."""
    try:
        hand_in = parse_hand_in(data)
    except ReadError:
        return None
    if not isinstance(hand_in, HandIn) or hand_in.student != ours.student:
        return None
    if hand_in.packed and hand_in.packed.text != ours.course.text:
        return None
    questions = [answer.question for answer in hand_in.answers]
    if questions != [answer.question for answer in ours.answers.values()]:
        return None
    answers = {answer.question.key: answer for answer in hand_in.answers}
    return replace(ours, answers=answers)


def _joined(
    before: AnswerSheet, ours: AnswerSheet, theirs: AnswerSheet, overrule: bool
) -> AnswerSheet:
    """Give a sheet with the changes that each side has made since `before`."""
    answers = dict(theirs.answers)
    for key, answer in ours.answers.items():
        if answer == before.answers[key]:
            continue
        if not overrule and theirs.answers[key] not in (before.answers[key], answer):
            raise ConflictError(f"another window has changed {ours.tasks[key].title}")
        answers[key] = answer
    return replace(ours, answers=answers)
