"""The parts that a course needs in a window, and the opening of a course's file."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from hebbpad.app.shell.course.answer_session import AnswerSession, Purpose
from hebbpad.app.shell.course.controller import CourseController
from hebbpad.app.shell.course.highlighter import Highlighter
from hebbpad.app.shell.course.homework import Homework
from hebbpad.app.shell.course.panel import CoursePanel
from hebbpad.app.shell.page_stack import PageStack
from hebbpad.app.state.jobs import Job
from hebbpad.app.state.memory_controller import MemoryController
from hebbpad.app.state.modal import attempt
from hebbpad.app.teaching.answers.reports import may_be_correction
from hebbpad.app.teaching.answers.sheet import AnswerSheet
from hebbpad.app.teaching.answers.sheet_file import SheetFile
from hebbpad.app.teaching.authoring.checking import check_task
from hebbpad.app.teaching.course.course import Course, built_in_course, read_course
from hebbpad.app.teaching.questions.tasks import tasks_of
from hebbpad.app.widgets.base.preferences import preferences
from hebbpad.core.files.atomic import real_path

if TYPE_CHECKING:
    from hebbpad.app.shell.course.marks_window import MarksWindow

_ANOTHER = "It Is Another &Homework"


class CourseParts:
    """Holds the controller, the student's commands, the panel, and a lecturer's marks."""

    def __init__(
        self, window: QWidget, memory_controller: MemoryController, pages: PageStack
    ) -> None:
        self._window = window
        self._pages = pages
        self.controller = CourseController(window, memory_controller, pages)
        self.homework = Homework(window, self.controller)
        self.panel = CoursePanel(self.controller, self.homework)
        self.highlighter = Highlighter(self.controller, pages)
        self.marks: MarksWindow | None = None
        self.panel.marks_asked.connect(self._back_to_marks)
        # The first release remembered the ID, and so gave it to the next student at a shared login.
        preferences().remove("student")

    def fill_if_empty(self) -> None:
        """If no course is open yet, open the lessons that were open last."""
        if self.controller.session or self.controller.course.homework:
            return
        last = Path(str(preferences().value("course", "")))
        if last.is_file():
            self.open_course(last)
        if not self.controller.session and not self.controller.course.homework:
            self.open_course(None)

    def open_course(self, path: Path | None) -> None:
        """Open a course's file, or with None the built-in lessons.

        If it may correct the homework that is being answered, the student is asked.
        """
        path = real_path(path) if path else None
        read = attempt(self._window, "Opening the course", lambda job: _checked_course(path, job))
        if not read:
            return
        course = read.value
        session = self.homework.session
        if session and may_be_correction(session.sheet, course):
            choice = self.homework.offer_correction(course, _ANOTHER)
            if not choice:
                self._pages.say("Your hand-in is already for this version of the homework.")
            if choice != _ANOTHER:
                return
        if self.homework.may_leave():
            self.controller.open_course(course, path)
            # Nothing of a homework is remembered, not even where it was.
            preferences().setValue("course", "" if course.homework or not path else str(path))

    def mark(self) -> None:
        """Mark a class, and show the marks in a window of their own."""
        from hebbpad.app.shell.course.lecturer import mark_hand_ins

        marks = mark_hand_ins(self._window, self.controller)
        if not marks:
            return
        if self.marks:
            self.marks.deleteLater()
        self.marks = marks
        marks.opened.connect(self._review)

    def _review(self, sheet: AnswerSheet, course_path: Path) -> None:
        if self.homework.may_leave():
            unwritten = SheetFile(Path(), sheet, "", is_saved=True)
            self.controller.open_answers(
                AnswerSession(self._window, unwritten, Purpose.REVIEW), course_path
            )

    def _back_to_marks(self) -> None:
        if self.marks:
            self.marks.show()
            self.marks.raise_()


def _checked_course(path: Path | None, job: Job) -> Course:
    if path is None:
        return built_in_course()
    course = read_course(path)
    for task in tasks_of(course):
        check_task(task, job.progress)
    return course
