"""matplotlib, kept apart from whatever the user has set up for their own figures."""

import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO

# matplotlib refuses to load if MPLBACKEND names a back end that it lacks, as it does in a
# notebook's shell. No back end is used here, but the user's own figures still get theirs.
_backend = None if "matplotlib" in sys.modules else os.environ.pop("MPLBACKEND", None)
try:
    import matplotlib
    from matplotlib.axes import Axes
    from matplotlib.collections import LineCollection, PolyCollection
    from matplotlib.colors import ListedColormap
    from matplotlib.figure import Figure
    from matplotlib.font_manager import fontManager
    from matplotlib.lines import Line2D
    from matplotlib.patches import Patch, Rectangle
    from matplotlib.ticker import LogLocator, MaxNLocator
    from matplotlib.transforms import Affine2D, Transform
finally:
    if _backend:
        os.environ["MPLBACKEND"] = _backend
if _backend:
    with suppress(ValueError):
        matplotlib.rcParams["backend"] = _backend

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
    "PolyCollection",
    "Rectangle",
    "Transform",
    "new_figure",
]

# Names are the user's text, and never mathematics, whatever the style of the axes.
PLAIN_TEXT: dict[str, Any] = {"parse_math": False, "usetex": False}

# Fonts for names in Chinese and Japanese, which matplotlib's own lacks.
_WIDE_FONTS = (
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",
    "Microsoft YaHei",
    "PingFang SC",
    "Arial Unicode MS",
)


@contextmanager
def new_figure(
    file: BinaryIO, kind: str, width: float, height: float, dpi: int = 160
) -> Iterator[Figure]:
    """Give a figure of this size in inches. It is written to `file` when the block ends."""
    installed = set(fontManager.get_font_names())
    fonts = ["DejaVu Sans", *(font for font in _WIDE_FONTS if font in installed), "sans-serif"]
    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        # Names are the user's text: never mathematics, and in an SVG never outlines.
        matplotlib.rc("text", parse_math=False)
        matplotlib.rc("svg", fonttype="none", hashsalt="hebbpad")
        matplotlib.rc("font", family=fonts)
        figure = Figure(figsize=(width, height), layout="constrained")
        yield figure
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")
            # With no date in it, an SVG of the same figure is the same file.
            metadata = {"Date": None} if kind == "svg" else {}
            figure.savefig(file, format=kind, dpi=dpi, metadata=metadata)
