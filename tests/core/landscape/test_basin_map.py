import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from hebbpad.core import Memory, builtin_set, random_set
from hebbpad.core.display.views.basin_view import Destination
from hebbpad.core.experiments import basin_map
from hebbpad.core.memory.spec import RecallSpec
from hebbpad.core.patterns import to_vectors

TEXTBOOK, DIGITS = builtin_set("textbook").grids, builtin_set("digits").grids


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_each_spot_lies_at_its_place_and_ends_where_it_says(mode):
    memory, recall = Memory(TEXTBOOK), RecallSpec(mode, seed=5)
    found, differ = basin_map(memory, 2, 0, recall), TEXTBOOK[2] != TEXTBOOK[0]
    assert found.plane.reach == (differ.sum(), (~differ).sum())
    for up, row in enumerate(found.spots):
        for across, spot in enumerate(row):
            flipped = spot.state != TEXTBOOK[2]
            assert (flipped[differ].sum(), flipped[~differ].sum()) == (across, up)
            assert found.plane.places(to_vectors(spot.state)[None]).tolist() == [[across, up]]
            assert_array_equal(memory.recall(spot.state, recall).states, spot.end)
    corners = [found.spots[row][col].destination for row in (0, -1) for col in (0, -1)]
    assert corners == [
        Destination.FIRST,
        Destination.SECOND,
        Destination.SECOND_INVERSE,
        Destination.FIRST_INVERSE,
    ]
    assert_allclose(found.shares.sum(axis=2), 1)


def test_the_energy_of_two_patterns_follows_from_the_place():
    found = basin_map(Memory(TEXTBOOK[:2]))
    j, k = np.meshgrid(found.across, found.up)
    first, second = 30 - 2 * (j + k), 30 - 2 * (found.plane.reach[0] - j + k)
    assert_allclose(found.energies, -(first**2 + second**2) / 2)


def test_basins_shrink_vanish_under_hebb_and_return_under_robust():
    def share(patterns, rule="hebb"):
        return basin_map(Memory(patterns, rule)).shares[..., Destination.FIRST].mean()

    assert share(DIGITS[:2]) > share(DIGITS[:3]) > share(DIGITS[:5]) > share(DIGITS) == 0
    assert share(DIGITS, "robust") > 0.1


@pytest.mark.parametrize("signs", [[1], [1, 1], [1, -1]])
def test_a_stand_in_serves_where_no_pattern_spans_a_plane(signs):
    found = basin_map(Memory([sign * TEXTBOOK[0] for sign in signs]), 0, len(signs) - 1)
    assert (found.pair, found.plane.reach) == ((0, None), (15, 15))
    assert found.basin_view().corners[1][0] == "“0”, right half inverted"
    assert not found.shares[..., Destination.SECOND].any()


def test_the_smallest_and_the_largest_grid():
    assert basin_map(Memory([[[1, -1]]])).basin_view().pixels.shape == (2, 2, 3)
    found = basin_map(Memory(random_set(2, (64, 64)).grids))
    assert (found.across[-1], found.up[-1]) == found.plane.reach
    assert {tag.text for tag in found.basin_view().tags} >= {
        "“0”",
        "“1”",
        "inverse “0”",
        "inverse “1”",
    }


def test_the_key_has_just_the_colours_on_the_map():
    view = basin_map(Memory(TEXTBOOK)).basin_view()
    on_map = {"#" + bytes(pixel).hex() for row in view.pixels for pixel in row}
    assert on_map == {color for color, _ in view.key}
    assert [words for _, words in view.key] == ["a stored pattern", "an inverse", "another state"]
    assert view.x_label == "Cells flipped from “0” towards “1”"


def test_an_unknown_cell_is_half_a_flip():
    plane = basin_map(Memory([[1, 1, 1], [1, 1, -1]])).plane
    assert plane.places(np.array([[0, -1, 0]])).tolist() == [[0.5, 1.5]]


def test_mistakes_are_named():
    with pytest.raises(ValueError, match="store one first"):
        basin_map(Memory(TEXTBOOK[:0]))
    with pytest.raises(ValueError, match="from 0 to 2, not 3"):
        basin_map(Memory(TEXTBOOK), 0, 3)
    with pytest.raises(ValueError, match="3 patterns but 1 names"):
        basin_map(Memory(TEXTBOOK), names=["a"])
    with pytest.raises(ValueError, match="no map lies between them"):
        basin_map(Memory([TEXTBOOK[0], -TEXTBOOK[0], TEXTBOOK[1]]), 0, 1)
