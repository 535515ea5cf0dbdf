"""The largest eigenvalue of many samples, and their first principal component, without the rest.

All the eigenvectors take a time that grows as the cube of the size. Lanczos's method finds the
first from products of the samples with a vector, and each of those takes one pass through them.
"""

from weakref import WeakKeyDictionary

import numpy as np

from hebbpad.core.base.arrays import Floats
from hebbpad.core.base.streams import Stream
from hebbpad.core.plasticity.samples import Samples

# With no more samples or no more inputs than this, it is as quick to find all the eigenvectors.
_SMALL = 400
_TOLERANCE = 1e-7
# A component that stands out is found within so many of ARPACK's restarts.
_MOST_RESTARTS = 3
_SAME_COSINE = 0.9999

_components: WeakKeyDictionary[Samples, Floats] = WeakKeyDictionary()


def largest_eigenvalue(samples: Samples) -> float:
    """Return the largest eigenvalue of ⟨u uᵀ⟩."""
    if min(samples.values.shape) <= _SMALL:
        return float(samples.correlation.values[0])
    value, _ = _lanczos(samples.values, np.zeros(samples.size), seed=0, restarts=None)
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
    from scipy.sparse.linalg import ArpackNoConvergence

    try:
        # Where several have the largest variance, each start leads to another one.
        one, other = (
            _lanczos(samples.values, samples.mean, seed, _MOST_RESTARTS)[1] for seed in (0, 1)
        )
    except ArpackNoConvergence:
        return np.zeros((0, samples.size))
    return one[None] if abs(one @ other) > _SAME_COSINE else np.zeros((0, samples.size))


def _lanczos(
    values: Floats, centre: Floats, seed: int, restarts: int | None
) -> tuple[float, Floats]:
    """The largest eigenvalue of ⟨u uᵀ⟩ for the `values` less `centre`, and its eigenvector."""
    # Imported here, since it takes longer to load than a small run takes.
    from scipy.sparse.linalg import LinearOperator, eigsh

    count, size = values.shape
    # ARPACK's tolerance is relative only for eigenvalues that are not tiny.
    unit = float(np.ptp(values)) ** 2 or 1.0

    def times(vector: Floats) -> Floats:
        outputs = values @ vector - centre @ vector
        return np.asarray((outputs @ values - outputs.sum() * centre) / (count * unit))

    matrix = LinearOperator((size, size), times, dtype=np.float64)
    start = Stream(seed).normal((size,))
    (value,), vectors = eigsh(matrix, 1, which="LA", v0=start, maxiter=restarts, tol=_TOLERANCE)
    return float(value * unit), vectors[:, 0]
