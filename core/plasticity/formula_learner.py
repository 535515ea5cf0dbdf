"""Learning by a typed formula."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from hebbpad.core.base.arrays import Floats
from hebbpad.core.plasticity.formula import Formula
from hebbpad.core.plasticity.language.machine import Machine
from hebbpad.core.plasticity.language.program import uses_in
from hebbpad.core.plasticity.language.syntax import AVERAGE_INPUT, Line
from hebbpad.core.plasticity.learner import Batch, State, values_text
from hebbpad.core.plasticity.rates import hebbs_rate
from hebbpad.core.plasticity.samples import Samples

# An output or a variable beyond this has exploded. Its square is still a number.
_LARGEST_VALUE = 1e100
# Weights may follow the inputs or the targets, so they have room to be this many times as large.
_HEADROOM = 1e-6


class FormulaLearner:
    """The `Learner` of a `Formula`. Its default rate is that of Hebb's rule, which is constant."""

    block = 512

    def __init__(
        self,
        formula: Formula,
        samples: Samples,
        outputs: int,
        bounds: tuple[float, float] | None,
        targets: Floats | None,
    ) -> None:
        if targets is None:
            formula.program.check_needs_no_targets()
        self._formula = formula
        self._machine = Machine(formula.program, (outputs, samples.size), bounds)
        self._machine.write({AVERAGE_INPUT: samples.mean})
        for name, value in formula.parameters.items():
            self._machine.write_number(name, value)
        self._samples = samples
        longest = float(np.sqrt(samples.squared_lengths.max()))
        largest_target = 0.0 if targets is None else float(np.abs(targets).max())
        self.natural_size = max(1, _HEADROOM * longest, _HEADROOM * largest_target)

    def first_state(self, weights: Floats) -> State:
        """Return the state before the first step, in which every variable is 0."""
        shapes = self._machine.shapes
        return State(weights, {name: np.zeros(shapes[name]) for name in self._formula.variables})

    def default_rates(self, step: int, state: State, upcoming: Floats) -> Floats:
        """Return the same rate for every neuron and every step."""
        return np.full(len(state.weights), self._default_rate)

    @cached_property
    def _default_rate(self) -> float:
        """It takes an eigenvalue, which a run at a given rate never needs."""
        return hebbs_rate(self._samples)

    def learn(self, state: State, batch: Batch) -> tuple[State, Floats] | None:
        """Return the state after the batch and the outputs (S, K), or None if they explode."""
        machine = self._machine
        self._begin(state, batch)
        outputs = np.array(machine.run(batch.samples, batch.targets))
        variables = {name: machine.read(name) for name in state.variables}
        if not all(map(_is_bounded, (outputs, *variables.values()))):
            return None
        return State(machine.read("w"), variables), outputs.reshape(len(outputs), -1)

    def working(self, state: State, batch: Batch) -> list[str]:
        """Return each line as it is written, then with its values put in, and then its result."""
        self._begin_one(state, batch)
        lines = []
        before = self._values()
        for line in self._machine.line_by_line():
            after = self._values()
            if line is None:
                w, u, v = (values_text(after[name]) for name in "wuv")
                lines.append(f"v = w·u = {w}·{u} = {v}")
            else:
                lines += self._worked(line, before, after[line.target.text])
            before = after
        weights = self._machine.read("w")
        if not np.array_equal(weights, before["w"]):
            lines.append(f"The bounds hold w at {values_text(weights)}")
        return lines

    def why_nothing_is_learned(self, state: State) -> str:
        """Return an empty string, since a formula may well learn from any start."""
        return ""

    def why_exploded(self, state: State, batch: Batch, fixed_rate: float | None) -> str:
        """Return which line gave no number, or else that the weights grew without end."""
        self._begin_one(state, batch)
        for line in self._machine.line_by_line():
            if line is None or _is_bounded(value := self._machine.read(line.target.text)):
                continue
            number = self._formula.text.count("\n", 0, line.target.start) + 1
            makes = f"line {number} makes {line.target.text}"
            if np.isnan(value).any():
                return f"{makes} no number, as 0/0 or the root of a negative number does"
            return f"{makes} endless, as a division by 0 or growth without a limit does"
        return "nothing in the formula holds the weights back at this rate"

    def _begin(self, state: State, batch: Batch) -> None:
        self._machine.write({"w": state.weights, **state.variables})
        self._machine.write_number("eta", batch.rates[0])
        self._machine.write_number("step", batch.step)

    def _begin_one(self, state: State, batch: Batch) -> None:
        self._begin(state, batch)
        self._machine.write({"u": batch.samples})
        if batch.targets is not None:
            self._machine.write({"t": batch.targets})

    def _values(self) -> dict[str, Floats]:
        return {name: self._machine.read(name) for name in self._machine.shapes}

    def _worked(self, line: Line, values: Mapping[str, Floats], result: Floats) -> list[str]:
        text = self._formula.text
        name = text[line.target.start : line.target.stop]
        filled = ""
        done = line.sign.stop
        for use in uses_in(line):
            filled += text[done : use.token.start] + _operand_text(values[use.name])
            done = use.token.stop
        filled = (filled + text[done : line.stop]).strip()
        if line.sign.text != "=":
            sign = "+" if line.sign.text == "+=" else "−"
            filled = f"{values_text(values[line.target.text])} {sign} [{filled}]"
        return [
            text[line.target.start : line.stop],
            f"    {name} = {filled} = {values_text(result)}",
        ]


def _is_bounded(values: Floats) -> bool:
    """False for NaN too."""
    return bool(np.abs(values).max() <= _LARGEST_VALUE)


def _operand_text(values: Floats) -> str:
    text = values_text(values)
    return f"({text})" if text.startswith("−") else text
