"""An associator of two inputs, as points and lines in their plane."""

from typing import NamedTuple

import numpy as np

from hebbpad.core.base.arrays import Floats, unit_rows
from hebbpad.core.display.views.chart import Series
from hebbpad.core.memory.associator import Associator

_MOST_OUTPUTS = 3


class Plane(NamedTuple):
    """What is drawn in the plane of the inputs.

    reach: how far a view must extend each way from the origin.
    boundaries: for each output, the line on which W p + b is 0.
    arrows: for each output, the direction of its row of W.
    """

    reach: float
    inputs: list[Series]
    boundaries: list[Series]
    arrows: list[Series]


def plane_of(associator: Associator, probe: Floats) -> Plane:
    """Return the plane of an associator of two inputs, wide enough to hold the `probe` too."""
    reach = 1.35 * float(np.abs([*associator.inputs, probe]).max()) or 1.0
    # A boundary runs far beyond the view, so that zooming out does not show its ends.
    ends = np.array([-9, 9]) * reach
    shaft = np.array([0, 0.55]) * reach
    boundaries = []
    arrows = []
    for output, (x, y) in enumerate(unit_rows(associator.weights[:_MOST_OUTPUTS])):
        if x or y:
            # The boundary's nearest point to the origin lies this far along the row of W.
            offset = -associator.bias[output] / np.hypot(*associator.weights[output])
            number = f" {output + 1}" if len(associator.weights) > 1 else ""
            color = 2 + 2 * output
            line = (x * offset - y * ends, y * offset + x * ends)
            boundaries.append(Series(f"boundary{number}", *line, color, "dashed"))
            arrows.append(Series(f"w{number}, towards +", x * shaft, y * shaft, color))
    return Plane(reach, _inputs_by_target(associator), boundaries, arrows)


def _inputs_by_target(associator: Associator) -> list[Series]:
    """Return the inputs as points, in a series for each combination of their targets' signs."""
    signs = [_signs_text(target) for target in associator.targets[:, :_MOST_OUTPUTS]]
    series = []
    for color, sign in enumerate(sorted(set(signs))):
        x, y = associator.inputs[np.equal(signs, sign)].T
        series.append(Series(f"target {sign}", x, y, color, line="none", markers=True))
    return series


def _signs_text(target: Floats) -> str:
    return "".join("+" if value >= 0 else "−" for value in target)
