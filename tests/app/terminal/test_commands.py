import csv
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from samples import DATA

from hebbpad.app.cli import main
from hebbpad.app.model.edits import starting_pad
from hebbpad.app.shell.display import missing_library
from hebbpad.core import Memory, builtin_set
from hebbpad.core.base.corruption import flip
from hebbpad.core.base.grids import to_art
from hebbpad.core.files.padfile import write_pad
from hebbpad.core.memory.spec import MemorySpec, RecallSpec

TEXTBOOK = builtin_set("textbook").grids


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(line, *more):
        assert main([*line.split(), *map(str, more)]) == 0
        return capsys.readouterr().out

    return run


def test_show(run):
    shown = json.loads(run("show textbook --json"))
    assert (shown["rows"], shown["cols"], len(shown["patterns"])) == (6, 5, 3)
    assert shown["patterns"][0] == {"name": "0", "cells": [".###.", *["#...#"] * 4, ".###."]}
    Path("again.txt").write_text(run("show textbook"))
    assert json.loads(run("show again.txt --json")) == shown


def test_weights_follow_the_flags_or_else_the_pad(run):
    run("weights textbook --rule delta --epochs 2 --zero-diagonal -o w.csv")
    assert_array_equal(
        np.loadtxt("w.csv", delimiter=","), Memory(TEXTBOOK, "delta", True, epochs=2).weights
    )
    assert run("weights textbook -o -").startswith("3\t-1\t")
    run("weights -o w.npy", DATA / "format-1.hebb")
    assert_array_equal(np.load("w.npy"), Memory(TEXTBOOK[::2], "decay", decay=0.25).weights)


def test_recall(run):
    def wrong(options):
        return [
            each["wrong"]
            for each in json.loads(run(f"recall textbook --json {options}"))["results"]
        ]

    assert (
        wrong("--occlude 50") == wrong("--occlude 67 --unknown") == wrong("--flip 3") == [0, 0, 0]
    )
    assert wrong("--occlude 67%") == [10, 0, 9]
    assert wrong("--occlude 67 --ties minus --pattern 2") == [8]
    Path("cue.txt").write_text(" ##\n  #\n  #\n  #\n  #\n  #\n")
    assert "cue: reached “1”" in run("recall textbook --cue cue.txt --mode async -o film.png")
    assert Path("film.png").read_bytes().startswith(b"\x89PNG")


def test_sweep(run):
    run("sweep textbook --flips 3,4 --stored 2-3 --rules hebb,storkey:sync --exact -o s.csv")
    rows = list(csv.DictReader(Path("s.csv").read_text().splitlines()))
    columns = "rule", "mode", "stored", "flips", "cues", "errors"
    assert len(rows) == 8
    assert [rows[6][name] for name in columns] == ["hebb", "step", "3", "4", "82215", "175"]


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("confusion textbook --flips 4 --exact", "27385"),
        ("landscape textbook", "mixture"),
        ("capacity --cells 40 --trials 20", "theory"),
    ],
)
def test_other_experiments_print_a_table(run, line, text):
    assert text in run(line)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("show nothing.txt", "not a file, a folder or a built-in set"),
        ("shwo textbook", "invalid choice"),
        ("nothing.hebb", "not a file"),
        ("show textbook --shape 6by5", "ROWSxCOLS"),
        ("weights textbook", "required: -o"),
        ("confusion textbook", "required: --flips"),
        ("weights textbook -o w.ods", "cannot tell the format"),
        ("weights textbook -o no/w.csv", "its folder does not exist"),
        ("weights textbook --decay 0.5 -o w.csv", "hebb does not take decay"),
        ("weights digits --rule delta --rate 1 -o w.csv", "Rate 0.0333 works"),
        ("weights textbook --rule dense -o w.csv", "keeps the patterns themselves"),
        ("recall textbook --rule attention --zero-diagonal", "no weight matrix"),
        ("recall textbook --order rows", "only the mode async"),
        ("sweep textbook --flips 1 --rules storkey --sequence", "only with itself"),
        ("recall textbook --flip 31", "from 0 to 30"),
        ("recall textbook --flip 3 --occlude 5", "not allowed with"),
        ("recall textbook --occlude 0.5", "0.5 % covers no cell"),
        ("recall textbook --occlude 150", "0 to 100 %"),
        ("sweep textbook --flips 2 --stored 2-7", "from 1 to 3, not 7"),
        ("sweep textbook --flips 2 --exact --trials 5", "not both"),
        ("sweep digits --flips 15 --exact", "1,551,175,200 cues"),
    ],
)
def test_a_mistake_is_one_line_on_stderr(line, message, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(line.split()) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert message in err
    assert not list(tmp_path.iterdir())


def test_the_text_commands_load_no_qt_and_no_format_they_do_not_need():
    script = (
        "import sys; from hebbpad.app.cli import main; main(['recall', 'textbook']);"
        "print(sorted({'PySide6', 'scipy', 'PIL', 'chardet', 'openpyxl'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).splitlines()[-1] == b"[]"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
def test_no_display_is_explained(monkeypatch):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    script = "import sys; from hebbpad.app.cli import main; sys.exit(main([]))"
    result = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, env=os.environ
    )
    assert result.returncode == 2
    assert result.stderr.startswith("hebbpad: there is no display")


def test_a_missing_library_is_named_with_its_package():
    message = missing_library(OSError("libxcb-icccm.so.4: cannot open shared object file"))
    assert "libxcb-icccm.so.4 is missing" in message
    assert "libxcb-icccm4" in message


@pytest.mark.parametrize(
    "line",
    [
        "weights in/mine.csv -o in/mine.csv",
        "show in/mine.csv -o in/../in/mine.csv",
        "sweep in/mine.csv --flips 1 -o linked.csv",
        "landscape in -o in/mine.csv",
        "confusion linked.csv --flips 1 -o in/mine.csv",
        "recall textbook --cue cue.png --pattern 0 -o cue.png",
    ],
)
def test_an_output_that_is_an_input_is_refused(run, capsys, line):
    Path("in").mkdir()
    for name in ("in/mine.csv", "cue.png"):
        run("show textbook -o", name)
    os.link("in/mine.csv", "linked.csv")
    before = {path: path.read_bytes() for path in Path().rglob("*.*")}
    assert main(line.split()) == 2
    assert "is also an input" in capsys.readouterr().err
    assert before == {path: path.read_bytes() for path in Path().rglob("*.*")}


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
def test_a_loop_of_links_is_named(run, capsys):
    Path("w.csv").symlink_to("w.csv")
    assert main(["weights", "textbook", "-o", "w.csv"]) == 2
    assert "loop of symbolic links" in capsys.readouterr().err


def test_redirected_output_is_utf8_in_any_locale(tmp_path):
    (tmp_path / "a.txt").write_text("name: 零\n#.\n.#\n", "utf-8")
    script = "from hebbpad.app.cli import main; main(['show', 'a.txt'])"
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    shown = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment)
    assert shown.decode().startswith("name: 零")


@pytest.mark.parametrize(
    "flags",
    [
        "--seed 5",
        "--rule unsupervised",
        "--mode async",
        "--start random",
        "--zero-diagonal",
        "--ties keep",
    ],
)
def test_naming_a_pads_own_value_changes_nothing(run, flags):
    memory = MemorySpec("unsupervised", {"start": "random"}, True, ties="keep")
    write_pad(starting_pad().but(memory=memory, recall=RecallSpec("async", 5)), "a.hebb")
    for line in (
        "recall a.hebb --flip 9 --json",
        "confusion a.hebb --flips 3 --trials 50",
        "weights a.hebb -o -",
    ):
        if not ("--mode" in flags and "weights" in line):
            assert run(f"{line} {flags}") == run(line)


def test_a_new_seed_reaches_the_rule(run):
    run("weights textbook --rule unsupervised --start random --seed 4 -o w.npy")
    assert_array_equal(
        np.load("w.npy"), Memory(TEXTBOOK, "unsupervised", start="random", seed=4).weights
    )


def test_what_a_file_leaves_unsaid_is_asked_for_by_its_flag(run, capsys):
    Path("a.txt").write_text("1,0,0,1")
    assert main(["show", "a.txt", "--shape", "2x2"]) == 2
    assert "give --order column|row" in capsys.readouterr().err


def test_recall_says_why_patterns_are_unstable_and_animates(run):
    assert run("recall digits").endswith("white cells. The pseudoinverse keeps all 10.\n")
    run("recall textbook --flip 5 --mode async --pattern 1 -o a.gif")
    assert Path("a.gif").read_bytes().startswith(b"GIF89a")


@pytest.mark.parametrize(
    ("flags", "rule", "learning", "recalling"),
    [
        ("--rule dense --degree 3", "dense", {"degree": 3}, {}),
        (
            "--rule covariance --threshold 2 --activity 0.3",
            "covariance",
            {"threshold": 2, "activity": 0.3},
            {},
        ),
        (
            "--mode async --order rows",
            "hebb",
            {},
            {"mode": "async", "order": "rows"},
        ),
        (
            "--mode sync --temperature 30 --limit 5",
            "hebb",
            {},
            {"mode": "sync", "temperature": 30, "limit": 5},
        ),
        ("--rule delta --sequence --pruned 0.3", "delta", {"sequence": True, "pruned": 0.3}, {}),
    ],
)
def test_each_keyword_is_a_flag(run, flags, rule, learning, recalling):
    digits = builtin_set("digits").grids
    results = json.loads(run(f"recall digits --flip 6 --json {flags}"))["results"]
    states = (
        Memory(digits, rule, **learning)
        .recall(flip(digits, 6, seed=0), **{"seed": 0} | recalling)
        .states
    )
    assert ["/".join(each["cells"]) for each in results] == list(map(to_art, states))


def test_recall_and_experiments_take_weights_from_a_file(run):
    run("weights textbook --rule covariance -o w.csv")
    for line in ("recall textbook --flip 5", "confusion textbook --flips 3"):
        assert (
            run(f"{line} --weights w.csv").splitlines()[:4]
            == run(f"{line} --rule covariance").splitlines()[:4]
        )


def test_a_pads_unknown_cells_are_the_default(run):
    write_pad(starting_pad().but(cue=starting_pad().cue.but(occluded_as="unknown")), "a.hebb")
    assert run("recall a.hebb --occlude 67") == run("recall textbook --occlude 67 --unknown")


def test_recall_gives_an_energy_only_where_there_is_one(run):
    def energy(flags):
        return json.loads(run(f"recall textbook --pattern 0 --json {flags}"))["results"][0][
            "energy"
        ]

    overlaps = (TEXTBOOK.astype(int) * TEXTBOOK[0]).sum(axis=(1, 2))
    assert energy("") == -(overlaps**2).sum() / 2
    assert energy("--sequence") is None


def test_a_short_logarithmic_axis_has_more_labels_than_its_power_of_ten(run):
    run("scaling --rules hebb,storkey --cells 33,99 --sets 2 -o s.svg")
    svg = Path("s.svg").read_text("utf-8")
    y_axis = svg[svg.index('id="ytick_1"') :]
    assert all(f">{label}<" in y_axis for label in (10, 20))  # the counts run from 8 to 41
