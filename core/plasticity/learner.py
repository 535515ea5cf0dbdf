"""What a trainer asks of a rule, whether that is built in or typed."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

from hebbpad.core.base.arrays import Floats
from hebbpad.core.base.numbers import number_text

_ENTRIES_SHOWN = 8
_NEURONS_SHOWN = 4
_DIGITS = 6


class State(NamedTuple):
    """All that a run carries from step to step: weights (K, N), and 2-D variables by name."""

    weights: Floats
    variables: Mapping[str, Floats]


class Batch(NamedTuple):
    """Samples (S, N) to learn in turn, from `step` on, with any targets (S, K), at rates (K,)."""

    step: int
    samples: Floats
    targets: Floats | None
    rates: Floats


class Learner(Protocol):
    """A rule, set up for some samples and a number of neurons.

    block: the steps after which its default rates are set anew.
    natural_size: roughly the size at which its weights settle.
    """

    block: int
    natural_size: float

    def first_state(self, weights: Floats) -> State:
        """Return the state before the first step."""

    def default_rates(self, step: int, state: State, upcoming: Floats) -> Floats:
        """Return each neuron's rate for the `upcoming` samples."""

    def learn(self, state: State, batch: Batch) -> tuple[State, Floats] | None:
        """Return the state after the batch and the outputs (S, K), or None if it cannot go on."""

    def working(self, state: State, batch: Batch) -> list[str]:
        """Return the lines of arithmetic by which a batch of one sample is learned."""

    def why_nothing_is_learned(self, state: State) -> str:
        """Return why nothing can be learned from this first state, or else an empty string."""

    def why_exploded(self, state: State, batch: Batch, fixed_rate: float | None) -> str:
        """Return why a batch of one sample could not be learned."""


def values_text(values: Floats) -> str:
    """Return a 2-D value for reading: a number, a row in brackets, or rows parted by “;”."""
    rows = [_row_text(row) for row in values[:_NEURONS_SHOWN].tolist()]
    if len(values) > _NEURONS_SHOWN:
        rows.append("…")
    return rows[0] if values.size == 1 else f"({'; '.join(rows)})"


def _row_text(row: list[float]) -> str:
    entries = [number_text(entry, _DIGITS) for entry in row[:_ENTRIES_SHOWN]]
    if len(row) > _ENTRIES_SHOWN:
        entries.append("…")
    return ", ".join(entries)
