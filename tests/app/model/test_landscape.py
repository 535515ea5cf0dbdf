import json
from functools import partial

import pytest
from samples import DATA, replay, stored

from hebbpad.app.model import cue_edits, edits
from hebbpad.app.model.art import grid_of
from hebbpad.app.model.edits import starting_pad
from hebbpad.app.model.landscape import landscape
from hebbpad.app.model.landscape.holdings import holdings_of
from hebbpad.core import builtin_set, random_set
from hebbpad.core.base.grids import to_art
from hebbpad.core.display.views.basin_view import INVERSE_COLOR, STORED_COLOR, Destination
from hebbpad.core.files import read_pad, write_pad
from hebbpad.core.pad.fields import LandscapeSettings

PAD = starting_pad()
STATE = -grid_of(PAD.patterns[1].cells, PAD.shape)


def recall_path_on(pad):
    memory = stored(pad)
    recalled = landscape.whole_replay_of(pad, memory)()
    pair = landscape.chosen_pair(pad, memory) or landscape.pair_for_cue(pad, recalled)
    drawn_basins = landscape.drawn_basins_of(pad, memory, pair)()
    return drawn_basins.basins, landscape.recall_path_of(recalled, drawn_basins)()


def pair_of(pad):
    basins, _ = recall_path_on(pad)
    return [basins.names[index] for index in basins.pair]


def test_the_pair_follows_its_patterns_and_is_saved(tmp_path):
    pad = landscape.choose_pair(PAD, "2", "1")
    assert pair_of(edits.move(pad, 2, 0)) == ["2", "1"]
    assert pair_of(edits.toggle(pad, 1)) == ["2", "0"]
    write_pad(pad, tmp_path / "a.hebb")
    assert read_pad(tmp_path / "a.hebb") == pad


def test_a_chosen_pair_lasts_through_damage_but_not_to_another_cue():
    pad = landscape.choose_pair(PAD, "2", "1")
    assert pair_of(cue_edits.set_noise(pad, 3)) == ["2", "1"]
    assert pair_of(cue_edits.cue_from_pattern(pad, 1)) == ["1", "0"]
    assert pair_of(landscape.follow_cue(pad)) == ["0", "1"]


def test_a_pair_from_a_course_or_an_older_pad_holds_for_any_cue():
    pad = PAD.but(landscape=LandscapeSettings("2", "1"))
    assert pair_of(cue_edits.cue_from_pattern(pad, 1)) == ["2", "1"]


def test_a_new_patterns_path_ends_in_its_own_region():
    ell = [(row, 0) for row in range(6)] + [(5, col) for col in range(5)]
    pad = edits.rename(edits.store(edits.paint(PAD, ell, True)), 3, "L")
    basins, path = recall_path_on(cue_edits.set_noise(cue_edits.cue_from_pattern(pad, 3), 4))
    assert path.places[-1].tolist() == [0, 0]
    assert (path.end_label.title, basins.region_name(0, 0)) == ("Ends at “L”", "“L”")


@pytest.mark.parametrize("flips", range(6, 30, 2))
def test_a_recall_that_ends_at_any_pattern_or_inverse_ends_in_its_region(flips):
    pad = cue_edits.restore_cue(edits.load_set(PAD, random_set(4, (6, 5))))
    basins, path = recall_path_on(cue_edits.flip_randomly(pad, flips))
    row, col = basins.nearest(path.places[-1])
    under = basins.spots[row][col]
    if path.end_label.color in (STORED_COLOR, INVERSE_COLOR):
        assert (under.end == path.grids[-1]).all() and not path.end_label.is_exception
    else:
        assert path.end_label.is_exception == (under.destination != Destination.NOT_STORED)


def test_the_path_begins_with_the_memory_pages_step():
    basins, path = recall_path_on(PAD)
    assert (path.places[:2] == basins.plane.places(replay(PAD).trace.states)).all()
    assert path.sentences[-1] == (
        "The cue ends at “0”. The energy goes from −178 to −452 by sweep 1."
    )


def test_opening_and_storing_cover_no_drawing():
    listed = holdings_of(PAD, stored(PAD))().landscape
    earlier = landscape.open_state(PAD, -STATE, listed)
    assert landscape.open_state(earlier, STATE, listed).drawing == to_art(STATE)
    drawn = cue_edits.cue_from_drawing(edits.paint(PAD, [(0, 0)], True))
    opened, kept = landscape.open_state(drawn, STATE, listed), landscape.store_state(drawn, STATE)
    assert opened.drawing == kept.drawing == drawn.drawing
    assert opened.clean_cue == kept.patterns[-1].cells == to_art(STATE)


def test_a_pad_that_was_left_on_the_gallery_opens_whole(tmp_path):
    document = json.loads((DATA / "format-1.hebb").read_text("utf-8"))
    document["pad"]["experiment"]["kind"] = "gallery"
    (tmp_path / "a.hebb").write_text(json.dumps(document))
    assert read_pad(tmp_path / "a.hebb") == read_pad(DATA / "format-1.hebb")


@pytest.mark.parametrize(
    "edit",
    [landscape.store_state, cue_edits.cue_from_grid, partial(landscape.open_state, listed=None)],
)
def test_a_state_from_before_a_resize_is_refused(edit):
    with pytest.raises(ValueError, match="6x5, but the grid is now 8x8"):
        edit(edits.resize(PAD, (8, 8)), grid_of(PAD.clean_cue, PAD.shape))


def test_an_end_off_a_chosen_map_is_marked_as_an_exception():
    digits = edits.load_set(PAD, builtin_set("digits"))
    pad = edits.choose_rule(digits, "pseudoinverse")
    pad = cue_edits.cue_from_grid(pad, builtin_set("digits").grids[7])
    assert recall_path_on(pad)[1].end_label == (STORED_COLOR, "Ends at “7”", False)
    basins, path = recall_path_on(landscape.choose_pair(pad, "0", "1"))
    assert basins.region_name(*basins.nearest(path.places[-1])) != "“7”"
    assert path.end_label == (STORED_COLOR, "Ends at “7”", True)
    # A projection leaves a stored pattern as it is, so its energy is −N/2.
    assert path.sentences == ("The cue is “7” already. The energy starts at −15.",)


def test_a_sequence_has_no_energy_on_the_map():
    pad = edits.set_sequence(PAD, True)
    basins, path = recall_path_on(pad)
    words = [*path.sentences, basins.reading(1, 1)]
    assert basins.basin_view().contours == () and not any("energy" in each for each in words)
    assert path.end_label.title == "Does not settle"
    assert "not symmetric" in landscape.caveats(pad, stored(pad))
