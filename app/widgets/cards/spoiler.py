"""A cover for what would give an answer away."""

from enum import Flag, auto

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QSizePolicy, QStackedWidget, QWidget

from hebbpad.app.widgets.base.layout import holding
from hebbpad.app.widgets.base.text import label


class Secret(Flag):
    """What a question may keep from view until it is answered."""

    NOTHING = 0
    OUTCOME = auto()
    WEIGHTS = auto()


class Curtain(QStackedWidget):
    """Holds `content`, and shows `words` in its place while its `secret` is kept."""

    def __init__(
        self, content: QWidget | QLayout, secret: Secret = Secret.OUTCOME, words: str = "?"
    ) -> None:
        super().__init__()
        self.secret = secret
        self._words = words
        self.addWidget(content if isinstance(content, QWidget) else holding(content))

    def keep(self, secrets: Secret) -> None:
        """Cover the content if its secret is among `secrets`, and otherwise uncover it."""
        covered = bool(secrets & self.secret)
        if covered and self.count() == 1:
            cover = label(self._words, "curtain", wrap=True)
            cover.setAlignment(Qt.AlignmentFlag.AlignCenter)
            cover.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            self.addWidget(cover)
        self.setCurrentIndex(1 if covered else 0)
