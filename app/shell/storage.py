"""New, Open and Save for a window's pad, and the offer of work that a killed one left."""

from datetime import datetime
from pathlib import Path

from PySide6.QtWidgets import QWidget

from hebbpad.app.shell.recovery import Autosave, RecoveryFile
from hebbpad.app.shell.shelf import delete_shelved, shelve, shelved_files
from hebbpad.app.state.choosers import ask_save_path
from hebbpad.app.state.document import Document, Origin
from hebbpad.app.state.modal import attempt
from hebbpad.app.widgets.base.preferences import add_recent_file
from hebbpad.app.widgets.base.textboxes import commit_typing
from hebbpad.app.widgets.controls import dialogs
from hebbpad.app.widgets.controls.dialogs import Button
from hebbpad.core.base.grids import DEFAULT_SHAPE
from hebbpad.core.base.numbers import counted
from hebbpad.core.display.text.sentences import listed
from hebbpad.core.files.atomic import real_path
from hebbpad.core.files.padfile import PAD_SUFFIX, PadFile, fingerprint, read_pad_file, write_pad
from hebbpad.core.files.source import ReadError
from hebbpad.core.pad.fields import Pad, empty_pad


class Storage:
    """The file of a window's own pad. Each method asks the user whatever it needs to."""

    def __init__(self, document: Document, window: QWidget) -> None:
        self.document = document
        self.autosave = Autosave(document, window)
        self._window = window

    @property
    def name(self) -> str:
        """The pad's name, for the window's title."""
        return _name_of(self.document.path)

    def new(self) -> None:
        """Begin an empty pad."""
        if self.may_leave():
            self.document.load(empty_pad(DEFAULT_SHAPE), None)

    def open(self, path: Path) -> None:
        """Open a pad's file, on the page that it was saved on."""
        read = attempt(self._window, "Opening", lambda _: read_pad_file(path))
        origin_before = self.document.origin
        if not read or not self.may_leave():
            return
        path = real_path(path)
        origin = self.document.origin
        if origin != origin_before and origin and origin.path == path:
            # The question has just saved over this very file.
            self.document.load(self.document.pad, origin)
        else:
            file = read.value
            may_be_replaced = self._shelve(path, file)
            self.document.load(
                file.pad, Origin(path, file.fingerprint) if may_be_replaced else None
            )
            self.document.page_asked.emit(file.page)
        add_recent_file(path)

    def clear_shelf(self) -> None:
        """Delete the work that was shelved from pads of format 1."""
        text = f"Delete {counted(len(shelved_files()), 'shelved pad')} permanently?"
        if dialogs.ask(self._window, text, Button.Yes | Button.No, Button.No) == Button.Yes:
            attempt(self._window, "Deleting", lambda _: delete_shelved())

    def save(self) -> bool:
        """Save the pad in its file, asking for one if it has none. Say whether it is saved."""
        path = self.document.path
        return self._save_to(path) if path and not self.document.lesson else self.save_as()

    def save_as(self) -> bool:
        """Save the pad in another file. In a lesson it is the lesson's pad that is copied."""
        title = "Save a Copy of This Lesson" if self.document.lesson else "Save As"
        stem = self.document.lesson or self.name
        path = ask_save_path(self._window, title, stem, {PAD_SUFFIX[1:]: "Pad"})
        return path is not None and self._save_to(real_path(path))

    def may_leave(self) -> bool:
        """Whether the user's own work is saved or they let it go, after asking if need be."""
        commit_typing()
        if not self.document.modified:
            return True
        self.document.leave_lesson()
        buttons = Button.Save | Button.Discard | Button.Cancel
        question = f"Save the changes to “{self.name}”?"
        answer = dialogs.ask(self._window, question, buttons, Button.Save)
        return self.save() if answer == Button.Save else answer == Button.Discard

    def offer(self, copy: RecoveryFile) -> PadFile | None:
        """Ask about a killed window's work, and give it if the user wants it back."""
        try:
            file = copy.read_pad()
        except ReadError as error:
            copy.put_away(self._window, error)
            return None
        return file if copy.is_wanted(self._window, _describe(copy, file.pad)) else None

    def restore(self, file: PadFile, copy: RecoveryFile) -> None:
        """Carry on with the work from a recovery copy, as unsaved."""
        self.document.load(file.pad, copy.origin, unsaved=True)
        self.document.page_asked.emit(file.page)
        if self._shelve(Path(self.name), file):
            self.autosave.take_over(copy)

    def _shelve(self, path: Path, file: PadFile) -> bool:
        """Whether the file may be saved over, its other pieces of work being safe elsewhere."""
        if not file.shelved:
            return True
        doing = f"Keeping the work that lessons shelved in {path.name}"
        if not attempt(self._window, doing, lambda _: shelve(path, file.shelved)):
            return False
        text = (
            f"This pad also holds work that lessons put aside: "
            f"{listed(label for label, _ in file.shelved)}.\n\nYou will find each piece under "
            "File > Shelved Work. A pad that you save from now on holds only what its pages show."
        )
        dialogs.inform(self._window, text)
        return True

    def _save_to(self, path: Path) -> bool:
        origin = self.document.origin
        if origin and origin.path == path and _has_changed(origin):
            text = (
                f"{path.name} has been changed by another window or program since this pad was "
                "read from it. Replacing it would lose those changes."
            )
            answer = dialogs.choose(self._window, text, "Save &As…", "&Replace")
            if answer != "&Replace":
                return answer == "Save &As…" and self.save_as()
        pad = self.document.pad
        page = self.document.page
        written = attempt(
            self._window, "Saving", lambda job: write_pad(pad, path, job.progress, page)
        )
        if not written:
            return False
        add_recent_file(path)
        if not self.document.lesson or path == self.document.path:
            self.document.mark_saved(pad, Origin(path, written.value))
        return True


def _name_of(path: Path | None) -> str:
    return path.stem if path else "Untitled"


def _has_changed(origin: Origin) -> bool:
    try:
        return fingerprint(origin.path.read_bytes()) != origin.fingerprint
    except FileNotFoundError:
        return False
    except OSError:
        return True


def _written_at(path: Path) -> datetime:
    return datetime.fromtimestamp(path.stat().st_mtime)


def _describe(copy: RecoveryFile, pad: Pad) -> str:
    own_file = copy.origin.path if copy.origin else None
    copied = _written_at(copy.path)
    text = (
        f"Hebbpad ended with unsaved work in “{_name_of(own_file)}” "
        f"({counted(len(pad.patterns), 'pattern')}, {copied:%d %b %H:%M})."
    )
    if own_file and own_file.is_file() and _written_at(own_file) > copied:
        saved = _written_at(own_file)
        text += f"\n\nThe file itself is newer: it was saved on {saved:%d %b at %H:%M}."
    return text
