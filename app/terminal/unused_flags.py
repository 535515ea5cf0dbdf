"""Refusing a flag that would do nothing beside the others. `sources` refuses those of reading."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from hebbpad.core.memory.spec import ComparedRule, Mode, Model
from hebbpad.core.pad.fields import Pad
from hebbpad.core.rules import RULES

# The flags that were given, by their keywords, with the command's name under "command".
Flags = Mapping[str, Any]
# For each flag that would do nothing, why.
_Reasons = dict[str, str]

# The commands that run the mode as it is set. The others always repeat the recall.
_IN_THE_GIVEN_MODE = ("recall", "sweep", "confusion", "pruning", "tuning")
# Pruning is always random. A recall takes a seed in every mode, as it does in the library.
_ALWAYS_SEEDED = ("pruning", "recall")
# The outputs of `weights` that record how recall goes, or show it.
_WITH_CONVENTIONS = (".npz", ".mat", ".gif")


def refuse_unused_flags(flags: Flags, models: Sequence[Model], pad: Pad) -> None:
    """Raise `ValueError` for the first flag that cannot change what the command gives.

    `pad` holds the defaults. A seed, limit or convention that only repeats one is let through.
    """
    _refuse_one_step(flags)
    reasons = {
        **_without_their_partner(flags),
        **_unused_by_one_step(flags, models),
        **_unused_by_weights(flags),
        **_unused_without_chance(flags, models),
    }
    defaults = {
        "seed": pad.seed,
        "limit": pad.recall.limit,
        "ties": pad.memory.ties,
        "sequence": pad.memory.sequence,
    }
    for name, reason in reasons.items():
        if name in flags and flags[name] != defaults.get(name):
            raise ValueError(f"{reason}, so --{name.replace('_', '-')} does not apply")


def refuse_overruled_flags(flags: Flags, rules: Sequence[ComparedRule]) -> None:
    """Raise `ValueError` for a flag that every rule of `--rules` overrules with its own option."""
    if "mode" in flags and all(each.mode for each in rules):
        raise ValueError("each of --rules names its own mode, so --mode does not apply")
    if flags.get("zero_diagonal") is False and all(each.zero_diagonal for each in rules):
        raise ValueError(
            "each of --rules has a zero diagonal, so --no-zero-diagonal does not apply"
        )


def _refuse_one_step(flags: Flags) -> None:
    command = flags["command"]
    repeats = command not in _IN_THE_GIVEN_MODE and flags.get("limit") != 1
    if repeats and flags.get("mode") == Mode.STEP:
        raise ValueError(f"{command} repeats the recall, so --mode step does not apply")


def _without_their_partner(flags: Flags) -> _Reasons:
    reasons = {}
    if "weights" not in flags:
        reasons["weights_order"] = "there is no --weights"
    if _covered_shares(flags) is None:
        reasons["side"] = reasons["unknown"] = "there is no --occlude"
    return reasons


def _unused_by_one_step(flags: Flags, models: Sequence[Model]) -> _Reasons:
    one_step = all(model.recall.mode == Mode.STEP for model in models)
    if one_step and flags["command"] in _IN_THE_GIVEN_MODE and flags.get("limit") != 1:
        return {"limit": "the mode step makes just one sweep"}
    return {}


def _unused_by_weights(flags: Flags) -> _Reasons:
    """The conventions that do nothing when the command `weights` writes only the matrix."""
    if flags["command"] != "weights" or Path(flags["output"]).suffix.lower() in _WITH_CONVENTIONS:
        return {}
    reasons = {"ties": "a tie arises only in recall"}
    if "weights" in flags:
        reasons["sequence"] = "nothing is learned"
    return reasons


def _unused_without_chance(flags: Flags, models: Sequence[Model]) -> _Reasons:
    if _draws_cues(flags) or any(_recalls_at_random(flags, model) for model in models):
        return {}
    reasons = {"trials": "each pattern has just one cue"}
    if not any(map(_learns_at_random, models)) and flags["command"] not in _ALWAYS_SEEDED:
        reasons["seed"] = "nothing here is random"
    return reasons


def _covered_shares(flags: Flags) -> object:
    """The value of --occlude, which is one share for `recall` and a list for `sweep`."""
    return flags.get("occlude", flags.get("occlusions"))


def _draws_cues(flags: Flags) -> bool:
    """Whether the command makes its cues at random."""
    if flags["command"] == "weights":
        return False
    if flags["command"] == "recall":
        return bool(flags.get("flip"))
    from_one_side = _covered_shares(flags) is not None and flags.get("side", "random") != "random"
    return not (flags.get("exact") or from_one_side)


def _recalls_at_random(flags: Flags, model: Model) -> bool:
    if flags["command"] == "weights":
        return False
    return bool(model.recall.temperature) or model.recall.has_random_order


def _learns_at_random(model: Model) -> bool:
    memory = model.memory
    if memory.pruned:
        return True
    if memory.own and memory.own.replaces_rule:
        return False
    rule = RULES[memory.rule]
    # A rule that can start from several places uses its seed only for a random start.
    if rule.takes("start"):
        return memory.parameters.get("start") == "random"
    return rule.takes("seed")
