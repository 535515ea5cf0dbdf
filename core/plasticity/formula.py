"""A plasticity rule that is written as a formula."""

from collections.abc import Mapping
from numbers import Real

from hebbpad.core.base.frozen import FrozenDict, ReadOnly
from hebbpad.core.base.numbers import LARGEST
from hebbpad.core.plasticity.language.advice import advice_for
from hebbpad.core.plasticity.language.program import program_of
from hebbpad.core.plasticity.language.tokens import plain_name

_LONGEST_IN_REPR = 60


class Formula(ReadOnly):
    """A rule as a few assignments, which run from top to bottom for each sample.

    In the `text`, u is the input, w the weights, v the output, t the target, eta the rate and step
    the number of samples so far. A name that += or -= changes is a variable, which starts at 0 and
    is remembered. A name that no line sets is a parameter, whose value is given as a keyword:

        Formula("w += eta*v*(u - alpha*v*w)", alpha=1)

    A mistake raises a `FormulaError`, which is a ValueError that names its line and column.

    >>> from hebbpad.plasticity import train
    >>> oja = Formula("w += eta*v*(u - alpha*v*w)", alpha=4)
    >>> train([[1.0]], oja, start=[1.0], rate=0.01).weights.round(3).tolist()
    [[0.5]]
    """

    # What a built-in rule states of itself. Nothing is assumed of what a formula will find.
    name = "formula"
    title = "Your rule"
    selective = False
    subtractive = False
    ordered = False

    def __init__(self, text: str, /, **parameters: float) -> None:
        if not isinstance(text, str):
            raise ValueError(f"a formula is text, such as 'w += eta*v*u', and not {text!r}")
        self.text = text
        self.program = program_of(text)
        #: The value of each parameter, by its plain name.
        self.parameters: Mapping[str, float] = self._checked(parameters)
        self._make_read_only()

    @property
    def variables(self) -> tuple[str, ...]:
        """The names that are remembered from step to step."""
        return self.program.variables

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Formula):
            return NotImplemented
        return self.text == other.text and self.parameters == other.parameters

    def __hash__(self) -> int:
        return hash((self.text, self.parameters))

    def __repr__(self) -> str:
        text = self.text
        if len(text) > _LONGEST_IN_REPR:
            text = f"{text[:_LONGEST_IN_REPR]}…"
        values = (f", {name}={value:g}" for name, value in self.parameters.items())
        return f"Formula({text!r}{''.join(values)})"

    def _checked(self, given: Mapping[str, object]) -> FrozenDict[float]:
        names = self.program.parameters
        values: dict[str, float] = {}
        for keyword, value in given.items():
            name = plain_name(keyword)
            if name == "eta":
                raise ValueError("eta is the rate of the run, so give it as “rate”")
            if name not in names:
                has = f"it has {', '.join(names)}" if names else "it has none"
                raise ValueError(f"the formula has no parameter {keyword}: {has}")
            if name in values:
                raise ValueError(f"the parameter {name} is given twice")
            values[name] = checked_value(name, value)
        if missing := [name for name in names if name not in values]:
            cause = f"no line of the formula sets {', '.join(missing)}: give a value"
            advice = advice_for(self.program)
            raise ValueError(f"{cause}. But {advice}" if advice else cause)
        return FrozenDict((name, values[name]) for name in names)


def checked_value(name: str, value: object) -> float:
    """Return the value of a formula's parameter, or raise a ValueError that says what it takes."""
    if not (isinstance(value, Real) and -LARGEST <= float(value) <= LARGEST):
        raise ValueError(f"{name} must be a number of at most {LARGEST:g} in size, not {value!r}")
    return float(value)
