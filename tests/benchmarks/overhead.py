"""What Hebbpad adds to the work itself: a function as the rule, small recalls, and recovery."""

import itertools
import tempfile
from pathlib import Path

import numpy as np
from timing import duration, in_turns, print_header, print_row

from hebbpad.app.model.weight_edits import use_weights
from hebbpad.app.shell.recovery import RecoveryFile
from hebbpad.core import Memory, builtin_set, flip
from hebbpad.core.base.grids import to_vectors
from hebbpad.core.experiments import sweep
from hebbpad.core.files.padfile import PAD_SUFFIX, write_pad
from hebbpad.core.memory.own_weights import OwnWeights
from hebbpad.core.memory.spec import MemorySpec, Model, RecallSpec
from hebbpad.core.pad.fields import empty_pad

CELLS = 3000
MOST_TIMES_THE_FUNCTION = 2
FUNCTIONS = {"x.T @ x": lambda x: x.T @ x, "x.T @ x / N": lambda x: x.T @ x / CELLS}


def compare_function(name, count):
    function = FUNCTIONS[name]
    patterns = np.random.default_rng(count).choice([-1.0, 1.0], (count, CELLS))
    alone, stored = in_turns(lambda: function(patterns), lambda: Memory(patterns, function))
    is_met = stored / alone <= MOST_TIMES_THE_FUNCTION
    ratio = f"{stored / alone:.1f}×" + ("" if is_met else " MISSED")
    print_row(f"`{name}`, P = {count}", duration(alone), duration(stored), ratio)
    return is_met


def small_work():
    digits = builtin_set("textbook").grids
    memory = Memory(digits)
    cue = flip(digits[0], 3, seed=0, each="grid")
    flat_cue = to_vectors(cue)
    model = Model(MemorySpec(), RecallSpec("async"))
    works = {
        "store": lambda: Memory(digits, model.memory),
        "one step from a grid": lambda: memory.recall(cue),
        "one step from a flat cue": lambda: memory.recall(flat_cue),
        "a traced asynchronous recall": lambda: memory.recall(cue, model.recall, trace=True),
    }
    for name, seconds in zip(works, in_turns(*works.values(), rounds=300), strict=True):
        print_row(name, duration(seconds))
    (seconds,) = in_turns(lambda: sweep(digits, model, flips=range(2, 8)))
    print_row("an asynchronous `sweep` of 2 to 7 flips", duration(seconds))


def recovery(folder):
    weights = np.random.default_rng(0).normal(size=(64**2, 64**2))
    pad = use_weights(empty_pad((64, 64)), OwnWeights.given(weights))
    copy = RecoveryFile(folder / f"copy{PAD_SUFFIX}")
    edits = (pad.but(drawing_name=str(number)) for number in itertools.count())

    def report(name, write):
        before = {path: path.stat().st_mtime_ns for path in folder.iterdir()}
        (seconds,) = in_turns(write, rounds=1)
        written = [path for path in folder.iterdir() if path.stat().st_mtime_ns != before.get(path)]
        megabytes = sum(path.stat().st_size for path in written) / 2**20
        print_row(name, duration(seconds), f"{megabytes:.3g} MB")

    report("the whole pad, as Save writes it", lambda: write_pad(pad, folder / f"a{PAD_SUFFIX}"))
    report("the first recovery copy", lambda: copy.write(next(edits), None))
    report("the copy after each later edit", lambda: copy.write(next(edits), None))
    copy.release()


def run():
    print_header(f"A function as the rule, N = {CELLS}", "Alone", "In `Memory`", "Ratio")
    results = [compare_function(name, count) for name in FUNCTIONS for count in (50, 300)]
    print_header("The textbook's digits", "Time")
    small_work()
    print_header("64×64 weights of your own", "Time", "Written")
    with tempfile.TemporaryDirectory() as folder:
        recovery(Path(folder))
    return all(results)
