"""What a goal takes from a student's pad, and how a goal is put in words."""

import math
from collections.abc import Collection, Mapping

from msgspec.structs import asdict

from hebbpad.app.model.associator.probes import with_probes_of
from hebbpad.app.model.edits import changed, with_settings
from hebbpad.app.teaching.course.steps import DRAWN_PARTS, Bounds, Change
from hebbpad.app.teaching.course.wording import value_text
from hebbpad.app.teaching.setups.setup import SETTINGS
from hebbpad.core.base.grids import shape_text
from hebbpad.core.base.numbers import counted
from hebbpad.core.display.text.sentences import quoted
from hebbpad.core.memory.own_weights import Symmetrise
from hebbpad.core.pad.fields import Pad, StoredPattern
from hebbpad.core.pad.patterns import switched_on
from hebbpad.core.pad.plasticity import EARLIER_DEFAULTS, FORMULA_FIELDS

# A student's recall runs for at most this many sweeps, unless the set-up allows more.
MOST_SWEEPS = 1000
# Each of these rewrites the whole of W, and cannot be interrupted.
_MOST_SYMMETRISINGS = 50
_WHOLE_PARTS = (Change.MEMORY, Change.RECALL, Change.ASSOCIATOR, Change.PLASTICITY)
# What each measure that is a count counts.
_COUNTED = {
    "stable": "stable pattern",
    "unstable": "unstable pattern",
    "wrong_cells": "wrong cell",
    "sweeps": "sweep",
    "flips": "flip",
    "fixed_points": "fixed point",
    "exact_pairs": "exact output",
}
# What a measure is called in a sentence, where its own name will not do.
_NOUNS = {
    "reached": "pattern that is reached",
    "overlaps": "list of overlaps",
    "net_inputs": "list of net inputs",
    "weights": "matrix W",
    "associator_weights": "matrix W",
    "outputs": "list of outputs",
    "recalled_input": "input that is recalled",
    "probe": "probe's output",
    "length": "length of w",
    "direction": "direction of w",
    "alignment": "alignment of w with the principal component",
    "learned_weights": "vector w",
    "remembered": "variable",
}
# For each measure that says yes or no: what it is about, and what a yes would have that do.
_CLAIMS = {
    "recalled": ("The cue's pattern", "be recalled"),
    "is_stable": ("The pattern", "be stable"),
    "pair_recalled": ("The probe's pair", "be recalled"),
    "orthonormal": ("The inputs", "be orthonormal"),
    "diverges": ("The weights", "run away"),
    "explodes": ("The weights", "grow without end"),
}


def with_changes(set_up: Pad, theirs: Pad, allowed: Collection[str]) -> Pad:
    """Give the lecturer's `set_up`, with only the `allowed` parts taken from a student's pad."""
    needs_grid = {*DRAWN_PARTS, Change.MEMORY} & set(allowed)
    if needs_grid and theirs.shape != set_up.shape:
        raise ValueError(f"the grid must stay {shape_text(set_up.shape)}")
    pad = _with_allowed_patterns(set_up, theirs, allowed)
    if Change.CUE in allowed:
        pad = _with_cue(pad, theirs)
    for part in _WHOLE_PARTS:
        if part in allowed:
            pad = changed(pad, part, getattr(theirs, part))
    pad = _with_single_settings(pad, theirs, allowed)
    if Change.PROBE in allowed:
        pad = pad.but(associator=with_probes_of(pad.associator, theirs.associator))
    if Change.ASSOCIATOR_RULE in allowed:
        pad = changed(pad, "associator.rule", theirs.associator.rule)
    if Change.FORMULA in allowed:
        formula = {name: getattr(theirs.plasticity, name) for name in FORMULA_FIELDS}
        pad = pad.but(plasticity=pad.plasticity.but(**formula))
    return _bounded(pad, set_up)


def leaves_out(judged: Pad, theirs: Pad) -> bool:
    """Whether the student has changed something that the `judged` pad did not take."""
    # Work that an earlier release saved differs in these, though the student never set them.
    as_judged = {name: getattr(judged.plasticity, name) for name in EARLIER_DEFAULTS}
    theirs = theirs.but(plasticity=theirs.plasticity.but(**as_judged))
    parts = (Change.PATTERNS, *_WHOLE_PARTS)
    return any(getattr(judged, part) != getattr(theirs, part) for part in parts)


def wanted_text(wanted: float | str | Bounds) -> str:
    """Put what a goal wants of one measure in words, such as `at least 6`."""
    if not isinstance(wanted, Bounds):
        return value_text(wanted)
    ends = []
    if math.isfinite(wanted.at_least):
        ends.append(f"at least {value_text(wanted.at_least)}")
    if math.isfinite(wanted.at_most):
        ends.append(f"at most {value_text(wanted.at_most)}")
    return " and ".join(ends) or "anything"


def shortfall_sentence(measure: str, found: str, wanted: float | str | Bounds) -> str:
    """Say how a measure, which has the value `found`, misses what a goal wants of it."""
    if measure in _CLAIMS:
        subject, claim = _CLAIMS[measure]
        return f"{subject} {'must' if wanted == 'yes' else 'must not'} {claim}."
    if measure in _COUNTED:
        have = counted(int(found), _COUNTED[measure])
        return f"You have {have}, and the goal is {wanted_text(wanted)}."
    noun = _NOUNS.get(measure, measure.replace("_", " "))
    if isinstance(wanted, Bounds) and math.isfinite(wanted.at_most - wanted.at_least):
        ends = f"{value_text(wanted.at_least)} and {value_text(wanted.at_most)}"
        return f"The {noun} is {found}, and it should lie between {ends}."
    return f"The {noun} is {found}, and it should be {wanted_text(wanted)}."


def goal_text(goal: Mapping[str, float | str | Bounds]) -> str:
    """Put a whole goal in words, such as `stable: 3; unstable: 0`."""
    parts = (f"{name.replace('_', ' ')}: {wanted_text(wanted)}" for name, wanted in goal.items())
    return "; ".join(parts)


def _index_of(patterns: tuple[StoredPattern, ...], cells: str) -> int | None:
    """Give the index of the first pattern that has these cells."""
    return next((index for index, each in enumerate(patterns) if each.cells == cells), None)


def _with_allowed_patterns(set_up: Pad, theirs: Pad, allowed: Collection[str]) -> Pad:
    if Change.PATTERNS in allowed:
        return _with_patterns(set_up, theirs.patterns)
    pad = set_up
    if Change.TICKED_PATTERNS in allowed:
        pad = _with_patterns(pad, _ticked_like(pad, theirs))
    if Change.PATTERN_ORDER in allowed:
        pad = _with_patterns(pad, _ordered_like(pad, theirs))
    if Change.ADDED_PATTERNS in allowed:
        pad = _with_patterns(pad, _set_and_added(pad, theirs))
    return pad


def _ticked_like(set_up: Pad, theirs: Pad) -> tuple[StoredPattern, ...]:
    """Give the set-up's patterns, each switched on if the student has it stored."""
    stored = {each.cells for each in switched_on(theirs.patterns)}
    return tuple(each.but(enabled=each.cells in stored) for each in set_up.patterns)


def _ordered_like(set_up: Pad, theirs: Pad) -> tuple[StoredPattern, ...]:
    """Give the patterns that the set-up stores, in the order that the student has them in."""
    order = [each.cells for each in switched_on(theirs.patterns)]
    stored = switched_on(set_up.patterns)
    for pattern in stored:
        if pattern.cells not in order:
            raise ValueError(
                f"you may only change the order here, so {quoted(pattern.name)} must stay stored "
                "as it was"
            )
    return tuple(sorted(stored, key=lambda each: order.index(each.cells)))


def _set_and_added(set_up: Pad, theirs: Pad) -> tuple[StoredPattern, ...]:
    """Give the patterns that the set-up stores, and after them the student's others."""
    stored = switched_on(set_up.patterns)
    others = list(theirs.patterns)
    for pattern in stored:
        kept = next((each for each in switched_on(others) if each.cells == pattern.cells), None)
        if kept is None:
            raise ValueError(
                f"you may only add patterns here, so {quoted(pattern.name)} must stay stored "
                "as it was"
            )
        others.remove(kept)
    return (*stored, *others)


def _with_patterns(pad: Pad, patterns: tuple[StoredPattern, ...]) -> Pad:
    """The cue keeps its cells, wherever its pattern has gone."""
    cue = pad.cue.but(source=_index_of(patterns, pad.clean_cue), cells=pad.clean_cue)
    return pad.but(patterns=patterns, editing=None, cue=cue)


def _with_cue(pad: Pad, theirs: Pad) -> Pad:
    cue = theirs.cue.but(
        source=_index_of(pad.patterns, theirs.clean_cue),
        cells=theirs.clean_cue,
        occluded_as=pad.cue.occluded_as,
    )
    return pad.but(cue=cue)


def _with_single_settings(pad: Pad, theirs: Pad, allowed: Collection[str]) -> Pad:
    """Take the single settings that are allowed. A rule's parameter counts only for that rule."""
    values = asdict(theirs.recall) | asdict(theirs.memory)
    if theirs.memory.rule == pad.memory.rule:
        values |= theirs.memory.parameters
    taken = {name: values[name] for name in allowed if name in SETTINGS and name in values}
    return with_settings(pad, **taken)


def _bounded(pad: Pad, set_up: Pad) -> Pad:
    """Keep a student's settings from asking for work or memory without end."""
    changes = pad.memory.own.changes if pad.memory.own else ()
    if sum(isinstance(change, Symmetrise) for change in changes) > _MOST_SYMMETRISINGS:
        raise ValueError(f"the weights may be symmetrised at most {_MOST_SYMMETRISINGS} times")
    limit = min(pad.recall.limit, max(set_up.recall.limit, MOST_SWEEPS))
    pad = changed(pad, "recall.limit", limit)
    return changed(pad, "plasticity.rules", tuple(dict.fromkeys(pad.plasticity.rules)))
