"""The drop-down list of a course's lessons, under their chapters and with how each has gone."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from hebbpad.app.teaching.answers.sheet import AnswerSheet
from hebbpad.app.teaching.answers.tries import score_of
from hebbpad.app.teaching.course.course import Course
from hebbpad.app.teaching.course.steps import Lesson
from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.theme import colors
from hebbpad.app.widgets.controls.fields import Choice

# The title of the chapter that an entry opens. A screen reader says it after the entry's own.
CHAPTER_ROLE = Qt.ItemDataRole.AccessibleDescriptionRole
_MOST_ROWS = 30
_PADDING = 4

_Index = QModelIndex | QPersistentModelIndex


class LessonList(Choice):
    """Has one entry for each lesson, whose value is the lesson's name."""

    def __init__(self) -> None:
        super().__init__("Lesson", ())
        self._course: Course | None = None
        self._titles: dict[str, str] = {}
        self.setMaxVisibleItems(_MOST_ROWS)
        self.setItemDelegate(_ChapterDelegate(self))

    def show_lessons(self, course: Course, sheet: AnswerSheet | None) -> None:
        """List the lessons, and keep the one that is chosen if it is still among them."""
        titles = {
            lesson.name: f"{number}. {lesson.title}{_mark(sheet, lesson) if sheet else ''}"
            for number, lesson in enumerate(course.lessons, 1)
        }
        if course is self._course and titles == self._titles:
            return
        self._course = course
        self._titles = titles
        chosen = self.currentData()
        self.set_options(titles)
        self.show_value(chosen if chosen in titles else next(iter(titles)))
        chapter = ""
        for index, lesson in enumerate(course.lessons):
            if lesson.chapter != chapter:
                self.setItemData(index, lesson.chapter, CHAPTER_ROLE)
            chapter = lesson.chapter


def _mark(sheet: AnswerSheet, lesson: Lesson) -> str:
    score = score_of(sheet, lesson)
    if score is None:
        answers = (sheet.answers[task.key] for task in sheet.steps_of(lesson))
        is_begun = any(answer.given is not None or answer.wrong for answer in answers)
        return " (begun)" if is_begun else ""
    if sheet.course.homework:
        # A tick would be taken to mean that the answers are right.
        return " (answered)"
    return " ✓" if score.right == score.counted else f" ({score.right}/{score.counted} right)"


@guarded
class _ChapterDelegate(QStyledItemDelegate):
    """Draws a chapter's title above its first lesson, so that the title is no entry to choose."""

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        size = super().sizeHint(option, index) + QSize(0, _PADDING)
        if index.data(CHAPTER_ROLE):
            size.setHeight(2 * size.height())
        return size

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        entry = QStyleOptionViewItem(option)
        if chapter := index.data(CHAPTER_ROLE):
            half = option.rect.height() // 2
            entry.rect = option.rect.adjusted(0, half, 0, 0)
            font = QFont(option.font)
            font.setBold(True)
            painter.save()
            painter.setFont(font)
            painter.setPen(QColor(colors().accent))
            heading = option.rect.adjusted(_PADDING, 0, 0, -half)
            painter.drawText(heading, Qt.AlignmentFlag.AlignBottom, chapter)
            painter.restore()
        super().paint(painter, entry, index)
