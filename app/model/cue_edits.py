"""Edits of a pad's cue. Each takes a pad and returns a new one."""

from collections.abc import Iterable
from typing import Protocol, Self, TypeVar

import numpy as np

from hebbpad.app.model.art import art_for, count_visible_flips, mask_of, painted
from hebbpad.core.base.arrays import Cells, Indices, Mask, as_count
from hebbpad.core.base.corruption import Side, cells_in_share, occlusion_mask
from hebbpad.core.base.grids import DARK, Position, Shape, cell_index, to_art, to_grids, to_vectors
from hebbpad.core.base.streams import Stream
from hebbpad.core.pad.cue import Cue
from hebbpad.core.pad.fields import Pad, blank


class Cued(Protocol):
    """Whatever has a cue to damage: a pad, or one painted side of its associator."""

    @property
    def cue(self) -> Cue: ...
    @property
    def clean_cue(self) -> str: ...
    @property
    def shape(self) -> Shape: ...
    @property
    def size(self) -> int: ...
    @property
    def seed(self) -> int: ...
    def but(self, **changes: object) -> Self: ...


_Cued = TypeVar("_Cued", bound=Cued)


def flip_count(pad: Pad) -> int:
    """Return the number of the cue's cells that are flipped."""
    return pad.cue.flipped.count(DARK)


def visible_count(pad: Cued) -> int:
    """Return the number of the cue's cells that are not covered."""
    return pad.size - pad.cue.occluded.count(DARK)


def visible_flip_count(pad: Cued) -> int:
    """Return the number of flips that reach the memory."""
    return count_visible_flips(pad.cue, pad.shape)


def cue_from_pattern(pad: Pad, index: int) -> Pad:
    """Make the stored pattern at `index` the cue.

    The damage stays, so that the same test can be tried on one pattern after another.
    """
    return _with_cue(pad, source=index, cells=blank(pad.shape))


def cue_from_drawing(pad: Pad) -> Pad:
    """Make what the drawing grid shows the cue, with no damage."""
    if pad.editing is not None:
        return cue_from_pattern(restore_cue(pad), pad.editing)
    return _with_cue(restore_cue(pad), source=None, cells=pad.drawing)


def cue_from_grid(pad: Pad, grid: Cells) -> Pad:
    """Make `grid` the cue, with no damage."""
    return _with_cue(restore_cue(pad), source=None, cells=art_for(pad, grid))


def restore_cue(pad: _Cued) -> _Cued:
    """Remove all the cue's damage."""
    white = blank(pad.shape)
    return _with_cue(pad, flipped=white, occluded=white, flipped_by_hand=(), occluded_by_hand=())


def flip_cells(pad: _Cued, cells: Iterable[Position], flipped: bool) -> _Cued:
    """Flip these cells, or mend them. They are also uncovered, or a flip could not be seen."""
    cells = list(cells)
    flips = painted(pad.cue.flipped, pad.shape, cells, flipped)
    by_hand = _brushed(pad.cue.flipped_by_hand, cells, flipped, pad.shape)
    return occlude_cells(_with_cue(pad, flipped=flips, flipped_by_hand=by_hand), cells, False)


def occlude_cells(pad: _Cued, cells: Iterable[Position], occluded: bool) -> _Cued:
    """Cover these cells of the cue, or uncover them."""
    cells = list(cells)
    cover = painted(pad.cue.occluded, pad.shape, cells, occluded)
    by_hand = _brushed(pad.cue.occluded_by_hand, cells, occluded, pad.shape)
    return _with_cue(pad, occluded=cover, occluded_by_hand=by_hand)


def _brushed(
    by_hand: tuple[int, ...], cells: list[Position], damages: bool, shape: Shape
) -> tuple[int, ...]:
    """The indices `by_hand` after a stroke over `cells`, which `damages` or mends them."""
    stroke = {cell_index(*cell, shape) for cell in cells}
    return tuple(sorted(set(by_hand) | stroke if damages else set(by_hand) - stroke))


def flip_mask(pad: Pad, mask: Mask) -> Pad:
    """Make the flips in `mask` the cue's only damage."""
    return _with_cue(restore_cue(pad), flipped=to_art(mask))


def flip_randomly(pad: Pad, flips: int) -> Pad:
    """Make exactly this many random flips the cue's only damage."""
    return set_noise(restore_cue(pad), flips)


def set_noise(pad: _Cued, flips: int) -> _Cued:
    """Flip or mend random cells until so many flips can be seen, beside the cover.

    The cover and a brush's flips stay. Random flips under the cover go.
    """
    as_count(flips, "the number of flips", 0, visible_count(pad))
    # One number that differs for every pair of a seed and a roll.
    draws = Stream((pad.seed << 64) + pad.cue.roll).uniform((1, pad.size))[0]
    is_covered = to_vectors(mask_of(pad.cue.occluded, pad.shape))
    order = np.argsort(draws, kind="stable")
    visible_order = order[~is_covered[order]]
    flipped = to_vectors(mask_of(pad.cue.flipped, pad.shape))
    by_hand = flipped & _mask_at(pad.cue.flipped_by_hand, pad.size)
    flipped = _marked_up_to(flips, visible_order, flipped, by_hand) | (by_hand & is_covered)
    return _with_cue(
        pad,
        flipped=to_art(to_grids(flipped, pad.shape)),
        flipped_by_hand=_indices_of(flipped & by_hand),
    )


def covered_per_cent(pad: Cued) -> int:
    """Return the share of the cue's cells that are covered, in whole per cent."""
    return round(100 * pad.cue.occluded.count(DARK) / pad.size)


def set_cover(pad: _Cued, per_cent: int, side: Side = Side.BOTTOM) -> _Cued:
    """Cover or uncover cells from `side` until this share is covered.

    The flips and a brush's cover stay.
    """
    count = cells_in_share(per_cent / 100, pad.size)
    order = _line_order(pad.shape, side)
    covered = to_vectors(mask_of(pad.cue.occluded, pad.shape))
    by_hand = _mask_at(pad.cue.occluded_by_hand, pad.size)
    covered = _marked_up_to(count, order, covered, by_hand)
    return _with_cue(
        pad,
        occluded=to_art(to_grids(covered, pad.shape)),
        occluded_by_hand=_indices_of(covered & by_hand),
    )


def cover_side(pad: Pad) -> Side | None:
    """Return the side that the cue is covered from, or None if no one side describes its cover."""
    covered = mask_of(pad.cue.occluded, pad.shape)
    share = float(covered.mean())
    sides = [side for side in Side if (covered == occlusion_mask(pad.shape, share, side)).all()]
    return sides[0] if 0 < len(sides) < len(Side) else None


def move_cover(pad: Pad, side: Side) -> Pad:
    """Cover as much of the cue as now, but from `side`."""
    share = pad.cue.occluded.count(DARK) / pad.size
    cover = to_art(occlusion_mask(pad.shape, share, side))
    return _with_cue(pad, occluded=cover, occluded_by_hand=())


def _line_order(shape: Shape, side: Side) -> Indices:
    """The cells' indices, in the order in which `occlusion_mask` covers them."""
    indices = to_grids(np.arange(shape[0] * shape[1]), shape)
    order = indices.ravel() if side in (Side.BOTTOM, Side.TOP) else to_vectors(indices)
    return np.asarray(order[::-1] if side in (Side.BOTTOM, Side.RIGHT) else order)


def _marked_up_to(count: int, order: Indices, marked: Mask, by_hand: Mask) -> Mask:
    """Choose `count` of the cells in `order`.

    Those marked `by_hand` come first, then the others that are `marked`, and then the rest.
    """
    rank = np.select([marked & by_hand, marked], [0, 1], default=2)
    ranked = order[np.argsort(rank[order], kind="stable")]
    return _mask_at(ranked[:count], len(marked))


def _mask_at(indices: Indices | tuple[int, ...], size: int) -> Mask:
    return np.isin(np.arange(size), indices)


def _indices_of(mask: Mask) -> tuple[int, ...]:
    return tuple(np.flatnonzero(mask).tolist())


def reroll(pad: Pad, flips: int | None = None) -> Pad:
    """Flip as many other cells as are flipped now; or else make so many `flips` the only damage."""
    roll = (pad.cue.roll + 1) % 2**32
    rolled = _with_cue(pad, roll=roll, flipped=blank(pad.shape), flipped_by_hand=())
    if flips is None:
        return set_noise(rolled, visible_flip_count(pad))
    return flip_randomly(rolled, min(flips, pad.size))


def occlude_share(pad: _Cued, share: float, side: Side = Side.BOTTOM) -> _Cued:
    """Make a cover over `share` of the cells, from `side`, the cue's only damage."""
    return _with_cue(restore_cue(pad), occluded=to_art(occlusion_mask(pad.shape, share, side)))


def damage_like(pad: Pad, other: Pad) -> Pad:
    """Damage the cue as that of `other`, a pad on another grid, is damaged.

    It gets as many flips, unless they would be over half of its cells, and the same share covered
    from the same side. A cover that was painted by hand has no counterpart, and is left out.
    """
    flips = flip_count(other)
    pad = flip_randomly(pad, flips if 2 * flips <= pad.size else 0)
    covered = mask_of(other.cue.occluded, other.shape)
    share = float(covered.mean())
    for side in Side:
        if np.array_equal(covered, occlusion_mask(other.shape, share, side)):
            return _with_cue(pad, occluded=to_art(occlusion_mask(pad.shape, share, side)))
    return pad


def _with_cue(pad: _Cued, **fields: object) -> _Cued:
    return pad.but(cue=pad.cue.but(**fields))
