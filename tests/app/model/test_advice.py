import numpy as np
import pytest
import slow
from hypothesis import given
from hypothesis import strategies as st

from hebbpad.app.model.memory.advice import advise
from hebbpad.core import Memory, builtin_set, random_set

LETTERS = builtin_set("letters")


@pytest.mark.parametrize(
    ("memory", "words"),
    [
        (
            Memory(builtin_set("digits")),
            "as they share most of their white cells. The pseudoinverse keeps all 10.",
        ),
        (Memory(-builtin_set("digits").grids), "their dark cells"),
        (Memory(random_set(12), zero_diagonal=True), "too many for 30 cells"),
        (Memory(LETTERS.grids[[8, 14, 23]], "decay", decay=0.9), "decay has faded"),
        (
            Memory(LETTERS.grids[:2], "unsupervised", start="zero"),
            "None of 2 is stable, as every weight is 0",
        ),
        (Memory(random_set(60)), "Attention keeps all 60."),
        (
            Memory(random_set(60), sequence=True),
            "leads to its successor, as there are too many for 30 cells. Stored alone, the first",
        ),
    ],
)
def test_the_cause_and_the_remedy_are_named(memory, words):
    assert words in advise(memory, [*LETTERS.names] * 3).sentence


@given(patterns=slow.pattern_sets(), zero_diagonal=st.booleans())
def test_a_remedy_that_is_offered_works(patterns, zero_diagonal):
    memory = Memory(patterns, zero_diagonal=zero_diagonal)
    advice = advise(memory, "abcdefgh")
    assert (advice is None) == memory.stable.all()
    if advice and advice.spec:
        if advice.spec.rule == "attention":
            weights = slow.attention(patterns, advice.spec.parameters["beta"])
        else:
            weights, _ = slow.weights_of(advice.spec.rule, patterns[: advice.kept])
        if advice.spec.zero_diagonal:
            np.fill_diagonal(weights, 0)
        assert all(
            slow.recall(weights, x, "step")[0] == x.tolist() for x in patterns[: advice.kept]
        )
