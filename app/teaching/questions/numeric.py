"""Answers that are numbers: how they are typed, how near they must be, and how they are printed.

Two processors may differ in a result's last digits, so nothing here tests a float for equality.
"""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from hebbpad.app.model.typed_matrix import parse_entries
from hebbpad.app.teaching.course.steps import Bounds
from hebbpad.core.base.arrays import Floats, Mask
from hebbpad.core.base.numbers import number_text

_USUAL_TOLERANCE = 0.01
# What rounding may do to a result, as a share of its size.
_ROUNDING = 1e-9
# A large number is not called whole merely because that share of it is large.
_FARTHEST_FROM_WHOLE = 1e-6
_LARGEST_WHOLE = 1e12
_FEWEST_DIGITS = 4
_MOST_DIGITS = 17


@dataclass(frozen=True, eq=False)
class NumericAnswer:
    """A right answer of one or more numbers.

    within: the tolerance. With None, whole numbers must be exact, and others within 1 % of the
    largest entry.
    period: for an angle, the turn after which it repeats. Its usual tolerance is 1 % of that.
    """

    measured: ArrayLike
    within: float | None = None
    period: float | None = None

    @cached_property
    def values(self) -> Floats:
        """The numbers, with any that are whole but for rounding made whole."""
        values = np.asarray(self.measured, np.float64)
        slack = min(_slack(values), _FARTHEST_FROM_WHOLE)
        # Adding 0 turns −0 into 0.
        return np.where(np.abs(values - values.round()) <= slack, values.round() + 0.0, values)

    @cached_property
    def tolerance(self) -> float:
        """How far from its value an entry may be."""
        if self.within is not None:
            return self.within
        if self.period:
            return _USUAL_TOLERANCE * self.period
        return 0.0 if self._is_whole else _USUAL_TOLERANCE * float(np.abs(self.values).max())

    def accepts(self, given: ArrayLike) -> Mask:
        """Say of each entry of `given` whether it is near enough."""
        slack = min(_slack(self.values), _FARTHEST_FROM_WHOLE)
        return np.asarray(self._distance(given) <= self.tolerance + slack)

    def lies_in(self, bounds: Bounds) -> bool:
        """Say whether every entry lies within `bounds`. An angle may be any of its equals."""
        slack = min(_slack(self.values), _FARTHEST_FROM_WHOLE)
        turns = (-self.period, 0, self.period) if self.period else (0,)
        for turn in turns:
            values = self.values + turn
            if bounds.at_least - slack <= values.min() and values.max() <= bounds.at_most + slack:
                return True
        return False

    def nearest(self, choices: ArrayLike) -> list[int]:
        """Give the index of the choice that is nearest, or of each of those that tie."""
        distances = self._distance(choices)
        return np.flatnonzero(distances <= distances.min() + _slack(self.values)).tolist()

    @cached_property
    def text(self) -> str:
        """The answer as a key prints it: with so many digits that it is right when typed."""
        return self.rounded_text(_FEWEST_DIGITS)

    def rounded_text(self, fewest_digits: int) -> str:
        """Write the answer with so many digits, or as many more as its tolerance needs."""
        for digits in range(fewest_digits, _MOST_DIGITS):
            rounded = [float(f"{value:.{digits}g}") for value in self.values.flat]
            if self.accepts(np.reshape(rounded, self.values.shape)).all():
                return array_text(self.values, digits)
        return array_text(self.values, _MOST_DIGITS)

    def as_json(self) -> object:
        """Give the number, or lists of them. Whole ones are integers."""
        return (self.values.astype(np.int64) if self._is_whole else self.values).tolist()

    @property
    def _is_whole(self) -> bool:
        is_small = np.abs(self.values).max() < _LARGEST_WHOLE
        return bool(is_small and np.array_equal(self.values, self.values.round()))

    def _distance(self, given: ArrayLike) -> Floats:
        distance = np.abs(np.asarray(given, np.float64) - self.values)
        if not self.period:
            return distance
        return np.minimum(distance % self.period, -distance % self.period)


def array_text(values: ArrayLike, digits: int = _FEWEST_DIGITS) -> str:
    """Write a number, or in brackets a vector or the rows of a matrix."""
    rows = np.atleast_2d(values)
    if rows.size == 1:
        return _entry_text(rows.item(), digits)
    if rows.shape[1] == 1:
        rows = rows.T
    lines = (" ".join(_entry_text(value, digits) for value in row) for row in rows.tolist())
    return f"[{'; '.join(lines)}]"


def choice_texts(choices: list[float]) -> list[str]:
    """Write numbers to choose between, with so many digits that they can be told apart."""
    for digits in range(_FEWEST_DIGITS, _MOST_DIGITS):
        texts = [number_text(choice, digits) for choice in choices]
        if len(set(texts)) == len(set(choices)):
            break
    return texts


def parse_numbers(text: str, shape: tuple[int, ...]) -> Floats:
    """Read the numbers that a student has typed, and give them in the answer's `shape`."""
    without_units = re.sub(r"[%°]", " ", text)
    return np.reshape(parse_entries(without_units, int(np.prod(shape))), shape)


def _slack(values: Floats) -> float:
    return _ROUNDING * max(float(np.abs(values).max()), 1)


def _entry_text(value: float, digits: int) -> str:
    if abs(value) < _LARGEST_WHOLE:
        # No digit before the point is given up for an exponent.
        digits = max(digits, len(f"{abs(value):.0f}"))
    return number_text(value, digits)
