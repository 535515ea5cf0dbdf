"""An answer sheet that is kept in a file, which another window or a sync client may write too."""

import secrets
import threading
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from hebbpad.app.teaching.answers.handin import HandIn, Saves, hand_in_bytes, parse_hand_in
from hebbpad.app.teaching.answers.sheet import Answer, AnswerSheet
from hebbpad.app.teaching.course.students_copy import students_text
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
    saves: those of the file when it was last read or written. A file that has them all carries on
        from that one. Any other is a separate copy, and what it lacks has not been deleted.
    """

    def __init__(
        self,
        path: Path,
        sheet: AnswerSheet,
        fingerprint: str,
        is_saved: bool,
        saves: Saves | None = None,
    ) -> None:
        self.path = path
        self.sheet = sheet
        self.fingerprint = fingerprint
        self._saved = sheet if is_saved else None
        self._window_name = secrets.token_hex(4)
        # A file of format 2 counts no saves, so its contents stand for the first.
        self._saves = saves or {fingerprint[:8] or self._window_name: 1}
        self._is_lost = False
        self._joined_keys: set[str] = set()
        self._changing = threading.Lock()
        self._saving = threading.Lock()

    @property
    def modified(self) -> bool:
        """Whether the sheet has changes, or the file is known to have lost what was saved."""
        return self.sheet is not self._saved or self._is_lost

    def is_intact(self) -> bool:
        """Whether the file is still the one that was saved, or one that carries on from it."""
        with self._saving:
            return self._holds_what_was_saved()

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
            try:
                self._save(self.sheet, overrule)
            except (OSError, ValueError):
                self._is_lost = not self._holds_what_was_saved()
                raise

    def save_as(self, path: Path) -> None:
        """Write the sheet to another file, which is its own from then on."""
        with self._saving:
            ours = self.sheet
            data = self._write(path, ours, {})
            self.path = path
            self._mark_saved(ours, ours, data)

    def pop_joined_keys(self) -> set[str]:
        """Give the keys of the steps that saves have taken from the file since the last call."""
        with self._changing:
            keys = self._joined_keys
            self._joined_keys = set()
        return keys

    def _holds_what_was_saved(self) -> bool:
        try:
            data = read_bytes(self.path)
        except ReadError:
            return False
        return fingerprint(data) == self.fingerprint or self._is_carried_on_by(_parsed(data))

    def _is_carried_on_by(self, hand_in: HandIn | None) -> bool:
        if not hand_in:
            return False
        return all(hand_in.saves.get(name, 0) >= count for name, count in self._saves.items())

    def _save(self, ours: AnswerSheet, overrule: bool) -> None:
        data = read_bytes(self.path) if self.path.exists() else None
        if data is None or fingerprint(data) == self.fingerprint:
            if data is None or ours is not self._saved:
                data = self._write(self.path, ours, {})
            self._mark_saved(ours, ours, data)
            return
        hand_in = _parsed(data)
        both = self._joined_with_file(ours, hand_in, overrule)
        saves = hand_in.saves if hand_in else {}
        # Answers that were only read from the file need not be written back.
        if ours is self._saved and both is not ours and self._is_carried_on_by(hand_in):
            self._saves = saves
        else:
            data = self._write(self.path, both, saves)
        self._mark_saved(ours, both, data)

    def _write(self, path: Path, sheet: AnswerSheet, their_saves: Saves) -> bytes:
        saves = Counter(self._saves) | Counter(their_saves)
        saves[self._window_name] += 1
        data = hand_in_bytes(sheet, dict(saves))
        write_bytes(path, data)
        self._saves = saves
        return data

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
            self._is_lost = False
            self.fingerprint = fingerprint(data)

    def _joined_with_file(
        self, ours: AnswerSheet, hand_in: HandIn | None, overrule: bool
    ) -> AnswerSheet:
        theirs = _sheet_like(ours, hand_in) if hand_in else None
        if self._saved and theirs and _is_same_version(self._saved, ours):
            if self._is_carried_on_by(hand_in):
                return _joined(self._saved, ours, theirs, overrule)
            return _joined_with_copy(ours, theirs, overrule)
        if overrule:
            return ours
        raise ConflictError("another window or program has changed the file")


def _is_same_version(one: AnswerSheet, other: AnswerSheet) -> bool:
    return one.course is other.course and one.student == other.student


def _parsed(data: bytes) -> HandIn | None:
    try:
        hand_in = parse_hand_in(data)
    except ReadError:
        return None
    return hand_in if isinstance(hand_in, HandIn) else None


def _sheet_like(ours: AnswerSheet, hand_in: HandIn) -> AnswerSheet | None:
    """Give the sheet in a file, if that has the same student and the same course as `ours`."""
    if hand_in.student != ours.student:
        return None
    # Format 2 has the lecturer's own text.
    text = ours.course.text
    if hand_in.packed and hand_in.packed.text not in (text, students_text(text)):
        return None
    if list(map(_asked, hand_in.answers)) != list(map(_asked, ours.answers.values())):
        return None
    return replace(ours, answers=hand_in.sheet_for(ours.course).answers)


def _asked(answer: Answer) -> tuple[str, str, str]:
    return answer.question.key, answer.question.fingerprint, answer.question.wording


def _joined_with_copy(ours: AnswerSheet, theirs: AnswerSheet, overrule: bool) -> AnswerSheet:
    """Give a sheet with every answer that either has. Nothing tells which of two is the later."""
    answers = dict(ours.answers)
    for key, answer in ours.answers.items():
        other = theirs.answers[key]
        if answer == other or _lacks(other, answer):
            continue
        if _lacks(answer, other):
            answers[key] = other
        elif not overrule:
            raise ConflictError(
                f"another copy has taken its place, with other work at {ours.tasks[key].title}"
            )
    return replace(ours, answers=answers)


def _lacks(answer: Answer, other: Answer) -> bool:
    return answer.is_blank or (answer.given is None and other.given is not None)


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
