from functools import reduce

import msgspec
import numpy as np
import pytest
from samples import DATA

from hebbpad.app.model import edits
from hebbpad.app.model.plasticity.simulation import (
    Simulation,
    choose_source,
    set_rate,
    simulation_spec,
)
from hebbpad.core.files import ReadError, read_pad, write_pad
from hebbpad.core.files.padfile import FORMAT, VERSION
from hebbpad.core.pad.plasticity import Cloud, RateChange, Source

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
    assert frame.charts[0].title == "Between the bounds: 1 of 2"


def frame_of(pad, steps=2000, **settings):
    return Simulation(simulation_spec(pad.but(plasticity=pad.plasticity.but(**settings)))).advance(
        steps
    )


def legends(frame):
    charts = {chart.title.split()[0]: chart for chart in frame.charts}
    return [[series.name for series in charts[word].series] for word in ("Length", "Angle")]


def test_hebb_and_oja_open_at_one_rate_and_turn_together():
    frame = frame_of(PAD)
    hebb, oja = (run.history for run in frame.runs)
    assert hebb.rates.tolist() == oja.rates.tolist()
    assert hebb.angles == pytest.approx(oja.angles, abs=0.2)
    assert legends(frame) == [["Hebb", "Oja"]] * 2


@pytest.mark.parametrize(
    ("settings", "title"),
    [
        ({}, "Angle to the long axis"),
        ({"cloud": Cloud(mean=(1, 2))}, "Angle to its target"),
        ({"cloud": Cloud(mean=(1, 2)), "rules": ("covariance",)}, "Angle to the long axis"),
        ({"rules": ("sanger",), "outputs": 2}, "Angle to its principal component"),
        (
            {"source": Source.TABLE, "rules": (), "formula": "w += eta*v*u"},
            "Angle to the first principal component",
        ),
    ],
)
def test_the_angles_title_names_the_line_that_it_is_measured_from(settings, title):
    assert frame_of(PAD, 5, **settings).charts[0].title == title


def test_receptive_fields_have_no_chart_of_angles():
    frame = frame_of(PAD, 5, source=Source.PICTURE, formula="w += eta*v*u")
    assert frame.charts and not any("Angle" in chart.title for chart in frame.charts)


def test_a_chart_names_the_rates_if_those_on_it_differ():
    lengths, angles = legends(frame_of(PAD, rules=("hebb", "oja", "bcm")))
    assert lengths[:2] == ["Hebb, η = 0.0014", "Oja, η = 0.0014"]
    assert lengths[2].startswith("BCM, η = 0.0035")
    assert angles == ["Hebb", "Oja"]
    lengths, _ = legends(frame_of(PAD, shared_rate=False))
    assert lengths == ["Hebb, η = 0.0014", "Oja, η = 0.014 → 0.002"]


def test_a_rule_by_itself_takes_the_rate_that_suits_it():
    (oja,) = frame_of(PAD, rules=("oja",)).runs
    assert oja.history.rates[0, 0] == pytest.approx(0.02 / 1.2**2, rel=0.05)


def test_a_pad_of_format_3_shows_the_runs_that_it_showed_then():
    pad = read_pad(DATA / "format-3.hebb")
    # From the release that saved it.
    then = [[[0.017131492475560953, 0.16135187342548146]]]
    assert np.vstack([run.weights for run in frame_of(pad).runs]) == pytest.approx(np.vstack(then))


@pytest.mark.parametrize(
    ("seed", "then"),
    [(1, [0.849581, 0.415846]), (2, [0.884685, 0.445475]), (3, [-0.850277, -0.458383])],
)
def test_a_pad_of_format_3_keeps_ojas_own_rate_and_turned_start(seed, then):
    pad = edits.changed(read_pad(DATA / "format-3.hebb"), "recall.seed", seed)
    frame = frame_of(pad, 200, source="cloud", formula_on=False, rules=("oja", "hebb"))
    assert frame.runs[0].weights[0] == pytest.approx(then, abs=1e-6)


def test_a_pad_takes_the_american_spelling():
    assert (
        msgspec.convert({"preparation": "centered"}, type(PAD.plasticity)).preparation == "centred"
    )
