"""Two columns of cells with the links between them, and a signal that travels along those."""

from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.snapshot import is_being_pictured
from hebbpad.app.widgets.base.text import draw_fitted
from hebbpad.app.widgets.base.theme import TYPE_SCALE, colors, em, text_color_on
from hebbpad.app.widgets.grids.cells import heat_pixels, paint_strip
from hebbpad.core.base.arrays import Floats
from hebbpad.core.base.numbers import number_text
from hebbpad.core.display.views.heatmap import NEGATIVE_COLOR, POSITIVE_COLOR

_MOST_LABELLED = 8
# With more links than these, dashes and links of 0 would only be clutter.
_MOST_DASHED = 64
# Values are drawn in tints, so that the links stand out.
_TINT = 1.7
_USUAL_LINES = 40, 24
_MOST_ZOOM = 2
_Flags = Qt.AlignmentFlag


@dataclass(frozen=True, eq=False)
class Nodes:
    """One column. A value that is not known, or not yet, is NaN.

    are_cells: they are cells of a grid, dark or white, and not numbers.
    notes: for each, words under its name, and the name of their colour in the theme.
    """

    values: Floats = field(default_factory=lambda: np.full(1, np.nan))
    title: str = ""
    are_cells: bool = False
    names: tuple[str, ...] = ()
    notes: tuple[tuple[str, str], ...] = ()
    limit: float = 1.0


@guarded
class LinkDiagram(QWidget):
    """Emits `clicked(column, place)` for a number that is clicked. The left column is 0."""

    clicked = Signal(object, object)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.columns = Nodes(), Nodes()
        #: (right, left), or None while the weights are not to be seen.
        self.weights: Floats | None = None
        #: How far the signal has come, from 0 to 1, or None at rest.
        self.share: float | None = None
        self._forward = True
        self._both_ways = False
        # The links as they were last painted, after all that their picture depends on.
        self._layer: tuple[object, QPixmap, list[QLineF]] | None = None
        self._zoom = 1.0
        self._line = float(em(self, 1))
        self.setMouseTracking(True)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_network(
        self, left: Nodes, right: Nodes, weights: Floats | None, both_ways: bool
    ) -> None:
        """Show these cells, and the `weights` to each on the right from each on the left."""
        self.columns = left, right
        self.weights = weights
        self._both_ways = both_ways
        self.update()

    def show_signal(self, forward: bool, share: float | None) -> None:
        """Show the signal this `share` of its way to the right, or else back."""
        self._forward = forward
        self.share = share
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(em(self, 4), em(self, 7))

    def changeEvent(self, event: QEvent) -> None:
        self._fit_zoom()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_zoom()

    # The layout

    def _fit_zoom(self) -> None:
        """In more room than the usual, the cells and their words grow."""
        line = em(self, 1)
        across, down = _USUAL_LINES
        growth = min(self.width() / across, self.height() / down) / line
        self._zoom = min(max(growth, 1), _MOST_ZOOM)
        self._line = line * self._zoom
        self._layer = None

    def _em(self, count: float) -> int:
        return round(count * self._line)

    def _spacing(self, column: int) -> float:
        room = self.height() - self._em(1.6)
        return min(room / len(self.columns[column].values), self._em(7))

    def _radius(self, column: int) -> float:
        if self.columns[column].are_cells:
            return min(self._spacing(column) / 2, max(self._em(0.5), self.height() / 46))
        return min(0.42 * self._spacing(column), self._em(2.2), self.width() / 11)

    def _words_width(self, column: int) -> int:
        nodes = self.columns[column]
        if self._spacing(column) < self._em(0.9) or nodes.are_cells:
            return 0
        words = (*nodes.names, "✓ target −1" if nodes.notes else "")
        widest = max(map(self.fontMetrics().horizontalAdvance, words))
        # A column of cells has no words, which leaves more room for the other's.
        most = self.width() * (0.4 if self.columns[1 - column].are_cells else 0.25)
        return round(min(widest * TYPE_SCALE["headline"] * self._zoom + 12, most))

    def centres(self, column: int) -> list[QPointF]:
        """Return the middle of each cell of a column."""
        inset = self._words_width(column) + self._radius(column) + 2
        x = self.width() - inset if column else inset
        count = len(self.columns[column].values)
        spacing = self._spacing(column)
        if self.columns[column].are_cells:
            spacing = 2 * self._radius(column)
        middle = (self.height() + self._em(1.6)) / 2
        return [QPointF(x, middle + (place - (count - 1) / 2) * spacing) for place in range(count)]

    def _lines(self) -> list[QLineF]:
        """Each link from the edge of one cell to that of the other, in the order of the weights."""
        starts = [each + QPointF(self._radius(0), 0) for each in self.centres(0)]
        ends = [each - QPointF(self._radius(1), 0) for each in self.centres(1)]
        if len(starts) * len(ends) <= _MOST_LABELLED:
            starts, ends = self.centres(0), self.centres(1)
        return [QLineF(start, end) for end in ends for start in starts]

    def _number_at(self, point: QPointF) -> tuple[int, int] | None:
        for column in range(2 if self._both_ways else 1):
            for place, centre in enumerate(self.centres(column)):
                is_near = QLineF(centre, point).length() <= self._radius(column)
                if is_near and not self.columns[column].are_cells:
                    return column, place
        return None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        is_on_number = self._number_at(event.position())
        shapes = Qt.CursorShape
        self.setCursor(shapes.PointingHandCursor if is_on_number else shapes.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        found = self._number_at(event.position())
        if found and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(*found)

    # Painting

    def paintEvent(self, event: QPaintEvent) -> None:
        layer, lines = self._links_layer()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            font = self.font()
            font.setPointSizeF(font.pointSizeF() * self._zoom)
            painter.setFont(font)
            if is_being_pictured(self):
                self._paint_links(painter, lines)
            else:
                painter.drawPixmap(0, 0, layer)
            if self.weights is not None:
                if len(lines) <= _MOST_LABELLED:
                    self._paint_weights(painter, lines, self.weights)
                self._paint_signal(painter, lines, self.weights)
            for column in range(2):
                self._paint_column(painter, column)
            self._paint_heading(painter)

    def _links_layer(self) -> tuple[QPixmap, list[QLineF]]:
        weights = None if self.weights is None else self.weights.tobytes()
        ratio = self.devicePixelRatioF()
        key = weights, self.centres(0), self.centres(1), self.size(), ratio
        if not self._layer or self._layer[0] != key:
            lines = self._lines()
            layer = QPixmap(self.size() * ratio)
            layer.setDevicePixelRatio(ratio)
            layer.fill(Qt.GlobalColor.transparent)
            with QPainter(layer) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                self._paint_links(painter, lines)
            self._layer = key, layer, lines
        return self._layer[1:]

    def _paint_links(self, painter: QPainter, lines: list[QLineF]) -> None:
        """A link is the thicker the larger its weight, and dashed if that is negative."""
        if self.weights is None:
            painter.setPen(QPen(QColor(colors().faint), 1))
            painter.drawLines(lines)
            return
        is_few = len(lines) <= _MOST_DASHED
        shares = _shares(self.weights)
        thickest = 7 if len(lines) <= _MOST_LABELLED else 2.5
        for index in np.argsort(np.abs(shares)).tolist():
            share = float(shares[index])
            color = _sign_color(share) if share else QColor(colors().faint)
            pen = QPen(color, 1, c=Qt.PenCapStyle.FlatCap)
            if is_few:
                pen.setWidthF(1.2 + thickest * abs(share))
                if share <= 0:
                    pen.setDashPattern([3, 1.5] if share else [1.5, 3])
            else:
                # A pen of one pixel is many times quicker than a wider one.
                color.setAlphaF(0.85 * abs(share))
                pen.setColor(color)
                pen.setCosmetic(True)
            painter.setPen(pen)
            painter.drawLine(lines[index])

    def _paint_signal(self, painter: QPainter, lines: list[QLineF], weights: Floats) -> None:
        """Each link carries a dot: its sender's value times its weight."""
        if not self.share:
            return
        left, right = (np.nan_to_num(nodes.values) for nodes in self.columns)
        shares = _shares(weights * (left if self._forward else right[:, None]))
        largest = self._em(0.8 if len(lines) <= _MOST_LABELLED else 0.2)
        along = self.share if self._forward else 1 - self.share
        painter.setPen(Qt.PenStyle.NoPen)
        for line, share in zip(lines, shares.tolist(), strict=True):
            radius = largest * abs(share) ** 0.5
            painter.setBrush(_sign_color(share))
            painter.drawEllipse(line.pointAt(along), radius, radius)

    def _paint_weights(self, painter: QPainter, lines: list[QLineF], weights: Floats) -> None:
        rows, cols = weights.shape
        for index, (line, weight) in enumerate(zip(lines, weights.ravel().tolist(), strict=True)):
            text = number_text(weight, 4 if rows == 1 else 3, signed=True)
            # Links cross in the middle, so there the labels would cover one another.
            along = 0.5 if min(rows, cols) == 1 else 0.24 + 0.12 * (index // cols % 2)
            box = QRectF(painter.fontMetrics().boundingRect(text)).adjusted(-5, -1, 5, 1)
            box.moveCenter(line.pointAt(along))
            painter.setPen(_sign_color(weight) if weight else QColor(colors().faint))
            painter.setBrush(QColor(colors().card))
            painter.drawRoundedRect(box, 5, 5)
            painter.setPen(QColor(colors().text))
            painter.drawText(box, _Flags.AlignCenter, text)

    def _paint_column(self, painter: QPainter, column: int) -> None:
        nodes = self.columns[column]
        radius = self._radius(column)
        centres = self.centres(column)
        corner = QPointF(radius, radius)
        if nodes.are_cells:
            strip = QRectF(centres[0] - corner, centres[-1] + corner)
            cells = np.sign(np.nan_to_num(nodes.values)).astype(np.int16)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            paint_strip(painter, strip.toRect(), QRectF(strip.toRect()), cells[:, None])
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            return
        fills = heat_pixels(np.nan_to_num(nodes.values), _TINT * nodes.limit).tolist()
        for place, (centre, value) in enumerate(zip(centres, nodes.values.tolist(), strict=True)):
            box = QRectF(centre - corner, centre + corner)
            painter.setPen(QPen(QColor(colors().muted), 1.5))
            painter.setBrush(QColor(*fills[place]))
            painter.drawEllipse(box)
            if radius >= self._em(0.6):
                # A small circle has room for fewer digits.
                digits = 3 if radius >= self._em(1.6) else 2
                text = "?" if np.isnan(value) else number_text(value, digits, signed=True)
                painter.setPen(text_color_on(*fills[place]))
                scale = min(radius / self._em(1.3), TYPE_SCALE["headline"])
                margin = round(radius / 9)
                inside = box.toRect().adjusted(margin, 0, -margin, 0)
                draw_fitted(painter, inside, _Flags.AlignCenter, text, max(scale, 0.8))
            self._paint_words(painter, column, place, centre.y())

    def _paint_words(self, painter: QPainter, column: int, place: int, middle: float) -> None:
        nodes = self.columns[column]
        width = self._words_width(column) - 8
        if width <= 0:
            return
        has_room = self._spacing(column) > self._em(2.8)
        line = self._em(1.35 if has_room else 1)
        note, color = nodes.notes[place] if nodes.notes else ("", "")
        texts = [(nodes.names[place], "text")] if nodes.names else []
        if note and has_room:
            texts.append((note, color))
        top = round(middle - line * len(texts) / 2)
        flags = _Flags.AlignVCenter | (_Flags.AlignLeft if column else _Flags.AlignRight)
        for text, text_color in texts:
            box = QRect(self.width() - width if column else 0, top, width, line)
            painter.setPen(QColor(getattr(colors(), text_color)))
            draw_fitted(painter, box, flags, text, TYPE_SCALE["headline"] if has_room else 1)
            top += line

    def _paint_heading(self, painter: QPainter) -> None:
        """The titles of the columns, and between them the way that the signal goes."""
        left, right = (self.centres(column)[0] for column in range(2))
        tops = [left.y() - self._radius(0), right.y() - self._radius(1)]
        line = self._em(1.4)
        top = max(round(min(tops)) - line - 4, 0)
        arrow = "⇄" if self._both_ways else "→"
        if self.share is not None:
            arrow = "→" if self._forward else "←"
        third = self.width() // 3
        painter.setPen(QColor(colors().muted))
        for centre, nodes in zip((left, right), self.columns, strict=True):
            half = round(min(third / 2, centre.x(), self.width() - centre.x()))
            box = QRect(round(centre.x()) - half, top, 2 * half, line)
            if nodes.title:
                draw_fitted(painter, box, _Flags.AlignCenter, nodes.title)
        has_titles = any(nodes.title for nodes in self.columns)
        width = third if has_titles else self.width()
        box = QRect(round(left.x() + right.x() - width) // 2, top, width, line)
        draw_fitted(painter, box, _Flags.AlignCenter, f"Weights {arrow}")


def _shares(values: Floats) -> Floats:
    """Return the values in a row, as shares of the largest size among them."""
    return np.asarray(values.ravel() / (np.abs(values).max() or 1))


def _sign_color(value: float) -> QColor:
    return QColor(POSITIVE_COLOR if value > 0 else NEGATIVE_COLOR)
