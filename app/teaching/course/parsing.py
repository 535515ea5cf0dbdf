"""From a course's TOML to its lessons and steps, with a plain word for each mistake."""

import re
import tomllib
from collections import Counter
from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any, TypeVar

import msgspec

from hebbpad.app.teaching.course.steps import Change, Lesson, Step
from hebbpad.app.teaching.course.wording import check_text
from hebbpad.app.teaching.measures.measures import MEASURES, AnswerForm
from hebbpad.app.teaching.mistakes import check_name, expect, mistakes_in
from hebbpad.app.teaching.setups.setup import KEYS, SETTINGS, Setup, merged
from hebbpad.app.teaching.setups.variants import options_of
from hebbpad.core.display.text.sentences import listed, quoted

TomlTable = dict[str, Any]
_Value = TypeVar("_Value")

_TOP_KEYS = ("title", "homework", "same_for_all", "students_copy", "moved", "lesson")
_LESSON_KEYS = ("name", "text", "chapter", "source", "show", "question")
_STEP_KEYS = tuple(name for name in Step.__struct_fields__ if name != "further")
_KINDS = ("measure", "goal", "answer", "written")
# The keys of a question, each with the kinds of question that it means something to.
_APPLIES_TO = {
    "points": _KINDS,
    "hint": _KINDS,
    "guess": ("measure", "answer"),
    "why": ("measure", "goal", "answer"),
    "show_after": _KINDS,
    "within": ("measure", "goal", "answer"),
    "choices": ("measure", "answer"),
    "change": ("goal",),
    "partial": ("measure",),
}
_DEEPEST = 24
_LONGEST_NAME = 60


def parse_toml(text: str) -> TomlTable:
    """Give the top table of a course, with its keys and its depth checked."""
    try:
        top = tomllib.loads(text)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    except tomllib.TOMLDecodeError as error:
        raise ValueError(_syntax_advice(str(error), text)) from None
    _check_depth(top, _DEEPEST)
    if isinstance(top.get("lesson"), dict):
        raise ValueError("begin each lesson with [[lesson]], in double brackets")
    for key in top:
        check_name(key, _TOP_KEYS, "key")
    return top


def take(table: TomlTable, key: str, kind: type[_Value], default: _Value | None = None) -> _Value:
    """Remove a key from `table`, and give its value. With no `default` it must be there."""
    if key not in table and default is None:
        near = get_close_matches(key, table, 1)
        hint = f": is “{near[0]}” meant for it?" if near else ""
        raise ValueError(f"the key “{key}” is missing{hint}")
    with mistakes_in(key):
        return expect(table.pop(key, default), kind)


def parse_lessons(top: TomlTable) -> tuple[Lesson, ...]:
    """Give the lessons of a course's top table."""
    tables = take(top, "lesson", list[TomlTable], [])
    if not tables:
        raise ValueError("it has no lesson: begin each with [[lesson]]")
    lessons: list[Lesson] = []
    for number, table in enumerate(tables, 1):
        place = quoted(str(table["title"])) if "title" in table else number
        chapter = lessons[-1].chapter if lessons else ""
        with mistakes_in(f"lesson {place}"):
            lessons.append(_lesson(number, table, chapter))
    for name, count in Counter(lesson.name for lesson in lessons).items():
        if count > 1:
            raise ValueError(f"{count} lessons are named “{name}”: give each its own title or name")
    return tuple(lessons)


def parse_moved(top: TomlTable, lessons: Sequence[Lesson]) -> dict[str, str]:
    """Give the present key of each step that has moved, or "" for one that has gone."""
    moved = take(top, "moved", dict[str, str], {})
    keys = [lesson.key_of(place) for lesson in lessons for place in range(len(lesson.steps))]
    for key in filter(None, moved.values()):
        with mistakes_in("moved"):
            check_name(key, keys, "step")
    return moved


def _check_depth(value: object, room: int) -> None:
    if not isinstance(value, dict | list):
        return
    if not room:
        raise ValueError(f"it is nested too deeply: the limit is {_DEEPEST} levels")
    for part in value.values() if isinstance(value, dict) else value:
        _check_depth(part, room - 1)


def _syntax_advice(message: str, text: str) -> str:
    place = re.search(r"at line (\d+), column (\d+)", message)
    if not place:
        return message
    line = text.split("\n")[int(place[1]) - 1]
    culprit = line[int(place[2]) - 1 :][:1]
    if culprit.isspace() and not culprit.isascii():
        what = "a no-break space" if culprit in "\xa0\u202f" else "an unusual space"
        advice = f"It has {what} there, as text from a web page may: type an ordinary one"
    else:
        advice = (
            "Words need straight quotes, true and false are in lower case, "
            "and a { table } stays on one line"
        )
    return f"{message}: {line.strip()[:80]}. {advice}"


def _lesson(number: int, table: TomlTable, chapter_before: str) -> Lesson:
    title = take(table, "title", str)
    text = take(table, "text", str, "")
    chapter = take(table, "chapter", str, chapter_before)
    source = take(table, "source", str, "")
    show = take(table, "show", list[str], [])
    words = re.findall(r"\w+", take(table, "name", str, title).casefold())
    name = "-".join(words)[:_LONGEST_NAME] or str(number)
    if isinstance(table.get("question"), dict):
        raise ValueError("begin each question with [[lesson.question]], in double brackets")
    questions = take(table, "question", list[TomlTable], []) or [{"text": ""}]
    for key in table:
        check_name(key, (*KEYS, *_LESSON_KEYS), "key")

    steps = []
    setup: Setup = table
    for place, question in enumerate(questions, 1):
        with mistakes_in(f"question {place}"):
            setup = merged(setup, take(question, "set", TomlTable, {}))
            steps.append(_step({"show": show} | question, setup))
    check_text(text, steps[0].set)
    return Lesson(name, title, text, tuple(steps), chapter, source)


def _step(table: TomlTable, setup: Setup) -> Step:
    text = take(table, "text", str)
    further = _take_further_keys(table)
    for key in table:
        if key in KEYS:
            raise ValueError(f"“{key}” belongs to the set-up: write set = {{ {key} = … }}")
        check_name(key, _STEP_KEYS, "key")
    if isinstance(table.get("change"), str):
        table["change"] = [table["change"]]
    step = msgspec.convert(table | {"text": text, "set": setup, "further": further}, Step)

    _check_kind(step, table)
    _check_choices(step)
    _check_unquoted(step)
    for name in step.change:
        with mistakes_in("change"):
            check_name(name, (*Change, *SETTINGS), "part or setting")
    for words in (step.text, step.hint, step.why, step.after):
        check_text(words, step.set | step.further)
    return step


def _take_further_keys(table: TomlTable) -> TomlTable:
    """Remove and give the keys that belong to the question's measures, such as `cell`."""
    with mistakes_in("measure"):
        measure = expect(table.get("measure", ""), str)
    with mistakes_in("goal"):
        goal = expect(table.get("goal", {}), TomlTable)
    further = {}
    for name in filter(None, (measure, *goal)):
        check_name(name, MEASURES, "measure")
        for key, needed in MEASURES[name].keys.items():
            if key not in further and (needed or key in table):
                further[key] = take(table, key, object)
    return further


def _check_kind(step: Step, table: TomlTable) -> None:
    is_given = {
        "measure": bool(step.measure),
        "goal": bool(step.goal),
        "answer": step.has_own_answer,
        "written": step.written,
    }
    kinds = [kind for kind in _KINDS if is_given[kind]]
    if len(kinds) > 1:
        raise ValueError(f"give “{kinds[0]}” or “{kinds[1]}”, not both")
    for key, served in _APPLIES_TO.items():
        if key in table and not set(kinds) & set(served):
            raise ValueError(f"it has “{key}”, but no {' or '.join(served)}")


def _check_unquoted(step: Step) -> None:
    """These keys also take text, so a number in quotes would pass for a faulty grid or choice."""
    values = {key: step.set.get(key) for key in ("flips", "occlude")}
    for name, wanted in step.goal.items():
        if MEASURES[name].form != AnswerForm.CHOICE:
            values[f"goal: {name}"] = wanted
    for key, value in values.items():
        with mistakes_in(key):
            for option in options_of(value):
                if isinstance(option, str) and re.fullmatch(r"-?\d+(?:\.\d+)? ?%?", option):
                    raise ValueError("it must be a number, written without quotes")


def _check_choices(step: Step) -> None:
    has_own_choices = bool(step.measure) and MEASURES[step.measure].form == AnswerForm.CHOICE
    if step.guess and not step.choices and not has_own_choices:
        raise ValueError("a guess needs choices")
    words = [choice for choice in step.choices if isinstance(choice, str)]
    if words and step.measure:
        raise ValueError(
            "a measure's choices are numbers: for choices in words, give an answer of your own"
        )
    if words and len(words) < len(step.choices):
        raise ValueError("the choices must be all words or all numbers")
    if not all(word.strip() for word in words) or len(set(words)) < len(words):
        raise ValueError("a choice is empty, or is there twice")
    if step.answer is None:
        return
    if step.choices and step.answer not in step.choices:
        choices = listed(quoted(str(choice)) for choice in step.choices)
        raise ValueError(f"the answer “{step.answer}” is not one of the choices, {choices}")
    if isinstance(step.answer, str) and not words:
        raise ValueError("an answer in words needs choices, and a number needs no quotes")
