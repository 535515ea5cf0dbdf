"""A short vector in the middle of a sentence."""

from hebbpad.core.base.arrays import Cells, Floats
from hebbpad.core.base.numbers import number_text

_MOST_LISTED = 6


def vector_text(values: Floats | Cells) -> str:
    """Return one number, or the first few of a vector in brackets."""
    texts = [number_text(value, 3) for value in values[:_MOST_LISTED].tolist()]
    if len(values) > _MOST_LISTED:
        texts.append("…")
    return texts[0] if len(values) == 1 else f"({', '.join(texts)})"
