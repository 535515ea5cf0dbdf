"""Starting the window."""

import gc
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from types import TracebackType
from typing import Protocol

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication, QMessageBox

from hebbpad.app.model.edits import load_set
from hebbpad.app.shell.course.commands import Courses
from hebbpad.app.shell.recovery import RecoveryFile, orphaned_recovery_files
from hebbpad.app.shell.storage import Storage
from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.controls import dialogs
from hebbpad.core.base.grids import PatternSet
from hebbpad.core.files.atomic import real_path
from hebbpad.core.files.formats import HAND_IN_SUFFIX
from hebbpad.core.files.padfile import PAD_SUFFIX
from hebbpad.core.pad.fields import Pad

# What the first window opens on: a file, a set of patterns, unsaved work, or the starting pad.
Opening = Path | PatternSet | Pad | None

_OPENED = (PAD_SUFFIX, HAND_IN_SUFFIX)


class Window(Protocol):
    """The main window, which is built on top of this folder."""

    storage: Storage
    courses: Courses

    def show(self) -> None:
        """Put the window on the screen."""

    def isVisible(self) -> bool: ...

    def raise_(self) -> None:
        """Bring the window to the front."""

    def open_paths(self, paths: list[Path]) -> None:
        """Open or import these files."""


@guarded
class Application(QApplication):
    """Emits `pad_asked(path)`: macOS tells of a double-click by an event, not by an argument."""

    pad_asked = Signal(object)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file().lower().endswith(_OPENED):
            path = Path(event.file())
            # Later, since opening may ask a question.
            QTimer.singleShot(0, lambda: self.pad_asked.emit(path))
            return True
        return super().event(event)


class OpenWindows:
    """The open windows, and what happens to them at the start and after an unexpected error."""

    def __init__(self, build: Callable[[], Window]) -> None:
        self._build = build
        self.windows: list[Window] = []
        self._waiting: list[Path] = []
        self._reporting = False

    def new_window(self) -> Window:
        """Build and show one more window."""
        window = self._build()
        self.windows.append(window)
        window.show()
        return window

    def open_pad(self, path: Path) -> None:
        """Open a pad or a hand-in. It waits its turn if another is being read."""
        self._waiting.append(path)
        if len(self._waiting) == 1:
            try:
                for each in self._waiting:
                    self._open_or_raise(each)
            finally:
                self._waiting.clear()

    def _open_or_raise(self, path: Path) -> None:
        for window in self.windows:
            open_files = (window.storage.document.path, window.courses.hand_in_path)
            if window.isVisible() and real_path(path) in open_files:
                window.raise_()
                return
        self._free_window().open_paths([path])

    def offer_recovery(self) -> None:
        """Each piece of work that a killed Hebbpad left gets a window of its own."""
        for copy in orphaned_recovery_files():
            if copy.path.suffix == HAND_IN_SUFFIX:
                self._offer_hand_in(copy)
            elif file := self.windows[-1].storage.offer(copy):
                self._free_window().storage.restore(file, copy)

    def _offer_hand_in(self, copy: RecoveryFile) -> None:
        if file := self.windows[-1].courses.parts.homework.offer(copy):
            self._free_window().courses.parts.homework.restore(file, copy)

    def _free_window(self) -> Window:
        window = self.windows[-1]
        document = window.storage.document
        is_in_use = document.modified or document.path or window.courses.hand_in_path
        return window if window.isVisible() and not is_in_use else self.new_window()

    def report(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        """Show an exception that has left a slot, and carry on."""
        details = "".join(traceback.format_exception(kind, error, trace))
        sys.__excepthook__(kind, error, trace)
        if not self._reporting:
            self._reporting = True
            # Later, because the exception may have come from the middle of painting.
            QTimer.singleShot(0, lambda: self._show_error(f"{kind.__name__}: {error}", details))

    def _show_error(self, summary: str, details: str) -> None:
        text = f"Something unexpected went wrong. Your work is still here.\n\n{summary}"
        box = dialogs.message_box(QApplication.activeWindow(), QMessageBox.Icon.Critical, text)
        box.setDetailedText(details)
        dialogs.shown(box)
        self._reporting = False


def new_application() -> Application:
    """Make Qt's one application object, as Hebbpad wants it."""
    app = Application(["hebbpad"])
    app.setApplicationName("Hebbpad")
    if getattr(sys, "frozen", False):
        # Wayland takes a window's icon from its menu entry, which only the bundle has.
        app.setDesktopFileName("hebbpad")
    app.setAttribute(Qt.ApplicationAttribute.AA_DontShowIconsInMenus)
    # PySide lets go of the interpreter at each call, and would wait 5 ms to get it from a worker.
    sys.setswitchinterval(0.0002)
    return app


def run_window(build: Callable[[], Window], opening: Opening) -> int:
    """Open a window on the `opening`, and give the exit status when all close."""
    app = new_application()
    open_windows = OpenWindows(build)
    sys.excepthook = open_windows.report
    app.pad_asked.connect(open_windows.open_pad)
    window = open_windows.new_window()
    if isinstance(opening, PatternSet):
        window.storage.document.load(load_set(window.storage.document.pad, opening), None)
    elif isinstance(opening, Pad):
        window.storage.document.load(opening, None, unsaved=True)

    def after_first_paint() -> None:
        gc.freeze()
        if isinstance(opening, Path):
            window.open_paths([opening])
        open_windows.offer_recovery()

    QTimer.singleShot(0, after_first_paint)
    return app.exec()
