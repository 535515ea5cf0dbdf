"""Patterns from images, and the PNG sheet that Hebbpad writes them to."""

import io
import json
import math
from itertools import islice
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

import numpy as np

from hebbpad.core.base.arrays import Floats, from_dark
from hebbpad.core.base.grids import MAX_SIDE, PatternSet, Shape, check_pattern_count
from hebbpad.core.files.read.brightness import from_brightness
from hebbpad.core.files.read.reading import FilePatterns, Reading, checked_patterns
from hebbpad.core.files.source import ReadError, UnsaidError, as_damage

if TYPE_CHECKING:
    from PIL.Image import Image

_PORTABLE = (".pbm", ".pgm", ".ppm", ".pnm")
IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".webp", *_PORTABLE)
MAX_MEGAPIXELS = 52  # what cameras call 50 is a little more

_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP", "PPM")
_TIFF_PHOTOMETRIC_TAG = 262
_TIFF_WHITE_IS_ZERO = 0
_PAPER = 0.93  # a blank page is no darker than this, whatever its grain
_SHEET_NOTE_KEY = "hebbpad"
_SHEET_MOST_PIXELS = 4000  # along a side
_SHEET_GAP_TONE = 190
# With fewer pixels to a cell, the lines between cells would weigh on their tones.
_SHEET_SMALLEST_LINED_ZOOM = 8


class _Frame(NamedTuple):
    """One picture of an image file. Lightness runs from 0 to 1."""

    cells: Floats  # each cell's mean lightness
    two_levels: bool  # whether its pixels have no more than two tones
    darkest: float  # the lightness of its darkest pixel


class _SheetLayout(NamedTuple):
    across: int  # patterns in a row
    down: int  # rows of patterns
    zoom: int  # pixels along the side of a cell


def parse_image(data: bytes, reading: Reading) -> FilePatterns:
    """Return a pattern for each frame of an image, or the patterns of Hebbpad's own sheet."""
    from PIL import ImageSequence

    image, frame_count = open_image(data)
    with as_damage("an image"):
        if sheet := _read_sheet(image):
            return checked_patterns(sheet.grids, reading, sheet.names)
        if reading.shape is None and max(image.size) > MAX_SIDE:
            cause = f"an image of {image.width} by {image.height} pixels must be reduced to a grid"
            raise UnsaidError(cause, "shape", _grids_for(lightness_of(image)))
        pictures = islice(ImageSequence.Iterator(image), frame_count)
        frames = [_reduced(lightness_of(picture), reading.shape) for picture in pictures]
        tones = np.array([frame.cells for frame in frames])
    threshold = reading.threshold
    if threshold is None and all(frame.darkest > _PAPER for frame in frames):
        threshold = 0.5
    two_levels = all(frame.two_levels for frame in frames)
    patterns = checked_patterns(from_brightness(tones, threshold, two_levels), reading)
    grey = ((tones > 0) & (tones < 1)).any()
    return patterns.using("threshold") if grey else patterns


def open_image(data: bytes) -> tuple["Image", int]:
    """An image that is within the limits and not yet decoded, and the number of its frames."""
    from PIL import Image, UnidentifiedImageError

    with as_damage("an image"):
        try:
            image = Image.open(io.BytesIO(data), formats=_FORMATS)
        except Image.DecompressionBombError:
            raise ReadError(f"the image is over the limit of {MAX_MEGAPIXELS} megapixels") from None
        except UnidentifiedImageError:
            raise ReadError(_why_unidentified(data)) from None
        # A camera's JPEG (MPO) has previews as further frames.
        count = 1 if image.format == "MPO" else getattr(image, "n_frames", 1)
    megapixels = image.width * image.height * count / 1e6
    if megapixels > MAX_MEGAPIXELS:
        raise ReadError(f"it has {megapixels:,.1f} megapixels, and the limit is {MAX_MEGAPIXELS}")
    check_pattern_count(count)
    return image, count


def _why_unidentified(data: bytes) -> str:
    """Pillow gives one error for damage, and for a sound file of a kind that it does not know."""
    from PIL.TiffImagePlugin import TiffImageFile

    if data[4:8] == b"ftyp":
        return "it is HEIC or AVIF, which cannot be read: save it as PNG or JPEG"
    try:
        TiffImageFile(io.BytesIO(data))
    except SyntaxError as error:
        if "unknown pixel mode" in str(error):
            return (
                "this kind of TIFF, such as 16-bit grey with alpha, is not supported: "
                "save it as PNG"
            )
    return "it is damaged or not an image"


def lightness_of(image: "Image") -> "Image":
    """The picture upright and in tones from 0 to 255, with transparency as white."""
    from PIL import Image, ImageOps

    tags = getattr(image, "tag_v2", {})
    white_is_zero = tags.get(_TIFF_PHOTOMETRIC_TAG) == _TIFF_WHITE_IS_ZERO
    image.draft("L", (1024, 1024))
    image = ImageOps.exif_transpose(image) or image
    if image.mode.startswith(("I", "F")):
        return _deep_lightness(image, white_is_zero)
    if not image.has_transparency_data:
        return image.convert("L")
    paper = Image.new("L", image.size, 255)
    ink = image.convert("RGBA")
    paper.paste(ink.convert("L"), mask=ink.getchannel("A"))
    return paper


def _deep_lightness(image: "Image", white_is_zero: bool) -> "Image":
    """The same for more than 8 bits, where Pillow neither scales the tones nor turns them over."""
    from PIL import Image

    values = np.asarray(image, np.float32)
    transparent = image.info.get("transparency")
    highest = max(float(values.max()), 1e-9) if transparent is None else 65535
    tones = values * (255 / highest)
    if white_is_zero:
        tones = 255 - tones
    return Image.fromarray(np.where(values == transparent, 255, tones))


def _reduced(tones: "Image", shape: Shape | None) -> _Frame:
    """The picture averaged down to `shape`, or with a cell for each pixel."""
    from PIL.Image import Resampling

    reduced = tones.resize((shape[1], shape[0]), Resampling.BOX) if shape else tones
    return _Frame(
        cells=np.asarray(reduced, np.float64) / 255,
        two_levels=bool(tones.getcolors(2)),
        darkest=float(np.min(tones.getextrema())) / 255,
    )


def _grids_for(tones: "Image") -> list[Shape]:
    """Fine grids in a photograph's proportions. A drawing in two tones suits any grid."""
    from PIL.Image import Resampling

    counts, _ = np.histogram(np.asarray(tones.resize((128, 128), Resampling.NEAREST)), 16)
    in_two_commonest_levels = np.sort(counts)[-2:].sum()
    if in_two_commonest_levels > 0.85 * counts.sum():
        return []
    shapes = []
    for longer_side in (48, MAX_SIDE, 32, 16):
        scale = longer_side / max(tones.size)
        rows = max(round(tones.height * scale), 1)
        cols = max(round(tones.width * scale), 1)
        shapes.append((rows, cols))
    return shapes


def write_sheet(patterns: PatternSet, file: BinaryIO) -> None:
    """Write a PNG of the patterns side by side, a cell apart, with a note of their names."""
    from PIL import Image, PngImagePlugin

    rows, cols = patterns.shape
    across, down, zoom = _sheet_layout(len(patterns), patterns.shape)
    # A tile is a pattern with a gap below it and to its right.
    tiles = np.full((down * across, rows + 1, cols + 1), _SHEET_GAP_TONE, np.uint8)
    tiles[: len(patterns), :rows, :cols] = np.where(patterns.grids > 0, np.uint8(0), np.uint8(255))
    sheet = tiles.reshape(down, across, rows + 1, cols + 1).swapaxes(1, 2)
    cells = sheet.reshape(down * (rows + 1), -1)[:-1, :-1]
    pixels = cells.repeat(zoom, 0).repeat(zoom, 1)
    if zoom >= _SHEET_SMALLEST_LINED_ZOOM:
        pixels[zoom::zoom] = _SHEET_GAP_TONE
        pixels[:, zoom::zoom] = _SHEET_GAP_TONE
    note = PngImagePlugin.PngInfo()
    note.add_itxt(_SHEET_NOTE_KEY, json.dumps({"shape": patterns.shape, "names": patterns.names}))
    Image.fromarray(pixels).save(file, "PNG", pnginfo=note, compress_level=3)


def _sheet_layout(count: int, shape: Shape) -> _SheetLayout:
    across = min(count, max(10, math.isqrt(count)))
    down = math.ceil(count / across)
    longer_side = max(across * (shape[1] + 1), down * (shape[0] + 1))
    zoom = max(1, min(16, _SHEET_MOST_PIXELS // longer_side))
    return _SheetLayout(across, down, zoom)


def _read_sheet(image: "Image") -> FilePatterns | None:
    """The patterns of a sheet from `write_sheet`, unless it has been cropped or scaled since."""
    if _SHEET_NOTE_KEY not in image.info:
        return None
    note = json.loads(image.info[_SHEET_NOTE_KEY])
    rows, cols = note["shape"]
    names = [str(name) for name in note["names"]]
    across, down, zoom = _sheet_layout(len(names), (rows, cols))
    height = down * (rows + 1) - 1
    width = across * (cols + 1) - 1
    if image.size != (width * zoom, height * zoom):
        return None
    dark = _reduced(lightness_of(image), (height, width)).cells < 0.5
    sheet = np.pad(dark, (0, 1)).reshape(down, rows + 1, across, cols + 1)
    tiles = sheet.swapaxes(1, 2).reshape(-1, rows + 1, cols + 1)
    return FilePatterns(from_dark(tiles[: len(names), :rows, :cols]), names)
