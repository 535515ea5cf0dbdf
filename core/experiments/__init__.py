"""Seeded experiments on memories. Each result offers a `summary` and a `table()`.

Every function takes `progress`, and `on_update`, which is given the result so far.
"""

from hebbpad.core.experiments.attractors import Gallery, gallery
from hebbpad.core.experiments.capacity import Capacity, capacity, theoretical_error
from hebbpad.core.experiments.confusion import Confusion, confusion
from hebbpad.core.experiments.contender import Contender
from hebbpad.core.experiments.sweep import Sweep, sweep

Result = Sweep | Capacity | Confusion | Gallery

__all__ = [
    "Capacity",
    "Confusion",
    "Contender",
    "Gallery",
    "Result",
    "Sweep",
    "capacity",
    "confusion",
    "gallery",
    "sweep",
    "theoretical_error",
]
