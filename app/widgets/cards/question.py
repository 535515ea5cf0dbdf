"""What every page opens on: its question, the story of its example, and its live answer."""

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu, QWidget

from hebbpad.app.widgets.base.accessibility import announce
from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.layout import GAP, row
from hebbpad.app.widgets.base.text import Caption, label
from hebbpad.app.widgets.base.theme import em
from hebbpad.app.widgets.controls.buttons import menu_button

# An answer is announced once it has stood for so long, so that a drag announces only its last.
_SETTLED_MS = 400
# In lines of text.
_NARROWEST_STORY = 7


@guarded
class QuestionBar(QWidget):
    """The line at the top of a page. `examples_name` is the accessible name of its button."""

    def __init__(
        self, question: str, examples: QMenu | None = None, examples_name: str = "Examples"
    ) -> None:
        super().__init__()
        self.question = label(question, "question")
        self.example = label(role="heading")
        self.example.setIndent(3 * GAP)
        self.story = Caption(letters=70, align=Qt.AlignmentFlag.AlignVCenter)
        layout = row(self.question, self.example, (self.story, 1), gap=GAP)
        self._button = menu_button(examples, "Examples", examples_name) if examples else None
        if self._button:
            layout.addWidget(self._button)
        layout.setContentsMargins(GAP, 0, 0, 0)
        self.setLayout(layout)

    def show_story(self, name: str = "", story: str = "") -> None:
        """Show the name of the example that is open and its story, or with neither nothing."""
        self.example.setText(f"{name}." if name else "")
        self.story.setText(story)
        self._fit()

    def minimumSizeHint(self) -> QSize:
        """It wraps, sooner than make its page scroll sideways."""
        return QSize(0, super().minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        """Where the question and the example's name need the whole line, the story gives way."""
        labels = self.question, self.example
        words = sum(each.fontMetrics().horizontalAdvance(each.text()) for each in labels)
        button = self._button.sizeHint().width() if self._button else 0
        spare = self.width() - words - button - 7 * GAP
        for each in labels:
            each.setWordWrap(self.isVisible() and spare < 0)
        self.story.setHidden(self.isVisible() and spare < em(self, _NARROWEST_STORY))


class LiveAnswer(Caption):
    """The one sentence that answers a page's question. It has room for so many `letters`."""

    def __init__(
        self, letters: int = 110, align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft
    ) -> None:
        super().__init__(role="headline", letters=letters, align=align)
        # Older screen readers pass announcements over, so Tab reaches the answer too.
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._settled = QTimer(self, interval=_SETTLED_MS, singleShot=True)
        self._settled.timeout.connect(self._announce)

    def show_answer(self, sentence: str, color: str = "") -> None:
        """Show a finished answer, which a screen reader is told. `color` names the theme's."""
        if sentence != self.text():
            self._settled.start()
        self.setText(sentence, color)

    def show_progress(self, words: str) -> None:
        """Show words that only stand in while the answer is worked out or played."""
        self._settled.stop()
        self.setText(words, "muted")

    def _announce(self) -> None:
        # An answer that a lesson hides is not visible.
        if self.isVisible():
            announce(self, self.text())
