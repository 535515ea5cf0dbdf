import numpy as np
import pytest
from numpy.testing import assert_array_equal

from hebbpad.app.model.art import cue_grid
from hebbpad.app.model.edits import starting_pad, toggle
from hebbpad.app.model.from_memory import pad_of
from hebbpad.core import Memory, builtin_set, files, flip
from hebbpad.core.display.notebook.panels import panels

LETTERS = builtin_set("letters")[:4]
FLAT = LETTERS.grids.reshape(4, 30)


def lopsided(patterns):
    return np.triu(patterns.T @ patterns) / 7, patterns[0]


@pytest.mark.parametrize(
    "memory",
    [
        Memory(LETTERS, "decay", True, decay=0.3, divide_by_n=True, ties="keep"),
        Memory(LETTERS, "pseudoinverse", sequence=True).pruned(0.2),
        Memory(LETTERS, lopsided, zero_diagonal=True, divide_by_n=True, pruned=0.1),
        Memory(LETTERS, presented=2),
        Memory(LETTERS, "dense", presented=2),
        Memory(LETTERS, "delta", rate=0.5, allow_divergence=True),
        Memory.from_weights(np.arange(900).reshape(30, 30) - 450, LETTERS, order="column"),
    ],
    ids=repr,
)
def test_a_memory_comes_back_from_its_saved_pad(memory, tmp_path):
    files.write_pad(pad_of(memory), tmp_path / "a.hebb")
    back = files.read_memory(tmp_path / "a.hebb")
    cues = flip(np.ones((40, 30)), 15, seed=0, each="row")
    assert_array_equal(back.recall(cues).states, memory.recall(cues).states)
    if memory.has_matrix:
        assert back.names == memory.names
        assert_array_equal(back.weights, memory.weights)
        assert_array_equal(back.bias, memory.bias)


@pytest.mark.parametrize(
    "memory",
    [
        Memory(FLAT),
        Memory(FLAT, "dense"),
        Memory(FLAT, "perceptron"),
        Memory(FLAT, lopsided),
        Memory(FLAT).pruned(0.5),
        Memory(FLAT, "unsupervised", start="random"),
        Memory.from_weights(np.arange(900).reshape(30, 30) - 450),
    ],
    ids=repr,
)
def test_a_memory_of_vectors_recalls_alike_on_its_grid(memory, tmp_path):
    files.write_pad(pad_of(memory), tmp_path / "a.hebb")
    back = files.read_memory(tmp_path / "a.hebb")
    cues = flip(np.ones((40, 6, 5)), 15, seed=0)
    expected = memory.recall(cues.reshape(40, 30)).states
    assert_array_equal(back.recall(cues).states.reshape(40, 30), expected)


@pytest.mark.parametrize("shape", [(6, 5), (3, 3), (5, 3), (11, 2), (1, 17)])
def test_vectors_are_upright_both_in_a_notebook_and_in_the_window(shape):
    grid = np.random.default_rng(0).choice([-1, 1], shape)
    memory = Memory([grid.ravel()])
    assert_array_equal(panels(memory)[1].pictures[0].values, grid)
    for pad in (pad_of(memory), pad_of(memory, grid.ravel())):
        assert_array_equal(cue_grid(pad.clean_cue, pad.cue, pad.shape), grid)


def test_a_pattern_that_is_switched_off_is_not_read(tmp_path):
    files.write_pad(toggle(starting_pad(), 1), tmp_path / "a.hebb")
    assert files.read_memory(tmp_path / "a.hebb").names == ("0", "2")


def test_the_cue_is_a_grid_a_vector_or_else_the_first_pattern():
    memory = Memory(LETTERS)
    grid = flip(LETTERS["C"], 3, seed=0, each="grid")
    for given, cue in ((grid, grid), (grid.T.ravel(), grid), (None, LETTERS["A"])):
        pad = pad_of(memory, given)
        assert_array_equal(cue_grid(pad.clean_cue, pad.cue, pad.shape), cue)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((LETTERS,), "pass a Memory"),
        ((Memory(LETTERS), LETTERS), "one grid of 6x5"),
        ((Memory(LETTERS), FLAT[1]), "flattened row by row"),
        ((Memory(np.ones((1, 67))),), "no grid"),
        ((Memory(np.ones((1, 65, 2))),), "outside the limits"),
        ((Memory(np.ones((2001, 4))),), "more than the limit"),
    ],
)
def test_what_a_pad_cannot_hold_is_refused(arguments, words):
    with pytest.raises(ValueError, match=words):
        pad_of(*arguments)
