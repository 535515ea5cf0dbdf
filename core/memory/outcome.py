"""What a state is, in terms of the stored patterns."""

from dataclasses import dataclass, field

import numpy as np

from hebbpad.core.base.arrays import Cells, Floats, Indices, Mask
from hebbpad.core.base.choices import Option
from hebbpad.core.base.sampling import chunk_length

# A mixture's three parts are looked for among this many of the nearest patterns and inverses.
_MIXTURE_CANDIDATES = 32


class OutcomeKind(Option):
    """A stored pattern, its inverse, another fixed point, or a state that would still change.

    Another fixed point is a mixture if it is the cell-wise majority of three, and else spurious.
    """

    STORED = "stored"
    INVERSE = "inverse"
    MIXTURE = "mixture"
    SPURIOUS = "spurious"
    UNSETTLED = "unsettled"


@dataclass(frozen=True)
class Outcome:
    """What a final state is.

    patterns: the indices of the stored patterns involved; of an unsettled state, the nearest.
    signs: for each of them +1, or −1 where it takes part inverted.
    distance: the cells in which an unsettled state differs from that nearest pattern.

    >>> from hebbpad import Memory, builtin_set
    >>> digits = builtin_set("textbook")
    >>> outcome = Memory(digits).recall(-digits[2]).outcome
    >>> outcome.kind, outcome.patterns, outcome.signs
    ('inverse', (2,), (-1,))
    """

    kind: OutcomeKind
    patterns: tuple[int, ...] = ()
    signs: tuple[int, ...] = ()
    distance: int = field(default=0, repr=False)


def classify(state: Cells, patterns: Floats, fixed: bool) -> Outcome:
    """Name a flat ±1 `state`, which is a `fixed` point or not, against the `patterns` (P, N)."""
    return _outcome(state, patterns, patterns @ state.astype(patterns.dtype), fixed)


def classify_all(states: Cells, patterns: Floats, fixed: Mask) -> list[Outcome]:
    """Return what `classify` does for each of the `states` (B, N), which is far quicker."""
    outcomes = []
    length = chunk_length(states.shape[1], len(patterns))
    for first in range(0, len(states), length):
        overlaps = states[first : first + length].astype(patterns.dtype) @ patterns.T
        for row, its_overlaps in enumerate(overlaps, first):
            outcomes.append(_outcome(states[row], patterns, its_overlaps, fixed[row]))
    return outcomes


def _outcome(state: Cells, patterns: Floats, overlaps: Floats, fixed: bool) -> Outcome:
    size = len(state)
    for kind, sign in ((OutcomeKind.STORED, 1), (OutcomeKind.INVERSE, -1)):
        matches = np.flatnonzero(overlaps == sign * size)
        if len(matches):
            return Outcome(kind, (int(matches[0]),), (sign,))
    if not len(patterns):
        return Outcome(OutcomeKind.SPURIOUS if fixed else OutcomeKind.UNSETTLED)
    if not fixed:
        return _unsettled(overlaps, size)
    indices, signs = _nearest(overlaps)
    candidates = patterns[indices] * signs[:, None].astype(np.float32)
    parts = _three_with_majority(candidates, state)
    if parts is None:
        return Outcome(OutcomeKind.SPURIOUS)
    parts = parts[np.argsort(indices[parts])]
    return Outcome(
        OutcomeKind.MIXTURE, tuple(indices[parts].tolist()), tuple(signs[parts].tolist())
    )


def _unsettled(overlaps: Floats, size: int) -> Outcome:
    """The outcome that names the nearest pattern, or an inverse if that is nearer still."""
    sign = 1 if overlaps.max() >= -overlaps.min() else -1
    nearest = int((sign * overlaps).argmax())
    distance = (size - sign * int(overlaps[nearest])) // 2
    return Outcome(OutcomeKind.UNSETTLED, (nearest,), (sign,), distance)


def _nearest(overlaps: Floats) -> tuple[Indices, Indices]:
    """The indices and signs of the nearest patterns and inverses, the nearest first."""
    count = len(overlaps)
    distances = np.concatenate([-overlaps, overlaps])
    nearest = np.argsort(distances, kind="stable")[:_MIXTURE_CANDIDATES]
    return nearest % count, np.where(nearest < count, 1, -1)


def _three_with_majority(candidates: Floats, state: Cells) -> Indices | None:
    """The first three `candidates` whose cell-wise majority is `state`, if there are any."""
    # The state is the majority of three exactly where no two of them miss the same cell.
    misses = (candidates != state).astype(np.float32)
    apart = (misses @ misses.T) == 0
    triples = np.argwhere(apart[:, :, None] & apart[:, None, :] & apart[None, :, :])
    return triples[0] if len(triples) else None
