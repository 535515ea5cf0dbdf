"""The commands `show`, `weights` and `recall`. Each one's docstring is its help."""

import json
from argparse import Namespace
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from hebbpad.app.model.memory.advice import advise
from hebbpad.app.terminal.inputs import Inputs, learn, terminal_progress
from hebbpad.app.terminal.sources import Sources
from hebbpad.core.base.arrays import Cells, Mask
from hebbpad.core.base.corruption import Side, flip, occlude, occlusion_mask
from hebbpad.core.base.grids import ROW_END, PatternSet, to_art
from hebbpad.core.base.numbers import counted
from hebbpad.core.display.text.energy import has_energy
from hebbpad.core.display.text.sentences import outcome_name, stop_sentence
from hebbpad.core.files.formats import FILM_FORMATS, MEMORY_FORMATS, format_of, keeps_names
from hebbpad.core.files.write.writers import (
    patterns_text,
    weights_text,
    write_filmstrip,
    write_patterns,
    write_weights,
)
from hebbpad.core.memory.dynamics import Stop
from hebbpad.core.memory.memory import Memory
from hebbpad.core.memory.recall import Recall
from hebbpad.core.memory.spec import Model


class _Cues(NamedTuple):
    """The cues that `recall` was asked for."""

    places: list[int]  # of each among the stored patterns, or in the file of cues
    names: list[str]
    grids: Cells
    covered: Mask | None  # the occluded cells
    hidden: Mask | None  # the same, if they count as unknown


class _Report(NamedTuple):
    """What became of one cue. The fields are the keys of the JSON output."""

    name: str
    cue: list[str]
    cells: list[str]
    wrong: int | None
    outcome: str
    reached: str
    stop: Stop
    sweeps: int
    energy: float | None
    mean_overlap: float | None


def show(arguments: Namespace) -> None:
    """Print patterns as they are read, or convert them."""
    sources = Sources(arguments)
    patterns = sources.patterns()
    sources.refuse_unused_flags()
    if arguments.output:
        write_patterns(patterns, arguments.output)
    if arguments.json:
        rows, cols = patterns.shape
        entries = [
            {"name": name, "cells": _lines(grid)}
            for name, grid in zip(patterns.names, patterns.grids, strict=True)
        ]
        print(json.dumps({"rows": rows, "cols": cols, "patterns": entries}))
    elif not arguments.output:
        print(patterns_text(patterns), end="")


def weights(arguments: Namespace) -> None:
    """Store patterns and write the weights."""
    printing = arguments.output == "-"
    if not printing:
        format_of(arguments.output, MEMORY_FORMATS)
    inputs = Inputs(arguments)
    spec = inputs.models[0].memory
    if not spec.has_matrix:
        raise ValueError(
            f"the rule {spec.rule} has no weight matrix: it keeps the patterns themselves, which "
            "hebbpad show -o writes"
        )
    with terminal_progress() as progress:
        memory = learn(inputs, progress)
        if printing:
            print(weights_text(memory), end="")
        else:
            names = inputs.patterns.names if keeps_names(arguments.output) else ()
            write_weights(memory, arguments.output, names, progress)


def recall(arguments: Namespace) -> None:
    """Store patterns, and recall each from a damaged copy."""
    inputs = Inputs(arguments)
    model = inputs.models[0]
    cues = _cues(arguments, inputs)
    filmed = bool(arguments.output)
    if filmed:
        format_of(arguments.output, FILM_FORMATS)
        if len(cues.names) > 1:
            raise ValueError("a filmstrip shows one cue: choose it with --pattern NAME")
    with terminal_progress() as progress:
        memory = learn(inputs, progress)
        result = memory.recall(
            cues.grids, model.recall, cues.hidden, trace=filmed, progress=progress
        )
        advice = advise(memory, inputs.patterns.names, progress)
    reports = _reports(inputs, memory, cues, result)
    if filmed:
        sweeps = range(result.sweep_counts[0] + 1)
        write_filmstrip(
            result.traces[0],
            inputs.patterns.shape,
            arguments.output,
            f"Reached {reports[0].reached}",
            wanted=_wanted(inputs, cues.places[0], sweeps),
            occluded=cues.covered,
        )
    sentence = advice.sentence if advice else None
    if arguments.json:
        _print_json(model, reports, sentence)
    else:
        _print_text(reports, sentence)


def _cues(arguments: Namespace, inputs: Inputs) -> _Cues:
    """The cues of `--cue`, or the stored patterns with their damage; or just `--pattern`'s."""
    source: PatternSet = inputs.patterns if inputs.cues is None else inputs.cues
    grids, covered = _damaged(source.grids, arguments, inputs.models[0].recall.seed)
    if not source.names:
        raise ValueError("there is no stored pattern to start from: give --cue FILE")
    places = [place for place, name in enumerate(source.names) if arguments.pattern in (None, name)]
    if not places:
        raise ValueError(f"no cue is named {arguments.pattern}")
    names = [source.names[place] for place in places]
    return _Cues(places, names, grids[places], covered, covered if inputs.unknown else None)


def _damaged(grids: Cells, arguments: Namespace, seed: int) -> tuple[Cells, Mask | None]:
    """The grids after `--flip` or `--occlude`, and the cells that are covered."""
    if arguments.flip is not None:
        return flip(grids, arguments.flip, seed), None
    if arguments.occlude is None:
        return grids, None
    mask = occlusion_mask(grids.shape[1:], arguments.occlude / 100, arguments.side or Side.BOTTOM)
    if arguments.occlude and not mask.any():
        raise ValueError(f"--occlude is in per cent, and {arguments.occlude:g} % covers no cell")
    return occlude(grids, mask), mask


def _wanted(inputs: Inputs, place: int, sweeps: ArrayLike) -> Cells | None:
    """What the stored pattern at `place` should be after so many sweeps. A file's cue has none."""
    if inputs.cues is not None:
        return None
    # A sequence moves on by one pattern in each sweep.
    steps = np.asarray(sweeps) if inputs.models[0].memory.active.sequence else np.zeros_like(sweeps)
    return np.asarray(inputs.patterns.grids[(place + steps) % len(inputs.patterns)])


def _reports(inputs: Inputs, memory: Memory, cues: _Cues, result: Recall) -> list[_Report]:
    energies = np.asarray(memory.energy(result.states)) if has_energy(memory.network) else None
    has_overlap = inputs.models[0].recall.temperature and inputs.cues is None
    reports = []
    for index, place in enumerate(cues.places):
        state = result.states[index]
        outcome = result.outcomes[index]
        wanted = _wanted(inputs, place, result.sweep_counts[index])
        report = _Report(
            name=cues.names[index],
            cue=_lines(cues.grids[index], cues.hidden),
            cells=_lines(state),
            wrong=None if wanted is None else int((state != wanted).sum()),
            outcome=outcome.kind,
            reached=outcome_name(outcome, inputs.patterns.names),
            stop=result.stops[index],
            sweeps=result.sweep_counts[index],
            energy=None if energies is None else float(energies[index]),
            mean_overlap=float(result.mean_overlaps[index, place]) if has_overlap else None,
        )
        reports.append(report)
    return reports


def _print_json(model: Model, reports: Sequence[_Report], advice: str | None) -> None:
    own_weights = model.memory.own and model.memory.own.replaces_rule
    output = {
        "rule": "own" if own_weights else model.memory.rule,
        "mode": model.recall.mode,
        "seed": model.recall.seed,
        "results": [report._asdict() for report in reports],
        "advice": advice,
    }
    print(json.dumps(output))


def _print_text(reports: Sequence[_Report], advice: str | None) -> None:
    for report in reports:
        wrong = "" if report.wrong is None else f"{counted(report.wrong, 'cell')} wrong; "
        stop = stop_sentence(report.stop, report.sweeps)
        if report.mean_overlap is not None:
            stop += f" The mean overlap is {report.mean_overlap:.3f}."
        print(f"{report.name}: {wrong}reached {report.reached}. {stop}")
        middle = len(report.cue) // 2
        for row, (before, after) in enumerate(zip(report.cue, report.cells, strict=True)):
            arrow = "->" if row == middle else "  "
            print(f"  {before} {arrow} {after}")
    if advice:
        print(advice)


def _lines(grid: Cells, hidden: Mask | None = None) -> list[str]:
    """A grid as rows of # and ., with ? for each `hidden` cell."""
    lines = to_art(grid).split(ROW_END)
    if hidden is None:
        return lines
    marks = np.where(hidden, "?", [list(line) for line in lines])
    return ["".join(row) for row in marks]
