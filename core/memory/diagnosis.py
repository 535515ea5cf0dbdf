"""Why a memory does what it does: the sums behind a cell, a weight and an unstable pattern."""

import numpy as np
from numpy.typing import ArrayLike

from hebbpad.core.base.arrays import Cells, Floats, as_numbers
from hebbpad.core.base.grids import fit_grids, to_vectors
from hebbpad.core.memory.memory import Memory
from hebbpad.core.memory.network import CellSum
from hebbpad.core.memory.spec import Mode
from hebbpad.core.rules.weights import Weights


def explain_cell(memory: Memory, state: ArrayLike, cell: int) -> CellSum:
    """Return the sum that is the net input of `cell` in a flat `state`, where 0 is unknown.

    >>> from hebbpad import Memory
    >>> memory = Memory([[1, 1, -1], [1, -1, -1]])
    >>> explain_cell(memory, [1, 1, -1], cell=1).terms.tolist()
    [3.0, -1.0]
    """
    return memory.network.explain(as_numbers(state, "state"), cell)


def weight_terms(memory: Memory, row: int, col: int) -> Floats | None:
    """Return what each presented pattern adds to one weight, or None if W is no such sum."""
    strengths = memory.strengths
    if strengths is None:
        return None
    presented = len(strengths)
    return strengths * memory.targets[:presented, row] * memory.vectors[:presented, col]


def overlap_matrix(memory: Memory) -> Weights:
    """Return XᵀX in factors. Entry (p, q) is the inner product of stored patterns p and q."""
    return Weights(memory.vectors.T, memory.vectors.T, exact=True)


def outer_product(target: Cells, grid: Cells, side: int = 8) -> Cells:
    """Return t xᵀ of two grids, shrunk first to at most `side` cells each way."""
    rows, cols = grid.shape
    small = fit_grids(np.array([target, grid]), (min(rows, side), min(cols, side)))
    return np.outer(*to_vectors(small))


def largest_terms(terms: Floats, most: int, keep: int | None = None) -> tuple[list[int], float]:
    """Return the indices of the `most` largest terms, `keep` among them, and the rest's sum."""
    sizes = np.where(np.arange(len(terms)) == keep, np.inf, np.abs(terms))
    order = np.argsort(-sizes, kind="stable")
    return sorted(order[:most].tolist()), float(terms[order[most:]].sum())


def repeats(vectors: Floats) -> dict[int, tuple[int, int]]:
    """Find the patterns (P, N) that repeat an earlier one, or its inverse.

    Each one's index maps to the earlier one's, and to the sign +1, or −1 if it is inverted.
    """
    first_with: dict[bytes, int] = {}
    found = {}
    # Compared with its own first cell, a pattern looks the same as its inverse.
    keys = np.packbits(vectors == vectors[:, :1], axis=1)
    for index, key in enumerate(keys):
        first = first_with.setdefault(key.tobytes(), index)
        if first != index:
            found[index] = first, int(vectors[first, 0] * vectors[index, 0])
    return found


def interference(memory: Memory, pattern: int, most: int = 2) -> tuple[int, dict[int, int]]:
    """Return how many cells of a stored `pattern` one step gets wrong, and who is to blame.

    The second value maps up to `most` other patterns to their overlaps with it, the worst first.

    >>> from hebbpad import Memory, builtin_set
    >>> interference(Memory(builtin_set("digits")), pattern=3)
    (2, {8: 20, 6: 16})
    """
    vector = memory.vectors[pattern]
    target = memory.targets[pattern]
    wrong = memory.recall(vector, Mode.STEP).states != target
    overlaps = memory.vectors @ vector
    # How hard each pattern pushes the wrong cells away from their targets.
    harm = -overlaps * (memory.targets[:, wrong] @ target[wrong]).astype(np.float64)
    strengths = memory.strengths
    if strengths is not None:
        harm = harm[: len(strengths)] * strengths
    worst = [int(index) for index in np.argsort(-harm, kind="stable")[:most] if harm[index] > 0]
    return int(wrong.sum()), {index: int(overlaps[index]) for index in worst}
