"""Numbers that the lecturer has typed over Hebbpad's own marks.

A table records the marks that Hebbpad wrote into it. Without that, a typed number could not be
told from a mark that a correction of the course has changed since.
"""

import re
from collections.abc import Mapping, Sequence

from hebbpad.app.teaching.marking.marker import Marked
from hebbpad.app.teaching.marking.row_record import RECORD_COLUMN, TAG_LENGTH, tag_of
from hebbpad.app.teaching.marking.tables import number_in, tidy
from hebbpad.app.teaching.questions.tasks import Task

OVERRULED_COLUMN = "overruled"

_NO_MARK = "no mark"
_RECORD = re.compile(r"(\S+) (no mark|[\d.e+-]+) \[(\w+)\]")
_OVERRULED = re.compile(r"(\S+): (\S+) in place of")
# A spreadsheet may save a mark as it shows it, with two decimals.
_ROUNDING = 0.0051


def overruled_text(marked: Marked) -> str:
    """Say what has been overruled, such as `digits.2: 1 in place of 0`."""
    return "; ".join(
        f"{key}: {tidy(points)} in place of {own_mark_text(marked, key)}"
        for key, points in marked.overruled.items()
    )


def own_mark_text(marked: Marked, key: str) -> str:
    """Write the mark that a question has if it is not overruled."""
    return str(tidy(marked.points[key])) if key in marked.points else _NO_MARK


def mark_entries(marked: Marked, questions: Sequence[Task]) -> list[str]:
    """List Hebbpad's marks for the record, with tags by which their questions are found again."""
    return [
        f"{task.key} {own_mark_text(marked, task.key)} [{_question_tag(task)}]"
        for task in questions
        if marked.is_marked_by_hebbpad(task.key)
    ]


def recorded_keys(cells: Mapping[str, str]) -> set[str]:
    """Give the questions of a table's row whose marks Hebbpad wrote."""
    return {key for key, _, _ in _RECORD.findall(cells.get(RECORD_COLUMN, ""))}


def has_overrulings(cells: Mapping[str, str]) -> bool:
    """Whether anything is typed over a mark in an earlier row."""
    return bool(_typed_over(cells))


def overrulings_in(
    cells: Mapping[str, str], marked: Marked, questions: Sequence[Task]
) -> dict[str, str]:
    """By its question's present key, each text that is typed over a mark in an earlier row."""
    if not cells.get(RECORD_COLUMN):
        return _unrecorded(cells, marked, questions)
    tags = {key: tag for key, _, tag in _RECORD.findall(cells[RECORD_COLUMN])}
    typed = {}
    for key, text in _typed_over(cells).items():
        present_key = _present_key(key, tags, questions)
        if present_key is None:
            raise ValueError(
                f"{text} is typed for {marked.student} under {key}, but the course no longer "
                "has that question, or has several like it: empty that cell"
            )
        typed[present_key] = text
    return typed


def risen_marks(cells: Mapping[str, str], marked: Marked, questions: Sequence[Task]) -> list[str]:
    """Give the questions whose own mark has risen since an earlier row, above the typed number."""
    entries = _RECORD.findall(cells.get(RECORD_COLUMN, ""))
    tags = {key: tag for key, _, tag in entries}
    typed = _typed_over(cells)
    risen = []
    for old_key, written, _ in entries:
        key = _present_key(old_key, tags, questions) if old_key in typed else None
        if key is not None and key in marked.overruled:
            highest = max(number_in(written) or 0, marked.overruled[key])
            if marked.points.get(key, 0) > highest + _ROUNDING:
                risen.append(key)
    return risen


def _typed_over(cells: Mapping[str, str]) -> dict[str, str]:
    """A number stays the lecturer's even while Hebbpad's own mark happens to equal it."""
    overruled = dict(_OVERRULED.findall(cells.get(OVERRULED_COLUMN, "")))
    typed = {}
    for key, written, _ in _RECORD.findall(cells.get(RECORD_COLUMN, "")):
        text = cells.get(key, "").strip()
        if text and (not is_same_mark(text, written) or is_same_mark(text, overruled.get(key, ""))):
            typed[key] = text
    return typed


def _unrecorded(
    cells: Mapping[str, str], marked: Marked, questions: Sequence[Task]
) -> dict[str, str]:
    """In a table with no record, a row has been typed in if it no longer adds up to its total."""
    texts = {task.key: cells.get(task.key, "").strip() for task in questions}
    judged = [task.key for task in questions if not task.step.written]
    own = {key: own_mark_text(marked, key) for key in judged}
    filled = {key: texts[key] for key in judged if texts[key]}
    different = {key: text for key, text in filled.items() if not is_same_mark(text, own[key])}

    def adds_up(marks: Mapping[str, str]) -> bool:
        """The essays' points may have been typed since the total was written."""
        sums = (sum(number_in(marks[key]) or 0 for key in keys) for keys in (marks, judged))
        return any(is_same_mark(cells["total"], str(each)) for each in sums)

    if not different or cells.get(OVERRULED_COLUMN):
        return different
    if adds_up(texts):
        return {}
    if adds_up(texts | own):
        return different
    key, text = next(iter(different.items()))
    raise ValueError(
        f"the table does not show whether you typed {text} for {marked.student} under {key}, where "
        f"Hebbpad now gives {own[key]}: empty that cell, mark again, and retype it if it is yours"
    )


def _present_key(key: str, tags: Mapping[str, str], questions: Sequence[Task]) -> str | None:
    """A question is the one with its words and keys, or its words, or a reworded one in its place.

    Several that are alike are paired in order, but only if they are equally many.
    """
    present = {task.key: _question_tag(task) for task in questions}
    if tags.items() <= present.items():
        return key
    measure = tags[key][:TAG_LENGTH]
    for start in (tags[key], tags[key][: 2 * TAG_LENGTH]):
        before = [each for each, tag in tags.items() if tag.startswith(start)]
        now = [each for each, tag in present.items() if tag.startswith(start)]
        if now:
            return now[before.index(key)] if len(now) == len(before) else None
    in_its_place = present.get(key, "")[: 2 * TAG_LENGTH]
    has_new_words = not any(tag.startswith(in_its_place) for tag in tags.values())
    return key if has_new_words and in_its_place.startswith(measure) else None


def _question_tag(task: Task) -> str:
    """Three hashes: of what the question measures, of its words, and of its other keys."""
    step = task.step
    measure = f"{step.measure} {list(step.goal)} {step.written}"
    words = f"{task.lesson.name} {step.text}"
    keys = f"{step.further} {step.goal} {step.choices} {step.set}"
    return "".join(map(tag_of, (measure, words, keys)))


def is_same_mark(one: str, other: str) -> bool:
    """Whether two cells have one number, though a spreadsheet may have rewritten it."""
    first = number_in(one)
    second = number_in(other)
    if first is None or second is None:
        return False
    small, large = sorted((first, second))
    # Where the point separates thousands, a spreadsheet reads 0.875 as 875.
    has_three_decimals = round(small, 3) == small != round(small, 2)
    return large - small < _ROUNDING or (has_three_decimals and large == round(1000 * small))
