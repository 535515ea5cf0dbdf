"""How near to a stored pattern a noisy recall stays, as the temperature rises."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.typing import ArrayLike

from hebbpad.core.base.numbers import counted
from hebbpad.core.base.parameters import Seed, Spec, about
from hebbpad.core.base.progress import Progress, part_of, silent
from hebbpad.core.base.sampling import MAX_TRIALS, Z_95, chunk_length
from hebbpad.core.base.signatures import keywords_of
from hebbpad.core.display.views.chart import Chart, Series
from hebbpad.core.display.views.result import Update, ignore
from hebbpad.core.experiments.arguments import as_spec, as_stored
from hebbpad.core.experiments.contenders import GivenRules, as_models, refuse_overridden
from hebbpad.core.experiments.curves import Curves, column_of, empty_curves
from hebbpad.core.experiments.theory import mean_field_overlap
from hebbpad.core.memory.memory import Memory
from hebbpad.core.memory.spec import Mode, Model, RecallSpec

_THEORY_POINTS = 200
# What none of n runs has done may still happen in 3 of n, at 95 %. Such a run may lose its pattern.
_UNSEEN_RUNS = 3
_OVERRIDDEN = {
    "temperature": "this tries each of `temperatures`",
    "limit": "each run lasts for `sweeps`",
}


class TemperatureSpec(Spec, frozen=True):
    """The keywords of `temperature`."""

    temperatures: Annotated[
        tuple[float, ...], about("Temperatures", "The temperatures T", 0, 1e30, many=float)
    ] = tuple(step / 10 for step in range(16))
    relative: Annotated[
        bool,
        about(
            "In units of the signal",
            "Multiply T by each rule's signal, the mean net input in favour of a stored pattern",
        ),
    ] = True
    sweeps: Annotated[
        int, about("Sweeps", "The length of each run; its second half is averaged", 2, 10**6)
    ] = 40
    trials: Annotated[
        int, about("Trials", "Runs at each temperature, from the patterns in turn", 2, MAX_TRIALS)
    ] = 100
    seed: Seed = 0


@dataclass(frozen=True)
class TemperaturePoint:
    """One rule at one temperature.

    temperature: as the recall takes it. relative: the same, divided by the rule's signal.
    overlap: the mean with the pattern that a run began at, in the 95 % interval `low` to `high`.
    theory: the m that solves m = tanh(m / relative).
    """

    rule: str
    mode: Mode
    zero_diagonal: bool
    temperature: float
    relative: float
    runs: int
    overlap: float
    low: float
    high: float
    theory: float


@dataclass(frozen=True)
class TemperatureCurves(Curves[TemperaturePoint]):
    """The result of `temperature`. `signals` has the signal of each rule."""

    signals: tuple[float, ...]
    spec: TemperatureSpec

    @property
    def summary(self) -> str:
        """A line on the number and the length of the runs."""
        runs = counted(self.spec.trials, "run")
        sweeps = counted(self.spec.sweeps, "sweep")
        return f"{runs} of {sweeps} at each temperature; bands are 95 % intervals"

    def view(self) -> list[Chart]:
        """Return the one chart, of the overlap against the temperature."""
        x_label = "Temperature T"
        if self.spec.relative:
            x_label += ", in units of each rule's signal"
        hottest = max(self.spec.temperatures) or 1
        lowest_overlap = min(point.low for point in self.points)
        chart = Chart(
            "",
            x_label,
            "Mean overlap m (1 is a perfect match)",
            tuple(self._series(hottest)),
            x_range=(-0.01 * hottest, 1.01 * hottest),
            y_range=(min(0, lowest_overlap), 1),
        )
        return [chart]

    def _series(self, hottest: float) -> Iterator[Series]:
        """In units of the signal one theory serves all rules, and otherwise each has its own."""
        for curve, signal in zip(self.curves, self.signals, strict=True):
            _, color, points = curve
            x = column_of(points, "relative" if self.spec.relative else "temperature")
            overlaps = column_of(points, "overlap")
            band = column_of(points, "low"), column_of(points, "high")
            yield Series(curve.as_measured.label, x, overlaps, color, markers=True, band=band)
            if not self.spec.relative:
                yield _theory(f"m = tanh({signal:.3g} m/T)", signal, hottest, color)
        if self.spec.relative:
            yield _theory("theory for one pattern: m = tanh(m/T)", 1, hottest, None)


@keywords_of(TemperatureSpec)
def temperature(
    patterns: ArrayLike,
    rules: GivenRules = "hebb",
    *,
    progress: Progress = silent,
    on_update: Update = ignore,
    **settings: object,
) -> TemperatureCurves:
    """Start at the stored `patterns`, recall with noise, and measure the mean overlap with them.

    A rule that is set to one step runs asynchronously. The keywords are:
    temperatures: the temperatures. relative: they are in units of each rule's signal.
    sweeps: the length of each run, whose later half is averaged.
    trials: the number of runs at each temperature. seed: the seed of the noise.

    >>> from hebbpad import builtin_set
    >>> result = temperature(builtin_set("textbook"), temperatures=[0.5, 0.8])
    >>> [round(point.theory, 2) for point in result.points]
    [0.96, 0.71]
    """
    cells = as_stored(patterns)
    spec = as_spec(TemperatureSpec, "temperature", settings)
    if not spec.temperatures:
        raise ValueError("give at least one temperature")
    models = _running_models(rules, spec)
    memories = [Memory(cells, model.memory, progress=part_of(progress, 0, 0)) for model in models]
    learned = list(zip(models, memories, strict=True))
    for model, memory in learned:
        if not memory.signal > 0:
            raise ValueError(
                f"{model.name} gives its patterns no signal, so noise cannot be measured"
            )
    signals = tuple(memory.signal for memory in memories)
    result = TemperatureCurves(empty_curves(models), signals, spec)
    for level in range(len(spec.temperatures)):
        report = part_of(progress, level / len(spec.temperatures), 0)
        points = [_measure(model, memory, spec, level, report) for model, memory in learned]
        result = result.extended(points)
        on_update(result)
    return result


def _running_models(rules: GivenRules, spec: TemperatureSpec) -> list[Model]:
    """The models of these rules, each set to run for the spec's number of sweeps."""
    models = as_models(rules, spec.seed)
    if any(model.memory.sequence for model in models):
        raise ValueError(
            "a sequence leaves its pattern at any temperature, so do not store a sequence"
        )
    refuse_overridden(models, _OVERRIDDEN)
    running = []
    for memory, recall in models:
        mode = Mode.ASYNC if recall.mode == Mode.STEP else recall.mode
        running.append(Model(memory, recall.but(mode=mode, limit=spec.sweeps)))
    return running


def _measure(
    model: Model, memory: Memory, spec: TemperatureSpec, level: int, progress: Progress
) -> TemperaturePoint:
    """The point at the temperature that has the place `level` in the spec's list."""
    heat = spec.temperatures[level]
    if spec.relative:
        heat *= memory.signal
    recall = model.recall.but(temperature=heat)
    mean, error = _mean_overlap(memory, recall, spec.trials, level * spec.trials, progress)
    margin = Z_95 * error
    if heat:
        margin = max(margin, mean * _UNSEEN_RUNS / spec.trials)
    relative = heat / memory.signal
    return TemperaturePoint(
        rule=model.name,
        mode=recall.mode,
        zero_diagonal=memory.has_zero_diagonal,
        temperature=heat,
        relative=relative,
        runs=spec.trials,
        overlap=mean,
        low=max(mean - margin, -1.0),
        high=min(mean + margin, 1.0),
        theory=mean_field_overlap(relative),
    )


def _mean_overlap(
    memory: Memory, recall: RecallSpec, runs: int, stream: int, progress: Progress
) -> tuple[float, float]:
    """The mean overlap of `runs` from the stored patterns in turn, and its standard error."""
    length = chunk_length(memory.size, len(memory))
    total = 0.0
    squares = 0.0
    for done in range(0, runs, length):
        sources = np.arange(done, min(done + length, runs)) % len(memory)
        starts = memory.vectors[sources]
        ended = memory.recall(starts, recall, stream=stream + done, progress=progress)
        overlaps = ended.mean_overlaps[np.arange(len(sources)), sources]
        total += float(overlaps.sum())
        squares += float(overlaps @ overlaps)
    mean = total / runs
    variance = max(squares / runs - mean**2, 0)
    return mean, math.sqrt(variance / (runs - 1))


def _theory(name: str, signal: float, hottest: float, color: int | None) -> Series:
    # The curve has a corner at the critical temperature, so that is one of its points.
    x = np.unique([*np.linspace(0, hottest, _THEORY_POINTS), min(signal, hottest)])
    y = np.array([mean_field_overlap(heat / signal) for heat in x])
    return Series(name, x, y, color, line="dashed")
