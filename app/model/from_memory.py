"""A pad made from one of the library's memories, so that the window can show it."""

import numpy as np
from numpy.typing import ArrayLike

from hebbpad.app.model.cue_edits import cue_from_grid
from hebbpad.app.model.edits import load_set, toggle
from hebbpad.app.model.weight_edits import grid_for
from hebbpad.core.base.arrays import Cells, as_cells
from hebbpad.core.base.grids import PatternSet, Shape, check_shape, shape_text, to_grids
from hebbpad.core.memory.function_rule import FunctionName
from hebbpad.core.memory.memory import Memory
from hebbpad.core.memory.numbering import from_row_order, like_patterns_by_row
from hebbpad.core.memory.own_weights import OwnWeights
from hebbpad.core.memory.spec import MemorySpec, RecallSpec, own_mode
from hebbpad.core.pad.fields import Pad, empty_pad


def pad_of(memory: Memory, cue: ArrayLike | None = None) -> Pad:
    """Return a pad with the patterns, names and weights of `memory`, and with this `cue`.

    Vectors go row by row on the most nearly square grid, as numpy's `reshape` lays them. With no
    `cue` the first pattern is the cue. Raises ValueError for what a pad cannot hold.
    """
    if not isinstance(memory, Memory):
        raise ValueError(
            f"pass a Memory, such as Memory(patterns), and not a {type(memory).__name__}"
        )
    shape = memory.shape or grid_for(memory.size)
    check_shape(shape)
    pad = empty_pad(shape)
    if len(memory):
        grids = memory.patterns.astype(np.int16).reshape(-1, *shape)
        pad = load_set(pad, PatternSet(memory.names, grids))
    if memory.presented is not None and not memory.has_matrix:
        for index in range(memory.presented, len(memory)):
            pad = toggle(pad, index)
    pad = pad.but(memory=_spec_of(memory, shape), recall=RecallSpec(own_mode(memory.spec.rule)))
    return pad if cue is None else cue_from_grid(pad, _cue_grid(cue, memory, shape))


def _spec_of(memory: Memory, shape: Shape) -> MemorySpec:
    """The memory's spec, or its weights as the user's own if the window could not learn them."""
    spec = memory.spec
    is_function = isinstance(spec.rule, FunctionName)
    is_cut_short = memory.presented is not None and memory.has_matrix
    is_renumbered = memory.shape is None and memory.has_matrix
    # Given weights, random choices and the covered sides of `robust` go by the cells' numbers.
    goes_by_numbers = spec.own or spec.pruned or memory.rule.takes("seed")
    if not (is_function or is_cut_short or (is_renumbered and goes_by_numbers)):
        return spec
    if is_renumbered:
        own = OwnWeights.given(*from_row_order(memory.weights, memory.bias, shape))
    else:
        own = OwnWeights.given(memory.weights, memory.bias)
    return MemorySpec(own=own, ties=spec.ties, sequence=spec.sequence)


def _cue_grid(cue: ArrayLike, memory: Memory, shape: Shape) -> Cells:
    cells = as_cells(cue, "cue's cells")
    size = shape[0] * shape[1]
    if cells.shape in (shape, (1, *shape)):
        return cells.reshape(shape)
    if cells.shape in ((size,), (1, size)):
        if memory.shape is None:
            return cells.reshape(shape)
        if like_patterns_by_row(cells.reshape(1, size), memory.vectors, shape):
            raise ValueError(
                "the cue is nearer to a pattern if it was flattened row by row, as numpy does: "
                f"pass it as a grid of {shape_text(shape)}"
            )
        return to_grids(cells.ravel(), shape)
    raise ValueError(
        f"the cue must be one grid of {shape_text(shape)} or one vector of {size:,} cells, "
        f"not of shape {cells.shape}"
    )
