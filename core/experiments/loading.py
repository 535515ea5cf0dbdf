"""Capacity across the load: the errors of rules as they store more and more random patterns."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Annotated

import numpy as np

from hebbpad.core.base.grids import MAX_SIDE
from hebbpad.core.base.numbers import counted
from hebbpad.core.base.parameters import Seed, Spec, about
from hebbpad.core.base.progress import Progress, part_of, silent
from hebbpad.core.display.views.chart import Chart, Series
from hebbpad.core.display.views.result import Update, ignore
from hebbpad.core.experiments.arguments import as_spec, check_some_damage
from hebbpad.core.experiments.contenders import GivenRules
from hebbpad.core.experiments.curves import Curve, Curves, column_of, empty_curves
from hebbpad.core.experiments.random_sets import (
    MOST_STORED_CELLS,
    Activity,
    Forgiven,
    Noise,
    RandomSets,
    SetCount,
    activity_words,
    flipped_cells,
    is_one_step,
    learning_models,
    lost_words,
    recall_words,
    stored_at,
)
from hebbpad.core.experiments.theory import BALANCED, critical_load, wrong_after_one_step
from hebbpad.core.memory.spec import Mode, Model

_MOST_SIZES = 3
_THEORY_POINTS = 120


class LoadingSpec(Spec, frozen=True):
    """The keywords of `loading`."""

    cells: Annotated[
        tuple[int, ...], about("Cells N", "Numbers of cells", 4, MAX_SIDE**2, many=int)
    ] = (100,)
    loads: Annotated[
        tuple[float, ...], about("Loads", "Patterns per cell", 1e-9, 1000, many=float)
    ] = (0.05, 0.1, 0.14, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1.0, 1.2)
    activity: Activity = 0.5
    noise: Noise = 10.0
    forgiven: Forgiven = 5.0
    sets: SetCount = 5
    seed: Seed = 0


@dataclass(frozen=True)
class LoadingPoint:
    """One rule at one load.

    wrong_cells: the share of the cells that is wrong after one step.
    theory: the share that is expected, if that is known.
    lost_patterns: the share of the cues that ends over `forgiven` per cent wrong, in this `mode`.
    noise: the cells flipped in each cue, in per cent.
    """

    rule: str
    mode: Mode
    zero_diagonal: bool
    cells: int
    stored: int
    load: float
    cues: int
    theory: float | None
    wrong_cells: float
    lost_patterns: float
    noise: float
    forgiven: float


@dataclass(frozen=True)
class Loading(Curves[LoadingPoint]):
    """The result of `loading`."""

    spec: LoadingSpec

    @property
    def summary(self) -> str:
        """A line on the sets and the cues, and on when a cue is lost."""
        spec = self.spec
        return (
            f"{counted(spec.sets, 'random set')} at each load, {100 * spec.activity:g} % dark; "
            f"cues have {spec.noise:g} % flipped; lost is {lost_words(spec.forgiven)}"
        )

    def view(self) -> list[Chart]:
        """Return a chart of the wrong cells for each size, and then one of the lost cues."""
        wrong_cells = [self._chart_of_wrong_cells(cells) for cells in self.spec.cells]
        lost_cues = [self._chart_of_lost_cues(cells) for cells in self.spec.cells]
        return wrong_cells + lost_cues

    def _chart_of_wrong_cells(self, cells: int) -> Chart:
        series = []
        for curve in self.curves:
            one_step = curve.as_measured.but(mode=Mode.STEP)
            series.append(_measured(curve, one_step.label, cells, "wrong_cells"))
            series.extend(self._theory_of_one_step(curve, cells))
        return Chart(
            f"One step, {self._cue_words(cells)}",
            self._x_label,
            "Wrong cells (%)",
            tuple(series),
            x_range=self._x_range,
        )

    def _chart_of_lost_cues(self, cells: int) -> Chart:
        series = []
        for curve in self.curves:
            series.append(_measured(curve, curve.as_measured.label, cells, "lost_patterns"))
            series.extend(self._limit_in_theory(curve, cells))
        return Chart(
            f"{recall_words(self.models)}, {self._cue_words(cells)}",
            self._x_label,
            f"Cues lost (%): {lost_words(self.spec.forgiven)}",
            tuple(series),
            x_range=self._x_range,
            y_range=(0, 100),
        )

    @property
    def _x_label(self) -> str:
        return f"Load: patterns per cell, P/N ({activity_words(self.spec.activity)})"

    @property
    def _x_range(self) -> tuple[float, float]:
        return 0, 1.02 * max(self.spec.loads)

    def _cue_words(self, cells: int) -> str:
        flips = flipped_cells(self.spec.noise, cells)
        cues = counted(flips, "flip") if flips else "clean cues"
        return f"N = {cells}, {cues}"

    def _theory_of_one_step(self, curve: Curve[LoadingPoint], cells: int) -> Iterator[Series]:
        spec = self.spec
        loads = np.linspace(0, max(spec.loads), _THEORY_POINTS + 1)[1:]
        expected = [_theory(curve.model, cells, load, spec.activity, spec.noise) for load in loads]
        # An unknown value becomes NaN.
        theory = np.array(expected, float)
        known = np.isfinite(theory)
        if known.any():
            yield Series("its theory", loads[known], 100 * theory[known], curve.color, "dashed")

    def _limit_in_theory(self, curve: Curve[LoadingPoint], cells: int) -> Iterator[Series]:
        """The published limits are for balanced patterns, clean cues and repeated recall."""
        spec = self.spec
        is_noisy = flipped_cells(spec.noise, cells) > 0
        if spec.activity != BALANCED or is_noisy or is_one_step(curve.model):
            return
        limit = critical_load(curve.model, spec.forgiven / 100)
        if limit and limit <= max(spec.loads):
            yield upright_line(f"its limit in theory, {limit:g}", limit, curve.color)


def loading(
    rules: GivenRules = "hebb",
    *,
    progress: Progress = silent,
    on_update: Update = ignore,
    **settings: object,
) -> Loading:
    """Measure the errors of `rules` at each load P/N, all on the same random patterns.

    Recall is repeated, unless a rule names another mode. The keywords are:
    cells: up to three numbers of cells N. loads: the loads.
    activity: the share of dark cells in the patterns.
    noise: the cells flipped in each cue, in per cent.
    forgiven: the cells that may end wrong before a cue counts as lost, in per cent.
    sets: the number of fresh sets at each load. seed: the seed of the random numbers.
    """
    spec = as_spec(LoadingSpec, "loading", settings)
    _check_sizes(spec)
    check_some_damage("noise", spec.noise, min(spec.cells))
    result = Loading(empty_curves(learning_models(rules, spec.seed)), spec)
    cases = list(product(spec.cells, spec.loads))
    for done, (cells, load) in enumerate(cases):
        report = part_of(progress, done / len(cases), 0)
        stored = stored_at(load, cells)
        sets = RandomSets(stored, cells, spec.activity, spec.noise, spec.forgiven, spec.seed)
        cues = spec.sets * sets.cues_per_set
        result = result.extended(_measure(model, sets, cues, report) for model in result.models)
        on_update(result)
    return result


def _measure(model: Model, sets: RandomSets, cues: int, progress: Progress) -> LoadingPoint:
    """Recall so many `cues` of these `sets`, both by one step and by the model's own recall."""
    recalls = model.recall.but(mode=Mode.STEP), model.recall
    stepped, ended = sets.tally(model.memory, recalls, cues, progress)
    load = sets.stored / sets.cells
    return LoadingPoint(
        rule=model.name,
        mode=model.recall.mode,
        zero_diagonal=ended.zero_diagonal,
        cells=sets.cells,
        stored=sets.stored,
        load=load,
        cues=cues,
        theory=_theory(model, sets.cells, load, sets.activity, sets.noise),
        wrong_cells=stepped.wrong_cells.mean,
        lost_patterns=ended.lost.mean,
        noise=sets.noise,
        forgiven=sets.forgiven,
    )


def upright_line(name: str, load: float, color: int | None = None) -> Series:
    """Return a dotted line from 0 to 100 % at this load."""
    return Series(name, np.full(2, load), np.array([0.0, 100.0]), color, "dotted")


def _check_sizes(spec: LoadingSpec) -> None:
    if not 0 < len(spec.cells) <= _MOST_SIZES or not spec.loads:
        raise ValueError(f"give a load, and 1 to {_MOST_SIZES} sizes: each gets its own charts")
    largest = max(spec.cells)
    highest_load = MOST_STORED_CELLS / largest**2
    if max(spec.loads) > highest_load:
        raise ValueError(f"with {largest:,} cells the highest load is {highest_load:.3g}")


def _theory(model: Model, cells: int, load: float, activity: float, noise: float) -> float | None:
    if activity != BALANCED:
        return None
    return wrong_after_one_step(model, cells, load, flipped_cells(noise, cells) / cells)


def _measured(curve: Curve[LoadingPoint], name: str, cells: int, field: str) -> Series:
    """One field of the points at one size, in per cent."""
    points = [point for point in curve.points if point.cells == cells]
    percents = 100 * column_of(points, field)
    return Series(name, column_of(points, "load"), percents, curve.color, markers=True)
