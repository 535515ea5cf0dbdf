"""Capacity across the load: the errors of rules as they store more and more random patterns."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Annotated

import numpy as np

from hebbpad.core.base.numbers import counted
from hebbpad.core.base.parameters import about
from hebbpad.core.base.progress import Progress, part_of, silent
from hebbpad.core.base.signatures import keywords_of
from hebbpad.core.display.views.chart import Chart, Series
from hebbpad.core.display.views.result import Update, ignore
from hebbpad.core.display.views.share_map import ShareMap
from hebbpad.core.experiments.contenders import GivenRules
from hebbpad.core.experiments.curves import Curve, Curves, column_of, empty_curves
from hebbpad.core.experiments.random_sets import (
    MOST_STORED_CELLS,
    Forgiven,
    RandomSets,
    RandomSetSpec,
    SetCount,
    Sizes,
    activity_words,
    as_random_set_spec,
    cover_words,
    cue_words,
    flipped_cells,
    is_one_step,
    learning_models,
    lost_words,
    recall_words,
    stored_at,
)
from hebbpad.core.experiments.theory import BALANCED, critical_load, wrong_after_one_step
from hebbpad.core.memory.spec import Mode, Model

# With more sizes than these, a heat map takes the place of the charts.
_MOST_CHARTED_SIZES = 3
_THEORY_POINTS = 120


class LoadingSpec(RandomSetSpec, frozen=True):
    """The keywords of `loading`."""

    cells: Sizes = (100,)
    loads: Annotated[
        tuple[float, ...], about("Loads", "Patterns per cell", 1e-9, 1000, many=float)
    ] = (0.05, 0.1, 0.14, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1.0, 1.2)
    forgiven: Forgiven = 5.0
    sets: SetCount = 5


@dataclass(frozen=True)
class LoadingPoint:
    """One rule at one load.

    wrong_cells: the share of the cells that is wrong after one step.
    theory: the share that is expected, if that is known.
    lost_patterns: the share of the cues that ends over `forgiven` per cent wrong, in this `mode`.
    noise, covered: the cells flipped and covered in each cue, in per cent.
    unknown: the covered cells are unknown, and not white.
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
    covered: float
    unknown: bool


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
            f"{cue_words(spec)}; lost is {lost_words(spec.forgiven)}"
        )

    def view(self) -> list[Chart]:
        """Return a chart of the wrong cells for each size, and then one of the lost cues.

        For more than three sizes, return a heat map of the recalled cues for each rule.
        """
        if len(self.spec.cells) > _MOST_CHARTED_SIZES:
            return [self._heat_map(curve) for curve in self.curves]
        wrong_cells = [self._chart_of_wrong_cells(cells) for cells in self.spec.cells]
        lost_cues = [self._chart_of_lost_cues(cells) for cells in self.spec.cells]
        return wrong_cells + lost_cues

    def _heat_map(self, curve: Curve[LoadingPoint]) -> ShareMap:
        sizes = sorted(set(self.spec.cells))
        loads = sorted(set(self.spec.loads))
        percents = np.full((len(sizes), len(loads)), np.nan)
        cases = product(self.spec.cells, self.spec.loads)
        for (cells, load), point in zip(cases, curve.points, strict=False):
            percents[sizes.index(cells), loads.index(load)] = 100 * (1 - point.lost_patterns)
        quantity = "Cues recalled (%)"
        return ShareMap(
            f"{quantity}: {curve.as_measured.label}; {cue_words(self.spec)}",
            self._x_label,
            "Cells N",
            columns=tuple(loads),
            rows=tuple(sizes),
            percents=percents,
            quantity=quantity,
        )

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
        damage = [counted(flips, "flip")] if flips else []
        if self.spec.covered:
            damage.append(cover_words(self.spec))
        return f"N = {cells}, {', '.join(damage) or 'clean cues'}"

    def _theory_of_one_step(self, curve: Curve[LoadingPoint], cells: int) -> Iterator[Series]:
        spec = self.spec
        loads = np.linspace(0, max(spec.loads), _THEORY_POINTS + 1)[1:]
        expected = [_theory(curve.model, cells, load, spec) for load in loads]
        # An unknown value becomes NaN.
        theory = np.array(expected, float)
        known = np.isfinite(theory)
        if known.any():
            name = f"{curve.rule_title}, in theory"
            yield Series(
                name, loads[known], 100 * theory[known], self.theory_color(curve), "dashed"
            )

    def _limit_in_theory(self, curve: Curve[LoadingPoint], cells: int) -> Iterator[Series]:
        """The published limits are for balanced patterns, clean cues and repeated recall."""
        spec = self.spec
        is_damaged = flipped_cells(spec.noise, cells) > 0 or spec.covered > 0
        if spec.activity != BALANCED or is_damaged or is_one_step(curve.model):
            return
        limit = critical_load(curve.model, spec.forgiven / 100)
        if limit and limit <= max(spec.loads):
            name = f"{curve.rule_title}, limit in theory: {limit:g}"
            yield upright_line(name, limit, self.theory_color(curve))


@keywords_of(LoadingSpec)
def loading(
    rules: GivenRules = "hebb",
    *,
    progress: Progress = silent,
    on_update: Update = ignore,
    **settings: object,
) -> Loading:
    """Measure the errors of `rules` at each load P/N, all on the same random patterns.

    Recall is repeated, unless a rule names another mode. The keywords are:
    cells: the numbers of cells N. More than three are drawn as a heat map. loads: the loads.
    activity: the share of dark cells in the patterns.
    noise: the cells flipped in each cue, in per cent. With `covered` its default is 0.
    covered: the cells covered in each cue, in per cent. unknown: they are unknown, and not white.
    forgiven: the cells that may end wrong before a cue counts as lost, in per cent.
    sets: the number of fresh sets at each load. seed: the seed of the random numbers.

    >>> result = loading(["hebb", "pseudoinverse"], cells=[100], loads=[0.5], noise=0)
    >>> [(point.rule, point.lost_patterns > 0.05) for point in result.points]
    [('hebb', True), ('pseudoinverse', False)]
    """
    spec = as_random_set_spec(LoadingSpec, "loading", settings)
    _check_loads(spec)
    result = Loading(empty_curves(learning_models(rules, spec.seed)), spec)
    cases = list(product(spec.cells, spec.loads))
    for done, (cells, load) in enumerate(cases):
        report = part_of(progress, done / len(cases), 0)
        sets = spec.sets_of(stored_at(load, cells), cells)
        result = result.extended(_measure(model, spec, sets, report) for model in result.models)
        on_update(result)
    return result


def _measure(model: Model, spec: LoadingSpec, sets: RandomSets, progress: Progress) -> LoadingPoint:
    """Recall the cues of these `sets`, both by one step and by the model's own recall."""
    cues = spec.sets * sets.cues_per_set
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
        theory=_theory(model, sets.cells, load, spec),
        wrong_cells=stepped.wrong_cells.mean,
        lost_patterns=ended.lost.mean,
        noise=sets.noise,
        forgiven=sets.forgiven,
        covered=sets.covered,
        unknown=sets.unknown,
    )


def upright_line(name: str, load: float, color: int | None = None) -> Series:
    """Return a dotted line from 0 to 100 % at this load."""
    return Series(name, np.full(2, load), np.array([0.0, 100.0]), color, "dotted")


def _check_loads(spec: LoadingSpec) -> None:
    if not spec.loads:
        raise ValueError("give at least one load")
    largest = max(spec.cells)
    highest_load = MOST_STORED_CELLS / largest**2
    if max(spec.loads) > highest_load:
        raise ValueError(f"with {largest:,} cells the highest load is {highest_load:.3g}")


def _theory(model: Model, cells: int, load: float, spec: LoadingSpec) -> float | None:
    if spec.activity != BALANCED or spec.covered:
        return None
    return wrong_after_one_step(model, cells, load, flipped_cells(spec.noise, cells) / cells)


def _measured(curve: Curve[LoadingPoint], name: str, cells: int, field: str) -> Series:
    """One field of the points at one size, in per cent."""
    points = [point for point in curve.points if point.cells == cells]
    percents = 100 * column_of(points, field)
    return Series(name, column_of(points, "load"), percents, curve.color, markers=True)
