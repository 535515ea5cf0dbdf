"""Plays the pad's plasticity runs."""

import time
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QResizeEvent
from PySide6.QtWidgets import QLayout, QMenu, QStackedWidget

from hebbpad.app.model.plasticity.examples import story_of
from hebbpad.app.model.plasticity.run_clock import RunClock, replay_speed
from hebbpad.app.model.plasticity.simulation import (
    Frame,
    Simulation,
    SimulationSpec,
    first_steps,
    simulation_spec,
)
from hebbpad.app.pages.page import Page
from hebbpad.app.pages.plasticity import handles
from hebbpad.app.pages.plasticity.examples_menu import fill_examples
from hebbpad.app.pages.plasticity.own_rule import OwnRuleCard
from hebbpad.app.pages.plasticity.settings import SettingsCard
from hebbpad.app.pages.plasticity.speed_box import SpeedBox
from hebbpad.app.pages.plasticity.views import ContrastView, RunsView
from hebbpad.app.pages.shared_commands import SharedCommands
from hebbpad.app.state.document import Document
from hebbpad.app.state.jobs import Job
from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.layout import GAP, STRETCH, Split, column, holding, row
from hebbpad.app.widgets.base.tab_order import put_first
from hebbpad.app.widgets.base.text import Caption, label, sentence
from hebbpad.app.widgets.base.theme import em, set_icon
from hebbpad.app.widgets.cards.card import Card
from hebbpad.app.widgets.cards.question import LiveAnswer, QuestionBar
from hebbpad.app.widgets.cards.spoiler import Spoiler, SpoilerBox
from hebbpad.app.widgets.charts.plot import Plot, Point
from hebbpad.app.widgets.controls.buttons import button, menu_button
from hebbpad.core.display.plasticity_charts import history_table, weights_table
from hebbpad.core.display.views.chart import Chart, Table, table_of
from hebbpad.core.display.views.matrix import Weighted
from hebbpad.core.files.formats import RESULT_FORMATS
from hebbpad.core.files.write.writers import write_view
from hebbpad.core.pad.fields import Pad
from hebbpad.core.pad.plasticity import Source

# A new run that goes further than this by itself is shown as it goes, this many steps at a time.
_STEPS_AT_ONCE = 2000
_TICK_MS = 30
# On a page that is narrower than so many lines of text, Step and Reset show only their icons.
_NARROW = 40


@guarded
class PlasticityPage(Page):
    """The settings of the runs, and the runs themselves as they play.

    The simulation is changed only on a worker's thread. The page sees its frozen frames.
    """

    def __init__(self, document: Document, commands: SharedCommands) -> None:
        super().__init__(document)
        self.frame: Frame | None = None
        self._spec = simulation_spec(self.pad)
        self._simulation: Simulation | None = None
        self._starting = self.new_worker()
        self._playing = self.new_worker(shows_progress=False)
        self._timer = QTimer(self, interval=_TICK_MS)
        self._timer.timeout.connect(self._tick)
        self._clock = RunClock(time.monotonic())
        self._motion = commands.motion
        self._is_answer_hidden = False
        # Where the simulation will be once its worker is done, and whether the user took it there.
        self._heading_for = 0
        self._under_way = False
        # Whether there are changes of rate that the simulation has not been told of.
        self._replanned = False
        # The step that a new run is playing towards by itself.
        self._goal: int | None = None
        # The speed at each step on the way there. With None it goes as fast as it can.
        self._goal_speed: Callable[[int], float] | None = None
        self.settings = SettingsCard(self.bindings, commands.import_samples)
        self.own_rule = OwnRuleCard(self.bindings)
        self.settings.formula_asked.connect(self._focus_formula)
        examples = QMenu(self)
        fill_examples(examples, document)
        self.question = QuestionBar("What does one neuron learn?", examples, "Plasticity examples")
        right = holding(column(self.own_rule, (self._build_runs(commands), 1), gap=GAP))
        cards = Split("plasticity", (self.settings, 21), (right, 79))
        put_first(cards)
        put_first(right)
        self.setLayout(column(self.question, (cards, 1)))
        self.bindings.watch(simulation_spec, self._spec_changed)
        self.bindings.watch(self._story_of, lambda story: self.question.show_story(*story))

    def _build_runs(self, commands: SharedCommands) -> Card:
        self.answer = LiveAnswer(letters=130)
        self.runs = RunsView()
        self.runs.cloud.dragged.connect(self._drag)
        self.contrast = ContrastView()
        self.contrast.answered.connect(self.answer.show_answer)
        self.problem = label(role="problem", wrap=True)
        self.problem.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._views = QStackedWidget()
        for view in (self.runs, self.contrast, self.problem):
            self._views.addWidget(view)
        answer = SpoilerBox(self.answer, words="The answer is hidden for now")
        card = Card("Runs", (answer, 1), titled=False)
        return card.add((self._views, 1), self._build_controls(commands))

    def _build_controls(self, commands: SharedCommands) -> QLayout:
        self._play = button(self.play, "Play", "play", "Play or pause the runs", primary=True)
        self._play.setMinimumWidth(em(self, 5.5))
        step = button(lambda: self.step(1), "Step", "forward")
        reset = button(self.rewind, "Reset", "first")
        self._small_buttons = step, reset
        self.speed = SpeedBox()
        self.speed.activated.connect(self._take_speed)
        self.counter = Caption()
        more = self.runs.more_charts.fold_button("More charts")
        self._controls = holding(
            row(self._play, step, reset, self.speed, (self.counter, 9), STRETCH, more)
        )
        exports = QMenu(self)
        exports.addAction("Weights…", commands.export_weights.trigger)
        exports.addAction("Curves…", commands.export_results.trigger)
        layout = row((self._controls, 1), menu_button(exports, "Export", "Export the runs"))
        layout.setAlignment(Qt.AlignmentFlag.AlignRight)
        return layout

    def resizeEvent(self, event: QResizeEvent) -> None:
        styles = Qt.ToolButtonStyle
        is_narrow = self.width() < em(self, _NARROW)
        style = styles.ToolButtonIconOnly if is_narrow else styles.ToolButtonTextBesideIcon
        for each in self._small_buttons:
            each.setToolButtonStyle(style)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def play(self) -> None:
        """Play or pause. Runs that have all diverged start again."""
        if self._shows_kinds:
            self.contrast.playback_bar.toggle()
            return
        self._set_playing(not self.playing)
        self._show_answer()
        if self.playing and self.frame and self.frame.stopped:
            self._restart(0)

    def step(self, steps: int) -> None:
        """Pause, and go this many steps on. Going back runs them again from the start."""
        if self._shows_kinds:
            self.contrast.playback_bar.step(steps)
            return
        self._set_playing(False)
        if steps > 0:
            self._advance(steps)
        elif self.frame:
            self._restart(max(self.frame.steps + steps, 0))

    def rewind(self) -> None:
        """Go back to step 0."""
        if self._shows_kinds:
            self.contrast.playback_bar.rewind()
            return
        if self._goal is not None:
            self._set_playing(False)
        self._restart(0)

    def hide_spoilers(self, spoilers: Spoiler) -> None:
        """Hide what the rules learn. A run that is shown again plays from its start."""
        was_hidden = self._is_answer_hidden
        self._is_answer_hidden = Spoiler.OUTCOME in spoilers
        super().hide_spoilers(spoilers)
        self.runs.set_answer_hidden(self._is_answer_hidden)
        # The step at which a run stopped would tell that it exploded.
        self.counter.setVisible(not self._is_answer_hidden)
        is_revealed = was_hidden and not self._is_answer_hidden
        if is_revealed and self._motion.isChecked() and self.isVisible():
            self._replay()

    def reset_view(self) -> None:
        """Undo the zoom of every plot."""
        for plot in self.findChildren(Plot):
            plot.redraw(zoomed=False)

    def weights_work(self) -> Callable[[Job], tuple[Weighted, tuple[str, ...]]]:
        """Return work that gives the weights of the runs as they stand."""
        runs = self.frame.runs if self.frame else ()
        return lambda _: (weights_table(runs), ())

    def export_results(self) -> None:
        """Ask for a file, and write the curves that are on screen to it."""
        frame = self.frame
        if self._shows_kinds:
            charts = self.contrast.charts
            self._export_curves(charts, partial(table_of, charts))
        elif frame and frame.runs:
            self._export_curves(frame.charts, partial(history_table, frame.runs))
        else:
            self.said.emit("Nothing has run yet.")

    def _export_curves(self, charts: Sequence[Chart], make_table: Callable[[], Table]) -> None:
        self.export(
            "Export Curves",
            "curves",
            RESULT_FORMATS,
            lambda path, job: write_view(make_table(), charts, path, job.progress),
        )

    def hideEvent(self, event: QHideEvent) -> None:
        """Pause, unless the run is on its way to a goal and the window is still open."""
        if self._goal is None or not self.window().isVisible():
            self._set_playing(False)
            self._show_answer()

    @property
    def _shows_kinds(self) -> bool:
        return self._spec.settings.source == Source.KINDS

    def _spec_changed(self, spec: SimulationSpec) -> None:
        # Another input has another scale, to which a zoom does not carry over.
        if spec.settings.source != self._spec.settings.source:
            self.reset_view()
        parting = spec.parts_from(self._spec)
        self._spec = spec
        self._controls.setVisible(not self._shows_kinds)
        if self._shows_kinds:
            self._drop_run()
            self._set_playing(False)
            self.contrast.show_contrast(spec.settings.contrast, spec.settings.stimulus)
            self._views.setCurrentWidget(self.contrast)
        elif parting is None:
            self._begin(first_steps(spec.settings))
        elif self._simulation and parting >= self._heading_for:
            # Only rates that are still to come have changed, so the runs carry on.
            self._replanned = True
            self._advance(0)
        else:
            self._restart(self._heading_for, self._under_way)

    def _begin(self, steps: int) -> None:
        """Start a new run, and take it so far. If the user is playing, it just plays on."""
        if self.playing and self._goal is None:
            self._restart(0)
        elif steps <= _STEPS_AT_ONCE:
            self._set_playing(False)
            self._restart(steps, under_way=False)
        else:
            self._set_playing(True, goal=steps)
            self._restart(0, under_way=False)

    def _replay(self) -> None:
        """Play from the start, as far as a new run goes by itself."""
        if self._shows_kinds:
            self.contrast.playback_bar.rewind()
            self.contrast.playback_bar.toggle()
        elif steps := first_steps(self._spec.settings):
            self._set_playing(True, goal=steps, speed=partial(replay_speed, steps))
            self._restart(0, under_way=False)

    def _take_speed(self) -> None:
        """A speed that the user chooses holds on the way to a goal too."""
        if self.playing:
            self._set_playing(True, self._goal, lambda _: self.speed.chosen)

    def _story_of(self, pad: Pad) -> tuple[str, str]:
        return ("", "") if self.document.lesson else story_of(pad.plasticity)

    def _focus_formula(self) -> None:
        if self.own_rule.isVisible():
            self.own_rule.editor.setFocus()

    def _head_for(self, steps: int, under_way: bool) -> None:
        self._heading_for = steps
        self._under_way = under_way
        self.settings.show_moment(steps, under_way)

    def _drop_run(self) -> None:
        self._starting.cancel()
        self._playing.cancel()
        self._simulation = self.frame = None

    def _restart(self, steps: int, under_way: bool = True) -> None:
        """Start a new simulation in the background, and take it this many steps."""
        spec = self._spec

        def work(job: Job) -> tuple[Simulation, Frame]:
            simulation = Simulation(spec)
            return simulation, simulation.advance(steps, job.progress)

        def started(result: tuple[Simulation, Frame]) -> None:
            self._simulation, frame = result
            self._show(frame)

        self._drop_run()
        self._replanned = False
        self._head_for(steps, under_way)
        self.runs.cloud.move_handles(handles.handles(spec.settings))
        self._starting.run(work, started, self._fail)

    def _advance(self, steps: int) -> None:
        """Take the simulation this many steps further in the background, unless it is busy."""
        simulation = self._simulation
        changes = self._spec.settings.rate_changes
        if not simulation or self._playing.busy:
            return

        def work(job: Job) -> Frame:
            simulation.plan_rates(changes)
            return simulation.advance(steps, job.progress)

        self._replanned = False
        by_the_user = steps > 0 and self._goal is None
        self._head_for(self._heading_for + steps, self._under_way or by_the_user)
        self._playing.run(work, self._show, wait_a_moment=not self.playing)

    @property
    def _wanted_speed(self) -> float | None:
        if self._goal is None:
            return self.speed.chosen
        return self._goal_speed(self._heading_for) if self._goal_speed else None

    def _tick(self) -> None:
        """Make the steps that are due, and go no further than any goal."""
        if self._playing.busy or not self._simulation:
            return
        speed = self._wanted_speed
        steps = _STEPS_AT_ONCE if speed is None else self._clock.take_due(time.monotonic(), speed)
        if self._goal is not None:
            steps = min(steps, self._goal - self._heading_for)
        if steps > 0:
            self._advance(steps)

    def _set_playing(
        self, playing: bool, goal: int | None = None, speed: Callable[[int], float] | None = None
    ) -> None:
        self._goal = goal
        self._goal_speed = speed
        self._clock = RunClock(time.monotonic())
        self.speed.show_chosen()
        if playing:
            self._timer.start()
        else:
            self._timer.stop()
        self._play.setText("Pause" if playing else "Play")
        set_icon(self._play, "pause" if playing else "play")

    def _show(self, frame: Frame) -> None:
        self.frame = frame
        self._show_speed(frame.steps)
        self.runs.show_frame(frame, self._spec.settings)
        self._views.setCurrentWidget(self.runs)
        if self._goal is None or frame.stopped or frame.steps == self._goal:
            self.counter.setText(f"step {frame.steps:,}")
        else:
            self.counter.setText(f"step {frame.steps:,} of {self._goal:,}")
        self.settings.table.point_at(frame.latest_sample)
        if frame.stopped or frame.steps == self._goal:
            self._set_playing(False)
            self._head_for(frame.steps, under_way=False)
        elif self._replanned:
            self._advance(0)
        self._show_answer()

    def _show_answer(self) -> None:
        """While the runs play, the sentence follows them, but is not their answer yet."""
        if self.frame and self.playing:
            self.answer.show_progress(self.frame.answer)
        elif self.frame:
            self.answer.show_answer(self.frame.answer)

    def _show_speed(self, step: int) -> None:
        if self.playing:
            self._clock.note_shown(time.monotonic(), step)
            self.speed.show_real(self._clock.real_speed or self._wanted_speed)

    def _fail(self, error: Exception) -> None:
        self._set_playing(False)
        self._head_for(0, under_way=False)
        self.counter.setText("")
        self.answer.show_progress("")
        self.problem.setText(sentence(error))
        self._views.setCurrentWidget(self.problem)

    def _drag(self, handle: str, point: Point, gesture: object) -> None:
        self.document.edit("Drag", handles.drag, handle, point, gesture=gesture)
