"""Mistakes in a course, each named with its place."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import TypeVar

import msgspec

_Value = TypeVar("_Value")


class CourseError(ValueError):
    """A mistake of the course's author, and not of a student."""


@contextmanager
def mistakes_in(place: str) -> Iterator[None]:
    """Turn any refusal inside the block into a `CourseError` that starts with `place`."""
    try:
        yield
    except (ValueError, TypeError, OverflowError) as error:
        raise CourseError(f"{place}: {error}") from None


def check_name(name: str, known: Iterable[str], what: str) -> None:
    """Refuse a name that is not among the `known` ones, and suggest the nearest."""
    names = list(known)
    if name in names:
        return
    near = get_close_matches(name, names, 1, 0.7)
    hint = f"did you mean “{near[0]}”?" if near else f"choose from {', '.join(names)}"
    raise ValueError(f"unknown {what} “{name}”: {hint}")


def expect(value: object, kind: type[_Value]) -> _Value:
    """Give `value` as the type `kind`, or raise a `ValueError` that says what it is instead."""
    return msgspec.convert(value, kind)
