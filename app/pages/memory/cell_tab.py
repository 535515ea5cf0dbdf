"""The tab “Why this cell?”: its row of W folded into the grid, times the state, is its pushes."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from hebbpad.app.model.memory.links import IncomingLinks
from hebbpad.app.model.memory.terms import terms_of
from hebbpad.app.model.playback.replay import CellUpdate, Moment, Replay
from hebbpad.app.widgets.base.layout import GAP, column, holding, row
from hebbpad.app.widgets.base.text import Caption, label
from hebbpad.app.widgets.grids.pattern_grid import GridHolder, PatternGrid
from hebbpad.app.widgets.grids.term_bars import TermBars
from hebbpad.core.base.arrays import Floats
from hebbpad.core.base.grids import cell_position, to_vectors
from hebbpad.core.display.views.heatmap import row_color_limit
from hebbpad.core.display.views.picture import Picture

_CENTRED = Qt.AlignmentFlag.AlignHCenter


class _Factor(QWidget):
    """One grid of the equation, under its title."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.title = Caption(align=_CENTRED)
        self.grid = PatternGrid(name)
        self.holder = GridHolder(self.grid, 50)
        # The title is outside the layout, so that it can stand right on the grid.
        self.title.setParent(self)
        self.setLayout(column(self.holder))
        self.grid.refitted.connect(self._place_title)

    def _place_title(self) -> None:
        height = self.title.sizeHint().height()
        self.setContentsMargins(0, height + 2, 0, 0)
        self.title.setGeometry(0, self.grid.y(), self.width(), height)


class CellTab(QWidget):
    """The pushes add up to the net input, which the bars then split into signal and crosstalk."""

    def __init__(self) -> None:
        super().__init__()
        self._links = _Factor("Row of the weights")
        self._state = _Factor("State that the cell sees")
        self._pushes = _Factor("Pushes")
        factors = (self._links, self._state, self._pushes)
        for factor in factors:
            factor.holder.linked_grids = [each.holder for each in factors]
        self._links.title.setText("its weights")
        self._pushes.title.setText("the pushes")
        times = label("×", "operator")
        equals = label("=", "operator")
        self._equation = holding(
            row((self._links, 1), times, (self._state, 1), equals, (self._pushes, 1), gap=2)
        )
        self.bars = TermBars("Terms of the net input")
        self.words = Caption(role="", letters=170)
        self.words.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._shown: tuple[Replay, int, int] | None = None
        self._incoming_links: IncomingLinks | None = None
        self.setLayout(
            column((row((self._equation, 7), (self.bars, 3), gap=2 * GAP), 1), self.words)
        )

    def show_moment(self, replay: Replay, moment: Moment, cell: int) -> None:
        """Explain the value that `cell` has at this moment."""
        if self._shown == (replay, moment.time, cell):
            return
        self._shown = replay, moment.time, cell
        update = replay.update_of(cell, moment.time)
        total, signal, words = replay.explain(cell, moment.time)
        self.words.setText(words)
        self.bars.show_terms(terms_of(total, replay.stored.names, signal))
        self._equation.setVisible(total.links is not None)
        self._incoming_links = None if total.links is None else replay.incoming_links(cell, update)
        if self._incoming_links:
            self._show_factors(self._incoming_links, _state_title(replay, update))

    def show_summed(self, summed: int | None) -> None:
        """Show only the pushes of the first so many cells, or with None all of them."""
        if not (incoming_links := self._incoming_links):
            return
        pushes = incoming_links.pushes if summed is None else incoming_links.pushes_until(summed)
        limit = _color_limit(incoming_links.pushes, incoming_links)
        self._pushes.grid.show_picture(Picture(pushes, heat=True, limit=limit))

    def _show_factors(self, incoming_links: IncomingLinks, state_title: str) -> None:
        assert incoming_links.cell is not None
        rows, cols = incoming_links.inputs.shape
        own = cell_position(incoming_links.cell, (rows, cols))
        limit = _color_limit(incoming_links.weights, incoming_links)
        self._links.grid.show_picture(Picture(incoming_links.weights, heat=True, limit=limit), own)
        self._state.grid.show_picture(Picture(incoming_links.inputs), own)
        self._state.title.setText("dark 1, white 0" if incoming_links.total.binary else state_title)


def _color_limit(grid: Floats, incoming_links: IncomingLinks) -> float:
    assert incoming_links.cell is not None
    return row_color_limit(to_vectors(grid), incoming_links.cell)


def _state_title(replay: Replay, update: CellUpdate) -> str:
    return "the cue" if np.array_equal(update.seen, replay.trace.states[0]) else "the state"
