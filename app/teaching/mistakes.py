"""Mistakes in a course, each named with its place."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import TypeVar

import msgspec

_Value = TypeVar("_Value")

# msgspec's name for each type, and a lecturer's.
_KINDS = {
    "float": "a number",
    "int": "a whole number",
    "bool": "true or false",
    "str": "text in quotes",
    "array": "a list in [square brackets]",
    "object": "a table in {curly brackets}",
}
_LIMITS = {">=": "at least", "<=": "at most", ">": "above", "<": "below"}
# How the library's own checks end when they are given a number, true or false as text.
_QUOTED_VALUE = re.compile(r", not '(?:-?[\d.]+(?:e-?\d+)?|[Tt]rue|[Ff]alse)'$")


class CourseError(ValueError):
    """A mistake of the course's author, and not of a student."""


@contextmanager
def mistakes_in(place: str) -> Iterator[None]:
    """Turn any refusal inside the block into a `CourseError` that starts with `place`."""
    try:
        yield
    except msgspec.ValidationError as error:
        raise CourseError(f"{place}: {_in_plain_words(str(error))}") from None
    except (ValueError, TypeError, OverflowError) as error:
        cause = _QUOTED_VALUE.sub(", written without quotes", str(error))
        raise CourseError(f"{place}: {cause}") from None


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


def _in_plain_words(message: str) -> str:
    """Reword a message of msgspec's, such as "Expected `float`, got `str` - at `$.points`"."""
    complaint, _, path = message.partition(" - at `$")
    path = re.sub(r"\[(\d+)\]", lambda match: f".entry {int(match[1]) + 1}", path.rstrip("`"))
    keys = filter(None, path.replace("[...]", "").split("."))
    return ": ".join([*keys, _plain_complaint(complaint)])


def _plain_complaint(complaint: str) -> str:
    if match := re.fullmatch(r"Expected `(.+)`, got `(\w+)`", complaint):
        return _wrong_kind(match[1].split(" | "), match[2])
    if match := re.fullmatch(r"Expected `\w+` ([<>]=?) (\S+)", complaint):
        return f"it must be {_LIMITS[match[1]]} {match[2].removesuffix('.0')}"
    if match := re.match(r"Expected `array` of length (\d+)", complaint):
        return f"it must be a list of {match[1]} values"
    if match := re.fullmatch(r"Object contains unknown field `(.*)`", complaint):
        return f"unknown key “{match[1]}”"
    if match := re.fullmatch(r"Object missing required field `(.*)`", complaint):
        return f"the key “{match[1]}” is missing"
    if match := re.fullmatch(r"Invalid (?:enum )?value '?(.*?)'?", complaint):
        return f"“{match[1]}” is not one of its choices"
    return complaint


def _wrong_kind(wanted: list[str], given: str) -> str:
    words = " or ".join(_KINDS[kind] for kind in wanted if kind in _KINDS)
    if given == "str" and {"float", "int", "bool"} & set(wanted):
        return f"it must be {words}, written without quotes"
    found = "a number with a decimal point" if given == "float" else _KINDS.get(given, f"a {given}")
    return f"it must be {words}, but it is {found}"
