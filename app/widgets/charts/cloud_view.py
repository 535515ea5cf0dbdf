"""Two-dimensional samples with arrows and trails over them, and handles to drag."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPen

from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.snapshot import is_being_pictured
from hebbpad.app.widgets.base.theme import colors, series_color
from hebbpad.app.widgets.charts.axis import Span, Ticks
from hebbpad.app.widgets.charts.plot import Layer, Plot, Point, series_pen
from hebbpad.app.widgets.grids.pattern_grid import ARROWS
from hebbpad.core.base.arrays import Floats
from hebbpad.core.display.views.chart import Chart, Series

_GRAB_PIXELS = 14
_MOST_POINTS = 1500
_HANDLES_HINT = "Drag a handle, or choose one with the space bar and move it with the arrow keys."
# Where a name may stand, as turns in degrees from the way that its arrow or handle lies.
_TURNS = (-90, 90, -45, 45, 0, -135, 135, 180)


class Scene(NamedTuple):
    """What a `CloudView` shows.

    points: (count, 2), the samples.
    reach: how far the view extends each way from the origin.
    axes: thin lines.
    trails: paths, each with an arrow from the origin to its end.
    handles: the points that can be dragged, by name.
    marks: points that are drawn with markers.
    names_arrows: each arrow that has a name bears it beside its head.
    handles_are_data: the handles stand for values, so a saved picture shows them as plain dots.
    """

    points: Floats
    reach: float
    axes: Sequence[Series]
    trails: Sequence[Series]
    handles: Mapping[str, Point]
    marks: Sequence[Series] = ()
    axis_titles: tuple[str, str] = "", ""
    names_arrows: bool = False
    handles_are_data: bool = True


@guarded
class CloudView(Plot):
    """A plot of a `Scene`. Emits `dragged(handle, point, gesture)` as a handle is moved."""

    dragged = Signal(object, object, object)

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.describe("")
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
        self.show_chart(Chart("", *scene.axis_titles, (samples, *scene.marks)))

    def describe(self, words: str) -> None:
        """Tell a screen reader what the plot shows now, and how its handles are moved."""
        super().describe(f"{words} {_HANDLES_HINT}".strip())

    def move_handles(self, handles: Mapping[str, Point]) -> None:
        """Move the handles at once, ahead of the run that they change."""
        self.show_scene(self.shown._replace(handles=handles))

    def drawForeground(self, painter: QPainter, exposed: QRectF) -> None:
        super().drawForeground(painter, exposed)
        handles = self._handles_in_view()
        heads = [(trail, self.pixel_of((trail.x[-1], trail.y[-1]))) for trail in self.shown.trails]
        origin = self.pixel_of((0, 0))
        shafts = [QLineF(origin, head) for _, head in heads]
        along_shafts = [shaft.pointAt(eighth / 8) for shaft in shafts for eighth in range(1, 9)]
        spots = [*handles.values(), *along_shafts]
        taken = [QRectF(spot - QPointF(7, 7), spot + QPointF(7, 7)) for spot in spots]
        for name, spot in handles.items():
            self._paint_handle(painter, name, spot)
        for trail, head in heads:
            if self.shown.names_arrows and trail.name and self.box.geometry().contains(head):
                taken.append(self._paint_name(painter, trail.name, head, taken, trail))
        for name, spot in handles.items():
            taken.append(self._paint_name(painter, name, spot, taken))

    def _handles_in_view(self) -> dict[str, QPointF]:
        if is_being_pictured(self) and not self.shown.handles_are_data:
            return {}
        spots = {name: self.pixel_of(point) for name, point in self.shown.handles.items()}
        return {name: spot for name, spot in spots.items() if self.box.geometry().contains(spot)}

    def _paint_handle(self, painter: QPainter, name: str, spot: QPointF) -> None:
        if is_being_pictured(self):
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colors().text))
            painter.drawEllipse(spot, 4, 4)
            return
        names = list(self.shown.handles)
        is_chosen = self.hasFocus() and name == names[self._chosen % len(names)]
        painter.setPen(QPen(QColor(colors().accent), 4 if is_chosen else 2))
        painter.setBrush(QColor(colors().card))
        painter.drawEllipse(spot, 6, 6)

    def _paint_name(
        self,
        painter: QPainter,
        name: str,
        spot: QPointF,
        taken: Sequence[QRectF],
        arrow: Series | None = None,
    ) -> QRectF:
        """Write the name of a handle or an `arrow` beside its `spot`, and return its box."""
        font = self.font()
        font.setBold(arrow is not None)
        painter.setFont(font)
        size = QSizeF(painter.fontMetrics().size(0, name)) + QSizeF(8, 0)
        box = min(self._places(spot, size), key=lambda box: sum(map(box.intersects, taken)))
        ground = QColor(colors().card)
        ground.setAlpha(225)
        painter.setBrush(ground)
        painter.setPen(series_pen(arrow, 1.5) if arrow else QPen(Qt.PenStyle.NoPen))
        if arrow:
            nearest_x = min(max(spot.x(), box.left()), box.right())
            painter.drawLine(spot, QPointF(nearest_x, min(max(spot.y(), box.top()), box.bottom())))
        painter.drawRoundedRect(box, 4, 4)
        painter.setPen(QColor(colors().text if arrow else colors().accent))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, name)
        return box

    def _places(self, spot: QPointF, size: QSizeF) -> Iterator[QRectF]:
        """Yield boxes of this `size` around `spot` and within the frame, the best first."""
        frame = self.box.geometry()
        outwards = QLineF(self.pixel_of((0, 0)), spot).angle()
        for gap, turn in product((12, 12 + 1.5 * size.height()), _TURNS):
            way = QLineF.fromPolar(1, outwards + turn).p2()
            reach = gap + (abs(way.x()) * size.width() + abs(way.y()) * size.height()) / 2
            box = QRectF(QPointF(), size)
            box.moveCenter(spot + way * reach)
            box.moveLeft(max(min(box.left(), frame.right() - size.width()), frame.left()))
            box.moveTop(max(min(box.top(), frame.bottom() - size.height()), frame.top()))
            yield box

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

    def _y_ticks(self, span: Span, pixels: float) -> Ticks:
        """Both axes have one scale, so the grid is of squares."""
        return self._x_ticks(span, pixels)

    def _layers(self) -> Iterator[Layer]:
        yield self._dots()
        for series in (*self.shown.axes, *self.shown.trails):
            yield self.pixels_of(series.x, series.y), {"pen": series_pen(series, 1)}
        # The longest first and widest, so that it can be seen around one that lies on it.
        arrows = sorted(self.shown.trails, key=lambda trail: -np.hypot(trail.x[-1], trail.y[-1]))
        for index, trail in enumerate(arrows):
            covers = sum(_lie_together(trail, later) for later in arrows[index + 1 :])
            yield from self._arrow(trail, 3 + 4 * min(covers, 2))

    def _dots(self) -> Layer:
        """Each sample is a very short line, which is quick without being a cached picture."""
        points = self.shown.points
        stride = len(points) // _MOST_POINTS + 1
        x, y = self.pixels_of(*points[::stride].T)
        line_ends = np.ravel([x, x + 0.1], "F"), y.repeat(2)
        return line_ends, {"pen": QPen(QColor(128, 138, 156, 130), 3.4), "connect": "pairs"}

    def _arrow(self, trail: Series, width: float) -> Iterator[Layer]:
        """Yield the shaft and the head of an arrow from the origin to the end of `trail`."""
        x, y = self.pixels_of(np.array([0, trail.x[-1]]), np.array([0, trail.y[-1]]))
        # A pale edge parts it from an arrow that lies under it.
        yield (x, y), {"pen": QPen(QColor(colors().card), width + 2)}
        yield (x, y), {"pen": series_pen(trail, width)}
        # The head's corners, from the end of the shaft: a barb, the tip, and the other barb.
        backwards = np.arctan2(y[0] - y[1], x[0] - x[1])
        angles = backwards + np.array([-0.4, 0, 0.4])
        head_length = min(10 + 1.8 * width, float(np.hypot(np.ptp(x), np.ptp(y))))
        distances = head_length * np.array([1, -0.3, 1])
        head = x[1] + distances * np.cos(angles), y[1] + distances * np.sin(angles)
        outline = np.append(head[0], head[0][0]), np.append(head[1], head[1][0])
        yield outline, {"pen": QPen(QColor(colors().card), 2.5)}
        yield head, {"fillLevel": "enclosed", "brush": series_color(trail.color)}


def _lie_together(one: Series, other: Series) -> bool:
    """Whether the arrows of two colours point the same way, to within a line's width."""
    turn = np.angle(complex(one.x[-1], one.y[-1]) * complex(other.x[-1], -other.y[-1]), deg=True)
    return one.color != other.color and bool(abs(turn) < 1.5)
