"""The map of basins, with a path on it and a place that is pointed at."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QMarginsF, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPen

from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.text import draw_fitted
from hebbpad.app.widgets.base.theme import colors, em
from hebbpad.app.widgets.charts.axis import Span, Ticks, round_ticks, value_text
from hebbpad.app.widgets.charts.end_label import (
    INK,
    PAPER,
    moved_into,
    paint_end_label,
    pixels_under,
    place_end_label,
)
from hebbpad.app.widgets.charts.plot import Layer, Plot
from hebbpad.app.widgets.grids.cells import fitted, paint_picture, paint_pixels
from hebbpad.app.widgets.grids.pattern_grid import ARROWS
from hebbpad.core.base.arrays import Floats
from hebbpad.core.base.grids import Position
from hebbpad.core.display.views.basin_view import BasinView, EndLabel
from hebbpad.core.display.views.chart import Chart, Table
from hebbpad.core.display.views.contours import Contour
from hebbpad.core.display.views.picture import Picture

# The height of the strips that hold the corners' pictures, in lines of text.
_STRIP = 1.8
_LEAST_LINES = 11
_TRIES_FOR_A_LABEL = 16
# The contours' labels stand near one upright line, so that the levels can be read off in order.
_CONTOUR_LABELS_AT = 0.36
_PIXELS_ALONG_A_MOVE = 16
# Where the cue's name may stand, in lines of text to the right and down, the best first.
_AROUND_THE_CUE = ((0, -1.2), (0, 1.2), (1.6, 0), (-1.6, 0), (1.4, -1.2), (1.4, 1.2), (2.2, 0))
# A path of so many states is drawn finer.
_TANGLED = 40


class _Label(NamedTuple):
    """The name of a region, or else a smaller word such as the level of a contour."""

    text: str
    box: QRectF
    is_region: bool


@guarded
class BasinPlot(Plot):
    """Emits `pointed(place or None)` and `picked(place)`. A place is a row and a column.

    path: (K, 2), the part of the path that is drawn.
    end_box: where the label of the path's end stands, once the map has been painted.
    """

    pointed = Signal(object)
    picked = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumHeight(em(self, _LEAST_LINES))
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.box.setMouseEnabled(False, False)
        for axis in (self.x_axis, self.y_axis):
            axis.setGrid(False)
        self.basin_view: BasinView | None = None
        self.place: Position | None = None
        self.path: Floats = np.zeros((0, 2))
        self.end_box = QRectF()
        self._whole_path: Floats = self.path
        self._end_label: EndLabel | None = None
        self._labels: list[_Label] = []
        self._has_contours = False

    def show_basin_view(self, basin_view: BasinView) -> None:
        """Show this map. The place that is pointed at stays, if the new map has it."""
        self.basin_view = basin_view
        rows, cols, _ = basin_view.pixels.shape
        if self.place and not (self.place[0] < rows and self.place[1] < cols):
            self.place = None
        self.show_chart(Chart(x_label=basin_view.x_label, y_label=basin_view.y_label, whole_x=True))

    def numbers(self) -> Table:
        """Return where the states of each place end."""
        return self.basin_view.numbers if self.basin_view else super().numbers()

    def show_contours(self, shown: bool) -> None:
        """Draw the contours of the energy, or leave them out."""
        self._has_contours = shown
        self.redraw()

    def show_path(self, path: Floats, reached: int, end_label: EndLabel | None) -> None:
        """Draw `path` (K, 2) as far as its point `reached`, and `end_label` once that is its end.

        The map's other labels keep clear of all of it.
        """
        if path is not self._whole_path:
            self.redraw()
        self._whole_path = path
        self._end_label = end_label
        self.path = path[: reached + 1]
        self.viewport().update()

    def centre_of(self, place: Position) -> QPointF:
        """Return the pixel in the middle of a place."""
        row, col = place
        across, up = self.basin_view.steps if self.basin_view else (1, 1)
        return self.pixel_of((col * across, row * up))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self.setMinimumHeight(em(self, _LEAST_LINES))

    # Pointing and picking.

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(self._place_at(event.position()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = self._place_at(event.position())
        if place and event.button() == Qt.MouseButton.LeftButton:
            self._point_at(place)
            self.picked.emit(place)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """Keep the release from pyqtgraph's scene, which never saw the press."""

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._point_at(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.basin_view and event.key() in ARROWS:
            self._move(self.basin_view, *ARROWS[event.key()])
        elif self.place and event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return):
            self.picked.emit(self.place)
        else:
            event.ignore()

    def _move(self, basin_view: BasinView, down: int, right: int) -> None:
        """Point at the next place, or at first at the middle one. Row 0 is the lowest."""
        rows, cols, _ = basin_view.pixels.shape
        if self.place is None:
            self._point_at((rows // 2, cols // 2))
            return
        row = min(max(self.place[0] - down, 0), rows - 1)
        col = min(max(self.place[1] + right, 0), cols - 1)
        self._point_at((row, col))

    def _point_at(self, place: Position | None) -> None:
        if place != self.place:
            self.place = place
            self.viewport().update()
            self.pointed.emit(place)

    def _place_at(self, pixel: QPointF) -> Position | None:
        if not self.basin_view:
            return None
        frame = self._frame(self.basin_view)
        if not frame.contains(pixel):
            return None
        rows, cols, _ = self.basin_view.pixels.shape
        row = int((frame.bottom() - pixel.y()) * rows / frame.height())
        col = int((pixel.x() - frame.left()) * cols / frame.width())
        return min(row, rows - 1), min(col, cols - 1)

    # Where things stand.

    def _cell(self, place: Position) -> QRectF:
        """The pixels of one place."""
        diagonal = self.centre_of((0, 1)) - self.centre_of((1, 0))
        centre = self.centre_of(place)
        return QRectF(centre - diagonal / 2, centre + diagonal / 2)

    def _frame(self, basin_view: BasinView) -> QRectF:
        """The pixels of the whole map."""
        rows, cols, _ = basin_view.pixels.shape
        return self._cell((0, 0)).united(self._cell((rows - 1, cols - 1)))

    def _spans(self) -> tuple[Span, Span]:
        """The axes have room for half a place all round, and for a strip above and below."""
        if not self.basin_view:
            return super()._spans()
        right, top = self.basin_view.reach
        across, up = self.basin_view.steps
        strip = em(self, _STRIP)
        map_height = max(self.box.height() - 2 * strip, 9)
        margin = up / 2 + (top + up) * strip / map_height
        return (-across / 2, right + across / 2), (-margin, top + margin)

    def _y_ticks(self, span: Span, pixels: float) -> Ticks:
        top = self.basin_view.reach[1] if self.basin_view else 1
        ticks = round_ticks(span, pixels, lambda _: em(self, 2), least=1)
        return [(value, text) for value, text in ticks if 0 <= value <= top]

    def _layers(self) -> Iterator[Layer]:
        if not self.basin_view:
            return
        yield self._layer(self.basin_view.borders, INK, 1.2)
        contours = [contour.segments for contour in self._contours(self.basin_view)]
        yield self._layer(np.concatenate([np.zeros((0, 2, 2)), *contours]), QColor(32, 37, 46, 120))

    def _contours(self, basin_view: BasinView) -> tuple[Contour, ...]:
        return basin_view.contours if self._has_contours else ()

    def _layer(self, segments: Floats, color: QColor, width: float = 1) -> Layer:
        pen = QPen(color, width, c=Qt.PenCapStyle.SquareCap)
        return self.pixels_of(*segments.reshape(-1, 2).T), {"pen": pen, "connect": "pairs"}

    def _place_items(self) -> None:
        super()._place_items()
        self._labels = []
        self.end_box = QRectF()
        basin_view = self.basin_view
        if not basin_view:
            return
        frame = self._frame(basin_view)
        path = self._path_pixels()
        if self._end_label:
            self.end_box = place_end_label(self._end_label, path, frame, self)
        if len(self._whole_path) > 1:
            self._label_cue(frame, path)
        for text, places in basin_view.tags:
            if not self._add_label(text, places, frame, path, is_region=True):
                # A region that the path fills is still named, under it.
                self._add_label(text, places, frame, np.zeros((2, 0)), is_region=True)
        for level, segments in self._contours(basin_view):
            starts = segments[:, 0]
            order = np.argsort(np.abs(starts[:, 0] - _CONTOUR_LABELS_AT * basin_view.reach[0]))
            self._add_label(value_text(level), starts[order], frame, path, is_region=False)

    def _label_cue(self, frame: QRectF, path: Floats) -> None:
        """Put the word beside the ring, on a side that is free."""
        unit = self.pixel_of((1, 1)) - self.pixel_of((0, 0))
        pixels = em(self, 1) * np.array(_AROUND_THE_CUE)
        sides = self._whole_path[0] + pixels / (unit.x(), unit.y())
        self._add_label("cue", sides, frame, path, is_region=False)

    def _path_pixels(self) -> Floats:
        """(2, K): pixels all along the whole path, which end with its last point."""
        points = np.vstack([self._whole_path[:1], self._whole_path])
        along = np.linspace(points[:-1], points[1:], _PIXELS_ALONG_A_MOVE, axis=1)
        return np.array(self.pixels_of(*along.reshape(-1, 2).T))

    def _add_label(
        self, text: str, places: Floats, frame: QRectF, avoided: Floats, is_region: bool
    ) -> bool:
        """Put a label at the first of `places` that is free, and return whether there was one.

        A place is free if the label would cover no other label and no `avoided` pixel (2, K).
        """
        scale = 1.1 if is_region else 0.9
        width = min(scale * self._width(text) + 8, frame.width() / 2.2)
        taken = [self.end_box, *(label.box for label in self._labels)]
        tried = places[:: len(places) // _TRIES_FOR_A_LABEL + 1]
        for centre in map(QPointF, *self.pixels_of(*tried.T)):
            box = QRectF(0, 0, width, em(self, scale))
            box.moveCenter(centre)
            box = moved_into(box, frame)
            room = box + QMarginsF(3, 1, 3, 1)
            covers_label = any(room.intersects(other) for other in taken)
            if not covers_label and not pixels_under(room, avoided, margin=6):
                self._labels.append(_Label(text, box, is_region))
                return True
        return False

    # Painting.

    def drawBackground(self, painter: QPainter, exposed: QRectF) -> None:
        if self.basin_view:
            paint_pixels(painter, self._frame(self.basin_view), self.basin_view.pixels[::-1])

    def drawForeground(self, painter: QPainter, exposed: QRectF) -> None:
        if not self.basin_view:
            return
        painter.setFont(self.font())
        self._paint_corners(painter, self.basin_view)
        for label in self._labels:
            self._paint_label(painter, label)
        if len(self.path):
            points = list(map(QPointF, *self.pixels_of(*self.path.T)))
            if self._end_label and len(self.path) == len(self._whole_path):
                paint_end_label(painter, self._end_label, self.end_box, points[-1], self)
            self._paint_path(painter, points)
        if self.place:
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for pen in (QPen(PAPER, 4), QPen(INK, 2)):
                painter.setPen(pen)
                painter.drawRect(self._cell(self.place))

    def _paint_label(self, painter: QPainter, label: _Label) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(255, 255, 255, 235 if label.is_region else 200))
        painter.drawRoundedRect(label.box, 4, 4)
        font = self.font()
        font.setBold(label.is_region)
        painter.setFont(font)
        painter.setPen(INK)
        scale = 1 if label.is_region else 0.9
        draw_fitted(painter, label.box.toRect(), Qt.AlignmentFlag.AlignCenter, label.text, scale)

    def _paint_corners(self, painter: QPainter, basin_view: BasinView) -> None:
        """Each corner's picture and name stand in the strip below or above the map."""
        frame = self._frame(basin_view).toRect()
        strip = em(self, _STRIP)
        for index, (name, grid) in enumerate(basin_view.corners):
            is_upper, is_right = divmod(index, 2)
            top = frame.top() - strip if is_upper else frame.bottom() + 4
            picture = fitted(QRect(0, top, 2 * strip, strip - 6), grid.shape)
            words = QRect(0, top, frame.width() // 2 - picture.width() - 12, strip - 6)
            if is_right:
                picture.moveLeft(frame.right() - picture.width())
                words.moveRight(picture.left() - 6)
                side = Qt.AlignmentFlag.AlignRight
            else:
                picture.moveLeft(frame.left() + 2)
                words.moveLeft(picture.right() + 6)
                side = Qt.AlignmentFlag.AlignLeft
            paint_picture(painter, picture, Picture(grid))
            painter.setPen(QColor(colors().text))
            draw_fitted(painter, words, side | Qt.AlignmentFlag.AlignVCenter, name)

    def _paint_path(self, painter: QPainter, points: list[QPointF]) -> None:
        """A ring at the cue, a dot at each state since, and a disc at the present one."""
        radius = em(self, 0.4)
        thickness = radius if len(self._whole_path) < _TANGLED else radius / 2
        moves = [point for pair in pairwise(points) for point in pair]
        for color, share in ((PAPER, 0.8), (INK, 0.4)):
            painter.setPen(QPen(color, share * thickness, c=Qt.PenCapStyle.RoundCap))
            painter.drawLines(moves)
        painter.setPen(QPen(INK, 0.9 * thickness, c=Qt.PenCapStyle.RoundCap))
        painter.drawPoints(points)
        _paint_circle(painter, points[0], 1.2 * radius, rim=INK, fill=PAPER)
        _paint_circle(painter, points[-1], radius, rim=PAPER, fill=INK)


def _paint_circle(
    painter: QPainter, centre: QPointF, radius: float, rim: QColor, fill: QColor
) -> None:
    painter.setPen(QPen(rim, 2))
    painter.setBrush(fill)
    painter.drawEllipse(centre, radius, radius)
