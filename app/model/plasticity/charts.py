"""Which charts the Plasticity page shows of its runs."""

from collections.abc import Sequence
from dataclasses import replace

from hebbpad.app.model.plasticity.inputs import Inputs
from hebbpad.core.display import plasticity_charts
from hebbpad.core.display.views.chart import Chart
from hebbpad.core.plasticity import Formula, Run

_MOST_BESIDE_A_PICTURE = 3


def charts_of(runs: Sequence[Run], inputs: Inputs) -> tuple[Chart, ...]:
    """Return the charts that tell most about these runs, as many as there is room for."""
    if not runs:
        return ()
    sampled = [run for run in runs if not run.averaged]
    typed = next((run for run in sampled if isinstance(run.rule, Formula)), None)
    bcm = next((run for run in sampled if run.rule.selective), None)
    if inputs.picture is not None:
        shown = _beside_a_picture(runs, typed or bcm)
        return _over_steps(shown, runs)[:_MOST_BESIDE_A_PICTURE]
    if typed:
        shown = _of_formula(runs, typed, bcm, inputs)
        return _over_steps(shown, runs)
    shown = _of_built_in(runs, bcm, bcm or sampled[-1], inputs)
    marked = _over_steps(shown, runs)
    return (*marked, plasticity_charts.bcm_chart(bcm)) if bcm else marked


def _over_steps(shown: Sequence[Chart], runs: Sequence[Run]) -> tuple[Chart, ...]:
    """Those charts that have curves, with ticks at whole steps and marks at changes of rate."""
    drawn = [replace(chart, whole_x=True) for chart in shown if chart.series]
    return tuple(plasticity_charts.with_rate_marks(drawn, runs))


def _beside_a_picture(runs: Sequence[Run], with_variables: Run | None) -> list[Chart]:
    shown = [plasticity_charts.norm_chart(runs, most_named=1), plasticity_charts.angle_chart(runs)]
    if with_variables:
        shown += [
            plasticity_charts.variables_chart(with_variables),
            plasticity_charts.output_chart(with_variables),
        ]
    return shown


def _of_formula(runs: Sequence[Run], typed: Run, bcm: Run | None, inputs: Inputs) -> list[Chart]:
    shown = [plasticity_charts.weights_chart(typed), plasticity_charts.output_chart(typed)]
    shown += [plasticity_charts.variables_chart(typed), plasticity_charts.error_chart(runs)]
    shown.append(plasticity_charts.norm_chart(runs, most_named=1))
    if bcm:
        shown.append(_threshold_chart(bcm, inputs))
    shown = [chart for chart in shown if chart.series]
    # The angles are the built-in rules' alone, so they only fill a place that is left over.
    return [*shown, plasticity_charts.angle_chart(runs)] if len(shown) % 2 else shown


def _of_built_in(runs: Sequence[Run], bcm: Run | None, focus: Run, inputs: Inputs) -> list[Chart]:
    samples = inputs.samples
    subtractive = [run for run in runs if run.rule.subtractive]
    if samples.size == 1 and samples.constant:
        shown = [
            plasticity_charts.closed_form_chart(runs, samples.values[0, 0]),
            plasticity_charts.linear_chart(runs),
        ]
    else:
        # Each of these brings further charts, and so narrower ones.
        is_narrow = bcm or subtractive or inputs.targets is not None
        shown = [
            plasticity_charts.norm_chart(runs, 2 if is_narrow else None),
            plasticity_charts.angle_chart(runs),
        ]
        # Beside the charts of both BCM and a competition there is no room for this one.
        if not (bcm and subtractive):
            shown.append(plasticity_charts.weights_chart(focus))
    shown.append(plasticity_charts.error_chart(runs))
    if subtractive:
        shown.append(plasticity_charts.competition_chart(subtractive))
    if bcm:
        shown.append(_threshold_chart(bcm, inputs))
    if bcm and inputs.names:
        shown.append(
            plasticity_charts.selectivity_chart([run for run in runs if run.rule.selective])
        )
    return shown


def _threshold_chart(bcm: Run, inputs: Inputs) -> Chart:
    """θ beside the output: that for each prototype, where there are prototypes."""
    return (
        plasticity_charts.responses_chart(bcm, inputs.names)
        if inputs.names
        else plasticity_charts.output_chart(bcm)
    )
