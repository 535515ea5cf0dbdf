import numpy as np
import pytest
import slow
from hypothesis import given
from hypothesis import strategies as st

from hebbpad.core import Memory, builtin_set
from hebbpad.core.display.text.sentences import stability_sentence, weight_sum
from hebbpad.core.memory.diagnosis import explain_cell, overlap_matrix, repeats

DIGITS = builtin_set("digits")


@given(
    patterns=slow.pattern_sets(),
    rule=st.sampled_from(["hebb", "decay", "delta", "unsupervised", "pseudoinverse", "storkey"]),
    zero_diagonal=st.booleans(),
    divide_by_n=st.booleans(),
    seed=st.integers(0, 100),
)
def test_terms_add_up_to_the_true_net_input(patterns, rule, zero_diagonal, divide_by_n, seed):
    memory = Memory(patterns, rule, zero_diagonal, divide_by_n=divide_by_n)
    state = np.random.default_rng(seed).integers(-1, 2, memory.size)
    total = explain_cell(memory, state, 1)
    assert total.by_pattern == (rule in ("hebb", "decay"))
    assert total.net == pytest.approx(memory.weights[1] @ state, abs=1e-6)
    assert total.terms.sum() + total.diagonal == pytest.approx(total.net, abs=1e-6)


def test_overlaps_of_the_textbook_digits():
    matrix = overlap_matrix(Memory(DIGITS.grids[:3])).block()
    assert matrix.tolist() == [[30, 0, -2], [0, 30, 8], [-2, 8, 30]]


def test_duplicates_and_inverses_are_found():
    vectors = Memory(DIGITS.grids).vectors
    assert repeats(np.array([vectors[0], vectors[1], -vectors[0], vectors[1]])) == {
        2: (0, -1),
        3: (1, 1),
    }


def test_an_unstable_pattern_names_its_interferers():
    base = np.array([1, 1, 1, 1, 1, 1, 1, 1])
    near = [base * [-1, 1, 1, 1, 1, 1, 1, 1], base * [-1, -1, 1, 1, 1, 1, 1, 1]]
    memory = Memory([base, [1, -1, 1, -1, 1, -1, 1, -1], *near])
    assert stability_sentence(memory, 0, "abcd") == (
        "“a” is unstable: one step changes 1 cell, mostly through crosstalk from "
        "“c” (overlap +6) and “d” (overlap +4)."
    )


def test_a_hebb_weight_is_shown_as_its_products():
    assert weight_sum(Memory(DIGITS.grids[:3]), 0, 1) == "−1 +1 −1 = −1"


def test_a_pattern_that_is_not_in_the_weights_blames_no_other():
    forgotten, early = Memory(DIGITS.grids[:3], "decay", decay=1), Memory(DIGITS.grids, presented=1)
    assert "decay has left it 0.0 %" in stability_sentence(forgotten, 0, "012")
    assert "not been presented" in stability_sentence(early, 1, DIGITS.names)


def test_the_factors_shown_multiply_to_their_terms():
    memory = Memory(DIGITS.grids[:3], "decay", decay=0.5)
    total = explain_cell(memory, memory.vectors[0], 0)
    assert total.factors.T.tolist() == [[0.25, -1, 30], [0.5, -1, 0], [1, 1, -2]]
    assert total.terms.tolist() == [-7.5, 0, -2]
