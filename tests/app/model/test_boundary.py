import numpy as np
from numpy.testing import assert_allclose

from hebbpad.app.model.associator.boundary import plane_of
from hebbpad.core import Associator


def test_a_bias_moves_the_boundary_off_the_origin():
    associator = Associator([[1, 1], [2, 2]], [1, -1], "pseudoinverse", bias=True)
    _, _, (boundary,), (arrow,) = plane_of(associator, np.zeros(2))
    assert_allclose(boundary.x + boundary.y, 3)
    assert arrow.x[1] == arrow.y[1] < 0
