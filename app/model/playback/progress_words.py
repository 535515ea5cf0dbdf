"""What a recall is doing at one moment of its playback, in words."""

from hebbpad.app.model.playback.equation import Equation
from hebbpad.core.base.grids import Shape, cell_words
from hebbpad.core.memory.trace import Trace

_SUMMING = (
    "Every cell adds up its row of W times the state. In the grid, the darker a cell, the larger "
    "its sum so far. Then each goes dark or white by the sign of its sum."
)
_VOTING = (
    "Every pattern is matched against the state, cell after cell, and a better match gets "
    "a larger vote. Then each cell goes dark or white by the sign of the vote."
)
_ASYNCHRONOUS = (
    "The cells take turns. Each adds up its inputs, and goes dark or white by the sum's sign."
)
_HEATED = (
    "Each cell adds up its inputs. The larger the sum, the more likely the cell is to go dark. "
    "A higher temperature makes this more random."
)


def progress_words(
    trace: Trace, equation: Equation, time: int | None, shape: Shape
) -> tuple[str, str]:
    """Give a headline and a few sentences for a recall that has not reached its end.

    With no `time` they hold for the whole recall, as words that changed could not be read.
    """
    how = _ASYNCHRONOUS
    if trace.temperature:
        how = _HEATED
    elif trace.synchronous:
        how = _VOTING if trace.network.matrix is None else _SUMMING
    if time is None:
        return "Recalling…", how
    if time == 0:
        return "The cue", how
    sweep = f"Sweep {equation.sweep} of {trace.sweeps}"
    if equation.row is not None:
        turn = (time - 1) % trace.size + 1
        where = cell_words(equation.row, shape)
        return f"{sweep}, turn {turn:,}", f"{how} It is the turn of {where}."
    if equation.result is not None:
        return sweep, how
    summed = f"{equation.summed:,} of {trace.size:,} cells summed"
    return f"Sweep {equation.sweep}: {summed}" if trace.sweeps > 1 else summed, how
