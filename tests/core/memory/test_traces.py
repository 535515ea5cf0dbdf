import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from hebbpad.core import Memory, builtin_set
from hebbpad.core.base.grids import to_vectors
from hebbpad.core.memory.spec import RecallSpec, TieConvention, UpdateOrder

WAYS = [("step", "shuffled"), ("sync", "shuffled"), *(("async", order) for order in UpdateOrder)]


def test_the_energies_of_an_asynchronous_recall_fall_sweep_by_sweep():
    digits = builtin_set("digits").grids
    trace = Memory(digits, "dense", degree=3).recall(digits[3], "async", seed=0, trace=True).trace
    assert trace.energies[:4].tolist() == [-52472, -55560, -56376, -67944]


@pytest.mark.parametrize(("mode", "order"), WAYS)
@pytest.mark.parametrize("rule", ["hebb", "covariance", "dense", "attention"])
@settings(max_examples=15)
@given(
    batch=st.sampled_from([1, 3]),
    temperature=st.sampled_from([0, 0, 2]),
    ties=st.sampled_from(TieConvention),
    seed=st.integers(0, 1000),
)
def test_each_state_of_a_trace_is_the_recall_with_that_limit(
    rule, mode, order, batch, temperature, ties, seed
):
    rng = np.random.default_rng(seed)
    softly = {"dense": {"degree": 2}, "attention": {"beta": 0.2}}.get(rule, {})
    memory = Memory(rng.choice([-1, 1], (7, 4, 5)), rule, ties=ties, **softly)
    cues = rng.choice([-1, 1], (batch, 4, 5))
    hidden = rng.random(cues.shape) < 0.1
    spec = RecallSpec(mode, seed, 4, order, temperature)
    traces = memory.recall(cues, spec, hidden, trace=True).traces
    assert_array_equal([trace.states[0] for trace in traces], to_vectors(cues * ~hidden))
    for limit in range(1, 5):
        ends = to_vectors(memory.recall(cues, spec.but(limit=limit), hidden).states)
        for trace, end in zip(traces, ends, strict=True):
            state = trace.states[min(limit, trace.sweeps)]
            # Random draws can miss an unknown cell, which a result then gives as white.
            assert_array_equal(np.where(state == 0, -1, state) if order == "draws" else state, end)
