"""The classic case of `loading`: one rule with and without its diagonal, from clean cues."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from hebbpad.core.base.grids import MAX_SIDE
from hebbpad.core.base.parameters import Seed, Spec, about
from hebbpad.core.base.progress import Progress, part_of, silent
from hebbpad.core.base.sampling import GroupedTrials
from hebbpad.core.base.signatures import keywords_of
from hebbpad.core.display.views.chart import Chart, Series, Table
from hebbpad.core.display.views.result import Result, Update, ignore
from hebbpad.core.experiments.arguments import as_spec
from hebbpad.core.experiments.contenders import Contender, GivenRule
from hebbpad.core.experiments.curves import column_of, table_from
from hebbpad.core.experiments.loading import upright_line
from hebbpad.core.experiments.random_sets import (
    CAPACITY_MODE,
    Forgiven,
    RandomSets,
    is_one_step,
    learning_models,
    lost_words,
    recall_words,
    stored_at,
)
from hebbpad.core.experiments.theory import BALANCED, critical_load, wrong_after_one_step
from hebbpad.core.experiments.trials import TrialCount
from hebbpad.core.memory.spec import Mode, Model

_CLASSIC = Contender("hebb", CAPACITY_MODE, zero_diagonal=True)
_THEORY_POINTS = 100


class CapacitySpec(Spec, frozen=True):
    """The keywords of `capacity`."""

    cells: Annotated[int, about("Cells N", "The number of cells", 20, MAX_SIDE**2)] = 500
    loads: Annotated[
        tuple[float, ...], about("Loads", "Patterns per cell", 1e-9, 2, many=float)
    ] = (0.05, 0.08, 0.105, 0.12, 0.138, 0.16, 0.185, 0.22, 0.28, 0.37, 0.48, 0.61)
    trials: TrialCount = 1000
    forgiven: Forgiven = 5.0
    seed: Seed = 0


@dataclass(frozen=True)
class CapacityPoint:
    """The rule at one load. All but `wrong_cells_diagonal_kept` is with a zero diagonal.

    wrong_cells: the share that is wrong after one step from a stored pattern.
    wrong_cells_diagonal_kept: the same, or None under a rule that gives no diagonal to keep.
    theory: the share that is expected, if that is known.
    lost_patterns: the share that ends over `forgiven` per cent wrong under repeated recall.
    """

    cells: int
    stored: int
    load: float
    patterns_tried: int
    theory: float | None
    wrong_cells: float
    wrong_cells_diagonal_kept: float | None
    lost_patterns: float
    forgiven: float


class _Counts(NamedTuple):
    """What is behind the fields of a `CapacityPoint` that have these names, set by set."""

    wrong_cells: GroupedTrials
    wrong_cells_diagonal_kept: GroupedTrials
    lost_patterns: GroupedTrials


@dataclass(frozen=True)
class Capacity(Result):
    """The result of `capacity`. The `model` is the rule with a zero diagonal."""

    points: tuple[CapacityPoint, ...]
    spec: CapacitySpec
    model: Model
    _counts: tuple[_Counts, ...] = ()

    @property
    def summary(self) -> str:
        bands = "bands are 95 % intervals" if self._has_bands else "too few sets for intervals"
        return (
            f"{self.spec.trials:,} patterns at each load; "
            f"lost is {lost_words(self.spec.forgiven)}; {bands}"
        )

    @property
    def _has_bands(self) -> bool:
        """The patterns of one set fail together, so an interval needs several sets."""
        return all(counts.lost_patterns.groups > 1 for counts in self._counts)

    def table(self) -> Table:
        """Return a row for each load."""
        return table_from(self.points)

    def view(self) -> list[Chart]:
        """Return a chart of the wrong cells after one step, and one of the lost patterns."""
        spec = self.spec
        setting = f"N = {spec.cells}, clean cues"
        x_label = "Load: patterns per cell, P/N"
        x_range = (0, max(spec.loads) + 0.01)
        lost = f"Patterns lost (%): {lost_words(spec.forgiven)}"
        return [
            Chart(
                f"One step, {setting}",
                x_label,
                "Wrong cells (%)",
                self._wrong_cells(),
                x_range=x_range,
            ),
            Chart(
                f"{recall_words([self.model])}, {setting}",
                x_label,
                lost,
                self._lost_patterns(),
                x_range=x_range,
            ),
        ]

    def _wrong_cells(self) -> tuple[Series, ...]:
        one_step = self.model.but(mode=Mode.STEP)
        measured = [self._measured(one_step.label, "wrong_cells", 0)]
        if all(point.wrong_cells_diagonal_kept is not None for point in self.points):
            kept = _diagonal_kept(self.model)
            measured.append(self._measured(kept.label, "wrong_cells_diagonal_kept", 1))
        loads = np.linspace(0.01, max(self.spec.loads), _THEORY_POINTS)
        expected = [wrong_after_one_step(self.model, self.spec.cells, load, 0) for load in loads]
        # An unknown value becomes NaN.
        theory = 100 * np.array(expected, float)
        if np.isnan(theory).all():
            return tuple(measured)
        return *measured, Series("theory, zero diagonal", loads, theory, line="dashed")

    def _lost_patterns(self) -> tuple[Series, ...]:
        measured = self._measured(self.model.label, "lost_patterns", 0)
        limit = critical_load(self.model, self.spec.forgiven / 100)
        if limit is None or is_one_step(self.model):
            return (measured,)
        return measured, upright_line(f"collapse at {limit:g}", limit)

    def _measured(self, name: str, field: str, color: int) -> Series:
        """One field of the points in per cent, with its interval."""
        band = None
        if self._has_bands:
            intervals = [getattr(counts, field).share_interval() for counts in self._counts]
            low, high = 100 * np.reshape(intervals, (-1, 2)).T
            band = low, high
        loads = column_of(self.points, "load")
        percents = 100 * column_of(self.points, field)
        return Series(name, loads, percents, color, markers=True, band=band)


def theoretical_error(load: float) -> float:
    """Return the share of cells that Hebb's rule gets wrong in one step at P/N = `load`.

    It is for a zero diagonal and a clean cue, and is the same for any large number of cells.

    >>> round(theoretical_error(0.138), 4)
    0.0036
    """
    return wrong_after_one_step(_CLASSIC, cells=1, load=load, flipped=0) or 0.0


@keywords_of(CapacitySpec)
def capacity(
    cells: int | None = None,
    loads: Sequence[float] | None = None,
    *,
    rule: GivenRule = "hebb",
    progress: Progress = silent,
    on_update: Update = ignore,
    **settings: object,
) -> Capacity:
    """Measure the errors of one `rule` on random patterns of `cells` cells, at these `loads` P/N.

    It is tried with and without its diagonal; `loading` compares several rules. The keywords are:
    trials: the number of patterns to recall at each load, from as many fresh sets as that takes.
    forgiven: the cells that may end wrong before a pattern counts as lost, in per cent.
    seed: the seed of the random numbers.

    >>> result = capacity(cells=100, loads=[0.05, 0.3], trials=50)
    >>> result.plot().figure.savefig("capacity.png")
    """
    spec = as_spec(CapacitySpec, "capacity", settings | {"cells": cells, "loads": loads})
    if not spec.loads:
        raise ValueError("give at least one load")
    model = _without_diagonal(rule, spec.seed)
    result = Capacity((), spec, model)
    for done, load in enumerate(spec.loads):
        point, counts = _measure(model, spec, load, part_of(progress, done / len(spec.loads), 0))
        result = Capacity((*result.points, point), spec, model, (*result._counts, counts))
        on_update(result)
    return result


def _without_diagonal(rule: GivenRule, seed: int) -> Model:
    model, *others = learning_models(rule, seed)
    if others:
        raise ValueError("capacity takes one rule: compare several with `loading`")
    if not model.memory.has_matrix:
        raise ValueError(f"the rule {model.memory.rule} has no diagonal: measure it with `loading`")
    return model.but(zero_diagonal=True)


def _diagonal_kept(model: Model) -> Model:
    return model.but(mode=Mode.STEP, zero_diagonal=False)


def _measure(
    model: Model, spec: CapacitySpec, load: float, progress: Progress
) -> tuple[CapacityPoint, _Counts]:
    stored = stored_at(load, spec.cells)
    sets = RandomSets(stored, spec.cells, BALANCED, noise=0, forgiven=spec.forgiven, seed=spec.seed)
    recalls = model.recall.but(mode=Mode.STEP), model.recall
    stepped, ended = sets.tally(model.memory, recalls, spec.trials, progress)
    with_diagonal = _diagonal_kept(model)
    (kept,) = sets.tally(with_diagonal.memory, [with_diagonal.recall], spec.trials, progress)
    point = CapacityPoint(
        cells=spec.cells,
        stored=stored,
        load=stored / spec.cells,
        patterns_tried=spec.trials,
        theory=wrong_after_one_step(model, spec.cells, stored / spec.cells, 0),
        wrong_cells=stepped.wrong_cells.mean,
        wrong_cells_diagonal_kept=None if kept.zero_diagonal else kept.wrong_cells.mean,
        lost_patterns=ended.lost.mean,
        forgiven=spec.forgiven,
    )
    return point, _Counts(stepped.wrong_cells, kept.wrong_cells, ended.lost)
