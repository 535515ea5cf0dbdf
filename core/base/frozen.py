"""Results that cannot be changed, so that what they say stays true of them."""

from typing import Any, NoReturn, TypeVar

import numpy as np

from hebbpad.core.base.arrays import read_only
from hebbpad.core.base.reprs import ShortRepr

_Value = TypeVar("_Value")


class _ReadOnlyWhenCopied:
    """numpy makes an array writable when it is unpickled or copied, which this undoes."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        for value in state.values():
            if isinstance(value, np.ndarray):
                read_only(value)


class FrozenArrays(_ReadOnlyWhenCopied, ShortRepr):
    """Makes the arrays of a frozen dataclass read-only too. The caller's own stay writable."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if isinstance(value, np.ndarray) and value.flags.writeable:
                vars(self)[name] = read_only(value.view())


class ReadOnly(_ReadOnlyWhenCopied):
    """Makes a class's attributes read-only once its `__init__` has ended with `_seal()`."""

    _is_read_only = False

    def _make_read_only(self) -> None:
        self._is_read_only = True

    def __setattr__(self, name: str, value: object) -> None:
        self._check_open(name)
        super().__setattr__(name, value)

    def __delattr__(self, name: str) -> None:
        self._check_open(name)
        super().__delattr__(name)

    def _check_open(self, name: str) -> None:
        if self._is_read_only:
            raise AttributeError(f"{name} is read-only: make a new {type(self).__name__}")


class FrozenDict(dict[str, _Value]):
    """A dict that cannot be changed, and so has a hash. `|` gives a plain dict with changes.

    Unlike a `MappingProxyType` it can be pickled, and is saved as any dict is.
    """

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[type, tuple[dict[str, _Value]]]:
        return FrozenDict, (dict(self),)

    def _refuse(self, *arguments: object, **keywords: object) -> NoReturn:
        raise TypeError("these settings are read-only: make a changed copy with spec.but(...)")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse


def frozen_dict(values: dict[str, Any]) -> FrozenDict[Any]:
    """Return `values` as a `FrozenDict`, and likewise any dicts among them."""
    if isinstance(values, FrozenDict):
        return values
    return FrozenDict(
        (name, frozen_dict(value) if isinstance(value, dict) else value)
        for name, value in values.items()
    )
