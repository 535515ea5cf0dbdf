"""The table of what a question can ask about a pad.

A measure is a function of a `Subject`, and of the question's further keys as keywords. It gives
its value, with a sentence that explains it.
"""

import inspect
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hebbpad.app.model.associator.answers import answers_of, is_recalled
from hebbpad.app.model.associator.flow import flow_of, learn
from hebbpad.app.model.associator.probes import probe_vector
from hebbpad.app.model.cue_edits import flip_count
from hebbpad.app.model.plasticity.contrasts import CONTRASTS
from hebbpad.app.teaching.measures import topics
from hebbpad.app.teaching.measures.subject import Subject
from hebbpad.app.teaching.measures.topics import Topic
from hebbpad.app.teaching.mistakes import check_name
from hebbpad.core import experiments
from hebbpad.core.base.arrays import Cells, Floats, as_count, unit_rows
from hebbpad.core.base.choices import Option
from hebbpad.core.base.grids import to_grids, to_vectors
from hebbpad.core.base.numbers import number_text
from hebbpad.core.display.text.glossary import OVERLAP
from hebbpad.core.display.text.sentences import (
    cell_sentence,
    outcome_name,
    quoted,
    rivals_sentence,
    stability_sentence,
    weight_sum,
)
from hebbpad.core.memory.diagnosis import explain_cell
from hebbpad.core.memory.outcome import OutcomeKind, classify
from hebbpad.core.memory.voting import VotingNetwork
from hebbpad.core.pad.associator import Layer
from hebbpad.core.plasticity.language.tokens import plain_name
from hebbpad.core.rules import RULES

_NO_PATTERN = "none of them"
_HALF_TURN = 180
_STRENGTHS_LISTED = 12
# A synapse that has moved by less than this is as it was.
_SMALLEST_CHANGE = 0.05


class AnswerForm(Option):
    """What a student gives as the answer to a question."""

    NUMBER = "number"
    CHOICE = "choice"
    ARRAY = "array"
    GRID = "grid"
    GOAL = "goal"
    WRITTEN = "written"


class Measured(NamedTuple):
    """A measure's value, and a sentence that says why."""

    value: float | str | Floats | Cells
    why: str = ""


MeasureFunction = Callable[..., Measured]
# Takes the stored patterns' names, and gives the words to choose between.
Choices = Callable[[Sequence[str]], Sequence[str]]


@dataclass(frozen=True)
class Measure:
    """One entry of the table. `period` is for an angle: the turn after which it repeats."""

    function: MeasureFunction
    form: AnswerForm
    topic: Topic
    choices: Choices
    period: float | None

    @cached_property
    def keys(self) -> dict[str, bool]:
        """Each further key that the measure takes, and whether it is needed."""
        _subject, *keys = inspect.signature(self.function).parameters.values()
        return {key.name: key.default is key.empty for key in keys}


MEASURES: dict[str, Measure] = {}


def _measure(
    form: AnswerForm,
    topic: Topic,
    choices: Choices = lambda names: ("yes", "no"),
    period: float | None = None,
) -> Callable[[MeasureFunction], MeasureFunction]:
    """Enter a function in the table, under its own name."""

    def enter(function: MeasureFunction) -> MeasureFunction:
        MEASURES[function.__name__] = Measure(function, form, topic, choices, period)
        return function

    return enter


def _yes_if(truth: object) -> str:
    return "yes" if truth else "no"


# The recall


@_measure(AnswerForm.GRID, topics.RECALL)
def recall(subject: Subject) -> Measured:
    """Give the recalled grid."""
    return Measured(to_grids(subject.end.state, subject.pad.shape), subject.replay.verdict.detail)


@_measure(AnswerForm.NUMBER, topics.RECALL)
def wrong_cells(subject: Subject) -> Measured:
    """Count the cells that the recall gets wrong."""
    return Measured(int(subject.end.wrong.sum()), subject.replay.verdict.detail)


@_measure(AnswerForm.CHOICE, topics.RECALL)
def recalled(subject: Subject) -> Measured:
    """Say whether the recall ends in the pattern that the cue is judged against."""
    return Measured(_yes_if(subject.replay.verdict.success), subject.replay.verdict.detail)


@_measure(AnswerForm.CHOICE, topics.RECALL, lambda names: [*dict.fromkeys(names), _NO_PATTERN])
def reached(subject: Subject) -> Measured:
    """Name the stored pattern that the recall ends in."""
    same = np.flatnonzero(subject.end.overlaps == subject.pad.size)
    name = subject.stored.names[same[0]] if len(same) else _NO_PATTERN
    return Measured(name, subject.replay.verdict.detail)


@_measure(AnswerForm.CHOICE, topics.RECALL, lambda names: list(OutcomeKind))
def outcome(subject: Subject) -> Measured:
    """Name the kind of state that the recall ends in."""
    state = subject.end.state
    (is_fixed,) = subject.memory.network.fixed(state[None])
    found = classify(state, subject.memory.vectors, is_fixed)
    return Measured(str(found.kind), f"This is {outcome_name(found, subject.stored.names)}.")


@_measure(AnswerForm.NUMBER, topics.RECALL)
def sweeps(subject: Subject) -> Measured:
    """Count the sweeps that the recall takes."""
    return Measured(subject.replay.trace.sweeps, subject.replay.verdict.detail)


@_measure(AnswerForm.NUMBER, topics.RECALL)
def mean_overlap(subject: Subject, pattern: object = None) -> Measured:
    """Give a noisy recall's mean overlap with a pattern, from −1 to 1."""
    result = subject.memory.recall(
        subject.cue > 0, subject.pad.recall, subject.cue == 0, progress=subject.progress
    )
    mean = result.mean_overlaps[subject.pattern_index(pattern)]
    return Measured(float(mean), subject.replay.verdict.detail)


@_measure(AnswerForm.NUMBER, topics.RECALL)
def energy(subject: Subject) -> Measured:
    """Give the energy after recall."""
    before = subject.replay.trace.energies[0]
    return Measured(subject.end.energy, f"The cue's energy was {number_text(before)}.")


# The cue


@_measure(AnswerForm.NUMBER, topics.OVERLAPS)
def flips(subject: Subject) -> Measured:
    """Count the cue's flipped cells."""
    return Measured(flip_count(subject.pad))


@_measure(AnswerForm.NUMBER, topics.OVERLAPS)
def overlap(subject: Subject, pattern: object = None) -> Measured:
    """Give the cue's overlap with one pattern."""
    index = subject.pattern_index(pattern)
    products = subject.memory.vectors[index] * subject.cue
    agree = int(np.count_nonzero(products > 0))
    differ = int(np.count_nonzero(products < 0))
    name = quoted(subject.stored.names[index])
    why = f"The cue and {name} agree in {agree} cells, and differ in {differ}."
    return Measured(agree - differ, why)


@_measure(AnswerForm.ARRAY, topics.OVERLAPS)
def overlaps(subject: Subject) -> Measured:
    """Give the cue's overlap with each pattern."""
    return Measured(subject.memory.vectors @ subject.cue, f"An overlap is {OVERLAP}.")


@_measure(AnswerForm.NUMBER, topics.FIRST_STEP)
def cue_energy(subject: Subject) -> Measured:
    """Give the energy before recall."""
    before = float(subject.replay.trace.energies[0])
    return Measured(before, f"After recall it is {number_text(subject.end.energy)}.")


@_measure(AnswerForm.NUMBER, topics.FIRST_STEP)
def net_input(subject: Subject, cell: object) -> Measured:
    """Give one cell's net input from the cue."""
    index = subject.cell_index(cell)
    total = explain_cell(subject.memory, subject.cue, index)
    goes_dark = bool(subject.memory.network.step(subject.cue[None])[0, index])
    sentence = cell_sentence(total, goes_dark, None, subject.replay.verdict.intended, 0)
    return Measured(total.net, f"From the cue, {sentence}")


@_measure(AnswerForm.ARRAY, topics.FIRST_STEP)
def net_inputs(subject: Subject) -> Measured:
    """Give every cell's net input from the cue."""
    return Measured(
        subject.memory.network.net_inputs(subject.cue[None])[0],
        "Each is a row of W times the cue, with the cells taken column by column.",
    )


@_measure(AnswerForm.NUMBER, topics.FIRST_STEP)
def vote(subject: Subject, pattern: object = None) -> Measured:
    """Give a pattern's share of the vote on the cue, in per cent."""
    network = subject.memory.network
    if not isinstance(network, VotingNetwork):
        raise ValueError("patterns vote only under dense and attention")
    index = subject.pattern_index(pattern)
    cue_overlaps = network.overlaps(subject.cue).astype(np.float64)
    why = rivals_sentence(cue_overlaps, index, subject.stored.names)
    return Measured(100 * float(network.shares(subject.cue)[index]), why)


# The memory


@_measure(AnswerForm.NUMBER, topics.WEIGHTS)
def weight(subject: Subject, cell: object, sender: object) -> Measured:
    """Give the weight of the link from `sender` to `cell`."""
    row = subject.cell_index(cell)
    col = subject.cell_index(sender)
    working = weight_sum(subject.memory, row, col)
    why = f"It is the sum {working}." if "=" in working else ""
    return Measured(subject.memory.matrix.entry(row, col), why)


@_measure(AnswerForm.ARRAY, topics.WEIGHTS)
def weights(subject: Subject) -> Measured:
    """Give the whole of W."""
    return Measured(subject.memory.weights, f"The rule is {subject.memory.rule.formula}.")


@_measure(AnswerForm.NUMBER, topics.WEIGHTS)
def strength(subject: Subject, pattern: object = None) -> Measured:
    """Give the factor of a pattern's outer product in W."""
    strengths = subject.memory.strengths
    if strengths is None:
        raise ValueError("only Hebb's rule, with or without decay, gives each pattern a strength")
    in_order = ", ".join(map(number_text, strengths[:_STRENGTHS_LISTED]))
    value = float(strengths[subject.pattern_index(pattern)])
    return Measured(value, f"In order, the strengths are {in_order}.")


@_measure(AnswerForm.CHOICE, topics.WEIGHTS)
def diverges(subject: Subject) -> Measured:
    """Say whether the rule's weights run away."""
    divergence = subject.memory.divergence
    why = divergence.message if divergence else "The weights stay finite."
    return Measured(_yes_if(divergence), why)


@_measure(AnswerForm.NUMBER, topics.STABILITY)
def stable(subject: Subject) -> Measured:
    """Count the stable patterns."""
    return _count_patterns(subject, stable=True)


@_measure(AnswerForm.NUMBER, topics.STABILITY)
def unstable(subject: Subject) -> Measured:
    """Count the unstable patterns."""
    return _count_patterns(subject, stable=False)


def _count_patterns(subject: Subject, stable: bool) -> Measured:
    """A pattern that repeats another, or is its inverse, is not counted again."""
    memory = subject.memory
    indices = np.flatnonzero(memory.correct == stable).tolist()
    count = len(set(indices) - set(subject.stored.repeats))
    failing = np.flatnonzero(~memory.correct)
    if not len(failing):
        return Measured(count, "Every stored pattern is stable.")
    return Measured(count, stability_sentence(memory, int(failing[0]), subject.stored.names))


@_measure(AnswerForm.CHOICE, topics.STABILITY)
def is_stable(subject: Subject, pattern: object = None) -> Measured:
    """Say whether one pattern is stable."""
    index = subject.pattern_index(pattern)
    why = stability_sentence(subject.memory, index, subject.stored.names)
    return Measured(_yes_if(subject.memory.correct[index]), why)


@_measure(AnswerForm.NUMBER, topics.ATTRACTORS)
def fixed_points(subject: Subject) -> Measured:
    """Count the memory's fixed points."""
    found = experiments.fixed_points(subject.memory, progress=subject.progress)
    if not found.exact:
        raise ValueError("the fixed points of this memory cannot be counted exactly")
    return Measured(found.count, "The Landscape page lists them.")


# The associator


@_measure(AnswerForm.ARRAY, topics.ASSOCIATOR_WEIGHTS)
def associator_weights(subject: Subject) -> Measured:
    """Give the associator's W."""
    rule = RULES[subject.pad.associator.rule.rule]
    return Measured(subject.associator.weights, f"The rule is {rule.formula}.")


@_measure(AnswerForm.ARRAY, topics.ASSOCIATOR_WEIGHTS)
def associator_bias(subject: Subject) -> Measured:
    """Give the associator's b."""
    if not subject.associator.has_bias:
        raise ValueError("the associator has no bias: set associator.bias = true")
    return Measured(subject.associator.bias, "It is the weight of one more input that is always 1.")


@_measure(AnswerForm.ARRAY, topics.ASSOCIATOR_OUTPUTS)
def outputs(subject: Subject) -> Measured:
    """Give the associator's output for each stored input."""
    why = "Step 3 of the working splits each into signal and crosstalk."
    return Measured(subject.associator.outputs, why)


@_measure(AnswerForm.ARRAY, topics.PROBE)
def probe(subject: Subject) -> Measured:
    """Give the associator's output for the probe, after one pass."""
    settings = subject.pad.associator
    associator = subject.associator
    given = associator.input_side.shaped(probe_vector(settings, Layer.INPUTS))
    output = associator.probe(given, settings.hardlims).output
    if settings.target_grids:
        output = to_vectors(output)
    return Measured(output, "Step 4 of the working shows it.")


@_measure(AnswerForm.CHOICE, topics.PROBE)
def pair_recalled(subject: Subject) -> Measured:
    """Say whether the probe brings back its pair: the target, or under both ways both sides."""
    settings = subject.pad.associator
    flow = flow_of(learn(settings, subject.progress), settings, subject.progress)
    return Measured(_yes_if(is_recalled(flow)), answers_of(flow)[0].words)


@_measure(AnswerForm.ARRAY, topics.PROBE)
def recalled_input(subject: Subject) -> Measured:
    """Give the input at which two-way recall ends."""
    settings = subject.pad.associator
    if not settings.both_ways:
        raise ValueError("only two-way recall gives an input: set associator.both_ways = true")
    flow = flow_of(learn(settings, subject.progress), settings, subject.progress)
    return Measured(flow.passes[-1].input, "Step through the passes to see it arrive.")


@_measure(AnswerForm.CHOICE, topics.ASSOCIATOR_INPUTS)
def orthonormal(subject: Subject) -> Measured:
    """Say whether the associator's inputs are orthonormal."""
    return Measured(
        _yes_if(subject.associator.orthogonal and subject.associator.unit_length),
        "The inputs' inner products must be 1 with themselves, and 0 with each other.",
    )


@_measure(AnswerForm.NUMBER, topics.ASSOCIATOR_OUTPUTS)
def exact_pairs(subject: Subject) -> Measured:
    """Count the pairs that the associator recalls with no error."""
    is_exact = ~subject.associator.errors.any(axis=1)
    return Measured(int(is_exact.sum()), "Step 3 of the working has each W x beside its target.")


# Plasticity, of the formula or else the first rule, and mostly of its first neuron


@_measure(AnswerForm.NUMBER, topics.PLASTICITY)
def length(subject: Subject, steps: object = 2000) -> Measured:
    """Give ‖w‖ after so many steps."""
    run = subject.run(steps)
    return Measured(float(np.linalg.norm(run.weights[0])), run.message)


@_measure(AnswerForm.NUMBER, topics.PLASTICITY, period=_HALF_TURN)
def direction(subject: Subject, steps: object = 2000) -> Measured:
    """Give the angle of the line that w lies along, in degrees."""
    vector = subject.run(steps).weights[0]
    if len(vector) != 2:
        raise ValueError("a direction needs samples in a plane")
    angle = math.degrees(math.atan2(vector[1], vector[0]))
    return Measured(angle % _HALF_TURN, "It is measured from the horizontal.")


@_measure(AnswerForm.CHOICE, topics.PLASTICITY)
def explodes(subject: Subject, steps: object = 20_000) -> Measured:
    """Say whether the weights grow without end."""
    run = subject.run(steps)
    why = f"It {run.message}" if run.diverged else "The weights stay finite."
    return Measured(_yes_if(run.diverged), why)


@_measure(AnswerForm.NUMBER, topics.PLASTICITY)
def top_response(subject: Subject, steps: object = 10_000) -> Measured:
    """Give the largest of the responses to the prototypes."""
    responses = subject.run(steps).history.responses[-1, 0]
    if not responses.size:
        raise ValueError("responses need prototypes or stored patterns as the input")
    # Adding 0 turns −0 into 0.
    in_order = ", ".join(f"{each:.1f}" for each in responses.round(1) + 0.0)
    return Measured(float(responses.max()), f"The responses are {in_order}.")


@_measure(AnswerForm.ARRAY, topics.PLASTICITY)
def learned_weights(subject: Subject, steps: object = 2000) -> Measured:
    """Give w after so many steps, with a row for each neuron if there are several."""
    run = subject.run(steps)
    return Measured(run.weights if len(run.weights) > 1 else run.weights[0], run.message)


@_measure(AnswerForm.NUMBER, topics.PLASTICITY)
def remembered(subject: Subject, variable: object = "theta", steps: object = 2000) -> Measured:
    """Give the value of a variable, such as θ, after so many steps."""
    run = subject.run(steps)
    name = plain_name(str(variable))
    if not run.variables:
        raise ValueError("this rule remembers no variable")
    check_name(name, run.variables, "variable")
    return Measured(float(run.variables[name][0, 0]), run.message)


@_measure(AnswerForm.NUMBER, topics.PLASTICITY)
def last_output(subject: Subject, steps: object = 2000) -> Measured:
    """Give the output v in the last of so many steps."""
    run = subject.run(as_count(steps, "steps", 1))
    return Measured(float(run.history.outputs[-1, 0]), run.message)


@_measure(AnswerForm.NUMBER, topics.PLASTICITY)
def squared_error(subject: Subject, steps: object = 2000) -> Measured:
    """Give the mean of (t − w·u)² over the table's rows and the neurons, after so many steps.

    It is judged by the weights, since a formula may set v to the target itself.
    """
    settings = subject.pad.plasticity
    if not settings.target_count:
        raise ValueError("an error needs a table with targets as the input")
    run = subject.run(steps)
    targets = np.array(settings.table)[:, settings.table_inputs :]
    errors = targets - run.samples.values @ run.weights.T
    return Measured(float(np.mean(errors**2)), run.message)


@_measure(AnswerForm.NUMBER, topics.PLASTICITY)
def alignment(subject: Subject, component: object = 1, steps: object = 2000) -> Measured:
    """Give the largest |cosine| of any neuron's w with a principal component of the samples."""
    run = subject.run(steps)
    components = run.samples.covariance
    place = as_count(component, "the component", 1, len(components.values)) - 1
    cosines = np.linalg.norm(unit_rows(run.weights) @ components.eigenspace(place).T, axis=1)
    why = f"Neuron {cosines.argmax() + 1} comes nearest. 1 is along it, and 0 is across it."
    return Measured(float(cosines.max()), why)


@_measure(AnswerForm.CHOICE, topics.PLASTICITY, lambda names: ("stronger", "weaker", "as it was"))
def synapse(subject: Subject, side: object = "left") -> Measured:
    """Say what becomes of the last synapse shown on one side of a contrast."""
    sides = ("left", "right")
    check_name(str(side), sides, "side")
    index = sides.index(str(side))
    settings = subject.pad.plasticity
    contrast = CONTRASTS[settings.contrast]
    strengths = contrast.simulate(settings.stimulus)[index].weights.series[-1].y
    change = strengths[-1] - strengths[0]
    if abs(change) < _SMALLEST_CHANGE:
        return Measured("as it was", contrast.captions[index])
    return Measured("stronger" if change > 0 else "weaker", contrast.captions[index])
