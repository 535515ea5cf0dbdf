"""A frame that points at a widget, or at a part of one."""

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.theme import colors

_WIDTH = 3


@guarded
class Highlight(QWidget):
    """Lies over `holder`, and frames each of the parts that it is shown."""

    def __init__(self, holder: QWidget) -> None:
        super().__init__(holder)
        self._holder = holder
        self.frames: list[QRect] = []
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()

    def show_parts(self, parts: list[tuple[QWidget, QRect]]) -> None:
        """Frame these rectangles, each of a widget inside the holder, in place of any others."""
        self.frames = [
            rect.translated(widget.mapTo(self._holder, widget.rect().topLeft()))
            for widget, rect in parts
            if widget.isVisible()
        ]
        self.setGeometry(self._holder.rect())
        self.raise_()
        self.setVisible(bool(self.frames))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(colors().accent), _WIDTH))
            for frame in self.frames:
                outside = QRectF(frame).adjusted(-_WIDTH, -_WIDTH, _WIDTH, _WIDTH)
                painter.drawRoundedRect(outside, _WIDTH, _WIDTH)
