"""The Associator page's table: its edits, its presets, and the associator that it describes."""

import re
from collections.abc import Sequence

from hebbpad.app.model.edits import changed
from hebbpad.core.base.numbers import parse_number
from hebbpad.core.base.progress import Progress, silent
from hebbpad.core.memory.associator import Associator
from hebbpad.core.pad.associator import AssociatorSettings, Row, check_table_size, table_size
from hebbpad.core.pad.fields import Pad
from hebbpad.core.rules import RULES

PRESETS = {
    "orthonormal": AssociatorSettings(),
    "apple and orange": AssociatorSettings(
        inputs=(("1", "-1", "-1"), ("1", "1", "-1")),
        targets=(("-1",), ("1",)),
        probe=("-1", "-1", "-1"),
        normalize=True,
    ),
}


def resize_table(pad: Pad, pairs: int, inputs: int, targets: int) -> Pad:
    """Give the table this many pairs, of these lengths. New entries are 0."""
    check_table_size(pairs, inputs, targets)
    old = pad.associator
    new = old.but(
        inputs=_fitted_rows(old.inputs, pairs, inputs),
        targets=_fitted_rows(old.targets, pairs, targets),
        probe=_fitted_row(old.probe, inputs),
    )
    return pad.but(associator=new)


def _fitted_rows(rows: Sequence[Row], count: int, length: int) -> tuple[Row, ...]:
    kept = [_fitted_row(row, length) for row in rows[:count]]
    added = [_fitted_row((), length)] * (count - len(kept))
    return *kept, *added


def _fitted_row(row: Row, length: int) -> Row:
    # A row that fits is kept, not copied, so that the undo history shares it.
    if len(row) == length:
        return row
    return row[:length] + ("0",) * (length - len(row))


def remove_pair(pad: Pad, index: int) -> Pad:
    """Remove the pair at `index`. Raises ValueError if it is the only one."""
    old = pad.associator
    if len(old.inputs) == 1:
        raise ValueError("the table needs at least one pair")
    inputs = old.inputs[:index] + old.inputs[index + 1 :]
    targets = old.targets[:index] + old.targets[index + 1 :]
    return pad.but(associator=old.but(inputs=inputs, targets=targets))


def enter(pad: Pad, part: str, top: int, left: int, block: Sequence[Sequence[str]]) -> Pad:
    """Put a block of entries into the `part` named "inputs", "targets" or "probe".

    The block starts at the row `top` and the column `left`. The table grows to fit it.
    """
    if part == "probe":
        return _enter_probe(pad, left, [text.strip() for row in block for text in row])
    pairs, input_length, target_length = table_size(pad.associator)
    right = left + max(map(len, block))
    if part == "inputs":
        input_length = max(input_length, right)
    else:
        target_length = max(target_length, right)
    pad = resize_table(pad, max(pairs, top + len(block)), input_length, target_length)
    rows = list(getattr(pad.associator, part))
    for index, entries in enumerate(block, top):
        rows[index] = _spliced(rows[index], left, [text.strip() for text in entries])
    return changed(pad, f"associator.{part}", tuple(rows))


def _enter_probe(pad: Pad, left: int, entries: Sequence[str]) -> Pad:
    probe = pad.associator.probe
    if left + len(entries) > len(probe):
        raise ValueError(f"the probe has {len(probe)} values, so {len(entries)} do not fit here")
    return changed(pad, "associator.probe", _spliced(probe, left, entries))


def paste(pad: Pad, part: str, top: int, left: int, block: Sequence[Sequence[str]]) -> Pad:
    """Do as `enter` does, but skip a header, and fill both inputs and targets from whole pairs."""
    if len(block) > 1 and all(map(_is_heading, block[0])):
        block = block[1:]
    _, input_length, target_length = table_size(pad.associator)
    holds_whole_pairs = all(len(row) == input_length + target_length for row in block)
    if part == "inputs" and left == 0 and holds_whole_pairs:
        pad = enter(pad, "targets", top, 0, [row[input_length:] for row in block])
        block = [row[:input_length] for row in block]
    return enter(pad, part, top, left, block)


def _is_heading(text: str) -> bool:
    """A heading starts with a letter, and is not a number such as `sqrt(2)`."""
    return bool(re.match(r"[^\W\d]", text) and entry_problem(text))


def entry_problem(text: str) -> str:
    """Return why an entry is not a number, or "" if it is one."""
    try:
        parse_number(text)
    except ValueError as error:
        return str(error)
    return ""


def associator_of(settings: AssociatorSettings, progress: Progress = silent) -> Associator:
    """Learn the associator that the table describes. Raises ValueError for a bad entry."""
    inputs = _matrix_of(settings.inputs, "input")
    targets = _matrix_of(settings.targets, "target")
    spec = settings.rule
    # The pad keeps a value while its field is greyed out, but the associator would refuse it.
    unused = RULES[spec.rule].unused(spec.parameters)
    parameters = {name: value for name, value in spec.parameters.items() if name not in unused}
    return Associator(
        inputs,
        targets,
        spec.rule,
        settings.normalize,
        bias=settings.bias,
        progress=progress,
        **parameters,
    )


def numbers_of(row: Row, what: str) -> list[float]:
    """Read a row's entries as numbers. A ValueError names the bad entry, and the row as `what`."""
    try:
        return [parse_number(text) for text in row]
    except ValueError as error:
        place = next(place for place, text in enumerate(row, 1) if entry_problem(text))
        raise ValueError(f"{what}, entry {place}: {error}") from None


def _matrix_of(rows: Sequence[Row], noun: str) -> list[list[float]]:
    return [numbers_of(row, f"{noun} {number}") for number, row in enumerate(rows, 1)]


def _spliced(row: Row, start: int, values: Sequence[str]) -> Row:
    """Return `row` with `values` written over its entries from `start` on."""
    return *row[:start], *values, *row[start + len(values) :]
