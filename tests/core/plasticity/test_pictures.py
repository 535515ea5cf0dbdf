import numpy as np
import pytest

from hebbpad.app.model.edits import starting_pad
from hebbpad.app.model.plasticity.examples import grow_receptive_fields
from hebbpad.app.model.plasticity.simulation import Simulation, simulation_spec
from hebbpad.core.plasticity import train
from hebbpad.core.plasticity.pictures import as_retina_sees, discs, patches


def test_patches_are_squares_of_the_picture_column_by_column():
    rows, cols = np.indices((30, 40))
    samples = patches((rows + 100 * cols) ** 2.0 * (rows % 2), side=2)
    assert samples.shape == (20_000, 4)
    assert samples.std() == pytest.approx(1)
    assert samples.mean(axis=0) == pytest.approx(np.zeros(4), abs=1e-9)
    # Only every other row is lit, so inputs 1 and 3 go together, and 1 and 2 do not.
    correlations = np.corrcoef(samples.T)[0]
    assert correlations[2] > 0.99 and correlations[1] < 0


def test_the_retina_takes_a_wide_gaussian_from_a_narrow_one():
    spot = np.zeros((41, 41))
    spot[20, 20] = 1
    squares = (np.arange(41) - 20) ** 2
    narrow, wide = (np.exp(-squares / (2 * s**2)) / (2 * np.pi * s**2) for s in (1, 3))
    assert as_retina_sees(spot)[20] == pytest.approx(narrow - wide, abs=1e-4)


@pytest.mark.parametrize(
    ("picture", "message"),
    [(np.ones((30, 30)), "all alike"), (np.eye(8), "no patches of 12"), (np.ones(9), "be grey")],
)
def test_a_picture_without_patches_to_learn_from_is_refused(picture, message):
    with pytest.raises(ValueError, match=message):
        patches(picture)


def cosines_with_components(weights, samples):
    components = np.linalg.eigh(np.cov(samples.T)).eigenvectors.T[::-1][: len(weights)]
    return np.abs(np.vecdot(weights, components)) / np.linalg.norm(weights, axis=1)


def test_sangers_rule_finds_eight_components_in_40_000_steps():
    samples = patches(discs())
    run = train(samples, "sanger", 8, 40_000, rate=0.002, rate_changes={24_000: 5e-4, 32_000: 1e-4})
    assert cosines_with_components(run.weights, samples).min() >= 0.97


def grown(title):
    pad = grow_receptive_fields(starting_pad(), title)
    return Simulation(simulation_spec(pad)).advance(pad.plasticity.steps)


def test_the_example_of_sangers_rule_finds_the_components_in_order():
    frame = grown("Principal components, by Sanger's rule")
    assert cosines_with_components(frame.runs[0].weights, frame.samples.values)[:13].min() >= 0.97
    cosines = cosines_with_components(frame.runs[0].weights, frame.samples.values)
    found = (cosines >= np.cos(np.radians(10))).sum()
    assert frame.answer == f"Sanger has found {found} of the first 16 principal components."


def orientation(tile):
    """From 0 for a tile whose slopes point every way, to 1 for stripes; and their angle."""
    down, across = np.gradient(tile)
    doubled = ((across + 1j * down) ** 2).sum()
    return abs(doubled) / (across**2 + down**2).sum(), np.angle(doubled) / 2


def test_the_example_of_bcm_grows_edge_detectors_at_many_angles():
    frame = grown("Edge detectors, by BCM")
    assert frame.answer == "Your rule has grown detectors of edges or bars in 16 of 16 neurons."
    ((_, tiles),) = frame.tiles()
    strengths, angles = np.array([orientation(tile) for tile in tiles]).T
    assert len(tiles) == 16 and strengths.min() > 0.5
    assert np.histogram(angles, 4, (-np.pi / 2, np.pi / 2))[0].min() > 0
