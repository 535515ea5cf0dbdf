"""The pieces of HTML that worksheets and feedback sheets are made of."""

import base64
import io
from collections.abc import Sequence
from functools import lru_cache
from html import escape

import numpy as np

from hebbpad.core.base.arrays import Cells, Floats
from hebbpad.core.base.numbers import number_text

_TILES_ACROSS = 6
_TILE_POINTS = 88
_TILE_PIXELS = 360
# The greys of a white, an unknown and a dark cell, and of the lines between cells.
_GREYS = np.array([255, 200, 20], np.uint8)
_LINE_GREY = 130
_COLUMNS_ACROSS = 10
_MATRIX_DIGITS = 7


def line(title: str, text: str) -> str:
    """Give a paragraph of plain `text` after a bold title."""
    lines = escape(text).replace("\n", "<br>")
    return f"<p><b>{title}:</b> {lines}</p>"


def tiles(named_grids: Sequence[tuple[Cells, str]]) -> str:
    """Give a table of grids, each above its name. A cell of 0 is grey."""
    cells = [
        f"<td align=center>{_image(grid)}<br>{escape(name)}</td>" for grid, name in named_grids
    ]
    rows = [
        f"<tr>{''.join(cells[first : first + _TILES_ACROSS])}</tr>"
        for first in range(0, len(cells), _TILES_ACROSS)
    ]
    return f"<table cellpadding=5>{''.join(rows)}</table>"


def matrix(values: Floats) -> str:
    """Give a matrix with its rows and columns numbered, in as many tables as its width needs."""
    tables = []
    for first in range(0, values.shape[1], _COLUMNS_ACROSS):
        block = values[:, first : first + _COLUMNS_ACROSS].tolist()
        titles = "".join(f"<th>{first + col + 1}</th>" for col in range(len(block[0])))
        rows = [f"<tr><th></th>{titles}</tr>"]
        for number, row in enumerate(block, 1):
            entries = (f"<td align=right>{number_text(each, _MATRIX_DIGITS)}</td>" for each in row)
            rows.append(f"<tr><th>{number}</th>{''.join(entries)}</tr>")
        tables.append(f"<table cellpadding=2 style='font-size:8pt'>{''.join(rows)}</table>")
    return "<p></p>".join(tables)


def _image(grid: Cells) -> str:
    return _cached_image(grid.astype(np.int8).tobytes(), grid.shape)


@lru_cache(maxsize=256)
def _cached_image(cell_bytes: bytes, shape: tuple[int, ...]) -> str:
    """A class's feedback draws the same few patterns many times over."""
    from PIL import Image

    grid = np.frombuffer(cell_bytes, np.int8).reshape(shape)
    zoom = max(_TILE_PIXELS // max(grid.shape), 5)
    cells = _GREYS[grid + 1].repeat(zoom, axis=0).repeat(zoom, axis=1)
    thickness = 2 if zoom > 20 else 1
    pixels = np.pad(cells, (0, thickness))
    for offset in range(thickness):
        pixels[offset::zoom] = _LINE_GREY
        pixels[:, offset::zoom] = _LINE_GREY
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG")
    height, width = (round(side * _TILE_POINTS / max(pixels.shape)) for side in pixels.shape)
    data = base64.b64encode(file.getvalue()).decode()
    return f"<img width={width} height={height} src='data:image/png;base64,{data}'>"
