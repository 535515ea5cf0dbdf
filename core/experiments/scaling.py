"""Capacity across N: the largest number of random patterns that a rule holds at each size."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated

from hebbpad.core.base.arrays import Floats
from hebbpad.core.base.parameters import about
from hebbpad.core.base.progress import Progress, part_of, silent
from hebbpad.core.base.signatures import keywords_of
from hebbpad.core.display.views.chart import Chart, Series
from hebbpad.core.display.views.result import Update, ignore
from hebbpad.core.experiments.contenders import GivenRules
from hebbpad.core.experiments.curves import Curves, column_of, empty_curves
from hebbpad.core.experiments.random_sets import (
    MOST_STORED_CELLS,
    RandomSetSpec,
    SetCount,
    Sizes,
    activity_words,
    as_random_set_spec,
    cue_words,
    flipped_cells,
    forgiven_cells,
    is_one_step,
    learning_models,
    lost_words,
    recall_words,
)
from hebbpad.core.experiments.theory import BALANCED, patterns_held
from hebbpad.core.memory.spec import Mode, Model

# The search ends when it has the number to within this share.
_PRECISION = 0.03


class ScalingSpec(RandomSetSpec, frozen=True):
    """The keywords of `scaling`."""

    cells: Sizes = (20, 30, 40, 50, 60, 70, 80)
    recalled: Annotated[
        float, about("Must recall %", "The cues that must come back, in per cent", 1, 100)
    ] = 50.0
    most: Annotated[int, about("Most patterns", "Where the search stops", 1, 10**6)] = 5000
    sets: SetCount = 3


@dataclass(frozen=True)
class ScalingPoint:
    """One rule at one size.

    held: the most patterns at which `recalled` per cent of the cues come back.
    forgiven: the cells that may be wrong in a cue that has come back, in per cent.
    at_least: the search stopped there, so the rule may hold more.
    theory: the number that is expected, if that is known.
    noise, covered: the cells flipped and covered in each cue, in per cent.
    unknown: the covered cells are unknown, and not white.
    """

    rule: str
    mode: Mode
    zero_diagonal: bool
    cells: int
    held: int
    at_least: bool
    theory: float | None
    noise: float
    forgiven: float
    covered: float
    unknown: bool
    recalled: float


@dataclass(frozen=True)
class Scaling(Curves[ScalingPoint]):
    """The result of `scaling`."""

    spec: ScalingSpec

    @property
    def summary(self) -> str:
        """A line on the cues, and on when patterns count as held."""
        return (
            f"Held: at least {self.spec.recalled:g} % of the cues come back; "
            f"{cue_words(self.spec)}; lost is {lost_words(self.spec.forgiven)}"
        )

    def view(self) -> list[Chart]:
        """Return the one chart, of the patterns held against N."""
        spec = self.spec
        margin = 0.02 * (max(spec.cells) - min(spec.cells)) or 1
        # A logarithmic axis has no place for 0.
        log_y = all(point.held for point in self.points)
        chart = Chart(
            f"{recall_words(self.models)}, {cue_words(spec)}, {spec.forgiven:g} % wrong forgiven",
            f"Cells N (patterns are {activity_words(spec.activity)})",
            f"Patterns held, with {spec.recalled:g} % recalled{' (logarithmic)' * log_y}",
            tuple(self._series()),
            log_y=log_y,
            whole_x=True,
            x_range=(min(spec.cells) - margin, max(spec.cells) + margin),
        )
        return [chart]

    def _series(self) -> Iterator[Series]:
        for curve in self.curves:
            _, color, points = curve
            label = curve.as_measured.label
            yield Series(label, *_against_cells(points, "held"), color, markers=True)
            known = [point for point in points if point.theory]
            if known:
                name = f"{curve.rule_title}, in theory"
                theory = _against_cells(known, "theory")
                yield Series(name, *theory, self.theory_color(curve), "dashed")
        stopped = [point for point in self.points if point.at_least]
        if stopped:
            name = "at least: the search stopped here"
            yield Series(name, *_against_cells(stopped, "held"), line="none", markers=True)


@keywords_of(ScalingSpec)
def scaling(
    rules: GivenRules = "hebb",
    *,
    progress: Progress = silent,
    on_update: Update = ignore,
    **settings: object,
) -> Scaling:
    """Find the most random patterns at which each of `rules` still recalls enough of the cues.

    Recall is repeated, unless a rule names another mode. The keywords are:
    cells: the numbers of cells N. most: the number of patterns at which the search stops.
    activity: the share of dark cells in the patterns.
    recalled: the cues that must come back, in per cent.
    noise: the cells flipped in each cue, in per cent. With `covered` its default is 0.
    covered: the cells covered in each cue, in per cent. unknown: they are unknown, and not white.
    forgiven: the cells that may end wrong before a cue counts as lost, in per cent.
    sets: the number of fresh sets at each try. seed: the seed of the random numbers.

    >>> hebb, pseudoinverse = scaling(["hebb", "pseudoinverse"], cells=[40]).points
    >>> pseudoinverse.held > hebb.held
    True
    """
    spec = as_random_set_spec(ScalingSpec, "scaling", settings)
    result = Scaling(empty_curves(learning_models(rules, spec.seed)), spec)
    for done, cells in enumerate(spec.cells):
        report = part_of(progress, done / len(spec.cells), 0)
        result = result.extended(_search(model, spec, cells, report) for model in result.models)
        on_update(result)
    return result


def _search(model: Model, spec: ScalingSpec, cells: int, progress: Progress) -> ScalingPoint:
    zero_diagonals = []

    def holds(stored: int) -> bool:
        sets = spec.sets_of(stored, cells)
        cues = spec.sets * sets.cues_per_set
        (ended,) = sets.tally(model.memory, [model.recall], cues, progress)
        zero_diagonals.append(ended.zero_diagonal)
        return 100 * (cues - ended.lost.total) >= spec.recalled * cues

    most = min(spec.most, MOST_STORED_CELLS // cells)
    held = _largest(holds, most)
    return ScalingPoint(
        rule=model.name,
        mode=model.recall.mode,
        zero_diagonal=all(zero_diagonals),
        cells=cells,
        held=held,
        at_least=held == most,
        theory=_theory(model, spec, cells, most),
        noise=spec.noise,
        forgiven=spec.forgiven,
        covered=spec.covered,
        unknown=spec.unknown,
        recalled=spec.recalled,
    )


def _largest(holds: Callable[[int], bool], most: int) -> int:
    """Double the number until it does not hold or reaches `most`, and then bisect."""
    held = 0
    tried = 1
    while holds(tried):
        if tried == most:
            return most
        held = tried
        tried = min(2 * tried, most)
    failed = tried
    while failed - held > max(1, _PRECISION * held):
        middle = (held + failed) // 2
        if holds(middle):
            held = middle
        else:
            failed = middle
    return held


def _theory(model: Model, spec: ScalingSpec, cells: int, most: int) -> float | None:
    flips = flipped_cells(spec.noise, cells)
    most_wrong = forgiven_cells(spec.forgiven, cells)
    # The theory is of one step. That also decides whether a clean cue stays right in every cell.
    first_step_decides = is_one_step(model) or (flips == 0 and most_wrong == 0)
    if spec.activity != BALANCED or spec.covered or not first_step_decides:
        return None
    return patterns_held(model, cells, flips / cells, most_wrong, most, spec.recalled / 100)


def _against_cells(points: Sequence[ScalingPoint], field: str) -> tuple[Floats, Floats]:
    return column_of(points, "cells"), column_of(points, field)
