"""Worksheets, writing, publishing and marking. Each reads the course's file as it is just now."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from hebbpad.app.shell.course.controller import CourseController
from hebbpad.app.shell.course.marks_window import MarksWindow
from hebbpad.app.shell.course.panel import CoursePanel
from hebbpad.app.shell.page_stack import PageStack
from hebbpad.app.state.choosers import ask_folder, ask_open_paths, ask_save_path, export
from hebbpad.app.state.document import Document
from hebbpad.app.state.jobs import Job
from hebbpad.app.state.modal import attempt
from hebbpad.app.teaching.authoring.authoring import add_lesson
from hebbpad.app.teaching.authoring.publishing import COURSE_FORMATS, publish_homework
from hebbpad.app.teaching.course.course import read_course, read_lecturers_copy
from hebbpad.app.teaching.mistakes import check_name
from hebbpad.app.teaching.paper.worksheet import worksheet_html
from hebbpad.app.teaching.setups.variants import plain_id
from hebbpad.app.widgets.base.snapshot import pages_of
from hebbpad.app.widgets.controls import dialogs
from hebbpad.core.files.atomic import write_bytes
from hebbpad.core.files.formats import COURSE_SUFFIX, TABLE_FORMATS


def print_worksheet(
    controller: CourseController, panel: CoursePanel, pages: PageStack, with_key: bool
) -> None:
    """Write the lesson that is chosen in the panel as a PDF."""
    student = (
        controller.session.sheet.student if controller.session else plain_id(panel.student.text())
    )
    if controller.course.homework and not student:
        dialogs.warn(panel, "Each student has their own variant, so type an ID first.")
        return
    chosen = panel.lesson

    def work(job: Job) -> str:
        course = read_course(controller.path) if controller.path else controller.course
        lessons = {lesson.name: lesson for lesson in course.lessons}
        check_name(chosen.name, lessons, "lesson")
        return worksheet_html(course, lessons[chosen.name], student, with_key, job.progress)

    html = attempt(panel, "Printing", work)
    if not html:
        return
    pdf = pages_of(html.value, chosen.title)
    stem = f"{chosen.name}-key" if with_key else chosen.name

    def write(path: Path, job: Job) -> None:
        write_bytes(path, pdf, job.progress)

    if path := export(panel, "Print Worksheet", stem, {"pdf": "PDF"}, write):
        pages.say(f"Wrote {path.name}.")


def add_as_lesson(window: QWidget, document: Document, pages: PageStack) -> None:
    """Append the work on screen to a course's file."""
    title = dialogs.ask_text(window, "Add This as a Lesson", "The lesson's title")
    if not title:
        return
    path = ask_save_path(
        window, "Choose a Course, or Name a New One", "course", COURSE_FORMATS, adding=True
    )
    if not path:
        return
    pad = document.pad
    page = document.page
    if attempt(
        window, "Adding the lesson", lambda job: add_lesson(path, title, pad, page, job.progress)
    ):
        pages.say(f"Added to {path.name}. Write its text and questions there, in any text editor.")


def publish(window: QWidget, controller: CourseController) -> None:
    """Write the students' copy of a homework, and say what to send them."""
    course = _ask_lecturers_copy(window, controller)
    if not course:
        return
    stem = f"{course.stem} for students"
    output = ask_save_path(window, "Save the Students' Copy", stem, COURSE_FORMATS)
    if not output:
        return
    done = attempt(window, "Publishing", lambda job: publish_homework(course, output, job.progress))
    if done:
        dialogs.inform(window, done.value)


def mark_hand_ins(window: QWidget, controller: CourseController) -> MarksWindow | None:
    """Ask for the hand-ins and for the file of marks, and give the window that shows them."""
    course = _ask_lecturers_copy(window, controller)
    if not course:
        return None
    sources = _ask_hand_ins(window)
    if not sources:
        return None
    title = "Where to Keep the Marks"
    output = ask_save_path(window, title, f"{course.stem} marks", TABLE_FORMATS, adding=True)
    if not output:
        return None
    marks_window = MarksWindow(window, course, sources[0], output)
    if not marks_window.mark():
        marks_window.deleteLater()
        return None
    marks_window.show()
    return marks_window


def _ask_lecturers_copy(window: QWidget, controller: CourseController) -> Path | None:
    """The homework that is open serves, unless it is a students' copy."""
    if controller.path and controller.course.homework and not controller.course.students_copy:
        return controller.path
    paths = ask_open_paths(window, "Your Own Copy of the Homework", "Courses", [COURSE_SUFFIX])
    is_theirs = paths and attempt(window, "Opening", lambda _: read_lecturers_copy(paths[0]))
    return paths[0] if is_theirs else None


def _ask_hand_ins(window: QWidget) -> list[Path]:
    text = "Are the hand-ins in a zip, as Moodle and Canvas give them, or in a folder?"
    choice = dialogs.choose(window, text, "A &Zip…", "A &Folder…")
    if choice == "A &Zip…":
        return ask_open_paths(window, "The Zip of Hand-Ins", "Zip files", [".zip"])
    return ask_folder(window, "The Folder of Hand-Ins") if choice == "A &Folder…" else []
