"""The names of a chart's curves, each beside the end of its curve, on matplotlib's axes."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.text import Text
from matplotlib.transforms import Bbox, IdentityTransform

from hebbpad.core.display.figures.fonts import supply_fonts
from hebbpad.core.display.figures.plotting import PLAIN_TEXT, Axes, Line2D
from hebbpad.core.display.views.curve_layout import spread_labels

_LETTERS = 24
# In points from the axes: where the sample of a line starts and ends, and where its name starts.
_SAMPLE = (6, 22)
_NAME = 26
_LEADING = 1.2


class CurveLabels(Artist):
    """A column of names to the right of the axes. They find their places when they are drawn.

    curves: each a line with its label, and the height at which it ends, if it has any points.
    """

    def __init__(self, axes: Axes, curves: Sequence[tuple[Line2D, float | None]]) -> None:
        super().__init__()
        self._axes = axes
        self._ends = [end for _, end in curves]
        self.samples = [_sample_of(line) for line, _ in curves]
        self.texts = [_name_of(line, axes) for line, _ in curves]
        self._font_size = float(self.texts[0].get_fontsize())
        for part in (*self.samples, *self.texts):
            part.set_figure(axes.figure)
            part.set_transform(IdentityTransform())
        axes.add_artist(self)
        self.set_clip_on(False)
        supply_fonts(self)  # before the names are measured

    def get_children(self) -> list[Artist]:
        """Return the samples and the names, so that `supply_fonts` finds them."""
        return [*self.samples, *self.texts]

    def get_window_extent(self, renderer: Any = None) -> Bbox:
        """Return the box around the names, for which a figure's layout leaves room."""
        self._place(renderer)
        return Bbox.union([text.get_window_extent(renderer) for text in self.texts])

    def draw(self, renderer: Any) -> None:
        """Draw each name after a sample of its line."""
        self._place(renderer)
        for part in (*self.samples, *self.texts):
            part.draw(renderer)

    def _place(self, renderer: Any) -> None:
        frame = self._axes.bbox
        point = self._axes.figure.dpi / 72
        for text in self.texts:
            text.set_fontsize(self._font_size)
        heights = _LEADING * np.array([t.get_window_extent(renderer).height for t in self.texts])
        shrink = min(1, frame.height / heights.sum())
        wanted = [frame.y0 if end is None else self._pixel_of(end) for end in self._ends]
        middles = spread_labels(wanted, (shrink * heights).tolist(), frame.y0, frame.y1)
        across = frame.x1 + point * np.linspace(*_SAMPLE, 3)
        for sample, text, middle in zip(self.samples, self.texts, middles, strict=True):
            sample.set_data(across, [middle] * 3)
            text.set_position((frame.x1 + point * _NAME, middle))
            text.set_fontsize(shrink * self._font_size)

    def _pixel_of(self, y: float) -> float:
        return float(self._axes.get_yaxis_transform().transform((1, y))[1])


def _sample_of(line: Line2D) -> Line2D:
    return Line2D(
        [],
        [],
        color=line.get_color(),
        linestyle=line.get_linestyle(),
        linewidth=line.get_linewidth(),
        marker=line.get_marker(),
        markersize=line.get_markersize(),
        markevery=[1],
    )


def _name_of(line: Line2D, axes: Axes) -> Text:
    words = textwrap.fill(str(line.get_label()), _LETTERS)
    color = axes.xaxis.label.get_color()
    return Text(text=words, color=color, fontsize="small", va="center", **PLAIN_TEXT)
