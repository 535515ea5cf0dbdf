import copy
import json

import msgspec
import pytest
from samples import DATA

from hebbpad.app.model.experiment import result_of
from hebbpad.core.experiments import loading, scaling
from hebbpad.core.files import ReadError, read_pad, write_pad
from hebbpad.core.files.migration import current_experiment
from hebbpad.core.files.padfile import read_pad_file

RULES = [
    {"rule": "hebb", "mode": "step", "zero_diagonal": True},
    {"rule": "storkey", "mode": "async", "zero_diagonal": False},
]
RULES_AS_RUN = ["hebb:sync:zero-diagonal", "storkey:async"]
VALUES = {
    "flips": {"trials": 7},
    "capacity": {"cells": 60, "loads": "0.1, 0.2", "trials": 250},
    "loading": {"loads": "0.3", "activity": 0.4, "sets": 2},
    "scaling": {"cells": "20, 30", "noise": 5.0, "most": 50},
}


@pytest.fixture
def opened(tmp_path):
    """Opens the pad of format 2 with this table of the experiment, and plain settings."""

    def open_with(**experiment):
        document = json.loads((DATA / "format-2.hebb").read_bytes())
        document["pad"] |= {"experiment": experiment, "memory": {}, "recall": {}}
        (tmp_path / "old.hebb").write_text(json.dumps(document))
        return read_pad(tmp_path / "old.hebb")

    return open_with


def test_a_pad_of_format_2_opens_whole_and_is_saved_as_format_4(tmp_path):
    saved = json.loads((DATA / "format-2.hebb").read_bytes())
    file = read_pad_file(DATA / "format-2.hebb")
    fields = json.loads(msgspec.json.encode(file.pad))
    assert (saved["version"], file.page) == (2, "Landscape")
    assert is_part_of(saved["pad"], fields)
    write_pad(file.pad, tmp_path / "new.hebb")
    assert json.loads((tmp_path / "new.hebb").read_bytes())["version"] == 4
    assert read_pad(tmp_path / "new.hebb") == file.pad


def test_hebbs_capacity_keeps_its_size_loads_and_rule(opened):
    pad = opened(kind="capacity", rules=RULES, values=VALUES)
    expected = loading("hebb:zero-diagonal", cells=60, loads=[0.1, 0.2], noise=0, sets=3)
    assert result_of(pad)().points == expected.points


def test_loading_keeps_its_rules_settings_and_defaults(opened):
    pad = opened(kind="loading", rules=RULES, values=VALUES)
    expected = loading(RULES_AS_RUN, cells=100, loads=0.3, activity=0.4, noise=10, sets=2)
    assert result_of(pad)().points == expected.points
    assert msgspec.to_builtins(pad.experiment.rules) == tuple(RULES)
    assert pad.experiment.values["flips"] == {"trials": 7}


def test_scaling_keeps_its_rules_and_settings(opened):
    pad = opened(kind="scaling", rules=RULES, values=VALUES)
    expected = scaling(RULES_AS_RUN, cells=[20, 30], noise=5, most=50)
    assert result_of(pad)().points == expected.points


def test_settings_wait_for_an_experiment_that_is_not_chosen(opened):
    settings = opened(kind="flips", rules=RULES, values=VALUES).experiment
    assert settings.kind == "flips"
    assert settings.values["capacity"]["activity"] == 0.4
    assert settings.values["capacity_across_n"] == VALUES["scaling"]
    assert [each.rule for each in settings.capacity_rules] == ["hebb", "storkey"]


@pytest.mark.parametrize("kind", ["stored", "capacity", "loading", "scaling"])
@pytest.mark.parametrize("rest", [{}, {"rules": RULES, "values": VALUES}])
def test_a_table_is_brought_up_to_date_once_and_left_as_it_was(kind, rest):
    table = {"kind": kind, **rest}
    given = copy.deepcopy(table)
    current = current_experiment(table)
    assert table == given
    assert current_experiment(current) == current
    assert current["kind"] not in ("loading", "scaling")


@pytest.mark.parametrize(
    "experiment",
    [{"kind": []}, {"values": 3}, {"values": {"loading": 3}}, {"kind": "scaling", "rules": [3]}],
)
def test_a_damaged_table_is_called_damaged(opened, experiment):
    with pytest.raises(ReadError, match="damaged"):
        opened(**experiment)


def test_a_pad_of_format_3_opens_whole_and_keeps_how_its_rules_ran(tmp_path):
    saved = json.loads((DATA / "format-3.hebb").read_bytes())
    pad = read_pad(DATA / "format-3.hebb")
    assert saved["version"] == 3
    assert is_part_of(saved["pad"], json.loads(msgspec.json.encode(pad)))
    assert (pad.plasticity.shared_rate, pad.plasticity.turned_start) == (False, True)
    write_pad(pad, tmp_path / "new.hebb")
    assert read_pad(tmp_path / "new.hebb") == pad


def is_part_of(saved, fields):
    """Whether every saved field has its value. Later formats have more fields."""
    if not isinstance(saved, dict):
        return saved == fields
    return all(is_part_of(value, fields[key]) for key, value in saved.items())
