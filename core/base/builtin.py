"""The pattern sets that ship with Hebbpad."""

import json
import re
from importlib.resources import files

from hebbpad.core.base.arrays import as_count, from_dark
from hebbpad.core.base.choices import check_choice
from hebbpad.core.base.grids import (
    DEFAULT_SHAPE,
    MAX_PATTERNS,
    ROW_END,
    PatternSet,
    Shape,
    check_shape,
    from_art,
)
from hebbpad.core.base.streams import Stream

# Each set's file, and how many of its patterns belong to the set.
_SOURCES = {
    "textbook": ("digits", 3),
    "digits": ("digits", 10),
    "letters": ("letters", 26),
    "pictures": ("pictures", 8),
}
BUILTIN_NAMES = tuple(_SOURCES)


def builtin_set(name: str) -> PatternSet:
    """Return the built-in set of patterns with this `name`.

    `textbook` (0, 1, 2), `digits` (0 to 9) and `letters` (A to Z) are 6×5. `pictures` is 32×32.

    >>> digits = builtin_set("textbook")
    >>> digits.names, digits.grids.shape
    (('0', '1', '2'), (3, 6, 5))
    """
    check_choice(name, BUILTIN_NAMES, "pattern set")
    stem, count = _SOURCES[name]
    file = files("hebbpad.resources") / "patterns" / f"{stem}.json"
    art_by_name = json.loads(file.read_bytes())
    names = tuple(art_by_name)[:count]
    arts = [art_by_name[each] for each in names]
    rows = arts[0].split(ROW_END)
    return PatternSet(names, from_art(arts, (len(rows), len(rows[0]))))


def random_set(
    count: int, shape: Shape = DEFAULT_SHAPE, seed: int = 0, density: float = 0.5, first: int = 1
) -> PatternSet:
    """Return `count` random patterns of `shape`, which the `seed` fixes.

    Each cell is dark with the probability `density`. They are named R1, R2, …, from `first` on.

    >>> patterns = random_set(3, shape=(8, 8), seed=1)
    >>> patterns.names, patterns.grids.shape
    (('R1', 'R2', 'R3'), (3, 8, 8))
    """
    count = as_count(count, "the number of patterns", 1, MAX_PATTERNS)
    check_shape(shape)
    if not 0 <= density <= 1:
        raise ValueError(f"the density must be from 0 to 1, not {density}")
    dark = Stream(as_count(seed, "the seed")).chances((count, *shape), density)
    names = tuple(f"R{number}" for number in range(first, first + count))
    return PatternSet(names, from_dark(dark))


def named_set(name: str, shape: Shape | None = None) -> PatternSet | None:
    """Return a built-in set, or `random[:COUNT[:SEED]]` on `shape`; None for any other `name`."""
    if name in BUILTIN_NAMES:
        return builtin_set(name)
    match = re.fullmatch(r"random(?::(?P<count>\d{1,9})(?::(?P<seed>\d{1,18}))?)?", name)
    if not match:
        return None
    return random_set(int(match["count"] or 5), shape or DEFAULT_SHAPE, int(match["seed"] or 0))
