"""A pad's stored patterns as a set of named grids."""

from collections.abc import Iterable, Sequence

from hebbpad.core.base.grids import PatternSet, Shape, from_art
from hebbpad.core.pad.fields import Pad, StoredPattern


def as_set(patterns: Sequence[StoredPattern], shape: Shape) -> PatternSet:
    """Return a pad's patterns as a set of named grids."""
    grids = from_art([pattern.cells for pattern in patterns], shape)
    return PatternSet(tuple(pattern.name for pattern in patterns), grids)


def switched_on(patterns: Iterable[StoredPattern]) -> tuple[StoredPattern, ...]:
    """Return the patterns that take part in the memory."""
    return tuple(pattern for pattern in patterns if pattern.enabled)


def stored_set(pad: Pad) -> PatternSet:
    """Return the pad's patterns that are switched on, as a set of named grids."""
    return as_set(switched_on(pad.patterns), pad.shape)
