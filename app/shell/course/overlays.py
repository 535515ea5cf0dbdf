"""What a lesson lays over a page: a ring round one thing, and a dimmer over other cards."""

from PySide6.QtCore import QEvent, QObject, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QApplication, QWidget

from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.text import as_hint
from hebbpad.app.widgets.base.theme import colors

_CORNER = 7
_RING_WIDTH = 2
_DIMMER_OPACITY = 0.68


@guarded
class Overlay(QWidget):
    """Lies over the whole of its `target`. Clicks go through it, and pictures leave it out."""

    def __init__(self, target: QWidget) -> None:
        super().__init__(target)
        self.target = target
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        as_hint(self)
        self.setGeometry(target.rect())
        target.installEventFilter(self)
        self.show()

    def remove(self) -> None:
        """Take it off its target for good."""
        self.target.removeEventFilter(self)
        self.hide()
        self.setParent(None)
        self.deleteLater()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.setGeometry(self.target.rect())
        elif event.type() in (QEvent.Type.Enter, QEvent.Type.Leave):
            self.update()
        return False


@guarded
class Ring(Overlay):
    """Points at a card or a control."""

    def paintEvent(self, event: QPaintEvent) -> None:
        inset = _RING_WIDTH / 2
        outline = QRectF(self.rect()).adjusted(inset, inset, -inset, -inset)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(colors().accent), _RING_WIDTH))
            painter.drawRoundedRect(outline, _CORNER, _CORNER)


@guarded
class Dimmer(Overlay):
    """Fades a card, except while the pointer or the keyboard is in it."""

    def __init__(self, target: QWidget) -> None:
        super().__init__(target)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow_focus)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.target.underMouse() or self._holds(QApplication.focusWidget()):
            return
        color = QColor(colors().window)
        color.setAlphaF(_DIMMER_OPACITY)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), color)

    def _holds(self, widget: QWidget | None) -> bool:
        return widget is not None and self.target.isAncestorOf(widget)

    def _follow_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        if self._holds(old) != self._holds(new):
            self.update()
