"""A probe on its way through the associator, once or both ways, at any moment of its playback."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hebbpad.app.model.associator.pairs import associator_of
from hebbpad.app.model.associator.probes import probe_vector
from hebbpad.app.model.playback.equation import Equation
from hebbpad.app.model.playback.pace import Pace
from hebbpad.core.base.arrays import Cells, Floats, Mask
from hebbpad.core.base.progress import Progress, silent
from hebbpad.core.memory.associator import Associator, signs_of
from hebbpad.core.memory.two_way import Pass, TwoWayRecall
from hebbpad.core.pad.associator import AssociatorSettings, Layer

# The playback's positions in one pass through the network.
PASS_STEPS = 60

_LOOK_SECONDS = 0.35
_PASS_SECONDS = 1.4
_LONGEST_SECONDS = 7.0


@dataclass(frozen=True, eq=False)
class LearnedPairs:
    """An associator, and for each pair whether the signs of its output are its target."""

    associator: Associator
    signs_right: Mask

    def right(self, by_sign: bool) -> Mask:
        """Return which inputs bring back their targets: in their signs, or else exactly."""
        return self.signs_right if by_sign else self._exact

    @cached_property
    def _exact(self) -> Mask:
        return np.asarray(~self.associator.errors.any(axis=1))


def learn(settings: AssociatorSettings, progress: Progress = silent) -> LearnedPairs:
    """Learn the pairs, and judge each of them."""
    associator = associator_of(settings, progress)
    is_right = np.where(associator.outputs >= 0, associator.targets == 1, associator.targets == -1)
    return LearnedPairs(associator, np.asarray(is_right.all(axis=1)))


@dataclass(frozen=True, eq=False)
class Moment:
    """Both sides as they are seen at one position of the playback.

    number: which pass is under way or has just ended, counted from 0.
    share: how much of it is done. At 1 its result is in `input` or `target`.
    equation: the sum of that pass, as far as it has come.
    """

    number: int
    forward: bool
    share: float
    input: Floats | Cells
    target: Floats | Cells
    equation: Equation

    def side(self, layer: Layer) -> Floats | Cells:
        """Return the input or the target."""
        return self.input if layer == Layer.INPUTS else self.target


@dataclass(frozen=True, eq=False)
class Flow:
    """What the associator makes of the probes.

    start: the input and the target that are given, with 0 for unknown.
    recall: the result of two-way recall, or None for one pass from the input.
    pair: the stored pair that the probes were made of, if that is known.
    """

    learned: LearnedPairs
    settings: AssociatorSettings
    start: tuple[Floats, Floats]
    passes: tuple[Pass, ...]
    recall: TwoWayRecall | None
    pair: int | None

    @property
    def by_sign(self) -> bool:
        """Whether an output is only the sign of its net input."""
        return judges_by_sign(self.settings, self.learned.associator)

    @property
    def last(self) -> int:
        """The playback's last position."""
        return PASS_STEPS * len(self.passes)

    def stored(self, layer: Layer) -> Floats | None:
        """Return one side of the pair that the probes were made of."""
        if self.pair is None:
            return None
        return np.asarray(stored_vectors(self.learned.associator, layer)[self.pair])

    def pace(self) -> Pace:
        """Return a pace that rests for a moment before each pass."""
        durations = np.tile([_LOOK_SECONDS, _PASS_SECONDS], len(self.passes))
        positions = PASS_STEPS * (np.arange(len(durations) + 1) // 2)
        pace = Pace(np.cumsum([0, *durations]), positions.astype(np.float64))
        return pace.lasting(min(pace.seconds, _LONGEST_SECONDS))

    def at(self, position: int) -> Moment:
        """Return the moment at a position of the playback."""
        number = max(position - 1, 0) // PASS_STEPS
        share = position / PASS_STEPS - number
        now = self.passes[number]
        before = self.passes[number - 1] if number else None
        x, y = (before.input, before.target) if before else self.start
        sender = x if now.forward else y
        network = self.learned.associator
        if not now.forward:
            network = network.way_back()
        presented = network.presented(sender)
        summed = round(share * len(sender))
        nets = now.nets
        result = None
        if share == 1:
            x, y = now.input, now.target
            result = y if now.forward else x
        elif not summed:
            nets = network.bias
        else:
            so_far = np.where(np.arange(len(sender)) < summed, presented, 0)
            nets = network.net_inputs(so_far[None])[0]
        reach = float(np.abs(now.nets).max()) or 1.0
        state = sender.astype(np.int16) if self.settings.input_grids else presented
        equation = Equation(state, summed, nets, reach, result, None, number + 1)
        return Moment(number, now.forward, share, x, y, equation)


def judges_by_sign(settings: AssociatorSettings, associator: Associator) -> bool:
    """Whether only the sign of an output counts."""
    return settings.hardlims or settings.both_ways or associator.classifies


def flow_of(
    learned: LearnedPairs, settings: AssociatorSettings, progress: Progress = silent
) -> Flow:
    """Send the probes through the associator. Raises ValueError if they cannot be."""
    associator = learned.associator
    x = probe_vector(settings, Layer.INPUTS)
    recall = None
    if settings.both_ways:
        y = probe_vector(settings, Layer.TARGETS)
        recall = two_way_recall(associator, x, y, progress)
        passes = recall.passes
    else:
        y = np.zeros(associator.target_side.size)
        nets = associator.net_inputs(associator.presented(x)[None])[0]
        signs = signs_of(nets).astype(np.int16)
        passes = (Pass(True, nets, x, signs if judges_by_sign(settings, associator) else nets),)
    return Flow(learned, settings, (x, y), passes, recall, _source(associator, settings, x, y))


def two_way_recall(
    associator: Associator, x: Floats, y: Floats, progress: Progress = silent
) -> TwoWayRecall:
    """Recall from two vectors. An input that is all unknown counts as not given."""
    given = associator.input_side.shaped(x) if x.any() else None
    return associator.recall(given, associator.target_side.shaped(y), progress=progress)


def _source(
    associator: Associator, settings: AssociatorSettings, x: Floats, y: Floats
) -> int | None:
    """A painted probe is the chosen pair's. A typed one is that of a pair with its values."""
    given = {Layer.INPUTS: x, Layer.TARGETS: y} if settings.both_ways else {Layer.INPUTS: x}
    painted = [vector for layer, vector in given.items() if settings.grids(layer)]
    if any(vector.any() or not settings.both_ways for vector in painted):
        return settings.pair
    agrees = np.ones(len(associator.inputs), np.bool_)
    for layer, vector in given.items():
        is_unknown = (vector == 0) & settings.both_ways
        agrees &= ((stored_vectors(associator, layer) == vector) | is_unknown).all(axis=1)
    if agrees[settings.pair]:
        return settings.pair
    return int(agrees.argmax()) if agrees.any() else None


def stored_vectors(associator: Associator, layer: Layer) -> Floats:
    """Return one side of the pairs, (P, length), before any normalising."""
    return associator.given_inputs if layer == Layer.INPUTS else associator.targets
