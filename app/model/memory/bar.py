"""One bar of a bar chart."""

from typing import Literal, NamedTuple

from hebbpad.core.base.numbers import number_text

# In the order of painting, so that the bar of interest shows among thousands.
Tone = Literal["plain", "rival", "total", "main"]


class Bar(NamedTuple):
    """One bar. Its `tone` chooses its colour, and its `note` is written under its name."""

    name: str
    value: float
    tone: Tone = "plain"
    note: str = ""

    def __str__(self) -> str:
        note = f" ({self.note})" if self.note else ""
        return f"{self.name}: {number_text(self.value, signed=True)}{note}"
