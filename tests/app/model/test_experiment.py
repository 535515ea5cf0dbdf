import pytest
from samples import replay

from hebbpad.app.model import cue_edits, edits, experiment
from hebbpad.app.model.edits import starting_pad
from hebbpad.core import builtin_set
from hebbpad.core.experiments import Contender, sweep


def test_an_experiment_takes_the_pads_seed_and_its_unknown_cells():
    pad = starting_pad()
    for path, value in {
        "experiment.kind": "occlusion",
        "recall.seed": 4,
        "cue.occluded_as": "unknown",
    }.items():
        pad = edits.changed(pad, path, value)
    expected = sweep(
        builtin_set("digits"),
        ["hebb", "pseudoinverse"],
        occlusions=range(0, 91, 10),
        unknown=True,
        seed=4,
    )
    assert experiment.result_of(pad)().points == expected.points


def test_an_example_opens_on_its_own_pattern_past_a_switched_off_one():
    pad = edits.changed(edits.toggle(starting_pad(), 0), "experiment.kind", "confusion")
    pad = edits.changed(pad, "experiment.on_digits", False)
    opened = experiment.open_example(pad, experiment.result_of(pad)().example(1, 1))
    assert (opened.cue.source, cue_edits.flip_count(opened)) == (2, 7)
    assert replay(opened).verdict.headline == "Recalled “2”"


def test_a_sequence_is_judged_by_its_successors():
    rules = [Contender("pseudoinverse", "sync", options={"sequence": True})]
    assert sweep(builtin_set("digits"), rules, flips=[0]).points[0].errors == 0


@pytest.mark.parametrize(
    ("kind", "path", "value", "setting"),
    [
        ("flips", "cue.occluded_as", "unknown", ("flips", "1")),
        ("flips", "experiment.values", {"flips": {"trials": 5, "flips": "1"}}, ("exact", True)),
        ("pruning", "memory.pruned", 0.5, ("trials", 5)),
        ("temperature", "recall.limit", 7, ("trials", 2)),
        ("temperature", "recall.temperature", 1.0, ("trials", 2)),
    ],
)
def test_a_setting_that_means_nothing_to_an_experiment_does_not_stop_it(kind, path, value, setting):
    plain = edits.changed(starting_pad(), "experiment.kind", kind)
    if "exact" in setting:
        plain = experiment.set_value(plain, "flips", "1")
    results = [
        experiment.result_of(experiment.set_value(pad, *setting))().points
        for pad in (plain, edits.changed(plain, path, value))
    ]
    assert results[0] == results[1]
