"""The pad that the pages show, its history and its file."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from hebbpad.app.model.associator.fruit import FRUIT
from hebbpad.app.model.edits import changed, starting_pad
from hebbpad.core.pad.fields import Pad

SET_UP = "Lesson's Set-Up"


class UndoStep(NamedTuple):
    """An edit's name, and the pad that undoing or redoing it leads to."""

    label: str
    pad: Pad


class Origin(NamedTuple):
    """The file that a pad was opened from or last saved to, and its fingerprint then."""

    path: Path
    fingerprint: str


@dataclass
class _History:
    pad: Pad
    past: list[UndoStep] = field(default_factory=list)
    future: list[UndoStep] = field(default_factory=list)


class Document(QObject):
    """The user's own pad, or while `lesson` is set an attempt that stands in front of it.

    Emits `changed(old, new)` for a new pad, and `refused(why)` for an edit that failed.
    """

    changed = Signal(object, object)
    # Like `changed`, but only for what the user does by hand.
    edited = Signal(object, object)
    refused = Signal(str)
    file_changed = Signal()
    page_asked = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._own = _History(starting_pad().but(associator=FRUIT))
        self._shown = self._own
        self.lesson: str | None = None
        #: The page that is shown, which a file remembers though it is no edit.
        self.page = ""
        self.origin: Origin | None = None
        self._saved: Pad | None = self.pad
        #: What the latest edit shares with others of one undo step, such as a drag.
        self.gesture: object = None
        # Whether that gesture has its undo step already.
        self._is_noted = False

    @property
    def pad(self) -> Pad:
        return self._shown.pad

    @property
    def own_pad(self) -> Pad:
        return self._own.pad

    @property
    def path(self) -> Path | None:
        return self.origin.path if self.origin else None

    @property
    def modified(self) -> bool:
        return self.own_pad != self._saved

    @property
    def undo_label(self) -> str | None:
        return self._shown.past[-1].label if self._shown.past else None

    @property
    def redo_label(self) -> str | None:
        return self._shown.future[-1].label if self._shown.future else None

    def edit(
        self, label: str, edit: Callable[..., Pad], *arguments: object, gesture: object = None
    ) -> bool:
        """Apply `edit(pad, *arguments)`. Edits in a row with one `gesture` are one undo step."""
        try:
            pad = edit(self.pad, *arguments)
        except ValueError as error:
            self.refused.emit(str(error))
            return False
        old = self.pad
        if pad != old:
            self._note_for_undo(label, pad, gesture)
            self._show(pad)
            if label != SET_UP:
                self.edited.emit(old, pad)
        return True

    def set(self, label: str, path: str, value: object) -> None:
        """Set the pad's field at a dotted `path`, as an edit named `label`."""
        self.edit(label, changed, path, value)

    def undo(self) -> None:
        """Take the last edit back."""
        self._travel(self._shown.past, self._shown.future)

    def redo(self) -> None:
        """Make the edit that was last undone again."""
        self._travel(self._shown.future, self._shown.past)

    def load(self, pad: Pad, origin: Origin | None, unsaved: bool = False) -> None:
        """Make `pad` the user's own, with no history, and show it."""
        self.origin = origin
        self._saved = None if unsaved else pad
        self._own = _History(pad)
        self.leave_lesson()

    def enter_lesson(self, lesson: str, attempt: Pad) -> None:
        """Show the pad of a lesson's step in front of the user's own, with its own history."""
        self._switch(lesson, _History(attempt))

    def leave_lesson(self) -> None:
        """Show the user's own pad again."""
        self._switch(None, self._own)

    def mark_saved(self, pad: Pad, origin: Origin) -> None:
        """Note that `pad` is what the file at `origin` holds."""
        self.origin = origin
        self._saved = pad
        self.file_changed.emit()

    def _note_for_undo(self, label: str, new: Pad, gesture: object) -> None:
        past = self._shown.past
        if gesture is None or gesture is not self.gesture or not self._is_noted:
            past.append(UndoStep(label, self.pad))
        self._is_noted = True
        self._shown.future.clear()
        self.gesture = gesture
        # A gesture that has come back to its start leaves nothing to undo.
        if new == past[-1].pad:
            past.pop()
            self._is_noted = False

    def _switch(self, lesson: str | None, history: _History) -> None:
        old = self.pad
        self.lesson = lesson
        self._shown = history
        self.gesture = None
        self.changed.emit(old, self.pad)

    def _travel(self, source: list[UndoStep], destination: list[UndoStep]) -> None:
        if source:
            step = source.pop()
            destination.append(UndoStep(step.label, self.pad))
            self.gesture = None
            self._show(step.pad)

    def _show(self, pad: Pad) -> None:
        old = self.pad
        self._shown.pad = pad
        self.changed.emit(old, pad)
