"""What follows from a pad's cue: the whole recall, and any moment of it."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hebbpad.app.model.art import count_visible_flips, cue_grid, mask_of
from hebbpad.app.model.derivation import Derivation
from hebbpad.app.model.memory.charts import as_shares, energy_chart, overlap_chart
from hebbpad.app.model.memory.links import IncomingLinks, incoming_links
from hebbpad.app.model.memory.stored_memory import StoredMemory
from hebbpad.app.model.memory.verdict import Damage, Verdict, judge
from hebbpad.app.model.playback.equation import Equations
from hebbpad.core.base.arrays import Cells, Floats, Mask
from hebbpad.core.base.grids import Shape, cell_words, to_vectors
from hebbpad.core.base.progress import Progress
from hebbpad.core.display.text.energy import has_energy
from hebbpad.core.display.text.sentences import cell_sentence
from hebbpad.core.display.views.chart import Chart
from hebbpad.core.memory.diagnosis import explain_cell
from hebbpad.core.memory.network import CellSum
from hebbpad.core.memory.spec import RecallSpec
from hebbpad.core.memory.trace import Trace
from hebbpad.core.pad.cue import Cue
from hebbpad.core.pad.fields import Pad

_CHART_POINTS = 150


@dataclass(frozen=True, eq=False)
class Moment:
    """A recall after `time` cell updates. Each part is worked out when it is first asked for.

    goal: the flat state that the sweep under way should give, if there is one.
    """

    trace: Trace
    patterns: Floats
    time: int
    goal: Cells | None

    @cached_property
    def state(self) -> Cells:
        """The flat state."""
        return self.trace.state_at(self.time)

    @cached_property
    def wrong(self) -> Mask:
        """The cells that differ from the goal. An unknown cell is not yet wrong."""
        goal = self.state if self.goal is None else self.goal
        return np.asarray((self.state != goal) & (self.state != 0))

    @cached_property
    def ties(self) -> Mask:
        """The cells whose latest update met a net input of 0."""
        return self.trace.ties_at(self.time)

    @cached_property
    def overlaps(self) -> Floats:
        """(P,): the state's overlap with each stored pattern."""
        return np.asarray(self.patterns @ self.state.astype(np.float32))

    @cached_property
    def energy(self) -> float:
        """The state's energy."""
        return float(self.trace.network.energy(self.state[None])[0])


@dataclass(frozen=True, eq=False)
class CellUpdate:
    """One update of one cell. Every view of that cell's net input is drawn from this.

    time: when it was made, or None for a cell that random draws never reached.
    seen: the flat state that the cell saw.
    total: the sum that gave its net input.
    dark: whether it came out dark.
    when: words such as "in sweep 2", or nothing where the recall has only one sweep.
    """

    time: int | None
    seen: Cells
    total: CellSum
    dark: bool
    when: str


@dataclass(frozen=True, eq=False)
class Replay:
    """A finished recall with its verdict. Times are counted in cell updates, N to a sweep."""

    stored: StoredMemory
    trace: Trace
    verdict: Verdict

    def at(self, time: int) -> Moment:
        """Return the recall as it stands after `time` cell updates."""
        return Moment(self.trace, self.stored.memory.vectors, time, self._goal_at(time))

    @cached_property
    def equations(self) -> Equations:
        """The equation of the recall, at each of its times."""
        return Equations(self.trace)

    @property
    def is_endless(self) -> bool:
        """Whether the recall would go on: it is noisy, or a sequence that has come round."""
        goes_round = self.stored.memory.spec.sequence and self.verdict.success
        return self.trace.sweeps > 1 and bool(self.trace.temperature or goes_round)

    @property
    def has_nothing_to_recall(self) -> bool:
        """Whether no pattern is stored, and there are no weights of the user's own either."""
        return not len(self.stored.memory) and not self.stored.memory.spec.own

    def charts(self, moment: Moment) -> tuple[Chart, Chart | None]:
        """Return the charts of the overlaps and of any energy, each marked at `moment`."""
        sweeps, energies, overlaps = self._course
        now = moment.time / self.trace.size
        of_overlaps = overlap_chart(sweeps, overlaps, self.stored.names, now)
        if self.trace.temperature:
            # A noisy recall is judged by its mean overlap, from −1 to 1.
            of_overlaps = as_shares(of_overlaps, self.trace.size)
        if not has_energy(self.trace.network):
            return of_overlaps, None
        return of_overlaps, energy_chart(sweeps, energies, now, moment.energy)

    def cell_to_explain(self, moment: Moment) -> int:
        """Return the cell to explain unasked: the one just updated, a wrong or a mended one."""
        if moment.time % self.trace.size:
            return self.trace.cell_at(moment.time)
        cue = self.trace.states[0]
        end = self.trace.states[-1]
        wrong = self._differs_from_goal(end, self.trace.updates)
        telling = wrong if wrong.any() else end != cue
        return int(telling.argmax())

    def update_of(self, cell: int, time: int) -> CellUpdate:
        """Return the update that accounts for the value of `cell` at `time`."""
        trace = self.trace
        made = self._deciding_time(cell, time)
        when = ""
        if made is None:
            seen = trace.states[-1]
            dark = bool(seen[cell] > 0)
        else:
            seen = trace.seen_at(made)
            dark = bool(trace.values.flat[made - 1] > 0)
            if trace.sweeps > 1:
                when = f"in sweep {(made - 1) // trace.size + 1}"
        return CellUpdate(made, seen, explain_cell(self.stored.memory, seen, cell), dark, when)

    def incoming_links(self, cell: int, update: CellUpdate) -> IncomingLinks:
        """Return the links into `cell`, and how each pushed it in this `update`."""
        dark = None if update.time is None else update.dark
        return incoming_links(update.total, update.seen, cell, dark, self.stored.patterns.shape)

    def explain(self, cell: int, time: int) -> tuple[CellSum, int | None, str]:
        """Return the sum behind `cell` at `time`, the index of its signal term, and a sentence."""
        update = self.update_of(cell, time)
        memory = self.stored.memory
        signal = self.verdict.intended
        where = cell_words(cell, self.stored.patterns.shape).capitalize()
        if update.time is None:
            return update.total, signal, f"{where} was never chosen, so it keeps its value."
        if signal is not None and memory.spec.sequence:
            sweeps_before = (update.time - 1) // self.trace.size
            signal = (signal + sweeps_before) % len(memory)
        if update.when:
            where += f", {update.when}"
        goal = self._goal_at(update.time)
        wanted = None if goal is None else bool(goal[cell] > 0)
        why = cell_sentence(update.total, update.dark, wanted, signal, self.trace.temperature)
        return update.total, signal, f"{where}: {why}"

    def _deciding_time(self, cell: int, time: int) -> int | None:
        """Return the time of the update that accounts for `cell`, or None if it has none.

        On the way to a fixed point that is its last change, since later updates merely confirm it.
        """
        trace = self.trace
        times = trace.updates_of(cell, time)
        if not len(times):
            return None
        if self._shows_latest_update(cell, time):
            return int(times[-1])
        values = np.append(trace.states[0, cell], trace.values.flat[times - 1])
        changes = np.flatnonzero(values[1:] != values[:-1])
        return int(times[changes.max(initial=0)])

    def _shows_latest_update(self, cell: int, time: int) -> bool:
        """Return whether the cell's latest update says more than its last change would."""
        trace = self.trace
        memory = self.stored.memory
        if trace.temperature or memory.spec.sequence:
            return True
        # The patterns' votes, the lit cell and the mark of a tie all show the latest update.
        is_lit = time % trace.size > 0 and trace.cell_at(time) == cell
        return not memory.has_matrix or is_lit or bool(trace.ties_at(time)[cell])

    @cached_property
    def _course(self) -> tuple[Floats, Floats, Floats]:
        """Times in sweeps, with the energy and the overlaps at each."""
        memory = self.stored.memory
        sweeps, states = self.trace.course(_CHART_POINTS)
        return sweeps, memory.network.energy(states), states.astype(np.float32) @ memory.vectors.T

    def _goal_at(self, time: int) -> Cells | None:
        """Return the state that the sweep under way should give, if there is one."""
        if self.verdict.wanted is None:
            return None
        return np.asarray(self.verdict.wanted[math.ceil(time / self.trace.size)])

    def _differs_from_goal(self, state: Cells, time: int) -> Mask:
        goal = self._goal_at(time)
        return np.zeros(len(state), np.bool_) if goal is None else np.asarray(state != goal)


def replay_of(pad: Pad, stored: StoredMemory) -> Derivation[Replay]:
    """Return the work that recalls the pad's cue from `stored`, and judges the result."""
    return Derivation(_replay, (stored, pad.clean_cue, pad.cue, pad.recall.active))


def _replay(
    stored: StoredMemory, clean: str, damage: Cue, spec: RecallSpec, progress: Progress
) -> Replay:
    shape = stored.patterns.shape
    cue = to_vectors(cue_grid(clean, damage, shape))
    result = stored.memory.recall(cue > 0, spec, cue == 0, trace=True, progress=progress)
    (trace,) = result.traces
    # Both are remembered, so asking here keeps the work off the window's thread.
    trace.ties_at(trace.updates)
    has_energy(trace.network)
    # A cue that is not in the memory, a switched-off pattern too, is judged by what it is near.
    source = None if damage.source is None else stored.places.get(damage.source)
    verdict = judge(stored.memory, stored.names, result, source, _damage_of(damage, shape))
    return Replay(stored, trace, verdict)


def _damage_of(cue: Cue, shape: Shape) -> Damage:
    return Damage(float(mask_of(cue.occluded, shape).mean()), count_visible_flips(cue, shape))
