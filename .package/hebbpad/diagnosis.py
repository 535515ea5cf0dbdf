"""The public names of `hebbpad.core.diagnosis`."""

from hebbpad.core.diagnosis import *  # noqa: F403
from hebbpad.core.diagnosis import __all__ as __all__
