"""The Associator page's examples."""

from functools import cache
from typing import NamedTuple

import numpy as np

from hebbpad.app.model.associator.fruit import FRUIT
from hebbpad.app.model.associator.painting import with_grids
from hebbpad.app.model.associator.probes import Given, give, painted_probe
from hebbpad.app.model.cue_edits import occlude_share
from hebbpad.app.model.edits import changed
from hebbpad.core.base.arrays import Cells
from hebbpad.core.base.builtin import builtin_set
from hebbpad.core.base.grids import DEFAULT_SHAPE
from hebbpad.core.memory.spec import RuleSpec
from hebbpad.core.pad.associator import AssociatorSettings, Labels, Layer

_PSEUDOINVERSE = RuleSpec("pseudoinverse")
_NAMED_PICTURES = ("cat", "fish", "tree", "boat", "key", "mug")
_LONGEST_WORD = 4
_KOSKO = AssociatorSettings(
    inputs=(("1", "-1", "1", "-1", "1", "-1"), ("1", "1", "1", "-1", "-1", "-1")),
    targets=(("1", "1", "-1", "-1"), ("1", "-1", "1", "-1")),
    probe=("0",) * 6,
    target_probe=("1", "-1", "1", "-1"),
    pair=1,
    both_ways=True,
)


class Example(NamedTuple):
    """A whole set-up of the page, and a hint at what to try with it."""

    title: str
    story: str
    settings: AssociatorSettings


@cache
def examples() -> dict[str, Example]:
    """Return the examples, by the names that a course may use for them."""
    names = _pictures_to_names()
    white = -np.ones((1, *DEFAULT_SHAPE), np.int16)
    return {
        "fruit": Example("Orange and apple", "Click a pair, or try another rule.", FRUIT),
        "pseudoinverse": Example(
            "The pseudoinverse, worked",
            "Step through the working.",
            FRUIT.but(rule=_PSEUDOINVERSE, normalize=False),
        ),
        "orthonormal": Example(
            "Orthonormal inputs", "Edit an entry, and crosstalk appears.", AssociatorSettings()
        ),
        "parity": Example(
            "A digit to its parity", "Add noise, or try Hebb's rule.", _digits_to_parity()
        ),
        "names": Example(
            "A picture to its name", "Drag Cover until the name fails.", _half_covered(names)
        ),
        "pictures": Example(
            "A name to its picture",
            "Click another pair.",
            give(names.but(both_ways=True, pair=1), Given.TARGET),
        ),
        "halves": Example(
            "Half of each",
            "Play it, and watch the energy.",
            give(_digits_to_letters(), Given.HALVES),
        ),
        "kosko": Example("Both ways, by hand", "Click a number to change it.", _KOSKO),
        "blank": Example("Blank grids", "Paint an input and its target.", _painted(white, white)),
    }


def example_shown(settings: AssociatorSettings) -> Example | None:
    """Return the example that has these pairs. Its story holds through any damage."""
    alike = [each for each in examples().values() if _pairs(each.settings) == _pairs(settings)]
    # Two examples have the same pairs, and learn them differently.
    same = [each for each in alike if each.settings.learned_part == settings.learned_part]
    return next(iter(same or alike), None)


def _pairs(settings: AssociatorSettings) -> tuple[object, ...]:
    learned = settings.learned_part.but(rule=RuleSpec(), normalize=False, bias=False)
    return learned, settings.both_ways


def _half_covered(settings: AssociatorSettings) -> AssociatorSettings:
    cue = occlude_share(painted_probe(settings, Layer.INPUTS), 0.5).cue
    return changed(settings, "input_grids.cue", cue)


def _painted(inputs: Cells, targets: Cells, names: tuple[str, ...] = ()) -> AssociatorSettings:
    settings = with_grids(AssociatorSettings(labels=Labels(names)), Layer.INPUTS, inputs)
    return with_grids(settings, Layer.TARGETS, targets)


def _digits_to_parity() -> AssociatorSettings:
    digits = builtin_set("digits")
    parities = tuple(("-1", "1") if int(name) % 2 else ("1", "-1") for name in digits.names)
    labels = Labels(digits.names, targets=("even", "odd"))
    settings = AssociatorSettings(
        targets=parities, rule=_PSEUDOINVERSE, hardlims=True, pair=3, labels=labels
    )
    return with_grids(settings, Layer.INPUTS, digits.grids)


def _pictures_to_names() -> AssociatorSettings:
    pictures = builtin_set("pictures")[list(_NAMED_PICTURES)]
    words = np.array([_written(name) for name in pictures.names])
    return _painted(pictures.grids, words, pictures.names).but(rule=_PSEUDOINVERSE)


def _written(word: str) -> Cells:
    """Return a word in the built-in letters, in the middle of a grid with a white margin."""
    letters = builtin_set("letters")
    spaced = [
        np.pad(letters[letter], ((1, 1), (1, 0)), constant_values=-1) for letter in word.upper()
    ]
    spare = (_LONGEST_WORD - len(word)) * spaced[0].shape[1] // 2
    return np.pad(np.hstack(spaced), ((0, 0), (spare, spare + 1)), constant_values=-1)


def _digits_to_letters() -> AssociatorSettings:
    digits = builtin_set("textbook")
    letters = builtin_set("letters")[["A", "B", "C"]]
    names = tuple(f"{digit} and {letter}" for digit, letter in zip("012", "ABC", strict=True))
    return _painted(digits.grids, letters.grids, names).but(both_ways=True)
