"""The public names of `hebbpad.core.patterns`."""

from hebbpad.core.patterns import *  # noqa: F403
from hebbpad.core.patterns import __all__ as __all__
