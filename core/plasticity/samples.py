"""The inputs of a run: their checks, their statistics, and the ones that Hebbpad can make."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from hebbpad.core.base.arrays import Floats, as_finite, read_only
from hebbpad.core.base.frozen import ReadOnly
from hebbpad.core.base.numbers import LARGEST, counted
from hebbpad.core.base.preparation import Preparation
from hebbpad.core.base.streams import Stream

_CLOUD_POINTS = 600
_NOISY_COPIES = 600


class Samples(ReadOnly):
    """Inputs (S, N), presented pass after pass. A single row is one constant input.

    Rows that are all the same are refused as a slip, unless they `may_repeat`.
    """

    def __init__(
        self, inputs: ArrayLike, preparation: str = Preparation.RAW, may_repeat: bool = False
    ) -> None:
        values = _checked_inputs(inputs)
        #: Whether every sample is the same.
        self.constant = bool((values == values[0]).all())
        if self.constant and min(values.shape) > 1 and not may_repeat:
            raise ValueError(
                f"the inputs are constant: all {len(values):,} samples are the same, "
                "so they have no structure to learn"
            )
        self.preparation = Preparation(preparation)
        if self.constant and self.preparation != Preparation.RAW:
            raise ValueError(f"the input is constant, so it is 0 when it is {preparation}")
        self._shift, self._scale = _shift_and_scale(values, self.preparation)
        if self.preparation != Preparation.RAW:
            values = self.prepared(values)
        #: The samples as they are learned from.
        self.values: Floats = read_only(values)
        self.size = int(values.shape[1])
        self.mean: Floats = read_only(values.mean(axis=0))
        self.squared_lengths: Floats = read_only(np.einsum("sn,sn->s", values, values))
        self._make_read_only()

    def __repr__(self) -> str:
        return f"<{counted(len(self.values), 'sample')} of {counted(self.size, 'input')}>"

    def prepared(self, inputs: ArrayLike) -> Floats:
        """Return other `inputs` (..., N), shifted and scaled as the samples were."""
        return np.asarray((as_finite(inputs, "inputs") - self._shift) / self._scale)

    @property
    def unit_sized(self) -> bool:
        """Whether a vector of length 1 can be seen in a picture of these samples."""
        return bool(0.05 < self.squared_lengths.mean() < 50)

    @cached_property
    def correlation(self) -> "Moments":
        """The matrix ⟨u uᵀ⟩."""
        return Moments(self.values)

    @cached_property
    def covariance(self) -> "Moments":
        """The matrix ⟨u uᵀ⟩ of the samples less their mean."""
        return Moments(self.values - self.mean)


def _checked_inputs(inputs: ArrayLike) -> Floats:
    values = as_finite(inputs, "inputs")
    if not values.size:
        raise ValueError("the inputs are empty: give at least one sample with one value")
    if values.ndim != 2:
        raise ValueError(f"the inputs must have shape (samples, N), not {values.shape}")
    if not values.any():
        raise ValueError("the inputs are constant at zero, so no rule has anything to learn")
    if not 1 / LARGEST <= np.abs(values).max() <= LARGEST:
        raise ValueError(f"the inputs must be from {1 / LARGEST:g} to {LARGEST:g} in size")
    return values


def _shift_and_scale(values: Floats, preparation: Preparation) -> tuple[Floats, Floats]:
    shift = np.zeros(values.shape[1])
    scale = np.ones(values.shape[1])
    if preparation != Preparation.RAW:
        # A constant column must become exactly 0: scaling would blow up the rounding of its mean.
        shift = np.where((values == values[0]).all(axis=0), values[0], values.mean(axis=0))
    if preparation == Preparation.STANDARDISED:
        deviations = np.sqrt(np.mean((values - shift) ** 2, axis=0))
        scale = np.where(deviations > 0, deviations, 1)
    return read_only(shift), read_only(scale)


class Moments(ReadOnly):
    """The matrix ⟨u uᵀ⟩ of some samples, by its eigenvalues (largest first) and vectors (rows)."""

    def __init__(self, samples: Floats) -> None:
        count, size = samples.shape
        # With fewer samples than inputs, their dot products are a smaller matrix with the same
        # eigenvalues, and its eigenvectors say how to mix the samples.
        few = count < size
        products = samples @ samples.T if few else samples.T @ samples
        values, columns = np.linalg.eigh(products / count)
        kept = np.flatnonzero(values > max(values[-1], 0) * 1e-13)[::-1]
        self.values: Floats = read_only(values[kept])
        vectors = columns.T[kept]
        if few:
            vectors = vectors @ samples / np.sqrt(count * self.values)[:, None]
        self.vectors: Floats = read_only(vectors)
        self._make_read_only()

    def eigenspace(self, place: int) -> Floats:
        """Return the eigenvectors that share eigenvalue number `place`; none past the rank."""
        if place >= len(self.values):
            return self.vectors[:0]
        is_equal = np.isclose(self.values, self.values[place], rtol=1e-9, atol=0)
        return self.vectors.compress(is_equal, axis=0)

    def times(self, weights: Floats) -> Floats:
        """Return the matrix times each row of `weights` (K, N)."""
        return np.asarray((weights @ self.vectors.T * self.values) @ self.vectors)


def cloud(
    angle: float, spread: tuple[float, float], mean: tuple[float, float], seed: int
) -> Floats:
    """Return a 2-D Gaussian cloud of points, which the `seed` fixes.

    It has exactly this `mean`, and the deviations `spread` along and across `angle`, in degrees.
    """
    points = Stream(seed).normal((_CLOUD_POINTS, 2))
    # Whitened, the points have exactly the mean 0 and the deviation 1 in every direction.
    points -= points.mean(axis=0)
    moments = Moments(points)
    points = points @ moments.vectors.T / np.sqrt(moments.values) @ moments.vectors
    return np.asarray(points @ cloud_axes(angle, spread) + mean)


def cloud_axes(angle: float, spread: tuple[float, float]) -> Floats:
    """Return a cloud's two axes as rows, each as long as the deviation along it."""
    cos = math.cos(math.radians(angle))
    sin = math.sin(math.radians(angle))
    return np.asarray(np.diag(spread) @ [[cos, sin], [-sin, cos]])


def cloud_covariance(angle: float, spread: tuple[float, float]) -> Floats:
    """Return the covariance matrix of a cloud."""
    axes = cloud_axes(angle, spread)
    return np.asarray(axes.T @ axes)


def cloud_shape(covariance: ArrayLike) -> tuple[float, tuple[float, float]]:
    """Return the angle and the spread of the cloud that has this 2×2 covariance matrix."""
    matrix = as_finite(covariance, "covariances")
    if matrix.shape != (2, 2):
        raise ValueError("a cloud's covariance matrix has two rows of two numbers")
    if not math.isclose(matrix[0, 1], matrix[1, 0], abs_tol=1e-12):
        raise ValueError("a covariance matrix is symmetric, so its two covariances must be equal")
    (smaller, larger), vectors = np.linalg.eigh(matrix)
    if smaller <= 0:
        raise ValueError(
            "the variances must be positive, and their product larger than the covariance squared"
        )
    angle = math.degrees(math.atan2(vectors[1, 1], vectors[0, 1])) % 180
    return angle, (math.sqrt(larger), math.sqrt(smaller))


def prototypes(count: int, similarity: float = 0.0) -> Floats:
    """Return `count` unit vectors, any two of which have the cosine `similarity`."""
    own = math.sqrt(1 - similarity)
    shared = (math.sqrt(1 + (count - 1) * similarity) - own) / count
    return np.asarray(own * np.eye(count) + shared)


def noisy_copies(patterns: Floats, flip_rate: float, seed: int) -> Floats:
    """Return the patterns (P, N), repeated, each cell flipped with the probability `flip_rate`."""
    if not flip_rate:
        return patterns
    copies = np.tile(patterns, (math.ceil(_NOISY_COPIES / len(patterns)), 1))
    flipped = Stream(seed).chances(copies.shape, flip_rate)
    return np.where(flipped, -copies, copies)
