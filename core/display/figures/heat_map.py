"""A heat map of signed numbers, which can still be read when it is printed in grey."""

import math
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import ListedColormap
from matplotlib.image import AxesImage
from matplotlib.path import Path
from matplotlib.transforms import IdentityTransform

from hebbpad.core.base.arrays import Cells, Floats
from hebbpad.core.display.views.heatmap import MINUS_ON_PALE, diverging_colors

# The least room for a sign, among pixels and on paper.
_SMALLEST_PIXELS = 3
_SMALLEST_POINTS = 1.3
# A sign is so much of its room long, and grows no further in more room than so many points.
_SIGN_LENGTH = 0.42
_LARGEST_POINTS = 20
_SIGN_THICKNESS = 0.08
# From this share of the scale on, white stands out more than dark blue does.
_DARK_FILL = 0.78
# A smaller share of the scale is a zero with a rounding error.
_ROUNDING = 1e-9


def draw_heat_map(axes: Axes, values: Cells | Floats, limit: float, **options: Any) -> AxesImage:
    """Draw `values` from blue at −`limit` to orange, with a minus sign on the negative ones.

    The `options` are those of `imshow`.
    """
    scale = ListedColormap(diverging_colors((255, 255, 255)) / 255)
    image = axes.imshow(
        values, scale, vmin=-limit, vmax=limit, origin="upper", interpolation="nearest", **options
    )
    axes.add_artist(_MinusSigns(image, values / limit))
    return image


class _MinusSigns(Artist):
    """The signs are placed when they are drawn, since only then is an entry's size known.

    Where an entry is too small for a sign, one marks each block whose entries are all negative.
    """

    def __init__(self, image: AxesImage, shares: Floats) -> None:
        super().__init__()
        self._image = image
        self._shares = shares
        self.set_zorder(1)
        self.set_in_layout(False)

    def draw(self, renderer: RendererBase) -> None:
        if not self._image.get_visible():
            return
        left, right, bottom, top = self._image.get_extent()
        corner, far_corner = self._image.get_transform().transform([(left, top), (right, bottom)])
        entry = (far_corner - corner) / self._shares.shape[::-1]
        if not entry.all():
            return
        is_pixels = isinstance(renderer, RendererAgg)
        point = float(np.asarray(renderer.points_to_pixels(1)))
        smallest = max(_SMALLEST_POINTS * point, _SMALLEST_PIXELS if is_pixels else 0)
        across, down = (math.ceil(smallest / abs(side)) for side in entry)
        block = entry * (across, down)
        shares = _largest_in_blocks(self._shares, down, across)
        room = min(*np.abs(block), _LARGEST_POINTS * point)
        length = _SIGN_LENGTH * room
        thickness = max(_SIGN_THICKNESS * room, 0.3 * point)
        if is_pixels:
            length, thickness = max(round(length), 2), max(round(thickness), 1)
        is_dark = shares < -_DARK_FILL
        is_pale = (shares < -_ROUNDING) & ~is_dark
        for color, chosen in (("white", is_dark), (MINUS_ON_PALE, is_pale)):
            centres = corner + (np.argwhere(chosen)[:, ::-1] + 0.5) * block
            starts = centres - (length / 2, 0)
            if is_pixels:  # whole pixels keep a small sign sharp
                starts = np.round(starts - (0, thickness / 2)) + np.array([0, thickness / 2])
            self._draw_dashes(renderer, starts, length, thickness / point, color)

    def _draw_dashes(
        self, renderer: RendererBase, starts: Floats, length: float, points: float, color: str
    ) -> None:
        """One path holds them all, since thousands of separate ones take seconds."""
        if not len(starts):
            return
        ends = starts + np.array([length, 0])
        vertices = np.stack([starts, ends], axis=1).reshape(-1, 2)
        path = Path(vertices, np.tile([Path.MOVETO, Path.LINETO], len(starts)))
        path.should_simplify = False
        pen = renderer.new_gc()
        pen.set_foreground(color)
        pen.set_linewidth(points)
        pen.set_snap(False)
        pen.set_clip_rectangle(self._image.axes.bbox)
        renderer.draw_path(pen, path, IdentityTransform())
        pen.restore()


def _largest_in_blocks(values: Floats, down: int, across: int) -> Floats:
    """The largest value of each whole block of `down` rows and `across` columns."""
    rows, cols = values.shape[0] // down, values.shape[1] // across
    blocks = values[: rows * down, : cols * across].reshape(rows, down, cols, across)
    return np.asarray(blocks.max(axis=(1, 3)))
