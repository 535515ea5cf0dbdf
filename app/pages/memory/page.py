"""Lays out the Memory page's cards, and keeps what they show in step with the pad."""

from PySide6.QtCore import QRect, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from hebbpad.app.model.memory.advice import Advice
from hebbpad.app.model.memory.equations import Part
from hebbpad.app.model.memory.stored_memory import StoredMemory, advice_of, memory_of, preview_of
from hebbpad.app.model.page_name import PageName
from hebbpad.app.model.playback.replay import Replay, replay_of
from hebbpad.app.pages.autoplay import Autoplay
from hebbpad.app.pages.memory import exports
from hebbpad.app.pages.memory.actions import MemoryActions
from hebbpad.app.pages.memory.corrupt import CorruptCard
from hebbpad.app.pages.memory.draw import DrawCard
from hebbpad.app.pages.memory.explanation import ExplanationCard
from hebbpad.app.pages.memory.noise import NoiseCard
from hebbpad.app.pages.memory.playback_controller import PlaybackController
from hebbpad.app.pages.memory.recall import RecallCard
from hebbpad.app.pages.memory.rule import RuleCard
from hebbpad.app.pages.memory.stored import StoredCard
from hebbpad.app.pages.memory.weights import WeightsCard
from hebbpad.app.pages.patterns_page import PatternsPage
from hebbpad.app.pages.shared_commands import SharedCommands
from hebbpad.app.state.derived import Derived
from hebbpad.app.state.memory_controller import MemoryController, is_small
from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.highlight import Highlight
from hebbpad.app.widgets.base.layout import GAP, Split, column, holding, row
from hebbpad.app.widgets.base.tab_order import put_first
from hebbpad.app.widgets.cards.card import CardGroup, Extras
from hebbpad.app.widgets.cards.question import QuestionBar
from hebbpad.app.widgets.cards.spoiler import Spoiler
from hebbpad.app.widgets.grids.equation_map import JOINING_SECONDS
from hebbpad.core.base.grids import DARK, Position, cell_index, cell_position
from hebbpad.core.files.formats import MEMORY_FORMATS
from hebbpad.core.memory.memory import Memory
from hebbpad.core.memory.spec import MODE_TITLES
from hebbpad.core.pad.fields import Pad

_PAUSE_MS = 400


@guarded
class MemoryPage(PatternsPage):
    """`stored` and `replay` are None while they are being worked out."""

    weight_formats = MEMORY_FORMATS

    def __init__(
        self, memory_controller: MemoryController, actions: MemoryActions, commands: SharedCommands
    ) -> None:
        super().__init__(memory_controller)
        # How many presentations the learning is rewound to, if it is.
        self._presented: int | None = None
        self._shown: StoredMemory | None = None
        self._last_learned: StoredMemory | None = None
        self._was_shown = False
        self._so_far = Derived(self.new_worker(), self._show_stored, is_small)
        self._replay: Derived[Replay] = Derived(self.new_worker(), self._show_replay)
        self._preview: Derived[Memory] = Derived(self.new_worker(False), self._show_weights)
        self._advice: Derived[Advice | None] = Derived(self.new_worker(False), self._show_advice)
        self._pause = QTimer(self, interval=_PAUSE_MS, singleShot=True)
        self._pause.timeout.connect(self._advise)
        self._build_cards(actions, commands)
        self._autoplay = Autoplay(self.document, self.recall.playback_bar, commands.motion)
        self._playback = PlaybackController(
            self.recall, self.explanation, self.weights, self._autoplay
        )
        self._connect(actions)

    def _build_cards(self, actions: MemoryActions, commands: SharedCommands) -> None:
        extras = Extras("Show &All Controls", "steps", self)
        noisy = Extras("&Temperature and Order", "noise", self)
        self.patterns = StoredCard(self.bindings, actions)
        self.rule = RuleCard(self.bindings)
        self.draw = DrawCard(self.bindings, actions, extras)
        self.corrupt = CorruptCard(self.bindings, actions, extras)
        self.recall = RecallCard(self.bindings, commands, extras, noisy)
        self.explanation = ExplanationCard()
        self.learning = self.explanation.learning
        self.weights = WeightsCard(self.bindings, commands, actions.weights, self.new_worker())
        self.noise = NoiseCard(self.bindings)
        self.bindings.watch(lambda pad: pad.recall.temperature > 0, noisy.call_for)

        steps = (self.draw, self.corrupt, self.recall)
        self._grids = [card.grid for card in steps]
        for card in steps:
            card.holder.linked_grids = [each.holder for each in steps]
        left = holding(column((self.patterns, 1), self.rule, gap=GAP))
        three_steps = holding(row(*((card, 1) for card in steps), gap=0))
        middle = column(three_steps, (self.explanation, 10), gap=0)

        def share_height() -> None:
            """The steps take all the height that they can use, or share it with the explanation."""
            share = 14 if extras.isChecked() else 10
            middle.setStretchFactor(three_steps, share if self.explanation.is_open else 0)

        self.explanation.fold.toggled.connect(share_height)
        extras.toggled.connect(share_height)
        share_height()
        right = holding(column((self.weights, 1), noisy.showing(self.noise), gap=GAP))
        self.question = QuestionBar("Can it repair a damaged pattern?", actions.examples.menu)
        main_job = CardGroup(middle)
        cards = Split("memory page", (left, 14), (main_job, 55), (right, 31))
        put_first(cards)
        put_first(main_job)
        self.setLayout(column(self.question, (cards, 1)))
        self.highlight = Highlight(self)

    def _connect(self, actions: MemoryActions) -> None:
        self.learning.moved.connect(self._watch_learning)
        self.weights.map.hovered.connect(self._light_cells)
        self.weights.pointed.connect(self._light_part)
        for grid in self._grids:
            grid.hovered.connect(self._light_weights)
        self.patterns.chosen_again.connect(self._autoplay.play_again)
        actions.examples.opening.connect(self._prepare_for_example)
        self.bindings.watch(memory_of, lambda _: self._learn(None))
        self.bindings.watch(lambda pad: pad, lambda _: self._follow_cue())
        self.bindings.watch(preview_of, lambda _: self._follow_drawing())
        self.bindings.watch(
            lambda pad: (pad.cue.source, len(pad.patterns)),
            lambda _: self.patterns.show_source(self.pad.cue.source),
        )
        self.bindings.watch(
            actions.examples.story_of, lambda story: self.question.show_story(*story)
        )
        self.memory_controller.changed.connect(self._take_memory)
        self.document.edited.connect(self._announce_side_effects)

    @property
    def stored(self) -> StoredMemory | None:
        return self.memory_controller.stored if self._presented is None else self._so_far.value

    @property
    def replay(self) -> Replay | None:
        return self._replay.value

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        # Another page may have had other memories learned meanwhile.
        self._learn(self._presented)
        if not self._was_shown:
            self._was_shown = True
            self.draw.grid.setFocus()
            self._autoplay.play_again()

    # The commands whose meaning depends on the page.

    def hide_spoilers(self, spoilers: Spoiler) -> None:
        """Hide what would give these away. A recall that is shown again plays."""
        was_hidden = not self.recall.playback_bar.isEnabled()
        is_hidden = Spoiler.OUTCOME in spoilers
        super().hide_spoilers(spoilers)
        for card in (self.patterns, self.rule, self.recall, self.weights):
            card.set_answer_hidden(is_hidden)
        self._playback.show_moment()
        if was_hidden and not is_hidden:
            self._autoplay.play_again()

    def play(self) -> None:
        """Start or pause the recall."""
        self.recall.playback_bar.toggle()

    def step(self, steps: int) -> None:
        """Move the recall on by so many cells, or back."""
        self.recall.playback_bar.step(steps)

    def rewind(self) -> None:
        """Go back to the cue."""
        self.recall.playback_bar.rewind()

    def finish_playback(self) -> None:
        """Go to the end of what plays by itself."""
        self.weights.map.stop_joining()
        self.recall.playback_bar.finish()

    def zoom(self, steps: int | None) -> None:
        """Zoom the weights in or out, or with None show them all."""
        self.weights.map.zoom(steps)

    def reset_view(self) -> None:
        """Forget the chosen cell, the zoom, the open tabs and any rewinding."""
        self._playback.selected = None
        self.weights.map.zoom(None)
        self.weights.tabs.setCurrentIndex(0)
        self.explanation.tabs.setCurrentIndex(0)
        self._playback.show_moment()
        if self._presented is not None:
            self._learn(None)

    def export_weights(self) -> None:
        """Ask for a file, and write the stored patterns' weights to it."""
        if exports.has_weights(self) and self._end_preview_for_export():
            super().export_weights()

    def copy_weights(self) -> None:
        """Put the stored patterns' weights on the clipboard."""
        if exports.has_weights(self) and self._end_preview_for_export():
            super().copy_weights()

    def export_results(self) -> None:
        """Ask for a file, and write the recall to it."""
        if not self.replay:
            self.said.emit("The recall is still being worked out.")
        elif self._end_preview_for_export():
            exports.export_recall(self, self.replay)

    def _end_preview_for_export(self) -> bool:
        """Whether a file can be written. The screen then shows what the file will hold."""
        if not exports.is_exportable(self, self.stored):
            return False
        self._preview.ask(None)
        return True

    # From the pad to the cards.

    def _watch_learning(self, presented: int) -> None:
        self._learn(None if presented == self.learning.playback_bar.last else presented)

    def _learn(self, presented: int | None) -> None:
        """Show the memory after so many presentations, or with None after all."""
        self._presented = presented
        self.memory_controller.follow()
        self._so_far.ask(None if presented is None else memory_of(self.pad, presented))
        if self.stored is not self._shown:
            self._show_stored()

    def _take_memory(self) -> None:
        if self.isVisible() and self._presented is None:
            self._show_stored()

    def _follow_cue(self) -> None:
        self._replay.ask(replay_of(self.pad, self.stored) if self.stored else None)

    def _follow_drawing(self) -> None:
        is_whole = self.stored and self._presented is None
        self._preview.ask(preview_of(self.pad) if is_whole else None)

    def _show_stored(self) -> None:
        stored = self.stored
        self._shown = stored
        if self._presented is None:
            self.learning.playback_bar.reset(stored.memory.presentations if stored else 0, first=1)
        self.patterns.show_stored(stored)
        if stored:
            self.rule.show_memory(stored.memory)
            self.noise.show_memory(stored.memory)
            self.learning.show_stored(stored, self._presented)
        self._follow_drawing()
        self._show_weights()
        self._show_any_joining(stored)
        self._follow_cue()
        if self.pad.editing is None:
            self._advise()
        else:
            # Advice that came and went with each cell would only distract from the painting.
            self.patterns.suspend_advice()
            self._pause.start()

    def _show_any_joining(self, stored: StoredMemory | None) -> None:
        """If one pattern has been added to a sum of outer products, show its own joining W."""
        if stored is None:
            return
        before = self._last_learned
        self._last_learned = stored
        if before and self._autoplay.is_on and stored.adds_one_product_to(before):
            self.weights.show_joining(before, stored)
            self._autoplay.wait_for_next(JOINING_SECONDS)

    def _advise(self) -> None:
        stored = self.stored
        if stored and not stored.memory.correct.all():
            self._advice.ask(advice_of(stored), wait_a_moment=is_small(stored))
        else:
            self._advice.ask(None)
        self._show_advice()

    def _show_advice(self) -> None:
        self.patterns.show_advice(self._advice.value)

    def _show_weights(self) -> None:
        if self._preview.value is not None:
            self.weights.show_memory(self._preview.value, preview=True)
        elif self.stored:
            self.weights.show_memory(self.stored.memory)
        else:
            self.weights.show_waiting()

    def _show_replay(self) -> None:
        if self.replay:
            self._playback.show_replay(self.replay)
        else:
            problem = self.memory_controller.problem or self._replay.problem
            self._playback.show_waiting(self.pad.shape, problem)

    def _prepare_for_example(self, is_new: bool) -> None:
        # The Landscape page shows the examples too.
        if self.document.page != PageName.LANDSCAPE:
            self.page_asked.emit(PageName.MEMORY)
        self.recall.playback_bar.pause()
        self.reset_view()
        self._autoplay.play_next_in_full()
        if not is_new:
            self._autoplay.play_again()

    def _light_cells(self, entry: Position | None) -> None:
        indices = [index for index in entry or () if index < self.pad.size]
        for grid in self._grids:
            grid.light([cell_position(index, self.pad.shape) for index in indices])

    def _light_part(self, part: Part | None) -> None:
        matrix = self.weights.map
        widgets: dict[Part | None, QWidget] = {
            Part.WEIGHTS: matrix.canvas,
            Part.PATTERNS: self.patterns.view,
            Part.CUE: self.corrupt.grid,
            Part.RESULT: self.recall.grid,
        }
        strips: dict[Part | None, QRect] = {
            Part.CUE: matrix.state_rect(),
            Part.NET_INPUTS: matrix.bars_rect(),
            Part.RESULT: matrix.result_rect(),
        }
        lit = []
        if part in widgets:
            lit.append((widgets[part], widgets[part].rect()))
        if part in strips and matrix.equation:
            lit.append((matrix, strips[part]))
        self.highlight.show_parts(lit)

    def _light_weights(self, cell: Position | None) -> None:
        self.weights.map.light(None if cell is None else cell_index(*cell, self.pad.shape))

    def _announce_side_effects(self, old: Pad, new: Pad) -> None:
        if old.shape != new.shape and DARK in old.drawing and DARK not in new.drawing:
            self.said.emit("The drawing was for the old grid. Undo brings it back.")
        if old.memory.own and not new.memory.own:
            self.said.emit("The weights follow the rule again. Undo brings your own back.")
        is_rule_alone = new.memory.rule != old.memory.rule and new.patterns == old.patterns
        if is_rule_alone and new.recall.mode != old.recall.mode:
            self.said.emit(f"Recall is now “{MODE_TITLES[new.recall.mode]}”, to suit this rule.")
