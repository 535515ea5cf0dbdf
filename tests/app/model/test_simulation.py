from functools import reduce

import msgspec
import pytest

from hebbpad.app.model import edits
from hebbpad.app.model.plasticity.simulation import (
    Simulation,
    choose_source,
    set_rate,
    simulation_spec,
)
from hebbpad.core.files import ReadError, read_pad, write_pad
from hebbpad.core.files.padfile import FORMAT, VERSION
from hebbpad.core.pad.plasticity import RateChange, Source

PAD = edits.starting_pad()


@pytest.mark.parametrize("source", Source)
def test_the_stored_patterns_count_only_as_the_source(source):
    pad = choose_source(PAD, source)
    changed = simulation_spec(edits.toggle(pad, 0)) != simulation_spec(pad)
    assert changed == (source == Source.PATTERNS)


def test_the_seed_changes_a_run_and_the_memorys_rule_does_not():
    def weights(pad):
        return Simulation(simulation_spec(pad)).advance(10).runs[0].weights.tolist()

    assert weights(edits.changed(PAD, "recall.seed", 1)) != weights(PAD)
    assert simulation_spec(edits.changed(PAD, "memory.rule", "delta")) == simulation_spec(PAD)


def test_each_rule_is_followed_by_its_averaged_run():
    runs = (
        Simulation(simulation_spec(edits.changed(PAD, "plasticity.averaged", True))).advance(1).runs
    )
    assert [run.rule.name for run in runs] == ["hebb", "hebb", "oja", "oja"]
    assert [run.averaged for run in runs] == [False, True, False, True]


@pytest.mark.parametrize(
    ("path", "value", "named"),
    [
        ("source", "noise", "source"),
        ("start", "big", "start"),
        ("outputs", 65, "outputs"),
        ("bound", 0, "bound"),
        ("constant", 101, "constant"),
        ("prototypes", 1, "prototypes"),
        ("similarity", 1, "similarity"),
        ("noise", 0.6, "noise"),
        ("stimulus", 0, "stimulus"),
        ("cloud.angle", 400, "angle"),
        ("cloud.spread", (1, 0), "spread"),
        ("cloud.mean", (0, 101), "must be a number"),
        ("start_vector", (-101, 0), "must be a number"),
        ("preparation", "white", "preparation"),
        ("rate_changes", [{"step": 0, "rate": 0.1}], "step"),
        ("rate_changes", [{"step": 5, "rate": -1}], "rate"),
        ("rate_changes", [{"step": 5}, {"step": 5}], "order of their steps"),
        ("samples", ((1,), (1, 2)), "differ in length"),
    ],
)
def test_a_pad_with_a_setting_out_of_range_is_refused(tmp_path, path, value, named):
    fields = msgspec.to_builtins(PAD)
    *owners, name = ["plasticity", *path.split(".")]
    reduce(dict.get, owners, fields)[name] = value
    document = {"format": FORMAT, "version": VERSION, "pad": fields}
    (tmp_path / "a.hebb").write_bytes(msgspec.json.encode(document))
    with pytest.raises(ReadError, match=named):
        read_pad(tmp_path / "a.hebb")


def test_a_rate_replaces_later_changes_and_is_saved(tmp_path):
    pad = set_rate(set_rate(set_rate(PAD, 0.1, 10), 0.2, 30), None, 20)
    assert pad.plasticity.rate_changes == (RateChange(10, 0.1), RateChange(20, None))
    assert set_rate(pad, None, 10) == set_rate(pad, None) == PAD
    pad = edits.changed(pad, "plasticity.preparation", "centred")
    write_pad(pad, tmp_path / "a.hebb")
    assert read_pad(tmp_path / "a.hebb").plasticity == pad.plasticity


def test_the_changes_of_one_drag_have_one_mark():
    pad = PAD
    for step in (300, 900, 905, 910, 1500):
        pad = set_rate(pad, step / 1e6, step)
    for chart in Simulation(simulation_spec(pad)).advance(1000).charts:
        assert [each.x[0] for each in chart.series if each.x[0] == each.x[-1]] == [910, 300]


def test_hard_bounds_are_left_to_the_rules_that_have_none():
    settings = PAD.plasticity.but(rules=("hebb", "subtractive"), bound=0.2)
    frame = Simulation(simulation_spec(PAD.but(plasticity=settings))).advance(5000)
    assert abs(frame.runs[0].weights).max() == 0.2
    assert frame.runs[1].weights.round().tolist() == [[1, 0]]
    assert frame.charts[-1].title == "Between the bounds: 1 of 2"
