import numpy as np
import pytest
from scipy.stats import binom

from hebbpad.core import Memory
from hebbpad.core.memory.histogram import weight_histogram


def random_patterns(count):
    return np.random.default_rng(0).choice([-1, 1], (count, 400))


@pytest.mark.parametrize("count", [50, 51, 400, 401])
@pytest.mark.parametrize(
    ("settings", "unit"),
    [({}, 1), ({"divide_by_n": True}, 1 / 400), ({"rate": 0.3}, 0.3), ({"rate": 1e-20}, 1e-20)],
)
def test_hebbs_weights_fill_their_bars_as_the_binomial_says(count, settings, unit):
    histogram = weight_histogram(Memory(random_patterns(count), **settings).matrix)
    centres = histogram.centres / unit
    width = centres[1] - centres[0]
    weights = 2 * np.arange(count + 1) - count
    in_bar = np.abs(weights - centres[:, None]) < width / 2 - 0.5
    assert len(set(in_bar.sum(axis=1))) == 1
    expected = in_bar @ binom.pmf(np.arange(count + 1), count, 0.5)
    assert histogram.counts.sum() == 400 * 399
    assert histogram.counts / (400 * 399) == pytest.approx(expected, abs=0.004)


def edited(memory):
    weights = memory.weights.copy()
    weights[0, 1] = 0.37
    return Memory.from_weights(weights)


@pytest.mark.parametrize("count", [50, 51])
@pytest.mark.parametrize(
    "learn",
    [
        lambda patterns: Memory(patterns, "covariance"),
        lambda patterns: Memory(patterns, "decay", decay=0.001),
        lambda patterns: Memory(patterns, "pseudoinverse"),
        lambda patterns: Memory(patterns).pruned(0.3),
        lambda patterns: edited(Memory(patterns)),
    ],
)
def test_weights_near_a_lattice_rise_to_one_peak_at_zero(count, learn):
    histogram = weight_histogram(learn(random_patterns(count)).matrix)
    counts = histogram.counts[histogram.counts > 500]
    peak = counts.argmax()
    assert histogram.centres[histogram.counts.argmax()] == 0
    assert (np.diff(counts[: peak + 1]) > 0).all() and (np.diff(counts[peak:]) < 0).all()


def test_weights_that_differ_only_by_rounding_share_a_bar():
    histogram = weight_histogram(Memory.from_weights([[0, 0.1 + 0.2], [0.3, 0]]).matrix)
    assert (histogram.labels(), histogram.counts.tolist()) == (["+0.3"], [2])


def test_one_cell_has_no_links():
    assert weight_histogram(Memory([[1]]).matrix).labels() == []


def test_many_unevenly_spread_weights_get_an_even_axis():
    weights = np.arange(16.0).reshape(4, 4) ** 3
    histogram = weight_histogram(Memory.from_weights(weights).matrix)
    assert np.diff(histogram.centres) == pytest.approx(histogram.width)
    assert histogram.counts.sum() == 12
