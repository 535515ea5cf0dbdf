"""Which stored pattern became which."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from hebbpad.core.base.arrays import Cells, Indices, from_dark, read_only
from hebbpad.core.base.names import pattern_names
from hebbpad.core.base.progress import Progress, part_of, silent
from hebbpad.core.base.signatures import keywords_of
from hebbpad.core.display.text.sentences import quoted
from hebbpad.core.display.views.chart import Shares, Table
from hebbpad.core.display.views.result import Example, Result, Update, ignore
from hebbpad.core.experiments.arguments import as_spec, as_stored
from hebbpad.core.experiments.contenders import GivenRule, as_model, stopping_at_target
from hebbpad.core.experiments.trials import FlipSpec, check_exact_work
from hebbpad.core.memory.memory import Memory
from hebbpad.core.memory.spec import Model

_MOST_PATTERNS = 100
# The columns that follow those of the patterns.
_OTHER_ENDS = ("inverse", "other")


@dataclass(frozen=True, eq=False)
class Confusion(Result):
    """The result of `confusion`.

    counts: (P, P + 2). A row is the pattern that was cued. A column is what it became: one of the
    patterns, an inverse, or another state.
    examples: one cue for each row and column whose count is not 0.
    """

    model: Model
    flips: int
    names: tuple[str, ...]
    counts: Indices
    examples: Mapping[tuple[int, int], Example]

    @property
    def summary(self) -> str:
        return f"{self.model.label}; {self.flips} flipped; {self.counts.sum():,} cues"

    def table(self) -> Table:
        """Return a row of counts for each pattern."""
        rows = ((name, *row) for name, row in zip(self.names, self.counts.tolist(), strict=True))
        return Table(("cued", *self.names, *_OTHER_ENDS), tuple(rows))

    def view(self) -> Shares:
        """Return the counts, to be shown as the shares of each row."""
        names = tuple(quoted(name) for name in self.names)
        shift = 1 if self.model.memory.sequence else 0
        return Shares(self.summary, names, (*names, *_OTHER_ENDS), self.counts, shift)

    def example(self, row: int, column: int) -> Example | None:
        """Return a cue of the pattern `row` that ended in this `column`, if any did."""
        return self.examples.get((row, column))


@keywords_of(FlipSpec)
def confusion(
    patterns: ArrayLike,
    rule: GivenRule = "hebb",
    *,
    flips: int,
    names: Sequence[str] | None = None,
    progress: Progress = silent,
    on_update: Update = ignore,
    **settings: object,
) -> Confusion:
    """Store `patterns` by `rule`, recall the cues that `sweep` would, and count where each ends.

    flips: the flipped cells in each cue. names: those of the patterns.
    trials: the number of random cues for each pattern. exact: try every cue instead.
    seed: the seed of the random numbers.

    >>> from hebbpad import builtin_set
    >>> result = confusion(builtin_set("textbook"), flips=8, trials=100)
    >>> result.plot().figure.savefig("confusion.png")
    """
    spec = as_spec(FlipSpec, "confusion", settings | {"flips": flips})
    cells = as_stored(patterns)
    model = stopping_at_target(as_model(rule, spec.seed))
    count = len(cells)
    if count > _MOST_PATTERNS:
        raise ValueError(
            f"a confusion table holds at most {_MOST_PATTERNS} patterns, not {count:,}"
        )
    labels = pattern_names(patterns, names)
    # All cues meet the orders of one seed, so that an example ends alike when it is opened.
    trials = replace(spec.trials_on(cells, [model]), many_orders=False)
    if spec.exact:
        check_exact_work(trials.count, trials.size)
    memory = Memory(cells, model.memory, progress=part_of(progress, 0, 0))
    counts = np.zeros((count, count + len(_OTHER_ENDS)), np.intp)
    examples: dict[tuple[int, int], Example] = {}
    for sources, masks in trials:
        done = int(counts.sum())
        report = part_of(progress, done / trials.count, 0)
        cues = from_dark((memory.vectors > 0)[sources] ^ masks)
        ends = memory.recall(cues, model.recall, stream=done, progress=report).states
        columns = _columns_of(ends, sources, memory)
        np.add.at(counts, (sources, columns), 1)
        _, firsts = np.unique(sources * counts.shape[1] + columns, return_index=True)
        for first in firsts:
            row = int(sources[first])
            example = Example(model, read_only(cues[first].copy()), row)
            examples.setdefault((row, int(columns[first])), example)
        on_update(Confusion(model, spec.flips, labels, counts.copy(), dict(examples)))
    return Confusion(model, spec.flips, labels, counts, examples)


def _columns_of(ends: Cells, sources: Indices, memory: Memory) -> Indices:
    """The table's column for each end state. Among equal patterns, the cue's own target counts."""
    count = len(memory)
    overlaps = ends.astype(np.float32) @ memory.vectors.T
    targets = (sources + 1) % count if memory.spec.sequence else sources
    is_target = overlaps[np.arange(len(sources)), targets] == memory.size
    is_stored = overlaps.max(axis=1) == memory.size
    is_inverse = overlaps.min(axis=1) == -memory.size
    return np.select(
        [is_target, is_stored, is_inverse],
        [targets, overlaps.argmax(axis=1), count + _OTHER_ENDS.index("inverse")],
        default=count + _OTHER_ENDS.index("other"),
    )
