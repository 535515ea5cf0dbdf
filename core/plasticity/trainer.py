"""Running a plasticity rule on a stream of samples."""

from bisect import bisect_right
from collections.abc import Mapping
from copy import copy, deepcopy
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from hebbpad.core.base.arrays import (
    Floats,
    as_count,
    read_only,
    unit_rows,
)
from hebbpad.core.base.frozen import FrozenDict
from hebbpad.core.base.numbers import counted, number_text
from hebbpad.core.base.parameters import does_not_apply
from hebbpad.core.base.progress import Progress, silent
from hebbpad.core.base.shown import Shown
from hebbpad.core.base.signatures import keywords, keywords_of
from hebbpad.core.plasticity import arguments
from hebbpad.core.plasticity.built_in_learner import BuiltInLearner
from hebbpad.core.plasticity.formula import Formula
from hebbpad.core.plasticity.formula_learner import FormulaLearner
from hebbpad.core.plasticity.history import LONGEST_PASS, Moment, Recorder, stride_at
from hebbpad.core.plasticity.leading import first_components
from hebbpad.core.plasticity.learner import Batch, Learner, State, values_text
from hebbpad.core.plasticity.rules import ALPHA, RATE, TAU, THRESHOLD
from hebbpad.core.plasticity.run import Run
from hebbpad.core.plasticity.sampler import Order, Sampler
from hebbpad.core.plasticity.samples import Samples
from hebbpad.core.plasticity.start import Start, first_weights
from hebbpad.core.plasticity.subtractive import BOUNDS

# Weights this many times their natural size have exploded.
_EXPLOSION = 1e12


class _SingleStep(NamedTuple):
    """A step that was made by itself: the state before it, its batch, and its sample's index."""

    before: State
    batch: Batch
    sample: int


class Trainer(Shown):
    """A run that can be advanced a little at a time. The arguments are those of `train`.

    >>> trainer = Trainer([[1.0]], "hebb", start=[1.0], rate=1)
    >>> trainer.advance(2)
    >>> trainer.advance(1)
    >>> trainer.steps
    3
    """

    @keywords({"rate": None} | {each.name: each.default for each in (ALPHA, THRESHOLD, TAU)})
    def __init__(
        self,
        inputs: ArrayLike | Samples,
        rule: str | Formula = "oja",
        outputs: int | None = None,
        seed: int = 0,
        *,
        start: str | ArrayLike = Start.RANDOM,
        bounds: tuple[float, float] | None = None,
        averaged: bool = False,
        prototypes: Floats | None = None,
        preparation: str | None = None,
        rate_changes: Mapping[int, float | None] | None = None,
        targets: ArrayLike | None = None,
        order: str = Order.SHUFFLED,
        shared_rate: bool = False,
        turned_start: bool = False,
        component_angles: bool = False,
        **parameters: object,
    ) -> None:
        self.rule = arguments.as_rule(rule)
        given = arguments.checked_parameters(self.rule, parameters)
        samples = arguments.as_samples(inputs, preparation, may_repeat=isinstance(rule, Formula))
        wanted = None if targets is None else arguments.as_targets(targets, len(samples.values))
        outputs = arguments.as_outputs(outputs, self.rule, samples, start, wanted)
        arguments.check_fit(self.rule, samples, bounds, averaged)
        seed = as_count(seed, "the seed")
        self._samples = samples
        self._wanted = None if wanted is None else arguments.for_each_neuron(wanted, outputs)
        self._averaged = averaged
        self.steps = 0
        self.diverged = False
        #: Whether the order of the samples bears on the run, and whether the seed does. Sanger's
        #: default rate looks at the coming samples, even where the update is averaged.
        self.order_matters = not averaged or self.rule.ordered
        self.is_random = self._uses_seed(start, Order(order))

        bounds = BOUNDS if self.rule.subtractive else bounds
        self._learner = self._new_learner(outputs, bounds, given, shared_rate)
        self._begin(first_weights(start, self.rule, samples, outputs, seed, turned_start), bounds)

        self._fixed_rate = float(given["rate"]) if "rate" in given else None
        self._rate_changes: dict[int, float | None] = {}
        self.plan_rates(rate_changes or {})
        self._sampler = Sampler(len(samples.values), Order(order), seed)
        self._next_block()
        self._spaces = self._target_spaces(outputs, component_angles)
        self._begin_history(prototypes)

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of the weights: the neurons, and the inputs."""
        return self._state.weights.shape

    def change_rate(self, rate: float | None) -> None:
        """Carry on from the present weights at this constant rate; None is the default rate.

        >>> trainer = Trainer([[1.0]], "hebb", start=[1.0], rate=1)
        >>> trainer.change_rate(0.5)
        >>> trainer.advance(1)
        >>> trainer.snapshot().weights.tolist()
        [[1.5]]
        """
        self.plan_rates({self.steps: rate})

    def plan_rates(self, changes: Mapping[int, float | None]) -> None:
        """Change to each rate once that many steps are made, in place of any earlier plan."""
        plan = {step: rate for step, rate in self._rate_changes.items() if step < self.steps}
        for step, rate in changes.items():
            checked_step = as_count(step, "the step of a change of rate", self.steps)
            plan[checked_step] = None if rate is None else RATE.checked(rate)
        self._rate_changes = plan
        self._change_steps = sorted(plan)

    def advance(self, steps: int, progress: Progress = silent) -> None:
        """Make `steps` more steps. The result does not depend on how a run is split up.

        >>> trainer = Trainer([[1.0]], "hebb", start=[1.0], rate=1)
        >>> trainer.advance(3)
        >>> trainer.snapshot().weights.tolist()
        [[8.0]]
        """
        last = self.steps + as_count(steps, "steps")
        if self.diverged or stride_at(last) <= self._recorder.stride:
            self._run_to(last, progress)
            return
        # Records that there will be no room for are not made at all.
        before = vars(self) | {
            "_sampler": deepcopy(self._sampler),
            "_recorder": copy(self._recorder),
        }
        self._recorder.thin_out(last)
        self._run_to(last, progress)
        if stride_at(self.steps) < self._recorder.stride:
            # It exploded early, so there is room after all: go over it again, for the finer curve.
            exploded_at = self.steps
            vars(self).update(before)
            self._recorder.thin_out(exploded_at)
            self._run_to(exploded_at + 1, lambda _: progress(1))

    def snapshot(self) -> Run:
        """Return the run so far. It stays as it is when the trainer goes on.

        >>> trainer = Trainer([[1.0]], "hebb", start=[1.0], rate=1)
        >>> before = trainer.snapshot()
        >>> trainer.advance(1)
        >>> before.weights.tolist(), trainer.snapshot().weights.tolist()
        ([[1.0]], [[2.0]])
        """
        variables = {name: read_only(each.copy()) for name, each in self._state.variables.items()}
        return Run(
            rule=self.rule,
            averaged=self._averaged,
            weights=self._state.weights.copy(),
            variables=FrozenDict(variables),
            diverged=self.diverged,
            steps=self.steps,
            rate=float(self._rates[0]),
            targets=self._eigenvectors(),
            history=self._recorder.history(self._moment()),
            message=self._message,
            samples=self._samples,
            rate_changes=tuple(step for step in self._change_steps if step <= self.steps),
        )

    @property
    def latest_sample(self) -> int | None:
        """The index of the sample that the latest step presented, if there is such a step."""
        latest = self._single_step
        if self._averaged or latest is None or latest.batch.step != self.steps - 1:
            return None
        return latest.sample

    def working(self) -> list[str]:
        """Return the arithmetic of the latest step as lines of text, or the weights if it has none.

        The first line says which sample was presented.
        """
        latest = self._single_step
        if latest is None or self.latest_sample is None:
            return [f"After {counted(self.steps, 'step')}, w = {values_text(self._state.weights)}"]
        batch = latest.batch
        given = [f"u = {values_text(batch.samples)}"]
        if batch.targets is not None:
            given.append(f"t = {values_text(batch.targets.T)}")
        given.append(f"η = {number_text(batch.rates[0])}")
        opening = f"Step {self.steps:,}, sample {latest.sample + 1:,}: {', '.join(given)}"
        with np.errstate(all="ignore"):
            return [opening, *self._learner.working(latest.before, batch)]

    def _new_learner(
        self,
        outputs: int,
        bounds: tuple[float, float] | None,
        given: Mapping[str, Any],
        shared_rate: bool,
    ) -> Learner:
        if isinstance(self.rule, Formula):
            return FormulaLearner(self.rule, self._samples, outputs, bounds, self._wanted)
        return BuiltInLearner(
            self.rule, self._samples, outputs, bounds, self._averaged, given, shared_rate
        )

    def _begin(self, weights: Floats, bounds: tuple[float, float] | None) -> None:
        if bounds:
            weights = weights.clip(*bounds)
        self._state = self._learner.first_state(weights)
        self._message = self._learner.why_nothing_is_learned(self._state)
        largest = float(np.abs(weights).max())
        self._ceiling = _EXPLOSION * max(self._learner.natural_size, largest)

    def _begin_history(self, prototypes: Floats | None) -> None:
        neurons = self.shape[0]
        # The outputs and squared errors of the latest pass.
        self._outputs: Floats = np.zeros((0, neurons))
        self._errors: Floats | None = None if self._wanted is None else self._outputs
        self._single_step: _SingleStep | None = None
        followed = None if prototypes is None else self._samples.prepared(prototypes)
        self._recorder = Recorder(self._samples.size, self._spaces, followed, self._moment())

    @np.errstate(all="ignore")
    def _run_to(self, last: int, progress: Progress) -> None:
        first = self.steps
        while self.steps < last and not self.diverged:
            progress((self.steps - first) / (last - first))
            if self.steps in self._rate_changes:
                self._fixed_rate = self._rate_changes[self.steps]
                self._set_rates()
            length = self._batch_length(last)
            # If a batch fails, go through it singly, to stop on the last step below the ceiling.
            if not self._attempt(length) and not all(self._attempt(1) for _ in range(length)):
                self._stop()
                return
            if self.steps % self._recorder.stride == 0:
                self._recorder.record(self._moment())
            if self.steps % self._learner.block == 0:
                self._next_block()

    def _batch_length(self, last: int) -> int:
        """The steps to the next record, block or change of rate, or to the one before `last`.

        The last step is made by itself, so that its working can be shown.
        """
        stride = self._recorder.stride
        block = self._learner.block
        before_last = max(last - 1 - self.steps, 1)
        length = min(before_last, block - self.steps % block, stride - self.steps % stride)
        next_change = bisect_right(self._change_steps, self.steps)
        if next_change < len(self._change_steps):
            length = min(length, self._change_steps[next_change] - self.steps)
        return length

    def _batch(self, length: int) -> Batch:
        offset = self.steps % self._learner.block
        places = slice(offset, offset + length)
        targets = None if self._wanted is None else self._wanted[self._indices[places]]
        return Batch(self.steps, self._block[places], targets, self._rates)

    def _attempt(self, length: int) -> bool:
        """Make so many steps and return True, unless that takes the weights past the ceiling."""
        batch = self._batch(length)
        learned = self._learner.learn(self._state, batch)
        if learned is None:
            return False
        state, outputs = learned
        # Written with `not`, so that NaN fails too.
        if not np.abs(state.weights).max() <= self._ceiling:
            return False
        if length == 1:
            sample = int(self._indices[self.steps % self._learner.block])
            self._single_step = _SingleStep(self._state, batch, sample)
        self._state = state
        self._outputs = self._latest_pass(self._outputs, outputs)
        if self._errors is not None and batch.targets is not None:
            self._errors = self._latest_pass(self._errors, (batch.targets - outputs) ** 2)
        self.steps += length
        return True

    def _latest_pass(self, earlier: Floats, later: Floats) -> Floats:
        length = min(len(self._samples.values), LONGEST_PASS)
        return np.concatenate([earlier, later])[-length:]

    def _stop(self) -> None:
        self.diverged = True
        cause = self._learner.why_exploded(self._state, self._batch(1), self._fixed_rate)
        self._message = f"exploded after {self.steps:,} steps: {cause}."

    def _moment(self) -> Moment:
        return Moment(self.steps, self._state, self._rates, self._outputs, self._errors)

    def _next_block(self) -> None:
        """Take the next samples from the sampler, and set the rates for them."""
        self._indices = self._sampler.take(self._learner.block)
        self._block: Floats = self._samples.values[self._indices]
        self._set_rates()

    def _set_rates(self) -> None:
        if self._fixed_rate is None:
            self._rates = self._learner.default_rates(self.steps, self._state, self._block)
        else:
            self._rates = np.full(len(self._state.weights), self._fixed_rate)

    def _uses_seed(self, start: str | ArrayLike, order: Order) -> bool:
        if isinstance(start, str) and Start(start) != Start.ZERO:
            return True
        return self.order_matters and order == Order.SHUFFLED and len(self._samples.values) > 1

    def _target_spaces(self, outputs: int, component_angles: bool) -> list[Floats] | None:
        """For each neuron, the eigenvectors that it may find, if its rule finds any."""
        if isinstance(self.rule, Formula):
            components = first_components(self._samples) if component_angles else ()
            return [np.asarray(components)] * outputs if len(components) else None
        if self.rule.selective or self.rule.subtractive:
            return None
        moments = self.rule.moments(self._samples)
        return [moments.eigenspace(neuron if self.rule.ordered else 0) for neuron in range(outputs)]

    def _eigenvectors(self) -> Floats | None:
        """Each neuron's eigenvector. Where eigenvalues are equal, the nearest to its weights."""
        if self._spaces is None:
            return None
        nearest = []
        for space, w in zip(self._spaces, self._state.weights, strict=True):
            nearest.append(space[0] if len(space) == 1 else space @ w @ space)
        return unit_rows(np.array(nearest))


@keywords_of(Trainer)
def train(
    inputs: ArrayLike,
    rule: str | Formula = "oja",
    outputs: int | None = None,
    steps: int = 20_000,
    seed: int = 0,
    *,
    progress: Progress = silent,
    **options: Any,
) -> Run:
    """Present `inputs` (samples, N) to `outputs` neurons, one sample a step.

    Returns the `Run` after so many `steps` of the `rule`, a name from `PLASTICITY_RULES` or a
    `Formula`. There is one neuron, unless `outputs`, `start` or `targets` ask for more. The `seed`
    fixes the random start and the order of the samples. Further keywords are:

    rate: a constant η. Left out, η is scaled to the data, and under `oja` and `sanger` it falls.
    shared_rate: with no `rate`, `covariance`, `oja` and `sanger` take that of `hebb`, to compare.
    rate_changes: {step: rate}, to carry on at another rate after that many steps.
    preparation: `raw`, `centred` or `standardised`, for each of the N inputs.
    order: `shuffled` anew for each pass through the samples, or `listed`.
    targets: a formula's t for each sample, (samples,) or (samples, outputs).
    alpha: of `oja`. threshold: of `bcm`, `square` for θ = ⟨v²⟩ or `mean` for θ = ⟨v⟩.
    tau: the steps over which the θ of `bcm` averages.
    start: `random` (small; near ½ under `subtractive`), `unit` (random, of length 1), `half`
        (random, near ½), `zero`, or weights, (N,) or (outputs, N).
    turned_start: turn a random start round if its strongest outputs are negative, as `bcm` does.
    bounds: (low, high), hard limits on every weight.
    averaged: follow the mean update over all samples in place of single ones.
    prototypes: (K, N) vectors whose responses the history should follow.
    component_angles: record the angle between a formula's w and the first principal component.

    >>> run = train([[3.0, 0.0], [0.0, 1.0]], "oja", steps=2000)
    >>> abs(run.weights).round(1).tolist()
    [[1.0, 0.0]]
    """
    trainer = Trainer(inputs, rule, outputs, seed, **options)
    _refuse_unused(trainer, as_count(steps, "steps"), seed, options)
    trainer.advance(steps, progress)
    return trainer.snapshot()


def _refuse_unused(trainer: Trainer, steps: int, seed: int, options: Mapping[str, Any]) -> None:
    """Raise a ValueError for an argument of `train` that would do nothing in this run."""
    if seed and not trainer.is_random:
        raise does_not_apply("seed", "the start is not random and the samples need no shuffling")
    if options.get("order") == Order.LISTED and not trainer.order_matters:
        raise does_not_apply("order", "the update is averaged over all samples")
    program = trainer.rule.program
    if options.get("targets") is not None and not program.uses("t"):
        raise does_not_apply("targets", "the rule does not use the target t")
    if options.get("component_angles") and not isinstance(trainer.rule, Formula):
        raise does_not_apply("component_angles", "a built-in rule has a target of its own")
    changes = options.get("rate_changes") or {}
    if (changes or options.get("rate") is not None) and not program.uses("eta"):
        raise does_not_apply("rate", "the formula does not use eta")
    if changes and max(changes) > steps:
        raise ValueError(
            f"the run ends after {steps:,} steps, so a change of rate "
            f"after {max(changes):,} does not apply"
        )
    if options.get("shared_rate") and options.get("rate") is not None and not changes:
        raise does_not_apply("shared_rate", "the rate is given")
    if 0 in changes and options.get("rate") is not None:
        raise does_not_apply("rate", "the rate is changed before the first step")
