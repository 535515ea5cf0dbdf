"""The linear associator: real-valued inputs mapped to targets by the memory's own rules."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from types import MappingProxyType

import numpy as np
from numpy.typing import ArrayLike

from hebbpad.core.base.arrays import Cells, Floats, as_numbers, read_only, unit_rows
from hebbpad.core.base.coding import CodedCells
from hebbpad.core.base.frozen import FrozenArrays, ReadOnly
from hebbpad.core.base.parameters import Value
from hebbpad.core.base.progress import Progress, silent
from hebbpad.core.base.shown import Shown
from hebbpad.core.memory.pair_side import read_side
from hebbpad.core.memory.spec import RuleSpec
from hebbpad.core.memory.two_way import (
    NetInputs,
    Pass,
    TwoWayRecall,
    check_signs,
    energies_from_nets,
    exact_hebbian_weights,
    settle,
    start_of,
)
from hebbpad.core.rules import RULES, find_rule
from hebbpad.core.rules.training import DivergenceError, Learned
from hebbpad.core.rules.weights import Weights

ASSOCIATOR_RULES = tuple(name for name, rule in RULES.items() if rule.heteroassociative)

# Loose enough that 0.7071 counts as 1/√2.
_TYPED_PRECISION = 1e-4
_ROUNDING = 1e-13
# Rules divide by squared lengths, so one input at least must be this large.
_SMALLEST_PEAK = 1e-100
# A larger W is used through its factors, and is written out only when it is asked for.
_MOST_WRITTEN_OUT = 128**2


@dataclass(frozen=True, eq=False)
class Probe(FrozenArrays):
    """What the associator makes of one vector. A cosine with a zero vector is given as 0.

    presented: (N,), the vector p that W is given: the probe, normalised if the inputs are.
    length: the length of the probe before that.
    net: (M,), W p + b. output: `net`, or hardlims of it. Both are grids if the targets are.
    input_cosines: (P,), with each stored input. row_cosines: (M,), with each row of W.
    """

    presented: Floats
    length: float
    net: Floats
    output: CodedCells
    input_cosines: Floats
    row_cosines: Floats


class Associator(ReadOnly, Shown):
    """A linear map W from inputs to targets, learned from pairs of vectors or of grids.

    inputs: (P, N), or (P, rows, cols). Grids of 0/1 or booleans are learned as ±1.
    targets: likewise, of their own size; or (P,) for one output.
    rule: one of `ASSOCIATOR_RULES`. Further keywords are its parameters.
    normalize: scale each input, and each probe, to length 1.
    bias: learn b too, as the weight of one more input that is always 1, added after normalising.

    Raises ValueError for pairs that cannot be learned, and `DivergenceError` if the rule diverges.

    >>> pairs = Associator([[1, -1, 1, -1], [1, 1, -1, -1]], [[1, 1], [1, -1]])
    >>> pairs.probe([1, 1, -1, 0], hardlims=True).output.tolist()
    [1.0, -1.0]
    >>> pairs.recall(target=[1, -1]).input.tolist()
    [1, 1, -1, -1]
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
                f"{rule} cannot learn pairs: choose from {', '.join(ASSOCIATOR_RULES)}"
            )
        given, self.input_side = read_side(inputs, "inputs")
        numbers = as_numbers(targets, "targets")
        one_output = numbers.ndim == 1
        wanted, self.target_side = read_side(numbers[:, None] if one_output else numbers, "targets")
        if len(given) != len(wanted):
            raise ValueError(f"there are {len(given)} inputs but {len(wanted)} targets")
        if normalize and not given.any(axis=1).all():
            number = given.any(axis=1).argmin() + 1
            raise ValueError(f"input {number} is all zeros, so it cannot be normalised")
        #: (P, N): the inputs before any normalising. Grids are read column by column.
        self.given_inputs = read_only(given)
        self.inputs = read_only(unit_rows(given) if normalize else given)
        if 0 < max(self.inputs.max(), -self.inputs.min()) < _SMALLEST_PEAK:
            raise ValueError(f"every input is below {_SMALLEST_PEAK:g} in size: scale them up")
        #: The inputs as the rule is given them: (P, N), or with a bias's 1 last, (P, N + 1).
        self.extended_inputs = read_only(self._extended(self.inputs))
        self.targets = read_only(wanted)
        spec = RuleSpec(rule).but(**parameters)
        spec.refuse_unused(parameters)
        self._given_parameters = parameters
        self._parameters = self.rule.resolve(spec.parameters, self.extended_inputs)
        learned = self._learn(self.targets, progress)
        #: What there is to say of how learning ended.
        self.remark = learned.remark
        if learned.divergence:
            raise DivergenceError(learned.divergence.message)
        self._matrix = learned.weights
        self._is_sum_of_pairs = learned.strengths is not None
        self._make_read_only()

    @property
    def parameters(self) -> Mapping[str, Value]:
        """Every parameter of the rule, with the defaults filled in."""
        return MappingProxyType(self._parameters)

    @cached_property
    def lengths(self) -> Floats:
        """(P,): the length of each input as it was given."""
        return read_only(np.asarray(np.hypot.reduce(np.abs(self.given_inputs), axis=1)))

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
    def _is_small(self) -> bool:
        return math.prod(self._matrix.shape) <= _MOST_WRITTEN_OUT

    @cached_property
    def matrix(self) -> Weights:
        """W in factors, of which a block can be computed without the rest."""
        if self._is_small:
            return Weights(self.weights.T)
        whole = self._matrix
        size = self.input_side.size
        if whole.right is None:
            return replace(whole, left=whole.left[:size])
        return replace(whole, right=whole.right[:, :size])

    def matrix_without(self, pair: int) -> Weights | None:
        """Return W less one pair's outer product, or None if the rule does not just add those."""
        whole = self._matrix
        if not self._is_sum_of_pairs or whole.right is None:
            return None
        inputs = np.delete(whole.right[:, : self.input_side.size], pair, axis=0)
        return replace(whole, left=np.delete(whole.left, pair, axis=0), right=inputs)

    def net_inputs(self, presented: Floats) -> Floats:
        """Return W p + b, (B, M), for vectors (B, N) as `presented` gives them."""
        extended = self._extended(presented)
        if self._is_small:
            return _product(extended, self.extended_weights)
        return read_only(self._matrix.apply(extended))

    def presented(self, vector: Floats | Cells) -> Floats:
        """Return a vector (N,) as W is given it: normalised if the inputs are."""
        values = vector.astype(np.float64)
        return unit_rows(values[None])[0] if self.normalize else values

    @cached_property
    def bias(self) -> Floats:
        """b, read-only, (M,). It is 0 unless a bias was asked for."""
        return np.asarray(self.net_inputs(np.zeros((1, self.input_side.size)))[0])

    @cached_property
    def gram(self) -> Floats:
        """XᵀX, (P, P): the inner products of the `extended_inputs`."""
        return _product(self.extended_inputs, self.extended_inputs)

    @cached_property
    def gram_inverse(self) -> Floats | None:
        """(XᵀX)⁻¹, or None if it has none, because some input is a weighted sum of the others."""
        if np.linalg.matrix_rank(self.extended_inputs) < len(self.inputs):
            return None
        # This is X⁺ X⁺ᵀ, which loses fewer digits than inverting XᵀX does.
        pseudoinverse = np.linalg.pinv(self.extended_inputs.T, rcond=0)
        inverse = pseudoinverse @ pseudoinverse.T
        sizes = np.sqrt(np.diag(inverse))
        return _tidy(inverse, np.outer(sizes, sizes))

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

    @property
    def is_exactly_orthonormal(self) -> bool:
        """Whether XᵀX is the identity, and not just to the precision of typed numbers."""
        return bool(np.abs(self.gram - np.eye(len(self.gram))).max() < 100 * _ROUNDING)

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
        if not self._is_small and self._exact_weights:
            return read_only(self._exact_weights[0].apply(self.inputs))
        return self.net_inputs(self.inputs)

    @cached_property
    def signs(self) -> Floats:
        """hardlims of each output, (P, M): +1 where it is 0 or more, and otherwise −1."""
        return read_only(signs_of(self.outputs))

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
        """Return what W makes of a `vector`, or a grid if the inputs are grids.

        With `hardlims` the output is +1 or −1, or in the coding of the targets' grids.

        >>> fruit = Associator([[1, -1, -1], [1, 1, -1]], [-1, 1])
        >>> fruit.probe([-1, -1, -1], hardlims=True).output.tolist()
        [-1.0]
        """
        values, _ = self.input_side.read(vector, "probe")
        direction = unit_rows(values[None])
        presented = self.presented(values)
        net = self.net_inputs(presented[None])[0]
        side = self.target_side
        output = signs_of(net) if hardlims else net
        if hardlims and side.coding.white == 0:
            output = side.coding.written(output)
        return Probe(
            presented=presented,
            length=math.hypot(*values),
            net=side.shaped(net),
            output=side.shaped(output),
            input_cosines=_product(direction, unit_rows(self.inputs))[0],
            row_cosines=self._row_cosines(direction),
        )

    def _row_cosines(self, direction: Floats) -> Floats:
        if self._is_small:
            return np.asarray(_product(direction, unit_rows(self.weights))[0])
        return np.asarray(self.matrix.apply(direction)[0] / self._row_lengths)

    @cached_property
    def _row_lengths(self) -> Floats:
        """The length of each row of W, or 1 for a row of zeros. W is not written out for it."""
        matrix = self.matrix
        rows = matrix.left
        if matrix.right is not None:
            # rightᵀ = Q R, and Q changes no length.
            rows = np.linalg.qr(matrix.right.T, mode="r") @ rows
        lengths = matrix.scaled(np.linalg.norm(rows, axis=0))
        return np.where(lengths > 0, lengths, 1)

    @property
    def has_energy(self) -> bool:
        """Whether two-way recall has the energy −yᵀ W x: under Hebb's rule, with no bias."""
        return self.rule.name == "hebb" and not self.has_bias

    def way_back(self, progress: Progress = silent) -> "Associator":
        """Return the same rule, learned from the ±1 targets to the ±1 inputs.

        Under Hebb's rule its weights are Wᵀ. It is learned once, when it is first needed.
        """
        if "_way_back" not in vars(self):
            check_signs(self.given_inputs, "input")
            check_signs(self.targets, "target")
            try:
                vars(self)["_way_back"] = Associator(
                    self.targets,
                    self.given_inputs,
                    self.rule.name,
                    self.normalize,
                    bias=self.has_bias,
                    progress=progress,
                    **self._given_parameters,
                )
            except DivergenceError as error:
                raise DivergenceError(f"on the way back, {error}") from None
        back: Associator = vars(self)["_way_back"]
        return back

    def recall(
        self,
        input: ArrayLike | None = None,
        target: ArrayLike | None = None,
        *,
        progress: Progress = silent,
    ) -> TwoWayRecall:
        """Send ±1 pairs through the network both ways, until the two sides settle.

        Give an `input`, a `target` or both, shaped as they were stored, with 0 for an unknown cell.
        The side that is not given is updated first; if both are given, that is the target.

        >>> pairs = Associator([[1, -1, 1, -1], [1, 1, -1, -1]], [[1, 1], [1, -1]])
        >>> end = pairs.recall(input=[1, 1, -1, 0])
        >>> end.input.tolist(), end.target.tolist()
        ([1, 1, -1, -1], [1, -1])
        """
        if input is None and target is None:
            raise ValueError("give an input, a target or both to recall from")
        there, back = self._sums_both_ways(progress)
        x, input_coding = start_of(self.input_side, input, "input")
        y, target_coding = start_of(self.target_side, target, "target")
        passes, stop = settle(there, back, x, y, input is not None, progress)
        end = passes[-1]
        energies = None
        if self.has_energy:
            energies = self._energies(x, y, passes)
        return TwoWayRecall(
            input=self.input_side.written(end.input, input_coding),
            target=self.target_side.written(end.target, target_coding),
            unknown_input=self.input_side.shaped(end.input == 0),
            unknown_target=self.target_side.shaped(end.target == 0),
            stop=stop,
            pair=self.place_of(end.input, end.target),
            start=(x, y),
            passes=passes,
            energies=energies,
            grids=(self.input_side.grid, self.target_side.grid),
        )

    def _energies(self, x: Cells, y: Cells, passes: tuple[Pass, ...]) -> Floats:
        """Return −yᵀ W x at the start and after each pass."""
        if self.normalize:
            states = [(x, y), *((each.input, each.target) for each in passes)]
            inputs, targets = (np.array(side, np.float64) for side in zip(*states, strict=True))
            return np.asarray(0.0 - (targets * self.net_inputs(inputs)).sum(axis=1))
        return energies_from_nets(x, y, passes)

    def place_of(self, input: Cells | Floats, target: Cells | Floats) -> int | None:
        """Return the place of the first ±1 pair that is these two vectors, or None if none is."""
        for place in np.flatnonzero(self.targets @ target == len(target)).tolist():
            if np.array_equal(self.given_inputs[place], input):
                return int(place)
        return None

    def _sums_both_ways(self, progress: Progress) -> tuple[NetInputs, NetInputs]:
        """Return what gives the net inputs of the target, and those of the input."""
        back = self.way_back(progress)
        if exact := self._exact_weights:
            return exact[0].apply, exact[1].apply
        return self._nets_of, back._nets_of

    def _nets_of(self, states: Cells) -> Floats:
        values = states.astype(np.float64)
        return self.net_inputs(unit_rows(values) if self.normalize else values)

    @cached_property
    def _exact_weights(self) -> tuple[Weights, Weights] | None:
        if not self.has_energy or self.normalize:
            return None
        return exact_hebbian_weights(self.inputs, self.targets, self._matrix.scale)


def signs_of(net: Floats) -> Floats:
    """Return hardlims of the net inputs: +1 where one is 0 or more, and otherwise −1."""
    return np.where(net >= 0, 1.0, -1.0)


def _product(left: Floats, right: Floats) -> Floats:
    """Return left rightᵀ, with sums that cancel given as exactly zero."""
    return _tidy(left @ right.T, np.abs(left) @ np.abs(right).T)


def _tidy(values: Floats, magnitude: Floats | float) -> Floats:
    """Return `values`, with 0 for each that is mere rounding beside terms of this `magnitude`."""
    return read_only(np.where(np.abs(values) <= _ROUNDING * magnitude, 0.0, values))
