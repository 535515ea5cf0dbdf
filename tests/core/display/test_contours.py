import numpy as np
import pytest

from hebbpad.core.display.views.basin_view import borders_of, inner_places
from hebbpad.core.display.views.contours import contours


def test_the_contours_of_a_cone_are_circles_at_round_levels():
    axis = np.linspace(-10, 10, 41)
    lines = contours(axis, axis, np.hypot(*np.meshgrid(axis, axis)))
    assert [each.level for each in lines] == [2, 4, 6, 8, 10, 12, 14]
    for level, segments in lines[:4]:
        assert np.linalg.norm(segments, axis=2) == pytest.approx(level, abs=0.04)
        length = np.linalg.norm(segments[:, 0] - segments[:, 1], axis=1).sum()
        assert length == pytest.approx(2 * np.pi * level, rel=0.02)


def test_rounding_alone_draws_no_contour():
    assert contours(np.arange(2), np.arange(2), np.array([[-15, -15], [-15, -15 + 1e-14]])) == ()


def test_borders_and_the_middle_of_a_region():
    assert borders_of(np.array([[0, 1], [0, 0]])).tolist() == [
        [[0.5, -0.5], [0.5, 0.5]],
        [[0.5, 0.5], [1.5, 0.5]],
    ]
    region = np.zeros((9, 9), bool)
    region[:3, 4:] = True
    assert inner_places(region)[0].tolist() == [6, 1]
