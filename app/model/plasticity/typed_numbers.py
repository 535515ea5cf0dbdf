"""The numbers that are typed on the Plasticity page: its table, a start, and a cloud's matrix."""

import re
from collections.abc import Sequence

import numpy as np

from hebbpad.app.model.typed_matrix import parse_matrix
from hebbpad.core.base.arrays import Floats
from hebbpad.core.base.numbers import number_text, parse_number
from hebbpad.core.pad.fields import Pad
from hebbpad.core.pad.plasticity import Cloud, PlasticitySettings, Rows, check_typed_numbers
from hebbpad.core.plasticity.samples import cloud_covariance, cloud_shape

_EXACT_DIGITS = 12
_SHOWN_DIGITS = 3


def rows_text(rows: Sequence[Sequence[float]], digits: int = _EXACT_DIGITS) -> str:
    """Write a small matrix as `parse_matrix` reads it."""
    return "; ".join(" ".join(number_text(each, digits) for each in row) for row in rows)


def range_text(rows: Sequence[Sequence[float]]) -> str:
    """Write rows of numbers as a spreadsheet takes them from the clipboard."""
    return "\n".join("\t".join(f"{each:.{_EXACT_DIGITS}g}" for each in row) for row in rows)


def set_start(pad: Pad, text: str) -> Pad:
    """Set the typed starting weights: one row for all neurons, or a row for each."""
    return _with(pad, pad.plasticity.but(start_weights=parse_matrix(text)))


def covariance_text(cloud: Cloud) -> str:
    """Write a cloud's covariance matrix, to a few digits."""
    matrix = cloud_covariance(cloud.angle, cloud.spread).round(_EXACT_DIGITS)
    return rows_text(matrix.tolist(), _SHOWN_DIGITS)


def set_covariance(pad: Pad, text: str) -> Pad:
    """Give the cloud the covariance matrix that is typed."""
    settings = pad.plasticity
    angle, spread = cloud_shape(parse_matrix(text))
    return _with(pad, settings.but(cloud=settings.cloud.but(angle=angle, spread=spread)))


def set_mean(pad: Pad, text: str) -> Pad:
    """Give the cloud the mean that is typed."""
    mean = tuple(number for row in parse_matrix(text) for number in row)
    if len(mean) != 2:
        raise ValueError("a cloud's mean is two numbers, such as 1 0.5")
    settings = pad.plasticity
    return _with(pad, settings.but(cloud=settings.cloud.but(mean=mean)))


def set_rows(pad: Pad, count: int) -> Pad:
    """Give the table so many rows. New entries are 0."""
    settings = pad.plasticity
    return _resize_table(pad, count, settings.table_inputs, settings.targets)


def set_columns(pad: Pad, count: int) -> Pad:
    """Give the table so many columns. It is inputs that come or go, as long as one is left."""
    settings = pad.plasticity
    targets = min(settings.targets, count - 1)
    return _resize_table(pad, len(settings.table), count - targets, targets)


def set_targets(pad: Pad, count: int) -> Pad:
    """Take the table's last `count` columns as targets. It gains columns if it has too few."""
    settings = pad.plasticity
    if count < len(settings.table[0]):
        return _with(pad, settings.but(targets=count))
    return _resize_table(pad, len(settings.table), settings.table_inputs, count)


def enter(pad: Pad, top: int, left: int, entries: Sequence[Sequence[str]]) -> Pad:
    """Write a block of typed entries over the table, which grows where it must."""
    block = _numbers(entries)
    table = np.array(pad.plasticity.table)
    bottom = top + block.shape[0]
    right = left + block.shape[1]
    table = _resized(table, max(bottom, table.shape[0]), max(right, table.shape[1]))
    table[top:bottom, left:right] = block
    return _with(pad, pad.plasticity.but(table=_as_rows(table)))


def paste(pad: Pad, top: int, left: int, entries: Sequence[Sequence[str]]) -> Pad:
    """As `enter`, but several rows that are pasted at the first cell become the whole table.

    A first row of titles is left out. Rows as wide as the inputs leave the targets as they are.
    """
    if len(entries) > 1 and all(re.match(r"[^\W\d]", title) for title in entries[0]):
        entries = entries[1:]
    if top or left or len(entries) == 1:
        return enter(pad, top, left, entries)
    settings = pad.plasticity
    rows, columns = _numbers(entries).shape
    if columns == settings.table_inputs:
        return enter(_resize_table(pad, rows, columns, settings.targets), 0, 0, entries)
    targets = min(settings.targets, columns - 1)
    return enter(_resize_table(pad, rows, columns - targets, targets), 0, 0, entries)


def _resize_table(pad: Pad, rows: int, inputs: int, targets: int) -> Pad:
    settings = pad.plasticity
    old_inputs, old_targets = np.split(np.array(settings.table), [settings.table_inputs], axis=1)
    resized = np.hstack([_resized(old_inputs, rows, inputs), _resized(old_targets, rows, targets)])
    return _with(pad, settings.but(table=_as_rows(resized), targets=targets))


def _with(pad: Pad, settings: PlasticitySettings) -> Pad:
    check_typed_numbers(settings)
    return pad.but(plasticity=settings)


def _numbers(entries: Sequence[Sequence[str]]) -> Floats:
    if len(set(map(len, entries))) > 1:
        raise ValueError("every row needs equally many numbers")
    return np.array([[parse_number(text) for text in row] for row in entries])


def _resized(table: Floats, rows: int, columns: int) -> Floats:
    kept = table[:rows, :columns]
    return np.pad(kept, ((0, rows - kept.shape[0]), (0, columns - kept.shape[1])))


def _as_rows(table: Floats) -> Rows:
    return tuple(map(tuple, table.tolist()))
