"""The result of any experiment that measures a curve for each rule."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass, fields, replace
from itertools import zip_longest
from typing import Any, Generic, NamedTuple, Self, TypeVar

import numpy as np

from hebbpad.core.base.arrays import Floats
from hebbpad.core.display.views.chart import Table
from hebbpad.core.display.views.result import Result
from hebbpad.core.memory.spec import Model

_Point = TypeVar("_Point")


class Curve(NamedTuple, Generic[_Point]):
    """The points that have been measured for one model, and the number of its colour."""

    model: Model
    color: int
    points: tuple[_Point, ...] = ()

    @property
    def rule_title(self) -> str:
        """The rule alone, in the window's words."""
        return self.model.label.partition(",")[0]

    @property
    def as_measured(self) -> Model:
        """The model for a label, with a zero diagonal if its rule made one at every point."""
        if self.points and column_of(self.points, "zero_diagonal").all():
            return self.model.but(zero_diagonal=True)
        return self.model


@dataclass(frozen=True)
class Curves(Result, Generic[_Point]):
    """A curve for each rule. A point is a dataclass, whose fields are the table's columns."""

    curves: tuple[Curve[_Point], ...]

    @property
    def models(self) -> tuple[Model, ...]:
        """The rules with their settings, as they were run."""
        return tuple(curve.model for curve in self.curves)

    @property
    def points(self) -> tuple[_Point, ...]:
        """The first point of every rule, then the second of every rule, and so on."""
        return tuple(self._points_in_turn())

    def theory_color(self, curve: Curve[_Point]) -> int | None:
        """Return the colour of a rule's theory: its own, or with no other rule that of text."""
        return curve.color if len(self.curves) > 1 else None

    def extended(self, points: Iterable[_Point | None]) -> Self:
        """Return the result with one more point on each curve. None adds nothing to its curve."""
        curves = []
        for curve, point in zip(self.curves, points, strict=True):
            added = () if point is None else (point,)
            curves.append(Curve(curve.model, curve.color, curve.points + added))
        return replace(self, curves=tuple(curves))

    def table(self) -> Table:
        """Return a row for each of `points`."""
        return table_from(self.points)

    def _points_in_turn(self) -> Iterator[_Point]:
        for group in zip_longest(*(curve.points for curve in self.curves)):
            yield from (point for point in group if point is not None)


def empty_curves(models: Sequence[Model]) -> tuple[Curve[Any], ...]:
    """Return a curve with no points for each model."""
    return tuple(Curve(model, color) for color, model in enumerate(models))


def table_from(points: Sequence[Any]) -> Table:
    """Return a table with a row for each of `points`, which are dataclasses of one kind."""
    columns = tuple(field.name for field in fields(points[0]))
    return Table(columns, tuple(astuple(point) for point in points))


def column_of(points: Sequence[object], name: str) -> Floats:
    """Return the field `name` of each point."""
    return np.array([getattr(point, name) for point in points], float)
