import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from hebbpad.core import Memory, builtin_set, flip, random_set
from hebbpad.core.experiments import Contender, sweep
from hebbpad.core.rules.trainable import FreeWeights, SpanWeights

DIGITS = builtin_set("digits").grids


def test_there_is_no_bias_unless_it_is_asked_for(brief_training):
    assert Memory(DIGITS[:2], "robust").learned.bias is None


def test_any_program_recalls_the_same_from_the_weights_and_the_bias(brief_training):
    memory = Memory(DIGITS, "robust", bias=True)
    for values in (memory.weights, memory.bias):
        assert values.any()
        assert_array_equal(values * 2**16, np.round(values * 2**16))
    states = cues = flip(np.tile(memory.vectors, (500, 1)), 6, seed=1, each="row")
    weights, bias = memory.weights.astype(np.float32), memory.bias.astype(np.float32)
    for _ in range(100):
        states = np.where(states.astype(np.float32) @ weights.T + bias >= 0, 1, -1)
    result = memory.recall(cues)
    settled = np.array(result.stop) == "fixed point"
    assert settled.mean() > 0.9
    assert_array_equal(states[settled], result.states[settled])


def test_with_a_bias_at_most_a_twentieth_of_the_digits_four_flip_cues_are_wrong():
    biased = Contender("robust", options={"bias": True})
    assert sweep(DIGITS, [biased], flips=[4], exact=True).points[0].error_rate <= 0.05


@pytest.mark.parametrize(
    ("count", "shape", "density"),
    [(12, (6, 5), 0.1), (60, (6, 5), 0.5), (1, (1, 2), 0.5), (150, (13, 13), 0.02)],
)
def test_stored_patterns_end_stable_under_a_bias(count, shape, density, brief_training):
    patterns = random_set(count, shape, density=density).grids
    assert Memory(patterns, "robust", bias=True).stable.all()


@pytest.mark.parametrize("bias", [False, True])
def test_a_large_grid_at_half_its_capacity_still_mends_cues(bias):
    patterns = random_set(280, (24, 24)).grids
    memory = Memory(patterns, "robust", bias=bias)
    assert_array_equal(memory.recall(flip(patterns[:20], 20, seed=0)).states, patterns[:20])


@pytest.mark.parametrize("free", [False, True])
@pytest.mark.parametrize("zero_diagonal", [False, True])
@pytest.mark.parametrize("bias", [False, True])
def test_a_trainables_slopes_and_result_are_those_of_its_net_inputs(free, zero_diagonal, bias):
    memory, rng = Memory(DIGITS, "pseudoinverse"), np.random.default_rng(0)
    if free:
        trainable = FreeWeights(memory.matrix, memory.vectors, zero_diagonal, bias)
    else:
        trainable = SpanWeights(memory.matrix, zero_diagonal, bias)
    states, errors = rng.standard_normal((2, 7, 30), np.float32)
    nudge = rng.standard_normal(trainable.values.shape, np.float32)
    before, gradient = trainable.forward(states), trainable.gradient(states, errors)
    trainable.values += nudge
    trainable.refresh()
    # The net inputs are linear in the values, so a step of any size shows the slope.
    change = np.vdot(trainable.forward(states) - before, errors)
    assert change == pytest.approx(np.vdot(gradient, nudge), rel=1e-3)
    weights, offsets = trainable.result()
    nets = states @ weights.block().T + (offsets if bias else 0)
    assert_allclose(trainable.forward(states), nets, atol=1e-3)
    assert_allclose(trainable.backward(errors), errors @ weights.block(), atol=1e-3)
    assert (np.abs(np.diag(weights.block())).max() < 1e-6) == zero_diagonal


def test_a_crowded_memory_gives_up_none_of_its_patterns():
    letters = builtin_set("letters").grids
    assert sweep(letters, ["robust"], flips=[1], trials=100).points[0].error_rate < 0.1


def test_with_no_diagonal_the_digits_rest_and_do_not_cycle():
    assert Memory(DIGITS, "robust", zero_diagonal=True).stable.all()
