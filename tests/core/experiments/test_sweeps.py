import numpy as np
import pytest

from hebbpad.core import Memory, builtin_set, random_set
from hebbpad.core.experiments import Contender, pruning, sweep, temperature, tuning

TEXTBOOK, DIGITS = builtin_set("textbook"), builtin_set("digits")


def test_one_pattern_melts_as_the_mean_field_says():
    rule = Contender("hebb", "async", True, {"divide_by_n": True})
    result = temperature(
        random_set(1, (20, 20)), rule, temperatures=[0, 0.5, 0.8, 1.4], relative=False
    )
    expected = [1, 0.9575, 0.7104, 0]
    assert [each.theory for each in result.points] == pytest.approx(expected, abs=0.003)
    assert [each.overlap for each in result.points] == pytest.approx(expected, abs=0.02)
    assert all(each.low < each.overlap < each.high for each in result.points[1:])


def test_relative_temperatures_do_not_mind_the_scale_and_each_has_its_own_noise():
    rules = [Contender(options={"rate": rate}) for rate in (1, 4)]
    first, scaled, again, _ = temperature(TEXTBOOK, rules, temperatures=[0.6, 0.6]).points
    assert (scaled.overlap, scaled.temperature) == (first.overlap, 4 * first.temperature)
    assert again.overlap != first.overlap


def test_pruning_is_a_sweep_of_the_pruned_memories():
    points = pruning(TEXTBOOK, shares=[0, 0.5, 1], flips=3, seed=2).points
    for point, share in zip(points, [0, 0.5, 1], strict=True):
        rule = Contender(options={"pruned": share, "seed": 2})
        assert point.errors == sweep(TEXTBOOK, [rule], flips=[3], seed=2).points[0].errors
    assert (points[0].error_rate, points[2].error_rate) == (0, 1)


def test_the_degree_gives_the_published_counts():
    result = tuning(DIGITS, parameter="degree", values=[3, 6], flips=4, exact=True)
    assert [point.errors for point in result.points] == [158_867, 45_538]
    assert [row[0] for row in result.table().rows] == [3, 6]


def test_a_rule_without_the_parameter_is_a_level_line():
    result = tuning(DIGITS, ["attention", "hebb"], values=[0.05, 0.1, 0.25], flips=0)
    attention, hebb, _ = result.view()[0].series
    assert attention.y.tolist() == pytest.approx([100, 20, 0])
    assert hebb.y.tolist() == pytest.approx([90] * 3)


@pytest.mark.parametrize(
    "name", ["rate", "decay", "epochs", "activity", "threshold", "degree", "beta"]
)
def test_each_parameter_has_values_of_its_own(name):
    result = tuning(TEXTBOOK, parameter=name, flips=2, trials=10)
    assert len(result.points) == len(set(result.values)) >= 6


def test_a_value_that_diverges_is_left_out_and_counted():
    result = tuning(TEXTBOOK, "delta", parameter="rate", values=[0.03, 0.5], flips=2)
    assert len(result.points) == 1 and "1 point diverged" in result.summary


@pytest.mark.parametrize(
    ("run", "message"),
    [
        (lambda: tuning(TEXTBOOK, "hebb", parameter="beta"), "it belongs to attention"),
        (lambda: tuning(TEXTBOOK, parameter="degree", values=[2.5]), "whole number"),
        (lambda: tuning(TEXTBOOK, "delta", parameter="rate", values=[0.5]), "diverges"),
        (lambda: tuning(DIGITS, flips=12, exact=True), "an exact run"),
        (lambda: pruning(TEXTBOOK, "dense"), "no weight matrix"),
        (lambda: temperature(TEXTBOOK, Contender(options={"sequence": True})), "a sequence"),
        (lambda: temperature(TEXTBOOK, Contender("hebb", None, True, {"pruned": 1})), "no signal"),
    ],
)
def test_mistakes_are_named(run, message):
    with pytest.raises(ValueError, match=message):
        run()


@pytest.mark.parametrize("damage", [{"flips": [0]}, {"occlusions": [50], "side": "left"}])
def test_a_noisy_run_repeats_even_a_single_cue_and_is_never_exact(damage):
    noisy = Contender("hebb").but(temperature=20)
    (point,) = sweep(TEXTBOOK, [noisy], trials=1000, **damage).points
    assert point.cues == 3000 and point.low < point.error_rate < point.high
    if "flips" in damage:
        net = np.abs(Memory(TEXTBOOK).vectors @ Memory(TEXTBOOK).weights)
        assert point.low < 1 - (1 / (1 + np.exp(-net / 10))).prod(axis=1).mean() < point.high
    with pytest.raises(ValueError, match="no run is exact"):
        sweep(TEXTBOOK, [noisy], exact=True, **damage)


def test_a_value_that_diverged_is_owned_up_to():
    result = tuning(TEXTBOOK, "delta", parameter="rate", values=[0.01, 5], flips=2, trials=5)
    assert "1 point that diverged" in result.preface
