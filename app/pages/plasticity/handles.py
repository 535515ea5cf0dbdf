"""The points by which the user drags the cloud and the starting weights."""

import math

import numpy as np

from hebbpad.app.model.edits import changed
from hebbpad.app.widgets.charts.plot import Point
from hebbpad.core.base.preparation import Preparation
from hebbpad.core.pad.fields import Pad
from hebbpad.core.pad.plasticity import (
    FARTHEST,
    NARROWEST,
    PlasticitySettings,
    Source,
    StartingWeights,
)
from hebbpad.core.plasticity.samples import cloud_axes

# The axes' handles stand this many deviations from the mean.
_DEVIATIONS = 2


def handles(settings: PlasticitySettings) -> dict[str, Point]:
    """Return the places of the handles that these settings offer, by name."""
    points = {}
    # Standardising undoes any stretch, so a handle could not follow the mouse.
    if settings.source == Source.CLOUD and settings.preparation != Preparation.STANDARDISED:
        cloud = settings.cloud
        centre = _centre(settings)
        along, across = (centre + _DEVIATIONS * cloud_axes(cloud.angle, cloud.spread)).tolist()
        if settings.preparation == Preparation.RAW:
            points["mean"] = centre
        points["length"] = along[0], along[1]
        points["width"] = across[0], across[1]
    if settings.start == StartingWeights.VECTOR:
        points["start"] = settings.start_vector
    return points


def _centre(settings: PlasticitySettings) -> Point:
    """Where the plane shows the cloud's mean."""
    return settings.cloud.mean if settings.preparation == Preparation.RAW else (0.0, 0.0)


def drag(pad: Pad, handle: str, point: Point) -> Pad:
    """Return the pad with the handle of this name moved to `point`."""
    x, y = np.clip(np.round(point, 2), -FARTHEST, FARTHEST).tolist()
    if handle == "start":
        return changed(pad, "plasticity.start_vector", (x, y))
    if handle == "mean":
        return changed(pad, "plasticity.cloud.mean", (x, y))
    centre_x, centre_y = _centre(pad.plasticity)
    distance = math.hypot(x - centre_x, y - centre_y)
    spread = min(max(round(distance / _DEVIATIONS, 3), NARROWEST), FARTHEST)
    angle = round(math.degrees(math.atan2(y - centre_y, x - centre_x)), 1)
    cloud = pad.plasticity.cloud
    length, width = cloud.spread
    if handle == "length":
        moved = cloud.but(angle=angle, spread=(spread, width))
    else:
        moved = cloud.but(angle=angle - 90, spread=(length, spread))
    return changed(pad, "plasticity.cloud", moved)
