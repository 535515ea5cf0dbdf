"""Patches of a picture, from which neurons grow receptive fields."""

from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from hebbpad.core.base.arrays import Floats, as_count, as_finite, read_only
from hebbpad.core.base.grids import to_vectors
from hebbpad.core.base.streams import Stream

PATCHES = 20_000

_SIDE = 384
_DISCS = 3000
_RADII = 6, 80
_BLUR = 0.7
# The deviations, in pixels, of a retinal cell's centre and of its surround.
_CENTRE = 1
_SURROUND = 3


@lru_cache(maxsize=2)
def discs(seed: int = 0) -> Floats:
    """Return a 384×384 picture of overlapping grey discs, with tones from 0 to 1.

    Their density falls with the cube of their radius, so there are edges at every scale, as in a
    photograph.
    """
    places, greys, chances = np.split(Stream(seed, branch=2).uniform((_DISCS, 4)), [2, 3], axis=1)
    smallest, largest = _RADII
    radii = (smallest**-2 - chances.ravel() * (smallest**-2 - largest**-2)) ** -0.5
    picture = np.full((_SIDE, _SIDE), 0.5)
    pixels = np.arange(_SIDE)
    for (y, x), radius, grey in zip(_SIDE * places, radii, greys.ravel(), strict=True):
        rows = slice(max(int(y - radius), 0), int(y + radius) + 1)
        cols = slice(max(int(x - radius), 0), int(x + radius) + 1)
        inside = (pixels[rows, None] - y) ** 2 + (pixels[cols] - x) ** 2 <= radius**2
        picture[rows, cols][inside] = grey
    return read_only(_blurred(picture, _BLUR))


def as_retina_sees(picture: Floats) -> Floats:
    """Return a picture filtered by a difference of Gaussians: each centre less its surround."""
    tones = _as_picture(picture)
    return _blurred(tones, _CENTRE) - _blurred(tones, _SURROUND)


def patches(picture: Floats, side: int = 12, seed: int = 0) -> Floats:
    """Return 20,000 square patches from random places, each as a row, column by column.

    Each input is centred, and all are scaled together to a deviation of 1.
    """
    tones = _as_picture(picture)
    side = as_count(side, "the side of a patch", 1)
    if min(tones.shape) < side:
        rows, cols = tones.shape
        raise ValueError(f"a picture of {cols} by {rows} pixels has no patches of {side} by {side}")
    windows = sliding_window_view(tones, (side, side))
    stream = Stream(seed, branch=3)
    tops = stream.integers(windows.shape[0], PATCHES)
    lefts = stream.integers(windows.shape[1], PATCHES)
    samples = to_vectors(windows[tops, lefts])
    samples = samples - samples.mean(axis=0)
    deviation = samples.std()
    if deviation <= 1e-9 * np.abs(tones).max():
        raise ValueError("the patches of this picture are all alike, so there is nothing to learn")
    return np.asarray(samples / deviation)


def stripiness(tile: Floats) -> float:
    """Return from 0, for a tile whose slopes point every way, to 1 for straight stripes."""
    down, across = np.gradient(tile)
    # Squared as complex numbers, opposite slopes add up and crossing ones cancel.
    slopes = across + 1j * down
    return float(abs((slopes**2).sum()) / ((abs(slopes) ** 2).sum() or 1))


def _as_picture(picture: Floats) -> Floats:
    tones = as_finite(picture, "picture's tones")
    if tones.ndim != 2 or not tones.size:
        raise ValueError(f"a picture must be grey, of shape (rows, cols), not {tones.shape}")
    return tones


def _blurred(picture: Floats, deviation: float) -> Floats:
    """A Gaussian blur that reaches four deviations, with the picture mirrored at its edges."""
    reach = int(4 * deviation + 0.5)
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) / deviation) ** 2)
    kernel /= kernel.sum()
    blurred = np.pad(picture, reach, "symmetric")
    for axis in (0, 1):
        blurred = np.apply_along_axis(np.convolve, axis, blurred, kernel, "valid")
    return np.asarray(blurred)
