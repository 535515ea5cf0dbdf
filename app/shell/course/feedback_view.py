"""What stands under a step's answer: a complaint, the feedback, and the way on."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from hebbpad.app.widgets.base.layout import GAP, STRETCH, column
from hebbpad.app.widgets.base.text import Caption, RichText
from hebbpad.app.widgets.base.theme import em
from hebbpad.app.widgets.controls.buttons import button

_UNLIMITED = 2**24 - 1
_WORD_JOINER = "\u2060"


class FittedText(RichText):
    """Text that is no higher than it needs to be, and scrolls where it has less room."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setMinimumHeight(em(self, 2))
        self.size_changed = self.document().documentLayout().documentSizeChanged
        self.size_changed.connect(self._fit, Qt.ConnectionType.QueuedConnection)

    @property
    def spoken(self) -> str:
        """The words alone, for a screen reader."""
        return " ".join(self.toPlainText().replace(_WORD_JOINER, "").split())

    def _fit(self) -> None:
        needed = round(self.document().size().height()) + GAP
        self.setMaximumHeight(max(needed, self.minimumHeight()))


class FeedbackView(QWidget):
    """While a question is open it asks for the same room whatever it says, so nothing above moves.

    `go_on` is called by the button under the feedback.
    """

    def __init__(self, go_on: Callable[[], None]) -> None:
        super().__init__()
        self.problem = Caption(2, role="problem", letters=110)
        self.text = FittedText("Feedback")
        self.text.size_changed.connect(self._fit, Qt.ConnectionType.QueuedConnection)
        self.onward = button(go_on, "Next", primary=True, wide=True)
        self._is_final = False
        self.setLayout(column(self.problem, (self.text, 1000), self.onward, STRETCH))
        self.setContentsMargins(0, GAP // 2, 0, 0)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self.setMinimumHeight(em(self, 4))

    def show_html(self, html: str, is_final: bool) -> None:
        """Show feedback from its start. A final one leaves the room that it does not need."""
        self._is_final = is_final
        self.text.show_html(html)
        self.text.verticalScrollBar().setValue(0)
        self.text.setVisible(bool(html))
        self._fit()

    def _fit(self) -> None:
        text = 0 if self.text.isHidden() else self.text.maximumHeight()
        needed = max(text + self.onward.sizeHint().height() + 2 * GAP, self.minimumHeight())
        self.setMaximumHeight(min(needed, _UNLIMITED) if self._is_final else _UNLIMITED)
