import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from hebbpad.core.plasticity import PLASTICITY_RULES, Trainer, train
from hebbpad.core.plasticity.samples import Samples, cloud, prototypes

CENTRED = cloud(30, (2, 0.7), (0, 0), seed=1)
OFF_CENTRE = cloud(30, (1.5, 0.5), (-1.5, 2.6), seed=1)


def eigenvectors(samples):
    return np.linalg.eigh(samples.T @ samples)[1].T[::-1]


def degrees(weights, targets):
    cosines = np.abs((weights * targets).sum(axis=-1)) / np.linalg.norm(weights, axis=-1)
    return np.degrees(np.arccos(np.minimum(cosines, 1)))


def gaussian(size, leading, seed=0):
    """Samples with these leading deviations along random directions, and 1 along the rest."""
    rng = np.random.default_rng(seed)
    deviations = np.concatenate([leading, np.ones(size)])[:size]
    return (
        rng.standard_normal((2000, size))
        * deviations
        @ np.linalg.qr(rng.normal(size=(size, size)))[0]
    )


def test_one_input_follows_the_closed_form():
    history = train([[2.0]], "hebb", steps=100, rate=0.01, start=[0.1]).history
    assert_allclose(history.weights[:, 0, 0], 0.1 * 1.04 ** np.arange(101))


@pytest.mark.parametrize("averaged", [False, True])
def test_hebb_and_covariance_explode_and_part_ways_off_centre(averaged):
    hebb, covariance = (
        train(OFF_CENTRE, rule, averaged=averaged) for rule in ("hebb", "covariance")
    )
    principal = eigenvectors(OFF_CENTRE - OFF_CENTRE.mean(axis=0))[0]
    assert degrees(hebb.weights[0], eigenvectors(OFF_CENTRE)[0]) < 4
    assert degrees(covariance.weights[0], principal) < 4
    assert degrees(hebb.weights[0], principal) > 80
    for run in (hebb, covariance):
        assert run.diverged
        assert "nothing holds it back" in run.message
        assert 1e11 < np.abs(run.weights).max() <= 1e12


def test_covariance_both_potentiates_and_depresses_where_hebb_only_potentiates():
    rates = np.abs(CENTRED)
    for rule, falls in (("hebb", False), ("covariance", True)):
        weights = train(rates, rule, steps=200, start=[0.1, 0.1]).history.weights[:, 0, 0]
        assert (np.diff(weights) > 0).any()
        assert (np.diff(weights) < 0).any() == falls


@pytest.mark.parametrize("rule", ["hebb", "covariance"])
def test_hard_bounds_stop_the_growth(rule):
    run = train(CENTRED, rule, bounds=(-1, 1))
    assert not run.diverged
    assert 0.98 < np.abs(run.history.weights).max() <= 1


@pytest.mark.parametrize("averaged", [False, True])
@pytest.mark.parametrize("alpha", [0.25, 1, 400])
def test_oja_settles_on_the_top_eigenvector_at_its_length(alpha, averaged):
    weights = train(OFF_CENTRE, "oja", alpha=alpha, averaged=averaged).weights[0]
    assert weights @ weights == pytest.approx(1 / alpha, rel=0.01)
    assert degrees(weights, eigenvectors(OFF_CENTRE)[0]) < 1


@pytest.mark.parametrize(("size", "scale"), [(2, 0.01), (2, 1000), (1000, 0.01), (1000, 1000)])
def test_default_rates_converge_at_any_scale_and_dimension(size, scale):
    samples = scale * gaussian(size, [8, 5])
    truth = eigenvectors(samples)[:2]
    for weights in (train(samples, "oja").weights, train(samples, "sanger", outputs=2).weights):
        assert degrees(weights, truth[: len(weights)]).max() < 6
        assert_allclose(np.linalg.norm(weights, axis=1), 1, atol=0.03)
    count = min(size, 5)
    inputs = scale * np.linalg.qr(np.random.default_rng(0).normal(size=(size, count)))[0].T
    responses = np.sort(inputs @ train(inputs, "bcm").weights[0])
    assert_allclose(responses, [0] * (count - 1) + [count], atol=0.05 * count)


@pytest.mark.parametrize("averaged", [False, True])
@pytest.mark.parametrize("leading", [[5, 3, 2], [300, 20, 3]])
def test_sanger_finds_the_leading_eigenvectors_in_order(leading, averaged):
    samples = gaussian(6, leading)
    weights = train(samples, "sanger", outputs=3, averaged=averaged).weights
    assert degrees(weights, eigenvectors(samples)[:3]).max() < 3
    assert_allclose(weights @ weights.T, np.eye(3), atol=0.03)


@pytest.mark.parametrize("averaged", [False, True])
@pytest.mark.parametrize("count", [2, 4, 12, 30])
def test_bcm_answers_one_prototype_with_their_number(count, averaged):
    run = train(np.eye(count), "bcm", averaged=averaged, prototypes=np.eye(count), seed=count)
    assert_allclose(np.sort(run.weights[0]), [0] * (count - 1) + [count], atol=0.03 * count)
    assert run.history.selectivity[-1, 0] == pytest.approx(1 - 1 / count, abs=0.01)


def test_bcm_with_the_mean_as_threshold_selects_and_then_diverges():
    run = train(np.eye(4), "bcm", threshold="mean")
    assert run.diverged
    assert "θ = ⟨v⟩" in run.message
    *losers, winner = np.sort(np.abs(run.weights[0]))
    assert max(losers) < 1e-6 * winner


def test_bcm_does_not_settle_when_its_threshold_is_slower_than_its_weights():
    def late_swing(rate):
        norms = train(np.eye(2), "bcm", rate=rate, averaged=True).history.norms
        return np.ptp(norms[-100:])

    assert late_swing(0.005) < 1e-6 < 0.5 < late_swing(0.05)


@pytest.mark.parametrize("rule", PLASTICITY_RULES)
def test_nothing_is_learned_from_zero(rule):
    run = train(OFF_CENTRE, rule, steps=200, start="zero")
    assert not run.weights.any()
    assert "nothing is learned" in run.message


@pytest.mark.parametrize("rule", PLASTICITY_RULES)
def test_a_run_is_the_same_in_pieces_and_its_history_is_bounded(rule):
    trainer = Trainer(OFF_CENTRE, rule, outputs=2, seed=3)
    for steps in (1, 30, 1000, 2969):
        trainer.advance(steps)
    whole = train(OFF_CENTRE, rule, outputs=2, steps=4000, seed=3)
    assert_array_equal(trainer.snapshot().weights, whole.weights)
    assert 256 < len(whole.history.steps) <= 513


def test_with_equal_eigenvalues_any_direction_among_them_is_on_target():
    assert train(np.eye(4), "oja", steps=500).history.angles.max() < 1e-3


def test_too_large_a_rate_stops_finite_and_says_so():
    run = train(1000 * CENTRED, "oja", rate=10)
    assert run.diverged
    assert "the rate 10 overshoots" in run.message
    assert np.isfinite(run.weights).all()


def test_results_are_read_only():
    samples = Samples(CENTRED)
    run = train(samples, "oja", steps=50, prototypes=np.eye(2))
    for result in (run, run.history, samples, samples.correlation, samples.covariance):
        arrays = {name: each for name, each in vars(result).items() if isinstance(each, np.ndarray)}
        assert len(arrays) >= 2
        for name, array in arrays.items():
            with pytest.raises(ValueError, match="read-only"):
                array[...] = 0
            with pytest.raises(AttributeError):
                setattr(result, name, None)


def test_made_inputs_have_the_statistics_asked_for():
    assert_allclose(OFF_CENTRE.mean(axis=0), [-1.5, 2.6])
    assert_allclose(np.linalg.eigvalsh(np.cov(OFF_CENTRE.T, bias=True)), [0.25, 2.25])
    assert_allclose(prototypes(3, 0.4) @ prototypes(3, 0.4).T, 0.4 + 0.6 * np.eye(3))


@pytest.mark.parametrize(
    ("inputs", "options", "message"),
    [
        ([], {}, "empty"),
        (np.ones((9, 2)), {}, "all 9 samples are the same"),
        (np.zeros((9, 1)), {}, "constant at zero"),
        ([[1.0, 2.0]], {"rule": "covariance"}, "constant"),
        ([["a", "b"]], {}, "one is 'a'"),
        ([[1, np.inf]], {}, "one is inf"),
        (CENTRED, {"rule": "hebb", "alpha": 2}, "hebb does not take alpha"),
        (CENTRED, {"rule": "sanger", "outputs": 3}, "from 1 to 2"),
        (CENTRED, {"start": "big"}, "unknown start 'big': choose from random, zero"),
        (CENTRED, {"rule": "bcm", "threshold": "cube"}, "choose from square, mean"),
        (CENTRED, {"bounds": (1, 0)}, "low below high"),
    ],
)
def test_bad_input_is_named(inputs, options, message):
    with pytest.raises(ValueError, match=message):
        train(inputs, **options)


def test_a_change_of_rate_carries_on_from_the_present_weights():
    trainer = Trainer([[2.0]], "hebb", start=[1], rate=0.01, rate_changes={45: 0.002, 500: 1})
    trainer.advance(100)
    run = trainer.snapshot()
    assert run.weights[0, 0] == pytest.approx(1.04**45 * 1.008**55)
    assert run.history.rates[44:47, 0].tolist() == [0.01, 0.01, 0.002]
    assert run.rate_changes == (45,)


@pytest.mark.parametrize("rule", PLASTICITY_RULES)
def test_changing_the_rate_as_a_run_goes_equals_planning_it(rule):
    trainer = Trainer(OFF_CENTRE, rule)
    for steps, rate in ((45, 1e-4), (700, None), (10, 2e-4)):
        trainer.advance(steps)
        trainer.change_rate(0.5)
        trainer.change_rate(rate)
    trainer.advance(245)
    planned = train(OFF_CENTRE, rule, steps=1000, rate_changes={45: 1e-4, 745: None, 755: 2e-4})
    assert_array_equal(trainer.snapshot().weights, planned.weights)
    assert not np.array_equal(planned.weights, train(OFF_CENTRE, rule, steps=1000).weights)


def test_a_rate_cannot_be_changed_in_the_past_or_to_nonsense():
    trainer = Trainer(CENTRED)
    trainer.advance(10)
    with pytest.raises(ValueError, match="step of a change of rate"):
        trainer.plan_rates({9: 0.1})
    with pytest.raises(ValueError, match="rate must be a number"):
        trainer.change_rate(-1)


def test_ojas_rule_ends_at_either_sign_unless_its_start_is_turned():
    def ends_along_the_mean(**options):
        runs = (train(OFF_CENTRE, "oja", steps=300, seed=seed, **options) for seed in range(40))
        return sum(run.weights[0] @ OFF_CENTRE.mean(axis=0) > 0 for run in runs)

    assert 12 <= ends_along_the_mean() <= 28
    assert ends_along_the_mean(turned_start=True) >= 38


@pytest.mark.parametrize("start", ["random", "unit"])
def test_bcm_starts_with_its_strongest_responses_positive(start):
    weights = train(np.eye(4), "bcm", outputs=30, steps=0, start=start).weights
    assert ((weights**3).sum(axis=1) > 0).all()


@pytest.mark.parametrize("rule", ["hebb", "covariance", "oja", "sanger"])
def test_a_shared_rate_is_hebbs(rule):
    top = np.linalg.eigvalsh(OFF_CENTRE.T @ OFF_CENTRE / len(OFF_CENTRE))[-1]
    run = train(OFF_CENTRE, rule, steps=5000, shared_rate=True)
    assert_allclose(run.history.rates, 0.002 / top)


def test_a_shared_rate_does_not_make_oja_overshoot_on_an_outlier():
    samples = np.vstack([np.tile(CENTRED, (5, 1)), [[3000, 0]]])
    assert not train(samples, "oja", shared_rate=True).diverged


@pytest.mark.parametrize(
    ("american", "british"), [("centered", "centred"), ("standardized", "standardised")]
)
def test_a_preparation_may_be_spelled_either_way(american, british):
    one, other = (train(OFF_CENTRE, steps=9, preparation=each) for each in (american, british))
    assert_array_equal(one.weights, other.weights)
