"""What a formula's names are, what each value has entries for, and whether it all makes sense."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

from hebbpad.core.base.frozen import ReadOnly
from hebbpad.core.plasticity.language.operations import BY_SYNAPSE, FUNCTIONS, OPERATIONS, Varies
from hebbpad.core.plasticity.language.syntax import (
    AVERAGE_INPUT,
    Call,
    Line,
    Name,
    Number,
    Tree,
    lines_of,
    walk,
)
from hebbpad.core.plasticity.language.tokens import FormulaError, Token

MAX_PARAMETERS = 12
MAX_VARIABLES = 8

# The names that every step begins with.
GIVEN: Mapping[str, Varies] = {
    "u": Varies.BY_INPUT,
    "w": BY_SYNAPSE,
    "v": Varies.BY_NEURON,
    "t": Varies.BY_NEURON,
    "eta": Varies.NEVER,
    "step": Varies.NEVER,
    AVERAGE_INPUT: Varies.BY_INPUT,
}
_FIXED = {"u": "the input", "t": "the target", "eta": "the rate", "step": "the count of samples"}


class Program(ReadOnly):
    """A formula's text, checked. A mistake in it raises a `FormulaError`.

    lines: its assignments.
    variables: the names that are remembered from step to step.
    parameters: the names that no line sets.
    varies: for every name, what it has entries for.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self.lines = lines_of(text)
        self._check_targets()
        changed = (line.target for line in self.lines if line.sign.text != "=")
        self.variables = self._own_names(changed, MAX_VARIABLES, "variables")
        assigned = {line.target.text for line in self.lines}
        unset = (use.token for use in self._uses() if use.name not in {*assigned, *GIVEN})
        self.parameters = self._own_names(unset, MAX_PARAMETERS, "parameters")
        self._check_order()
        self.varies = dict.fromkeys((*assigned, *self.parameters), Varies.NEVER) | dict(GIVEN)
        self._widen_names()
        for line in self.lines:
            self._check_shapes(line)
        if "w" not in assigned:
            cause = "no line changes the weights: write one such as w += eta*v*u"
            raise FormulaError(cause, text, len(text), len(text))
        self._make_read_only()

    def uses(self, name: str) -> bool:
        """Return whether any line reads `name`."""
        return any(use.name == name for use in self._uses())

    def sets(self, name: str) -> bool:
        """Return whether any line sets or changes `name`."""
        return any(line.target.text == name for line in self.lines)

    def calls(self, function: str) -> bool:
        """Return whether any line calls `function`."""
        return any(call.operation == function for call in self._calls())

    @property
    def couples_neurons(self) -> bool:
        """Whether what one neuron learns depends on the others."""
        return any(OPERATIONS[call.operation].along == Varies.BY_NEURON for call in self._calls())

    @property
    def cost(self) -> int:
        """About how many products of two arrays a step takes as long as."""
        return 1 + len(self.lines) + sum(OPERATIONS[call.operation].cost for call in self._calls())

    def check_needs_no_targets(self) -> None:
        """Raise a `FormulaError` at the first use of the target t, if there is one."""
        for use in self._uses():
            if use.name == "t":
                raise self._mistake("t is the target, and these samples have none", use.token)

    def varies_of(self, tree: Tree) -> Varies:
        """Return what the value of `tree` has entries for."""
        if isinstance(tree, Number):
            return Varies.NEVER
        if isinstance(tree, Name):
            return self.varies[tree.name]
        varies = self.varies_of_arguments(tree)
        if OPERATIONS[tree.operation].along == Varies.BY_INPUT:
            return varies & Varies.BY_NEURON
        return varies

    def varies_of_arguments(self, call: Call) -> Varies:
        """Return what any of the arguments of `call` has entries for."""
        varies = Varies.NEVER
        for argument in call.arguments:
            varies |= self.varies_of(argument)
        return varies

    def _mistake(self, cause: str, token: Token) -> FormulaError:
        return FormulaError(cause, self.text, token.start, token.stop)

    def _uses(self) -> Iterator[Name]:
        return (use for line in self.lines for use in uses_in(line))

    def _calls(self) -> Iterator[Call]:
        return (tree for line in self.lines for tree in walk(line.value) if isinstance(tree, Call))

    def _own_names(self, tokens: Iterator[Token], most: int, what: str) -> tuple[str, ...]:
        names: list[str] = []
        for token in tokens:
            if token.text not in (*names, *GIVEN):
                if len(names) == most:
                    raise self._mistake(f"a formula may have at most {most} {what}", token)
                names.append(token.text)
        return tuple(names)

    def _check_targets(self) -> None:
        for line in self.lines:
            name = line.target.text
            if name in _FIXED or name in FUNCTIONS:
                meaning = _FIXED.get(name, "a function")
                cause = f"{name} is {meaning}, and cannot be set: choose another name"
                raise self._mistake(cause, line.target)

    def _check_order(self) -> None:
        known = {*GIVEN, *self.variables, *self.parameters}
        for line in self.lines:
            for name, token in uses_in(line):
                if name not in known:
                    cause = (
                        f"{name} is used before it is set: "
                        "to remember it from the step before, change it with +="
                    )
                    raise self._mistake(cause, token)
            known.add(line.target.text)

    def _widen_names(self) -> None:
        """Give each name the entries of all its values. A variable's may come from later lines."""
        before = None
        while before != self.varies:
            before = dict(self.varies)
            for line in self.lines:
                if line.target.text not in GIVEN:
                    self.varies[line.target.text] |= self.varies_of(line.value)

    def _check_shapes(self, line: Line) -> None:
        for tree in walk(line.value):
            if isinstance(tree, Call):
                self._check_call(tree)
        if line.target.text == "v" and Varies.BY_INPUT in self.varies_of(line.value):
            cause = "v is one number for each neuron, but this has one for each input: use dot(…)"
            raise self._mistake(cause, line.target)

    def _check_call(self, call: Call) -> None:
        name = call.operation
        along = OPERATIONS[name].along
        if name == "winner" and self.varies_of_arguments(call) != Varies.BY_NEURON:
            raise self._mistake("winner needs one number for each neuron, such as v", call.token)
        if along and along not in self.varies_of_arguments(call):
            each = "input" if along == Varies.BY_INPUT else "neuron"
            cause = f"{name} works along the {each}s, so it needs a value for each {each}, as w has"
            raise self._mistake(cause, call.token)


def uses_in(line: Line) -> list[Name]:
    """Return the names that a line reads, in the order in which they are written."""
    return [tree for tree in walk(line.value) if isinstance(tree, Name)]


@lru_cache(maxsize=64)
def program_of(text: str) -> Program:
    """Return the `Program` of `text`. The latest few are kept, since a pad's is often asked for."""
    return Program(text)
