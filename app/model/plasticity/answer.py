"""The sentence that answers the Plasticity page's question: what does one neuron learn?"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from hebbpad.app.model.plasticity.findings import Finding, finding_of, rule_name
from hebbpad.app.model.plasticity.inputs import Inputs
from hebbpad.core.base.numbers import counted, number_text
from hebbpad.core.display.text.sentences import listed
from hebbpad.core.plasticity import Run

_MOST_LETTERS = 170
# Fewer steps show more of the samples' order than of a trend.
_STEPS_FOR_A_TREND = 500
_STEADY = 0.05
_EXPLODED = "has exploded"


def answer_of(runs: Sequence[Run], inputs: Inputs) -> str:
    """Return what the rules have learned so far, and then what is becoming of the length of w."""
    runs = [run for run in runs if not run.averaged]
    if not runs:
        return "No rule can run with these settings."
    if not any(run.steps or run.diverged for run in runs):
        return "Nothing is learned before the first step."
    findings = {run: finding_of(run, inputs) for run in runs}
    lengths = {
        run: trend
        for run, finding in findings.items()
        if (not finding or finding.of_direction or run.diverged) and (trend := _trend(run))
    }
    groups = _grouped({run: finding for run, finding in findings.items() if finding})
    sentences = [_sentence(group, len(runs)) for group in groups]
    whole = " ".join([*sentences, _lengths_sentence(lengths, len(runs))]).strip()
    if len(whole) <= _MOST_LETTERS:
        return whole
    explosions = _lengths_sentence({run: _EXPLODED for run in runs if run.diverged}, len(runs))
    while len(sentences) > 1 and len(" ".join([*sentences, explosions])) > _MOST_LETTERS:
        sentences.pop()
    if untold := sum(map(len, groups[len(sentences) :])):
        sentences.append(f"The charts show {counted(untold, 'more rule')}.")
    return " ".join([*sentences, explosions]).strip()


def _grouped(findings: dict[Run, Finding]) -> list[dict[Run, Finding]]:
    """The runs that have done the same, apart from any angle."""
    groups: dict[object, dict[Run, Finding]] = defaultdict(dict)
    for run, finding in findings.items():
        groups[finding.words, finding.degrees is None][run] = finding
    return list(groups.values())


def _sentence(group: dict[Run, Finding], rule_count: int) -> str:
    subject = f"{listed(run.rule.title for run in group)} {'has' if len(group) == 1 else 'have'}"
    words = next(iter(group.values())).words
    if len(group) == rule_count > 1 and not words.startswith("not "):
        subject = "Both rules have" if rule_count == 2 else f"All {rule_count} rules have"
    angles = [round(each.degrees) for each in group.values() if each.degrees is not None]
    if not angles:
        return f"{subject} {words}."
    span = f"{min(angles)}°" if min(angles) == max(angles) else f"{min(angles)}°–{max(angles)}°"
    return f"{subject} w at {span} to {words}."


def _lengths_sentence(trends: dict[Run, str], rule_count: int) -> str:
    """Say what each w is doing. Rules whose w does the same share a clause."""
    if not trends:
        return ""
    owners: dict[str, list[str]] = defaultdict(list)
    for run, trend in trends.items():
        owners[trend].append(rule_name(run))
    if rule_count == 1 and _EXPLODED not in owners:
        return f"Its w {next(iter(owners))}."
    if len(trends) == rule_count > 1 and len(owners) == 1:
        return f"Under each rule, w {next(iter(owners))}."
    clauses = [
        f"{_whose(names, is_first=index == 0)} {trend}"
        for index, (trend, names) in enumerate(owners.items())
    ]
    text = ", and ".join(clauses) if len(clauses) == 2 else listed(clauses)
    return f"{text[0].upper()}{text[1:]}."


def _whose(names: Sequence[str], is_first: bool) -> str:
    """The subject of a clause on the w of these rules. Only the first clause names w."""
    if len(names) == 1:
        return f"{names[0]}'s w" if is_first else f"{names[0]}'s"
    return f"under {listed(names)}, w" if is_first else f"under {listed(names)} it"


def _trend(run: Run) -> str:
    """What the length of the first neuron's w has done in the last tenths of the run, or ""."""
    if run.diverged:
        return _EXPLODED
    if run.steps < _STEPS_FOR_A_TREND:
        return ""
    past = run.history
    lengths = past.norms[:, 0]
    now = number_text(lengths[-1], 2)
    changes = np.diff(np.interp(np.linspace(0, run.steps, 11), past.steps, lengths))
    largest_change = np.abs(changes).max()
    wobble = np.ptp(lengths[past.steps >= 0.8 * run.steps])
    # A length that changes as slowly as it always did has not come to rest.
    if wobble <= min(_STEADY * lengths[-1], largest_change / 5 + 1e-9 * lengths[-1]):
        return f"is steady at length {now}"
    if (changes[-3:] > 0).all():
        is_slowing = changes[-1] < largest_change / 2
        return "is levelling off" if is_slowing else "is still growing"
    return "is shrinking" if (changes[-3:] < 0).all() else f"has length {now}"
