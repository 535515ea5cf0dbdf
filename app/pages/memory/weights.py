"""The Weights card: the matrix as its equation, and its histogram, eigenvalues and bias."""

from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QWidget

from hebbpad.app.model.derivation import Derivation
from hebbpad.app.model.memory.charts import eigenvalue_chart
from hebbpad.app.model.memory.equations import Symbol, recall_equation, storing_equation
from hebbpad.app.model.memory.stored_memory import StoredMemory
from hebbpad.app.model.playback.equation import Equation
from hebbpad.app.pages.memory.votes import VotesPanel
from hebbpad.app.pages.memory.weight_actions import WeightActions
from hebbpad.app.pages.shared_commands import SharedCommands
from hebbpad.app.state.bindings import Bindings
from hebbpad.app.state.derived import Derived
from hebbpad.app.state.jobs import Worker
from hebbpad.app.widgets.base.layout import STRETCH, Lazy, column, holding, row, tabs
from hebbpad.app.widgets.base.text import Caption, label
from hebbpad.app.widgets.cards.card import Card, Extras, ToolRow
from hebbpad.app.widgets.cards.spoiler import Spoiler, SpoilerBox
from hebbpad.app.widgets.charts.bars import HistogramChart
from hebbpad.app.widgets.charts.plot import Plot
from hebbpad.app.widgets.controls.buttons import button
from hebbpad.app.widgets.controls.equation_line import EquationLine
from hebbpad.app.widgets.grids.equation_map import EquationMap
from hebbpad.app.widgets.grids.pattern_grid import GridHolder, PatternGrid
from hebbpad.core.base.arrays import Cells
from hebbpad.core.base.grids import Position, cell_words, to_grids, to_vectors
from hebbpad.core.display.text.sentences import departure_sentence, quoted, weight_sum
from hebbpad.core.display.views.chart import Chart
from hebbpad.core.display.views.picture import Picture
from hebbpad.core.memory.histogram import Histogram, weight_histogram
from hebbpad.core.memory.memory import Memory
from hebbpad.core.memory.spec import MemorySpec
from hebbpad.core.memory.voting import VotingNetwork

_LEGEND = "Each square links two cells. Orange makes them agree, and blue (−) makes them differ."
_EIGENVALUES = (
    "The weights stretch some directions and leave others out. Each eigenvalue is the stretch "
    "along one direction, and the large ones belong to what is stored."
)
_BIAS = "A cell's bias is added to its net input, whatever the other cells do."
_HOW_TO = "Point at a link to read it, right-click to edit it, and scroll to zoom"


class WeightsCard(Card):
    """Shows a memory's matrix, or for a memory that has none the patterns' votes.

    Emits `pointed(part or None)` for what the symbol of an equation stands for.
    """

    pointed = Signal(object)

    def __init__(
        self, bindings: Bindings, commands: SharedCommands, actions: WeightActions, worker: Worker
    ) -> None:
        self.note = Caption()
        super().__init__("Weights", (self.note, 1), button(commands.export_weights, "Export…"))
        self.memory: Memory | None = None
        self.is_preview = False
        self._is_answer_hidden = False
        # What the equations are written for: the settings, and whether there is a bias.
        self._stated: tuple[MemorySpec, bool] | None = None
        self._is_noisy = False
        # The latest moment of the recall, with the memory that it belongs to.
        self._moment: tuple[Memory, Equation, int | None] | None = None
        self._summary: Derived[Any] = Derived(worker, self._show_summary)
        self.reading = Caption(4, role="", letters=200)
        self._build_tabs(actions)
        self.tabs.setTabToolTip(0, _HOW_TO)
        self.departure = label(role="problem", wrap=True)
        back = button(actions.back, "Back to the rule", wide=True)
        self._departed = holding(column(self.departure, back))
        self._departed.hide()

        more = Extras("More Views", "weights", self)
        own = Extras("&Change the Weights", "own weights", self)
        zooms = [button(action, icon=icon) for icon, action in commands.zooms.items()]
        more.showing(self.tabs.tabBar())
        # A lesson may open a tab.
        self.tabs.currentChanged.connect(lambda index: more.call_for(index > 0))
        more.toggled.connect(self._follow_more_views)
        of_matrix = column(
            self.tabs,
            self.reading,
            STRETCH,
            self._departed,
            own.showing(column(bindings.form("memory.pruned"), _changes(actions))),
            row(more.fold_button("More views"), STRETCH, more.showing(row(*zooms, gap=2))),
        )
        self.votes = Lazy(VotesPanel)
        self._views = QStackedWidget()
        self._views.addWidget(holding(of_matrix))
        self._views.addWidget(SpoilerBox(self.votes))
        self.storing = EquationLine("Store")
        self.recalling = EquationLine("Recall")
        for line in (self.storing, self.recalling):
            line.pointed.connect(self._read_symbol)
        equations = column(self.storing, self.recalling, gap=0)
        self.add(equations, (SpoilerBox(self._views, Spoiler.WEIGHTS), 1))
        self.offer([commands.copy_weights], actions.menu.actions(), [own])
        bindings.watch(lambda pad: pad.memory.active.pruned > 0, own.call_for)
        bindings.watch(lambda pad: pad.recall.active.temperature > 0, self._show_noise)

    def _build_tabs(self, actions: WeightActions) -> None:
        self.map = EquationMap("Weight matrix")
        self.map.hovered.connect(self._read)
        self.map.canvas.moved.connect(lambda: self._read(self.map.canvas.entry))
        self.map.canvas.chosen.connect(partial(self._edit, actions))
        self.histogram = Lazy(partial(HistogramChart, "Histogram"))
        self.spectrum = Lazy(partial(Plot, "Eigenvalues"))
        self.bias = PatternGrid("Bias")
        views = {"Links": self.map, "Histogram": self.histogram, "Eigenvalues": self.spectrum}
        self.tabs = tabs("Views of the weights", views)
        self.tabs.currentChanged.connect(self._follow_tab)
        self._bias_tab = self.tabs.addTab(GridHolder(self.bias), "Bias")
        self.tabs.setTabVisible(self._bias_tab, False)

    def show_memory(self, memory: Memory, preview: bool = False) -> None:
        """Show a memory's weights. A `preview` holds a drawing that is not stored."""
        if preview:
            self.note.setText("if you store the drawing", "accent")
        else:
            self.note.setText("" if memory.presented is None else "so far")
        self.is_preview = preview
        stated = memory.spec, memory.network.bias is not None
        if stated != self._stated:
            self._stated = stated
            self._show_equations()
        self._views.setCurrentIndex(0 if memory.has_matrix else 1)
        if not memory.has_matrix:
            self.memory = None
            self._summary.ask(None)
        elif memory is not self.memory:
            self.memory = memory
            self._show_matrix(memory)

    def show_waiting(self) -> None:
        """Say that the weights on show are not the pad's any more."""
        self.note.setText("out of date")

    def show_equation(self, stored: StoredMemory, equation: Equation, outlined: int | None) -> None:
        """Show a moment of the recall round the matrix, and outline the row of one cell."""
        self._moment = stored.memory, equation, outlined
        self._show_moment()

    def show_joining(self, before: StoredMemory, after: StoredMemory) -> None:
        """Show the outer product of the newest pattern joining the weights."""
        if self.memory is after.memory:
            pattern = to_vectors(after.patterns.grids[-1])
            self.map.join(before.memory.matrix, pattern, quoted(after.names[-1]))

    def show_votes(self, stored: StoredMemory, state: Cells) -> None:
        """Show each pattern's share of the vote on a flat state."""
        if isinstance(network := stored.memory.network, VotingNetwork):
            self.votes.content.show_state(stored, network, state)

    def set_answer_hidden(self, hidden: bool) -> None:
        """Hide or show the net inputs and the result, which are the outcome."""
        self._is_answer_hidden = hidden
        self._show_moment()

    def _show_noise(self, is_noisy: bool) -> None:
        self._is_noisy = is_noisy
        self._show_equations()

    def _show_equations(self) -> None:
        if self._stated:
            spec, has_bias = self._stated
            self.storing.show_symbols(storing_equation(spec))
            self.recalling.show_symbols(recall_equation(spec, has_bias, self._is_noisy))

    def _read_symbol(self, symbol: Symbol | None) -> None:
        self.pointed.emit(symbol.part if symbol else None)
        if symbol:
            self.reading.setText(f"{symbol.text}: {symbol.meaning}.", "accent")
        else:
            self._follow_tab()
        if self.memory is None:
            # With no matrix there is no caption, so a tooltip says it.
            for line in (self.storing, self.recalling):
                line.setToolTip(self.reading.text() if symbol else "")

    def _follow_more_views(self, is_open: bool) -> None:
        if not is_open:
            self.tabs.setCurrentIndex(0)

    def _show_matrix(self, memory: Memory) -> None:
        # The map goes first: the rest may resize it, and it then reads the entry at its cursor.
        self.map.stop_joining()
        self.map.show_weights(memory.matrix, memory.shape)
        bias = memory.network.bias
        self.departure.setText(departure_sentence(memory.spec))
        self._departed.setVisible(bool(self.departure.text()))
        if self.tabs.isTabVisible(self._bias_tab) == (bias is None):
            self.tabs.setTabVisible(self._bias_tab, bias is not None)
        if bias is not None and memory.shape:
            self.bias.show_picture(Picture(to_grids(bias, memory.shape), heat=True))
        self._show_moment()
        self._follow_tab()

    def _show_moment(self) -> None:
        """The equation is shown only round the very weights that it was worked out with."""
        if self._moment and self._moment[0] is self.memory and not self._is_answer_hidden:
            memory, equation, outlined = self._moment
            self.map.show_equation(equation, outlined, memory.network.bias is not None)
        else:
            self.map.show_equation(None, None, has_bias=False)

    def _edit(self, actions: WeightActions, entry: Position) -> None:
        if self.memory is not None:
            actions.edit_entry(entry, self.memory.matrix.entry(*entry))

    def _follow_tab(self) -> None:
        shown = self.tabs.currentWidget()
        if shown is self.map or self.memory is None:
            self._summary.ask(None)
            self._read(self.map.canvas.entry)
        elif shown is self.histogram:
            self._summary.ask(Derivation(weight_histogram, (self.memory.matrix,)))
        elif shown is self.spectrum:
            self._summary.ask(Derivation(eigenvalue_chart, (self.memory.matrix,)))
        else:
            self._summary.ask(None)
            self.reading.setText(_BIAS)

    def _show_summary(self) -> None:
        value = self._summary.value
        words = _EIGENVALUES
        if self.tabs.currentWidget() is self.spectrum:
            chart = value or Chart()
            self.spectrum.content.show_chart(chart)
            self.spectrum.content.describe(chart.description)
        elif isinstance(value, Histogram):
            self.histogram.content.show_histogram(value)
            words = value.caption()
        elif self.tabs.currentWidget() is self.histogram:
            self.histogram.content.show_bars(())
        self.reading.setText(words if value else self._summary.problem or "Working…")

    def _read(self, entry: Position | None) -> None:
        if entry is None or self.memory is None or self.memory.shape is None:
            self.reading.setText(self._legend(), "muted")
            return
        receiver, sender = (cell_words(index, self.memory.shape) for index in entry)
        verb = "would be" if self.is_preview else "is"
        words = f"The link from {sender} to {receiver} {verb} {weight_sum(self.memory, *entry)}."
        if self.memory.strengths is not None:
            words += " A pattern raises it if the two cells agree, and lowers it if they differ."
        self.reading.setText(words)

    def _legend(self) -> str:
        shown = len(self.map.canvas.shown[0])
        in_view = len(self.map.canvas.spans[0])
        if shown == in_view:
            return _LEGEND
        return f"{_LEGEND} These are {shown} of {in_view:,} cells, from all over the grid."


def _changes(actions: WeightActions) -> QWidget:
    texts = {"Import…": actions.load, "Random": actions.random, "Symmetrise": actions.symmetrise}
    return ToolRow(*(button(action, text, wide=True) for text, action in texts.items()))
