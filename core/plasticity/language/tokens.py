"""The words of a formula, as people type or paste them, and the error that points at one."""

import re
import unicodedata
from enum import Enum, auto
from typing import Any, NamedTuple

MAX_LENGTH = 2000

_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho "
    "sigma tau upsilon phi chi psi omega"
)
_SPELLED = dict(zip("αβγδεζηθικλμνξοπρστυφχψω", _GREEK_NAMES.split(), strict=True))
_SPELLED |= {letter.upper(): name.title() for letter, name in _SPELLED.items()}
_LETTERS = {name: letter for letter, name in _SPELLED.items()}
_SIGNS = str.maketrans(
    {"−": "-", "–": "-", "·": "*", "⋅": "*", "∙": "*", "×": "*", "∗": "*", "÷": "/", "←": "="}
    | {"≤": "<=", "≥": ">=", "≠": "!="}
)
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"

_TOKEN = re.compile(
    rf"""
    (?P<END>[\n;])
    | (?P<SPACE>[^\S\n]+|\#[^\n]*)
    | (?P<NUMBER>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    | (?P<NAME>[A-Za-z][A-Za-z0-9_]*|[{"".join(_SPELLED)}][0-9]*(?:_[A-Za-z0-9_]+)?)
    | (?P<RAISED>[{_RAISED}]+)
    | (?P<SIGN>\*\*|[-+*/<>=!]=|[-+*/^<>=(),≤≥≠])
    """,
    re.VERBOSE,
)


class Kind(Enum):
    """What a token is. `RAISED` is a power such as ², and `END` ends a line."""

    NUMBER = auto()
    NAME = auto()
    RAISED = auto()
    SIGN = auto()
    END = auto()


class Token(NamedTuple):
    """One word in its plain spelling, and the characters from `start` to `stop` that it was."""

    kind: Kind
    text: str
    start: int
    stop: int


class FormulaError(ValueError):
    """A mistake in a formula.

    cause: what is wrong, in plain words.
    start, stop: the characters of the text that are at fault.
    line, column: where they start, counted from 1.

    >>> from hebbpad.plasticity import Formula
    >>> Formula("w += eta*(v")
    Traceback (most recent call last):
    hebbpad.core.plasticity.language.tokens.FormulaError: line 1, column 10: this bracket is ...
    """

    def __init__(self, cause: str, text: str, start: int, stop: int) -> None:
        self.cause = cause
        self.text = text
        self.start = start
        self.stop = stop
        self.line = text.count("\n", 0, start) + 1
        self.column = start - text.rfind("\n", 0, start)
        super().__init__(f"line {self.line}, column {self.column}: {cause}")

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.cause, self.text, self.start, self.stop)


def tokens_of(text: str) -> list[Token]:
    """Return the tokens of `text`, the last of which is an `END`."""
    if len(text) > MAX_LENGTH:
        cause = f"a formula may have at most {MAX_LENGTH:,} characters"
        raise FormulaError(cause, text, MAX_LENGTH, len(text))
    plain = "".join(map(_plain_character, text))
    tokens = []
    start = 0
    while start < len(plain):
        match = _TOKEN.match(plain, start)
        if not match:
            raise FormulaError(_why_unknown(text[start]), text, start, start + 1)
        if match.lastgroup != "SPACE":
            tokens.append(Token(Kind[str(match.lastgroup)], plain_name(match[0]), *match.span()))
        start = match.end()
    return [*tokens, Token(Kind.END, "", len(text), len(text))]


def plain_name(name: str) -> str:
    """Return a name in its plain spelling: `θ` is `theta`, and `y₀` is `y0`."""
    plain = unicodedata.normalize("NFKC", name).translate(_SIGNS)
    return "".join(_SPELLED.get(character, character) for character in plain)


def shown_name(name: str) -> str:
    """Return a name as a label shows it: `theta` is `θ`, and `tau_w` is `τ_w`."""
    return re.sub(r"^[A-Za-z]+", lambda word: _LETTERS.get(word[0], word[0]), name)


def _plain_character(character: str) -> str:
    """One character for one, so that places stay true. Papers set letters in italic forms."""
    plain = unicodedata.normalize("NFKC", character).translate(_SIGNS)
    return plain if len(plain) == 1 and character not in _RAISED else character


def _why_unknown(character: str) -> str:
    if character in "[]{}":
        return f"“{character}” is not part of a formula: brackets are round, and nothing is indexed"
    if character in "‖|":
        return f"“{character}” is not part of a formula: write norm(w) or abs(v)"
    if not character.isprintable():
        return f"the invisible character U+{ord(character):04X} is not part of a formula"
    return f"“{character}” is not part of a formula, which is arithmetic only"
