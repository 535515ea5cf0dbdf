"""The Basins card: the map between two patterns, the recall's path, and a state from the map."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLayout, QStackedWidget, QWidget

from hebbpad.app.model.landscape.landscape import DrawnBasins, choose_pair, cue_from_map, follow_cue
from hebbpad.app.model.landscape.recall_path import RecallPath
from hebbpad.app.state.bindings import Bindings
from hebbpad.app.widgets.base.accessibility import describe
from hebbpad.app.widgets.base.layout import GAP, column, holding, row
from hebbpad.app.widgets.base.text import Caption, as_hint, label
from hebbpad.app.widgets.base.theme import em
from hebbpad.app.widgets.cards.card import Card, Extras
from hebbpad.app.widgets.cards.playback_bar import PlaybackBar
from hebbpad.app.widgets.cards.spoiler import SpoilerBox
from hebbpad.app.widgets.charts.basin_plot import BasinPlot
from hebbpad.app.widgets.charts.color_key import ColorKey
from hebbpad.app.widgets.charts.plot import NUMBERS_HINT
from hebbpad.app.widgets.controls.buttons import button
from hebbpad.app.widgets.controls.commands import command
from hebbpad.app.widgets.controls.fields import Choice
from hebbpad.app.widgets.grids.pattern_grid import GridHolder, PatternGrid
from hebbpad.core.base.arrays import Cells
from hebbpad.core.base.grids import Position
from hebbpad.core.display.views.basin_view import BasinView
from hebbpad.core.display.views.picture import Picture
from hebbpad.core.landscape.basin_map import BasinMap
from hebbpad.core.memory.spec import Mode

_HINT = "Click the map to try another cue."
_KEYS = f"Move with the arrows to see a state, and press space to make it the cue. {NUMBERS_HINT}"


class BasinsCard(Card):
    """The map of basins, on which a click chooses the cue."""

    def __init__(self, bindings: Bindings, stepping: Sequence[QAction]) -> None:
        self._pair = (
            Choice("First pattern", (), "The pattern at the map's lower left"),
            Choice("Second pattern", (), "The pattern at the map's lower right"),
        )
        self.state = Caption()
        super().__init__("Basins", (self.state, 1))
        self.heading.setContentsMargins(0, 0, GAP, 0)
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
        self.reading = Caption(3, letters=150)
        self.caveat = label(role="muted", wrap=True)
        self._key = ColorKey("Ends at")
        self._contours = Extras("Energy &Contours", "contours", self)
        self._contours.toggled.connect(self.view.show_contours)
        self.view.show_contours(self._contours.isChecked())
        self._follow = command(
            self,
            "&Follow the Cue",
            lambda: self._document.edit("Map", follow_cue),
            tip="Draw the map between the cue's pattern and the one where recall ends",
        )
        self._map = self._laid_out_map()
        self._empty = label(role="muted", wrap=True)
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._views = QStackedWidget()
        self._views.addWidget(self._empty)
        self._views.addWidget(self._map)
        more = Extras("More &Controls", "map", self)
        controls = as_hint(more.showing(self._laid_out_controls(bindings)))
        self.add((SpoilerBox(self._views), 1), more.fold_button("More controls"), controls)
        self.offer(stepping, [self._contours, self._follow])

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
        self.state.setText("where most cues end")
        samples = drawn_basins.basins.samples
        self._key.setToolTip(f"At each place on the map, {samples} random states were recalled.")
        self._show_map(drawn_basins.basins, drawn_basins.basin_view)
        self._show_state(self.view.place)

    def show_recall_path(self, recall_path: RecallPath | None) -> None:
        """Show this path on the map, or with None no path."""
        if recall_path is not self.recall_path:
            self.recall_path = recall_path
            self.playback_bar.reset(len(recall_path.places) - 1 if recall_path else 0)
            self._show_path()

    def show_caveat(self, words: str) -> None:
        """Say how the map departs from the pad's own recall, or with no `words` nothing."""
        self.caveat.setText(words)
        self.caveat.setVisible(bool(words))

    def _laid_out_map(self) -> QWidget:
        """The map over its key, and under those one state with its end."""
        start, end = (GridHolder(grid, least=40) for grid in self.grids)
        for holder in (start, end):
            holder.setFixedSize(em(self, 3), em(self, 3.4))
        state = row(start, label("→"), end, (self.reading, 1), gap=GAP - 2)
        return holding(column((self.view, 1), self._key, state, self.playback_bar, self.caveat))

    def _laid_out_controls(self, bindings: Bindings) -> QLayout:
        first, second = self._pair
        mode = bindings.setting("recall.mode")
        repetition = label("One step is repeated here until nothing changes.", "muted", wrap=True)
        bindings.watch(lambda pad: pad.recall.mode != Mode.STEP, repetition.setHidden)
        return column(
            row(label("Between"), (first, 1), label("and"), (second, 1)),
            row((mode, 1), button(self._contours, "Energy contours")),
            repetition,
        )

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
        if self.view.place:
            describe(self.view, words)
        elif self.view.basin_view:
            describe(self.view, f"{self.view.basin_view.description} {words} {_KEYS}")

    def _pick(self, place: Position) -> None:
        if self.drawn_basins:
            basins = self.drawn_basins.basins
            state = basins.spots[place[0]][place[1]].state
            self._document.edit("Choose Cue", cue_from_map, state, basins)
