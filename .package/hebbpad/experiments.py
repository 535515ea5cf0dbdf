"""The public names of `hebbpad.core.experiments`."""

from hebbpad.core.experiments import *  # noqa: F403
from hebbpad.core.experiments import __all__ as __all__
