"""matplotlib, kept apart from whatever the user has set up for their own figures."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import matplotlib
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch, Rectangle
from matplotlib.path import Path
from matplotlib.ticker import LogLocator, MaxNLocator
from matplotlib.transforms import Affine2D, Transform

from hebbpad.core.display.figures.fonts import report_missing, supply_fonts

__all__ = [
    "PLAIN_TEXT",
    "Affine2D",
    "Axes",
    "Figure",
    "Line2D",
    "LineCollection",
    "ListedColormap",
    "LogLocator",
    "MaxNLocator",
    "Patch",
    "Path",
    "PathPatch",
    "Rectangle",
    "Transform",
    "new_figure",
]

# Names are the user's text, and never mathematics, whatever the style of the axes.
PLAIN_TEXT: dict[str, Any] = {"parse_math": False, "usetex": False}


@contextmanager
def new_figure(
    file: BinaryIO, kind: str, width: float, height: float, dpi: int = 160
) -> Iterator[Figure]:
    """Give a figure of this size in inches. It is written to `file` when the block ends."""
    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        # Names are the user's text: never mathematics, and in an SVG never outlines.
        matplotlib.rc("text", parse_math=False)
        matplotlib.rc("svg", fonttype="none", hashsalt="hebbpad")
        matplotlib.rc("font", family=["DejaVu Sans", "sans-serif"])
        figure = Figure(figsize=(width, height), layout="constrained")
        yield figure
        missing = supply_fonts(figure)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")
            # With no date in it, an SVG of the same figure is the same file.
            metadata = {"Date": None} if kind == "svg" else {}
            figure.savefig(file, format=kind, dpi=dpi, metadata=metadata)
    # An SVG holds the text itself, and whatever shows it chooses the fonts.
    if kind != "svg":
        report_missing(missing)
