"""The formula on the Plasticity page: which text runs, and the edits that change it."""

from collections.abc import Mapping, Sequence

from hebbpad.core.base.numbers import LARGEST
from hebbpad.core.base.parameters import Parameter
from hebbpad.core.pad.fields import Pad
from hebbpad.core.pad.plasticity import PlasticitySettings, StartingWeights
from hebbpad.core.plasticity import PLASTICITY_RULES, Formula, FormulaError
from hebbpad.core.plasticity.language.advice import advice_for
from hebbpad.core.plasticity.language.program import program_of
from hebbpad.core.plasticity.language.tokens import shown_name
from hebbpad.core.plasticity.rules import THRESHOLD, Threshold

FIRST_FORMULA = "w += eta*v*u"

# A name that starts with tau is a time, in steps.
_TIME = "tau"
_USUAL_TIME = 80.0


def mistake_in(settings: PlasticitySettings) -> FormulaError | None:
    """Return what keeps the formula, as it is typed, from running on the chosen input."""
    try:
        program = program_of(settings.formula)
        if not settings.target_count:
            program.check_needs_no_targets()
    except FormulaError as mistake:
        return mistake
    return None


def advice_on(settings: PlasticitySettings) -> str:
    """Return what was probably meant, if the formula runs but never reads the input or output."""
    return "" if mistake_in(settings) else advice_for(program_of(settings.formula))


def running_text(settings: PlasticitySettings) -> str:
    """Return the formula's text, or while that has a mistake the last that had none."""
    if settings.last_good_formula and mistake_in(settings):
        return settings.last_good_formula
    return settings.formula


def running_formula(settings: PlasticitySettings) -> Formula:
    """Return the formula that runs, or raise a `FormulaError` if there is none that can."""
    text = running_text(settings)
    return Formula(text, **_values_for(_names_in(text), settings.formula_values))


def sliders_of(settings: PlasticitySettings) -> tuple[Parameter, ...]:
    """Describe the parameters of the formula that runs."""
    return tuple(map(_slider, _names_in(running_text(settings))))


def check_formula(settings: PlasticitySettings) -> None:
    """Raise a ValueError unless the formula runs as it is written, with the values given."""
    if settings.runs_formula:
        if mistake := mistake_in(settings):
            raise ValueError(f"formula, {mistake}")
        # The values of an earlier formula are kept for as long as its text is.
        spare = set(_names_in(settings.last_good_formula)) - set(_names_in(settings.formula))
        values = {name: each for name, each in settings.formula_values.items() if name not in spare}
        Formula(settings.formula, **values)


def type_formula(pad: Pad, text: str, earlier_values: Mapping[str, float] | None = None) -> Pad:
    """Make `text` the formula, and run it. A new parameter takes any of the `earlier_values`."""
    before = pad.plasticity
    typed = before.but(formula=text, formula_on=True, last_good_formula="")
    if mistake_in(typed):
        last_good = before.last_good_formula if mistake_in(before) else before.formula
        typed = typed.but(last_good_formula=last_good)
    names = [*_names_in(text), *_names_in(typed.last_good_formula)]
    values = _values_for(names, {**(earlier_values or {}), **before.formula_values})
    return pad.but(plasticity=typed.but(formula_values=values))


def switch_formula(pad: Pad, on: bool) -> Pad:
    """Run the formula or stop it. Where none has been typed, it begins as Hebb's rule."""
    settings = pad.plasticity
    if on and not (settings.formula or settings.last_good_formula):
        return type_formula(pad, FIRST_FORMULA)
    return pad.but(plasticity=settings.but(formula_on=on))


def set_value(pad: Pad, name: str, value: float | None) -> Pad:
    """Set one of the formula's parameters. None gives it back its first value."""
    settings = pad.plasticity
    values = settings.formula_values | {name: _first_value(name) if value is None else value}
    return pad.but(plasticity=settings.but(formula_values=values))


def copy_rule(pad: Pad, name: str) -> Pad:
    """Make the built-in rule `name`, with its parameters as they are set, the formula."""
    rule = PLASTICITY_RULES[name]
    settings = pad.plasticity
    text = rule.text
    if THRESHOLD in rule.parameters and settings.parameters.get(THRESHOLD.name) == Threshold.MEAN:
        text = text.replace("v^2", "v")
    if rule.caveat:
        text += f"\n# {rule.caveat}"
    values = {
        each: float(settings.parameters[each])
        for each in rule.program.parameters
        if each in settings.parameters
    }
    settings = settings.but(formula_values=values)
    if settings.start == StartingWeights.RANDOM:
        settings = settings.but(start=rule.start_of_text)
    if rule.selective:
        settings = settings.but(turned_start=True)
    return type_formula(pad.but(plasticity=settings), text)


def _names_in(text: str) -> tuple[str, ...]:
    try:
        return program_of(text).parameters
    except FormulaError:
        return ()


def _values_for(names: Sequence[str], known: Mapping[str, float]) -> dict[str, float]:
    return {name: known.get(name, _first_value(name)) for name in names}


def _first_value(name: str) -> float:
    return _USUAL_TIME if name.startswith(_TIME) else 1.0


def _slider(name: str) -> Parameter:
    span = (1, 1000) if name.startswith(_TIME) else (0.001, 10)
    help = f"The value of {name} in the formula"
    first = _first_value(name)
    return Parameter(name, shown_name(name), help, first, -LARGEST, LARGEST, span, logarithmic=True)
