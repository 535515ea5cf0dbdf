"""Edits of a pad's patterns, drawing and rule: pure functions from pad to pad."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

import numpy as np

from hebbpad.app.model.art import grid_of, painted
from hebbpad.app.model.cue_edits import cue_from_pattern, damage_like, occlude_share, restore_cue
from hebbpad.core.base.builtin import builtin_set
from hebbpad.core.base.grids import (
    DEFAULT_SHAPE,
    PatternSet,
    Position,
    Shape,
    check_pattern_count,
    check_shape,
    clean_name,
    fit_grids,
    from_art,
    shape_text,
    to_art,
)
from hebbpad.core.base.parameters import Spec
from hebbpad.core.memory.spec import ByRule, Mode, RuleSpec, own_mode
from hebbpad.core.pad.fields import Pad, StoredPattern, blank, empty_pad

_Part = TypeVar("_Part", bound=Spec)


def changed(part: _Part, path: str, value: Any) -> _Part:
    """Return a copy of `part` with the field at a dotted `path`, such as `cue.roll`, changed."""
    name, _, rest = path.partition(".")
    if rest:
        value = changed(getattr(part, name), rest, value)
    return part.but(**{name: value})


def starting_pad() -> Pad:
    """Return the pad that the window opens with: the textbook digits, with the 0 half covered.

    Its experiment is on all ten digits, since hardly any cue of three patterns fails.
    """
    pad = occlude_share(load_set(empty_pad(DEFAULT_SHAPE), builtin_set("textbook")), 0.5)
    return pad.but(experiment=pad.experiment.but(on_digits=True, values={"stored": {"flips": "4"}}))


def paint(pad: Pad, cells: Iterable[Position], dark: bool) -> Pad:
    """Make these cells of the drawing dark, or else white."""
    return _with_canvas(pad, painted(pad.canvas, pad.shape, cells, dark))


def clear_drawing(pad: Pad) -> Pad:
    """Make every cell of the drawing white."""
    return _with_canvas(pad, blank(pad.shape))


def invert_drawing(pad: Pad) -> Pad:
    """Swap dark and white in the drawing."""
    return _with_canvas(pad, to_art(-grid_of(pad.canvas, pad.shape)))


def shift_drawing(pad: Pad, down: int, right: int) -> Pad:
    """Move the drawing by some cells. Those that leave one edge come back at the other."""
    shifted = np.roll(grid_of(pad.canvas, pad.shape), (down, right), axis=(0, 1))
    return _with_canvas(pad, to_art(shifted))


def store(pad: Pad) -> Pad:
    """Store the drawing and make it the cue, undamaged. While a pattern is edited, end that."""
    if pad.editing is not None:
        return pad.but(editing=None)
    check_pattern_count(len(pad.patterns) + 1)
    stored = StoredPattern(clean_name(pad.drawing_name) or next_name(pad), pad.drawing)
    cleared = pad.but(drawing=blank(pad.shape), drawing_name="")
    return _appended(restore_cue(cleared), [stored])


def next_name(pad: Pad) -> str:
    """Return a name such as "P4" that no stored pattern has."""
    taken = {pattern.name for pattern in pad.patterns}
    number = len(taken) + 1
    while f"P{number}" in taken:
        number += 1
    return f"P{number}"


def rename(pad: Pad, index: int, name: str) -> Pad:
    """Rename the pattern at `index`. An empty name leaves the old one."""
    return _with_pattern(pad, index, name=clean_name(name) or pad.patterns[index].name)


def toggle(pad: Pad, index: int) -> Pad:
    """Switch the pattern at `index` off if it is on, and on if it is off."""
    return _with_pattern(pad, index, enabled=not pad.patterns[index].enabled)


def duplicate(pad: Pad, index: int) -> Pad:
    """Put a copy of the pattern at `index` right after it."""
    check_pattern_count(len(pad.patterns) + 1)
    order = list(range(len(pad.patterns)))
    order.insert(index, index)
    copied = _arranged(pad, order)
    return rename(copied, index + 1, f"{pad.patterns[index].name} copy")


def remove(pad: Pad, index: int) -> Pad:
    """Remove the pattern at `index`."""
    return _arranged(pad, [kept for kept in range(len(pad.patterns)) if kept != index])


def remove_all(pad: Pad) -> Pad:
    """Remove every stored pattern."""
    return _arranged(pad, [])


def start_empty(pad: Pad) -> Pad:
    """Remove every stored pattern, and the cue's copy of one. Its damage stays for the next."""
    return changed(remove_all(pad), "cue.cells", blank(pad.shape))


def move(pad: Pad, index: int, place: int) -> Pad:
    """Move the pattern at `index` to `place`, or to the end of the list that is nearest to it."""
    order = list(range(len(pad.patterns)))
    order.insert(max(place, 0), order.pop(index))
    return _arranged(pad, order)


def resize(pad: Pad, shape: Shape) -> Pad:
    """Stretch every pattern, the drawing and the cue to a new grid."""
    check_shape(shape)

    def fitted(arts: Sequence[str]) -> list[str]:
        return [to_art(grid) for grid in fit_grids(from_art(arts, pad.shape), shape)]

    cue = pad.cue
    drawing, cells, flipped, occluded = fitted([pad.drawing, cue.cells, cue.flipped, cue.occluded])
    arts = fitted([pattern.cells for pattern in pad.patterns])
    # Weights of the user's own fit only their number of cells.
    memory = pad.memory if math.prod(shape) == pad.size else pad.memory.but(own=None)
    return pad.but(
        shape=shape,
        memory=memory,
        patterns=tuple(old.but(cells=art) for old, art in zip(pad.patterns, arts, strict=True)),
        drawing=drawing,
        cue=cue.but(
            cells=cells, flipped=flipped, occluded=occluded, flipped_by_hand=(), occluded_by_hand=()
        ),
    )


def load_set(pad: Pad, patterns: PatternSet) -> Pad:
    """Put a set in place of the stored patterns, on its own grid.

    If that is another grid, the drawing is cleared, and the cue is damaged afresh in the same way.
    """
    emptied = remove_all(pad)
    if patterns.shape != pad.shape:
        undrawn = emptied.but(drawing=blank(pad.shape), drawing_name="")
        emptied = damage_like(resize(undrawn, patterns.shape), pad)
    return add_set(emptied, patterns)


def add_set(pad: Pad, patterns: PatternSet) -> Pad:
    """Store a set after the patterns that are there, and make its first the cue."""
    if patterns.shape != pad.shape:
        raise ValueError(
            f"the new patterns are {shape_text(patterns.shape)}, "
            f"but the stored ones are {shape_text(pad.shape)}"
        )
    check_pattern_count(len(pad.patterns) + len(patterns))
    added = (
        StoredPattern(clean_name(name) or "?", to_art(grid))
        for name, grid in zip(patterns.names, patterns.grids, strict=True)
    )
    return _appended(pad, added)


def choose_rule(pad: Pad, name: str) -> Pad:
    """Make `name` the memory's rule, with the parameters that it had when it was last chosen.

    A rule that is made for repeated recall brings that mode, and takes it away again.
    """
    old_mode = own_mode(pad.memory.rule)
    new_mode = own_mode(name)
    user_chose_mode = pad.recall.mode != old_mode
    if new_mode != old_mode and (new_mode != Mode.STEP or not user_chose_mode):
        pad = changed(pad, "recall.mode", new_mode)
    memory, others = _switched(pad.memory, pad.other_parameters, name)
    # Weights of the user's own would hide the new rule.
    own = pad.memory.own if name == pad.memory.rule else None
    return pad.but(memory=memory.but(own=own), other_parameters=others)


def with_settings(pad: Pad, rule: str | None = None, **settings: object) -> Pad:
    """Return the pad under this rule, if one is given, and with these settings by their names.

    A command's flags, a course's keys and a goal's changes all take this one way to a `Model`.
    """
    if rule is not None:
        pad = choose_rule(pad, rule)
    model = pad.model.but(**settings)
    return pad.but(memory=model.memory, recall=model.recall)


def set_sequence(pad: Pad, sequence: bool) -> Pad:
    """Store the patterns as a sequence, or not. One step would not play it, so recall repeats."""
    if sequence and pad.recall.mode == Mode.STEP:
        pad = changed(pad, "recall.mode", Mode.SYNC)
    return changed(pad, "memory.sequence", sequence)


def choose_associator_rule(pad: Pad, name: str) -> Pad:
    """Make `name` the associator's rule, with the parameters that it had when last chosen."""
    rule, others = _switched(pad.associator.rule, pad.associator.other_parameters, name)
    return pad.but(associator=pad.associator.but(rule=rule, other_parameters=others))


def _switched(spec: RuleSpec, others: ByRule, name: str) -> tuple[RuleSpec, ByRule]:
    """Return `spec` under the rule `name`, and the parameters now put by for the other rules."""
    others = dict(others)
    if spec.parameters:
        others[spec.rule] = dict(spec.parameters)
    parameters = others.pop(name, {})
    return spec.but(rule=name, parameters=parameters), others


def _appended(pad: Pad, added: Iterable[StoredPattern]) -> Pad:
    """Add patterns at the end, and make the first of them the cue."""
    return cue_from_pattern(pad.but(patterns=(*pad.patterns, *added)), len(pad.patterns))


def _with_canvas(pad: Pad, art: str) -> Pad:
    """Put `art` where the drawing grid paints: in the drawing, or the pattern being edited."""
    if pad.editing is None:
        return pad.but(drawing=art)
    return _with_pattern(pad, pad.editing, cells=art)


def _with_pattern(pad: Pad, index: int, **fields: object) -> Pad:
    patterns = list(pad.patterns)
    patterns[index] = patterns[index].but(**fields)
    return pad.but(patterns=tuple(patterns))


def _arranged(pad: Pad, order: list[int]) -> Pad:
    """Keep the patterns at the indices in `order`, in that order.

    The cue and the editor follow their patterns. A cue whose pattern is gone keeps its cells.
    """

    def followed(index: int | None) -> int | None:
        return order.index(index) if index is not None and index in order else None

    source = followed(pad.cue.source)
    cells = pad.clean_cue if source is None else pad.cue.cells
    return pad.but(
        patterns=tuple(pad.patterns[index] for index in order),
        editing=followed(pad.editing),
        cue=pad.cue.but(source=source, cells=cells),
    )
