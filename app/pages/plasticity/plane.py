"""Runs on two-dimensional samples, as lines in the samples' plane."""

from collections.abc import Sequence

import numpy as np

from hebbpad.core.base.arrays import Floats
from hebbpad.core.display.plasticity_charts import run_color, run_label
from hebbpad.core.display.views.chart import LineStyle, Series
from hebbpad.core.plasticity.formula import Formula
from hebbpad.core.plasticity.run import Run
from hebbpad.core.plasticity.samples import Samples

_MOST_MARKED = 30
_MOST_WIDENED = 6


def reach_of(samples: Samples, runs: Sequence[Run] = ()) -> float:
    """Return how far from the origin a view must extend to hold nearly all the samples.

    It also holds the weights of any `runs`, unless they are far beyond the samples.
    """
    needed = 1.1 * float(np.quantile(np.abs(samples.values), 0.995))
    if samples.unit_sized:
        needed = max(needed, 1.3)
        lengths = [1.1 * float(run.history.norms[-1].max()) for run in runs]
        needed = max([needed, *(each for each in lengths if each < _MOST_WIDENED * needed)])
    # Rounded up to a power of 1.25, so that the scale seldom changes.
    return float(1.25 ** np.ceil(np.log(needed) / np.log(1.25)))


def eigenvector_lines(samples: Samples, reach: float) -> list[Series]:
    """Return lines along the eigenvectors of ⟨u uᵀ⟩.

    For off-centre data the first principal component differs from them, and gets a line too.
    """
    ends = np.array([-4, 4]) * reach
    eigenvectors = samples.correlation.vectors
    components = samples.covariance.vectors
    lines = [
        Series("" if index else "eigenvectors of ⟨u uᵀ⟩", ends * x, ends * y, line="dashed")
        for index, (x, y) in enumerate(eigenvectors)
    ]
    if len(components) and abs(components[0] @ eigenvectors[0]) < 0.9999:
        x, y = components[0]
        lines.append(Series("first principal component", ends * x, ends * y, line="dotted"))
    return lines


def marks(samples: Samples) -> list[Series]:
    """Return the samples as markers, if they are so few that small dots would be missed."""
    if len(samples.values) > _MOST_MARKED:
        return []
    return [Series("sample", samples.values[:, 0], samples.values[:, 1], None, "none", True)]


def trails(runs: Sequence[Run], samples: Samples, reach: float) -> list[Series]:
    """Return the path of each neuron's weights. The first neuron of a run bears its name."""
    paths = []
    for run in runs:
        line: LineStyle = "dashed" if run.averaged else "solid"
        for neuron in range(len(run.weights)):
            x, y = _path(run, neuron, samples, reach).T
            name = run_label(run) if neuron == 0 else ""
            paths.append(Series(name, x, y, run_color(run), line))
    return paths


def _path(run: Run, neuron: int, samples: Samples, reach: float) -> Floats:
    """Return a neuron's weights (times, 2). Those beyond the view are held at its edge."""
    norms = run.history.norms[:, neuron]
    scale = 1.0
    if not samples.unit_sized:
        # Weights have no common unit with samples of another size, so they get the view's.
        has_any_length = run.rule.selective or isinstance(run.rule, Formula)
        usual_length = (run.history.norms[-1].max() or 1) if has_any_length else 1
        # A formula's weights may well follow the samples, and then they are drawn among them.
        among_samples = isinstance(run.rule, Formula) and reach / 10 < usual_length < 2 * reach
        scale = 1.0 if among_samples else reach / 2 / usual_length
    overshoot = np.maximum(scale * norms / (0.92 * reach), 1)
    return np.asarray(scale * run.history.weights[:, neuron] / overshoot[:, None])
