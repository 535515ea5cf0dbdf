"""What a memory holds, with what was stored apart from what nobody stored."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hebbpad.app.model.derivation import Derivation
from hebbpad.app.model.landscape.answer import Counts, answer
from hebbpad.app.model.memory.stored_memory import StoredMemory
from hebbpad.core.base.arrays import Cells
from hebbpad.core.base.progress import Progress
from hebbpad.core.display.text.sentences import quoted
from hebbpad.core.landscape.attractors import Attractor, Landscape, find_attractors
from hebbpad.core.landscape.basins import keys_of, settling, stable_patterns
from hebbpad.core.memory.outcome import OutcomeKind
from hebbpad.core.memory.spec import Mode, RecallSpec
from hebbpad.core.pad.fields import Pad

_LONGEST_INVERSE_NAME = 3


class UnstablePattern(NamedTuple):
    """A stored pattern that recall does not leave as it is.

    successor: the name of the pattern that it leads to, if recall goes round a stored sequence.
    """

    name: str
    state: Cells
    successor: str


@dataclass(frozen=True, eq=False)
class Holdings:
    """The attractors that a `landscape` lists, in two groups, and the `answer` that sums them up.

    stored: any cycle that is the stored sequence, and then the patterns in their own order.
    others: the attractors that nobody stored, the lowest energy first.
    unlisted_stored, unlisted_others: how many more fixed points each group has than are listed.
    """

    landscape: Landscape
    names: tuple[str, ...]
    stored: tuple[Attractor | UnstablePattern, ...]
    others: tuple[Attractor, ...]
    unlisted_stored: int
    unlisted_others: int
    answer: str

    @property
    def others_by_share(self) -> list[Attractor]:
        """The inverses in their patterns' order, and then the rest, the most reached first."""
        inverses = [each for each in self.others if each.kind == OutcomeKind.INVERSE]
        rest = [each for each in self.others if each.kind != OutcomeKind.INVERSE]
        inverses.sort(key=lambda each: each.outcome.patterns)
        rest.sort(key=lambda each: -each.share)
        return inverses + rest

    def short_name(self, attractor: Attractor) -> str:
        """Return a name for the attractor that fits under its picture."""
        if attractor.period > 1:
            return f"cycle of {attractor.period}"
        if attractor.kind not in (OutcomeKind.STORED, OutcomeKind.INVERSE):
            return attractor.kind
        name = self.names[attractor.outcome.patterns[0]]
        if attractor.kind == OutcomeKind.STORED:
            return quoted(name)
        all_fit = all(len(each) <= _LONGEST_INVERSE_NAME for each in self.names)
        return f"inverse {quoted(name)}" if all_fit else "inverse"


def holdings_of(pad: Pad, stored: StoredMemory) -> Derivation[Holdings]:
    """Return the search for the attractors of `stored`, under the pad's recall."""
    return Derivation(_search, (stored, settling(pad.recall)))


def _search(
    stored: StoredMemory,
    recall: RecallSpec,
    progress: Progress,
    on_update: Callable[[Holdings], object] | None = None,
) -> Holdings:
    def publish(so_far: Landscape) -> None:
        if on_update:
            on_update(_holdings(stored, so_far))

    usual_trials = 0
    found = find_attractors(stored.memory, recall, stored.names, usual_trials, progress, publish)
    return _holdings(stored, found)


def _holdings(stored: StoredMemory, landscape: Landscape) -> Holdings:
    memory = stored.memory
    pattern_keys = keys_of(memory.vectors)
    fixed_keys = set(keys_of(stable_patterns(memory)))
    plays_sequence = _plays_sequence(stored, landscape)
    stable: dict[int, Attractor] = {}
    sequences = []
    others = []
    for each in landscape.attractors:
        if each.kind == OutcomeKind.STORED:
            stable[each.outcome.patterns[0]] = each
        elif plays_sequence and each.outcome.kind == OutcomeKind.STORED:
            sequences.append(each)
        else:
            others.append(each)
    patterns: list[Attractor | UnstablePattern] = []
    for index, key in enumerate(pattern_keys):
        if index in stable:
            patterns.append(stable[index])
        elif key not in fixed_keys:
            grid = np.asarray(stored.patterns.grids[index])
            successor = quoted(stored.names[(index + 1) % len(memory)]) if plays_sequence else ""
            patterns.append(UnstablePattern(quoted(stored.names[index]), grid, successor))
    counts = Counts(
        patterns=len(pattern_keys),
        different=len(set(pattern_keys)),
        stable=len(fixed_keys.intersection(pattern_keys)),
        inverses=len(fixed_keys.difference(pattern_keys)),
    )
    return Holdings(
        landscape=landscape,
        names=stored.names,
        stored=(*sequences, *patterns),
        others=tuple(others),
        unlisted_stored=counts.stable - len(stable),
        unlisted_others=landscape.count - counts.stable - sum(each.period == 1 for each in others),
        answer=answer(landscape, counts, plays_sequence),
    )


def _plays_sequence(stored: StoredMemory, landscape: Landscape) -> bool:
    """Whether the patterns are a sequence, and this recall takes each of them to the next."""
    memory = stored.memory
    is_synchronous = landscape.model.recall.mode != Mode.ASYNC
    is_sequence = memory.spec.sequence and len(memory) > 1
    return bool(is_sequence and is_synchronous and memory.correct.all())
