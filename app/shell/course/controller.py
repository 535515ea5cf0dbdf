"""The course that is open, the answers to it, and the step whose pad is on the pages."""

from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from hebbpad.app.shell.course.answer_session import AnswerSession, Purpose
from hebbpad.app.shell.page_stack import PageStack
from hebbpad.app.shell.recovery import set_aside
from hebbpad.app.state.document import SET_UP
from hebbpad.app.state.memory_controller import MemoryController
from hebbpad.app.state.modal import attempt
from hebbpad.app.teaching.answers.progress import open_progress, progress_path
from hebbpad.app.teaching.answers.sheet import Answer, sheet_of
from hebbpad.app.teaching.answers.sheet_file import SheetFile
from hebbpad.app.teaching.answers.spoilers import given_away
from hebbpad.app.teaching.course.course import Course, built_in_course
from hebbpad.app.teaching.measures.measures import MEASURES
from hebbpad.app.teaching.questions.goals import with_changes
from hebbpad.app.teaching.questions.tasks import Task
from hebbpad.app.widgets.base.preferences import home
from hebbpad.app.widgets.cards.spoiler import Spoiler
from hebbpad.app.widgets.controls import dialogs
from hebbpad.core.files.source import ReadError
from hebbpad.core.pad.fields import Pad

# A whole matrix for more cells would soon pass a hand-in's limit, and no answer could be saved.
_MOST_CELLS_KEPT = 1024
TOO_LARGE_TO_KEEP = (
    f"Imported weights for more than {_MOST_CELLS_KEPT:,} cells cannot be saved with your answers."
)


def can_be_kept(pad: Pad) -> bool:
    """Whether a pad is small enough to be saved among the answers."""
    return not pad.memory.own or pad.memory.own.size <= _MOST_CELLS_KEPT


def lessons_folder() -> Path:
    """Give the folder in which the progress in lessons is kept."""
    return home() / "lessons"


class CourseController(QObject):
    """Emits `turned()` for another course, session or step, and `changed()` for anything less.

    Emits `answered()` when an answer is given or taken back, and the pages have followed.

    path: the course's file, if it was read from one.
    session: None while a homework waits to be started.
    task: the step whose pad stands in front of the user's own, if any.
    hidden: the predictions whose answers are hidden just now.
    """

    turned = Signal()
    changed = Signal()
    answered = Signal()

    def __init__(
        self, window: QWidget, memory_controller: MemoryController, pages: PageStack
    ) -> None:
        super().__init__(window)
        self.course = built_in_course()
        self.path: Path | None = None
        self.session: AnswerSession | None = None
        self.task: Task | None = None
        self.hidden: list[Task] = []
        self._window = window
        self.memory_controller = memory_controller
        self._document = memory_controller.document
        self._pages = pages
        self._own_page = ""
        self._document.changed.connect(self._follow_document)

    @property
    def purpose(self) -> Purpose | None:
        return self.session.purpose if self.session else None

    @property
    def pad(self) -> Pad:
        """The pad that the pages show."""
        return self._document.pad

    @property
    def answer(self) -> Answer:
        """What has been done at the step that is shown."""
        assert self.session and self.task
        return self.session.sheet.answers[self.task.key]

    def open_course(self, course: Course, path: Path | None) -> None:
        """Show lessons with the progress in them, or a homework as it is before it is started."""
        self.close()
        self.course = course
        self.path = path
        if not course.homework:
            self._sit(AnswerSession(self._window, self._progress_in(course), Purpose.LESSONS))
        self.turned.emit()

    def open_answers(self, session: AnswerSession, path: Path | None = None) -> None:
        """Show a hand-in, at its first open question. `path` is the course's file, if known."""
        self.close()
        self.course = session.sheet.course
        self.path = path
        self._sit(session)
        self.turned.emit()
        self.resume()

    def resume(self) -> None:
        """Go to a hand-in's first open question, or if it is not begun to its very first step."""
        assert self.session
        sheet = self.session.sheet
        self.course = sheet.course
        waiting = [task.lesson for task in sheet.questions if sheet.is_open(task)]
        is_begun = len(waiting) < len(sheet.questions)
        if self.is_reviewing or not (is_begun and waiting):
            self.go_to(next(iter(sheet.tasks.values())))
        else:
            self.go_to(sheet.first_step(waiting[0]))

    @property
    def is_reviewing(self) -> bool:
        """Whether a lecturer has opened a hand-in from the marks."""
        return self.purpose == Purpose.REVIEW

    def close(self) -> None:
        """Put the answers away. Ask about any that are unsaved before calling this."""
        self.leave_step()
        if self.purpose == Purpose.LESSONS and self.session and self.session.file.modified:
            self.session.save()
        if self.session:
            self.session.close()
        self.session = None

    def go_to(self, task: Task, keep_pad: bool = False) -> None:
        """Show a step with the work done at it; or else its set-up, or the pad that is there."""
        assert self.session
        self.session.save()
        answer = self.session.sheet.answers[task.key]
        found = attempt(self._window, "Setting up the step", lambda _: self._pad_at(task, answer))
        if not found:
            return
        if not self.task:
            self._own_page = self._document.page
        self.task = task
        is_untouched = found.value is task.pad
        self._document.enter_lesson(
            task.key, self.pad if keep_pad and is_untouched else found.value
        )
        self._pages.show_page(task.page)
        self._pages.reset_views()
        self.turned.emit()

    def leave_step(self) -> None:
        """Show the user's own pad again."""
        self._document.leave_lesson()

    def give(self, given: str | Pad | None) -> None:
        """Record the answer to the step that is shown, or with None take it back."""
        assert self.session and self.task
        key = self.task.key
        if given != self.answer.given or self.answer.old_wording:
            self.session.change(lambda sheet: sheet.with_answer(key, given=given))
            self._hide_spoilers()
            self.changed.emit()
            self.answered.emit()

    def note_wrong(self, given: str) -> None:
        """Record a wrong try at the step that is shown."""
        assert self.session and self.task
        key = self.task.key
        wrong = (*self.answer.wrong, given)
        self.session.change(lambda sheet: sheet.with_answer(key, wrong=wrong))

    def put_set_up_back(self) -> None:
        """Replace the work at this step by the step's own set-up. It can be undone."""
        if task := self.task:
            self._document.edit(SET_UP, lambda _: task.pad)

    def _sit(self, session: AnswerSession) -> None:
        self.session = session
        session.changed.connect(self.changed)
        session.joined.connect(self._show_joined)

    def _show_joined(self, keys: set[str]) -> None:
        """The next edit of a stale step would replace another window's work, with no warning."""
        if self.task and self.task.key in keys:
            self.go_to(self.task)

    def _progress_in(self, course: Course) -> SheetFile:
        folder = lessons_folder()
        path = progress_path(folder, course)
        try:
            return open_progress(folder, course)
        except ReadError as error:
            where = set_aside(path)
            text = f"Your answers could not be read: {error}.\n\nThey are kept in {where}."
            dialogs.warn(self._window, text)
            return SheetFile(path, sheet_of(course, ""), "", is_saved=True)

    def _pad_at(self, task: Task, answer: Answer) -> Pad:
        set_up = task.pad
        reached = answer.given if isinstance(answer.given, Pad) else None
        if not self.is_reviewing:
            return answer.work or reached or set_up
        # A lecturer sees what was judged.
        theirs = reached or answer.work
        if theirs and task.step.goal:
            with suppress(ValueError):
                return with_changes(set_up, theirs, task.step.change)
        return set_up

    def _follow_document(self) -> None:
        if not self.task:
            return
        if self._document.lesson is None:
            self.task = None
            self._hide_spoilers()
            self._pages.show_page(self._own_page)
            self._pages.reset_views()
            self.turned.emit()
            return
        self._hide_spoilers()
        self._keep_work(self.task)
        self.changed.emit()

    def _keep_work(self, task: Task) -> None:
        assert self.session
        work = None if self.pad in (task.pad, self.answer.given) else self.pad
        if work and not can_be_kept(work):
            self._pages.say(TOO_LARGE_TO_KEEP)
        elif work != self.answer.work:
            self.session.change(lambda sheet: sheet.with_answer(task.key, work=work))

    def _hide_spoilers(self) -> None:
        """This runs before the pages next paint, so no answer is ever seen."""
        self.hidden = []
        if self.session and self.task and not self.is_reviewing:
            self.hidden = given_away(self.session.sheet, self.task, self.pad)
        spoilers: dict[str, Spoiler] = defaultdict(lambda: Spoiler.NOTHING)
        for task in self.hidden:
            topic = MEASURES[task.step.measure].topic
            spoiler = Spoiler.OUTCOME | Spoiler.WEIGHTS if topic.in_weights else Spoiler.OUTCOME
            for page in self._pages.names if task is self.task else topic.pages:
                spoilers[page] |= spoiler
        if self.task and self.task.step.guess and self.answer.given is None:
            # A guess of the author's own has no measure to say what would give it away.
            spoilers[self.task.page] |= Spoiler.OUTCOME
        self._pages.hide_spoilers(self, spoilers)
