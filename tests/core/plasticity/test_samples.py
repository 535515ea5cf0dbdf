import statistics

import numpy as np
import pytest
from numpy.testing import assert_allclose

from hebbpad.core.plasticity import train
from hebbpad.core.plasticity.samples import Samples, cloud

# The mean of the middle column is not exactly 0.1 in floating point.
TABLE = [[1, 0.1, 1000], [2, 0.1, 3000], [6, 0.1, -1000]]


def test_each_column_is_centred_or_standardised_and_a_constant_one_becomes_zero():
    centred = [[-2, 0, 0], [-1, 0, 2000], [3, 0, -2000]]
    assert Samples(TABLE, "centred").values.tolist() == centred
    deviations = [statistics.pstdev(column) or 1 for column in zip(*TABLE, strict=True)]
    assert_allclose(Samples(TABLE, "standardised").values, np.divide(centred, deviations))


def test_oja_on_centred_samples_finds_the_first_principal_component():
    run = train(cloud(30, (1.5, 0.5), (-1.5, 2.6), 0), "oja", preparation="centred")
    assert_allclose(np.abs(run.weights), [[3**0.5 / 2, 0.5]], atol=0.01)


def test_standardising_takes_the_units_away():
    inputs = cloud(30, (1.5, 0.5), (4, 4), 0) * [1e4, 1e-3]
    run = train(inputs, "oja", preparation="standardised")
    assert_allclose(np.abs(run.weights), 0.5**0.5, atol=0.01)


def test_prototypes_are_prepared_as_the_samples_were():
    run = train(TABLE, "bcm", steps=50, preparation="standardised", prototypes=np.array(TABLE))
    assert_allclose(run.history.responses[-1], run.weights @ run.samples.values.T)


@pytest.mark.parametrize(
    ("inputs", "preparation", "message"),
    [([[2.0]], "centred", "so it is 0 when"), (TABLE, "white", "raw, centred, standardised")],
)
def test_a_preparation_that_cannot_be_made_is_named(inputs, preparation, message):
    with pytest.raises(ValueError, match=message):
        train(inputs, preparation=preparation)
