"""The blanks in a lesson's text, such as {cue} and {beta}, and their filling in."""

import re
from collections.abc import Mapping
from typing import Any

from hebbpad.app.teaching.measures.measures import MEASURES
from hebbpad.app.teaching.setups.setup import KEYS
from hebbpad.app.teaching.setups.variants import options_of
from hebbpad.core.base.numbers import number_text

# A name, or a path into a table such as {plasticity.parameters.rate}.
_BLANK = re.compile(r"\{(\w+(?:\.\w+)*)\}")
_ALWAYS_FILLED = ("cue", "flips", "answer")
# Braces round any other word are left alone, as they may be mathematics.
_SETTING_NAMES = {*KEYS, *(key for measure in MEASURES.values() for key in measure.keys)}
_EXACT_DIGITS = 12


def blanks_in(text: str) -> list[str]:
    """Give the names of the blanks in `text`."""
    names = _BLANK.findall(text)
    return [name for name in names if name == "answer" or name.split(".")[0] in _SETTING_NAMES]


def check_text(text: str, settings: Mapping[str, Any]) -> None:
    """Refuse a text that TOML has garbled, or that has a blank which `settings` cannot fill."""
    if re.search(r"\S\t[a-z]|[\b\f]", text):
        raise ValueError(
            "a backslash in the text was read as a code: put the text in single quotes"
        )
    for name in blanks_in(text):
        if name not in _ALWAYS_FILLED and not _is_set(settings, name.split(".")):
            raise ValueError(f"{{{name}}} cannot be filled in, since “{name}” is not set here")


def filled(text: str, values: Mapping[str, Any]) -> str:
    """Give `text` with each blank replaced by its entry in `values`."""
    blanks = blanks_in(text)

    def fill(match: re.Match[str]) -> str:
        if match[1] not in blanks:
            return match[0]
        value: Any = values
        for name in match[1].split("."):
            if not isinstance(value, Mapping) or name not in value:
                return match[0]
            value = value[name]
        return value_text(value)

    return _BLANK.sub(fill, text)


def value_text(value: object) -> str:
    """Write a setting's value for a student to read, with no digit left out."""
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, int | float):
        return number_text(value, _EXACT_DIGITS)
    if isinstance(value, list | tuple):
        return f"({', '.join(map(value_text, value))})"
    if isinstance(value, Mapping):
        parts = (f"{key.replace('_', ' ')} {value_text(each)}" for key, each in value.items())
        return ", ".join(parts)
    return str(value)


def points_text(points: float) -> str:
    """Write a number of points, such as `1 point` or `2.5 points`."""
    return f"{number_text(points, 6)} {'point' if points == 1 else 'points'}"


def _is_set(value: object, path: list[str]) -> bool:
    """Whether `path` leads to a value in every variant."""
    if not path:
        return True
    return all(
        isinstance(table, dict) and path[0] in table and _is_set(table[path[0]], path[1:])
        for table in options_of(value)
    )
