"""The table of learning rules. The library, the command line and the window all read it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from hebbpad.core.base.arrays import Floats, as_count
from hebbpad.core.base.choices import check_choice
from hebbpad.core.base.grids import Shape
from hebbpad.core.base.numbers import LARGEST
from hebbpad.core.base.parameters import MAX_SEED, Parameter
from hebbpad.core.base.progress import Progress, silent
from hebbpad.core.rules.attention import attention
from hebbpad.core.rules.covariance import covariance, dark_share, midway_threshold
from hebbpad.core.rules.delta import delta, delta_rate
from hebbpad.core.rules.dense import dense, dense_theory
from hebbpad.core.rules.hebb import decay, hebb, hebb_theory
from hebbpad.core.rules.perceptron import perceptron
from hebbpad.core.rules.pseudoinverse import pseudoinverse, pseudoinverse_theory
from hebbpad.core.rules.robust import robust
from hebbpad.core.rules.storkey import storkey
from hebbpad.core.rules.theory import CriticalLoad, ExpectedInput, RandomLoad
from hebbpad.core.rules.training import Learned, Training, Vote
from hebbpad.core.rules.unsupervised import Start, unsupervised, unsupervised_rate
from hebbpad.core.rules.weights import Weights

_UNKNOWN_LOADS = CriticalLoad()


@dataclass(frozen=True)
class Rule:
    """A learning rule, with all that is particular to it.

    name: its keyword. title, formula, summary: what the window shows of it.
    function: takes a `Training`, and each of `parameters` as a keyword.
    heteroassociative: the targets may differ from the inputs.
    iterated: the rule is meant for repeated recall, and not for one step.
    has_matrix: its function gives `Learned` weights, and not a `Vote` of the patterns.
    classifies: it is content with the sign of an output, so W is not linear in the targets.
    reproducible: every processor learns the same weights, but for their last digits.
    scale_parameter: the name of a parameter that only scales W, and so changes no recall.
    theory: takes a `RandomLoad` and the parameters, and gives the net input that theory expects.
    critical_loads: the published limits of P/N.
    """

    name: str
    title: str
    formula: str
    summary: str
    function: Callable[..., Learned | Vote]
    parameters: tuple[Parameter, ...] = ()
    heteroassociative: bool = False
    iterated: bool = False
    has_matrix: bool = True
    classifies: bool = False
    reproducible: bool = True
    scale_parameter: str = ""
    theory: Callable[..., ExpectedInput | None] | None = None
    critical_loads: CriticalLoad = _UNKNOWN_LOADS

    def __repr__(self) -> str:
        names = ", ".join(parameter.name for parameter in self.parameters)
        return f"<Rule {self.name}({names}): {self.title}>"

    def takes(self, name: str) -> bool:
        """Say whether the rule has a parameter with this `name`."""
        return any(parameter.name == name for parameter in self.parameters)

    def resolve(self, given: Mapping[str, object], inputs: Floats) -> dict[str, Any]:
        """Return every parameter's value: the `given` one, or its default for these `inputs`."""
        values: dict[str, Any] = {}
        for each in self.parameters:
            value = given.get(each.name, each.default)
            values[each.name] = value(inputs, values) if callable(value) else value
        return values

    def unused(self, given: Mapping[str, object]) -> dict[str, str]:
        """Return the `given` parameters that the others leave nothing to do, with the reasons."""
        values = {each.name: given.get(each.name, each.default) for each in self.parameters}
        reasons = {}
        for each in self.parameters:
            if values[each.name] == each.default:
                continue
            if each.overridden_by and values[each.overridden_by]:
                reasons[each.name] = f"“{each.overridden_by}” is on"
            if each.only_with:
                other, needed = each.only_with
                if values[other] != needed:
                    reasons[each.name] = f"the {other} is not {needed}"
        return reasons

    def critical_load(self, zero_diagonal: bool) -> float | None:
        """Return the P/N beyond which a large network recalls nothing, or None if not known."""
        loads = self.critical_loads
        return loads.zero_diagonal if zero_diagonal else loads.with_diagonal

    def wrong_after_one_step(
        self,
        given: Mapping[str, object],
        cells: int,
        load: float,
        flipped: float,
        zero_diagonal: bool,
    ) -> float | None:
        """Return the share of cells that theory expects to be wrong after one step, or None.

        The memory has `cells` cells, `load` random patterns for each, and the `given` parameters.
        The share `flipped` of the cue's cells is wrong.
        """
        if self.theory is None:
            return None
        parameters = self.resolve(given, np.empty((0, cells)))
        situation = RandomLoad(cells, load, 1 - 2 * flipped, zero_diagonal)
        expected = self.theory(situation, **parameters)
        return None if expected is None else expected.share_wrong(flipped)

    def learn(
        self,
        inputs: Floats,
        targets: Floats,
        parameters: Mapping[str, Any],
        *,
        bipolar: bool = False,
        shape: Shape | None = None,
        zero_diagonal: bool = False,
        presented: int | None = None,
        progress: Progress = silent,
    ) -> Learned | Vote:
        """Learn to map the `inputs` (P, N) to the `targets` (P, M), with resolved `parameters`.

        Learning stops after `presented` presentations, if that is given. `Training` explains the
        other arguments.
        """
        count = presentation_count(len(inputs), parameters)
        if presented is not None:
            count = as_count(presented, "presented", min(count, 1), count)
        if count == 0 and self.has_matrix:
            return Learned(Weights(targets, inputs, exact=True), strengths=np.zeros(0))
        training = Training(
            inputs[:count], targets[:count], count, bipolar, shape, zero_diagonal, progress
        )
        learned = self.function(training, **parameters)
        if zero_diagonal and isinstance(learned, Learned):
            return replace(learned, weights=learned.weights.without_diagonal())
        return learned


def presentation_count(pairs: int, parameters: Mapping[str, Any]) -> int:
    """Return how many presentations a full run over so many `pairs` makes."""
    return pairs * int(parameters.get("epochs", 1))


_RATE = Parameter(
    "rate", "Rate γ", "The size of each update", 1.0, 1e-30, 1e30, (0.001, 10), logarithmic=True
)
_EPOCHS = Parameter(
    "epochs", "Epochs", "Passes through the patterns", 1, 1, 100_000, (1, 1000), logarithmic=True
)
_SEED = Parameter("seed", "Seed", "The seed of the rule's random numbers", 0, 0, MAX_SEED)

RULES: Mapping[str, Rule] = {
    rule.name: rule
    for rule in (
        Rule(
            "hebb",
            "Hebb",
            "W ← W + γ t xᵀ",
            "Cells that agree strengthen their link; cells that differ weaken it.",
            hebb,
            (_RATE,),
            heteroassociative=True,
            scale_parameter="rate",
            theory=hebb_theory,
            # Amit, Gutfreund and Sompolinsky's limit.
            critical_loads=CriticalLoad(zero_diagonal=0.138, wrong_share=0.016),
        ),
        Rule(
            "decay",
            "Hebb with decay",
            "W ← (1 − d) W + γ t xᵀ",
            "Each presentation fades the ones before it.",
            decay,
            (
                replace(_RATE, overridden_by="tied"),
                Parameter("decay", "Decay d", "The part of W lost at a step", 0.1, 0, 1, (0, 1)),
                Parameter("tied", "Tie γ to d", "Use the decay as the rate too", False),
            ),
            heteroassociative=True,
            scale_parameter="rate",
        ),
        Rule(
            "delta",
            "Delta",
            "W ← W + γ (t − W x) xᵀ",
            "Learns only the error that is left, and tends to the pseudoinverse.",
            delta,
            (
                replace(_RATE, default=delta_rate, slider=(0.0001, 1)),
                replace(_EPOCHS, default=100),
            ),
            heteroassociative=True,
        ),
        Rule(
            "unsupervised",
            "Unsupervised Hebb",
            "W ← W + γ (W x) xᵀ",
            "Its own output stands in for the target, so it grows without bound.",
            unsupervised,
            (
                replace(_RATE, default=unsupervised_rate, slider=(0.0001, 1)),
                _EPOCHS,
                Parameter("start", "Start", "The weights before learning", Start.IDENTITY),
                replace(_SEED, only_with=("start", Start.RANDOM)),
            ),
        ),
        Rule(
            "pseudoinverse",
            "Pseudoinverse",
            "W = T X⁺",
            "The least-squares weights: no crosstalk between independent patterns.",
            pseudoinverse,
            heteroassociative=True,
            theory=pseudoinverse_theory,
            critical_loads=CriticalLoad(1.0, 1.0),
        ),
        Rule(
            "storkey",
            "Storkey",
            "Δwᵢⱼ = (xᵢxⱼ − xᵢhⱼᵢ − xⱼhᵢⱼ)/N",
            "Hebb's rule, less the field h that the weights already give.",
            storkey,
        ),
        Rule(
            "robust",
            "Robust",
            "hardlims(W … hardlims(W cue)) → x",
            "The delta idea, trained through several recall steps on damaged cues.",
            robust,
            (_SEED, Parameter("bias", "Bias", "Train a bias b for each cell, beside W", False)),
            iterated=True,
            reproducible=False,
        ),
        Rule(
            "covariance",
            "Covariance",
            "C = Σ (z − ρ)(z − ρ)ᵀ\ndark if C z ≥ θ",
            "Hebb's rule less the mean activity, for patterns with few dark cells.",
            covariance,
            (
                Parameter(
                    "activity", "Activity ρ", "The share of dark cells", dark_share, 0, 1, (0, 1)
                ),
                Parameter(
                    "threshold",
                    "Threshold θ",
                    "The input that a cell needs to become dark",
                    default=midway_threshold,
                    low=-LARGEST,
                    high=LARGEST,
                    slider=(0.03, 300),
                    logarithmic=True,
                ),
            ),
        ),
        Rule(
            "perceptron",
            "Perceptron",
            "W ← W + t xᵀ where t h ≤ 0",
            "Corrects only the cells that come out wrong, until none does.",
            perceptron,
            (replace(_EPOCHS, default=1000),),
            heteroassociative=True,
            classifies=True,
            critical_loads=CriticalLoad(2.0, 2.0),
        ),
        Rule(
            "dense",
            "Dense memory",
            "E = −Σ (x·s)ⁿ",
            "A high power of the overlap lets the nearest pattern outvote the rest.",
            dense,
            (Parameter("degree", "Degree n", "The power of the overlaps", 5, 2, 64, (2, 20)),),
            has_matrix=False,
            theory=dense_theory,
        ),
        Rule(
            "attention",
            "Attention",
            "h = X softmax(β Xᵀ s)",
            "Blends the patterns, each by how well it matches, as a transformer does.",
            attention,
            (
                Parameter(
                    "beta",
                    "Sharpness β",
                    "How strongly the nearest pattern wins",
                    default=1.0,
                    low=1e-6,
                    high=1e6,
                    slider=(0.001, 10),
                    logarithmic=True,
                ),
            ),
            has_matrix=False,
        ),
    )
}


def find_rule(name: str) -> Rule:
    """Return the rule with this `name`, or raise a ValueError that lists the rules."""
    check_choice(name, RULES, "rule")
    return RULES[name]
