"""The equations of storing and of recall, as the present settings have them."""

import re
from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple

from hebbpad.core.display.text.glossary import SYMBOLS, TOKEN
from hebbpad.core.memory.spec import MemorySpec, TieConvention


class Part(Enum):
    """What a symbol stands for, on the Memory page."""

    WEIGHTS = auto()
    PATTERNS = auto()
    CUE = auto()
    NET_INPUTS = auto()
    RESULT = auto()


class Symbol(NamedTuple):
    """A piece of an equation. One with no `meaning`, such as a bracket, cannot be pointed at."""

    text: str
    meaning: str = ""
    part: Part | None = None


Meanings = Mapping[str, tuple[str, Part | None]]

# The table of rules gives these as they are learned step by step, or on cells of 0 and 1.
_STORING = {
    "hebb": "W = Σ t xᵀ",
    "covariance": "W = ½ Σ (z − ρ)(z − ρ)ᵀ",
    "robust": "W is trained on damaged cues",
    "dense": "No W: it keeps each x",
    "attention": "No W: it keeps X",
}
_RECALL_WITHOUT_WEIGHTS = {
    "dense": "each cell of y lowers E = −Σ (x·s)ⁿ",
    "attention": "y = sign(X softmax(β Xᵀ x))",
}
_WEIGHTS = "the weights, one for each link between two cells", Part.WEIGHTS
_IN_STORING: Meanings = {
    "W": _WEIGHTS,
    "Σ": ("the sum over the stored patterns", Part.PATTERNS),
    "x": ("a stored pattern, as a column of +1 and −1", Part.PATTERNS),
    "xᵀ": (
        "the same pattern as a row, so that each cell is multiplied by each other cell",
        Part.PATTERNS,
    ),
    "t": ("the pattern that follows x in the sequence", Part.PATTERNS),
    "X": ("all the stored patterns, as columns", Part.PATTERNS),
    "z": (SYMBOLS["z"], Part.PATTERNS),
    "wᵢᵢ": ("a cell's link to itself, on the diagonal", Part.WEIGHTS),
}
_AT_A_TIE = {
    TieConvention.PLUS: "gives +1",
    TieConvention.MINUS: "gives −1",
    TieConvention.KEEP: "leaves the cell as it is",
}


def storing_equation(spec: MemorySpec) -> tuple[Symbol, ...]:
    """Return how W comes from the patterns."""
    if spec.own and spec.own.replaces_rule:
        text = "W is your own"
    else:
        text = _STORING.get(spec.rule, spec.learning_rule.formula)
    if spec.rule == "hebb" and spec.parameters.get("rate", 1) != 1:
        text = text.replace("Σ", "γ Σ")
    if not spec.sequence:
        # In a memory, a pattern is its own target.
        text = re.sub(r"\bt\b", "x", text).replace("T", "X")
    if spec.divide_by_n:
        text += ", then ÷ N"
    if spec.zero_diagonal:
        text += ", wᵢᵢ = 0"
    return as_symbols(text, _IN_STORING)


def recall_equation(spec: MemorySpec, has_bias: bool, is_noisy: bool) -> tuple[Symbol, ...]:
    """Return how one update gives the result y from the cue."""
    terms = ["W x", *["b"] * has_bias, *["noise"] * is_noisy]
    text = f"y = sign({' + '.join(terms)})"
    if not spec.has_matrix:
        text = _RECALL_WITHOUT_WEIGHTS[spec.rule] + ", with noise" * is_noisy
    sign = f"+1 for a sum above 0, and −1 for a sum below it; a sum of 0 {_AT_A_TIE[spec.ties]}"
    cue = "the cue, with each cell as +1 or −1, or as 0 if it is unknown", Part.CUE
    meanings: Meanings = {
        "W": _WEIGHTS,
        "x": _IN_STORING["x"] if spec.rule == "dense" else cue,
        "s": cue,
        "X": _IN_STORING["X"],
        "Σ": _IN_STORING["Σ"],
        "y": ("what is recalled", Part.RESULT),
        "sign": (sign, Part.NET_INPUTS),
        "b": ("each cell's bias, which is added to its sum", None),
        "noise": ("a random number for each cell, which grows with the temperature", None),
    }
    return as_symbols(text, meanings)


def as_symbols(text: str, meanings: Meanings) -> tuple[Symbol, ...]:
    """Split an equation into symbols, each with its meaning."""
    tokens = re.findall(rf"xᵀ|wᵢᵢ|[A-Z][a-z]+|{TOKEN}", text)
    return tuple(
        Symbol(token, *meanings.get(token, (SYMBOLS.get(token, ""), None))) for token in tokens
    )
