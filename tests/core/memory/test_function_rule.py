import pickle
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from hebbpad.core import Memory, builtin_set, experiments, files, flip

DIGITS = builtin_set("digits")[:4]


def outer(patterns):
    return patterns.T @ patterns


def clipped(patterns, bound=1.0, *, centre=False, note="text"):
    return outer(patterns).clip(-bound, bound) - centre


def test_a_function_gets_the_cells_by_column_and_gives_w_in_that_numbering():
    seen = []

    def one_link(patterns):
        seen.append(patterns.copy())
        patterns[:] = 0
        weights = np.zeros((6, 6))
        weights[1, 4] = 2
        return weights, -np.ones(6)

    grid = np.array([[-1, -1, 1], [-1, 1, -1]])
    memory = Memory([grid], one_link)
    assert seen[0].tolist() == memory.vectors.tolist() == [[-1, -1, -1, 1, 1, -1]]
    assert seen[0].dtype == np.float64
    # The top right cell drives the bottom left one, and the bias keeps the others white.
    assert memory.recall(grid).states.tolist() == [[-1, -1, -1], [1, -1, -1]]


@pytest.mark.parametrize("settings", [{}, {"zero_diagonal": True}, {"pruned": 0.3, "ties": "keep"}])
def test_hebbs_rule_as_a_function_recalls_as_the_built_in_one(settings):
    ours = Memory(DIGITS, "hebb", **settings)
    theirs = Memory(DIGITS, lambda x: x.T @ x / 30, **settings)
    cues = flip(np.tile(DIGITS.grids, (50, 1, 1)), 9, seed=0)
    assert theirs.weights == pytest.approx(ours.weights / 30)
    assert_array_equal(
        theirs.recall(cues, "async", seed=0).states, ours.recall(cues, "async", seed=0).states
    )


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda x: x @ x.T, r"\(30, 30\), not \(4, 4\)"),
        (lambda x: x[0], r"\(30, 30\), not \(30,\)"),
        (lambda x: None, "returned None"),
        (lambda x: "W", "must be real numbers"),
        (lambda x: outer(x) * np.nan, "weights must be finite, but one is nan"),
        (lambda x: (outer(x), x[0] * np.inf), "bias must be finite"),
        (lambda x: (outer(x), x), r"b must have the shape \(N,\) = \(30,\), not \(4, 30\)"),
        (lambda x, n: x, "have a default for any other argument"),
        (lambda: 0, "must take the patterns"),
    ],
)
def test_a_wrong_function_is_named_with_its_fault(function, words):
    with pytest.raises(ValueError, match=f"“your lambda”.*{words}"):
        Memory(DIGITS, function)


def test_the_functions_own_error_comes_through():
    with pytest.raises(ZeroDivisionError):
        Memory(DIGITS, lambda patterns: 1 / 0)


def test_two_cells_are_not_taken_for_weights_and_a_bias():
    memory = Memory([[1, -1]], lambda patterns: ([0, -1], [-1, 0]))
    assert (memory.weights.tolist(), memory.bias.tolist()) == ([[0, -1], [-1, 0]], [0, 0])


def test_keywords_with_numbers_are_parameters():
    assert Memory(DIGITS, clipped).parameters == {"bound": 1, "centre": False}
    assert Memory(DIGITS, clipped, bound=2.5).weights.max() == 2.5
    assert Memory(DIGITS, partial(clipped, bound=3.0), centre=True).weights.max() == 2
    with pytest.raises(ValueError, match="clipped does not take rate: it takes bound, centre"):
        Memory(DIGITS, clipped, rate=1)


def test_a_keyword_may_bear_the_name_of_one_of_hebbpads():
    calls = []

    def rule(patterns, zero_diagonal=True, limit=2.0, temperature=3.0):
        calls.append((zero_diagonal, limit, temperature))
        return outer(patterns)

    experiments.temperature(DIGITS, rule, temperatures=[0.5], sweeps=4, trials=2)
    Memory(DIGITS, partial(rule, zero_diagonal=False), limit=5)
    assert calls == [(True, 2, 3), (False, 5, 3)]


def ambiguous(patterns, temperature=1.0, limit=None, pruned=0.0, zero_diagonal=False, presented=0):
    return outer(patterns) + pruned


@pytest.mark.parametrize(
    ("call", "name"),
    [
        (lambda: experiments.Contender(ambiguous, options={"temperature": 9.0}), "temperature"),
        (lambda: experiments.Contender(ambiguous, options={"limit": 1}), "limit"),
        (lambda: experiments.Contender(ambiguous, options={"pruned": 0.5}), "pruned"),
        (lambda: experiments.Contender(ambiguous, zero_diagonal=True), "zero_diagonal"),
        (lambda: Memory(DIGITS, ambiguous, pruned=0.5), "pruned"),
        (lambda: Memory(DIGITS, ambiguous, zero_diagonal=True), "zero_diagonal"),
        (lambda: Memory(DIGITS, ambiguous, presented=1), "presented"),
    ],
)
def test_a_name_that_could_be_the_functions_or_hebbpads_is_refused(call, name):
    with pytest.raises(ValueError, match=f"“{name}” is both a keyword of the rule “ambiguous”"):
        call()


def test_a_shared_name_is_applied_once_where_it_is_clear_whose_it_is():
    assert_array_equal(
        Memory(DIGITS, ambiguous).pruned(0.5).weights, Memory(DIGITS).pruned(0.5).weights
    )
    keywords = {"parameter": "pruned", "values": [0.001, 0.9], "flips": 0}
    tuned = experiments.tuning(builtin_set("textbook"), ambiguous, **keywords)
    assert [point.errors for point in tuned.points] == [0, 0]


def hollow(patterns):
    return outer(patterns) - len(patterns) * np.eye(patterns.shape[1])


@pytest.mark.parametrize(
    "run",
    [
        lambda rules: experiments.sweep(DIGITS, rules, flips=4, trials=5),
        lambda rules: experiments.loading(rules, cells=40, loads=0.3, sets=1),
        lambda rules: experiments.scaling(rules, cells=30, sets=1),
        lambda rules: experiments.temperature(DIGITS, rules, temperatures=[0.5], trials=2),
        lambda rules: experiments.pruning(DIGITS, rules, shares=0.5, flips=3, trials=5),
    ],
)
def test_a_functions_own_zero_diagonal_is_in_the_table_and_the_legend(run):
    result = run([hollow, "hebb"])
    assert [row["zero_diagonal"] for row in result.table()] == [True, False]
    for chart in result.view():
        marked = [each.name for each in chart.series if each.name.endswith("zero diagonal")]
        assert [name.split(",")[0] for name in marked] == ["hollow"]


def test_capacity_reports_no_kept_diagonal_for_a_rule_that_has_none():
    result = experiments.capacity(40, [0.3], rule=hollow, trials=30)
    assert result.points[0].wrong_cells_diagonal_kept is None
    assert [each.name for each in result.view()[0].series] == ["hollow, one step, zero diagonal"]


def test_a_function_never_passes_for_another_rule():
    def hebb(patterns):
        return -outer(patterns)

    memory = Memory(DIGITS)
    other = memory.altered(memory.spec.but(rule=hebb))
    assert_array_equal(other.weights, -memory.weights)
    assert other.spec != memory.spec and "your hebb" in repr(other)
    rules = [lambda x: outer(x), lambda x: -outer(x)]
    points = experiments.sweep(DIGITS[:2], rules, flips=0).points
    assert [(each.rule, each.errors) for each in points] == [
        ("your lambda 1", 0),
        ("your lambda 2", 2),
    ]


def test_such_a_memory_pickles_and_is_exported(tmp_path):
    memory = Memory(DIGITS, clipped, bound=2.0)
    assert pickle.loads(pickle.dumps(memory)).spec == memory.spec
    files.write_weights(memory, tmp_path / "w.npz")
    with np.load(tmp_path / "w.npz") as saved:
        assert (saved["rule"].item(), saved["bound"].item()) == ("clipped", 2)


@pytest.mark.parametrize(
    "run",
    [
        lambda rule: experiments.sweep(DIGITS, rule, flips=4, trials=30),
        lambda rule: experiments.confusion(DIGITS, rule, flips=4, trials=30),
        lambda rule: experiments.capacity(40, [0.3], rule=rule, trials=30),
        lambda rule: experiments.loading(rule, cells=40, loads=0.3, sets=1),
        lambda rule: experiments.scaling(rule, cells=30, sets=1),
        lambda rule: experiments.temperature(DIGITS, rule, temperatures=[0.5], trials=2),
        lambda rule: experiments.pruning(DIGITS, rule, shares=0.5, flips=3, trials=30),
        lambda rule: experiments.landscape(DIGITS.grids[:, :4, :3], rule, trials=200),
    ],
)
def test_every_experiment_measures_a_function_as_it_does_the_same_built_in_rule(run):
    def measured(rule):
        return [{**row, "rule": None, "theory": None} for row in run(rule).table()]

    assert measured(outer) == measured("hebb") != measured(lambda x: np.triu(outer(x)))


def test_a_functions_parameter_can_be_tuned_beside_a_built_in_rule():
    keywords = {"parameter": "bound", "values": [0.5, 4], "flips": 4, "trials": 100}
    low, high, hebb, _ = experiments.tuning(DIGITS, [clipped, "hebb"], **keywords).points
    assert high.errors == hebb.errors != low.errors


@pytest.mark.parametrize("rule", ["dense", ["hebb", "storkey"]])
def test_capacity_points_to_loading_for_what_it_cannot_measure(rule):
    with pytest.raises(ValueError, match="`loading`"):
        experiments.capacity(rule=rule)


@pytest.mark.parametrize("row", [0, 64, 149])
@pytest.mark.parametrize(("odd_one", "exact"), [(3, True), (0.5, False), (2.0**50, False)])
def test_every_row_of_a_large_matrix_is_copied_and_looked_at(row, odd_one, exact):
    weights = np.arange(150.0**2).reshape(150, 150)
    weights[row, 7] = odd_one
    expected = weights.copy()
    memory = Memory(np.ones((1, 150)), lambda patterns: weights)
    weights[:] = 0
    assert np.array_equal(memory.weights, expected)
    assert memory.matrix.exact == exact


@pytest.mark.parametrize(
    ("value", "words"), [(np.nan, "finite"), (-np.inf, "finite"), (-1e308, "at most")]
)
def test_a_bad_weight_in_the_last_row_is_refused(value, words):
    weights = np.ones((150, 150))
    weights[-1, :2] = value
    with pytest.raises(ValueError, match=f"wrong result: the weights must be {words}"):
        Memory(np.ones((1, 150)), lambda patterns: weights)
