import json
from functools import partial

import pytest
from samples import DATA, replay, stored

from hebbpad.app.model import cue_edits, edits
from hebbpad.app.model.art import grid_of
from hebbpad.app.model.edits import starting_pad
from hebbpad.app.model.landscape import landscape
from hebbpad.core import builtin_set
from hebbpad.core.base.grids import to_art
from hebbpad.core.display.views.basin_view import FATE_COLORS, Fate
from hebbpad.core.files import read_pad, write_pad

PAD = starting_pad()
STATE = -grid_of(PAD.patterns[1].cells, PAD.shape)


def pair_of(pad):
    basins = landscape.atlas_of(pad, stored(pad))().basins
    return [basins.names[index] for index in basins.pair]


def test_the_pair_follows_its_patterns_and_is_saved(tmp_path):
    pad = landscape.choose_pair(PAD, "2", "1")
    assert pair_of(edits.move(pad, 2, 0)) == ["2", "1"]
    assert pair_of(edits.toggle(pad, 1)) == ["2", "0"]
    write_pad(pad, tmp_path / "a.hebb")
    assert read_pad(tmp_path / "a.hebb") == pad


def test_the_path_begins_with_the_memory_pages_step():
    memory = stored(PAD)
    atlas = landscape.atlas_of(PAD, memory)()
    journey = landscape.journey_of(PAD, memory, atlas)()
    assert (journey.places[:2] == atlas.basins.plane.places(replay(PAD).trace.states)).all()
    assert journey.sentences[-1].endswith("−452 by sweep 1. It ends at “0”.")


def test_opening_and_storing_cover_no_drawing():
    listed = landscape.landscape_of(PAD, stored(PAD))()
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


def journey_on(pad):
    memory = stored(pad)
    atlas = landscape.atlas_of(pad, memory)()
    return atlas, landscape.journey_of(pad, memory, atlas)()


def test_an_end_in_another_patterns_region_is_labelled_with_its_own_name_and_energy():
    digits = edits.load_set(PAD, builtin_set("digits"))
    pad = edits.choose_rule(digits, "pseudoinverse")
    pad = cue_edits.cue_from_grid(pad, builtin_set("digits").grids[7])
    atlas, journey = journey_on(pad)
    place = atlas.basins.nearest(journey.places[-1])
    assert atlas.basins.region_name(*place) != "“7”" and atlas.basins.energies[place] > -10
    # A projection leaves a stored pattern as it is, so its energy is −N/2.
    label = journey.end_label
    assert (label.title, label.details[0]) == ("Ends at “7”", "with the energy −15")
    assert label.color == FATE_COLORS[Fate.OTHER_PATTERN]
    assert to_art(label.grid) == pad.patterns[7].cells
    assert label.details[2].startswith(f"{atlas.basins.region_name(*place)}, mean energy −")


def test_an_end_in_a_corner_needs_no_word_on_other_states():
    assert journey_on(PAD)[1].end_label.details == ("with the energy −452",)


def test_a_sequence_has_no_energy_on_the_map():
    pad = edits.set_sequence(PAD, True)
    atlas, journey = journey_on(pad)
    words = [*journey.sentences, *journey.end_label.details, atlas.basins.reading(1, 1)]
    assert atlas.terrain.contours == () and not any("energy" in each for each in words)
    assert journey.end_label.title == "Does not settle"
    assert "not symmetric" in landscape.provisos(pad, stored(pad))
