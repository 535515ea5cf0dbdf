"""The tables of the objects that have none of their own."""

import numpy as np

from hebbpad.core.base.arrays import Floats
from hebbpad.core.base.numbers import number_text
from hebbpad.core.display.plasticity_charts import history_table
from hebbpad.core.display.views.chart import Table
from hebbpad.core.memory.associator import Associator
from hebbpad.core.plasticity.run import Run

_MOST_ENTRIES = 8


def table(run: object) -> Table:
    """Return a row for each recorded moment of each neuron of a plasticity run."""
    assert isinstance(run, Run)
    return history_table([run])


def table_beside(subject: object) -> Table | None:
    """Return the table that is shown under an object's picture, if it has one."""
    if not isinstance(subject, Associator) or subject.input_side.grid or subject.target_side.grid:
        return None
    pairs = np.stack([_texts(subject.inputs), _texts(subject.targets), _texts(subject.outputs)], 1)
    return Table(("input", "target", "output"), tuple(map(tuple, pairs.tolist())))


def _texts(vectors: Floats) -> list[str]:
    more = ", …" if vectors.shape[1] > _MOST_ENTRIES else ""
    starts = vectors[:, :_MOST_ENTRIES].tolist()
    return [f"({', '.join(map(number_text, start))}{more})" for start in starts]
