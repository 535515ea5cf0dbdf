"""Where a student gives an answer: by typing, writing, choosing, or painting a grid."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.layout import column
from hebbpad.app.widgets.base.text import named
from hebbpad.app.widgets.base.theme import em
from hebbpad.app.widgets.controls.choice_buttons import ChoiceButtons
from hebbpad.app.widgets.controls.fields import Choice
from hebbpad.app.widgets.grids.pattern_grid import GridHolder, PatternGrid, Stroke
from hebbpad.core.base.arrays import Cells, from_dark
from hebbpad.core.base.grids import Position, to_art
from hebbpad.core.display.views.picture import Picture

_LONGEST_LINE = 4000
_MOST_BUTTONS = 6
_GRID_PIXELS = 130


@guarded
class AnswerBox(QWidget):
    """Emits `edited()` for each change that the student makes, and `entered()` for Return."""

    edited = Signal()
    entered = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._line = QLineEdit(maxLength=_LONGEST_LINE)
        named(self._line, "Your answer")
        self._line.setAcceptDrops(False)
        self._line.textEdited.connect(self.edited)

        self._writing = QPlainTextEdit(tabChangesFocus=True, placeholderText="In your own words")
        named(self._writing, "Your written answer")
        self._writing.setAcceptDrops(False)
        self._writing.setMinimumHeight(em(self, 8))
        self._writing.textChanged.connect(self.edited)

        self._buttons = ChoiceButtons("Your choice")
        self._buttons.edited.connect(self.edited)
        self._list = Choice("Your choice", ())
        self._list.setPlaceholderText("Choose…")
        self._list.edited.connect(self.edited)

        self._grid = PatternGrid("Your drawing", "Click or drag to paint your answer")
        self._grid.stroked.connect(self._paint)
        self._holder = GridHolder(self._grid, _GRID_PIXELS)
        # A larger grid would leave no room for the question and its feedback.
        self._holder.setMaximumHeight(max(em(self, 9), _GRID_PIXELS))
        self._holder.setFocusProxy(self._grid)

        self._parts = (self._line, self._writing, self._buttons, self._list, self._holder)
        self._shown: QWidget | None = None
        self.setLayout(column(*self._parts))
        self.ask_nothing()

    def ask_nothing(self) -> None:
        """Show no place for an answer."""
        self._show(None)

    def ask_text(self, placeholder: str, given: str) -> None:
        """Show one line to type in, holding the answer that was `given` before."""
        self._line.setPlaceholderText(placeholder)
        self._line.setText(given)
        self._show(self._line)

    def ask_writing(self, given: str) -> None:
        """Show a box for a few sentences."""
        with QSignalBlocker(self._writing):
            self._writing.setPlainText(given)
        self._show(self._writing)

    def ask_choice(self, choices: Sequence[str], given: str) -> None:
        """Show a button for each choice, or a list if they are many."""
        chooser = self._buttons if len(choices) <= _MOST_BUTTONS else self._list
        chooser.set_options(choices)
        chooser.show_value(given)
        self._show(chooser)

    def ask_grid(self, start: Cells) -> None:
        """Show a grid to paint, beginning with these cells."""
        self._grid.show_picture(Picture(start))
        self._show(self._holder)

    def lock(self, locked: bool) -> None:
        """Let the answer that is shown be read but not changed."""
        self._line.setReadOnly(locked)
        self._writing.setReadOnly(locked)
        self._buttons.lock(locked)
        for part in (self._list, self._grid):
            part.setEnabled(not locked)

    @property
    def answer(self) -> str:
        """The answer as text, which is empty if there is none. A grid is given as art."""
        if self._shown is self._holder:
            return to_art(self._grid.picture.values > 0)
        if self._shown is self._buttons:
            return self._buttons.chosen
        if self._shown is self._list:
            return self._list.currentText()
        if self._shown is self._writing:
            return self._writing.toPlainText().strip()
        return self._line.text().strip()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # The line passes Return on to here, so its own signal would enter one answer twice.
        is_return = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_return and self._shown in (self._line, self._buttons, self._list):
            if not event.isAutoRepeat():
                self.entered.emit()
        else:
            super().keyPressEvent(event)

    def _show(self, shown: QWidget | None) -> None:
        self._shown = shown
        self.setFocusProxy(shown)  # type: ignore[arg-type]
        for part in self._parts:
            part.setVisible(part is shown)

    def _paint(self, stroke: Stroke, cells: list[Position]) -> None:
        dark = self._grid.picture.values > 0
        rows, cols = np.transpose([stroke.start, *cells])
        dark[rows, cols] = stroke.paints_dark(dark)
        self._grid.show_picture(Picture(from_dark(dark)))
        self.edited.emit()
