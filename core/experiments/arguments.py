"""The checks on the patterns and the keywords that an experiment is given."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from numpy.typing import ArrayLike

from hebbpad.core.base.arrays import Cells, as_cells
from hebbpad.core.base.corruption import cells_in_share
from hebbpad.core.base.parameters import Spec
from hebbpad.core.memory.memory import Memory

_Spec = TypeVar("_Spec", bound=Spec)


def as_stored(patterns: ArrayLike) -> Cells:
    """Return the patterns as ±1 cells, (P, N) or (P, rows, cols). There must be at least one."""
    refuse_memory(patterns)
    cells = as_cells(patterns, "patterns")
    if cells.ndim not in (2, 3) or not cells.size:
        raise ValueError(
            "an experiment needs at least one stored pattern, as (P, N) or (P, rows, cols)"
        )
    return cells


def refuse_memory(patterns: object) -> None:
    """Raise a `ValueError` that says what to pass, if a `Memory` stands in place of patterns."""
    if isinstance(patterns, Memory):
        raise ValueError(
            "an experiment builds its own memories, so it takes patterns and not a Memory: "
            "pass memory.patterns, and memory.spec as the rule"
        )


def check_some_damage(keyword: str, percent: float, cells: int) -> None:
    """Raise a `ValueError` if a `percent` that is above 0 rounds to none of so many `cells`."""
    if percent and not cells_in_share(percent / 100, cells):
        raise ValueError(
            f"“{keyword}” is in per cent, and {percent:g} % of {cells:,} cells rounds to no cell. "
            f"One cell is {100 / cells:.3g} %"
        )


def as_spec(kind: type[_Spec], experiment: str, given: Mapping[str, object]) -> _Spec:
    """Return the checked keywords of an `experiment`, as a spec of this `kind`.

    One number serves for a list. A keyword that would do nothing beside the others is refused.
    """
    settings = dict(given)
    for name, parameter in kind.described().items():
        value = settings.get(name)
        if parameter.many and value is not None and not isinstance(value, Iterable):
            settings[name] = [value]
    spec = kind.of(experiment, settings)
    spec.refuse_ineffective(settings)
    return spec
