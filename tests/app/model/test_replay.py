import numpy as np
import pytest
from samples import replay, stored

from hebbpad.app.model import cue_edits, edits
from hebbpad.app.model.edits import starting_pad
from hebbpad.core.base.builtin import builtin_set


def test_a_switched_off_cue_is_judged_as_an_unstored_one():
    pad = edits.changed(edits.duplicate(cue_edits.restore_cue(starting_pad()), 1), "editing", 2)
    pad = edits.toggle(edits.paint(pad, [(5, 0), (5, 4)], True), 2)
    pad = cue_edits.cue_from_pattern(pad, 2)
    assert replay(pad).verdict.headline == "Recalled “1”"


def test_the_two_at_67_per_cent_has_not_settled():
    pad = cue_edits.occlude_share(cue_edits.cue_from_pattern(starting_pad(), 2), 0.67)
    assert "a state that has not settled, 2 cells from “1”" in replay(pad).verdict.detail


def test_a_cell_is_explained_by_the_sweep_that_last_changed_it():
    pad = edits.changed(
        cue_edits.flip_randomly(edits.load_set(starting_pad(), builtin_set("digits")), 9),
        "recall.mode",
        "sync",
    )
    shown, weights = replay(pad), stored(pad).memory.weights
    states = shown.trace.states
    cell = np.flatnonzero((states[1] != states[2]) & (states[2:] == states[2]).all(axis=0))[0]
    total, _, words = shown.explain(cell, shown.trace.updates)
    assert total.net == weights[cell] @ states[1] != weights[cell] @ states[0]
    assert "in sweep 2" in words


RECALLS = [("step", "shuffled"), ("sync", "shuffled")] + [
    ("async", order) for order in ("shuffled", "rows", "columns", "draws")
]


@pytest.mark.parametrize(("mode", "order"), RECALLS)
@pytest.mark.parametrize("settings", [{}, {"sequence": True}, {"rule": "covariance"}])
def test_every_view_of_a_cell_gives_the_net_input_that_decided_it(mode, order, settings):
    pad = cue_edits.flip_randomly(edits.load_set(starting_pad(), builtin_set("digits")), 9)
    pad = pad.but(
        memory=pad.memory.but(**settings), recall=pad.recall.but(mode=mode, order=order, limit=3)
    )
    shown = replay(pad)
    memory = shown.stored.memory
    for time in range(0, shown.trace.updates + 1, 10):
        moment = shown.at(time)
        for cell in {shown.cell_to_explain(moment), *range(0, 30, 4), *np.flatnonzero(moment.ties)}:
            update = shown.update_of(cell, time)
            net = pytest.approx(memory.weights[cell] @ update.seen + memory.bias[cell], abs=1e-9)
            incoming_links = shown.incoming_links(cell, update)
            assert shown.explain(cell, time)[0].net == incoming_links.total.net == net
            assert sum(incoming_links.totals) == net
            if moment.ties[cell]:
                assert incoming_links.total.net == 0
            if update.time is not None and update.time <= time:
                assert (
                    incoming_links.dark
                    == (moment.state[cell] > 0)
                    == (incoming_links.total.net >= 0)
                )
        if time % 30:
            assert shown.update_of(shown.cell_to_explain(moment), time).time == time


def test_the_energy_chart_marks_the_energy_of_the_state_on_screen():
    shown = replay(starting_pad())
    moment = shown.at(12)
    _, marker = shown.charts(moment)[1].series
    assert marker.y == [-moment.state @ shown.stored.memory.weights @ moment.state / 2]
