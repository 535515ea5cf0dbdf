"""The largest eigenvalue of many samples, and their first principal component, without the rest.

All the eigenvectors take a time that grows as the cube of the size. Lanczos's method finds the
first from products of the samples with a vector, and each of those takes one pass through them.
"""

from contextlib import suppress
from weakref import WeakKeyDictionary

import numpy as np

from hebbpad.core.base.arrays import Floats
from hebbpad.core.base.streams import Stream
from hebbpad.core.plasticity.samples import Samples

# With no more samples or no more inputs than this, it is as quick to find all the eigenvectors.
_SMALL = 400
_TOLERANCE = 1e-7
# A round of the search makes about this many passes through the samples. Two rounds find a
# component that stands out.
_PASSES_IN_A_ROUND = 24
_ROUNDS_FOR_A_COMPONENT = 2
_SAME_COSINE = 0.9999

_components: WeakKeyDictionary[Samples, Floats] = WeakKeyDictionary()


def largest_eigenvalue(samples: Samples) -> float:
    """Return the largest eigenvalue of ⟨u uᵀ⟩."""
    if min(samples.values.shape) <= _SMALL:
        return float(samples.correlation.values[0])
    value, _ = _leading_pair(samples.values, np.zeros(samples.size))
    return value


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
    from scipy.sparse.linalg import ArpackError

    with suppress(ArpackError):
        _, one = _leading_pair(samples.values, samples.mean, _ROUNDS_FOR_A_COMPONENT)
        # Where several have the largest variance, each start leads to another one.
        _, other = _leading_pair(samples.values, samples.mean, _ROUNDS_FOR_A_COMPONENT, seed=1)
        if abs(one @ other) > _SAME_COSINE:
            return one[None]
    return np.zeros((0, samples.size))


def _leading_pair(
    values: Floats, centre: Floats, most_rounds: int | None = None, seed: int = 0
) -> tuple[float, Floats]:
    """The largest eigenvalue of ⟨u uᵀ⟩ for the `values` less `centre`, and its eigenvector."""
    # Imported here, since most runs are too small to need it.
    from scipy.sparse.linalg import LinearOperator, eigsh

    count, size = values.shape
    # The search's tolerance is relative only for eigenvalues that are not tiny.
    unit = float(max(values.max(), -values.min())) ** 2
    start = Stream(seed).normal((size,))
    if not unit:
        return 0.0, start

    def times(vector: Floats) -> Floats:
        outputs = values @ vector - centre @ vector
        return np.asarray((outputs @ values - outputs.sum() * centre) / (count * unit))

    matrix = LinearOperator((size, size), times, dtype=np.float64)
    (value,), vectors = eigsh(
        matrix, k=1, v0=start, ncv=_PASSES_IN_A_ROUND, maxiter=most_rounds, tol=_TOLERANCE
    )
    return float(value) * unit, vectors[:, 0]
