"""Rounding must never decide a cell: every state is compared with exact fractions."""

import itertools
from fractions import Fraction

import numpy as np
import pytest
import slow
from numpy.testing import assert_array_equal

from hebbpad.core import Memory
from hebbpad.core.base.grids import from_art
from hebbpad.core.experiments import fixed_points
from hebbpad.core.memory.own_weights import OwnWeights, Symmetrise

SYMMETRISED = OwnWeights(changes=(Symmetrise(),))


def small_sets(count):
    rng = np.random.default_rng(0)
    return [rng.choice([-1, 1], (rng.integers(2, 6), rng.integers(2, 5))) for _ in range(count)]


def assert_exact(memory, weights, bias):
    assert_array_equal(memory.weights == 0, weights == 0)
    assert_array_equal(memory.bias == 0, bias == 0)
    states = np.array(list(itertools.product([-1, 1], repeat=memory.size)), np.int16)
    nets = states.astype(object) @ weights.T + bias
    assert_array_equal(np.sign(memory.network.net_inputs(states)), np.sign(nets))
    ends = memory.recall(states, "async", seed=0, limit=1).states
    ties = memory.spec.ties
    expected = [slow.recall(weights, cue, "async", ties, limit=1, bias=bias)[0] for cue in states]
    assert ends.tolist() == expected


def test_the_covariance_rule_with_a_threshold_of_zero_has_seven_fixed_points():
    grids = from_art([".#./..#/###", "###/#../..#"], (3, 3))
    assert fixed_points(Memory(grids, "covariance", threshold=0)).count == 7


@pytest.mark.parametrize("zero_diagonal", [False, True])
def test_the_covariance_rule_with_a_given_threshold(zero_diagonal):
    for patterns in small_sets(120):
        centred = slow.exact(patterns > 0) - Fraction(int((patterns > 0).sum()), patterns.size)
        weights = centred.T @ centred / 2
        if zero_diagonal:
            np.fill_diagonal(weights, 0)
        memory = Memory(patterns, "covariance", zero_diagonal, threshold=0)
        assert_exact(memory, weights, weights.sum(axis=1))


@pytest.mark.parametrize("rule", ["pseudoinverse", "delta"])
def test_symmetrised_sequences_whose_weights_cancel(rule):
    for patterns in small_sets(200):
        targets, size = np.roll(patterns, -1, axis=0), patterns.shape[1]
        if rule == "delta":
            weights, parameters = slow.delta(patterns, targets, Fraction(1, size), 1), {"epochs": 1}
        else:
            weights, parameters = slow.pseudoinverse(patterns, targets), {}
        np.fill_diagonal(weights, Fraction(0))
        memory = Memory(
            patterns, rule, True, sequence=True, ties="minus", own=SYMMETRISED, **parameters
        )
        assert_exact(memory, (weights + weights.T) / 2, np.zeros(size, int))


def test_symmetrising_keeps_tiny_weights_beside_large_ones():
    own = OwnWeights.given([[1e9, 3e-20], [1e-20, 1]]).but(changes=(Symmetrise(),))
    assert Memory([[1, 1]], own=own).weights[0, 1] == pytest.approx(2e-20, rel=1e-9, abs=0)


def test_a_sequence_that_contradicts_itself_has_no_weights():
    """A pattern and its inverse lead to the same one, and that leads to both."""
    pattern, white = np.array([-1, 1, -1, -1]), -np.ones(4)
    memory = Memory([pattern, white, -pattern, white], "pseudoinverse", sequence=True)
    assert not memory.weights.any()


def test_weights_that_cancel_under_the_rules_that_learn_from_their_output():
    patterns = from_art([".....#", "#..##.", "#....#", ".##..."], (1, 6))[:, 0]
    weights = slow.delta(patterns, np.roll(patterns, -1, axis=0), Fraction(1, 6), 1)
    assert_exact(Memory(patterns, "delta", sequence=True, epochs=1), weights, np.zeros(6, int))
    patterns = from_art([".#...#", "#.#..#", "#.####", "##.#.#"], (1, 6))[:, 0]
    weights = slow.unsupervised(patterns, Fraction(1, 5), 1)
    assert_exact(Memory(patterns, "unsupervised", rate=0.2), weights, np.zeros(6, int))


def test_an_energy_in_which_only_the_bias_cancels_is_zero():
    patterns = np.array([[1, -1, -1], [1, -1, 1], [-1, -1, -1]])
    memory = Memory(patterns, "covariance", True, threshold=0)
    centred = slow.exact(patterns > 0) - Fraction(1, 3)
    weights = centred.T @ centred / 2 * (1 - np.eye(3, dtype=int))
    states = np.array(list(itertools.product([-1, 1], repeat=3)))
    exact = [-state @ weights @ state / 2 - state @ weights.sum(axis=1) for state in states]
    assert (memory.energy(states) == 0).tolist() == [energy == 0 for energy in exact]
