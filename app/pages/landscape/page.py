"""Lays out the Landscape page's cards, and keeps what they show in step with the pad."""

from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent

from hebbpad.app.model.landscape import landscape
from hebbpad.app.model.landscape.holdings import Holdings, holdings_of
from hebbpad.app.model.landscape.landscape import DrawnBasins
from hebbpad.app.model.landscape.recall_path import RecallPath
from hebbpad.app.model.memory.stored_memory import StoredMemory
from hebbpad.app.model.page_name import PageName
from hebbpad.app.model.playback.replay import Replay
from hebbpad.app.pages.landscape.attractors import AttractorsCard
from hebbpad.app.pages.landscape.basins import BasinsCard
from hebbpad.app.pages.memory.actions import MemoryActions
from hebbpad.app.pages.memory.rule import RuleCard
from hebbpad.app.pages.memory.stored import StoredCard
from hebbpad.app.pages.patterns_page import PatternsPage
from hebbpad.app.pages.shared_commands import SharedCommands
from hebbpad.app.state.derived import Derived
from hebbpad.app.state.memory_controller import MemoryController
from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.layout import GAP, Split, column, holding
from hebbpad.app.widgets.base.tab_order import put_first
from hebbpad.app.widgets.cards.question import QuestionBar
from hebbpad.app.widgets.cards.spoiler import Spoiler
from hebbpad.core import files
from hebbpad.core.base.arrays import Cells
from hebbpad.core.display.text.sentences import quoted
from hebbpad.core.files.formats import RESULT_FORMATS
from hebbpad.core.landscape.attractors import Landscape

# A result that is kept for undo holds on to its memory, so that is done only for small grids.
_MOST_CELLS_KEPT = 256
# Until work has lasted this long the old results stay in view, so that quick work does not flash.
_PREVIEW_DELAY_MS = 400


@guarded
class LandscapePage(PatternsPage):
    """The attractors and the map of their basins, of the memory in `stored`."""

    def __init__(
        self, memory_controller: MemoryController, actions: MemoryActions, commands: SharedCommands
    ) -> None:
        super().__init__(memory_controller)
        self.stored: StoredMemory | None = None
        self._following = False
        self._is_outcome_hidden = False
        self._drawn_basins: Derived[DrawnBasins] = self._result(shows_progress=False)
        self._recall_path: Derived[RecallPath] = Derived(self.new_worker(False), self._follow)
        self._replay: Derived[Replay] = Derived(self.new_worker(False), self._follow)
        self._holdings: Derived[Holdings] = self._result(shows_progress=True)
        self._asked: object = None
        self._preview_delay = QTimer(self, singleShot=True, interval=_PREVIEW_DELAY_MS)
        self._preview_delay.timeout.connect(self._follow)
        self.patterns = StoredCard(self.bindings, actions)
        self.rule = RuleCard(self.bindings)
        self.basins = BasinsCard(self.bindings, commands.stepping)
        self.attractors = AttractorsCard(commands.export_results)
        left = holding(column((self.patterns, 1), self.rule, gap=GAP))
        self.question = QuestionBar("What else did it remember?", actions.examples.menu)
        cards = Split("landscape page", (left, 14), (self.attractors, 53), (self.basins, 33))
        put_first(cards)
        put_first(self.attractors)
        self.setLayout(column(self.question, (cards, 1)))
        self.attractors.opened.connect(self._open)
        self.attractors.kept.connect(self._store)
        memory_controller.changed.connect(self._follow)
        actions.edit.triggered.connect(self._go_to_drawing)
        self.bindings.watch(
            lambda pad: (actions.examples.story_of(pad)[0], landscape.suggestion(pad)),
            self._show_story,
        )
        self.bindings.watch(lambda pad: pad, lambda _: self._follow())

    @property
    def landscape(self) -> Landscape | None:
        """None while it is being worked out."""
        holdings = self._holdings.value
        return holdings.landscape if holdings else None

    @property
    def _results(self) -> tuple[Derived[Any], ...]:
        return self._holdings, self._replay, self._drawn_basins, self._recall_path

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow()

    def hideEvent(self, event: QHideEvent) -> None:
        """Searches that nobody is waiting for would only slow the other pages down."""
        for each in self._results:
            if each.value is None:
                each.ask(None)

    def hide_spoilers(self, spoilers: Spoiler) -> None:
        """Cover what would give these away, and uncover the rest."""
        super().hide_spoilers(spoilers)
        self._is_outcome_hidden = Spoiler.OUTCOME in spoilers
        for card in (self.patterns, self.rule):
            card.set_answer_hidden(self._is_outcome_hidden)
        self._follow()

    def play(self) -> None:
        """Start or pause the path on the map."""
        self.basins.playback_bar.toggle()

    def step(self, steps: int) -> None:
        """Move along the path by so many states, forwards or back."""
        self.basins.playback_bar.step(steps)

    def rewind(self) -> None:
        """Go back to the cue, at the start of the path."""
        self.basins.playback_bar.rewind()

    def reset_view(self) -> None:
        """Take down the map and the list, if they are those of an earlier pad's memory."""
        if self.stored is not self.memory_controller.ready_for(self.pad):
            self.basins.clear()
            self.attractors.clear()

    def export_results(self) -> None:
        """Write the list of attractors to a file."""
        found = self.landscape
        if self.stored is None or found is None:
            self.said.emit("The attractors are still being counted.")
        elif self.stored.memory.divergence:
            self.document.refused.emit(self.stored.memory.divergence.message)
        else:
            self.export(
                "Export Attractors",
                "attractors",
                RESULT_FORMATS,
                lambda path, job: files.write_result(found, path, job.progress),
            )

    def _result(self, shows_progress: bool) -> Derived[Any]:
        return Derived(
            self.new_worker(shows_progress),
            self._follow,
            lambda _: self.pad.size <= _MOST_CELLS_KEPT,
            previews=True,
        )

    def _show_story(self, story: tuple[str, str]) -> None:
        """An example keeps its name here. Its own story is about the Memory page's controls."""
        name, suggestion = story
        self.question.show_story(name, suggestion if name else "")

    def _follow(self) -> None:
        """Ask for whatever is due. An answer that comes at once is read in the same pass."""
        if self._following or not self.isVisible():
            return
        self._following = True
        try:
            self._follow_memory()
            self._follow_results()
        finally:
            self._following = False

    def _follow_memory(self) -> None:
        self.memory_controller.follow()
        stored = self.memory_controller.stored
        if stored and stored is not self.stored:
            self.rule.show_memory(stored.memory)
        self.stored = stored
        self.patterns.show_stored(stored)
        self.patterns.show_source(self.pad.cue.source)

    def _follow_results(self) -> None:
        self._ask_for_results()
        self._show_results()

    def _ask_for_results(self) -> None:
        stored = self.stored
        if stored is None:
            for derived in self._results:
                derived.ask(None)
            return
        search = holdings_of(self.pad, stored)
        self._holdings.ask(search, wait_a_moment=False)
        self._replay.ask(landscape.whole_replay_of(self.pad, stored))
        replay = self._replay.value
        pair = landscape.chosen_pair(self.pad, stored)
        if pair is None and replay:
            pair = landscape.pair_for_cue(self.pad, replay, self._is_outcome_hidden)
        mapping = landscape.drawn_basins_of(self.pad, stored, pair) if pair else None
        if (search, mapping) != self._asked:
            self._asked = search, mapping
            self._preview_delay.start()
        self._drawn_basins.ask(mapping, wait_a_moment=False)
        drawn_basins = self._drawn_basins.value
        self._recall_path.ask(
            landscape.recall_path_of(replay, drawn_basins) if replay and drawn_basins else None
        )

    def _show_results(self) -> None:
        problem = self.memory_controller.problem
        previews_due = not self._preview_delay.isActive()
        drawn_basins = self._drawn_basins.value
        if drawn_basins:
            self.basins.show_basins(drawn_basins)
        elif previews_due and self._drawn_basins.preview:
            self.basins.show_preview(self._drawn_basins.preview)
        else:
            self.basins.show_waiting(problem or self._drawn_basins.problem or self._replay.problem)
        self.basins.show_recall_path(self._recall_path.value)
        caveats = landscape.caveats(self.pad, self.stored)
        self.basins.show_caveat(self._replay.problem or self._recall_path.problem or caveats)
        if self._holdings.value:
            self.attractors.show_holdings(self._holdings.value)
        elif previews_due and self._holdings.preview:
            self.attractors.show_holdings(self._holdings.preview, is_preview=True)
        else:
            self.attractors.show_waiting(problem or self._holdings.problem)

    def _go_to_drawing(self) -> None:
        """A pattern is edited on the Memory page."""
        if self.isVisible():
            self.page_asked.emit(PageName.MEMORY)

    def _open(self, grid: Cells) -> None:
        shown = self.attractors.holdings
        listed = shown.landscape if shown else None
        self.document.edit("Open Attractor", landscape.open_state, grid, listed)
        self.page_asked.emit(PageName.MEMORY)

    def _store(self, grid: Cells) -> None:
        if self.document.edit("Store Attractor", landscape.store_state, grid):
            self.said.emit(f"Stored it as {quoted(self.pad.patterns[-1].name)}.")
