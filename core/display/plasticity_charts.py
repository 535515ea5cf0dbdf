"""Runs as charts and tables."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from hebbpad.core.base.arrays import Floats
from hebbpad.core.base.numbers import number_text
from hebbpad.core.display.views.chart import SERIES_COLORS, Chart, LineStyle, Series, Table
from hebbpad.core.plasticity.formula import Formula
from hebbpad.core.plasticity.history import History
from hebbpad.core.plasticity.language.tokens import shown_name
from hebbpad.core.plasticity.rules import PLASTICITY_RULES, Learns, bcm_curve
from hebbpad.core.plasticity.run import Run
from hebbpad.core.plasticity.subtractive import BOUNDS

# Changes of rate that are nearer than this share of a run, as in one drag, have one mark.
_MARK_GAP = 0.02
_MOST_MARKED = 40
# Samples are as good as centred if their mean has no more than this share of their squared length.
_CENTRED = 1e-6
# The curves of more neurons than the first number would hide one another, so the second are drawn.
_MOST_NEURONS = 8
_FIRST_NEURONS = 3
# The columns that have no value before the first step.
_OF_A_STEP = "output", "error"
# The first colours differ most, so they go to the rules that are most often compared.
_BY_COLOR = dict.fromkeys(("hebb", "oja", Formula.name, "sanger", *PLASTICITY_RULES))
_COLORS = {name: index for index, name in enumerate(_BY_COLOR)}


def run_color(run: Run) -> int:
    """Return the index of the colour of a run's rule."""
    return _COLORS[run.rule.name]


def run_label(run: Run, among: Sequence[Run] = ()) -> str:
    """Return a run's name in a legend. It has the rate too, if those of a chart's runs differ."""
    if run.averaged:
        return f"{run.rule.title}, averaged"
    return f"{run.rule.title}, {_rate_text(run)}" if rates_differ(among) else run.rule.title


def rates_differ(runs: Sequence[Run]) -> bool:
    """Return whether the first neurons of some two rules had different rates at the same step."""
    histories = [run.history for run in runs if not run.averaged]
    for one, other in combinations(histories, 2):
        _, in_one, in_other = np.intersect1d(one.steps, other.steps, return_indices=True)
        if not np.allclose(one.rates[in_one, 0], other.rates[in_other, 0], rtol=0.01, atol=0):
            return True
    return False


def _rate_text(run: Run) -> str:
    """The first neuron's rate, or its first and its latest."""
    first, latest = (number_text(rate, 2) for rate in run.history.rates[[0, -1], 0])
    return f"η = {first}" if first == latest else f"η = {first} → {latest}"


def norm_chart(runs: Sequence[Run], most_named: int | None = None) -> Chart:
    """Chart the length of each neuron's weights over time, on a log axis.

    The title gives the present lengths, or only so many of them.
    """
    now = [
        f"{run.rule.title} {number_text(run.history.norms[-1, 0], 3)}"
        for run in runs
        if not run.averaged
    ]
    return Chart(
        f"Length of w: {', '.join(now[:most_named])}",
        "Step",
        "‖w‖, log scale",
        _over_time(runs, lambda past: past.norms),
        log_y=True,
    )


def angle_chart(runs: Sequence[Run]) -> Chart:
    """Chart each neuron's angle to its target eigenvector over time.

    For a formula, that is the first principal component.
    """
    aimed = [run for run in runs if run.history.angles is not None]
    if all(map(aims_at_components, aimed)):
        has_later_ones = any(run.rule.ordered and len(run.weights) > 1 for run in aimed)
        title = f"Angle to {'its' if has_later_ones else 'the first'} principal component"
    elif any(isinstance(run.rule, Formula) for run in aimed):
        title = "Angle to its target (your rule: to the first principal component)"
    else:
        title = "Angle to its target"
    series = _over_time(runs, lambda past: past.angles)
    return Chart(title, "Step", "Degrees", series, y_range=(0, 90))


def aims_at_components(run: Run) -> bool:
    """Return whether a run's angles are to principal components.

    The eigenvectors of ⟨u uᵀ⟩ are those only if the samples' mean is next to nothing.
    """
    if isinstance(run.rule, Formula) or run.rule.learns == Learns.COVARIANCE:
        return True
    mean = run.samples.mean
    return bool(mean @ mean <= _CENTRED * run.samples.squared_lengths.mean())


def selectivity_chart(runs: Sequence[Run]) -> Chart:
    """Chart each neuron's selectivity among the prototypes over time."""
    series = _over_time(runs, lambda past: past.selectivity)
    return Chart("Selectivity", "Step", "1 − mean/max", series, y_range=(0, 1))


def competition_chart(runs: Sequence[Run]) -> Chart:
    """Chart how many synapses still compete, and the sum that they compete for."""
    past = runs[0].history
    size = runs[0].weights.shape[1]
    return Chart(
        f"Between the bounds: {past.between[-1, 0]:,.0f} of {size:,}",
        "Step",
        "Synapses",
        (
            *_over_time(runs, lambda past: past.between),
            Series("Σ w", past.steps, past.sums[:, 0], line="dashed"),
        ),
        y_range=(0, size),
    )


def with_rate_marks(charts: Sequence[Chart], runs: Sequence[Run]) -> list[Chart]:
    """Return charts over time with an upright line at each change of rate, named in the first."""
    longest = max(runs, key=lambda run: run.steps)
    steps: list[int] = []
    for step in reversed(longest.rate_changes):
        if not steps or steps[-1] - step > _MARK_GAP * longest.steps:
            steps.append(step)
    return [
        _marked(chart, steps, "" if index else "η changed") for index, chart in enumerate(charts)
    ]


def _marked(chart: Chart, steps: Sequence[int], name: str) -> Chart:
    heights = np.concatenate([chart.y_range or (), *(series.y for series in chart.series)])
    heights = heights[heights > 0] if chart.log_y else heights
    if not len(heights):
        return chart
    span = np.array([heights.min(), heights.max()])
    marks = (
        Series("" if index else name, np.full(2, float(step)), span, None, "dotted")
        for index, step in enumerate(steps)
    )
    return replace(chart, series=(*chart.series, *marks))


def closed_form_chart(runs: Sequence[Run], constant: float) -> Chart:
    """Chart the one weight of a `constant` input under each rule, beside Hebb's closed form."""
    series = _over_time(runs, lambda past: past.norms)
    for run in runs:
        if run.rule.name == "hebb" and not run.averaged:
            series += (_closed_form(run, constant),)
    return Chart("The weight, on a log axis", "Step n", "|w|", series, log_y=True)


def _closed_form(run: Run, constant: float) -> Series:
    """Points on Hebb's w(0) (1 + η u²)ⁿ, up to the first change of η."""
    last_step = min([run.steps, *run.rate_changes])
    steps = np.unique(np.linspace(0, last_step, 12).round())
    with np.errstate(over="ignore", invalid="ignore"):
        growth = 1 + run.history.rates[0, 0] * constant**2
        exact = run.history.norms[0, 0] * growth**steps
    shown = exact < 1e100
    return Series("w(0) (1 + η u²)ⁿ", steps[shown], exact[shown], None, "none", True)


def linear_chart(runs: Sequence[Run]) -> Chart:
    """Chart the one weight of a constant input under each rule, on a linear axis."""
    series = _over_time(runs, lambda past: past.weights[:, :, 0])
    return Chart("The weight, on a linear axis", "Step n", "w", series)


def weights_chart(run: Run) -> Chart:
    """Chart the first neuron's first weights over time."""
    past = run.history
    shown = past.weights.shape[2]
    size = run.weights.shape[1]
    series = (
        Series(f"w{i + 1}", past.steps, past.weights[:, 0, i], i, _line_of(i)) for i in range(shown)
    )
    title = "Each weight" if shown == size else f"The first {shown} of {size:,} weights"
    return Chart(
        f"{title}: {_first_neuron(run)}",
        "Step",
        "w",
        tuple(series),
        y_range=BOUNDS if run.rule.subtractive else None,
    )


def output_chart(run: Run) -> Chart:
    """Chart the first neuron's output over time, with BCM's threshold.

    Once steps are too many to show each, the curve is the mean of the latest pass through the
    samples, within its range: every so-manyth output might always be that of one sample.
    """
    past = run.history
    steps = past.steps[1:]
    is_bcm = run.rule.selective
    span = None
    if len(steps) == run.steps:
        few = run.steps <= _MOST_MARKED
        series = [Series("v", steps, past.outputs[1:, 0], run_color(run), markers=few)]
    else:
        least, mean, largest = past.output_spans[1:, 0].T
        series = [Series("v: mean and range", steps, mean, run_color(run), band=(least, largest))]
        heights = np.concatenate([least, largest, past.thresholds[:, 0] if is_bcm else ()])
        if np.ptp(heights):
            span = float(heights.min()), float(heights.max())
    if is_bcm:
        series.append(Series("θ", past.steps, past.thresholds[:, 0], line="dashed"))
    return Chart(f"Output: {_first_neuron(run)}", "Step", "v", tuple(series), y_range=span)


def variables_chart(run: Run) -> Chart:
    """Chart what the rule remembers for its first neuron. If nothing, it has no curves."""
    past = run.history
    series = []
    for index, (name, values) in enumerate(past.variables.items()):
        label = shown_name(name)
        if run.variables[name].shape[1] > 1:
            label += " of input 1"
        series.append(Series(label, past.steps, values[:, 0], index, _line_of(index)))
    title = "Variables"
    if len(series) == 1:
        title = f"{series[0].name} = {number_text(series[0].y[-1], 5)}"
    if len(run.weights) > 1:
        title += ", in neuron 1"
    return Chart(title, "Step", "Value", tuple(series))


def error_chart(runs: Sequence[Run]) -> Chart:
    """Chart the squared error of the latest pass, as a mean over its samples and the neurons."""
    series = [
        Series(run_label(run, runs), past.steps[1:], past.errors[1:].mean(axis=1), run_color(run))
        for run in runs
        if (past := run.history).errors is not None and not run.averaged
    ]
    return Chart("Error over the latest pass", "Step", "⟨(t − v)²⟩", tuple(series))


def responses_chart(run: Run, names: Sequence[str]) -> Chart:
    """Chart the first neuron's threshold, and its response to each of the named prototypes."""
    past = run.history
    series = [
        Series(name, past.steps, past.responses[:, 0, i], i, _line_of(i))
        for i, name in enumerate(names)
    ]
    series.append(Series("θ", past.steps, past.thresholds[:, 0], line="dashed"))
    return Chart("Response to each prototype", "Step", "v", tuple(series))


def bcm_chart(run: Run) -> Chart:
    """Chart φ(v, θ) at the present threshold, with the present responses on it."""
    theta = run.history.thresholds[-1, 0]
    responses = run.history.responses[-1, 0]
    reach = max(abs(theta), np.abs(responses).max(initial=0), 0.5)
    v = np.linspace(min(-0.2 * reach, responses.min(initial=0)), 1.3 * reach, 80)
    curve = np.asarray(bcm_curve(v, theta))
    on_curve = np.asarray(bcm_curve(responses, theta))
    series = [
        Series("φ = v (v − θ)", v, curve, run_color(run)),
        Series("θ", np.full(2, theta), np.array([curve.min(), curve.max()]), line="dashed"),
    ]
    if len(responses):
        series.append(Series("responses", responses, on_curve, 0, "none", True))
    return Chart("BCM's sliding threshold", "Response v", "φ", tuple(series))


def weights_table(runs: Sequence[Run]) -> Floats:
    """Return the weights of every neuron of every run, one in each row."""
    if not runs:
        raise ValueError("no rule has run, so there are no weights")
    return np.vstack([run.weights for run in runs])


def history_table(runs: Sequence[Run]) -> Table:
    """Return a table with a row for each recorded moment of each neuron of each run."""
    first = runs[0].history
    columns = ["rule", "averaged", "neuron", "step", "norm", "angle", "theta"]
    columns += [f"w{i + 1}" for i in range(first.weights.shape[2])]
    columns += [f"response{i + 1}" for i in range(first.responses.shape[2])]
    # These have a column only where they have something to tell.
    with_rate = any(run.rate_changes for run in runs) or rates_differ(runs)
    with_sums = any(run.rule.subtractive for run in runs)
    if with_rate:
        columns.append("rate")
    if with_sums:
        columns += ["sum", "between"]
    further = [_further_columns(run) for run in runs]
    further_names = list(dict.fromkeys(name for each in further for name in each))
    columns += further_names
    rows = []
    for run, its_further in zip(runs, further, strict=True):
        past = run.history
        for neuron, moment in np.ndindex(len(run.weights), len(past.steps)):
            at = moment, neuron
            row: list[str | float] = [run.rule.name, run.averaged, neuron + 1]
            row += [int(past.steps[moment]), float(past.norms[at])]
            row.append("" if past.angles is None else float(past.angles[at]))
            row.append(float(past.thresholds[at]) if "theta" in past.variables else "")
            row += past.weights[at].tolist() + past.responses[at].tolist()
            if with_rate:
                row.append(float(past.rates[at]))
            if with_sums:
                row += [float(past.sums[at]), float(past.between[at])]
            for name in further_names:
                is_known = name in its_further and (moment > 0 or name not in _OF_A_STEP)
                row.append(float(its_further[name][at]) if is_known else "")
            rows.append(tuple(row))
    return Table(tuple(columns), tuple(rows))


def _further_columns(run: Run) -> dict[str, Floats]:
    """The curves (T, K) that only some runs have, by the titles of their columns."""
    past = run.history
    columns = {}
    if isinstance(run.rule, Formula):
        columns["output"] = past.outputs
    if past.errors is not None:
        columns["error"] = past.errors
    others = {name: values for name, values in past.variables.items() if name != "theta"}
    return columns | {f"variable {name}": values for name, values in others.items()}


def _first_neuron(run: Run) -> str:
    return run.rule.title if len(run.weights) == 1 else f"{run.rule.title}, neuron 1"


def _line_of(index: int) -> LineStyle:
    """Dotted once the colours begin to repeat."""
    return "solid" if index < len(SERIES_COLORS) else "dotted"


def _legend_name(run: Run, neuron: int, among: Sequence[Run]) -> str:
    """The neurons after the first look alike, so one entry stands for them all."""
    if neuron == 0:
        return run_label(run, among)
    if neuron > 1 or run.averaged:
        return ""
    if _neurons_drawn(run) < len(run.weights):
        return f"neurons 2–{_FIRST_NEURONS}"
    return f"{run_label(run)}, later neurons"


def _neurons_drawn(run: Run) -> int:
    return len(run.weights) if len(run.weights) <= _MOST_NEURONS else _FIRST_NEURONS


def _over_time(
    runs: Sequence[Run], measure: Callable[[History], Floats | None]
) -> tuple[Series, ...]:
    """A curve of the `measure` (T, K) for each neuron, in its rule's colour."""
    measured = {run: values for run in runs if (values := measure(run.history)) is not None}
    curves = []
    for run, values in measured.items():
        for neuron, curve in enumerate(values.T[: _neurons_drawn(run)]):
            name = _legend_name(run, neuron, list(measured))
            line = _neuron_line(run, neuron)
            curves.append(Series(name, run.history.steps, curve, run_color(run), line))
    return tuple(curves)


def _neuron_line(run: Run, neuron: int) -> LineStyle:
    if run.averaged:
        return "dashed"
    return "solid" if neuron == 0 else "dotted"
