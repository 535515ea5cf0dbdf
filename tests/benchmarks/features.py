"""Each feature through the library, the command line and the window, from small to the limits."""

import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from timing import duration, print_header, print_row, timed

from hebbpad.app.model import edits
from hebbpad.app.teaching.answers.handin import hand_in_bytes
from hebbpad.app.teaching.answers.sheet import sheet_of
from hebbpad.app.teaching.course.course import read_course
from hebbpad.core import RULES, Memory, builtin_set, files, flip, random_set
from hebbpad.core.experiments import sweep
from hebbpad.core.plasticity import PLASTICITY_RULES, train
from hebbpad.core.plasticity.samples import cloud

SIZES = [((6, 5), 10), ((6, 5), 2000), ((32, 32), 100), ((64, 64), 200), ((64, 64), 2000)]
TITLES = [f"{rows}×{cols}, P = {count}" for (rows, cols), count in SIZES]


def command(*words):
    script = "import sys; from hebbpad.app.cli import main; sys.exit(main())"
    subprocess.run(
        [sys.executable, "-c", script, *map(str, words)], check=True, capture_output=True
    )


def library_work(patterns, folder):
    grids, pad = patterns.grids, edits.load_set(edits.starting_pad(), patterns)
    work = {f"learn `{rule}`": partial(Memory, grids, rule) for rule in RULES}
    for kind in ("txt", "csv", "npy", "png"):
        work[f"export patterns, .{kind}"] = partial(
            files.write_patterns, patterns, folder / f"p.{kind}"
        )
        work[f"import patterns, .{kind}"] = partial(files.read_patterns, folder / f"p.{kind}")
    for kind in ("csv", "npy", "mat", "png"):
        work[f"export weights, .{kind}"] = partial(
            files.write_weights, Memory(grids), folder / f"w.{kind}"
        )
    flips, memory = grids[0].size // 10, Memory(grids)
    cue = flip(grids[:1], flips, seed=0)[0]
    return work | {
        "sweep, 10,000 cues": partial(sweep, grids, flips=[flips], trials=10_000 // len(grids)),
        "prune 30 %": partial(memory.pruned, 0.3),
        "one noisy recall of 100 sweeps": partial(memory.recall, cue, "async", temperature=flips),
        "one asynchronous recall, `attention`": partial(
            Memory(grids, "attention").recall, cue, "async"
        ),
        "export a recall, .gif": partial(
            files.write_filmstrip,
            memory.recall(cue, "async", seed=0, trace=True).trace,
            patterns.shape,
            folder / "r.gif",
        ),
        "save": partial(files.write_pad, pad, folder / "a.hebb"),
        "open": partial(files.read_pad, folder / "a.hebb"),
        "`hebbpad recall`": partial(command, "recall", folder / "p.npy", "--flip", flips, "--json"),
        "`hebbpad weights`": partial(command, "weights", folder / "p.npy", "-o", folder / "w.npy"),
    }


def window_pauses(patterns):
    """For each action, the longest that the window goes without handling events."""
    from driver import Driver, flush

    from hebbpad.app.window import MainWindow

    user = Driver(MainWindow())
    edit = user.document.edit

    def longest_pause(act):
        pauses, step = [], act
        while not pauses or user.window.busy:
            begun = time.perf_counter()
            step()
            flush()
            pauses.append(time.perf_counter() - begun)
            step = partial(time.sleep, 0.002)
        return max(pauses)

    actions = {
        "load the set": partial(edit, "Load", edits.load_set, patterns),
        "paint a cell": partial(edit, "Paint", edits.paint, [(0, 0)], True),
        "store": user.action("Store" if len(patterns) < 2000 else "Remove Pattern").trigger,
        "undo": user.document.undo,
        "asynchronous recall": partial(user.document.set, "Mode", "recall.mode", "async"),
        "choose `storkey`": partial(edit, "Rule", edits.choose_rule, "storkey"),
        "prune": partial(user.document.set, "Prune", "memory.pruned", 0.3),
        "choose `attention`": partial(edit, "Rule", edits.choose_rule, "attention"),
        "resize the grid": partial(
            edit, "Size", edits.resize, (patterns.shape[0] - 1, patterns.shape[1])
        ),
    }
    pauses = {name: longest_pause(act) for name, act in actions.items()}
    user.close()
    return pauses


def first_results():
    """The seconds from opening the Landscape page to its first list, and to its map's first row."""
    from driver import Driver, wait_until

    from hebbpad.app.window import MainWindow

    user = Driver(MainWindow())
    user.document.edit("Load", edits.load_set, random_set(200, (64, 64)))
    user.document.set("Mode", "recall.mode", "async")
    user.settle()
    begun = time.perf_counter()
    user.action("Landscape").trigger()
    wait_until(lambda: user.page.attractors.holdings)
    listed = time.perf_counter() - begun
    wait_until(lambda: user.page.basins.view.basin_view)
    mapped = time.perf_counter() - begun
    user.close()
    return listed, mapped


def marking_time(folder):
    """The example homework, with every question answered."""
    command("course", "new", path := folder / "course.toml")
    course = read_course(path)
    (handins := folder / "handins").mkdir()
    for student in map(str, range(500)):
        sheet = sheet_of(course, student)
        tasks = sheet.questions
        answers = [
            "1",
            tasks[1].pad.clean_cue,
            "yes",
            tasks[3].pad,
            tasks[4].choices[0],
            "Why not?",
        ]
        for task, given in zip(tasks, answers, strict=True):
            sheet = sheet.with_answer(task.key, given=given)
        (handins / student).write_bytes(hand_in_bytes(sheet))
    return timed(partial(command, "course", "mark", path, handins, "-o", folder / "marks.csv"))[0]


def print_table(title, columns):
    print_header(title, *TITLES)
    for name in columns[0]:
        print_row(name, *(duration(column[name]) for column in columns))


def run():
    from hebbpad.app.shell.launch import new_application

    sets = [random_set(count, shape, seed=count) for shape, count in SIZES]
    with tempfile.TemporaryDirectory() as folder:
        works = [library_work(patterns, Path(folder)) for patterns in sets]
        print_table(
            "Work",
            [{name: timed(each, 0.5, 9)[0] for name, each in work.items()} for work in works],
        )
        print_header("Work", "Time")
        textbook, samples = builtin_set("textbook").grids, cloud(30, (2, 1), (0, 0), 0)
        print_row(
            "all 6,107,400 seven-flip cues",
            duration(timed(partial(sweep, textbook, flips=[7], exact=True))[0]),
        )
        for rule in PLASTICITY_RULES:
            bounds = None if rule == "subtractive" else (-9, 9)
            work = partial(train, samples, rule, steps=100_000, bounds=bounds)
            print_row(f"100,000 steps of `{rule}` in 2-D, bounded", duration(timed(work)[0]))
        print_row("`hebbpad course mark`, 500 hand-ins", duration(marking_time(Path(folder))))
        os.environ.update(QT_QPA_PLATFORM="offscreen", HEBBPAD_HOME=folder)
        app = new_application()
        print_table("Longest pause of the window", [window_pauses(patterns) for patterns in sets])
        waits = first_results()
        print_header("Landscape, asynchronous, 64×64, P = 200", "List", "Map")
        print_row("first results (at most 1 s)", *map(duration, waits))
        app.quit()
    return max(waits) <= 1
