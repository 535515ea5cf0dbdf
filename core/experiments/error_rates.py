"""Counts the damaged cues that rules recall wrongly, for the sweeps of error against anything."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from hebbpad.core.base.arrays import Cells, Floats, Indices, Mask, from_dark
from hebbpad.core.base.progress import Progress, part_of
from hebbpad.core.base.sampling import GroupedTrials, wilson_interval
from hebbpad.core.display.views.chart import Series
from hebbpad.core.experiments.curves import Curve, Curves, column_of
from hebbpad.core.experiments.trials import Trials, any_random_order
from hebbpad.core.memory.memory import Memory
from hebbpad.core.memory.order_groups import order_groups
from hebbpad.core.memory.spec import Mode, Model

ERROR_LABEL = "Cues recalled wrongly (%)"


class Occlusion(NamedTuple):
    """The covered share of a cue in `percent`. Covered cells are `unknown`, or else white."""

    percent: float
    unknown: bool


@dataclass(frozen=True)
class ErrorPoint:
    """One rule on one kind of cue. An error is a cue that is not recalled perfectly.

    occlusion: the covered cells, in per cent.
    low, high: the 95 % interval, which is a point if every cue was tried. Under a random order
        of updates it covers all orders, but an exact run counts for those of its seed alone.
    limit: the error rate of choosing the nearest stored pattern, on the same cues.
    """

    rule: str
    mode: Mode
    zero_diagonal: bool
    stored: int
    flips: int
    occlusion: float
    cues: int
    errors: int
    error_rate: float
    low: float
    high: float
    limit: float


class _Cues(NamedTuple):
    """hidden: the cells that the memory is told are unknown. seen: with 0 in covered cells."""

    cells: Cells
    hidden: Mask | None
    seen: Cells


def measure_errors(
    models: Sequence[Model],
    memories: Sequence[Memory],
    trials: Trials,
    occlusion: Occlusion | None,
    progress: Progress,
    stream: int,
) -> list[ErrorPoint]:
    """Return a point for each model, whose learned memory is at the same place in `memories`.

    The masks of `trials` cover cells if there is an `occlusion`, and otherwise flip them.
    Noisy recalls take the streams from `stream` on, at most one for each cue.
    """
    errors, nearest_errors = _count_errors(models, memories, trials, occlusion, progress, stream)
    points = []
    for model, memory, counted in zip(models, memories, errors, strict=True):
        low, high = _interval(counted, model, trials)
        point = ErrorPoint(
            rule=model.name,
            mode=model.recall.mode,
            zero_diagonal=memory.has_zero_diagonal,
            stored=trials.patterns,
            flips=0 if occlusion else trials.marked,
            occlusion=occlusion.percent if occlusion else 0,
            cues=trials.count,
            errors=int(counted.total),
            error_rate=counted.mean,
            low=low,
            high=high,
            limit=nearest_errors / trials.count,
        )
        points.append(point)
    return points


def _interval(errors: GroupedTrials, model: Model, trials: Trials) -> tuple[float, float]:
    if trials.many_orders and model.recall.has_random_order:
        return errors.share_interval()
    if trials.exhaustive:
        return errors.mean, errors.mean
    low, high = wilson_interval(np.array(errors.total), trials.count)
    return float(low), float(high)


def error_series(curve: Curve[Any], x: Floats, points: Sequence[ErrorPoint]) -> Series:
    """Return the error rates of a curve's `points` against `x`, with their intervals."""
    rates = 100 * column_of(points, "error_rate")
    band = 100 * column_of(points, "low"), 100 * column_of(points, "high")
    return Series(curve.as_measured.label, x, rates, curve.color, markers=True, band=band)


def limit_series(x: Floats, points: Sequence[ErrorPoint]) -> Series:
    """Return the error rates of the nearest pattern, on the cues of these `points`, against `x`."""
    return Series("limit: nearest pattern", x, 100 * column_of(points, "limit"), line="dashed")


def error_range(points: Sequence[ErrorPoint]) -> tuple[float, float]:
    """Return a y axis, in per cent, that holds all the `points` and is at least 10 % high.

    On a lower one, the intervals of points with no errors would look like errors.
    """
    highest = max(max(point.high, point.limit) for point in points)
    return 0, 100 * max(highest, 0.1)


def certainty_words(result: Curves[Any]) -> str:
    """Return the words that say whether the error rates of a `result` are exact or estimates."""
    if any(point.low != point.high for point in result.points):
        return "bands are 95 % intervals"
    if any_random_order(result.models):
        return f"every cue tried, in the update orders of seed {result.models[0].recall.seed}"
    return "every cue tried"


def _count_errors(
    models: Sequence[Model],
    memories: Sequence[Memory],
    trials: Trials,
    occlusion: Occlusion | None,
    progress: Progress,
    stream: int,
) -> tuple[list[GroupedTrials], float]:
    """Each memory's errors on these trials, and the expected errors of the nearest pattern."""
    vectors = memories[0].vectors
    patterns = vectors.astype(np.int16)
    copies = np.count_nonzero(vectors @ vectors.T == trials.size, axis=1)
    errors = [GroupedTrials()] * len(memories)
    nearest_errors = 0.0
    done = 0
    for sources, masks in trials:
        report = part_of(progress, done / trials.count, 0)
        clean = patterns.take(sources, axis=0)
        cues = _damaged(clean, masks, occlusion)
        for index, (model, memory) in enumerate(zip(models, memories, strict=True)):
            targets = memory.targets[sources] if model.memory.sequence else clean
            groups = [(slice(None), model.recall)]
            if trials.many_orders:
                groups = list(order_groups(model.recall, done, len(sources), trials.count))
            for group, recall in groups:
                hidden = None if cues.hidden is None else cues.hidden[group]
                ended = memory.recall(
                    cues.cells[group], recall, hidden, stream=stream + done, progress=report
                )
                is_wrong = (ended.states != targets[group]).any(axis=1)
                errors[index] = errors[index].with_group(int(is_wrong.sum()), len(is_wrong))
        nearest_errors += _nearest_errors(cues.seen, sources, vectors, copies)
        done += len(sources)
    return errors, nearest_errors


def _damaged(clean: Cells, masks: Mask, occlusion: Occlusion | None) -> _Cues:
    if occlusion is None:
        flipped = from_dark((clean > 0) ^ masks)
        return _Cues(flipped, hidden=None, seen=flipped)
    covered = from_dark((clean > 0) & ~masks)
    return _Cues(covered, hidden=masks if occlusion.unknown else None, seen=clean * ~masks)


def _nearest_errors(cues: Cells, sources: Indices, vectors: Floats, copies: Indices) -> float:
    """The expected errors when the nearest pattern is chosen, with ties at random.

    copies: how often each pattern is stored, since any copy of the source is a right answer.
    """
    overlaps = vectors @ cues.astype(np.float32).T
    is_nearest = overlaps == overlaps.max(axis=0)
    source_is_nearest = is_nearest[sources, np.arange(len(cues))]
    chances_right = source_is_nearest * copies[sources] / is_nearest.sum(axis=0)
    return float(len(cues) - chances_right.sum())
