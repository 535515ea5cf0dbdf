from fractions import Fraction

import numpy as np
import pytest
import slow
from hypothesis import given
from numpy.testing import assert_allclose, assert_array_equal

from hebbpad.core import RULES, DivergenceError, Memory, builtin_set, random_set

CLASSICAL = ["hebb", "decay", "delta", "unsupervised", "pseudoinverse", "storkey"]
DIGITS = builtin_set("digits").grids


@pytest.mark.parametrize("rule", CLASSICAL)
@given(patterns=slow.pattern_sets())
def test_rule_agrees_with_its_equation(rule, patterns):
    expected, parameters = slow.weights_of(rule, patterns)
    assert_allclose(Memory(patterns, rule, **parameters).weights, expected.astype(float), atol=1e-9)


@pytest.mark.parametrize(("count", "size"), [(70, 150), (150, 140)])
def test_blocked_rules_agree_with_one_presentation_at_a_time(count, size):
    patterns = np.random.default_rng(0).choice([-1.0, 1.0], (count, size))
    delta, storkey = np.zeros((2, size, size))
    for x in patterns:
        delta += np.outer(x - delta @ x, x) / size
        links = storkey - np.diag(np.diag(storkey))
        h = (links @ x)[:, None] - links * x
        storkey += (np.outer(x, x) - x[:, None] * h.T - h * x) / size
    assert_allclose(Memory(patterns, "delta", epochs=1).weights, delta, atol=1e-10)
    assert_allclose(Memory(patterns, "storkey").weights, storkey, atol=1e-10)


@pytest.mark.parametrize("count", [90, 130])
def test_many_epochs_of_delta_agree_with_one_presentation_at_a_time(count):
    patterns = np.random.default_rng(1).choice([-1.0, 1.0], (count, 100))
    weights, presented = np.zeros((100, 100)), 45 * count + 7
    for step in range(presented):
        x = patterns[step % count]
        weights += 0.002 * np.outer(x - weights @ x, x)
    memory = Memory(patterns, "delta", rate=0.002, presented=presented)
    assert_allclose(memory.weights, weights, atol=1e-10)
    assert len(memory.learned.errors) == 46


def test_storkey_matrix_of_the_epfl_course():
    weights = Memory([[1, 1, -1, -1], [1, 1, -1, 1], [-1, 1, -1, 1]], "storkey").weights
    assert weights.tolist() == [
        [1.125, 0.25, -0.25, -0.5],
        [0.25, 0.625, -1, 0.25],
        [-0.25, -1, 0.625, -0.25],
        [-0.5, 0.25, -0.25, 1.125],
    ]


def test_decay_runs_from_hebb_to_the_last_pattern_alone():
    assert_array_equal(Memory(DIGITS, "decay", decay=0).weights, Memory(DIGITS).weights)
    assert_array_equal(Memory(DIGITS, "decay", decay=1).weights, Memory(DIGITS[-1:]).weights)


def test_tied_decay_is_also_the_rate():
    tied = Memory(DIGITS, "decay", decay=0.3, tied=True)
    assert_array_equal(tied.weights, Memory(DIGITS, "decay", decay=0.3, rate=0.3).weights)


def test_a_faint_old_pattern_is_not_mistaken_for_a_tie():
    hadamard = np.array([[1]])
    for _ in range(6):
        hadamard = np.block([[hadamard, hadamard], [hadamard, -hadamard]])
    assert Memory(hadamard, "decay", decay=0.9).stable.all()


def test_delta_converges_to_the_pseudoinverse_with_a_falling_error():
    memory = Memory(DIGITS, "delta", epochs=2000)
    assert_allclose(memory.weights, Memory(DIGITS, "pseudoinverse").weights, atol=1e-9)
    assert memory.learned.errors[-1] < 1e-20 < 0.1 < memory.learned.errors[0]


def test_unsupervised_learns_nothing_from_zero_and_follows_its_seed():
    assert not Memory(DIGITS, "unsupervised", start="zero").weights.any()
    first, again, other = (
        Memory(DIGITS, "unsupervised", start="random", seed=seed, rate=0.01) for seed in (1, 1, 2)
    )
    assert_array_equal(first.weights, again.weights)
    assert not np.allclose(first.weights, other.weights)
    start = np.random.default_rng(1).normal(0, 0.01, (30, 30))
    growth = Memory(DIGITS, "unsupervised", rate=0.01).weights
    assert_allclose(first.weights, start @ growth, atol=1e-12)


@pytest.mark.parametrize(
    ("rule", "rate", "epochs"),
    [
        ("delta", 0.07, 100),
        ("delta", 0.5, 1),
        ("delta", 1e30, 5),
        ("unsupervised", 1, 1000),
        ("unsupervised", 1e30, 100_000),
    ],
)
def test_divergence_stops_finite_and_names_a_rate_that_works(rule, rate, epochs):
    with pytest.raises(DivergenceError, match=r"diverges.*Rate .* (works|keeps)") as caught:
        Memory(DIGITS, rule, rate=rate, epochs=epochs)
    stopped = Memory(DIGITS, rule, rate=rate, epochs=epochs, allow_divergence=True)
    assert np.isfinite(stopped.weights).all()
    assert np.isfinite(stopped.recall(DIGITS[0], "async", seed=0, trace=True).trace.energies).all()
    named = float(str(caught.value).partition("Rate ")[2].split()[0])
    assert Memory(DIGITS, rule, rate=named, epochs=epochs).learned.divergence is None


def test_storkey_stops_where_a_tiny_grid_is_swamped():
    patterns = [[1, -1, 1, 1]] + [[1, 1, -1, 1]] * 1999
    with pytest.raises(DivergenceError, match="too many for 4 cells"):
        Memory(patterns, "storkey")


@pytest.mark.parametrize("rule", [name for name in RULES if RULES[name].has_matrix])
def test_duplicates_inverses_and_more_patterns_than_cells(rule):
    patterns = random_set(40, (3, 3)).grids
    memory = Memory(np.concatenate([patterns, patterns[:2], -patterns[:2]]), rule)
    assert np.isfinite(memory.weights).all()
    assert memory.weights.any()


@pytest.mark.parametrize("rule", [name for name in RULES if RULES[name].has_matrix])
def test_an_empty_memory_has_zero_weights(rule):
    memory = Memory(np.zeros((0, 6, 5)), rule, zero_diagonal=True)
    assert_array_equal(memory.weights, np.zeros((30, 30)))
    assert memory.recall(DIGITS[0], "async", seed=0).outcome.kind == "spurious"


@pytest.mark.parametrize(
    ("rule", "parameters", "message"),
    [
        ("hebb", {"decay": 0.1}, "hebb does not take decay: it takes rate"),
        ("pseudoinverse", {"rate": 1}, "it has no parameters"),
        ("decay", {"decay": 1.5}, "from 0 to 1"),
        ("hebb", {"rate": float("nan")}, "rate must be a number"),
        ("hebb", {"rate": -1}, "rate must be a number"),
        ("delta", {"epochs": 2.5}, "whole number"),
        ("oja", {}, "unknown rule 'oja'"),
    ],
)
def test_a_wrong_parameter_is_named(rule, parameters, message):
    with pytest.raises(ValueError, match=message):
        Memory(DIGITS, rule, **parameters)


def test_learning_can_stop_within_an_epoch():
    vectors = Memory(DIGITS[:3]).vectors.astype(int)
    shown = vectors[[0, 1, 2, 0]]
    expected = slow.delta(shown, shown, Fraction(1, 30), 1).astype(float)
    assert_allclose(Memory(vectors, "delta", presented=4).weights, expected, atol=1e-12)
    assert_array_equal(Memory(vectors, presented=2).weights, Memory(vectors[:2]).weights)
