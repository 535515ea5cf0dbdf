import csv
import os
import re
import subprocess
import sys
from functools import partial
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from PIL import Image
from scipy.io import loadmat

from hebbpad.core import Associator, Memory, PatternSet, builtin_set, random_set
from hebbpad.core.base.grids import clean_name
from hebbpad.core.display.views.chart import SERIES_COLORS, Chart, Series, Table
from hebbpad.core.experiments import capacity, confusion, landscape, sweep
from hebbpad.core.files import (
    read_patterns,
    weights_text,
    write_filmstrip,
    write_patterns,
    write_result,
    write_weights,
)
from hebbpad.core.files.formats import PATTERN_FORMATS, RESULT_FORMATS, WEIGHT_FORMATS
from hebbpad.core.files.write.writers import write_view
from hebbpad.core.rules.training import DivergenceError

NAMES = ("=1+1", "<b>x", "50%_a", "零", "$a$")
AWKWARD = PatternSet(NAMES, builtin_set("digits").grids[:5])
ASYMMETRIC = Memory(AWKWARD.grids, "delta", epochs=1)


def svg_text(path):
    return " ".join(ElementTree.parse(path).getroot().itertext())


@pytest.mark.parametrize(
    ("suffix", "load"),
    [
        ("csv", lambda path: np.loadtxt(path, delimiter=",")),
        ("npy", np.load),
        ("npz", lambda path: dict(np.load(path))["weights"]),
        ("mat", lambda path: loadmat(path)["weights"]),
    ],
)
def test_weights_come_back_exactly_with_row_i_receiving(tmp_path, suffix, load):
    write_weights(ASYMMETRIC, tmp_path / f"w.{suffix}")
    weights = load(tmp_path / f"w.{suffix}")
    assert_array_equal(weights, ASYMMETRIC.weights)
    last = ASYMMETRIC.vectors[-1]
    assert np.allclose(weights @ last, last)
    assert not np.allclose(weights.T @ last, last)


def test_small_matrices_as_text(tmp_path):
    associator = Associator([[1, 0, 0], [0, 1, 0]], [[1, 2], [0.5, 1e-9]])
    assert weights_text(associator, ",") == "1,0\t0,5\t0,0\n2,0\t1e-9\t0,0\n"
    assert weights_text(Memory([[1, -1]])) == "1\t-1\n-1\t1\n"
    write_weights(associator, tmp_path / "w.tex")
    assert "1 & 0.5 & 0 \\\\\n2 & 1 \\cdot 10^{-9} & 0" in (tmp_path / "w.tex").read_text()


@pytest.mark.parametrize("suffix", ["npz", "mat"])
def test_archives_carry_the_patterns(tmp_path, suffix):
    write_weights(ASYMMETRIC, tmp_path / f"w.{suffix}", NAMES)
    patterns = read_patterns(tmp_path / f"w.{suffix}")
    assert patterns.names == NAMES
    assert_array_equal(patterns.grids, AWKWARD.grids)


def test_names_stay_text(tmp_path):
    write_weights(ASYMMETRIC, tmp_path / "w.svg", NAMES)
    assert ", ".join(NAMES) in svg_text(tmp_path / "w.svg")
    write_weights(ASYMMETRIC, tmp_path / "w.tex", NAMES)
    latex = (tmp_path / "w.tex").read_text("utf-8")
    assert r"=1+1, \textless{}b\textgreater{}x, 50\%\_a, 零, \$a\$" in latex
    write_patterns(AWKWARD, tmp_path / "p.csv")
    rows = list(csv.reader((tmp_path / "p.csv").read_text("utf-8").splitlines()))
    assert [row[0] for row in rows] == ["\ufeffname", "'=1+1", *NAMES[1:]]
    assert rows[0][1:3] == ["r1c1", "r2c1"]


@pytest.mark.parametrize("suffix", ["txt", "csv", "npy", "png"])
@given(
    names=st.lists(
        st.sampled_from([*NAMES, "0", "1", "-1", "#.#", "6 5", "a,b", '"', "'=", "x"])
        | st.lists(
            st.sampled_from(["name:", " ", "z", "=", "[", "]", "|", "1", "#", "sep", ";"]),
            max_size=4,
        )
        .map("".join)
        .map(clean_name)
        .filter(bool)
        | st.text(min_size=1, max_size=6).map(clean_name).filter(bool),
        min_size=1,
        max_size=12,
    ),
    shape=st.sampled_from([(2, 2), (6, 5), (2, 40), (30, 3), (64, 64)]),
    density=st.sampled_from([0, 0.1, 0.5, 1]),
)
def test_patterns_read_back_the_same(tmp_path_factory, suffix, names, shape, density):
    patterns = PatternSet(tuple(names), random_set(len(names), shape, density=density).grids)
    path = tmp_path_factory.getbasetemp() / f"patterns.{suffix}"
    write_patterns(patterns, path)
    again = read_patterns(path)
    assert_array_equal(again.grids, patterns.grids)
    assert suffix == "npy" or again.names == patterns.names


def test_results_and_filmstrips_as_pictures(tmp_path, install_font):
    install_font()
    grids = AWKWARD.grids
    results = {
        "limit: nearest pattern": sweep(grids, flips=[1, 2], trials=9),
        "theory, zero diagonal": capacity(50, trials=9),
        "<b>x": confusion(grids, flips=3, names=NAMES, trials=9),
        "%": landscape(grids, names=NAMES, trials=9),
    }
    for text, result in results.items():
        write_result(result, tmp_path / "r.svg")
        assert text in svg_text(tmp_path / "r.svg")
    trace = ASYMMETRIC.recall(grids[0], "sync", trace=True).trace
    write_filmstrip(trace, (6, 5), tmp_path / "f.svg", "零")
    assert f"Sweep {trace.sweeps}" in svg_text(tmp_path / "f.svg")
    write_weights(ASYMMETRIC, tmp_path / "w.png", NAMES)
    with Image.open(tmp_path / "w.png") as image:
        assert len(image.getcolors(10**6)) > 50


@pytest.mark.parametrize(
    "name", ["Jan 5", "SEPT2", "TRUE", "5-mar", "1 March 2020", "$5", "9 AM", "#N/A", "name: z"]
)
def test_what_a_spreadsheet_would_change_gets_an_apostrophe(tmp_path, name):
    write_patterns(PatternSet((name, "Marble"), AWKWARD.grids[:2]), tmp_path / "p.csv")
    rows = list(csv.reader((tmp_path / "p.csv").read_text().splitlines()))
    assert [row[0] for row in rows[1:]] == [f"'{name}", "Marble"]
    assert read_patterns(tmp_path / "p.csv").names == (name, "Marble")


@pytest.mark.parametrize(
    ("write", "formats"),
    [
        (partial(write_weights, ASYMMETRIC), WEIGHT_FORMATS),
        (partial(write_patterns, AWKWARD), PATTERN_FORMATS),
        (partial(write_result, confusion(AWKWARD, flips=1, trials=1)), RESULT_FORMATS),
        (
            partial(write_filmstrip, ASYMMETRIC.recall(AWKWARD.grids[0], trace=True).trace, (6, 5)),
            ["png"],
        ),
    ],
)
def test_a_cancel_at_the_last_moment_leaves_the_old_file(tmp_path, install_font, write, formats):
    def cancel(share):
        if share == 1:
            raise KeyboardInterrupt

    install_font()
    folder = tmp_path / "exports"
    folder.mkdir()
    for suffix in formats:
        (path := folder / f"old.{suffix}").write_text("old")
        with pytest.raises(KeyboardInterrupt):
            write(path, progress=cancel)
    assert [path.read_text() for path in folder.iterdir()] == ["old"] * len(formats)


def test_figures_depend_on_none_of_the_users_settings(tmp_path):
    settings = "image.origin: lower\ntext.usetex: True\nsavefig.facecolor: red\nfont.size: 40\n"
    (tmp_path / "matplotlibrc").write_text(settings)
    script = (
        "import os; from hebbpad.core import *; from hebbpad.core.files import write_weights\n"
        "write_weights(Memory(builtin_set('digits')), 'theirs.png')\n"
        "import matplotlib; print(matplotlib.rcParams['image.origin'], os.environ['MPLBACKEND'])"
    )
    environment = os.environ | {"MPLBACKEND": "inline"}
    said = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment)
    write_weights(Memory(builtin_set("digits")), tmp_path / "ours.png")
    assert (tmp_path / "theirs.png").read_bytes() == (tmp_path / "ours.png").read_bytes()
    assert said.split() == [b"lower", b"inline"]


def test_diverged_weights_are_never_written(tmp_path):
    with pytest.raises(DivergenceError):
        write_weights(Memory(AWKWARD, "delta", rate=0.5, allow_divergence=True), tmp_path / "w.csv")


def test_exported_curves_run_the_way_of_their_data(tmp_path):
    x = np.arange(3.0)
    write_view(Table((), ()), [Chart(series=(Series("", x, x * x, 0),))], tmp_path / "c.svg")
    (line,) = (
        each
        for each in ElementTree.parse(tmp_path / "c.svg").iter()
        if SERIES_COLORS[0] in each.get("style", "")
    )
    across, down = np.array(re.findall(r"[\d.]+", line.get("d")), float).reshape(3, 2).T
    assert across[0] < across[1] < across[2] and down[0] > down[1]
    assert down[0] - down[2] == pytest.approx(4 * (down[0] - down[1]))


def test_an_archive_names_its_conventions(tmp_path):
    write_weights(Memory(AWKWARD, "decay", True, ties="keep", decay=0.5), tmp_path / "w.npz")
    saved = dict(np.load(tmp_path / "w.npz"))
    assert [saved[name].item() for name in ("zero_diagonal", "ties", "decay")] == [
        True,
        "keep",
        0.5,
    ]
    assert "bias" not in saved


def test_a_heat_map_has_the_receiving_cell_in_its_rows(tmp_path):
    write_weights(np.array([[0.0, 1], [-1, 0]]), tmp_path / "w.png")
    with Image.open(tmp_path / "w.png") as image:
        red, _, blue, *_ = image.getpixel((int(0.6 * image.width), int(0.3 * image.height)))
    assert red > blue + 100


def test_an_associators_bias_is_the_last_column(tmp_path):
    write_weights(
        Associator([[1, 1], [2, 2]], [1, -1], "pseudoinverse", bias=True), tmp_path / "w.csv"
    )
    assert np.loadtxt(tmp_path / "w.csv", delimiter=",") == pytest.approx([-1, -1, 3])
