"""What makes an object show itself: in a line, in a notebook, and on matplotlib's axes.

How each type looks is in `hebbpad.core.display.notebook`. That knows all the types, so it stands
above them, and is imported only when something is shown.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from hebbpad.core.base.reprs import ShortRepr

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from hebbpad.core.display.notebook import Table


class Shown(ShortRepr):
    """Gives a class its repr, its look as the last line of a notebook's cell, and `plot`."""

    def _short_repr(self) -> str:
        from hebbpad.core.display import notebook

        return f"<{notebook.headline(self)}>"

    def plot(self, ax: "Axes | Sequence[Axes | None] | None" = None) -> "Axes":
        """Draw this with matplotlib, in your style, and return the first axes that were drawn on.

        With no `ax`, all of its panels go in a new pyplot figure. One pair of axes gets the first
        panel. Several get one panel each, in order, and None among them skips a panel.

        >>> from hebbpad import Memory, builtin_set
        >>> axes = Memory(builtin_set("textbook")).plot()
        >>> axes.figure.savefig("memory.png")
        """
        from hebbpad.core.display import notebook

        return notebook.plot(self, ax)

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, str]:
        from hebbpad.core.display import notebook

        return notebook.mime_bundle(self)

    def _repr_html_(self) -> str:
        return self._repr_mimebundle_()["text/html"]


class Tabulated(Shown):
    """Also gives a table to a class whose columns are defined above it."""

    def table(self) -> "Table":
        """Return the numbers, as a CSV file holds them.

        >>> from hebbpad.plasticity import train
        >>> train([[1.0, 0.5]], "oja", steps=10).table().columns[:3]
        ('rule', 'averaged', 'neuron')
        """
        from hebbpad.core.display import notebook

        return notebook.table(self)
