import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from hebbpad.app.model.memory.terms import terms_of
from hebbpad.app.model.playback.equation import Equations, cells_to_show
from hebbpad.app.model.playback.pace import recall_pace
from hebbpad.core import Memory, random_set

SEEDS = st.integers(0, 10**6)


def traced(seed, mode, shape=(4, 3), **conventions):
    *patterns, cue = random_set(4, shape, seed).grids
    memory = Memory(patterns, **conventions)
    return memory, memory.recall(cue, mode, seed=seed, trace=True).trace


@given(SEEDS, st.booleans(), st.integers(1, 12))
def test_a_sum_under_way_holds_the_first_columns_alone(seed, zero_diagonal, summed):
    memory, trace = traced(seed, "step", zero_diagonal=zero_diagonal)
    equation = Equations(trace).at(summed)
    assert_allclose(equation.nets, memory.weights[:, :summed] @ trace.states[0, :summed])
    assert (equation.result is None) == (summed < 12)


@given(SEEDS, st.integers(1, 11))
def test_the_cell_in_its_turn_takes_the_sign_of_its_row(seed, time):
    memory, trace = traced(seed, "async")
    equation = Equations(trace).at(time)
    net = memory.weights[equation.row] @ equation.state
    assert equation.nets[equation.row] == net
    assert net == 0 or equation.result[equation.row] == np.sign(net)
    others = np.arange(12) != equation.row
    assert_array_equal(equation.result[others], equation.state[others])


@given(SEEDS, st.sampled_from(["step", "sync", "async"]), st.sampled_from([(2, 2), (20, 20)]))
def test_a_quick_playback_goes_from_cue_to_result_in_one_second(seed, mode, shape):
    _, trace = traced(seed, mode, shape)
    pace = recall_pace(trace, quick=True)
    positions = [pace.position_at(seconds) for seconds in np.linspace(0, 1, 61)]
    assert pace.seconds == pytest.approx(1)
    assert positions == sorted(positions) and positions[0] == 0
    assert pace.position_at(pace.seconds) == trace.updates


@given(SEEDS, st.sampled_from(["hebb", "pseudoinverse", "covariance"]), st.booleans())
def test_the_terms_add_up_to_the_net_input(seed, rule, zero_diagonal):
    patterns = random_set(6, (4, 3), seed)
    memory = Memory(patterns.grids, rule, zero_diagonal=zero_diagonal)
    state = memory.vectors[0]
    *terms, net = terms_of(memory.network.explain(state, 5), patterns.names, 0)
    assert sum(term.value for term in terms) == pytest.approx(net.value, abs=1e-9)
    assert net.value == pytest.approx(memory.weights[5] @ state + memory.bias[5], abs=1e-9)


@pytest.mark.parametrize(("count", "last"), [(4, "crosstalk"), (5, "2 more")])
def test_a_single_pattern_is_named_and_not_counted(count, last):
    patterns = random_set(count, (4, 3))
    memory = Memory(patterns)
    terms = terms_of(memory.network.explain(memory.vectors[0], 5), patterns.names, 0)
    assert len(terms) == 5 and terms[3].name.startswith(last)


def test_a_large_matrix_shows_the_cells_of_a_coarser_grid():
    cols, rows = np.divmod(cells_to_show(range(4096), (64, 64)), 64)
    assert len(set(rows)) == len(set(cols)) == 10 and len(rows) == 100
    assert cells_to_show(range(30), (6, 5)).tolist() == list(range(30))
