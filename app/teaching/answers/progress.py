"""The progress in lessons, which is kept in a folder of the user's own.

Format 1 kept homework there too, and an attempt at each lesson as a pad beside the answers.
"""

from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hebbpad.app.teaching.answers.handin import HandIn, parse_hand_in, read_hand_in
from hebbpad.app.teaching.answers.old_handin import OldHandIn
from hebbpad.app.teaching.answers.old_progress import with_old_answers
from hebbpad.app.teaching.answers.sheet import AnswerSheet, sheet_of
from hebbpad.app.teaching.answers.sheet_file import SheetFile
from hebbpad.app.teaching.course.course import Course
from hebbpad.app.teaching.mistakes import CourseError
from hebbpad.app.teaching.questions.tasks import Task
from hebbpad.app.teaching.setups.variants import plain_id
from hebbpad.core.files.formats import HAND_IN_SUFFIX
from hebbpad.core.files.padfile import PAD_SUFFIX, fingerprint, read_pad
from hebbpad.core.files.source import ReadError, read_bytes
from hebbpad.core.pad.fields import Pad

_ANSWERS = f"answers{HAND_IN_SUFFIX}"


class OldWork(NamedTuple):
    """A sheet with the work that format 1 kept, and the files that can go once it is saved."""

    sheet: AnswerSheet
    files: list[Path]


def progress_path(folder: Path, course: Course, student: str = "") -> Path:
    """Give the place of a course's progress under `folder`."""
    whose = fingerprint(f"{course.title}\n{student}".encode())[:16]
    return folder / whose / _ANSWERS


def open_progress(folder: Path, course: Course) -> SheetFile:
    """Give the progress in a course of lessons. A damaged file raises a `ReadError`."""
    path = progress_path(folder, course)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
    sheet = sheet_of(course, "")
    data = read_bytes(path) if path.exists() else b""
    kept = parse_hand_in(data) if data else None
    if isinstance(kept, HandIn):
        return SheetFile(
            path, kept.sheet_for(course), fingerprint(data), is_saved=True, saves=kept.saves
        )
    old = _with_attempts(with_old_answers(sheet, kept.answers) if kept else sheet, path.parent)
    file = SheetFile(path, old.sheet, fingerprint(data), is_saved=not old.files and not kept)
    if old.files:
        with suppress(OSError):
            file.save()
            remove_old_work(old)
    return file


def old_homework(folder: Path, course: Course, student: str) -> OldWork:
    """Give what format 1 kept of this student's work on this very homework, if anything."""
    student = plain_id(student)
    for path in folder.glob(f"*/{_ANSWERS}"):
        with suppress(ReadError):
            kept = read_hand_in(path)
            if isinstance(kept, OldHandIn) and kept.student == student and kept.is_for(course):
                old = _with_attempts(kept.sheet_for(course), path.parent)
                return OldWork(old.sheet, [*old.files, path])
    blank = sheet_of(course, student).seen()
    path = progress_path(folder, course, student)
    # With no answers there, the attempts may still hold work on a goal.
    return OldWork(blank, []) if path.exists() else _with_attempts(blank, path.parent)


def remove_old_work(old: OldWork) -> None:
    """Delete the files that have been taken over, and their folder if that leaves it empty."""
    for path in old.files:
        with suppress(OSError):
            path.unlink()
            path.parent.rmdir()


def _with_attempts(sheet: AnswerSheet, folder: Path) -> OldWork:
    files = []
    for name, steps in _steps_by_old_name(sheet).items():
        path = folder / f"lesson-{name}{PAD_SUFFIX}"
        # A pad that is missing or damaged is left where it is.
        with suppress(ReadError, CourseError):
            sheet = _with_attempt(sheet, steps, read_pad(path))
            files.append(path)
    return OldWork(sheet, files)


def _steps_by_old_name(sheet: AnswerSheet) -> dict[str, list[Task]]:
    """A lesson that has been merged into another is now the steps that its own have moved to."""
    present = {lesson.name: sheet.steps_of(lesson) for lesson in sheet.course.lessons}
    merged = defaultdict(list)
    for old_key, key in sheet.course.moved.items():
        old_name = old_key.rpartition(".")[0]
        # A fingerprint names no lesson.
        if key and old_name:
            merged[old_name].append(sheet.tasks[key])
    return merged | present


def _with_attempt(sheet: AnswerSheet, steps: list[Task], attempt: Pad) -> AnswerSheet:
    """It goes to the step at which the lesson opens, and to the goal that it may be meant for."""
    if any(attempt == task.pad for task in steps):
        return sheet
    goals = [task for task in steps if task.step.goal and sheet.is_open(task)]
    opening = sheet.first_step(steps[0].lesson)
    for task in (opening if opening in steps else steps[0], *goals[:1]):
        sheet = sheet.with_answer(task.key, work=attempt)
    return sheet
