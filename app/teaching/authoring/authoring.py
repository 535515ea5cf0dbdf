"""Writing a course: a first one to start from, and a lesson from the work on screen."""

import json
from importlib.resources import files
from pathlib import Path
from typing import Any

import msgspec

from hebbpad.app.model.edits import starting_pad
from hebbpad.app.model.memory.stored_memory import memory_of
from hebbpad.app.model.page_name import PageName
from hebbpad.app.teaching.authoring.checking import check_task
from hebbpad.app.teaching.course.course import course_bytes, parse_course
from hebbpad.app.teaching.mistakes import mistakes_in
from hebbpad.app.teaching.questions.tasks import Task
from hebbpad.app.teaching.setups.setup import PLASTICITY_OF_COURSE_FILES, TABLES
from hebbpad.app.teaching.setups.sources import FolderSources
from hebbpad.core.base.grids import DARK, ROW_END, shape_text
from hebbpad.core.base.parameters import Spec
from hebbpad.core.base.progress import Progress, silent
from hebbpad.core.files.atomic import real_path, write_bytes
from hebbpad.core.files.source import decode, encoding_of
from hebbpad.core.memory.spec import MemorySpec
from hebbpad.core.pad.cue import Occluded
from hebbpad.core.pad.fields import ExperimentSettings, Pad
from hebbpad.core.rules import RULES

_LARGEST_MATRIX = 256
_FIRST_QUESTIONS: dict[str, dict[str, str]] = {
    PageName.MEMORY: {"text": "Draw what will be recalled.", "measure": "recall"},
    PageName.ASSOCIATOR: {"text": "What does the probe give?", "measure": "probe"},
}
_END_OF_DOS_FILE = b"\x1a"


class _Art(str):
    """A grid, to be written on lines of its own."""


def write_example_course(path: Path) -> None:
    """Write a small homework whose comments say how to change it. No file is replaced."""
    if path.exists():
        raise ValueError(f"{path} exists already: give another name")
    write_bytes(path, (files("hebbpad.resources") / "example-course.toml").read_bytes())


def add_lesson(path: Path, title: str, pad: Pad, page: str, progress: Progress = silent) -> None:
    """Append the pad to a course as a lesson, or begin a course with it.

    The file's own bytes stay as they are, and the lesson follows their encoding and line ends.
    """
    question = _FIRST_QUESTIONS.get(page, {"text": "Look at this."})
    if page == PageName.ASSOCIATOR and (pad.associator.target_grids or pad.associator.both_ways):
        question = {"text": "Does the probe bring back its pair?", "measure": "pair_recalled"}
    lesson = {"title": title, "text": "", "page": page, **setup_of(pad), "question": [question]}
    old = course_bytes(path) if path.exists() else _toml({"title": path.stem}).encode()
    data = _appended(old, _toml({"lesson": [lesson]}))
    with mistakes_in(path.name):
        course = parse_course(decode(data), FolderSources(real_path(path).parent))
        check_task(Task(course, course.lessons[-1], 0), progress)
    write_bytes(path, data, progress)


def setup_of(pad: Pad) -> dict[str, Any]:
    """Give the keys of a set-up that makes this pad, leaving out what is as usual."""
    usual = starting_pad().but(
        experiment=ExperimentSettings(), plasticity=PLASTICITY_OF_COURSE_FILES
    )
    names = _distinct_names(pad)
    setup: dict[str, Any] = {}
    if not pad.patterns:
        setup["shape"] = shape_text(pad.shape)
    used = [name for name, each in zip(names, pad.patterns, strict=True) if each.enabled]
    if used != names:
        setup["use"] = used
    setup |= _cue_keys(pad, names)
    setup |= _memory_keys(pad)
    setup["mode"] = str(pad.recall.mode)
    setup |= changed_fields(pad.recall.active, usual.recall)
    drawings = (_drawn(pattern.cells) for pattern in pad.patterns)
    setup["patterns"] = dict(zip(names, drawings, strict=True))
    for key in TABLES:
        if table := changed_fields(getattr(pad, key), getattr(usual, key)):
            setup[key] = table
    return setup


def changed_fields(settings: Spec, usual: Spec) -> dict[str, Any]:
    """Give the fields in which `settings` differ from the `usual` ones, as TOML can hold them."""
    theirs = json.loads(msgspec.json.encode(settings))
    defaults = json.loads(msgspec.json.encode(usual))
    theirs.pop("other_parameters", None)
    return {key: _without_none(value) for key, value in theirs.items() if value != defaults[key]}


def _appended(old: bytes, addition: str) -> bytes:
    old = old.rstrip(_END_OF_DOS_FILE)
    old_text = decode(old)
    gap = "\n" if old_text.endswith("\n") else "\n\n"
    line_end = "\r\n" if "\r\n" in old_text else "\n"
    text = (gap + addition).replace("\n", line_end)
    # A letter that the encoding lacks becomes \uXXXX, which TOML reads as that letter.
    return old + text.encode(encoding_of(old), "backslashreplace")


def _toml(table: dict[str, Any]) -> str:
    import tomlkit

    def styled(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: styled(each) for key, each in value.items()}
        if isinstance(value, list):
            return [styled(each) for each in value]
        if isinstance(value, _Art):
            return tomlkit.string(value, literal=True, multiline=True)
        return value

    return tomlkit.dumps(styled(table))


def _drawn(art: str) -> _Art:
    return _Art("\n" + art.replace(ROW_END, "\n") + "\n")


def _distinct_names(pad: Pad) -> list[str]:
    """A table cannot have one key twice, so a repeated name gains its pattern's number."""
    names: list[str] = []
    for number, pattern in enumerate(pad.patterns, 1):
        names.append(f"{pattern.name} ({number})" if pattern.name in names else pattern.name)
    return names


def _cue_keys(pad: Pad, names: list[str]) -> dict[str, Any]:
    cue = pad.cue
    keys: dict[str, Any] = {"cue": _drawn(cue.cells) if cue.source is None else names[cue.source]}
    if DARK in cue.flipped:
        keys["flips"] = _drawn(cue.flipped)
    if DARK in cue.occluded:
        keys["occlude"] = _drawn(cue.occluded)
    if cue.occluded_as == Occluded.UNKNOWN:
        keys["unknown"] = True
    return keys


def _memory_keys(pad: Pad) -> dict[str, Any]:
    spec = pad.memory.active
    if spec.own or _has_own_seed(spec, pad.seed):
        return _written_out_weights(pad)
    changed = changed_fields(spec, MemorySpec())
    conventions = {key: changed[key] for key in spec.described() if key in changed}
    return {"rule": spec.rule, **changed.get("parameters", {}), **conventions}


def _has_own_seed(spec: MemorySpec, seed: int) -> bool:
    """A lesson has one seed for everything, so it cannot name another for the rule or pruning."""
    if spec.pruned and spec.prune_seed != seed:
        return True
    return RULES[spec.rule].takes("seed") and spec.parameters.get("seed", 0) != seed


def _written_out_weights(pad: Pad) -> dict[str, Any]:
    if pad.size > _LARGEST_MATRIX:
        raise ValueError(
            "these weights are too many to write out: save the pad beside the course, "
            'and name it with pad = "…"'
        )
    memory = memory_of(pad)().memory
    keys: dict[str, Any] = {"weights": memory.weights.tolist()}
    if memory.bias.any():
        keys["bias"] = memory.bias.tolist()
    return keys | {"ties": str(memory.spec.ties), "sequence": memory.spec.sequence}


def _without_none(value: object) -> object:
    if isinstance(value, dict):
        return {key: _without_none(each) for key, each in value.items() if each is not None}
    if isinstance(value, list):
        return [_without_none(each) for each in value]
    return value
