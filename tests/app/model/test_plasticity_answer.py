import numpy as np
import pytest

from hebbpad.app.model.edits import starting_pad
from hebbpad.app.model.plasticity import contrasts
from hebbpad.app.model.plasticity.examples import examples, start_from_formula, story_of
from hebbpad.app.model.plasticity.run_clock import RunClock, replay_speed
from hebbpad.app.model.plasticity.simulation import Simulation, first_steps, simulation_spec
from hebbpad.app.pages.plasticity.plane import eigenvector_lines
from hebbpad.core.pad.plasticity import Cloud, Source
from hebbpad.core.plasticity import PLASTICITY_RULES

PAD = starting_pad()
FOUND = "Both rules have found the cloud's long axis."


def frame_of(steps, **settings):
    pad = PAD.but(plasticity=PAD.plasticity.but(**settings))
    return Simulation(simulation_spec(pad)).advance(steps)


def typed(text, **settings):
    return {"formula": text, "rules": (), **settings}


@pytest.mark.parametrize(
    ("steps", "settings", "answer"),
    [
        (0, {}, "Nothing is learned before the first step."),
        (2000, {}, f"{FOUND} Hebb's w is still growing, and Oja's is levelling off."),
        (4000, {}, f"{FOUND} Hebb's w is still growing, and Oja's is steady at length 1."),
        (20_000, {}, f"{FOUND} Hebb's w has exploded, and Oja's is steady at length 1."),
        (2000, {"parameters": {"rate": 5.0}}, "Under each rule, w has exploded."),
        (
            4000,
            {"rules": ("hebb", "oja", "sanger")},
            "All 3 rules have found the cloud's long axis. "
            "Hebb's w is still growing, and under Oja and Sanger it is steady at length 1.",
        ),
        (2000, {"start": "zero"}, "Both rules have left w as it was."),
        (
            2000,
            {"rules": ("oja",), "parameters": {"alpha": 4.0}},
            "Oja has found the cloud's long axis. Its w is steady at length 0.5.",
        ),
        (
            2000,
            {"rules": ("sanger",), "outputs": 2},
            "Sanger has found the first 2 principal components.",
        ),
        (
            400,
            {"cloud": Cloud(spread=(1, 1))},
            "Both rules have met a tie: several directions are equally strong.",
        ),
        (
            2000,
            {"rules": ("hebb",), "cloud": Cloud(mean=(-0.9, 1.6))},
            "Hebb has found the line on which v² is largest, and not the samples' long axis. "
            "Its w is still growing.",
        ),
        (
            5000,
            {"rules": ("subtractive",), "start": "typed", "start_weights": ((0.6, 0.6),)},
            "Subtractive has driven 1 of 2 weights up to 1, and none down to 0.",
        ),
        (
            2000,
            {"rules": ("bcm",), "source": Source.PROTOTYPES},
            "BCM has made the neuron selective: it answers prototype 1, and hardly any other.",
        ),
        (
            10,
            {"rules": ("hebb",), "source": Source.CONSTANT, "parameters": {"rate": 1.0}},
            "Hebb has taken w from 0.1 to 102.",
        ),
        (
            9,
            {"rules": ("subtractive",), "source": Source.CONSTANT},
            "No rule can run with these settings.",
        ),
        (9, typed("w = sqrt(-1 - w^2)"), "Your rule's w has exploded."),
        (9, typed("w = 0*w"), "Your rule has taken w to 0."),
        (
            1,
            typed(
                "w += 0.1*v*u",
                source=Source.TABLE,
                table=((2, 1),),
                start="typed",
                start_weights=((0, 1),),
            ),
            "Your rule has taken w from (0, 1) to (0.2, 1.1).",
        ),
        (
            1,
            typed(
                "w += 0.25*(t - v)*u", source=Source.TABLE, table=((1, 2),), targets=1, start="zero"
            ),
            "Your rule has weights that miss a target by up to 1.5.",
        ),
    ],
)
def test_the_answer_says_what_the_run_shows(steps, settings, answer):
    assert frame_of(steps, **settings).answer == answer


def test_an_unfinished_run_gives_its_angle_and_claims_no_rest():
    frame = frame_of(2000, rules=("hebb",), parameters={"rate": 1e-7})
    x, y = frame.runs[0].weights[0]
    angle = abs(np.degrees(np.arctan(y / x)) - 30)
    expected = f"Hebb has w at {angle:.0f}° to the cloud's long axis. Its w is still growing."
    assert frame.answer == expected


def test_bcm_is_not_called_selective_before_it_is():
    assert "not made" in frame_of(5, rules=("bcm",), source=Source.PROTOTYPES).answer


def test_two_copies_of_a_pattern_count_as_one_input():
    settings = PAD.plasticity.but(rules=("bcm",), source=Source.PATTERNS, noise=0)
    copy = PAD.patterns[0].but(name="copy")
    pad = PAD.but(
        patterns=(copy, *PAD.patterns), plasticity=settings, recall=PAD.recall.but(seed=3)
    )
    frame = Simulation(simulation_spec(pad)).advance(50_000)
    assert frame.runs[0].history.responses[-1, 0].round().tolist() == [2, 2, 0, 0]
    assert frame.answer.startswith("BCM has made the neuron selective")


def test_a_w_that_jumps_about_has_found_nothing():
    frame = frame_of(2000, rules=("hebb",), parameters={"rate": 1.0})
    *before, last = frame.runs[0].history.angles[-5:, 0]
    assert last < 10 and max(before) > 20 and "found" not in frame.answer


def test_a_round_cloud_has_no_axis_and_no_angle_to_one():
    frame = frame_of(400, cloud=Cloud(spread=(1, 1)))
    assert eigenvector_lines(frame.samples, 3, is_cloud=True) == []
    assert frame.charts and not any("Angle" in chart.title for chart in frame.charts)


def test_random_tiles_are_not_called_edges():
    frame = frame_of(1, rules=("bcm",), source=Source.PICTURE, outputs=16)
    assert frame.answer == "BCM has grown detectors of edges or bars in none of 16 neurons."


@pytest.mark.parametrize(
    ("title", "words"),
    [
        ("Normalised Hebb", "Your rule's w is steady at length 1,"),
        ("Conditioning", "taken w from 0 to 0.829."),
        ("Instar", "close to the mean of the samples."),
        ("Outstar", f"each row its target, to within {0.75**15:.3f}."),
        ("Competitive learning", "among all 3 neurons"),
        ("Delta rule", "each row its target"),
    ],
)
def test_each_formula_example_has_its_answer(title, words):
    pad = start_from_formula(PAD, title)
    assert words in Simulation(simulation_spec(pad)).advance(first_steps(pad.plasticity)).answer


@pytest.mark.parametrize("source", sorted(set(Source) - {Source.KINDS, Source.FILE}))
@pytest.mark.parametrize("rate", [None, 10.0])
@pytest.mark.parametrize("outputs", [1, 3])
def test_every_rule_on_every_input_gets_a_short_answer_that_tells_of_explosions(
    source, rate, outputs
):
    parameters = {"rate": rate} if rate else {}
    rules = tuple(PLASTICITY_RULES)
    frame = frame_of(
        600,
        source=source,
        rules=rules,
        formula="w += eta*v*u",
        parameters=parameters,
        outputs=outputs,
    )
    assert 20 < len(frame.answer) < 240 and "nan" not in frame.answer
    assert ("exploded" in frame.answer) == any(run.diverged for run in frame.runs)


def test_each_example_has_a_story_that_is_known_from_its_settings():
    known = examples()
    for title, settings in (known.comparisons | known.formulas | known.receptive_fields).items():
        assert story_of(settings) == (title, known.stories[title])


def test_a_contrast_tells_what_became_of_its_synapses():
    left, right = (panel.weights for panel in contrasts.CONTRASTS["heterosynaptic"].simulate(1))
    assert contrasts.answer_of(left, right) == (
        "On the left, the silent synapse is still 0.60. "
        f"On the right, the silent synapse has fallen from 0.60 to {right.series[1].y[-1]:.2f}."
    )


def test_the_clock_gives_the_steps_that_are_due_and_measures_those_that_are_made():
    clock = RunClock(0)
    assert sum(clock.take_due(tick / 32, 10) for tick in range(1, 66)) == 20
    assert clock.take_due(60, 1000) == pytest.approx(100, abs=1)
    clock.note_shown(0, 0)
    assert clock.real_speed is None
    for second in range(1, 9):
        clock.note_shown(second, 100 * min(second, 4) + 7 * max(second - 4, 0))
    assert clock.real_speed == 7


def test_a_replay_begins_slowly_and_a_single_step_takes_a_second():
    assert [replay_speed(100_000, step) for step in (0, 3000, 90_000)] == [200, 3000, 25_000]
    assert replay_speed(1, 0) == 1
