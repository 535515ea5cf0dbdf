"""What the Associator page says of its pairs, and of the probe."""

from typing import NamedTuple

import numpy as np

from hebbpad.app.model.associator.flow import Flow, LearnedPairs, Moment
from hebbpad.app.model.associator.pairs import pair_words
from hebbpad.app.model.vector_text import vector_text
from hebbpad.core.base.arrays import Mask
from hebbpad.core.base.numbers import counted, number_text
from hebbpad.core.display.text.sentences import listed
from hebbpad.core.memory.dynamics import Stop
from hebbpad.core.pad.associator import Layer

_MOST_ENERGIES = 6
# An error below this share of the targets' size is a near miss.
_NEARLY = 0.5


class Answer(NamedTuple):
    """A sentence, and the name of its colour in the theme."""

    words: str
    color: str = ""


def answers_of(flow: Flow) -> tuple[Answer, str]:
    """Return the live answer, and the line that stands under it.

    Typed numbers are an exercise about all the pairs. A picture is about what is on show.
    """
    settings = flow.settings
    if flow.recall:
        return _two_way_answer(flow), _energy_line(flow, len(flow.passes))
    if settings.input_grids:
        count = _count_right(flow.learned, flow.by_sign)
        return _picture_answer(flow), f"With no damage, {count}"
    return _pairs_answer(flow.learned, flow.by_sign), _probe_line(flow)


def _pairs_answer(learned: LearnedPairs, by_sign: bool) -> Answer:
    """Answer whether each input brings back its target."""
    right = learned.right(by_sign)
    if right.all():
        return Answer(f"✓ Yes: {_count_right(learned, by_sign)}", "good")
    if by_sign or right.any():
        return Answer(f"✗ No: {_count_right(learned, by_sign)}", "bad")
    associator = learned.associator
    errors = np.abs(associator.errors).max(axis=1)
    largest = number_text(float(errors.max()), 2)
    is_even = associator.errors.shape[1] == 1 and number_text(float(errors.min()), 2) == largest
    miss = f"each output is off by {largest}" if is_even else f"outputs are off by up to {largest}"
    if cause := _cause(learned):
        miss = f"{cause}, so {miss}"
    if errors.max() < _NEARLY * np.abs(associator.targets).max():
        return Answer(f"Nearly: {miss}.")
    return Answer(f"✗ No: {miss}.", "bad")


def _count_right(learned: LearnedPairs, by_sign: bool) -> str:
    right = learned.right(by_sign)
    how = "" if by_sign else " exactly"
    if right.all():
        return f"each stored input brings back its target{how}."
    count = int(right.sum())
    verb = "brings back its target" if count == 1 else "bring back their targets"
    return f"{count:,} of the {counted(len(right), 'stored input')} {verb}{how}."


def _cause(learned: LearnedPairs) -> str:
    """Name the reason for Hebb's errors, where there is only one."""
    associator = learned.associator
    if not associator.has_energy or associator.parameters["rate"] != 1:
        return ""
    if associator.unit_length and not associator.orthogonal:
        return "the inputs overlap"
    if associator.orthogonal and not associator.unit_length:
        return "the inputs do not all have length 1"
    return ""


def _probe_line(flow: Flow) -> str:
    output = flow.passes[0].target
    if flow.settings.target_grids:
        return _picture_answer(flow).words
    if flow.pair is None:
        return f"The probe is not a stored input. Its output is {vector_text(output)}."
    target = flow.learned.associator.targets[flow.pair]
    return (
        f"The input of {pair_words(flow.settings, flow.pair)} gives {vector_text(output)}, "
        f"and its target is {vector_text(target)}."
    )


def wrong_outputs(flow: Flow) -> Mask | None:
    """Return which outputs differ from their target at the end, if the probe has a target."""
    target = flow.stored(Layer.TARGETS)
    if target is None:
        return None
    rounding = 1e-11 * float(np.abs(target).max() or 1)
    return np.asarray(np.abs(flow.passes[-1].target - target) > rounding)


def is_recalled(flow: Flow) -> bool:
    """Whether the probe brings back the pair that it was made of."""
    wrong = wrong_outputs(flow)
    if wrong is None:
        return bool(flow.recall and flow.recall.pair is not None)
    return _wrong_cells(flow) == 0 if flow.recall else not wrong.any()


def _picture_answer(flow: Flow) -> Answer:
    wrong = wrong_outputs(flow)
    if flow.pair is None or wrong is None:
        return Answer("The probe is not a stored input.")
    given = _given_words(flow, Layer.INPUTS)
    name = pair_words(flow.settings, flow.pair)
    if not wrong.any():
        return Answer(f"✓ Recalled the target of {name} from {given}.", "good")
    if flow.by_sign:
        noun = "cell" if flow.settings.target_grids else "output"
        count = f"{int(wrong.sum()):,} of {counted(len(wrong), noun)}"
        return Answer(f"✗ From {given}, the target of {name} has {count} wrong.", "bad")
    target = flow.learned.associator.targets[flow.pair]
    error = number_text(float(np.abs(flow.passes[0].target - target).max()), 2)
    return Answer(f"From {given}, the output is up to {error} away from the target of {name}.")


def _given_words(flow: Flow, layer: Layer) -> str:
    """Say how much of one side of the pair was given, or nothing if none was."""
    given = flow.start[layer.place]
    known = int(np.count_nonzero(given))
    if not known:
        return "" if flow.recall else "no input"
    words = f"its {layer.noun}"
    if not flow.recall and not flow.settings.grids(layer):
        return words
    if 2 * known == len(given):
        words = f"half of {words}"
    elif known < len(given):
        words = f"{min(max(round(100 * known / len(given)), 1), 99)} % of {words}"
    if flips := int(np.count_nonzero((given != 0) & (given != flow.stored(layer)))):
        words += f" with {counted(flips, 'flip')}"
    return words


def _two_way_answer(flow: Flow) -> Answer:
    recall = flow.recall
    assert recall
    settings = flow.settings
    end = flow.passes[-1]
    if not any(side.any() for side in flow.start):
        return Answer("Nothing is given. Choose what to give, or uncover some cells.")
    if recall.stop == Stop.CYCLE:
        return Answer("✗ The two sides never settle: they go round in a cycle.", "bad")
    if recall.stop == Stop.LIMIT:
        return Answer(f"✗ The two sides had not settled after {len(flow.passes):,} passes.", "bad")
    if flow.pair is not None and _wrong_cells(flow) == 0:
        given = listed(filter(None, (_given_words(flow, layer) for layer in Layer)))
        given = given.replace("half of its input and half of its target", "half of each side")
        return Answer(f"✓ Recalled {pair_words(settings, flow.pair)} from {given}.", "good")
    if recall.pair is not None and flow.pair is None:
        return Answer(f"✓ It settled at {pair_words(settings, recall.pair)}.", "good")
    if recall.pair is not None and flow.pair is not None:
        names = pair_words(settings, recall.pair), pair_words(settings, flow.pair)
        return Answer(f"✗ It settled at {names[0]}, and not at {names[1]}.", "bad")
    inverse = flow.learned.associator.place_of(-end.input, -end.target)
    if inverse is not None:
        return Answer(f"✗ It settled at the inverse of {pair_words(settings, inverse)}.", "bad")
    if unknown := int(recall.unknown_input.sum() + recall.unknown_target.sum()):
        return Answer(f"✗ It settled with {counted(unknown, 'cell')} still unknown.", "bad")
    if flow.pair is None:
        return Answer("✗ It settled at a pair that was never stored.", "bad")
    distance = counted(_wrong_cells(flow), "cell")
    return Answer(f"✗ It settled {distance} away from {pair_words(settings, flow.pair)}.", "bad")


def _wrong_cells(flow: Flow) -> int:
    """Count the cells of both sides that end unlike the pair that the probes were made of."""
    end = flow.passes[-1]
    wrong_inputs = np.count_nonzero(end.input != flow.stored(Layer.INPUTS))
    return int(wrong_inputs + np.count_nonzero(end.target != flow.stored(Layer.TARGETS)))


def _energy_line(flow: Flow, passes_done: int) -> str:
    assert flow.recall
    if flow.recall.energies is None:
        return "The way back is learned too, from the targets to the inputs. There is no energy."
    texts = [number_text(energy) for energy in flow.recall.energies[: passes_done + 1].tolist()]
    if len(texts) > _MOST_ENERGIES:
        texts[1 : 2 - _MOST_ENERGIES] = ["…"]
    return f"Energy −yᵀ W x, pass by pass:  {' → '.join(texts)}"


def progress_words(flow: Flow, moment: Moment) -> tuple[str, str]:
    """Return what stands in for the answer and its line while the probe is on its way."""
    if not flow.recall:
        return "Each output adds up the inputs, each times the weight of its link.", ""
    way = "from the input to the target" if moment.forward else "back from the target to the input"
    passes_done = moment.number + (moment.share == 1)
    return f"Pass {moment.number + 1}: {way}.", _energy_line(flow, passes_done)
