"""The signatures that `help()` and a notebook show for the library's public names.

Python spells out each alias in an annotation, so that one `ArrayLike` fills several lines. The
shown signature therefore has only names and defaults. Editors and type checkers read the source.
"""

import inspect
from collections.abc import Callable, Mapping
from inspect import Parameter, Signature
from typing import Any, TypeVar

_Function = TypeVar("_Function", bound=Callable[..., Any])


def shorten_signatures(*subjects: object) -> None:
    """Leave out the annotations of each function, and of the methods of a class and subclasses."""
    for subject in subjects:
        if inspect.isclass(subject):
            shorten_signatures(*_methods_of(subject), *subject.__subclasses__())
        elif inspect.isfunction(subject):
            parameters = inspect.signature(subject).parameters.values()
            _show(subject, [each.replace(annotation=Parameter.empty) for each in parameters])


def keywords_of(
    source: Callable[..., Any], *names: str, rest: str = ""
) -> Callable[[_Function], _Function]:
    """Return a decorator that shows what a function's `**keywords` are, with their defaults.

    source: the function or class that they are passed on to.
    names: those of its parameters that are meant. With none, it is all that the function lacks.
    rest: what to call any further keywords, if the function takes some that `source` does not name.
    """
    offered = inspect.signature(source).parameters
    defaults = {name: offered[name].default for name in names or offered}
    return keywords(defaults, rest)


def keywords(defaults: Mapping[str, object], rest: str = "") -> Callable[[_Function], _Function]:
    """Do as `keywords_of` does, for keywords that are given by their `defaults`."""

    def decorate(function: _Function) -> _Function:
        own = inspect.signature(function).parameters
        named = {name: each for name, each in own.items() if each.kind != Parameter.VAR_KEYWORD}
        for name, default in defaults.items():
            parameter = named.get(name, Parameter(name, Parameter.KEYWORD_ONLY, default=None))
            # A default of None in the function itself stands for the one that is passed on.
            if parameter.default is None and default is not Parameter.empty:
                named[name] = parameter.replace(default=default)
        shown = sorted(named.values(), key=_callbacks_last)
        if rest:
            shown.append(Parameter(rest, Parameter.VAR_KEYWORD))
        _show(function, shown)
        return function

    return decorate


def _callbacks_last(parameter: Parameter) -> bool:
    return parameter.kind == Parameter.KEYWORD_ONLY and isinstance(parameter.default, DoNothing)


def _show(function: Callable[..., Any], parameters: list[Parameter]) -> None:
    vars(function)["__signature__"] = Signature(parameters)


def _methods_of(kind: type) -> list[object]:
    """Hebbpad's own methods of a class, inherited ones too, as plain functions."""
    owners = [owner for owner in kind.__mro__ if owner.__module__.startswith("hebbpad.")]
    members = [member for owner in owners for member in vars(owner).values()]
    return [getattr(each, "__func__", each) for each in members if not inspect.isclass(each)]


class DoNothing:
    """The default of a callback. A signature shows it by its name, and not by its address."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __call__(self, value: object, /) -> None:
        """Ignore the `value`."""

    def __repr__(self) -> str:
        return self._name
