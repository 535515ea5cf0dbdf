"""Settings described once: their names, ranges, defaults and checks.

The pad, the command line's flags and the window's forms are all built from these descriptions.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from numbers import Real
from typing import Annotated, Any, Self, get_origin, get_type_hints

from msgspec import Struct
from msgspec.structs import asdict, force_setattr

from hebbpad.core.base.arrays import Floats, as_count
from hebbpad.core.base.choices import Option, check_choice
from hebbpad.core.base.frozen import frozen_dict
from hebbpad.core.base.numbers import parse_list
from hebbpad.core.base.reprs import fields_repr

Value = bool | int | float | str

MAX_SEED = 2**63 - 1


@dataclass(frozen=True)
class Parameter:
    """The description of one setting.

    name: its keyword. label, help: what a form shows of it.
    default: also gives its type. A function works a float out from the inputs (P, N) and the
        values of the parameters before this one.
    low, high: the range of a number.
    slider: the useful part of that range, which is spread evenly unless `logarithmic`.
    choices: the words that it can be. A mapping also gives each one's title.
    overridden_by: the name of a switch that, when on, takes this parameter's place.
    many: the type of its items, if it is a list of numbers.
    flag: its name on the command line, if that is not `name`.
    only_with: the name and value of another parameter, without which this one does nothing.
    """

    name: str
    label: str
    help: str
    default: Value | tuple[float, ...] | Callable[[Floats, Mapping[str, Any]], float]
    low: float = 0
    high: float = 0
    slider: tuple[float, float] | None = None
    logarithmic: bool = False
    choices: Collection[str] = ()
    overridden_by: str = ""
    many: type | None = None
    flag: str = ""
    only_with: tuple[str, Value] | None = None

    def __repr__(self) -> str:
        return f"<Parameter {self.name}: {self.help or self.kind.__name__}>"

    @cached_property
    def kind(self) -> type:
        """The type of its value, or of each item of a list."""
        if self.many:
            return self.many
        return float if callable(self.default) else type(self.default)

    @property
    def options(self) -> Collection[str]:
        """The words that it can be, or none if it is not a choice."""
        if self.choices:
            return self.choices
        return list(self.kind) if issubclass(self.kind, Option) else ()

    def checked(self, value: Any) -> Any:
        """Return `value` in this parameter's type, or raise a ValueError that says what it takes.

        A list of numbers may be given as text, such as `2,4,6` or `2-7`.
        """
        if not self.many:
            return self._checked_item(value)
        items = parse_list(value) if isinstance(value, str) else value
        return tuple(self._checked_item(item) for item in items)

    def _checked_item(self, value: object) -> Value:
        if issubclass(self.kind, Option):
            return self.kind(value)  # type: ignore[arg-type]
        if self.kind is str:
            check_choice(value, self.choices, self.name)
            return str(value)
        if self.kind is int:
            return as_count(value, self.name, int(self.low), int(self.high))
        if self.kind is bool:
            if value not in (True, False):
                raise ValueError(f"{self.name} must be true or false, not {value!r}")
            return bool(value)
        if isinstance(value, Real) and self.low <= float(value) <= self.high:
            return float(value)
        raise ValueError(
            f"{self.name} must be a number from {self.low:g} to {self.high:g}, not {value!r}"
        )


def check_parameters(
    owner: str, parameters: Iterable[Parameter], given: Mapping[str, object]
) -> dict[str, Any]:
    """Return the `given` values, checked against the `parameters` that `owner` takes.

    None stands for the default and is left out. An unknown name is a ValueError.
    """
    known = {parameter.name: parameter for parameter in parameters}
    for name in given:
        if name not in known:
            takes = f"it takes {', '.join(known)}" if known else "it has no parameters"
            raise ValueError(f"{owner} does not take {name}: {takes}")
    return {name: known[name].checked(value) for name, value in given.items() if value is not None}


def does_not_apply(name: str, reason: str) -> ValueError:
    """Return the error for a setting that was asked for, but would do nothing."""
    return ValueError(f"{reason}, so “{name}” does not apply")


def about(label: str, help: str, *limits: Any, **options: Any) -> Callable[[str, Any], Parameter]:
    """Annotate a field of a `Spec` with all that a `Parameter` has but its name and default."""
    return lambda name, default: Parameter(name, label, help, default, *limits, **options)


Seed = Annotated[int, about("Seed", "The seed of the random numbers", 0, MAX_SEED)]


class Spec(Struct, frozen=True, forbid_unknown_fields=True):
    """A set of settings that cannot be changed. It can be compared, hashed, pickled and saved.

    A field that is annotated with `about` is checked whenever a spec is made.
    """

    def __post_init__(self) -> None:
        for name, parameter in self.described().items():
            value = getattr(self, name)
            if value is not parameter.default:
                force_setattr(self, name, parameter.checked(value))
        for name in self._dict_fields():
            force_setattr(self, name, frozen_dict(getattr(self, name)))

    def __repr__(self) -> str:
        """Name only the fields that are not at their defaults."""
        defaults = self._defaults()
        fields = asdict(self)
        unusual = [name for name in fields if name not in defaults or self._is_set(name)]
        # The default of a dict is a factory, which equals no value.
        return fields_repr(self, {name: fields[name] for name in unusual if fields[name] != {}})

    @classmethod
    def of(cls, owner: str, settings: Mapping[str, object]) -> Self:
        """Make a spec from the keywords of a public function, which errors name as `owner`."""
        return cls(**check_parameters(owner, cls.described().values(), settings))

    @classmethod
    @cache
    def described(cls) -> dict[str, Parameter]:
        """Return the `Parameter` of each field that is annotated with `about`, by its name."""
        hints = get_type_hints(cls, include_extras=True)
        parameters = {}
        for name, default in cls._defaults().items():
            for annotation in getattr(hints[name], "__metadata__", ()):
                if callable(annotation):
                    parameters[name] = annotation(name, default)
        return parameters

    def but(self, **changes: object) -> Self:
        """Return a spec like this one, but for the `changes`, which are checked."""
        return type(self)(**asdict(self) | changes)

    def ineffective(self) -> dict[str, str]:
        """Return the fields that mean nothing beside the others, each with the reason.

        They keep their values, for when they apply again.
        """
        return {}

    @property
    def active(self) -> Self:
        """This spec with its `ineffective` fields at their defaults."""
        defaults = self._defaults()
        resets = {name: defaults[name] for name in self.ineffective() if self._is_set(name)}
        return self.but(**resets) if resets else self

    def refuse_ineffective(self, asked: Iterable[str]) -> None:
        """Raise a ValueError if one of the `asked` is `ineffective` and not at its default."""
        self._refuse(self.ineffective(), asked)

    def _refuse(self, reasons: Mapping[str, str], asked: Iterable[str]) -> None:
        for name in asked:
            if name in reasons and self._is_set(name):
                raise does_not_apply(name, reasons[name])

    def _is_set(self, name: str) -> bool:
        return bool(getattr(self, name) != self._defaults()[name])

    @classmethod
    @cache
    def _defaults(cls) -> dict[str, object]:
        required = len(cls.__struct_fields__) - len(cls.__struct_defaults__)
        return dict(zip(cls.__struct_fields__[required:], cls.__struct_defaults__, strict=True))

    @classmethod
    @cache
    def _dict_fields(cls) -> tuple[str, ...]:
        hints = get_type_hints(cls)
        return tuple(name for name in cls.__struct_fields__ if get_origin(hints[name]) is dict)
