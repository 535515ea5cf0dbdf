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
from hebbpad.core.display.views.basin_view import DESTINATION_COLORS, Destination
from hebbpad.core.files import read_pad, write_pad

PAD = starting_pad()
STATE = -grid_of(PAD.patterns[1].cells, PAD.shape)


def pair_of(pad):
    basins = landscape.drawn_basins_of(pad, stored(pad))().basins
    return [basins.names[index] for index in basins.pair]


def test_the_pair_follows_its_patterns_and_is_saved(tmp_path):
    pad = landscape.choose_pair(PAD, "2", "1")
    assert pair_of(edits.move(pad, 2, 0)) == ["2", "1"]
    assert pair_of(edits.toggle(pad, 1)) == ["2", "0"]
    write_pad(pad, tmp_path / "a.hebb")
    assert read_pad(tmp_path / "a.hebb") == pad


def test_the_path_begins_with_the_memory_pages_step():
    memory = stored(PAD)
    drawn_basins = landscape.drawn_basins_of(PAD, memory)()
    recall_path = landscape.recall_path_of(PAD, memory, drawn_basins)()
    assert (
        recall_path.places[:2] == drawn_basins.basins.plane.places(replay(PAD).trace.states)
    ).all()
    assert recall_path.sentences[-1].endswith("−452 by sweep 1. It ends at “0”.")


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


def recall_path_on(pad):
    memory = stored(pad)
    drawn_basins = landscape.drawn_basins_of(pad, memory)()
    return drawn_basins, landscape.recall_path_of(pad, memory, drawn_basins)()


def test_an_end_in_another_patterns_region_is_labelled_with_its_own_name_and_energy():
    digits = edits.load_set(PAD, builtin_set("digits"))
    pad = edits.choose_rule(digits, "pseudoinverse")
    pad = cue_edits.cue_from_grid(pad, builtin_set("digits").grids[7])
    drawn_basins, recall_path = recall_path_on(pad)
    place = drawn_basins.basins.nearest(recall_path.places[-1])
    assert (
        drawn_basins.basins.region_name(*place) != "“7”"
        and drawn_basins.basins.energies[place] > -10
    )
    # A projection leaves a stored pattern as it is, so its energy is −N/2.
    label = recall_path.end_label
    assert (label.title, label.details[0]) == ("Ends at “7”", "with the energy −15")
    assert label.color == DESTINATION_COLORS[Destination.OTHER_PATTERN]
    assert to_art(label.grid) == pad.patterns[7].cells
    assert label.details[2].startswith(f"{drawn_basins.basins.region_name(*place)}, mean energy −")


def test_an_end_in_a_corner_needs_no_word_on_other_states():
    assert recall_path_on(PAD)[1].end_label.details == ("with the energy −452",)


def test_a_sequence_has_no_energy_on_the_map():
    pad = edits.set_sequence(PAD, True)
    drawn_basins, recall_path = recall_path_on(pad)
    words = [
        *recall_path.sentences,
        *recall_path.end_label.details,
        drawn_basins.basins.reading(1, 1),
    ]
    assert drawn_basins.basin_view.contours == () and not any("energy" in each for each in words)
    assert recall_path.end_label.title == "Does not settle"
    assert "not symmetric" in landscape.caveats(pad, stored(pad))
