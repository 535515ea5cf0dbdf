"""The sentence that answers an experiment's question. It claims only what was measured."""

from collections.abc import Callable, Sequence
from functools import singledispatch
from typing import Any, TypeVar

import numpy as np

from hebbpad.core.base.numbers import counted, percent_text
from hebbpad.core.display.text.sentences import quoted
from hebbpad.core.display.views.result import Result
from hebbpad.core.experiments.confusion import Confusion
from hebbpad.core.experiments.curves import Curve, Curves
from hebbpad.core.experiments.loading import Loading
from hebbpad.core.experiments.random_sets import cue_words
from hebbpad.core.experiments.scaling import Scaling
from hebbpad.core.experiments.sweep import Axis, Sweep
from hebbpad.core.experiments.temperature import TemperatureCurves
from hebbpad.core.experiments.varying import Varied

_Point = TypeVar("_Point")
_MOST_RULES_NAMED = 2
_FAILS = "fails on most cues "


@singledispatch
def answer_to(result: Result) -> str:
    """Return what a whole `result` shows, in a sentence or two."""
    return result.summary


def caption_of(result: Result) -> str:
    """Return the line under a result's picture, which says what was run."""
    if isinstance(result, Sweep | Varied):
        return f"{result.summary}. The limit always picks the stored pattern nearest to the cue."
    return result.summary


def _of_each_rule(
    result: Curves[_Point],
    badness: Callable[[_Point], float],
    words: Callable[[Sequence[_Point]], str],
    among: Callable[[_Point], bool] = lambda _: True,
) -> str:
    """Each rule with the `words` for those of its points that are `among` the ones that count.

    Of many rules, only the worst and the best on average are named.
    """
    kept = [curve._replace(points=tuple(filter(among, curve.points))) for curve in result.curves]
    curves = [curve for curve in kept if curve.points]
    if len(curves) <= _MOST_RULES_NAMED:
        first, *others = (f"{curve.rule_title} {words(curve.points)}" for curve in curves)
        if _FAILS in first:
            others = [claim.replace(_FAILS, "") for claim in others]
        return ", and ".join([first, *others]) + "."

    def mean_badness(curve: Curve[_Point]) -> float:
        return float(np.mean([badness(point) for point in curve.points]))

    best, *_, worst = sorted(curves, key=mean_badness)
    if mean_badness(best) == mean_badness(worst):
        return f"{best.rule_title} {words(best.points)}. On average, the other rules do as well."
    return (
        f"{worst.rule_title} {words(worst.points)}. "
        f"The best on average, {best.rule_title}, {words(best.points)}."
    )


def _start_of_tail(points: Sequence[Any], along: str, is_bad: Callable[[Any], bool]) -> Any:
    """The first point from which all are bad, by rising values of the field `along`, or None."""
    start = None
    for point in sorted(points, key=lambda point: getattr(point, along), reverse=True):
        if not is_bad(point):
            break
        start = point
    return start


def _failure_words(
    points: Sequence[Any], along: str, rate: str, place: Callable[[Any], str]
) -> str:
    """From which `place` on the field `rate` is over a half, or else how high it gets."""
    if start := _start_of_tail(points, along, lambda point: getattr(point, rate) > 0.5):
        where = f"from {place(start)} on" if len(points) > 1 else f"at {place(start)}"
        return f"{_FAILS}{where}"
    worst = max(points, key=lambda point: getattr(point, rate))
    if not getattr(worst, rate):
        last = max(points, key=lambda point: getattr(point, along))
        return f"recalls every cue tried, {'up to' if len(points) > 1 else 'at'} {place(last)}"
    return f"fails on {percent_text(getattr(worst, rate))} of the cues at worst, at {place(worst)}"


_PLACES: dict[Axis, Callable[[Any], str]] = {
    Axis.STORED: lambda point: counted(point.stored, "pattern"),
    Axis.FLIPS: lambda point: counted(point.flips, "flip"),
    Axis.OCCLUSION: lambda point: f"a cover of {point.occlusion:g} %",
}


@answer_to.register
def _of_sweep(result: Sweep) -> str:
    """Of several charts it speaks of the hardest."""
    fixed = result.spec.damage if result.across == Axis.STORED else Axis.STORED
    hardest = max(result.points, key=lambda point: getattr(point, fixed))
    rules = _of_each_rule(
        result,
        lambda point: point.error_rate,
        lambda points: _failure_words(points, result.across, "error_rate", _PLACES[result.across]),
        lambda point: getattr(point, fixed) == getattr(hardest, fixed),
    )
    return f"With {_PLACES[fixed](hardest)}, {rules}"


@answer_to.register
def _of_varied(result: Varied) -> str:
    def of_pruning(points: Sequence[Any]) -> str:
        return _failure_words(
            points, "value", "error_rate", lambda point: f"{100 * point.value:g} % of links cut"
        )

    def of_tuning(points: Sequence[Any]) -> str:
        best = min(points, key=lambda point: point.error_rate)
        fails = f"fails on {percent_text(best.error_rate)} of the cues"
        if len(points) > 1 and all(point.errors == best.errors for point in points):
            return f"{fails} at every value"
        return f"{fails} at best, with {result.setting.label} = {best.value:g}"

    words = of_pruning if result.setting.name == "pruned" else of_tuning
    rules = _of_each_rule(result, lambda point: point.error_rate, words)
    return f"With {counted(result.flips, 'flip')}, {rules}"


@answer_to.register
def _of_temperature(result: TemperatureCurves) -> str:
    along = "relative" if result.spec.relative else "temperature"

    def words(points: Sequence[Any]) -> str:
        if start := _start_of_tail(points, along, lambda point: point.overlap < 0.5):
            return f"falls below an overlap of 0.5 from T = {getattr(start, along):.3g} on"
        hottest = max(points, key=lambda point: point.temperature)
        return f"still has an overlap of {hottest.overlap:.2f} at T = {getattr(hottest, along):.3g}"

    return _of_each_rule(result, lambda point: -point.overlap, words)


@answer_to.register
def _of_loading(result: Loading) -> str:
    """Of several sizes it speaks of the largest."""
    cells = max(result.spec.cells)

    def place(point: Any) -> str:
        return f"{counted(point.stored, 'pattern')} (load {point.load:.3g})"

    rules = _of_each_rule(
        result,
        lambda point: point.lost_patterns,
        lambda points: _failure_words(points, "load", "lost_patterns", place),
        lambda point: point.cells == cells,
    )
    return f"With {cells:,} cells and {cue_words(result.spec)}, {rules}"


@answer_to.register
def _of_scaling(result: Scaling) -> str:
    cells = max(result.spec.cells)

    def words(points: Sequence[Any]) -> str:
        at_least = "at least " if points[0].at_least else ""
        return f"holds {at_least}{counted(points[0].held, 'pattern')}"

    rules = _of_each_rule(result, lambda each: -each.held, words, lambda each: each.cells == cells)
    return f"If {result.spec.recalled:g} % of the cues must come back in {cells:,} cells, {rules}"


@answer_to.register
def _of_confusion(result: Confusion) -> str:
    table = result.view()
    rows = np.arange(len(table.rows))
    mistakes = table.counts.copy()
    mistakes[rows, (rows + table.shift) % len(rows)] = 0
    opening = f"With {counted(result.flips, 'flip')},"
    if not mistakes.any():
        return f"{opening} every cue tried is recalled."
    row, column = np.unravel_index(mistakes.argmax(), mistakes.shape)
    ends = [*map(quoted, result.names), "an inverse", "a state that nobody stored"]
    right = percent_text(1 - mistakes.sum() / table.counts.sum())
    return (
        f"{opening} {right} of the cues are recalled. "
        f"No mistake is more common than {ends[row]} becoming {ends[column]}."
    )
