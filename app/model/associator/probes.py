"""What the associator is given: the chosen pair, with the damage that makes it a probe."""

import numpy as np

from hebbpad.app.model import cue_edits
from hebbpad.app.model.art import cue_grid
from hebbpad.app.model.associator.pairs import entry_problem, numbers_of, remove_pair
from hebbpad.app.model.edits import changed
from hebbpad.core.base.arrays import Floats
from hebbpad.core.base.choices import Option
from hebbpad.core.base.grids import DARK, DEFAULT_SHAPE, WHITE, Shape, to_vectors
from hebbpad.core.base.numbers import parse_number
from hebbpad.core.base.parameters import Spec
from hebbpad.core.pad.associator import AssociatorSettings, Grids, Layer, Row
from hebbpad.core.pad.cue import Cue, Occluded
from hebbpad.core.pad.fields import Pad, blank

_NO_GRIDS = Grids(DEFAULT_SHAPE, (blank(DEFAULT_SHAPE),))


class Given(Option):
    """What two-way recall can be given of a pair with one click."""

    INPUT = "input"
    TARGET = "target"
    HALVES = "halves"


# The share of each side that is then covered.
_COVERED = {Given.INPUT: (0, 1), Given.TARGET: (1, 0), Given.HALVES: (0.5, 0.5)}


class PaintedProbe(Spec, frozen=True):
    """One painted side of the chosen pair with its damage, in the form that `cue_edits` takes."""

    cue: Cue
    clean_cue: str
    shape: Shape
    seed: int = 0

    @property
    def size(self) -> int:
        return self.shape[0] * self.shape[1]


def painted_probe(settings: AssociatorSettings, layer: Layer, seed: int = 0) -> PaintedProbe:
    """Return one side's probe. A side that is typed gives a white grid."""
    grids = settings.grids(layer)
    clean = grids.patterns[settings.pair] if grids else _NO_GRIDS.patterns[0]
    grids = grids or _NO_GRIDS
    cue = grids.cue
    if cue is None:
        white = blank(grids.shape)
        covered = white if layer == Layer.INPUTS else white.replace(WHITE, DARK)
        cue = Cue(white, white, covered, occluded_as=Occluded.UNKNOWN)
    return PaintedProbe(cue, clean, grids.shape, seed)


def with_cue(layer: Layer, pad: Pad, cue: Cue) -> Pad:
    """Give one painted side's probe this damage."""
    return changed(pad, f"associator.{layer.grids_field}.cue", cue)


def probe_vector(settings: AssociatorSettings, layer: Layer) -> Floats:
    """Return what one side is given, with 0 for unknown. Raises ValueError for a bad entry."""
    if not settings.grids(layer):
        what = "the probe" if layer == Layer.INPUTS else "the given target"
        return np.array(numbers_of(settings.typed_probe(layer), what))
    probe = painted_probe(settings, layer)
    return to_vectors(cue_grid(probe.clean_cue, probe.cue, probe.shape)).astype(np.float64)


def choose_pair(pad: Pad, index: int) -> Pad:
    """Make the pair at `index` the probe.

    A grid's damage stays, so that the same test can be tried on one pair after another. Under
    two-way recall, so do the unknown entries of a typed side.
    """
    settings = pad.associator.but(pair=index)
    for layer in settings.given_layers:
        if not settings.grids(layer):
            row = settings.rows(layer)[index]
            if settings.both_ways:
                old = settings.typed_probe(layer)
                row = tuple("0" if was == "0" else new for was, new in zip(old, row, strict=True))
            settings = settings.but(**{layer.probe_field: row})
    return pad.but(associator=settings)


def remove_and_choose(pad: Pad, index: int) -> Pad:
    """Remove a pair. A painted probe is the chosen pair's, so a typed side beside it follows."""
    after = remove_pair(pad, index)
    settings = after.associator
    was_chosen = index == pad.associator.pair
    return choose_pair(after, settings.pair) if was_chosen and not settings.is_typed else after


def give(settings: AssociatorSettings, given: Given) -> AssociatorSettings:
    """Give two-way recall this much of the chosen pair, with no other damage."""
    for layer, share in zip(Layer, _COVERED[given], strict=True):
        if settings.grids(layer):
            cue = cue_edits.occlude_share(painted_probe(settings, layer), share).cue
            settings = changed(settings, f"{layer.grids_field}.cue", cue)
        else:
            row = _end_unknown(settings.rows(layer)[settings.pair], share)
            settings = settings.but(**{layer.probe_field: row})
    return settings


def _end_unknown(row: Row, share: float) -> Row:
    unknown = int(share * len(row))
    return row[: len(row) - unknown] + ("0",) * unknown


def with_probes_of(settings: AssociatorSettings, other: AssociatorSettings) -> AssociatorSettings:
    """Return the `settings` with what each side of `other` is given."""
    for layer in Layer:
        ours = settings.grids(layer)
        theirs = other.grids(layer)
        if not ours:
            settings = settings.but(**{layer.probe_field: getattr(other, layer.probe_field)})
        elif theirs and theirs.shape == ours.shape and other.pair < settings.count():
            settings = settings.but(
                pair=other.pair, **{layer.grids_field: ours.but(cue=theirs.cue)}
            )
        else:
            raise ValueError(f"the {layer} must stay the grids that they were")
    return settings


def set_both_ways(pad: Pad, both_ways: bool) -> Pad:
    """Turn two-way recall on or off. One way needs an input, so one that is all unknown goes."""
    settings = pad.associator.but(both_ways=both_ways)
    if not both_ways and _gives_no_input(settings):
        settings = give(settings, Given.INPUT)
    return pad.but(associator=settings)


def _gives_no_input(settings: AssociatorSettings) -> bool:
    if any(map(entry_problem, settings.probe)):
        return False
    return not probe_vector(settings, Layer.INPUTS).any()


def flip_entry(pad: Pad, layer: Layer, place: int) -> Pad:
    """Change the sign of one entry of a typed probe. A 0 becomes 1."""
    row = list(pad.associator.typed_probe(layer))
    value = parse_number(row[place])
    size = row[place].lstrip("+-−– ")
    row[place] = f"-{size}" if value > 0 else size if value else "1"
    return changed(pad, f"associator.{layer.probe_field}", tuple(row))
