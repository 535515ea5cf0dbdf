"""A course, read from its file. It is only data: nothing in it is ever run."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from pathlib import Path

from hebbpad.app.teaching.course.parsing import parse_lessons, parse_moved, parse_toml, take
from hebbpad.app.teaching.course.steps import Lesson
from hebbpad.app.teaching.mistakes import mistakes_in
from hebbpad.app.teaching.setups.setup import PLASTICITY_OF_COURSE_FILES, named_files
from hebbpad.app.teaching.setups.sources import FolderSources, Sources
from hebbpad.core.files.atomic import PathLike, real_path
from hebbpad.core.files.source import decode, read_bytes
from hebbpad.core.pad.plasticity import PlasticitySettings

_MAX_BYTES = 16 * 2**20


@dataclass(frozen=True, eq=False)
class Course:
    """Lessons under one title.

    homework: each student has their own variant, is told no answers, and hands theirs in.
    same_for_all: the author means every student to get the same homework.
    students_copy: it was published, so it lacks the lecturer's answers and reasons.
    moved: the present key of each step that has moved or changed, by what saved progress calls
        it: its old key in format 1, and its old fingerprint in later formats.
    text: the file that it was read from.
    sources: the other files that it names.
    plasticity: the settings of that page which its set-ups start from.
    """

    title: str
    homework: bool
    same_for_all: bool
    students_copy: bool
    lessons: tuple[Lesson, ...]
    moved: Mapping[str, str]
    text: str
    sources: Sources
    plasticity: PlasticitySettings = PLASTICITY_OF_COURSE_FILES

    @property
    def file_names(self) -> list[str]:
        """The other files that any variant names."""
        names = set()
        for lesson in self.lessons:
            for step in lesson.steps:
                pads, pattern_files = named_files(step.set)
                names |= {*pads, *pattern_files}
        return sorted(names)

    def check_lecturers_copy(self) -> None:
        """Refuse a students' copy, for work that needs the answers."""
        if self.students_copy:
            raise ValueError(
                "this is the students' copy, which has no answers: "
                "use the lecturer's own file, from which it was published"
            )


@cache
def built_in_course() -> Course:
    """Give the lessons that come with Hebbpad."""
    text = (files("hebbpad.resources") / "course.toml").read_text("utf-8")
    return replace(parse_course(text, Sources()), plasticity=PlasticitySettings())


def read_course(path: PathLike) -> Course:
    """Read a course's file. A mistake in it is a `CourseError` that names its place."""
    with mistakes_in(Path(path).name):
        text = decode(course_bytes(path))
        return parse_course(text, FolderSources(real_path(path).parent))


def read_lecturers_copy(path: PathLike) -> Course:
    """Like `read_course`, but refuse a students' copy."""
    course = read_course(path)
    with mistakes_in(Path(path).name):
        course.check_lecturers_copy()
    return course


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
    students_copy = take(top, "students_copy", bool, False)
    if students_copy and not homework:
        raise ValueError("only a homework has a students' copy, so it needs homework = true")
    if not students_copy and any(step.withheld for lesson in lessons for step in lesson.steps):
        raise ValueError("only a students' copy has “withheld”: give the question its answer")
    return Course(
        title=title,
        homework=homework,
        same_for_all=take(top, "same_for_all", bool, False),
        students_copy=students_copy,
        lessons=lessons,
        moved=parse_moved(top, lessons),
        text=text,
        sources=sources,
    )
