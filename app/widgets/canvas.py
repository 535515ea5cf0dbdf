"""The pyqtgraph view that the heat map and the plots are drawn in."""

import pyqtgraph as pg
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter

from hebbpad.app.theme import colors
from hebbpad.app.widgets.guard import guarded


@guarded
class Canvas(pg.GraphicsView):  # type: ignore[misc]
    """It has a card's colour, and takes whatever room it is given. Its owner repaints it."""

    def __init__(self, name: str) -> None:
        super().__init__(background=None)
        self.setAccessibleName(name)
        # pyqtgraph's items ask for another repaint while they are painted, which would double each.
        self.setViewportUpdateMode(self.ViewportUpdateMode.NoViewportUpdate)
        # Axes are painted as the background, so a cached one would show old ticks.
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.viewport().setAutoFillBackground(False)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def drawBackground(self, painter: QPainter, exposed: QRectF) -> None:
        painter.fillRect(exposed, QColor(colors().card))

    def sizeHint(self) -> QSize:
        return QSize(100, 60)
