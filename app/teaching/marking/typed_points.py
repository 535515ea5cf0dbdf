"""Gives a marked file the points and cells that the lecturer has typed."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from hebbpad.app.teaching.marking.cell_text import copies_of, is_copy, words_of
from hebbpad.app.teaching.marking.marker import Marked
from hebbpad.app.teaching.marking.typed import (
    ANSWER_SUFFIX,
    EARLIER_COLUMN,
    TypedPoints,
    TypedRow,
    answer_tag,
)
from hebbpad.app.teaching.questions.tasks import Task
from hebbpad.core.base.numbers import number_text, parse_number


def with_typed_points(marked: Marked, rows: list[TypedRow]) -> Marked:
    """Give each written answer the points that were typed beside that very answer.

    They follow their answer to another column or a later hand-in, but not to other words. Of
    several `rows` the first wins.
    """
    written = marked.written
    for key in written:
        cells = [cell for row in rows for cell in _points_for(key, written, row, row.points)]
        for row in rows:
            cells += _points_for(key, written, row, row.earlier_points)
        if cells and marked.sheet:
            marked = with_points(marked, marked.sheet.tasks[key], cells[0].points)
    own_points = [cell for row in rows if row.file == marked.file for cell in row.points]
    for cell in dict.fromkeys(own_points):
        if not _is_among(cell, written.values()):
            note = f"{cell.key} had {cell.points} beside an answer that is not marked now"
            marked = marked.noting(f"{note}: see “{EARLIER_COLUMN}”")
    return marked


def _points_for(
    key: str, written: Mapping[str, str], row: TypedRow, cells: list[TypedPoints]
) -> list[TypedPoints]:
    """Give those of a row's `cells` that were typed for the answer which now has this key."""
    answer = written[key]
    alike = [cell for cell in cells if _is_among(cell, [answer])]
    # Two questions may have one answer, such as “I don't know”. They are paired in order.
    now = [each for each, other in written.items() if words_of(other) == words_of(answer)]
    before = [
        title.removesuffix(ANSWER_SUFFIX)
        for title, text in row.cells.items()
        if title.endswith(ANSWER_SUFFIX) and is_copy(text, answer)
    ]
    old_key = before[now.index(key)] if len(before) == len(now) else key
    return [cell for cell in alike if cell.key == old_key] or (alike if len(now) == 1 else [])


def kept_cells(marked: Marked, rows: Sequence[TypedRow]) -> dict[str, str]:
    """Give the lecturer's own cells of these rows, and any points that fit no answer now."""
    texts: dict[str, list[str]] = defaultdict(list)
    for row in rows:
        for title, text in row.own_cells.items():
            texts[title].append(text)
        for cell in (*row.points, *row.earlier_points):
            if not _is_among(cell, marked.written.values()):
                texts[EARLIER_COLUMN].append(f"{cell.key} had {cell.points} [answer {cell.tag}]")
    return {title: "; ".join(dict.fromkeys(each)) for title, each in texts.items()}


def with_points(marked: Marked, task: Task, typed: str) -> Marked:
    """Give one written answer these points, or with no text take them away."""
    return replace(marked, points=_with_entry(marked.points, marked, task, typed))


def with_overruled(marked: Marked, task: Task, typed: str) -> Marked:
    """Put these points in place of a question's own, or with no text go back to those."""
    return replace(marked, overruled=_with_entry(marked.overruled, marked, task, typed))


def _with_entry(
    points: Mapping[str, float], marked: Marked, task: Task, typed: str
) -> dict[str, float]:
    others = {key: value for key, value in points.items() if key != task.key}
    if not typed.strip():
        return others
    try:
        number = parse_number(typed, decimal_comma=True)
        if not 0 <= number <= task.step.points:
            raise ValueError(f"{typed} is not from 0 to {number_text(task.step.points)}")
    except ValueError as error:
        whose = marked.student or marked.file
        raise ValueError(f"the points of {whose} for {task.key}: {error}") from None
    return others | {task.key: number}


def has_answers_of(marked: Marked, typed: TypedRow) -> bool:
    """Whether a hand-in has every answer that got points in a typed row."""
    return all(_is_among(cell, marked.written.values()) for cell in typed.points)


def _is_among(cell: TypedPoints, answers: Iterable[str]) -> bool:
    return any(cell.tag == answer_tag(words) for answer in answers for words in copies_of(answer))
