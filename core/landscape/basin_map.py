"""Where the states of the plane through two patterns end, and their energy."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hebbpad.core.base.arrays import Cells, Floats, Indices, Mask, as_count, read_only
from hebbpad.core.base.frozen import FrozenArrays
from hebbpad.core.base.grids import Position, Shape, to_grids
from hebbpad.core.base.names import pattern_names
from hebbpad.core.base.numbers import counted, number_text
from hebbpad.core.base.progress import Progress, part_of, silent
from hebbpad.core.base.shown import Shown
from hebbpad.core.base.streams import Stream
from hebbpad.core.display.text.energy import has_energy
from hebbpad.core.display.text.sentences import outcome_name, quoted
from hebbpad.core.display.views.basin_view import (
    COLOR_MEANINGS,
    DESTINATION_COLORS,
    BasinView,
    Destination,
    Tag,
    borders_of,
    inner_places,
    pixels_of,
)
from hebbpad.core.display.views.chart import Table
from hebbpad.core.display.views.contours import contours
from hebbpad.core.landscape.basins import settling
from hebbpad.core.landscape.plane import Plane
from hebbpad.core.memory.memory import Memory
from hebbpad.core.memory.outcome import Outcome, OutcomeKind, classify
from hebbpad.core.memory.spec import Mode, RecallSpec

# The cells in all the states of one map, and the limits on the number of states at one place.
_CELLS_IN_A_MAP = 1_600_000
_FEWEST_SAMPLES = 4
_MOST_SAMPLES = 200
# An axis of up to so many flips has a place for each. A longer one has a fixed number of places.
_LONGEST_FULL_AXIS = 32
_PLACES_ON_A_LONG_AXIS = 21
# A region is named if it covers this share of the map, and is among so many of the largest.
_SMALLEST_TAGGED = 0.02
_MOST_TAGGED = 10
_LONGEST_NAME_ON_AXIS = 10
_Y_LABEL = "Cells flipped away from both"

# The destinations that stand for more than one end.
_GROUPED_DESTINATIONS = {
    Destination.NOT_STORED: "end at a mixture or a spurious state",
    Destination.OTHER_PATTERN: "end at a third pattern",
    Destination.OTHER_INVERSE: "end at the inverse of a third pattern",
}

# The indices of the two patterns. The second is None where a stand-in takes its place.
Pair = tuple[int, int | None]


class SampledState(NamedTuple):
    """A `state` from one place, with the commonest `destination` there, and its `end`, as grids.

    outcome: what the end is. share: of the states at this place, those that end alike.
    energy: that of the state.
    """

    state: Cells
    end: Cells
    outcome: Outcome
    destination: Destination
    share: float
    energy: float


@dataclass(frozen=True, eq=False)
class BasinMap(FrozenArrays, Shown):
    """Row r, column c is the place (across[c], up[r]), where `samples` states were recalled.

    pair: the indices of the two patterns. The second is None where a stand-in takes its place.
    shares: (rows, cols, destinations), the share of each place's states with each `Destination`.
    energies: (rows, cols), their mean energy.
    spots: for each row and column, one typical state.
    has_energy: whether the energies are the network's own, which they are not for every W.

    A map that is still being made has only the lower rows of `shares`, `energies` and `spots`.
    """

    plane: Plane
    shape: Shape
    pair: Pair
    names: tuple[str, ...]
    across: Indices
    up: Indices
    samples: int
    shares: Floats
    energies: Floats
    spots: tuple[tuple[SampledState, ...], ...]
    has_energy: bool

    def reading(self, row: int, col: int) -> str:
        """Return sentences on the typical state at this row and column, and on the others there."""
        spot = self.spots[row][col]
        flips = counted(int(self.across[col] + self.up[row]), "flip")
        where = f"{flips} from {quoted(self.names[self.pair[0]])}"
        if self.has_energy:
            where += f" with the energy {number_text(spot.energy)}"
        if spot.destination == Destination.UNSETTLED:
            ending = "never settles"
        else:
            ending = f"ends at {outcome_name(spot.outcome, self.names)}"
        others = _GROUPED_DESTINATIONS.get(spot.destination, "do the same")
        return (
            f"This state, {where}, {ending}. Of the states here, {100 * spot.share:.0f} % {others}."
        )

    def nearest(self, place: Floats) -> Position:
        """Return the row and column that are nearest to a `place` (j, k) on the plane."""
        across, up = place
        return int(np.abs(self.up - up).argmin()), int(np.abs(self.across - across).argmin())

    def region_name(self, row: int, col: int) -> str:
        """Return the words on the map for the commonest end at this row and column."""
        spot = self.spots[row][col]
        if spot.destination == Destination.UNSETTLED:
            return "never settles"
        if spot.destination == Destination.NOT_STORED:
            return self._name_of_not_stored
        name = quoted(self.names[spot.outcome.patterns[0]])
        return f"inverse {name}" if spot.outcome.kind == OutcomeKind.INVERSE else name

    def basin_view(self) -> BasinView:
        """Return the map as something to draw: colours, borders, contours and words."""
        rows, cols = self.energies.shape
        steps = np.divide(self.plane.reach, (cols - 1, len(self.up) - 1))
        region_names, regions = self._regions()
        xs = np.arange(cols) * steps[0]
        ys = np.arange(rows) * steps[1]
        colors = [[DESTINATION_COLORS[spot.destination] for spot in row] for row in self.spots]
        used = set().union(*colors)
        corners = self._corners()
        x_label = _x_label(corners[0][0], corners[1][0])
        has_contours = self.has_energy and rows > 1
        return BasinView(
            reach=self.plane.reach,
            pixels=pixels_of(colors, len(self.up)),
            borders=borders_of(regions) * steps,
            contours=contours(xs, ys, self.energies) if has_contours else (),
            tags=_tags(region_names, regions, steps),
            corners=corners,
            key=tuple((color, words) for color, words in COLOR_MEANINGS.items() if color in used),
            x_label=x_label,
            y_label=_Y_LABEL,
            numbers=self._numbers(x_label),
        )

    def _numbers(self, x_label: str) -> Table:
        """A row for each place: where it lies, its commonest end, and the share that ends so."""
        rows = []
        for row, col in np.ndindex(*self.energies.shape):
            place = int(self.across[col]), int(self.up[row])
            percent = 100 * self.spots[row][col].share
            rows.append((*place, self.region_name(row, col), percent))
        return Table((x_label, _Y_LABEL, "Commonest end", "Share (%)"), tuple(rows))

    def _regions(self) -> tuple[list[str], Indices]:
        """The names of the regions, and for each row and column the index of its own."""
        rows, cols = self.energies.shape
        everywhere = [self.region_name(row, col) for row, col in np.ndindex(rows, cols)]
        names, regions = np.unique(everywhere, return_inverse=True)
        return names.tolist(), regions.reshape(rows, cols)

    def _corners(self) -> tuple[tuple[str, Cells], ...]:
        first_index, second_index = self.pair
        first = quoted(self.names[first_index])
        if second_index is None:
            second = f"{first}, right half inverted"
            second_inverse = f"{first}, left half inverted"
        else:
            second = quoted(self.names[second_index])
            second_inverse = f"inverse {second}"
        corners = (
            (first, self.plane.first),
            (second, self.plane.second),
            (second_inverse, -self.plane.second),
            (f"inverse {first}", -self.plane.first),
        )
        return tuple((name, to_grids(state, self.shape)) for name, state in corners)

    @cached_property
    def _name_of_not_stored(self) -> str:
        """One region has both kinds, since a border between them would be mostly noise."""
        met = {spot.outcome.kind for row in self.spots for spot in row}
        words = {OutcomeKind.MIXTURE: "mixtures", OutcomeKind.SPURIOUS: "spurious"}
        return " and ".join(word for kind, word in words.items() if kind in met)


def basin_map(
    memory: Memory,
    first: int = 0,
    second: int | None = None,
    recall: RecallSpec | str | None = None,
    names: Sequence[str] | None = None,
    progress: Progress = silent,
    on_update: Callable[[BasinMap], object] | None = None,
) -> BasinMap:
    """Map the ends of the states between the stored patterns with the indices `first` and `second`.

    second: by default the first pattern that is neither `first` nor its inverse. If there is none,
    a stand-in takes its place: `first` with half of its cells inverted.
    recall: a mode or a whole `RecallSpec`. It is repeated without noise until the states settle.
    names: those of the stored patterns.
    on_update: is given the map so far, after each row.

    >>> from hebbpad import Memory, builtin_set
    >>> basins = basin_map(Memory(builtin_set("textbook")), first=0, second=1)
    >>> basins.plot().figure.savefig("basins.png")
    """
    if not isinstance(memory, Memory):
        raise ValueError("basin_map takes a Memory, such as Memory(patterns)")
    pair = _checked_pair(memory, first, second)
    plane = _plane(memory, pair)
    labels = pattern_names(memory.vectors, memory.names if names is None else names)
    if not isinstance(recall, RecallSpec):
        recall = RecallSpec(Mode(recall or Mode.SYNC))
    recall = settling(recall)
    across, up = (_flip_counts(reach) for reach in plane.reach)
    affordable = _CELLS_IN_A_MAP // (len(across) * len(up) * memory.size)
    samples = min(max(affordable, _FEWEST_SAMPLES), _MOST_SAMPLES)
    turns = plane.turns(samples, Stream(recall.seed))
    so_far = BasinMap(
        plane=plane,
        shape=_shape(memory),
        pair=pair,
        names=labels,
        across=across,
        up=up,
        samples=samples,
        shares=np.zeros((0, len(across), len(Destination))),
        energies=np.zeros((0, len(across))),
        spots=(),
        has_energy=has_energy(memory.network),
    )
    for row, flips in enumerate(up.tolist()):
        states = plane.states_at(across, flips, turns)
        report = part_of(progress, row / len(up), 1 / len(up))
        so_far = _with_row(so_far, _recall_row(memory, recall, pair, states, report))
        if on_update:
            on_update(so_far)
    return so_far


def spans_plane(memory: Memory, first: int) -> Mask:
    """Return for each stored pattern whether it is neither the pattern `first` nor its inverse."""
    return np.asarray(np.abs(memory.vectors @ memory.vectors[first]) < memory.size)


def destinations_of(memory: Memory, pair: Pair, ends: Cells) -> Indices:
    """Return the `Destination` that each of the `ends` (B, N) is on the map between this `pair`."""
    overlaps = ends.astype(np.float32) @ memory.vectors.T
    is_pattern = overlaps == memory.size
    is_inverse = overlaps == -memory.size
    first, second = pair
    # The first test that holds counts. So nothing ends at a stand-in, which repeats `first` here.
    if second is None:
        second = first
    tests = {
        Destination.UNSETTLED: ~memory.network.fixed(ends),
        Destination.FIRST: is_pattern[:, first],
        Destination.SECOND: is_pattern[:, second],
        Destination.OTHER_PATTERN: is_pattern.any(axis=1),
        Destination.FIRST_INVERSE: is_inverse[:, first],
        Destination.SECOND_INVERSE: is_inverse[:, second],
        Destination.OTHER_INVERSE: is_inverse.any(axis=1),
    }
    return np.select(
        list(tests.values()),
        [int(destination) for destination in tests],
        int(Destination.NOT_STORED),
    )


class _Row(NamedTuple):
    shares: Floats
    energies: Floats
    spots: tuple[SampledState, ...]


def _with_row(basins: BasinMap, row: _Row) -> BasinMap:
    return replace(
        basins,
        shares=np.vstack([basins.shares, row.shares[None]]),
        energies=np.vstack([basins.energies, row.energies]),
        spots=(*basins.spots, row.spots),
    )


def _recall_row(
    memory: Memory, recall: RecallSpec, pair: Pair, states: Cells, progress: Progress
) -> _Row:
    """Recall the `states` (places, samples, N) of one row of the map."""
    places, samples, size = states.shape
    cues = states.reshape(-1, size)
    ends = memory.recall(cues, recall, progress=progress).states
    destinations = destinations_of(memory, pair, ends).reshape(places, samples)
    shares = (destinations[..., None] == np.arange(len(Destination))).mean(axis=1)
    energies = memory.network.energy(cues).reshape(places, samples).mean(axis=1)
    by_place = zip(states, ends.reshape(states.shape), destinations, strict=True)
    return _Row(shares, energies, tuple(_spot(memory, *place) for place in by_place))


def _spot(memory: Memory, states: Cells, ends: Cells, destinations: Indices) -> SampledState:
    """Of the states at one place with the commonest destination, one with the commonest end."""
    destination = Destination(int(np.bincount(destinations).argmax()))
    alike = np.flatnonzero(destinations == destination)
    their_ends = ends[alike].astype(np.float32)
    sharing_its_end = (their_ends @ their_ends.T == memory.size).sum(axis=1)
    typical = alike[sharing_its_end.argmax()]
    state = states[typical]
    end = ends[typical]
    state_grid, end_grid = read_only(to_grids(np.array([state, end]), _shape(memory)))
    return SampledState(
        state=state_grid,
        end=end_grid,
        outcome=classify(end, memory.vectors, fixed=destination != Destination.UNSETTLED),
        destination=destination,
        share=len(alike) / len(destinations),
        energy=float(memory.network.energy(state[None])[0]),
    )


def _checked_pair(memory: Memory, first: int, second: int | None) -> Pair:
    if not len(memory):
        raise ValueError("a map needs a stored pattern, so store one first")
    first = as_count(first, "a pattern's index", 0, len(memory) - 1)
    if second is not None:
        second = as_count(second, "a pattern's index", 0, len(memory) - 1)
    if memory.size < 2:
        raise ValueError("a map needs at least two cells")
    suitable = spans_plane(memory, first)
    if not suitable.any():
        return first, None
    if second is None:
        return first, int(suitable.argmax())
    if not suitable[second]:
        raise ValueError(
            f"pattern {second} equals pattern {first} or its inverse, so no map lies between them: "
            "choose another `second`"
        )
    return first, second


def _plane(memory: Memory, pair: Pair) -> Plane:
    first, second = pair
    start = memory.vectors[first].astype(np.int16)
    if second is None:
        in_first_half = np.arange(memory.size) < memory.size // 2
        return Plane(start, np.where(in_first_half, start, -start))
    return Plane(start, memory.vectors[second].astype(np.int16))


def _shape(memory: Memory) -> Shape:
    return memory.shape or (1, memory.size)


def _flip_counts(reach: int) -> Indices:
    """The numbers of flips, from 0 to `reach`, at which an axis has its places."""
    count = reach + 1 if reach <= _LONGEST_FULL_AXIS else _PLACES_ON_A_LONG_AXIS
    return np.linspace(0, reach, count).round().astype(np.intp)


def _tags(names: Sequence[str], regions: Indices, steps: Floats) -> tuple[Tag, ...]:
    """A tag for each of the larger regions, the smallest first."""
    areas = np.bincount(regions.ravel()) / regions.size
    largest = np.argsort(areas, kind="stable")[-_MOST_TAGGED:].tolist()
    return tuple(
        Tag(names[index], steps * inner_places(regions == index))
        for index in largest
        if areas[index] >= _SMALLEST_TAGGED
    )


def _x_label(first: str, second: str) -> str:
    if max(len(first), len(second)) > _LONGEST_NAME_ON_AXIS:
        return "Cells flipped towards the right-hand pattern"
    return f"Cells flipped from {first} towards {second}"
