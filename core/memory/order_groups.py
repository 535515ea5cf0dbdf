"""Dividing the cues of an estimate among many random orders of updates.

One recall gives all of its cues the same orders, and those can favour one end. An estimate from a
single seed would keep that error however many cues it had.
"""

import math
from collections.abc import Iterator

from hebbpad.core.base.streams import Stream
from hebbpad.core.memory.spec import RecallSpec

# An estimate has at least so many groups, if it has so many cues.
ORDER_GROUPS = 50
# Sets these draws apart from those of the cues and of the noise.
_BRANCH = 1


def order_groups(
    recall: RecallSpec, first: int, count: int, total: int
) -> Iterator[tuple[slice, RecallSpec]]:
    """Yield the groups of a chunk of cues, each with a recall that has a seed of its own.

    The chunk has `count` of the estimate's `total` cues, from the number `first` on. Where the
    order is not random, the chunk is one group and `recall` is unchanged.
    """
    if not recall.has_random_order:
        yield slice(None), recall
        return
    groups = min(count, math.ceil(ORDER_GROUPS * count / total))
    seeds = Stream([recall.seed, first], _BRANCH).integers(2**31, groups)
    for group, seed in enumerate(seeds.tolist()):
        yield slice(group, None, groups), recall.but(seed=seed)
