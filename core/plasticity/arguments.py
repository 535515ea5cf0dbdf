"""The checks on what a trainer is given. Each raises a ValueError that names the cause."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hebbpad.core.base.arrays import Floats, as_bounded, as_count, as_finite
from hebbpad.core.base.choices import check_choice
from hebbpad.core.base.numbers import counted
from hebbpad.core.base.parameters import check_parameters, does_not_apply
from hebbpad.core.base.preparation import Preparation
from hebbpad.core.plasticity.formula import Formula
from hebbpad.core.plasticity.rules import PLASTICITY_RULES, RATE, Learns, PlasticityRule
from hebbpad.core.plasticity.samples import Samples

MAX_OUTPUTS = 64

AnyRule = PlasticityRule | Formula


def as_rule(rule: str | Formula) -> AnyRule:
    """Return a formula as it is, or the built-in rule of this name."""
    if isinstance(rule, Formula):
        return rule
    if isinstance(rule, str) and "=" in rule:
        raise ValueError(f"a rule of your own is passed as Formula({rule!r})")
    check_choice(rule, PLASTICITY_RULES, "rule")
    return PLASTICITY_RULES[rule]


def checked_parameters(rule: AnyRule, parameters: Mapping[str, object]) -> dict[str, Any]:
    """Return the rate and the rule's own parameters, of those that are given."""
    if not isinstance(rule, Formula):
        return check_parameters(f"the rule {rule.name}", (RATE, *rule.parameters), parameters)
    for name in parameters:
        if name in rule.parameters and name != RATE.name:
            raise ValueError(f"a formula has its own values: write Formula(text, {name}=…)")
    return check_parameters("a formula", (RATE,), parameters)


def as_samples(inputs: ArrayLike | Samples, preparation: str | None, may_repeat: bool) -> Samples:
    """Return the inputs as `Samples`, prepared if that is asked for."""
    if not isinstance(inputs, Samples):
        return Samples(inputs, Preparation.RAW if preparation is None else preparation, may_repeat)
    return inputs if preparation is None else Samples(inputs.values, preparation, may_repeat)


def as_targets(targets: ArrayLike, count: int) -> Floats:
    """Return the targets with a row for each of `count` samples."""
    values = as_bounded(targets, "targets")
    if values.ndim not in (1, 2) or len(values) != count or not values.size:
        raise ValueError(
            f"the targets must have shape ({count},) or ({count}, outputs), not {values.shape}"
        )
    return values.reshape(count, -1)


def as_outputs(
    outputs: int | None,
    rule: AnyRule,
    samples: Samples,
    start: str | ArrayLike,
    targets: Floats | None,
) -> int:
    """Return the number of neurons: as given, or else as the start or the targets need."""
    if outputs is None:
        outputs = 1 if targets is None else targets.shape[1]
        if not isinstance(start, str) and (weights := as_finite(start, "start weights")).ndim == 2:
            outputs = len(weights)
    most = min(samples.size, MAX_OUTPUTS) if rule.ordered else MAX_OUTPUTS
    return as_count(outputs, f"the outputs of {rule.name} on {samples.size} inputs", 1, most)


def for_each_neuron(targets: Floats, outputs: int) -> Floats:
    """Return the targets with a column for each neuron. A single column serves them all."""
    if targets.shape[1] not in (1, outputs):
        raise ValueError(
            f"each sample has {targets.shape[1]} targets, which do not fit "
            f"{counted(outputs, 'neuron')}"
        )
    return np.broadcast_to(targets, (len(targets), outputs))


def check_fit(
    rule: AnyRule, samples: Samples, bounds: tuple[float, float] | None, averaged: bool
) -> None:
    """Raise a ValueError if the rule cannot run on these samples or within these bounds."""
    if isinstance(rule, Formula):
        if averaged:
            raise does_not_apply("averaged", "a formula learns from one sample at a time")
    elif samples.constant and rule.learns == Learns.COVARIANCE:
        raise ValueError("the input is constant, so v − ⟨v⟩ is 0 and nothing can be learned")
    if rule.subtractive and samples.size < 2:
        raise ValueError("a single synapse has no other to compete with")
    if rule.subtractive and bounds is not None:
        raise ValueError(f"the rule {rule.name} keeps w from 0 to 1, so “bounds” does not apply")
    if bounds is not None and not (len(bounds) == 2 and bounds[0] < bounds[1]):
        raise ValueError(f"bounds must be (low, high) with low below high, not {bounds}")
