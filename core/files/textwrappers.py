"""Taking off what a program or a document puts around rows of cells."""

import re
from collections.abc import Iterator, Sequence

from hebbpad.core.files.marks import NAME_PREFIX

_ASSIGNMENT = re.compile(r"\s*([^\W\d]\w*)\s*=\s*(?:[\w.]+\()?(\[.*)")
_ROW_END = re.compile(r";|(?<=\]),\s*(?=\[)")
_FRAME_EDGE = re.compile(r"\+[-+]*\+")


def unwrapped(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Numbered lines, without `|` frames, and with `p = [1 0; 0 1]` as a name and rows."""
    framed = any(map(_is_framed, lines))
    depth = 0
    for number, line in enumerate(lines, 1):
        if "[" in line and (assignment := _ASSIGNMENT.fullmatch(line)):
            yield number, f"{NAME_PREFIX} {assignment[1]}"
            line, depth = assignment[2], 0
        elif not depth:
            if framed:
                line = "" if _FRAME_EDGE.fullmatch(line.strip()) else line
            yield number, line.strip()[1:-1] if framed and _is_framed(line) else line
            continue
        depth = max(depth + line.count("[") - line.count("]"), 0)
        yield from ((number, row) for row in _ROW_END.split(line) if row.strip("[]() ,"))


def _is_framed(line: str) -> bool:
    return line.lstrip().startswith("|") and line.rstrip().endswith("|")
