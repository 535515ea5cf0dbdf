"""The marks of a class as a table, in which the lecturer types points and comments."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QWidget

from hebbpad.app.shell.course.marks_table import MarksTable
from hebbpad.app.state.choosers import ask_folder, ask_open_paths, ask_save_path, export
from hebbpad.app.state.jobs import Job
from hebbpad.app.state.modal import attempt
from hebbpad.app.teaching.course.course import read_course
from hebbpad.app.teaching.marking.feedback import (
    check_feedback_path,
    feedback_report,
    write_feedback,
)
from hebbpad.app.teaching.marking.gradebook import (
    UPLOAD_FORMATS,
    Gradebook,
    OtherMaximumError,
    Upload,
    read_gradebook,
)
from hebbpad.app.teaching.marking.marks import Marks, mark_class
from hebbpad.app.teaching.marking.typed import COMMENT_COLUMN
from hebbpad.app.widgets.base.layout import GAP, STRETCH, column, row
from hebbpad.app.widgets.base.text import RichText, label, sentence
from hebbpad.app.widgets.base.theme import em
from hebbpad.app.widgets.controls import dialogs
from hebbpad.app.widgets.controls.buttons import button
from hebbpad.core.files.atomic import real_path
from hebbpad.core.files.formats import TABLE_FORMATS

_MOST_WARNINGS = 3
_ZIP = "A &Zip…"
_FOLDER = "A &Folder…"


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
        # Once one has been given, the submitters are checked against it.
        self._class_list: Path | None = None
        self._unsaved: list[tuple[int, str, str]] = []
        self._summary = label(wrap=True)
        self._warnings = label(role="problem", wrap=True)
        self.table = MarksTable()
        self.table.typed.connect(self._keep_typed, Qt.ConnectionType.QueuedConnection)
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
        layout = column(
            self._summary, self._warnings, (self.table, 1), self._details, buttons, gap=GAP
        )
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
            if self._class_list and self._class_list.exists():
                marks = read_gradebook(self._class_list, marks).marks
            marks.write(self._output, job.progress)
            return marks

        saved = attempt(self._dialog_parent, "Saving the marks", work, keeps_keys=True)
        if saved:
            self.table.show_marks(saved.value)
            self._summary.setText(
                f"{saved.value.summary()} Saved in {self._output.name}. "
                "Type over a mark to overrule it."
            )
            self._show_warnings(saved.value.warnings())
            self._show_details()
        return bool(saved)

    def _keep_typed(self, index: int, column_title: str, text: str) -> None:
        """Cells that are typed during a save wait for it, or two saves would undo each other."""
        self._unsaved.append((index, column_title, text))
        if len(self._unsaved) > 1:
            return
        while self._unsaved:
            try:
                self._save_cell(*self._unsaved[0])
            finally:
                self._unsaved.pop(0)

    def _save_cell(self, index: int, column_title: str, text: str) -> None:
        def change(marks: Marks) -> Marks:
            if column_title == COMMENT_COLUMN:
                return marks.with_comment(index, text)
            return marks.with_points(index, column_title, text)

        if not self._update_file(change):
            self.table.go_to(index, column_title)

    def _show_warnings(self, lines: list[str]) -> None:
        shown = lines[:_MOST_WARNINGS]
        if more := len(lines) - len(shown):
            shown.append(f"The notes have {more:,} more.")
        self._warnings.setText("\n".join(shown))
        self._warnings.setVisible(bool(lines))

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
        self._class_list = None
        if not self.mark():
            return
        marks = self.table.marks

        def read(job: Job) -> tuple[Gradebook, list[str]]:
            gradebook = read_gradebook(lists[0], marks)
            return gradebook, [*gradebook.marks.warnings(), *gradebook.report()]

        found = attempt(self, "Reading the class list", read)
        if not found:
            return
        gradebook, report = found.value
        self._class_list = lists[0]
        upload = self._upload_of(gradebook) if self._update_file(lambda marks: marks) else None
        if not upload:
            return

        def write(path: Path, job: Job) -> None:
            if real_path(path) in (real_path(lists[0]), real_path(self._output)):
                raise ValueError(f"{path.name} is the class list or the marks: give another name")
            upload.write(path, job.progress)

        stem = f"{self._course.stem} upload"
        if path := export(self, "Save the Marks to Upload", stem, UPLOAD_FORMATS, write):
            self._written.append(path)
            dialogs.inform(self, "\n\n".join([f"Wrote {path.name}.", *upload.report, *report]))

    def _upload_of(self, gradebook: Gradebook) -> Upload | None:
        try:
            return gradebook.upload()
        except OtherMaximumError as error:
            scales = dialogs.confirm(self, sentence(error), "&Scale the Marks")
            return gradebook.upload(scale=True) if scales else None
        except ValueError as error:
            dialogs.warn(self, sentence(error))
            return None

    def _write_feedback(self) -> None:
        path = self._ask_feedback_path()
        if not path or not attempt(
            self, "Writing", lambda _: check_feedback_path(path, self._source)
        ):
            return
        self._written.append(path)
        if not self.mark():
            return
        marks = self.table.marks
        count = attempt(self, "Writing", lambda job: write_feedback(marks, path, job.progress))
        if count:
            report = feedback_report(marks, path, count.value)
            dialogs.inform(self, "\n\n".join([report, *marks.warnings()]))

    def _ask_feedback_path(self) -> Path | None:
        """A zip is offered only for hand-ins that came from Moodle or Canvas."""
        choice = _FOLDER
        if any(marked.submitter for marked in self.table.marks.rows):
            text = "Write the feedback as a zip, for Moodle or Canvas to return, or into a folder?"
            choice = dialogs.choose(self, text, _ZIP, _FOLDER)
        if choice == _ZIP:
            stem = f"{self._course.stem} feedback"
            return ask_save_path(self, "Save the Feedback", stem, {"zip": "Zip file"})
        folders = ask_folder(self, "A Folder for the Feedback") if choice == _FOLDER else []
        return folders[0] if folders else None
