"""Pads of earlier formats, as JSON, brought up one format at a time."""

import math
from typing import Any

from hebbpad.core.base.parameters import check_parameters
from hebbpad.core.pad.plasticity import EARLIER_DEFAULTS

Json = dict[str, Any]

# For each experiment of format 1: the setting that its text of `levels` was, and the shared ones.
_FORMAT_1_SETTINGS = {
    "stored": ("flips", ("trials", "exact")),
    "flips": ("flips", ("trials", "exact")),
    "occlusion": ("occlusions", ("side", "trials", "exact")),
    "capacity": ("cells", ("trials",)),
    "confusion": ("flips", ("trials", "exact")),
}
# The experiments of format 1 whose level was one number, and not a list.
_FORMAT_1_SINGLE_LEVELS = ("capacity", "confusion")
_MOST_DIGITS = 19

# The experiments of format 2 that compared rules on random patterns, with their kinds now.
_FORMAT_2_KINDS = {"loading": "capacity", "scaling": "capacity_across_n"}
_FORMAT_2_RULES = ({"rule": "hebb", "mode": "step"}, {"rule": "pseudoinverse", "mode": "step"})
# The defaults of format 2's `loading`, where those of its successor differ.
_FORMAT_2_LOADING = {"cells": "100", "loads": "0.05-1.2/0.05", "noise": 10.0}
_CUES_PER_SET = 100
_MOST_SETS = 10**6


def from_format_3(pad: Json) -> Json:
    """Return a pad of format 3 as one of format 4, with the same plasticity runs."""
    return pad | {"plasticity": EARLIER_DEFAULTS | pad.get("plasticity", {})}


def from_format_2(pad: Json) -> Json:
    """Return a pad of format 2 as one of format 3. One of format 3 stays as it is."""
    if "experiment" not in pad:
        return dict(pad)
    return pad | {"experiment": current_experiment(pad["experiment"])}


def current_experiment(table: Json) -> Json:
    """Return the `experiment` table of a pad or a course, as format 3 has it.

    Format 2 had three experiments on capacity, and format 3 has one with rules of its own, across
    the load or across N. A table that is up to date stays as it is. It may leave out any key.
    """
    current = dict(table.items())
    kind = current.get("kind")
    values = dict(current.get("values", {}).items())
    compared_rules = any(old == kind or values.get(old) for old in _FORMAT_2_KINDS)
    if compared_rules and kind != "capacity":
        rules = current.get("rules", _FORMAT_2_RULES)
        current.setdefault("capacity_rules", [_with_repeated_recall(rule) for rule in rules])
    if kind in _FORMAT_2_KINDS:
        current["kind"] = _FORMAT_2_KINDS[kind]
    if "values" in current or kind == "loading":
        current["values"] = _current_values(values, kind)
    return current


def _current_values(values: Json, kind: object) -> Json:
    """`capacity` and `loading` have become one. It takes the settings of the one last chosen."""
    current = {name: settings for name, settings in values.items() if name not in _FORMAT_2_KINDS}
    if "scaling" in values:
        current[_FORMAT_2_KINDS["scaling"]] = values["scaling"]
    if kind == "loading" or (kind != "capacity" and values.get("loading")):
        current["capacity"] = _FORMAT_2_LOADING | values.get("loading", {})
    elif "capacity" in values:
        current["capacity"] = _from_hebb_capacity(values["capacity"])
    return current


def _from_hebb_capacity(old: Json) -> Json:
    """Its one size becomes a list of sizes, and its number of cues a number of sets."""
    settings = dict(old.items())
    if isinstance(settings.get("cells"), int):
        settings["cells"] = str(settings["cells"])
    trials = settings.pop("trials", None)
    if isinstance(trials, int) and trials > 0:
        settings["sets"] = math.ceil(min(trials, _MOST_SETS * _CUES_PER_SET) / _CUES_PER_SET)
    elif trials is not None:
        # As text it is kept, and refused only when the experiment runs.
        settings["sets"] = str(trials)
    return settings


def _with_repeated_recall(rule: Json) -> Json:
    """One step was only the default of the other experiments, whose rules capacity shared."""
    if rule.get("mode") == "step":
        return rule | {"mode": "sync"}
    return dict(rule)


def from_format_1(pad: Json) -> tuple[Json, list[tuple[str, Json]]]:
    """Return a pad of format 1 as one of format 2, and the pieces of work shelved inside it.

    Each piece comes with its label, and is a pad of format 2 too.
    """
    pad = dict(pad)
    pad.pop("lesson", None)
    shelved = []
    for piece in pad.pop("shelf", ()):
        work, shelved_in_it = from_format_1(piece["pad"])
        shelved.append((str(piece["label"]), work))
        shelved.extend(shelved_in_it)
    cue = pad["cue"]
    if cue.get("source") is not None:
        # These were the cells of an earlier cue, which no page showed.
        pad["cue"] = cue | {"cells": cue["cells"].replace("#", ".")}
    _gather_specs(pad)
    pad["experiment"] = _experiment_of_format_1(dict(pad.get("experiment", {})))
    return pad, shelved


def _gather_specs(pad: Json) -> None:
    """Move the loose settings into the specs of the memory, the recall and the associator."""
    memory, pad["other_parameters"] = _rule_spec(pad.pop("rule", {}))
    pad["memory"] = memory | pad.pop("conventions", {})
    pad["recall"] = {name: pad.pop(name) for name in ("mode", "seed") if name in pad}
    associator = dict(pad.get("associator", {}))
    associator["rule"], associator["other_parameters"] = _rule_spec(associator.get("rule", {}))
    pad["associator"] = associator


def _rule_spec(choice: Json) -> tuple[Json, Json]:
    """The chosen rule with its parameters, and the parameters of the other rules."""
    name = choice.get("name", "hebb")
    by_rule = dict(choice.get("parameters", {}))
    parameters = by_rule.pop(name, {})
    return {"rule": name, "parameters": parameters}, by_rule


def _experiment_of_format_1(old: Json) -> Json:
    """Format 1 had one text of `levels` for each kind, and shared the other settings."""
    shared: Json = {name: old.pop(name) for name in ("side", "trials", "exact") if name in old}
    levels = old.pop("levels", {})
    old["values"] = {
        kind: _values_of_format_1(kind, levels.get(kind, "").strip(), shared)
        for kind in _FORMAT_1_SETTINGS
    }
    if old.get("kind") == "gallery":
        # The Landscape page has taken its place, and its one setting is among the shared ones.
        del old["kind"]
    if "entrants" in old:
        old["rules"] = old.pop("entrants")
    return old


def _values_of_format_1(kind: str, typed: str, shared: Json) -> Json:
    # Imported here, since the window opens without the experiments.
    from hebbpad.core.experiments import EXPERIMENTS, IN_WINDOW

    level_name, shared_names = _FORMAT_1_SETTINGS[kind]
    values = {name: shared[name] for name in shared_names if name in shared}
    if typed:
        is_number = typed.isdecimal() and len(typed) <= _MOST_DIGITS
        values[level_name] = int(typed) if is_number and kind in _FORMAT_1_SINGLE_LEVELS else typed
    # Format 2's `capacity` had the settings that the command of that name has.
    parameters = (IN_WINDOW | EXPERIMENTS)[kind].spec.described().values()
    for name, value in values.items():
        try:
            check_parameters(kind, parameters, {name: value})
        except ValueError:
            # As text it is kept, and refused only when the experiment runs.
            values[name] = str(value)
    return values
