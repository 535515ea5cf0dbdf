"""Error against flips, occlusion and the number of stored patterns, for rules side by side."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from numpy.typing import ArrayLike

from hebbpad.core.base.arrays import Cells, Mask, as_count
from hebbpad.core.base.choices import Option, check_choice
from hebbpad.core.base.corruption import Side, cells_in_share, occlusion_mask
from hebbpad.core.base.grids import MAX_SIDE, to_vectors
from hebbpad.core.base.numbers import counted
from hebbpad.core.base.parameters import Seed, Spec, about
from hebbpad.core.base.progress import Progress, part_of, silent
from hebbpad.core.base.sampling import MAX_TRIALS
from hebbpad.core.base.signatures import keywords_of
from hebbpad.core.display.views.chart import Chart
from hebbpad.core.display.views.result import Update, ignore
from hebbpad.core.experiments.arguments import (
    as_spec,
    as_stored,
    check_some_damage,
)
from hebbpad.core.experiments.contenders import GivenRules, as_models
from hebbpad.core.experiments.curves import Curves, column_of, empty_curves
from hebbpad.core.experiments.error_rates import (
    ERROR_LABEL,
    ErrorPoint,
    Occlusion,
    certainty_words,
    error_range,
    error_series,
    limit_series,
    measure_errors,
)
from hebbpad.core.experiments.trials import (
    EXACT_NEEDS_NO_TRIALS,
    Exact,
    TrialCount,
    Trials,
    any_noisy,
    any_random_order,
    check_exact_work,
)
from hebbpad.core.memory.memory import Memory
from hebbpad.core.memory.spec import Model

_SIDE_TITLES = {"random": "random cells"} | {side: f"the {side}" for side in Side}


class Axis(Option):
    """A chart's x axis. Each is named after the field of `ErrorPoint` that it shows."""

    FLIPS = "flips"
    OCCLUSION = "occlusion"
    STORED = "stored"


_AXIS_LABELS = {
    Axis.FLIPS: "Flipped cells",
    Axis.OCCLUSION: "Occluded cells (%)",
    Axis.STORED: "Stored patterns",
}


class SweepSpec(Spec, frozen=True):
    """The keywords of `sweep`."""

    flips: Annotated[
        tuple[int, ...], about("Flips", "Numbers of flipped cells", 0, MAX_SIDE**4, many=int)
    ] = ()
    occlusions: Annotated[
        tuple[float, ...],
        about(
            "Occluded %", "Shares of covered cells, in per cent", 0, 100, many=float, flag="occlude"
        ),
    ] = ()
    stored: Annotated[
        tuple[int, ...], about("Stored", "Store only the first so many", 1, MAX_TRIALS, many=int)
    ] = ()
    side: Annotated[str, about("Cover", "Where occlusion comes from", choices=_SIDE_TITLES)] = (
        "random"
    )
    unknown: Annotated[bool, about("Unknown", "Covered cells are unknown, not white")] = False
    trials: TrialCount = 1000
    exact: Exact = False
    seed: Seed = 0

    @property
    def levels(self) -> tuple[float, ...]:
        """The amounts of damage: the numbers of flips, or else the covered shares."""
        return self.flips or self.occlusions

    @property
    def damage(self) -> Axis:
        """The axis that shows `levels`."""
        return Axis.FLIPS if self.flips else Axis.OCCLUSION

    def ineffective(self) -> dict[str, str]:
        """Return the keywords that mean nothing beside the others, each with the reason."""
        reasons = {}
        if not self.occlusions:
            reasons["side"] = reasons["unknown"] = "no cell is covered without occlusions"
        if self.exact:
            reasons["trials"] = EXACT_NEEDS_NO_TRIALS
        return reasons


@dataclass(frozen=True)
class Sweep(Curves[ErrorPoint]):
    """The result of `sweep`. `across` is the charts' x axis."""

    spec: SweepSpec
    across: Axis

    @property
    def summary(self) -> str:
        """A line on the number of cues, and on how certain the rates are."""
        cues = sum(point.cues for point in self.curves[0].points)
        return f"{cues:,} cues for each rule; {certainty_words(self)}"

    def view(self) -> list[Chart]:
        """Return a chart for each value of the quantity that is not on the x axis."""
        spec = self.spec
        if self.across != Axis.STORED:
            return [self._chart(Axis.STORED, count, f"{count} stored") for count in spec.stored]
        if spec.flips:
            return [
                self._chart(Axis.FLIPS, flips, f"Cues with {counted(flips, 'flip')}")
                for flips in spec.flips
            ]
        return [
            self._chart(Axis.OCCLUSION, share, f"{share:g} % occluded") for share in spec.occlusions
        ]

    def _chart(self, fixed: Axis, value: float, title: str) -> Chart:
        """The chart of the points that have this `value` on the `fixed` axis."""
        series = []
        for curve in self.curves:
            points = [point for point in curve.points if getattr(point, fixed) == value]
            x = column_of(points, self.across)
            series.append(error_series(curve, x, points))
        # Every rule met the same cues, so the last one's points give the limit for all.
        series.append(limit_series(x, points))
        span = self.spec.stored if self.across == Axis.STORED else self.spec.levels
        return Chart(
            title,
            _AXIS_LABELS[self.across],
            ERROR_LABEL,
            tuple(series),
            whole_x=True,
            x_range=(min(span) - 0.25, max(span) + 0.25),
            y_range=error_range(self.points),
        )


@keywords_of(SweepSpec)
def sweep(
    patterns: ArrayLike,
    rules: GivenRules = "hebb",
    *,
    across: str | None = None,
    progress: Progress = silent,
    on_update: Update = ignore,
    **settings: object,
) -> Sweep:
    """Store `patterns` by each of `rules`, and count their errors on the same damaged cues.

    It needs either `flips` or `occlusions`. The keywords are:
    flips: the numbers of flipped cells. occlusions: the shares of covered cells, in per cent.
    side: where the cover comes from. unknown: covered cells are unknown, and not white.
    stored: the numbers of patterns to store, from the first on. Left out, all are stored.
    trials: the number of random cues for each pattern. exact: try every cue instead.
    across: the charts' x axis, `stored`, `flips` or `occlusion`. Left out, it is the longer list.
    seed: the seed of the random numbers.

    >>> from hebbpad import builtin_set
    >>> result = sweep(builtin_set("textbook"), "hebb", flips=[3, 4], exact=True)
    >>> [(point.flips, point.cues, point.errors) for point in result.points]
    [(3, 12180, 0), (4, 82215, 175)]
    """
    cells = as_stored(patterns)
    spec = _completed(as_spec(SweepSpec, "sweep", settings), len(cells))
    if any(spec.occlusions):
        check_some_damage("occlusions", max(spec.occlusions), cells[0].size)
    models = as_models(rules, spec.seed)
    total = 0
    for count in spec.stored:
        total += sum(_trials(cells[:count], spec, level, models).count for level in spec.levels)
    if spec.exact:
        check_exact_work(total * len(models), cells[0].size)
    result = Sweep(empty_curves(models), spec, _x_axis(spec, across))
    done = 0
    for count in spec.stored:
        learning = part_of(progress, done / total, 0)
        memories = [Memory(cells[:count], model.memory, progress=learning) for model in models]
        for level in spec.levels:
            trials = _trials(cells[:count], spec, level, models)
            occlusion = Occlusion(level, spec.unknown) if spec.occlusions else None
            report = part_of(progress, done / total, trials.count / total)
            points = measure_errors(models, memories, trials, occlusion, report, stream=done)
            result = result.extended(points)
            done += trials.count
            on_update(result)
    return result


def _completed(spec: SweepSpec, patterns: int) -> SweepSpec:
    """The spec, checked against the number of `patterns` and with `stored` filled in."""
    if bool(spec.flips) == bool(spec.occlusions):
        raise ValueError("give either flips or occlusions to sweep over")
    stored = spec.stored or (patterns,)
    as_count(max(stored), "the number of stored patterns", 1, patterns)
    return spec.but(stored=stored)


def _x_axis(spec: SweepSpec, asked: str | None) -> Axis:
    if asked:
        check_choice(asked, (Axis.STORED, spec.damage), "x axis")
        return Axis(asked)
    if len(spec.stored) >= max(len(spec.levels), 2):
        return Axis.STORED
    return spec.damage


def _trials(cells: Cells, spec: SweepSpec, level: float, models: Sequence[Model]) -> Trials:
    """The cues of these stored patterns at one `level` of damage."""
    size = cells[0].size
    return Trials(
        patterns=len(cells),
        size=size,
        marked=int(level) if spec.flips else cells_in_share(level / 100, size),
        trials=None if spec.exact else spec.trials,
        seed=spec.seed,
        only=None if spec.side == "random" else _mask_from_side(cells, level, spec.side),
        noisy=any_noisy(models),
        many_orders=not spec.exact and any_random_order(models),
    )


def _mask_from_side(cells: Cells, percent: float, side: str) -> Mask:
    if cells.ndim != 3:
        raise ValueError("occlusion from a side needs patterns as grids, (P, rows, cols)")
    return to_vectors(occlusion_mask(cells.shape[1:], percent / 100, side))
