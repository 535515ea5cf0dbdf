"""A recall's picture in each format, with a covered cue against the same one with no cover."""

import tempfile
import time
from functools import partial
from pathlib import Path

from timing import duration, print_header, print_row

from hebbpad.core import Memory, files, occlude, occlusion_mask, random_set
from hebbpad.core.files.formats import FILM_FORMATS

MOST_TIMES_SLOWER = 1.5


def seconds_of(work, **keywords):
    began = time.process_time()
    work(**keywords)
    return time.process_time() - began


def run():
    print_header("Export of a recall", "No cover", "Half covered", "Ratio (at most 1.5×)")
    ratios = []
    for shape in ((6, 5), (32, 32), (64, 64)):
        grids = random_set(3, shape).grids
        cover = occlusion_mask(shape, 0.5)
        trace = Memory(grids).recall(occlude(grids[0], cover), "async", seed=0, trace=True).trace
        for kind in FILM_FORMATS:
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, f"recall.{kind}")
                write = partial(files.write_filmstrip, trace, shape, path, wanted=grids[0])
                # They take turns, and the least of each leaves out the loading of libraries.
                rounds = [(seconds_of(write), seconds_of(write, occluded=cover)) for _ in range(3)]
            plain, covered = map(min, zip(*rounds, strict=True))
            ratios.append(covered / plain)
            verdict = f"{ratios[-1]:.2f}×" + (" MISSED" if ratios[-1] > MOST_TIMES_SLOWER else "")
            print_row(
                f"{shape[0]}×{shape[1]}, .{kind}", duration(plain), duration(covered), verdict
            )
    return max(ratios) <= MOST_TIMES_SLOWER
