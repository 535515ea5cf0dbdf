import pickle
import re

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from hebbpad.core.display.plasticity_charts import history_table, output_chart
from hebbpad.core.plasticity import PLASTICITY_RULES, Formula, FormulaError, Trainer, train
from hebbpad.core.plasticity.language.advice import advice_for
from hebbpad.core.plasticity.language.program import program_of
from hebbpad.core.plasticity.samples import cloud

CLOUD = cloud(30, (1.2, 0.45), (0.4, -0.3), 0)
HEBB = Formula("w += eta*v*u")
DELTA = Formula("w += eta*(t - v)*u")
SET_POINT = Formula("theta += (v^2/y0 - theta)/tau\nw += eta*u*v*(v - theta)", y0=3, tau=50)
CONDITIONING = Formula("v = hardlim(t + dot(w, u) - 0.5)\nw += eta*v*u - decay*w", decay=0.1)


def listed(samples, formula, steps=None, **options):
    return train(samples, formula, steps=steps or len(samples), order="listed", **options)


def test_normalised_hebb():
    formula = Formula("w += eta*v*u\nw = w/norm(w)")
    run = listed([[2, 1], [1, 2], [3, 0]], formula, start=[0, 1], rate=0.1)
    assert_allclose(run.weights, [[0.467682, 0.883897]], atol=1e-6)


def test_bcm_with_a_set_point():
    run = listed(np.eye(2), SET_POINT, 40_000, start=[0.6, 0.5], rate=0.001)
    assert_allclose(run.weights, [[5.94, 0]], atol=1e-4)
    assert_allclose(run.variables["theta"], [[5.8212]], atol=1e-4)
    # Every recorded step is even, and presents (0, 1). The chart must still show both responses.
    least, largest = output_chart(run).series[0].band
    assert (least[-1], largest[-1]) == pytest.approx((0, 5.94), abs=1e-3)


def test_conditioning():
    bell = [[1]] * 6 + [[0]] * 2
    run = listed(bell, CONDITIONING, targets=[0, 1, 1, 1, 0, 0, 0, 0], start="zero", rate=0.25)
    assert run.history.outputs[1:, 0].tolist() == [0, 1, 1, 1, 1, 1, 0, 0]
    assert run.weights.item() == pytest.approx(0.829258, abs=1e-6)
    assert run.history.errors[-1, 0] == 2 / 8


def test_competitive_learning_takes_its_neurons_from_the_start():
    samples = [[0.8, 0.6], [-0.6, 0.8], [0.6, -0.8], [-1, 0]]
    run = listed(samples, Formula("w += eta*winner(v)*(u - w)"), start=np.eye(2), rate=0.5)
    assert_allclose(run.weights, [[0.75, -0.25], [-0.65, 0.45]])


def test_the_delta_rule_takes_its_neurons_from_the_targets():
    wanted = np.array([[2, -1], [0.5, 3], [0, 1]])
    assert_allclose(train(CLOUD, DELTA, targets=CLOUD @ wanted.T).weights, wanted, atol=0.02)


@pytest.mark.parametrize("outputs", [1, 3])
@pytest.mark.parametrize("name", PLASTICITY_RULES)
def test_each_built_in_rule_equals_the_formula_that_it_shows(name, outputs):
    rule = PLASTICITY_RULES[name]
    samples = np.random.default_rng(0).normal(size=(40, 4)) + 0.5
    start = np.random.default_rng(1).uniform(0.4, 0.6, (outputs, 4))
    values = {"oja": {"alpha": 2}, "bcm": {"tau": 30}}.get(name, {})
    if name == "bcm":
        # Its caveat: the formula's θ starts at 0, and these lines start it as the built-in does.
        thetas = ((start @ samples.T) ** 2).mean(axis=1).tolist()
        lines = (
            f"theta += (step == 0)*(cumsum(1 + 0*v) == {k + 1})*{thetas[k]}" for k in range(outputs)
        )
        formula = Formula("\n".join([*lines, rule.text]), **values)
    else:
        formula = Formula(rule.text, **values)
    options = {"start": start, "rate": 0.0005, "steps": 200, "seed": 3}
    built_in = train(samples, name, **options, **values)
    assert np.abs(built_in.weights - start).max() > 0.01
    assert_allclose(train(samples, formula, **options).weights, built_in.weights, rtol=1e-11)


def test_only_a_rule_that_differs_from_its_formula_has_a_caveat():
    assert [name for name, rule in PLASTICITY_RULES.items() if rule.caveat] == [
        "bcm",
        "subtractive",
    ]
    options = {"start": [0.5, 0.6], "rate": 0.05, "steps": 500}
    assert train(CLOUD, "subtractive", **options).weights.sum() == pytest.approx(1.1)
    clipped = train(CLOUD, Formula(PLASTICITY_RULES["subtractive"].text), **options)
    assert clipped.weights.sum() != pytest.approx(1.1)


def test_bcm_averages_over_the_tau_that_is_given():
    run = train([[2.0]], "bcm", start=[1.0], rate=0.125, steps=2, tau=4)
    # θ = 4 and v = 2, so w = 1 + 2·2·(2 − 4)/8 = 0. Then v = 0, and θ falls by a quarter.
    assert run.variables["theta"].tolist() == [[3]]


def test_signs_are_taken_as_people_paste_them():
    pasted = Formula("θ += (𝑣²/y₀ − θ)/τ; w += η·u×v·(v – θ)  # BCM\r\n", y0=3, τ=50)
    assert_array_equal(
        train(CLOUD, pasted, steps=50).weights, train(CLOUD, SET_POINT, steps=50).weights
    )


@pytest.mark.parametrize(
    ("text", "value"),
    [("-2^2", -4), ("2^-1", 0.5), ("2^3^2", 512), ("2**3*2", 16), ("8/2/2", 2), ("1-2-3", -4),
     ("1 + 2 > 2", 1), ("(1 < 2) + (1 ≤ 1)", 2), ("-3²", -9), ("hardlims(0)", 1), ("step", 0)],
)  # fmt: skip
def test_precedence(text, value):
    assert train([[1.0]], Formula(f"w = {text}"), steps=1).weights.item() == value


@pytest.mark.parametrize(
    ("text", "marked", "cause"),
    [
        ("w += eta*v*", "*", "a value is missing after"),
        ("w += eta v", "v", "a sign such as * is missing between “eta” and “v”"),
        ("w += ηv", "v", "is missing between"),
        ("w += (u - w", "(", "never closed"),
        ("w += u)", ")", "never opened"),
        ("w += w.T", ".", "arithmetic only"),
        ("w += u[0]", "[", "nothing is indexed"),
        ("import os", "import", "must follow"),
        ("w += __import__('os')", "_", "arithmetic only"),
        ("w += v(u - w)", "v", "not a function"),
        ("w += norm", "norm", "is a function"),
        ("w += max(v)", "max", "takes 2 values, not 1"),
        ("w += 0,5*u", ",", "write ½ as 0.5"),
        ("w *= 2", "*=", "write w = w*…"),
        ("Δw = v*u", "Δ", "w += …"),
        ("dw = v*u", "", "no line changes the weights"),
        ("", "", "no line changes the weights"),
        ("w += x\nx = u", "x", "used before it is set"),
        ("u = 2*u\nw += u", "u", "the input, and cannot be set"),
        ("v = w*u\nw += v", "v", "one number for each neuron"),
        ("w += u*(v - mean(v))", "mean", "works along the inputs"),
        ("w += winner(w)", "winner", "one number for each neuron"),
        ("w += cumsum(u)", "cumsum", "works along the neurons"),
        ("w += average(v)", "average", "takes only u"),
        ("w += 0 < w < 1", "<", "two things at a time"),
        ("w += 1e999", "1e999", "at most 1e+30"),
        ("w += " + "(" * 500 + "u" + ")" * 500, "(", "nested at most 30 deep"),
        ("w += " + "-" * 500 + "u", "-", "nested at most 30 deep"),
        ("w += u" + "+u" * 201, "+", "at most 200 operations"),
        ("w += u\n" * 31, "w", "at most 30 lines"),
        ("w += u".ljust(2000) + "#", "#", "at most 2,000 characters"),
        ("w += " + "+".join(f"p{k}" for k in range(13)), "p12", "at most 12 parameters"),
        ("".join(f"x{k} += 1\n" for k in range(9)), "x8", "at most 8 variables"),
    ],
    ids=lambda value: value[:24],
)
def test_a_mistake_is_named_at_its_place(text, marked, cause):
    with pytest.raises(FormulaError) as caught:
        Formula(text)
    mistake = pickle.loads(pickle.dumps(caught.value))
    assert cause in mistake.cause
    assert text[mistake.start : mistake.stop] == marked


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Formula("w += u\nw += $"), "line 2, column 6"),
        (lambda: Formula("w += alpha*u"), "no line of the formula sets alpha"),
        (lambda: Formula("w += u", alpha=1), "no parameter alpha"),
        (lambda: Formula("w += eta*u", eta=1), "give it as “rate”"),
        (lambda: Formula("w += a*u", a=np.nan), "a must be a number"),
        (lambda: train(CLOUD, "w += u"), "passed as Formula"),
        (lambda: train(CLOUD, SET_POINT, tau=3), r"Formula\(text, tau=…\)"),
        (lambda: train(CLOUD, DELTA), "column 11: t is the target"),
        (lambda: train(CLOUD, DELTA, targets=[1, 2]), r"shape \(600,\)"),
        (lambda: train(CLOUD, DELTA, 3, targets=CLOUD), "2 targets, which do not fit 3 neurons"),
        (lambda: train(CLOUD, HEBB, targets=CLOUD), "so “targets”"),
        (lambda: train(CLOUD, "oja", targets=CLOUD), "so “targets”"),
        (lambda: train(CLOUD, HEBB, averaged=True), "so “averaged”"),
        (lambda: train(CLOUD, Formula("w += u"), rate=1), "so “rate”"),
        (lambda: train(CLOUD, order="listed", averaged=True), "so “order”"),
        (lambda: train(CLOUD, order="listed", start=[1, 0], seed=1), "so “seed”"),
        (lambda: train(CLOUD, order="sorted"), "choose from shuffled, listed"),
        (lambda: train(np.eye(2, 1025), HEBB, 64), "at most 65,536 weights"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_an_explosion_stops_where_the_built_in_rules_does():
    typed = train(CLOUD, HEBB, rate=0.5)
    built_in = train(CLOUD, "hebb", rate=0.5)
    assert typed.diverged and typed.steps == built_in.steps < 200
    assert typed.history.steps.tolist() == list(range(typed.steps + 1))


@pytest.mark.parametrize(
    ("text", "steps", "cause"),
    [
        ("w += eta*v*u\nw = w/norm(w)", 0, "line 2 makes w no number"),
        ("x += 1/(3 - step)\nw += 0", 3, "line 1 makes x endless"),
        ("w += 9^9^9^9", 0, "line 1 makes w endless"),
    ],
)
def test_a_line_that_gives_no_number_is_named(text, steps, cause):
    run = train(CLOUD, Formula(text), start="zero")
    assert (run.diverged, run.steps) == (True, steps)
    assert cause in run.message


def test_bounds_need_not_be_symmetric():
    run = train([[1, -1]], Formula("w += eta*u"), bounds=(-0.25, 1), rate=0.1, steps=20)
    assert run.weights.tolist() == [[1, -0.25]]


def test_a_run_is_the_same_in_pieces_and_through_a_pickle():
    whole = train(CLOUD, SET_POINT, 2, 3000)
    trainer = Trainer(CLOUD, SET_POINT, 2)
    for steps in (1, 700, 0, 1299, 1000):
        trainer.advance(steps)
        trainer = pickle.loads(pickle.dumps(trainer))
    pieces = pickle.loads(pickle.dumps(trainer.snapshot()))
    assert pieces.rule == SET_POINT
    assert history_table([pieces]) == history_table([whole])
    assert_array_equal(pieces.history.output_spans, whole.history.output_spans)
    assert all(len(repr(each)) < 200 for each in (pieces, trainer, SET_POINT, pieces.history))


def test_the_working_of_a_step():
    trainer = Trainer(
        [[1], [1]], CONDITIONING, targets=[1, 0], start="zero", rate=0.25, order="listed"
    )
    assert trainer.working() == ["After 0 steps, w = 0"]
    trainer.advance(2)
    assert trainer.working() == [
        "Step 2, sample 2: u = 1, t = 0, η = 0.25",
        "v = hardlim(t + dot(w, u) - 0.5)",
        "    v = hardlim(0 + dot(0.25, 1) - 0.5) = 0",
        "w += eta*v*u - decay*w",
        "    w = 0.25 + [0.25*0*1 - 0.1*0.25] = 0.225",
    ]


def test_the_working_of_a_built_in_rule():
    trainer = Trainer([[2, 1]], "oja", start=[1, 0], rate=0.5)
    trainer.advance(1)
    assert trainer.working()[1:] == [
        "v = w·u = (1, 0)·(2, 1) = 2",
        "Δw = η [v u − α v² w] = (0, 1)",
        "w = (1, 0) + Δw = (1, 1)",
    ]


@pytest.mark.parametrize("neurons", [1, 2, 5])
def test_mean_divides_by_the_number_of_inputs(neurons):
    start = np.tile([1.0, 2, 6], (neurons, 1))
    run = listed([[1, 1, 1]], Formula("w -= mean(w)"), start=start)
    assert run.weights.tolist() == [[-2, -1, 3]] * neurons


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("w += eta*x*y", "x and y are only constants here, since the input is u and the output"),
        ("w += eta*y*(x - y*w)", "did you mean w += eta*v*(u - v*w)?"),
        ("k = 2\nw += k*u*post", "did you mean w += k*u*v?"),
        ("w += eta*a*p", "did you mean w += eta*v*u?"),
        ("w += eta*r*s", "never uses the input u: is it meant by r or s?"),
    ],
)
def test_other_names_for_the_input_and_output_are_recognised(text, advice):
    with pytest.raises(ValueError, match=re.escape(advice)):
        Formula(text)


@pytest.mark.parametrize("text", ["w += eta*v*u - x*y*w", "w += a*(t - w)*u", "w = w/2"])
def test_a_sound_formula_gets_no_advice(text):
    assert advice_for(program_of(text)) == ""
