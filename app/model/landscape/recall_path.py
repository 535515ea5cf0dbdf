"""One recall as a path on the map of basins.

Many states share each place on the map, and its colours and contours are those of random ones. A
recalled state is no random one, so it may end far deeper than the contours around it, and in a
region of another colour. The end of the path therefore has a label of its own.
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
from hebbpad.core.memory.outcome import classify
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
        sentences[-1] += " It does not settle."
    else:
        end = outcome_name(classify(states[-1], memory.vectors, fixed=True), basins.names)
        title = f"Ends at {end}"
        sentences[-1] += f" It ends at {end}."
    details = _details(basins, places[-1], float(energies[-1]))
    label = EndLabel(grids[-1], DESTINATION_COLORS[destination], title, details)
    return RecallPath(grids, places, tuple(sentences), label)


def _moves(trace: Trace) -> tuple[Indices, Cells]:
    """The cue and each state that differs from the one before, with the sweeps that they are in."""
    sweeps, states = trace.course(_MOST_POINTS)
    moved = np.append(True, (states[1:] != states[:-1]).any(axis=1))
    return np.ceil(sweeps[moved]).astype(np.intp), states[moved]


def _sentences(sweeps: Indices, energies: Floats | None) -> list[str]:
    """A sentence for each state of the path. Without `energies`, they speak of none."""
    if energies is None:
        moves = [f"From the cue (the ring), recall gets here by sweep {n}." for n in sweeps[1:]]
        return ["The ring is the cue.", *moves]
    at_cue, *later = (number_text(energy) for energy in energies.tolist())
    moves = [
        f"From the cue (the ring), the energy goes from {at_cue} to {energy} by sweep {sweep}."
        for sweep, energy in zip(sweeps[1:], later, strict=True)
    ]
    return [f"The cue (the ring) has the energy {at_cue}.", *moves]


def _details(basins: BasinMap, place: Floats, energy: float) -> tuple[str, ...]:
    """The end's own energy, and what the map under it shows instead, unless it is alone there."""
    lines = [f"with the energy {number_text(energy)}"] if basins.has_energy else []
    is_corner = ((place == 0) | (place == basins.plane.reach)).all()
    if is_corner:
        return tuple(lines)
    row, col = basins.nearest(place)
    lines.append("The map here shows other states:")
    beneath = basins.region_name(row, col)
    if basins.has_energy:
        beneath += f", mean energy {number_text(basins.energies[row, col], digits=3)}"
    return (*lines, beneath)
