"""Hebb's rule with its own output as the target, for each x in turn:

W ← W + γ (W x) xᵀ
"""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from hebbpad.core.base.arrays import Floats
from hebbpad.core.base.choices import Option
from hebbpad.core.base.streams import Stream
from hebbpad.core.rules.presenting import present, unit_rate
from hebbpad.core.rules.training import CEILING, Divergence, Learned, Training
from hebbpad.core.rules.weights import Weights


class Start(Option):
    """The weights before learning."""

    IDENTITY = "identity"
    ZERO = "zero"
    RANDOM = "random"


_RANDOM_START_SPREAD = 0.01
_HARMLESS_RESIDUE = 1e-6


def unsupervised_rate(inputs: Floats, earlier: Mapping[str, object]) -> float:
    """Return the default rate: one presentation outweighs the identity, unless there are many."""
    return 3 * unit_rate(inputs) * min(1, 10 / max(len(inputs), 1))


def unsupervised(training: Training, rate: float, epochs: int, start: Start, seed: int) -> Learned:
    """Return the weights that grow from `start`, which the `seed` fixes if it is random."""
    inputs = training.inputs.astype(np.float64)
    size = inputs.shape[1]
    if start == Start.ZERO:
        return Learned(Weights(np.zeros_like(inputs), inputs))
    initial = None
    if start == Start.RANDOM:
        initial = _RANDOM_START_SPREAD * Stream(seed).normal((size, size))
    # γ W x = −γ (−W₀ x − Aᵀ X x): the delta rule's step with this target and rate.
    targets = -inputs if initial is None else -inputs @ initial.T
    coefficients, _, stopped = present(
        training.gram(), targets, -rate, training.presentations, training.progress
    )
    if initial is None:
        weights = Weights(coefficients, inputs)
        weights = replace(weights, diagonal=weights.product_diagonal + 1)
        # Once the weights are huge, their residue would hide the identity that they grew from.
        if size * weights.product_residue() < _HARMLESS_RESIDUE:
            weights = weights.with_product_residue()
    else:
        weights = Weights(initial.T + inputs.T @ coefficients)
    return Learned(weights, divergence=_divergence(inputs, rate, epochs) if stopped else None)


def _divergence(inputs: Floats, rate: float, epochs: int) -> Divergence:
    # A presentation multiplies W by at most 1 + γ‖x‖², so this rate ends well below the ceiling.
    allowed = min(math.log(CEILING) / 2 / (len(inputs) * epochs), 1.0)
    safe_rate = float(f"{allowed * unit_rate(inputs):.2g}")
    message = (
        f"unsupervised diverges at rate {rate:.4g}: the weights passed {CEILING:g} "
        f"and were stopped. Rate {safe_rate:g} keeps them below that."
    )
    return Divergence(message, safe_rate)
