"""The weights before learning."""

import numpy as np
from numpy.typing import ArrayLike

from hebbpad.core.base.arrays import Floats, as_finite
from hebbpad.core.base.choices import Option
from hebbpad.core.base.streams import Stream
from hebbpad.core.plasticity.formula import Formula
from hebbpad.core.plasticity.rules import PlasticityRule
from hebbpad.core.plasticity.samples import Samples

# A random start has this length, or under BCM gives responses of this size.
_LENGTH = 0.1
_RESPONSE = 0.3
# Competing synapses start nearly level, so that the inputs and not the start pick the winners.
_SHARES = 0.45, 0.55


class Start(Option):
    """The weights before learning, where they are not given as numbers.

    `RANDOM` ones are small. `UNIT` ones are random of length 1, and `HALF` ones random near ½.
    """

    RANDOM = "random"
    ZERO = "zero"
    UNIT = "unit"
    HALF = "half"


def first_weights(
    start: str | ArrayLike,
    rule: PlasticityRule | Formula,
    samples: Samples,
    outputs: int,
    seed: int,
    turned: bool = False,
) -> Floats:
    """Return the weights (outputs, N) that `start` names or gives.

    Random ones are `turned` to face the samples if that is asked for, and always under BCM.
    """
    shape = outputs, samples.size
    if not isinstance(start, str):
        given = as_finite(start, "start weights")
        if given.shape not in (shape, shape[1:]):
            raise ValueError(f"start must have shape {shape} or {shape[1:]}, not {given.shape}")
        return np.array(np.broadcast_to(given, shape))
    if Start(start) == Start.ZERO:
        return np.zeros(shape)
    stream = Stream(seed, branch=0)
    if start == Start.HALF or (start == Start.RANDOM and rule.subtractive):
        least, most = _SHARES
        return least + (most - least) * stream.uniform(shape)
    weights = stream.normal(shape)
    responses = weights @ samples.values.T
    # Under BCM a negative response only fades, so the strongest ones start out positive.
    if turned or rule.selective:
        weights *= np.where((responses**3).sum(axis=1, keepdims=True) < 0, -1, 1)
    if start == Start.RANDOM and rule.selective:
        usual_response = np.sqrt((responses**2).mean(axis=1))[:, None]
        return np.asarray(weights * _RESPONSE / usual_response)
    length = 1 if start == Start.UNIT else _LENGTH
    return np.asarray(weights * length / np.linalg.norm(weights, axis=1, keepdims=True))
