"""From a lesson's set-up, as it is written, to a pad."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from typing import Any

import msgspec
import numpy as np

from hebbpad.app.model import cue_edits, edits
from hebbpad.app.model.art import grid_of
from hebbpad.app.model.associator.examples import examples
from hebbpad.app.model.associator.pairs import PROBES
from hebbpad.app.model.edits import changed, starting_pad
from hebbpad.app.model.page_name import PageName
from hebbpad.app.model.plasticity.own_rule import check_formula
from hebbpad.app.model.weight_edits import use_weights
from hebbpad.app.teaching.mistakes import check_name, expect, mistakes_in
from hebbpad.app.teaching.setups.sources import Sources
from hebbpad.app.teaching.setups.variants import Variant, options_of
from hebbpad.core.base.arrays import Cells, as_count, from_dark
from hebbpad.core.base.builtin import BUILTIN_NAMES, builtin_set
from hebbpad.core.base.corruption import Side, occlusion_mask
from hebbpad.core.base.grids import (
    MAX_PATTERNS,
    PatternSet,
    Shape,
    check_shape,
    parse_shape,
    shape_text,
    to_art,
    to_grids,
)
from hebbpad.core.base.numbers import counted
from hebbpad.core.base.parameters import Spec
from hebbpad.core.files.migration import current_experiment
from hebbpad.core.memory.own_weights import OwnWeights
from hebbpad.core.memory.spec import MemorySpec, RecallSpec
from hebbpad.core.pad.associator import AssociatorSettings, Layer
from hebbpad.core.pad.checks import check_pad
from hebbpad.core.pad.cue import Occluded
from hebbpad.core.pad.fields import ExperimentSettings, Pad
from hebbpad.core.pad.plasticity import EARLIER_DEFAULTS, PlasticitySettings
from hebbpad.core.plasticity.language.tokens import plain_name
from hebbpad.core.plasticity.samples import cloud_shape
from hebbpad.core.rules import RULES

Setup = Mapping[str, Any]

RULE_KEYS = {each.name for rule in RULES.values() for each in rule.parameters}
SETTINGS = (*sorted(RULE_KEYS), *MemorySpec.described(), *RecallSpec.described())
TABLES = ("associator", "landscape", "experiment", "plasticity")
_PATTERN_KEYS = ("pad", "shape", "patterns", "choose", "use")
_CUE_KEYS = ("cue", "flips", "side", "occlude", "unknown")
# In the order in which they are applied.
KEYS = tuple(
    dict.fromkeys((*_PATTERN_KEYS, *_CUE_KEYS, "rule", "weights", *SETTINGS, *TABLES, "page"))
)

PLASTICITY_OF_COURSE_FILES = PlasticitySettings().but(**EARLIER_DEFAULTS)

_RANDOM_SET = re.compile(r"random:(?P<count>\d{1,4})(?::(?P<per_cent>\d{1,3}) ?%)?")


def merged(earlier: Setup, later: Setup) -> Setup:
    """Give the `earlier` set-up with the `later` one's changes.

    A new rule leaves the old one's parameters behind. Tables are merged key by key.
    """
    dropped = RULE_KEYS - {"seed"} if "rule" in later else set()
    setup = {key: value for key, value in earlier.items() if key not in dropped}
    for key, value in later.items():
        both_tables = isinstance(setup.get(key), dict) and isinstance(value, dict)
        setup[key] = setup[key] | value if key in TABLES and both_tables else value
    return setup


def settled(setup: Setup, variant: Variant) -> Setup:
    """Give the set-up with every varied value in it decided by the student's variant."""
    values = {}
    for key, value in setup.items():
        check_name(key, KEYS, "key")
        with mistakes_in(key):
            values[key] = variant.settled(key, value)
    return values


def pad_of(setup: Setup, variant: Variant, sources: Sources, plasticity: PlasticitySettings) -> Pad:
    """Build the pad of a `settled` set-up. The variant gives its random choices.

    `plasticity` is what the course has on that page, until a set-up changes it.
    """
    return _Builder(setup, variant, sources).build(_usual_pad().but(plasticity=plasticity))


def named_files(setup: Setup) -> tuple[list[str], list[str]]:
    """Give the pads, and the files of patterns, that any variant of a set-up names."""
    pads = [name for name in options_of(setup.get("pad")) if isinstance(name, str)]
    names = [name for name in options_of(setup.get("patterns")) if isinstance(name, str)]
    return pads, [name for name in names if _is_file(name)]


@cache
def _usual_pad() -> Pad:
    """A lesson's experiment is on the lesson's patterns, unless its set-up says otherwise."""
    return cue_edits.restore_cue(starting_pad()).but(experiment=ExperimentSettings())


def _is_file(name: str) -> bool:
    return name not in BUILTIN_NAMES and not _RANDOM_SET.fullmatch(name)


class _Builder:
    """Applies a set-up's keys in order. Each that is not simply a setting has a method."""

    def __init__(self, setup: Setup, variant: Variant, sources: Sources) -> None:
        self._setup = setup
        self._variant = variant
        self._sources = sources

    def build(self, pad: Pad) -> Pad:
        for key in KEYS:
            if key in self._setup:
                with mistakes_in(key):
                    pad = self._apply(pad, key, self._setup[key])
        pad.memory.refuse_ineffective(self._setup)
        pad.recall.refuse_ineffective(self._setup)
        return pad

    def _apply(self, pad: Pad, key: str, value: Any) -> Pad:
        methods: dict[str, Callable[[Pad, Any], Pad]] = {
            "pad": self._pad,
            "shape": self._shape,
            "patterns": self._patterns,
            "choose": self._choose,
            "use": self._use,
            "cue": self._cue,
            "flips": self._flips,
            "side": self._side,
            "occlude": self._occlude,
            "unknown": self._unknown,
            "rule": self._rule,
            "weights": self._weights,
            "bias": self._bias,
            "page": self._page,
        }
        if key in methods:
            return methods[key](pad, value)
        if key in TABLES:
            return _with_table(pad, key, value)
        return edits.with_settings(pad, **{key: value})

    def _pad(self, pad: Pad, name: object) -> Pad:
        return self._sources.pad(expect(name, str))

    def _shape(self, pad: Pad, text: object) -> Pad:
        return edits.resize(pad, parse_shape(expect(text, str)))

    def _patterns(self, pad: Pad, given: object) -> Pad:
        if isinstance(given, dict):
            arts = list(expect(given, dict[str, str]).items())
            return _with_set(pad, drawn_set(arts)) if arts else edits.remove_all(pad)
        name = expect(given, str)
        shape = pad.shape if "shape" in self._setup else None
        if _is_file(name):
            return _with_set(pad, self._sources.patterns(name, shape))
        if match := _RANDOM_SET.fullmatch(name):
            dark_share = int(match["per_cent"] or 50) / 100
            return _with_set(pad, self._random_set(pad, int(match["count"]), dark_share))
        loaded = _with_set(pad, builtin_set(name))
        return edits.resize(loaded, shape or loaded.shape)

    def _random_set(self, pad: Pad, count: int, dark_share: float) -> PatternSet:
        as_count(count, "the number of patterns", 1, MAX_PATTERNS)
        dark = self._variant.numbers("patterns", count * pad.size) < dark_share
        names = tuple(f"R{number}" for number in range(1, count + 1))
        return PatternSet(names, from_dark(dark.reshape(count, *pad.shape)))

    def _choose(self, pad: Pad, count: object) -> Pad:
        among = len(pad.patterns)
        places = self._variant.sample("choose", as_count(count, "it", 1, among), among)
        chosen = tuple(pad.patterns[place] for place in places)
        return cue_edits.cue_from_pattern(pad.but(patterns=chosen, editing=None), 0)

    def _use(self, pad: Pad, which: object) -> Pad:
        places: Collection[int]
        if isinstance(which, list):
            places = [_pattern_place(pad, name) for name in which]
        else:
            places = range(as_count(which, "it", 0, len(pad.patterns)))
        patterns = (each.but(enabled=place in places) for place, each in enumerate(pad.patterns))
        return pad.but(patterns=tuple(patterns))

    def _cue(self, pad: Pad, cue: object) -> Pad:
        is_name = any(cue == pattern.name for pattern in pad.patterns)
        enabled = [place for place, pattern in enumerate(pad.patterns) if pattern.enabled]
        if cue == "any" and not is_name and enabled:
            (chosen,) = self._variant.sample("cue", 1, len(enabled))
            return cue_edits.cue_from_pattern(pad, enabled[chosen])
        if isinstance(cue, str) and not is_name and is_drawn(cue):
            return cue_edits.cue_from_grid(pad, _grid(cue, pad.shape))
        return cue_edits.cue_from_pattern(pad, _pattern_place(pad, cue))

    def _flips(self, pad: Pad, flips: object) -> Pad:
        if isinstance(flips, str):
            return changed(pad, "cue.flipped", to_art(_grid(flips, pad.shape)))
        places = self._variant.sample("flips", as_count(flips, "it", 0, pad.size), pad.size)
        flipped = to_grids(np.isin(range(pad.size), places), pad.shape)
        return changed(pad, "cue.flipped", to_art(flipped))

    def _side(self, pad: Pad, side: str) -> Pad:
        """It is only checked here. `_occlude` uses it."""
        Side(side)
        return pad

    def _occlude(self, pad: Pad, cover: object) -> Pad:
        if isinstance(cover, str):
            return changed(pad, "cue.occluded", to_art(_grid(cover, pad.shape)))
        share = expect(cover, float) / 100
        mask = occlusion_mask(pad.shape, share, self._setup.get("side", Side.BOTTOM))
        if cover and not mask.any():
            raise ValueError(f"it is in per cent, and {cover} % covers no cell")
        return changed(pad, "cue.occluded", to_art(mask))

    def _unknown(self, pad: Pad, unknown: object) -> Pad:
        occluded_as = Occluded.UNKNOWN if expect(unknown, bool) else Occluded.WHITE
        return changed(pad, "cue.occluded_as", occluded_as)

    def _rule(self, pad: Pad, rule: object) -> Pad:
        return edits.with_settings(pad, expect(rule, str)).but(other_parameters={})

    def _weights(self, pad: Pad, rows: object) -> Pad:
        bias = self._setup.get("bias")
        matrix = expect(rows, list[list[float]])
        own = OwnWeights.given(matrix, bias if isinstance(bias, list) else None)
        if "patterns" in self._setup:
            own.check_size(pad.size)
        return use_weights(pad, own)

    def _bias(self, pad: Pad, bias: object) -> Pad:
        """A list goes with `weights`, which has used it. True or false goes with the rule."""
        if isinstance(bias, list) and "weights" in self._setup:
            return pad
        return edits.with_settings(pad, bias=bias)

    def _page(self, pad: Pad, page: object) -> Pad:
        """It is only checked here, since a pad has no page."""
        check_name(expect(page, str), tuple(PageName), "page")
        return pad


def is_drawn(text: str) -> bool:
    """Whether `text` is a grid drawn in # and ., and not a name."""
    return bool(re.fullmatch(r"[#./\s]+", text))


def _with_set(pad: Pad, patterns: PatternSet) -> Pad:
    """Unlike a set loaded in the window, this stretches a named pad's damage with its grid."""
    emptied = edits.resize(edits.remove_all(pad), patterns.shape)
    return edits.add_set(emptied, patterns)


def _pattern_place(pad: Pad, name: object) -> int:
    names = [each.name for each in pad.patterns]
    check_name(str(name), names, "pattern")
    return names.index(str(name))


def drawn_set(arts: Sequence[tuple[str, str]]) -> PatternSet:
    """Make a set from each pattern's name and its drawing in # and ."""
    grids = []
    for name, art in arts:
        with mistakes_in(name):
            grids.append(_grid(art))
    if len({grid.shape for grid in grids}) > 1:
        sizes = ", ".join(shape_text(grid.shape) for grid in grids)
        raise ValueError(f"they differ in size: {sizes}")
    return PatternSet(tuple(name for name, _ in arts), np.array(grids))


def _grid(art: str, wanted: Shape | None = None) -> Cells:
    rows = art.replace("/", " ").split()
    if not rows or len(set(map(len, rows))) > 1 or not is_drawn(art):
        raise ValueError("draw a grid in equally long rows of # and .")
    shape = (len(rows), len(rows[0]))
    check_shape(shape)
    if wanted and shape != wanted:
        raise ValueError(f"it is {shape_text(shape)}, but the patterns are {shape_text(wanted)}")
    return grid_of("/".join(rows), shape)


def _with_table(pad: Pad, key: str, table: object) -> Pad:
    """Give the pad with one page's settings changed."""
    given = expect(table, dict[str, Any])
    if key == "experiment":
        given = current_experiment(given)
    if key == "associator":
        given = dict(given)
        if "example" in given:
            name = expect(given.pop("example"), str)
            check_name(name, examples(), "example")
            pad = pad.but(associator=examples()[name].settings)
        given = _with_fitting_probe(pad.associator, given)
    pad = pad.but(**{key: _with_fields(getattr(pad, key), given)})
    check_pad(pad)
    if key == "plasticity":
        check_formula(pad.plasticity)
    return pad


def _with_fitting_probe(settings: AssociatorSettings, given: dict[str, Any]) -> dict[str, Any]:
    """Check the table's shape. Where the probe is left out and no longer fits, it is an input."""
    rows = {}
    for layer in Layer:
        if given.get(layer):
            # Typed rows take the place of any grids.
            given = {layer.grids_field: None} | given
        if given.get(layer.grids_field, settings.grids(layer)):
            given = {str(layer): [], layer.probe_field: []} | given
            continue
        with mistakes_in(str(layer)):
            rows[layer] = expect(given.get(layer, settings.rows(layer)), list[list[Any]])
            if len(set(map(len, rows[layer]))) != 1 or not rows[layer][0]:
                raise ValueError("give one or more rows of numbers, all equally long")
    if Layer.INPUTS not in rows:
        return given
    inputs = rows[Layer.INPUTS]
    if len(inputs) != len(rows.get(Layer.TARGETS, inputs)):
        count = counted(len(inputs), "row")
        raise ValueError(f"inputs has {count}, but targets has {len(rows[Layer.TARGETS])}")
    with mistakes_in("probe"):
        length = len(expect(given.get("probe", settings.probe), list[Any]))
        if "probe" in given and length != len(inputs[0]):
            raise ValueError(f"it has {length} numbers, but an input has {len(inputs[0])}")
    return given if length == len(inputs[0]) else given | {"probe": inputs[0]}


def _with_fields(settings: Spec, given: Mapping[str, Any]) -> Spec:
    fields = msgspec.to_builtins(settings)
    for key, value in given.items():
        check_name(key, fields, "key")
        if isinstance(settings, AssociatorSettings) and key in (*Layer, *PROBES):
            fields[key] = _as_typed(value)
        elif key == "rule" and isinstance(value, str):
            fields[key] = {"rule": value}
        elif key == "cloud" and isinstance(value, dict):
            fields[key] = _cloud_fields(fields[key], value)
        elif key == "picture" and isinstance(value, dict):
            fields[key] = fields[key] | value
        elif key == "formula_values" and isinstance(value, dict):
            fields[key] = {plain_name(name): number for name, number in value.items()}
        else:
            fields[key] = value
    return msgspec.convert(fields, type(settings))


def _cloud_fields(fields: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    """A `covariance` matrix may stand for a cloud's angle and spread."""
    changes = dict(given)
    if "covariance" in changes:
        if changes.keys() & {"angle", "spread"}:
            raise ValueError("a cloud's covariance sets its angle and spread, so leave those out")
        matrix = expect(changes.pop("covariance"), list[list[float]])
        changes["angle"], changes["spread"] = cloud_shape(matrix)
    return fields | changes


def _as_typed(entries: object) -> object:
    """The associator keeps its entries as text."""
    if isinstance(entries, list):
        return [_as_typed(entry) for entry in entries]
    return str(entries)
