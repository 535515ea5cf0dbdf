"""What a user of numpy and scikit-learn expects of flat arrays, codings and seeds."""

import doctest

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from hebbpad.core import Memory, builtin_set, experiments, flip, occlude, occlusion_mask
from hebbpad.core.base import corruption
from hebbpad.core.memory import memory as memory_module
from hebbpad.core.memory.spec import RecallSpec
from hebbpad.core.patterns import to_vectors

DIGITS = builtin_set("digits").grids
BY_ROW = DIGITS.reshape(10, 30)
MEMORY = Memory(DIGITS, "pseudoinverse")


@pytest.mark.parametrize("module", [corruption, memory_module])
def test_the_examples_in_help_are_true(module):
    result = doctest.testmod(module)
    assert result.attempted and not result.failed


@pytest.mark.parametrize("cues", [BY_ROW, BY_ROW[4], flip(BY_ROW, 3, seed=0, each="row")])
def test_vectors_that_numpy_flattened_are_asked_about(cues):
    for call in (MEMORY.recall, MEMORY.energy):
        with pytest.raises(ValueError, match='numbering="row"'):
            call(cues)


def test_a_numbering_is_followed_and_the_states_keep_it():
    assert_array_equal(MEMORY.recall(BY_ROW, numbering="row").states, BY_ROW)
    assert_array_equal(MEMORY.energy(BY_ROW, numbering="row"), MEMORY.energy(DIGITS))
    assert not (MEMORY.recall(BY_ROW, numbering="column").states == BY_ROW).all(axis=1).any()
    lower = occlusion_mask((6, 5), 0.5)
    flat = MEMORY.recall(BY_ROW[2], hidden=lower.ravel(), numbering="row")
    assert_array_equal(flat.states, MEMORY.recall(DIGITS[2], hidden=lower).states.ravel())
    with pytest.raises(ValueError, match="“numbering” does not apply"):
        MEMORY.recall(DIGITS, numbering="row")


def test_vectors_by_column_and_random_ones_are_not_asked_about():
    assert_array_equal(MEMORY.recall(to_vectors(DIGITS)).states, to_vectors(DIGITS))
    for flips in range(16):
        cues = flip(np.tile(to_vectors(DIGITS), (5, 1)), flips, seed=0, each="row")
        assert_array_equal([MEMORY.recall(cue).states for cue in cues], MEMORY.recall(cues).states)


@pytest.mark.parametrize("dtype", [bool, np.uint8, int, float])
def test_damage_and_recall_keep_the_coding(dtype):
    patterns = (builtin_set("textbook").grids > 0).astype(dtype)
    flipped = flip(patterns, 3, seed=0)
    covered = occlude(patterns, occlusion_mask((6, 5), 0.5))
    assert (flipped != patterns).sum() == 9
    for cues in (flipped, covered):
        states = Memory(patterns).recall(cues).states
        assert cues.dtype == states.dtype == dtype
        assert_array_equal(states, patterns)


def test_a_cue_that_is_all_dark_takes_the_coding_of_the_patterns():
    memory = Memory([[1, 1, 1, 0]])
    for each in (memory, memory.altered(memory.spec.but(rule="pseudoinverse"))):
        assert each.recall([1, 1, 1, 1]).states.tolist() == [1, 1, 1, 0]
    assert memory.recall([1, 1, -1, -1]).states.tolist() == [1, 1, 1, -1]
    assert Memory([[1, 1, 1, -1]]).recall([1, 1, 1, 1]).states.tolist() == [1, 1, 1, -1]


@pytest.mark.parametrize(
    "draw",
    [
        lambda **seed: flip(DIGITS, 5, **seed),
        lambda **seed: MEMORY.recall(DIGITS[0], "async", trace=True, **seed).trace.orders,
        lambda **seed: MEMORY.recall(DIGITS, "step", temperature=5, **seed).states,
    ],
)
def test_no_seed_draws_afresh_and_a_generator_goes_on(draw):
    assert len({draw().tobytes() for _ in range(20)}) == 20
    assert_array_equal(draw(seed=3), draw(seed=3))
    generator = np.random.default_rng(1)
    first = draw(seed=generator)
    assert not np.array_equal(draw(seed=generator), first)
    assert_array_equal(draw(seed=np.random.default_rng(1)), first)


def test_a_whole_spec_keeps_its_own_seed():
    by_spec = MEMORY.recall(DIGITS[0], RecallSpec("async", seed=4), trace=True)
    by_keyword = MEMORY.recall(DIGITS[0], "async", seed=4, trace=True)
    assert_array_equal(by_spec.trace.orders, by_keyword.trace.orders)


@pytest.mark.parametrize(
    "run",
    [
        lambda: experiments.loading(noise=0.1),
        lambda: experiments.scaling(noise=0.1),
        lambda: experiments.sweep(DIGITS, occlusions=[0, 0.25, 0.5]),
    ],
)
def test_a_share_in_place_of_per_cent_is_refused_where_it_damages_no_cell(run):
    with pytest.raises(ValueError, match=r"is in per cent.*rounds to no cell"):
        run()
