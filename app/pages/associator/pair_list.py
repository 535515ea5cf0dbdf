"""The list of pairs: each input beside its target, and whether it brings that back."""

from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter
from PySide6.QtWidgets import QListView, QStyledItemDelegate, QStyleOptionViewItem

from hebbpad.app.model.art import grid_of
from hebbpad.app.model.associator.pairs import pair_name
from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.items import Index, Role
from hebbpad.app.widgets.base.text import draw_fitted
from hebbpad.app.widgets.base.theme import colors, em
from hebbpad.app.widgets.grids.cells import paint_thumbnail
from hebbpad.core.base.arrays import Mask
from hebbpad.core.pad.associator import AssociatorSettings, Layer

_MOST_WRITTEN = 6
_Flags = Qt.AlignmentFlag


@guarded
class _PairModel(QAbstractListModel):
    """`right` says which inputs bring back their targets, or is None if that is not to be seen."""

    def __init__(self, view: QListView) -> None:
        super().__init__(view)
        self.settings = AssociatorSettings()
        self.right: Mask | None = None
        self.by_sign = False

    def show(self, settings: AssociatorSettings) -> None:
        if _outline(settings) == _outline(self.settings):
            self.settings = settings
            return
        self.beginResetModel()
        self.settings = settings
        self.endResetModel()

    def title(self, pair: int) -> str:
        return pair_name(self.settings, pair) or f"Pair {pair + 1}"

    def status(self, pair: int) -> tuple[str, str]:
        """Give what is known of a pair, in words, and the colour of those."""
        if self.right is None or len(self.right) != self.settings.count():
            return "", colors().muted
        good, bad = ("right", "wrong") if self.by_sign else ("exact", "inexact")
        if self.settings.both_ways:
            # Only the pass from the input to the target is judged here.
            good = bad = "forward"
        return (f"✓ {good}", colors().good) if self.right[pair] else (f"✗ {bad}", colors().bad)

    def written(self, pair: int, layer: Layer) -> str:
        """Give one side of a pair as it was typed."""
        if self.settings.grids(layer):
            return "a grid"
        row = self.settings.rows(layer)[pair]
        text = ", ".join(row[:_MOST_WRITTEN]).replace("-", "−")
        more = ", …" if len(row) > _MOST_WRITTEN else ""
        return text if len(row) == 1 else f"({text}{more})"

    def looks(self, pair: int) -> object:
        """Give all that the picture of a row depends on."""
        settings = self.settings
        sides = [
            grids.patterns[pair] if (grids := settings.grids(layer)) else settings.rows(layer)[pair]
            for layer in Layer
        ]
        return sides, self.title(pair), self.status(pair), pair == settings.pair, settings.both_ways

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent and parent.isValid() else self.settings.count()

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        pair = index.row()
        if role == Role.DisplayRole:
            return self.title(pair)
        if role == Role.AccessibleDescriptionRole:
            sides = " to ".join(self.written(pair, layer) for layer in Layer)
            return f"{sides} {self.status(pair)[0]}"
        return None


def _outline(settings: AssociatorSettings) -> tuple[int, bool, bool]:
    return settings.count(), bool(settings.input_grids), bool(settings.target_grids)


@guarded
class _PairDelegate(QStyledItemDelegate):
    def __init__(self, view: "PairList") -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, em(self._view, 3.3) + 8)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model = self._view.pairs
        pair = index.row()
        box = option.rect
        painter.save()
        if pair == model.settings.pair:
            painter.fillRect(box, QColor(colors().tint))
            painter.fillRect(QRect(box.left(), box.top(), 2, box.height()), QColor(colors().accent))
        box = box.adjusted(7, 4, -5, -4)
        line = em(self._view, 1.1)
        status, color = model.status(pair)
        font = self._view.font()
        painter.setFont(font)
        painter.setPen(QColor(color))
        painter.drawText(box, _Flags.AlignRight, status)
        painter.setPen(QColor(colors().text))
        self._paint_sides(painter, box.adjusted(0, line, 0, 0), pair)
        width = box.width() - painter.fontMetrics().horizontalAdvance(status) - 4
        font.setBold(True)
        painter.setFont(font)
        heading = QRect(box.left(), box.top(), width, line)
        draw_fitted(painter, heading, _Flags.AlignLeft, model.title(pair))
        painter.restore()

    def _paint_sides(self, painter: QPainter, box: QRect, pair: int) -> None:
        model = self._view.pairs
        settings = model.settings
        if settings.is_typed:
            written_input, written_target = (model.written(pair, layer) for layer in Layer)
            for number, words in enumerate((written_input, f"→ {written_target}")):
                half = box.height() // 2
                line = QRect(box.left(), box.top() + number * half, box.width(), half)
                draw_fitted(painter, line, _Flags.AlignVCenter, words)
            return
        arrow = em(self._view, 1.3)
        first = box.height() if settings.input_grids else box.width() - arrow - box.height()
        rooms = (
            QRect(box.left(), box.top(), first, box.height()),
            box.adjusted(first + arrow, 0, 0, 0),
        )
        between = QRect(box.left() + first, box.top(), arrow, box.height())
        painter.drawText(between, _Flags.AlignCenter, "⇄" if settings.both_ways else "→")
        for layer, room in zip(Layer, rooms, strict=True):
            if grids := settings.grids(layer):
                rows, cols = grids.shape
                room.setWidth(min(room.width(), max(room.height() * cols // rows, room.height())))
                paint_thumbnail(painter, room, grid_of(grids.patterns[pair], grids.shape))
            else:
                draw_fitted(painter, room, _Flags.AlignVCenter, model.written(pair, layer))


@guarded
class PairList(QListView):
    """Emits `picked(pair)` for a click or an arrow key, and `removal_asked()` for Delete."""

    picked = Signal(object)
    removal_asked = Signal()

    def __init__(self) -> None:
        super().__init__(uniformItemSizes=True)
        self.setAccessibleName("Stored pairs")
        self.pairs = _PairModel(self)
        self.setModel(self.pairs)
        self.setItemDelegate(_PairDelegate(self))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.clicked.connect(self._pick)
        self._looks: dict[int, object] = {}

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def minimumSizeHint(self) -> QSize:
        return QSize(em(self, 6.5) + 58, em(self, 5))

    def show_pairs(self, settings: AssociatorSettings, right: Mask | None, by_sign: bool) -> None:
        """Show these pairs, and which of them come out `right`, if that is known."""
        self.pairs.show(settings)
        self.pairs.right = right
        self.pairs.by_sign = by_sign
        if self.currentIndex().row() != settings.pair:
            self.setCurrentIndex(self.pairs.index(settings.pair))
        self._repaint_changed_rows()

    def _repaint_changed_rows(self) -> None:
        first = max(self.indexAt(QPoint(1, 1)).row(), 0)
        stop = min(first + self.height() // em(self, 3) + 2, self.pairs.rowCount())
        old = self._looks
        self._looks = {pair: self.pairs.looks(pair) for pair in range(first, stop)}
        for pair, looks in self._looks.items():
            if looks != old.get(pair):
                self.update(self.pairs.index(pair))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex()
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.removal_asked.emit()
            return
        super().keyPressEvent(event)
        if self.currentIndex() != before or event.key() == Qt.Key.Key_Space:
            self._pick(self.currentIndex())

    def _pick(self, index: QModelIndex) -> None:
        self.picked.emit(index.row())
