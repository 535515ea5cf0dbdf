"""The `.hebb` file: a pad as JSON, with a format version."""

import json
from pathlib import Path

import msgspec

from hebbpad.core.files.atomic import PathLike, atomic_write
from hebbpad.core.files.source import ReadError, read_bytes
from hebbpad.core.pad.model import Pad

PAD_SUFFIX = ".hebb"
FORMAT, VERSION = "hebbpad", 1

_MAX_PAD_BYTES = 2**30


def write_pad(pad: Pad, path: PathLike) -> None:
    document = {"format": FORMAT, "version": VERSION, "pad": pad}
    with atomic_write(path) as file:
        file.write(msgspec.json.format(msgspec.json.encode(document), indent=1) + b"\n")


def read_pad(path: PathLike) -> Pad:
    try:
        return _parse(read_bytes(Path(path), _MAX_PAD_BYTES))
    except ReadError as error:
        raise ReadError(f"{Path(path).name}: {error}") from None


def _parse(data: bytes) -> Pad:
    # Imported here: the checks know every page, which the window does not need in order to open.
    from hebbpad.core.pad.checks import check_pad

    try:
        document = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise ReadError(f"it is damaged or not a pad ({error})") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise ReadError("it is not a pad")
    version = document.get("version")
    if isinstance(version, int) and version > VERSION:
        raise ReadError(
            f"it was saved by a newer Hebbpad, in format {version}; this one reads up to "
            f"format {VERSION}, so update Hebbpad to open it"
        )
    try:
        if version != VERSION:
            raise ValueError(f"its format version is {version!r}")
        pad = msgspec.convert(document.get("pad"), Pad)
        # A pad that could not be saved again is refused now, not when work has been added to it.
        msgspec.json.encode(pad)
        check_pad(pad)
    except (ValueError, msgspec.ValidationError, RecursionError) as error:
        raise ReadError(f"it is damaged: {error}") from None
    return pad
