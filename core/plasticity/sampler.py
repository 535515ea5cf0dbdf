"""The order in which samples are presented."""

import numpy as np

from hebbpad.core.base.arrays import Indices
from hebbpad.core.base.choices import Option
from hebbpad.core.base.streams import Stream


class Order(Option):
    """Each pass through the samples is in a new random order, or in the listed one."""

    SHUFFLED = "shuffled"
    LISTED = "listed"


class Sampler:
    """The indices of `count` samples, pass after pass. The `seed` fixes any shuffling."""

    def __init__(self, count: int, order: Order, seed: int) -> None:
        self._count = count
        self._order = order
        self._shuffles = Stream(seed, branch=1)
        self._queue = np.zeros(0, np.intp)

    def take(self, length: int) -> Indices:
        """Return the next `length` indices."""
        while len(self._queue) < length:
            self._queue = np.concatenate([self._queue, self._more_passes()])
        taken = self._queue[:length]
        self._queue = self._queue[length:]
        return taken

    def _more_passes(self) -> Indices:
        passes = 1 + 1024 // self._count
        if self._order == Order.LISTED:
            return np.tile(np.arange(self._count), passes)
        return self._shuffles.permutations(passes, self._count).ravel()
