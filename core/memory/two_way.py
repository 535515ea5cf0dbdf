"""Two-way recall, the bidirectional associative memory of Kosko (1988):

    y ← sign(W x),  x ← sign(Wᵀ y),  in turn until neither changes

Where a net input is 0 a cell keeps its value, which is 0 while it is unknown.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from hebbpad.core.base.arrays import Cells, Floats, Mask, read_only
from hebbpad.core.base.coding import CodedCells, Coding
from hebbpad.core.base.frozen import FrozenArrays
from hebbpad.core.base.grids import Shape
from hebbpad.core.base.progress import Progress
from hebbpad.core.base.shown import Shown
from hebbpad.core.memory.dynamics import Stop
from hebbpad.core.memory.pair_side import PairSide
from hebbpad.core.rules.weights import Weights

MOST_ROUNDS = 1000
_FLOAT32_WHOLE_NUMBERS = 2**24

# Takes states (B, N), and gives the net inputs of the other side.
NetInputs = Callable[[Cells], Floats]


@dataclass(frozen=True, eq=False)
class Pass(FrozenArrays):
    """One pass through the network: `forward` to the target, or else back to the input.

    nets: the net inputs of the side that it goes to.
    input, target: both sides after it, as vectors of ±1 with 0 for unknown.
    """

    forward: bool
    nets: Floats
    input: Cells | Floats
    target: Cells | Floats


@dataclass(frozen=True, eq=False)
class TwoWayRecall(FrozenArrays, Shown):
    """Where two-way recall ended, and how it came there.

    input, target: both sides, shaped as they were stored, in the coding that was given. A cell that
        is still unknown is 0, which in 0/1 or booleans looks white.
    unknown_input, unknown_target: the masks of those cells.
    stop: "fixed point", "cycle", or "limit" after `MOST_ROUNDS` rounds.
    pair: the place of the stored pair that it ended at, or None.
    start: the input and the target that it began with, as vectors.
    energies: −yᵀ W x at the start and after each of the `passes`, or None if there is no energy.
    grids: the shapes of the input and the target, each None for a vector.
    """

    input: CodedCells
    target: CodedCells
    unknown_input: Mask
    unknown_target: Mask
    stop: Stop
    pair: int | None
    start: tuple[Cells, Cells]
    passes: tuple[Pass, ...]
    energies: Floats | None
    grids: tuple[Shape | None, Shape | None]

    @property
    def energy(self) -> float | None:
        """The energy at the end, or None if there is none."""
        return None if self.energies is None else float(self.energies[-1])


def settle(
    there: NetInputs, back: NetInputs, x: Cells, y: Cells, forward: bool, progress: Progress
) -> tuple[tuple[Pass, ...], Stop]:
    """Send x `there` and y `back` in turn, beginning `forward` or not. Return the passes."""
    passes: list[Pass] = []
    seen = {(x.tobytes(), y.tobytes())}
    for done in range(MOST_ROUNDS):
        progress(done / MOST_ROUNDS)
        for goes_forward in (forward, not forward):
            old = y if goes_forward else x
            (nets,) = there(x[None]) if goes_forward else back(y[None])
            new = np.where(nets == 0, old, np.sign(nets)).astype(np.int16)
            x, y = (x, new) if goes_forward else (new, y)
            passes.append(Pass(goes_forward, nets, x, y))
            # The other side has just been computed from this one, so it cannot change either.
            if len(passes) > 1 and np.array_equal(new, old):
                return tuple(passes), Stop.FIXED_POINT
        state = x.tobytes(), y.tobytes()
        if state in seen:
            return tuple(passes), Stop.CYCLE
        seen.add(state)
    return tuple(passes), Stop.LIMIT


def start_of(side: PairSide, given: ArrayLike | None, noun: str) -> tuple[Cells, Coding]:
    """Return the cells that one side starts from, and the coding that its result is to have."""
    if given is None:
        return np.zeros(side.size, np.int16), side.coding
    values, coding = side.read(given, noun)
    check_signs(values, f"the given {noun}", may_be_unknown=True)
    return read_only(values.astype(np.int16)), coding


def energies_from_nets(x: Cells, y: Cells, passes: tuple[Pass, ...]) -> Floats:
    """Return −yᵀ W x at the start and after each pass, whose net inputs are W x or Wᵀ y."""
    first = passes[0].nets @ (y if passes[0].forward else x)
    later = (each.nets @ (each.target if each.forward else each.input) for each in passes)
    return 0.0 - np.array([first, *later], np.float64)


def exact_hebbian_weights(
    inputs: Floats, targets: Floats, rate: float
) -> tuple[Weights, Weights] | None:
    """Return Hebb's W and Wᵀ in float32, which is quicker, if ±1 pairs make its sums exact."""
    if max(inputs.size, targets.size) >= _FLOAT32_WHOLE_NUMBERS:
        return None
    if not all(((side == 1) | (side == -1)).all() for side in (inputs, targets)):
        return None
    inputs = inputs.astype(np.float32)
    targets = targets.astype(np.float32)
    there = Weights(targets, inputs, scale=rate, exact=True)
    return there, Weights(inputs, targets, scale=rate, exact=True)


def check_signs(vectors: Floats, noun: str, may_be_unknown: bool = False) -> None:
    """Raise a ValueError that names the first value that is not ±1, of one vector or of (P, N)."""
    is_bad = np.abs(vectors) != 1
    if may_be_unknown:
        is_bad &= vectors != 0
    if is_bad.any():
        *pair, entry = np.argwhere(is_bad)[0].tolist()
        owner = f"{noun} {pair[0] + 1}" if pair else noun
        allowed = "+1, −1 or 0 for unknown" if may_be_unknown else "+1 or −1"
        raise ValueError(
            f"two-way recall needs values of {allowed}, but entry {entry + 1} of {owner} "
            f"is {vectors[is_bad][0]:g}"
        )
