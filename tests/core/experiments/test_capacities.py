import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.stats import binom, norm

from hebbpad.core.experiments import Contender, capacity, loading, scaling
from hebbpad.core.experiments.random_sets import forgiven_cells


def test_one_step_follows_the_theory_of_each_rule():
    rules = ["hebb", "hebb:zero-diagonal", "pseudoinverse", "pseudoinverse:zero-diagonal"]
    points = loading(rules, cells=[300], loads=[0.4, 0.8], noise=10).points
    assert [each.wrong_cells for each in points] == pytest.approx(
        [each.theory for each in points], rel=0.08
    )
    (dense,) = loading(Contender("dense", options={"degree": 3}), cells=[100], loads=[10]).points
    assert dense.wrong_cells == pytest.approx(dense.theory, rel=0.15)


def test_rules_give_way_at_their_own_loads():
    rules = ["hebb:zero-diagonal", "pseudoinverse:zero-diagonal", "perceptron"]
    result = loading(rules, loads=[0.05, 0.5, 1.2], noise=0, sets=1)
    lost = [round(each.lost_patterns) for each in result.points]
    assert lost == [0, 0, 0, 1, 0, 0, 1, 1, 0]
    limits = [each.x[0] for each in result.view()[1].series if each.line == "dotted"]
    assert limits == [0.138, 1]


def test_sparse_patterns_suit_the_covariance_rule_and_have_no_theory():
    result = loading(["hebb", "covariance"], cells=[400], loads=[0.05], activity=0.1, noise=0)
    hebb, covariance = result.points
    assert hebb.lost_patterns == 1 and covariance.lost_patterns < 0.05
    assert hebb.theory is None


def test_a_point_does_not_depend_on_the_others():
    both = loading(["pseudoinverse", "hebb"], cells=[40, 60], loads=[0.2, 0.4])
    assert both.points[-1] == loading("hebb", cells=[60], loads=[0.4]).points[0]
    assert len(both.view()) == 4


def test_dense_leaves_hebb_behind_as_the_theory_says():
    small_hebb, small_dense, hebb, dense = scaling(
        ["hebb:step", "dense:step"], cells=[25, 50]
    ).points
    assert hebb.held < 2 * small_hebb.held and dense.held > 8 * small_dense.held
    assert [hebb.held, dense.held] == pytest.approx([hebb.theory, dense.theory], rel=0.35)


def test_a_search_that_stops_says_so():
    result = scaling("attention", cells=[60], most=100)
    assert (result.points[0].held, result.points[0].at_least) == (100, True)
    assert result.view()[0].series[-1].name.startswith("at least")


@pytest.mark.parametrize(
    ("run", "message"),
    [
        (lambda: loading(cells=[]), "at least one number of cells"),
        (lambda: loading(cells=[4096], loads=[3]), "the highest load is 2"),
        (lambda: loading([]), "at least one rule"),
        (lambda: scaling(noise=80), "noise must be"),
        (lambda: scaling(cells=[]), "at least one"),
    ],
)
def test_mistakes_are_named(run, message):
    with pytest.raises(ValueError, match=message):
        run()


def dotted_lines(result):
    return [each.x[0] for chart in result.view() for each in chart.series if each.line == "dotted"]


def plain_hebb_losses(cells, stored, flips, sweeps, most_wrong):
    """The share of cues that Hebb's rule with a zero diagonal loses, in plain numpy."""
    rng = np.random.default_rng(1)
    lost = []
    for _ in range(150):
        patterns = rng.choice([-1.0, 1.0], (stored, cells))
        weights = patterns.T @ patterns - stored * np.eye(cells)
        states = patterns * rng.permuted(
            np.tile(np.where(np.arange(cells) < flips, -1, 1), (stored, 1)), axis=1
        )
        for _ in range(sweeps):
            states = np.where(states @ weights >= 0, 1.0, -1.0)
        lost.append(((states != patterns).sum(axis=1) > most_wrong).mean())
    return np.mean(lost)


@pytest.mark.parametrize(
    ("rule", "sweeps", "forgiven"),
    [("hebb", 30, 0), ("hebb", 30, 5), ("hebb:step", 1, 0), ("hebb:step", 1, 5)],
)
def test_the_mode_and_the_forgiven_share_are_those_that_were_asked(rule, sweeps, forgiven):
    result = loading(
        f"{rule}:zero-diagonal", cells=100, loads=0.14, noise=10, forgiven=forgiven, sets=150
    )
    expected = plain_hebb_losses(100, 14, 10, sweeps, most_wrong=forgiven)
    assert result.points[0].lost_patterns == pytest.approx(expected, abs=0.04)
    assert result.points[0].mode == ("step" if sweeps == 1 else "sync")


def test_the_forgiven_share_is_counted_in_whole_cells():
    cases = [(0, 500), (5, 100), (5, 39), (5, 40), (1.14, 5000)]
    assert [forgiven_cells(*case) for case in cases] == [0, 5, 1, 2, 57]


def test_storkey_holds_its_patterns_under_repeated_recall():
    rules = ["storkey", Contender("storkey"), "storkey:step", Contender("storkey", "step")]
    points = scaling(rules, cells=116, noise=20).points
    assert [point.mode for point in points] == ["sync", "sync", "step", "step"]
    assert [point.held for point in points] == pytest.approx([35, 35, 13, 13], abs=3)


def test_a_limit_is_drawn_only_where_its_theory_holds():
    def limits(rule="hebb:zero-diagonal", noise=0, **settings):
        return dotted_lines(loading(rule, loads=0.2, sets=1, noise=noise, **settings))

    assert limits() == [0.138]
    assert limits(noise=10) == limits(forgiven=0) == limits("hebb:step:zero-diagonal") == []
    assert dotted_lines(capacity(50, trials=9)) == [0.138]
    assert dotted_lines(capacity(50, trials=9, forgiven=0)) == []


def test_each_chart_says_what_was_run():
    one_step, repeated = loading(loads=0.1, sets=1).view()
    assert one_step.title == "One step, N = 100, 10 flips"
    assert repeated.title == "Repeated recall, N = 100, 10 flips"
    assert repeated.y_label.endswith("over 5 % of cells wrong")
    assert [chart.series[0].name for chart in (one_step, repeated)] == [
        "Hebb, one step",
        "Hebb, synchronous",
    ]
    stepped = loading("hebb:step", loads=0.1, sets=1, noise=0, forgiven=0).view()[1]
    assert stepped.title == "One step, N = 100, clean cues"
    assert stepped.y_label.endswith("any cell wrong")
    (held,) = scaling(["hebb", "hebb:step"], cells=20, forgiven=5).view()
    assert held.title == "Each rule's recall, cues 10 % flipped, 5 % wrong forgiven"


def test_capacity_is_loading_for_hebbs_rule():
    (point,) = capacity(100, [0.2], trials=60, forgiven=2, seed=4).points
    zeroed, kept = loading(
        ["hebb:zero-diagonal", "hebb"], loads=0.2, noise=0, sets=3, forgiven=2, seed=4
    ).points
    assert 0 < point.lost_patterns == zeroed.lost_patterns
    assert (point.theory, point.wrong_cells) == (zeroed.theory, zeroed.wrong_cells)
    assert point.wrong_cells_diagonal_kept == kept.wrong_cells


@pytest.mark.parametrize("forgiven", [0, 5])
def test_the_theory_of_patterns_held_forgives_as_much(forgiven):
    def excess(stored):
        return binom.cdf(2 * forgiven, 200, norm.sf(0.8 * np.sqrt(200 / stored))) - 0.5

    (point,) = scaling("hebb:step:zero-diagonal", cells=200, forgiven=forgiven).points
    assert point.theory == pytest.approx(brentq(excess, 1, 200), rel=0.011)
    assert point.held == pytest.approx(point.theory, rel=0.2)
    assert scaling("hebb", cells=20, forgiven=forgiven).points[0].theory is None
