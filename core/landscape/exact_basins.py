"""Where every state of a small memory ends, from a table of one step.

States are known here by their numbers. Those that meet on the way go on as one, which works under
a random order of updates too, since the seed gives every state the same orders.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hebbpad.core.base.arrays import Cells, Indices
from hebbpad.core.base.progress import Progress, part_of
from hebbpad.core.base.sampling import chunk_length
from hebbpad.core.landscape.basins import Basins, follow_cycles, keys_of
from hebbpad.core.landscape.bits import numbered_states, numbers_of
from hebbpad.core.memory.dynamics import Dynamics
from hebbpad.core.memory.memory import Memory
from hebbpad.core.memory.spec import RecallSpec

# Takes the numbers of some states, and gives theirs after one sweep.
_Sweep = Callable[[Indices], Indices]


class _Attractors(NamedTuple):
    """For each state, the period of the attractor that it is part of, or else 0.

    heads: for each state of an attractor, the lowest number in that attractor.
    """

    periods: Indices
    heads: Indices


def step_table(memory: Memory, progress: Progress) -> Indices:
    """Return for each of the memory's states the state that one step makes of it."""
    steps = np.arange(2**memory.size)
    length = chunk_length(memory.size, len(memory)) // 4
    for first in range(0, len(steps), length):
        progress(first / len(steps))
        chunk = steps[first : first + length]
        chunk[:] = numbers_of(memory.network.step(numbered_states(chunk, memory.size)))
    return steps


def exact_basins(
    memory: Memory, recall: RecallSpec, steps: Indices, known: Cells, most: int, progress: Progress
) -> Basins:
    """Count where all the states end, just as `memory.recall` would find for each.

    `steps` is the memory's `step_table`. The result has the `known` fixed points, and the `most`
    fixed points and cycles that are reached most.
    """
    attractors, sweeps = _attractors_and_sweeps(memory, recall, steps)
    hits = _hits(attractors, sweeps, recall.limit, progress)
    fixed_hits = np.where(attractors.periods == 1, hits, 0)
    cycle_hits = hits - fixed_hits
    fixed = np.append(numbers_of(known > 0), _commonest(fixed_hits, most))
    cycles = _commonest(cycle_hits, most)
    fixed_keys = keys_of(numbered_states(fixed, memory.size))
    representatives, periods = follow_cycles(
        memory, recall, numbered_states(cycles, memory.size), part_of(progress, 1, 0)
    )
    cycle_keys = zip(keys_of(representatives), periods.tolist(), strict=True)
    return Basins(
        fixed=Counter(dict(zip(fixed_keys, hits[fixed].tolist(), strict=True))),
        cycles=Counter(dict(zip(cycle_keys, hits[cycles].tolist(), strict=True))),
        cycling=int(cycle_hits.sum()),
        unsettled=len(steps) - int(hits.sum()),
        cues=len(steps),
        exact=True,
    )


def _attractors_and_sweeps(
    memory: Memory, recall: RecallSpec, steps: Indices
) -> tuple[_Attractors, Iterator[_Sweep]]:
    states = np.arange(len(steps))
    orders = Dynamics(memory.network, recall, memory.shape or (1, memory.size)).orders()
    flips = (steps ^ states).astype(np.int32)
    if recall.has_random_order:
        # Each sweep has its own order, so a state that is met twice is no cycle.
        fixed_points = _Attractors((flips == 0).astype(np.intp), states)
        return fixed_points, (partial(_swept, flips, order) for order in orders)
    successors = _swept(flips, next(orders), states)
    return _cycles_of(successors), repeat(successors.take)


def _swept(flips: NDArray[np.int32], order: Indices | None, states: Indices) -> Indices:
    """The `states` after a sweep in this `order`. `flips` has the cells that a step would flip."""
    if order is None:
        return states ^ flips.take(states)
    states = states.copy()
    for cell in order.tolist():
        states ^= flips.take(states) & (1 << cell)
    return states


def _cycles_of(successors: Indices) -> _Attractors:
    """Find the cycles by leaps that double in length, until one is as long as any path can be."""
    heads = np.arange(len(successors))
    leaps = successors
    for _ in range(len(successors).bit_length() - 1):
        heads = np.minimum(heads, heads.take(leaps))
        leaps = leaps.take(leaps)
    in_cycles = np.flatnonzero(np.bincount(leaps))
    periods = np.zeros(len(successors), np.intp)
    periods[in_cycles] = np.bincount(heads[in_cycles])[heads[in_cycles]]
    return _Attractors(periods, heads)


def _hits(
    attractors: _Attractors, sweeps: Iterator[_Sweep], limit: int, progress: Progress
) -> Indices:
    """At the head of each attractor, how many states recall finds to end there within `limit`."""
    total = len(attractors.periods)
    hits = np.zeros(total, np.intp)
    if not attractors.periods.any():
        return hits
    # The states that are under way, and how many of the starting ones each stands for.
    states = np.arange(total)
    counts = np.ones(total, np.intp)
    for made, sweep in enumerate(sweeps):
        periods = attractors.periods[states]
        # Recall knows a cycle only once it has been all the way round.
        ended = (periods == 1) | ((periods > 1) & (made + periods <= limit))
        np.add.at(hits, attractors.heads[states[ended]], counts[ended])
        going_on = periods == 0
        if made == limit or not going_on.any():
            break
        progress(1 - counts[going_on].sum() / total)
        merged = np.bincount(sweep(states[going_on]), counts[going_on])
        states = np.flatnonzero(merged > 0)
        counts = merged[states].astype(np.intp)
    return hits


def _commonest(hits: Indices, most: int) -> Indices:
    reached = np.flatnonzero(hits)
    return reached[np.argsort(-hits[reached], kind="stable")[:most]]
