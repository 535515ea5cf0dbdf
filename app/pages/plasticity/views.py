"""What the Plasticity page shows of its runs, and of a contrast between kinds of rule."""

from collections.abc import Mapping, Sequence
from html import escape

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from hebbpad.app.model.plasticity import contrasts
from hebbpad.app.model.plasticity.charts import focus_of
from hebbpad.app.model.plasticity.findings import rule_name
from hebbpad.app.model.plasticity.simulation import Frame
from hebbpad.app.pages.plasticity import plane
from hebbpad.app.pages.plasticity.fields_view import FieldsView
from hebbpad.app.pages.plasticity.handles import handles
from hebbpad.app.pages.plasticity.neuron_view import NeuronView
from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.layout import GAP, column, even, holding, row
from hebbpad.app.widgets.base.text import Caption, RichText, label
from hebbpad.app.widgets.base.theme import em
from hebbpad.app.widgets.cards.card import Extras
from hebbpad.app.widgets.cards.playback_bar import PlaybackBar
from hebbpad.app.widgets.cards.spoiler import SpoilerBox
from hebbpad.app.widgets.charts.cloud_view import CloudView, Scene
from hebbpad.app.widgets.charts.curve_plot import ChartGrid, CurvePlot, Legend
from hebbpad.core.base.preparation import Preparation
from hebbpad.core.display.views.chart import Chart
from hebbpad.core.pad.plasticity import PlasticitySettings

# A "~" is a space at which the line must not break.
_NOTATION = (
    "Here u, w and v are the Memory page's x, a row of W, and y. "
    "Hebb's Δw~=~η~v~u is a step of τ~dw/\N{WORD JOINER}dt~=~v~u, with η~=~Δt/τ."
).replace("~", "\N{NO-BREAK SPACE}")
_MOST_CHARTS_AT_FIRST = 2
_LINES_FOR_TWO_CHARTS = 19


@guarded
class RunsView(QWidget):
    """One large picture of the runs, beside the neuron and the charts that say most.

    The picture is the plane of two inputs, the weights as tiles, or else the first chart.
    """

    def __init__(self) -> None:
        super().__init__()
        self.more_charts = Extras("More Charts", "plasticity charts", self)
        self.more_charts.toggled.connect(self._show)
        self._shown: tuple[Frame, PlasticitySettings] | None = None
        self._is_answer_hidden = False
        self.notes = label(role="formula", wrap=True)
        self._columns = row(self._build_picture(), self._build_side(), gap=3 * GAP)
        self.setLayout(column((self._columns, 1), self.notes))

    def _build_picture(self) -> QWidget:
        self.cloud = CloudView("Samples and weight vectors")
        self._legend = Legend()
        self._heading = Caption(role="heading")
        # It keeps its room while it is empty, or the plane would shift during a drag.
        self.rescaling = Caption(letters=55)
        self._plane = holding(
            column(self._heading, (self.cloud, 1), self._legend, self.rescaling, gap=2)
        )
        self.tiles = FieldsView()
        self.large_chart = CurvePlot()
        self._large_chart = SpoilerBox(self.large_chart)
        self.working = RichText("Working of the latest step")
        self._worked = holding(
            column(label("The latest step", "heading"), (SpoilerBox(self.working), 1), gap=2)
        )
        pictures = (self._plane, 5), (self.tiles, 5), (self._large_chart, 5)
        return holding(column(*pictures, (self._worked, 2)))

    def _build_side(self) -> QWidget:
        self.neuron = NeuronView()
        self._neuron_title = Caption(role="heading")
        notation = Caption(letters=len(_NOTATION) + 8)
        notation.setText(_NOTATION)
        self._neuron = holding(column(self._neuron_title, self.neuron, notation, gap=2))
        self.charts = ChartGrid()
        return holding(column(self._neuron, (SpoilerBox(self.charts), 1), gap=GAP))

    def show_frame(self, frame: Frame, settings: PlasticitySettings) -> None:
        """Show the runs as they stand in `frame`, with the handles that `settings` offer."""
        self._shown = frame, settings
        self._show()

    def set_answer_hidden(self, hidden: bool) -> None:
        """Show only what is given, which is the samples and the neuron, or else everything."""
        self._is_answer_hidden = hidden
        self._show()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show()

    def _show(self) -> None:
        if not self._shown:
            return
        frame, settings = self._shown
        has_tiles = frame.inputs.grid is not None
        has_plane = frame.samples.size == 2 and not has_tiles
        self._plane.setVisible(has_plane)
        self.tiles.setVisible(has_tiles)
        self._worked.setVisible(bool(frame.workings))
        if has_plane:
            self._show_plane(frame, settings)
        if has_tiles:
            self.tiles.show_fields(frame.inputs.picture, frame.tiles(), self._is_answer_hidden)
        if frame.workings:
            self.working.show_html(_working_html(frame.workings))
        self._show_neuron(frame)
        self.notes.setText("" if self._is_answer_hidden else "\n".join(frame.notes()))
        self.notes.setVisible(bool(self.notes.text()))
        self._show_charts(frame, first_is_large=not (has_plane or has_tiles))

    def _show_charts(self, frame: Frame, first_is_large: bool) -> None:
        """Once all the charts are asked for, they take the neuron's room, and more of the width."""
        charts = frame.charts
        notes_height = self.notes.heightForWidth(self.width()) if self.notes.text() else 0
        room = self.height() - self._neuron.sizeHint().height() - notes_height
        is_low = room < em(self, _LINES_FOR_TWO_CHARTS)
        # Receptive fields answer the question by themselves.
        needs_one = frame.inputs.picture is not None or (is_low and not first_is_large)
        most = 1 if needs_one else _MOST_CHARTS_AT_FIRST
        self._large_chart.setVisible(first_is_large and bool(charts))
        self.more_charts.setEnabled(len(charts) > most)
        beside = list(charts if self.more_charts.isChecked() else charts[:most])
        if first_is_large and beside:
            self.large_chart.show_chart(beside.pop(0))
        across = 1 if len(beside) <= 3 else 2
        self._neuron.setVisible(len(beside) <= most)
        self.charts.show_charts(beside, across)
        self._columns.setStretch(0, _picture_stretch(frame, across))
        self._columns.setStretch(1, 9)

    def _show_neuron(self, frame: Frame) -> None:
        run = focus_of(frame.runs)
        if run is None or self._is_answer_hidden:
            self._neuron_title.setText("The neuron")
            weights = None
        else:
            neuron = "The neuron" if len(run.weights) == 1 else f"Neuron 1 of {len(run.weights)}"
            self._neuron_title.setText(f"{neuron}, under {rule_name(run)}")
            weights = run.weights[0]
        is_linear = run is None or not run.rule.program.sets("v")
        self.neuron.show_neuron(frame.samples.size, weights, is_linear)

    def _show_plane(self, frame: Frame, settings: PlasticitySettings) -> None:
        samples = frame.samples
        runs = () if self._is_answer_hidden else frame.runs
        prepared = "an" if samples.preparation == Preparation.RAW else f"a {samples.preparation}"
        arrows = ", and each arrow a learned w" if runs else ""
        self._heading.setText(f"Each dot is {prepared} input u{arrows}")
        # A table's weights are checked against its working, so the view makes room for them.
        reach = plane.reach_of(samples, runs if frame.workings else ())
        lines = []
        if runs and not settings.target_count:
            lines = plane.eigenvector_lines(samples, reach, frame.inputs.is_cloud)
        trails = plane.trails(runs, samples, reach)
        scene = Scene(samples.values, reach, lines, trails, handles(settings), plane.marks(samples))
        self.cloud.show_scene(
            scene._replace(axis_titles=("u₁", "u₂"), names_arrows=True, handles_are_data=False)
        )
        self.cloud.describe(plane.description(runs, samples))
        self._legend.show_series(lines)
        self.rescaling.setText(plane.rescaling_note(runs, samples, reach))


def _picture_stretch(frame: Frame, charts_across: int) -> int:
    """The picture's share of the width, where the charts have 9."""
    if charts_across > 1:
        return 5
    return 11 if frame.inputs.picture is None else 15


def _working_html(workings: Mapping[str, Sequence[str]]) -> str:
    """Each rule's lines under its title. Indented ones hold the numbers for the line before."""
    paragraphs = []
    for title, (opening, *lines) in workings.items():
        paragraphs.append(f"<p style='margin:6px 0 0 0'><b>{title}.</b> {escape(opening)}</p>")
        for line in lines:
            margin = "0 0 0 16px" if line.startswith(" ") else "4px 0 0 0"
            paragraphs.append(f"<p style='margin:{margin}'>{escape(line)}</p>")
    return "".join(paragraphs)


class ContrastView(QWidget):
    """Two small simulations side by side, each with its weights, its inputs and a caption.

    Emits `answered(sentence)` with what has become of the synapses so far.
    """

    answered = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        #: The charts as far as they are shown, and the whole of them.
        self.charts: tuple[Chart, ...] = ()
        self._whole: tuple[Chart, ...] = ()
        self.playback_bar = PlaybackBar("the simulation")
        self.playback_bar.moved.connect(self._show_until)
        self._weights = ChartGrid()
        self._inputs = ChartGrid()
        self._captions = Caption(3, role=""), Caption(3, role="")
        self.setLayout(
            column(
                self.playback_bar,
                (SpoilerBox(self._weights), 2),
                (self._inputs, 1),
                SpoilerBox(even(*self._captions)),
                gap=GAP,
            )
        )

    def show_contrast(self, name: str, stimulus: float) -> None:
        """Simulate the contrast `name` with a stimulus of this strength, and show all of it."""
        contrast = contrasts.CONTRASTS[name]
        self._whole = tuple(chart for panel in contrast.simulate(stimulus) for chart in panel)
        for caption, text in zip(self._captions, contrast.captions, strict=True):
            caption.setText(text)
        self.playback_bar.reset(contrasts.STEPS)
        self._show_until(contrasts.STEPS)

    def _show_until(self, step: int) -> None:
        self.charts = tuple(contrasts.until(chart, step) for chart in self._whole)
        # Each simulation gives a chart of its weights, and then one of its inputs.
        self._weights.show_charts(self.charts[::2], across=2)
        self._inputs.show_charts(self.charts[1::2], across=2)
        self.answered.emit(contrasts.answer_of(*self.charts[::2]))
