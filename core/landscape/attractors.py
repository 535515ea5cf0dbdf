"""A memory's attractors by energy, each named, with the share of the states that ends there."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hebbpad.core.base.arrays import Cells
from hebbpad.core.base.frozen import FrozenArrays
from hebbpad.core.base.grids import to_art, to_grids, to_vectors
from hebbpad.core.base.numbers import counted, number_text, percent_text
from hebbpad.core.base.progress import Progress, part_of
from hebbpad.core.base.sampling import chunk_length
from hebbpad.core.display.text.energy import has_energy
from hebbpad.core.display.text.sentences import outcome_name, quoted
from hebbpad.core.display.views.chart import Table, Tiles
from hebbpad.core.display.views.picture import Picture
from hebbpad.core.display.views.result import Result
from hebbpad.core.landscape.basins import (
    Basins,
    keys_of,
    sample_basins,
    settling,
    stable_patterns,
    states_of,
    unsampled,
)
from hebbpad.core.landscape.exact_basins import exact_basins, step_table
from hebbpad.core.landscape.fixed_points import (
    COUNTABLE,
    QUICKLY_COUNTABLE,
    Bounds,
    FixedPoints,
    count_all,
    found_in,
)
from hebbpad.core.memory.memory import Memory
from hebbpad.core.memory.outcome import Outcome, OutcomeKind, classify_all
from hebbpad.core.memory.spec import Mode, Model, RecallSpec

# The list has so many attractors of lowest energy, and so many of those that are reached most.
_LOWEST = 600
_COMMONEST = 24
_PICTURED = 32
# In these memories every state is recalled, unless a number of random ones is asked for.
_ENUMERABLE = Bounds(cells=20, work=COUNTABLE.work)
_NOT_AN_ENERGY = "W is not symmetric, so “energy” is only −½ sᵀW s, which recall need not lower."


@dataclass(frozen=True, eq=False)
class Attractor(FrozenArrays):
    """A fixed point, or a cycle of `period` states.

    state: the fixed point, or one state of the cycle, as a grid.
    outcome: what that state is, beside the stored patterns. label: the same in words.
    share: the share of the states that ends here.
    low, high: its 95 % interval, or the share itself where that is exact.
    basin: the number of all the states that end here, or None where the share is of a sample.
    """

    state: Cells
    energy: float
    outcome: Outcome
    period: int
    label: str
    share: float
    low: float
    high: float
    basin: int | None

    @property
    def kind(self) -> str:
        """`cycle`, or the kind of the outcome, such as `stored` or `mixture`."""
        return "cycle" if self.period > 1 else str(self.outcome.kind)

    @property
    def title(self) -> str:
        """The label, which for a stored pattern also says that it is one."""
        return f"{self.label}, stored" if self.kind == OutcomeKind.STORED else self.label

    @property
    def energy_text(self) -> str:
        return f"energy {number_text(self.energy)}"

    @property
    def share_text(self) -> str:
        """The share and its interval in per cent, or if it is exact, its number of states."""
        if self.basin is not None:
            return f"{percent_text(self.share)} ({counted(self.basin, 'state')})"
        if (self.low, self.high) == (0, 1):
            return "not known yet"
        digits = 1 if self.high >= 0.01 else 2

        def percent(share: float) -> str:
            return f"{100 * share:.{digits}f}"

        if not self.share:
            return f"none seen (under {percent(self.high)} %)"
        return f"{percent(self.share)} % ({percent(self.low)}–{percent(self.high)})"


@dataclass(frozen=True, eq=False)
class Landscape(Result):
    """The attractors of a memory of `size` cells.

    count: the number of all the fixed points if it is `exact`, and otherwise of those found.
    attractors: the fixed points of lowest energy, the stable patterns, and the commonest ends.
    cues: how many states were recalled. With `exact_shares` that is all of them, and otherwise
        they are random. Under a random order of updates, exact shares are those of the model's
        seed, and sampled ones are means over many orders.
    cycling: how many of them end in a cycle.
    unsettled: how many reach neither a fixed point nor a cycle within the limit of sweeps.
    has_energy: whether the energies are the network's own, which they are not for every W.
    """

    model: Model
    size: int
    count: int
    exact: bool
    attractors: tuple[Attractor, ...]
    cues: int
    exact_shares: bool
    cycling: int
    unsettled: int
    has_energy: bool

    @property
    def valleys(self) -> tuple[Attractor, ...]:
        """Another name for `attractors`."""
        return self.attractors

    @property
    def headline(self) -> str:
        """The number of fixed points, in words."""
        number = counted(self.count, "fixed point")
        return number if self.exact else f"{number} found"

    @property
    def coverage(self) -> str:
        """Sentences on what was searched, and on how much of what was found is listed."""
        if self.exact:
            sentences = [f"The count is exact, over all {2**self.size:,} states."]
        elif not self.cues:
            sentences = ["These are the stable patterns and inverses."]
        else:
            sentences = ["These were found by sampling, so there may be more."]
        listed = len(self._listed_fixed_points)
        if listed < self.count:
            sentences.append(f"Listed are {listed:,}: the lowest, the stored and the most reached.")
        if not self.has_energy:
            sentences.append(_NOT_AN_ENERGY)
        return " ".join(sentences)

    @property
    def share_basis(self) -> str:
        """`sampled`, `exact`, or where the order of updates is random, `exact for seed 0`."""
        if not self.exact_shares:
            return "sampled"
        recall = self.model.recall
        return f"exact for seed {recall.seed}" if recall.has_random_order else "exact"

    @property
    def sampling(self) -> str:
        """Sentences on where the shares come from, and on what they leave out."""
        if not self.cues:
            return "No random state has been recalled yet."
        recall = self.model.recall
        how = "asynchronously" if recall.mode == Mode.ASYNC else "synchronously"
        if self.exact_shares:
            source = f"{self.share_basis}: all {self.cues:,} states were recalled {how}"
        else:
            source = f"of {self.cues:,} random states, recalled {how}, with 95 % intervals"
        sentences = [f"Shares are {source}."]
        if recall.has_random_order and self.exact_shares:
            sentences.append("Another seed gives other update orders, and can give other shares.")
        at_listed = sum(round(each.share * self.cues) for each in self._listed_fixed_points)
        at_unlisted = self.cues - at_listed - self.cycling - self.unsettled
        for cues, destination in (
            (at_unlisted, "end at fixed points that are not listed"),
            (self.cycling, "end in cycles, of which the commonest found are listed"),
            (self.unsettled, f"still change after {counted(recall.limit, 'sweep')}"),
        ):
            if cues:
                sentences.append(f"{percent_text(cues / self.cues)} {destination}.")
        return " ".join(sentences)

    @property
    def summary(self) -> str:
        return f"{self.headline}. {self.coverage} {self.sampling}"

    @property
    def preface(self) -> str:
        return self.summary

    def facts(self) -> dict[str, object]:
        """Return the counts that the summary gives, by name."""
        return {
            "fixed_points": self.count,
            "exact": self.exact,
            "exact_shares": self.exact_shares,
            "share_basis": self.share_basis,
            "random_states": self.cues,
            "in_cycles": self.cycling,
            "unsettled": self.unsettled,
        }

    def table(self) -> Table:
        """Return a row for each attractor."""
        columns = "state", "kind", "period", "cells", "energy", "share", "low", "high", "basis"
        rows = []
        for each in self.attractors:
            identity = each.label, each.kind, each.period, to_art(each.state)
            share = each.share, each.low, each.high, self.share_basis
            rows.append((*identity, each.energy, *share))
        return Table(columns, tuple(rows))

    def view(self) -> Tiles:
        """Return the pictures of the lowest attractors."""
        shown = self.attractors[:_PICTURED]
        title = f"{self.model.label}: {self.headline}"
        if len(shown) < len(self.attractors):
            title += f"; the lowest {len(shown)}"
        if self.exact_shares:
            title += f"; shares {self.share_basis}"
        if not self.has_energy:
            title += f". {_NOT_AN_ENERGY}"
        pictures = [Picture(each.state) for each in shown]
        captions = [f"{each.title}\n{each.energy_text}\n{each.share_text}" for each in shown]
        return Tiles(title, pictures, captions)

    @property
    def _listed_fixed_points(self) -> list[Attractor]:
        return [attractor for attractor in self.attractors if attractor.period == 1]


_Findings = tuple[FixedPoints, Basins]


class _End(NamedTuple):
    """The `key` of an attractor's state, and the number of states that ended there."""

    key: bytes
    period: int
    hits: int


def find_attractors(
    memory: Memory,
    recall: RecallSpec,
    names: Sequence[str],
    trials: int,
    progress: Progress,
    on_update: Callable[[Landscape], object] | None = None,
) -> Landscape:
    """Count a memory's fixed points, and recall `trials` random states until they settle.

    With 0 `trials`, a small memory recalls every state, and another as many as suit the grid.
    `names` are those of the stored patterns. Where the work can take long, `on_update` is given
    what is found first.
    """
    recall = settling(recall)
    if on_update:
        silently = part_of(progress, 0, 0)
        for found, basins in _first_findings(memory, recall, silently):
            on_update(_listed(memory, recall, names, found, basins, silently))
    if not trials and _ENUMERABLE.admit(memory):
        found, basins = _enumerated(memory, recall, progress)
    elif COUNTABLE.admit(memory):
        found, basins = _counted(memory, recall, trials, progress)
    else:
        found, basins = _sampled(memory, recall, trials, progress)
    return _listed(memory, recall, names, found, basins, progress)


def _first_findings(memory: Memory, recall: RecallSpec, progress: Progress) -> Iterator[_Findings]:
    """The stable patterns alone, and then a sample if a long count is still to come."""
    if QUICKLY_COUNTABLE.admit(memory) or _ENUMERABLE.admit(memory):
        return
    basins = unsampled(stable_patterns(memory))
    yield found_in(basins, memory, _LOWEST), basins
    if COUNTABLE.admit(memory):
        yield _sampled(memory, recall, 0, progress)


def _enumerated(memory: Memory, recall: RecallSpec, progress: Progress) -> _Findings:
    """The exact count, and the exact basins."""
    steps = step_table(memory, part_of(progress, 0, 0.4))
    found = count_all(memory, _LOWEST, part_of(progress, 0.4, 0.1), steps)
    known = np.vstack([stable_patterns(memory), _flat(found)])
    report = part_of(progress, 0.5, 0.5)
    return found, exact_basins(memory, recall, steps, known, _COMMONEST, report)


def _counted(memory: Memory, recall: RecallSpec, trials: int, progress: Progress) -> _Findings:
    """The exact count, and a sample of the basins."""
    found = count_all(memory, _LOWEST, part_of(progress, 0, 0.8))
    return found, sample_basins(memory, recall, trials, _flat(found), part_of(progress, 0.8, 0.2))


def _sampled(memory: Memory, recall: RecallSpec, trials: int, progress: Progress) -> _Findings:
    """A sample of the basins, and the fixed points that it meets."""
    basins = sample_basins(memory, recall, trials, np.zeros((0, memory.size), np.int16), progress)
    return found_in(basins, memory, _LOWEST), basins


def _listed(
    memory: Memory,
    recall: RecallSpec,
    names: Sequence[str],
    found: FixedPoints,
    basins: Basins,
    progress: Progress,
) -> Landscape:
    ends = list(_worth_listing(memory, found, basins))
    attractors: list[Attractor] = []
    length = chunk_length(memory.size, len(memory))
    for first in range(0, len(ends), length):
        # Each report is a chance to cancel.
        progress(1.0)
        attractors += _attractors(memory, names, ends[first : first + length], basins)
    return Landscape(
        model=Model(memory.spec, recall),
        size=memory.size,
        count=found.count,
        exact=found.exact,
        attractors=tuple(sorted(attractors, key=_place_in_list)),
        cues=basins.cues,
        exact_shares=basins.exact,
        cycling=basins.cycling,
        unsettled=basins.unsettled,
        has_energy=has_energy(memory.network),
    )


def _flat(found: FixedPoints) -> Cells:
    return to_vectors(found.states) if found.states.ndim == 3 else found.states


def _worth_listing(memory: Memory, found: FixedPoints, basins: Basins) -> Iterator[_End]:
    stored = keys_of(stable_patterns(memory)[:_LOWEST])
    lowest = keys_of(_flat(found))
    most_reached = [key for key, hits in basins.fixed.most_common(_COMMONEST) if hits]
    for key in dict.fromkeys(stored + lowest + most_reached):
        yield _End(key, 1, basins.fixed[key])
    for (key, period), hits in basins.cycles.most_common(_COMMONEST):
        yield _End(key, period, hits)


def _attractors(
    memory: Memory, names: Sequence[str], ends: Sequence[_End], basins: Basins
) -> Iterator[Attractor]:
    states = states_of([end.key for end in ends], memory.size)
    outcomes = classify_all(states, memory.vectors, np.array([end.period == 1 for end in ends]))
    energies = memory.network.energy(states).tolist()
    grids = to_grids(states, memory.shape or (1, memory.size))
    for end, grid, outcome, energy in zip(ends, grids, outcomes, energies, strict=True):
        share, low, high = _share_and_interval(end, basins)
        yield Attractor(
            state=grid,
            energy=energy,
            outcome=outcome,
            period=end.period,
            label=_label(outcome, end.period, names),
            share=share,
            low=low,
            high=high,
            basin=end.hits if basins.exact else None,
        )


def _share_and_interval(end: _End, basins: Basins) -> tuple[float, float, float]:
    if not basins.cues:
        return 0.0, 0.0, 1.0
    share = end.hits / basins.cues
    if basins.exact:
        return share, share, share
    return share, *basins.interval(end.key, end.hits)


def _label(outcome: Outcome, period: int, names: Sequence[str]) -> str:
    if period == 1:
        return outcome_name(outcome, names)
    cycle = f"a cycle of {period} states"
    if not outcome.patterns:
        return cycle
    pattern = quoted(names[outcome.patterns[0]])
    if outcome.signs[0] < 0:
        pattern = f"the inverse of {pattern}"
    where = "near" if outcome.kind == OutcomeKind.UNSETTLED else "through"
    return f"{cycle} {where} {pattern}"


def _place_in_list(attractor: Attractor) -> tuple[float, int, float]:
    """Among energies that differ only by rounding, stored patterns come first."""
    rounded_energy = float(f"{attractor.energy:.10g}")
    return rounded_energy, list(OutcomeKind).index(attractor.outcome.kind), -attractor.share
