"""The result of training."""

from collections.abc import Mapping
from dataclasses import dataclass

from hebbpad.core.base.arrays import Floats
from hebbpad.core.base.frozen import FrozenArrays
from hebbpad.core.base.shown import Tabulated
from hebbpad.core.plasticity.formula import Formula
from hebbpad.core.plasticity.history import History
from hebbpad.core.plasticity.rules import PlasticityRule
from hebbpad.core.plasticity.samples import Samples


@dataclass(frozen=True, eq=False)
class Run(FrozenArrays, Tabulated):
    """What a plasticity rule has learned, and how it got there.

    averaged: it followed the mean update over all samples, in place of single ones.
    weights: (outputs, N), always finite.
    variables: what the rule remembers, such as `theta`, by name. Each has a row for every neuron
        and a column for every input, or just one where it is the same for all.
    diverged: the run stopped because the weights exploded.
    steps: the steps made.
    rate: the first neuron's latest η.
    targets: (outputs, N), the unit eigenvector that each neuron should find, if its rule has one.
        Under a formula with `component_angles`, it is the first principal component.
    history: the weights and their measures over time.
    message: why the run stopped or learns nothing; otherwise empty.
    samples: what it learned from.
    rate_changes: the steps so far at which the rate was changed.

    >>> from hebbpad.plasticity import train
    >>> run = train([[1.0]], "hebb", steps=3, start=[1.0], rate=1)
    >>> run.weights.tolist(), run.steps, run.diverged
    ([[8.0]], 3, False)
    """

    rule: PlasticityRule | Formula
    averaged: bool
    weights: Floats
    variables: Mapping[str, Floats]
    diverged: bool
    steps: int
    rate: float
    targets: Floats | None
    history: History
    message: str
    samples: Samples
    rate_changes: tuple[int, ...]
