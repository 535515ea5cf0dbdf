"""How the library's objects show themselves. `base/shown.py` calls these functions.

To show another type, derive it from `Shown`, and register it in `words.py` and `panels.py`.
matplotlib is loaded only for a picture, and not for a repr.
"""

from base64 import b64encode
from collections.abc import Sequence
from html import escape
from typing import TYPE_CHECKING

from hebbpad.core.display.notebook.panels import panels
from hebbpad.core.display.notebook.tables import table, table_beside
from hebbpad.core.display.notebook.words import details, headline
from hebbpad.core.display.views.chart import Table

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["Table", "headline", "mime_bundle", "plot", "table"]


def plot(subject: object, ax: "Axes | Sequence[Axes | None] | None") -> "Axes":
    """Draw the panels of `subject`, as `Shown.plot` describes."""
    from hebbpad.core.display.notebook.figure import draw_on, draw_with_pyplot

    shown = panels(subject)
    if not shown:
        raise ValueError(f"there is nothing to draw: {headline(subject)}")
    return draw_with_pyplot(shown) if ax is None else draw_on(ax, shown)


def mime_bundle(subject: object) -> dict[str, str]:
    """Return `subject` as HTML, and its picture alone for a notebook that is made into a PDF.

    The words take the page's colours. The picture is on white in any theme, so that a dark cell is
    always dark.
    """
    from hebbpad.core.display.notebook.figure import still_of

    title = escape(headline(subject))
    parts = [f"<b>{title}</b>", *map(escape, details(subject))]
    # The two classes keep MathJax from reading a name between dollar signs as mathematics.
    html = f'<div class="tex2jax_ignore mathjax_ignore">{"<br>".join(parts)}</div>'
    bundle = {}
    if shown := panels(subject):
        png, width = still_of(shown)
        bundle["image/png"] = b64encode(png).decode()
        html += (
            f'<img src="data:image/png;base64,{bundle["image/png"]}" alt="{title}" width="{width}" '
            'style="max-width: 100%; height: auto; margin-top: 6px; border-radius: 4px">'
        )
    if numbers := table_beside(subject):
        html += numbers._repr_html_()
    return bundle | {"text/html": f"<div>{html}</div>"}
