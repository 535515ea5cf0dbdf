"""The largest eigenvalue of many samples, and their first principal component, without the rest.

All the eigenvectors take a time that grows as the cube of the size. Lanczos's method finds the
first from products of the samples with a vector, and each of those takes one pass through them.
"""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from hebbpad.core.base.arrays import Floats
from hebbpad.core.base.streams import Stream
from hebbpad.core.plasticity.samples import Samples

# With no more samples or no more inputs than this, it is as quick to find all the eigenvectors.
_SMALL = 400
_TOLERANCE = 1e-7
# The most passes through the samples. A component that stands out is found within the first number,
# and the largest eigenvalue even of pure noise within the second.
_PASSES_FOR_A_COMPONENT = 40
_PASSES_FOR_A_VALUE = 200
_SAME_COSINE = 0.9999

_components: WeakKeyDictionary[Samples, Floats] = WeakKeyDictionary()


class _Estimate(NamedTuple):
    value: float
    vector: Floats
    has_converged: bool


def largest_eigenvalue(samples: Samples) -> float:
    """Return the largest eigenvalue of ⟨u uᵀ⟩."""
    if min(samples.values.shape) <= _SMALL:
        return float(samples.correlation.values[0])
    return _lanczos(samples.values, np.zeros(samples.size), _PASSES_FOR_A_VALUE).value


def first_components(samples: Samples) -> Floats:
    """Return the first principal component as a row, with any others of the same variance.

    There is no row if the samples do not vary, or are many and have no component that stands out.
    """
    if samples.constant:
        return np.zeros((0, samples.size))
    if min(samples.values.shape) <= _SMALL:
        return samples.covariance.eigenspace(0)
    if samples not in _components:
        _components[samples] = _clear_component(samples)
    return _components[samples]


def _clear_component(samples: Samples) -> Floats:
    one = _lanczos(samples.values, samples.mean, _PASSES_FOR_A_COMPONENT)
    if one.has_converged:
        # Where several have the largest variance, each start leads to another one.
        other = _lanczos(samples.values, samples.mean, _PASSES_FOR_A_COMPONENT, seed=1)
        if abs(one.vector @ other.vector) > _SAME_COSINE:
            return one.vector[None]
    return np.zeros((0, samples.size))


def _lanczos(values: Floats, centre: Floats, most_passes: int, seed: int = 0) -> _Estimate:
    """The largest eigenvalue of ⟨u uᵀ⟩ for the `values` less `centre`, and its eigenvector.

    SciPy has this too, but in a part that the bundles leave out for its size.
    """
    count, size = values.shape
    # Orthonormal rows, and the matrix as it acts on them, of which the lower triangle is filled.
    basis = np.zeros((most_passes, size))
    projected = np.zeros((most_passes, most_passes))
    rest = Stream(seed).normal((size,))
    for used in range(1, most_passes + 1):
        newest = rest / np.linalg.norm(rest)
        basis[used - 1] = newest
        rows = basis[:used]
        outputs = values @ newest - centre @ newest
        rest = (outputs @ values - outputs.sum() * centre) / count
        projected[used - 1, :used] = rows @ rest
        # Once leaves rounding errors that would grow.
        for _ in range(2):
            rest -= rows @ rest @ rows
        eigenvalues, mixtures = np.linalg.eigh(projected[:used, :used])
        error = abs(mixtures[-1, -1]) * np.linalg.norm(rest)
        has_converged = bool(error <= _TOLERANCE * eigenvalues[-1])
        if has_converged:
            break
    return _Estimate(float(eigenvalues[-1]), mixtures[:, -1] @ rows, has_converged)
