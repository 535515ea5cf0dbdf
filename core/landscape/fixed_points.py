"""How many fixed points a memory has, and which."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hebbpad.core.base.arrays import Cells, Floats, Indices, as_count
from hebbpad.core.base.frozen import FrozenArrays
from hebbpad.core.base.grids import to_grids
from hebbpad.core.base.progress import Progress, part_of, silent
from hebbpad.core.base.sampling import MAX_TRIALS, chunk_length
from hebbpad.core.base.shown import Shown
from hebbpad.core.landscape.basins import Basins, sample_basins, states_of
from hebbpad.core.landscape.bits import numbered_states
from hebbpad.core.landscape.exact_basins import step_table
from hebbpad.core.landscape.lowest import Lowest
from hebbpad.core.landscape.sieve import sift
from hebbpad.core.memory.memory import Memory
from hebbpad.core.memory.spec import Mode, RecallSpec


class Bounds(NamedTuple):
    """Bounds on a memory's size. `cells` is for one with a matrix.

    With no matrix every state is tried in turn, and `work` bounds states times cells or patterns.
    """

    cells: int
    work: int

    def admit(self, memory: Memory) -> bool:
        """Return whether the memory is within these bounds."""
        if memory.has_matrix:
            return memory.size <= self.cells
        return bool(2**memory.size * max(memory.size, len(memory)) <= self.work)


#: The memories whose fixed points are counted exactly, and those for which that is always quick.
COUNTABLE = Bounds(cells=36, work=2**25)
QUICKLY_COUNTABLE = Bounds(cells=30, work=2**24)


@dataclass(frozen=True, eq=False)
class FixedPoints(FrozenArrays, Shown):
    """The result of `fixed_points`.

    count: the number of all the fixed points if it is `exact`, and otherwise of those found.
    states: those of lowest energy, the lowest first. They are grids, if grids were stored.
    energies: the energy of each of `states`.
    """

    count: int
    exact: bool
    states: Cells
    energies: Floats


def fixed_points(
    memory: Memory,
    *,
    most: int = 4096,
    trials: int | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> FixedPoints:
    """Count the states that a step leaves as they are, and keep the `most` of lowest energy.

    The count is exact up to 36 cells, or 20 under a rule with no matrix. Otherwise it is of those
    found among the stored patterns, their inverses, and the ends of `trials` random states under
    synchronous recall. `seed` seeds those states. Where an exact count can take long, as it can
    beyond 30 cells, giving `trials` asks for such a sample instead.

    >>> from hebbpad import Memory, builtin_set
    >>> fixed_points(Memory(builtin_set("textbook"))).count
    15
    """
    if not isinstance(memory, Memory):
        raise ValueError("fixed_points takes a Memory, such as Memory(patterns)")
    most = as_count(most, "most", 1)
    recall = RecallSpec(Mode.SYNC, seed)
    if trials is not None:
        trials = as_count(trials, "trials", 1, MAX_TRIALS)
        if QUICKLY_COUNTABLE.admit(memory):
            raise ValueError(
                "this memory is small enough to try every state, so “trials” does not apply"
            )
    elif COUNTABLE.admit(memory):
        return count_all(memory, most, progress)
    none_known = np.zeros((0, memory.size), np.int16)
    basins = sample_basins(memory, recall, trials or 0, none_known, progress)
    return found_in(basins, memory, most)


def found_in(basins: Basins, memory: Memory, most: int) -> FixedPoints:
    """Return the fixed points that a sample of `basins` met, and the `most` of lowest energy."""
    lowest = Lowest(memory.network, memory.size, most)
    keys = list(basins.fixed)
    length = chunk_length(memory.size, len(memory))
    for first in range(0, len(keys), length):
        lowest.add(states_of(keys[first : first + length], memory.size))
    return _result(memory, lowest, count=len(keys), exact=False)


def count_all(
    memory: Memory, most: int, progress: Progress, steps: Indices | None = None
) -> FixedPoints:
    """Count the fixed points exactly. A caller who has the `step_table` passes it as `steps`."""
    lowest = Lowest(memory.network, memory.size, most)
    if memory.has_matrix:
        return _result(memory, lowest, _count_by_sieve(memory, lowest, progress), exact=True)
    if steps is None:
        steps = step_table(memory, progress)
    count = _count_in_table(memory, steps, lowest, part_of(progress, 1, 0))
    return _result(memory, lowest, count, exact=True)


def _count_by_sieve(memory: Memory, lowest: Lowest, progress: Progress) -> int:
    count = 0
    for states in sift(memory.network, memory.matrix, progress):
        found = states.total
        if found:
            count += found
            lowest.add_set(states, memory.weights, memory.bias)
    return count


def _count_in_table(memory: Memory, steps: Indices, lowest: Lowest, progress: Progress) -> int:
    fixed = np.flatnonzero(steps == np.arange(len(steps)))
    length = chunk_length(memory.size, len(memory))
    for first in range(0, len(fixed), length):
        progress(first / len(fixed))
        lowest.add(numbered_states(fixed[first : first + length], memory.size))
    return len(fixed)


def _result(memory: Memory, lowest: Lowest, count: int, exact: bool) -> FixedPoints:
    states = to_grids(lowest.states, memory.shape) if memory.shape else lowest.states
    return FixedPoints(count, exact, states, lowest.energies)
