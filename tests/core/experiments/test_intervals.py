"""A 95 % interval must hold the mean over many seeds about 19 times in 20."""

import numpy as np
import pytest
from scipy import stats

from hebbpad.core import builtin_set
from hebbpad.core.base.sampling import GroupedTrials, t_95
from hebbpad.core.experiments import capacity, landscape, sweep, temperature

TEXTBOOK = builtin_set("textbook")


def error_rate(seed, **keywords):
    (point,) = sweep(TEXTBOOK, "hebb:async", seed=seed, **keywords).points
    return point.error_rate, point.low, point.high


def basin(seed):
    found = landscape(TEXTBOOK.grids[:, :3, :4], "hebb:async", trials=5000, seed=seed)
    (first,) = [each for each in found.attractors if each.label == "“0”"]
    return first.share, first.low, first.high


def wrong_cells(seed):
    series = capacity(60, [0.3], trials=200, seed=seed).view()[0].series[0]
    return series.y[0], series.band[0][0], series.band[1][0]


@pytest.mark.parametrize(
    "estimate",
    [
        basin,
        lambda seed: error_rate(seed, flips=10),
        lambda seed: error_rate(seed, occlusions=67, side="bottom"),
        wrong_cells,
    ],
)
def test_an_interval_covers_the_mean_over_seeds(estimate):
    values, lows, highs = np.array([estimate(seed) for seed in range(60)]).T
    assert np.count_nonzero((lows <= values.mean()) & (values.mean() <= highs)) >= 54
    assert np.mean(highs - lows) < 12 * values.std()


def test_runs_that_all_stay_at_their_pattern_do_not_prove_that_every_run_would():
    frozen, cold = temperature(TEXTBOOK, temperatures=[0, 0.01]).points
    assert (frozen.low, frozen.overlap, frozen.high) == (1, 1, 1)
    assert (cold.low, cold.overlap, cold.high) == (0.97, 1, 1)


def test_an_exact_run_in_a_random_order_names_its_seed():
    result = sweep(TEXTBOOK, "hebb:async", flips=1, exact=True, seed=2)
    assert result.summary.endswith("every cue tried, in the update orders of seed 2")


def test_a_rule_beside_one_in_a_random_order_keeps_its_exact_rate():
    alone = sweep(TEXTBOOK, "hebb", occlusions=67, side="bottom").points[0]
    beside = sweep(TEXTBOOK, ["hebb", "hebb:async"], occlusions=67, side="bottom").points[0]
    assert beside.low == beside.high == alone.error_rate == 2 / 3


def test_one_set_of_patterns_gives_no_interval():
    result = capacity(100, [0.3], trials=30)
    assert result.view()[1].series[0].band is None
    assert result.summary.endswith("too few sets for intervals")


@pytest.mark.parametrize("freedom", [1, 2, 3, 4, 5, 9, 49, 1000])
def test_students_t(freedom):
    assert t_95(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=0.01)


def test_the_margin_of_equal_groups_is_that_of_their_means():
    totals = [3, 9, 4, 12]
    grouped = GroupedTrials()
    for total in totals:
        grouped = grouped.with_group(total, 20)
    _, high = stats.ttest_1samp(np.divide(totals, 20), 0).confidence_interval()
    assert grouped.mean + grouped.margin == pytest.approx(high, rel=1e-3)
