"""A short sum as bars under one another, each with its name and its value."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from hebbpad.app.model.memory.terms import Term
from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.text import draw_fitted
from hebbpad.app.widgets.base.theme import colors, em
from hebbpad.core.display.views.heatmap import NEGATIVE_COLOR, POSITIVE_COLOR

_THINNEST = 3
_PALE = 0.35
_MIDDLE = Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | _MIDDLE


@guarded
class TermBars(QWidget):
    """Bars to the right push the cell dark, and those to the left push it white."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.bars: Sequence[Term] = ()
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def minimumSizeHint(self) -> QSize:
        return QSize(em(self, 8), em(self, 4))

    def show_terms(self, terms: Sequence[Term]) -> None:
        """Show these terms in place of the present ones."""
        if terms != self.bars:
            self.bars = terms
            texts = (f"{term.name}: {term.text}" for term in terms)
            self.setAccessibleDescription(", ".join(texts))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.bars:
            return
        height = min(self.height() // len(self.bars), em(self, 2.2))
        top = (self.height() - height * len(self.bars)) // 2
        with QPainter(self) as painter:
            for number, term in enumerate(self.bars):
                self._paint_term(
                    painter, term, QRect(0, top + number * height, self.width(), height)
                )

    def _paint_term(self, painter: QPainter, term: Term, line: QRect) -> None:
        """The words stand on a thin bar, or in a pale one if the line is too low for both."""
        thickness = min(line.height() - em(self, 1) - 2, em(self, 0.5))
        if thickness >= _THINNEST:
            words = line.adjusted(0, 0, 0, -thickness - 2)
            track = QRectF(line.left(), words.bottom() + 1, line.width(), thickness)
        else:
            words = line
            track = QRectF(line.adjusted(0, 1, 0, -1))
            painter.setOpacity(_PALE)
        self._paint_bar(painter, term, track)
        painter.setOpacity(1)
        self._paint_words(painter, term, words)

    def _paint_bar(self, painter: QPainter, term: Term, track: QRectF) -> None:
        reach = max(abs(each.value) for each in self.bars) or 1
        half = track.width() / 2
        painter.fillRect(track, QColor(colors().window))
        bar = QRectF(half, track.top(), half * term.value / reach, track.height()).normalized()
        painter.fillRect(bar, QColor(POSITIVE_COLOR if term.value > 0 else NEGATIVE_COLOR))
        zero = QRectF(half - 0.5, track.top() - 1, 1, track.height() + 2)
        painter.fillRect(zero, QColor(colors().muted))

    def _paint_words(self, painter: QPainter, term: Term, box: QRect) -> None:
        theme = colors()
        font = self.font()
        font.setBold(term.is_total)
        painter.setFont(font)
        value = term.text
        painter.setPen(QColor(theme.text))
        painter.drawText(box, _RIGHT, value)
        painter.setPen(QColor(theme.text if term.is_total else theme.muted))
        room = box.adjusted(0, 0, -painter.fontMetrics().horizontalAdvance(value) - 6, 0)
        draw_fitted(painter, room, _MIDDLE, term.name)
