"""Random numbers that a seed fixes for good, so that marks agree on every computer.

numpy may change what a `Generator` makes of a seed. It promises to keep only the bit generators
and the methods of `RandomState` (NEP 19), so everything here is built on those. The values are the
ones that `numpy.random.default_rng(seed)` gives in numpy 2.4, on which saved work depends.
"""

import itertools
import math
import secrets
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hebbpad.core.base.arrays import Floats, Indices, Mask, as_count
from hebbpad.core.base.parameters import MAX_SEED

Size = int | tuple[int, ...]
GivenSeed = int | np.random.Generator | None

# Normal values are made this many at a time, so that the work stays in the processor's cache.
_NORMALS_AT_ONCE = 2**15
_LAYERS = 256
# With that many layers, the ziggurat's lowest one ends here and the tail begins.
_TAIL_START = 3.6541528853610088


def as_seed(seed: GivenSeed) -> int:
    """Return a whole `seed` as it is, one drawn from a `Generator`, or for None a fresh one."""
    if seed is None:
        return secrets.randbelow(MAX_SEED)
    if isinstance(seed, np.random.Generator):
        return int(seed.integers(MAX_SEED))
    return as_count(seed, "the seed")


class Stream:
    """The random numbers of a `seed`, which is a whole number or a list of them.

    Each `branch` of a seed is independent of the others, and of the seed's own stream.
    """

    def __init__(self, seed: int | Sequence[int], branch: int | None = None) -> None:
        spawn_key = () if branch is None else (branch,)
        self._bits = np.random.PCG64(np.random.SeedSequence(seed, spawn_key=spawn_key))
        self._methods = np.random.RandomState(self._bits)

    def uniform(self, shape: Size) -> Floats:
        """Return values from 0 up to, but not including, 1."""
        return self._methods.random_sample(shape)

    def chances(self, shape: Size, probability: float) -> Mask:
        """Return a mask in which each entry is set with this `probability`."""
        # The upper 24 bits of a word are a fraction, which is compared in single precision.
        fractions_below = math.ceil(np.float32(probability) * 2**24)
        return self._words(shape) < fractions_below * 2**8

    def raw_bits(self, count: int) -> NDArray[np.int32]:
        """Return `count` numbers of 32 random bits each. This is the quickest kind of draw."""
        return self._bits.random_raw((count + 1) // 2).view(np.int32)[:count]

    def integers(self, stop: int, count: int) -> Indices:
        """Return `count` whole numbers from 0 to `stop` − 1, where `stop` is below 2³².

        By Lemire's method: the upper half of word × stop is the number, and the lower half tells
        the few words that would make some numbers likelier than others.
        """
        numbers = np.zeros(count, np.intp)
        made = count if stop == 1 else 0
        while made < count:
            products = self._words(count - made) * np.uint64(stop)
            fair = products[products.astype(np.uint32) >= 2**32 % stop]
            numbers[made : made + len(fair)] = fair >> 32
            made += len(fair)
        return numbers

    def permutation(self, size: int) -> Indices:
        """Return the numbers from 0 to `size` − 1 in a random order."""
        return self._methods.permutation(size).astype(np.intp, copy=False)

    def permutations(self, count: int, size: int) -> Indices:
        """Return (count, size), with a `permutation` in each row."""
        rows = np.tile(np.arange(size), (count, 1))
        if count <= size:
            for row in rows:
                self._methods.shuffle(row)
            return rows
        # Many short rows make the swaps of the same Fisher-Yates shuffle side by side.
        places = np.arange(size - 1, 0, -1)
        partners = self._methods.randint(places + 1, size=(count, len(places)))
        every = np.arange(count)
        for place, partner in zip(places, partners.T, strict=True):
            displaced = rows[every, partner]
            rows[every, partner] = rows[:, place]
            rows[:, place] = displaced
        return rows

    def normal(self, shape: tuple[int, ...]) -> Floats:
        """Return values of the standard normal distribution."""
        values = np.empty(math.prod(shape))
        made = 0
        while made < len(values):
            more = _ziggurat_values(self._bits, min(len(values) - made, _NORMALS_AT_ONCE))
            values[made : made + len(more)] = more
            made += len(more)
        return values.reshape(shape)

    def _words(self, shape: Size) -> NDArray[np.uint32]:
        return self._methods.randint(2**32, size=shape, dtype=np.uint32)


class _Ziggurat(NamedTuple):
    """Layers of equal area that cover half the bell curve. Layer 0 is the lowest, with the tail.

    The others count from the top down. widths: each layer's.
    inner: the width up to which it lies wholly under the curve.
    heights: the curve's at each layer's outer edge, but for heights[0], which is the peak.
    """

    widths: Floats
    inner: Floats
    heights: Floats


def _gaussian(x: float) -> float:
    return math.exp(-x * x / 2)


@cache
def _ziggurat() -> _Ziggurat:
    tail_area = math.sqrt(math.pi / 2) * math.erfc(_TAIL_START / math.sqrt(2))
    area = _TAIL_START * _gaussian(_TAIL_START) + tail_area
    edges = [_TAIL_START]
    while len(edges) < _LAYERS - 1:
        top = _gaussian(edges[0]) + area / edges[0]
        edges.insert(0, math.sqrt(-2 * math.log(top)))
    return _Ziggurat(
        widths=np.array([area / _gaussian(_TAIL_START), *edges]),
        inner=np.array([_TAIL_START, 0.0, *edges[:-1]]),
        heights=np.array([1.0, *map(_gaussian, edges)]),
    )


def _ziggurat_values(bits: np.random.PCG64, attempts: int) -> Floats:
    """Up to `attempts` normal values, by Marsaglia and Tsang's ziggurat method.

    Each word of 64 bits picks a layer, a sign and a place along the layer. Nearly every such place
    lies under the curve. The others use up the words after them to settle what becomes of them.
    """
    ziggurat = _ziggurat()
    words = bits.random_raw(attempts)
    layers = (words & 0xFF).astype(np.intp)
    negative = (words & 0x100) > 0
    sizes = ((words >> 9) & (2**52 - 1)) * 2.0**-52 * ziggurat.widths[layers]
    kept = np.ones(attempts, np.bool_)

    def uniforms_after(attempt: int) -> Iterator[float]:
        for later in itertools.count(attempt + 1):
            kept[later : later + 1] = False
            word = words[later] if later < attempts else bits.random_raw()
            yield (int(word) >> 11) * 2.0**-53

    for attempt in np.flatnonzero(sizes >= ziggurat.inner[layers]).tolist():
        if not kept[attempt]:
            continue
        layer = layers[attempt]
        uniforms = uniforms_after(attempt)
        if layer == 0:
            sizes[attempt] = _tail_value(uniforms)
            negative[attempt] = (words[attempt] >> 17) & 1
        else:
            top, bottom = ziggurat.heights[layer - 1 : layer + 1]
            kept[attempt] = bottom + (top - bottom) * next(uniforms) < _gaussian(sizes[attempt])
    return np.asarray(np.where(negative, -sizes, sizes)[kept])


def _tail_value(uniforms: Iterator[float]) -> float:
    """A normal value beyond the ziggurat's lowest layer, by rejection from an exponential."""
    while True:
        beyond = -math.log1p(-next(uniforms)) / _TAIL_START
        if -2 * math.log1p(-next(uniforms)) > beyond**2:
            return _TAIL_START + beyond
