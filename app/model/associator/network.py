"""Which cells of an associator its diagram shows, and what it calls them."""

import numpy as np

from hebbpad.app.model.associator.pairs import name_at
from hebbpad.core.base.arrays import Floats, Indices, spread_over
from hebbpad.core.base.grids import cell_words
from hebbpad.core.memory.associator import Associator
from hebbpad.core.pad.associator import AssociatorSettings, Layer

_MOST_CELLS = 30
# On each side, where both are long. More links than that would hide one another.
_MOST_ON_BOTH = 15


def drawn_cells(associator: Associator) -> tuple[Indices, Indices]:
    """Return the inputs and the outputs that are drawn."""
    inputs, targets = associator.given_inputs, associator.targets
    is_dense = min(inputs.shape[1], targets.shape[1]) > _MOST_ON_BOTH // 2
    most = _MOST_ON_BOTH if is_dense else _MOST_CELLS
    return _telling_cells(inputs, most), _telling_cells(targets, most)


def _telling_cells(vectors: Floats, most: int) -> Indices:
    """Of too many cells, take those that tell the pairs apart, and not a picture's background."""
    cells = np.arange(vectors.shape[1])
    if len(cells) <= most:
        return cells
    varying = np.flatnonzero(np.ptp(vectors[:_MOST_CELLS], axis=0))
    cells = varying if len(varying) >= most else cells
    return cells[spread_over(0, len(cells), most)]


def drawn_weights(associator: Associator, inputs: Indices, outputs: Indices) -> Floats:
    """Return the weights between these cells, with any bias as one more column."""
    block = associator.matrix.block(outputs, inputs)
    return np.column_stack([block, associator.bias[outputs]]) if associator.has_bias else block


def entry_name(settings: AssociatorSettings, layer: Layer, place: int) -> str:
    """Return the name of one input or output: the user's own, or else its place."""
    if grids := settings.grids(layer):
        return cell_words(place, grids.shape)
    # Not x₁, which in the working is the whole input of the first pair.
    side = "in" if layer == Layer.INPUTS else "out"
    own = name_at(getattr(settings.labels, layer), place)
    return own or f"{side} {place + 1}"
