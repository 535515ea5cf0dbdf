import itertools
from fractions import Fraction

import numpy as np
import pytest
import slow
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from hebbpad.core import Memory, builtin_set, flip, random_set
from hebbpad.core.base.grids import to_vectors
from hebbpad.core.memory.network import Network
from hebbpad.core.memory.spec import RecallSpec, TieConvention, UpdateOrder

TEXTBOOK, DIGITS = builtin_set("textbook").grids, builtin_set("digits").grids


def pair_for(kind, grids, ties, rng):
    """A memory, and its net input as the equation has it."""
    patterns, size = to_vectors(grids), grids[0].size
    if kind == "covariance":
        memory = Memory(grids, kind, True, ties=ties, activity=0.25, threshold=0.125)
        return memory, slow.covariance(patterns, Fraction(1, 4), Fraction(1, 8), True)
    if kind == "perceptron":
        return Memory(grids, kind, ties=ties, epochs=3), slow.perceptron(patterns, patterns, 3)
    if kind.startswith("dense"):
        return Memory(grids, "dense", ties=ties, degree=int(kind[5:])), slow.dense(
            patterns, int(kind[5:])
        )
    if kind.startswith("attention"):
        return Memory(grids, "attention", ties=ties, beta=float(kind[9:])), slow.attention(
            patterns, float(kind[9:])
        )
    if kind == "sequence":
        return Memory(grids, "hebb", True, ties=ties, sequence=True), slow.hebb(
            patterns, np.roll(patterns, -1, 0)
        ) * (1 - np.eye(size, dtype=int))
    weights, bias = rng.integers(-2, 3, (size, size)), rng.integers(-2, 3, size)
    memory = Memory.from_weights(weights / 10, grids, bias / 10, order="column", ties=ties)
    return memory, lambda state, cell: weights[cell] @ state + bias[cell]


@pytest.mark.parametrize(
    "kind",
    [
        "covariance",
        "perceptron",
        "dense2",
        "dense3",
        "dense40",
        "attention0.1",
        "attention400",
        "sequence",
        "own",
    ],
)
@given(
    shape=st.sampled_from([(1, 2), (2, 2), (2, 3), (3, 3)]),
    count=st.integers(1, 6),
    how=st.sampled_from(
        [("step", "shuffled"), ("sync", "shuffled"), *(("async", order) for order in UpdateOrder)]
    ),
    ties=st.sampled_from(TieConvention),
    seed=st.integers(0, 1000),
)
def test_every_network_agrees_with_its_equation_in_every_mode_and_order(
    kind, shape, count, how, ties, seed
):
    rng, (mode, order) = np.random.default_rng(seed), how
    memory, net = pair_for(kind, rng.choice([-1, 1], (count, *shape)), ties, rng)
    cues = rng.choice([-1, 1], (4, *shape))
    hidden = rng.random(cues.shape) < 0.15
    plain, traced = (
        memory.recall(cues, RecallSpec(mode, seed, 8, order), hidden, trace=trace)
        for trace in (False, True)
    )
    assert_array_equal(plain.states, traced.states)
    for cue, state, stop, trace in zip(
        to_vectors(cues * ~hidden), to_vectors(plain.states), plain.stop, traced.trace, strict=True
    ):
        found = state.tolist(), stop, trace.ties_at(trace.updates).tolist()
        assert found == slow.recall(net, cue, mode, ties, seed, 8, order=order, shape=shape)
        total = memory.network.explain(cue.astype(np.int16), 1)
        parts = total.terms.sum() + total.diagonal + total.bias
        assert parts == pytest.approx(total.net, abs=1e-9 * (1 + np.abs(total.terms).sum()))


@pytest.mark.parametrize("rule", ["hebb", "covariance", "dense", "attention"])
@pytest.mark.parametrize("order", ["shuffled", "draws"])
def test_fast_noisy_sweeps_equal_the_plain_one_across_blocks(rule, order):
    rng, memory = np.random.default_rng(1), Memory(random_set(9, (10, 15)), rule)
    states = flip(memory.vectors, 50, seed=0, each="row")
    turns, noise = (
        np.array(slow.sweep_order(order, (10, 15), rng)),
        rng.normal(size=(150, 9)) * memory.signal / 3,
    )
    network = memory.network
    assert_array_equal(
        network.sweep(states, turns, noise), Network.sweep(network, states, turns, noise)
    )


@pytest.mark.parametrize("rule", ["hebb", "covariance", "dense"])
def test_noisy_states_follow_the_boltzmann_distribution(rule):
    patterns = [[1, 1, -1, 1, -1, -1], [1, -1, -1, -1, -1, 1]]
    memory = Memory(
        patterns, rule, **({"degree": 3} if rule == "dense" else {"zero_diagonal": True})
    )
    states, temperature = np.array(list(itertools.product([-1, 1], repeat=6))), 1.5 * memory.signal
    chances = np.exp(-memory.energy(states) / temperature)
    ends = memory.recall(
        np.ones((40_000, 6)), "async", seed=0, temperature=temperature, limit=12
    ).states
    counts = np.bincount((ends > 0) @ 2 ** np.arange(5, -1, -1), minlength=64)
    assert counts / 40_000 == pytest.approx(chances / chances.sum(), abs=0.005)


@pytest.mark.parametrize(
    ("count", "size", "temperature", "mean"),
    [
        (1, 2000, 0.5, 0.9575),
        (1, 2000, 0.8, 0.7104),
        (1, 2000, 1.3, 0),
        (7, 200, 0.5, 0.9),
        (45, 200, 0.5, 0.1),
    ],
)
def test_the_mean_overlap_follows_the_theory(count, size, temperature, mean):
    patterns = np.random.default_rng(0).choice([-1, 1], (count, size))
    memory = Memory(patterns, zero_diagonal=True, divide_by_n=True)
    result = memory.recall(patterns, "async", seed=0, temperature=temperature, limit=200)
    assert np.diag(result.mean_overlaps).mean() == pytest.approx(
        mean, abs=0.015 if count == 1 else 0.12
    )
    assert set(result.stop) == {"limit"} and set(result.sweeps) == {200}
    assert memory.signal == pytest.approx(1, abs=0.1)


def test_every_cue_gets_its_own_noise_and_a_seed_repeats_it():
    def ends(**more):
        return (
            Memory(random_set(1, (16, 16)))
            .recall(np.ones((1500, 256)), "sync", seed=0, temperature=1e4, limit=1, **more)
            .states
        )

    assert len(np.unique(np.vstack([ends(), ends(stream=1)]), axis=0)) == 3000
    assert_array_equal(ends(), ends())


def test_dividing_by_n_divides_the_bias_too():
    own = Memory.from_weights([[0, 4], [4, 0]], bias=[-3, 6], divide_by_n=True)
    assert (own.weights.tolist(), own.bias.tolist()) == ([[0, 2], [2, 0]], [-1.5, 3])
    assert own.recall([1, 1]).states.tolist() == [1, 1]
    whole, divided = (Memory(DIGITS, "covariance", divide_by_n=each) for each in (False, True))
    assert divided.energy(DIGITS) == pytest.approx(whole.energy(DIGITS) / 30)


@pytest.mark.parametrize("rule", ["dense3", "attention1"])
def test_the_net_inputs_of_a_vote_in_every_state_with_unknown_cells(rule):
    grids = np.array([[[1, 1, -1, 1]], [[1, -1, -1, -1]], [[-1, 1, 1, 1]]])
    memory, net = pair_for(rule, grids, "plus", None)
    states = np.array(list(itertools.product([-1, 0, 1], repeat=4)), np.int16)
    expected = np.array([[float(net(state, cell)) for cell in range(4)] for state in states])
    assert memory.network.net_inputs(states) == pytest.approx(expected)
    assert_array_equal(memory.network.step(states), expected >= 0)
    explained = [memory.network.explain(state, 2).net for state in states]
    assert explained == pytest.approx(expected[:, 2])
    swept = [slow.recall(net, state, "async", limit=1, order="columns")[0] for state in states]
    assert memory.network.sweep(states, np.arange(4)).tolist() == swept


def test_the_energy_of_the_textbook_digits():
    memory = Memory(TEXTBOOK)
    assert memory.energy(TEXTBOOK).tolist() == [-452, -482, -484]
    assert Memory.from_weights(memory.weights, bias=np.ones(30)).energy(np.ones(30)) == -148 - 30


@pytest.mark.parametrize(
    ("patterns", "rule", "count"),
    [(TEXTBOOK, "hebb", 3), (DIGITS, "hebb", 4), (DIGITS, "pseudoinverse", 10)],
)
def test_a_sequence_leads_to_each_successor(patterns, rule, count):
    memory = Memory(patterns, rule, sequence=True)
    reached = (memory.recall(patterns).states == np.roll(patterns, -1, 0)).all(axis=(1, 2))
    assert reached.sum() == memory.correct.sum() == count


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (
            lambda: Memory(TEXTBOOK, "dense", zero_diagonal=True),
            "no weight matrix, so “zero_diagonal”",
        ),
        (lambda: Memory(TEXTBOOK, "attention").pruned(0.5), "no weight matrix"),
        (lambda: Memory(TEXTBOOK, "attention").weights, "keeps the patterns"),
        (lambda: Memory(TEXTBOOK, "storkey", sequence=True), "only with itself"),
        (lambda: Memory(TEXTBOOK).recall(TEXTBOOK, "sync", order="rows"), "only the mode async"),
        (lambda: Memory(TEXTBOOK).recall(TEXTBOOK, temperature=-1), "temperature must be"),
        (
            lambda: Memory(TEXTBOOK).recall(
                TEXTBOOK, "sync", seed=0, temperature=1, limit=10**9, trace=True
            ),
            "lower the limit",
        ),
        (lambda: Memory.from_weights(np.ones((2, 3))), "square"),
        (lambda: Memory.from_weights(np.eye(4), TEXTBOOK), "for 4 cells, but the patterns have 30"),
        (lambda: Memory.from_weights(np.eye(2), bias=[1]), "bias has 1"),
        (lambda: Memory.from_weights([[np.nan]]), "finite"),
    ],
)
def test_a_setting_that_makes_no_sense_is_named(make, message):
    with pytest.raises(ValueError, match=message):
        make()


def test_pruning_cuts_a_seeded_share_both_ways_and_leaves_the_diagonal():
    whole = Memory(TEXTBOOK, "delta", epochs=1, divide_by_n=True)
    whole = Memory.from_weights(whole.weights + 9, TEXTBOOK)
    some, more, other = (whole.pruned(*how).weights for how in ((0.2, 0), (0.6, 0), (0.2, 1)))
    cut = some == 0
    assert (cut.sum(), cut.trace(), (more == 0).sum()) == (2 * 87, 0, 2 * 261)
    assert_array_equal(cut, cut.T)
    assert_array_equal(some[~cut], whole.weights[~cut])
    assert not more[cut].any() and other[cut].any()
    assert not whole.pruned(0.2).pruned(0.2, seed=1).weights[cut].any()
