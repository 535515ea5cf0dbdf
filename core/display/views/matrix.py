"""A weight matrix with what it takes to describe it in a file."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from hebbpad.core.base.arrays import Floats, Indices, as_finite
from hebbpad.core.base.grids import Shape
from hebbpad.core.memory.associator import Associator
from hebbpad.core.memory.memory import Memory
from hebbpad.core.rules.weights import Weights

# A picture of a larger matrix has so many of its rows and columns, evenly spaced.
MOST_WEIGHTS_DRAWN = 1024

Weighted = Memory | Associator | Floats


@dataclass(frozen=True, eq=False)
class Matrix:
    """Weights, ready to be written in any format."""

    factors: Weights
    title: str
    names: Sequence[str] = ()  # of the stored patterns
    grid: Shape | None = None  # if the rows and columns stand for the cells of one
    extras: dict[str, Any] = field(default_factory=dict)  # saved beside W in an archive
    bias: Floats | None = None

    def rows(self, rows: Indices | None = None) -> Floats:
        """Return these rows of W, or all, each followed by its bias if there is one."""
        block = self.factors.block(rows)
        if self.bias is None:
            return block
        bias = self.bias if rows is None else self.bias[rows]
        return np.column_stack([block, bias])


def describe(source: Weighted, names: Sequence[str] = ()) -> Matrix:
    """Return the weights of a memory, an associator or a plain matrix, with their description.

    `names` has one for each of a memory's patterns, or none.
    """
    names = [str(name) for name in names]
    if isinstance(source, Memory):
        return _of_memory(source, names)
    matrix = _of_associator(source) if isinstance(source, Associator) else _of_array(source)
    if names:
        raise ValueError("only a memory has stored patterns, so “names” does not apply")
    return matrix


def _of_array(source: object) -> Matrix:
    advice = "pass a Memory, an Associator, or a matrix of numbers such as run.weights"
    if isinstance(source, tuple) and source and np.ndim(source[0]) == 2:
        raise ValueError(f"{advice}: a bias goes in the matrix's last column")
    if not isinstance(source, np.ndarray | list | tuple):
        raise ValueError(f"{advice}, and not a {type(source).__name__}")
    values = np.atleast_2d(as_finite(source, "weights"))
    if values.ndim > 2 or not values.size:
        raise ValueError(f"{advice}, and not an array of shape {values.shape}")
    return Matrix(Weights(values.T.astype(np.float64)), "Weights")


def _of_associator(associator: Associator) -> Matrix:
    extras = {
        "rule": associator.rule.name,
        **associator.parameters,
        "inputs": associator.inputs,
        "targets": associator.targets,
        "normalize": associator.normalize,
    }
    bias = associator.bias if associator.has_bias else None
    if bias is not None:
        extras["bias"] = bias
    for name, side in (("input", associator.input_side), ("target", associator.target_side)):
        if side.grid:
            extras |= {f"{name}_grid": np.array(side.grid, np.float64), "order": "column"}
    title = f"Weights: {associator.rule.title}"
    return Matrix(associator.matrix, title, extras=extras, bias=bias)


def _of_memory(memory: Memory, names: list[str]) -> Matrix:
    if names and len(names) != len(memory):
        raise ValueError(
            f"pass a name for each of the {len(memory):,} patterns, not {len(names):,}"
        )
    memory.check_converged()
    return replace(matrix_of(memory), names=names, extras=_archive_extras(memory, names))


def matrix_of(memory: Memory) -> Matrix:
    """Return a memory's weights with what a picture of them needs, even if they have diverged."""
    spec = memory.spec
    title = "Weights: your own" if spec.own else f"Weights: {memory.rule.title}"
    if spec.pruned:
        title += f", {100 * spec.pruned:.3g} % pruned"
    return Matrix(memory.matrix, title, grid=memory.shape, bias=memory.network.bias)


def _archive_extras(memory: Memory, names: list[str]) -> dict[str, Any]:
    """All that it takes to build the memory again, and to read its patterns back."""
    spec = memory.spec
    extras: dict[str, Any] = {"rule": "own"}
    if not spec.own:
        extras = {"rule": str(memory.rule.name), **memory.parameters}
    # A rule's switch of this name gives way to the bias itself.
    extras.pop("bias", None)
    if memory.network.bias is not None:
        extras["bias"] = memory.network.bias
    numbered = [f"P{number}" for number in range(1, len(memory) + 1)]
    extras |= {
        "patterns": memory.vectors.astype(np.float64),
        "names": np.array(names or numbered, np.str_),
        "order": "column",
        "zero_diagonal": spec.zero_diagonal,
        "divide_by_n": spec.divide_by_n,
        "ties": spec.ties,
    }
    if spec.sequence:
        extras["sequence"] = spec.sequence
    if spec.pruned:
        extras["pruned"] = spec.pruned
    if memory.shape:
        extras["grid"] = np.array(memory.shape, np.float64)
    return extras
