"""An equation whose symbols can be pointed at, by mouse or keyboard."""

from PySide6.QtCore import QEvent, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from hebbpad.app.model.memory.equations import Symbol
from hebbpad.app.widgets.base.accessibility import announce
from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.theme import TYPE_SCALE, colors, em

_TITLE_LINES = 3.2
_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}


@guarded
class EquationLine(QWidget):
    """The equation after its `title`. Emits `pointed(symbol or None)`."""

    pointed = Signal(object)

    def __init__(self, title: str) -> None:
        super().__init__()
        self.symbols: tuple[Symbol, ...] = ()
        self._title = title
        self._index: int | None = None
        self.setAccessibleName(f"{title} equation")
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def text(self) -> str:
        """Return the whole equation."""
        return "".join(symbol.text for symbol in self.symbols)

    def show_symbols(self, symbols: tuple[Symbol, ...]) -> None:
        """Show another equation."""
        if symbols != self.symbols:
            self._point_at(None)
            self.symbols = symbols
            self.setAccessibleDescription(f"{self.text()}. Left and Right explain its symbols.")
            self.update()

    def symbol_rects(self) -> list[QRectF]:
        """Return where each symbol stands."""
        metrics = QFontMetricsF(self._equation_font())
        left = float(em(self, _TITLE_LINES))
        rects = []
        for symbol in self.symbols:
            rects.append(QRectF(left, 0, metrics.horizontalAdvance(symbol.text), self.height()))
            left = rects[-1].right()
        return rects

    def sizeHint(self) -> QSize:
        return QSize(0, em(self, TYPE_SCALE["headline"]) + 4)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = colors()
        with QPainter(self) as painter:
            painter.setPen(QColor(theme.muted))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, self._title)
            rects = self.symbol_rects()
            if self._index is not None:
                painter.fillRect(rects[self._index].adjusted(-2, 0, 2, 0), QColor(theme.tint))
            painter.setFont(self._equation_font())
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
            for index, (symbol, rect) in enumerate(zip(self.symbols, rects, strict=True)):
                painter.setPen(QColor(theme.accent if index == self._index else theme.text))
                painter.drawText(rect, flags, symbol.text)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        rects = self.symbol_rects()
        # A little to each side counts too, since a symbol is a small thing to hit.
        near = (
            index
            for index in self._explained()
            if rects[index].adjusted(-3, 0, 3, 0).contains(event.position())
        )
        self._point_at(next(near, None))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        explained = self._explained()
        step = _STEPS.get(Qt.Key(event.key()))
        if step is None or not explained:
            super().keyPressEvent(event)
            return
        place = 0 if self._index is None else explained.index(self._index) + step
        index = explained[place % len(explained)]
        self._point_at(index)
        announce(self, f"{self.symbols[index].text}: {self.symbols[index].meaning}")

    def focusInEvent(self, event: QEvent) -> None:
        self._point_at(next(iter(self._explained()), None))

    def focusOutEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def _explained(self) -> list[int]:
        return [index for index, symbol in enumerate(self.symbols) if symbol.meaning]

    def _equation_font(self) -> QFont:
        """A headline's size, or as much smaller as a long equation needs."""
        font = self.font()
        room = self.width() - em(self, _TITLE_LINES) - 6
        fitting = room / max(QFontMetricsF(font).horizontalAdvance(self.text()), 1)
        # Whole pixels, since a font of any other size is rounded and might then not fit.
        scale = min(TYPE_SCALE["headline"], fitting)
        font.setPixelSize(max(int(self.fontInfo().pixelSize() * scale), 1))
        return font

    def _point_at(self, index: int | None) -> None:
        if index != self._index:
            self._index = index
            self.update()
            self.pointed.emit(None if index is None else self.symbols[index])
