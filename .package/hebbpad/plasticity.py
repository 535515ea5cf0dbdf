"""The public names of `hebbpad.core.plasticity`."""

from hebbpad.core.plasticity import *  # noqa: F403
from hebbpad.core.plasticity import __all__ as __all__
