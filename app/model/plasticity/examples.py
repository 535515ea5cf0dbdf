"""The examples of the Plasticity page, which are data in `resources/plasticity.toml`."""

import tomllib
from functools import cache
from importlib.resources import files

import msgspec

from hebbpad.core.pad.fields import Pad
from hebbpad.core.pad.plasticity import PlasticitySettings, Source
from hebbpad.core.plasticity.language.program import program_of


class Examples(msgspec.Struct, frozen=True):
    """The page's settings for each example, by its title, and the line that tells its story."""

    comparisons: dict[str, PlasticitySettings]
    formulas: dict[str, PlasticitySettings]
    receptive_fields: dict[str, PlasticitySettings]
    stories: dict[str, str]


@cache
def examples() -> Examples:
    """Return the comparisons, the formulas to start from, and the runs that grow fields."""
    text = (files("hebbpad.resources") / "plasticity.toml").read_text("utf-8")
    return msgspec.convert(tomllib.loads(text), Examples)


def story_of(settings: PlasticitySettings) -> tuple[str, str]:
    """Return the name and the story of the example that `settings` still show, or else no words."""
    known = examples()
    for title, example in (known.comparisons | known.formulas | known.receptive_fields).items():
        if _rules_of(example) != _rules_of(settings):
            continue
        if _input_of(example) == _input_of(settings):
            return title, known.stories[title]
        if example.formula:
            return title, "Its formula runs on the input that you chose."
    return "", ""


def _rules_of(settings: PlasticitySettings) -> object:
    return settings.formula if settings.runs_formula else settings.rules


def _input_of(settings: PlasticitySettings) -> object:
    """As much of the input as a story tells of."""
    details: dict[Source, object] = {
        Source.TABLE: (settings.table, settings.targets),
        Source.PICTURE: settings.picture.retina,
    }
    return settings.source, details.get(settings.source)


def compare_rules(pad: Pad, title: str) -> Pad:
    """Set this comparison of built-in rules up."""
    return pad.but(plasticity=_with_own_data(examples().comparisons[title], pad.plasticity))


def start_from_formula(pad: Pad, title: str) -> Pad:
    """Run this formula on the user's own input if there is one, and otherwise on its example's."""
    example = examples().formulas[title]
    settings = pad.plasticity
    if not _has_own_input_for(settings, example):
        return pad.but(plasticity=_with_own_data(example, settings))
    with_formula = settings.but(
        formula=example.formula,
        formula_on=True,
        last_good_formula="",
        formula_values=example.formula_values,
        outputs=max(settings.outputs, example.outputs),
    )
    return pad.but(plasticity=with_formula)


def grow_receptive_fields(pad: Pad, title: str) -> Pad:
    """Set this example up, on the user's own picture if one is loaded."""
    example = examples().receptive_fields[title]
    return pad.but(plasticity=_with_own_data(example, pad.plasticity))


def _has_own_table(settings: PlasticitySettings) -> bool:
    given = (PlasticitySettings(), *examples().formulas.values())
    return all(settings.table != each.table for each in given)


def _has_own_input_for(settings: PlasticitySettings, example: PlasticitySettings) -> bool:
    if settings.source == Source.TABLE:
        return _has_own_table(settings)
    loaded = {
        Source.FILE: bool(settings.samples),
        Source.PICTURE: bool(settings.picture.pixels),
        Source.PATTERNS: True,
    }
    return loaded.get(settings.source, False) and not program_of(example.formula).uses("t")


def _with_own_data(example: PlasticitySettings, settings: PlasticitySettings) -> PlasticitySettings:
    """An example leaves the pad what the user has loaded or typed, if it can do without."""
    picture = settings.picture.but(side=example.picture.side, retina=example.picture.retina)
    kept = example.but(
        samples_name=settings.samples_name, samples=settings.samples, picture=picture
    )
    if _has_own_table(settings):
        kept = kept.but(table=settings.table, targets=settings.targets)
    if not example.formula and settings.formula:
        kept = kept.but(
            formula=settings.formula, formula_on=False, formula_values=settings.formula_values
        )
    return kept
