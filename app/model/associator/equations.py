"""The associator's equations of storing and of recall, as the present settings have them."""

from hebbpad.app.model.associator.flow import judges_by_sign
from hebbpad.app.model.memory.equations import Meanings, Symbol, as_symbols
from hebbpad.core.memory.associator import Associator
from hebbpad.core.pad.associator import AssociatorSettings

_MEANINGS: Meanings = {
    "W": ("the weights, one for each link", None),
    "Σ": ("the sum over the stored pairs", None),
    "t": ("a pair's target, as a column", None),
    "x": ("an input", None),
    "xᵀ": ("the pair's input, as a row", None),
    "X": ("all the inputs, as columns", None),
    "T": ("all the targets, as columns", None),
    "y": ("the output", None),
    "b": ("each output's bias", None),
    "V": ("the weights of the way back", None),
    "c": ("each input's bias on the way back", None),
}


def storing_equation(associator: Associator) -> tuple[Symbol, ...]:
    """Return how W comes from the pairs."""
    text = associator.rule.formula
    if associator.rule.name == "hebb":
        text = "W = Σ t xᵀ" if associator.parameters["rate"] == 1 else "W = γ Σ t xᵀ"
    return as_symbols(text, _MEANINGS)


def way_back_text(associator: Associator) -> str:
    """Return the net input on the way back, in symbols."""
    if associator.has_energy:
        return "Wᵀ y"
    return "V y + c" if associator.has_bias else "V y"


def recall_equation(associator: Associator, settings: AssociatorSettings) -> tuple[Symbol, ...]:
    """Return how the output comes from the input, and under two-way recall the way back."""
    net = "W x + b" if associator.has_bias else "W x"
    text = f"y = sign({net})" if judges_by_sign(settings, associator) else f"y = {net}"
    if settings.both_ways:
        text += f",  x = sign({way_back_text(associator)})"
    at_zero = "leaves the cell as it is" if settings.both_ways else "gives +1"
    return as_symbols(text, {**_MEANINGS, "sign": (f"+1 or −1; a sum of 0 {at_zero}", None)})
