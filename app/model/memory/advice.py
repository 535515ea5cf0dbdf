"""Why stored patterns are unstable, and a remedy that is known to work."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from hebbpad.core.base.arrays import Floats, Indices, Mask
from hebbpad.core.base.numbers import counted
from hebbpad.core.base.progress import Progress, silent
from hebbpad.core.display.text.sentences import caveat_sentence, departure_sentence, quoted
from hebbpad.core.memory.memory import Memory
from hebbpad.core.memory.spec import MemorySpec

_PSEUDOINVERSE = "pseudoinverse"
# Overlaps up to this many times those of random patterns are not given as a cause.
_AS_RANDOM = 1.25
# Patterns "share most" of a colour when two of them have this share of its cells in common.
_MOSTLY = 0.6


class Advice(NamedTuple):
    """A sentence on the problem, and the label `action` of a button that applies the remedy.

    The remedy, if there is one, is to store the first `kept` patterns under `spec`.
    """

    sentence: str
    action: str = ""
    spec: MemorySpec | None = None
    kept: int = 0


def advise(memory: Memory, names: Sequence[str], progress: Progress = silent) -> Advice | None:
    """Say why some of the memory's patterns are unstable, and what would keep them all.

    Returns None if all are stable, or if the weights are not those that the rule ends on.
    """
    if memory.correct.all() or caveat_sentence(memory) or departure_sentence(memory.spec):
        return None
    problem = f"{_how_many_hold(memory)}, as {_cause(memory, names)}."
    for spec in _alternatives(memory):
        if _is_projection(spec) or _all_stable(memory, spec, len(memory), progress):
            return _advise_rule(problem, memory, spec)
    return _advise_fewer(problem, memory, progress)


def _how_many_hold(memory: Memory) -> str:
    """Return words such as "Only 2 of 10 are stable"."""
    holding = int(memory.correct.sum())
    subject = f"Only {holding:,}" if holding else "None"
    if memory.spec.sequence:
        verb = "lead to their successors" if holding > 1 else "leads to its successor"
    else:
        verb = "are stable" if holding > 1 else "is stable"
    return f"{subject} of {len(memory):,} {verb}"


def _advise_rule(problem: str, memory: Memory, spec: MemorySpec) -> Advice:
    """Advise `spec`, under which all the patterns are stable."""
    name = "the pseudoinverse" if spec.rule == _PSEUDOINVERSE else spec.rule
    subject = name.capitalize()
    if spec.rule == _PSEUDOINVERSE and spec.zero_diagonal != memory.spec.zero_diagonal:
        subject += ", with its diagonal,"
    patterns = f"all {len(memory):,}" if len(memory) > 1 else "it"
    return Advice(f"{problem} {subject} keeps {patterns}.", f"Use {name}", spec, len(memory))


def _advise_fewer(problem: str, memory: Memory, progress: Progress) -> Advice:
    """Advise keeping only the first few patterns, if the same rule holds those."""
    kept = len(memory) // 2
    while kept and not _all_stable(memory, memory.spec, kept, progress):
        kept = kept * 2 // 3
    if not kept:
        return Advice(problem)
    if kept == 1:
        remedy = "Stored alone, the first would work."
    else:
        remedy = f"Stored alone, the first {kept:,} would work."
    return Advice(f"{problem} {remedy}", "Switch the others off", memory.spec, kept)


def _alternatives(memory: Memory) -> Iterator[MemorySpec]:
    """Yield the other ways of storing the patterns that are worth a try, the plainest first."""
    # With as many independent patterns as cells the pseudoinverse is the identity. That keeps
    # every state, and so is no memory.
    if len(memory) < memory.size or np.linalg.matrix_rank(memory.vectors) < memory.size:
        spec = memory.spec.but(rule=_PSEUDOINVERSE, parameters={})
        yield spec
        yield spec.but(zero_diagonal=False)
    if not memory.spec.sequence:
        yield memory.spec.but(rule="attention", parameters={"beta": 10}).active


def _is_projection(spec: MemorySpec) -> bool:
    """Return whether W is X X⁺. That needs no trying, since X X⁺ X = X for any patterns."""
    return spec.rule == _PSEUDOINVERSE and not spec.zero_diagonal and not spec.sequence


def _all_stable(memory: Memory, spec: MemorySpec, count: int, progress: Progress) -> bool:
    """Return whether the memory's first `count` patterns are stable when stored under `spec`."""
    tried = Memory(memory.patterns[:count], spec, allow_divergence=True, progress=progress)
    return bool(tried.correct.all()) and not tried.divergence


def _cause(memory: Memory, names: Sequence[str]) -> str:
    """Return the likeliest cause of the instability, as a clause that can follow "as"."""
    unstable = np.flatnonzero(~memory.correct)
    strengths = memory.strengths
    if memory.has_matrix and not memory.matrix.left.any():
        return "every weight is 0"
    if strengths is not None and strengths[unstable].max() < strengths.max() / 2:
        return "decay has faded the older ones"
    if not memory.has_matrix:
        return "the nearest pattern's vote is not strong enough to beat the others"
    if "threshold" in memory.spec.parameters:
        return "the threshold that you set may not suit them"
    if len(memory) == 1:
        return "the rule has not learned it"
    return _cause_in_patterns(memory.vectors, unstable, names)


def _cause_in_patterns(vectors: Floats, unstable: Indices, names: Sequence[str]) -> str:
    """Blame the number of the patterns, their common background, or their two most alike."""
    count, size = vectors.shape
    overlaps = vectors @ vectors.T
    np.fill_diagonal(overlaps, 0)
    # The mean squared overlap of two random patterns is N.
    if np.square(overlaps, dtype=np.float64).sum() < _AS_RANDOM**2 * size * count * (count - 1):
        if count > size / (4 * np.log(size)):
            return f"there are too many for {size:,} cells"
        return "the rule has not learned them"
    background = -1 if vectors.mean() <= 0 else 1
    if _share_most_cells(vectors == background):
        return f"they share most of their {'white' if background < 0 else 'dark'} cells"
    row, rival = divmod(int(np.abs(overlaps[unstable]).argmax()), count)
    pattern = unstable[row]
    overlap = int(overlaps[pattern, rival])
    pair = f"{quoted(names[pattern])} and {quoted(names[rival])}"
    verb = "differ" if overlap > 0 else "agree"
    cells = counted((size - abs(overlap)) // 2, "cell")
    return f"some overlap too much: {pair} {verb} in only {cells}"


def _share_most_cells(marked: Mask) -> bool:
    """Return whether a cell that is `marked` (P, N) in one pattern mostly is in another too."""
    patterns_by_cell = np.count_nonzero(marked, axis=0)
    shared_pairs = (patterns_by_cell * (patterns_by_cell - 1)).sum()
    return bool(shared_pairs >= _MOSTLY * (len(marked) - 1) * patterns_by_cell.sum())
