from hypothesis import given
from hypothesis import strategies as st

from hebbpad.app.model import cue_edits
from hebbpad.app.model.art import cue_grid, grid_of, mask_of
from hebbpad.app.model.edits import starting_pad

CLEAN = cue_edits.restore_cue(starting_pad())
CELLS = st.tuples(st.integers(0, 5), st.integers(0, 4))


def flips_that_reach_the_memory(pad):
    differs = cue_grid(pad.clean_cue, pad.cue, pad.shape) != grid_of(pad.clean_cue, pad.shape)
    return int((differs & ~mask_of(pad.cue.occluded, pad.shape)).sum())


@given(st.integers(0, 30), st.integers(0, 100), st.data())
def test_noise_is_the_number_of_flips_that_reach_the_memory(first, cover, data):
    pad = cue_edits.set_cover(cue_edits.set_noise(CLEAN, first), cover)
    assert cue_edits.visible_flip_count(pad) == flips_that_reach_the_memory(pad)
    flips = data.draw(st.integers(0, cue_edits.visible_count(pad)))
    pad = cue_edits.set_noise(pad, flips)
    assert flips_that_reach_the_memory(pad) == flips
    assert flips_that_reach_the_memory(cue_edits.set_cover(pad, 0)) == flips


@given(st.sets(CELLS, min_size=1, max_size=4), st.lists(st.integers(4, 30), max_size=4))
def test_noise_takes_back_the_flips_of_a_brush_last(cells, settings):
    by_hand = cue_edits.flip_cells(CLEAN, cells, True)
    pad = by_hand
    for flips in (*settings, len(cells)):
        pad = cue_edits.set_noise(pad, flips)
    assert pad == by_hand


@given(st.sets(CELLS, min_size=3, max_size=3), st.lists(st.integers(10, 100), max_size=4))
def test_cover_takes_back_the_cover_of_a_brush_last(cells, settings):
    by_hand = cue_edits.occlude_cells(CLEAN, cells, True)
    pad = by_hand
    for per_cent in (*settings, 10):
        pad = cue_edits.set_cover(pad, per_cent)
    assert pad == by_hand


def test_a_flip_by_hand_waits_under_the_cover():
    by_hand = cue_edits.flip_cells(CLEAN, [(5, 0)], True)
    pad = cue_edits.set_noise(cue_edits.set_cover(by_hand, 50), 3)
    pad = cue_edits.set_cover(cue_edits.set_noise(pad, 0), 0)
    assert pad == by_hand
