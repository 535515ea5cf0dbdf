"""Where random states end, when recall is repeated until they settle."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import NamedTuple, TypeVar

import numpy as np

from hebbpad.core.base.arrays import Cells, Floats, Indices, Mask, from_dark
from hebbpad.core.base.progress import Progress, part_of
from hebbpad.core.base.sampling import GroupedTrials, chunk_length, wilson_interval
from hebbpad.core.base.streams import Stream
from hebbpad.core.memory.dynamics import Stop
from hebbpad.core.memory.memory import Memory
from hebbpad.core.memory.order_groups import order_groups
from hebbpad.core.memory.spec import Mode, RecallSpec

# Only so many distinct ends are counted, which bounds the memory.
_MOST_ENDS = 2**15
# The cells in all the random states of a usual sample, and the limits on the number of states.
_USUAL_CELLS = 600_000
_FEWEST_TRIALS = 300
_MOST_TRIALS = 20_000

_Key = TypeVar("_Key", bound=Hashable)


class Basins(NamedTuple):
    """How many of `cues` states end at each fixed point and in each cycle.

    fixed: by the key of the fixed point.
    cycles: by the key of one of the cycle's states, and its period.
    cycling: all the states that end in a cycle.
    unsettled: those that reach neither a fixed point nor a cycle within the limit of sweeps.
    exact: the cues are all the states there are, and not random ones.
    groups, squares: under a random order, the `GroupedTrials` fields of each fixed point's share.
    """

    fixed: Counter[bytes]
    cycles: Counter[tuple[bytes, int]]
    cycling: int
    unsettled: int
    cues: int
    exact: bool
    groups: int = 0
    squares: Mapping[bytes, float] = {}

    def interval(self, key: bytes, hits: int) -> tuple[float, float]:
        """Return the 95 % interval of the sampled share of the end with this `key`."""
        if self.groups:
            squares = self.squares.get(key, 0.0)
            return GroupedTrials(self.groups, self.cues, hits, squares).share_interval()
        low, high = wilson_interval(np.array(float(hits)), self.cues)
        return float(low), float(high)


def repeated(recall: RecallSpec) -> RecallSpec:
    """Return the recall as it is, unless it is one step, which is then repeated synchronously."""
    return recall.but(mode=Mode.SYNC) if recall.mode == Mode.STEP else recall


def settling(recall: RecallSpec) -> RecallSpec:
    """Return the recall that has basins: repeated, and without noise, so that states are final."""
    return repeated(recall.active).but(temperature=0.0)


def _usual_trials(size: int) -> int:
    """A round number of random states of `size` cells: about as much work on any grid."""
    hundreds = _USUAL_CELLS // size // 100
    return min(max(100 * hundreds, _FEWEST_TRIALS), _MOST_TRIALS)


def keys_of(states: Cells | Floats | Mask) -> list[bytes]:
    """Return for each of the states (B, N) a key that can be hashed: its cells, packed as bits."""
    return list(map(bytes, np.packbits(states > 0, axis=1)))


def states_of(keys: Iterable[bytes], size: int) -> Cells:
    """Return the states (B, N) of `size` cells that have these keys."""
    key_length = (size + 7) // 8
    packed = np.frombuffer(b"".join(keys), np.uint8).reshape(-1, key_length)
    return from_dark(np.unpackbits(packed, axis=1, count=size) > 0)


def stable_patterns(memory: Memory) -> Cells:
    """Return those of the stored patterns and their inverses that are fixed points."""
    both = np.vstack([memory.vectors, -memory.vectors]).astype(np.int16)
    return both[memory.network.fixed(both)] if len(both) else both


def unsampled(known: Cells) -> Basins:
    """Return the basins of the `known` fixed points before any state has been recalled."""
    return Basins(Counter(dict.fromkeys(keys_of(known), 0)), Counter(), 0, 0, cues=0, exact=False)


def sample_basins(
    memory: Memory, recall: RecallSpec, trials: int, known: Cells, progress: Progress
) -> Basins:
    """Recall `trials` random states, and count where they end.

    With 0 `trials`, as many are taken as suit the grid. The `known` fixed points and the stable
    patterns are counted however late they are first met.
    """
    trials = trials or _usual_trials(memory.size)
    fixed = unsampled(np.vstack([stable_patterns(memory), known])).fixed
    cycles: Counter[tuple[bytes, int]] = Counter()
    cycling = 0
    unsettled = 0
    squares: defaultdict[bytes, float] = defaultdict(float)
    groups = 0
    done = 0
    for cues, own_recall in _random_states(memory.size, recall, trials):
        report = part_of(progress, done / trials, len(cues) / trials)
        ended = memory.recall(cues, own_recall, stream=done, progress=report)
        done += len(cues)
        ends = ended.end_vectors
        is_fixed = memory.network.fixed(ends)
        in_cycle = np.array([stop == Stop.CYCLE for stop in ended.stops])
        report = part_of(progress, done / trials, 0)
        representatives, periods = follow_cycles(memory, recall, ends[in_cycle], report)
        fixed_keys = keys_of(ends[is_fixed])
        _count_ends(fixed, fixed_keys)
        _count_ends(cycles, zip(keys_of(representatives), periods.tolist(), strict=True))
        cycling += int(in_cycle.sum())
        unsettled += int((~is_fixed & ~in_cycle).sum())
        if recall.has_random_order:
            groups += 1
            for key, hits in Counter(key for key in fixed_keys if key in fixed).items():
                squares[key] += hits**2 / len(cues)
    return Basins(
        fixed, cycles, cycling, unsettled, trials, exact=False, groups=groups, squares=squares
    )


def _random_states(size: int, recall: RecallSpec, trials: int) -> Iterator[tuple[Mask, RecallSpec]]:
    """Batches of random states of `size` cells, each with the recall that it is to meet."""
    stream = Stream(recall.seed)
    length = chunk_length(size)
    for first in range(0, trials, length):
        states = stream.chances((min(length, trials - first), size), 0.5)
        for group, own_recall in order_groups(recall, first, len(states), trials):
            yield states[group], own_recall


def _count_ends(counts: Counter[_Key], ends: Iterable[_Key]) -> None:
    counts.update(end for end in ends if end in counts or len(counts) < _MOST_ENDS)


def follow_cycles(
    memory: Memory, recall: RecallSpec, starts: Cells, progress: Progress
) -> tuple[Cells, Indices]:
    """Go once round the cycle of each of `starts`, for the state that stands for it and its period.

    That state is the one nearest to a stored pattern, so it is the same wherever the cycle is
    entered.
    """
    tiebreak = Stream(0).integers(2**24, memory.size).astype(np.float64)

    def rank(states: Cells) -> Floats:
        # The overlap counts first: the tiebreak's sum stays below 2³⁷ on the largest grid.
        overlap = (states @ memory.vectors.T).max(axis=1, initial=-memory.size)
        return np.asarray(overlap.astype(np.float64) * 2**38 + states @ tiebreak)

    representatives = starts.copy()
    best_ranks = rank(starts)
    periods = np.zeros(len(starts), np.intp)
    states = starts
    under_way = np.arange(len(starts))
    for _ in range(recall.limit):
        if not len(under_way):
            break
        states = memory.recall(states, recall.but(limit=1), progress=progress).states
        periods[under_way] += 1
        ranks = rank(states)
        better = ranks > best_ranks[under_way]
        representatives[under_way[better]] = states[better]
        best_ranks[under_way[better]] = ranks[better]
        not_yet_back = (states != starts[under_way]).any(axis=1)
        states = states[not_yet_back]
        under_way = under_way[not_yet_back]
    return representatives, periods
