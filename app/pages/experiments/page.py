"""Runs the pad's experiment in the background, and shows its result as it fills in."""

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QMenu, QStackedWidget

from hebbpad.app.model import experiment
from hebbpad.app.model.derivation import Derivation
from hebbpad.app.model.page_name import PageName
from hebbpad.app.pages.experiments.setup import SetupCard
from hebbpad.app.pages.patterns_page import PatternsPage
from hebbpad.app.state.memory_controller import MemoryController
from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.layout import STRETCH, Split, row
from hebbpad.app.widgets.base.text import Caption, label, sentence
from hebbpad.app.widgets.cards.card import Card
from hebbpad.app.widgets.cards.spoiler import SpoilerBox
from hebbpad.app.widgets.charts.curve_plot import ChartGrid
from hebbpad.app.widgets.charts.share_table import ShareTable
from hebbpad.app.widgets.controls.buttons import button
from hebbpad.core.display.views.chart import Shares, Tiles
from hebbpad.core.display.views.result import Result
from hebbpad.core.files import write_result
from hebbpad.core.files.formats import RESULT_FORMATS

_STALE = "Out of date: the pad has changed since this run. Run it again."
_HEADING = "Result"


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
        self.state = Caption()
        self.notice = label(role="problem", wrap=True)
        self._waiting = label(role="muted")
        self._waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.charts = ChartGrid()
        self.table = ShareTable()
        self.table.clicked.connect(self._open_example)
        self.table.activated.connect(self._open_example)
        self._views = QStackedWidget()
        for view in (self._waiting, self.charts, self.table):
            self._views.addWidget(view)
        self._card = Card(_HEADING, STRETCH, button(export_results, "Export…"))
        self._card.add(self.state, self.notice, (SpoilerBox(self._views), 1))
        setup = SetupCard(self.bindings, self.run_button, sets)
        self.setLayout(row(Split("experiments", (setup, 25), (self._card, 75))))
        self.bindings.watch(experiment.result_of, self._pad_moved_on)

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
        self._views.setCurrentWidget(self._waiting)
        self._card.heading.setText(heading)

    def _start_if_first(self) -> None:
        """The first visit runs the pad's experiment unasked, where that is quick."""
        if self._asked is None and self.isVisible() and experiment.is_quick(self.pad):
            self.play()

    def _pad_moved_on(self, _: object) -> None:
        self._problem = ""
        self._start_if_first()
        self._show_state()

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
            self.charts.show_charts(view, across=2 if len(view) == 4 else 3)
            self._views.setCurrentWidget(self.charts)
        self._show_state()

    def _show_state(self) -> None:
        running = self._worker.busy
        self.run_button.setText("Cancel" if running else "Run")
        self._waiting.setText("Running…" if running else "Choose an experiment, and press Run.")
        summary = self.result.summary if self.result else ""
        has_cues = self._complete and self._views.currentWidget() is self.table
        hint = "(click a share to open such a cue)" if has_cues and not running else ""
        self.state.setText(self._stage() + summary, hint=hint)
        shows_stale_result = self.result is not None and self._is_stale
        self.notice.setText(self._problem or _STALE)
        self.notice.setVisible(bool(self._problem) or shows_stale_result)

    def _stage(self) -> str:
        """The words that go before the result's summary."""
        if self._worker.busy:
            return "Running… "
        if self.result and not self._complete:
            return "Cancelled part way. "
        return ""

    def _open_example(self, index: QModelIndex) -> None:
        if self._is_stale:
            self.said.emit(_STALE)
            return
        example = self.result.example(index.row(), index.column()) if self.result else None
        if example:
            self.document.edit("Open Cue", experiment.open_example, example)
            self.page_asked.emit(PageName.MEMORY)
