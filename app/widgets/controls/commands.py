"""Menu commands. Every command of the window is made here, as an action."""

import sys
from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QWidget

from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.textboxes import commit_typing

Shortcut = str | QKeySequence.StandardKey

# Enter is the keypad's. Plus needs Shift on many keyboards.
_SECOND_KEYS = {"Ctrl+Return": "Ctrl+Enter", "Ctrl++": "Ctrl+="}
_HELD = {Qt.KeyboardModifier.ControlModifier: "Ctrl", Qt.KeyboardModifier.AltModifier: "Alt"}
# The keys 1 to 9 and 0: macOS's virtual keys, Windows' scan codes, and those of X11 and Wayland.
_NUMBER_ROWS = {
    "darwin": (18, 19, 20, 21, 23, 22, 26, 28, 25, 29),
    "win32": range(2, 12),
    "linux": range(10, 20),
}


def command(
    menu: QWidget,
    text: str,
    run: Callable[[], object],
    shortcut: Shortcut = "",
    tip: str = "",
    ends_typing: bool = True,
) -> QAction:
    """Add to `menu` a command that calls `run`, and return its action.

    If it `ends_typing`, whatever is half typed is entered first. The tooltip is `tip`, or else the
    text, and the keys.
    """
    action = QAction(text, menu)
    if text.endswith("…"):
        action.setIconText(action.iconText().removesuffix("…"))  # which Qt 6.8 leaves on
    _set_keys(action, shortcut)
    keys = native_keys(action.shortcut())
    action.setToolTip((tip or action.iconText()) + (f" ({keys})" if keys else ""))
    if ends_typing:
        action.triggered.connect(commit_typing)
    action.triggered.connect(lambda: run())
    menu.addAction(action)
    return action


def _set_keys(action: QAction, shortcut: Shortcut) -> None:
    if isinstance(shortcut, QKeySequence.StandardKey):
        action.setShortcuts(shortcut)
    else:
        action.setShortcut(QKeySequence(shortcut))
    own = [keys.toString() for keys in action.shortcuts()]
    for first, second in _SECOND_KEYS.items():
        if first in own and second not in own:
            action.setShortcuts([*action.shortcuts(), QKeySequence(second)])
    action.setProperty("keys", QKeySequence.listToString(action.shortcuts()))


def keys_of(action: QAction) -> list[QKeySequence]:
    """Return the keys that a command was given, even while they are taken off it."""
    keys = action.property("keys")
    return QKeySequence.listFromString(keys) if keys else []


def native_keys(keys: QKeySequence | str) -> str:
    """Return a shortcut as this platform writes it, such as ⌘S on macOS."""
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)


@guarded
class NumberRow(QObject):
    """Makes Ctrl+digit and Alt+digit work without the Shift that French and Czech digits need.

    It goes by the key's place: é is the French 2 but the Czech 0, and the Czech 1 is a plus.
    """

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        action = self._action_for(event) if isinstance(event, QKeyEvent) else None
        if action is None:
            return False
        if event.type() == QEvent.Type.ShortcutOverride:
            # The press now goes to the widget with the focus, which must not act on it too.
            (self._window.focusWidget() or self._window).installEventFilter(self)
            event.accept()
        elif event.type() == QEvent.Type.KeyPress:
            if watched is not self._window:
                watched.removeEventFilter(self)
            action.trigger()
        return True

    def _action_for(self, event: QKeyEvent) -> QAction | None:
        code = event.nativeVirtualKey() if sys.platform == "darwin" else event.nativeScanCode()
        row = _NUMBER_ROWS.get(sys.platform, _NUMBER_ROWS["linux"])
        if code not in row or event.modifiers() not in _HELD:
            return None
        digit = "1234567890"[row.index(code)]
        keys = QKeySequence(f"{_HELD[event.modifiers()]}+{digit}")
        actions = self._window.findChildren(QAction)
        return next((each for each in actions if keys in each.shortcuts()), None)
