"""The one measurement behind `capacity`, `loading` and `scaling`.

A rule stores fresh sets of random patterns, and recalls damaged cues of them.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple, TypeVar

import numpy as np

from hebbpad.core.base.arrays import Cells, Indices, Mask, from_dark
from hebbpad.core.base.corruption import cells_in_share, random_masks
from hebbpad.core.base.grids import MAX_SIDE
from hebbpad.core.base.parameters import Seed, Spec, about
from hebbpad.core.base.progress import Progress
from hebbpad.core.base.sampling import GroupedTrials
from hebbpad.core.base.streams import Stream
from hebbpad.core.experiments.arguments import as_spec, check_some_damage
from hebbpad.core.experiments.contenders import GivenRules, as_models
from hebbpad.core.memory.memory import Memory
from hebbpad.core.memory.spec import MemorySpec, Mode, Model, RecallSpec

# Patterns times cells in one set.
MOST_STORED_CELLS = 2**25
# A pattern is held if recall settles at it, so a rule that names no mode takes this one.
CAPACITY_MODE = Mode.SYNC

_CUES_PER_SET = 100

Sizes = Annotated[tuple[int, ...], about("Cells N", "Numbers of cells", 4, MAX_SIDE**2, many=int)]
Activity = Annotated[
    float, about("Activity", "The share of dark cells in the patterns", 0.001, 0.999)
]
Noise = Annotated[float, about("Cue noise %", "The cells flipped in each cue, in per cent", 0, 50)]
Forgiven = Annotated[
    float,
    about("Forgiven %", "The cells that may be wrong in a recalled pattern, in per cent", 0, 50),
]
SetCount = Annotated[int, about("Sets", "Fresh random sets of patterns for each point", 1, 10**6)]
Covered = Annotated[
    float, about("Cue covered %", "The cells covered in each cue, in per cent", 0, 100)
]
Unknown = Annotated[
    bool, about("Covered cells are unknown", "Covered cells are unknown, and not white")
]


class RandomSetSpec(Spec, frozen=True):
    """The keywords that `loading` and `scaling` share. Each has its own defaults for some."""

    cells: Sizes = ()
    activity: Activity = 0.5
    noise: Noise = 10.0
    covered: Covered = 0.0
    unknown: Unknown = False
    forgiven: Forgiven = 0.0
    sets: SetCount = 1
    seed: Seed = 0

    def ineffective(self) -> dict[str, str]:
        """Return the keywords that mean nothing beside the others, each with the reason."""
        return {} if self.covered else {"unknown": "no cell is covered"}

    def sets_of(self, stored: int, cells: int) -> "RandomSets":
        """Return the sets of so many patterns of so many cells that these settings ask for."""
        return RandomSets(
            stored,
            cells,
            self.activity,
            self.noise,
            self.forgiven,
            self.seed,
            self.covered,
            self.unknown,
        )


_Spec = TypeVar("_Spec", bound=RandomSetSpec)


def implied_by(settings: Mapping[str, Any]) -> dict[str, float]:
    """Return the defaults that follow from `settings`: a covered cue has no flips unless asked."""
    return {"noise": 0.0} if settings.get("covered") and settings.get("noise") is None else {}


def as_random_set_spec(kind: type[_Spec], experiment: str, keywords: Mapping[str, Any]) -> _Spec:
    """Return the checked `keywords` of `loading` or `scaling`, as a spec of this `kind`."""
    spec = as_spec(kind, experiment, {**keywords, **implied_by(keywords)})
    if not spec.cells:
        raise ValueError("give at least one number of cells")
    check_some_damage("noise", spec.noise, min(spec.cells))
    check_some_damage("covered", spec.covered, min(spec.cells))
    return spec


class Tally(NamedTuple):
    """The cells that ended wrong, and the cues that were lost. Each set of patterns is a group.

    zero_diagonal: the weights of every set had one.
    """

    wrong_cells: GroupedTrials
    lost: GroupedTrials
    zero_diagonal: bool


class _DrawnSet(NamedTuple):
    """Cue k is made from the pattern `sources[k]`. Its `hidden` cells are unknown."""

    patterns: Cells
    sources: Indices
    cues: Cells
    hidden: Mask | None


@dataclass(frozen=True)
class RandomSets:
    """Sets of `stored` random patterns of `cells` cells, each cell dark with the chance `activity`.

    They follow from these fields alone, so every rule meets the same sets and the same cues.
    noise: the cells that are flipped in each cue, in per cent.
    forgiven: the cells that may end wrong before a cue counts as lost, in per cent.
    covered: the cells that are covered in each cue, in per cent. They are white, or `unknown`.
    """

    stored: int
    cells: int
    activity: float
    noise: float
    forgiven: float
    seed: int
    covered: float = 0
    unknown: bool = False

    @property
    def cues_per_set(self) -> int:
        """A clean cue always ends alike, so with no damage each pattern is tried at most once."""
        return _CUES_PER_SET if self.noise or self.covered else min(self.stored, _CUES_PER_SET)

    def tally(
        self, memory: MemorySpec, recalls: Sequence[RecallSpec], cues: int, progress: Progress
    ) -> list[Tally]:
        """Store as many sets as give this number of `cues`, and return a tally for each recall."""
        sets = math.ceil(cues / self.cues_per_set)
        most_wrong = forgiven_cells(self.forgiven, self.cells)
        wrong_cells = [GroupedTrials()] * len(recalls)
        lost_cues = [GroupedTrials()] * len(recalls)
        zero_diagonal = True
        for number in range(sets):
            drawn = self._draw(number, cues - number * self.cues_per_set)
            learned = Memory(drawn.patterns, memory, progress=progress)
            zero_diagonal &= learned.has_zero_diagonal
            targets = learned.targets[drawn.sources]
            first_stream = len(recalls) * (self.stored * sets + number)
            for index, recall in enumerate(recalls):
                ended = learned.recall(
                    drawn.cues, recall, drawn.hidden, stream=first_stream + index, progress=progress
                )
                wrong = np.count_nonzero(ended.states != targets, axis=1)
                lost = int(np.count_nonzero(wrong > most_wrong))
                wrong_cells[index] = wrong_cells[index].with_group(int(wrong.sum()), targets.size)
                lost_cues[index] = lost_cues[index].with_group(lost, len(targets))
        return [
            Tally(*counts, zero_diagonal) for counts in zip(wrong_cells, lost_cues, strict=True)
        ]

    def _draw(self, number: int, most_cues: int) -> _DrawnSet:
        stream = Stream([self.seed, number, self.cells, self.stored])
        patterns = from_dark(stream.chances((self.stored, self.cells), self.activity))
        sources = np.arange(min(self.cues_per_set, most_cues)) % self.stored
        flips = random_masks(
            len(sources), self.cells, flipped_cells(self.noise, self.cells), stream
        )
        dark = (patterns[sources] > 0) ^ flips
        if not self.covered:
            return _DrawnSet(patterns, sources, from_dark(dark), None)
        covered_cells = cells_in_share(self.covered / 100, self.cells)
        covers = random_masks(len(sources), self.cells, covered_cells, stream)
        hidden = covers if self.unknown else None
        return _DrawnSet(patterns, sources, from_dark(dark & ~covers), hidden)


def stored_at(load: float, cells: int) -> int:
    """Return the number of patterns, at least one, that comes nearest to the `load` P/N."""
    return max(1, round(load * cells))


def flipped_cells(noise: float, cells: int) -> int:
    """Return how many of `cells` are flipped in a cue with `noise` per cent."""
    return cells_in_share(noise / 100, cells)


def forgiven_cells(forgiven: float, cells: int) -> int:
    """Return the largest number of wrong cells that is not over `forgiven` per cent of `cells`."""
    # Rounded first, since 1.14 × 5,000 / 100 falls just short of 57 in binary.
    return math.floor(round(forgiven * cells / 100, 9))


def learning_models(rules: GivenRules, seed: int) -> tuple[Model, ...]:
    """Return the models of these rules. Recall is repeated for any that names no mode."""
    models = as_models(rules, seed, CAPACITY_MODE)
    if any(model.memory.own for model in models):
        raise ValueError("your own weights do not learn, so they have no capacity to measure")
    return models


def is_one_step(model: Model) -> bool:
    """Return whether the model's recall updates all the cells together, and just once."""
    recall = model.recall
    return recall.mode == Mode.STEP or (recall.mode == Mode.SYNC and recall.limit == 1)


def recall_words(models: Sequence[Model]) -> str:
    """Return the words for a chart's title that say how these models recall."""
    if all(is_one_step(model) for model in models):
        return "One step"
    if all(model.recall.mode != Mode.STEP and model.recall.limit > 1 for model in models):
        return "Repeated recall"
    return "Each rule's recall"


def cue_words(spec: RandomSetSpec) -> str:
    """Return the words that say how the cues are damaged."""
    damage = [f"{spec.noise:g} % flipped"] if spec.noise else []
    if spec.covered:
        damage.append(cover_words(spec))
    return f"cues {' and '.join(damage)}" if damage else "clean cues"


def cover_words(spec: RandomSetSpec) -> str:
    """Return the words that say how the cues are covered."""
    return f"{spec.covered:g} % {'unknown' if spec.unknown else 'covered white'}"


def lost_words(forgiven: float) -> str:
    """Return the words that say when a cue is lost."""
    return f"over {forgiven:g} % of cells wrong" if forgiven else "any cell wrong"


def activity_words(activity: float) -> str:
    """Return the words that say what the patterns are like."""
    return f"random, {100 * activity:g} % dark"
