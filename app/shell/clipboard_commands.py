"""Cut, Copy, Paste and Select All, which act on the control that has the focus.

macOS's file dialogs take these commands from the Edit menu, by their names.
"""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from hebbpad.app.widgets.controls.commands import command

Key = QKeySequence.StandardKey


def add_clipboard_commands(
    menu: QMenu, window: QWidget, paste_patterns: Callable[[], None]
) -> None:
    """Add the four commands. A Paste that no control takes is one of patterns."""

    def paste() -> None:
        if not _pass_on(window, Key.Paste):
            paste_patterns()

    for text, key in {"Cu&t": Key.Cut, "&Copy": Key.Copy}.items():
        command(menu, text, partial(_pass_on, window, key), key, ends_typing=False)
    command(menu, "&Paste", paste, Key.Paste, ends_typing=False)
    select_all = partial(_pass_on, window, Key.SelectAll)
    command(menu, "Select &All", select_all, Key.SelectAll, ends_typing=False)


def _pass_on(window: QWidget, key: Key) -> bool:
    """Press these keys in the control that has the focus, and say whether it took them."""
    keys = QKeySequence(key)[0]  # type: ignore[index]
    press = QKeyEvent(QEvent.Type.KeyPress, keys.key(), keys.keyboardModifiers())
    # Not sent through the application, which would take the keys for this very command again.
    (window.focusWidget() or window).event(press)
    return press.isAccepted()
