from dataclasses import replace

import numpy as np
import pytest

from hebbpad.app.model.edits import changed, starting_pad
from hebbpad.app.model.plasticity import own_rule, typed_numbers
from hebbpad.app.model.plasticity.examples import (
    examples,
    grow_receptive_fields,
    start_from_formula,
)
from hebbpad.app.model.plasticity.inputs import use_picture
from hebbpad.app.model.plasticity.simulation import (
    Simulation,
    first_steps,
    set_bounds,
    simulation_spec,
)
from hebbpad.core.files import read_pad, write_pad
from hebbpad.core.plasticity import PLASTICITY_RULES

PAD = starting_pad()


def with_settings(**settings):
    return PAD.but(plasticity=PAD.plasticity.but(**settings))


def frame_of(pad, steps=None):
    return Simulation(simulation_spec(pad)).advance(steps or first_steps(pad.plasticity))


def test_a_mistake_leaves_the_run_as_it_was_and_is_saved_as_typed(tmp_path):
    good = own_rule.set_value(own_rule.type_formula(PAD, "w += eta*v*(u - a*v*w)"), "a", 4)
    pad = good
    for text in ("w += eta*v*(", "w += eta*(t - k*v)*u", ""):
        pad = own_rule.type_formula(pad, text)
        assert simulation_spec(pad) == simulation_spec(good)
        write_pad(pad, tmp_path / "a.hebb")
        assert read_pad(tmp_path / "a.hebb") == pad
    assert own_rule.type_formula(pad, good.plasticity.formula) == good


def test_a_formula_that_waits_for_targets_runs_once_there_are_some():
    pad = own_rule.type_formula(own_rule.switch_formula(PAD, True), "w += eta*(t - v)*u")
    assert frame_of(pad).runs[0].rule.text == "w += eta*v*u"
    pad = typed_numbers.set_targets(changed(pad, "plasticity.source", "table"), 1)
    assert frame_of(pad).runs[0].rule.text == "w += eta*(t - v)*u"


@pytest.mark.parametrize("name", ["hebb", "covariance", "oja", "sanger", "subtractive"])
def test_a_copied_rule_runs_as_its_original_does(name):
    pad = with_settings(rules=(name,), parameters={"rate": 0.001, "alpha": 3.0})
    typed, built_in = frame_of(own_rule.copy_rule(pad, name), 200).runs
    assert typed.weights == pytest.approx(built_in.weights, rel=1e-10)
    assert built_in.weights.tolist() == frame_of(pad, 200).runs[0].weights.tolist()


def test_a_copy_of_bcm_follows_its_settings():
    pad = own_rule.copy_rule(with_settings(parameters={"threshold": "mean", "tau": 20.0}), "bcm")
    assert pad.plasticity.formula.startswith("shift = (v - theta)/tau")
    assert pad.plasticity.formula_values == {"tau": 20}


@pytest.mark.parametrize(
    ("title", "weights", "within"),
    [
        ("Normalised Hebb", [[np.cos(np.pi / 6), 0.5]], 0.06),
        ("Conditioning", [[0.829258]], 1e-6),
        ("Instar", [[1.5, 1]], 0.1),
        ("Outstar", np.array([[1], [-1], [0.5]]) * (1 - 0.75**15), 1e-12),
        ("Delta rule", [[2, -1]], 0.02),
    ],
)
def test_the_formulas_to_start_from_learn_what_they_should(title, weights, within):
    frame = frame_of(start_from_formula(PAD, title))
    assert frame.runs[0].weights == pytest.approx(np.array(weights), abs=within)
    assert not frame.notes()


def test_competing_neurons_share_the_cloud_out():
    frame = frame_of(start_from_formula(PAD, "Competitive learning"))
    winners = (frame.samples.values @ frame.runs[0].weights.T).argmax(axis=1)
    assert np.bincount(winners).min() > 100 and winners.max() == 2


def test_no_example_takes_the_users_table_or_picture():
    pad = typed_numbers.paste(with_settings(source="table"), 0, 0, [["7", "8"], ["9", "1"]])
    with_picture = use_picture(pad, "cat.png", np.eye(20))
    for before in (pad, with_picture):
        after = [start_from_formula(before, title) for title in examples().formulas]
        after += [grow_receptive_fields(before, title) for title in examples().receptive_fields]
        assert {each.plasticity.table for each in after} == {((7, 8), (9, 1))}
        assert {each.plasticity.picture.pixels for each in after} == {
            before.plasticity.picture.pixels
        }


def test_a_new_rule_whose_neurons_interact_gets_them_all(monkeypatch):
    entry = replace(PLASTICITY_RULES["hebb"], text="w += eta*winner(v)*u")
    pad = with_settings(rules=("hebb", "oja", "sanger"), outputs=3)
    monkeypatch.setitem(PLASTICITY_RULES, "hebb", entry)
    frame = frame_of(pad, 1)
    assert [len(run.weights) for run in frame.runs] == [3, 1, 2]
    assert [note.split(":")[0] for note in frame.notes()] == ["Oja", "Sanger"]


def test_bounds_need_not_be_symmetric():
    pad = set_bounds(
        with_settings(rules=("hebb",), start="typed", start_weights=((-1, -1),)), -0.5, 3
    )
    assert frame_of(pad).runs[0].history.weights.min() == -0.5
    with pytest.raises(ValueError, match="lower bound, 4, must be below the upper, 3"):
        set_bounds(pad, 4, 3)


@pytest.mark.parametrize(
    "text", ["2 -1; -1 3", "[[2, -1], [-1, 3]]", "2,-1;-1,3", "2,0 −1; -1 6/2"]
)
def test_a_cloud_has_the_covariance_that_is_typed(text):
    pad = typed_numbers.set_covariance(PAD, text)
    covariance = np.cov(frame_of(pad, 1).samples.values.T, bias=True)
    assert covariance == pytest.approx(np.array([[2, -1], [-1, 3]]))
    assert typed_numbers.covariance_text(pad.plasticity.cloud) == "2 −1; −1 3"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 2; 2 1", "product larger"),
        ("1 0; 0.5 1", "symmetric"),
        ("1 0", "two rows"),
        ("a", "“a”"),
    ],
)
def test_a_matrix_that_no_cloud_has_is_refused(text, message):
    with pytest.raises(ValueError, match=message):
        typed_numbers.set_covariance(PAD, text)


@pytest.mark.parametrize(
    ("place", "pasted", "table", "targets"),
    [
        ((0, 0), "5 6/7 8", ((5, 6, 9), (7, 8, 0)), 1),
        ((0, 0), "a b c t/1 2 3 4/5 6 7 8", ((1, 2, 3, 4), (5, 6, 7, 8)), 1),
        ((0, 0), "x y out/1 2 3/4 5 6", ((1, 2, 3), (4, 5, 6)), 1),
        ((0, 2), "4/5", ((1, 2, 4), (0, 0, 5)), 1),
        ((0, 0), "4/5", ((4,), (5,)), 0),
    ],
)
def test_pasting_into_the_table(place, pasted, table, targets):
    rows = [line.split() for line in pasted.split("/")]
    pad = typed_numbers.paste(with_settings(table=((1, 2, 9),), targets=1), *place, rows)
    assert (pad.plasticity.table, pad.plasticity.targets) == (table, targets)
