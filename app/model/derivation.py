"""What follows from a pad, as a call that has not been made yet."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from hebbpad.core.base.progress import Progress, silent

_Value = TypeVar("_Value", covariant=True)


@dataclass(frozen=True)
class Derivation(Generic[_Value]):
    """A function with the arguments that it is to be given.

    The function sees nothing but its arguments, so equal derivations have equal values.
    """

    function: Callable[..., _Value]
    arguments: tuple[object, ...]

    def __call__(self, progress: Progress = silent, **reports: object) -> _Value:
        """Make the call, and return its value.

        `progress` and `reports` are passed on as keywords.
        """
        return self.function(*self.arguments, progress=progress, **reports)
