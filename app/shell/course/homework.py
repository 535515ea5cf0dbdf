"""A student's hand-in as a document: starting, opening, correcting, saving and closing it."""

import re
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from hebbpad.app.shell.course.answer_session import AnswerSession, Purpose
from hebbpad.app.shell.course.controller import CourseController, lessons_folder
from hebbpad.app.shell.recovery import RecoveryFile
from hebbpad.app.state.choosers import ask_open_paths, ask_save_path
from hebbpad.app.state.jobs import Job
from hebbpad.app.state.modal import attempt
from hebbpad.app.teaching.answers import reports
from hebbpad.app.teaching.answers.handin import HandIn, parse_hand_in, read_hand_in
from hebbpad.app.teaching.answers.old_handin import OldHandIn
from hebbpad.app.teaching.answers.progress import old_homework, remove_old_work
from hebbpad.app.teaching.answers.sheet import AnswerSheet
from hebbpad.app.teaching.answers.sheet_file import ConflictError, SheetFile
from hebbpad.app.teaching.course.course import Course, read_course
from hebbpad.app.teaching.setups.variants import plain_id
from hebbpad.app.widgets.controls import dialogs
from hebbpad.core.display.text.sentences import quoted
from hebbpad.core.files.atomic import real_path
from hebbpad.core.files.formats import COURSE_SUFFIX, HAND_IN_SUFFIX
from hebbpad.core.files.padfile import fingerprint
from hebbpad.core.files.source import ReadError, blamed_on, read_bytes

LONGEST_ID = 80

_FORMATS = {HAND_IN_SUFFIX[1:]: "Hand-in"}
_UPDATE = "&Update My Hand-In"
_SAVE_AS = "Save &As…"


class Homework:
    """What the student can do with a hand-in. Each method asks whatever it needs to."""

    def __init__(self, window: QWidget, controller: CourseController) -> None:
        self._window = window
        self._controller = controller

    @property
    def session(self) -> AnswerSession | None:
        """The hand-in that is being answered, if any."""
        return self._controller.session if self._controller.purpose == Purpose.HOMEWORK else None

    # Starting and opening

    def start(self, typed_id: str) -> None:
        """Begin a hand-in for the open homework, in a file of the student's choice."""
        course = self._controller.course
        student = plain_id(typed_id)
        if not student:
            dialogs.warn(self._window, "Type your student ID first. It chooses your questions.")
            return
        text = f"Is your ID {quoted(student)}?\n\nYour questions and marks depend on it."
        if not dialogs.confirm(self._window, text, "&Yes, That Is My ID", "&No"):
            return
        stem = re.sub(r"[^\w -]", "_", f"{course.title[:40]} {student}")
        while path := ask_save_path(
            self._window, "Where to Keep Your Hand-In", stem, _FORMATS, adding=True
        ):
            if not path.exists():
                self._create(real_path(path), course, student)
                return
            if self._carry_on_in(real_path(path), student):
                return

    def choose_hand_in(self) -> None:
        """Ask for a hand-in, and open it."""
        for path in ask_open_paths(self._window, "Open Your Hand-In", "Hand-ins", [HAND_IN_SUFFIX]):
            self.open(path)

    def open(self, path: Path) -> None:
        """Open a hand-in. If a corrected copy of its homework is open, offer that."""
        if not self.may_leave():
            return
        file = self._read(real_path(path))
        if not file:
            return
        waiting = self._controller.course if self._controller.session is None else None
        self._take_up(file)
        if waiting and reports.may_be_correction(file.sheet, waiting):
            self.offer_correction(waiting, "&Keep It as It Is")

    def offer_correction(self, course: Course, refusal: str) -> str:
        """Ask whether `course` corrects the open hand-in's homework, and if so take it in.

        It gives the label of the button that was chosen, which may be `refusal`.
        """
        session = self.session
        assert session
        revised = self._revised(session.sheet, course, session.sheet.student)
        if revised is None or reports.is_same_homework(session.sheet, revised):
            return ""
        text = reports.correction_question(session.sheet, revised)
        choice = dialogs.choose(self._window, text, _UPDATE, refusal)
        if choice == _UPDATE:
            self._revise(session, course, session.sheet.student)
        return choice

    def correct_id(self) -> None:
        """Change a mistyped ID, after saying which answers were for the old one's questions."""
        session = self.session
        if not session:
            return
        sheet = session.sheet
        typed = dialogs.ask_text(self._window, "Correct My ID", "Your student ID", sheet.student)
        student = plain_id(typed)[:LONGEST_ID]
        if student in ("", sheet.student):
            return
        revised = self._revised(sheet, sheet.course, student)
        if revised and dialogs.confirm(
            self._window, reports.new_id_question(sheet, revised), "C&hange My ID"
        ):
            self._revise(session, sheet.course, student)

    # Saving and closing

    def save(self) -> bool:
        """Save now. If that fails, offer another file, or to overrule another window."""
        session = self.session
        if not session or session.save():
            return True
        text = f"{session.file.path.name} cannot be saved: {session.problem}."
        if isinstance(session.problem, ConflictError):
            text += " Replacing it would lose that change."
            choice = dialogs.choose(self._window, text, _SAVE_AS, "&Replace")
        else:
            choice = dialogs.choose(self._window, text, _SAVE_AS, "&Try Again")
        if choice == "&Replace":
            return session.save(overrule=True) or self.save()
        if choice == "&Try Again":
            return self.save()
        return choice == _SAVE_AS and self.save_as()

    def save_as(self) -> bool:
        """Keep the hand-in in another file from now on."""
        session = self.session
        assert session
        path = ask_save_path(self._window, "Save Your Hand-In As", session.file.path.stem, _FORMATS)
        if path is None:
            return False
        if not session.save_as(real_path(path)):
            dialogs.warn(self._window, f"Saving failed.\n\n{session.problem}")
        return session.problem is None

    def may_leave(self) -> bool:
        """Whether the answers are saved or the student lets them go, after asking if need be."""
        session = self.session
        if not session or session.save():
            return True
        if not session.file.modified:
            return True
        text = f"Your latest answers are not in {session.file.path.name}: {session.problem}."
        choice = dialogs.choose(self._window, text, _SAVE_AS, "&Discard Them")
        return self.save_as() if choice == _SAVE_AS else choice == "&Discard Them"

    def close(self) -> None:
        """Put the hand-in away, so that the next student at this computer starts their own."""
        if self._controller.course.homework and self.may_leave():
            self._controller.open_course(self._controller.course, self._controller.path)

    def hand_in(self) -> None:
        """Say what is left to answer, and which file to send."""
        session = self.session
        if not session or not self.save():
            return
        sheet = session.sheet
        found = attempt(
            self._window,
            "Checking your answers",
            lambda job: reports.left_to_do(sheet, job.progress),
        )
        if not found:
            return
        path = session.file.path
        text = f"{found.value}\n\nSend your lecturer this one file:\n{path}"
        choice = dialogs.choose(
            self._window, text, "&Show the File", "C&lose My Hand-In", "Keep Working"
        )
        if choice == "&Show the File":
            QDesktopServices.openUrl(QUrl.fromLocalFile(path.parent))
        elif choice == "C&lose My Hand-In":
            self.close()

    # Recovery

    def offer(self, copy: RecoveryFile) -> SheetFile | None:
        """Ask about answers that a killed window could not save. Gives them if they are wanted."""
        try:
            hand_in = read_hand_in(copy.path)
            if not isinstance(hand_in, HandIn) or not copy.origin:
                raise ReadError("it is incomplete")
            sheet = hand_in.own_sheet()
        except ValueError as error:
            copy.put_away(self._window, error)
            return None
        text = (
            f"Hebbpad ended with answers of {quoted(sheet.student)} to "
            f"{quoted(sheet.course.title)} that could not be saved in {copy.origin.path.name}."
        )
        if copy.is_wanted(self._window, text):
            return SheetFile(copy.origin.path, sheet, copy.origin.fingerprint, is_saved=False)
        return None

    def restore(self, file: SheetFile, copy: RecoveryFile) -> None:
        """Carry on with answers from a recovery copy, which goes once they are saved."""
        self._controller.open_answers(AnswerSession(self._window, file, Purpose.HOMEWORK, copy))

    def _create(self, path: Path, course: Course, student: str) -> None:
        def work(job: Job) -> SheetFile:
            old = old_homework(lessons_folder(), course, student)
            file = SheetFile(path, old.sheet, "", is_saved=False)
            file.save()
            remove_old_work(old)
            return file

        if made := attempt(self._window, "Starting your hand-in", work):
            self._take_up(made.value)

    def _carry_on_in(self, path: Path, student: str) -> bool:
        """An existing file is never replaced. Say whether it is the student's, and was opened."""
        course = self._controller.course
        try:
            hand_in = read_hand_in(path)
            is_theirs = hand_in.student == student and hand_in.title == course.title
        except ReadError:
            is_theirs = False
        if not is_theirs:
            text = f"{path.name} exists, and is not your hand-in for this homework. Use a new name."
            dialogs.warn(self._window, text)
            return False
        course_path = self._controller.path
        if not (file := self._read(path)):
            return False
        self._take_up(file)
        if self.offer_correction(course, "It Is Another &Homework") in ("", _UPDATE):
            return True
        self._controller.open_course(course, course_path)
        return False

    def _take_up(self, file: SheetFile) -> None:
        self._controller.open_answers(AnswerSession(self._window, file, Purpose.HOMEWORK))

    def _read(self, path: Path) -> SheetFile | None:
        def work(job: Job) -> SheetFile | tuple[OldHandIn, str]:
            with blamed_on(path.name):
                data = read_bytes(path)
                hand_in = parse_hand_in(data)
                if isinstance(hand_in, OldHandIn):
                    return hand_in, fingerprint(data)
                sheet = hand_in.own_sheet()
            return SheetFile(path, sheet, fingerprint(data), is_saved=True, saves=hand_in.saves)

        read = attempt(self._window, "Opening", work)
        if not read:
            return None
        if isinstance(read.value, SheetFile):
            return read.value
        old_hand_in, as_read = read.value
        sheet = self._old_sheet(old_hand_in, path)
        return SheetFile(path, sheet, as_read, is_saved=True) if sheet else None

    def _old_sheet(self, hand_in: OldHandIn, path: Path) -> AnswerSheet | None:
        """A hand-in of format 1 has no homework inside it, so the student is asked for that."""
        if self._controller.course.homework and hand_in.is_for(self._controller.course):
            return hand_in.sheet_for(self._controller.course)
        text = (
            f"An older Hebbpad saved {path.name}, with the answers but not the questions. "
            f"Choose the file of the homework {quoted(hand_in.title)} next."
        )
        if not dialogs.confirm(self._window, text, "&Choose the Homework…"):
            return None

        def work(job: Job) -> AnswerSheet:
            course = read_course(paths[0])
            if not course.homework or not hand_in.is_for(course):
                raise ReadError(f"{path.name} answers another homework, or another version of it")
            return hand_in.sheet_for(course)

        paths: Sequence[Path] = ask_open_paths(
            self._window, "Open the Homework", "Courses", [COURSE_SUFFIX]
        )
        read = attempt(self._window, "Opening", work) if paths else None
        return read.value if read else None

    def _revised(self, sheet: AnswerSheet, course: Course, student: str) -> AnswerSheet | None:
        found = attempt(
            self._window, "Comparing the questions", lambda _: sheet.revised(course, student)
        )
        return found.value if found else None

    def _revise(self, session: AnswerSession, course: Course, student: str) -> None:
        # Another window's answers are taken in first, while they still fit the questions.
        session.save()
        self._controller.leave_step()
        session.change(lambda sheet: sheet.revised(course, student))
        self._controller.resume()
