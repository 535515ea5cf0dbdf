"""The Basins card: the map between two patterns, the recall's path, and a state from the map."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QStackedWidget, QWidget

from hebbpad.app.model.landscape.landscape import DrawnBasins, choose_pair
from hebbpad.app.model.landscape.recall_path import RecallPath
from hebbpad.app.state.bindings import Bindings
from hebbpad.app.widgets.base.layout import GAP, column, holding, row
from hebbpad.app.widgets.base.text import Caption, label
from hebbpad.app.widgets.cards.card import Card
from hebbpad.app.widgets.cards.playback_bar import PlaybackBar
from hebbpad.app.widgets.cards.spoiler import SpoilerBox
from hebbpad.app.widgets.charts.basin_plot import BasinPlot
from hebbpad.app.widgets.charts.color_key import ColorKey
from hebbpad.app.widgets.controls.fields import Choice
from hebbpad.app.widgets.grids.pattern_grid import GridHolder, PatternGrid
from hebbpad.core.base.arrays import Cells
from hebbpad.core.base.grids import Position
from hebbpad.core.display.views.basin_view import BasinView
from hebbpad.core.display.views.picture import Picture
from hebbpad.core.landscape.basin_map import BasinMap

_MEANING = (
    "A basin is all the states that recall takes to one end, their attractor. "
    "Many states share each place: colours show where they end, and thin lines their mean energy."
)
_HINT = "Point at the map to see a state, and click to make it the cue."


class BasinsCard(Card):
    """Emits `picked(grid)` for a state that is to be the cue."""

    picked = Signal(object)

    def __init__(self, bindings: Bindings, stepping: Sequence[QAction]) -> None:
        self._pair = (
            Choice("First pattern", (), "The pattern at the map's lower left"),
            Choice("Second pattern", (), "The pattern at the map's lower right"),
        )
        first, second = self._pair
        self.state = Caption(align=Qt.AlignmentFlag.AlignRight)
        super().__init__(
            "Basins", label("between"), (first, 2), label("and"), (second, 2), (self.state, 3)
        )
        self._document = bindings.document
        self._names: tuple[str, ...] = ()
        self.drawn_basins: DrawnBasins | None = None
        self._preview: BasinMap | None = None
        self.recall_path: RecallPath | None = None
        for choice in self._pair:
            choice.edited.connect(self._choose)
            choice.setEnabled(False)
        self.view = BasinPlot("Basin map")
        self.view.pointed.connect(self._show_state)
        self.view.picked.connect(self._pick)
        self.playback_bar = PlaybackBar("the path")
        self.playback_bar.moved.connect(self._show_path)
        self.grids = PatternGrid("State on the map"), PatternGrid("Where it ends")
        self.reading = Caption(3, role="")
        self.caveat = Caption()
        self._key = ColorKey("Ends at")
        self._map = self._laid_out_map(bindings)
        self._empty = label(role="muted", wrap=True)
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._views = QStackedWidget()
        self._views.addWidget(self._empty)
        self._views.addWidget(self._map)
        self.add((SpoilerBox(self._views), 1))
        self.offer(stepping)

    def clear(self) -> None:
        """Take the old map out of view until there is a new one."""
        self.show_waiting()
        self._views.setCurrentWidget(self._empty)

    def show_waiting(self, problem: str = "") -> None:
        """Say that a new map is on its way, or the `problem` for which there is none.

        The old map stays in view until the new one is there, so that the two can be compared.
        """
        self.drawn_basins = None
        self._preview = None
        self.state.setText("" if problem else "Working…")
        self._empty.setText(problem or "Working…")
        if problem:
            self._views.setCurrentWidget(self._empty)
            self._show_pair((), (None, None))

    def show_preview(self, basins: BasinMap) -> None:
        """Show the rows of a map that are finished so far."""
        if basins is self._preview:
            return
        self.drawn_basins = None
        self._preview = basins
        self.state.setText(f"Working… {len(basins.spots)} of {len(basins.up)} rows")
        self._show_map(basins, basins.basin_view())
        unknown = np.zeros(basins.shape, np.int16)
        self._show(unknown, unknown, "The map fills in from the bottom.")

    def show_basins(self, drawn_basins: DrawnBasins) -> None:
        """Show this map, with its key and its two patterns."""
        if drawn_basins is self.drawn_basins:
            return
        self.drawn_basins = drawn_basins
        self._preview = None
        self.state.setText(f"{drawn_basins.basins.samples} states a place")
        self._show_map(drawn_basins.basins, drawn_basins.basin_view)
        self._show_state(self.view.place)

    def show_recall_path(self, recall_path: RecallPath | None) -> None:
        """Show this path on the map, or with None no path."""
        if recall_path is not self.recall_path:
            self.recall_path = recall_path
            self.playback_bar.reset(len(recall_path.places) - 1 if recall_path else 0)
            self._show_path()

    def _laid_out_map(self, bindings: Bindings) -> QWidget:
        """The map between its explanation and its key, and under those one state with its end."""
        meaning = Caption(2)
        meaning.setText(_MEANING)
        start, end = (GridHolder(grid, least=40) for grid in self.grids)
        controls = row((self.playback_bar, 3), (bindings.setting("recall.mode"), 2), gap=GAP)
        words = column(self.reading, controls)
        below = holding(row((start, 2), label("→"), (end, 2), (words, 11), gap=GAP))
        return holding(column(meaning, (self.view, 7), self._key, (below, 1), self.caveat))

    def _show_map(self, basins: BasinMap, basin_view: BasinView) -> None:
        self._show_pair(basins.names, basins.pair)
        self.view.show_basin_view(basin_view)
        self._key.show_entries(basin_view.key)
        self._views.setCurrentWidget(self._map)

    def _show_pair(self, names: tuple[str, ...], pair: tuple[int | None, int | None]) -> None:
        self._pair[1].setPlaceholderText("a stand-in" if names else "")
        for choice, index in zip(self._pair, pair, strict=True):
            if names != self._names:
                choice.set_options(dict(enumerate(names)))
            choice.show_value(index)
            choice.setEnabled(pair[1] is not None)
        self._names = names

    def _choose(self) -> None:
        first, second = (each.currentText() for each in self._pair)
        if self.drawn_basins and first == second:
            # Choosing the other end's pattern turns the map round.
            second, first = (self._names[index or 0] for index in self.drawn_basins.basins.pair)
        self._document.edit("Map", choose_pair, first, second)
        if self.drawn_basins:
            self._show_pair(self._names, self.drawn_basins.basins.pair)

    def _show_path(self) -> None:
        if self.recall_path:
            reached = self.playback_bar.position
            self.view.show_path(self.recall_path.places, reached, self.recall_path.end_label)
        else:
            self.view.show_path(np.zeros((0, 2)), 0, None)
        self._show_state(None if self.playback_bar.playing else self.view.place)

    def _show_state(self, place: Position | None) -> None:
        """Show the state at the `place` that is pointed at, or else the recall's present one."""
        recall_path = self.recall_path
        if place and self.drawn_basins:
            spot = self.drawn_basins.basins.spots[place[0]][place[1]]
            self._show(spot.state, spot.end, self.drawn_basins.basins.reading(*place))
        elif recall_path:
            now = self.playback_bar.position
            self._show(
                recall_path.grids[0], recall_path.grids[now], recall_path.sentences[now], _HINT
            )

    def _show(self, state: Cells, end: Cells, words: str, hint: str = "") -> None:
        for grid, cells in zip(self.grids, (state, end), strict=True):
            grid.show_picture(Picture(cells))
        self.reading.setText(words, "", hint)

    def _pick(self, place: Position) -> None:
        if self.drawn_basins:
            self.picked.emit(self.drawn_basins.basins.spots[place[0]][place[1]].state)
