"""The stored patterns, each with its share of the vote."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.text import draw_fitted
from hebbpad.app.widgets.base.theme import colors, em
from hebbpad.app.widgets.grids.cells import paint_thumbnail
from hebbpad.core.base.arrays import Cells, Floats, Mask
from hebbpad.core.base.grids import PatternSet
from hebbpad.core.base.numbers import percent_text
from hebbpad.core.memory.diagnosis import largest_terms

_MOST_SHOWN = 12


@guarded
class VoteView(QWidget):
    """Patterns with bars for their shares of the vote.

    Of many patterns it shows those with the most votes, still in their own order.
    """

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Votes")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(120, 80)
        self.rows: list[tuple[str, Cells, float]] = []

    def show_votes(self, patterns: PatternSet, shares: Floats, against: Mask) -> None:
        """Show the patterns with their `shares` (P,), which add up to 1.

        One that votes `against` itself is shown as its inverse.
        """
        shown, _ = largest_terms(shares, _MOST_SHOWN)
        self.rows = []
        for index in shown:
            name = patterns.names[index]
            grid = patterns.grids[index]
            if against[index]:
                name = f"inverse {name}"
                grid = -grid
            self.rows.append((name, grid, float(shares[index])))
        self.setAccessibleDescription(
            ", ".join(f"{name}: {percent_text(share)}" for name, _, share in self.rows)
        )
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        height = min(self.height() // max(len(self.rows), 1), em(self, 4))
        largest = max((share for _, _, share in self.rows), default=0)
        names_are_short = all(len(name) < 3 for name, _, _ in self.rows)
        name_width = em(self, 1.5 if names_are_short else 4.2)
        number_width = self.fontMetrics().horizontalAdvance(">99.9 %") + 2
        bar_left = height + name_width + 8
        bar_room = max(self.width() - bar_left - number_width - 5, 0)
        inset = height // 5
        middle = Qt.AlignmentFlag.AlignVCenter
        with QPainter(self) as painter:
            for place, (name, grid, share) in enumerate(self.rows):
                top = place * height + 2
                tall = height - 4
                paint_thumbnail(painter, QRect(0, top, height, tall), grid)
                painter.setPen(QColor(colors().text))
                draw_fitted(painter, QRect(height + 4, top, name_width, tall), middle, name)
                length = max(round(share * bar_room), 1)
                bar = QRect(bar_left, top + inset, length, tall - 2 * inset)
                color = colors().accent if share == largest else colors().faint
                painter.fillRect(bar, QColor(color))
                number_box = QRect(bar.right() + 5, top, number_width, tall)
                draw_fitted(painter, number_box, middle, percent_text(share))
