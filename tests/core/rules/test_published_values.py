import numpy as np
import pytest
import slow
from numpy.testing import assert_allclose, assert_array_equal

from hebbpad.core import Associator, Memory, builtin_set, random_set
from hebbpad.core.base.corruption import flip, random_masks
from hebbpad.core.base.streams import Stream
from hebbpad.core.experiments import Contender, sweep

DIGITS, LETTERS = builtin_set("digits").grids, builtin_set("letters").grids


@pytest.mark.parametrize(
    ("rule", "name", "values", "digits", "letters"),
    [
        ("dense", "degree", [2, 3, 4, 5, 6, 8], [1, 5, 6, 10, 10, 10], [1, 6, 18, 23, 25, 26]),
        ("attention", "beta", [0.05, 0.1, 0.25], [0, 8, 10], [0, 5, 26]),
    ],
)
def test_stable_patterns_without_a_matrix(rule, name, values, digits, letters):
    for patterns, counts in ((DIGITS, digits), (LETTERS, letters)):
        assert [Memory(patterns, rule, **{name: value}).stable.sum() for value in values] == counts


def test_errors_on_all_four_flip_cues_of_the_digits():
    rules = [
        *(Contender("dense", options={"degree": n}) for n in (3, 6)),
        "attention",
        "attention:async",
    ]
    points = sweep(DIGITS, rules, flips=[4], exact=True).points
    assert [point.errors for point in points[:2]] == [158_867, 45_538]
    assert [100 * point.error_rate for point in points[2:]] == pytest.approx([7.1, 5.5], abs=0.25)


def test_degree_2_recalls_as_hebb_with_a_zero_diagonal():
    cues = np.random.default_rng(0).random((500, 30)) < 0.5
    for mode in ("sync", "async"):
        ends = Memory(DIGITS, "dense", degree=2).recall(cues, mode, seed=0).states
        assert_array_equal(
            ends, Memory(DIGITS, zero_diagonal=True).recall(cues, mode, seed=0).states
        )


@pytest.mark.parametrize(
    ("rule", "parameters"), [("dense", {"degree": 64}), ("attention", {"beta": 1e6})]
)
def test_on_the_largest_grid_a_faint_pattern_decides_where_two_strong_ones_cancel(rule, parameters):
    first, faint = random_set(2, (64, 64)).grids.reshape(2, -1).copy()
    second = first.copy()
    second[:2] *= -1
    cue = np.concatenate([[first[0], first[1]], first[2:]])
    hidden = np.arange(4096) < 2
    for value in (1, -1):
        faint[:2] = value
        memory = Memory(
            [first, second, np.where(np.arange(4096) % 3 == 2, first, faint)], rule, **parameters
        )
        assert memory.recall(cue, hidden=hidden).states[:2].tolist() == [value] * 2
        assert np.isfinite(memory.energy(cue))


def test_the_perceptron_finishes_or_says_that_it_did_not():
    for patterns, epochs in ((DIGITS, 8), (LETTERS, 23)):
        memory = Memory(patterns, "perceptron")
        assert memory.stable.all() and not memory.remark
        assert memory.presentations == epochs * len(patterns)
    assert Memory(random_set(140, (10, 10)), "perceptron").stable.all()
    assert (
        Memory(LETTERS, "perceptron", epochs=3).remark
        == "The perceptron did not finish in 3 epochs."
    )


def test_the_perceptron_in_blocks_and_in_the_associator_equals_its_equation():
    patterns = np.random.default_rng(0).choice([-1, 1], (150, 90))
    assert_array_equal(
        Memory(patterns, "perceptron", epochs=4).weights, slow.perceptron(patterns, patterns, 4)
    )
    inputs, targets = np.array([[1, 2], [-1, 2], [0, -1]]), np.array([[1], [-1], [-1]])
    associator = Associator(inputs, targets, "perceptron")
    assert_array_equal(associator.weights, slow.perceptron(inputs, targets, 20, hollow=False))
    assert not associator.errors.any()
    assert_allclose(associator.signal + associator.crosstalk, associator.outputs)
    with pytest.raises(ValueError, match="all \\+1 or −1"):
        Associator(inputs, [1, 0, 0], "perceptron")


def test_covariance_holds_sparse_patterns_but_not_overlapping_ones():
    sparse = random_masks(40, 400, 40, Stream(0))
    memory = Memory(sparse, "covariance")
    assert dict(memory.parameters) == pytest.approx({"activity": 0.1, "threshold": 14.4})
    assert memory.stable.all() and not Memory(sparse[:5]).stable.any()
    assert not Memory(DIGITS, "covariance").stable.any()


def test_the_pictures_defeat_hebb_and_not_attention():
    pictures = builtin_set("pictures")
    assert pictures.shape == (32, 32) and Memory(pictures).stable.sum() <= 1
    assert_array_equal(
        Memory(pictures, "attention").recall(flip(pictures, 300, seed=0)).states, pictures.grids
    )
