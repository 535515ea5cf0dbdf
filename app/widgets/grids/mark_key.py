"""The key under a grid, which always matches how that grid shows its cells and marks."""

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.layout import STRETCH, row
from hebbpad.app.widgets.base.snapshot import is_being_pictured
from hebbpad.app.widgets.base.text import draw_fitted
from hebbpad.app.widgets.base.theme import colors
from hebbpad.app.widgets.controls.fields import Switch
from hebbpad.app.widgets.grids.cells import paint_mark, paint_tint
from hebbpad.app.widgets.grids.pattern_grid import PatternGrid


@guarded
class _Key(QWidget):
    """One line of small samples, each with its word."""

    def __init__(self, words: dict[str, str]) -> None:
        super().__init__()
        self._words = words
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        # As high as a caption, so that the grids above line up in any font.
        return QSize(0, self.fontMetrics().lineSpacing() + 2)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def _paint_sample(self, painter: QPainter, box: QRectF, kind: str) -> None:
        raise NotImplementedError

    def _paint_entries(self, start: int = 0) -> None:
        """Paint them in the middle, but no further left than `start`."""
        side = self.height() - 2
        widths = self._entry_widths(self.width() - start, side)
        x = max(start, (self.width() - sum(widths)) // 2)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for (kind, word), width in zip(self._words.items(), widths, strict=True):
                box = QRectF(x + 0.5, 1.5, side - 1, side - 1)
                painter.fillRect(box, QColor(colors().paper))
                self._paint_sample(painter, box, kind)
                painter.setPen(QColor(colors().muted))
                painter.drawRect(box)
                words = QRect(x + side + 3, 0, width - side - 4, self.height())
                draw_fitted(painter, words, Qt.AlignmentFlag.AlignVCenter, word)
                x += width

    def _entry_widths(self, room: int, side: int) -> list[int]:
        """Return the width of each sample with its word. The words are squeezed to fit `room`."""
        sample = side + 6
        words = [self.fontMetrics().horizontalAdvance(word) + 2 for word in self._words.values()]
        squeeze = min((room - len(words) * sample) / sum(words), 1)
        return [sample + int(squeeze * word) for word in words]


@guarded
class ValueKey(_Key):
    """Says which number a dark cell stands for, and which a white one."""

    def __init__(self) -> None:
        super().__init__({"dark": "is +1  ", "white": "is −1"})
        self.setAccessibleName("A dark cell is +1, and a white cell is −1")

    def paintEvent(self, event: QPaintEvent) -> None:
        self._paint_entries()

    def _paint_sample(self, painter: QPainter, box: QRectF, kind: str) -> None:
        if kind == "dark":
            painter.fillRect(box, QColor(colors().ink))


@guarded
class MarkKey(_Key):
    """Each kind of mark with its word. Where cells are too small for marks, it offers tints.

    words: the word for each kind of mark that `grid` shows.
    tinted: whether the tints are on at first.
    """

    def __init__(self, grid: PatternGrid, words: dict[str, str], tinted: bool) -> None:
        super().__init__(words)
        self._grid = grid
        self.hint = ""
        self._is_hint_urgent = False
        self._first_word = next(iter(words.values()))
        self._switch = Switch("Tint", f"Tint these cells: {', '.join(words.values())}")
        self._switch.setAccessibleName(f"Tint the {grid.accessibleName().lower()}")
        self._switch.toggled.connect(self._follow_grid)
        self.setLayout(row(self._switch, STRETCH))
        grid.refitted.connect(self._follow_grid)
        self._switch.setChecked(tinted)

    def show_words(self, words: dict[str, str]) -> None:
        """Explain these kinds of mark, in place of the present ones."""
        if words != self._words:
            self._words = words
            self.update()

    def show_hint(self, hint: str, is_urgent: bool = False) -> None:
        """Say how to work the grid. It stands in place of the marks, but not in a saved picture."""
        if (hint, is_urgent) != (self.hint, self._is_hint_urgent):
            self.hint = hint
            self._is_hint_urgent = is_urgent
            self.update()

    def _follow_grid(self) -> None:
        self._grid.tinted = self._switch.isChecked()
        self._switch.setVisible(not self._grid.has_room_for_marks)
        self._switch.setText("Tint" if self._grid.tinted else f"Tint {self._first_word}")
        self._grid.update()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        marks = self._grid.has_room_for_marks
        if marks and self.hint and not is_being_pictured(self):
            self._paint_hint()
        elif self._words and (marks or self._grid.tinted):
            # Where there are tints, their switch stands at the left.
            self._paint_entries(0 if marks else self._switch.sizeHint().width() + 4)

    def _paint_hint(self) -> None:
        with QPainter(self) as painter:
            font = self.font()
            font.setBold(self._is_hint_urgent)
            painter.setFont(font)
            painter.setPen(QColor(colors().accent if self._is_hint_urgent else colors().muted))
            draw_fitted(painter, self.rect(), Qt.AlignmentFlag.AlignCenter, self.hint)

    def _paint_sample(self, painter: QPainter, box: QRectF, kind: str) -> None:
        paint = paint_mark if self._grid.has_room_for_marks else paint_tint
        paint(painter, box, kind)
