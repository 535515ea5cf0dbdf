"""The patterns of an experiment, as a row of thumbnails."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.theme import colors, em
from hebbpad.app.widgets.grids.cells import paint_thumbnail
from hebbpad.core.base.grids import PatternSet
from hebbpad.core.base.reprs import abridged


@guarded
class PatternStrip(QWidget):
    """Shows as many patterns as fit, in the order in which they are stored, and counts the rest."""

    def __init__(self) -> None:
        super().__init__()
        self._patterns: PatternSet | None = None
        self.setAccessibleName("Patterns of the experiment")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_patterns(self, patterns: PatternSet | None) -> None:
        """Show these patterns, or none."""
        self._patterns = patterns
        self.setAccessibleDescription(abridged(patterns.names) if patterns else "None")
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, em(self, 2.2))

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._patterns:
            return
        side = self.height()
        count = len(self._patterns)
        places = self.width() // side
        shown = count if count <= places else max(places - 2, 0)
        with QPainter(self) as painter:
            for place, grid in enumerate(self._patterns.grids[:shown]):
                paint_thumbnail(painter, QRect(place * side + 1, 1, side - 2, side - 2), grid)
            if shown < count:
                painter.setPen(QColor(colors().muted))
                rest = self.rect().adjusted(shown * side + 4, 0, 0, 0)
                painter.drawText(rest, Qt.AlignmentFlag.AlignVCenter, f"+ {count - shown:,}")
