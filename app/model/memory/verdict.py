"""A recall, judged: against which pattern, how well it went, and why."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hebbpad.core.base.arrays import Cells, Floats
from hebbpad.core.base.numbers import counted, number_text
from hebbpad.core.display.text.sentences import (
    absence_of,
    caveat_sentence,
    outcome_name,
    quoted,
    rivals_sentence,
    stop_sentence,
)
from hebbpad.core.memory.dynamics import Stop
from hebbpad.core.memory.memory import Memory
from hebbpad.core.memory.outcome import OutcomeKind
from hebbpad.core.memory.recall import Recall
from hebbpad.core.memory.trace import Trace

# A noisy recall holds its pattern while three cells in four are right.
_HELD = 0.5
_MOST_NAMED = 12


class Verdict(NamedTuple):
    """Whether a recall succeeded, in a `headline` and in the sentences of its `detail`.

    sentence: the headline as one plain sentence, which also says what the recall started from.
    intended: the index of the pattern that the cue was made from, or else of the nearest.
    wanted: (sweeps + 1, N), what each state of the recall should have been.
    """

    success: bool
    headline: str
    detail: str
    sentence: str = ""
    intended: int | None = None
    wanted: Cells | None = None


class Damage(NamedTuple):
    """What was done to a pattern to make the cue: the share that is `covered`, and its `flips`."""

    covered: float
    flips: int


def judge(
    memory: Memory, names: Sequence[str], result: Recall, source: int | None, damage: Damage
) -> Verdict:
    """Judge `result`, the traced recall of one cue, against the memory's patterns.

    `source` is the index of the pattern that the cue was made from, or None for any other cue.
    """
    verdict = _judge(memory, names, result, source, damage)
    sentence = verdict.sentence or f"{verdict.headline}."
    return verdict._replace(sentence=f"{sentence} {caveat_sentence(memory)}".strip())


def _judge(
    memory: Memory, names: Sequence[str], result: Recall, source: int | None, damage: Damage
) -> Verdict:
    (trace,) = result.traces
    (outcome,) = result.outcomes
    if not len(memory):
        return _judge_without_patterns(memory, result)
    intended = int(_cue_overlaps(memory, trace).argmax()) if source is None else source
    if memory.spec.sequence:
        return _judge_sequence(memory, names, result, intended)
    noisy = bool(trace.temperature) and trace.sweeps > 1
    if source is None and (noisy or outcome.kind == OutcomeKind.STORED):
        # A cue of the user's own may end at any stored pattern.
        intended = int(result.mean_overlaps.argmax())
    wanted = np.broadcast_to(memory.vectors[intended].astype(np.int16), trace.states.shape)
    if noisy:
        verdict = _judge_noisy(names, result, intended)
    else:
        verdict = _judge_end(memory, names, result, intended, None if source is None else damage)
    return verdict._replace(intended=intended, wanted=wanted)


def _cue_overlaps(memory: Memory, trace: Trace) -> Floats:
    return np.asarray(memory.vectors @ trace.states[0].astype(np.float32))


def _judge_without_patterns(memory: Memory, result: Recall) -> Verdict:
    if memory.spec.own:
        stop = stop_sentence(result.stops[0], result.traces[0].sweeps)
        return Verdict(True, "Nothing to compare with", stop)
    return Verdict(False, "Nothing is stored yet", "Paint a pattern under Draw, and press Store.")


def _judge_end(
    memory: Memory, names: Sequence[str], result: Recall, intended: int, damage: Damage | None
) -> Verdict:
    """Compare the last state with the `intended` pattern.

    That is the cue's source, or where no `damage` is given the cue's nearest pattern.
    """
    (trace,) = result.traces
    (stop,) = result.stops
    name = quoted(names[intended])
    wrong = int(np.count_nonzero(trace.states[-1] != memory.vectors[intended]))
    sentences = []
    if wrong:
        goal = name if damage else f"the nearest pattern, {name},"
        sentences.append(f"This is not {goal} but {outcome_name(result.outcomes[0], names)}.")
    absence = absence_of(memory, intended) if wrong else ""
    if absence:
        sentences.append(f"The weights do not hold {name}: {absence}.")
    else:
        sentences.append(rivals_sentence(_cue_overlaps(memory, trace), intended, names))
    if stop != Stop.ONE_STEP or not wrong:
        sentences.append(stop_sentence(stop, trace.sweeps))
    headline = f"{counted(wrong, 'cell')} wrong" if wrong else f"Recalled {name}"
    sentence = _end_sentence(name, wrong, damage, trace.temperature)
    if wrong and stop == Stop.CYCLE:
        sentence = f"Did not recall {name}: the cells go round a cycle, and never settle."
    return Verdict(not wrong, headline, " ".join(sentences), sentence)


def _end_sentence(name: str, wrong: int, damage: Damage | None, temperature: float) -> str:
    cells = f"{counted(wrong, 'cell')} {'is' if wrong == 1 else 'are'} wrong"
    if temperature:
        cells += f" at the temperature {number_text(temperature)}"
    if damage is None:
        if wrong:
            return f"Did not recall the nearest pattern, {name}: {cells}."
        return f"Recalled {name} from your cue."
    if not wrong:
        return f"Recalled {name} from {_cue_words(damage)}."
    if not any(damage) and not temperature:
        return f"The memory does not hold {name}: {cells} even with no damage."
    return f"Did not recall {name} from {_cue_words(damage)}: {cells}."


def _cue_words(damage: Damage) -> str:
    flips = counted(damage.flips, "flipped cell")
    if not damage.covered:
        return f"a cue with {flips}" if damage.flips else "an undamaged cue"
    # A few cells of many must not read as none or all.
    per_cent = min(max(round(100 * (1 - damage.covered)), 1), 99)
    part = {0.5: "half", 1: "none"}.get(damage.covered, f"{per_cent} %")
    return f"{part} of it, with {flips}" if damage.flips else f"{part} of it"


def _judge_noisy(names: Sequence[str], result: Recall, intended: int) -> Verdict:
    """Judge a recall that never settles by its mean overlaps in its later half."""
    (trace,) = result.traces
    means = result.mean_overlaps
    name = quoted(names[intended])
    nearest = int(np.abs(means).argmax())
    nearest_overlap = abs(means[nearest])
    nearest_name = quoted(names[nearest])
    if means[nearest] < 0:
        nearest_name = f"the inverse of {nearest_name}"
    held = False
    if _is_mixture(means):
        headline = "Stays in a mixture"
    elif means[intended] >= max(_HELD, nearest_overlap):
        held = True
        headline = f"Stays near {name}"
    elif nearest_overlap >= _HELD:
        headline = f"Ends near {nearest_name}"
    else:
        headline = "Lost in the noise"
    detail = (
        f"At the temperature {number_text(trace.temperature)} no state is final. Over the last "
        f"{counted(trace.sweeps - trace.sweeps // 2, 'sweep')} the mean overlap with {name} is "
        f"{number_text(round(means[intended], 2))}, where 1 is a perfect match"
    )
    if nearest != intended:
        detail += f", and with {nearest_name} {nearest_overlap:.2g}"
    return Verdict(held, headline, f"{detail}.")


def _is_mixture(mean_overlaps: Floats) -> bool:
    """A mixture of three patterns overlaps each of them by about a half."""
    if len(mean_overlaps) < 3:
        return False
    third, _, first = np.sort(np.abs(mean_overlaps))[-3:]
    return bool(0.35 < first < 0.75 and first < third / 0.6)


def _judge_sequence(memory: Memory, names: Sequence[str], result: Recall, start: int) -> Verdict:
    """Judge whether each sweep led to the next pattern, beginning at the pattern `start`."""
    (trace,) = result.traces
    states = trace.states
    if result.stops[0] in (Stop.FIXED_POINT, Stop.CYCLE):
        # A pattern that is stored twice can end the recall before the sequence has gone round.
        states = _carried_on(states, len(memory))
    sweeps = len(states) - 1
    due = [(start + sweep) % len(memory) for sweep in range(sweeps + 1)]
    wanted = memory.vectors[due].astype(np.int16)
    wrong_by_sweep = np.count_nonzero(states[1:] != wanted[1:], axis=1)
    misses = np.flatnonzero(wrong_by_sweep)
    right_sweeps = int(misses[0]) if len(misses) else sweeps
    reached = [quoted(names[pattern]) for pattern in due[: right_sweeps + 1]]
    detail = f"{_chain(reached)}." if right_sweeps else f"It starts from {reached[0]}."
    if len(misses):
        missed = quoted(names[due[right_sweeps + 1]])
        cells = counted(int(wrong_by_sweep[right_sweeps]), "cell")
        detail += f" {missed} should follow, but comes out with {cells} wrong."
        headline = f"Missed the successor of {reached[-1]}"
    elif sweeps == 1:
        headline = f"Reached the successor, {reached[1]}"
    elif sweeps < len(memory):
        headline = f"Followed the sequence for {sweeps} of its {len(memory)} steps"
    else:
        headline = "Each led to its successor"
    as_traced = wanted[: trace.sweeps + 1]
    return Verdict(not len(misses), headline, detail, intended=start, wanted=as_traced)


def _carried_on(states: Cells, sweeps: int) -> Cells:
    """Repeat the cycle or fixed point in which `states` end, until they cover so many `sweeps`."""
    repeats = np.flatnonzero((states[:-1] == states[-1]).all(axis=1))
    period = states[repeats[-1] + 1 :] if len(repeats) else states[-1:]
    missing = max(sweeps + 1 - len(states), 0)
    return np.concatenate([states, period[np.arange(missing) % len(period)]])


def _chain(names: Sequence[str]) -> str:
    """Join names with arrows, and leave out the middle of many."""
    if len(names) > _MOST_NAMED:
        names = [*names[:3], "…", *names[-3:]]
    return " → ".join(names)
