"""The experiment that a pad describes, and the way from its results back to the Memory page."""

from collections.abc import Mapping, Sequence
from functools import cache

from hebbpad.app.model.art import grid_of
from hebbpad.app.model.cue_edits import cue_from_pattern, flip_mask
from hebbpad.app.model.derivation import Derivation
from hebbpad.app.model.edits import changed, choose_rule, load_set, with_settings
from hebbpad.core.base.builtin import builtin_set
from hebbpad.core.base.grids import DEFAULT_SHAPE, PatternSet, Shape, to_grids
from hebbpad.core.base.numbers import counted
from hebbpad.core.base.parameters import Value, check_parameters
from hebbpad.core.display.views.result import Example, Result
from hebbpad.core.experiments import IN_WINDOW, Experiment
from hebbpad.core.experiments.contenders import without_settings
from hebbpad.core.experiments.random_sets import CAPACITY_MODE, implied_by
from hebbpad.core.landscape.basins import repeated
from hebbpad.core.memory.spec import ComparedRule, Mode, Model, own_mode
from hebbpad.core.pad.cue import Occluded
from hebbpad.core.pad.fields import ExperimentSettings, Pad, StoredPattern, empty_pad
from hebbpad.core.pad.patterns import as_set, stored_set, switched_on
from hebbpad.core.rules import RULES

# An experiment starts unasked only with at most so many trials, and so many stored cells.
_QUICK_TRIALS = 1000
_QUICK_CELLS = 2000


def chosen(pad: Pad) -> Experiment:
    """Return the experiment that the pad has chosen."""
    return IN_WINDOW[pad.experiment.kind]


@cache
def _digits() -> Pad:
    return load_set(empty_pad(DEFAULT_SHAPE), builtin_set("digits"))


def _source(pad: Pad) -> Pad:
    """The pad whose patterns the experiment stores."""
    return _digits() if pad.experiment.on_digits else pad


def patterns_of(pad: Pad) -> PatternSet | None:
    """Return the patterns that the experiment stores, or None if it draws its own or has none."""
    has_patterns = chosen(pad).on_patterns and switched_on(_source(pad).patterns)
    return stored_set(_source(pad)) if has_patterns else None


def story_of(pad: Pad) -> tuple[str, str]:
    """Return whose patterns the experiment stores, and what to try next."""
    if not chosen(pad).on_patterns:
        return "Random patterns", "Try another rule, or cover a part of each cue."
    if pad.experiment.on_digits:
        return "The ten digits", "Tick another rule, change a setting, or choose your own patterns."
    stored = counted(len(switched_on(pad.patterns)), "pattern")
    return f"Your {stored}", "Store more on the Memory page, or try another rule."


def defaults_of(pad: Pad) -> dict[str, Value]:
    """Return the window's defaults for the chosen experiment, where they are not the library's."""
    return {**chosen(pad).suggest(_source(pad).size), **implied_by(values_of(pad))}


def values_of(pad: Pad) -> dict[str, Value]:
    """Return what the user has set for the chosen experiment."""
    return pad.experiment.values.get(pad.experiment.kind, {})


def set_value(pad: Pad, name: str, value: Value | None) -> Pad:
    """Return the pad with one setting of its experiment changed. None or "" is the default."""
    values = dict(values_of(pad))
    if value is None or value == "":
        values.pop(name, None)
    else:
        values[name] = value
    return changed(pad, "experiment.values", pad.experiment.values | {pad.experiment.kind: values})


def ticked_rules(pad: Pad) -> tuple[ComparedRule, ...]:
    """Return the rules that are ticked for the chosen experiment."""
    settings = pad.experiment
    return settings.rules if chosen(pad).on_patterns else settings.capacity_rules


def compared(pad: Pad, rule: str) -> ComparedRule | None:
    """Return how this rule takes part in the comparison, or None if it is not ticked."""
    return next((entry for entry in ticked_rules(pad) if entry.rule == rule), None)


def newly_ticked(pad: Pad, rule: str) -> ComparedRule:
    """Return how this rule takes part in the chosen experiment, until the user changes that."""
    return ComparedRule(rule, own_mode(rule) if chosen(pad).on_patterns else CAPACITY_MODE)


def set_compared(pad: Pad, rule: str, entry: ComparedRule | None) -> Pad:
    """Return the pad with a rule put into the comparison, or with None taken out of it."""
    entries = [entry if name == rule else compared(pad, name) for name in RULES]
    path = "experiment.rules" if chosen(pad).on_patterns else "experiment.capacity_rules"
    return changed(pad, path, tuple(each for each in entries if each is not None))


def taking_part(pad: Pad) -> tuple[ComparedRule, ...]:
    """Return the ticked rules that suit the experiment, and one that it needs if they lack it."""
    experiment = chosen(pad)
    entries = [entry for entry in ticked_rules(pad) if experiment.suits(RULES[entry.rule])]
    needed = experiment.needs(values_of(pad))
    if needed and not any(entry.rule in needed for entry in entries):
        entries.append(newly_ticked(pad, needed[0]))
    return tuple(entries[: experiment.rules])


def model_of(pad: Pad, entry: ComparedRule) -> Model:
    """Return the model that the chosen experiment runs for a rule. The window shows the same."""
    experiment = chosen(pad)
    model = with_settings(pad, entry.rule).model
    if not experiment.on_patterns or pad.experiment.on_digits:
        # Weights of the user's own belong to the user's patterns.
        model = Model(model.memory.but(own=None), model.recall)
    if not experiment.on_patterns:
        model = Model(model.memory, repeated(model.recall))
    model = entry.applied_to(model)
    if experiment.in_place_of_step and model.recall.mode == Mode.STEP:
        model = model.but(mode=experiment.in_place_of_step)
    return without_settings(model, experiment.overrides(values_of(pad)))


def is_quick(pad: Pad) -> bool:
    """Return whether the experiment is small enough to start unasked."""
    values = values_of(pad)
    # Capacity and tuning learn many times over, which is quick only for the case of Hebb's theory.
    if not chosen(pad).on_patterns:
        has_usual_rules = ticked_rules(pad) == ExperimentSettings().capacity_rules
        return pad.experiment.kind == "capacity" and has_usual_rules and not values
    if pad.experiment.kind == "tuning":
        return False
    source = _source(pad)
    trials = values.get("trials", 0)
    # Trials that are a text are refused at once.
    has_few_trials = isinstance(trials, str) or trials <= _QUICK_TRIALS
    has_few_cues = has_few_trials and not values.get("exact")
    return has_few_cues and 0 < len(source.patterns) * source.size <= _QUICK_CELLS


def result_of(pad: Pad) -> Derivation[Result]:
    """Return the run of the pad's experiment. Two runs are equal if their results must be."""
    experiment = chosen(pad)
    settings: dict[str, Value] = {"seed": pad.seed}
    if experiment.on_patterns and "unknown" in experiment.spec.described():
        settings["unknown"] = pad.cue.occluded_as == Occluded.UNKNOWN
    settings |= defaults_of(pad) | values_of(pad)
    models = [model_of(pad, entry) for entry in taking_part(pad)]
    if not experiment.on_patterns:
        return Derivation(_run, (experiment, (), DEFAULT_SHAPE, models, settings))
    source = _source(pad)
    patterns = switched_on(source.patterns)
    return Derivation(_run, (experiment, patterns, source.shape, models, settings))


def _run(
    experiment: Experiment,
    patterns: Sequence[StoredPattern],
    shape: Shape,
    models: Sequence[Model],
    settings: Mapping[str, Value],
    **reports: object,
) -> Result:
    if experiment.on_patterns and not patterns:
        raise ValueError("store a pattern first")
    if not models:
        raise ValueError("choose at least one rule")
    checked = check_parameters(experiment.name, experiment.spec.described().values(), settings)
    # A pad keeps the settings that mean nothing just now, such as the trials of an exact run.
    ineffective = experiment.spec(**checked).ineffective()
    in_force = {name: value for name, value in checked.items() if name not in ineffective}
    return experiment.function(as_set(patterns, shape), models, **in_force, **reports)


def open_example(pad: Pad, example: Example) -> Pad:
    """Return the pad with the example as its cue, to be recalled as it was in the experiment.

    If that was on the ten digits, they take the place of the pad's patterns.
    """
    if pad.experiment.on_digits:
        pad = changed(load_set(pad, builtin_set("digits")), "experiment.on_digits", False)
    memory, recall = example.model
    pad = choose_rule(pad, memory.rule).but(memory=memory, recall=recall)
    cue = to_grids(example.cue, pad.shape)
    # The experiment numbered only the patterns that are switched on.
    stored = [index for index, pattern in enumerate(pad.patterns) if pattern.enabled]
    pad = cue_from_pattern(pad, stored[example.source])
    return flip_mask(pad, cue != grid_of(pad.clean_cue, pad.shape))
