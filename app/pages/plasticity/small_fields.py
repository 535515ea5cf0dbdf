"""Two small controls of the settings card: a formula to click, and a box for a matrix."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QEnterEvent, QMouseEvent
from PySide6.QtWidgets import QLabel

from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.text import named, plain_tip
from hebbpad.app.widgets.controls.fields import Text

_LONGEST_MATRIX = 100_000


@guarded
class FormulaLink(QLabel):
    """A rule's formula, which emits `clicked`. The Examples menu does the same by the keyboard."""

    clicked = Signal()

    def __init__(self, formula: str, name: str, tip: str) -> None:
        super().__init__(formula, textFormat=Qt.TextFormat.PlainText)
        named(self, name, plain_tip(tip))
        self.setAccessibleDescription(tip)
        self.setProperty("role", "muted")
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def enterEvent(self, event: QEnterEvent) -> None:
        self.setStyleSheet("QLabel { text-decoration: underline }")

    def leaveEvent(self, event: QEvent) -> None:
        self.setStyleSheet("")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit()


class MatrixBox(Text):
    """A box for a few rows of numbers. It emits `edited(text, gesture)` when they are entered."""

    def __init__(self, name: str, tip: str, example: str = "") -> None:
        super().__init__(name, _LONGEST_MATRIX, tip)
        self.setPlaceholderText(example)
        # Half a matrix is none, so nothing is reported while it is typed.
        self.textEdited.disconnect()
        self._shown = ""
        self.editingFinished.connect(self._entered)

    def show_value(self, text: str) -> None:
        """Show `text`, without reporting an edit."""
        self._shown = text
        self.setText(text)
        self.setCursorPosition(0)

    def _entered(self) -> None:
        if self.text() != self._shown:
            self.edited.emit(self.text(), None)
