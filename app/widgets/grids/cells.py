"""Painting a grid of cells, for the large grids and the thumbnails alike."""

import math
import re
from collections.abc import Callable
from functools import cache

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFontInfo, QImage, QPaintEngine, QPainter, QPen

from hebbpad.app.widgets.base.theme import Colors, colors, text_color_on
from hebbpad.core.base.arrays import Cells, Floats, Indices, Mask
from hebbpad.core.base.numbers import number_text
from hebbpad.core.display.views.heatmap import MINUS_ON_PALE, diverging_colors
from hebbpad.core.display.views.picture import (
    COVER_COLOR,
    FLIP_COLOR,
    TIE_COLOR,
    WRONG_COLOR,
    Picture,
)

# Marks in smaller cells run together into a picture of their own.
SMALLEST_MARKED = 14
# The accent, in a shade that stands out on a dark cell and on a white one.
SELECTED_COLOR = "#8557f5"
_BORDER_COLOR = "#a3aab6"
_UNKNOWN_COLOR = "#b9c0cc"
_SMALLEST_RULED = 9
_SMALLEST_RULED_STRIP = 5
_SMALLEST_NUMBERED = 17
_SMALLEST_SIGNED = 5
_VECTOR_PIXELS = 900
_TINTS = {"occluded": COVER_COLOR, "flipped": FLIP_COLOR, "ties": TIE_COLOR, "wrong": WRONG_COLOR}


@cache
def heat_colors(theme: Colors) -> NDArray[np.uint8]:
    """Return the scale of RGB colours for signed numbers, with the background at zero."""
    zero = QColor(theme.base)
    return diverging_colors((zero.red(), zero.green(), zero.blue()))


def draws_vectors(painter: QPainter) -> bool:
    """Return whether the painter writes to an SVG or PDF file, and not to pixels."""
    return painter.paintEngine().type() != QPaintEngine.Type.Raster


def paint_pixels(painter: QPainter, box: QRect | QRectF, pixels: NDArray[np.uint8]) -> None:
    """Stretch RGB `pixels` (rows, cols, 3) over `box`, with sharp edges."""
    rows, cols, _ = pixels.shape
    image = QImage(pixels.tobytes(), cols, rows, 3 * cols, QImage.Format.Format_RGB888)
    paint_image(painter, box, image)


def paint_image(painter: QPainter, box: QRect | QRectF, image: QImage) -> None:
    """Stretch an image with one pixel to a cell over `box`, with sharp edges."""
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    if draws_vectors(painter):
        # Readers of SVG and PDF would blur so small a picture.
        zoom = math.ceil(_VECTOR_PIXELS / max(image.width(), image.height()))
        image = image.scaled(image.size() * zoom)
    painter.drawImage(box, image)


def heat_pixels(values: Floats | Cells, limit: float) -> NDArray[np.uint8]:
    """Return the RGB colour of each value, on a scale from −`limit` to `limit`."""
    return heat_colors(colors())[_heat_levels(values, limit)]


def _heat_levels(values: Floats | Cells, limit: float) -> Indices:
    middle = len(heat_colors(colors())) // 2
    return np.asarray(np.rint((np.clip(values / limit, -1, 1) + 1) * middle), np.intp)


def paint_border(painter: QPainter, frame: QRect) -> None:
    """Paint a thin border just inside `frame`."""
    # As four strips, since a pen's line would fall off the top and left at 125 % or 150 %.
    color = QColor(_BORDER_COLOR)
    painter.fillRect(frame.left(), frame.top(), frame.width(), 1, color)
    painter.fillRect(frame.left(), frame.bottom(), frame.width(), 1, color)
    painter.fillRect(frame.left(), frame.top(), 1, frame.height(), color)
    painter.fillRect(frame.right(), frame.top(), 1, frame.height(), color)


def fitted(room: QRect, shape: tuple[int, ...]) -> QRect:
    """Return the largest rectangle for a grid of square cells, in the middle of `room`."""
    rows, cols = shape
    side = min(room.width() / cols, room.height() / rows)
    if side >= 6:
        # Whole pixels, so that cells which can be told apart are all equally large.
        side = int(side)
    width = max(1, round(side * cols))
    height = max(1, round(side * rows))
    left = room.x() + (room.width() - width) // 2
    top = room.y() + (room.height() - height) // 2
    return QRect(left, top, width, height)


def cell_rect(frame: QRect, shape: tuple[int, ...], row: int, col: int) -> QRectF:
    """Return the rectangle of one cell, where a grid of `shape` fills `frame`."""
    width = frame.width() / shape[1]
    height = frame.height() / shape[0]
    return QRectF(frame.x() + col * width, frame.y() + row * height, width, height)


def paint_thumbnail(painter: QPainter, room: QRect, grid: Cells) -> None:
    """Paint a pattern as large as fits in `room`."""
    frame = fitted(room.adjusted(1, 1, -1, -1), grid.shape)
    # Without a light rim, dark cells at the edge would run into a dark theme's card.
    painter.fillRect(frame.adjusted(-1, -1, 1, 1), QColor(colors().paper))
    paint_picture(painter, frame, Picture(grid))


def paint_picture(
    painter: QPainter,
    frame: QRect,
    picture: Picture,
    tinted: bool = False,
    exposed: QRect | None = None,
) -> None:
    """Paint a picture over `frame`, with its marks or its numbers where they fit.

    Cells that are too small for their marks show the state alone, unless they are to be `tinted`.
    Marks outside the `exposed` part are left out, since most clicks change only one cell.
    """
    shape = picture.values.shape
    side = frame.width() / shape[1]
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, side < 1)
    paint_pixels(painter, frame, _pixels(picture, tinted and side < SMALLEST_MARKED))
    if side >= _SMALLEST_RULED:
        _paint_grid_lines(painter, frame, shape)
    paint_border(painter, frame)
    if picture.heat:
        paint_numbers(painter, cell_rect(frame, shape, 0, 0), picture.values, _limit_of(picture))
    elif side >= SMALLEST_MARKED:
        _paint_marks(painter, frame, picture, QRectF(exposed or frame))
    painter.restore()


def paint_strip(painter: QPainter, frame: QRect, box: QRectF, cells: Cells) -> None:
    """Paint one row or column of `cells` over `box`, of which only `frame` is seen."""
    rows, cols = cells.shape
    painter.save()
    painter.setClipRect(frame)
    paint_pixels(painter, box, _pixels(Picture(cells), tinted=False))
    if max(box.width(), box.height()) / cells.size >= _SMALLEST_RULED_STRIP:
        _paint_grid_lines(painter, box, (rows, cols))
    paint_border(painter, frame)
    painter.restore()


def _paint_grid_lines(painter: QPainter, frame: QRect | QRectF, shape: tuple[int, ...]) -> None:
    rows, cols = shape
    xs = [frame.left() + frame.width() * col / cols for col in range(1, cols)]
    ys = [frame.top() + frame.height() * row / rows for row in range(1, rows)]
    upright = [QLineF(x, frame.top(), x, frame.bottom()) for x in xs]
    level = [QLineF(frame.left(), y, frame.right(), y) for y in ys]
    painter.setPen(QColor(128, 136, 150, 110))
    painter.drawLines(upright + level)


def _paint_marks(painter: QPainter, frame: QRect, picture: Picture, exposed: QRectF) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for kind, mask in _marks_of(picture).items():
        for row, col in np.argwhere(mask).tolist():
            cell = cell_rect(frame, mask.shape, row, col)
            if cell.intersects(exposed):
                paint_mark(painter, cell, kind)


def _marks_of(picture: Picture) -> dict[str, Mask]:
    """Return the mask of each kind of mark that the picture has, in the order of painting."""
    masks = {kind: getattr(picture, kind) for kind in _TINTS}
    return {kind: mask for kind, mask in masks.items() if mask is not None}


def paint_mark(painter: QPainter, cell: QRectF, kind: str) -> None:
    """Mark a cell as "occluded", "flipped", "wrong" or among the "ties".

    Each kind has a shape of its own, so that none rests on colour.
    """
    side = cell.width()
    centre = cell.center()
    thickness = max(1.5, side / 11)
    reach = side * 0.2
    if kind == "occluded":
        painter.fillRect(cell, QColor(138, 148, 166, 60))
        painter.fillRect(cell, QBrush(QColor(COVER_COLOR), Qt.BrushStyle.BDiagPattern))
    elif kind == "flipped":
        painter.setPen(QPen(QColor(FLIP_COLOR), thickness))
        painter.drawEllipse(centre, reach, reach)
    elif kind == "wrong":
        painter.setPen(QPen(QColor(WRONG_COLOR), thickness, c=Qt.PenCapStyle.RoundCap))
        for corner in (QPointF(reach, reach), QPointF(reach, -reach)):
            painter.drawLine(centre - corner, centre + corner)
    else:
        corner = cell.topRight()
        length = side * 0.45
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(TIE_COLOR))
        painter.drawPolygon([corner, corner - QPointF(length, 0), corner + QPointF(0, length)])
        painter.setBrush(Qt.BrushStyle.NoBrush)


def paint_tint(painter: QPainter, box: QRectF, kind: str) -> None:
    """Paint a legend's sample of a tint: a dark cell beside a white one, both of this kind."""
    sample = Picture(np.array([[1, -1]], np.int16), **{kind: np.ones((1, 2), np.bool_)})  # type: ignore[arg-type]
    paint_pixels(painter, box, _pixels(sample, tinted=True))


def heat_texts(
    values: Cells | Floats, fits: Callable[[str], bool], signed: bool = False, limit: float = 0
) -> list[str]:
    """Return the values as texts, row by row, with as many digits as leave each one that `fits`.

    Returns no texts if some do not fit even so. `limit` is the end of the values' scale.
    """
    magnitude = math.floor(math.log10(limit or np.abs(values).max() or 1))
    for digits in (3, 2):
        # Rounded to the scale, so that one tiny value does not crowd out all the others.
        places = max(digits - 1 - magnitude, 2)
        rounded = [round(value, places) for value in values.ravel().tolist()]
        texts = {value: _without_leading_zero(value, signed) for value in set(rounded)}
        if all(map(fits, texts.values())):
            return [texts[value] for value in rounded]
    return []


def _without_leading_zero(value: float, signed: bool) -> str:
    return re.sub(r"\b0\.", ".", number_text(value, 3, signed))


def paint_numbers(painter: QPainter, first: QRectF, values: Cells | Floats, limit: float) -> None:
    """Write a heat map's values in its cells, or only their minus signs if no more fits.

    `first` is the top left cell.
    """
    if first.height() < _SMALLEST_NUMBERED or not _paint_texts(painter, first, values, limit):
        _paint_minus_signs(painter, first, values, limit)


def _paint_texts(painter: QPainter, first: QRectF, values: Cells | Floats, limit: float) -> bool:
    """Return whether they fitted."""
    font = painter.font()
    # Fractions are longer than whole numbers, so they get smaller type.
    share = 0.56 if np.array_equal(values, np.round(values), equal_nan=True) else 0.44
    font.setPixelSize(min(QFontInfo(font).pixelSize(), round(share * first.height())))
    painter.setFont(font)
    width_of = painter.fontMetrics().horizontalAdvance
    # A value that is still to come has no number.
    is_known = ~np.isnan(values)
    if not is_known.any():
        return True
    known = values[is_known]
    texts = heat_texts(known, lambda text: width_of(text) < first.width() - 1, True, limit)
    fills = heat_pixels(known, limit).tolist()
    for (row, col), fill, text in zip(np.argwhere(is_known).tolist(), fills, texts, strict=False):
        painter.setPen(text_color_on(*fill))
        cell = first.translated(col * first.width(), row * first.height())
        painter.drawText(cell, Qt.AlignmentFlag.AlignCenter, text)
    return bool(texts)


def _paint_minus_signs(
    painter: QPainter, first: QRectF, values: Cells | Floats, limit: float
) -> None:
    """So that a number's sign does not rest on its hue."""
    if min(first.width(), first.height()) < _SMALLEST_SIGNED:
        return
    rows, cols = np.nonzero(values < 0)
    is_on_dark = _has_white_text(colors())[_heat_levels(values[rows, cols], limit)]
    half = max(round(0.18 * first.width()), 1)
    centres_x = np.floor(first.center().x() + cols * first.width())
    centres_y = np.floor(first.center().y() + rows * first.height())
    for color, chosen in (("white", is_on_dark), (MINUS_ON_PALE, ~is_on_dark)):
        x = np.add.outer(centres_x[chosen], (-half, half - 1)).ravel()
        painter.setPen(QColor(color))
        painter.drawPath(pg.arrayToQPath(x, centres_y[chosen].repeat(2), connect="pairs"))


@cache
def _has_white_text(theme: Colors) -> Mask:
    """For each level of the scale of colours."""
    fills = heat_colors(theme).tolist()
    return np.array([text_color_on(*fill) == QColor("white") for fill in fills])


def _limit_of(picture: Picture) -> float:
    return picture.limit or float(np.nan_to_num(np.abs(picture.values)).max()) or 1


def _pixels(picture: Picture, tinted: bool) -> NDArray[np.uint8]:
    """Return one RGB colour for each of the picture's cells."""
    theme = colors()
    values = picture.values
    if picture.heat:
        return heat_pixels(np.nan_to_num(values.astype(float)), _limit_of(picture))
    if values.dtype.kind == "f":
        paper, ink = _rgb(theme.paper, theme.ink).astype(np.float32)
        greys = np.asarray(paper + (ink - paper) * (values[..., None] + 1) / 2)
        return greys.round().astype(np.uint8)
    palette = _rgb(theme.paper, _UNKNOWN_COLOR, theme.ink)
    pixels = palette.take(values.astype(np.intp) + 1, axis=0)
    if tinted:
        for kind, mask in _marks_of(picture).items():
            # Lightly, so that a dark cell stays dark and a white one light.
            pixels[mask] = 0.6 * pixels[mask] + 0.4 * _rgb(_TINTS[kind])
    return pixels


@cache
def _rgb(*names: str) -> NDArray[np.uint8]:
    return np.array([list(bytes.fromhex(name[1:])) for name in names], np.uint8)
