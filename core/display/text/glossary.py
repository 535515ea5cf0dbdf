"""What the symbols and terms mean, to be shown where they are met."""

import re

OVERLAP = "cells that agree, minus cells that differ"
ENERGY = (
    "Energy is low where cells agree with their links, so stored patterns tend to lie in its "
    "valleys."
)

TOKEN = r"Δw|[a-z]+|."
SYMBOLS = {
    "W": "the weights",
    "γ": "the rate",
    "d": "the decay",
    "x": "a pattern",
    "t": "its target (in a memory, itself)",
    "X": "all patterns",
    "T": "all targets",
    "⁺": "the pseudoinverse",
    "ᵀ": "turned on its side",
    "Δw": "a weight's change",
    "h": "the net input",
    "z": "a pattern as 0 and 1",
    "ρ": "the share of dark cells",
    "θ": "the threshold",
    "C": "the weights in 0/1 terms, twice W",
    "E": "the energy",
    "s": "the state",
    "ⁿ": "the degree",
    "softmax": "shares that add up to 1",
    "β": "their sharpness",
    "N": "the number of cells",
    "hardlims": "dark from 0 up, white below",
}


def symbols_of(formula: str) -> str:
    """Return the meaning of each symbol in `formula`, in the order of their appearance."""
    tokens = dict.fromkeys(re.findall(TOKEN, formula))
    meanings = [f"{token}: {SYMBOLS[token]}" for token in tokens if token in SYMBOLS]
    return "; ".join(meanings) + "."
