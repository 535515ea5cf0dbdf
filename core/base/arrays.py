"""Array types and helpers, and the checks that public entries run on what they are given.

Each check is named `as_…`, and raises a ValueError that calls its input `what`.
"""

from numbers import Integral
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from hebbpad.core.base.numbers import LARGEST

# Not int8: a dot product of two patterns would overflow from 128 cells on.
Cells = NDArray[np.int16]
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]
Floats = NDArray[np.floating[Any]]

_Array = TypeVar("_Array", bound=NDArray[Any])


def read_only(array: _Array) -> _Array:
    """Make `array` itself read-only, and return it."""
    array.flags.writeable = False
    return array


def from_dark(dark: Mask, dtype: DTypeLike = np.int16) -> Cells:
    """Return cells that are +1 where `dark`, and −1 elsewhere."""
    cells = dark.astype(dtype)
    cells += cells
    cells -= 1
    return cells


def same_rows(one: Cells | Mask, other: Cells | Mask) -> Mask:
    """Return whether each row of `one` equals that of `other`."""
    same = one == other
    # Looking for each row's first difference takes half the time of `all`.
    first_difference = same.argmin(axis=1)
    return np.asarray(same[np.arange(len(same)), first_difference])


def unit_rows(rows: Floats) -> Floats:
    """Return each row scaled to length 1. A row of zeros stays as it is."""
    # By a power of two first, which is exact, so that the squares of tiny values do not vanish.
    _, exponents = np.frexp(np.abs(rows).max(axis=1, keepdims=True))
    rows = np.ldexp(rows, -exponents)
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    unit: Floats = rows / np.where(lengths > 0, lengths, 1)
    return unit


def spread_over(start: int, stop: int, most: int) -> Indices:
    """Return every index from `start` up to `stop`, or `most` of them at even steps."""
    count = min(stop - start, most)
    return start + ((np.arange(count) + 0.5) * (stop - start) / count).astype(np.intp)


def as_numbers(values: ArrayLike, what: str) -> NDArray[Any]:
    """Return `values` as an array of real numbers or booleans, not copied if it is one already."""
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(f"the {what} differ in size: every row needs the same length") from None
    if array.dtype.kind in "biuf":
        return array
    if array.dtype.kind == "c" and not array.imag.any():
        return array.real
    for value in array.ravel().tolist():
        if isinstance(value, str | bytes | complex) or not hasattr(value, "__float__"):
            raise ValueError(f"the {what} must be real numbers, but one is {value!r}")
    return array.astype(np.float64)


def as_finite(values: ArrayLike, what: str) -> Floats:
    """Return a float64 copy of `values`, none of which may be NaN or infinite."""
    array = as_numbers(values, what).astype(np.float64)
    if not np.isfinite(array).all():
        raise ValueError(f"the {what} must be finite, but one is {array[~np.isfinite(array)][0]}")
    return array


def as_cells(values: ArrayLike, what: str) -> Cells:
    """Return a ±1 copy of `values`, which must be ±1, 0/1 or boolean."""
    array = as_numbers(values, what)
    dark = np.asarray(array == 1)
    white_count = array.size - np.count_nonzero(dark)
    if any(np.count_nonzero(array == white) == white_count for white in (-1, 0)):
        return from_dark(dark)
    strangers = array[~dark & (array != -1) & (array != 0)]
    if strangers.size:
        raise ValueError(f"the {what} must be ±1, 0/1 or boolean, but one value is {strangers[0]}")
    raise ValueError(
        f"the {what} mix -1 and 0: write white as one or the other, "
        "and mark unknown cells with the `hidden` mask"
    )


def as_mask(values: ArrayLike, shape: tuple[int, ...], what: str) -> Mask:
    """Return the boolean `values` as an array, repeated to fill `shape`."""
    mask = as_numbers(values, what)
    if mask.dtype != np.bool_:
        raise ValueError(f"the {what} must be boolean, not {mask.dtype}")
    if mask.ndim == 0 or mask.shape != shape[-mask.ndim :]:
        raise ValueError(f"the {what} has shape {mask.shape}, which does not fit cues of {shape}")
    return np.broadcast_to(mask, shape)


def as_count(value: object, what: str, low: int = 0, high: int | None = None) -> int:
    """Return `value` as an int. It must be a whole number from `low` to `high`."""
    if isinstance(value, Integral) and not isinstance(value, bool):
        count = int(value)
        if low <= count and (high is None or count <= high):
            return count
    span = f"{low:,} or more" if high is None else f"from {low:,} to {high:,}"
    raise ValueError(f"{what} must be a whole number, {span}, not {value!r}")


def as_bounded(values: ArrayLike, what: str) -> Floats:
    """Return a float64 copy of `values`, none of which may be beyond `LARGEST` in size."""
    array = as_finite(values, what)
    if np.abs(array).max(initial=0) > LARGEST:
        raise ValueError(f"the {what} must be at most {LARGEST:g} in size")
    return array
