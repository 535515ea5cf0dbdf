import itertools

import numpy as np
import pytest
from samples import stored

from hebbpad.app.model import edits
from hebbpad.app.model.edits import starting_pad
from hebbpad.app.model.landscape.holdings import UnstablePattern, holdings_of
from hebbpad.app.model.weight_edits import randomise
from hebbpad.core import builtin_set, random_set
from hebbpad.core.base.numbers import percent_text

PAD = starting_pad()
DIGITS = edits.load_set(PAD, builtin_set("digits"))


def holdings(pad):
    return holdings_of(pad, stored(pad))()


def answer(pad):
    return " ".join(holdings(pad).answer.split())


def changed(pad, **settings):
    for path, value in settings.items():
        pad = edits.changed(pad, path.replace("__", "."), value)
    return pad


@pytest.mark.parametrize(
    ("pad", "expected"),
    [
        (PAD, "You stored 3 patterns. It holds 15: these, their 3 inverses and 9 others."),
        (DIGITS, "You stored 10 patterns. It holds 276: 1 of yours, 1 inverse and 274 others."),
        (edits.remove_all(PAD), "You stored no patterns. It still holds 1 state."),
        (
            edits.load_set(PAD, random_set(1, (1, 3))),
            "You stored 1 pattern. It holds 2: yours and its inverse.",
        ),
        (
            edits.duplicate(edits.load_set(PAD, random_set(1, (1, 3))), 0),
            "You stored 1 different pattern. It holds 2: yours and its inverse.",
        ),
        (
            edits.load_set(PAD, random_set(1, (9, 9))),
            "You stored 1 pattern. It holds at least 2: yours and its inverse.",
        ),
        (
            edits.choose_rule(edits.load_set(PAD, random_set(40, (2, 2))), "pseudoinverse"),
            "different patterns. It holds all 16 possible states, so it repairs nothing.",
        ),
    ],
)
def test_the_answer(pad, expected):
    assert answer(pad).endswith(expected)


@pytest.mark.parametrize("count", [2, 4, 5, 7])
def test_the_counts_and_cycles_are_those_of_trying_every_state(count):
    patterns = random_set(count, (3, 3), seed=count)
    vectors = np.array([grid.ravel() for grid in patterns.grids], int)
    weights = vectors.T @ vectors - count * np.eye(9, dtype=int)
    states = np.array(list(itertools.product((-1, 1), repeat=9)))
    fixed = {tuple(each) for each in states if (np.where(weights @ each >= 0, 1, -1) == each).all()}
    for _ in range(50):
        states = np.where(states @ weights >= 0, 1, -1)
    cycling = np.mean([tuple(each) not in fixed for each in states])
    found = holdings(changed(edits.load_set(PAD, patterns), memory__zero_diagonal=True))
    is_unstable = [isinstance(each, UnstablePattern) for each in found.stored]
    assert is_unstable == [tuple(each) not in fixed for each in vectors]
    not_stored = {tuple(each.state.ravel()) for each in found.others if each.period == 1}
    assert not_stored == fixed - set(map(tuple, vectors))
    assert cycling and " ".join(found.answer.split()).endswith(
        f"From {100 * cycling:.0f} % of all starts, recall ends in a cycle."
    )


def test_a_memory_that_holds_none_of_its_patterns_says_so():
    pad = edits.load_set(PAD, random_set(30, (5, 6)))
    found = holdings(changed(pad, memory__zero_diagonal=True, recall__mode="async"))
    assert all(isinstance(each, UnstablePattern) for each in found.stored)
    assert found.answer == (
        "You stored 30 patterns.\nIt holds none of them, "
        f"but it holds {found.landscape.count} other states."
    )


def test_a_stored_sequence_is_not_among_those_that_nobody_stored():
    pad = edits.set_sequence(edits.choose_rule(DIGITS, "pseudoinverse"), True)
    found = holdings(changed(pad, recall__mode="sync"))
    cycle, *patterns = found.stored
    assert found.short_name(cycle) == "cycle of 10" and cycle not in found.others
    assert [each.successor for each in patterns[-2:]] == ["“9”", "“0”"]
    assert found.answer.startswith(
        "You stored a sequence of 10 patterns, and recall goes round it."
    )
    assert "goes round it" not in answer(edits.set_sequence(DIGITS, True))


def test_each_group_counts_what_it_leaves_out():
    pad = edits.choose_rule(edits.load_set(PAD, random_set(700, (4, 4))), "pseudoinverse")
    found = holdings(pad)
    different = len({each.cells for each in pad.patterns})
    assert found.unlisted_stored > 0 and len(found.stored) + found.unlisted_stored == different
    assert len(found.others) + found.unlisted_others == 2**16 - different


def test_weights_of_ones_own_are_not_said_to_store_the_patterns():
    assert answer(randomise(PAD)).startswith("You have 3 patterns, and weights of your own. ")


def test_recall_that_is_cut_short_is_not_called_a_cycle():
    words = answer(changed(PAD, recall__mode="sync", recall__limit=1))
    assert words.endswith("of random starts, recall does not settle in 1 sweep.")


def test_a_share_is_never_rounded_to_none_or_all():
    shares = [percent_text(share, 0)[:-2] for share in (0, 0.005, 0.126, 0.995, 1)]
    assert shares == ["0", "<1", "13", ">99", "100"]
