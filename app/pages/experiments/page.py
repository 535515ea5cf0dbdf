"""Runs the pad's experiment in the background, and shows its result as it fills in."""

from dataclasses import replace

from PySide6.QtCore import QModelIndex, Qt, QTimer
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QMenu, QStackedWidget

from hebbpad.app.model import experiment
from hebbpad.app.model.derivation import Derivation
from hebbpad.app.model.experiment_answer import answer_to, caption_of
from hebbpad.app.model.page_name import PageName
from hebbpad.app.pages.experiments.setup import SetupCard
from hebbpad.app.pages.experiments.strip import PatternStrip
from hebbpad.app.pages.patterns_page import PatternsPage
from hebbpad.app.state.memory_controller import MemoryController
from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.layout import GAP, Split, column
from hebbpad.app.widgets.base.tab_order import put_first
from hebbpad.app.widgets.base.text import Caption, label, sentence
from hebbpad.app.widgets.cards.card import Card
from hebbpad.app.widgets.cards.question import LiveAnswer, QuestionBar
from hebbpad.app.widgets.cards.spoiler import SpoilerBox
from hebbpad.app.widgets.charts.curve_plot import ChartGrid
from hebbpad.app.widgets.charts.share_map_plot import ShareMapPlot
from hebbpad.app.widgets.charts.share_table import ShareTable
from hebbpad.app.widgets.controls import dialogs
from hebbpad.app.widgets.controls.buttons import button
from hebbpad.core.display.views.chart import Shares, Tiles
from hebbpad.core.display.views.result import Result
from hebbpad.core.display.views.share_map import ShareMap
from hebbpad.core.files import write_result
from hebbpad.core.files.formats import RESULT_FORMATS

_STALE = "Out of date: the pad has changed since this run. Run it again."
_HEADING = "Result"
_REPLACING = (
    "This cue needs the ten digits on the Memory page, in place of your patterns. "
    "Undo brings yours back."
)


@guarded
class ExperimentsPage(PatternsPage):
    """The set-up of an experiment beside its `result`, which is None until a run has begun."""

    def __init__(
        self, memory_controller: MemoryController, export_results: QAction, sets: QMenu
    ) -> None:
        super().__init__(memory_controller)
        self.result: Result | None = None
        self._asked: Derivation[Result] | None = None
        self._complete = False
        self._problem = ""
        self._worker = self.new_worker()
        self.run_button = button(
            self.play, "Run", name="Run or cancel the experiment", primary=True, wide=True
        )
        # After the event that made an edit, since that may be a click on Run.
        self._rerun = QTimer(self, singleShot=True, interval=0)
        self._rerun.timeout.connect(self._start_if_quick)
        self.question = QuestionBar("")
        self.answer = LiveAnswer(letters=150)
        self.patterns = PatternStrip()
        self.state = Caption(letters=130)
        self.notice = label(role="problem", wrap=True)
        self._waiting = label(role="muted")
        self._waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.charts = ChartGrid()
        self.maps = ChartGrid(ShareMapPlot)
        self.table = ShareTable()
        self.table.clicked.connect(self._open_example)
        self.table.activated.connect(self._open_example)
        self._views = QStackedWidget()
        for view in (self._waiting, self.charts, self.maps, self.table):
            self._views.addWidget(view)
        self._card = Card(_HEADING, (self.patterns, 1), button(export_results, "Export…"))
        self._card.heading.setContentsMargins(0, 0, GAP, 0)
        outcome = column(self.answer, (self._views, 1), self.state)
        self._card.add(self.notice, (SpoilerBox(outcome), 1))
        setup = SetupCard(self.bindings, self.run_button, sets)
        cards = Split("experiments", (setup, 24), (self._card, 76))
        put_first(self._card)
        self.setLayout(column(self.question, (cards, 1)))
        self.bindings.watch(experiment.result_of, self._pad_moved_on)
        self.bindings.watch(
            lambda pad: experiment.chosen(pad).question, self.question.question.setText
        )
        self.bindings.watch(experiment.story_of, lambda story: self.question.show_story(*story))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._start_if_first()

    def play(self) -> None:
        """Run the experiment, or cancel the run that is under way."""
        if self._worker.busy:
            self._worker.cancel()
        else:
            self._run()
        self._show_state()

    def reset_view(self) -> None:
        """Forget a run that is not the present pad's, and go on as on a first visit."""
        if not self._is_stale:
            return
        self._worker.cancel()
        self._begin(None, _HEADING)
        self._start_if_first()
        self._show_state()

    def export_results(self) -> None:
        """Write the result to a file, if it is whole and still that of the pad."""
        result = self.result
        if self._worker.busy:
            self.said.emit("The experiment is still running. Wait for it to end.")
        elif result is None:
            self.said.emit("Run an experiment first.")
        elif self._is_stale:
            self.document.refused.emit(_STALE)
        elif not self._complete:
            self.document.refused.emit("This run was cancelled part way. Run it again first.")
        else:
            self.export(
                "Export Results",
                "results",
                RESULT_FORMATS,
                lambda path, job: write_result(result, path, job.progress),
            )

    @property
    def _is_stale(self) -> bool:
        return self._asked is not None and self._asked != experiment.result_of(self.pad)

    def _run(self) -> None:
        asked = experiment.result_of(self.pad)
        self._begin(asked, experiment.chosen(self.pad).title)
        self.patterns.show_patterns(experiment.patterns_of(self.pad))
        self._worker.run(
            lambda job: asked(job.progress, on_update=job.publish),
            self._finish,
            self._fail,
            self._show,
            wait_a_moment=False,
        )

    def _begin(self, asked: Derivation[Result] | None, heading: str) -> None:
        """Clear all that the last run left."""
        self._asked = asked
        self._complete = False
        self._problem = ""
        self.result = None
        self.patterns.show_patterns(None)
        self._views.setCurrentWidget(self._waiting)
        self._card.heading.setText(heading)

    def _start_if_first(self) -> None:
        """The first visit runs the pad's experiment unasked, where that is quick."""
        if self._asked is None:
            self._start_if_quick()

    def _start_if_quick(self) -> None:
        """A quick experiment follows the pad. A slow one waits for Run."""
        is_due = self._asked is None or self._is_stale
        if is_due and self.isVisible() and experiment.is_quick(self.pad):
            self._run()
        self._show_state()

    def _pad_moved_on(self, _: object) -> None:
        self._problem = ""
        self._start_if_first()
        self._show_state()
        self._rerun.start()

    def _finish(self, result: Result) -> None:
        self._complete = True
        self._show(result)

    def _fail(self, error: Exception) -> None:
        self._problem = sentence(error)
        self._show_state()

    def _show(self, result: Result) -> None:
        self.result = result
        view = result.view()
        if isinstance(view, Shares):
            self.table.show_shares(view)
            self._views.setCurrentWidget(self.table)
        elif not isinstance(view, Tiles):
            are_maps = isinstance(view[0], ShareMap)
            grid = self.maps if are_maps else self.charts
            if self._complete and len(view) == 1:
                view = [replace(view[0], finding=answer_to(result))]
            grid.show_charts(view, across=2 if are_maps or len(view) == 4 else 3)
            self._views.setCurrentWidget(grid)
        self._show_state()

    def _show_state(self) -> None:
        running = self._worker.busy
        self.run_button.setText("Cancel" if running else "Run")
        self._waiting.setText("" if running else "Choose an experiment, and press Run.")
        summary = caption_of(self.result) if self.result else ""
        has_cues = self._complete and self._views.currentWidget() is self.table
        hint = "(click a number to open one of its cues)" if has_cues and not running else ""
        self.state.setText(summary, hint=hint)
        self._show_answer()
        shows_stale_result = self.result is not None and self._is_stale
        self.notice.setText(self._problem or _STALE)
        self.notice.setVisible(bool(self._problem) or shows_stale_result)

    def _show_answer(self) -> None:
        if self.result and self._complete:
            self.answer.show_answer(answer_to(self.result), "muted" if self._is_stale else "")
        elif self._worker.busy:
            self.answer.show_progress("Running…")
        else:
            self.answer.show_progress("Cancelled part way." if self.result else "")

    def _open_example(self, index: QModelIndex) -> None:
        if self._is_stale:
            self.said.emit(_STALE)
            return
        example = self.result.example(index.row(), index.column()) if self.result else None
        if example and self._may_open_cues():
            self.document.edit("Open Cue", experiment.open_example, example)
            self.page_asked.emit(PageName.MEMORY)

    def _may_open_cues(self) -> bool:
        replaces_work = self.pad.experiment.on_digits and self.pad.patterns
        return not replaces_work or dialogs.confirm(self, _REPLACING, "Store the Digits")
