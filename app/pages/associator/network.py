"""The Network card: the inputs on the left, the outputs on the right, and the probe between."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from hebbpad.app.model.associator import probes
from hebbpad.app.model.associator.answers import wrong_outputs
from hebbpad.app.model.associator.flow import Flow, LearnedPairs, Moment, stored_vectors
from hebbpad.app.model.associator.network import drawn_cells, drawn_weights, entry_name
from hebbpad.app.model.vector_text import vector_text
from hebbpad.app.pages.associator.painted_side import PaintedSide
from hebbpad.app.pages.associator.plane import PlaneView
from hebbpad.app.state.bindings import Bindings
from hebbpad.app.widgets.base.accessibility import describe
from hebbpad.app.widgets.base.layout import GAP, STRETCH, Lazy, column, holding, row, tabs
from hebbpad.app.widgets.base.text import Caption
from hebbpad.app.widgets.base.theme import em
from hebbpad.app.widgets.cards.card import Card
from hebbpad.app.widgets.cards.playback_bar import PlaybackBar
from hebbpad.app.widgets.cards.spoiler import Spoiler, SpoilerBox
from hebbpad.app.widgets.controls.fields import Switch
from hebbpad.app.widgets.grids.link_diagram import LinkDiagram, Nodes
from hebbpad.core.base.arrays import Floats, Indices
from hebbpad.core.base.numbers import number_text
from hebbpad.core.pad.associator import AssociatorSettings, Layer
from hebbpad.core.pad.fields import Pad

_BOTH_WAYS = "Send the output back through the network, until the two sides settle"
_LEGEND = "Positive weights are orange, and negative ones blue."


class NetworkCard(Card):
    """The diagram, with a grid beside each side that is painted. Two inputs have a plane too."""

    def __init__(self, bindings: Bindings) -> None:
        self.playback_bar = PlaybackBar("the probe")
        self.playback_bar.setMaximumWidth(em(self.playback_bar, 13))
        both_ways = Switch("Both ways", _BOTH_WAYS)
        super().__init__("Network", STRETCH, row(both_ways, self.playback_bar, gap=2 * GAP))
        bindings.bind(both_ways, "Both Ways", "associator.both_ways", probes.set_both_ways)
        self._document = bindings.document
        self.spoilers = Spoiler.NOTHING
        self._learned: LearnedPairs | None = None
        self._drawn: dict[Layer, Indices] = {}
        self._weights: Floats = np.zeros((1, 1))
        self.diagram = LinkDiagram("Network diagram")
        self.diagram.clicked.connect(self._flip)
        self.sides = {layer: PaintedSide(bindings, layer) for layer in Layer}
        self.legend = Caption(letters=95, align=Qt.AlignmentFlag.AlignHCenter)
        left, right = self.sides.values()
        picture = column((row((left, 5), (self.diagram, 5), (right, 5), gap=GAP), 1), self.legend)
        self.plane = Lazy(partial(PlaneView, self._document))
        views: dict[str, QWidget] = {"Links": holding(picture), "Plane": SpoilerBox(self.plane)}
        self.tabs = tabs("Views of the network", views)
        self.add((self.tabs, 1))
        bindings.watch(_has_plane, self._offer_plane)

    def _offer_plane(self, has_plane: bool) -> None:
        """A lesson opens the plane itself, at the step that needs it."""
        self.tabs.tabBar().setVisible(has_plane)
        self.tabs.setCurrentIndex(int(has_plane and not self._document.lesson))

    def _flip(self, column: int, place: int) -> None:
        layer = list(Layer)[column]
        # The bias's 1 comes after the inputs, and cannot be changed.
        if place < len(self._drawn.get(layer, ())):
            self._document.edit("Flip", probes.flip_entry, layer, int(self._drawn[layer][place]))

    def show_flow(self, flow: Flow) -> None:
        """Take a new flow. `show_moment` then shows it."""
        associator = flow.learned.associator
        if flow.learned is not self._learned:
            self._learned = flow.learned
            inputs, outputs = drawn_cells(associator)
            self._drawn = {Layer.INPUTS: inputs, Layer.TARGETS: outputs}
            self._weights = drawn_weights(associator, inputs, outputs)
        self.legend.setText(self._legend_of(flow))
        if _has_plane(self._document.pad):
            self.plane.content.show_flow(flow)
        words = f"{associator.input_side.size} inputs are linked to {associator.target_side.size}"
        describe(self.diagram, f"{words} outputs. The probe is {vector_text(flow.start[0])}.")

    def show_nothing(self) -> None:
        """Show the network with no weights and no values, for want of a result."""
        settings = self._document.pad.associator
        self._learned = None
        self._drawn = {layer: np.arange(min(settings.length(layer), 15)) for layer in Layer}
        left, right = (
            self._nodes(settings, layer, np.full(len(self._drawn[layer]), np.nan))
            for layer in Layer
        )
        self.diagram.show_network(left, right, None, settings.both_ways)
        self.diagram.show_signal(True, None)
        self.legend.setText("")
        for side in self.sides.values():
            side.show_nothing()
        if _has_plane(self._document.pad):
            self.plane.content.show_nothing()

    def show_moment(self, flow: Flow, moment: Moment, is_at_end: bool) -> None:
        """Show the cells' values at this moment, and the signal on its way."""
        left, right = (self._nodes_at(flow, moment, layer, is_at_end) for layer in Layer)
        weights = None if Spoiler.WEIGHTS in self.spoilers else self._weights
        self.diagram.show_network(left, right, weights, flow.settings.both_ways)
        self.diagram.show_signal(moment.forward, None if moment.share == 1 else moment.share)
        for side in self.sides.values():
            if Spoiler.OUTCOME in self.spoilers:
                side.show_nothing()
            else:
                side.show_moment(flow, moment, is_at_end)

    def _nodes(self, settings: AssociatorSettings, layer: Layer, values: Floats) -> Nodes:
        if settings.grids(layer):
            return Nodes(values, are_cells=True)
        names = tuple(entry_name(settings, layer, place) for place in self._drawn[layer].tolist())
        title = "Input x" if layer == Layer.INPUTS else "Output y"
        return Nodes(values, title, names=names)

    def _nodes_at(self, flow: Flow, moment: Moment, layer: Layer, is_at_end: bool) -> Nodes:
        settings = flow.settings
        associator = flow.learned.associator
        is_hidden = Spoiler.OUTCOME in self.spoilers
        given = flow.start[layer.place]
        side: Floats = (given if is_hidden else moment.side(layer)).astype(np.float64)
        is_normalised = settings.normalize and not settings.both_ways and not settings.grids(layer)
        if layer == Layer.INPUTS and is_normalised:
            # The numbers on the picture must multiply out to its output.
            side = associator.presented(side)
        values = side[self._drawn[layer]]
        awaits_output = layer == Layer.TARGETS and (is_hidden or moment.share < 1)
        if settings.both_ways or awaits_output:
            values[values == 0] = np.nan
        nodes = self._nodes(settings, layer, values)
        stored = stored_vectors(associator, layer)
        if not nodes.are_cells:
            largest = np.nanmax(np.abs([*values, stored.max(), stored.min()]))
            nodes = replace(nodes, limit=float(largest) or 1.0)
        if layer == Layer.INPUTS and associator.has_bias:
            return replace(nodes, values=np.append(values, 1), names=(*nodes.names, "bias"))
        if layer == Layer.TARGETS and not nodes.are_cells:
            return replace(nodes, notes=self._notes(flow, is_at_end and not is_hidden))
        return nodes

    def _notes(self, flow: Flow, is_judged: bool) -> tuple[tuple[str, str], ...]:
        """Each output's target, with a tick or a cross once the output is there."""
        target = flow.stored(Layer.TARGETS)
        wrong = wrong_outputs(flow)
        if target is None or wrong is None or Spoiler.OUTCOME in self.spoilers:
            return ()
        notes = []
        for place in self._drawn[Layer.TARGETS].tolist():
            words = f"target {number_text(target[place], 3, signed=True)}"
            judged = (f"✗ {words}", "bad") if wrong[place] else (f"✓ {words}", "good")
            notes.append(judged if is_judged else (words, "muted"))
        return tuple(notes)

    def _legend_of(self, flow: Flow) -> str:
        settings = flow.settings
        sentences = [] if Spoiler.WEIGHTS in self.spoilers else [_LEGEND]
        length = float(np.linalg.norm(flow.start[0]))
        if settings.normalize and length and not settings.both_ways:
            sentences.append(f"x is the probe divided by its length, {number_text(length)}.")
        elif any(len(self._drawn[layer]) < settings.length(layer) for layer in Layer):
            sentences.append("Not every link is drawn.")
        return " ".join(sentences)


def _has_plane(pad: Pad) -> bool:
    return len(pad.associator.probe) == 2
