"""Edits of the sides of the pairs that are painted. Each takes a pad and returns a new one."""

import math
from collections.abc import Iterable

import numpy as np

from hebbpad.app.model.art import painted
from hebbpad.app.model.associator.pairs import vectors_of
from hebbpad.app.model.edits import changed
from hebbpad.core.base.arrays import Cells, from_dark
from hebbpad.core.base.grids import (
    Position,
    Shape,
    check_shape,
    fit_grids,
    from_art,
    squarest_shape,
    to_art,
    to_grids,
)
from hebbpad.core.pad.associator import (
    AssociatorSettings,
    Grids,
    Labels,
    Layer,
    Row,
    check_table_size,
    table_size,
)
from hebbpad.core.pad.fields import Pad
from hebbpad.core.pad.patterns import stored_set

_MOST_TYPED_CLASSES = 12


def with_grids(settings: AssociatorSettings, layer: Layer, grids: Cells) -> AssociatorSettings:
    """Return the settings with `grids` (P, rows, cols) as one side, in place of what it was."""
    side = Grids((grids.shape[1], grids.shape[2]), tuple(map(to_art, grids)))
    fields = {layer.grids_field: side, str(layer): (), layer.probe_field: ()}
    # An output is a picture only once its signs are taken.
    return settings.but(**fields, hardlims=settings.hardlims or layer == Layer.TARGETS)


def paint(pad: Pad, layer: Layer, cells: Iterable[Position], dark: bool) -> Pad:
    """Make these cells of one side of the chosen pair dark, or else white."""
    grids = pad.associator.grids(layer)
    assert grids
    arts = list(grids.patterns)
    arts[pad.associator.pair] = painted(arts[pad.associator.pair], grids.shape, cells, dark)
    return changed(pad, f"associator.{layer.grids_field}.patterns", tuple(arts))


def resize_grids(pad: Pad, layer: Layer, shape: Shape) -> Pad:
    """Stretch one side's grids to `shape`. Its probe loses its damage."""
    check_shape(shape)
    grids = pad.associator.grids(layer)
    assert grids
    resized = fit_grids(from_art(grids.patterns, grids.shape), shape)
    side = Grids(shape, tuple(map(to_art, resized)))
    return changed(pad, f"associator.{layer.grids_field}", side)


def set_painted(pad: Pad, layer: Layer, is_painted: bool) -> Pad:
    """Turn one side's typed numbers into grids, or its grids into numbers."""
    settings = pad.associator
    if is_painted == bool(settings.grids(layer)):
        return pad
    return pad.but(associator=(_as_grids if is_painted else _as_numbers)(settings, layer))


def _as_grids(settings: AssociatorSettings, layer: Layer) -> AssociatorSettings:
    """White cells fill a grid that has more cells than there are numbers."""
    vectors = vectors_of(settings, layer)
    if (others := np.argwhere(np.abs(vectors) != 1)).size:
        pair, entry = others[0]
        raise ValueError(
            f"a cell of a grid is +1 or −1, but entry {entry + 1} of {layer.noun} {pair + 1} is "
            f"{settings.rows(layer)[pair][entry]}. To start again, choose Examples > Blank grids"
        )
    length = vectors.shape[1]
    shape = settings.former_shapes[layer.place]
    if not shape or math.prod(shape) != length:
        shape = squarest_shape(length) or _shape_for(length)
    check_shape(shape)
    settings = _with_former_shape(settings, layer, None)
    dark = np.pad(vectors > 0, ((0, 0), (0, math.prod(shape) - length)))
    return with_grids(settings, layer, to_grids(from_dark(dark), shape))


def _shape_for(cells: int) -> Shape:
    """Return a nearly square grid with at least so many cells."""
    cols = max(math.ceil(math.sqrt(cells)), 2)
    return math.ceil(cells / cols), cols


def _as_numbers(settings: AssociatorSettings, layer: Layer) -> AssociatorSettings:
    count, *lengths = table_size(settings)
    lengths[layer.place] = settings.length(layer)
    check_table_size(count, *lengths)
    rows = _typed(vectors_of(settings, layer).tolist())
    probe = rows[settings.pair] if layer == Layer.INPUTS else ()
    grids = settings.grids(layer)
    assert grids
    settings = _with_former_shape(settings, layer, grids.shape)
    return settings.but(**{layer.grids_field: None, str(layer): rows, layer.probe_field: probe})


def _with_former_shape(
    settings: AssociatorSettings, layer: Layer, shape: Shape | None
) -> AssociatorSettings:
    inputs, targets = settings.former_shapes
    shapes = (shape, targets) if layer == Layer.INPUTS else (inputs, shape)
    return settings.but(former_shapes=shapes)


def _typed(vectors: list[list[float]]) -> tuple[Row, ...]:
    return tuple(tuple("1" if value > 0 else "-1" for value in row) for row in vectors)


def take_patterns(pad: Pad) -> Pad:
    """Make the Memory page's stored patterns the inputs.

    The targets stay if there is one for each. Otherwise each pattern gets an output of its own.
    """
    stored = stored_set(pad)
    count = len(stored)
    if not count:
        raise ValueError("the Memory page has no stored pattern to take")
    old = pad.associator
    settings = with_grids(old, Layer.INPUTS, stored.grids).but(pair=0, target_probe=())
    # Grids are all equally long.
    settings = settings.but(normalize=False)
    labels = Labels(stored.names, targets=old.labels.targets)
    if count != old.count() and count <= _MOST_TYPED_CLASSES:
        own_outputs = _typed(np.eye(count).tolist())
        settings = settings.but(targets=own_outputs, target_grids=None, hardlims=True)
        labels = labels.but(targets=stored.names)
    elif count != old.count():
        shape = _shape_for(count)
        own_cells = from_dark(np.eye(count, math.prod(shape), dtype=np.bool_))
        settings = with_grids(settings, Layer.TARGETS, own_cells.reshape(count, *shape))
    return pad.but(associator=settings.but(labels=labels))
