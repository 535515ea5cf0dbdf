"""Plots and tables as plain data, so that the window and the files show the same thing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape
from typing import Literal

import numpy as np

from hebbpad.core.base.arrays import Floats, Indices
from hebbpad.core.base.numbers import counted, number_text
from hebbpad.core.base.reprs import ShortRepr, abridged
from hebbpad.core.display.views.picture import Picture

# Teals, pinks, golds and greens, for a light ground and for a dark one. Orange and blue are left to
# a number's sign, and violet to the selection. Lightness keeps them apart for colour-blind eyes.
SERIES_COLORS = ("#0e8b79", "#e047c1", "#8b7001", "#204401", "#a90ba3", "#16605a", "#565a13")
DARK_SERIES_COLORS = ("#27d0f4", "#d54bbe", "#ffcb11", "#6eae0f", "#c795a4", "#16826e", "#acd098")

_MOST_CURVES_DESCRIBED = 8
_MOST_ROWS_SHOWN = 20
_MOST_COLUMNS_SHOWN = 16
_MOST_LETTERS_SHOWN = 80

LineStyle = Literal["solid", "dashed", "dotted", "none"]


@dataclass(frozen=True, eq=False)
class Series(ShortRepr):
    """One curve. Its `name`, unless it is empty, is written where it ends.

    color: an index into the series colours and markers; None is the colour of text.
    band: the lower and upper ends of an interval around `y`.
    """

    name: str
    x: Floats
    y: Floats
    color: int | None = None
    line: LineStyle = "solid"
    markers: bool = False
    band: tuple[Floats, Floats] | None = None


@dataclass(frozen=True, eq=False)
class Chart(ShortRepr):
    """Curves on one pair of axes.

    log_y: the y axis is logarithmic, and points at or below zero are left out.
    whole_x: the x axis has ticks only at whole numbers.
    x_range, y_range: the ends of an axis, or None to fit it to the curves.
    finding: a sentence on what the curves show, for those who cannot see them.
    """

    title: str = ""
    x_label: str = ""
    y_label: str = ""
    series: tuple[Series, ...] = ()
    log_y: bool = False
    whole_x: bool = False
    x_range: tuple[float, float] | None = None
    y_range: tuple[float, float] | None = None
    finding: str = ""

    @property
    def named(self) -> list[Series]:
        """The curves that have a name."""
        return [series for series in self.series if series.name]

    @property
    def name(self) -> str:
        """The title, or without one what the axes show."""
        return self.title or self._axes_words or "Chart"

    @property
    def description(self) -> str:
        """The title, the axes and the finding, or without one where each curve starts and ends."""
        curves = [series for series in self.named or self.series[:1] if len(series.x)]
        courses = "; ".join(map(_course_words, curves[:_MOST_CURVES_DESCRIBED]))
        parts = self.title, self._axes_words, self.finding or courses
        return " ".join(f"{part.removesuffix('.')}." for part in parts if part)

    @property
    def _axes_words(self) -> str:
        return " against ".join(label for label in (self.y_label, self.x_label) if label)

    def numbers(self) -> "Table":
        """Return a table with a row for every point, and with its interval if it has one."""
        columns: tuple[str, ...] = ("Curve", self.x_label or "x", self.y_label or "y")
        if any(series.band for series in self.series):
            columns += ("From", "To")
        rows = []
        for number, series in enumerate(self.series, 1):
            for values in np.column_stack([series.x, series.y, *(series.band or ())]).tolist():
                row = series.name or f"curve {number}", *values, None, None
                rows.append(row[: len(columns)])
        return Table(columns, tuple(rows))


def _course_words(series: Series) -> str:
    name = series.name or "The curve"
    if series.line == "none":
        return f"{series.name or 'It'} has {counted(len(series.x), 'point')}"
    if len(series.x) > 1 and series.x[0] == series.x[-1]:
        return f"{name} stands at {number_text(series.x[0], 3)}"
    return f"{name} goes from {number_text(series.y[0], 3)} to {number_text(series.y[-1], 3)}"


@dataclass(frozen=True)
class Table:
    """The numbers behind a result, as a CSV file holds them.

    Iterating gives each row as a dict, so `pandas.DataFrame(table)` takes it as it is.
    """

    columns: tuple[str, ...]
    rows: tuple[tuple[object, ...], ...]

    def __iter__(self) -> Iterator[dict[str, object]]:
        keys = _distinct(self.columns)
        for row in self.rows:
            yield dict(zip(keys, map(_plain, row), strict=True))

    def __repr__(self) -> str:
        return f"<Table of {counted(len(self.rows), 'row')}: {abridged(self.columns)}>"

    def _repr_html_(self) -> str:
        head = _html_row("th", self.columns)
        body = "".join(_html_row("td", row) for row in self.rows[:_MOST_ROWS_SHOWN])
        html = f"<table><thead>{head}</thead><tbody>{body}</tbody></table>"
        if len(self.rows) > _MOST_ROWS_SHOWN:
            html += f"The first {_MOST_ROWS_SHOWN} of {len(self.rows):,} rows are shown."
        return f'<div class="tex2jax_ignore mathjax_ignore">{html}</div>'


def _distinct(columns: Sequence[str]) -> list[str]:
    """Columns may bear the names of patterns, which can repeat. A repeat gets a number."""
    keys: list[str] = []
    for column in columns:
        key = column
        number = 1
        while key in keys:
            number += 1
            key = f"{column} ({number})"
        keys.append(key)
    return keys


def _plain(value: object) -> object:
    """An option becomes its word, and an empty entry None, so that a column keeps its type."""
    if isinstance(value, str):
        return str(value) or None
    return value


def _html_row(tag: str, values: Sequence[object]) -> str:
    texts = [_entry_text(value) for value in values[:_MOST_COLUMNS_SHOWN]]
    if len(values) > _MOST_COLUMNS_SHOWN:
        texts.append("…")
    return f"<tr>{''.join(f'<{tag}>{escape(text)}</{tag}>' for text in texts)}</tr>"


def _entry_text(value: object) -> str:
    if isinstance(value, float):
        return number_text(value)
    text = "" if value is None else str(value)
    return text if len(text) <= _MOST_LETTERS_SHOWN else f"{text[:_MOST_LETTERS_SHOWN]}…"


def table_of(charts: Sequence[Chart]) -> Table:
    """Return a table with a row for every point of every curve of these charts."""
    rows = []
    for chart in charts:
        for series in chart.series:
            points = zip(series.x.tolist(), series.y.tolist(), strict=True)
            rows += [(chart.title, series.name, x, y) for x, y in points]
    return Table(("chart", "curve", "x", "y"), tuple(rows))


@dataclass(frozen=True, eq=False)
class Tiles(ShortRepr):
    """Grids with a caption under each. So many as `group` belong together, and share a row."""

    title: str
    pictures: Sequence[Picture]
    captions: Sequence[str]
    group: int = 1


@dataclass(frozen=True, eq=False)
class Shares(ShortRepr):
    """A table of `counts`, each shown as a share of its row.

    shift: the right column for row k is k + `shift`. It is 1 for a sequence.
    """

    title: str
    rows: tuple[str, ...]
    columns: tuple[str, ...]
    counts: Indices
    shift: int = 0

    @cached_property
    def shares(self) -> Floats:
        return np.asarray(self.counts / self.counts.sum(axis=1, keepdims=True))


# What the window and the picture files know how to draw.
View = Sequence[Chart] | Tiles | Shares
