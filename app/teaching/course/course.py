"""A course, read from its file. It is only data: nothing in it is ever run."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path

from hebbpad.app.teaching.course.parsing import parse_lessons, parse_moved, parse_toml, take
from hebbpad.app.teaching.course.steps import Lesson
from hebbpad.app.teaching.mistakes import mistakes_in
from hebbpad.app.teaching.setups.sources import FolderSources, Sources
from hebbpad.core.files.atomic import PathLike, real_path
from hebbpad.core.files.source import decode, read_bytes

_MAX_BYTES = 16 * 2**20


@dataclass(frozen=True, eq=False)
class Course:
    """Lessons under one title.

    homework: each student has their own variant, is told no answers, and hands theirs in.
    same_for_all: the author means every student to get the same homework.
    moved: for progress of format 1, which goes by keys, where each step that moved is now.
    text: the file that it was read from.
    sources: the other files that it names.
    """

    title: str
    homework: bool
    same_for_all: bool
    lessons: tuple[Lesson, ...]
    moved: Mapping[str, str]
    text: str
    sources: Sources


@cache
def built_in_course() -> Course:
    """Give the lessons that come with Hebbpad."""
    text = (files("hebbpad.resources") / "course.toml").read_text("utf-8")
    return parse_course(text, Sources())


def read_course(path: PathLike) -> Course:
    """Read a course's file. A mistake in it is a `CourseError` that names its place."""
    with mistakes_in(Path(path).name):
        text = decode(course_bytes(path))
        return parse_course(text, FolderSources(real_path(path).parent))


def course_bytes(path: PathLike) -> bytes:
    """Give the contents of a course's file, unless it is past the limit of size."""
    return read_bytes(Path(path), _MAX_BYTES)


def parse_course(text: str, sources: Sources) -> Course:
    """Make a course from its TOML, and from the `sources` of the files that it names."""
    top = parse_toml(text)
    title = take(top, "title", str)
    homework = take(top, "homework", bool, False)
    lessons = parse_lessons(top)
    if homework and any(step.guess for lesson in lessons for step in lesson.steps):
        raise ValueError("a guess is never marked, so a homework cannot have one")
    return Course(
        title=title,
        homework=homework,
        same_for_all=take(top, "same_for_all", bool, False),
        lessons=lessons,
        moved=parse_moved(top, lessons),
        text=text,
        sources=sources,
    )
