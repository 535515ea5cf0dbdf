"""Hebbian pattern memory: the names of `hebbpad.core`, and `view`, which opens the window.

Each name is loaded when it is first used. The program can then start quickly, and can set the
number of numpy's threads before numpy loads.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.3.0"

if TYPE_CHECKING:
    from hebbpad import diagnosis, experiments, files, patterns, plasticity
    from hebbpad.app.viewing import view
    from hebbpad.core import (
        RULES,
        Associator,
        DivergenceError,
        Memory,
        Outcome,
        PatternSet,
        Recall,
        Trace,
        builtin_set,
        flip,
        occlude,
        occlusion_mask,
        random_set,
    )
else:
    _MODULES = "core", "diagnosis", "experiments", "files", "patterns", "plasticity"

    def __getattr__(name: str) -> object:
        if name == "view":
            return import_module("hebbpad.app.viewing").view
        if name in _MODULES:
            return import_module(f"hebbpad.{name}")
        if name in __all__:
            return getattr(import_module("hebbpad.core"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]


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
    "diagnosis",
    "experiments",
    "files",
    "flip",
    "occlude",
    "occlusion_mask",
    "patterns",
    "plasticity",
    "random_set",
    "view",
]
