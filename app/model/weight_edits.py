"""Edits of the weights themselves."""

from hebbpad.app.model.edits import choose_rule, remove_all, resize
from hebbpad.core.base.grids import MAX_SIDE, Shape, squarest_shape
from hebbpad.core.base.numbers import counted
from hebbpad.core.memory.own_weights import Entry, OwnWeights, Symmetrise
from hebbpad.core.pad.fields import Pad


def use_weights(pad: Pad, own: OwnWeights) -> Pad:
    """Return the pad with the weights `own` in place of the rule's.

    Weights for another number of cells take the pad to an empty grid that fits them.
    """
    if own.matrix and own.size != pad.size:
        pad = resize(remove_all(pad), grid_for(own.size))
    if not pad.memory.has_matrix:
        pad = choose_rule(pad, "hebb")
    # They are to be used just as they are.
    return pad.but(memory=pad.memory.but(own=own, zero_diagonal=False, divide_by_n=False, pruned=0))


def grid_for(size: int) -> Shape:
    """Return the most nearly square grid of `size` cells: upright, unless it is a single line."""
    shape = squarest_shape(size)
    if shape is None:
        raise ValueError(f"no grid from 1x2 to {MAX_SIDE}x{MAX_SIDE} has {counted(size, 'cell')}")
    return shape


def randomise(pad: Pad) -> Pad:
    """Return the pad with random weights, which are other ones each time."""
    last = pad.memory.own.random if pad.memory.own else None
    return use_weights(pad, OwnWeights(random=pad.seed if last is None else last + 1))


def change_weights(pad: Pad, change: Entry | Symmetrise) -> Pad:
    """Return the pad with one more edit of its weights."""
    own = pad.memory.own or OwnWeights()
    edited = pad.memory.but(own=own.but(changes=(*own.changes, change)))
    edited.refuse_ineffective(["own"])
    return pad.but(memory=edited)


def back_to_rule(pad: Pad) -> Pad:
    """Return the pad with the rule's own weights, unedited and unpruned."""
    return pad.but(memory=pad.memory.but(own=None, pruned=0))
