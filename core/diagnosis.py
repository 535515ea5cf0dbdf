"""Why a memory does what it does: the sum behind a cell, and what unsettles a pattern."""

from hebbpad.core.base.signatures import shorten_signatures
from hebbpad.core.memory.diagnosis import explain_cell, interference
from hebbpad.core.memory.network import CellSum

__all__ = ["CellSum", "explain_cell", "interference"]

shorten_signatures(*(globals()[name] for name in __all__))
