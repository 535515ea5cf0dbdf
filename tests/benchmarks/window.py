"""The real window beside nndesigndemos, on the current display, or else offscreen."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import product
from pathlib import Path

from timing import against, duration, print_header, print_row

from hebbpad.core import Memory

PATIENCE = 120
# Under 1,000 pixels, as offscreen by default, the peer's window has no width and is never painted.
SCREEN = {"name": "offscreen", "x": 0, "y": 0, "width": 1920, "height": 1080}


def last_words(process):
    return (process.stderr or b"").decode(errors="replace")[-2000:]


def probe(name):
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {
            "HEBBPAD_HOME": home,
            "PYTHONPATH": str(Path(__file__).parents[1]),
        }
        if sys.platform == "linux" and not environment.get("DISPLAY"):
            (screen := Path(home, "screen.json")).write_text(json.dumps({"screens": [SCREEN]}))
            environment["QT_QPA_PLATFORM"] = f"offscreen:configfile={screen}"
        command = [sys.executable, Path(__file__).with_name("probe.py"), name]
        begun = time.time()
        try:
            done = subprocess.run(command, env=environment, capture_output=True, timeout=PATIENCE)
        except subprocess.TimeoutExpired as late:
            sys.exit(f"{name} had not finished after {PATIENCE} s.\n{last_words(late)}")
    if done.returncode:
        sys.exit(f"{name} failed with status {done.returncode}.\n{last_words(done)}")
    results = json.loads(done.stdout.splitlines()[-1])
    return results | {"start": results.get("painted", begun) - begun}


def alternating(*names, rounds):
    """Each probe's median times over rounds taken in turn, so that all meet the same machine."""
    runs = [[probe(name) for name in names] for _ in range(rounds)]
    return [
        {
            key: statistics.median(run[key] for run in own) if isinstance(value, float) else value
            for key, value in own[0].items()
        }
        for own in zip(*runs, strict=True)
    ]


def compare_starts():
    probes = alternating("start_bare", "start_peer", "start_hebbpad", rounds=9)
    bare, peer, own = (each["start"] for each in probes)
    print_header("Process start to painted window", "Time", "Hebbpad's time against it")
    print_row("Hebbpad", duration(own), "")
    ratio = own / bare
    verdict = f"{ratio:.2f} (at most 1.5)" + " MISSED" * (ratio > 1.5)
    print_row("a bare window with one `ImageItem`", duration(bare), verdict)
    print_row("nndesigndemos", duration(peer), f"{own / peer:.2f}")
    return ratio <= 1.5


def run():
    peer, own = alternating("clicks_peer", "clicks_hebbpad", rounds=5)
    # nndesigndemos sends ties to white.
    answer = Memory(peer["patterns"], ties="minus").recall(peer["shown"]).states > 0
    met = [answer.tolist() == peer["answer"]]
    print_header("Work", "nndesigndemos", "Hebbpad", "Ratio", "Target")
    rows = {
        "click on a cue's cell": (peer["cue"], own["small cue"], 6),
        "click on a stored pattern's cell": (peer["stored"], own["small stored"], 6),
    }
    for work, (theirs, ours, target) in rows.items():
        print_row(
            work, duration(theirs), duration(ours), against(theirs / ours, target), f"{target}×"
        )
        met.append(theirs / ours >= target)
    print(f"\nThe same recall as nndesigndemos after the clicks: {met[0]}")
    met.append(compare_starts())
    print_header("Stroke on", "6×5, 3 patterns", "64×64, 200 patterns", "Ratio (at most 4)")
    for grid in ("cue", "drawing", "stored"):
        small, large = own[f"small {grid}"], own[f"large {grid}"]
        ratio = large / small
        print_row(
            grid,
            duration(small),
            duration(large),
            f"{ratio:.1f}" + " MISSED" * (ratio > 4),
        )
        met.append(ratio <= 4)
    print_header("Stroke at 64×64, 200 patterns", "Time", "Against Hebb (at most 2)")
    for rule, grid in product(("dense", "attention"), ("cue", "stored")):
        ratio = own[f"{rule} {grid}"] / own[f"large {grid}"]
        print_row(
            f"`{rule}`, {grid}",
            duration(own[f"{rule} {grid}"]),
            f"{ratio:.1f}" + " MISSED" * (ratio > 2),
        )
        met.append(ratio <= 2)
    (rates,) = alternating("playback_hebbpad", rounds=3)
    print_header("Playback at 64×64, 200 patterns", "Frames a second (at least 60)")
    for mode in ("step", "async"):
        print_row(f"`{mode}`", f"{rates[mode]:.0f}" + " MISSED" * (rates[mode] < 60))
        met.append(rates[mode] >= 60)
    print(f"\nMemory at 64×64 with 200 patterns: {own['megabytes']:.0f} MB (at most 600)")
    return all(met) and own["megabytes"] < 600
