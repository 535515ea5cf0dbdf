"""Numbers, vectors and matrices as rich text. Those that are too large to print are drawn."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtGui import QColor

from hebbpad.app.pages.associator.sketches import curves_html, heat_map_html
from hebbpad.app.widgets.base.theme import colors, text_color_on
from hebbpad.app.widgets.grids.cells import heat_pixels
from hebbpad.core.base.arrays import Floats
from hebbpad.core.base.numbers import number_text

# Rich text, or pieces of it that stand side by side and may be broken into lines between them.
Block = str | list[str]

SPACING = 4

# The matrices on the way are paler than the result.
_TINT = 1.8
_MOST_ROWS = 8
_MOST_COLUMNS = 10
_MOST_CURVES = 24
_SMALL_CURVE = QSize(64, 18)
_CURVES = QSize(250, 90)
_SQUARE = QSize(130, 130)


def is_printable(values: Floats) -> bool:
    """Whether a vector or a matrix is small enough to be shown in numbers."""
    is_low = values.ndim == 1 or len(values) <= _MOST_ROWS
    return is_low and values.shape[-1] <= _MOST_COLUMNS


def number_html(value: float) -> str:
    """Return a number to about four decimals."""
    return number_text(round(value, 4) if abs(value) > 0.01 else value, 5)


def vector_html(values: Floats) -> str:
    """Return a vector in brackets, or a long one as a small curve with its range."""
    if not is_printable(values):
        return f"{curves_html(values[None], _SMALL_CURVE)} {_range_html(values)}"
    texts = [number_html(value) for value in values.tolist()]
    return texts[0] if len(texts) == 1 else f"({', '.join(texts)})"


def matrix_html(values: Floats, bold: bool = False, limit: float = 0) -> str:
    """Return a matrix between square brackets, or a large one as a picture.

    Its entries are coloured as W's are, on a scale that ends at `limit` or else at the largest.
    """
    if not is_printable(values):
        return picture_html(values)
    style = f"white-space:nowrap; padding:1px 5px; font-weight:{'bold' if bold else 'normal'}"
    limit = limit or float(np.abs(values).max()) or 1.0
    fills = heat_pixels(values, limit if bold else _TINT * limit).tolist()
    body = ""
    for row, row_fills in zip(values.tolist(), fills, strict=True):
        entries = ""
        for value, fill in zip(row, row_fills, strict=True):
            paint = f"background-color:{QColor(*fill).name()}; color:{text_color_on(*fill).name()}"
            entries += f"<td align=right style='{style}; {paint}'>{number_html(value)}</td>"
        body += f"<tr>{entries}</tr>"
    cells = f"{_bracket('left')}<td><table cellspacing=1>{body}</table></td>{_bracket('right')}"
    return f"<table style='border-collapse:collapse' cellpadding=0><tr>{cells}</tr></table>"


def picture_html(values: Floats) -> str:
    """Return a matrix as a curve for each row, or else as a heat map, over its size and range."""
    rows, cols = values.shape
    if cols == 1:
        picture = curves_html(values.T, _CURVES)
        key = "as a curve"
    elif rows <= _MOST_CURVES and cols > max(rows, _MOST_COLUMNS):
        picture = curves_html(values, _CURVES)
        key = "a curve for each row"
    else:
        picture = heat_map_html(values, _CURVES if cols > rows else _SQUARE)
        key = "orange +, blue −"
    caption = f"{rows:,} × {cols:,}, {key}<br>{_range_html(values)}"
    return f"{picture}<div style='margin-top:4px; color:{colors().muted}'>{caption}</div>"


def joined(*parts: str) -> str:
    """Return `parts` as one piece, which is never broken."""
    return f"<table cellspacing=2><tr>{_cells(parts)}</tr></table>"


def side_by_side(pieces: Sequence[str]) -> str:
    """Return one line of `pieces`."""
    return f"<table cellspacing={SPACING}><tr>{_cells(pieces)}</tr></table>"


def paragraph(html: str) -> str:
    """Return text that wraps, in line with the pieces."""
    return f"<p style='margin:{SPACING}px'>{html}</p>"


def _cells(parts: Sequence[str]) -> str:
    return "".join(f"<td valign=middle style='white-space:nowrap'>{part}</td>" for part in parts)


def _range_html(values: Floats) -> str:
    # The far tail of a tuning curve is 0 to the eye, and not 1e-87.
    ends = float(values.min()), float(values.max())
    largest = max(map(abs, ends))
    low, high = (number_text(end if abs(end) > 1e-6 * largest else 0, 3) for end in ends)
    return f"all&nbsp;{low}" if low == high else f"{low}&nbsp;to&nbsp;{high}"


def _bracket(side: str) -> str:
    """Return a narrow table cell whose borders make a square bracket."""
    edge = f"1px solid {colors().text}"
    style = f"font-size:4px; border-top:{edge}; border-bottom:{edge}; border-{side}:{edge}"
    return f"<td style='{style}'>&nbsp;&nbsp;</td>"
