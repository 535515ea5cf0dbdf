"""Telling a screen reader what it cannot see for itself."""

import sys

from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QWidget


def announce(widget: QWidget, words: str) -> None:
    """Have a screen reader say `words`, wherever the focus is."""
    QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(widget, words))


def describe(widget: QWidget, words: str) -> None:
    """Make `words` the widget's description. A screen reader says them if it has the focus."""
    if words == widget.accessibleDescription():
        return
    widget.setAccessibleDescription(words)
    # Only on Linux does Qt pass a new description on.
    if widget.hasFocus() and sys.platform != "linux":
        announce(widget, words)
