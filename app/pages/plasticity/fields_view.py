"""The picture that patches come from, and each neuron's weights as a tile."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.layout import GAP
from hebbpad.app.widgets.base.text import draw_fitted
from hebbpad.app.widgets.base.theme import colors, em
from hebbpad.app.widgets.grids.cells import fitted, heat_pixels, paint_border, paint_pixels
from hebbpad.core.base.arrays import Floats
from hebbpad.core.display.views.picture import FLIP_COLOR

_TILE_GAP = 4
_PICTURE_SHARE = 0.26


@guarded
class FieldsView(QWidget):
    """A picture with the size of a patch marked on it, beside a block of tiles for each rule."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Receptive fields")
        #: Each rule's title, and its neurons' weights (neurons, rows, cols).
        self.blocks: Sequence[tuple[str, Floats]] = ()
        self._picture: Floats | None = None
        self._greys = np.zeros((1, 1, 3), np.uint8)

    def show_fields(self, picture: Floats, blocks: Sequence[tuple[str, Floats]]) -> None:
        """Show `picture`, from its darkest tone to its lightest, and these blocks of tiles."""
        if picture is not self._picture:
            self._picture = picture
            tones = np.interp(picture, (picture.min(), picture.max()), (0, 255))
            self._greys = np.dstack([tones.astype(np.uint8)] * 3)
        self.blocks = blocks
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(em(self, 12), em(self, 10))

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.blocks:
            return
        picture_width = round(_PICTURE_SHARE * self.width())
        left = picture_width + 2 * GAP
        height = self.height() // len(self.blocks)
        with QPainter(self) as painter:
            self._paint_picture(painter, picture_width, patch=self.blocks[0][1].shape[1])
            for index, (title, tiles) in enumerate(self.blocks):
                room = QRect(left, index * height, self.width() - left, height)
                self._paint_block(painter, room, title, tiles)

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
        painter.setPen(QPen(QColor(FLIP_COLOR), 2))
        painter.drawRect(square)
        words = "The square is one patch. In a tile, orange is above 0 and blue below."
        below = QRect(0, frame.bottom() + GAP, width, self.height() - frame.bottom() - GAP)
        painter.setPen(QColor(colors().muted))
        draw_fitted(painter, below, Qt.AlignmentFlag.AlignLeft | Qt.TextFlag.TextWordWrap, words)

    def _paint_block(self, painter: QPainter, room: QRect, title: str, tiles: Floats) -> None:
        line = em(self, 1.2)
        heading = QRect(room.left(), room.top(), room.width(), line)
        self._head(painter, heading, f"Each neuron's weights: {title}")
        room = room.adjusted(0, line, 0, 0)
        across = max(range(1, len(tiles) + 1), key=lambda count: _pitch(room, len(tiles), count))
        pitch = _pitch(room, len(tiles), across)
        side = max(pitch - _TILE_GAP, 1)
        for index, tile in enumerate(tiles):
            down, right = divmod(index, across)
            frame = QRect(room.left() + right * pitch, room.top() + down * pitch, side, side)
            paint_pixels(painter, frame, heat_pixels(tile, float(np.abs(tile).max()) or 1))
            paint_border(painter, frame)

    def _head(self, painter: QPainter, box: QRect, text: str) -> None:
        bold = self.font()
        bold.setBold(True)
        painter.setFont(bold)
        painter.setPen(QColor(colors().text))
        draw_fitted(painter, box, Qt.AlignmentFlag.AlignLeft, text)
        painter.setFont(self.font())


def _pitch(room: QRect, count: int, across: int) -> int:
    """The pixels from one tile to the next, where `count` of them lie in rows of `across`."""
    return min(room.width() // across, room.height() // math.ceil(count / across))
