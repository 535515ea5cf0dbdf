"""The commands that run experiments, all from the one table."""

import json
from argparse import Namespace
from typing import Any

from hebbpad.app.terminal.inputs import Inputs, lone_pad, models_of, terminal_progress
from hebbpad.core.base.grids import DEFAULT_SHAPE
from hebbpad.core.display.views.chart import Table
from hebbpad.core.display.views.result import Result
from hebbpad.core.experiments import Experiment
from hebbpad.core.experiments.contenders import without_settings
from hebbpad.core.experiments.random_sets import CAPACITY_MODE
from hebbpad.core.files.formats import RESULT_FORMATS, format_of
from hebbpad.core.files.write.writers import write_result
from hebbpad.core.memory.spec import ComparedRule, Mode, Model
from hebbpad.core.pad.fields import empty_pad


def run_experiment(experiment: Experiment, arguments: Namespace) -> None:
    """Run an experiment with a command's arguments, and print its result or write it to a file."""
    settings = {name: getattr(arguments, name) for name in experiment.spec.described()}
    _check_flags(experiment, arguments, settings)
    patterns = None
    models = []
    if experiment.on_patterns:
        inputs = _inputs(experiment, arguments, settings)
        patterns = inputs.patterns
        # A pad may hold settings that this experiment sets for itself.
        overridden = experiment.overrides(settings)
        models = [without_settings(model, overridden) for model in inputs.models]
        settings["seed"] = models[0].recall.seed
        if settings.get("occlusions"):
            settings["unknown"] = inputs.unknown
    elif experiment.rules != 0:
        models = _models_for_random_patterns(arguments, settings)
    with terminal_progress() as progress:
        result = experiment.function(patterns, models, progress=progress, **settings)
    _report(result, arguments)


def print_table(table: Table) -> None:
    """Print a table in aligned columns."""
    rows = [[_cell_text(value) for value in row] for row in (table.columns, *table.rows)]
    widths = [max(len(text) for text in column) for column in zip(*rows, strict=True)]
    for row in rows:
        padded = (text.ljust(width) for text, width in zip(row, widths, strict=True))
        print("  ".join(padded).rstrip())


def _check_flags(experiment: Experiment, arguments: Namespace, settings: dict[str, Any]) -> None:
    if settings.get("exact") and settings["trials"]:
        raise ValueError("give --trials or --exact, not both")
    if arguments.output:
        format_of(arguments.output, RESULT_FORMATS)
    for name, reason in experiment.overrides(settings).items():
        if getattr(arguments, name) is not None:
            raise ValueError(f"{reason}, so --{name} does not apply")


def _inputs(experiment: Experiment, arguments: Namespace, settings: dict[str, Any]) -> Inputs:
    """Where neither a flag nor a pad names a rule, an experiment that needs one chooses it."""
    needed = experiment.needs(settings)
    if needed and not (arguments.rules or arguments.weights or lone_pad(arguments)):
        arguments.rules = needed[0]
    return Inputs(arguments, experiment.in_place_of_step)


def _models_for_random_patterns(arguments: Namespace, settings: dict[str, Any]) -> list[Model]:
    """The flags among the experiment's own `settings` are not the rules', but for the seed."""
    flags = {}
    for name, value in vars(arguments).items():
        if value is not None and (name == "seed" or name not in settings):
            flags[name] = value
    rules = [ComparedRule.parse(text) for text in flags.get("rules", "hebb").split(",")]
    if "mode" not in flags:
        rules = [rule.but(mode=rule.mode or CAPACITY_MODE) for rule in rules]
    models = models_of(empty_pad(DEFAULT_SHAPE), rules, flags)
    if "limit" in flags and all(model.recall.mode == Mode.STEP for model in models):
        raise ValueError("the mode step makes one sweep, so --limit does not apply")
    return models


def _report(result: Result, arguments: Namespace) -> None:
    if arguments.output:
        write_result(result, arguments.output)
    if arguments.json:
        _print_json(result)
        return
    if result.preface:
        print(result.preface, end="\n" if arguments.output else "\n\n")
    if not arguments.output:
        print_table(result.table())


def _print_json(result: Result) -> None:
    table = result.table()
    rows = [dict(zip(table.columns, row, strict=True)) for row in table.rows]
    document = result.facts() | {"summary": result.summary, "rows": rows}
    print(json.dumps(document, ensure_ascii=False))


def _cell_text(value: object) -> str:
    if value is None:
        return "-"
    return f"{value:.4g}" if isinstance(value, float) else str(value)
