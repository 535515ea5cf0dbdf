"""Keeps the second half of a double click from widgets that the first half has changed."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QWidget


class ClickGuard:
    """Once started, the `widgets` ignore the mouse for as long as a double click may take."""

    def __init__(self, parent: QWidget, *widgets: QWidget) -> None:
        self._widgets = widgets
        self._timer = QTimer(parent, singleShot=True)
        self._timer.timeout.connect(self._end)

    def start(self) -> None:
        """Call this when the widgets move, or take on another meaning."""
        self._ignore_mouse(True)
        self._timer.start(QApplication.doubleClickInterval())

    def _end(self) -> None:
        self._ignore_mouse(False)

    def _ignore_mouse(self, ignores: bool) -> None:
        for widget in self._widgets:
            widget.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, ignores)
