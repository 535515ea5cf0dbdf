"""Four contrasts between kinds of plasticity, each as two small simulations side by side."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from hebbpad.core.base.arrays import Floats
from hebbpad.core.display.views.chart import Chart, Series
from hebbpad.core.plasticity.rules import PLASTICITY_RULES, Context

STEPS = 400

# A fall that is made up again is told of, if it was deeper than this.
_DIP = 0.05
_TIME = np.arange(float(STEPS))


class Panel(NamedTuple):
    """One simulation: its weights over time, and the inputs that drove them."""

    weights: Chart
    inputs: Chart


@dataclass(frozen=True)
class Contrast:
    """Two simulations to compare, with a caption for each.

    `simulate` takes the strength of the stimulus, 1 being the usual.
    """

    title: str
    captions: tuple[str, str]
    simulate: Callable[[float], tuple[Panel, Panel]]


def until(chart: Chart, step: int) -> Chart:
    """Return the chart as it stands after `step` steps."""
    parts = (replace(each, x=each.x[:step], y=each.y[:step]) for each in chart.series)
    return replace(chart, series=tuple(parts))


def answer_of(left: Chart, right: Chart) -> str:
    """Return what has become of the last synapse in each of two charts of weights."""
    if len(left.series[-1].y) < 2:
        return "Nothing is learned before the first step."
    return f"On the left, {_fate(left.series[-1])}. On the right, {_fate(right.series[-1])}."


def _fate(synapse: Series) -> str:
    first, last = (f"{weight:.2f}" for weight in synapse.y[[0, -1]])
    lowest = synapse.y.min()
    if lowest < min(synapse.y[0], synapse.y[-1]) - _DIP:
        return f"the {synapse.name} has fallen from {first} to {lowest:.2f}, and risen to {last}"
    if first == last:
        return f"the {synapse.name} is still {first}"
    verb = "grown" if synapse.y[-1] > synapse.y[0] else "fallen"
    return f"the {synapse.name} has {verb} from {first} to {last}"


def _on(*spans: tuple[int, int]) -> Floats:
    """An input that is 1 during the `spans` of steps, and otherwise 0."""
    return np.asarray(sum((start <= _TIME) & (stop > _TIME) for start, stop in spans), float)


def _learn(rule: str, start: list[float], inputs: Floats, rate: float, firing: float = 0) -> Floats:
    """The weights (STEPS, N), from 0 to 1, of a neuron whose output is its drive less `firing`."""
    weights = np.array(start)
    context = Context(inputs.mean(axis=0))
    course = np.empty(inputs.shape)
    for step, u in enumerate(inputs):
        course[step] = weights
        v = max(weights @ u - firing, 0)
        change = PLASTICITY_RULES[rule].change(weights, u, v, context)
        weights = np.clip(weights + rate * change, 0, 1)
    return course


def _depleted(activity: Floats, use: float, recovery_time: float) -> Floats:
    """A resource that activity uses up and rest brings back (Tsodyks and Markram, 1997)."""
    level = 1.0
    course = np.empty(STEPS)
    for step, u in enumerate(activity):
        course[step] = level
        level += (1 - level) / recovery_time - use * u * level
    return course


def _panel(title: str, weights: dict[str, Floats], inputs: dict[str, Floats]) -> Panel:
    span = 0, STEPS
    learned = (Series(name, _TIME, y, index) for index, (name, y) in enumerate(weights.items()))
    given = (
        Series(name, _TIME, y, 4 + index, "dashed" if index else "solid")
        for index, (name, y) in enumerate(inputs.items())
    )
    return Panel(
        Chart(title, "Step", "Weight", tuple(learned), x_range=span, y_range=(0, 1)),
        Chart(
            "Activity",
            "Step",
            "Input",
            tuple(given),
            x_range=span,
            y_range=(0, max(float(y.max()) for y in inputs.values())),
        ),
    )


def _associative(stimulus: float) -> tuple[Panel, Panel]:
    """A weak input paired with a strong one, beside an input that wears its synapse out."""
    weak = stimulus * _on((20, 90), (150, 250), (310, 380))
    strong = 1.5 * _on((150, 250))
    paired = _learn("hebb", [0.1, 1], np.column_stack([weak, strong]), 0.006, firing=0.7)
    alone = stimulus * _on((20, 200))
    return (
        _panel(
            "Associative: pairing",
            {"weak synapse": paired[:, 0]},
            {"its input": weak, "strong input": strong},
        ),
        _panel(
            "Non-associative: habituation",
            {"synapse": _depleted(alone, 0.02, 400)},
            {"its input": alone},
        ),
    )


def _heterosynaptic(stimulus: float) -> tuple[Panel, Panel]:
    """An active synapse and a silent one, under Hebb's rule and under Oja's."""
    active = stimulus * _on((50, 300))

    def under(rule: str, title: str) -> Panel:
        weights = _learn(rule, [0.4, 0.6], np.column_stack([active, 0 * active]), 0.012)
        curves = {"active synapse": weights[:, 0], "silent synapse": weights[:, 1]}
        return _panel(title, curves, {"active input": active})

    return under("hebb", "Homosynaptic: Hebb"), under("oja", "Heterosynaptic: Oja")


def _depression(stimulus: float) -> tuple[Panel, Panel]:
    """The covariance rule, on an input in step with the one that drives, and out of step."""
    driver = _on(*((start, start + 40) for start in range(0, STEPS, 80)))

    def beside_driver(tested: Floats, title: str) -> Panel:
        inputs = np.column_stack([stimulus * tested, 3 * driver])
        weights = _learn("covariance", [0.5, 1], inputs, 0.0016)
        return _panel(
            title,
            {"synapse": weights[:, 0]},
            {"its input": inputs[:, 0], "driving input": inputs[:, 1]},
        )

    in_step = beside_driver(driver, "Potentiation: in step")
    out_of_step = beside_driver(1 - driver, "Depression: out of step")
    return in_step, out_of_step


def _short_term(stimulus: float) -> tuple[Panel, Panel]:
    """Two bursts, whose effect lasts under Hebb's rule and passes under depletion."""
    bursts = stimulus * _on((40, 90), (230, 280))
    lasting = _learn("hebb", [0.3], bursts[:, None], 0.01)[:, 0]
    return (
        _panel("Long-term: Hebb", {"synapse": lasting}, {"its input": bursts}),
        _panel(
            "Short-term: depletion", {"synapse": _depleted(bursts, 0.1, 30)}, {"its input": bursts}
        ),
    )


CONTRASTS = {
    "associative": Contrast(
        "Associative or not",
        (
            "The weak synapse grows only once a strong input fires the neuron with it. After that "
            "it can fire the neuron alone.",
            "Presynaptic activity alone weakens the synapse, whatever the neuron does, and rest "
            "brings it back only slowly.",
        ),
        _associative,
    ),
    "heterosynaptic": Contrast(
        "Homo- or heterosynaptic",
        (
            "Only the synapse that is active changes.",
            "Synapses compete: the silent one weakens as its neighbour grows.",
        ),
        _heterosynaptic,
    ),
    "depression": Contrast(
        "Potentiation or depression",
        (
            "Under the covariance rule, an input that is active while the output is above its "
            "mean gains weight.",
            "The same rule takes weight from an input that is active while the output is below "
            "its mean.",
        ),
        _depression,
    ),
    "short-term": Contrast(
        "Long- or short-term",
        (
            "Each burst leaves a change that stays through the rest.",
            "Each burst uses up transmitter, which recovers fully at rest.",
        ),
        _short_term,
    ),
}
