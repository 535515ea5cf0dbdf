"""Keeps text boxes from standing between the user and the pad."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QLineEdit, QPlainTextEdit, QWidget

from hebbpad.app.widgets.base.guard import guarded


def is_text_box(widget: QWidget | None) -> bool:
    """Return whether keys that are pressed in `widget` may be meant to type something."""
    boxes = QLineEdit | QAbstractSpinBox | QPlainTextEdit
    return isinstance(widget, boxes) and not widget.isReadOnly()


def commit_typing() -> None:
    """Enter what is half typed, so that a command acts on what the user sees."""
    box = QApplication.focusWidget()
    if isinstance(box, QLineEdit | QAbstractSpinBox):
        box.clearFocus()
        if box.isVisible():
            box.setFocus()


@guarded
class WindowFirst(QObject):
    """Makes a text box leave Undo, Redo and dropped files to the window."""

    def __init__(self, box: QWidget) -> None:
        super().__init__(box)
        box.installEventFilter(self)
        for each in (box, *box.findChildren(QLineEdit)):
            each.setAcceptDrops(False)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.ShortcutOverride:
            return False
        keys = QKeySequence.StandardKey
        return event.matches(keys.Undo) or event.matches(keys.Redo)
