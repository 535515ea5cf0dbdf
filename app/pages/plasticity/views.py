"""What the Plasticity page shows of its runs, and of a contrast between kinds of rule."""

from collections.abc import Mapping, Sequence
from html import escape

from PySide6.QtWidgets import QWidget

from hebbpad.app.model.plasticity import contrasts
from hebbpad.app.model.plasticity.simulation import Frame
from hebbpad.app.pages.plasticity import plane
from hebbpad.app.pages.plasticity.fields_view import FieldsView
from hebbpad.app.pages.plasticity.handles import handles
from hebbpad.app.widgets.base.layout import GAP, column, even, holding, row
from hebbpad.app.widgets.base.text import Caption, RichText, as_hint, label
from hebbpad.app.widgets.cards.playback_bar import PlaybackBar
from hebbpad.app.widgets.charts.cloud_view import CloudView, Scene
from hebbpad.app.widgets.charts.curve_plot import ChartGrid, Legend
from hebbpad.app.widgets.grids.gallery import Gallery
from hebbpad.core.base.preparation import Preparation
from hebbpad.core.display.views.chart import Chart
from hebbpad.core.display.views.picture import Picture
from hebbpad.core.pad.plasticity import PlasticitySettings, Source

_CLOUD_HINTS: dict[str, str] = {
    Preparation.RAW: "Drag the handles to move, turn and stretch the cloud.",
    Preparation.CENTRED: "Drag the handles to turn and stretch the cloud.",
    Preparation.STANDARDISED: "To reshape the cloud, show the samples as given.",
}


class RunsView(QWidget):
    """The runs' charts, beside the plane of two inputs, a step's working, or weights as grids."""

    def __init__(self) -> None:
        super().__init__()
        self.cloud = CloudView("Samples and weight vectors")
        self._legend = Legend()
        self._heading = Caption(role="heading")
        self._hint = as_hint(Caption())
        self.rescaling = Caption(2)
        self._plane = holding(
            column(self._heading, self._hint, (self.cloud, 1), self._legend, self.rescaling, gap=2)
        )
        self.fields = Gallery("Each neuron's weights", 6.3, lines=2, across=2)
        self._folded = holding(
            column(label("Weights and true components", "heading"), (self.fields, 1), gap=2)
        )
        self.tiles = FieldsView()
        self.working = RichText("Working of the latest step")
        self._worked = holding(
            column(label("The latest step", "heading"), (self.working, 1), gap=2)
        )
        self._left = holding(column((self._worked, 2), (self._plane, 3)))
        self.charts = ChartGrid()
        self.notes = label(role="formula", wrap=True)
        pictures = row(
            (self._left, 4), self._folded, (self.tiles, 10), (self.charts, 5), gap=2 * GAP
        )
        self.setLayout(column((pictures, 1), self.notes))

    def show_frame(self, frame: Frame, settings: PlasticitySettings) -> None:
        """Show the runs as they stand in `frame`, with the handles that `settings` offer."""
        has_plane = frame.samples.size == 2
        picture = frame.inputs.picture
        has_grids = frame.inputs.grid is not None and picture is None
        self._left.setVisible(has_plane or bool(frame.workings))
        self._worked.setVisible(bool(frame.workings))
        self.tiles.setVisible(picture is not None)
        self._plane.setVisible(has_plane)
        self._folded.setVisible(has_grids)
        if has_plane:
            self._show_plane(frame, settings)
        if has_grids:
            tiles = [(Picture(grid, heat=True), name) for name, grid in frame.folded_weights()]
            self.fields.show_tiles(tiles)
        if picture is not None:
            self.tiles.show_fields(picture, frame.tiles())
        if frame.workings:
            self.working.show_html(_working_html(frame.workings))
        share_width = has_plane or frame.inputs.grid is not None or bool(frame.workings)
        across = _charts_across(len(frame.charts), share_width)
        self.charts.show_charts(frame.charts, across)
        self.notes.setText("\n".join(frame.notes()))
        self.notes.setVisible(bool(self.notes.text()))

    def _show_plane(self, frame: Frame, settings: PlasticitySettings) -> None:
        preparation = frame.samples.preparation
        samples = "samples" if preparation == Preparation.RAW else f"{preparation} samples"
        self._heading.setText(f"The {samples}, and each w with its trail")
        self._hint.setText(_CLOUD_HINTS[preparation])
        self._hint.setVisible(settings.source == Source.CLOUD)
        # A table's weights are checked against its working, so the view makes room for them.
        reach = plane.reach_of(frame.samples, frame.runs if frame.workings else ())
        lines = [] if settings.target_count else plane.eigenvector_lines(frame.samples, reach)
        trails = plane.trails(frame.runs, frame.samples, reach)
        points = frame.samples.values
        marks = plane.marks(frame.samples)
        self.cloud.show_scene(Scene(points, reach, lines, trails, handles(settings), marks))
        self._legend.show_series([*trails, *lines])
        self.rescaling.setText(plane.rescaling_note(frame.runs, frame.samples, reach))


def _working_html(workings: Mapping[str, Sequence[str]]) -> str:
    """Each rule's lines under its title. Indented ones hold the numbers for the line before."""
    paragraphs = []
    for title, (opening, *lines) in workings.items():
        paragraphs.append(f"<p style='margin:6px 0 0 0'><b>{title}.</b> {escape(opening)}</p>")
        for line in lines:
            margin = "0 0 0 16px" if line.startswith(" ") else "4px 0 0 0"
            paragraphs.append(f"<p style='margin:{margin}'>{escape(line)}</p>")
    return "".join(paragraphs)


def _charts_across(count: int, share_width: bool) -> int:
    """Return how many of `count` charts go in a row: fewer where they share the width."""
    if share_width:
        return 1 if count <= 3 else 2
    return 2 if count == 4 else 3


class ContrastView(QWidget):
    """Two small simulations side by side, each with its weights, its inputs and a caption."""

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
                (self._weights, 2),
                (self._inputs, 1),
                even(*self._captions),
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
