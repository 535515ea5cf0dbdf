"""The course of one recall, to be replayed sweep by sweep or cell by cell."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hebbpad.core.base.arrays import Cells, Floats, Indices, Mask, from_dark, read_only, spread_over
from hebbpad.core.base.frozen import FrozenArrays
from hebbpad.core.base.numbers import counted
from hebbpad.core.memory.network import Network
from hebbpad.core.memory.spec import Mode, RecallSpec


@dataclass(frozen=True, eq=False)
class Trace(FrozenArrays):
    """Every state of one recall.

    A *time* counts cell updates, N to a sweep: update t (from 1) gives the state at time t. A
    *turn* is an update's place within its sweep, from 0.

    states: (sweeps + 1, N), flat: the cue, then each sweep's result. An unknown cell is 0.
    orders: (sweeps, N), the cell of each update.
    values: (sweeps, N), what each update gave its cell.
    synchronous: the cells of a sweep update at once, and a replay only reveals them in turn.

    >>> from hebbpad import Memory
    >>> trace = Memory([[1, 1, 1, -1, -1]]).recall([1, -1, 1, -1, -1], trace=True).trace
    >>> trace.states.tolist()
    [[1, -1, 1, -1, -1], [1, 1, 1, -1, -1]]
    """

    network: Network
    states: Cells
    orders: Indices
    values: Cells
    synchronous: bool
    temperature: float

    def __repr__(self) -> str:
        return f"<Trace of {counted(self.sweeps, 'sweep')} over {counted(self.size, 'cell')}>"

    @property
    def size(self) -> int:
        """N, the number of cells."""
        return int(self.states.shape[1])

    @property
    def sweeps(self) -> int:
        """How many sweeps were made."""
        return len(self.states) - 1

    @property
    def updates(self) -> int:
        """How many updates were made, which is the last time."""
        return self.sweeps * self.size

    @cached_property
    def energies(self) -> Floats:
        """The energy of each of `states`."""
        return read_only(self.network.energy(self.states))

    def state_at(self, time: int) -> Cells:
        """Return the flat state after `time` updates."""
        sweep, done = divmod(time, self.size)
        state: Cells = self.states[sweep].copy()
        if done:
            # Random draws may update a cell twice, and then the last update counts.
            turns = self._last_turns(sweep, done)
            updated = turns >= 0
            state[updated] = self.values[sweep, turns[updated]]
        return state

    def course(self, points: int) -> tuple[Floats, Cells]:
        """Return times, in sweeps, and the states then, for a chart of about so many `points`.

        They fall within sweeps too, if cells change one by one and there are few sweeps.
        """
        if self.synchronous or self.sweeps > points / 4:
            sweeps = np.unique([0, *spread_over(0, self.sweeps + 1, 4 * points), self.sweeps])
            return sweeps.astype(np.float64), self.states[sweeps]
        times = np.unique(np.linspace(0, self.updates, points).round().astype(np.intp))
        return times / self.size, np.array([self.state_at(time) for time in times.tolist()])

    def cell_at(self, time: int) -> int:
        """Return the cell that is updated at `time`."""
        return int(self.orders.flat[time - 1])

    def updates_of(self, cell: int, time: int) -> Indices:
        """Return the times at which `cell` was updated up to `time`, or else its first to come."""
        times = np.flatnonzero(self.orders == cell) + 1
        past = np.count_nonzero(times <= time)
        return times[: max(past, 1)]

    def seen_at(self, time: int) -> Cells:
        """Return the state from which the update at `time` was made."""
        if self.synchronous:
            return self.state_at((time - 1) // self.size * self.size)
        return self.state_at(time - 1)

    def changes_in(self, sweep: int) -> Indices:
        """Return the times at which a cell changes in a sweep, which counts from 0."""
        # Sorted by cell, an update follows the same cell's previous one, if there was any.
        turns = np.argsort(self.orders[sweep], kind="stable")
        cells = self.orders[sweep, turns]
        values = self.values[sweep, turns]
        is_first = np.diff(cells, prepend=-1) != 0
        before = np.where(is_first, self.states[sweep, cells], np.roll(values, 1))
        return np.asarray(np.sort(turns[values != before]) + sweep * self.size + 1)

    def ties_at(self, time: int) -> Mask:
        """Return the cells whose latest update by `time` met a net input of zero.

        Only this sweep and the one before are looked at. With noise there are no ties.
        """
        ties = np.zeros(self.size, np.bool_)
        if self.temperature:
            return ties
        current, done = divmod(time, self.size)
        for sweep, count in ((current - 1, self.size), (current, done)):
            if sweep >= 0 and count:
                turns = self._last_turns(sweep, count)
                updated = turns >= 0
                ties[updated] = self._tied_turns(sweep)[turns[updated]]
        return ties

    def _last_turns(self, sweep: int, done: int) -> Indices:
        """For each cell its last turn among the first `done` of a sweep, or −1."""
        turns = np.full(self.size, -1)
        np.maximum.at(turns, self.orders[sweep, :done], np.arange(done))
        return turns

    @cached_property
    def _tied_turns_by_sweep(self) -> dict[int, Mask]:
        return {}

    def _tied_turns(self, sweep: int) -> Mask:
        """Which turns of a sweep met a net input of zero."""
        if sweep not in self._tied_turns_by_sweep:
            states, met = self._states_met(sweep)
            nets = self.network.net_inputs(states)[met, self.orders[sweep]]
            self._tied_turns_by_sweep[sweep] = nets == 0
        return self._tied_turns_by_sweep[sweep]

    def _states_met(self, sweep: int) -> tuple[Cells, Indices]:
        """The states that a sweep passes through, and for each turn the one that it meets."""
        changing_turns = np.zeros(0, np.intp)
        if not self.synchronous:
            changing_turns = self.changes_in(sweep) - sweep * self.size - 1
        states = np.tile(self.states[sweep], (len(changing_turns) + 1, 1))
        for place, turn in enumerate(changing_turns, 1):
            states[place:, self.orders[sweep, turn]] = self.values[sweep, turn]
        return states, np.searchsorted(changing_turns, np.arange(self.size))


class TraceRecorder:
    """An `Observer` that collects the course of each of the `cues` while they are recalled."""

    def __init__(self, cues: Cells) -> None:
        self._states = [[cue] for cue in cues.copy()]
        self._values: list[list[Mask]] = [[] for _ in cues]
        self._orders: list[Indices] = []

    def __call__(
        self, indices: Indices, states: Cells, order: Indices | None, record: Mask | None
    ) -> None:
        self._orders.append(np.arange(states.shape[1]) if order is None else order)
        results = states > 0 if record is None else record.T
        for index, state, values in zip(indices, states, results, strict=True):
            self._states[index].append(state)
            self._values[index].append(values)

    def traces(self, network: Network, spec: RecallSpec) -> Iterator[Trace]:
        """Yield each cue's trace, once they have been recalled in `network` as `spec` says."""
        orders = np.array(self._orders)
        for states, values in zip(self._states, self._values, strict=True):
            yield Trace(
                network=network,
                states=np.array(states),
                orders=orders[: len(values)],
                values=from_dark(np.array(values)),
                synchronous=spec.mode != Mode.ASYNC,
                temperature=spec.temperature,
            )
