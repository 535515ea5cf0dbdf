"""A recall as the equation y = hardlims(W x), at any moment while it is being worked out."""

from dataclasses import dataclass

import numpy as np

from hebbpad.core.base.arrays import Cells, Floats, Indices, spread_over
from hebbpad.core.base.grids import Shape
from hebbpad.core.memory.trace import Trace

# The cue has faded from the picture of the running sums once this share of them is done.
_FADING_SHARE = 0.35
_MOST_SHOWN_WHOLE = 256
_SAMPLED_SIDE = 10


@dataclass(frozen=True, eq=False)
class Equation:
    """The flat vectors of the equation at one moment.

    state: x, which the cells see.
    summed: how many of its cells, in order, have been added into the `nets` so far.
    nets: W x + b, or as much of it as is summed.
    reach: the size of the largest net input, once all is summed.
    result: y, or None until the sums are done.
    row: the one cell that is taking its turn, if cells take turns.
    sweep: counted from 1.
    """

    state: Cells | Floats
    summed: int
    nets: Floats
    reach: float
    result: Cells | Floats | None
    row: int | None
    sweep: int

    @property
    def summed_state(self) -> Cells:
        """The state with 0 for each cell that is yet to be summed."""
        return _first_cells(self.state.astype(np.int16, copy=False), self.summed)

    @property
    def shades(self) -> Floats:
        """The running sums from −1 to 1, for a grid to show in greys. They grow out of `state`."""
        left_of_state = max(1 - self.summed / (_FADING_SHARE * len(self.state)), 0)
        return np.clip(self.nets / self.reach + left_of_state * self.state, -1, 1)


class Equations:
    """The equation at each time of one recall. Times count cell updates, N to a sweep."""

    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        # The latest sweep that was summed, with its whole net inputs.
        self._whole: tuple[int, Floats] | None = None

    def at(self, time: int) -> Equation:
        """Give the equation at `time`. Where cells update together, that is a time in their sum."""
        sweep = max(time - 1, 0) // self._trace.size
        if self._trace.synchronous:
            return self._summing(sweep, time - sweep * self._trace.size)
        return self._asynchronous(sweep, time)

    def _summing(self, sweep: int, summed: int) -> Equation:
        trace = self._trace
        state = trace.states[sweep]
        if not self._whole or self._whole[0] != sweep:
            self._whole = sweep, self._nets_of(state)
        whole = self._whole[1]
        if summed == trace.size:
            result = trace.states[sweep + 1]
            return Equation(state, summed, whole, _reach(whole), result, None, sweep + 1)
        so_far = self._nets_of(_first_cells(state, summed))
        return Equation(state, summed, so_far, _reach(whole), None, None, sweep + 1)

    def _asynchronous(self, sweep: int, time: int) -> Equation:
        trace = self._trace
        state = trace.state_at(max(time - 1, 0))
        nets = self._nets_of(state)
        row = trace.cell_at(time) if 0 < time < trace.updates else None
        result = trace.state_at(time)
        return Equation(state, trace.size, nets, _reach(nets), result, row, sweep + 1)

    def _nets_of(self, state: Cells) -> Floats:
        return np.asarray(self._trace.network.net_inputs(state[None])[0])


def cells_to_show(span: range, grid: Shape | None) -> Indices:
    """Choose the rows or columns of W that a heat map of this `span` of them shows.

    Of too many it takes a coarser grid's cells, and so shows the weights of a thumbnail. Evenly
    spaced indices would beat against the height of the grid, and give moiré.
    """
    if len(span) <= _MOST_SHOWN_WHOLE or grid is None or min(grid) == 1:
        return spread_over(span.start, span.stop, _MOST_SHOWN_WHOLE)
    height = grid[0]
    rows = spread_over(0, height, _SAMPLED_SIDE)
    most_columns = _SAMPLED_SIDE**2 // len(rows)
    columns = spread_over(span.start // height, -(-span.stop // height), most_columns)
    cells = (columns[:, None] * height + rows).ravel()
    return np.asarray(cells[(span.start <= cells) & (cells < span.stop)])


def _first_cells(state: Cells, count: int) -> Cells:
    """To a network, a 0 is a cell that has no say."""
    return np.where(np.arange(len(state)) < count, state, 0)


def _reach(nets: Floats) -> float:
    return float(np.abs(nets).max()) or 1.0
