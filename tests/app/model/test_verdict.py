import pytest

from hebbpad.app.model.memory.verdict import Damage, judge
from hebbpad.core import Memory, builtin_set


def verdict_of(memory, names, mode, **settings):
    result = memory.recall(memory.patterns[0], mode, trace=True, **settings)
    return judge(memory, names, result, 0, Damage(0, 0))


@pytest.mark.parametrize(
    ("names", "sentence"),
    [
        ("ANANAS", "Missed the successor of “A”."),
        ("AAAN", "Missed the successor of “A”."),
        ("ANAN", "Each led to its successor."),
        ("ANS", "Each led to its successor."),
    ],
)
def test_a_sequence_that_repeats_a_pattern_is_judged_all_the_way_round(names, sentence):
    letters = builtin_set("letters")
    memory = Memory([letters[name] for name in names], "pseudoinverse", sequence=True)
    verdict = verdict_of(memory, names, "sync")
    assert (verdict.sentence, verdict.success) == (sentence, sentence.startswith("Each"))


def test_a_sequence_that_the_limit_cuts_short_claims_only_what_was_played():
    digits = builtin_set("digits")
    memory = Memory(digits, "pseudoinverse", sequence=True)
    verdict = verdict_of(memory, digits.names, "sync", limit=2)
    assert verdict.sentence == "Followed the sequence for 2 of its 10 steps."


def test_the_errors_of_one_noisy_step_are_not_blamed_on_the_memory():
    digits = builtin_set("textbook")
    verdict = verdict_of(Memory(digits), digits.names, "step", temperature=500, seed=0)
    assert verdict.sentence.startswith("Did not recall “0” from an undamaged cue: ")
    assert verdict.sentence.endswith("cells are wrong at the temperature 500.")
