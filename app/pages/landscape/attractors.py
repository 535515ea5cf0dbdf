"""The Attractors card: the page's answer, over pictures of what was stored and what was not."""

from functools import partial

from PySide6.QtCore import QModelIndex, Qt, Signal, SignalInstance
from PySide6.QtGui import QAction

from hebbpad.app.model.landscape.holdings import Holdings, UnstablePattern
from hebbpad.app.widgets.base.layout import GAP, column
from hebbpad.app.widgets.base.text import Caption, label, sentence
from hebbpad.app.widgets.base.theme import TYPE_SCALE, em
from hebbpad.app.widgets.cards.card import Card, Extras
from hebbpad.app.widgets.cards.question import LiveAnswer
from hebbpad.app.widgets.cards.spoiler import SpoilerBox
from hebbpad.app.widgets.controls.buttons import button
from hebbpad.app.widgets.controls.commands import command
from hebbpad.app.widgets.grids.tile_groups import Tile, TileGroups, TileList
from hebbpad.core.base.numbers import percent_text
from hebbpad.core.display.views.basin_view import (
    INVERSE_COLOR,
    OTHER_COLOR,
    STORED_COLOR,
    UNSETTLED_COLOR,
)
from hebbpad.core.landscape.attractors import Attractor

_HINT = "Click one to open it on the Memory page, or right-click to store it."
_UNLISTED = "It holds {:,} more than are shown."
# By an attractor's kind: its colour on the map, and what the kind means.
_KINDS = {
    "stored": (STORED_COLOR, "Recall leaves it as it is."),
    "inverse": (INVERSE_COLOR, "Dark and white are swapped."),
    "mixture": (OTHER_COLOR, "Each cell follows the majority of the three."),
    "spurious": (
        OTHER_COLOR,
        "It is stable, but it is not a pattern, an inverse or a mixture of three.",
    ),
    "cycle": (UNSETTLED_COLOR, "Recall repeats these states for ever. This is one of them."),
}
_GLOSSARY = {
    "inverse": "An inverse swaps dark and white.",
    "mixture": "A mixture blends three patterns.",
}


class AttractorsCard(Card):
    """Emits `opened(grid)` and `kept(grid)` for a state to open or to store."""

    opened = Signal(object)
    kept = Signal(object)

    def __init__(self, export: QAction) -> None:
        meaning = Caption()
        meaning.setText("the states where recall can end")
        super().__init__("Attractors", (meaning, 1), button(export, "Export…"))
        self.heading.setContentsMargins(0, 0, GAP, 0)
        self.holdings: Holdings | None = None
        self.answer = LiveAnswer(letters=110)
        # However wide it is, the answer's two sentences have a line each.
        self.answer.setMinimumHeight(em(self, 2 * TYPE_SCALE["headline"]) + GAP)
        self.tiles = TileGroups("Attractors that you stored", "Attractors that nobody stored")
        self.tiles.top.heading.setText("You stored these")
        self.tiles.bottom.heading.setText("Nobody stored these")
        self.caption = Caption(2, letters=160)
        self.method = label(role="muted", wrap=True)
        self._chosen: Tile | None = None
        self._by_energy = Extras("Lowest &Energy First", "attractors by energy", self)
        self._by_energy.toggled.connect(self._show_tiles)
        self._open = command(
            self.menu,
            "&Open Attractor",
            lambda: self._send(self.opened),
            tip="Make the chosen attractor the cue on the Memory page",
        )
        self._store = command(
            self.menu,
            "&Store Attractor",
            lambda: self._send(self.kept),
            tip="Store the chosen attractor as a pattern. Right-click one to choose it",
        )
        self.offer([], [self._by_energy], [export])
        for tile_list in (self.tiles.top, self.tiles.bottom):
            self._connect(tile_list)
        counting = Extras("How They Were &Counted", "counting", self)
        parts = column(
            self.answer,
            (self.tiles, 1),
            self.caption,
            counting.fold_button("How they were counted"),
            counting.showing(self.method),
        )
        self.add((SpoilerBox(parts), 1))
        self.show_waiting()

    def clear(self) -> None:
        """Take the old pictures out of view until there are new ones."""
        self.tiles.show_tiles([], [])
        self.method.clear()
        self.show_waiting()

    def show_waiting(self, problem: str = "") -> None:
        """Say that new attractors are on their way, or the `problem` for which there are none.

        The old ones stay in view, so that the page does not flash at every edit.
        """
        self.holdings = None
        if problem:
            self.answer.show_answer(problem, "bad")
            self.tiles.show_tiles([], [])
        else:
            self.answer.show_progress("Searching…")
        self.tiles.setEnabled(False)
        self._choose(None)

    def show_holdings(self, holdings: Holdings, is_preview: bool = False) -> None:
        """Show the answer and the pictures, or as a preview what is found so far."""
        if holdings is self.holdings:
            return
        self.holdings = holdings
        if is_preview:
            self.answer.show_progress(f"Searching… {holdings.landscape.headline} so far.")
        else:
            self.answer.show_answer(holdings.answer)
        self.method.setText(holdings.landscape.summary.replace(" %", "\N{NO-BREAK SPACE}%"))
        self.tiles.setEnabled(True)
        self._show_tiles()

    def _connect(self, tile_list: TileList) -> None:
        tile_list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        tile_list.addActions([self._open, self._store])
        tile_list.clicked.connect(partial(self._open_at, tile_list))
        tile_list.activated.connect(partial(self._open_at, tile_list))
        tile_list.pressed.connect(lambda _: self._choose(tile_list.current))
        tile_list.selectionModel().currentChanged.connect(lambda: self._choose(tile_list.current))
        tile_list.pointed.connect(self._explain)

    def _show_tiles(self) -> None:
        holdings = self.holdings
        if holdings is None:
            return
        by_energy = self._by_energy.isChecked()
        others = holdings.others if by_energy else holdings.others_by_share
        self.tiles.show_tiles(
            [_tile(each, holdings, by_energy) for each in holdings.stored],
            [_tile(each, holdings, by_energy) for each in others],
        )
        for tile_list, note in (
            (self.tiles.top, _note_on_stored(holdings)),
            (self.tiles.bottom, _note_on_others(holdings)),
        ):
            tile_list.note.setText(note)
            tile_list.setAccessibleDescription(f"{holdings.answer} Press Return to open one.")
        self._choose(None)
        self._explain(None)

    def _explain(self, tile: Tile | None) -> None:
        """Give the details of this `tile`, or with None say how to read and use them all."""
        if tile:
            self.caption.setText(tile.details, "text")
        elif self._by_energy.isChecked():
            self.caption.setText("Under each picture: its energy.", "", _HINT)
        elif self.holdings:
            exact = self.holdings.landscape.exact_shares
            starts = "all possible starts" if exact else "random starts"
            meaning = f"Under each picture: the share of {starts} that end there."
            self.caption.setText(meaning, "", _HINT)

    def _choose(self, tile: Tile | None) -> None:
        self._chosen = tile
        for action in (self._open, self._store):
            action.setEnabled(tile is not None)

    def _open_at(self, tile_list: TileList, index: QModelIndex) -> None:
        self._choose(tile_list.tiles[index.row()])
        self._open.trigger()

    def _send(self, signal: SignalInstance) -> None:
        if self._chosen:
            signal.emit(self._chosen.grid)


def _note_on_stored(holdings: Holdings) -> str:
    if not holdings.stored:
        return "None yet: draw one on the Memory page."
    if holdings.unlisted_stored:
        return _UNLISTED.format(holdings.unlisted_stored)
    if any(isinstance(each, UnstablePattern) and not each.successor for each in holdings.stored):
        return "Recall changes the faint ones."
    return ""


def _note_on_others(holdings: Holdings) -> str:
    if holdings.unlisted_others:
        return _UNLISTED.format(holdings.unlisted_others)
    if holdings.others:
        kinds = {each.kind for each in holdings.others}
        return " ".join(words for kind, words in _GLOSSARY.items() if kind in kinds)
    return "There are none." if holdings.landscape.exact else "None was found."


def _unstable_tile(pattern: UnstablePattern) -> Tile:
    name, state, successor = pattern
    if successor:
        details = f"{name} is in the stored sequence: recall takes it to {successor}."
        return Tile(state, UNSETTLED_COLOR, name, f"to {successor}", details)
    return Tile(state, "", name, "unstable", f"{name} is stored, but recall changes it.")


def _tile(shown: Attractor | UnstablePattern, holdings: Holdings, by_energy: bool) -> Tile:
    if isinstance(shown, UnstablePattern):
        return _unstable_tile(shown)
    color, meaning = _KINDS[shown.kind]
    landscape = holdings.landscape
    if by_energy:
        figure = shown.energy_text
    elif not landscape.cues:
        figure = ""
    else:
        figure = percent_text(shown.share, decimals=0) if shown.share else "none seen"
    details = (
        f"{sentence(shown.title)} {meaning} {sentence(shown.energy_text)} "
        f"Share that ends here: {shown.share_text}."
    )
    return Tile(shown.state, color, holdings.short_name(shown), figure, details)
