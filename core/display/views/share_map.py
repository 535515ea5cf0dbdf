"""A chart that shows a share at each pair of values as a shade."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hebbpad.core.base.arrays import Floats
from hebbpad.core.display.views.chart import Chart, Table

# The shades of 0 % and of 100 %. They differ in lightness, so the map reads in greyscale too.
PALEST = "#f2f8f6"
DARKEST = "#07463d"


@dataclass(frozen=True, eq=False, kw_only=True, repr=False)
class ShareMap(Chart):
    """A heat map of `percents` (rows, columns), in which a NaN is still to come.

    columns, rows: the values along the x axis, and up the y axis.
    quantity: what the shades stand for.
    """

    columns: tuple[float, ...]
    rows: tuple[float, ...]
    percents: Floats
    quantity: str

    def numbers(self) -> Table:
        """Return a table with a row for every place that has been measured."""
        places = np.argwhere(np.isfinite(self.percents))
        rows = ((self.rows[i], self.columns[j], float(self.percents[i, j])) for i, j in places)
        return Table((self.y_label, self.x_label, self.quantity), tuple(rows))


def shades_of(percents: Floats) -> NDArray[np.uint8]:
    """Return the red, green and blue of each value, along a last axis."""
    ends = zip(bytes.fromhex(PALEST[1:]), bytes.fromhex(DARKEST[1:]), strict=True)
    channels = [np.interp(percents, (0, 100), pair) for pair in ends]
    return np.stack(channels, axis=-1).round().astype(np.uint8)
