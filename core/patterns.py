"""Patterns between their three forms: grids, vectors and one-line art."""

from hebbpad.core.base.grids import PatternSet, from_art, to_art, to_grids, to_vectors
from hebbpad.core.base.signatures import shorten_signatures

__all__ = ["PatternSet", "from_art", "to_art", "to_grids", "to_vectors"]

shorten_signatures(*(globals()[name] for name in __all__))
