"""Which charts the Plasticity page has of its runs, and in what order."""

from collections.abc import Sequence
from dataclasses import replace

from hebbpad.app.model.plasticity.findings import target_count
from hebbpad.app.model.plasticity.inputs import Inputs
from hebbpad.core.display import plasticity_charts
from hebbpad.core.display.views.chart import Chart
from hebbpad.core.plasticity import Formula, Run

_MOST_LENGTHS_NAMED = 2


def charts_of(runs: Sequence[Run], inputs: Inputs) -> tuple[Chart, ...]:
    """Return the charts of these runs. Those that say most about what is learned come first."""
    if not runs:
        return ()
    sampled = [run for run in runs if not run.averaged]
    typed = next((run for run in sampled if isinstance(run.rule, Formula)), None)
    bcm = next((run for run in sampled if run.rule.selective), None)
    if inputs.picture is not None:
        charts = [plasticity_charts.norm_chart(runs, _MOST_LENGTHS_NAMED)]
        return _over_steps([*charts, *_of_activity(typed or bcm)], runs)
    charts = [*_of_goals(runs, bcm, inputs), *_of_weights(runs, typed, bcm or sampled[-1], inputs)]
    if bcm and inputs.names:
        selective = [run for run in runs if run.rule.selective]
        charts.insert(1, plasticity_charts.selectivity_chart(selective))
    marked = _over_steps(charts, runs)
    return (*marked, plasticity_charts.bcm_chart(bcm)) if bcm else marked


def focus_of(runs: Sequence[Run]) -> Run | None:
    """Return the run whose first neuron is drawn: the user's rule, or else the last."""
    sampled = [run for run in runs if not run.averaged]
    typed = [run for run in sampled if isinstance(run.rule, Formula)]
    return (typed or sampled)[-1] if sampled else None


def _over_steps(charts: Sequence[Chart], runs: Sequence[Run]) -> tuple[Chart, ...]:
    """Those charts that have curves, with ticks at whole steps and marks at changes of rate."""
    drawn = [replace(chart, whole_x=True) for chart in charts if chart.series]
    return tuple(plasticity_charts.with_rate_marks(drawn, runs))


def _of_goals(runs: Sequence[Run], bcm: Run | None, inputs: Inputs) -> list[Chart]:
    """The charts of the rules that are after something other than a direction."""
    charts = []
    if bcm and inputs.names:
        charts.append(plasticity_charts.responses_chart(bcm, inputs.names))
    elif bcm:
        charts.append(plasticity_charts.output_chart(bcm))
    if subtractive := [run for run in runs if run.rule.subtractive]:
        charts.append(plasticity_charts.competition_chart(subtractive))
    return charts


def _of_weights(
    runs: Sequence[Run], typed: Run | None, built_in: Run, inputs: Inputs
) -> list[Chart]:
    samples = inputs.samples
    error = plasticity_charts.error_chart(runs)
    if samples.size == 1 and samples.constant and not typed:
        closed_form = plasticity_charts.closed_form_chart(runs, samples.values[0, 0])
        return [closed_form, plasticity_charts.linear_chart(runs), error]
    length = plasticity_charts.norm_chart(runs, _MOST_LENGTHS_NAMED)
    angle = plasticity_charts.angle_chart([run for run in runs if _has_an_angle(run)])
    if inputs.is_cloud:
        angle = replace(angle, title=angle.title.replace("first principal component", "long axis"))
    each_weight = plasticity_charts.weights_chart(typed or built_in)
    if typed and typed.rule.program.uses("t"):
        # A rule that sets v is not trying to make it the target.
        if typed.rule.program.sets("v"):
            return [each_weight, *_of_activity(typed), error, length, angle]
        return [error, each_weight, *_of_activity(typed), length, angle]
    if typed and typed.variables:
        return [each_weight, *_of_activity(typed), length, angle, error]
    if angle.series:
        return [angle, length, each_weight, *_of_activity(typed), error]
    return [each_weight, length, *_of_activity(typed), error]


def _has_an_angle(run: Run) -> bool:
    """Where all directions tie, as in a round cloud, every w is at 0° to its target."""
    return run.history.angles is not None and not 1 < target_count(run) == run.samples.size


def _of_activity(run: Run | None) -> list[Chart]:
    if run is None:
        return []
    return [plasticity_charts.variables_chart(run), plasticity_charts.output_chart(run)]
