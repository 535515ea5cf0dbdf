"""Each neuron's weights as a tile, beside any picture that the samples are patches of."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from hebbpad.app.widgets.base.accessibility import describe
from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.layout import GAP
from hebbpad.app.widgets.base.text import draw_fitted
from hebbpad.app.widgets.base.theme import LIGHT, colors, em
from hebbpad.app.widgets.grids.cells import fitted, heat_pixels, paint_border, paint_pixels
from hebbpad.core.base.arrays import Floats
from hebbpad.core.base.numbers import counted

_TILE_GAP = 4
_PICTURE_SHARE = 0.24
# Rows that are all full are worth tiles that are this many times smaller.
_FULL_ROWS_MERIT = 1.2
_KEY = "Each pixel of a tile is a weight: orange is above 0, blue below."


@guarded
class FieldsView(QWidget):
    """Titled blocks of tiles. A picture beside them has the size of a patch marked on it."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Receptive fields")
        #: Each block's title, and its tiles (neurons, rows, cols).
        self.blocks: Sequence[tuple[str, Floats]] = ()
        self._picture: Floats | None = None
        self._greys = np.zeros((1, 1, 3), np.uint8)
        self._is_blank = False

    def show_fields(
        self, picture: Floats | None, blocks: Sequence[tuple[str, Floats]], blank: bool
    ) -> None:
        """Show any `picture`, and these blocks of tiles, or if `blank` only their outlines."""
        if picture is not None and picture is not self._picture:
            tones = np.interp(picture, (picture.min(), picture.max()), (0, 255))
            self._greys = np.dstack([tones.astype(np.uint8)] * 3)
        self._picture = picture
        self.blocks = blocks
        self._is_blank = blank
        parts = (f"{title}, in {counted(len(tiles), 'tile')}." for title, tiles in blocks)
        describe(self, " ".join(parts))
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(em(self, 12), em(self, 10))

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.blocks:
            return
        key_height = em(self, 2)
        room = self.rect().adjusted(0, 0, 0, -key_height)
        with QPainter(self) as painter:
            if self._picture is not None:
                picture_width = round(_PICTURE_SHARE * self.width())
                self._paint_picture(painter, picture_width, patch=self.blocks[0][1].shape[1])
                room.setLeft(picture_width + 2 * GAP)
            places = zip(self.blocks, self._places(room), strict=True)
            bottoms = [self._paint_block(painter, place, *block) for block, place in places]
            key = QRect(room.left(), max(bottoms) + _TILE_GAP, room.width(), key_height)
            painter.setPen(QColor(colors().muted))
            draw_fitted(painter, key, Qt.AlignmentFlag.AlignLeft | Qt.TextFlag.TextWordWrap, _KEY)

    def _places(self, room: QRect) -> list[QRect]:
        """Share `room` among the blocks, in as many columns as make their tiles largest."""
        count = len(self.blocks)

        def places_in(across: int) -> list[QRect]:
            width = room.width() // across
            height = room.height() // math.ceil(count / across)
            first = QRect(room.left(), room.top(), width - GAP, height - GAP // 2)
            cells = (divmod(index, across) for index in range(count))
            return [first.translated(right * width, down * height) for down, right in cells]

        def tile_width(places: list[QRect]) -> int:
            return _tiling(self._under_heading(places[0]), self.blocks[0][1])[1].width()

        return max(map(places_in, range(1, count + 1)), key=tile_width)

    def _under_heading(self, place: QRect) -> QRect:
        return place.adjusted(0, em(self, 1.2), 0, 0)

    def _paint_picture(self, painter: QPainter, width: int, patch: int) -> None:
        rows, cols, _ = self._greys.shape
        line = em(self, 1.2)
        frame = fitted(QRect(0, line, width, min(width, self.height() // 2)), (rows, cols))
        frame.moveTop(line)
        self._head(painter, QRect(0, 0, width, line), "The picture")
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        paint_pixels(painter, frame, self._greys)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        paint_border(painter, frame)
        square = QRectF(0, 0, patch * frame.width() / cols, patch * frame.width() / cols)
        square.moveCenter(QRectF(frame).center())
        # The picture is the same in both themes, and a white edge shows on its dark tones.
        for color, thickness in ((LIGHT.paper, 4), (LIGHT.accent, 2)):
            painter.setPen(QPen(QColor(color), thickness))
            painter.drawRect(square)
        words = "Each input u is a patch as large as the square."
        below = QRect(0, frame.bottom() + GAP, width, self.height() - frame.bottom() - GAP)
        painter.setPen(QColor(colors().muted))
        draw_fitted(painter, below, Qt.AlignmentFlag.AlignLeft | Qt.TextFlag.TextWordWrap, words)

    def _paint_block(self, painter: QPainter, place: QRect, title: str, tiles: Floats) -> int:
        """Paint the tiles under their title, and return how far down they reach."""
        room = self._under_heading(place)
        self._head(painter, place.adjusted(0, 0, 0, -room.height()), title)
        across, size = _tiling(room, tiles)
        for index, tile in enumerate(tiles):
            down, right = divmod(index, across)
            frame = QRect(room.topLeft(), size)
            frame.translate(right * (size.width() + _TILE_GAP), down * (size.height() + _TILE_GAP))
            if self._is_blank:
                draw_fitted(painter, frame, Qt.AlignmentFlag.AlignCenter, "?")
            else:
                paint_pixels(painter, frame, heat_pixels(tile, float(np.abs(tile).max()) or 1))
            paint_border(painter, frame)
        return frame.bottom()

    def _head(self, painter: QPainter, box: QRect, text: str) -> None:
        bold = self.font()
        bold.setBold(True)
        painter.setFont(bold)
        painter.setPen(QColor(colors().text))
        draw_fitted(painter, box, Qt.AlignmentFlag.AlignLeft, text)
        painter.setFont(self.font())


def _tiling(room: QRect, tiles: Floats) -> tuple[int, QSize]:
    """How many of the tiles go in a row if they are to be largest, and their size then."""
    count, rows, cols = tiles.shape

    def cell_side(across: int) -> float:
        width = room.width() // across - _TILE_GAP
        height = room.height() // math.ceil(count / across) - _TILE_GAP
        return float(min(width / cols, height / rows))

    def merit(across: int) -> float:
        return cell_side(across) * (_FULL_ROWS_MERIT if count % across == 0 else 1)

    across = max(range(1, count + 1), key=merit)
    side = cell_side(across)
    return across, QSize(max(int(side * cols), 1), max(int(side * rows), 1))
