"""The table in the window of marks. It has the same cells as the file."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFont, QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QStyledItemDelegate, QTableView

from hebbpad.app.teaching.answers.sheet import AnswerSheet
from hebbpad.app.teaching.course.wording import points_text
from hebbpad.app.teaching.marking.marker import Marked
from hebbpad.app.teaching.marking.marks import Marks
from hebbpad.app.teaching.marking.overruling import own_mark_text
from hebbpad.app.teaching.marking.row_record import RECORD_COLUMN
from hebbpad.app.teaching.marking.typed import ANSWER_SUFFIX, COMMENT_COLUMN, NOTES_COLUMN
from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.items import Index, Role
from hebbpad.app.widgets.base.theme import colors, em
from hebbpad.core.display.views.chart import Table

_WIDEST_EMS = 14


@guarded
class _Model(QAbstractTableModel):
    typed = Signal(object, object, object)

    marks: Marks | None = None
    table = Table((), ())

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.table.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        # The last column is Hebbpad's record, which nobody needs to read.
        return len(self.table.columns) - (RECORD_COLUMN in self.table.columns)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        if role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal:
            return self.table.columns[section]
        return None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        value = self.table.rows[index.row()][index.column()]
        if role in (Role.DisplayRole, Role.EditRole):
            return " ".join(str(value).split())
        marked, title = self._place_of(index)
        if role == Role.BackgroundRole and title in marked.written:
            return QColor(colors().tint)
        if role == Role.ForegroundRole and title in marked.overruled:
            return QColor(colors().accent)
        if role == Role.FontRole and title in marked.overruled:
            font = QFont()
            font.setBold(True)
            font.setUnderline(True)
            return font
        if role == Role.TextAlignmentRole and not isinstance(value, str):
            return Qt.AlignmentFlag.AlignCenter
        return None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsEditable if self._is_editable(index) else flags

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if self._is_editable(index) and value != self.data(index):
            self.typed.emit(index.row(), self.table.columns[index.column()], str(value))
        return True

    def _place_of(self, index: Index) -> tuple[Marked, str]:
        assert self.marks
        return self.marks.rows[index.row()], self.table.columns[index.column()]

    def _is_editable(self, index: Index) -> bool:
        """Whether this is a hand-in's cell for a question's points, or for its comment."""
        if not self.marks or not index.isValid():
            return False
        marked, title = self._place_of(index)
        is_question = any(task.key == title for task in self.marks.questions)
        return not marked.problem and (is_question or title == COMMENT_COLUMN)


@guarded
class _Delegate(QStyledItemDelegate):
    """Emits `entered()` once Enter has ended an edit."""

    entered = Signal()

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        """Qt would end the edit later, when the next student's keys may already have come."""
        key = event.key() if isinstance(event, QKeyEvent) else None
        if event.type() != QEvent.Type.KeyPress or key not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            return super().eventFilter(editor, event)
        self.commitData.emit(editor)
        self.closeEditor.emit(editor, QStyledItemDelegate.EndEditHint.NoHint)
        self.entered.emit()
        return True


@guarded
class MarksTable(QTableView):
    """Emits `typed(row, column_title, text)`, `chosen()` for a row to open, and `moved()`."""

    typed = Signal(object, object, object)
    chosen = Signal()
    moved = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Marks")
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.horizontalHeader().setStretchLastSection(True)
        self._model = _Model(self)
        self._model.typed.connect(self.typed)
        self.setModel(self._model)
        delegate = _Delegate(self)
        delegate.entered.connect(self._move_down)
        self.setItemDelegate(delegate)
        self.selectionModel().currentChanged.connect(self.moved)
        self.doubleClicked.connect(self._choose)

    @property
    def marks(self) -> Marks:
        assert self._model.marks
        return self._model.marks

    @property
    def current_row(self) -> Marked | None:
        index = self.currentIndex()
        return self.marks.rows[index.row()] if index.isValid() else None

    @property
    def current_details(self) -> str:
        """In full, what the current cell has no room for: a question and its answer, or notes."""
        marked = self.current_row
        if not marked:
            return ""
        table = self._model.table
        cells = dict(zip(table.columns, table.rows[self.currentIndex().row()], strict=True))
        title = table.columns[self.currentIndex().column()]
        key = title.removesuffix(ANSWER_SUFFIX)
        if marked.sheet and key in marked.sheet.tasks:
            return _question_details(marked, marked.sheet, key)
        if title == COMMENT_COLUMN:
            return str(cells[title]) or "A comment goes into this student's feedback."
        return f"{marked.file}\n{cells[NOTES_COLUMN]}"

    def show_marks(self, marks: Marks) -> None:
        """Show these marks, and keep the cursor where it is."""
        model = self._model
        table = marks.table()
        is_same_shape = table.columns == model.table.columns and len(table.rows) == model.rowCount()
        if not is_same_shape:
            model.beginResetModel()
        model.marks = marks
        model.table = table
        if is_same_shape:
            self.resizeColumnToContents(table.columns.index("status"))
            self.viewport().update()
            return
        model.endResetModel()
        self._fit_columns()
        self.setCurrentIndex(model.index(0, 0))

    def go_to(self, row: int, column_title: str) -> None:
        """Put the cursor on one cell."""
        column = self._model.table.columns.index(column_title)
        self.setCurrentIndex(self._model.index(row, column))

    def _move_down(self) -> None:
        """Go on to the next student, as a spreadsheet would."""
        current = self.currentIndex()
        if current.row() + 1 < self._model.rowCount():
            self.setCurrentIndex(current.siblingAtRow(current.row() + 1))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            # Later, when the header has the new font too.
            QTimer.singleShot(0, self, self._fit_columns)

    def _fit_columns(self) -> None:
        self.resizeColumnsToContents()
        for col in range(self._model.columnCount()):
            self.setColumnWidth(col, min(self.columnWidth(col), em(self, _WIDEST_EMS)))

    def _choose(self, index: QModelIndex) -> None:
        if Qt.ItemFlag.ItemIsEditable not in index.flags():
            self.chosen.emit()


def _question_details(marked: Marked, sheet: AnswerSheet, key: str) -> str:
    answer = sheet.answers[key]
    lines = [f"{answer.question.wording} ({points_text(sheet.tasks[key].step.points)})"]
    if answer.old_wording:
        lines.append(f"In their copy it read: {answer.old_wording}")
    if key in marked.overruled:
        own_mark = own_mark_text(marked, key)
        lines.append(f"Overruled: Hebbpad gives {own_mark}. Empty the cell to go back to that.")
    if key in marked.written:
        lines += ["", marked.written[key]]
    elif isinstance(answer.given, str):
        lines.append(f"They gave: {answer.given}")
    lines.append(marked.reasons.get(key, ""))
    return "\n".join(lines).strip()
