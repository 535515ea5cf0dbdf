"""Hebbian pattern memory on numpy. Nothing here imports Qt.

Hebb's rule and one step of recall are five lines of numpy:

>>> import numpy as np
>>> patterns = np.array([[1, 1, 1, -1, -1, -1], [1, -1, 1, -1, 1, -1]])
>>> W = sum(np.outer(x, x) for x in patterns)
>>> cue = np.array([-1, 1, 1, -1, -1, -1])  # the first pattern, with one cell flipped
>>> y = np.where(W @ cue >= 0, 1, -1)

`Memory` gives the same weights and the same recall:

>>> memory = Memory(patterns)
>>> np.array_equal(memory.weights, W), np.array_equal(memory.recall(cue).states, y)
(True, True)
>>> y.tolist()
[1, 1, 1, -1, -1, -1]

Where to start reading:

    memory/memory.py     `Memory`, which stores patterns and recalls them
    rules/hebb.py        Hebb's rule; the other learning rules are beside it
    memory/network.py    one update: `Network.step` of all cells, `Network.sweep` of one at a time
    memory/dynamics.py   updates, repeated until the state settles

`landscape/`, `experiments/` and `plasticity/` have the rest of the mathematics. `display/` has the
pictures and the text, `files/` reads and writes, and `pad/` has the fields of a saved pad.
"""

from hebbpad.core.base.builtin import builtin_set, random_set
from hebbpad.core.base.corruption import flip, occlude, occlusion_mask
from hebbpad.core.base.grids import PatternSet
from hebbpad.core.base.signatures import shorten_signatures
from hebbpad.core.memory.associator import Associator
from hebbpad.core.memory.memory import Memory
from hebbpad.core.memory.outcome import Outcome
from hebbpad.core.memory.recall import Recall
from hebbpad.core.memory.trace import Trace
from hebbpad.core.rules import RULES
from hebbpad.core.rules.training import DivergenceError

__all__ = [
    "RULES",
    "Associator",
    "DivergenceError",
    "Memory",
    "Outcome",
    "PatternSet",
    "Recall",
    "Trace",
    "builtin_set",
    "flip",
    "occlude",
    "occlusion_mask",
    "random_set",
]

shorten_signatures(*(globals()[name] for name in __all__))
