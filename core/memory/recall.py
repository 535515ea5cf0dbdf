"""Recalling a batch of any length, and the result of a recall."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from hebbpad.core.base.arrays import Cells, Floats, read_only
from hebbpad.core.base.coding import CodedCells
from hebbpad.core.base.frozen import FrozenArrays
from hebbpad.core.base.grids import Shape
from hebbpad.core.base.progress import Progress, part_of
from hebbpad.core.base.shown import Shown
from hebbpad.core.memory.dynamics import STOPS, Dynamics, Ends, Stop
from hebbpad.core.memory.network import Network
from hebbpad.core.memory.outcome import Outcome, classify_all
from hebbpad.core.memory.spec import Mode
from hebbpad.core.memory.trace import Trace, TraceRecorder

# A result keeps so many of its cues, to show them. All of them would double its size.
KEPT_CUES = 12
# Cues are recalled in chunks of about this many cells, which stay in the processor's cache.
_CHUNK_CELLS = 2**17
# An asynchronous sweep has more to set up, which a longer chunk pays for.
_SHORTEST_CHUNK = {Mode.STEP: 256, Mode.SYNC: 256, Mode.ASYNC: 512}

_Each = TypeVar("_Each")


@dataclass(frozen=True, eq=False)
class Recall(FrozenArrays, Shown):
    """What `Memory.recall` gives. `states` has the final states, shaped and coded as the cues.

    `stop`, `sweeps`, `outcome` and `trace` are a single value for a single cue, and a tuple for a
    batch. `stops`, `sweep_counts`, `outcomes` and `traces` are always tuples.

    first_cues: the first few cues as vectors, where an unknown cell is 0.
    patterns, names, shape: the memory's `vectors`, their names, and its grid if it has one.
    is_single: one cue was given, and not a batch.

    >>> from hebbpad import Memory
    >>> recall = Memory([[1, 1, 1, -1, -1]]).recall([1, -1, 1, -1, -1], "sync")
    >>> recall.states.tolist(), recall.stop, recall.sweeps
    ([1, 1, 1, -1, -1], 'fixed point', 2)
    """

    states: CodedCells
    traces: tuple[Trace, ...]
    first_cues: Cells
    patterns: Floats
    names: tuple[str, ...]
    shape: Shape | None
    is_single: bool
    _network: Network
    _ends: Ends

    def first(self, count: int) -> "Recall":
        """Return the recall of only the first `count` cues."""
        if self.is_single:
            return self
        states, stops, sweeps, means = self._ends
        kept_means = None if means is None else means[:count]
        return replace(
            self,
            states=self.states[:count],
            traces=self.traces[:count],
            first_cues=self.first_cues[:count],
            _ends=Ends(states[:count], stops[:count], sweeps[:count], kept_means),
        )

    @property
    def end_vectors(self) -> Cells:
        """(B, N): the final states as ±1 vectors, whatever the shape and coding of the cues."""
        return read_only(self._ends.states.view())

    @property
    def is_noisy(self) -> bool:
        """Whether the temperature was above 0."""
        return self._ends.means is not None

    @cached_property
    def stops(self) -> tuple[Stop, ...]:
        """Why each recall ended: `one step`, `fixed point`, `cycle` or `limit`."""
        return tuple(STOPS[code] for code in self._ends.stops.tolist())

    @cached_property
    def sweep_counts(self) -> tuple[int, ...]:
        """How often every cell was updated, counting the sweep that showed a repeat."""
        return tuple(self._ends.sweeps.tolist())

    @cached_property
    def outcomes(self) -> tuple[Outcome, ...]:
        """What each final state is, in terms of the stored patterns."""
        states = self._ends.states
        # Many cues end alike, and each end is named once.
        rows = {state.tobytes(): row for row, state in enumerate(states)}
        distinct = states[list(rows.values())]
        outcomes = classify_all(distinct, self.patterns, self._network.fixed(distinct))
        known = dict(zip(rows, outcomes, strict=True))
        return tuple(known[state.tobytes()] for state in states)

    @cached_property
    def mean_overlaps(self) -> Floats:
        """(P,) or (B, P), from −1 to 1: the overlap with each pattern, divided by N.

        With noise it is averaged over the later half of the sweeps.
        """
        means = self._ends.states if self._ends.means is None else self._ends.means
        overlaps = means.astype(np.float64) @ self.patterns.T / self.patterns.shape[1]
        return read_only(np.asarray(overlaps[0] if self.is_single else overlaps))

    @property
    def stop(self) -> Stop | tuple[Stop, ...]:
        """Why the recall ended. See `stops`."""
        return self._per_cue(self.stops)

    @property
    def sweeps(self) -> int | tuple[int, ...]:
        """How many sweeps were made. See `sweep_counts`."""
        return self._per_cue(self.sweep_counts)

    @property
    def outcome(self) -> Outcome | tuple[Outcome, ...]:
        """What the final state is. See `outcomes`."""
        return self._per_cue(self.outcomes)

    @property
    def trace(self) -> Trace | tuple[Trace, ...] | None:
        """Every state on the way, or None unless `trace=True` asked for it."""
        return self._per_cue(self.traces) if self.traces else None

    def _per_cue(self, values: tuple[_Each, ...]) -> _Each | tuple[_Each, ...]:
        return values[0] if self.is_single else values


def recall_in_chunks(
    dynamics: Dynamics, cues: Cells, traced: bool, progress: Progress
) -> tuple[Ends, tuple[Trace, ...]]:
    """Return where the `cues` (B, N) end, and each one's trace if they are `traced`.

    To save memory, the final states are written over the cues.
    """
    count, size = cues.shape
    stops = np.empty(count, np.intp)
    sweeps = np.empty(count, np.intp)
    means = np.empty(cues.shape, np.float32) if dynamics.spec.temperature else None
    traces: list[Trace] = []
    length = max(_SHORTEST_CHUNK[dynamics.spec.mode], _CHUNK_CELLS // size)
    for first in range(0, count, length):
        chunk = slice(first, first + length)
        report = part_of(progress, first / count, min(length, count - first) / count)
        report(0.0)
        recorder = TraceRecorder(cues[chunk]) if traced else None
        ends = dynamics.settle(cues[chunk], report, recorder)
        cues[chunk] = ends.states
        stops[chunk] = ends.stops
        sweeps[chunk] = ends.sweeps
        if means is not None:
            means[chunk] = ends.means
        if recorder:
            traces += recorder.traces(dynamics.network, dynamics.spec)
    return Ends(cues, stops, sweeps, means), tuple(traces)
