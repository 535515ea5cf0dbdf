"""Charts of a memory and its recall."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from hebbpad.core.base.arrays import Floats
from hebbpad.core.base.progress import Progress, silent
from hebbpad.core.display.views.chart import SERIES_COLORS, Chart, LineStyle, Series
from hebbpad.core.memory.diagnosis import largest_terms
from hebbpad.core.memory.spectrum import eigenvalues
from hebbpad.core.rules.training import Learned
from hebbpad.core.rules.weights import Weights

# A curve of more points than these has no markers.
_MOST_MARKED_POINTS = 11
_MOST_MARKED_EIGENVALUES = 150


def error_chart(learned: Learned) -> Chart:
    """Return the chart of a rule's error in each epoch, for a rule that corrects errors."""
    errors = np.array(learned.errors)
    epochs = np.arange(1.0, len(errors) + 1)
    curve = Series("", epochs, errors, color=0, markers=len(errors) <= _MOST_MARKED_POINTS)
    return Chart(x_label="Epoch", series=(curve,), log_y=True, whole_x=True)


def energy_chart(sweeps: Floats, energies: Floats, now: float, energy_now: float) -> Chart:
    """Return the chart of a recall's energy. Before the end, a marker shows the sweep `now`."""
    series = [Series("", sweeps, energies, color=0)]
    if now < sweeps[-1]:
        x = np.array([now])
        y = np.array([energy_now])
        series.append(Series("", x, y, color=0, line="none", markers=True))
    return Chart("Energy, by sweep", series=tuple(series), whole_x=True, x_range=_span(sweeps))


def overlap_chart(sweeps: Floats, overlaps: Floats, names: Sequence[str], now: float) -> Chart:
    """Return the chart of a recall's `overlaps` (times, P), with a line at the sweep `now`.

    Of many patterns it shows those that the state comes nearest to.
    """
    shown, _ = largest_terms(np.abs(overlaps).max(axis=0), 2 * len(SERIES_COLORS))
    markers = len(sweeps) <= _MOST_MARKED_POINTS
    series = [
        Series(names[pattern], sweeps, overlaps[:, pattern], place, _line_style(place), markers)
        for place, pattern in enumerate(shown)
    ]
    if now < sweeps[-1] and shown:
        ends = np.array([overlaps.min(), overlaps.max()])
        series.append(Series("", np.full(2, now), ends, line="dashed"))
    which = "each pattern" if len(shown) == len(names) else f"the nearest {len(shown)}"
    title = f"Overlap with {which}, by sweep"
    return Chart(title, series=tuple(series), whole_x=True, x_range=_span(sweeps))


def as_shares(chart: Chart, size: int) -> Chart:
    """Return a chart of overlaps divided by the number of cells, on an axis that has 0 and 1."""
    series = tuple(replace(each, y=each.y / size) for each in chart.series)
    lowest = min((float(each.y.min()) for each in series), default=0)
    title = chart.title.replace("Overlap", "Overlap ÷ N", 1)
    return replace(chart, title=title, series=series, y_range=(min(lowest, 0) - 0.05, 1.05))


def eigenvalue_chart(weights: Weights, progress: Progress = silent) -> Chart:
    """Return the chart of W's eigenvalues: in order of size, or if complex in their plane."""
    values = eigenvalues(weights)
    if values.imag.any():
        points = Series("", values.real, values.imag, color=0, line="none", markers=True)
        return Chart(x_label="Real part", y_label="Imaginary part", series=(points,))
    ranks = np.arange(1.0, len(values) + 1)
    curve = Series("", ranks, values.real, color=0, markers=len(values) <= _MOST_MARKED_EIGENVALUES)
    return Chart(
        x_label="From the largest down",
        y_label="Eigenvalue",
        series=(curve,),
        whole_x=True,
        x_range=(0, len(values) + 1),
    )


def _span(sweeps: Floats) -> tuple[float, float]:
    """Return the range of the sweeps, with room for a marker at each end."""
    return -0.04 * sweeps[-1], 1.04 * sweeps[-1]


def _line_style(place: int) -> LineStyle:
    """Curves are dotted once the colours begin to repeat."""
    return "solid" if place < len(SERIES_COLORS) else "dotted"
