"""Ways to damage a pattern before recall: flipped cells and occluded ones."""

import math

import numpy as np
from numpy.typing import ArrayLike

from hebbpad.core.base.arrays import Mask, as_cells, as_count, as_mask, as_numbers
from hebbpad.core.base.choices import Option, check_choice
from hebbpad.core.base.coding import CodedCells, coding_of
from hebbpad.core.base.grids import Shape, to_grids
from hebbpad.core.base.streams import GivenSeed, Stream, as_seed


class Side(Option):
    """The side of a grid from which it is covered."""

    BOTTOM = "bottom"
    TOP = "top"
    LEFT = "left"
    RIGHT = "right"


def random_masks(count: int, cells: int, marked: int, stream: Stream) -> Mask:
    """Return (count, cells), with exactly `marked` cells set in each row, chosen at random.

    From one state of the `stream`, a larger `marked` keeps the cells of a smaller one.
    """
    masks = np.zeros((count, cells), np.bool_)
    if marked:
        draws = stream.uniform((count, cells))
        lowest = np.argpartition(draws, marked - 1, axis=1)[:, :marked]
        np.put_along_axis(masks, lowest, True, axis=1)
    return masks


def flip_masks(count: int, shape: Shape, flips: int, seed: int) -> Mask:
    """Return masks (count, rows, cols), each grid with exactly `flips` random cells set."""
    cells = shape[0] * shape[1]
    flips = as_count(flips, "the number of flips", 0, cells)
    stream = Stream(as_count(seed, "the seed"))
    return to_grids(random_masks(count, cells, flips, stream), shape)


def flip(
    patterns: ArrayLike, flips: int, seed: GivenSeed = None, each: str | None = None
) -> CodedCells:
    """Return a copy with exactly `flips` random cells of each pattern inverted.

    patterns: (N,) or (P, rows, cols), of ±1, 0/1 or booleans. The copy has the same coding.
    seed: a whole number or a numpy `Generator`. Left out, each call flips other cells.
    each: a 2-D array may be one `grid` or have a pattern in each `row`, so this must say which.

    >>> flip([1, 1, 0, 0], 1, seed=0).tolist()
    [1, 1, 0, 1]
    """
    given = as_numbers(patterns, "patterns")
    cells = as_cells(given, "patterns")
    if cells.ndim not in (1, 2, 3):
        raise ValueError(f"patterns must have 1, 2 or 3 dimensions, not shape {cells.shape}")
    if cells.ndim == 2 and each not in ("grid", "row"):
        raise ValueError(
            'a 2-D array may be one grid or many patterns: pass each="grid" or each="row"'
        )
    if each is not None:
        check_choice(each, ("grid", "row"), "kind of pattern")
    if (cells.ndim, each) in ((1, "grid"), (3, "row")):
        raise ValueError(f'each="{each}" does not fit patterns of shape {cells.shape}')
    is_grid = cells.ndim == 3 or each == "grid"
    rows = cells.shape[-2] if is_grid else 1
    cols = cells.shape[-1]
    count = len(cells.reshape(-1, rows, cols))
    masks = flip_masks(count, (rows, cols), flips, as_seed(seed))
    flipped = np.where(masks.reshape(cells.shape), -cells, cells)
    return coding_of(given).written(flipped)


def cells_in_share(share: float, cells: int) -> int:
    """Return the whole number of cells nearest to `share` of them."""
    if not 0 <= share <= 1:
        raise ValueError(f"the occluded share must be from 0 to 100 %, not {100 * share:g} %")
    return math.floor(share * cells + 0.5)


def occlusion_mask(shape: Shape, share: float, side: str = Side.BOTTOM) -> Mask:
    """Return a mask of `shape` that covers a `share` (0 to 1) of it, line by line from `side`.

    >>> occlusion_mask((2, 3), 0.5, side="bottom").tolist()
    [[False, False, False], [True, True, True]]
    """
    side = Side(side)
    cells = shape[0] * shape[1]
    covered = np.arange(cells) < cells_in_share(share, cells)
    if side in (Side.BOTTOM, Side.RIGHT):
        covered = covered[::-1]
    row_by_row = side in (Side.BOTTOM, Side.TOP)
    return covered.reshape(shape) if row_by_row else to_grids(covered, shape)


def occlude(patterns: ArrayLike, mask: ArrayLike) -> CodedCells:
    """Return a copy of the `patterns`, in their coding, that is white under the boolean `mask`.

    To treat them as unknown instead, pass the mask to `Memory.recall` as `hidden`.

    >>> occlude([1, 1, -1, 1], [False, False, True, True]).tolist()
    [1, 1, -1, -1]
    """
    given = as_numbers(patterns, "patterns")
    cells = as_cells(given, "patterns")
    cells[as_mask(mask, cells.shape, "occlusion mask")] = -1
    return coding_of(given).written(cells)
