"""Lays out the Associator page's cards, and keeps what they show in step with the pad."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from hebbpad.app.model.associator import painting, pairs, probes
from hebbpad.app.model.associator.answers import answers_of, progress_words
from hebbpad.app.model.associator.examples import Example, example_shown, examples
from hebbpad.app.model.associator.flow import (
    PASS_STEPS,
    Flow,
    LearnedPairs,
    flow_of,
    judges_by_sign,
    learn,
)
from hebbpad.app.model.derivation import Derivation
from hebbpad.app.model.edits import choose_associator_rule
from hebbpad.app.pages.associator.editor import EditorCard
from hebbpad.app.pages.associator.network import NetworkCard
from hebbpad.app.pages.associator.pair_list import PairList
from hebbpad.app.pages.associator.probe import ProbeCard
from hebbpad.app.pages.associator.typesetting import Block
from hebbpad.app.pages.associator.weights import WeightsCard
from hebbpad.app.pages.associator.working import problem_steps, steps_of
from hebbpad.app.pages.associator.working_card import WorkingCard
from hebbpad.app.pages.autoplay import Autoplay
from hebbpad.app.pages.page import Page
from hebbpad.app.pages.rule_picker import RulePicker
from hebbpad.app.pages.shared_commands import SharedCommands
from hebbpad.app.state.derived import Derived
from hebbpad.app.state.document import Document
from hebbpad.app.state.jobs import Job
from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.layout import GAP, STRETCH, Split, column, holding, row
from hebbpad.app.widgets.base.tab_order import put_first
from hebbpad.app.widgets.base.text import Caption, label
from hebbpad.app.widgets.base.theme import colors
from hebbpad.app.widgets.cards.card import Card, CardGroup, Extras, Fold, ToolRow
from hebbpad.app.widgets.cards.playback_bar import PlaybackBar
from hebbpad.app.widgets.cards.question import LiveAnswer, QuestionBar
from hebbpad.app.widgets.cards.spoiler import Spoiler, SpoilerBox
from hebbpad.app.widgets.controls.buttons import button
from hebbpad.app.widgets.controls.commands import command
from hebbpad.app.widgets.controls.fields import Switch
from hebbpad.app.widgets.grids.equation_map import JOINING_SECONDS
from hebbpad.core.display.views.matrix import Weighted
from hebbpad.core.memory.associator import ASSOCIATOR_RULES
from hebbpad.core.pad.associator import AssociatorSettings
from hebbpad.core.pad.fields import Pad

_NEXT_FRAME_MS = 16
_CENTRED = Qt.AlignmentFlag.AlignHCenter


@guarded
class AssociatorPage(Page):
    """The pairs, the network with its probe and its answer, W, and the working."""

    def __init__(self, document: Document, commands: SharedCommands) -> None:
        super().__init__(document)
        self._spoilers = Spoiler.NOTHING
        self._was_shown = False
        # The pair whose outer product is to be shown joining W, once W is learned.
        self._joining: int | None = None
        self._learned: Derived[LearnedPairs] = Derived(self.new_worker(), self._show_learned)
        self._flow: Derived[Flow] = Derived(self.new_worker(), self._show_flow)
        self._steps: Derived[list[list[Block]]] = Derived(self.new_worker(False), self._show_steps)
        self._build_cards(commands)
        self._bar = self.network.playback_bar
        self._bar.stride = PASS_STEPS
        self._bar.moved.connect(self._show_moment)
        self._next_frame = QTimer(self, interval=_NEXT_FRAME_MS, singleShot=True)
        self._next_frame.timeout.connect(self._show_moment)
        self._autoplay = Autoplay(document, self._bar, commands.motion)
        self.editing.toggled.connect(self._arrange)
        self.working.fold.toggled.connect(self._arrange)
        self.working.fold.toggled.connect(self._follow_working)
        self.bindings.watch(lambda pad: pad.associator.is_typed, self.working.fold.call_for)
        self.bindings.watch(lambda pad: pad.associator.is_typed, lambda _: self._arrange())
        self.bindings.watch(self._story, lambda story: self.question.show_story(*story))
        self.bindings.watch(lambda pad: pad.associator, self._follow)

    def _build_cards(self, commands: SharedCommands) -> None:
        self.editing = Extras("Edit Pairs", "pairs", self)
        self.network = NetworkCard(self.bindings)
        self.probe = ProbeCard(self.bindings, self.network.sides)
        done = button(self._end_editing, "Done", primary=True)
        self.editor = EditorCard(self.bindings, done)
        self.weights = WeightsCard(commands)
        self.working = WorkingCard(self)
        left = column((self._pairs_card(), 1), self._rule_card(), gap=GAP)
        self._middle = column(
            (self.network, 5), self.editing.showing(self.editor), self.probe, self._answer(), gap=0
        )
        self._right = column(self.weights, self.working, gap=GAP)
        menu = QMenu(self)
        for example in examples().values():
            command(menu, example.title, partial(self._open, example))
        self.question = QuestionBar("Does each input bring back its target?", menu)
        middle = CardGroup(self._middle)
        put_first(middle)
        areas = (holding(left), 15), (middle, 51), (holding(self._right), 34)
        self.setLayout(column(self.question, (Split("associator page", *areas), 1)))

    def _answer(self) -> QWidget:
        self.answer = LiveAnswer(76, Qt.AlignmentFlag.AlignCenter)
        self.detail = Caption(letters=80, align=_CENTRED)
        self.problem = label(role="problem", wrap=True)
        self.problem.setAlignment(_CENTRED)
        self._answer_box = SpoilerBox(column(self.answer, self.detail, gap=2))
        layout = column(self.problem, self._answer_box)
        layout.setContentsMargins(GAP, 0, GAP, GAP)
        answer = holding(layout)
        answer.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        return answer

    def _pairs_card(self) -> Card:
        self.pairs = PairList()
        self.pairs.picked.connect(self._choose)
        self.pairs.doubleClicked.connect(lambda: self.editing.setChecked(True))
        self.pairs.removal_asked.connect(self._remove_pair)
        take = button(self._take_patterns, "From Memory", name="Take Memory's patterns", wide=True)
        take.setToolTip("Make the Memory page's stored patterns the inputs")
        buttons = ToolRow(
            button(self._add_pair, "Add", name="Add pair", wide=True),
            button(self.editing, "Edit", wide=True),
            button(self._remove_pair, "Remove", name="Remove pair", wide=True),
        )
        return Card("Pairs").add((self.pairs, 1), buttons, ToolRow(take))

    def _rule_card(self) -> Card:
        self._picker = RulePicker(
            self.bindings, ASSOCIATOR_RULES, "associator.rule", choose_associator_rule
        )
        normalize = Switch("Normalise", "Scale each input, and the probe, to length 1")
        normalize.setAccessibleName("Normalise the inputs and the probe")
        self.bindings.bind(normalize, "Normalise", "associator.normalize")
        bias = Switch("Bias", "Learn b too, as the weight of one more input that is always 1")
        self.bindings.bind(bias, "Bias", "associator.bias")
        fold = Fold("Settings", column(self._picker.details, STRETCH))
        return Card("Rule").add(self._picker, row(normalize, bias), (fold, 1))

    @property
    def flow(self) -> Flow | None:
        """What the associator makes of the probe, or None while that is not known."""
        return self._flow.value

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not self._was_shown:
            self._was_shown = True
            self._autoplay.play_again()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.layout():
            self._follow_working()

    # The commands whose meaning depends on the page.

    def weights_work(self) -> Callable[[Job], tuple[Weighted, tuple[str, ...]]]:
        """Return work that gives the associator, whose weights are this page's."""
        settings = self.pad.associator
        return lambda job: (pairs.associator_of(settings, job.progress), ())

    def hide_spoilers(self, spoilers: Spoiler) -> None:
        """Hide what would give these away. A probe that is shown again plays."""
        super().hide_spoilers(spoilers)
        if spoilers == self._spoilers:
            return
        self._spoilers = spoilers
        self.network.spoilers = spoilers
        self._bar.finish()
        self._bar.setEnabled(Spoiler.OUTCOME not in spoilers)
        # A page that is not shown may still hold the result of an earlier pad.
        self.bindings.refresh()
        self._show_pairs()
        self._show_flow()

    def play(self) -> None:
        """Start or pause the probe."""
        self._played_bar().toggle()

    def step(self, steps: int) -> None:
        """Move the probe on by so many passes, or back."""
        self._played_bar().step(steps)

    def rewind(self) -> None:
        """Go back to what was given."""
        self._played_bar().rewind()

    def _played_bar(self) -> PlaybackBar:
        """The keys play the working while that fills the window."""
        return self._bar if self._bar.isVisible() else self.working.playback_bar

    def finish_playback(self) -> None:
        """Go to the end of what plays by itself."""
        self.weights.map.stop_joining()
        self._bar.finish()

    def zoom(self, steps: int | None) -> None:
        """Zoom the weights in or out, or with None show them all."""
        self.weights.map.zoom(steps)

    def reset_view(self) -> None:
        """Forget the zoom, and reveal all of the working."""
        self.weights.map.zoom(None)
        self.working.reveal_all()

    # From the user to the pad.

    def _open(self, example: Example) -> None:
        self.reset_view()
        self.editing.setChecked(example is examples()["blank"])
        self.document.set("Open Example", "associator", example.settings)

    def _choose(self, pair: int) -> None:
        before = self.pad
        self.document.edit("Choose Pair", probes.choose_pair, pair)
        if self.pad is before:
            self._autoplay.play_again()

    def _add_pair(self) -> None:
        if self.document.edit("Add Pair", pairs.add_pair):
            self.editing.setChecked(True)

    def _remove_pair(self) -> None:
        """Remove the pair that is being typed in a table, or else the chosen one."""
        pair = self.pad.associator.pair
        for table in (self.editor.inputs, self.editor.targets):
            if table.hasFocus() and table.currentIndex().isValid():
                pair = table.currentIndex().row()
        self.document.edit("Remove Pair", probes.remove_and_choose, pair)

    def _take_patterns(self) -> None:
        count = self.pad.associator.count()
        is_taken = self.document.edit("Take Patterns", painting.take_patterns)
        if is_taken and self.pad.associator.count() != count:
            self.said.emit(
                "Each pattern has a new target of its own. Undo brings the old ones back."
            )

    def _end_editing(self) -> None:
        """The pair that was edited is shown joining W, and then becomes the probe."""
        self.editing.setChecked(False)
        self._joining = self.pad.associator.pair
        before = self.pad
        self.document.edit("Choose Pair", probes.choose_pair, self._joining)
        if self.pad is before:
            self._show_flow()

    # From the pad to the cards.

    def _story(self, pad: Pad) -> tuple[str, str]:
        example = None if self.document.lesson else example_shown(pad.associator)
        return (example.title, example.story) if example else ("", "")

    def _arrange(self) -> None:
        """Painting takes the probe's place. A table, and the working, get room while they show."""
        is_editing = self.editing.isChecked()
        settings = self.pad.associator
        for side in self.network.sides.values():
            side.set_editing(is_editing)
        self.probe.setVisible(not is_editing or settings.is_typed)
        has_table = not (settings.input_grids and settings.target_grids)
        self._middle.setStretchFactor(self.editor, 4 if has_table else 0)
        is_open = self.working.fold.isChecked()
        self._right.setStretchFactor(self.working, int(is_open))
        self._right.setStretchFactor(self.weights, int(not is_open or not settings.is_typed))

    def _follow(self, settings: AssociatorSettings) -> None:
        self._learned.ask(Derivation(learn, (settings.learned_part,)))
        self._follow_probe()

    def _show_learned(self) -> None:
        if learned := self._learned.value:
            associator = learned.associator
            self._picker.show_defaults(associator.rule.name, associator.parameters)
        self._follow_probe()
        if not learned:
            self._show_flow()

    def _follow_probe(self) -> None:
        learned = self._learned.value
        settings = self.pad.associator
        self._show_pairs()
        if learned:
            self.weights.show_weights(learned.associator, settings)
        elif self._learned.problem:
            self.weights.show_nothing()
        self._flow.ask(Derivation(flow_of, (learned, settings)) if learned else None)
        self._follow_working()

    def _show_pairs(self) -> None:
        learned = self._learned.value
        settings = self.pad.associator
        by_sign = learned is not None and judges_by_sign(settings, learned.associator)
        is_known = Spoiler.OUTCOME not in self._spoilers
        right = learned.right(by_sign) if learned and is_known else None
        self.pairs.show_pairs(settings, right, by_sign)

    def _follow_working(self) -> None:
        learned = self._learned.value
        if learned and self.working.fold.isChecked():
            # The theme's colours are written into the text, so another theme needs new text.
            arguments = learned.associator, self.pad.associator, colors()
            self._steps.ask(Derivation(steps_of, arguments), self.pad.associator.is_typed)
        else:
            self._steps.ask(None)
            self._show_steps()

    def _show_steps(self) -> None:
        if problem := self._learned.problem or self._steps.problem:
            self.working.show_steps(problem_steps(problem))
        elif self._steps.value:
            self.working.show_steps(self._steps.value)

    def _show_flow(self) -> None:
        flow = self.flow
        problem = self._learned.problem or self._flow.problem
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))
        self._answer_box.setVisible(not problem)
        if not flow:
            self._autoplay.take(None)
            self._bar.reset(0)
            self.answer.show_progress("Working…")
            self.detail.setText("")
            self.weights.show_moment(None, None)
            if problem:
                self.network.show_nothing()
            return
        self.network.show_flow(flow)
        self._bar.reset(flow.last, pace=flow.pace())
        self._show_any_joining(flow)
        # While a pair is edited, its outputs follow at once.
        self._autoplay.take(None if self.editing.isChecked() else flow.pace())
        if self._bar.is_passing and self.document.gesture is not None:
            # The grid answers a stroke in its own frame. The playback can begin in the next.
            self._next_frame.start()
        else:
            self._show_moment()

    def _show_any_joining(self, flow: Flow) -> None:
        pair = self._joining
        self._joining = None
        if pair is None or pair >= flow.settings.count() or not self._autoplay.is_on:
            return
        if self.weights.show_joining(pair, pairs.pair_words(flow.settings, pair)):
            self._autoplay.wait_for_next(JOINING_SECONDS)

    def _show_moment(self) -> None:
        if not (flow := self.flow):
            return
        is_at_end = self._bar.position == flow.last
        moment = flow.at(self._bar.position)
        self.network.show_moment(flow, moment, is_at_end)
        is_hidden = Spoiler.OUTCOME in self._spoilers
        self.weights.show_moment(flow, None if is_hidden else moment)
        if is_at_end:
            answer, detail = answers_of(flow)
            self.answer.show_answer(*answer)
            detail = flow.learned.associator.remark or detail
        else:
            words, detail = progress_words(flow, moment)
            self.answer.show_progress(words)
        self.detail.setText(detail)
