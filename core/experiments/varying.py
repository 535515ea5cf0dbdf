"""Error against one setting of the memory: the pruned share, or a parameter of a rule."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from hebbpad.core.base.arrays import Cells
from hebbpad.core.base.grids import to_vectors
from hebbpad.core.base.numbers import LARGEST, counted
from hebbpad.core.base.parameters import Parameter, about
from hebbpad.core.base.progress import Progress, part_of, silent
from hebbpad.core.base.signatures import keywords_of
from hebbpad.core.display.text.sentences import listed
from hebbpad.core.display.views.chart import Chart, Table
from hebbpad.core.display.views.result import Update, ignore
from hebbpad.core.experiments.arguments import as_spec, as_stored
from hebbpad.core.experiments.contenders import GivenRules, as_models, refuse_overridden
from hebbpad.core.experiments.curves import Curves, column_of, empty_curves, table_from
from hebbpad.core.experiments.error_rates import (
    ERROR_LABEL,
    ErrorPoint,
    certainty_words,
    error_range,
    error_series,
    limit_series,
    measure_errors,
)
from hebbpad.core.experiments.trials import FlipSpec, check_exact_work
from hebbpad.core.memory.function_rule import FunctionName
from hebbpad.core.memory.memory import Memory
from hebbpad.core.memory.spec import Model
from hebbpad.core.rules import RULES
from hebbpad.core.rules.training import DivergenceError

_TUNABLE = {
    parameter.name: parameter
    for rule in RULES.values()
    for parameter in rule.parameters
    if parameter.kind in (int, float) and parameter.name != "seed"
}
_TUNABLE_TITLES = {name: parameter.label for name, parameter in _TUNABLE.items()}
_TENTHS = tuple(step / 10 for step in range(11))
# Where no values are given, a parameter takes these multiples of its default.
_MULTIPLES = np.array([0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 1, 1.25, 1.5, 1.9])


class PruningSpec(FlipSpec, frozen=True):
    """The keywords of `pruning`."""

    shares: Annotated[
        tuple[float, ...],
        about("Pruned shares", "Shares of the links to cut, from 0 to 1", 0, 1, many=float),
    ] = _TENTHS


class TuningSpec(FlipSpec, frozen=True):
    """The keywords of `tuning`."""

    parameter: Annotated[
        str, about("Parameter", "The rule's parameter to vary", choices=_TUNABLE_TITLES)
    ] = "beta"
    values: Annotated[
        tuple[float, ...],
        about(
            "Values", "Its values; left out, some around its default", -LARGEST, LARGEST, many=float
        ),
    ] = ()


class VariedSetting(NamedTuple):
    """The setting on the x axis. `whole` says that it takes only whole numbers."""

    name: str
    label: str
    whole: bool = False


_PRUNED = VariedSetting("pruned", "Share of the links that is cut")


@dataclass(frozen=True)
class VariedPoint(ErrorPoint):
    """The errors at one `value` of the varied setting."""

    value: float


@dataclass(frozen=True)
class Varied(Curves[VariedPoint]):
    """The result of `pruning` or `tuning`.

    diverged: the number of points that are left out, because the rule diverged at their values.
    """

    setting: VariedSetting
    values: tuple[float, ...]
    flips: int
    diverged: int = 0

    @property
    def points(self) -> tuple[VariedPoint, ...]:
        """All the points of the first rule, then those of the second, and so on."""
        return tuple(point for curve in self.curves for point in curve.points)

    @property
    def summary(self) -> str:
        """A line on the cues, on how certain the rates are, and on any points left out."""
        parts = [
            f"{self.points[0].cues:,} cues with {counted(self.flips, 'flip')} at each point",
            certainty_words(self),
        ]
        if self.setting == _PRUNED:
            parts.append("another seed cuts other links")
        if self.diverged:
            parts.append(f"{counted(self.diverged, 'point')} diverged")
        return "; ".join(parts)

    @property
    def preface(self) -> str:
        """A sentence on the points that the table lacks, if any."""
        if not self.diverged:
            return ""
        return f"Left out: {counted(self.diverged, 'point')} that diverged."

    def table(self) -> Table:
        """Return a row for each point. Its value comes first, under the setting's name."""
        table = table_from(self.points)
        columns = (self.setting.name, *table.columns[:-1])
        return Table(columns, tuple((value, *others) for *others, value in table.rows))

    def view(self) -> list[Chart]:
        """Return the one chart, of the errors against the setting."""
        series = [
            error_series(curve, column_of(curve.points, "value"), curve.points)
            for curve in self.curves
        ]
        lowest = min(self.values)
        highest = max(self.values)
        # Every point has the same cues, so the limit is a level line.
        first = self.points[0]
        series.append(limit_series(np.array([lowest, highest], float), [first, first]))
        margin = 0.01 * (highest - lowest) or 0.5
        chart = Chart(
            "",
            self.setting.label,
            ERROR_LABEL,
            tuple(series),
            whole_x=self.setting.whole,
            x_range=(lowest - margin, highest + margin),
            y_range=error_range(self.points),
        )
        return [chart]


@keywords_of(PruningSpec)
def pruning(
    patterns: ArrayLike,
    rules: GivenRules = "hebb",
    *,
    progress: Progress = silent,
    on_update: Update = ignore,
    **settings: object,
) -> Varied:
    """Store `patterns` by each of `rules`, and count the errors as more and more links are cut.

    The keywords are:
    shares: the shares of the links to cut, from 0 to 1. flips: the flipped cells in each cue.
    trials: the number of random cues for each pattern. exact: try every cue instead.
    seed: the seed of the cues and of the cuts.

    >>> from hebbpad import builtin_set
    >>> result = pruning(builtin_set("textbook"), shares=[0, 0.9], flips=2, exact=True)
    >>> [point.errors for point in result.points]
    [0, 1155]
    """
    cells = as_stored(patterns)
    spec = as_spec(PruningSpec, "pruning", settings)
    models = as_models(rules, spec.seed)
    refuse_overridden(models, {"pruned": "this tries each of `shares`"})
    for model in models:
        model.memory.but(pruned=1.0).refuse_ineffective(["pruned"])
    learned = [Memory(cells, model.memory, progress=part_of(progress, 0, 0)) for model in models]

    def cut(index: int, share: float, report: Progress) -> Memory:
        return learned[index].altered(models[index].memory.but(pruned=share, prune_seed=spec.seed))

    empty = Varied(empty_curves(models), _PRUNED, spec.shares, spec.flips)
    return _vary(empty, cells, spec, cut, progress, on_update)


@keywords_of(TuningSpec)
def tuning(
    patterns: ArrayLike,
    rules: GivenRules | None = None,
    *,
    progress: Progress = silent,
    on_update: Update = ignore,
    **settings: object,
) -> Varied:
    """Store `patterns` by each of `rules`, and count the errors at each value of one parameter.

    A rule without that parameter gives a level line to compare with. With no `rules`, one that has
    it is taken. The keywords are:
    parameter: its name. values: its values, which are by default some around its usual one.
        A function's parameters are its keywords that have a number as their default.
    flips: the flipped cells in each cue.
    trials: the number of random cues for each pattern. exact: try every cue instead.
    seed: the seed of the random numbers.

    >>> from hebbpad import builtin_set
    >>> digits = builtin_set("digits")
    >>> result = tuning(digits, "dense", parameter="degree", values=[2, 5], trials=1)
    >>> [point.cues - point.errors for point in result.points]
    [1, 10]
    """
    cells = as_stored(patterns)
    parameter = _own_parameter(rules, settings.get("parameter"))
    if parameter:
        # The spec knows only the parameters of the built-in rules.
        del settings["parameter"]
    spec = as_spec(TuningSpec, "tuning", settings)
    parameter = parameter or _TUNABLE[spec.parameter]
    name = parameter.name
    models = as_models(rules_taking(name)[0] if rules is None else rules, spec.seed)
    refuse_overridden(models, {name: "this tries each of `values`"})
    tuned = [model for model in models if _has_parameter(model, name)]
    if not tuned:
        raise ValueError(
            f"no rule here has the parameter {name}: it belongs to {listed(rules_taking(name))}"
        )
    asked = spec.values or _values_around_default(parameter, tuned, cells)
    values = tuple(_checked_value(parameter, value) for value in asked)

    @cache
    def untuned(index: int) -> Memory:
        return Memory(cells, models[index].memory, progress=part_of(progress, 0, 0))

    def learn(index: int, value: float, report: Progress) -> Memory:
        if models[index] not in tuned:
            return untuned(index)
        memory = models[index].memory
        parameters = {**memory.parameters, name: value}
        return Memory(cells, memory.but(parameters=parameters), progress=report)

    setting = VariedSetting(name, parameter.label, whole=parameter.kind is int)
    empty = Varied(empty_curves(models), setting, values, spec.flips)
    return _vary(empty, cells, spec, learn, progress, on_update)


def _own_parameter(rules: GivenRules | None, name: object) -> Parameter | None:
    """The number with this `name` among the keywords of the rules that are functions, if any."""
    for model in () if rules is None else as_models(rules, seed=0):
        if isinstance(model.memory.rule, FunctionName):
            for parameter in model.memory.learning_rule.parameters:
                if parameter.name == name and parameter.kind is not bool:
                    return parameter
    return None


def rules_taking(parameter: str) -> tuple[str, ...]:
    """Return the names of the rules with this parameter. Those that it only scales come last."""
    rules = [rule for rule in RULES.values() if rule.takes(parameter)]
    rules.sort(key=lambda rule: rule.scale_parameter == parameter)
    return tuple(rule.name for rule in rules)


def _has_parameter(model: Model, name: str) -> bool:
    own = model.memory.own
    if own and own.replaces_rule:
        return False
    return model.memory.learning_rule.takes(name)


def _checked_value(parameter: Parameter, value: float) -> float:
    if parameter.kind is int and value.is_integer():
        value = int(value)
    checked: float = parameter.checked(value)
    return checked


def _values_around_default(
    parameter: Parameter, models: Sequence[Model], cells: Cells
) -> Sequence[float]:
    """Tenths for a share. For any other, multiples of its smallest default among the `models`."""
    if (parameter.low, parameter.high) == (0, 1):
        return _TENTHS
    inputs = (to_vectors(cells) if cells.ndim == 3 else cells).astype(np.float32)
    defaults = [
        model.memory.learning_rule.resolve(model.memory.parameters, inputs)[parameter.name]
        for model in models
    ]
    centre = min(defaults, key=abs) or 1
    values = np.clip(_MULTIPLES * centre, parameter.low, parameter.high).tolist()
    if parameter.kind is int:
        return sorted({float(round(value)) for value in values})
    return sorted({float(f"{value:.3g}") for value in values})


def _vary(
    result: Varied,
    cells: Cells,
    spec: FlipSpec,
    memory_at: Callable[[int, float, Progress], Memory],
    progress: Progress,
    on_update: Update,
) -> Varied:
    """Fill in an empty `result`. `memory_at` takes a rule's place in it and a value.

    Every rule meets the same cues at every value, but each value has its own noise.
    """
    if not result.values:
        raise ValueError("give at least one value to try")
    trials = spec.trials_on(cells, result.models)
    if spec.exact:
        check_exact_work(trials.count * len(result.values) * len(result.models), trials.size)
    divergences = []
    for done, value in enumerate(result.values):
        report = part_of(progress, done / len(result.values), 0)
        stream = done * trials.count
        points: list[VariedPoint | None] = []
        for index, model in enumerate(result.models):
            try:
                memory = memory_at(index, value, report)
            except DivergenceError as error:
                divergences.append(str(error))
                points.append(None)
            else:
                (point,) = measure_errors([model], [memory], trials, None, report, stream)
                points.append(VariedPoint(**vars(point), value=value))
        result = replace(result.extended(points), diverged=len(divergences))
        if result.points:
            on_update(result)
    if not result.points:
        raise DivergenceError(divergences[-1])
    return result
