"""A typed plasticity rule against the same lines, written by hand as a numpy loop.

The loops are as quick as plain numpy gets: with one neuron, w is a vector and v a number. They
keep no history and check nothing, while `train` is timed whole, with its set-up and its curves.
The set-up is also timed by itself, on many samples.

    python tests/benchmarks/plasticity.py
"""

import time

import numpy as np

from hebbpad.core.plasticity import Formula, train

STEPS = 40_000
RATE = 1e-4
MOST_RATIO = 1.5
REPEATS = 5
# Halfway between growth with the samples, 4, and that of finding every eigenvector, 8.
MOST_GROWTH = 6
SET_UPS = {
    "a given rate": {"rate": RATE},
    "with the angle": {"rate": RATE, "component_angles": True, "stands_out": True},
    "with the angle, on pure noise": {"rate": RATE, "component_angles": True},
    "the default rate": {"stands_out": True},
    "the default rate, on pure noise": {},
}


def hebb(samples, w, eta=RATE):
    single = w.ndim == 1
    for u in samples:
        v = w @ u if single else (w @ u)[:, None]
        w += eta * v * u
    return w


def oja(samples, w, eta=RATE, alpha=1.0):
    single = w.ndim == 1
    for u in samples:
        v = w @ u if single else (w @ u)[:, None]
        w += eta * v * (u - alpha * v * w)
    return w


def normalised_hebb(samples, w, eta=RATE):
    single = w.ndim == 1
    for u in samples:
        v = w @ u if single else (w @ u)[:, None]
        w += eta * v * u
        w = w / np.sqrt(w @ w if single else np.vecdot(w, w)[:, None])
    return w


def bcm(samples, w, eta=RATE, y0=3.0, tau=50.0):
    single = w.ndim == 1
    theta = 0.0
    for u in samples:
        v = w @ u if single else (w @ u)[:, None]
        theta = theta + (v**2 / y0 - theta) / tau
        w += eta * u * v * (v - theta)
    return w


RULES = {
    "Hebb": (Formula("w += eta*v*u"), hebb),
    "Oja": (Formula("w += eta*v*(u - alpha*v*w)", alpha=1), oja),
    "normalised Hebb": (Formula("w += eta*v*u; w = w/norm(w)"), normalised_hebb),
    "BCM": (Formula("theta += (v^2/y0 - theta)/tau; w += eta*u*v*(v - theta)", y0=3, tau=50), bcm),
}


def timed(work):
    began = time.process_time()
    result = work()
    return time.process_time() - began, result


def compare(formula, loop, neurons, inputs):
    """Return the least seconds of the typed rule and of the loop, which take turns."""
    random = np.random.default_rng(0)
    samples = random.normal(size=(1000, inputs))
    start = 0.1 * random.normal(size=(neurons, inputs)) / np.sqrt(inputs)
    presented = np.tile(samples, (STEPS // len(samples), 1))
    typed, by_hand = [], []
    for _ in range(REPEATS):
        seconds, trained = timed(
            lambda: train(samples, formula, steps=STEPS, rate=RATE, start=start, order="listed")
        )
        typed.append(seconds)
        seconds, weights = timed(lambda: loop(presented, start.squeeze().copy()))
        by_hand.append(seconds)
        np.testing.assert_allclose(trained.weights.squeeze(), weights, rtol=1e-6)
    return min(typed), min(by_hand)


def set_up_seconds(size, options):
    """Return the least seconds of a one-step run on so many samples of as many inputs."""
    random = np.random.default_rng(0)
    samples = random.normal(size=(size, size))
    if options.get("stands_out"):
        samples += random.normal(size=(size, 1)) * random.normal(size=size) / 4
    given = {name: value for name, value in options.items() if name != "stands_out"}
    rule = RULES["Oja"][0]
    return min(timed(lambda: train(samples, rule, steps=1, **given))[0] for _ in range(3))


def run_set_up():
    """The set-up must grow about as the numbers in the samples do, which is 4 times here."""
    all_met = True
    print("\n| Set-up of a formula | 2,000 × 2,000 | 4,000 × 4,000 | Growth |")
    print("|---|---|---|---|")
    for name, options in SET_UPS.items():
        small, large = (set_up_seconds(size, options) for size in (2000, 4000))
        print(f"| {name} | {small:.2f} s | {large:.2f} s | {large / small:.1f} |")
        all_met &= large / small <= MOST_GROWTH
    return all_met


def run():
    all_met = run_set_up()
    print(f"\n| Rule, {STEPS:,} steps | Neurons × inputs | Typed | By hand | Ratio |")
    print("|---|---|---|---|---|")
    for neurons, inputs in ((1, 2), (16, 144)):
        for name, (formula, loop) in RULES.items():
            typed, by_hand = compare(formula, loop, neurons, inputs)
            times = f"{1000 * typed:.0f} ms | {1000 * by_hand:.0f} ms"
            print(f"| {name} | {neurons} × {inputs} | {times} | {typed / by_hand:.2f} |")
            all_met &= typed / by_hand <= MOST_RATIO
    return all_met


if __name__ == "__main__":
    run()
