"""The Course menu. The panel, and all that it needs, is loaded when it is first asked for."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu, QWidget

from hebbpad.app.shell.page_stack import PageStack
from hebbpad.app.shell.storage import Storage
from hebbpad.app.state.choosers import ask_open_paths
from hebbpad.app.state.memory_controller import MemoryController
from hebbpad.app.widgets.controls import dialogs
from hebbpad.app.widgets.controls.commands import command
from hebbpad.core.files.formats import COURSE_SUFFIX

if TYPE_CHECKING:
    from hebbpad.app.shell.course.parts import CourseParts


class Courses(QObject):
    """Emits `built(panel)` once, `shown(bool)` for the panel, and `changed()` for the title."""

    built = Signal(object)
    shown = Signal(bool)
    changed = Signal()

    def __init__(
        self,
        window: QWidget,
        storage: Storage,
        memory_controller: MemoryController,
        pages: PageStack,
    ) -> None:
        super().__init__(window)
        self._window = window
        self._storage = storage
        self._memory_controller = memory_controller
        self._pages = pages
        self._parts: CourseParts | None = None
        self.menu = QMenu("C&ourse", window)
        self._add_commands(self.menu)
        self._offer_commands()

    @property
    def parts(self) -> "CourseParts":
        """The controller, the panel and the hand-in, built when they are first needed."""
        if self._parts is None:
            from hebbpad.app.shell.course.parts import CourseParts

            self._parts = CourseParts(self._window, self._memory_controller, self._pages)
            self._parts.panel.offer(self._in_panel)
            self._parts.controller.turned.connect(self._offer_commands)
            self._parts.controller.changed.connect(self.changed)
            self.built.emit(self._parts.panel)
            self._parts.panel.hide()
        return self._parts

    @property
    def hand_in_path(self) -> Path | None:
        """The file of the hand-in that is being answered, if there is one."""
        session = self._parts.homework.session if self._parts else None
        return session.file.path if session else None

    @property
    def whose(self) -> str:
        """The homework and the student's ID, for the window's title. Empty outside a homework."""
        session = self._parts.controller.session if self._parts else None
        if not session or not session.sheet.course.homework:
            return ""
        return f"{session.sheet.course.title}, ID {session.sheet.student}"

    def show(self, shown: bool) -> None:
        """Show or hide the panel. At first it has the lessons that were open last."""
        if shown:
            self.parts.fill_if_empty()
        self._show_panel(shown)

    def open_course(self, path: Path | None) -> None:
        """Open a course's file, or with None the built-in lessons."""
        self.parts.open_course(path)
        self.show(True)

    def open_hand_in(self, path: Path) -> None:
        """Open a student's hand-in, to carry on with it."""
        self.parts.homework.open(path)
        self.show(True)

    def save(self) -> None:
        """Save what is on the pages: a hand-in, a copy of a lesson's pad, or the user's own."""
        if self._shows_homework:
            self.parts.homework.save()
        elif self._may_copy_pad():
            self._storage.save()

    def save_as(self) -> None:
        """Like `save`, in another file."""
        if self._shows_homework:
            self.parts.homework.save_as()
        elif self._may_copy_pad():
            self._storage.save_as()

    def may_leave(self) -> bool:
        """Whether no answer would be lost by closing the window, after asking if need be."""
        return self._parts is None or self._parts.homework.may_leave()

    def close(self) -> None:
        """Save the progress in lessons, and stop."""
        if self._parts:
            self._parts.controller.close()

    def _add_commands(self, menu: QMenu) -> None:
        tip = "Show or hide the lessons"
        self.toggle = command(
            menu, "&Lessons", lambda: self.show(self.toggle.isChecked()), "F1", tip
        )
        self.toggle.setCheckable(True)
        command(
            self._window,
            "Set Up Lesson",
            lambda: self._shown_parts().panel.set_up(),
            "Shift+F1",
        )
        leave_lesson = self._storage.document.leave_lesson
        self.leave = command(menu, "&Back to My Work", leave_lesson, tip="Leave the lesson")
        menu.addSeparator()
        self._afresh = command(
            menu, "Start Lesson A&fresh", lambda: self._shown_parts().panel.start_afresh()
        )
        for_everyone = [
            command(self._window, "&Open Course…", self._choose_course),
            command(menu, "Built-&In Lessons", partial(self.open_course, None)),
            command(menu, "Print &Worksheet…", partial(self._print, with_key=False)),
        ]
        self._for_students = [
            command(menu, "&Hand In…", lambda: self.parts.homework.hand_in()),
            command(menu, "Correct My I&D…", lambda: self.parts.homework.correct_id()),
            command(menu, "&Close My Hand-In", lambda: self.parts.homework.close()),
        ]
        self._in_panel = [self._afresh, *for_everyone, *self._for_students]
        menu.addSeparator()
        self._key = command(menu, "Print Worksheet with &Key…", partial(self._print, with_key=True))
        self._for_lecturers = [
            command(menu, "&Add This as a Lesson…", self._add_lesson),
            command(menu, "&Publish Homework…", self._publish),
            command(menu, "&Mark Hand-Ins…", lambda: self.parts.mark()),
        ]

    def _offer_commands(self) -> None:
        """An action that is not visible cannot be triggered either."""
        is_answering = self.hand_in_path is not None
        for action in self._for_students:
            action.setVisible(is_answering)
        for action in self._for_lecturers:
            action.setVisible(not is_answering)
        controller = self._parts.controller if self._parts else None
        is_homework = bool(controller and controller.course.homework)
        self._afresh.setVisible(not is_homework)
        # A homework's first screen is the student's too. Only a lecturer reviews a hand-in.
        self._key.setVisible(not is_homework or bool(controller and controller.is_reviewing))
        if controller and controller.task:
            self._show_panel(True)
        self.changed.emit()

    def _show_panel(self, shown: bool) -> None:
        panel = self.parts.panel
        self.toggle.setChecked(shown)
        if shown == panel.isHidden():
            self.shown.emit(shown)
            panel.setVisible(shown)
            if shown and not self.parts.controller.task:
                panel.take_focus()

    def _shown_parts(self) -> "CourseParts":
        self.show(True)
        return self.parts

    @property
    def _shows_homework(self) -> bool:
        return self.hand_in_path is not None and self._storage.document.lesson is not None

    def _may_copy_pad(self) -> bool:
        if self._parts and self._parts.controller.hidden:
            text = "A copy of this pad would show what is hidden, so answer the question first."
            dialogs.warn(self._window, text)
            return False
        return True

    def _choose_course(self) -> None:
        for path in ask_open_paths(self._window, "Open Course", "Courses", [COURSE_SUFFIX]):
            self.open_course(path)

    def _print(self, with_key: bool) -> None:
        from hebbpad.app.shell.course.lecturer import print_worksheet

        parts = self._shown_parts()
        print_worksheet(parts.controller, parts.panel, self._pages, with_key)

    def _publish(self) -> None:
        from hebbpad.app.shell.course.lecturer import publish

        publish(self._window, self.parts.controller)

    def _add_lesson(self) -> None:
        from hebbpad.app.shell.course.lecturer import add_as_lesson

        if self._may_copy_pad():
            add_as_lesson(self._window, self._storage.document, self._pages)
