"""The delta rule (Widrow and Hoff, 1960), for each pair (x, t) in turn:

W ← W + γ (t − W x) xᵀ
"""

from collections.abc import Iterator, Mapping

import numpy as np

from hebbpad.core.base.arrays import Floats, spread_over
from hebbpad.core.base.progress import Progress, part_of
from hebbpad.core.base.streams import Stream
from hebbpad.core.rules.presenting import (
    CONVERGED,
    PAIRS_AT_ONCE,
    Presented,
    present,
    unit_lower_inverse,
    unit_rate,
)
from hebbpad.core.rules.training import Divergence, Learned, Training
from hebbpad.core.rules.weights import Weights

# Doubling takes about this many P × P products.
_DOUBLING_COST = 30
# It reads its errors off this many outputs.
_SAMPLED_OUTPUTS = 64
# A term this small can be worked out in float32, and the whole still be right to 13 digits.
_TINY = 1e-8


def delta_rate(inputs: Floats, earlier: Mapping[str, object]) -> float:
    """Return the default rate for these inputs, which learns the longest one in one go."""
    return unit_rate(inputs)


def delta(training: Training, rate: float, epochs: int) -> Learned:
    """Return the weights after every presentation of the `training`, which counts the `epochs`."""
    inputs = training.inputs.astype(np.float64)
    targets = training.targets.astype(np.float64)
    count, outputs = targets.shape
    safe_rate = unit_rate(inputs)
    is_long = count > PAIRS_AT_ONCE and training.presentations * outputs > _DOUBLING_COST * count**2
    run = _present_by_doubling if is_long and rate < 2 * safe_rate else present
    coefficients, errors, stopped = run(
        training.gram(), targets, rate, training.presentations, training.progress
    )
    weights = Weights(coefficients, inputs)
    if training.bipolar:
        weights = weights.with_product_residue()
    divergence = None
    if rate > 2 * safe_rate and (stopped or _worse_than_zero(weights, inputs, targets)):
        divergence = Divergence(
            f"delta diverges at rate {rate:.4g}: above 2/‖x‖² = {2 * safe_rate:.4g} each "
            f"correction enlarges its error. Rate {safe_rate:.3g} works.",
            float(f"{safe_rate:.3g}"),
        )
    return Learned(weights, errors=errors, divergence=divergence)


def _worse_than_zero(weights: Weights, inputs: Floats, targets: Floats) -> bool:
    """Whether the weights have a larger squared error than W = 0."""
    return bool(np.mean((weights.apply(inputs) - targets) ** 2) > np.mean(targets**2))


def _present_by_doubling(
    gram: Floats, targets: Floats, rate: float, presentations: int, progress: Progress
) -> Presented:
    """What `present` gives for a rate that converges, in about log₂(epochs) products.

    With G the `gram` matrix, and C the inverse of I + γ (G below its diagonal), one epoch takes A
    to γ C T + S A, where S = I − γ C G. So n epochs give γ (I + S + … + Sⁿ⁻¹) C T. The errors are
    those of a sample of the outputs.
    """
    count = len(gram)
    epochs, rest = divmod(presentations, count)
    sample = targets[:, spread_over(0, targets.shape[1], _SAMPLED_OUTPUTS)]
    # In these units the numbers are near 1, whatever the size of the inputs.
    scaled = rate * gram
    solver = unit_lower_inverse(scaled)
    progress(0.05)
    rough_product = solver.astype(np.float32) @ scaled.astype(np.float32)
    rough_step = np.eye(count, dtype=np.float32) - rough_product
    if _dies_out(rough_step, epochs, part_of(progress, 0.1, 0.05)):
        # The series sums to (I − Sⁿ)(γ G)⁻¹, where Sⁿ is so small that float32 will do for it.
        errors = _errors(rough_step, solver @ sample, epochs, part_of(progress, 0.15, 0.15))
        remainder = _power(rough_step, len(errors), part_of(progress, 0.3, 0.35))
        total: Floats = np.linalg.solve(scaled, np.eye(count) - remainder.T).T
    else:
        errors = present(gram, sample, rate, epochs * count, part_of(progress, 0.15, 0.15)).errors
        step = np.eye(count) - solver @ scaled
        total = _series(solver, step, epochs, part_of(progress, 0.3, 0.5))
    progress(0.8)
    after_epochs = rate * total @ targets
    last_part = present(gram, targets, rate, rest, part_of(progress, 0.95, 0.05), after_epochs)
    converged_early = len(errors) < epochs
    return last_part._replace(errors=errors if converged_early else errors + last_part.errors)


def _dies_out(step: Floats, epochs: int, progress: Progress) -> bool:
    """Whether Sⁿ is tiny. A random vector has a part along every direction that could last."""
    probe = Stream(0).normal((len(step), 1))
    squares = _errors(step, probe, epochs, progress)
    return squares[-1] < _TINY**2 * squares[0]


def _errors(step: Floats, misses: Floats, epochs: int, progress: Progress) -> tuple[float, ...]:
    """The mean square of the `misses` in each epoch, which S takes to those of the next."""
    unit = float(np.abs(misses).max()) or 1.0
    misses = (misses / unit).astype(np.float32)
    errors = []
    for epoch in range(epochs):
        progress(epoch / epochs)
        errors.append(unit**2 * float(np.square(misses, dtype=np.float64).mean()))
        if errors[-1] <= CONVERGED * errors[0]:
            break
        misses = step @ misses
    return tuple(errors)


def _power(step: Floats, epochs: int, progress: Progress) -> Floats:
    """Sⁿ, where S is `step` and n is `epochs`."""
    power = step
    for odd in _doublings(epochs, progress):
        power = power @ power @ step if odd else power @ power
    return power


def _series(solver: Floats, step: Floats, epochs: int, progress: Progress) -> Floats:
    """(I + S + … + Sⁿ⁻¹) C, where C is `solver`, S is `step` and n is `epochs`."""
    total = solver
    power = step
    for odd in _doublings(epochs, progress):
        total = total + power @ total
        power = power @ power
        if odd:
            total = solver + step @ total
            power = power @ step
    return total


def _doublings(number: int, progress: Progress) -> Iterator[bool]:
    """The way from 1 to `number` by doubling: for each time, whether 1 is added after it."""
    bits = f"{number:b}"[1:]
    for place, bit in enumerate(bits):
        progress(place / len(bits))
        yield bit == "1"
