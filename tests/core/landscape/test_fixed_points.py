import itertools
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from hebbpad.core import Memory, builtin_set, random_set
from hebbpad.core.experiments import fixed_points
from hebbpad.core.rules import RULES

TEXTBOOK, DIGITS, LETTERS = (builtin_set(name).grids for name in ("textbook", "digits", "letters"))
TIES = ["plus", "minus", "keep"]
SEEDS, SIZES = st.integers(0, 2**32), st.integers(1, 11)


def every_state(size):
    return np.array(list(itertools.product([-1, 1], repeat=size)), np.int16)


def as_set(states):
    return set(map(tuple, states.tolist()))


def check_against_enumeration(memory):
    states = every_state(memory.size)
    expected, found = states[memory.network.fixed(states)], fixed_points(memory)
    assert (found.count, found.exact) == (len(expected), True)
    assert as_set(found.states) == as_set(expected)


@pytest.mark.parametrize(
    ("patterns", "rule", "counts"),
    [
        (TEXTBOOK, "hebb", [15, 12]),
        (TEXTBOOK, "pseudoinverse", [14, 14]),
        (DIGITS, "hebb", [276, 6]),
        (DIGITS, "pseudoinverse", [212_202, 536]),
    ],
)
def test_the_counts_among_all_states_of_6x5(patterns, rule, counts):
    for zero_diagonal, count in enumerate(counts):
        memory = Memory(patterns, rule, bool(zero_diagonal))
        found = fixed_points(memory)
        assert (found.count, found.exact, len(found.states)) == (count, True, min(count, 4096))
        assert (memory.recall(found.states).states == found.states).all()
        assert_allclose(found.energies, memory.energy(found.states))
        assert (np.diff(found.energies) >= 0).all()


@pytest.mark.parametrize("ties", TIES)
@given(SEEDS, SIZES, st.booleans())
def test_whole_weights_agree_with_the_definition(ties, seed, size, biased):
    rng = np.random.default_rng(seed)
    weights, bias = rng.integers(-2, 3, (size, size)), rng.integers(-2, 3, size) * biased
    states = every_state(size)
    net = states @ weights.T + bias
    at_a_tie = {"plus": 1, "minus": -1, "keep": states}[ties]
    expected = states[(np.where(net == 0, at_a_tie, np.sign(net)) == states).all(axis=1)]
    # In tenths the same ties are there, but no sum is exact.
    for scale in (1, 0.1):
        found = fixed_points(Memory.from_weights(scale * weights, bias=scale * bias, ties=ties))
        assert (found.count, as_set(found.states)) == (len(expected), as_set(expected))


@pytest.mark.parametrize("ties", TIES)
@pytest.mark.parametrize("rule", [name for name in RULES if name != "robust"])
@settings(max_examples=20)
@given(SEEDS, st.integers(2, 11), st.integers(0, 6), st.booleans(), st.sampled_from([0, 0.4]))
def test_each_rule_agrees_with_enumeration(rule, ties, seed, size, count, hollow, pruned):
    patterns = np.random.default_rng(seed).choice([-1, 1], (count, size))
    options = {"zero_diagonal": hollow, "pruned": pruned, "divide_by_n": bool(seed % 2)}
    options = options if RULES[rule].has_matrix else {}
    check_against_enumeration(Memory(patterns, rule, ties=ties, allow_divergence=True, **options))


@pytest.mark.parametrize("ties", TIES)
@pytest.mark.parametrize(
    ("rule", "options"),
    [
        ("decay", {"decay": 0.99999}),
        ("decay", {"decay": 1 - 1e-11}),
        ("decay", {"decay": 1, "rate": 0.3}),
        ("hebb", {"rate": 1e-30, "sequence": True}),
        ("covariance", {"activity": 0.5, "threshold": 0}),
        ("delta", {"rate": 1e20, "allow_divergence": True}),
        ("unsupervised", {"rate": 10, "epochs": 900, "allow_divergence": True}),
        ("robust", {}),
    ],
)
def test_extreme_weights_agree_with_enumeration(rule, options, ties, brief_training):
    patterns = np.random.default_rng(3).choice([-1, 1], (5, 12))
    check_against_enumeration(Memory(patterns, rule, ties=ties, **options))


@pytest.mark.parametrize("ties", TIES)
def test_the_lowest_of_many_are_kept(ties):
    rng = np.random.default_rng(1)
    weights = rng.normal(size=(16, 16)) + 5 * np.eye(16)
    memory = Memory.from_weights(weights, bias=rng.normal(size=16), ties=ties)
    states = every_state(16)
    energies = np.sort(memory.energy(states[memory.network.fixed(states)]))
    found = fixed_points(memory, most=50)
    assert found.count == len(energies) > 5000
    assert_allclose(found.energies, energies[:50])


def test_the_lowest_are_kept_across_blocks():
    memory = Memory(DIGITS, "storkey")
    assert_allclose(fixed_points(memory, most=40).energies, fixed_points(memory).energies[:40])


def test_hundreds_of_millions_cost_little_memory():
    memory = Memory(LETTERS, "pseudoinverse")
    tracemalloc.start()
    found = fixed_points(memory)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found.count > 700_000_000 and peak < 80e6


def test_one_pattern_under_keep_leaves_every_state_that_it_does_not_overlap():
    assert fixed_points(Memory(TEXTBOOK[:1], ties="keep")).count == 2 + 155_117_520


@pytest.mark.parametrize(("ties", "count"), [("plus", 1), ("keep", 2**30)])
def test_nothing_stored(ties, count):
    assert fixed_points(Memory(TEXTBOOK[:0], ties=ties)).count == count


@pytest.mark.parametrize(
    ("patterns", "rule"), [(random_set(3, (8, 8)).grids, "hebb"), (DIGITS, "dense")]
)
def test_a_sample_says_that_it_is_one(patterns, rule):
    memory = Memory(patterns, rule)
    found = fixed_points(memory)
    assert not found.exact and found.count == len(found.states)
    assert (memory.recall(found.states).states == found.states).all()
    assert {each.tobytes() for each in patterns} <= {each.tobytes() for each in found.states}


def test_it_can_be_cancelled_and_its_result_cannot_be_changed():
    def cancel(share):
        if share > 0.1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fixed_points(Memory(DIGITS), progress=cancel)
    with pytest.raises(ValueError, match="read-only"):
        fixed_points(Memory([[1, -1]])).states[0] = 1
    with pytest.raises(ValueError, match="takes a Memory"):
        fixed_points(DIGITS)


def test_rounding_decides_no_tie_under_covariance_with_a_given_threshold():
    dark = np.array([[0, 1, 0, 0, 0, 1, 1, 1, 1], [1, 1, 1, 1, 0, 0, 0, 0, 1]])
    # With ρ = 10/18, 18 (z − ρ) is whole, so these net inputs are exact.
    centred = 18 * dark - 10
    states = np.array(list(itertools.product([0, 1], repeat=9)))
    exact = ((states @ centred.T @ centred >= 0) == states).all(axis=1).sum()
    found = fixed_points(Memory(dark.reshape(2, 3, 3), "covariance", threshold=0))
    assert (found.count, found.exact, exact) == (7, True, 7)
