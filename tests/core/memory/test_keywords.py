"""Every keyword has its effect, or is refused."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from hebbpad.core import Memory, builtin_set, flip
from hebbpad.core.memory.own_weights import OwnWeights
from hebbpad.core.memory.spec import ComparedRule, MemorySpec, RecallSpec
from hebbpad.core.plasticity import train

DIGITS = builtin_set("textbook").grids
MEMORY = Memory(DIGITS)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Memory(DIGITS, "decay", tied=True, rate=2), "“tied” is on, so “rate”"),
        (lambda: Memory(DIGITS, "unsupervised", seed=2), "start is not random, so “seed”"),
        (lambda: Memory(DIGITS, prune_seed=2), "no links are pruned"),
        (lambda: Memory(DIGITS, threshold=50), "hebb does not take threshold"),
        (lambda: Memory.from_weights(np.eye(2), rate=2), "nothing is learned, so “rate”"),
        (lambda: Memory.from_weights(np.eye(2), rule="delta"), "nothing is learned, so “rule”"),
        (lambda: Memory.from_weights(np.eye(2), presented=1), "so “presented”"),
        (lambda: MEMORY.recall(DIGITS, limit=5), "one step, so “limit”"),
        (lambda: MEMORY.recall(DIGITS, "async", seed=0, stream=1), "so “stream”"),
        (lambda: MEMORY.altered("delta"), "takes a MemorySpec"),
        (lambda: flip(DIGITS, 1, seed=0, each="row"), "does not fit"),
        (lambda: flip(DIGITS, 1, seed=0, each="cell"), "choose from grid, row"),
        (lambda: ComparedRule.parse("hebb:sync:async"), "more than one mode"),
        (lambda: train([[1.0]], start=[1.0], seed=1), "so “seed”"),
        (lambda: train(np.eye(2), start=[1, 0], averaged=True, seed=1), "so “seed”"),
        (lambda: train(np.eye(2), steps=5, rate_changes={6: 0.1}), "ends after 5 steps"),
        (lambda: train(np.eye(2), rate=0.2, rate_changes={0: 0.1}), "so “rate”"),
    ],
)
def test_a_keyword_that_would_do_nothing_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_the_same_keywords_work_where_they_apply():
    def differ(make):
        return not np.array_equal(make(1), make(2))

    assert differ(lambda seed: Memory(DIGITS, "unsupervised", start="random", seed=seed).weights)
    assert differ(lambda seed: Memory(DIGITS, pruned=0.5, prune_seed=seed).weights)
    assert differ(lambda seed: MEMORY.recall(DIGITS, seed=seed, temperature=50).states)
    assert differ(lambda seed: train(np.eye(2), start=[1, 2], steps=9, seed=seed).weights)


def test_a_whole_spec_may_keep_settings_that_do_not_apply_just_now():
    tied = Memory(DIGITS, MemorySpec("decay", {"tied": True, "rate": 2, "decay": 0.5}))
    assert tied.strengths.tolist() == [0.125, 0.25, 0.5]
    spec = RecallSpec("step", seed=3, limit=5, order="rows")
    assert_array_equal(MEMORY.recall(DIGITS, spec, stream=2).states, DIGITS)


@pytest.mark.parametrize(
    "changes",
    [
        {"rule": "pseudoinverse"},
        {"rule": "dense"},
        {"rate": 2},
        {"zero_diagonal": True},
        {"sequence": True},
        {"own": OwnWeights(random=1)},
        {"divide_by_n": True, "ties": "minus", "pruned": 0.9},
    ],
)
def test_an_altered_memory_is_the_one_that_its_spec_makes(changes):
    assert MEMORY.stable.all() and MEMORY.weights.sum() == 296
    altered, fresh = MEMORY.altered(MEMORY.spec.but(**changes)), Memory(DIGITS, **changes)
    assert (altered.rule, altered.parameters) == (fresh.rule, fresh.parameters)
    assert_array_equal(altered.energy(DIGITS), fresh.energy(DIGITS))
    assert_array_equal(altered.stable, fresh.stable)
    assert not fresh.has_matrix or np.array_equal(altered.weights, fresh.weights)


def test_what_comes_after_learning_needs_no_new_learning():
    assert MEMORY.altered(MEMORY.spec.but(ties="keep", pruned=0.5)).learned is MEMORY.learned


@pytest.mark.parametrize("mode", ["step", "sync", "async"])
def test_one_call_with_a_seed_serves_every_mode(mode):
    assert MEMORY.recall(DIGITS[0], mode, seed=3, limit=1).states.tolist() == DIGITS[0].tolist()
