import errno
import json
import os
import subprocess
import sys
import tracemalloc

import pytest
from samples import DATA

from hebbpad.app.model import cue_edits, edits
from hebbpad.app.model.edits import load_set, starting_pad
from hebbpad.app.model.experiment import result_of
from hebbpad.core.base.builtin import builtin_set
from hebbpad.core.base.grids import PatternSet
from hebbpad.core.files.atomic import WriteError
from hebbpad.core.files.padfile import read_pad, read_pad_file, write_pad
from hebbpad.core.files.source import ReadError
from hebbpad.core.memory.spec import MemorySpec, RecallSpec


def test_a_full_disk_keeps_the_old_file_and_says_why(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    write_pad(starting_pad(), tmp_path / "a.hebb")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(WriteError, match=r"a\.hebb: No space left"):
        write_pad(
            load_set(starting_pad(), PatternSet(("零",), builtin_set("digits").grids[:1])),
            tmp_path / "a.hebb",
        )
    assert read_pad(tmp_path / "a.hebb") == starting_pad()
    assert [path.name for path in tmp_path.iterdir()] == ["a.hebb"]


def test_a_kill_in_the_middle_of_a_save_keeps_the_old_file(tmp_path):
    write_pad(starting_pad(), tmp_path / "a.hebb")
    script = (
        "import os, sys; from hebbpad.core.files.atomic import atomic_write\n"
        "with atomic_write(sys.argv[1]) as file: file.write(b'{'); file.flush(); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", script, tmp_path / "a.hebb"]).returncode == 9
    assert read_pad(tmp_path / "a.hebb") == starting_pad()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_pad_saved_again_by_an_editor_opens(tmp_path, encoding):
    pad, path = (
        load_set(starting_pad(), PatternSet(("零",), builtin_set("digits").grids[:1])),
        tmp_path / "a.hebb",
    )
    write_pad(pad, path)
    path.write_text(path.read_text("utf-8"), encoding, newline="\r\n")
    assert read_pad(path) == pad


def test_a_pad_of_format_1_opens_whole():
    path = DATA / "format-1.hebb"
    pad = read_pad(path)
    assert [(each.name, each.enabled) for each in pad.patterns] == [
        ("0", True),
        ("零", False),
        ("2", True),
    ]
    assert (pad.memory.rule, pad.memory.parameters, pad.recall.mode) == (
        "decay",
        {"decay": 0.25},
        "async",
    )
    assert pad.associator.inputs[0][0] == "1/2"
    assert pad.plasticity.samples == ((1, 2), (3, 5))
    assert read_pad_file(path).shelved[0][1].patterns[1].name == "1"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 4', '"version": 5', "newer Hebbpad"),
        ('"format": "hebbpad"', '"format": "other"', "not a pad"),
        ('"pad": {', '"pad": [', "damaged or not a pad"),
        (".###./", ".###/", "pattern “0” is not a 6x5 grid"),
        ('"source": 0', '"source": 3', "the cue's source"),
        ('"rule": "hebb"', '"rule": "hopf"', "unknown rule 'hopf'"),
        ('"parameters": {}', '"parameters": {"rate": NaN}', "rate must be a number"),
        ('"seed"', '"sead"', "unknown field `sead`"),
        ('"name": "0"', '"name": "\\ud800"', "damaged"),
    ],
)
def test_a_damaged_pad_names_its_fault(tmp_path, old, new, message):
    path = tmp_path / "a.hebb"
    write_pad(starting_pad(), path)
    assert json.loads(path.read_text())["version"] == 4
    path.write_text(path.read_text().replace(old, new, 1))
    with pytest.raises(ReadError, match=message):
        read_pad(path)


def test_a_pad_keeps_no_trace_of_a_removed_pattern(tmp_path):
    pad = starting_pad()
    removed = pad.patterns[0].cells
    write_pad(cue_edits.cue_from_pattern(edits.remove(pad, 0), 0), tmp_path / "a.hebb")
    assert removed not in (tmp_path / "a.hebb").read_text()


def test_every_setting_of_format_1_finds_its_place(tmp_path):
    old = json.loads((DATA / "format-1.hebb").read_text("utf-8"))
    old["pad"] |= {
        "rule": {"name": "delta", "parameters": {"delta": {"epochs": 7}, "hebb": {"rate": 2}}},
        "conventions": {"zero_diagonal": True, "divide_by_n": True, "ties": "keep"},
        "seed": 9,
        "experiment": {
            "kind": "occlusion",
            "entrants": [{"rule": "storkey", "mode": "async", "zero_diagonal": True}],
            "levels": {"occlusion": "10-30/10", "capacity": "80", "confusion": "half"},
            "side": "top",
            "trials": 12,
        },
    }
    (tmp_path / "a.hebb").write_text(json.dumps(old))
    pad = read_pad(tmp_path / "a.hebb")
    assert pad.memory == MemorySpec("delta", {"epochs": 7}, True, True, "keep")
    assert (pad.other_parameters, pad.recall) == ({"hebb": {"rate": 2}}, RecallSpec("async", 9))
    assert pad.experiment.values["capacity"] == {"cells": "80", "sets": 1}
    assert pad.experiment.values["confusion"]["flips"] == "half"
    result = result_of(pad)()
    assert (result.spec.side, result.spec.occlusions) == ("top", (10, 20, 30))
    assert result.models[0].label == "Storkey, asynchronous, zero diagonal"


@pytest.mark.parametrize(
    ("kind", "typed"), [("capacity", "10"), ("capacity", "5000"), ("confusion", "99999999")]
)
def test_a_format_1_pad_opens_whatever_was_typed_for_an_experiment(tmp_path, kind, typed):
    saved = json.loads((DATA / "format-1.hebb").read_bytes())
    saved.get("pad", saved)["experiment"] = {"kind": kind, "levels": {kind: typed}}
    (path := tmp_path / "old.hebb").write_text(json.dumps(saved))
    assert typed in read_pad(path).experiment.values[kind].values()


def test_only_a_pad_is_written(tmp_path):
    with pytest.raises(ValueError, match="pass a Pad"):
        write_pad(builtin_set("digits"), tmp_path / "a.hebb")
    assert not list(tmp_path.iterdir())


def test_opening_a_small_pad_takes_little_memory(tmp_path):
    write_pad(starting_pad(), path := tmp_path / "a.hebb")
    tracemalloc.start()
    try:
        read_pad(path)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 8 * 2**20
