"""Counts of 25 to 36 cells, where the screen comes before the sieve."""

import itertools
import math
import tracemalloc

import numpy as np
import pytest

from hebbpad.core import Memory, random_set
from hebbpad.core.experiments import fixed_points
from hebbpad.core.landscape import prefilter
from hebbpad.core.rules import RULES

TIES = ["plus", "minus", "keep"]


@pytest.fixture
def small_screen(monkeypatch):
    """With few cells in the low and middle parts, the screen works on 12 cells as it does on 36."""
    monkeypatch.setattr(prefilter, "_MIDDLE_CELLS", 3)
    monkeypatch.setattr(prefilter, "_SAMPLED_HIGHS", 32)


def every_state(size):
    return np.array(list(itertools.product([-1, 1], repeat=size)), np.int16)


def fixed_by_definition(weights, bias, ties):
    states = every_state(len(weights))
    net = states @ weights.T + bias
    at_a_tie = {"plus": 1, "minus": -1, "keep": states}[ties]
    return states[(np.where(net == 0, at_a_tie, np.sign(net)) == states).all(axis=1)]


@pytest.mark.parametrize("ties", TIES)
@pytest.mark.parametrize("rule", [name for name in RULES if RULES[name].has_matrix])
def test_the_screen_loses_no_fixed_point_of_any_rule(small_screen, brief_training, rule, ties):
    states = every_state(12)
    for zero_diagonal in (None, True):
        memory = Memory(random_set(4, (3, 4)), rule, zero_diagonal, ties=ties)
        assert fixed_points(memory).count == memory.network.fixed(states).sum()


@pytest.mark.parametrize(
    ("size", "ties", "scale", "biased"),
    [(36, "plus", 1, False), (30, "minus", 0.1, True), (27, "keep", 1e-9, False)],
)
def test_three_unlinked_groups_have_the_product_of_their_counts(size, ties, scale, biased):
    rng = np.random.default_rng(4)
    weights = np.zeros((size, size), int)
    bias = rng.integers(-2, 3, size) * biased
    counts = []
    for cells in rng.permutation(size).reshape(3, -1):
        patterns = rng.choice([-1, 1], (4, len(cells)))
        within = patterns.T @ patterns - 4 * np.eye(len(cells), dtype=int)
        weights[np.ix_(cells, cells)] = within
        counts.append(len(fixed_by_definition(within, bias[cells], ties)))
    memory = Memory.from_weights(scale * weights, bias=scale * bias, ties=ties)
    tracemalloc.start()
    found = fixed_points(memory)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert min(counts) > 1 and (found.count, found.exact) == (math.prod(counts), True)
    assert peak < 120e6


@pytest.mark.parametrize("stop_at", [0.01, 0.51])
def test_the_screen_and_the_sieve_can_be_cancelled(stop_at):
    shares = []

    def cancel(share):
        shares.append(share)
        if share > stop_at:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fixed_points(Memory(random_set(10, (4, 8))), progress=cancel)
    assert shares[-1] < stop_at + 0.02


def test_beyond_30_cells_trials_ask_for_a_sample():
    found = fixed_points(Memory(random_set(3, (7, 5))), trials=100)
    assert not found.exact and found.count >= 6


@pytest.mark.parametrize("biased", [False, True])
def test_the_screen_keeps_a_fixed_point_that_only_just_holds(small_screen, biased):
    rng = np.random.default_rng(0)
    for state in rng.choice([-1, 1], (20, 12)):
        weights = rng.normal(size=(12, 12))
        bias = rng.normal(size=12) * biased
        # These self-links leave every cell of the state a net input far below one level.
        weights += np.diag(1e-6 - state * (weights @ state + bias))
        found = fixed_points(Memory.from_weights(weights, bias=bias))
        assert state.tolist() in found.states.tolist()
        assert found.count == len(fixed_by_definition(weights, bias, "plus"))
