import numpy as np
import pytest

from hebbpad.core.display.views.chart import DARK_SERIES_COLORS, SERIES_COLORS
from hebbpad.core.display.views.heatmap import NEGATIVE_COLOR, POSITIVE_COLOR

# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
EYES = {
    "usual": np.eye(3),
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
# The two matrices of the Oklab space, in which a difference of 0.02 can just be seen.
TO_CONES = [[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.6300]]
TO_OKLAB = [[0.2105, 0.7936, -0.0041], [1.9780, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]]


def seen(colors, eye):
    coded = np.array([list(bytes.fromhex(color[1:])) for color in colors]) / 255
    linear = np.where(coded <= 0.04045, coded / 12.92, ((coded + 0.055) / 1.055) ** 2.4)
    cones = np.clip(linear @ np.transpose(EYES[eye]), 0, 1) @ np.transpose(TO_CONES)
    return np.cbrt(cones) @ np.transpose(TO_OKLAB)


@pytest.mark.parametrize("eye", EYES)
@pytest.mark.parametrize(
    ("colors", "ground", "text"),
    [(SERIES_COLORS, "#ffffff", "#1b2029"), (DARK_SERIES_COLORS, "#252a33", "#e8ebf0")],
)
def test_six_colours_stay_apart_from_each_other_the_ground_and_the_text(colors, ground, text, eye):
    places = seen([*colors[:6], ground, text], eye)
    distances = np.linalg.norm(places[:, None] - places, axis=2)
    assert distances[np.triu_indices(8, 1)].min() > 0.1


@pytest.mark.parametrize("color", [*SERIES_COLORS, *DARK_SERIES_COLORS])
@pytest.mark.parametrize("taken", [POSITIVE_COLOR, NEGATIVE_COLOR, "#5f3dc4"])
def test_no_curve_has_the_hue_of_a_sign_or_of_the_selection(color, taken):
    _, a, b = seen([color, taken], "usual").T
    hue, other = a + 1j * b
    assert abs(np.angle(hue / other, deg=True)) > 35
