"""The plane of an associator of two inputs, with a probe to drag."""

import math

import numpy as np
from PySide6.QtWidgets import QWidget

from hebbpad.app.model.associator.boundary import plane_of
from hebbpad.app.model.associator.flow import Flow
from hebbpad.app.model.edits import changed
from hebbpad.app.state.document import Document
from hebbpad.app.widgets.base.layout import column
from hebbpad.app.widgets.base.text import Caption
from hebbpad.app.widgets.charts.cloud_view import CloudView, Scene
from hebbpad.app.widgets.charts.curve_plot import Legend
from hebbpad.app.widgets.charts.plot import Point

_NO_SAMPLES = np.zeros((0, 2))


class PlaneView(QWidget):
    """The inputs as points, and each output's boundary."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.view = CloudView("Inputs and boundary")
        self.view.dragged.connect(self._drag_probe)
        self._legend = Legend()
        hint = Caption(letters=70)
        hint.setText("Across a boundary an output changes its sign.", hint="Drag the probe.")
        self.setLayout(column((self.view, 1), self._legend, hint))

    def show_flow(self, flow: Flow) -> None:
        """Show the associator of this flow, and its probe."""
        associator = flow.learned.associator
        probe = associator.presented(flow.start[0])
        reach, inputs, boundaries, arrows = plane_of(associator, probe)
        handles = {"probe": (float(probe[0]), float(probe[1]))}
        self.view.show_scene(Scene(_NO_SAMPLES, reach, boundaries, arrows, handles, inputs))
        self._legend.show_series([*inputs, *boundaries, *arrows])

    def show_nothing(self) -> None:
        """Empty the plane."""
        self.view.show_scene(Scene(_NO_SAMPLES, 1, (), (), {}))

    def _drag_probe(self, handle: str, point: Point, gesture: object) -> None:
        # About three digits at the scale of the view.
        places = max(2 - math.floor(math.log10(self.view.shown.reach)), 0)
        probe = tuple(f"{round(value, places):g}" for value in point)
        self._document.edit("Move Probe", changed, "associator.probe", probe, gesture=gesture)
