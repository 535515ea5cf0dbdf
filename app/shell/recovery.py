"""A copy of each window's unsaved work, for the next start if this one is killed."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Self

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from hebbpad.app.shell.weights_apart import WEIGHTS_SUFFIX, WeightsApart
from hebbpad.app.state.document import Document, Origin
from hebbpad.app.state.saver import BackgroundSaver
from hebbpad.app.widgets.base.preferences import home
from hebbpad.app.widgets.controls import dialogs
from hebbpad.core.files.atomic import write_bytes
from hebbpad.core.files.formats import HAND_IN_SUFFIX
from hebbpad.core.files.padfile import PAD_SUFFIX, PadFile, read_pad_file, write_pad
from hebbpad.core.pad.fields import Pad

_CHECK_MS = 5000


class RecoveryFile:
    """A recovery file, of a pad or a hand-in. Whoever holds its lock owns it.

    A dead process holds no lock.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.origin_note = path.with_suffix(".origin")
        self._weights = WeightsApart(path)
        self._lock = QLockFile(str(path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)

    @classmethod
    def new(cls, suffix: str) -> Self:
        """Name a copy that no other window has. Nothing is written yet."""
        return cls(_folder() / f"{os.urandom(8).hex()}{suffix}")

    @property
    def origin(self) -> Origin | None:
        """Its note is a path, and then a fingerprint. Without that, the file counts as changed."""
        noted = self.origin_note.read_bytes() if self.origin_note.exists() else b""
        path, _, fingerprint = os.fsdecode(noted).partition("\0")
        return Origin(Path(path), fingerprint) if path else None

    @property
    def is_whole(self) -> bool:
        """Whether all that was last written is still there."""
        return self.path.exists() and not self._weights.is_missing

    def read_pad(self) -> PadFile:
        """Give the copy of a pad with all its weights, or raise a `ReadError` that says why not."""
        return read_pad_file(self.path, self._weights.put_back)

    def write(self, work: Pad | bytes, origin: Origin | None, page: str = "") -> None:
        """Keep a pad with its page, or the bytes of a hand-in, and note which file it is for."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.claim()
        if isinstance(work, Pad):
            # In this order, a kill at any moment leaves a copy together with its weights.
            write_pad(self._weights.take_out(work), self.path, page=page)
        else:
            write_bytes(self.path, work)
        note = f"{origin.path}\0{origin.fingerprint}" if origin else ""
        self.origin_note.write_bytes(os.fsencode(note))
        self._weights.delete_earlier()

    def claim(self) -> bool:
        """Take the lock, unless a living process has it, and say whether this one holds it now."""
        lock = self._lock
        if lock.isLocked() or lock.tryLock(0):
            return True
        # Qt cannot judge a lock that is empty or from another host. It does refuse to remove one
        # that a living process has open, so that decides.
        return lock.removeStaleLockFile() and lock.tryLock(0)

    def is_wanted(self, window: QWidget, description: str) -> bool:
        """Ask whether to restore this copy. If not, it is discarded or left for later."""
        answer = dialogs.choose(window, description, "&Restore", "&Discard", "&Later")
        if answer == "&Restore":
            return True
        if answer == "&Discard":
            self.discard()
        self.release()
        return False

    def put_away(self, window: QWidget, error: Exception) -> None:
        """Report a copy that cannot be read, and keep it where it is not met again."""
        where = set_aside(self.path)
        for file in self._weights.files:
            set_aside(file)
        self.release()
        dialogs.warn(window, f"Reading unsaved work failed.\n\n{error}\n\nIt is kept in {where}.")

    def release(self) -> None:
        """Give the lock up."""
        self._lock.unlock()

    def discard(self) -> None:
        """Delete the copy, if it has been written."""
        for path in (self.path, self.origin_note, *self._weights.files):
            if path.exists():
                path.unlink()


def orphaned_recovery_files() -> list[RecoveryFile]:
    """Claim the copies that no living window owns, and give them, the newest first."""
    _delete_stray_weights()
    paths = [path for path in _folder().glob("*") if path.suffix in (PAD_SUFFIX, HAND_IN_SUFFIX)]
    # A window that closes just now takes its copy with it.
    copies = [copy for copy in map(RecoveryFile, paths) if copy.claim() and copy.path.exists()]
    return sorted(copies, key=lambda copy: copy.path.stat().st_mtime, reverse=True)


def _delete_stray_weights() -> None:
    """A window that is killed just before its first copy is written leaves only the weights."""
    for file in _folder().glob(f"*.*{WEIGHTS_SUFFIX}"):
        copy = RecoveryFile(file.with_suffix("").with_suffix(PAD_SUFFIX))
        if copy.claim() and not copy.path.exists():
            with suppress(OSError):
                copy.discard()
        copy.release()


class Autosave(QObject):
    """Keeps a copy of the user's own pad while that is unsaved. Emits `failed(why)`."""

    failed = Signal(str)

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self._document = document
        self._copy = RecoveryFile.new(PAD_SUFFIX)
        self._restored: RecoveryFile | None = None
        self._is_written = False
        self._saver = BackgroundSaver(self._prepare, self)
        self._saver.finished.connect(self._finish)
        check = QTimer(self, interval=_CHECK_MS)
        check.timeout.connect(self.check)
        check.start()
        document.changed.connect(lambda: self._saver.schedule())
        document.file_changed.connect(self._saver.save_now)

    def take_over(self, old: RecoveryFile) -> None:
        """Let go of a copy whose work this window has restored, once that is in its own."""
        self._restored = old
        self._saver.save_now()

    def check(self) -> None:
        """Write the copy again if it is gone.

        Where a shared folder cannot lock, another host may have taken it for an orphan.
        """
        if self._is_written and not self._saver.busy and not self._copy.is_whole:
            self._saver.save_now()

    def close(self) -> None:
        """Stop, and delete the copy: the window is closing, with its work saved or given up."""
        self._saver.close()
        for copy in filter(None, (self._copy, self._restored)):
            copy.discard()
            copy.release()

    def _prepare(self) -> Callable[[], None]:
        """The work that brings the copy up to date, or deletes it if the pad is saved."""
        pad = self._document.own_pad
        origin = self._document.origin
        modified = self._document.modified
        page = self._document.page
        restored = self._restored
        self._is_written = modified

        def save() -> None:
            if modified:
                self._copy.write(pad, origin, page)
            else:
                self._copy.discard()
            if restored:
                restored.discard()
                restored.release()

        return save

    def _finish(self, error: Exception | None) -> None:
        if error:
            self._is_written = False
            self.failed.emit(f"No recovery copy could be written, so save your work: {error}")
        else:
            self._restored = None


def set_aside(path: Path) -> Path:
    """Rename a damaged file so that it is not met again, and give its folder.

    A later Hebbpad or a text editor may still read it.
    """
    with suppress(OSError):
        path.rename(path.with_suffix(f".{os.urandom(2).hex()}.unreadable"))
    return path.parent


def _folder() -> Path:
    return home() / "recovery"
