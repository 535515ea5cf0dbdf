"""Seeded experiments on memories.

Every experiment takes `progress`, which is called with the share of the work that is done, and
`on_update`, which is given the result so far.
"""

from hebbpad.core.base.signatures import shorten_signatures
from hebbpad.core.display.views.result import Result
from hebbpad.core.experiments.capacity import capacity, theoretical_error
from hebbpad.core.experiments.confusion import confusion
from hebbpad.core.experiments.contenders import Contender
from hebbpad.core.experiments.landscape import landscape
from hebbpad.core.experiments.loading import loading
from hebbpad.core.experiments.scaling import scaling
from hebbpad.core.experiments.sweep import sweep
from hebbpad.core.experiments.table import EXPERIMENTS, IN_WINDOW, Experiment
from hebbpad.core.experiments.temperature import temperature
from hebbpad.core.experiments.varying import pruning, tuning
from hebbpad.core.landscape.basin_map import basin_map
from hebbpad.core.landscape.fixed_points import fixed_points

__all__ = [
    "EXPERIMENTS",
    "IN_WINDOW",
    "Contender",
    "Experiment",
    "Result",
    "basin_map",
    "capacity",
    "confusion",
    "fixed_points",
    "landscape",
    "loading",
    "pruning",
    "scaling",
    "sweep",
    "temperature",
    "theoretical_error",
    "tuning",
]

shorten_signatures(*(globals()[name] for name in __all__))
