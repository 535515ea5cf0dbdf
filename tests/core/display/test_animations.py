from dataclasses import replace

import numpy as np
from numpy.testing import assert_array_equal

from hebbpad.core import Memory, builtin_set, occlude, occlusion_mask
from hebbpad.core.base.grids import to_vectors
from hebbpad.core.base.progress import silent
from hebbpad.core.display.animations import RecallAnimation, learning_animation

TEXTBOOK = builtin_set("textbook").grids


def film(mode):
    memory, mask = Memory(TEXTBOOK), occlusion_mask((6, 5), 0.67)
    trace = memory.recall(occlude(TEXTBOOK[0], mask), mode, seed=0, trace=True).trace
    return RecallAnimation(
        trace, (6, 5), "", np.tile(memory.vectors[0], (trace.sweeps + 1, 1)), to_vectors(mask)
    )


def test_a_strip_runs_from_the_cue_and_marks_covered_and_wrong_cells():
    cue, end, _ = film("step").strip().pictures
    assert (cue.occluded.sum(), cue.flipped.sum(), end.wrong.sum()) == (20, 0, 10)
    assert_array_equal(end.wrong, end.values != TEXTBOOK[0])


def test_an_asynchronous_animation_changes_one_cell_a_frame():
    states = np.array([tiles.pictures[1].values for tiles in film("async").animation()])
    assert set((states[1:-1] != states[:-2]).sum(axis=(1, 2))) == {1}
    assert_array_equal(to_vectors(states[-1]), film("async").trace.states[-1])


def test_learning_is_shown_presentation_by_presentation():
    frames = learning_animation(Memory(TEXTBOOK), "012", silent)
    for count, tiles in enumerate(frames, 1):
        assert_array_equal(tiles.pictures[1].values, Memory(TEXTBOOK[:count]).weights)
    assert len(frames) == 3


def test_an_animation_gives_the_outcome_only_at_its_end():
    *under_way, end = replace(film("async"), title="Recalled “0”").animation()
    assert {frame.title for frame in under_way} == {"Recalling…"}
    assert end.title == "Recalled “0”"


def test_a_film_gives_an_energy_only_where_there_is_one():
    weights = Memory(TEXTBOOK).weights
    cue = film("step").trace.states[0]
    assert film("step").strip().captions[0] == f"Cue\nenergy −{cue @ weights @ cue / 2:.0f}"
    trace = Memory(TEXTBOOK, sequence=True).recall(TEXTBOOK[0], "sync", trace=True).trace
    sequence = RecallAnimation(trace, (6, 5), "", None, None)
    for tiles in (sequence.strip(), *sequence.animation()):
        assert "energy" not in "".join(tiles.captions)


def test_a_film_ends_with_its_target():
    for tiles in (film("async").strip(), *film("async").animation()):
        assert_array_equal(tiles.pictures[-1].values, TEXTBOOK[0])
        assert tiles.captions[-1].startswith("Target\n")
    assert "Target" not in "".join(replace(film("step"), wanted=None).strip().captions)


def test_the_target_of_a_sequence_is_that_of_its_last_sweep():
    strip = replace(film("step"), wanted=to_vectors(TEXTBOOK[:2])).strip()
    assert_array_equal(strip.pictures[-1].values, TEXTBOOK[1])
    assert strip.captions[-1].startswith("Target of sweep 1\n")
