"""The public names of `hebbpad.core.files`, each loaded when it is first used."""

from typing import TYPE_CHECKING

from hebbpad.core.files import __all__ as __all__

if TYPE_CHECKING:
    from hebbpad.core.files import *  # noqa: F403
else:
    from hebbpad.core.files import __dir__, __getattr__  # noqa: F401
