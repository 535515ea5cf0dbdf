import numpy as np
import pytest
import slow
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from hebbpad.core import Memory, Outcome, builtin_set, flip, occlude, occlusion_mask
from hebbpad.core.memory.outcome import classify
from hebbpad.core.memory.spec import RecallSpec

TEXTBOOK = builtin_set("textbook").grids


def wrong_cells(result):
    return (result.states != TEXTBOOK).sum(axis=(1, 2)).tolist()


def test_textbook_vectors_and_weights():
    memory = Memory(TEXTBOOK)
    assert memory.vectors[0, :12].tolist() == [-1, 1, 1, 1, 1, -1, 1, -1, -1, -1, -1, 1]
    assert (memory.vectors @ memory.vectors.T)[np.triu_indices(3, 1)].tolist() == [0, -2, 8]
    assert (np.trace(memory.weights), memory.weights.sum()) == (90, 296)
    assert_array_equal(Memory(TEXTBOOK, divide_by_n=True).weights, memory.weights / 30)
    assert not np.diag(Memory(TEXTBOOK, zero_diagonal=True).weights).any()


def test_textbook_occlusions():
    memory = Memory(TEXTBOOK)
    half, most = occlusion_mask((6, 5), 0.5), occlusion_mask((6, 5), 0.67)
    assert wrong_cells(memory.recall(occlude(TEXTBOOK, half))) == [0, 0, 0]
    result = memory.recall(occlude(TEXTBOOK, most), trace=True)
    assert wrong_cells(result) == [10, 0, 9]
    assert result.trace[2].ties_at(30).sum() == 5
    assert wrong_cells(Memory(TEXTBOOK, ties="minus").recall(occlude(TEXTBOOK, most)))[2] == 8
    for mask in (half, most):
        assert wrong_cells(memory.recall(TEXTBOOK, hidden=mask)) == [0, 0, 0]


def test_stable_digits_as_more_are_stored():
    digits = builtin_set("digits").grids
    stable = [Memory(digits[:count]).stable.sum() for count in range(1, 11)]
    assert stable == [1, 2, 3, 4, 5, 5, 4, 4, 1, 1]


@pytest.mark.parametrize(
    "rule", ["hebb", "decay", "delta", "unsupervised", "pseudoinverse", "storkey"]
)
@given(
    patterns=slow.pattern_sets(),
    mode=st.sampled_from(["step", "sync", "async"]),
    ties=st.sampled_from(["plus", "minus", "keep"]),
    zero_diagonal=st.booleans(),
    seed=st.integers(0, 1000),
)
def test_recall_and_ties_agree_with_exact_fractions(
    rule, patterns, mode, ties, zero_diagonal, seed
):
    weights, parameters = slow.weights_of(rule, patterns)
    if zero_diagonal:
        np.fill_diagonal(weights, 0)
    memory = Memory(patterns, rule, zero_diagonal, divide_by_n=True, ties=ties, **parameters)
    unchanged = [slow.recall(weights, each, "step", ties)[0] == each.tolist() for each in patterns]
    assert memory.stable.tolist() == unchanged
    rng = np.random.default_rng(seed)
    cues = rng.choice([-1, 1], (6, patterns.shape[1]))
    hidden = rng.random(cues.shape) < 0.15
    result = memory.recall(cues, RecallSpec(mode, seed, 12), hidden, trace=True)
    for index, cue in enumerate(cues * ~hidden):
        trace = result.trace[index]
        found = (
            result.states[index].tolist(),
            result.stop[index],
            trace.ties_at(trace.updates).tolist(),
        )
        assert found == slow.recall(weights, cue, mode, ties, seed, limit=12)


@pytest.mark.parametrize("count", [20, 200])
@pytest.mark.parametrize("mode", ["sync", "async"])
def test_a_large_batch_equals_cell_by_cell_recall_and_each_cue_alone(count, mode):
    rng = np.random.default_rng(count)
    patterns = rng.choice([-1, 1], (count, 150))
    cues = flip(patterns[rng.integers(count, size=1000)], 45, seed=0, each="row")
    memory = Memory(patterns, zero_diagonal=True)
    batch = memory.recall(cues, RecallSpec(mode, seed=5))
    for index in (0, 1, 500, 999):
        state, stop, _ = slow.recall(memory.weights, cues[index], mode, seed=5)
        assert (batch.states[index].tolist(), batch.stop[index]) == (state, stop)
        assert memory.recall(cues[index], RecallSpec(mode, seed=5)).states.tolist() == state


def test_every_reason_to_stop():
    memory = Memory([[1, -1]], zero_diagonal=True)
    assert memory.recall([1, 1]).stop == "one step"
    assert memory.recall([[1, 1], [1, -1]], "sync").stop == ("cycle", "fixed point")
    assert memory.recall([[1, 1], [1, -1]], "sync").sweeps == (2, 1)
    assert memory.recall([1, 1], "sync", limit=1).stop == "limit"


def test_every_kind_of_outcome():
    vectors = Memory(TEXTBOOK).vectors
    assert classify(vectors[1], vectors, True) == Outcome("stored", (1,), (1,))
    assert classify(-vectors[2], vectors, True) == Outcome("inverse", (2,), (-1,))
    mixture = np.sign(vectors[0] - vectors[1] + vectors[2])
    assert classify(mixture, vectors, True) == Outcome("mixture", (0, 1, 2), (1, -1, 1))
    assert classify(np.ones(30), vectors, True) == Outcome("spurious")


def test_energy_never_rises_in_an_asynchronous_trace():
    memory = Memory(builtin_set("digits").grids)
    cue = flip(TEXTBOOK, 10, seed=0)[0]
    result = memory.recall(cue, "async", seed=0, trace=True)
    trace = result.trace
    states = np.array([trace.state_at(time) for time in range(trace.updates + 1)])
    expected = -0.5 * np.einsum("ti,ij,tj->t", states, memory.weights, states)
    assert_array_equal(memory.network.energy(trace.course(10_000)[1]), expected)
    assert (np.diff(expected) <= 0).all()
    assert expected[-1] < expected[0]
    assert_array_equal(states[-1], result.states.T.ravel())


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int8, np.float16, np.float64, object])
def test_any_dtype_gives_the_same_memory_and_is_left_unchanged(dtype):
    patterns = np.tile(TEXTBOOK > 0, (50, 1, 1)).astype(dtype)
    before = patterns.copy()
    memory = Memory(patterns)
    assert_array_equal(memory.weights, 50 * Memory(TEXTBOOK).weights)
    assert_array_equal(
        memory.recall(patterns[0], hidden=np.eye(6, 5, dtype=bool)).states, patterns[0]
    )
    assert_array_equal(patterns, before)
    assert not memory.weights.flags.writeable


@pytest.mark.parametrize("shape", [(30,), (4, 30), (6, 5), (4, 6, 5), (0, 30), (0, 6, 5)])
def test_states_have_the_shape_of_the_cues(shape):
    assert Memory(TEXTBOOK).recall(-np.ones(shape), "sync").states.shape == shape


@pytest.mark.parametrize(
    ("patterns", "message"),
    [
        ([[1, 2]], "one value is 2"),
        ([[1, np.nan]], "one value is nan"),
        ([[1, 0, -1]], "mix -1 and 0"),
        ([[1, 0], [1]], "differ in size"),
        ([["1", "0"]], "one is '1'"),
        ([[1, None]], "one is None"),
        ([1, -1], r"not \(2,\)"),
        (np.array([[1, 255]], np.uint8), "one value is 255"),
    ],
)
def test_bad_patterns_are_named(patterns, message):
    with pytest.raises(ValueError, match=message):
        Memory(patterns)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"cues": np.ones((5, 6))}, r"not of shape \(5, 6\)"),
        ({"mode": "fast"}, "unknown mode 'fast'"),
        ({"hidden": np.ones((6, 5))}, "must be boolean"),
        ({"hidden": np.ones(7, bool)}, "does not fit"),
        ({"seed": -1}, "seed must be a whole number"),
    ],
)
def test_bad_recall_arguments_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        Memory(TEXTBOOK).recall(**{"cues": TEXTBOOK} | arguments)


@given(flips=st.integers(0, 30), seed=st.integers(0, 1000))
def test_flip_changes_exactly_that_many_cells(flips, seed):
    assert (flip(TEXTBOOK, flips, seed) != TEXTBOOK).sum(axis=(1, 2)).tolist() == [flips] * 3


def test_flip_never_guesses_what_a_2d_array_holds():
    assert (flip(TEXTBOOK[0], 3, seed=0, each="grid") != TEXTBOOK[0]).sum() == 3
    assert (flip(TEXTBOOK[0], 3, seed=0, each="row") != TEXTBOOK[0]).sum() == 18
    with pytest.raises(ValueError, match="one grid or many"):
        flip(TEXTBOOK[0], 3, seed=0)


def test_a_pattern_set_stands_for_its_grids():
    assert_array_equal(Memory(builtin_set("textbook")).weights, Memory(TEXTBOOK).weights)


def test_occlusion_from_each_side():
    def covered(share, side):
        return occlusion_mask((2, 3), share, side).astype(int).tolist()

    assert covered(0.5, "bottom") == [[0, 0, 0], [1, 1, 1]]
    assert covered(0.67, "top") == [[1, 1, 1], [1, 0, 0]]
    assert covered(0.33, "left") == [[1, 0, 0], [1, 0, 0]]
    assert covered(0.67, "right") == [[0, 1, 1], [0, 1, 1]]
    with pytest.raises(ValueError, match="not 120 %"):
        covered(1.2, "top")


def test_a_state_that_one_more_step_moves_has_not_settled():
    memory = Memory(TEXTBOOK)
    result = memory.recall(occlude(TEXTBOOK[2], occlusion_mask((6, 5), 0.67)))
    distances = (result.states != TEXTBOOK).sum(axis=(1, 2))
    assert result.outcome == Outcome("unsettled", (distances.argmin(),), (1,), distances.min())
    assert (memory.recall(result.states).states != result.states).any()


@given(
    patterns=slow.pattern_sets(), mode=st.sampled_from(["step", "sync"]), seed=st.integers(0, 99)
)
def test_only_fixed_points_are_mixtures_or_spurious(patterns, mode, seed):
    memory = Memory(patterns, zero_diagonal=True)
    cues = np.random.default_rng(seed).choice([-1, 1], (9, memory.size))
    result = memory.recall(cues, mode, seed=0)
    for state, outcome in zip(result.states.tolist(), result.outcome, strict=True):
        if outcome.kind not in ("stored", "inverse"):
            moves = slow.recall(memory.weights, state, "step")[0] != state
            assert moves == (outcome.kind == "unsettled")


def test_a_sequence_stays_one_however_often_it_is_pruned():
    memory = Memory(builtin_set("digits"), "pseudoinverse", sequence=True)
    assert memory.pruned(0.01).pruned(0.01, seed=1).correct.all()
