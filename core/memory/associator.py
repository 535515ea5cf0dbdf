"""The linear associator: real-valued inputs mapped to targets by the memory's own rules."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType

import numpy as np
from numpy.typing import ArrayLike

from hebbpad.core.base.arrays import Floats, as_bounded, read_only, unit_rows
from hebbpad.core.base.frozen import FrozenArrays, ReadOnly
from hebbpad.core.base.parameters import Value
from hebbpad.core.base.progress import Progress, silent
from hebbpad.core.base.shown import Shown
from hebbpad.core.memory.spec import RuleSpec
from hebbpad.core.rules import RULES, find_rule
from hebbpad.core.rules.training import DivergenceError, Learned

ASSOCIATOR_RULES = tuple(name for name, rule in RULES.items() if rule.heteroassociative)

# Loose enough that 0.7071 counts as 1/√2.
_TYPED_PRECISION = 1e-4
_ROUNDING = 1e-13
# Rules divide by squared lengths, so one input at least must be this large.
_SMALLEST_PEAK = 1e-100


@dataclass(frozen=True, eq=False)
class Probe(FrozenArrays):
    """What the associator makes of one vector. A cosine with a zero vector is given as 0.

    presented: (N,), the vector p that W is given: the probe, normalised if the inputs are.
    length: the length of the probe before that.
    net: (M,), W p + b. output: `net`, or hardlims of it.
    input_cosines: (P,), with each stored input. row_cosines: (M,), with each row of W.
    """

    presented: Floats
    length: float
    net: Floats
    output: Floats
    input_cosines: Floats
    row_cosines: Floats


class Associator(ReadOnly, Shown):
    """A linear map W from inputs to targets, learned from pairs of real vectors.

    inputs: (P, N).
    targets: (P, M), or (P,) for one output.
    rule: one of `ASSOCIATOR_RULES`. Further keywords are its parameters.
    normalize: scale each input, and each probe, to length 1.
    bias: learn b too, as the weight of one more input that is always 1, added after normalising.

    Raises ValueError for pairs that cannot be learned, and `DivergenceError` if the rule diverges.
    """

    def __init__(
        self,
        inputs: ArrayLike,
        targets: ArrayLike,
        rule: str = "hebb",
        normalize: bool = False,
        *,
        bias: bool = False,
        progress: Progress = silent,
        **parameters: object,
    ) -> None:
        self.rule = find_rule(rule)
        self.normalize = normalize
        if not isinstance(bias, bool | np.bool_):
            raise ValueError("bias must be True or False: its values are learned")
        self.has_bias = bool(bias)
        if not self.rule.heteroassociative:
            raise ValueError(
                f"{rule} is autoassociative only: choose from {', '.join(ASSOCIATOR_RULES)}"
            )
        given, wanted = _as_pairs(inputs, targets)
        if normalize and not given.any(axis=1).all():
            number = given.any(axis=1).argmin() + 1
            raise ValueError(f"input {number} is all zeros, so it cannot be normalised")
        #: (P,): the length of each input as it was given.
        self.lengths: Floats = read_only(np.hypot.reduce(np.abs(given), axis=1))
        self.inputs = read_only(unit_rows(given) if normalize else given)
        if 0 < np.abs(self.inputs).max() < _SMALLEST_PEAK:
            raise ValueError(f"every input is below {_SMALLEST_PEAK:g} in size: scale them up")
        #: The inputs as the rule is given them: (P, N), or with a bias's 1 last, (P, N + 1).
        self.extended_inputs = read_only(self._extended(self.inputs))
        self.targets = read_only(wanted)
        spec = RuleSpec(rule).but(**parameters)
        spec.refuse_unused(parameters)
        self._parameters = self.rule.resolve(spec.parameters, self.extended_inputs)
        learned = self._learn(self.targets, progress)
        #: What there is to say of how learning ended.
        self.remark = learned.remark
        if learned.divergence:
            raise DivergenceError(learned.divergence.message)
        self._matrix = learned.weights
        self._make_read_only()

    @property
    def parameters(self) -> Mapping[str, Value]:
        """Every parameter of the rule, with the defaults filled in."""
        return MappingProxyType(self._parameters)

    @property
    def classifies(self) -> bool:
        """Whether the rule is content with the sign of an output."""
        return self.rule.classifies

    @property
    def gains(self) -> Floats:
        """(P, M): each pair's target; for the perceptron, times its number of corrections."""
        return self._matrix.left if self.classifies else self.targets

    def _extended(self, vectors: Floats) -> Floats:
        return np.column_stack([vectors, np.ones(len(vectors))]) if self.has_bias else vectors

    def _learn(self, targets: Floats, progress: Progress = silent) -> Learned:
        learned = self.rule.learn(
            self.extended_inputs, targets, self._parameters, progress=progress
        )
        assert isinstance(learned, Learned)
        return learned

    @cached_property
    def extended_weights(self) -> Floats:
        """The weights of the `extended_inputs`: W, with b as a last column if there is a bias."""
        return _tidy(self._matrix.block(), np.abs(self.gains).T @ np.abs(self.keys))

    @property
    def weights(self) -> Floats:
        """W, read-only, (M, N)."""
        return self.extended_weights[:, : self.inputs.shape[1]]

    @property
    def bias(self) -> Floats:
        """b, read-only, (M,). It is 0 unless a bias was asked for."""
        if self.has_bias:
            return self.extended_weights[:, -1]
        return read_only(np.zeros(self.targets.shape[1]))

    @cached_property
    def gram(self) -> Floats:
        """XᵀX, (P, P): the inner products of the `extended_inputs`."""
        return _product(self.extended_inputs, self.extended_inputs)

    @property
    def orthogonal(self) -> bool:
        """Whether the `extended_inputs` are at right angles, to the precision of typed numbers."""
        directions = unit_rows(self.extended_inputs)
        cosines = directions @ directions.T
        return bool(np.abs(np.triu(cosines, 1)).max() < _TYPED_PRECISION)

    @property
    def unit_length(self) -> bool:
        """Whether the `extended_inputs` have length 1, to the precision of typed numbers."""
        return bool(np.abs(np.diag(self.gram) - 1).max() < _TYPED_PRECISION)

    @cached_property
    def keys(self) -> Floats:
        """A row for each pair, such that the `extended_weights` are Σ gainₚ keyₚᵀ.

        Under Hebb's rule the keys are the `extended_inputs`.
        """
        if self.classifies:
            return self.extended_inputs
        # The other rules are linear in their targets, so unit targets reveal the keys.
        unit_targets = np.eye(len(self.inputs))
        return read_only(self._learn(unit_targets).weights.block())

    def term(self, pair: int) -> Floats:
        """Return one pair's outer product of gain and key, a term of the `extended_weights`."""
        return np.outer(self.gains[pair], self.keys[pair])

    @cached_property
    def outputs(self) -> Floats:
        """W x + b for each input, (P, M): `signal` plus `crosstalk`."""
        return _product(self.extended_inputs, self.extended_weights)

    @cached_property
    def signs(self) -> Floats:
        """hardlims of each output, (P, M): +1 where it is 0 or more, and otherwise −1."""
        return read_only(_hardlims(self.outputs))

    @cached_property
    def errors(self) -> Floats:
        """Each output less its target, (P, M). For the perceptron these are the `sign_errors`."""
        return self.sign_errors if self.classifies else self._less_targets(self.outputs)

    @cached_property
    def sign_errors(self) -> Floats:
        """The sign of each output less its target, (P, M): the errors after hardlims."""
        return self._less_targets(self.signs)

    def _less_targets(self, outputs: Floats) -> Floats:
        return _tidy(outputs - self.targets, 100 * float(np.abs(self.targets).max()))

    @cached_property
    def signal(self) -> Floats:
        """tₖ (keyₖ·xₖ), (P, M): the part of each output that its own pair gives."""
        # Adding 0.0 turns −0.0 into 0.0.
        return read_only(self.gains * np.diag(self._matches)[:, None] + 0.0)

    @cached_property
    def crosstalk(self) -> Floats:
        """Σ over p ≠ k of tₚ (keyₚ·xₖ), (P, M): the part that the other pairs give."""
        matches_with_others = self._matches - np.diag(np.diag(self._matches))
        return _product(matches_with_others, self.gains.T)

    @cached_property
    def _matches(self) -> Floats:
        """(P, P): entry (k, p) is the inner product of input k with key p."""
        return _product(self.extended_inputs, self.keys)

    def probe(self, vector: ArrayLike, hardlims: bool = False) -> Probe:
        """Return what W makes of `vector` (N,). With `hardlims` the output is +1 or −1."""
        values = as_bounded(vector, "probe's values")
        if values.shape != self.inputs.shape[1:]:
            raise ValueError(
                f"the probe needs {self.inputs.shape[1]} values, but has shape {values.shape}"
            )
        direction = unit_rows(values[None])
        presented = direction if self.normalize else values[None]
        net = _product(self._extended(presented), self.extended_weights)[0]
        return Probe(
            presented=presented[0],
            length=math.hypot(*values),
            net=net,
            output=_hardlims(net) if hardlims else net,
            input_cosines=_product(direction, unit_rows(self.inputs))[0],
            row_cosines=_product(direction, unit_rows(self.weights))[0],
        )


def _as_pairs(inputs: ArrayLike, targets: ArrayLike) -> tuple[Floats, Floats]:
    """Return the inputs (P, N) and the targets (P, M), or raise ValueError."""
    given = as_bounded(inputs, "inputs")
    wanted = as_bounded(targets, "targets")
    if wanted.ndim == 1:
        wanted = wanted[:, None]
    if given.ndim != 2 or wanted.ndim != 2 or not given.size or not wanted.size:
        raise ValueError(
            f"inputs must be (P, N) and targets (P, M), not {given.shape} and {wanted.shape}"
        )
    if len(given) != len(wanted):
        raise ValueError(f"there are {len(given)} inputs but {len(wanted)} targets")
    return given, wanted


def _hardlims(net: Floats) -> Floats:
    return np.where(net >= 0, 1.0, -1.0)


def _product(left: Floats, right: Floats) -> Floats:
    """Return left rightᵀ, with sums that cancel given as exactly zero."""
    return _tidy(left @ right.T, np.abs(left) @ np.abs(right).T)


def _tidy(values: Floats, magnitude: Floats | float) -> Floats:
    """Return `values`, with 0 for each that is mere rounding beside terms of this `magnitude`."""
    return read_only(np.where(np.abs(values) <= _ROUNDING * magnitude, 0.0, values))
