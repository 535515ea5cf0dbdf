"""The rules that tie a pad's parts together, checked when one comes from a file."""

import re

from hebbpad.core.base.arrays import as_count
from hebbpad.core.base.choices import check_choice
from hebbpad.core.base.grids import Shape, check_pattern_count, check_shape, shape_text
from hebbpad.core.base.parameters import check_parameters
from hebbpad.core.experiments import IN_WINDOW
from hebbpad.core.memory.associator import ASSOCIATOR_RULES
from hebbpad.core.memory.spec import ByRule, RuleSpec
from hebbpad.core.pad.associator import AssociatorSettings, Layer, Row, check_table_size, table_size
from hebbpad.core.pad.fields import ExperimentSettings, Pad
from hebbpad.core.pad.plasticity import check_plasticity
from hebbpad.core.rules import find_rule


def check_pad(pad: Pad) -> None:
    """Raise a `ValueError` that names the first thing wrong with `pad`."""
    check_shape(pad.shape)
    check_pattern_count(len(pad.patterns))
    _check_grids(pad)
    _check_index(pad, pad.cue.source, "the cue's source")
    _check_index(pad, pad.editing, "the edited pattern")
    _check_other_rules(pad.other_parameters)
    _check_other_rules(pad.associator.other_parameters)
    if pad.memory.own:
        pad.memory.own.check_size(pad.size)
    _check_experiment(pad.experiment)
    _check_associator(pad.associator)
    check_plasticity(pad.plasticity)


def _check_index(pad: Pad, index: int | None, what: str) -> None:
    if index is not None:
        as_count(index, what, 0, len(pad.patterns) - 1)


def _check_other_rules(by_rule: ByRule) -> None:
    for rule, parameters in by_rule.items():
        # Making the spec checks the rule's name and its parameters.
        RuleSpec(rule, parameters)


def _check_grids(pad: Pad) -> None:
    grids = [(f"pattern “{pattern.name}”", pattern.cells) for pattern in pad.patterns]
    grids += [("the cue", cells) for cells in (pad.cue.cells, pad.cue.flipped, pad.cue.occluded)]
    grids.append(("the drawing", pad.drawing))
    _check_arts(grids, pad.shape)


def _check_arts(grids: list[tuple[str, str]], shape: Shape) -> None:
    """Check each piece of art, which is given after the words that name it."""
    rows, cols = shape
    one_row = f"[#.]{{{cols}}}"
    art = re.compile("/".join([one_row] * rows))
    for what, cells in grids:
        if not art.fullmatch(cells):
            raise ValueError(f"{what} is not a {shape_text(shape)} grid of # and .")


def _check_experiment(settings: ExperimentSettings) -> None:
    for entry in (*settings.rules, *settings.capacity_rules):
        find_rule(entry.rule)
    for kind in (settings.kind, *settings.values):
        check_choice(kind, IN_WINDOW, "experiment")
        # Text is kept as it was typed, and judged when the experiment runs.
        given = {
            name: None if isinstance(value, str) else value
            for name, value in settings.values.get(kind, {}).items()
        }
        check_parameters(kind, IN_WINDOW[kind].spec.described().values(), given)


def _check_associator(settings: AssociatorSettings) -> None:
    check_choice(settings.rule.rule, ASSOCIATOR_RULES, "rule")
    for layer in Layer:
        _check_layer(settings, layer)
    inputs, targets = (settings.count(layer) for layer in Layer)
    if inputs != targets:
        raise ValueError(f"the associator has {inputs:,} inputs, but {targets:,} targets")
    as_count(settings.pair, "the chosen pair", 0, inputs - 1)
    check_table_size(*table_size(settings))


def _check_layer(settings: AssociatorSettings, layer: Layer) -> None:
    rows = settings.rows(layer)
    grids = settings.grids(layer)
    if not grids:
        if not rows or not _is_rectangle((*rows, settings.typed_probe(layer))):
            raise ValueError("the associator's table is empty, or its rows differ in length")
        return
    if rows or getattr(settings, layer.probe_field) or not grids.patterns:
        raise ValueError(f"the associator's {layer} must be either typed or painted")
    check_shape(grids.shape)
    arts = [(f"{layer.noun} {number}", art) for number, art in enumerate(grids.patterns, 1)]
    if grids.cue:
        arts += [
            (f"the given {layer.noun}", art) for art in (grids.cue.flipped, grids.cue.occluded)
        ]
    _check_arts(arts, grids.shape)


def _is_rectangle(rows: tuple[Row, ...]) -> bool:
    """Whether there are rows, all of one length that is not 0."""
    lengths = {len(row) for row in rows}
    return len(lengths) == 1 and 0 not in lengths
