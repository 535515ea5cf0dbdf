"""A few choices as buttons under one another. A choice may be a whole sentence."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, QSize, Qt, Signal
from PySide6.QtWidgets import QButtonGroup, QRadioButton, QSizePolicy, QStyle, QWidget

from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.layout import GAP, column, row
from hebbpad.app.widgets.base.text import label


@guarded
class _ChoiceButton(QRadioButton):
    """Qt's own text on a button never wraps, so this one has a label inside it."""

    def __init__(self, words: str) -> None:
        super().__init__()
        self.words = words
        self.setAccessibleName(words)
        self._label = label(words, wrap=True)
        self._label.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._layout = row(self._label)
        dot = self.style().pixelMetric(QStyle.PixelMetric.PM_ExclusiveIndicatorWidth)
        self._layout.setContentsMargins(dot + 2 * GAP, GAP // 2, GAP, GAP // 2)
        self.setLayout(self._layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Minimum)

    def sizeHint(self) -> QSize:
        return self._layout.minimumSize()

    def minimumSizeHint(self) -> QSize:
        return self._layout.minimumSize()

    def hitButton(self, position: QPoint) -> bool:
        return self.rect().contains(position)


class ChoiceButtons(QWidget):
    """Emits `edited()` when the user chooses."""

    edited = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._group = QButtonGroup(self)
        self._group.buttonClicked.connect(self.edited)
        self._buttons: list[_ChoiceButton] = []
        self._layout = column()
        self.setLayout(self._layout)

    @property
    def chosen(self) -> str:
        """The words of the choice that is made, or nothing."""
        return next((each.words for each in self._buttons if each.isChecked()), "")

    def set_options(self, options: Sequence[str]) -> None:
        """Offer these choices, with none of them made."""
        for old in self._buttons:
            self._group.removeButton(old)
            old.hide()
            old.deleteLater()
        self._buttons = [_ChoiceButton(str(words)) for words in options]
        for new in self._buttons:
            self._group.addButton(new)
            self._layout.addWidget(new)
        self.setFocusProxy(self._buttons[0])

    def lock(self, locked: bool) -> None:
        """Let no other choice be made. The one that is made stays easy to read."""
        for each in self._buttons:
            each.setEnabled(each.isChecked() or not locked)

    def show_value(self, words: str) -> None:
        """Show this choice as made, if it is among the options."""
        for each in self._buttons:
            if each.words == words:
                each.setChecked(True)
                self.setFocusProxy(each)
