"""One recall as a path on the map of basins.

Many states share each place on the map, and its colours are those of random ones. A recalled state
is no random one. So unless it is at a corner, it may be an exception in a region of another colour,
and the label at the path's end then says so.
"""

from dataclasses import dataclass

import numpy as np

from hebbpad.core.base.arrays import Cells, Floats, Indices
from hebbpad.core.base.frozen import FrozenArrays
from hebbpad.core.base.grids import to_grids
from hebbpad.core.base.numbers import number_text
from hebbpad.core.display.text.sentences import outcome_name
from hebbpad.core.display.views.basin_view import DESTINATION_COLORS, Destination, EndLabel
from hebbpad.core.landscape.basin_map import BasinMap, destinations_of
from hebbpad.core.memory.memory import Memory
from hebbpad.core.memory.outcome import OutcomeKind, classify
from hebbpad.core.memory.trace import Trace

_MOST_POINTS = 240


@dataclass(frozen=True, eq=False)
class RecallPath(FrozenArrays):
    """The states of a recall as `grids`, their `places` (K, 2), and a sentence on each."""

    grids: Cells
    places: Floats
    sentences: tuple[str, ...]
    end_label: EndLabel


def recall_path(memory: Memory, trace: Trace, basins: BasinMap) -> RecallPath:
    """Return the path that the `trace` of a recall takes on this memory's map of `basins`."""
    sweeps, states = _moves(trace)
    energies = memory.network.energy(states)
    places = basins.plane.places(states)
    grids = to_grids(states, basins.shape)
    sentences = _sentences(sweeps, energies if basins.has_energy else None)
    destination = Destination.UNSETTLED
    if not trace.temperature:
        destination = Destination(int(destinations_of(memory, basins.pair, states[-1:])[0]))
    if destination == Destination.UNSETTLED:
        title = "Does not settle"
        ending = "The cue does not settle."
    else:
        outcome = classify(states[-1], memory.vectors, fixed=True)
        end = outcome_name(outcome, basins.names)
        title = "Ends at a mixture" if outcome.kind == OutcomeKind.MIXTURE else f"Ends at {end}"
        ending = f"The cue ends at {end}." if len(states) > 1 else f"The cue is {end} already."
    sentences[-1] = f"{ending} {sentences[-1]}"
    is_exception = _is_exception(basins, places[-1], grids[-1], destination)
    label = EndLabel(DESTINATION_COLORS[destination], title, is_exception)
    return RecallPath(grids, places, tuple(sentences), label)


def _moves(trace: Trace) -> tuple[Indices, Cells]:
    """The cue and each state that differs from the one before, with the sweeps that they are in."""
    sweeps, states = trace.course(_MOST_POINTS)
    moved = np.append(True, (states[1:] != states[:-1]).any(axis=1))
    return np.ceil(sweeps[moved]).astype(np.intp), states[moved]


def _sentences(sweeps: Indices, energies: Floats | None) -> list[str]:
    """A sentence for each state of the path. Without `energies`, they speak of none."""
    if energies is None:
        moves = [f"Recall gets here by sweep {sweep}." for sweep in sweeps[1:]]
        return ["Recall starts here.", *moves]
    at_cue, *later = (number_text(energy) for energy in energies.tolist())
    moves = [
        f"The energy goes from {at_cue} to {energy} by sweep {sweep}."
        for sweep, energy in zip(sweeps[1:], later, strict=True)
    ]
    return [f"The energy starts at {at_cue}.", *moves]


def _is_exception(basins: BasinMap, place: Floats, end: Cells, destination: Destination) -> bool:
    """Whether the region that lies under this `end`, at its `place`, is that of another end."""
    row, col = basins.nearest(place)
    typical = basins.spots[row][col]
    if destination in (Destination.NOT_STORED, Destination.UNSETTLED):
        return typical.destination != destination
    return not np.array_equal(typical.end, end)
