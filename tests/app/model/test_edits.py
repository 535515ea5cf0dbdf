from functools import reduce

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hebbpad.app.model import cue_edits, edits
from hebbpad.app.model.edits import starting_pad
from hebbpad.app.model.memory.stored_memory import preview_of
from hebbpad.core.base.builtin import random_set
from hebbpad.core.memory.spec import MemorySpec


@given(editing=st.integers(0, 2), index=st.integers(0, 2), place=st.integers(0, 2))
def test_the_editor_and_the_cue_follow_their_patterns_through_a_reorder(editing, index, place):
    pad = starting_pad().but(editing=editing)
    moved = edits.move(pad, index, place)
    assert moved.patterns[place] == pad.patterns[index]
    assert (moved.canvas, moved.clean_cue) == (pad.canvas, pad.clean_cue)


def test_removing_a_pattern_ends_its_editing_and_keeps_the_cue():
    pad = starting_pad().but(editing=0)
    removed = edits.remove(pad, 0)
    assert (removed.editing, removed.cue.source, removed.clean_cue) == (None, None, pad.clean_cue)


def test_each_rule_remembers_its_own_parameters():
    pad = edits.changed(edits.choose_rule(starting_pad(), "decay"), "memory.rate", 0.5)
    other = edits.choose_rule(pad, "delta")
    assert other.memory == MemorySpec("delta")
    assert edits.choose_rule(other, "decay") == pad == edits.choose_rule(pad, "decay")


@pytest.mark.parametrize(
    ("mode", "rules", "expected"),
    [
        ("step", ["robust"], "sync"),
        ("step", ["robust", "hebb"], "step"),
        ("async", ["storkey"], "async"),
    ],
)
def test_a_rule_brings_its_own_mode_and_takes_it_away(mode, rules, expected):
    pad = reduce(edits.choose_rule, rules, edits.changed(starting_pad(), "recall.mode", mode))
    assert pad.recall.mode == expected


def test_a_resize_stretches_the_damage_too():
    pad = edits.resize(cue_edits.flip_cells(starting_pad(), [(0, 0)], True), (12, 10))
    assert (cue_edits.flip_count(pad), pad.cue.occluded.count("#")) == (4, 60)


def test_a_flip_uncovers_its_cell():
    assert cue_edits.flip_cells(starting_pad(), [(5, 0)], True).cue.occluded.endswith("/.####")


def test_a_set_of_another_size_gets_as_many_flips_and_no_old_drawing():
    drawn = cue_edits.cue_from_drawing(edits.paint(starting_pad(), [(0, 0), (1, 1)], True))
    pad = edits.load_set(cue_edits.reroll(drawn, 7), random_set(3, (50, 50)))
    assert cue_edits.flip_count(pad) == 7
    assert "#" not in pad.drawing + pad.cue.occluded
    assert preview_of(pad) is None


def test_a_set_of_another_size_keeps_a_covered_share_but_no_painted_cover():
    large = random_set(3, (50, 50))
    lower_half = "/".join(["." * 50] * 25 + ["#" * 50] * 25)
    assert edits.load_set(starting_pad(), large).cue.occluded == lower_half
    painted = cue_edits.occlude_cells(starting_pad(), [(0, 2)], True)
    assert "#" not in edits.load_set(painted, large).cue.occluded


def test_flips_that_would_swamp_a_smaller_set_are_dropped():
    pad = cue_edits.flip_randomly(edits.load_set(starting_pad(), random_set(3, (50, 50))), 400)
    assert cue_edits.flip_count(edits.load_set(pad, random_set(3, (6, 5)))) == 0


def test_a_set_of_the_same_size_keeps_the_damage_and_the_drawing():
    pad = cue_edits.reroll(edits.paint(starting_pad(), [(0, 0)], True), 7)
    loaded = edits.load_set(pad, random_set(3, (6, 5)))
    assert (loaded.cue.flipped, loaded.drawing) == (pad.cue.flipped, pad.drawing)
