import numpy as np
import pytest

from hebbpad.core import Memory, builtin_set
from hebbpad.core.display.text.energy import energy_words, has_energy

DIGITS = builtin_set("digits").grids


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, True),
        ({"zero_diagonal": True, "divide_by_n": True}, True),
        ({"rule": "decay"}, True),
        ({"rule": "pseudoinverse"}, True),
        ({"rule": "storkey"}, True),
        ({"rule": "covariance"}, True),
        ({"sequence": True}, False),
        ({"rule": "delta", "epochs": 1}, False),
        ({"rule": "perceptron", "zero_diagonal": True}, False),
    ],
)
def test_only_symmetric_weights_have_an_energy(settings, expected):
    memory = Memory(DIGITS, **settings)
    assert has_energy(memory.network) == np.allclose(memory.weights, memory.weights.T) == expected


def test_one_asymmetric_link_is_noticed():
    weights = np.ones((200, 200))
    assert has_energy(Memory.from_weights(weights).network)
    weights[3, 150] += 0.001
    assert not has_energy(Memory.from_weights(weights).network)


def test_lower_is_called_better_only_where_patterns_should_stay():
    assert energy_words(Memory(DIGITS, "dense"), -82) == "Energy −82 (lower is a better fit)"
    # Two patterns that lead to each other have symmetric weights.
    assert energy_words(Memory(DIGITS[:2], sequence=True), -82) == "Energy −82"
    assert "82" not in energy_words(Memory(DIGITS, sequence=True), -82)
