"""Two-dimensional samples with arrows and trails over them, and handles to drag."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPen

from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.theme import colors, em, series_color
from hebbpad.app.widgets.charts.plot import Layer, Plot, Point, series_pen
from hebbpad.app.widgets.grids.pattern_grid import ARROWS
from hebbpad.core.base.arrays import Floats
from hebbpad.core.display.views.chart import Chart, Series

_GRAB_PIXELS = 14
_MOST_POINTS = 1500


class Scene(NamedTuple):
    """What a `CloudView` shows.

    points: (count, 2), the samples.
    reach: how far the view extends each way from the origin.
    axes: thin lines.
    trails: paths, each with an arrow from the origin to its end.
    handles: the points that can be dragged, by name.
    marks: points that are drawn with markers.
    """

    points: Floats
    reach: float
    axes: Sequence[Series]
    trails: Sequence[Series]
    handles: Mapping[str, Point]
    marks: Sequence[Series] = ()


@guarded
class CloudView(Plot):
    """A plot of a `Scene`. Emits `dragged(handle, point, gesture)` as a handle is moved."""

    dragged = Signal(object, object, object)

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setAccessibleDescription(
            "Drag a handle; or choose one with space and move it with the arrows"
        )
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.box.setAspectLocked()
        self.shown = Scene(np.zeros((0, 2)), 1, (), (), {})
        # The name of the handle that the mouse holds, and the index of the keyboard's handle.
        self._held = ""
        self._chosen = 0
        self._gesture: object = None

    def show_scene(self, scene: Scene) -> None:
        """Show `scene` in place of the present one."""
        # The scale stands still during a drag, or the handle would run away from the mouse.
        self.shown = scene._replace(reach=self.shown.reach) if self._held else scene
        # Trails are scaled to fit, so only the samples have values to read.
        samples = Series("sample", scene.points[:, 0], scene.points[:, 1])
        self.show_chart(Chart(series=(samples, *scene.marks)))

    def move_handles(self, handles: Mapping[str, Point]) -> None:
        """Move the handles at once, ahead of the run that they change."""
        self.show_scene(self.shown._replace(handles=handles))

    def drawForeground(self, painter: QPainter, exposed: QRectF) -> None:
        super().drawForeground(painter, exposed)
        for index, (name, point) in enumerate(self.shown.handles.items()):
            spot = self.pixel_of(point)
            if self.box.geometry().contains(spot):
                chosen = self.hasFocus() and index == self._chosen % len(self.shown.handles)
                painter.setPen(QPen(QColor(colors().text), 3 if chosen else 1.5))
                painter.setBrush(QColor(colors().card))
                painter.drawEllipse(spot, 6, 6)
                beside = spot + QPointF(em(self, 1.6), em(self, 1.2))
                self._write(painter, name, beside, colors().text)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.redraw(self.zoomed)

    focusOutEvent = focusInEvent

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held = self._handle_at(event.position())
        self._gesture = object()
        if self._held:
            self._chosen = list(self.shown.handles).index(self._held)
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held:
            point = self.box.mapSceneToView(event.position())
            self.dragged.emit(self._held, (point.x(), point.y()), self._gesture)
        else:
            super().mouseMoveEvent(event)
        near = self._held or self._handle_at(event.position())
        self.viewport().setCursor(
            Qt.CursorShape.SizeAllCursor if near else Qt.CursorShape.ArrowCursor
        )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self._held:
            super().mouseReleaseEvent(event)
        self._held = ""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        handles = list(self.shown.handles.items())
        if handles and event.key() == Qt.Key.Key_Space:
            self._chosen += 1
            self.redraw(self.zoomed)
        elif handles and event.key() in ARROWS:
            name, (x, y) = handles[self._chosen % len(handles)]
            down, right = ARROWS[event.key()]
            self.dragged.emit(name, (x + 0.1 * right, y - 0.1 * down), None)
        else:
            event.ignore()

    def _handle_at(self, pixel: QPointF) -> str:
        """Return the name of the nearest handle, or "" if none is within reach."""
        distances = [
            (QLineF(pixel, self.pixel_of(point)).length(), name)
            for name, point in self.shown.handles.items()
        ]
        distance, name = min(distances, default=(_GRAB_PIXELS, ""))
        return name if distance < _GRAB_PIXELS else ""

    def _fit(self) -> None:
        reach = self.shown.reach
        least = reach / 100
        most = reach * 16
        self.box.setLimits(minXRange=least, minYRange=least, maxXRange=most, maxYRange=most)
        if not self.zoomed:
            self.box.setRange(xRange=(-reach, reach), yRange=(-reach, reach))

    def _layers(self) -> Iterator[Layer]:
        yield self._dots()
        for series in (*self.shown.axes, *self.shown.trails):
            yield self.pixels_of(series.x, series.y), {"pen": series_pen(series, 1)}
        for trail in self.shown.trails:
            yield from self._arrow(trail)

    def _dots(self) -> Layer:
        """Each sample is a very short line, which is quick without being a cached picture."""
        points = self.shown.points
        stride = len(points) // _MOST_POINTS + 1
        x, y = self.pixels_of(*points[::stride].T)
        line_ends = np.ravel([x, x + 0.1], "F"), y.repeat(2)
        return line_ends, {"pen": QPen(QColor(128, 138, 156, 130), 3.4), "connect": "pairs"}

    def _arrow(self, trail: Series) -> Iterator[Layer]:
        """Yield the shaft and the head of an arrow from the origin to the end of `trail`."""
        x, y = self.pixels_of(np.array([0, trail.x[-1]]), np.array([0, trail.y[-1]]))
        yield (x, y), {"pen": series_pen(trail, 2.6)}
        # The head's corners, from the end of the shaft: a barb, the tip, and the other barb.
        backwards = np.arctan2(y[0] - y[1], x[0] - x[1])
        angles = backwards + np.array([-0.4, 0, 0.4])
        head_length = min(12, np.hypot(np.ptp(x), np.ptp(y)))
        distances = head_length * np.array([1, -0.3, 1])
        head = x[1] + distances * np.cos(angles), y[1] + distances * np.sin(angles)
        yield head, {"fillLevel": "enclosed", "brush": series_color(trail.color)}
