"""Labels and captions. They show a user's text as it is, never as markup."""

import math
from html import escape
from typing import TypeVar

from PySide6.QtCore import QEvent, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QLabel, QSizePolicy, QTextBrowser, QWidget

from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.snapshot import is_being_pictured
from hebbpad.app.widgets.base.theme import TYPE_SCALE, colors

_NARROWEST = 200
_SHARES = (1, 0.92, 0.84, 0.76, 0.68)
_PROSE = "The cue overlaps the first pattern by +16, and the rest by less. "
_CLASSES = """
.good {{ color: {theme.good} }}
.bad {{ color: {theme.bad} }}
.accent {{ color: {theme.accent} }}
.muted {{ color: {theme.muted} }}
.tint {{ background-color: {theme.tint} }}
"""
_Widget = TypeVar("_Widget", bound=QWidget)


def sentence(text: object) -> str:
    """Return a message from `core` with a capital and a full stop."""
    words = str(text)
    if words and not words.endswith("."):
        words += "."
    return words[:1].upper() + words[1:]


def plain_tip(text: str) -> str:
    """Return a tooltip that shows `text` as it is, where Qt would guess at markup."""
    return f"<qt>{escape(text)}</qt>"


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """Return a label of plain text. The style sheet gives each `role` its look."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("role", role)
    return made


def as_hint(widget: _Widget) -> _Widget:
    """Mark a widget that only says how to work the window, so that pictures leave it out."""
    widget.setProperty("hint", True)
    return widget


def named(widget: QWidget, name: str, tip: str = "") -> None:
    """Give a control its accessible name, and as its tooltip `tip` or else that name."""
    widget.setAccessibleName(name)
    widget.setToolTip(tip or name)


def draw_fitted(painter: QPainter, box: QRect, flags: int, text: str, scale: float = 1) -> None:
    """Draw `text` in `box`, at `scale` times the painter's size or as much smaller as it needs.

    Only text that is too long even then, such as a user's endless name, is cut.
    """
    if scale == 1 and _fits_unwrapped(painter, box, text):
        painter.drawText(box, flags, text)
        return
    usual = QFont(painter.font())
    if shrink_to_fit(painter, box, flags, text, scale) is None:
        text = _cut_to_fit(painter, box, flags, text)
    painter.drawText(box, flags, text)
    painter.setFont(usual)


def shrink_to_fit(
    painter: QPainter, box: QRect, flags: int, text: str, scale: float
) -> float | None:
    """Give the painter the largest font in which `text` fits, and return its share of `scale`.

    If none fits, the font is the smallest that can be read, and None is returned.
    """
    font = QFont(painter.font())
    full_size = font.pointSizeF() * scale
    for share in _SHARES:
        font.setPointSizeF(full_size * share)
        painter.setFont(font)
        needed = painter.boundingRect(box, flags, text)
        if needed.width() <= box.width() and needed.height() <= box.height():
            return share
    return None


def _fits_unwrapped(painter: QPainter, box: QRect, text: str) -> bool:
    metrics = painter.fontMetrics()
    lines = text.split("\n")
    if len(lines) > 1 and len(lines) * metrics.lineSpacing() > box.height():
        return False
    return max(map(metrics.horizontalAdvance, lines)) <= box.width()


def _cut_to_fit(painter: QPainter, box: QRect, flags: int, text: str) -> str:
    metrics = painter.fontMetrics()
    lines = box.height() // metrics.lineSpacing() if flags & Qt.TextFlag.TextWordWrap else 1
    # Wrapped lines are not filled to their ends.
    length = int(box.width() * max(0.85 * lines, 1))
    return metrics.elidedText(text, Qt.TextElideMode.ElideRight, length)


@guarded
class Caption(QLabel):
    """Plain text in a fixed number of lines, so that changing it never moves the layout.

    With `letters`, it takes more lines wherever it is too narrow for a text of that length.
    With `as_wide_as`, its width is that of this text.
    """

    def __init__(
        self,
        lines: int = 1,
        role: str = "muted",
        align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft,
        letters: int = 0,
        as_wide_as: str = "",
    ) -> None:
        super().__init__()
        self.setProperty("role", role)
        self._lines = lines
        self._fewest_lines = lines
        self._letters = letters
        self._as_wide_as = as_wide_as
        self._align = align
        self._text = ""
        self._text_in_pictures = ""
        self._color = ""
        self._scale = TYPE_SCALE.get(role, 1)
        # With no description at all, Qt would give a screen reader the tooltip's markup.
        self.setAccessibleDescription(" ")
        across = QSizePolicy.Policy.Fixed if as_wide_as else QSizePolicy.Policy.Ignored
        self.setSizePolicy(across, QSizePolicy.Policy.Fixed)

    def text(self) -> str:
        """Return the text. It is kept here, since QLabel would lay itself out for it."""
        return self._text

    def setText(self, text: str, color: str = "", hint: str = "") -> None:
        """Show `text`. `color` names one of the theme's, in place of the role's own.

        A `hint` at how to work the window follows the text, but not in a saved picture.
        """
        self._text_in_pictures = text
        text = f"{text} {hint}".strip() if hint else text
        if (text, color) != (self._text, self._color):
            self._text = text
            self._color = color
            self.setAccessibleName(text)
            self.setToolTip(plain_tip(text) if text else "")
            self.update()

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        height = round(metrics.lineSpacing() * self._lines * self._scale) + 2
        return QSize(metrics.horizontalAdvance(self._as_wide_as), height)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        length = self._letters * self.fontMetrics().horizontalAdvance(_PROSE) / len(_PROSE)
        room = max(self.width(), _NARROWEST) / self._scale
        lines = max(self._fewest_lines, math.ceil(length / room))
        if lines != self._lines:
            self._lines = lines
            self.updateGeometry()

    def paintEvent(self, event: QPaintEvent) -> None:
        flags = self._align | (
            Qt.AlignmentFlag.AlignVCenter if self._lines == 1 else Qt.TextFlag.TextWordWrap
        )
        with QPainter(self) as painter:
            if self._color:
                painter.setPen(QColor(getattr(colors(), self._color)))
            text = self._text_in_pictures if is_being_pictured(self) else self._text
            draw_fitted(painter, self.rect(), flags, text, self._scale)


@guarded
class RichText(QTextBrowser):
    """Typeset text on a card. It keeps its scroll position when the text changes.

    The classes `good`, `bad`, `accent`, `muted` and `tint` give colours that follow the theme.
    """

    def __init__(self, name: str) -> None:
        self._html = ""
        super().__init__()
        self.setAccessibleName(name)
        self.setOpenLinks(False)
        # With a caret, the arrow keys have a screen reader say the text line by line.
        by_keyboard = Qt.TextInteractionFlag.TextSelectableByKeyboard
        self.setTextInteractionFlags(self.textInteractionFlags() | by_keyboard)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.viewport().setAutoFillBackground(False)
        self.document().setDocumentMargin(0)

    def show_html(self, html: str) -> None:
        """Show `html`, scrolled as far as the old text was."""
        self._html = html
        position = self.verticalScrollBar().value()
        self.document().setDefaultStyleSheet(_CLASSES.format(theme=colors()))
        self.setHtml(html)
        self.verticalScrollBar().setValue(position)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        # Qt gives a text its colours once, as it reads the HTML.
        if event.type() == QEvent.Type.PaletteChange and self._html:
            self.show_html(self._html)
