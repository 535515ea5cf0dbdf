"""Writing the copy of a homework that its students get."""

from pathlib import Path

from hebbpad.app.teaching.authoring.checking import check_task
from hebbpad.app.teaching.course.course import read_course, read_lecturers_copy
from hebbpad.app.teaching.course.students_copy import students_text
from hebbpad.app.teaching.mistakes import CourseError, mistakes_in
from hebbpad.app.teaching.questions.tasks import tasks_of
from hebbpad.core.base.progress import Progress, silent
from hebbpad.core.display.text.sentences import listed
from hebbpad.core.files.atomic import write_bytes
from hebbpad.core.files.formats import COURSE_SUFFIX, format_of

COURSE_FORMATS = {COURSE_SUFFIX[1:]: "Course"}


def publish_homework(source: Path, output: Path, progress: Progress = silent) -> str:
    """Write the students' copy of the homework in `source`, and say what to send them."""
    format_of(output, COURSE_FORMATS)
    course = read_lecturers_copy(source)
    if not course.homework:
        raise ValueError(
            f"{source.name} does not say homework = true. Lessons show their answers, "
            "so send that file itself"
        )
    if output.exists() and not _is_students_copy(output):
        raise ValueError(f"{output.name} exists, and is not a students' copy: give another name")
    with mistakes_in(source.name):
        for task in tasks_of(course):
            check_task(task, progress)
    write_bytes(output, students_text(course.text).encode(), progress)
    return (
        f"Send your students {listed([output.name, *course.file_names])}. "
        f"Keep {source.name} to yourself, for marking."
    )


def _is_students_copy(path: Path) -> bool:
    try:
        return read_course(path).students_copy
    except CourseError:
        return False
