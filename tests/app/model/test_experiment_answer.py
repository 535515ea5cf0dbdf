import pytest

from hebbpad.app.model import edits, experiment
from hebbpad.app.model.experiment_answer import answer_to
from hebbpad.app.teaching.examples import examples
from hebbpad.core import builtin_set
from hebbpad.core.experiments import IN_WINDOW, confusion, scaling, sweep, temperature, tuning
from hebbpad.core.pad.fields import ExperimentSettings

DIGITS = builtin_set("digits")
TEXTBOOK = builtin_set("textbook")


def test_it_names_the_point_from_which_most_cues_fail():
    result = experiment.result_of(edits.starting_pad())()
    hebb, pseudoinverse = ([each.error_rate > 0.5 for each in c.points] for c in result.curves)
    assert (hebb, pseudoinverse) == ([False] * 6 + [True] * 4, [False] * 8 + [True] * 2)
    assert answer_to(result) == (
        "With 4 flips, Hebb fails on most cues from 7 patterns on, "
        "and Pseudoinverse from 9 patterns on."
    )


@pytest.mark.parametrize(
    ("flips", "words"),
    [
        ([1, 3], "recalls every cue tried, up to 3 flips"),
        ([3, 4], "fails on 0.2 % of the cues at worst, at 4 flips"),
    ],
)
def test_it_claims_no_breakdown_where_there_is_none(flips, words):
    assert answer_to(sweep(TEXTBOOK, flips=flips, exact=True)) == f"With 3 patterns, Hebb {words}."


def test_of_many_rules_it_names_the_worst_and_the_best():
    answer = answer_to(sweep(DIGITS, ["pseudoinverse", "attention", "hebb"], flips=2, trials=50))
    assert "Pseudoinverse" not in answer and answer.index("Hebb") < answer.index("Attention")


def test_the_other_kinds():
    assert answer_to(confusion(TEXTBOOK, flips=1)) == "With 1 flip, every cue tried is recalled."
    assert "10.0 % of the cues are recalled" in answer_to(confusion(DIGITS, flips=0))
    tuned = tuning(DIGITS, "dense", parameter="degree", values=[2, 5], trials=1)
    assert "fails on 0.0 % of the cues at best" in answer_to(tuned)
    assert answer_to(tuned).endswith("= 5.")
    assert "below an overlap of 0.5 from T = 2 on" in answer_to(
        temperature(TEXTBOOK, temperatures=[0.1, 2])
    )
    assert "holds at least 4 patterns" in answer_to(scaling("dense", cells=40, most=4))


@pytest.mark.parametrize("kind", IN_WINDOW)
def test_every_kind_has_an_answer_of_its_own(kind):
    result = experiment.result_of(edits.changed(edits.starting_pad(), "experiment.kind", kind))()
    assert answer_to(result) != result.summary and "Hebb" in answer_to(result) + result.summary


def test_a_set_up_keeps_its_experiment_on_its_own_patterns():
    assert examples()[0].pad.experiment == ExperimentSettings()
