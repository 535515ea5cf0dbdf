"""A learning rule that the user has written as a function from patterns to weights."""

import inspect
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any, Self

import numpy as np

from hebbpad.core.base.arrays import Floats, as_bounded, as_numbers
from hebbpad.core.base.numbers import LARGEST
from hebbpad.core.base.parameters import MAX_SEED, Parameter
from hebbpad.core.memory.own_weights import checked_written_out
from hebbpad.core.rules import RULES, Rule, find_rule
from hebbpad.core.rules.training import Learned, Training
from hebbpad.core.rules.weights import Weights

# It takes (P, N) of ±1, and gives W or (W, b).
RuleFunction = Callable[..., Any]


class FunctionName(str):
    """A function's name that carries the function, and so can stand where a rule's name does.

    Two are equal only if their functions are. A pad cannot hold one, since it cannot be saved.
    """

    function: RuleFunction

    def __new__(cls, function: RuleFunction, name: str = "") -> Self:
        self = super().__new__(cls, name or _name_of(function))
        self.function = function
        return self

    def __reduce__(self) -> tuple[type, tuple[RuleFunction, str]]:
        return FunctionName, (self.function, str(self))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, FunctionName) and self.function == other.function

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        # Equal functions may bear different names, and a callable object may have no hash.
        return hash(FunctionName)

    @cached_property
    def rule(self) -> Rule:
        """The function as a rule. Its keywords with a number or a switch as default are its own."""
        parameters = tuple(_parameters_of(self.function))
        return Rule(self, str(self), "W = f(X)", "A rule of your own.", self._learn, parameters)

    def _learn(self, training: Training, **parameters: object) -> Learned:
        training.progress(0)
        size = training.inputs.shape[1]
        # A copy, which the function may change, and in which no sum loses digits.
        returned = self.function(training.inputs.astype(np.float64), **parameters)
        try:
            weights, bias = _weights_and_bias(returned, size)
        except ValueError as error:
            raise ValueError(f"the rule “{self}” gave a wrong result: {error}") from None
        return Learned(weights, bias=bias)


def rule_name(rule: str | RuleFunction) -> str:
    """Return the name by which a spec holds a rule, which is given as a name or as a function."""
    return FunctionName(rule) if callable(rule) else rule


def rule_named(name: str) -> Rule:
    """Return the rule of a name that `rule_name` gave, or raise a ValueError that lists them."""
    return name.rule if isinstance(name, FunctionName) else find_rule(name)


def refuse_shared_names(rule: str, settings: Iterable[str]) -> None:
    """Raise a ValueError if the `rule` is a function with a keyword named as one of `settings`.

    Those are settings of Hebbpad's that the caller has given, and either could be meant.
    """
    if not isinstance(rule, FunctionName):
        return
    _, *keywords = _arguments_of(rule.function)
    for name in settings:
        if any(keyword.name == name for keyword in keywords):
            raise ValueError(
                f"“{name}” is both a keyword of the rule “{rule}” and a setting of Hebbpad's: "
                "rename the keyword, or give it its value with functools.partial"
            )


def _name_of(function: RuleFunction) -> str:
    """The function's own name, which must not pass for that of a built-in rule."""
    inner = getattr(function, "func", function)  # of a functools.partial
    name = str(getattr(inner, "__name__", type(inner).__name__)).strip("<>")
    return f"your {name}" if name in (*RULES, "lambda") else name


def _parameters_of(function: RuleFunction) -> Iterator[Parameter]:
    _, *keywords = _arguments_of(function)
    for keyword in keywords:
        default = keyword.default
        if keyword.kind != keyword.POSITIONAL_ONLY and type(default) in (bool, int, float):
            limit = MAX_SEED if isinstance(default, int) else LARGEST
            yield Parameter(keyword.name, keyword.name, "", default, -limit, limit)


def _arguments_of(function: RuleFunction) -> list[inspect.Parameter]:
    signature = inspect.signature(function)
    try:
        signature.bind("patterns")
    except TypeError as error:
        raise ValueError(
            f"the rule “{_name_of(function)}” must take the patterns, and have a default for any "
            f"other argument: {error}"
        ) from None
    return list(signature.parameters.values())


def _weights_and_bias(returned: Any, size: int) -> tuple[Weights, Floats | None]:
    """Check what a function returned for patterns of `size` cells."""
    if returned is None:
        raise ValueError("it returned None, and not W or (W, b). Is its `return` missing?")
    is_pair = isinstance(returned, tuple | list) and len(returned) == 2
    has_bias = is_pair and np.ndim(returned[0]) == 2
    given_weights, given_bias = returned if has_bias else (returned, None)
    matrix = as_numbers(given_weights, "weights")
    if matrix.shape != (size, size):
        raise ValueError(
            f"W must have the shape (N, N) = ({size}, {size}), not {matrix.shape}. "
            "The patterns come as (P, N), one in each row"
        )
    weights = checked_written_out(matrix)
    if given_bias is None:
        return weights, None
    bias = as_bounded(given_bias, "bias")
    if bias.shape not in ((size,), (size, 1)):
        raise ValueError(f"b must have the shape (N,) = ({size},), not {bias.shape}")
    return weights, bias.ravel() if bias.any() else None
