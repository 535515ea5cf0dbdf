"""The table of plasticity rules (Dayan and Abbott, Theoretical Neuroscience, chapter 8).

`change` gives Δw/η for one sample u. There w is (N,) and v a number, or w is (K, N) and v is
(K, 1). `drift` is its average over all samples, for w of shape (K, N).
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from hebbpad.core.base.arrays import Floats
from hebbpad.core.base.choices import Option
from hebbpad.core.base.parameters import Parameter
from hebbpad.core.plasticity.language.program import Program, program_of
from hebbpad.core.plasticity.samples import Moments, Samples
from hebbpad.core.plasticity.subtractive import less_their_mean

# A number for one neuron, or a column (K, 1) for several.
PerNeuron = float | Floats


class Learns(Option):
    """The matrix whose eigenvectors a rule finds, or else selectivity, or winning synapses."""

    CORRELATION = "correlation"
    COVARIANCE = "covariance"
    SELECTIVITY = "selectivity"
    WINNERS = "winners"


class Threshold(Option):
    """What BCM's θ follows: ⟨v²⟩ or ⟨v⟩."""

    SQUARE = "square"
    MEAN = "mean"


@dataclass(slots=True)
class Context:
    """What a rule may need besides w, u and v. `theta` has the shape of v."""

    mean: Floats
    alpha: float = 1.0
    theta: PerNeuron = 0.0


@dataclass(frozen=True, repr=False)
class PlasticityRule:
    """A rule by which the weights of rate neurons change.

    name: its keyword. title, formula: what the window shows of it.
    text: the same rule as a `Formula`. caveat: how that differs, where it cannot be the same.
    start_of_text: the start from which that learns as this rule does from its random one.
    change, drift: Δw/η for one sample, and averaged over all of them.
    settles: its weights come to rest.
    ordered: neuron k finds eigenvector k, and not the first.
    """

    name: str
    title: str
    formula: str
    text: str
    change: Callable[[Floats, Floats, PerNeuron, Context], Floats]
    drift: Callable[[Floats, Samples, Context], Floats]
    learns: Learns
    parameters: tuple[Parameter, ...] = ()
    settles: bool = True
    ordered: bool = False
    caveat: str = ""
    start_of_text: str = "random"

    def __repr__(self) -> str:
        return f"<PlasticityRule {self.name}: Δw/η = {self.formula}>"

    @property
    def program(self) -> Program:
        """Its `text`, checked, from which follows what it needs."""
        return program_of(self.text)

    @property
    def selective(self) -> bool:
        """Whether it has a sliding threshold, and so no eigenvector to find."""
        return self.learns == Learns.SELECTIVITY

    @property
    def subtractive(self) -> bool:
        """Whether its synapses share a fixed sum, each from 0 to 1."""
        return self.learns == Learns.WINNERS

    def moments(self, samples: Samples) -> Moments:
        """Return the matrix of these `samples` that drives its learning."""
        return samples.covariance if self.learns == Learns.COVARIANCE else samples.correlation


def _hebb(w: Floats, u: Floats, v: PerNeuron, context: Context) -> Floats:
    return v * u


def _covariance(w: Floats, u: Floats, v: PerNeuron, context: Context) -> Floats:
    mean_response: Floats = w.dot(context.mean)
    if w.ndim == 2:
        mean_response = mean_response[:, None]
    return (v - mean_response) * u


def _oja(w: Floats, u: Floats, v: PerNeuron, context: Context) -> Floats:
    return v * (u - context.alpha * v * w)


def _sanger(w: Floats, u: Floats, v: PerNeuron, context: Context) -> Floats:
    # What each neuron and those before it account for is taken from its input.
    explained = np.add.accumulate(v * w) if w.ndim == 2 else v * w
    return v * (u - explained)


def bcm_curve(v: PerNeuron, theta: PerNeuron) -> PerNeuron:
    """Return φ(v, θ): depression below the threshold, and potentiation above it."""
    return v * (v - theta)


def _bcm(w: Floats, u: Floats, v: PerNeuron, context: Context) -> Floats:
    return bcm_curve(v, context.theta) * u


def _subtractive(w: Floats, u: Floats, v: PerNeuron, context: Context) -> Floats:
    return v * less_their_mean(u, w)


def _hebb_drift(w: Floats, samples: Samples, context: Context) -> Floats:
    return samples.correlation.times(w)


def _covariance_drift(w: Floats, samples: Samples, context: Context) -> Floats:
    return samples.covariance.times(w)


def _oja_drift(w: Floats, samples: Samples, context: Context) -> Floats:
    pull = samples.correlation.times(w)
    return np.asarray(pull - context.alpha * np.vecdot(pull, w)[:, None] * w)


def _sanger_drift(w: Floats, samples: Samples, context: Context) -> Floats:
    pull = samples.correlation.times(w)
    return np.asarray(pull - np.tril(pull @ w.T) @ w)


def _bcm_drift(w: Floats, samples: Samples, context: Context) -> Floats:
    inputs = samples.values
    changes = np.asarray(bcm_curve(w @ inputs.T, context.theta))
    return np.asarray(changes @ inputs / len(inputs))


def _subtractive_drift(w: Floats, samples: Samples, context: Context) -> Floats:
    return less_their_mean(samples.correlation.times(w), w)


RATE = Parameter(
    "rate", "Rate η", "The step size", 0.01, 1e-100, 1e100, (1e-5, 1), logarithmic=True
)
ALPHA = Parameter(
    "alpha", "Oja's α", "‖w‖² settles at 1/α", 1.0, 1e-6, 1e6, (0.1, 10), logarithmic=True
)
THRESHOLD = Parameter(
    "threshold",
    "BCM's θ",
    "What the threshold follows: the square ⟨v²⟩ or the mean ⟨v⟩",
    Threshold.SQUARE.value,
    choices=tuple(Threshold),
)
TAU = Parameter(
    "tau", "BCM's τ", "The steps over which θ averages", 80.0, 1, 1e9, (1, 1000), logarithmic=True
)

PLASTICITY_RULES: Mapping[str, PlasticityRule] = {
    rule.name: rule
    for rule in (
        PlasticityRule(
            "hebb",
            "Hebb",
            "v u",
            "w += eta*v*u",
            _hebb,
            _hebb_drift,
            Learns.CORRELATION,
            settles=False,
        ),
        PlasticityRule(
            "covariance",
            "Covariance",
            "u (v − ⟨v⟩)",
            "w += eta*u*(v - dot(w, average(u)))",
            _covariance,
            _covariance_drift,
            Learns.COVARIANCE,
            settles=False,
        ),
        PlasticityRule(
            "oja",
            "Oja",
            "v u − α v² w",
            "w += eta*v*(u - alpha*v*w)",
            _oja,
            _oja_drift,
            Learns.CORRELATION,
            (ALPHA,),
        ),
        PlasticityRule(
            "sanger",
            "Sanger",
            "vᵢ (u − Σ vₖ wₖ)",
            "w += eta*v*(u - cumsum(v*w))",
            _sanger,
            _sanger_drift,
            Learns.CORRELATION,
            ordered=True,
        ),
        PlasticityRule(
            "bcm",
            "BCM",
            "u v (v − θ)",
            "shift = (v^2 - theta)/tau\nw += eta*u*v*(v - theta - shift/2)\ntheta += shift",
            _bcm,
            _bcm_drift,
            Learns.SELECTIVITY,
            (THRESHOLD, TAU),
            caveat="θ starts at 0 here. The built-in rule starts it at its mean over all samples.",
            start_of_text="unit",
        ),
        PlasticityRule(
            "subtractive",
            "Subtractive",
            "v (u − ū)",
            "free = (w > 0)*(w < 1)\n"
            "w += eta*v*free*(u - dot(free, u)/max(sum(free), 1))\n"
            "w = clip(w, 0, 1)",
            _subtractive,
            _subtractive_drift,
            Learns.WINNERS,
            caveat="The built-in rule also shares out what the clip cuts off, which needs a loop.",
            start_of_text="half",
        ),
    )
}

SHARED_PARAMETERS = (
    RATE,
    *(each for rule in PLASTICITY_RULES.values() for each in rule.parameters),
)
