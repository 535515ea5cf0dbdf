"""The tabs Network, Over time and Overlaps. Each shows one moment of a recall."""

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from hebbpad.app.model.memory.bar import Bar
from hebbpad.app.model.memory.links import IncomingLinks
from hebbpad.app.model.memory.stored_memory import StoredMemory
from hebbpad.app.model.playback.replay import Moment, Replay
from hebbpad.app.widgets.base.layout import GAP, column, row
from hebbpad.app.widgets.base.text import Caption
from hebbpad.app.widgets.charts.bars import BarChart
from hebbpad.app.widgets.charts.curve_plot import CurvePlot
from hebbpad.app.widgets.controls.fields import Switch
from hebbpad.app.widgets.grids.network_view import NetworkView
from hebbpad.app.widgets.grids.weight_map import WeightMap
from hebbpad.core.base.grids import Position, cell_words
from hebbpad.core.base.numbers import number_text
from hebbpad.core.display.text.energy import NO_ENERGY
from hebbpad.core.display.text.glossary import ENERGY, OVERLAP
from hebbpad.core.display.text.sentences import quoted, stability_sentence
from hebbpad.core.memory.diagnosis import overlap_matrix


class NetworkTab(QWidget):
    """The cells as neurons, with the links into one of them. Emits `picked(cell)`."""

    picked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.view = NetworkView()
        self.view.picked.connect(self.picked)
        self.words = Caption(2, letters=170)
        self.words.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setLayout(column((self.view, 1), self.words))

    def show_moment(self, replay: Replay, moment: Moment, cell: int) -> None:
        """Show the update that gave `cell` the value that it has at this moment."""
        update = replay.update_of(cell, moment.time)
        incoming_links = replay.incoming_links(cell, update)
        where = cell_words(cell, replay.stored.patterns.shape)
        if update.when:
            where += f" ({update.when})"
        self.view.show_links(incoming_links)
        self.words.setText(self._describe(incoming_links, where))

    def _describe(self, incoming_links: IncomingLinks, where: str) -> str:
        bias = incoming_links.total.bias
        if incoming_links.cell is None:
            return (
                f"Here each neuron is a stored pattern, in its colour at {where}. It votes for "
                "that colour, and the better it matches the state, the more it counts."
            )
        is_some = len(incoming_links.strongest) < np.count_nonzero(incoming_links.weights)
        links = f"strongest {len(incoming_links.strongest)} links" if is_some else "links"
        if not self.view.draws_neurons:
            words = f"Orange cells push {where} dark, and blue ones push it white."
        elif incoming_links.total.binary:
            words = f"These are the {links} into {where}, in 0/1 terms: only dark cells send."
        else:
            words = (
                f"Each neuron sends its own value along the {links} into {where}. An orange link "
                "passes it on, and a blue one reverses its sign."
            )
        if incoming_links.total.binary:
            return f"{words} The threshold, {number_text(-bias)}, pushes too."
        if bias:
            return f"{words} Its bias, {number_text(bias, 3, signed=True)}, pushes too."
        return words


class TimeCourseTab(QWidget):
    """The overlaps and the energy, through the whole recall."""

    def __init__(self) -> None:
        super().__init__()
        self.overlaps = CurvePlot("Overlaps over time")
        self.energy = CurvePlot("Energy")
        self.words = Caption(2, letters=190)
        charts = row((self.overlaps, 3), (self.energy, 2), gap=GAP)
        self.setLayout(column((charts, 1), self.words))

    def show_moment(self, replay: Replay, moment: Moment, cell: int) -> None:
        """Show the curves, marked at this moment."""
        overlaps, energy = replay.charts(moment)
        self.overlaps.show_chart(overlaps)
        self.energy.setVisible(energy is not None)
        words = f"A sweep updates every cell once. An overlap is {OVERLAP}."
        if replay.trace.temperature:
            words += " Here it is divided by the number of cells."
        if energy is None:
            words += f" {NO_ENERGY}"
        else:
            self.energy.show_chart(energy)
            if not replay.stored.memory.spec.sequence:
                words += f" {ENERGY}"
        self.words.setText(words)


class OverlapTab(QWidget):
    """The overlaps of the cue with each pattern, and of the patterns with one another.

    The sentences round it give the cue's overlaps, so the recall's are shown only on request.
    """

    def __init__(self) -> None:
        super().__init__()
        self._stored: StoredMemory | None = None
        self._latest: tuple[Replay, Moment] | None = None
        self.bars = BarChart("Overlap with each stored pattern", "No patterns", signed=False)
        self.map = WeightMap("Overlaps between the stored patterns")
        self.map.hovered.connect(self._read)
        self.words = Caption(2, role="", letters=170)
        self._reading = Caption(role="heading")
        self._title = Caption(role="heading")
        self._of_recall = Switch("Of the recall", "Show the recall's overlaps, and not the cue's")
        self._of_recall.toggled.connect(self._show_bars)
        with_state = column(self._title, (self.bars, 1))
        with_each_other = column(self._reading, (self.map, 1))
        views = row((with_state, 1), (with_each_other, 1), gap=GAP)
        self.setLayout(column((views, 1), row((self.words, 1), self._of_recall)))
        self._read(None)

    def show_moment(self, replay: Replay, moment: Moment, cell: int) -> None:
        """Show the overlaps of the cue, or of the state at this moment."""
        stored = replay.stored
        intended = replay.verdict.intended
        self._latest = replay, moment
        self._show_bars()
        self.map.setVisible(bool(stored.names))
        if stored is not self._stored and stored.names:
            self.map.show_weights(overlap_matrix(stored.memory), names=stored.names)
        self._stored = stored
        words = f"An overlap is {OVERLAP}. "
        if intended is not None:
            words += stability_sentence(stored.memory, intended, stored.names)
        self.words.setText(words)

    def _show_bars(self) -> None:
        if not self._latest:
            return
        replay, moment = self._latest
        of_recall = self._of_recall.isChecked()
        self._title.setText(f"The {'recall' if of_recall else 'cue'} with each pattern")
        overlaps = (moment if of_recall else replay.at(0)).overlaps
        intended = replay.verdict.intended
        bars = [
            Bar(replay.stored.names[index], overlap, "main" if index == intended else "plain")
            for index, overlap in enumerate(overlaps.tolist())
        ]
        self.bars.show_bars(bars, reach=replay.trace.size)

    def _read(self, entry: Position | None) -> None:
        if entry is None or self._stored is None or self.map.weights is None:
            self._reading.setText("The patterns with each other")
            return
        first, second = (quoted(self._stored.names[index]) for index in entry)
        overlap = number_text(self.map.weights.entry(*entry))
        self._reading.setText(f"{first} overlaps {second} by {overlap}")
