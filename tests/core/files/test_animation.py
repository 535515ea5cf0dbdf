import numpy as np
import pytest
from PIL import Image, ImageSequence

from hebbpad.core import Memory, files, flip, random_set


@pytest.mark.parametrize("shape", [(32, 32), (6, 5), (2, 9), (9, 2)])
def test_no_caption_runs_off_a_frame(shape, tmp_path):
    grids = random_set(1, shape).grids
    trace = Memory(grids).recall(flip(grids, 3, seed=0)[0], "sync", trace=True).trace
    files.write_filmstrip(trace, shape, path := tmp_path / "a.gif", "Title", wanted=grids[0])
    with Image.open(path) as film:
        for frame in ImageSequence.Iterator(film):
            assert np.asarray(frame.convert("L"))[[0, -1]].min() > 250


def test_a_blank_grid_shows_its_cells(tmp_path):
    blank = -np.ones((1, 6, 5))
    trace = Memory(blank).recall(blank[0], trace=True).trace
    files.write_filmstrip(trace, (6, 5), path := tmp_path / "a.png")
    with Image.open(path) as image:
        marked = np.asarray(image.convert("L"))[int(0.3 * image.height)] < 240
    lines = np.count_nonzero(marked[1:] & ~marked[:-1])
    assert lines == 2 * (5 + 1)


def test_a_sheet_of_patterns_shows_its_cells_and_reads_back(tmp_path):
    blank = -np.ones((1, 6, 5))
    files.write_patterns(blank, path := tmp_path / "a.png")
    with Image.open(path) as image:
        marked = np.asarray(image) < 240
    assert (marked[1].sum(), marked[:, 1].sum()) == (4, 5)
    assert np.array_equal(files.read_patterns(path).grids, blank)
