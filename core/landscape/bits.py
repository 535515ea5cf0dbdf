"""States as numbers, and sets of states as bits. Digit i of a number is 1 if cell i is dark."""

import numpy as np
from numpy.typing import NDArray

from hebbpad.core.base.arrays import Cells, Indices, Mask, from_dark

Bits = NDArray[np.uint64]


def numbered_states(numbers: Indices, size: int) -> Cells:
    """Return the states (B, N) of up to 32 cells that have these `numbers`."""
    octets = numbers.astype("<u4")[:, None].view(np.uint8)
    digits = np.unpackbits(octets, axis=1, count=size, bitorder="little")
    return from_dark(digits.view(np.bool_))


def every_state(size: int) -> Cells:
    """Return all the states of `size` cells, in the order of their numbers."""
    return numbered_states(np.arange(2**size), size)


def numbers_of(dark: Mask) -> Indices:
    """Return the numbers of the states (B, N) of up to 24 cells that are `dark` in these cells."""
    place_values = (1 << np.arange(dark.shape[1])).astype(np.float32)
    return np.asarray(dark.astype(np.float32) @ place_values, np.intp)


def packed(marks: Mask) -> Bits:
    """Return each row of `marks` as whole words of 64 bits."""
    padded = np.pad(marks, ((0, 0), (0, -marks.shape[1] % 64)))
    return np.ascontiguousarray(np.packbits(padded, axis=1)).view(np.uint64)


def rows_with_any(bits: Bits) -> Indices:
    """Return the indices of the rows of `bits`, of up to 32 words, that have any bit set."""
    if bits.shape[1] < 32:
        return np.flatnonzero(bits.any(axis=1))
    # One bit for each word makes a row one number, which is three times as quick as `any`.
    return np.flatnonzero(np.packbits(bits != 0).view(np.uint32))
