"""Hebbian pattern memory on numpy. Nothing here imports Qt."""

from hebbpad.core.associator import Associator
from hebbpad.core.builtin import builtin_set, random_set
from hebbpad.core.corruption import flip, occlude, occlusion_mask
from hebbpad.core.memory import Memory, Recall
from hebbpad.core.outcome import Outcome
from hebbpad.core.patterns import PatternSet
from hebbpad.core.rules import RULES
from hebbpad.core.rules.training import DivergenceError
from hebbpad.core.trace import Trace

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
