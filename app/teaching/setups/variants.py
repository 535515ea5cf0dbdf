"""The random choices that make a student's own variant."""

import random
import unicodedata
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from hebbpad.app.teaching.mistakes import expect
from hebbpad.core.base.arrays import Floats

# The keys and indices that lead to one value inside a set-up.
Place = tuple[str | int, ...]


def plain_id(student: str) -> str:
    """Give an ID without its case, its spaces and whatever else cannot be seen."""
    text = unicodedata.normalize("NFKC", student).casefold()
    seen = "".join(mark for mark in text if mark.isprintable() and not mark.isspace())
    # An accent that stood alone, as in O´Neil, now joins its letter, as it would at a second call.
    return seen if seen == student else plain_id(seen)


class Variant(NamedTuple):
    """The random numbers of one student in one lesson.

    Each `purpose` has its own, so that a change to one key moves no other. They come from
    Python's `random()`, which is promised to be the same in every version.
    """

    student: str
    lesson: str

    def numbers(self, purpose: str, count: int) -> Floats:
        """Give `count` numbers from 0 up to 1."""
        rng = random.Random(f"{plain_id(self.student)}\n{self.lesson}\n{purpose}")
        return np.array([rng.random() for _ in range(count)])

    def sample(self, purpose: str, count: int, among: int) -> list[int]:
        """Choose `count` of the indices below `among`, and give them in order."""
        shuffled = np.argsort(self.numbers(purpose, among), kind="stable")
        return sorted(shuffled[:count].tolist())

    def settled(self, purpose: str, value: Any) -> Any:
        """Give `value` with each `{ one_of = [...] }` and `{ from = a, to = b }` in it decided."""
        if isinstance(value, list):
            return [self.settled(f"{purpose}.{index}", each) for index, each in enumerate(value)]
        if not isinstance(value, dict):
            return value
        if not is_varied(value):
            return {name: self.settled(f"{purpose}.{name}", each) for name, each in value.items()}
        (roll,) = self.numbers(purpose, 1)
        if "one_of" in value:
            options = _listed_options(value)
            return self.settled(f"{purpose}.", options[int(roll * len(options))])
        low, high = _range_ends(value)
        return low + int(roll * (high - low + 1))


def is_varied(value: object) -> bool:
    """Whether this value itself is one that differs between variants."""
    return isinstance(value, dict) and value.keys() in ({"one_of"}, {"from", "to"})


def options_of(value: Any) -> list[Any]:
    """Give what a value may come out as: each of its options, the ends of its range, or itself."""
    if not is_varied(value):
        return [value]
    if "one_of" in value:
        return [each for option in _listed_options(value) for each in options_of(option)]
    return list(_range_ends(value))


def varied_places(value: Any, place: Place = ()) -> Iterator[tuple[Place, list[Any]]]:
    """Give the place of each varied value inside `value`, with its options."""
    if is_varied(value):
        yield place, options_of(value)
    elif isinstance(value, dict | list):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from varied_places(part, (*place, key))


def with_value_at(whole: Any, place: Place, value: Any) -> Any:
    """Give a copy of the table or list `whole` that has `value` at `place`."""
    if not place:
        return value
    copy = whole.copy()
    copy[place[0]] = with_value_at(whole[place[0]], place[1:], value)
    return copy


def _listed_options(value: dict[str, Any]) -> list[Any]:
    options = expect(value["one_of"], list[Any])
    if not options:
        raise ValueError("one_of needs at least one value")
    return options


def _range_ends(value: dict[str, Any]) -> tuple[int, int]:
    low, high = expect([value["from"], value["to"]], list[int])
    if low > high:
        raise ValueError(f"it runs from {low} down to {high}")
    return low, high
