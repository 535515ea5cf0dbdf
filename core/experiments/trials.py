"""The damaged cues that an experiment tries, a bounded chunk at a time."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from hebbpad.core.base.arrays import Cells, Indices, Mask, as_count
from hebbpad.core.base.corruption import random_masks
from hebbpad.core.base.grids import MAX_SIDE
from hebbpad.core.base.parameters import Seed, Spec, about
from hebbpad.core.base.sampling import MAX_TRIALS, chunk_length
from hebbpad.core.base.streams import Stream
from hebbpad.core.memory.order_groups import ORDER_GROUPS
from hebbpad.core.memory.spec import Model

# Cues times cells in one exact run: a minute or two of one-step recall.
MAX_EXACT_WORK = 10**10
EXACT_NEEDS_NO_TRIALS = "an exact run tries every cue"

TrialCount = Annotated[
    int,
    about(
        "Trials", "Random cues, for each pattern and level", 1, MAX_TRIALS, overridden_by="exact"
    ),
]
Exact = Annotated[
    bool, about("Exact: try every cue", "Count every possible cue, in place of trials")
]


class FlipSpec(Spec, frozen=True):
    """The keywords of an experiment whose cues all have the same number of flipped cells."""

    flips: Annotated[int, about("Flips", "The number of flipped cells", 0, MAX_SIDE**4)] = 0
    trials: TrialCount = 1000
    exact: Exact = False
    seed: Seed = 0

    def ineffective(self) -> dict[str, str]:
        """Return the keywords that mean nothing beside the others, each with the reason."""
        return {"trials": EXACT_NEEDS_NO_TRIALS} if self.exact else {}

    def trials_on(self, cells: Cells, models: Sequence[Model]) -> "Trials":
        """Return the cues that these settings ask for, of the stored patterns `cells`."""
        return Trials(
            patterns=len(cells),
            size=cells[0].size,
            marked=self.flips,
            trials=None if self.exact else self.trials,
            seed=self.seed,
            noisy=any_noisy(models),
            many_orders=not self.exact and any_random_order(models),
        )


@dataclass(frozen=True, eq=False)
class Trials:
    """Masks of `marked` out of `size` cells, for each of `patterns` patterns.

    trials: the number of masks to draw for each pattern, or None to go through every possible one.
    only: a single mask to use in place of those.
    noisy: one cue may end in many ways, so that no run can be exhaustive.
    many_orders: recalls in a random order are to meet many orders, so even a lone mask is repeated.
    """

    patterns: int
    size: int
    marked: int
    trials: int | None
    seed: int
    only: Mask | None = None
    noisy: bool = False
    many_orders: bool = False

    def __post_init__(self) -> None:
        if self.noisy and self.trials is None:
            raise ValueError("at a temperature above 0 no run is exact: use random trials")
        as_count(self.marked, "the number of flips", 0, self.size)

    @property
    def exhaustive(self) -> bool:
        """Whether every possible cue is tried, and each as often as any other."""
        has_one_mask = self.only is not None or self.marked in (0, self.size)
        return self.trials is None or (has_one_mask and not self.noisy)

    @property
    def count(self) -> int:
        """The number of cues, over all the patterns."""
        if self.trials is None:
            masks = math.comb(self.size, self.marked) if self.only is None else 1
            return self.patterns * masks
        if self.exhaustive:
            orders = min(self.trials, ORDER_GROUPS) if self.many_orders else 1
            return self.patterns * orders
        return self.patterns * self.trials

    def __iter__(self) -> Iterator[tuple[Indices, Mask]]:
        """Yield chunks of which pattern each cue is made from (B,), and its mask (B, N)."""
        stream = Stream([self.seed, self.marked])
        per_pattern = self.count // self.patterns
        per_chunk = max(1, chunk_length(self.size, self.patterns) // self.patterns)
        for first in range(0, per_pattern, per_chunk):
            taken = min(per_chunk, per_pattern - first)
            sources = np.repeat(np.arange(self.patterns), taken)
            if self.only is not None:
                yield sources, np.tile(self.only, (len(sources), 1))
            elif self.trials is None:
                masks = _combinations(self.size, self.marked, first, taken)
                yield sources, np.tile(masks, (self.patterns, 1))
            else:
                yield sources, random_masks(len(sources), self.size, self.marked, stream)


def any_noisy(models: Iterable[Model]) -> bool:
    """Return whether any of the models recalls at a temperature above 0."""
    return any(model.recall.temperature for model in models)


def any_random_order(models: Iterable[Model]) -> bool:
    """Return whether any of the models updates its cells in a random order."""
    return any(model.recall.has_random_order for model in models)


def check_exact_work(cues: int, size: int) -> None:
    """Raise a `ValueError` if so many `cues` of `size` cells are too many for an exact run."""
    if cues * size <= MAX_EXACT_WORK:
        return
    digits = math.floor(math.log10(cues))
    amount = f"{cues:,}" if digits < 15 else f"about {cues / 10**digits:.1f}e{digits}"
    raise ValueError(
        f"an exact run would recall {amount} cues, and the limit with {size} cells is "
        f"{MAX_EXACT_WORK // size:,}: use random trials, or damage fewer cells"
    )


def _combinations(size: int, marked: int, first: int, count: int) -> Mask:
    """Of all the ways to mark `marked` cells, `count` from the number `first` on, as (count, size).

    In the combinatorial number system, the way with the cells c₁ < c₂ < … has the number
    C(c₁, 1) + C(c₂, 2) + …, so its cells follow from the number, the highest first.
    """
    if 2 * marked > size:
        return ~_combinations(size, size - marked, first, count)
    numbers = np.arange(first, first + count)
    masks = np.zeros((count, size), np.bool_)
    for place in range(marked, 0, -1):
        terms = np.array([math.comb(cell, place) for cell in range(size)])
        cells = np.searchsorted(terms, numbers, side="right") - 1
        masks[np.arange(count), cells] = True
        numbers = numbers - terms[cells]
    return masks
