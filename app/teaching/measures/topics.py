"""What a prediction is about, and so which pads and pages would give it away.

Pads are compared by their memories and cues, and not by how a course spells them.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hebbpad.app.model.art import cue_grid
from hebbpad.app.model.associator.probes import painted_probe
from hebbpad.app.model.page_name import PageName
from hebbpad.core.memory.spec import MemorySpec
from hebbpad.core.pad.fields import Pad
from hebbpad.core.pad.patterns import switched_on
from hebbpad.core.pad.plasticity import FORMULA_FIELDS, Source
from hebbpad.core.rules import RULES


class Topic(NamedTuple):
    """One kind of thing that can be predicted.

    is_shown_by: takes the pad that is asked about and another, and says whether the other has
    the same answer to show.
    pages: the pages that would show it.
    in_weights: whether the weights themselves would show it, and not only the outcomes.
    """

    is_shown_by: Callable[[Pad, Pad], bool]
    pages: tuple[str, ...]
    in_weights: bool = False


def _stored(pad: Pad) -> list[str]:
    """The stored grids. Outside a sequence, another order mostly gives the same answers."""
    grids = [pattern.cells for pattern in switched_on(pad.patterns)]
    return grids if pad.memory.active.sequence else sorted(grids)


def _unscaled(pad: Pad) -> MemorySpec:
    """The memory's settings, without its scale and without defaults that are spelled out."""
    spec = pad.memory.active
    rule = RULES[spec.rule]
    defaults = {parameter.name: parameter.default for parameter in rule.parameters}
    given = {
        name: value
        for name, value in spec.parameters.items()
        if name != rule.scale_parameter and value != defaults[name]
    }
    return spec.but(parameters=given, divide_by_n=False)


def _same_weights(asked: Pad, shown: Pad) -> bool:
    """A diagonal or a convention for ties leaves the other weights as they are."""
    ours = _unscaled(asked)
    theirs = _unscaled(shown).but(zero_diagonal=ours.zero_diagonal, ties=ours.ties)
    return ours == theirs and _stored(asked) == _stored(shown)


def _same_memory(asked: Pad, shown: Pad) -> bool:
    return _unscaled(asked) == _unscaled(shown) and _stored(asked) == _stored(shown)


def _same_cue(asked: Pad, shown: Pad) -> bool:
    ours = cue_grid(asked.clean_cue, asked.cue, asked.shape)
    theirs = cue_grid(shown.clean_cue, shown.cue, shown.shape)
    return np.array_equal(ours, theirs)


def _same_overlaps(asked: Pad, shown: Pad) -> bool:
    return bool(set(_stored(asked)) & set(_stored(shown))) and _same_cue(asked, shown)


def _same_first_step(asked: Pad, shown: Pad) -> bool:
    return _same_memory(asked, shown) and _same_cue(asked, shown)


def _same_recall(asked: Pad, shown: Pad) -> bool:
    """The mode is left out, since one mode's recall mostly tells another's."""
    return asked.recall.temperature == shown.recall.temperature and _same_first_step(asked, shown)


def _same_pairs(asked: Pad, shown: Pad) -> bool:
    return asked.associator.learned_part == shown.associator.learned_part


def _same_inputs(asked: Pad, shown: Pad) -> bool:
    ours = asked.associator.learned_part
    theirs = shown.associator.learned_part
    same_vectors = ours.inputs == theirs.inputs and ours.input_grids == theirs.input_grids
    return same_vectors and ours.normalize == theirs.normalize


def _same_probe(asked: Pad, shown: Pad) -> bool:
    return _same_pairs(asked, shown) and _given(asked) == _given(shown)


def _given(pad: Pad) -> list[object]:
    """What each side of the associator is given."""
    settings = pad.associator
    given: list[object] = []
    for layer in settings.given_layers:
        painted = painted_probe(settings, layer)
        cells = cue_grid(painted.clean_cue, painted.cue, painted.shape).tobytes()
        given.append(cells if settings.grids(layer) else settings.typed_probe(layer))
    return given


def _same_run(asked: Pad, shown: Pad) -> bool:
    """Rules run side by side, so the one that is asked about may be among others."""
    ours = asked.plasticity
    theirs = shown.plasticity
    if not ours.runs_formula:
        if not set(ours.rules[:1]) <= set(theirs.rules):
            return False
        theirs = theirs.but(**{name: getattr(ours, name) for name in FORMULA_FIELDS})
    if ours.source == Source.PATTERNS and _stored(asked) != _stored(shown):
        return False
    return ours == theirs.but(
        rules=ours.rules, averaged=ours.averaged, outputs=ours.outputs, steps=ours.steps
    )


_MEMORY_PAGES = (PageName.MEMORY, PageName.LANDSCAPE, PageName.EXPERIMENTS)

WEIGHTS = Topic(_same_weights, _MEMORY_PAGES, in_weights=True)
STABILITY = Topic(_same_memory, _MEMORY_PAGES)
ATTRACTORS = Topic(_same_memory, (PageName.LANDSCAPE,))
OVERLAPS = Topic(_same_overlaps, (PageName.MEMORY,))
FIRST_STEP = Topic(_same_first_step, (PageName.MEMORY, PageName.LANDSCAPE))
RECALL = Topic(_same_recall, (PageName.MEMORY, PageName.LANDSCAPE))
ASSOCIATOR_WEIGHTS = Topic(_same_pairs, (PageName.ASSOCIATOR,), in_weights=True)
ASSOCIATOR_INPUTS = Topic(_same_inputs, (PageName.ASSOCIATOR,))
ASSOCIATOR_OUTPUTS = Topic(_same_pairs, (PageName.ASSOCIATOR,))
PROBE = Topic(_same_probe, (PageName.ASSOCIATOR,))
# What a plasticity rule comes to is its weights.
PLASTICITY = Topic(_same_run, (PageName.PLASTICITY,), in_weights=True)
