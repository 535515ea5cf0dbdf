"""Hebb's rule (Hagan et al., chapter 7), for each pair (x, t) in turn:

    W ← (1 − d) W + γ t xᵀ,  with d = 0 unless it has decay

So W is a sum of outer products, one for each pair. With the pairs as rows, that is
`W = rate * targets.T @ inputs`. `Weights` keeps these two factors and multiplies them only when
asked, since a recall is much quicker through the factors than through W.
"""

import numpy as np

from hebbpad.core.rules.theory import ExpectedInput, RandomLoad
from hebbpad.core.rules.training import Learned, Training
from hebbpad.core.rules.weights import Weights

_FLOAT32_WHOLE_NUMBERS = 2**24


def hebb(training: Training, rate: float) -> Learned:
    """Return W = `rate` · Σ t xᵀ, which is exact for ±1 patterns."""
    inputs = training.inputs
    targets = training.targets
    # A net input can reach P (N + 1), which float32 must hold exactly.
    if inputs.size + len(inputs) >= _FLOAT32_WHOLE_NUMBERS:
        inputs = inputs.astype(np.float64)
        targets = targets.astype(np.float64)
    weights = Weights(targets, inputs, scale=rate, exact=training.bipolar)
    return Learned(weights, strengths=np.full(len(inputs), rate))


def hebb_theory(situation: RandomLoad, **parameters: object) -> ExpectedInput:
    """Return the net input that theory expects. The rate scales all its parts alike."""
    return ExpectedInput(situation.overlap, situation.self_link, variance=situation.load)


def decay(training: Training, rate: float, decay: float, tied: bool) -> Learned:
    """Return Hebb's weights, of which each presentation takes away the share `decay`.

    If `tied`, the decay serves as the rate too.
    """
    if tied:
        rate = decay
    ages = np.arange(len(training.inputs))[::-1]
    strengths = rate * (1 - decay) ** ages
    # Subnormal numbers carry too few digits to mean anything, and make products slow.
    strengths[strengths < 1e-290] = 0
    weights = Weights(strengths[:, None] * training.targets, training.inputs.astype(np.float64))
    return Learned(weights, strengths=strengths)
