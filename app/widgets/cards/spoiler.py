"""Hiding what would give an answer away."""

from enum import Flag, auto

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QSizePolicy, QStackedWidget, QWidget

from hebbpad.app.widgets.base.layout import holding
from hebbpad.app.widgets.base.text import label

HIDDEN_WORDS = "Hidden for now"


class Spoiler(Flag):
    """What a question may keep from view until it is answered."""

    NOTHING = 0
    OUTCOME = auto()
    WEIGHTS = auto()


class SpoilerBox(QStackedWidget):
    """Holds `content`, and shows `words` in its place while its `spoiler` is hidden."""

    def __init__(
        self,
        content: QWidget | QLayout,
        spoiler: Spoiler = Spoiler.OUTCOME,
        words: str = HIDDEN_WORDS,
    ) -> None:
        super().__init__()
        self.spoiler = spoiler
        self._words = words
        self.addWidget(content if isinstance(content, QWidget) else holding(content))

    @property
    def hides_content(self) -> bool:
        """Whether the words stand in the content's place."""
        return self.currentIndex() == 1

    def hide_spoilers(self, spoilers: Spoiler) -> None:
        """Hide the content if its spoiler is among `spoilers`, and otherwise show it."""
        is_hidden = bool(spoilers & self.spoiler)
        if is_hidden and self.count() == 1:
            stand_in = label(self._words, "spoiler", wrap=True)
            stand_in.setAlignment(Qt.AlignmentFlag.AlignCenter)
            stand_in.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            self.addWidget(stand_in)
        self.setCurrentIndex(1 if is_hidden else 0)
