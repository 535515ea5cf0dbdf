"""The table of experiments, which the window and the command line read."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from operator import attrgetter
from typing import Any

from hebbpad.core.base.grids import PatternSet
from hebbpad.core.base.parameters import Spec, Value
from hebbpad.core.display.views.result import Result
from hebbpad.core.experiments.capacity import CapacitySpec, capacity
from hebbpad.core.experiments.confusion import confusion
from hebbpad.core.experiments.landscape import LandscapeSpec, landscape
from hebbpad.core.experiments.loading import LoadingSpec, loading
from hebbpad.core.experiments.scaling import ScalingSpec, scaling
from hebbpad.core.experiments.sweep import Axis, SweepSpec, sweep
from hebbpad.core.experiments.temperature import TemperatureSpec, temperature
from hebbpad.core.experiments.trials import FlipSpec
from hebbpad.core.experiments.varying import PruningSpec, TuningSpec, pruning, rules_taking, tuning
from hebbpad.core.memory.spec import Mode, Model
from hebbpad.core.rules import Rule

_MOST_CHARTS = 6
_MOST_POINTS = 30
_TEXTBOOK_CELLS = 30
_ON_RANDOM_SETS = ("noise", "covered", "unknown", "forgiven", "activity", "sets")


def _always(value: Any) -> Callable[[Any], Any]:
    """A function that gives `value` whatever it is asked. Unlike a lambda, it can be pickled."""
    return partial(_first_of, value)


def _first_of(first: Any, second: Any) -> Any:
    return first


_NO_SETTINGS = _always({})
_NO_RULES = _always(())
_EVERY_RULE = _always(True)


@dataclass(frozen=True)
class Experiment:
    """How to offer and to run one experiment.

    title: its name in the window, or "" if it is not there.
    across: tells apart, by their x axes, the experiments that share one title.
    function: takes the patterns, the models, and the settings of `spec` as keywords.
    question: what the window asks above its result.
    shown: the settings that the window offers.
    suggest: gives the window's defaults for a grid of N cells.
    rules: how many rules it compares: 0, 1, or with None any number.
    command: whether it is a command too.
    required: the settings that the command must be given.
    on_patterns: whether it runs on the user's patterns, and not on random ones of its own.
    in_place_of_step: the recall mode that it runs for a rule that is set to one step, if another.
    overrides: takes its settings, and gives those of a model that it ignores, with the reasons.
    needs: takes its settings, and gives the rules of which at least one must take part.
    suits: says whether a rule can take part.
    """

    name: str
    title: str
    summary: str
    function: Callable[..., Result]
    spec: type[Spec]
    question: str = "How many patterns can it hold?"
    shown: tuple[str, ...] = ()
    suggest: Callable[[int], dict[str, Value]] = _NO_SETTINGS
    across: str = ""
    rules: int | None = None
    command: bool = True
    required: tuple[str, ...] = ()
    on_patterns: bool = True
    in_place_of_step: Mode | None = None
    overrides: Callable[[Mapping[str, Any]], Mapping[str, str]] = _NO_SETTINGS
    needs: Callable[[Mapping[str, Any]], tuple[str, ...]] = _NO_RULES
    suits: Callable[[Rule], bool] = _EVERY_RULE

    def __repr__(self) -> str:
        return f"<Experiment {self.name}>"


def _scaled(flips: int, size: int) -> int:
    """As large a share of `size` cells as `flips` is of the textbook's grid."""
    return max(1, round(flips * size / _TEXTBOOK_CELLS))


def _scaled_flips(flips: int, size: int) -> dict[str, Value]:
    return {"flips": _scaled(flips, size)}


def _textbook_flips(size: int) -> dict[str, Value]:
    return {"flips": ", ".join(str(_scaled(flips, size)) for flips in (2, 4, 6))}


def _range_of_flips(size: int) -> dict[str, Value]:
    flips = f"0-{_scaled(12, size)}"
    step = size // _TEXTBOOK_CELLS
    return {"flips": f"{flips}/{step}" if step > 1 else flips}


def _temperature_defaults(size: int) -> dict[str, Value]:
    return {"temperatures": "0-1.5/0.1", "trials": min(max(10_000 // size, 8), 100)}


def _pruning_defaults(size: int) -> dict[str, Value]:
    return {"flips": _scaled(4, size), "shares": "0-1/0.1"}


# The window and the commands give every experiment patterns and models. These drop the unused.


def _with_first_rule(
    function: Callable[..., Result], patterns: PatternSet, models: Sequence[Model], **settings: Any
) -> Result:
    return function(patterns, models[0], **settings)


def _on_random_patterns(
    function: Callable[..., Result], patterns: object, models: Sequence[Model], **settings: Any
) -> Result:
    return function(models, **settings)


def _hebbs_capacity(patterns: object, models: object, **settings: Any) -> Result:
    return capacity(**settings)


def _against_stored(patterns: PatternSet, models: Sequence[Model], **settings: Any) -> Result:
    """Sweep over the number of stored patterns, in even steps that end with all of them."""
    if len(settings["flips"]) > _MOST_CHARTS:
        raise ValueError(f"give at most {_MOST_CHARTS} numbers of flips: each gets its own chart")
    step = len(patterns) // _MOST_POINTS + 1
    counts = sorted(range(len(patterns), 0, -step))
    return sweep(patterns, models, stored=counts, across=Axis.STORED, **settings)


def _tuned(settings: Mapping[str, Any]) -> str:
    """The name of the parameter that `tuning` varies under these settings."""
    return str(settings.get("parameter") or TuningSpec().parameter)


def _overridden_by_tuning(settings: Mapping[str, Any]) -> dict[str, str]:
    return {_tuned(settings): "this tries each of --values"}


def _rules_for_tuning(settings: Mapping[str, Any]) -> tuple[str, ...]:
    return rules_taking(_tuned(settings))


_SWEEP = Experiment(
    "sweep",
    "",
    "Count errors against flips, occlusion and the number of stored patterns.",
    sweep,
    SweepSpec,
)
_LOADING = Experiment(
    "loading",
    "",
    "Store more and more random patterns with each rule, and count the cues that fail.",
    partial(_on_random_patterns, loading),
    LoadingSpec,
    on_patterns=False,
)
_SCALING = Experiment(
    "scaling",
    "",
    "Find how many random patterns each rule can store, for each number of cells.",
    partial(_on_random_patterns, scaling),
    ScalingSpec,
    on_patterns=False,
)
_TABLE = (
    _SWEEP,
    Experiment(
        "stored",
        "Error against stored patterns",
        "Store one pattern, then two, and so on. Flip cells to make cues, and count those that "
        "are recalled wrongly.",
        _against_stored,
        SweepSpec,
        shown=("flips", "trials", "exact"),
        suggest=_textbook_flips,
        command=False,
    ),
    replace(
        _SWEEP,
        name="flips",
        title="Error against flips",
        summary="Flip more and more random cells of each stored pattern.",
        question="How much noise can it undo?",
        shown=("flips", "trials", "exact"),
        suggest=_range_of_flips,
        command=False,
    ),
    replace(
        _SWEEP,
        name="occlusion",
        title="Error against occlusion",
        summary="Cover more and more of each stored pattern.",
        question="How much of a cue can be missing?",
        shown=("occlusions", "side", "trials", "exact"),
        suggest=_always({"occlusions": "0-90/10"}),
        command=False,
    ),
    Experiment(
        "temperature",
        "Overlap against temperature",
        "Start at each stored pattern, repeat recall with noise, and see how near the state stays.",
        temperature,
        TemperatureSpec,
        question="How hot can it get and still remember?",
        shown=("temperatures", "relative", "sweeps", "trials"),
        suggest=_temperature_defaults,
        in_place_of_step=Mode.ASYNC,
        overrides=_always(
            {
                "temperature": "this tries each of --temperatures",
                "limit": "each run lasts for --sweeps",
            }
        ),
    ),
    Experiment(
        "pruning",
        "Error against pruning",
        "Cut more and more connections, and count the cues that fail.",
        pruning,
        PruningSpec,
        question="How many links can it lose?",
        shown=("shares", "flips", "trials", "exact"),
        suggest=_pruning_defaults,
        required=("flips",),
        overrides=_always({"pruned": "this tries each of --shares"}),
        suits=attrgetter("has_matrix"),
    ),
    Experiment(
        "tuning",
        "Error against a parameter",
        "Vary one parameter of a rule, and count the cues that fail.",
        tuning,
        TuningSpec,
        question="Which value works best?",
        shown=("parameter", "values", "flips", "trials", "exact"),
        suggest=partial(_scaled_flips, 4),
        required=("flips",),
        overrides=_overridden_by_tuning,
        needs=_rules_for_tuning,
    ),
    Experiment(
        "capacity",
        "",
        "Store random patterns with Hebb's rule, and compare the errors with the theory.",
        _hebbs_capacity,
        CapacitySpec,
        rules=0,
        on_patterns=False,
    ),
    _LOADING,
    _SCALING,
    # The window has one experiment on capacity, which starts from the case of Hebb's theory.
    replace(
        _LOADING,
        name="capacity",
        title="Capacity",
        across="the load P/N",
        shown=("cells", "loads", *_ON_RANDOM_SETS),
        suggest=_always({"cells": "500", "loads": "0.02-0.2/0.02, 0.3-1/0.1", "noise": 0.0}),
        command=False,
    ),
    replace(
        _SCALING,
        name="capacity_across_n",
        title="Capacity",
        across="the number of cells N",
        shown=("cells", "recalled", *_ON_RANDOM_SETS, "most"),
        suggest=_always({"cells": "20-80/10"}),
        command=False,
    ),
    Experiment(
        "confusion",
        "Confusion table",
        "Count how often each pattern is recalled as another one.",
        partial(_with_first_rule, confusion),
        FlipSpec,
        question="Which patterns does it confuse?",
        shown=("flips", "trials", "exact"),
        suggest=partial(_scaled_flips, 7),
        rules=1,
        required=("flips",),
    ),
    # In the window it has a page of its own.
    Experiment(
        "landscape",
        "",
        "Count the fixed points, and list the attractors with their energies and basin sizes.",
        partial(_with_first_rule, landscape),
        LandscapeSpec,
        rules=1,
        overrides=_always(
            {"temperature": "fixed points and basins are those of recall without noise"}
        ),
    ),
)

#: The experiments that are commands, by their names.
EXPERIMENTS = {experiment.name: experiment for experiment in _TABLE if experiment.command}
#: The experiments that the window offers, by the names that a pad holds.
IN_WINDOW = {experiment.name: experiment for experiment in _TABLE if experiment.title}
