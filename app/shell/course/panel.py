"""The side panel in which a course is taken."""

from html import escape
from itertools import groupby

from PySide6.QtCore import QSize, Signal
from PySide6.QtWidgets import QLineEdit, QStackedWidget, QWidget

from hebbpad.app.shell.course.answer_session import AnswerSession, Purpose
from hebbpad.app.shell.course.controller import CourseController
from hebbpad.app.shell.course.homework import LONGEST_ID, Homework
from hebbpad.app.shell.course.lesson_list import LessonList
from hebbpad.app.shell.course.step_view import StepView, keep_place
from hebbpad.app.teaching.answers.sheet import AnswerSheet
from hebbpad.app.teaching.course.course import Course
from hebbpad.app.teaching.course.steps import Lesson
from hebbpad.app.teaching.course.wording import points_text
from hebbpad.app.teaching.mistakes import CourseError
from hebbpad.app.teaching.questions.tasks import tasks_of
from hebbpad.app.teaching.text.typesetting import lesson_html
from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.layout import STRETCH, column, fill, holding, row
from hebbpad.app.widgets.base.text import Caption, RichText, label, named, sentence
from hebbpad.app.widgets.base.theme import em
from hebbpad.app.widgets.cards.card import Card
from hebbpad.app.widgets.controls.buttons import button
from hebbpad.core.base.numbers import counted

# In heights of a line. A narrower panel has only a few words on each.
_NARROWEST = 15
_NOT_TO_SEND = (
    "This is the lecturer's copy, and not the one to send to students. "
    "Course > Publish Homework writes theirs, without the answers."
)


@guarded
class CoursePanel(Card):
    """Shows a homework that is not started, or a lesson that is not, or one step.

    Emits `marks_asked()` when a lecturer has done with a hand-in.
    """

    marks_asked = Signal()

    def __init__(self, controller: CourseController, homework: Homework) -> None:
        self._title = Caption(role="heading")
        super().__init__("Lessons", (self._title, 1), titled=False)
        self._controller = controller
        self._homework = homework
        # The course that the list of lessons shows.
        self._listed: Course | None = None
        self._whose = Caption(role="heading")
        self._saved = Caption(2)
        self._fix_button = button(homework.save, "Save…", name="Save the hand-in")
        keep_place(self._fix_button)
        saving = column(self._whose, self._saved, gap=0)
        self._status = holding(row((saving, 1), self._fix_button))
        self.choice = LessonList()
        self.choice.edited.connect(self._choose_lesson)
        self.step = StepView(controller)
        self._views = QStackedWidget()
        self._homework_cover = self._build_homework_cover()
        self._lesson_cover = self._build_lesson_cover()
        for view in (self._homework_cover, self._lesson_cover, self.step):
            self._views.addWidget(view)
        self._hand_in = button(homework.hand_in, "Hand in…", name="Hand in", wide=True)
        self._to_marks = button(self.marks_asked.emit, "Back to the marks", wide=True)
        self.add(self._status, self.choice)
        self.add((self._views, 1), self._hand_in, self._to_marks)
        controller.turned.connect(self._show_view)
        controller.changed.connect(self._show_state)

    def sizeHint(self) -> QSize:
        return QSize(max(em(self, _NARROWEST), self.window().width() // 5), 0)

    def minimumSizeHint(self) -> QSize:
        return super().minimumSizeHint().expandedTo(QSize(em(self, _NARROWEST), 0))

    @property
    def lesson(self) -> Lesson:
        """The lesson that is chosen in the list."""
        return self._controller.course.lessons[max(self.choice.currentIndex(), 0)]

    def set_up(self) -> None:
        """Take the chosen lesson up where it was left, or start the homework."""
        if session := self._controller.session:
            self._controller.go_to(session.sheet.first_step(self.lesson))
        else:
            self._homework.start(self.student.text())

    def take_focus(self) -> None:
        """Put the cursor where a lesson is chosen, or where a homework asks for the ID."""
        (self.choice if self._controller.session else self.student).setFocus()

    def start_afresh(self) -> None:
        """Forget the answers to the chosen lesson, and go back to its first set-up."""
        session = self._controller.session
        if not session or session.purpose != Purpose.LESSONS:
            return
        first, *later = session.sheet.steps_of(self.lesson)

        def forget(sheet: AnswerSheet) -> AnswerSheet:
            for task in later:
                sheet = sheet.with_answer(task.key, given=None, work=None, wrong=())
            return sheet.with_answer(first.key, given=None, wrong=())

        session.change(forget)
        self._controller.go_to(first)
        self._controller.put_set_up_back()

    def _build_homework_cover(self) -> QWidget:
        self._about = label(wrap=True)
        self._not_to_send = label(_NOT_TO_SEND, "muted", wrap=True)
        self.student = QLineEdit(placeholderText="Your student ID", maxLength=LONGEST_ID)
        named(self.student, "Student ID", "It chooses your own variant of the homework")
        self.student.setAcceptDrops(False)
        self.student.returnPressed.connect(self.set_up)
        start = button(self.set_up, "Start…", name="Start the homework", primary=True, wide=True)
        begun = label("Have you begun it already?", "muted", wrap=True)
        resume = button(
            self._homework.choose_hand_in, "Open my hand-in…", name="Open my hand-in", wide=True
        )
        layout = column(self._about, self.student, start, gap=6)
        layout.addSpacing(em(self, 1))
        fill(layout, (begun, resume, STRETCH, self._not_to_send))
        return holding(layout)

    def _build_lesson_cover(self) -> QWidget:
        self._introduction = RichText("Lesson text")
        self._start = button(
            self.set_up, "Start", name="Set up this lesson", primary=True, wide=True
        )
        # At the top, where a step has its text, so that a double-click presses nothing else.
        return holding(column(self._start, (self._introduction, 1)))

    def _choose_lesson(self) -> None:
        if self._controller.task:
            self.set_up()
        elif self._controller.session:
            self._show_lesson_cover(self._controller.session.sheet)

    def _show_view(self) -> None:
        controller = self._controller
        is_new_course = self._listed is not controller.course
        self._title.setText(controller.course.title)
        self._show_state()
        if controller.task:
            self._title.setText(controller.task.lesson.chapter or controller.course.title)
            self.choice.show_value(controller.task.lesson.name)
            self._views.setCurrentWidget(self.step)
            self.step.show_step()
        elif controller.session:
            if is_new_course:
                self.choice.show_value(_first_open_lesson(controller.session.sheet).name)
            self._show_lesson_cover(controller.session.sheet)
        else:
            self._about.setText(_about(controller.course))
            self._not_to_send.setVisible(not controller.course.students_copy)
            self.student.clear()
            self._views.setCurrentWidget(self._homework_cover)
            self.student.setFocus()

    def _show_lesson_cover(self, sheet: AnswerSheet) -> None:
        lesson = self.lesson
        steps = sheet.steps_of(lesson)
        is_begun = any(sheet.answers[task.key].given is not None for task in steps)
        self._start.setText("Continue this lesson" if is_begun else "Start this lesson")
        try:
            text = lesson_html(steps[0].worded(lesson.text))
        except CourseError as error:
            text = escape(sentence(error))
        contents = _contents_html(sheet.course)
        self._introduction.setHtml(f"<h3>{escape(lesson.title)}</h3>{text}{contents}")
        self._views.setCurrentWidget(self._lesson_cover)

    def _show_state(self) -> None:
        """Show whose answers these are, whether they are saved, and which lessons are done."""
        session = self._controller.session
        purpose = self._controller.purpose
        problem = session.problem if session else None
        is_homework = purpose == Purpose.HOMEWORK
        self._status.setVisible(purpose in (Purpose.HOMEWORK, Purpose.REVIEW))
        self._fix_button.setVisible(is_homework and bool(problem))
        self._hand_in.setVisible(is_homework)
        self._to_marks.setVisible(purpose == Purpose.REVIEW)
        if session:
            self._whose.setText(f"Student ID: {session.sheet.student}")
            self._saved.setText(_saved_text(session), "bad" if problem else "")
        self._list_lessons()

    def _list_lessons(self) -> None:
        controller = self._controller
        self.choice.show_lessons(
            controller.course, controller.session.sheet if controller.session else None
        )
        self._listed = controller.course
        self.choice.setVisible(self.choice.count() > 1 or controller.session is not None)


def _about(course: Course) -> str:
    questions = [task.step for task in tasks_of(course) if task.step.asks]
    points = points_text(sum(step.points for step in questions))
    return (
        f"This homework has {counted(len(questions), 'question')}, for {points}.\n\n"
        "Your answers are saved as you go, in one file: your hand-in. It opens on any computer, "
        "and it is what you send to your lecturer."
    )


def _saved_text(session: AnswerSession) -> str:
    if session.purpose == Purpose.REVIEW:
        return "This student's hand-in (read-only)"
    if session.problem:
        return "Not saved"
    return "Saving…" if session.file.modified else f"Saved in {session.file.path.name}"


def _contents_html(course: Course) -> str:
    """Give each chapter with the numbers of its lessons."""
    rows = ""
    numbered = enumerate(course.lessons, 1)
    for chapter, lessons in groupby(numbered, lambda each: each[1].chapter):
        first, *later = (number for number, _ in lessons)
        span = f"{first}–{later[-1]}" if later else first
        if chapter:
            rows += f"<tr><td>{span}&nbsp;&nbsp;</td><td>{escape(chapter)}</td></tr>"
    return f"<h4>Chapters</h4><table cellspacing=3>{rows}</table>" if rows else ""


def _first_open_lesson(sheet: AnswerSheet) -> Lesson:
    waiting = (task.lesson for task in sheet.questions if sheet.is_open(task))
    return next(waiting, sheet.course.lessons[0])
