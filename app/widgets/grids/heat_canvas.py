"""The picture inside a heat map: a pyqtgraph image, which the mouse and the keys move about in."""

import math
from collections.abc import Callable

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QImage, QKeyEvent, QMouseEvent, QPainter, QPen

from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.theme import colors
from hebbpad.app.widgets.grids.cells import draws_vectors, heat_colors, paint_image, paint_numbers
from hebbpad.app.widgets.grids.pattern_grid import ARROWS
from hebbpad.core.base.arrays import Floats, Indices
from hebbpad.core.base.grids import Position

# The steps by which each key zooms in. None shows the whole matrix.
_ZOOM_KEYS = {"+": 1, "=": 1, "-": -1, "0": None}
_ZOOM_STEP = 1.6
_FEWEST_IN_VIEW = 3
# Odd, so that 0 has a step of its own. Over 256, or pyqtgraph builds a palette for each frame.
_COLOR_STEPS = 257
# pyqtgraph scales by 1.02 ** (angle · factor). Two notches of a wheel, 240, are to be one step.
_WHEEL_FACTOR = -math.log(_ZOOM_STEP, 1.02) / 240


@guarded
class _SharpImage(pg.ImageItem):  # type: ignore[misc]
    """An image whose entries keep their sharp edges in an SVG or PDF file too."""

    def render(self) -> None:
        super().render()
        # Qt stretches a picture of this format several times quicker than any other.
        self.qimage: QImage = self.qimage.convertToFormat(QImage.Format.Format_RGB32)

    def paint(self, painter: QPainter, *options: object) -> None:
        if draws_vectors(painter):
            self.render()
            paint_image(painter, self.boundingRect(), self.qimage)
        else:
            super().paint(painter, *options)


@guarded
class HeatCanvas(pg.GraphicsView):  # type: ignore[misc]
    """An `image` of the weights in a view `box`, with the numbers and the cross-hair over it.

    In the box an entry of the matrix is a unit square. Emits `moved()` when other parts come into
    view, and `chosen(entry)` for a right click or Return.
    """

    moved = Signal()
    pointed = Signal(object)
    chosen = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__(background=None)
        self.setAccessibleName(name)
        self.shape = 1, 1
        #: The rows and the columns that are in view, and those of them that are `shown`.
        self.spans = range(1), range(1)
        self.shown: tuple[Indices, Indices] = np.arange(1), np.arange(1)
        self.limit = 1.0
        self.entry: Position | None = None
        self.lit_index: int | None = None
        #: Paints whatever the map's owner lays over the picture.
        self.overlay: Callable[[QPainter], None] = lambda painter: None
        self.image = _SharpImage(np.zeros((1, 1)), axisOrder="row-major", levels=(-1, 1))
        self.box = pg.ViewBox(invertY=True, enableMenu=False, defaultPadding=0)
        self.box.disableAutoRange()
        self.box.state["wheelScaleFactor"] = _WHEEL_FACTOR
        self.box.addItem(self.image, ignoreBounds=True)
        self.box.sigRangeChanged.connect(self._report_move)
        self.box.sigResized.connect(self._report_move)
        self.setCentralItem(self.box)
        # What is painted over the image is no item, so the canvas asks for its own repaints.
        self.setViewportUpdateMode(self.ViewportUpdateMode.NoViewportUpdate)
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.setAcceptDrops(False)
        self.follow_theme()

    @property
    def values(self) -> Floats:
        """The weights of the rows and columns that are shown."""
        return np.asarray(self.image.image)

    @property
    def in_view(self) -> QRectF:
        """The part of the matrix that is in view, in columns and rows."""
        return QRectF(self.box.viewRect())

    def set_shape(self, shape: tuple[int, int]) -> None:
        """Show the whole of a matrix with so many rows and columns."""
        rows, cols = shape
        self.shape = shape
        self.entry = None
        least_share = min(_FEWEST_IN_VIEW / max(shape), 1)
        self.box.setLimits(xMin=0, xMax=cols, minXRange=least_share * cols)
        self.box.setLimits(yMin=0, yMax=rows, minYRange=least_share * rows)
        self.zoom(None)

    def show_values(self, values: Floats, spans: tuple[range, range], limit: float) -> None:
        """Stretch `values` over these rows and columns, on a scale from −`limit` to `limit`."""
        rows, cols = spans
        self.spans = spans
        self.limit = limit
        self.image.setImage(values, levels=(-limit, limit))
        self.image.setRect(cols.start, rows.start, len(cols), len(rows))
        self.viewport().update()

    def follow_theme(self) -> None:
        """Take the colour map of the present theme."""
        scale = heat_colors(colors())
        color_map = pg.ColorMap(None, scale[[0, len(scale) // 2, -1]])
        self.image.setLookupTable(color_map.getLookupTable(nPts=_COLOR_STEPS))

    def zoom(self, steps: int | None) -> None:
        """Zoom in or out about the entry that is pointed at, or with None show the whole matrix."""
        rows, cols = self.shape
        if steps is None:
            self.box.setRange(xRange=(0, cols), yRange=(0, rows))
            return
        centre = (self.entry[1] + 0.5, self.entry[0] + 0.5) if self.entry else None
        self.box.scaleBy((_ZOOM_STEP**-steps,) * 2, centre)

    def entry_rect(self, row: float, col: float, height: float = 1, width: float = 1) -> QRectF:
        """Return the pixels of an entry, or of a block of entries that starts at it."""
        view = self.in_view
        across = self.width() / view.width()
        down = self.height() / view.height()
        left = (col - view.left()) * across
        return QRectF(left, (row - view.top()) * down, width * across, height * down)

    @property
    def picture_rect(self) -> QRectF:
        """The pixels of the rows and columns that are in view. It may overhang the canvas."""
        rows, cols = self.spans
        return self.entry_rect(rows[0], cols[0], len(rows), len(cols))

    def row_rect(self, row: int) -> QRectF | None:
        """Return the pixels of the shown row that stands for `row`, or None if none is in view."""
        if row not in self.spans[0]:
            return None
        whole = self.picture_rect
        height = whole.height() / len(self.shown[0])
        top = whole.top() + height * _nearest(self.shown[0], row)
        return QRectF(whole.left(), top, whole.width(), height)

    def column_rect(self, col: int) -> QRectF | None:
        """Like `row_rect`, for a column."""
        if col not in self.spans[1]:
            return None
        whole = self.picture_rect
        width = whole.width() / len(self.shown[1])
        left = whole.left() + width * _nearest(self.shown[1], col)
        return QRectF(left, whole.top(), width, whole.height())

    def drawForeground(self, painter: QPainter, exposed: QRectF) -> None:
        rows, cols = self.spans
        painter.setFont(self.font())
        paint_numbers(painter, self.entry_rect(rows[0], cols[0]), self.values, self.limit)
        painter.setFont(self.font())
        self.overlay(painter)
        if self.entry:
            self._paint_cross(painter, *self.entry)
        elif self.lit_index is not None:
            self._paint_cross(painter, self.lit_index, self.lit_index)

    def _paint_cross(self, painter: QPainter, row: int, col: int) -> None:
        painter.setPen(QPen(QColor(colors().text), 1))
        for strip in filter(None, (self.row_rect(row), self.column_rect(col))):
            painter.drawRect(strip)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        # A drag with the right button would stretch the entries.
        if event.button() != Qt.MouseButton.RightButton:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        whole = self.picture_rect
        offset = event.position() - whole.topLeft()
        rows, cols = self.shown
        row = _at_share(rows, offset.y() / whole.height())
        col = _at_share(cols, offset.x() / whole.width())
        self._point_at((row, col))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.zoom(None)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.entry:
            self.chosen.emit(self.entry)

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def focusOutEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def focusInEvent(self, event: QEvent) -> None:
        self._point_at(self._cursor())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS:
            down, right = ARROWS[event.key()]
            row, col = self._cursor()
            self._point_at((row + down, col + right))
            if self.entry and not QRectF(self.rect()).contains(self.entry_rect(*self.entry)):
                self.box.translateBy(x=right, y=down)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_F2) and self.entry:
            self.chosen.emit(self.entry)
        elif event.text() in _ZOOM_KEYS:
            self.zoom(_ZOOM_KEYS[event.text()])
        else:
            event.ignore()

    def _report_move(self) -> None:
        # pyqtgraph would wait for a repaint, and place the next turn of the wheel wrongly.
        self.box.updateMatrix()
        rows, _ = self.shape
        can_pan = self.in_view.height() < rows
        self.setCursor(Qt.CursorShape.OpenHandCursor if can_pan else Qt.CursorShape.ArrowCursor)
        self.moved.emit()

    def _cursor(self) -> Position:
        """Return the entry that is pointed at, or else the first one in view."""
        rows, cols = self.spans
        return self.entry or (rows[0], cols[0])

    def _point_at(self, entry: Position | None) -> None:
        if entry:
            entry = (
                min(max(entry[0], 0), self.shape[0] - 1),
                min(max(entry[1], 0), self.shape[1] - 1),
            )
        if entry != self.entry:
            self.entry = entry
            self.viewport().update()
            self.pointed.emit(entry)


def _nearest(indices: Indices, index: int) -> int:
    return int(np.abs(indices - index).argmin())


def _at_share(indices: Indices, share: float) -> int:
    return int(indices.take(math.floor(share * len(indices)), mode="clip"))
