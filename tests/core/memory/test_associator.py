import pickle
from fractions import Fraction

import numpy as np
import pytest
import slow
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose

from hebbpad.core import Associator
from hebbpad.core.memory.associator import ASSOCIATOR_RULES

FRUIT = [[1, -1, -1], [1, 1, -1]], [-1, 1]


def test_orthonormal_inputs_come_back_exactly():
    targets = [[1, -1], [1, 1]]
    associator = Associator([[0.5, -0.5, 0.5, -0.5], [0.5, 0.5, -0.5, -0.5]], targets)
    assert associator.weights.tolist() == [[1, 0, 0, -1], [0, 1, -1, 0]]
    assert associator.outputs.tolist() == targets
    assert associator.orthogonal and associator.unit_length


def test_apple_and_orange():
    hebb = Associator(*FRUIT, normalize=True)
    assert_allclose(hebb.weights, [[0, 1.1547, 0]], rtol=1e-4)
    assert_allclose(hebb.outputs.ravel(), [-2 / 3, 2 / 3])
    assert_allclose(hebb.signal.ravel(), [-1, 1])
    assert_allclose(hebb.crosstalk.ravel(), [1 / 3, -1 / 3])
    assert hebb.unit_length and not hebb.orthogonal
    exact = Associator(*FRUIT, "pseudoinverse", normalize=True)
    assert_allclose(exact.weights, [[0, 1.7321, 0]], rtol=1e-4)
    assert not exact.errors.any() and not exact.crosstalk.any()
    assert_allclose(Associator(*FRUIT, "pseudoinverse").weights, [[0, 1, 0]])


def test_one_neuron_gives_the_cosine_of_unit_vectors():
    probe = Associator([[3, 4]], [1], normalize=True).probe([5, 0])
    assert_allclose([probe.output, probe.input_cosines, probe.row_cosines], 0.6)


def test_a_probe_at_a_tie_goes_to_plus_one():
    probe = Associator([[0.1, 0.2, 0.3]], [1]).probe([-1, -1, 1], hardlims=True)
    assert (probe.net.tolist(), probe.output.tolist()) == ([0], [1])


@given(data=st.data(), sizes=st.tuples(*[st.integers(1, 5)] * 3))
def test_rules_agree_with_their_equations_and_split_into_signal_and_crosstalk(data, sizes):
    count, size, outputs = sizes
    inputs, targets = (
        data.draw(arrays(int, (count, width), elements=st.integers(-4, 4))) / 2
        for width in (size, outputs)
    )
    expected = {
        "hebb": ({"rate": 0.5}, slow.hebb(inputs, targets, Fraction(1, 2))),
        "decay": ({"decay": 0.25}, slow.hebb(inputs, targets, 1, Fraction(1, 4))),
        "delta": ({"rate": 0.05, "epochs": 3}, slow.delta(inputs, targets, Fraction(1, 20), 3)),
        "pseudoinverse": ({}, targets.T @ np.linalg.pinv(inputs.T, rtol=1e-10)),
    }
    for rule, (parameters, weights) in expected.items():
        associator = Associator(inputs, targets, rule, **parameters)
        assert_allclose(associator.weights, weights.astype(float), atol=1e-9)
        assert_allclose(associator.targets.T @ associator.keys, associator.weights, atol=1e-9)
        assert_allclose(associator.signal + associator.crosstalk, associator.outputs, atol=1e-9)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((*FRUIT, "storkey"), "cannot learn pairs"),
        (([[1, 0], [0, 0]], [1, 2], "hebb", True), "input 2 is all zeros"),
        (([[1, 0]], [1, 2]), "1 inputs but 2 targets"),
        (([[1e200]], [1]), "1e\\+30"),
    ],
)
def test_bad_pairs_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        Associator(*arguments)


@pytest.mark.parametrize("rule", ["hebb", "decay", "delta", "pseudoinverse"])
def test_the_tails_of_tuning_curves_are_numbers_like_any_other(rule):
    curves = np.exp(-((np.arange(60) - np.array([[5], [30]])) ** 2) / 2)
    associator = Associator(curves, [1, -1], rule, normalize=True)
    assert associator.outputs[1, 0] == pytest.approx(-1)
    assert associator.probe(1e-200 * curves[1]).input_cosines[1] == pytest.approx(1)


@pytest.mark.parametrize("rule", ["delta", "pseudoinverse"])
def test_inputs_that_are_all_tiny_are_learned(rule):
    assert_allclose(Associator(1e-90 * np.eye(2), [1, 2], rule).weights, [[1e90, 2e90]])


@pytest.mark.parametrize("rule", ASSOCIATOR_RULES)
def test_an_associator_and_its_probe_pickle(rule):
    associator = Associator([[1, 0], [1, 1]], [1, -1], rule)
    probe = associator.probe([1, 2])
    copy, probe_copy = pickle.loads(pickle.dumps((associator, probe)))
    assert copy.parameters == associator.parameters
    assert np.array_equal(copy.crosstalk, associator.crosstalk)
    assert copy.probe([1, 2]).net == probe_copy.net == associator.weights @ [1, 2]
    for values in (copy.weights, copy.inputs, probe_copy.net):
        assert not values.flags.writeable


def test_a_rate_that_would_do_nothing_is_refused():
    with pytest.raises(ValueError, match="tied"):
        Associator(*FRUIT, "decay", tied=True, rate=2)


def test_a_bias_separates_what_no_line_through_the_origin_can():
    pairs = [[1, 1], [2, 2]], [1, -1]
    plain = Associator(*pairs, "pseudoinverse")
    assert_allclose(plain.weights, [[-0.1, -0.1]])
    assert plain.bias.tolist() == [0] and plain.sign_errors[0, 0] == -2
    biased = Associator(*pairs, "pseudoinverse", bias=True)
    assert_allclose(biased.weights, [[-1, -1]])
    assert_allclose(biased.bias, [3])
    assert not biased.errors.any() and biased.probe([1.5, 1.5]).net.tolist() == [0]
    assert not Associator(*pairs, "perceptron", bias=True).errors.any()


@pytest.mark.parametrize("rule", ASSOCIATOR_RULES)
def test_a_bias_is_the_weight_of_a_1_that_is_added_after_normalising(rule):
    targets = [[1, -1], [-1, -1], [1, 1]]
    biased = Associator([[3, 4], [0, 2], [-5, 0]], targets, rule, normalize=True, bias=True)
    by_hand = Associator([[0.6, 0.8, 1], [0, 1, 1], [-1, 0, 1]], targets, rule)
    assert_allclose(np.column_stack([biased.weights, biased.bias]), by_hand.weights, atol=1e-12)
    assert_allclose(biased.signal + biased.crosstalk, by_hand.outputs, atol=1e-12)
    assert_allclose(biased.probe([8, -6]).net, by_hand.weights @ [0.8, -0.6, 1], atol=1e-12)


def test_a_bias_of_ones_own_is_refused():
    with pytest.raises(ValueError, match="True or False"):
        Associator(*FRUIT, bias=[0.5])
