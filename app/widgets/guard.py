"""Keeps an exception in an overridden Qt method from crashing the process.

Under Python 3.11, PySide 6.12 reads an escaping exception as an object, but one raised from C
(an IndexError, say) is not made into an object until something catches it.
"""

from collections.abc import Callable
from functools import wraps
from inspect import isfunction
from typing import Any, TypeVar

_Class = TypeVar("_Class", bound=type)


def guarded(cls: _Class) -> _Class:
    """For every class that overrides a method that Qt calls."""
    for name in overrides(cls):
        setattr(cls, name, _caught_once(vars(cls)[name]))
    return cls


def overrides(cls: type) -> list[str]:
    qt_bases = [base for base in cls.__mro__ if base.__module__.startswith("PySide6")]
    own = (name for name, member in vars(cls).items() if isfunction(member) and name[0] != "_")
    return [name for name in own if any(name in vars(base) for base in qt_bases)]


def _caught_once(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def call(*arguments: Any) -> Any:
        try:
            return method(*arguments)
        except BaseException:
            raise

    return call
