import inspect

import numpy as np
import pytest

from hebbpad.core import experiments
from hebbpad.core.experiments import loading, scaling
from hebbpad.core.experiments.loading import LoadingSpec
from hebbpad.core.files import write_result

HOPFIELD = "hebb:async:zero-diagonal"


def plainly_recalled(stored, fill, sets=150, cells=100):
    """The share of half-covered cues that comes back, with `fill` in the covered cells."""
    random = np.random.default_rng(1)
    recalled = 0
    for _ in range(sets):
        patterns = random.choice([-1, 1], (stored, cells))
        weights = patterns.T @ patterns - stored * np.eye(cells)
        states = np.where(random.random(patterns.shape).argsort() < cells // 2, fill, patterns)
        before = None
        while not np.array_equal(before, states):
            before = states.copy()
            for cell in random.permutation(cells):
                states[:, cell] = np.where(states @ weights[cell] >= 0, 1, -1)
        recalled += ((states != patterns).sum(axis=1) <= 1).mean()
    return recalled / sets


@pytest.mark.parametrize(("unknown", "fill"), [(True, 0), (False, -1)])
def test_covered_cues_come_back_as_in_plain_numpy(unknown, fill):
    settings = {"covered": 50, "unknown": unknown, "forgiven": 1, "sets": 150}
    (point,) = loading(HOPFIELD, loads=0.14, **settings).points
    assert 1 - point.lost_patterns == pytest.approx(plainly_recalled(14, fill), abs=0.05)
    assert (point.noise, point.covered, point.unknown, point.theory) == (0, 50, unknown, None)


@pytest.mark.parametrize(
    ("cues", "shares"),
    [({"noise": 0}, [0.98, 0.86, 0.5]), ({"covered": 50, "unknown": True}, [0.94, 0.71, 0.23])],
)
def test_the_shares_at_a_hundred_cells(cues, shares):
    points = loading(HOPFIELD, loads=[0.1, 0.14, 0.2], forgiven=1, sets=150, **cues).points
    assert [1 - point.lost_patterns for point in points] == pytest.approx(shares, abs=0.04)


def test_the_share_that_must_come_back():
    points = scaling(HOPFIELD, cells=[50, 100], noise=0, forgiven=1, recalled=80, sets=100).points
    assert [point.held for point in points] == pytest.approx([8, 15], abs=1)


def test_the_theory_follows_the_share_that_must_come_back():
    settings = {"cells": 100, "noise": 0, "recalled": 90, "sets": 60}
    (point,) = scaling("hebb:zero-diagonal", **settings).points
    assert point.held == pytest.approx(point.theory, abs=1.5)


@pytest.mark.parametrize("experiment", [loading, scaling])
def test_a_cover_that_would_do_nothing_is_refused(experiment):
    with pytest.raises(ValueError, match="no cell is covered"):
        experiment(unknown=True)
    with pytest.raises(ValueError, match="“covered” is in per cent"):
        experiment(cells=50, covered=0.5)


def test_more_than_three_sizes_are_a_heat_map_for_each_rule(tmp_path):
    result = loading(["hebb", "storkey"], cells=[60, 20, 30, 40], loads=[0.5, 0.1])
    _, storkey = result.view()
    assert (storkey.rows, storkey.columns) == ((20, 30, 40, 60), (0.1, 0.5))
    assert storkey.percents[3, 1] == 100 * (1 - result.points[1].lost_patterns)
    write_result(result, tmp_path / "map.svg")
    assert "Cues recalled (%)" in (tmp_path / "map.svg").read_text("utf-8")


@pytest.mark.parametrize("name", experiments.EXPERIMENTS)
def test_help_shows_every_keyword(name):
    shown = inspect.signature(getattr(experiments, name)).parameters
    assert "settings" not in shown
    assert set(experiments.EXPERIMENTS[name].spec.described()) <= set(shown)
    assert inspect.signature(loading).parameters["loads"].default == LoadingSpec().loads


def test_a_capacity_of_none_is_not_lost_on_a_logarithmic_axis():
    (chart,) = scaling(cells=[20, 40], noise=50, recalled=90).view()
    assert chart.series[0].y.tolist() == [0, 0] and not chart.log_y
    assert scaling(cells=[20, 40]).view()[0].log_y
