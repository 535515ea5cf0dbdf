"""Repeating a network's updates until the states settle."""

import math
from collections.abc import Callable, Iterator
from itertools import repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hebbpad.core.base.arrays import Cells, Floats, Indices, Mask, from_dark, same_rows
from hebbpad.core.base.choices import Option
from hebbpad.core.base.grids import Shape, to_grids
from hebbpad.core.base.progress import Progress
from hebbpad.core.base.streams import Stream
from hebbpad.core.memory.network import Network
from hebbpad.core.memory.spec import Mode, RecallSpec, UpdateOrder


class Stop(Option):
    """Why a recall ended."""

    ONE_STEP = "one step"
    FIXED_POINT = "fixed point"
    CYCLE = "cycle"
    LIMIT = "limit"


STOPS = tuple(Stop)
_ONE_STEP, _FIXED_POINT, _CYCLE, _LIMIT = range(len(STOPS))

# Is told of each sweep: the indices of the cues that took part, and their new states. Of an
# asynchronous sweep it is also told the order, and the result of each update, (turns, B).
Observer = Callable[[Indices, Cells, Indices | None, Mask | None], None]


class Ends(NamedTuple):
    """How the recalls of a batch ended.

    states: (B, N), the final states.
    stops: (B,), why each ended, as an index into `STOPS`.
    sweeps: (B,), how many sweeps each took.
    means: (B, N), with noise each state's mean over the later half of the sweeps; otherwise None.
    """

    states: Cells
    stops: Indices
    sweeps: Indices
    means: Floats | None


class Dynamics:
    """Recalls batches of cues in a `network` on a grid of `shape`, as `spec` says.

    Every batch meets the same orders of updates, but new noise. Dynamics with one seed have
    independent noise if their `stream` differs.
    """

    def __init__(self, network: Network, spec: RecallSpec, shape: Shape, stream: int = 0) -> None:
        self.network = network
        self.spec = spec
        self._shape = shape
        self._noise = Stream([spec.seed, stream, 1]) if spec.temperature else None

    def settle(self, cues: Cells, progress: Progress, observer: Observer | None = None) -> Ends:
        """Recall the `cues` (B, N), in which 0 is an unknown cell, and return how each ended."""
        if self.spec.mode == Mode.STEP:
            return self._one_step(cues, observer)
        if self.spec.temperature:
            return self._until_limit(cues, progress, observer)
        return self._until_settled(cues, progress, observer)

    def _one_step(self, cues: Cells, observer: Observer | None) -> Ends:
        count = len(cues)
        states = self._sweep(cues, None, np.arange(count), observer)
        means = states.astype(np.float32) if self.spec.temperature else None
        return Ends(states, np.full(count, _ONE_STEP), np.full(count, 1), means)

    def _until_limit(self, cues: Cells, progress: Progress, observer: Observer | None) -> Ends:
        """With noise no state is final, so every cue makes all the sweeps."""
        limit = self.spec.limit
        everyone = np.arange(len(cues))
        states = cues
        later_total = np.zeros(cues.shape, np.float32)
        for sweep, order in self._numbered_orders():
            states = self._sweep(states, order, everyone, observer)
            if sweep > limit // 2:
                later_total += states
            progress(sweep / limit)
        return Ends(
            states=self._without_unknowns(states),
            stops=np.full(len(cues), _LIMIT),
            sweeps=np.full(len(cues), limit),
            means=later_total / (limit - limit // 2),
        )

    def _until_settled(self, cues: Cells, progress: Progress, observer: Observer | None) -> Ends:
        """Each cue leaves the batch once it is at a fixed point or in a cycle."""
        final = np.empty_like(cues)
        stops = np.full(len(cues), _LIMIT)
        sweeps = np.full(len(cues), self.spec.limit)
        # Where each sweep has its own order, a state that is met twice is no cycle.
        history = None if self.spec.has_random_order else _VisitedStates(cues)
        # The indices of the cues that are still running, and their states.
        running = np.arange(len(cues))
        states = cues
        for sweep, order in self._numbered_orders():
            before = states
            if sweep > 1 and order is not None:
                states = self._later_sweep(before, order, running, observer)
            else:
                states = self._sweep(before, order, running, observer)
            if history:
                fixed, ended = history.add(states > 0)
            else:
                fixed = ended = self._fixed_after_random_sweep(before, states)
            if ended.any():
                final[running] = states
                sweeps[running[ended]] = sweep
                stops[running[ended]] = np.where(fixed[ended], _FIXED_POINT, _CYCLE)
                going_on = np.flatnonzero(~ended)
                running = running[going_on]
                states = states.take(going_on, axis=0)
                if history:
                    history.keep(going_on)
            if not len(running):
                break
            # There is no telling how much is left, but this gives the caller a chance to cancel.
            progress(0.0)
        final[running] = self._without_unknowns(states)
        return Ends(final, stops, sweeps, None)

    def _numbered_orders(self) -> Iterator[tuple[int, Indices | None]]:
        """Each sweep's number, from 1 to the limit, and its order."""
        return zip(range(1, self.spec.limit + 1), self.orders(), strict=False)

    def orders(self) -> Iterator[Indices | None]:
        """Return the cells in the order of each sweep's updates, or None if all go together."""
        if self.spec.mode != Mode.ASYNC:
            return repeat(None)
        size = math.prod(self._shape)
        if self.spec.order == UpdateOrder.COLUMNS:
            return repeat(np.arange(size))
        if self.spec.order == UpdateOrder.ROWS:
            return repeat(to_grids(np.arange(size), self._shape).ravel())
        stream = Stream(self.spec.seed)
        if self.spec.order == UpdateOrder.DRAWS:
            return (stream.integers(size, size) for _ in repeat(None))
        return (stream.permutation(size) for _ in repeat(None))

    def _sweep(
        self, states: Cells, order: Indices | None, indices: Indices, observer: Observer | None
    ) -> Cells:
        """The states after one sweep. The observer knows them as the cues with these `indices`."""
        count, size = states.shape
        record = None
        if order is None:
            after = from_dark(self.network.step(states, self._thresholds((count, size))))
        else:
            if observer:
                record = np.empty((size, count), np.bool_)
            after = self.network.sweep(states, order, self._thresholds((size, count)), record)
        if observer:
            observer(indices, after, order, record)
        return after

    def _later_sweep(
        self, states: Cells, order: Indices, indices: Indices, observer: Observer | None
    ) -> Cells:
        """`_sweep` for states of which many are fixed. Finding those is cheaper than sweeping."""
        moving = np.flatnonzero(~self.network.fixed(states))
        if not len(moving):
            if observer:
                observer(indices, states, order, states.T[order] > 0)
            return states
        if observer:
            return self._sweep(states, order, indices, observer)
        after = states.copy()
        after[moving] = self.network.sweep(states[moving], order)
        return after

    def _thresholds(self, shape: tuple[int, int]) -> Floats | None:
        """The random levels that net inputs must reach, or None without noise.

        For a uniform u, h beats (T/2) log(u/(1 − u)) with the chance 1/(1 + exp(−2h/T)).
        """
        if self._noise is None:
            return None
        # u is an odd number over 2²⁴, which is exact in float32, and never 0 or 1.
        bits = self._noise.raw_bits(math.prod(shape))
        odds = (bits & 0xFFFFFF | 1).astype(np.float32).reshape(shape)
        odds /= 2**24 - odds
        log_odds = np.log(odds, out=odds)
        half = self.spec.temperature / 2
        fits_float32 = 1e-30 < half < 1e30
        return np.asarray(log_odds * (half if fits_float32 else np.float64(half)))

    def _fixed_after_random_sweep(self, before: Cells, after: Cells) -> Mask:
        if self.spec.order == UpdateOrder.DRAWS:
            # A sweep that changes nothing may just have missed the cells that would change.
            return self.network.fixed(after)
        return same_rows(after, before)

    def _without_unknowns(self, states: Cells) -> Cells:
        """An unknown cell that no random draw has reached counts as white."""
        return from_dark(states > 0) if self.spec.order == UpdateOrder.DRAWS else states


class _VisitedStates:
    """Every state that the running cues have been in, packed with 64 cells to a word."""

    def __init__(self, cues: Cells) -> None:
        has_unknowns = False if cues.all() else ~cues.all(axis=1)
        self._words = self._pack(cues > 0, has_unknowns)[None]

    def add(self, dark: Mask) -> tuple[Mask, Mask]:
        """Record new states. Return which equal the last one, and which any earlier one."""
        words = self._pack(dark)
        same = (self._words == words).all(axis=2)
        self._words = np.concatenate([self._words, words[None]])
        return same[-1], same.any(axis=0)

    def keep(self, cues: Indices) -> None:
        """Forget all but these cues."""
        self._words = self._words.take(cues, axis=1)

    @staticmethod
    def _pack(dark: Mask, has_unknowns: Mask | np.bool_ | bool = False) -> NDArray[np.uint64]:
        count, size = dark.shape
        words = size // 64 + 1
        padded = np.zeros((count, 64 * words), np.bool_)
        padded[:, :size] = dark
        # A spare bit sets a cue with unknown cells apart from every later state.
        padded[:, -1] = has_unknowns
        return np.packbits(padded).view(np.uint64).reshape(count, words)
