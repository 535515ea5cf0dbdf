"""What makes a question the same question, in a corrected course or on another computer."""

import json
from functools import cache
from typing import Any

import msgspec
from msgspec import Struct

from hebbpad.app.teaching.mistakes import CourseError
from hebbpad.app.teaching.questions.tasks import Task
from hebbpad.core.files.padfile import fingerprint
from hebbpad.core.pad.associator import Labels
from hebbpad.core.pad.fields import Pad

_FINGERPRINT_LENGTH = 20


class Question(Struct, frozen=True, omit_defaults=True):
    """The record that an answer keeps of the step that it belongs to.

    key: the step's name in its course, such as `shapes.2`.
    fingerprint: of what was asked, but not of its words, points or tolerance.
    wording: the text that the student read.
    own_answer: the lecturer's `answer`, if it has one. A homework's hand-in leaves it out.
    context: in a homework, the other words that they read for it. Format 2 did not record those.
    """

    key: str
    fingerprint: str
    wording: str
    own_answer: float | str | None = None
    context: str | None = None

    @property
    def all_words(self) -> str:
        """The context, and then the question."""
        return self.wording if self.context is None else f"{self.context} … {self.wording}".lstrip()


def question_of(task: Task) -> Question:
    """Give the record of a step. A step that cannot be set up gets an empty fingerprint."""
    try:
        wording = _as_read(task, task.step.text)
        context = _context_of(task) if task.course.homework else None
        return Question(task.key, fingerprint_of(task), wording, task.step.answer, context)
    except CourseError:
        return Question(task.key, "", task.step.text)


def _context_of(task: Task) -> str:
    """The lesson's own text, its earlier steps that are only to be read, and the hint."""
    readings = [step.text for step in task.lesson.steps[: task.place] if not step.asks]
    return _as_read(task, " ".join([task.lesson.text, *readings, task.step.hint]))


def _as_read(task: Task, text: str) -> str:
    return " ".join(task.worded(text).split())


def fingerprint_of(task: Task) -> str:
    """Give a short hash of the step's pad, with its files and variant, and of what it asks.

    Hand-ins hold these, so a release must not change what goes into them.
    """
    step = task.step
    asked: dict[str, Any] = {
        "set-up": _described(task.pad, task.course.plasticity),
        "measure": step.measure,
        "further": task.further,
        "choices": sorted(step.choices),
        "written": step.written,
    }
    if step.goal:
        asked["goal"] = step.goal
        asked["change"] = sorted(step.change)
    if not step.measure and not step.goal:
        # With nothing to work out, its lesson is much of what a step is about.
        asked["lesson"] = task.lesson.name
        asked["asks"] = step.asks
    plain = msgspec.to_builtins(asked, enc_hook=dict)
    text = json.dumps(plain, sort_keys=True)
    return fingerprint(text.encode())[:_FINGERPRINT_LENGTH]


def _described(pad: Pad, usual_plasticity: Struct) -> dict[str, object]:
    """The parts of a pad that a question can be about."""
    return {
        "patterns": [(each.name, each.cells, each.enabled) for each in pad.patterns],
        "cue": (pad.cue.source, pad.clean_cue, pad.cue.flipped, pad.cue.occluded),
        "occluded as": pad.cue.occluded_as,
        "memory": _changed_fields(pad.memory.active),
        "recall": _changed_fields(pad.recall.active),
        "associator": _changed_fields(pad.associator.but(other_parameters={}, labels=Labels())),
        "plasticity": _changed_fields(pad.plasticity, usual_plasticity),
    }


@cache
def _defaults_of(kind: type[Struct]) -> Struct:
    return kind()


def _changed_fields(settings: Struct, usual: Struct | None = None) -> dict[str, object]:
    """The fields that are not at their defaults, so that a new field changes no fingerprint."""
    usual = usual or _defaults_of(type(settings))
    changed_fields: dict[str, object] = {}
    for name in settings.__struct_fields__:
        value = getattr(settings, name)
        if value != getattr(usual, name):
            changed_fields[name] = _changed_fields(value) if isinstance(value, Struct) else value
    return changed_fields
