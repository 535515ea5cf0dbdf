"""Turns a pad's art into arrays and back. Art is a grid as one line of text, such as `#./.#`."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from hebbpad.core.base.arrays import Cells, Mask
from hebbpad.core.base.grids import Position, Shape, from_art, shape_text, to_art
from hebbpad.core.pad.cue import Cue, Occluded
from hebbpad.core.pad.fields import Pad


def grid_of(art: str, shape: Shape) -> Cells:
    """Return `art` as a grid of +1 for dark and −1 for white."""
    grid: Cells = from_art([art], shape)[0]
    return grid


def mask_of(art: str, shape: Shape) -> Mask:
    """Return the mask of the dark cells of `art`."""
    return grid_of(art, shape) > 0


def painted(art: str, shape: Shape, cells: Iterable[Position], dark: bool) -> str:
    """Return `art` with these cells made dark, or else white."""
    mask = mask_of(art, shape)
    for cell in cells:
        mask[cell] = dark
    return to_art(mask)


def cue_grid(clean_art: str, cue: Cue, shape: Shape) -> Cells:
    """Return the cue as the memory gets it: `clean_art` with its damage, and 0 where unknown."""
    clean, flipped, occluded = from_art([clean_art, cue.flipped, cue.occluded], shape)
    covered = -1 if cue.occluded_as == Occluded.WHITE else 0
    # `flipped` is +1 at a flip and −1 elsewhere.
    with_flips = -flipped * clean
    return np.where(occluded > 0, np.int16(covered), with_flips)


def visible_flips(cue: Cue, shape: Shape) -> Mask:
    """Return the flips that reach the memory: those that are not under the cover."""
    return mask_of(cue.flipped, shape) & ~mask_of(cue.occluded, shape)


@lru_cache(maxsize=4)
def count_visible_flips(cue: Cue, shape: Shape) -> int:
    """Return the number of the `visible_flips`. Several controls ask for it after each edit."""
    return int(visible_flips(cue, shape).sum())


def art_for(pad: Pad, grid: Cells) -> str:
    """Return a state from a result as art for this pad.

    Raises ValueError if the state was worked out before the grid's size changed.
    """
    if grid.shape != pad.shape:
        raise ValueError(
            f"that state is {shape_text(grid.shape)}, but the grid is now {shape_text(pad.shape)}"
        )
    return to_art(grid)
