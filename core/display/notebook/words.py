"""What is said of each object: one line for its repr, and sentences to go under that."""

from collections.abc import Sequence
from functools import singledispatch

import numpy as np

from hebbpad.core.base.arrays import Floats
from hebbpad.core.base.grids import PatternSet, Shape, shape_text
from hebbpad.core.base.names import shortened
from hebbpad.core.base.numbers import counted, number_text
from hebbpad.core.display.plasticity_charts import run_label
from hebbpad.core.display.text.sentences import caveat_sentence, outcome_name, quoted, stop_sentence
from hebbpad.core.display.views.matrix import MOST_WEIGHTS_DRAWN
from hebbpad.core.display.views.result import Result
from hebbpad.core.landscape.attractors import Landscape
from hebbpad.core.landscape.basin_map import BasinMap
from hebbpad.core.landscape.fixed_points import FixedPoints
from hebbpad.core.memory.associator import Associator
from hebbpad.core.memory.dynamics import Stop
from hebbpad.core.memory.memory import Memory
from hebbpad.core.memory.outcome import OutcomeKind
from hebbpad.core.memory.recall import Recall
from hebbpad.core.memory.spec import Model, RecallSpec
from hebbpad.core.memory.two_way import TwoWayRecall
from hebbpad.core.plasticity.run import Run
from hebbpad.core.plasticity.trainer import Trainer

# Of more patterns or states than these, only the first are shown.
MOST_TILES = 32
_NAMES_IN_A_LINE = 6
_MOST_WRITTEN_WEIGHTS = 24
# More would take seconds in a large memory.
_MOST_JUDGED = 256


@singledispatch
def headline(subject: object) -> str:
    """Return the one line that says what `subject` is."""
    raise NotImplementedError(f"{type(subject).__name__} has no headline")


@singledispatch
def details(subject: object) -> list[str]:
    """Return the sentences that stand between the headline and the picture."""
    return []


@headline.register
def _of_patterns(patterns: PatternSet) -> str:
    line = f"PatternSet of {counted(len(patterns), 'pattern')}, {shape_text(patterns.shape)}"
    return f"{line}: {_some_names(patterns.names, _NAMES_IN_A_LINE)}" if len(patterns) else line


@details.register
def _about_patterns(patterns: PatternSet) -> list[str]:
    return _named(patterns.names) if len(patterns) > _NAMES_IN_A_LINE else []


@headline.register
def _of_memory(memory: Memory) -> str:
    parts = [f"Memory of {counted(len(memory), 'pattern')}", _cells(memory.size, memory.shape)]
    name = Model(memory.spec, RecallSpec()).name
    is_given = memory.spec.own and memory.spec.own.replaces_rule
    parts.append(name if is_given else f"rule {name}")
    parts += [f"{key}={value!r}" for key, value in memory.spec.parameters.items()]
    if memory.spec.zero_diagonal:
        parts.append("zero diagonal")
    if memory.divergence:
        parts.append("diverged")
    return ", ".join(parts)


@details.register
def _about_memory(memory: Memory) -> list[str]:
    sentences = [caveat_sentence(memory), memory.remark, *_named(memory.names)]
    if memory.has_matrix and memory.size > MOST_WEIGHTS_DRAWN:
        sentences.append(f"Of W, {MOST_WEIGHTS_DRAWN:,} evenly spaced rows and columns are drawn.")
    if not memory.has_matrix:
        sentences.append("This rule has no weight matrix: it keeps the patterns themselves.")
    return [sentence for sentence in sentences if sentence]


@headline.register
def _of_recall(recall: Recall) -> str:
    if recall.is_single:
        return f"Recall: {verdict_of(recall)[0]}"
    line = f"Recall of {counted(len(recall.states), 'cue')}"
    judged = recall.first(_MOST_JUDGED).outcomes
    stored = sum(outcome.kind == OutcomeKind.STORED for outcome in judged)
    among = f" of the first {len(judged)}" if len(judged) < len(recall.states) else ""
    return f"{line}: {stored}{among} ended at a stored pattern"


@details.register
def _about_recall(recall: Recall) -> list[str]:
    if recall.is_single:
        return [stop_sentence(recall.stops[0], recall.sweep_counts[0]), *_mean_overlap(recall)]
    shown = len(recall.first_cues)
    return [f"The first {shown} are shown."] if shown < len(recall.states) else []


def verdict_of(recall: Recall) -> list[str]:
    """Return, for each cue, the words for where it ended."""
    names = [shortened(name) for name in recall.names]
    verdicts = []
    for outcome in recall.outcomes:
        verb = "recalled" if outcome.kind == OutcomeKind.STORED else "reached"
        verdicts.append(f"{verb} {outcome_name(outcome, names)}")
    return verdicts


def _mean_overlap(recall: Recall) -> list[str]:
    """With noise the last state says little, and the mean over many sweeps more."""
    if not recall.is_noisy or not recall.names:
        return []
    nearest = int(np.abs(recall.mean_overlaps).argmax())
    overlap = number_text(recall.mean_overlaps[nearest], 3)
    name = quoted(shortened(recall.names[nearest]))
    return [f"With noise no state is final. The mean overlap with {name} is {overlap}."]


@headline.register
def _of_associator(associator: Associator) -> str:
    inputs = associator.input_side
    targets = associator.target_side
    sizes = [
        _cells(side.size, side.grid) if side.grid else counted(side.size, noun)
        for side, noun in ((inputs, "input"), (targets, "output"))
    ]
    if targets.grid:
        right = np.count_nonzero(~associator.sign_errors.any(axis=1))
        result = f"{right:,} with every sign right"
    else:
        result = f"largest error {number_text(float(np.abs(associator.errors).max()))}"
    pairs = counted(len(associator.inputs), "pair")
    return f"Associator of {pairs}, {' to '.join(sizes)}, rule {associator.rule.name}, {result}"


@details.register
def _about_associator(associator: Associator) -> list[str]:
    sentences = [associator.remark] if associator.remark else []
    if associator.input_side.size * associator.target_side.size <= _MOST_WRITTEN_WEIGHTS:
        rows = "; ".join(_numbers(row) for row in associator.weights)
        bias = f", b = [{_numbers(associator.bias)}]" if associator.has_bias else ""
        sentences.append(f"W = [{rows}]{bias}")
    return sentences


@headline.register
def _of_two_way_recall(recall: TwoWayRecall) -> str:
    ending = "no stored pair" if recall.pair is None else f"the pair at index {recall.pair}"
    verb = "settled at" if recall.stop == Stop.FIXED_POINT else "did not settle, and stopped at"
    return f"TwoWayRecall: {verb} {ending}"


@details.register
def _about_two_way_recall(recall: TwoWayRecall) -> list[str]:
    sentences = [f"It made {len(recall.passes):,} passes through the network."]
    if recall.stop == Stop.CYCLE:
        sentences.append("It goes round in a cycle.")
    if unknown := int(recall.unknown_input.sum() + recall.unknown_target.sum()):
        sentences.append(f"It left {counted(unknown, 'cell')} unknown.")
    if recall.energy is not None:
        sentences.append(f"Its energy is {number_text(recall.energy)}.")
    return sentences


def _numbers(values: Floats) -> str:
    return ", ".join(number_text(value) for value in values.tolist())


@headline.register
def _of_result(result: Result) -> str:
    return f"{type(result).__name__}: {result.summary}"


@details.register
def _about_result(result: Result) -> list[str]:
    return [result.preface] if result.preface else []


@headline.register
def _of_landscape(landscape: Landscape) -> str:
    return f"Landscape of {landscape.model.label}: {landscape.headline}"


@details.register
def _about_landscape(landscape: Landscape) -> list[str]:
    return [landscape.coverage, landscape.sampling]


@headline.register
def _of_fixed_points(found: FixedPoints) -> str:
    how = "counted exactly" if found.exact else "found by sampling"
    return f"FixedPoints: {found.count:,} {how}"


@details.register
def _about_fixed_points(found: FixedPoints) -> list[str]:
    shown = min(len(found.states), MOST_TILES)
    return [f"The {shown} of lowest energy are shown."] if shown < found.count else []


@headline.register
def _of_basin_map(basins: BasinMap) -> str:
    names = [quoted(shortened(basins.names[index])) for index in basins.pair if index is not None]
    return f"BasinMap through {' and '.join(names)}, {counted(basins.samples, 'state')} at a place"


@headline.register
def _of_run(run: Run) -> str:
    return f"Run of {_course(run)}"


@details.register
def _about_run(run: Run) -> list[str]:
    return [run.message] if run.message else []


@headline.register
def _of_trainer(trainer: Trainer) -> str:
    return f"Trainer of {_course(trainer.snapshot())}"


@details.register
def _about_trainer(trainer: Trainer) -> list[str]:
    return details(trainer.snapshot())


def _course(run: Run) -> str:
    neurons, inputs = run.weights.shape
    ending = "diverged after " if run.diverged else ""
    return (
        f"{run_label(run)}: {ending}{counted(run.steps, 'step')}, {counted(neurons, 'neuron')} of "
        f"{counted(inputs, 'input')}, length of w = {number_text(run.history.norms[-1, 0], 3)}"
    )


def _cells(size: int, shape: Shape | None) -> str:
    return f"{shape_text(shape)} cells" if shape else counted(size, "cell")


def _some_names(names: Sequence[str], most: int) -> str:
    listed = ", ".join(quoted(shortened(name)) for name in names[:most])
    return f"{listed}, …" if len(names) > most else listed


def _named(names: Sequence[str]) -> list[str]:
    """The names of the patterns that are drawn, as text that can be searched and read aloud."""
    if not names:
        return []
    which = "Patterns"
    if len(names) > MOST_TILES:
        which = f"The first {MOST_TILES} of {len(names):,} patterns"
    return [f"{which}: {_some_names(names[:MOST_TILES], MOST_TILES)}"]
