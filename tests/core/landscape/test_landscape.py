from collections import Counter

import numpy as np
import pytest

from hebbpad.core import builtin_set, random_set
from hebbpad.core.experiments import Contender, landscape
from hebbpad.core.files import write_result

TEXTBOOK, DIGITS = builtin_set("textbook"), builtin_set("digits")


def test_the_shares_are_those_of_an_exact_count_of_the_basins():
    result = landscape(TEXTBOOK, trials=200_000)
    attractors = {each.label: each for each in result.attractors}
    exact = {
        "“0”": 110_170_556,
        "“1”": 121_707_048,
        "“2”": 110_385_638,
        "the inverse of “1”": 150_846_092,
    }
    for label, states in exact.items():
        attractor = attractors[label]
        assert attractor.low < attractor.share < attractor.high < attractor.low + 0.004
        assert attractor.share == pytest.approx(states / 2**30, abs=attractor.high - attractor.low)
    assert sum(each.share for each in result.attractors) == pytest.approx(1)
    assert (result.cycling, result.unsettled) == (0, 0)
    kinds = Counter(each.kind for each in result.attractors)
    assert kinds == {"stored": 3, "inverse": 3, "mixture": 8, "spurious": 1}
    assert [each.energy for each in result.attractors[:6:2]] == [-484, -482, -452]


def test_an_attractor_that_no_cue_reached_is_listed_with_a_bound():
    result = landscape(DIGITS, trials=100)
    unseen = [each for each in result.attractors if not each.share]
    assert result.valleys == result.attractors
    assert len(result.attractors) == 276 and len(unseen) > 250
    assert unseen[0].share_text == "none seen (under 3.7 %)"


def test_of_many_the_stored_are_listed_and_the_rest_is_accounted_for():
    result = landscape(DIGITS, "pseudoinverse")
    assert {each.label for each in result.attractors[:10]} == {f"“{name}”" for name in DIGITS.names}
    assert f"Listed are {len(result.attractors)}" in result.coverage
    unlisted = 100 * (1 - sum(each.share for each in result.attractors))
    assert f"{unlisted:.1f} % end at fixed points that are not listed" in result.sampling


def test_a_cycle_is_listed_once_wherever_it_is_entered():
    result = landscape(DIGITS, Contender("pseudoinverse", options={"sequence": True}))
    cycles = [each for each in result.attractors if each.kind == "cycle"]
    assert [each.period for each in cycles] == [10, 10]
    assert sum(each.share for each in cycles) == pytest.approx(result.cycling / result.cues)
    assert "through “" in cycles[0].label and "end in cycles" in result.sampling


def test_two_cells_with_no_diagonal_swap_for_ever_unless_they_take_turns():
    synchronous, in_turn = (
        landscape([[1, 1]], f"hebb:{mode}:zero-diagonal") for mode in ("sync", "async")
    )
    assert [each.period for each in synchronous.attractors] == [1, 1, 2]
    assert synchronous.attractors[2].share == pytest.approx(0.5, abs=0.02)
    # Half of the four states swap for ever. That is a cycle, and so not also unsettled.
    assert synchronous.cycling == pytest.approx(synchronous.cues / 2, rel=0.04)
    assert synchronous.unsettled == 0 and "still change" not in synchronous.sampling
    assert in_turn.cycling == 0 and "asynchronously" in in_turn.sampling


def test_temperature_is_ignored_and_a_short_limit_is_owned_up_to():
    hot = landscape(TEXTBOOK, Contender("hebb", "sync", options={"temperature": 50}))
    assert hot.table() == landscape(TEXTBOOK).table()
    short = landscape(TEXTBOOK, Contender("hebb", "sync", options={"limit": 1}))
    assert short.unsettled > 0 and "still change after 1 sweep" in short.sampling


def test_a_large_grid_says_that_its_list_is_what_was_found():
    result = landscape(random_set(3, (64, 64)))
    assert (result.headline, result.exact) == ("14 fixed points found", False)
    assert "there may be more" in result.coverage
    assert np.diff([each.energy for each in result.attractors]).min() >= 0


def test_a_network_with_no_attractor_is_still_written(tmp_path):
    # Each cell copies the other, one of them inverted, so nothing stays.
    rule = Contender("hebb", "async", options={"sequence": True, "limit": 5})
    result = landscape([[1, 1], [1, -1], [-1, -1], [-1, 1]], rule, trials=10)
    assert (result.count, result.attractors, result.unsettled) == (0, (), 10)
    write_result(result, tmp_path / "a.svg")
    assert "0 fixed points" in (tmp_path / "a.svg").read_text("utf-8")


def test_only_a_symmetric_matrix_is_said_to_have_an_energy():
    sequence = landscape(TEXTBOOK.grids[:, :3], Contender(options={"sequence": True}), trials=10)
    assert "not symmetric" in sequence.summary and "not symmetric" in sequence.view().title
    assert "not symmetric" not in landscape(TEXTBOOK.grids[:, :3], trials=10).summary
