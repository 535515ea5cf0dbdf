"""What an experiment gives back. The window, the terminal and the files ask it for no more."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

from hebbpad.core.base.arrays import Cells
from hebbpad.core.base.frozen import FrozenArrays
from hebbpad.core.base.shown import Shown
from hebbpad.core.base.signatures import DoNothing
from hebbpad.core.display.views.chart import Table, View
from hebbpad.core.memory.spec import Model


class Example(NamedTuple):
    """A flat `cue` behind part of a result, which was made from the stored pattern `source`."""

    model: Model
    cue: Cells
    source: int


class Result(ABC, FrozenArrays, Shown):
    """The outcome of an experiment, which can give itself as words, as a table and as pictures.

    >>> from hebbpad import builtin_set
    >>> from hebbpad.experiments import sweep
    >>> isinstance(sweep(builtin_set("textbook"), flips=[2]), Result)
    True
    """

    @property
    @abstractmethod
    def summary(self) -> str:
        """A line that says what was run."""

    @abstractmethod
    def table(self) -> Table:
        """Return the numbers, as a CSV file holds them. `pandas.DataFrame` takes them too.

        >>> from hebbpad import builtin_set
        >>> from hebbpad.experiments import sweep
        >>> table = sweep(builtin_set("textbook"), flips=[2, 4]).table()
        >>> table.columns[0], len(table.rows)
        ('rule', 2)
        """

    @abstractmethod
    def view(self) -> View:
        """Return what the window and the picture files draw."""

    @property
    def preface(self) -> str:
        """What must be said before the table, if that does not tell it all."""
        return ""

    def facts(self) -> dict[str, object]:
        """Return the facts of the preface by name, for programs to read."""
        return {}

    def example(self, row: int, column: int) -> Example | None:
        """Return a cue that stands for one place in the view, if there is one."""
        return None


# An experiment's `on_update`, which is given the result so far.
Update = Callable[[Result], None]


# The `on_update` of a caller who wants only the end.
ignore = DoNothing("ignore")
