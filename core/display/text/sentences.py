"""Results in words, shared by the window and the command line."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from hebbpad.core.base.arrays import Floats
from hebbpad.core.base.numbers import counted, number_text, percent_text
from hebbpad.core.display.text.glossary import OVERLAP
from hebbpad.core.memory.diagnosis import interference, weight_terms
from hebbpad.core.memory.dynamics import Stop
from hebbpad.core.memory.memory import Memory
from hebbpad.core.memory.network import CellSum
from hebbpad.core.memory.outcome import Outcome, OutcomeKind
from hebbpad.core.memory.own_weights import Entry, OwnWeights, Symmetrise
from hebbpad.core.memory.spec import MemorySpec

_MOST_PRODUCTS = 10
# Below this share of its strength, decay is named as the reason that a pattern fails.
_FORGOTTEN = 0.1


def quoted(name: str) -> str:
    """Return a pattern's name in quotation marks."""
    return f"“{name}”"


def listed(parts: Iterable[str]) -> str:
    """Join one or more parts as a sentence would: "a, b and c"."""
    *head, last = parts
    return f"{', '.join(head)} and {last}" if head else last


def listed_up_to(names: Sequence[str], most: int) -> str:
    """List some names, and count those that are past the first `most`."""
    if len(names) <= most:
        return listed(names)
    return listed([*names[:most], f"{len(names) - most:,} more"])


def outcome_name(outcome: Outcome, names: Sequence[str]) -> str:
    """Return a noun phrase for an outcome, such as `the inverse of “2”`."""
    inverse = "inverted" if outcome.kind == OutcomeKind.MIXTURE else "the inverse of"
    parts = [
        quoted(names[index]) if sign > 0 else f"{inverse} {quoted(names[index])}"
        for index, sign in zip(outcome.patterns, outcome.signs, strict=True)
    ]
    match outcome.kind:
        case OutcomeKind.SPURIOUS:
            return "a spurious state"
        case OutcomeKind.MIXTURE:
            return f"a mixture of {listed(parts)}"
        case OutcomeKind.UNSETTLED:
            name = "a state that has not settled"
            if parts:
                name += f", {counted(outcome.distance, 'cell')} from {parts[0]}"
            return name
    return parts[0]


def term_text(value: float, total: CellSum) -> str:
    """Write a part of the sum `total` with its sign. All its parts get the same decimals."""
    largest = max(float(np.abs(total.terms).sum()), abs(total.bias)) or 1
    decimals = max(2 - math.floor(math.log10(largest)), 1)
    # A small term keeps a digit, since a net input that read 0 would look like a tie.
    rounded = round(value, decimals) or float(f"{value:.1g}")
    return number_text(rounded, 6, signed=True)


def stop_sentence(stop: Stop, sweeps: int) -> str:
    """Say why a recall stopped after this many sweeps."""
    return {
        Stop.ONE_STEP: "Stopped after one step.",
        Stop.FIXED_POINT: f"Settled on a fixed point: sweep {sweeps} changed nothing.",
        Stop.CYCLE: f"Caught in a cycle: sweep {sweeps} repeated an earlier state.",
        Stop.LIMIT: f"Still changing at the limit of {counted(sweeps, 'sweep')}.",
    }[stop]


def caveat_sentence(memory: Memory) -> str:
    """Say why these are not the weights that the rule ends on. Returns "" if they are."""
    if memory.divergence:
        return "The rule has diverged: its weights grow without end."
    if memory.presented is None:
        return ""
    return f"Learning is rewound to presentation {memory.presented:,} of {memory.presentations:,}."


def rivals_sentence(overlaps: Floats, intended: int, names: Sequence[str]) -> str:
    """Compare the cue's overlap with its `intended` pattern and with its two strongest rivals."""
    strongest = np.argsort(-np.abs(overlaps), kind="stable")[:3].tolist()
    rivals = [index for index in strongest if index != intended and overlaps[index] != 0]

    def overlap(index: int) -> str:
        return f"{quoted(names[index])} by {number_text(overlaps[index], signed=True)}"

    others = f", but also {listed(map(overlap, rivals[:2]))}" if rivals else ""
    return f"The cue overlaps {overlap(intended)}{others} ({OVERLAP})."


def absence_of(memory: Memory, pattern: int) -> str:
    """Return a clause on why a stored pattern is not in the weights, or "" if it is."""
    if memory.presented is not None and pattern >= memory.presented:
        return "it has not been presented yet"
    if memory.has_matrix and not memory.matrix.left.any():
        return "every weight is 0, so every cell is a tie"
    return _faded(memory, pattern) if _strength_left(memory, pattern) < _FORGOTTEN else ""


def _strength_left(memory: Memory, pattern: int) -> float:
    """Return a pattern's strength in W, as a share of the strongest pattern's."""
    strengths = memory.strengths
    return 1.0 if strengths is None else float(strengths[pattern] / (strengths.max() or 1))


def _faded(memory: Memory, pattern: int) -> str:
    left = percent_text(_strength_left(memory, pattern))
    return f"decay has left it {left} of the newest pattern's strength"


def stability_sentence(memory: Memory, pattern: int, names: Sequence[str]) -> str:
    """Say whether one step keeps a stored pattern, and if it does not, what is to blame."""
    wrong, culprits = interference(memory, pattern)
    name = quoted(names[pattern])
    if memory.spec.sequence:
        successor = quoted(names[(pattern + 1) % len(names)])
        if wrong:
            return f"{name} misses its successor, {successor}, by {counted(wrong, 'cell')}."
        return f"{name} leads to its successor, {successor}."
    if not wrong:
        return f"{name} is stable: one step leaves it as it is."
    if absence := absence_of(memory, pattern):
        return f"{name} is unstable: {absence}."
    sentence = f"{name} is unstable: one step changes {counted(wrong, 'cell')}"
    if not culprits:
        return f"{sentence}, where the weights give no net input in its favour."
    blamed = (
        f"{quoted(names[index])} (overlap {number_text(overlap, signed=True)})"
        for index, overlap in culprits.items()
    )
    also = f"; {_faded(memory, pattern)}" if _strength_left(memory, pattern) < 1 else ""
    return f"{sentence}, mostly through crosstalk from {listed(blamed)}{also}."


def cell_sentence(
    total: CellSum, dark: bool, wanted: bool | None, intended: int | None, temperature: float
) -> str:
    """Say why a cell with the sum `total` came out `dark` or white.

    wanted: whether it should be dark, if that is known.
    intended: the index of the pattern whose term is the signal, if there is one.
    """
    sentence = _sum_words(total, intended)
    if temperature:
        chance = percent_text((1 + math.tanh(total.net / temperature)) / 2)
        sentence += f", a {chance} chance of dark, and it came out {_colour(dark)}."
    elif total.net == 0:
        sentence += f", a tie, so it is {_colour(dark)}."
    else:
        sentence += f", so it is {_colour(dark)}."
    if wanted is not None and wanted != dark:
        sentence += f" It should be {_colour(wanted)}."
    return sentence


def _colour(dark: bool) -> str:
    return "dark" if dark else "white"


def _sum_words(total: CellSum, intended: int | None) -> str:
    """Return a clause such as "signal +12 and crosstalk −6 make +6"."""
    inputs = total.net - total.diagonal - total.bias
    if total.binary:
        threshold = number_text(-total.bias, 3)
        return f"its dark inputs give {number_text(inputs, 3)} against a threshold of {threshold}"
    parts = {}
    if total.by_pattern and intended is not None and intended < len(total.terms):
        parts["signal"] = total.terms[intended]
        parts["crosstalk"] = _crosstalk(total.terms, intended)
    elif total.bias:
        parts["inputs"] = inputs
    if total.diagonal:
        parts["removed own link"] = total.diagonal
    if total.bias:
        parts["bias"] = total.bias
    terms = [f"{name} {term_text(value, total)}" for name, value in parts.items()]
    net = term_text(total.net, total)
    return f"{listed(terms)} make {net}" if len(terms) > 1 else f"the net input is {net}"


def _crosstalk(terms: Floats, intended: int) -> float:
    """Return the sum of the other patterns' terms, and exactly 0 where only rounding is left."""
    others = np.delete(terms, intended)
    crosstalk = float(others.sum())
    return 0.0 if abs(crosstalk) <= 1e-12 * np.abs(others).sum() else crosstalk


def departure_sentence(spec: MemorySpec) -> str:
    """Say how the weights differ from what the rule gives. Returns "" if they do not."""
    own = spec.own or OwnWeights()
    edited = {(change.row, change.col) for change in own.changes if isinstance(change, Entry)}
    ways = []
    if own.replaces_rule:
        ways.append("imported" if own.matrix else "random")
    if edited:
        ways.append(f"edited in {counted(len(edited), 'place')}")
    if Symmetrise() in own.changes:
        ways.append("made symmetric")
    if spec.pruned:
        ways.append(f"pruned by {100 * spec.pruned:.3g} %")
    if not ways:
        return ""
    return f"These weights are {listed(ways)}, so they are not what the rule gives."


def weight_sum(memory: Memory, row: int, col: int) -> str:
    """Return one weight as text, after the products that it sums if the rule has such."""
    value = number_text(memory.matrix.entry(row, col), 3)
    terms = weight_terms(memory, row, col)
    if row == col and memory.spec.zero_diagonal and value == "0":
        return "0 (the diagonal is removed)"
    if terms is None or not len(terms):
        return value
    if len(terms) > _MOST_PRODUCTS:
        agreeing = _subtotal(terms[terms > 0], "agree")
        differing = _subtotal(terms[terms < 0], "differ")
        return f"{agreeing}, {differing} = {value}"
    products = " ".join(number_text(term, 3, signed=True) for term in terms)
    return products if len(terms) == 1 else f"{products} = {value}"


def _subtotal(terms: Floats, verb: str) -> str:
    return f"{number_text(float(terms.sum()), signed=True)} from {len(terms)} that {verb}"
