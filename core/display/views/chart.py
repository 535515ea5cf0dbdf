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

# Blue, rust, green, pink, gold, cyan and violet, for a light ground and for a dark one. They differ
# in lightness too, so they stay apart under each kind of colour blindness.
SERIES_COLORS = ("#0b3aa5", "#85300f", "#0a8f35", "#fa4a9b", "#d1a905", "#10b4f5", "#a01ff5")
DARK_SERIES_COLORS = ("#7290e6", "#fa8f76", "#058536", "#f40a8f", "#fdca00", "#10cbd2", "#b407ff")

_MOST_ROWS_SHOWN = 20
_MOST_COLUMNS_SHOWN = 16
_MOST_LETTERS_SHOWN = 80

LineStyle = Literal["solid", "dashed", "dotted", "none"]


@dataclass(frozen=True, eq=False)
class Series(ShortRepr):
    """One curve. An empty `name` keeps it out of the legend.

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
    """

    title: str = ""
    x_label: str = ""
    y_label: str = ""
    series: tuple[Series, ...] = ()
    log_y: bool = False
    whole_x: bool = False
    x_range: tuple[float, float] | None = None
    y_range: tuple[float, float] | None = None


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
