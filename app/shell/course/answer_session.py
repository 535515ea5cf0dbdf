"""One student's answers while they are open in a window, saved as they are given."""

from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from hebbpad.app.shell.recovery import RecoveryFile
from hebbpad.app.state.document import Origin
from hebbpad.app.state.jobs import Cancelled
from hebbpad.app.state.modal import run_modally
from hebbpad.app.state.saver import DELAY_MS, BackgroundSaver
from hebbpad.app.teaching.answers.handin import hand_in_bytes
from hebbpad.app.teaching.answers.sheet import AnswerSheet
from hebbpad.app.teaching.answers.sheet_file import SheetFile
from hebbpad.core.files.formats import HAND_IN_SUFFIX

_RETRY_MS = 5000
_WATCH_MS = 1500


class Purpose(Enum):
    """Why the answers are open."""

    LESSONS = auto()
    HOMEWORK = auto()
    # A lecturer looks at a hand-in. Nothing is hidden, and nothing is written.
    REVIEW = auto()


class AnswerSession(QObject):
    """Emits `changed()` when the sheet changes, or is saved, or cannot be.

    Emits `joined(keys)` when a save has taken in another window's work at these steps.

    While a hand-in cannot be saved, it is kept in a recovery copy, and saving is tried again.
    `problem` then says why. A `copy` is given when the answers have been restored from one.
    A hand-in's file is looked at often, and saved again if it has been deleted or replaced.
    """

    changed = Signal()
    joined = Signal(object)

    def __init__(
        self, window: QWidget, file: SheetFile, purpose: Purpose, copy: RecoveryFile | None = None
    ) -> None:
        super().__init__(window)
        self.file = file
        self.purpose = purpose
        self.problem: Exception | None = None
        self._window = window
        self._copy = copy or RecoveryFile.new(HAND_IN_SUFFIX)
        self._saver = BackgroundSaver(lambda: self._save_if_needed, self)
        self._saver.finished.connect(self._report)
        self._shown_state: tuple[str, bool] | None = None
        self._schedule()

    @property
    def sheet(self) -> AnswerSheet:
        return self.file.sheet

    def change(self, edit: Callable[[AnswerSheet], AnswerSheet]) -> None:
        """Put `edit(sheet)` in the sheet's place, and save it in a moment."""
        if self.purpose == Purpose.REVIEW:
            return
        self.file.change(edit)
        self._saver.schedule()
        self._announce()

    def save(self, overrule: bool = False) -> bool:
        """Save now, take in another window's answers, and say whether that went through."""
        return self.purpose == Purpose.REVIEW or self._wait_for(lambda: self._save(overrule))

    def save_as(self, path: Path) -> bool:
        """Save in another file from now on, and say whether that went through."""

        def write() -> None:
            self.file.save_as(path)
            self._copy.discard()

        return self._wait_for(write)

    def close(self) -> None:
        """Stop saving. Whatever is unsaved by now has been given up."""
        self._saver.close()
        self._copy.discard()
        self._copy.release()
        self.deleteLater()

    def _save_if_needed(self) -> None:
        if self.file.modified or self.problem or not self.file.is_intact():
            self._save()

    def _save(self, overrule: bool = False) -> None:
        """This runs off the window's thread."""
        try:
            # Nobody is asked about two windows at one step of a lesson: the later edit wins.
            self.file.save(overrule or self.purpose == Purpose.LESSONS)
        except (OSError, ValueError):
            if self.purpose == Purpose.HOMEWORK and self.file.modified:
                origin = Origin(self.file.path, self.file.fingerprint)
                with suppress(OSError, ValueError):
                    self._copy.write(hand_in_bytes(self.sheet), origin)
            raise
        self._copy.discard()

    def _wait_for(self, save: Callable[[], None]) -> bool:
        self._saver.cancel()
        # The file's name may change, so the outcome is announced whatever it is.
        self._shown_state = None
        try:
            # A save cannot be stopped half way, so Cancel only puts the dialog away.
            with suppress(Cancelled):
                run_modally(self._window, "Saving your answers…", lambda job: save())
        except (OSError, ValueError) as error:
            self._report(error)
            return False
        self._report(None)
        return True

    def _report(self, problem: Exception | None) -> None:
        self.problem = problem
        self._schedule()
        keys = self.file.pop_joined_keys()
        if keys or self._state != self._shown_state:
            self._announce()
        if keys:
            self.joined.emit(keys)

    def _schedule(self) -> None:
        if self.file.modified:
            self._saver.schedule(_RETRY_MS if self.problem else DELAY_MS)
        elif self.purpose == Purpose.HOMEWORK:
            self._saver.schedule(_RETRY_MS if self.problem else _WATCH_MS)

    @property
    def _state(self) -> tuple[str, bool]:
        return str(self.problem), self.file.modified

    def _announce(self) -> None:
        self._shown_state = self._state
        self.changed.emit()
