"""What a rule is given, and what it gives back."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hebbpad.core.base.arrays import Floats, Indices
from hebbpad.core.base.frozen import FrozenArrays
from hebbpad.core.base.grids import Shape
from hebbpad.core.base.progress import Progress
from hebbpad.core.rules.weights import Weights

# Weights are stopped here, far enough below overflow for their squares and sums to be finite.
CEILING = 1e100


@dataclass(frozen=True, eq=False)
class Training:
    """Pairs to present in order, round after round, until `presentations` have been made.

    inputs: (P, N), with P at least 1. targets: (P, M); the same array in a memory.
    bipolar: every value is ±1, in float32. Otherwise both are float64.
    shape: the grid that the vectors were read from, if any.
    zero_diagonal: the diagonal will be removed afterwards, which a rule may allow for.
    """

    inputs: Floats
    targets: Floats
    presentations: int
    bipolar: bool
    shape: Shape | None
    zero_diagonal: bool
    progress: Progress

    def gram(self) -> Floats:
        """Return the inputs' dot products, (P, P), in float64."""
        return np.asarray(self.inputs @ self.inputs.T, np.float64)


@dataclass(frozen=True)
class Divergence:
    """Why a rule was stopped, and a rate with which it would not have been."""

    message: str
    safe_rate: float | None = None


class VoteParts(NamedTuple):
    """The votes on all cells at once. Pattern p gives cell i the vote meanₚ + dₚ xₚᵢ sᵢ.

    means: (B, P). self_link: (B, 1), the sum of the dₚ, which is 0 unless a cell ignores itself.
    total: (B, 1), the sizes of all the votes, both for a cell that agrees and for one that differs.
    """

    means: Floats
    self_link: Floats
    total: Floats


class Vote(ABC):
    """A memory with no matrix: each pattern votes for its own value of a cell, by its overlap."""

    #: Whether a cell is left out of the overlaps that decide it.
    ignores_own_cell = False
    #: Sums of votes up to this size are exact in float64.
    exact_below = 0.0

    @abstractmethod
    def of(self, overlaps: Indices) -> Floats:
        """Return each pattern's vote, from the overlaps (..., P)."""

    def parts(self, overlaps: Indices) -> VoteParts:
        """Return the votes for the whole `overlaps` (B, P). Override it with `ignores_own_cell`."""
        votes = self.of(overlaps)
        total = 2 * np.abs(votes).sum(axis=1, keepdims=True)
        return VoteParts(votes, np.zeros_like(total), total)

    @abstractmethod
    def energy(self, overlaps: Indices) -> Floats:
        """Return the energy (B,) of the states that have these overlaps (B, P)."""

    @abstractmethod
    def exact_sums(self, overlaps: Indices, levels: Indices, counts: Indices) -> Floats:
        """Return sums of votes that nearly cancel, each with its true sign.

        `overlaps` (K, P) has a row for each sum, and `levels` (L,) lists the distinct ones.
        `counts` (K, L) has the votes for dark, less those for white, at each level.
        """


@dataclass(frozen=True, eq=False)
class Learned(FrozenArrays):
    """What a rule with a matrix gives.

    weights: always finite; after a divergence, the last ones before the stop.
    strengths: (P,) where W = Σ strength · t xᵀ, one term for each pair.
    errors: the mean squared error met in each epoch, for a rule that corrects errors.
    divergence: why the rule was stopped, if it was.
    bias: (M,), added to W x.
    binary: the rule thinks of a cell as 0 or 1.
    presentations: how many were made, if fewer than were allowed.
    remark: what the user should know of how learning ended.
    """

    weights: Weights
    strengths: Floats | None = None
    errors: tuple[float, ...] = ()
    divergence: Divergence | None = None
    bias: Floats | None = None
    binary: bool = False
    presentations: int | None = None
    remark: str = ""


class DivergenceError(ValueError):
    """The weights grew without bound. The message names a rate that works.

    >>> from hebbpad import Memory, builtin_set
    >>> Memory(builtin_set("textbook"), "delta", rate=0.5)
    Traceback (most recent call last):
    hebbpad.core.rules.training.DivergenceError: delta diverges at rate 0.5: above 2/‖x‖² = ...
    """
