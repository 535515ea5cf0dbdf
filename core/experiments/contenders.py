"""The rules that an experiment compares, from the ways in which a caller may name them."""

from collections.abc import Iterable, Mapping, Sequence

from hebbpad.core.memory.function_rule import (
    FunctionName,
    RuleFunction,
    refuse_shared_names,
    rule_name,
)
from hebbpad.core.memory.memory import Memory
from hebbpad.core.memory.spec import ComparedRule, MemorySpec, Mode, Model, RecallSpec, own_mode

GivenRule = str | MemorySpec | Model | RuleFunction
GivenRules = GivenRule | Sequence[GivenRule]

# The settings of a model that an experiment may set for itself. Any other is a rule's parameter.
_DEFAULTS = {
    "pruned": MemorySpec().pruned,
    "temperature": RecallSpec().temperature,
    "limit": RecallSpec().limit,
}
# A seed is not among them, since a rule may share it.
_SETTINGS = {*MemorySpec.__struct_fields__, *RecallSpec.__struct_fields__} - {"seed"}
_WAYS_TO_GIVE_A_RULE = 'a name such as "hebb" or "storkey:sync", a function, or a Contender'


class _ModelWithoutMode(Model):
    """A model for which no recall mode was asked, so that an experiment may choose its own."""

    def but(self, **settings: object) -> Model:
        changed = super().but(**settings)
        if "mode" in settings:
            return Model(*changed)
        return _ModelWithoutMode(*changed)


def Contender(
    rule: str | RuleFunction = "hebb",
    mode: str | None = None,
    zero_diagonal: bool = False,
    options: Mapping[str, object] | None = None,
) -> Model:
    """Return a rule with its settings, to be given to an experiment.

    rule: a name from `RULES`, or a function as `Memory` takes it.
    mode: `step`, `sync` or `async`. Left out, it is the rule's own, and for capacity `sync`.
    options: the rule's parameters, and any other settings of the memory or of the recall.

    >>> from hebbpad import builtin_set
    >>> from hebbpad.experiments import sweep
    >>> cubic = Contender("dense", options={"degree": 3})
    >>> sweep(builtin_set("textbook"), [cubic], flips=[2], exact=True).points[0].errors
    0
    """
    settings = dict(options or {})
    if zero_diagonal:
        settings.setdefault("zero_diagonal", zero_diagonal)
    name = rule_name(rule)
    refuse_shared_names(name, settings.keys() & _SETTINGS)
    if mode:
        settings.setdefault("mode", mode)
    model = _without_mode(MemorySpec(name)).asked(**settings)
    is_seeded = "seed" in model.memory.parameters or "pruned" in settings
    if "seed" in settings and not is_seeded:
        raise ValueError(f"the rule {name} has no seed of its own: give `seed` to the experiment")
    return model


def as_model(rule: GivenRule, seed: int, default_mode: Mode | None = None) -> Model:
    """Return the model of one rule, whose recalls take the experiment's `seed`.

    A rule that names no mode takes `default_mode`, or with None its own.
    """
    model = _parsed(rule)
    recall = model.recall.but(seed=seed)
    if default_mode and isinstance(model, _ModelWithoutMode):
        recall = recall.but(mode=default_mode)
    return Model(model.memory.active, recall.active)


def as_models(rules: GivenRules, seed: int, default_mode: Mode | None = None) -> tuple[Model, ...]:
    """Return the models of one rule or of several, ready to be judged against their targets."""
    several = isinstance(rules, Iterable) and not isinstance(rules, str | Model)
    given: list[GivenRule] = list(rules) if several else [rules]  # type: ignore[arg-type, list-item]
    if not given:
        raise ValueError("choose at least one rule")
    models = [stopping_at_target(as_model(rule, seed, default_mode)) for rule in given]
    return tuple(_told_apart(model, models) for model in models)


def _told_apart(model: Model, models: Sequence[Model]) -> Model:
    """The model, with a number after its name if another function among `models` bears it too."""
    name = model.memory.rule
    if not isinstance(name, FunctionName):
        return model
    names = dict.fromkeys(each.memory.rule for each in models)
    namesakes = [each for each in names if str(each) == str(name)]
    if len(namesakes) == 1:
        return model
    return model.but(rule=FunctionName(name.function, f"{name} {namesakes.index(name) + 1}"))


def stopping_at_target(model: Model) -> Model:
    """Return the model, stopped after one sweep if it is a sequence, since later ones move on."""
    if model.memory.sequence:
        return Model(model.memory, model.recall.but(limit=1))
    return model


def without_settings(model: Model, names: Iterable[str]) -> Model:
    """Return the model with these settings back at their defaults."""
    defaults = {name: _DEFAULTS.get(name) for name in names if _is_set(model, name)}
    return model.but(**defaults)


def refuse_overridden(models: Iterable[Model], reasons: Mapping[str, str]) -> None:
    """Raise a `ValueError` if a model has a setting that the experiment sets for itself.

    reasons: for each such setting, why it would do nothing.
    """
    for model in models:
        for name, reason in reasons.items():
            if _is_set(model, name):
                raise ValueError(f"{reason}, so a rule's own “{name}” does not apply")


def _is_set(model: Model, name: str) -> bool:
    if name not in _DEFAULTS:
        return name in model.memory.parameters
    owner = model.recall if name in RecallSpec.described() else model.memory
    return bool(getattr(owner, name) != _DEFAULTS[name])


def _without_mode(memory: MemorySpec) -> Model:
    return _ModelWithoutMode(memory, RecallSpec(own_mode(memory.rule)))


def _parsed(rule: object) -> Model:
    if isinstance(rule, Model):
        return rule
    if isinstance(rule, MemorySpec):
        return _without_mode(rule)
    if isinstance(rule, str):
        compared = ComparedRule.parse(rule)
        return Contender(compared.rule, compared.mode, compared.zero_diagonal)
    if callable(rule):
        return Contender(rule)
    if isinstance(rule, Memory):
        raise ValueError(
            "an experiment builds its own memories, so it takes a rule and not a Memory: "
            f"pass memory.spec, {_WAYS_TO_GIVE_A_RULE}"
        )
    raise ValueError(f"a rule is {_WAYS_TO_GIVE_A_RULE}, and not of the type {type(rule).__name__}")
