"""Learning by an entry of the table of rules."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from hebbpad.core.base.arrays import Floats
from hebbpad.core.base.numbers import number_text
from hebbpad.core.plasticity.learner import Batch, State, values_text
from hebbpad.core.plasticity.rates import BLOCK, DefaultRates
from hebbpad.core.plasticity.rules import (
    ALPHA,
    TAU,
    THRESHOLD,
    Context,
    PerNeuron,
    PlasticityRule,
    Threshold,
)
from hebbpad.core.plasticity.samples import Samples
from hebbpad.core.plasticity.subtractive import between_bounds, share_overshoot


class BuiltInLearner:
    """The `Learner` of a built-in rule, with the `given` values of its parameters."""

    block = BLOCK

    def __init__(
        self,
        rule: PlasticityRule,
        samples: Samples,
        outputs: int,
        bounds: tuple[float, float] | None,
        averaged: bool,
        given: Mapping[str, Any],
        shared_rate: bool,
    ) -> None:
        self._rule = rule
        self._samples = samples
        self._bounds = bounds
        self._averaged = averaged
        self._context = Context(samples.mean, given.get(ALPHA.name, ALPHA.default))
        self._default_rates = DefaultRates(rule, samples, outputs, given.get(TAU.name), shared_rate)
        # BCM's θ follows this power of the response.
        self._threshold = Threshold(given.get(THRESHOLD.name, THRESHOLD.default))
        self._power = 2 if self._threshold == Threshold.SQUARE else 1
        # Under BCM the weights settle where the responses are about 1.
        self.natural_size = 1 / math.sqrt(samples.squared_lengths.mean()) if rule.selective else 1

    def first_state(self, weights: Floats) -> State:
        """Return the state before the first step. BCM's θ starts at what it follows."""
        if self._rule.selective:
            return State(weights, {"theta": self._mean_activity(weights)})
        return State(weights, {})

    def default_rates(self, step: int, state: State, upcoming: Floats) -> Floats:
        """Return each neuron's rate for the `upcoming` samples."""
        self._context.theta = state.variables.get("theta", 0.0)
        return self._default_rates.at(step, state.weights, upcoming, self._context)

    def learn(self, state: State, batch: Batch) -> tuple[State, Floats]:
        """Return the state after the batch, and the outputs (S, K)."""
        weights = state.weights.copy()
        before = state.variables.get("theta", np.zeros((1, 1)))
        if len(weights) == 1 and not self._averaged:
            # One neuron runs on a vector and plain numbers, which is twice as quick.
            theta, outputs = self._run(batch.samples, weights[0], batch.rates.item(), before.item())
        else:
            theta, outputs = self._run(batch.samples, weights, batch.rates[:, None], before)
        variables = {"theta": np.reshape(theta, (-1, 1))} if self._rule.selective else {}
        return State(weights, variables), np.array(outputs).reshape(len(outputs), -1)

    def working(self, state: State, batch: Batch) -> list[str]:
        """Return the lines of arithmetic by which a batch of one sample is learned."""
        after, outputs = self.learn(state, batch)
        w = values_text(state.weights)
        lines = [f"v = w·u = {w}·{values_text(batch.samples)} = {values_text(outputs.T)}"]
        if self._rule.selective:
            lines.append(
                f"θ goes from {values_text(state.variables['theta'])} to "
                f"{values_text(after.variables['theta'])}, and is read halfway, "
                f"with τ = {number_text(self._default_rates.threshold_time)}"
            )
        held = ", held within the bounds" if self._bounds else ""
        change = values_text(after.weights - state.weights)
        lines.append(f"Δw = η [{self._rule.formula}]{held} = {change}")
        lines.append(f"w = {w} + Δw = {values_text(after.weights)}")
        return lines

    def why_nothing_is_learned(self, state: State) -> str:
        """Return why nothing can be learned from this first state, or else an empty string."""
        if not state.weights.any():
            return "with w = 0 the output v is 0, and so is every update: nothing is learned."
        if self._rule.subtractive and between_bounds(state.weights).sum(axis=1).max() < 2:
            return (
                "fewer than two weights start between 0 and 1, so none compete: nothing is learned."
            )
        return ""

    def why_exploded(self, state: State, batch: Batch, fixed_rate: float | None) -> str:
        """Return why the weights grew without end."""
        if not self._rule.settles:
            return "each update enlarges the output that drives the next, and nothing holds it back"
        if self._threshold == Threshold.MEAN:
            return "θ = ⟨v⟩ stays below the winning response, so that response never stops growing"
        if fixed_rate is None:
            return "the weights started too large for these inputs"
        return f"the rate {fixed_rate:.3g} overshoots on these inputs; the default does not"

    def _run(
        self, samples: Floats, w: Floats, rate: PerNeuron, theta: PerNeuron
    ) -> tuple[PerNeuron, list[PerNeuron]]:
        """Change the weights `w` in place by each sample in turn. Return the new θ, and each v."""
        rule = self._rule
        context = self._context
        single = w.ndim == 1
        selective = rule.selective
        subtractive = rule.subtractive
        pace = 1 / self._default_rates.threshold_time
        outputs = []
        for u in samples:
            v = w.dot(u) if single else w.dot(u)[:, None]
            outputs.append(v)
            if selective:
                activity = self._mean_activity(w) if self._averaged else v**self._power
                # θ is read halfway through its own step; either end would bias the responses.
                half_step = pace / 2 * (activity - theta)
                context.theta = theta + half_step
                theta = theta + 2 * half_step
            before = w.copy() if subtractive else w
            if self._averaged:
                w += rate * rule.drift(w, self._samples, context)
            else:
                w += rate * rule.change(w, u, v, context)
            if subtractive:
                share_overshoot(before, w)
            elif self._bounds:
                w.clip(*self._bounds, out=w)
        return theta, outputs

    def _mean_activity(self, weights: Floats) -> Floats:
        """What each neuron's θ follows (K, 1): ⟨v²⟩ or ⟨v⟩, over all the samples."""
        responses = weights @ self._samples.values.T
        return np.asarray((responses**self._power).mean(axis=1, keepdims=True))
