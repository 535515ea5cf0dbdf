"""The text of a homework as its students get it: with no answers, reasons or comments."""

import tomllib
from functools import lru_cache
from typing import Any

_LECTURERS_KEYS = ("answer", "after", "why", "show_after")


@lru_cache(maxsize=4)
def students_text(text: str) -> str:
    """Give the students' copy of a course that has been parsed. That of a copy is the same copy.

    It is written afresh from the values, so nothing else in the lecturer's file can reach it.
    """
    top = tomllib.loads(text)
    lessons = top.pop("lesson")
    lines = _lines_of(top | {"students_copy": True})
    for lesson in lessons:
        questions = lesson.pop("question", [])
        lines += ["", "[[lesson]]", *_lines_of(lesson)]
        for question in questions:
            kept = {key: value for key, value in question.items() if key not in _LECTURERS_KEYS}
            if "answer" in question:
                kept["withheld"] = True
            lines += ["", "[[lesson.question]]", *_lines_of(kept)]
    return "\n".join(lines) + "\n"


def _lines_of(table: dict[str, Any]) -> list[str]:
    import tomlkit

    return [f"{tomlkit.key(key).as_string()} = {_inline(value)}" for key, value in table.items()]


def _inline(value: Any) -> str:
    """Tables stay inline, which keeps their order. The order of patterns is part of a question."""
    import tomlkit

    if isinstance(value, dict):
        return f"{{ {', '.join(_lines_of(value))} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(_inline, value))}]"
    return str(tomlkit.item(value).as_string())
