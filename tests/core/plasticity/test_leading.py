import numpy as np
import pytest

from hebbpad.core.plasticity import Formula, samples, train
from hebbpad.core.plasticity.leading import first_components, largest_eigenvalue
from hebbpad.core.plasticity.samples import Samples

OJA = Formula("w += eta*v*(u - v*w)")


def stretched(count, size):
    random = np.random.default_rng(0)
    return (
        random.normal(size=(count, size))
        + random.normal(size=(count, 1)) * random.normal(size=size)
        + 3
    )


@pytest.mark.parametrize("shape", [(50, 3), (450, 500), (500, 450)])
@pytest.mark.parametrize("scale", [1e-28, 1, 1e28])
def test_the_leading_pair_is_that_of_the_singular_values(shape, scale):
    values = stretched(*shape) * scale
    largest = np.linalg.svd(values, compute_uv=False)[0] ** 2 / len(values)
    assert largest_eigenvalue(Samples(values)) == pytest.approx(largest, rel=1e-12, abs=0)
    component = np.linalg.svd(values - values.mean(axis=0))[2][0]
    assert abs(first_components(Samples(values)) @ component) == pytest.approx([1])


def test_pure_noise_has_its_largest_eigenvalue_found_too():
    values = np.random.default_rng(0).normal(size=(500, 450))
    largest = np.linalg.norm(values, 2) ** 2 / 500
    assert largest_eigenvalue(Samples(values)) == pytest.approx(largest, rel=1e-11)


def test_many_samples_with_equal_variances_have_no_first_component():
    assert first_components(Samples(np.eye(450))).shape == (0, 450)
    assert first_components(Samples(np.eye(4))).shape == (3, 4)


def test_a_formula_on_many_samples_never_takes_all_the_eigenvectors(monkeypatch):
    monkeypatch.setattr(samples, "Moments", None)
    assert train(np.eye(3), OJA, steps=5, rate=0.1).history.angles is None
    run = train(stretched(450, 500), OJA, steps=5, component_angles=True)
    assert run.history.angles.shape == (6, 1)


def test_a_formulas_angle_is_to_the_first_principal_component():
    # The samples vary along the first axis, and their mean lies along the second.
    values = [[2, 5], [-2, 5]]
    run = train(values, OJA, steps=0, start=[1, 3**0.5], component_angles=True)
    assert run.history.angles[0, 0] == pytest.approx(60)
    with pytest.raises(ValueError, match="component_angles"):
        train(values, "oja", component_angles=True)
