"""Whether a network has an energy, and what may be said of it.

−½ sᵀ W s can be worked out for any W, but it is the network's energy only where W is symmetric
(Hopfield, 1982). Otherwise a cell that follows its net input may well raise it.
"""

from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np

from hebbpad.core.base.arrays import Floats, read_only
from hebbpad.core.base.numbers import number_text
from hebbpad.core.memory.memory import Memory
from hebbpad.core.memory.network import Network
from hebbpad.core.rules.weights import Weights

NO_ENERGY = "These weights are not symmetric, so there is no energy that recall lowers."

# One asymmetric link escapes this many random states with a chance of 2⁻³¹.
_TEST_STATES = 32
_ROUNDING = 1e-9
# Every cue asks again, and the test of a large matrix takes longer than a recall.
_known_symmetry: WeakKeyDictionary[Weights, bool] = WeakKeyDictionary()


def has_energy(network: Network) -> bool:
    """Return whether the network has an energy: its matrix is symmetric, or its patterns vote."""
    weights = network.matrix
    if weights is None:
        return True
    if weights not in _known_symmetry:
        _known_symmetry[weights] = _is_symmetric(weights)
    return _known_symmetry[weights]


def energy_reading(memory: Memory, energy: float) -> str:
    """Return a state's `energy` in a few letters, or that this memory has none."""
    return f"Energy {number_text(energy)}" if has_energy(memory.network) else "No energy"


def energy_words(memory: Memory, energy: float) -> str:
    """Return the words for a state's `energy`, which claim only what is true of this memory."""
    if not has_energy(memory.network):
        return "No energy (W is not symmetric)"
    words = f"Energy {number_text(energy)}"
    # A sequence is meant to move on from each pattern, so a low energy is no merit in it.
    return words if memory.spec.sequence else f"{words} (lower is a better fit)"


@lru_cache(maxsize=1)
def _test_states(size: int) -> Floats:
    return read_only(np.random.default_rng(0).choice([-1.0, 1.0], (_TEST_STATES, size)))


def _is_symmetric(weights: Weights) -> bool:
    """Compare uᵀ W v with vᵀ W u for random states, which spares writing W out."""
    states = _test_states(weights.shape[1])
    products = weights.apply(states) @ states.T
    return bool(np.abs(products - products.T).max() <= _ROUNDING * np.abs(products).max())
