"""One cell's net input as a few named terms, for a short list of bars."""

from collections.abc import Sequence
from typing import NamedTuple

from hebbpad.core.display.text.sentences import quoted, term_text
from hebbpad.core.memory.diagnosis import largest_terms
from hebbpad.core.memory.network import CellSum

_PATTERN_ROWS = 4


class Term(NamedTuple):
    """A term of a sum, or with `is_total` the sum itself. `text` is its value, rounded."""

    name: str
    value: float
    text: str = ""
    is_total: bool = False


def terms_of(total: CellSum, names: Sequence[str], signal: int | None) -> list[Term]:
    """Give the terms that add up to a net input, and then that.

    They are the patterns' signal and crosstalk where the rule has such, and else all the pushes
    towards dark and towards white. `signal` is the index of the pattern that is being recalled.
    """
    if total.by_pattern:
        terms = _by_pattern(total, names, signal)
    else:
        terms = [
            Term("push dark", float(total.terms[total.terms > 0].sum())),
            Term("push white", float(total.terms[total.terms < 0].sum())),
        ]
    if total.diagonal:
        terms.append(Term("removed own link", total.diagonal))
    if total.bias:
        terms.append(Term("threshold" if total.binary else "bias", total.bias))
    terms.append(Term("net input", total.net, is_total=True))
    return [term._replace(text=term_text(term.value, total)) for term in terms]


def _by_pattern(total: CellSum, names: Sequence[str], signal: int | None) -> list[Term]:
    # If the patterns need more rows than there are, the last row sums the rest.
    all_fit = len(total.terms) <= _PATTERN_ROWS
    most = _PATTERN_ROWS if all_fit else _PATTERN_ROWS - 1
    shown, rest = largest_terms(total.terms, most, signal)
    terms = []
    for index in sorted(shown, key=lambda index: index != signal):
        kind = "signal" if index == signal else "crosstalk"
        name = quoted(names[index]) if signal is None else f"{kind}, {quoted(names[index])}"
        terms.append(Term(name, float(total.terms[index])))
    if left_out := len(total.terms) - len(shown):
        terms.append(Term(f"{left_out:,} more", rest))
    return terms
