import itertools
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hebbpad.core import Memory, random_set
from hebbpad.core.base.grids import to_vectors
from hebbpad.core.base.progress import silent
from hebbpad.core.experiments import Contender, landscape
from hebbpad.core.landscape.attractors import find_attractors
from hebbpad.core.memory.spec import RecallSpec

RECALLS = [
    {"mode": "sync"},
    *({"mode": "async", "order": order} for order in ("shuffled", "draws", "rows", "columns")),
]


def check_against_recalling_each_state(memory, recall):
    states = np.array(list(itertools.product([-1, 1], repeat=memory.size)))
    ended = memory.recall(states, recall)
    is_fixed = memory.network.fixed(ended.states)
    ends = Counter(map(tuple, ended.states[is_fixed].tolist()))
    cycling = ended.stops.count("cycle")
    result = find_attractors(memory, recall, "abcdefghij", 0, silent)
    fixed = [each for each in result.attractors if each.period == 1]
    assert {tuple(to_vectors(each.state).tolist()): each.basin for each in fixed} == ends
    assert (result.cycling, result.unsettled) == (cycling, len(states) - is_fixed.sum() - cycling)
    cycles = [each.basin for each in result.attractors if each.period > 1]
    assert sum(cycles) == cycling or len(cycles) == 24


@pytest.mark.parametrize("recall", RECALLS)
@settings(max_examples=30)
@given(st.integers(0, 2**31), st.sampled_from(["plus", "minus", "keep"]), st.integers(1, 7))
def test_any_weights_give_the_basins_that_recalling_each_state_does(recall, seed, ties, limit):
    rng = np.random.default_rng(seed)
    weights = rng.integers(-2, 3, (8, 8))
    bias = rng.integers(-1, 2, 8)
    memory = Memory.from_weights(weights, np.ones((1, 2, 4)), bias, order="column", ties=ties)
    check_against_recalling_each_state(memory, RecallSpec().but(seed=seed, limit=limit, **recall))


@pytest.mark.parametrize("recall", RECALLS)
@pytest.mark.parametrize("rule", ["hebb", "pseudoinverse", "covariance", "dense", "attention"])
def test_rules_give_the_basins_that_recalling_each_state_does(rule, recall):
    memory = Memory(random_set(4, (3, 4)), rule)
    check_against_recalling_each_state(memory, RecallSpec().but(seed=3, **recall))


def test_one_pattern_of_20_cells_draws_the_states_that_overlap_it():
    # Of the 2²⁰ states, C(20, 10) have no overlap, and go to the pattern, which is all dark.
    result = landscape(np.ones((1, 4, 5)))
    pattern, inverse = result.attractors
    assert (pattern.basin, inverse.basin) == (431_910 + 184_756, 431_910)
    assert pattern.low == pattern.share == pattern.high == 616_666 / 2**20
    assert pattern.share_text == "58.8 % (616,666 states)"
    assert result.sampling == "Shares are exact: all 1,048,576 states were recalled synchronously."
    assert result.table().rows[0][-1] == "exact" and "shares exact" in result.view().title


def test_under_a_random_order_shares_are_exact_only_for_the_seed():
    patterns = random_set(3, (3, 3))
    one, other = (landscape(patterns, "hebb:async", seed=seed) for seed in (1, 2))
    assert [each.basin for each in one.attractors] != [each.basin for each in other.attractors]
    assert "exact for seed 1" in one.sampling and "Another seed" in one.sampling
    assert other.table().rows[0][-1] == other.facts()["share_basis"] == "exact for seed 2"
    in_rows = landscape(patterns, Contender("hebb", "async", options={"order": "rows"}))
    assert in_rows.share_basis == "exact" and "seed" not in in_rows.sampling


@pytest.mark.parametrize(("shape", "trials"), [((2, 2), 500), ((3, 7), 0)])
def test_trials_or_a_larger_grid_give_a_sample_that_says_so(shape, trials):
    result = landscape(random_set(1, shape), trials=trials)
    assert not result.exact_shares and "random states" in result.sampling
    assert result.attractors[0].basin is None and result.table().rows[0][-1] == "sampled"
