"""Plasticity of rate neurons: six built-in rules, and any rule that is typed as a formula."""

from hebbpad.core.base.signatures import shorten_signatures
from hebbpad.core.plasticity.formula import Formula
from hebbpad.core.plasticity.language.tokens import FormulaError
from hebbpad.core.plasticity.rules import PLASTICITY_RULES
from hebbpad.core.plasticity.run import Run
from hebbpad.core.plasticity.trainer import Trainer, train

__all__ = ["PLASTICITY_RULES", "Formula", "FormulaError", "Run", "Trainer", "train"]

shorten_signatures(*(globals()[name] for name in __all__))
