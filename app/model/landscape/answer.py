"""The Landscape page's live answer: what was stored, and what the memory holds."""

from typing import NamedTuple

from hebbpad.core.base.numbers import counted, percent_text
from hebbpad.core.display.text.sentences import listed
from hebbpad.core.landscape.attractors import Landscape


class Counts(NamedTuple):
    """The stored `patterns`, how many are `different`, and how many of those are `stable`.

    inverses: those inverses of the patterns that are stable, and are not stored themselves.
    """

    patterns: int
    different: int
    stable: int
    inverses: int


def answer(landscape: Landscape, counts: Counts, plays_sequence: bool) -> str:
    """Say what was stored, which fixed points there are, and how often recall reaches none."""
    if landscape.model.memory.sequence and counts.patterns > 1:
        opening = f"You stored a sequence of {counts.patterns:,} patterns"
        if plays_sequence:
            opening += ", and recall goes round it"
        sentences = [opening, _held_beside_sequence(landscape)]
    else:
        sentences = [_stored(landscape, counts), _held(landscape, counts)]
    restless = _restless(landscape)
    # Two sentences have a line each. Three need all the room that there is.
    if restless:
        return ". ".join([*sentences, restless]) + "."
    return ".\n".join(sentences) + "."


def _stored(landscape: Landscape, counts: Counts) -> str:
    noun = "pattern" if counts.different == counts.patterns else "different pattern"
    patterns = counted(counts.different, noun) if counts.patterns else "no patterns"
    if landscape.model.memory.own:
        return f"You have {patterns}, and weights of your own"
    return f"You stored {patterns}"


def _held(landscape: Landscape, counts: Counts) -> str:
    if not landscape.count:
        return _no_fixed_point(landscape)
    if landscape.count == 2**landscape.size:
        return f"It holds all {landscape.count:,} possible states, so it repairs nothing"
    at_least = "" if landscape.exact else "at least "
    if not counts.patterns:
        return f"It still holds {at_least}{counted(landscape.count, 'state')}"
    unasked = _not_stored(landscape, counts)
    is_one = counts.different == 1
    if not counts.stable:
        lost = "does not hold that one" if is_one else "holds none of them"
        return f"It {lost}, but it holds {at_least}{listed(unasked)}"
    if counts.stable < counts.different:
        kept = f"{counts.stable:,} of yours"
    else:
        kept = "yours" if is_one else "these"
    if unasked:
        return f"It holds {at_least}{landscape.count:,}: {listed([kept, *unasked])}"
    return f"It holds {kept}, and {'no other' if landscape.exact else 'no other was found'}"


def _not_stored(landscape: Landscape, counts: Counts) -> list[str]:
    """The inverses and the other fixed points, each counted if there are any."""
    parts = []
    if counts.inverses == counts.stable == counts.different:
        parts.append("its inverse" if counts.stable == 1 else f"their {counts.stable:,} inverses")
    elif counts.inverses:
        parts.append(counted(counts.inverses, "inverse"))
    others = landscape.count - counts.stable - counts.inverses
    if others:
        parts.append(counted(others, "other" if counts.stable else "other state"))
    return parts


def _held_beside_sequence(landscape: Landscape) -> str:
    if not landscape.count:
        return _no_fixed_point(landscape)
    at_least = "" if landscape.exact else "at least "
    return f"It has {at_least}{counted(landscape.count, 'stable state')}"


def _no_fixed_point(landscape: Landscape) -> str:
    return "No state is stable" if landscape.exact else "No stable state was found"


def _restless(landscape: Landscape) -> str:
    """How often recall reaches no fixed point, or "" if it was never seen not to."""
    if not landscape.cycling and not landscape.unsettled:
        return ""
    restless = (landscape.cycling + landscape.unsettled) / landscape.cues
    share = percent_text(restless, decimals=0).replace(" ", "\N{NO-BREAK SPACE}")
    starts = "all starts" if landscape.exact_shares else "random starts"
    if not landscape.unsettled:
        return f"From {share} of {starts}, recall ends in a cycle"
    limit = counted(landscape.model.recall.limit, "sweep")
    return f"From {share} of {starts}, recall does not settle in {limit}"
