import io

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

from hebbpad.core import Memory, builtin_set, files
from hebbpad.core.display.figures.heat_map import draw_heat_map
from hebbpad.core.display.views.chart import Table, Tiles
from hebbpad.core.display.views.picture import Picture
from hebbpad.core.files.write.writers import write_view

PIXELS = 600


def greys(values):
    """A heat map that fills its picture, printed in grey."""
    figure = Figure(figsize=(6, 6), dpi=PIXELS / 6)
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    draw_heat_map(axes, values, 1, aspect="auto")
    figure.savefig(file := io.BytesIO())
    return np.array(Image.open(file).convert("L"), int)


def marked(grey, rows, cols):
    """Which of so many equal parts are not of one shade."""
    parts = grey.reshape(rows, PIXELS // rows, cols, PIXELS // cols)
    return np.ptp(parts, axis=(1, 3)) > 80


@pytest.mark.parametrize("shape", [(1, 3), (6, 6), (30, 30), (20, 100), (150, 150)])
def test_each_negative_entry_and_no_other_has_a_sign(shape):
    levels = [-1, -0.8, -0.7, -0.01, -1e-17, 0, 0.01, 1]
    values = np.random.default_rng(0).choice(levels, shape)
    assert np.array_equal(marked(greys(values), *shape), values < -0.001)


def test_entries_too_small_for_a_sign_share_one_where_all_are_negative():
    signs = np.array([[1.0, -1, -1], [-1, 1, 1], [1, 1, -1]])
    values = np.kron(signs, np.ones((200, 200)))
    assert np.array_equal(marked(greys(values), 3, 3), signs < 0)
    values[::2] = 1
    assert greys(values).max() < 200  # no white sign


def test_exported_weights_and_frames_of_learning_have_the_signs(tmp_path):
    memory = Memory(builtin_set("textbook"))
    files.write_weights(memory, tmp_path / "w.svg")
    tiles = Tiles("", (Picture(memory.weights, heat=True, limit=3),), ("",))
    write_view(Table((), ()), tiles, tmp_path / "frame.svg")
    for name in ("w.svg", "frame.svg"):
        paths = (tmp_path / name).read_text("utf-8").split("<path")
        signs = [each for each in paths if "stroke: #10305a" in each or "stroke: #ffffff" in each]
        assert sum(each.count("M ") for each in signs) == (memory.weights < 0).sum()
