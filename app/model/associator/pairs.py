"""The Associator page's pairs: their edits, and the associator that they describe."""

import re
from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from hebbpad.app.model.edits import changed
from hebbpad.core.base.arrays import Floats
from hebbpad.core.base.grids import clean_name, from_art, to_vectors
from hebbpad.core.base.numbers import parse_number
from hebbpad.core.base.progress import Progress, silent
from hebbpad.core.display.text.sentences import quoted
from hebbpad.core.memory.associator import Associator
from hebbpad.core.pad.associator import AssociatorSettings, Layer, Row, check_table_size, table_size
from hebbpad.core.pad.fields import Pad, blank
from hebbpad.core.rules import RULES

_Item = TypeVar("_Item")

PROBES = {layer.probe_field: layer for layer in Layer}


def pair_name(settings: AssociatorSettings, pair: int) -> str:
    """Return a pair's name, which is empty if it has none."""
    return name_at(settings.labels.pairs, pair)


def pair_words(settings: AssociatorSettings, pair: int) -> str:
    """Return a pair as a sentence has it: its name in quotes, or else its number."""
    name = pair_name(settings, pair)
    return quoted(name) if name else f"pair {pair + 1}"


def name_at(names: Row, place: int) -> str:
    """Return one of the `Labels`, or nothing if it is missing."""
    return clean_name(names[place]) if place < len(names) else ""


def rename_pair(pad: Pad, name: str) -> Pad:
    """Give the chosen pair this name."""
    names = pad.associator.labels.pairs
    pair = pad.associator.pair
    names += ("",) * (pair - len(names))
    return changed(pad, "associator.labels.pairs", _spliced(names, pair, [name]))


def resize_table(pad: Pad, pairs: int, inputs: int, targets: int) -> Pad:
    """Keep this many pairs, whose typed sides have these lengths.

    New entries are 0, and new grids are white.
    """
    check_table_size(pairs, inputs, targets)
    old = pad.associator
    labels = old.labels.but(pairs=old.labels.pairs[:pairs])
    fields: dict[str, object] = {"pair": min(old.pair, pairs - 1), "labels": labels}
    for layer, length in zip(Layer, (inputs, targets), strict=True):
        if grids := old.grids(layer):
            added = (blank(grids.shape),) * (pairs - len(grids.patterns))
            fields[layer.grids_field] = grids.but(patterns=grids.patterns[:pairs] + added)
        else:
            fields[str(layer)] = _fitted_rows(old.rows(layer), pairs, length)
            if probe := getattr(old, layer.probe_field):
                fields[layer.probe_field] = _fitted_row(probe, length)
    return pad.but(associator=old.but(**fields))


def add_pair(pad: Pad) -> Pad:
    """Add a blank pair, and choose it. Its typed entries are 0, or −1 where 0 would be refused."""
    count, *lengths = table_size(pad.associator)
    settings = resize_table(pad, count + 1, *lengths).associator
    for layer in Layer:
        needs_signs = settings.both_ways or (settings.normalize and layer == Layer.INPUTS)
        if needs_signs and not settings.grids(layer):
            rows = *settings.rows(layer)[:-1], ("-1",) * settings.length(layer)
            settings = settings.but(**{str(layer): rows})
    return pad.but(associator=settings.but(pair=count))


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
    if old.count() == 1:
        raise ValueError("the associator needs at least one pair")
    labels = old.labels.but(pairs=_without(old.labels.pairs, index))
    chosen = old.pair - 1 if index < old.pair else min(old.pair, old.count() - 2)
    fields: dict[str, object] = {"pair": chosen, "labels": labels}
    for layer in Layer:
        if grids := old.grids(layer):
            fields[layer.grids_field] = grids.but(patterns=_without(grids.patterns, index))
        else:
            fields[str(layer)] = _without(old.rows(layer), index)
    return pad.but(associator=old.but(**fields))


def _without(items: tuple[_Item, ...], index: int) -> tuple[_Item, ...]:
    return items[:index] + items[index + 1 :]


def enter(pad: Pad, part: str, top: int, left: int, block: Sequence[Sequence[str]]) -> Pad:
    """Put a block of entries into the `part` named "inputs", "targets" or one of `PROBES`.

    The block starts at the row `top` and the column `left`. The table grows to fit it.
    """
    if part in PROBES:
        return _enter_probe(
            pad, PROBES[part], left, [text.strip() for row in block for text in row]
        )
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


def _enter_probe(pad: Pad, layer: Layer, left: int, entries: Sequence[str]) -> Pad:
    probe = pad.associator.typed_probe(layer)
    if left + len(entries) > len(probe):
        raise ValueError(f"the probe has {len(probe)} values, so {len(entries)} do not fit here")
    return changed(pad, f"associator.{layer.probe_field}", _spliced(probe, left, entries))


def paste(pad: Pad, part: str, top: int, left: int, block: Sequence[Sequence[str]]) -> Pad:
    """Do as `enter` does, but skip a header, and fill both inputs and targets from whole pairs."""
    if len(block) > 1 and all(map(_is_heading, block[0])):
        block = block[1:]
    _, input_length, target_length = table_size(pad.associator)
    holds_whole_pairs = all(len(row) == input_length + target_length for row in block)
    if part == "inputs" and left == 0 and target_length and holds_whole_pairs:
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
    inputs, targets = (
        from_art(grids.patterns, grids.shape)
        if (grids := settings.grids(layer))
        else vectors_of(settings, layer)
        for layer in Layer
    )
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


def vectors_of(settings: AssociatorSettings, layer: Layer) -> Floats:
    """Return one side of the pairs, (P, length). Raises ValueError for a bad entry."""
    if grids := settings.grids(layer):
        return to_vectors(from_art(grids.patterns, grids.shape)).astype(np.float64)
    rows = enumerate(settings.rows(layer), 1)
    return np.array([numbers_of(row, f"{layer.noun} {number}") for number, row in rows])


def _spliced(row: Row, start: int, values: Sequence[str]) -> Row:
    """Return `row` with `values` written over its entries from `start` on."""
    return *row[:start], *values, *row[start + len(values) :]
