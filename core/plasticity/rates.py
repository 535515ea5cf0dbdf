"""Default step sizes, in the data's own units, so that no scale or dimension needs tuning."""

import numpy as np

from hebbpad.core.base.arrays import Floats, spread_over
from hebbpad.core.plasticity.leading import largest_eigenvalue
from hebbpad.core.plasticity.rules import Context, PlasticityRule
from hebbpad.core.plasticity.samples import Samples
from hebbpad.core.plasticity.subtractive import between_bounds, less_their_mean

# Rates are set anew after this many steps.
BLOCK = 32

# How many of the longest samples are watched for overshoot.
_LONGEST_KEPT = 32
# Competing weights move by about this much a step, as judged on this many samples.
_COMPETING_STEP = 0.002
_TYPICAL_KEPT = 128


def hebbs_rate(samples: Samples) -> float:
    """Return the default rate of Hebb's rule, which is constant."""
    return _constant_rate(samples, largest_eigenvalue(samples))


def _constant_rate(samples: Samples, top_eigenvalue: float) -> float:
    """The rate of a rule whose weights do not settle."""
    mean_square = samples.squared_lengths.mean()
    # A pass's jitter cancels by its end, so a short list of samples allows a higher rate.
    within_a_pass = 0.2 / np.sqrt(mean_square * top_eigenvalue * len(samples.values))
    steady_rate = np.clip(within_a_pass, 0.02 / mean_square, 0.1 / mean_square)
    return float(min(0.002 / top_eigenvalue, steady_rate))


class DefaultRates:
    """The rates at which so many `outputs` learn well by a `rule` from these `samples`.

    `tau` is the time over which BCM's threshold averages, if that is not left to the samples.
    With `shared`, a rule that finds eigenvectors takes Hebb's rate, so that the two compare.
    """

    def __init__(
        self,
        rule: PlasticityRule,
        samples: Samples,
        outputs: int,
        tau: float | None = None,
        shared: bool = False,
    ) -> None:
        self._rule = rule
        self._shared_rate = None
        if shared:
            self._shared_rate = _constant_rate(samples, samples.correlation.values[0])
        spectrum = np.concatenate([rule.moments(samples).values, np.zeros(outputs + 1)])
        places = np.arange(outputs) if rule.ordered else np.zeros(outputs, np.intp)
        # The largest eigenvalue λ₁, and the mean of ‖u‖².
        self._top_eigenvalue = spectrum[0]
        self._mean_square = samples.squared_lengths.mean()
        # The eigenvalue that each neuron is after, and its lead over the next one.
        self._eigenvalues = np.maximum(spectrum[places], 1e-9 * self._top_eigenvalue)
        self._gaps = np.maximum(spectrum[places] - spectrum[places + 1], 0.02 * self._eigenvalues)
        self._longest = samples.values[np.argsort(samples.squared_lengths)[-_LONGEST_KEPT:]]
        self._typical = samples.values[spread_over(0, len(samples.values), _TYPICAL_KEPT)]
        self._constant_rate = _constant_rate(samples, self._top_eigenvalue)
        self._largest_square = samples.squared_lengths.max()
        # Several showings of every prototype.
        self._usual_time = float(
            max(min(80, 10 * len(samples.values)), 15 * self._mean_square / self._top_eigenvalue)
        )
        #: The steps over which BCM's threshold averages.
        self.threshold_time = tau or self._usual_time

    def at(self, step: int, weights: Floats, upcoming: Floats, context: Context) -> Floats:
        """Return each neuron's rate (K,) for the `upcoming` block of samples, from `step` on."""
        if self._rule.selective:
            # Linearised, w outruns θ once η θ λ₁ exceeds 1 / threshold_time.
            theta = np.maximum(np.ravel(context.theta), 1)
            time = max(self.threshold_time, self._usual_time)
            return np.asarray(0.4 / (time * self._top_eigenvalue * theta))
        if self._rule.subtractive:
            return np.array([_COMPETING_STEP / self._usual_change(w) for w in weights])
        if not self._rule.settles:
            return np.full(len(weights), self._shared_rate or self._constant_rate)
        without_overshoot = 0.3 / self._peaks(weights, upcoming, context)
        if self._shared_rate:
            return np.asarray(np.minimum(self._shared_rate, without_overshoot))
        # Quick at first, then falling as 1/t so that the jitter dies out.
        quick = np.minimum(0.02 / self._eigenvalues, without_overshoot)
        return np.asarray(np.minimum(quick, 5 / (self._gaps * (step + 1))))

    def _usual_change(self, w: Floats) -> float:
        """The root mean square of Δw/η over the synapses that still compete."""
        free = between_bounds(w)
        if free.sum() < 2:
            return float(self._mean_square)
        changes = (self._typical @ w)[:, None] * less_their_mean(self._typical[:, free], w[free])
        return float(max(np.sqrt(np.mean(changes**2)), 1e-3 * self._mean_square / len(w)))

    def _peaks(self, weights: Floats, upcoming: Floats, context: Context) -> Floats:
        """The largest squared input that each neuron meets, after the ones before take theirs."""
        peaks = self._largest_square * np.maximum(context.alpha * np.vecdot(weights, weights), 1)
        if self._rule.ordered and len(weights) > 1:
            rest = np.vstack([self._longest, upcoming])
            responses = rest @ weights.T
            for index in range(1, len(weights)):
                rest -= responses[:, index - 1, None] * weights[index - 1]
                largest = max(np.vecdot(rest, rest).max(), (responses[:, index] ** 2).max())
                peaks[index] = max(largest, 1e-9 * self._largest_square)
        return np.asarray(peaks)
