"""What follows from a pad's patterns and rule: the memory, and what is known of each pattern."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from hebbpad.app.model.derivation import Derivation
from hebbpad.app.model.edits import choose_rule
from hebbpad.app.model.memory.advice import Advice, advise
from hebbpad.core.base.grids import DARK, PatternSet, Shape
from hebbpad.core.base.progress import Progress, part_of
from hebbpad.core.display.text.sentences import caveat_sentence
from hebbpad.core.memory.diagnosis import repeats
from hebbpad.core.memory.memory import Memory
from hebbpad.core.memory.spec import MemorySpec
from hebbpad.core.pad.fields import Pad, StoredPattern
from hebbpad.core.pad.patterns import as_set, switched_on


@dataclass(frozen=True, eq=False)
class StoredMemory:
    """A pad's memory, with the named `patterns` that it holds.

    places: for each pattern of the pad that is switched on, its index in the memory.
    repeats: by index in the memory, the earlier pattern that one repeats, and −1 if inverted.
    """

    memory: Memory
    patterns: PatternSet
    places: dict[int, int]
    repeats: dict[int, tuple[int, int]]

    @property
    def names(self) -> tuple[str, ...]:
        return self.patterns.names

    def adds_one_product_to(self, before: "StoredMemory") -> bool:
        """Whether W is that of `before`, with the outer product of one more pattern added."""
        memory = self.memory
        if memory.strengths is None or memory.spec.sequence or memory.spec != before.memory.spec:
            return False
        is_whole = memory.presented is None and before.memory.presented is None
        has_one_more = len(memory) == len(before.memory) + 1
        return (
            is_whole and has_one_more and np.array_equal(memory.vectors[:-1], before.memory.vectors)
        )

    def check_exportable(self) -> None:
        """Raise a ValueError if the weights have diverged or are half learned.

        A file would pass them off as the rule's own.
        """
        self.memory.check_converged()
        if self.memory.presented is not None:
            raise ValueError(f"{caveat_sentence(self.memory)} Play it to the end first.")


def memory_of(pad: Pad, presented: int | None = None) -> Derivation[StoredMemory]:
    """Derive the pad's memory, after `presented` presentations or else all of them."""
    return Derivation(_store, (pad.patterns, pad.shape, pad.memory.active, presented))


def learned_of(pad: Pad, presented: int | None = None) -> Derivation[StoredMemory]:
    """Derive the memory before its weights are edited or pruned.

    With `altered_of`, an edit then need not wait for the rule to learn again.
    """
    return Derivation(_store, (pad.patterns, pad.shape, pad.memory.active.as_learned, presented))


def altered_of(pad: Pad, learned: StoredMemory) -> Derivation[StoredMemory] | None:
    """Derive the pad's memory from the `learned` one, or give None if they are the same."""
    spec = pad.memory.active
    return None if spec == spec.as_learned else Derivation(_alter, (learned, spec))


def _alter(learned: StoredMemory, spec: MemorySpec, progress: Progress) -> StoredMemory:
    return dataclasses.replace(learned, memory=_judged(learned.memory.altered(spec, progress)))


def _judged(memory: Memory) -> Memory:
    """The memory, with `correct` worked out now so that the window's thread need not do it."""
    memory.correct  # noqa: B018
    return memory


def preview_of(pad: Pad) -> Derivation[Memory] | None:
    """Derive the memory as it would be with the drawing stored too, or give None.

    There is no preview of a drawing that is blank, is a stored pattern being edited, or is the cue.
    """
    is_cue = pad.cue.source is None and pad.cue.cells == pad.drawing
    is_new_drawing = pad.editing is None and DARK in pad.drawing and not is_cue
    if not is_new_drawing or not _follows_patterns(pad.memory):
        return None
    patterns = *switched_on(pad.patterns), StoredPattern("?", pad.drawing)
    return Derivation(_preview, (patterns, pad.shape, pad.memory))


def _follows_patterns(spec: MemorySpec) -> bool:
    """Whether there are weights that one more pattern would change."""
    return spec.has_matrix and not (spec.own and spec.own.replaces_rule)


def _preview(
    patterns: Sequence[StoredPattern], shape: Shape, spec: MemorySpec, progress: Progress
) -> Memory:
    return Memory(as_set(patterns, shape), spec, allow_divergence=True, progress=progress)


def _store(
    patterns: Sequence[StoredPattern],
    shape: Shape,
    spec: MemorySpec,
    presented: int | None,
    progress: Progress,
) -> StoredMemory:
    stored = as_set(switched_on(patterns), shape)
    report = part_of(progress, 0, 0.9)
    memory = Memory(stored, spec, presented=presented, allow_divergence=True, progress=report)
    progress(0.9)
    enabled = [index for index, pattern in enumerate(patterns) if pattern.enabled]
    places = {index: place for place, index in enumerate(enabled)}
    return StoredMemory(_judged(memory), stored, places, repeats(memory.vectors))


def advice_of(stored: StoredMemory) -> Derivation[Advice | None]:
    """Derive advice on what would hold the patterns that this memory does not."""
    return Derivation(advise, (stored.memory, stored.names))


def follow_advice(pad: Pad, advice: Advice) -> Pad:
    """Return the pad with the advised settings, and the patterns beyond those kept switched off."""
    if advice.spec is None:
        return pad
    enabled = [index for index, pattern in enumerate(pad.patterns) if pattern.enabled]
    dropped = set(enabled[advice.kept :])
    patterns = (
        each.but(enabled=False) if index in dropped else each
        for index, each in enumerate(pad.patterns)
    )
    return choose_rule(pad, advice.spec.rule).but(memory=advice.spec, patterns=tuple(patterns))
