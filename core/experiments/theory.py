"""What theory expects of random patterns with as many dark cells as white."""

import math

from hebbpad.core.memory.spec import Model

# The only activity for which the rules' theories hold.
BALANCED = 0.5

_GROWTH = 1.01
_BISECTIONS = 50


def wrong_after_one_step(model: Model, cells: int, load: float, flipped: float) -> float | None:
    """Return the share of cells that is wrong after one step, or None if it is not known.

    The memory holds `load` patterns for each of its `cells`. The share `flipped` of a cue is wrong.
    """
    if not _is_plain(model):
        return None
    memory = model.memory
    rule = memory.learning_rule
    return rule.wrong_after_one_step(memory.parameters, cells, load, flipped, memory.zero_diagonal)


def critical_load(model: Model, forgiven: float) -> float | None:
    """Return the P/N beyond which repeated recall loses clean cues, or None if it is not known.

    The share `forgiven` of a recalled pattern may be wrong. Hebb's rule gets a few cells wrong well
    before its collapse, so that is no limit where those are not forgiven.
    """
    if not _is_plain(model):
        return None
    rule = model.memory.learning_rule
    if forgiven < rule.critical_loads.wrong_share:
        return None
    return rule.critical_load(model.memory.zero_diagonal)


def patterns_held(
    model: Model, cells: int, flipped: float, most_wrong: int, most: int, share: float = 0.5
) -> float | None:
    """Return the P at which one step leaves a `share` of the cues at most `most_wrong` cells wrong.

    The share `flipped` of each cue is wrong. The P is None if it is unknown, or over `most`.
    """

    def holds(stored: float) -> bool:
        chance = wrong_after_one_step(model, cells, stored / cells, flipped)
        return chance is not None and _chance_of_at_most(most_wrong, cells, chance) >= share

    stored = 1.0
    if not holds(stored):
        return None
    while holds(stored * _GROWTH):
        stored *= _GROWTH
        if stored > most:
            return None
    return stored


def mean_field_overlap(temperature: float) -> float:
    """Return the largest m with m = tanh(m/T), which is found by bisection."""
    if temperature <= 0:
        return 1.0
    if temperature >= 1:
        return 0.0
    low = 0.0
    high = 1.0
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        if math.tanh(middle / temperature) > middle:
            low = middle
        else:
            high = middle
    return low


def _is_plain(model: Model) -> bool:
    """Whether the model has nothing that the theories leave out."""
    return not (model.memory.pruned or model.memory.sequence or model.recall.temperature)


def _chance_of_at_most(hits: int, draws: int, chance: float) -> float:
    """The binomial distribution function. Its terms are logarithms, or they would underflow."""
    if chance in (0, 1):
        return 1.0 - chance
    log_term = draws * math.log1p(-chance)
    total = math.exp(log_term)
    for count in range(1, hits + 1):
        log_term += math.log((draws - count + 1) / count * chance / (1 - chance))
        total += math.exp(log_term)
    return total
