"""The samples that each input of the Plasticity page stands for."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from hebbpad.core.base.arrays import Floats, read_only
from hebbpad.core.base.grids import Shape, to_vectors
from hebbpad.core.pad.fields import Pad, StoredPattern
from hebbpad.core.pad.patterns import as_set
from hebbpad.core.pad.plasticity import MAX_PROTOTYPES, Patches, PlasticitySettings, Source
from hebbpad.core.plasticity import pictures
from hebbpad.core.plasticity.samples import Samples, cloud, noisy_copies, prototypes

_WHITE = 255


class Inputs(NamedTuple):
    """The samples, and what else is known of them.

    prototypes, names: the vectors whose responses are followed.
    targets: (samples, columns).
    grid: the grid that a sample folds into.
    picture: what the samples are patches of.
    is_cloud: the samples are the page's 2-D cloud.
    """

    samples: Samples
    prototypes: Floats | None = None
    names: tuple[str, ...] = ()
    targets: Floats | None = None
    grid: Shape | None = None
    picture: Floats | None = None
    is_cloud: bool = False


def inputs_of(
    settings: PlasticitySettings, seed: int, grid: Shape | None, patterns: tuple[StoredPattern, ...]
) -> Inputs:
    """Return the chosen input's samples, or raise a ValueError that says what is missing."""
    preparation = settings.preparation
    match settings.source:
        case Source.CONSTANT:
            return Inputs(Samples([[settings.constant]]))
        case Source.CLOUD:
            shape = settings.cloud
            points = cloud(shape.angle, shape.spread, shape.mean, seed)
            return Inputs(Samples(points, preparation), is_cloud=True)
        case Source.PROTOTYPES:
            vectors = prototypes(settings.prototypes, settings.similarity)
            return Inputs(Samples(vectors, preparation), vectors, _numbered(len(vectors)))
        case Source.PATTERNS:
            return _stored_patterns(settings, seed, grid, patterns)
        case Source.TABLE:
            return _table(settings)
        case Source.PICTURE:
            return _patches(settings.picture, seed)
    if not settings.samples:
        raise ValueError("load a CSV file that has one sample in each row")
    return Inputs(Samples(settings.samples, preparation))


def picture_of(patches: Patches, seed: int) -> Floats:
    """Return the picture, before any filter, with tones from 0 to 1."""
    if not patches.pixels:
        return pictures.discs(seed)
    return np.frombuffer(patches.pixels, np.uint8).reshape(-1, patches.width) / _WHITE


def use_picture(pad: Pad, name: str, tones: Floats) -> Pad:
    """Learn from patches of this picture, with tones from 0 to 1, from the file `name`."""
    pixels = np.rint(tones * _WHITE).astype(np.uint8).tobytes()
    picture = pad.plasticity.picture.but(name=name, pixels=pixels, width=tones.shape[1])
    return pad.but(plasticity=pad.plasticity.but(source=Source.PICTURE, picture=picture))


def remove_picture(pad: Pad) -> Pad:
    """Go back to the picture that Hebbpad generates."""
    own = pad.plasticity.picture
    return pad.but(plasticity=pad.plasticity.but(picture=Patches(own.side, own.retina)))


def _numbered(count: int) -> tuple[str, ...]:
    return tuple(f"prototype {number}" for number in range(1, count + 1))


def _stored_patterns(
    settings: PlasticitySettings, seed: int, grid: Shape | None, patterns: tuple[StoredPattern, ...]
) -> Inputs:
    if not (patterns and grid):
        raise ValueError("store a pattern on the Memory page first")
    stored = as_set(patterns, grid)
    vectors = to_vectors(stored.grids).astype(np.float32)
    names = stored.names[:MAX_PROTOTYPES]
    samples = Samples(noisy_copies(vectors, settings.noise, seed), settings.preparation)
    return Inputs(samples, vectors[: len(names)], names, grid=grid)


def _table(settings: PlasticitySettings) -> Inputs:
    rows, targets = np.split(np.array(settings.table), [settings.table_inputs], axis=1)
    inputs = Inputs(Samples(rows, settings.preparation, may_repeat=True))
    if settings.targets:
        inputs = inputs._replace(targets=targets)
    if len(rows) <= MAX_PROTOTYPES:
        names = tuple(f"row {number}" for number in range(1, len(rows) + 1))
        inputs = inputs._replace(prototypes=rows, names=names)
    return inputs


# Kept, since cutting the patches takes longer than a short run on them.
@lru_cache(maxsize=2)
def _patches(patches: Patches, seed: int) -> Inputs:
    picture = picture_of(patches, seed)
    if patches.retina:
        picture = pictures.as_retina_sees(picture)
    samples = Samples(pictures.patches(picture, patches.side, seed))
    return Inputs(samples, grid=(patches.side, patches.side), picture=read_only(picture))
