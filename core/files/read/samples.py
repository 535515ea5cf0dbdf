"""Samples for the plasticity rules from a table or an array, and the entries of a pasted range."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hebbpad.core.base.arrays import Floats
from hebbpad.core.base.choices import check_choice
from hebbpad.core.base.grids import shape_text
from hebbpad.core.files.atomic import PathLike
from hebbpad.core.files.delimited import counts_up, split_fields, split_lines
from hebbpad.core.files.read.formats import file_arrays
from hebbpad.core.files.read.named import (
    NamedArray,
    Notation,
    check_as_written,
    pick_arrays,
    which_array,
)
from hebbpad.core.files.read.reading import WHY_UNUSED, Layout
from hebbpad.core.files.read.tables import MAX_VALUES, check_table_size, number_table
from hebbpad.core.files.source import MOST_NAMED, ReadError, UnsaidError, blamed_on
from hebbpad.core.plasticity.samples import Samples

Columns = Sequence[int | str] | None

_LAYOUTS = (Layout.ROWS, Layout.COLUMNS)
_INDEX_TITLE = re.compile(r"(?i:#|n[or]\.?|row|index|unnamed: 0|(.*[ _.])?id)|.*[a-z]I[dD]")
_LABEL_TITLES = ("label", "class", "target", "species")
# Commas that can only stand between values.
_LISTING_COMMA = re.compile(r", |,-|,\S*[,.]|\.\S*,")


class SampleTable(NamedTuple):
    """A table with a sample in each row, before its columns are chosen."""

    titles: Sequence[str]
    values: Floats  # NaN where a field is no number
    aside: Mapping[int, str]  # the columns that are not taken unless they are chosen, and why
    faults: Mapping[int, str]  # for each column that is not all numbers, the first fault

    def samples(self, columns: Columns = None) -> Floats:
        """Return (samples, N) of the `columns` with these titles, or these places from 0.

        With no `columns`, it is of all but those that are set aside.
        """
        chosen = self._places(columns)
        for place, fault in self.faults.items():
            if place in chosen:
                raise ReadError(fault)
        values = self.values[:, chosen]
        if (values == values[0]).all():
            raise ReadError("the samples are constant, so they have no structure to learn")
        return Samples(values).values

    def _places(self, columns: Columns) -> list[int]:
        if columns is None:
            return [place for place in range(len(self.titles)) if place not in self.aside]
        places: dict[int | str, int] = {}
        for place, title in enumerate(self.titles):
            places[place] = place
            places[title] = place
        if not len(columns) or any(column not in places for column in columns):
            raise ReadError(f"choose among the columns {', '.join(self.titles[:MOST_NAMED])}")
        return [places[column] for column in columns]


def read_samples(
    path: PathLike, columns: Columns = None, array: str = "", layout: str | None = None
) -> Floats:
    """Return the samples of a table or an array, as (samples, N).

    columns: the inputs to take, by title or by place from 0. By default they are all but those
        that `read_sample_table` sets aside.
    array: the name of the array or sheet, if the file has several.
    layout: "rows" or "columns", whichever holds one sample each. By default it is the rows, but
        a table that has no titles and is over twice as wide as it is long raises `UnsaidError`.

    >>> import numpy as np
    >>> np.savetxt("people.csv", [[170, 65], [182, 80]], delimiter=",", header="cm,kg", comments="")
    >>> read_samples("people.csv", columns=["kg"]).tolist()
    [[65.0], [80.0]]
    """
    table = read_sample_table(path, array, layout)
    with blamed_on(Path(path).name):
        return table.samples(columns)


def read_sample_table(path: PathLike, array: str = "", layout: str | None = None) -> SampleTable:
    """Return a file's table of samples, with its text, index and class columns set aside.

    `array` and `layout` are as for `read_samples`.

    >>> import numpy as np
    >>> np.savetxt("people.csv", [[170, 65], [182, 80]], delimiter=",", header="cm,kg", comments="")
    >>> read_sample_table("people.csv").samples(["cm"]).tolist()
    [[170.0], [182.0]]
    """
    if layout is not None:
        check_choice(layout, _LAYOUTS, "layout")
    with blamed_on(Path(path).name):
        table = _chosen_table(Path(path), array, in_columns=layout == Layout.COLUMNS)
        if layout is None and _may_be_in_columns(table):
            size = shape_text(table.values.shape)
            cause = f"a table of {size} may have a sample in each row or in each column"
            raise UnsaidError(cause, "layout", (Layout.COLUMNS, Layout.ROWS))
        check_table_size(len(table.values), table.values[0].size)
    values = table.values.reshape(len(table.values), -1).astype(np.float64)
    header = [title.strip() for title in table.header]
    titles = []
    aside = {}
    for place, column in enumerate(values.T):
        title = header[place] if header else ""
        titles.append(title or f"Column {place + 1}")
        # pandas gives its index the first column, and no title.
        titled_index = _INDEX_TITLE.fullmatch(title) or (header and place == 0 and not title)
        if _is_text(table, place, column):
            aside[place] = "not numbers"
        elif _counts_rows(column) or (titled_index and _is_whole(column)):
            aside[place] = "an index"
        elif title.lower() in _LABEL_TITLES and _is_whole(column):
            aside[place] = "a label"
    if len(aside) == len(titles):
        aside = {}
    return SampleTable(titles, values, aside, table.faults)


def _chosen_table(path: Path, name: str, in_columns: bool) -> NamedArray:
    """The file's one array, or the one of this name, with a sample in each row."""
    # Until it is known which way a table runs, its columns may be the many samples.
    from_text = partial(number_table, transpose=in_columns, most_columns=MAX_VALUES)
    arrays = [each for each in file_arrays(path, from_text) if each.values.size > 1]
    if not arrays:
        raise ReadError("it holds no numbers")
    if name and not any(each.name for each in arrays):
        raise ReadError(f"{WHY_UNUSED['array']}, so “array” does not apply")
    table, *others = pick_arrays(arrays, name) if name else arrays
    if others:
        raise which_array(arrays)
    check_as_written(table)
    if not in_columns or table.notation is Notation.TABLE:  # text is transposed as it is read
        return table
    if table.values.ndim > 2:
        raise ReadError(f"an array of {table.values.ndim} dimensions has no columns of samples")
    return table._replace(values=table.values.T)


def _may_be_in_columns(table: NamedArray) -> bool:
    if table.values.ndim != 2:
        return False
    rows, cols = table.values.shape
    titles = [title for title in table.header if title.strip()]
    has_titles = bool(titles) and not counts_up(titles, least=2)
    return cols > 2 * rows and not has_titles


def _is_text(table: NamedArray, place: int, column: Floats) -> bool:
    """Whether most of a column is no numbers. Those with a thousands separator are numbers."""
    not_numbers = np.isnan(column).sum() - table.formatted.get(place, 0)
    return bool(2 * not_numbers > len(column))


def _counts_rows(column: Floats) -> bool:
    return len(column) > 4 and column[0] in (0, 1) and bool((np.diff(column) == 1).all())


def _is_whole(column: Floats) -> bool:
    return np.array_equal(column, column.round(), equal_nan=True)


def pasted_rows(text: str) -> list[list[str]]:
    """Return the entries of a copied range, row by row. A lone comma in a number is decimal."""
    lines = [line.strip("[]() ") for line in split_lines(text) if line.strip()]
    if not lines:
        raise ReadError("there is nothing to paste")
    if any("\t" in line for line in lines):
        separator = "\t"
    elif any(";" in line for line in lines):
        separator = ";"
    elif any(map(_LISTING_COMMA.search, lines)):
        separator = ","
    else:
        separator = None
    return [split_fields(line, separator) for line in lines]
