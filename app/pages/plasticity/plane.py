"""Runs on two-dimensional samples, as lines in the samples' plane."""

from collections.abc import Sequence

import numpy as np

from hebbpad.core.base.arrays import Floats
from hebbpad.core.base.numbers import counted, number_text
from hebbpad.core.display.plasticity_charts import run_color, run_label
from hebbpad.core.display.text.sentences import listed
from hebbpad.core.display.views.chart import LineStyle, Series
from hebbpad.core.plasticity.formula import Formula
from hebbpad.core.plasticity.run import Run
from hebbpad.core.plasticity.samples import Samples

_MOST_MARKED = 30
_MOST_WIDENED = 6
# An arrow goes no further than this share of the view.
_EDGE = 0.92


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


def eigenvector_lines(samples: Samples, reach: float, is_cloud: bool) -> list[Series]:
    """Return a line along the first eigenvector of ⟨u uᵀ⟩.

    For off-centre samples the first principal component differs from it, and gets a line too.
    Where all directions tie there is no line.
    """
    ends = np.array([-4, 4]) * reach
    eigenvectors = samples.correlation.vectors
    components = samples.covariance.vectors
    component = "first principal component"
    if is_cloud:
        component = f"the long axis, or {component}"
    has_component = len(samples.covariance.eigenspace(0)) == 1
    is_off_centre = not has_component or abs(components[0] @ eigenvectors[0]) < 0.9999
    x, y = eigenvectors[0]
    name = "largest v²: the first eigenvector of ⟨u uᵀ⟩" if is_off_centre else component
    lines = []
    if len(samples.correlation.eigenspace(0)) == 1:
        lines.append(Series(name, ends * x, ends * y, line="dashed"))
    if is_off_centre and has_component:
        x, y = components[0]
        lines.append(Series(component, ends * x, ends * y, line="dotted"))
    return lines


def description(runs: Sequence[Run], samples: Samples) -> str:
    """Return what the plane shows, for a screen reader."""
    sentences = [f"{counted(len(samples.values), 'sample')} in a plane."]
    for run in runs:
        x, y = (number_text(weight, 2) for weight in run.weights[0])
        sentences.append(f"{run_label(run)}: w is ({x}, {y}).")
    return " ".join(sentences)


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


def rescaling_note(runs: Sequence[Run], samples: Samples, reach: float) -> str:
    """Return a sentence on the arrows whose length cannot be read from the axes, or else ""."""
    rules_by_change: dict[str, list[str]] = {}
    for run in runs:
        if change := _change_of_length(run, samples, reach):
            rules_by_change.setdefault(change, []).append(run_label(run))
    parts = [f"{listed(rules)}: w is {change}." for change, rules in rules_by_change.items()]
    return " ".join(parts)


def _change_of_length(run: Run, samples: Samples, reach: float) -> str:
    scale = _scale(run, samples, reach)
    if scale * run.history.norms[-1].max() > _EDGE * reach:
        return "drawn shorter, to fit in the view"
    return "" if scale == 1 else f"drawn at {number_text(scale, 2)} times its length"


def _scale(run: Run, samples: Samples, reach: float) -> float:
    """Return the factor by which a run's weights are drawn."""
    if samples.unit_sized:
        return 1
    # Weights have no common unit with samples of another size, so they get the view's.
    has_any_length = run.rule.selective or isinstance(run.rule, Formula)
    usual_length = (run.history.norms[-1].max() or 1) if has_any_length else 1
    # A formula's weights may well follow the samples, and then they are drawn among them.
    among_samples = isinstance(run.rule, Formula) and reach / 10 < usual_length < 2 * reach
    return 1 if among_samples else reach / 2 / usual_length


def _path(run: Run, neuron: int, samples: Samples, reach: float) -> Floats:
    """Return a neuron's weights (times, 2). Those beyond the view are held at its edge."""
    scale = _scale(run, samples, reach)
    overshoot = np.maximum(scale * run.history.norms[:, neuron] / (_EDGE * reach), 1)
    return np.asarray(scale * run.history.weights[:, neuron] / overshoot[:, None])
