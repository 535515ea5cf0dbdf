"""The Working card: the calculation as it is done on paper, revealed one step at a time."""

from collections.abc import Sequence
from itertools import chain

from PySide6.QtWidgets import QWidget

from hebbpad.app.pages.associator.fitted_text import FittedText
from hebbpad.app.pages.associator.typesetting import Block
from hebbpad.app.widgets.base.layout import STRETCH, column
from hebbpad.app.widgets.base.theme import em
from hebbpad.app.widgets.cards.card import Card, Extras
from hebbpad.app.widgets.cards.playback_bar import PlaybackBar
from hebbpad.app.widgets.cards.spoiler import Spoiler, SpoilerBox


class WorkingCard(Card):
    """Its `text` is shown while the `fold` is open, as far as the `playback_bar` has come."""

    def __init__(self, page: QWidget) -> None:
        self.fold = Extras("Show the Working", "working", page)
        self.playback_bar = PlaybackBar("the working")
        self.playback_bar.setMaximumWidth(em(page, 11))
        opener = self.fold.fold_button("Working")
        opener.setAccessibleName("Working: show or hide")
        super().__init__(
            "Working", opener, STRETCH, self.fold.showing(self.playback_bar), titled=False
        )
        self.playback_bar.reset(0)
        self._steps: Sequence[list[Block]] = ()
        self.text = FittedText("Working")
        hidden = SpoilerBox(self.text, Spoiler.OUTCOME | Spoiler.WEIGHTS)
        self.add((self.fold.showing(column(hidden)), 1))
        self.playback_bar.moved.connect(self._reveal)

    def show_steps(self, steps: Sequence[list[Block]]) -> None:
        """Show a new working. If only some steps were revealed, no more of the new one are."""
        bar = self.playback_bar
        revealed = bar.position if bar.position < bar.last else None
        self._steps = steps
        bar.reset(len(steps))
        if revealed is not None:
            bar.rewind()
            bar.step(revealed)
        self._show_revealed()

    def reveal_all(self) -> None:
        """Show every step."""
        self.playback_bar.reset(len(self._steps))
        self._show_revealed()

    def _show_revealed(self) -> None:
        self.text.show_blocks(list(chain(*self._steps[: self.playback_bar.position])))

    def _reveal(self) -> None:
        self._show_revealed()
        scroll_bar = self.text.verticalScrollBar()
        scroll_bar.setValue(scroll_bar.maximum())
