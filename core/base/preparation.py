"""How samples are prepared for a plasticity rule. A pad names this without loading the rules."""

from typing import Self

from hebbpad.core.base.choices import Option

_AMERICAN_SPELLINGS = {"centered": "centred", "standardized": "standardised"}


class Preparation(Option):
    """What is done to each input: nothing, less its mean, or that over its deviation."""

    RAW = "raw"
    CENTRED = "centred"
    STANDARDISED = "standardised"

    @classmethod
    def _missing_(cls, value: object) -> Self:  # type: ignore[override]
        if isinstance(value, str) and value in _AMERICAN_SPELLINGS:
            return cls(_AMERICAN_SPELLINGS[value])
        return super()._missing_(value)
