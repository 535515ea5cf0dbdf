"""The marks of a class as a table, in which written answers get their points."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QWidget

from hebbpad.app.shell.course.marks_table import MarksTable
from hebbpad.app.state.choosers import ask_folder, ask_open_paths, export
from hebbpad.app.state.jobs import Job
from hebbpad.app.state.modal import attempt
from hebbpad.app.teaching.course.course import read_course
from hebbpad.app.teaching.marking.feedback import check_feedback_folder, write_feedback
from hebbpad.app.teaching.marking.gradebook import read_gradebook
from hebbpad.app.teaching.marking.marks import Marks, mark_class
from hebbpad.app.widgets.base.layout import GAP, STRETCH, column, row
from hebbpad.app.widgets.base.text import RichText, label
from hebbpad.app.widgets.base.theme import em
from hebbpad.app.widgets.controls import dialogs
from hebbpad.app.widgets.controls.buttons import button
from hebbpad.core.base.numbers import counted
from hebbpad.core.files.atomic import real_path
from hebbpad.core.files.formats import TABLE_FORMATS


class MarksWindow(QDialog):
    """Emits `opened(sheet, course_path)` for a hand-in that the lecturer wants to look at.

    The file of marks is the one record. It is read before each use, since points may have been
    typed into it in a spreadsheet, and written after each change.
    """

    opened = Signal(object, object)

    def __init__(self, window: QWidget, course: Path, source: Path, output: Path) -> None:
        super().__init__(window)
        self.setWindowTitle(f"{output.name} – Hebbpad")
        self._course = course
        self._source = source
        self._output = output
        self._written = [output]
        # As Hebbpad has judged them, with nothing that the lecturer has typed.
        self._judged: Marks | None = None
        self._summary = label(wrap=True)
        self.table = MarksTable()
        self.table.points_typed.connect(self._give_points, Qt.ConnectionType.QueuedConnection)
        self.table.chosen.connect(self._open)
        self.table.moved.connect(self._show_details)
        self._details = RichText("Details")
        self._details.setFixedHeight(em(self, 6))
        self._open_button = button(self._open, "Open hand-in")
        buttons = row(
            self._open_button,
            button(self.mark, "Mark again"),
            STRETCH,
            button(self._write_gradebook, "Gradebook…", name="Gradebook"),
            button(self._write_feedback, "Feedback…", name="Feedback"),
            gap=GAP,
        )
        layout = column(self._summary, (self.table, 1), self._details, buttons, gap=GAP)
        layout.setContentsMargins(GAP, GAP, GAP, GAP)
        self.setLayout(layout)
        self.resize(window.size() * 0.85)

    def mark(self) -> bool:
        """Mark the hand-ins as they are now, against the course's file as it is now."""

        def work(job: Job) -> Marks:
            return mark_class(read_course(self._course), self._source, self._written, job.progress)

        judged = attempt(self._dialog_parent, "Marking", work)
        if judged:
            self._judged = judged.value
        return bool(judged) and self._update_file(lambda marks: marks)

    @property
    def _dialog_parent(self) -> QWidget:
        return self if self.isVisible() else self.parentWidget() or self

    def _update_file(self, change: Callable[[Marks], Marks]) -> bool:
        judged = self._judged
        assert judged

        def work(job: Job) -> Marks:
            marks = change(judged.with_typed(self._output))
            marks.write(self._output, job.progress)
            return marks

        saved = attempt(self._dialog_parent, "Saving the marks", work)
        if saved:
            self.table.show_marks(saved.value)
            self._summary.setText(f"{saved.value.summary()} Saved in {self._output.name}.")
            self._show_details()
        return bool(saved)

    def _give_points(self, index: int, key: str, points: str) -> None:
        if self._update_file(lambda marks: marks.with_points(index, key, points)):
            self.table.move_down_from(index)

    def _show_details(self) -> None:
        marked = self.table.current_row
        self._open_button.setEnabled(bool(marked and marked.sheet))
        self._details.setPlainText(self.table.current_details)

    def _open(self) -> None:
        marked = self.table.current_row
        if marked and marked.sheet:
            self.opened.emit(marked.sheet, self._course)
            self.hide()

    def _write_gradebook(self) -> None:
        suffixes = [f".{suffix}" for suffix in TABLE_FORMATS]
        lists = ask_open_paths(self, "The Gradebook's Own Exported Table", "Tables", suffixes)
        if not lists:
            return
        self._written.append(lists[0])
        if not self.mark():
            return
        marks = self.table.marks
        read = attempt(self, "Reading the class list", lambda _: read_gradebook(lists[0], marks))
        if not read:
            return

        def write(path: Path, job: Job) -> None:
            if real_path(path) in (real_path(lists[0]), real_path(self._output)):
                raise ValueError(f"{path.name} is the class list or the marks: give another name")
            read.value.write(path, job.progress)

        if path := export(
            self, "Save the Gradebook", f"{lists[0].stem} marked", TABLE_FORMATS, write
        ):
            self._written.append(path)
            dialogs.inform(self, "\n\n".join([f"Wrote {path.name}.", *read.value.report()]))

    def _write_feedback(self) -> None:
        folders = ask_folder(self, "A Folder for the Feedback")
        if not folders or not attempt(
            self, "Writing", lambda _: check_feedback_folder(folders[0], self._source)
        ):
            return
        self._written.append(folders[0])
        if not self.mark():
            return
        marks = self.table.marks
        count = attempt(
            self, "Writing", lambda job: write_feedback(marks, folders[0], job.progress)
        )
        if count:
            dialogs.inform(self, f"Wrote {counted(count.value, 'feedback sheet')} to {folders[0]}.")
