"""The `.hebb` file: a pad as JSON, with a format version."""

import json
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from hebbpad.core.base.progress import Progress, silent
from hebbpad.core.files.atomic import PathLike, atomic_write
from hebbpad.core.files.migration import Json, from_format_1, from_format_2, from_format_3
from hebbpad.core.files.source import ReadError, read_bytes
from hebbpad.core.pad.fields import Pad

PAD_SUFFIX = ".hebb"
FORMAT = "hebbpad"
VERSION = 4

MAX_PAD_BYTES = 2**30

# Puts back into a pad what was kept outside its file.
Completion = Callable[[Pad], Pad]


class PadFile(NamedTuple):
    """All that a pad's file holds.

    shelved: the labelled pieces of other work that a file of format 1 may hold.
    fingerprint: that of the file's bytes.
    page: the page that was shown when it was saved, if that is known.
    """

    pad: Pad
    shelved: tuple[tuple[str, Pad], ...]
    fingerprint: str
    page: str


def write_pad(pad: Pad, path: PathLike, progress: Progress = silent, page: str = "") -> str:
    """Save the pad and the name of the `page` that is shown. Return the file's fingerprint.

    >>> from hebbpad.files import read_pad
    >>> pad = read_pad("work.hebb")  # a file that was saved in the window
    >>> fingerprint = write_pad(pad, "copy.hebb")
    """
    if not isinstance(pad, Pad):
        raise ValueError(f"pass a Pad, such as read_pad gives, and not a {type(pad).__name__}")
    document = {"format": FORMAT, "version": VERSION, "page": page, "pad": pad}
    data = msgspec.json.format(msgspec.json.encode(document), indent=1) + b"\n"
    with atomic_write(path, progress) as file:
        file.write(data)
    return fingerprint(data)


def fingerprint(data: bytes) -> str:
    """Return a hash that tells whether a file has changed. Its date would not, after a sync."""
    return sha256(data).hexdigest()


def read_pad(path: PathLike) -> Pad:
    """Return the pad in a file of any format so far, or raise a `ReadError` that says why not.

    >>> pad = read_pad("work.hebb")  # a file that was saved in the window
    >>> pad.shape
    (6, 5)
    """
    return read_pad_file(path).pad


def read_pad_file(path: PathLike, complete: Completion | None = None) -> PadFile:
    """Do as `read_pad` does, and return all that the file holds."""
    try:
        return _parse(read_bytes(Path(path), MAX_PAD_BYTES), complete)
    except ReadError as error:
        raise ReadError(f"{Path(path).name}: {error}") from None


def pad_from_json(fields: object, version: int, complete: Completion | None = None) -> Pad:
    """Return the checked pad that these JSON `fields` describe, in format 2 or a later `version`.

    Raise a `ValueError` that names the first thing wrong with them.
    """
    # Imported here: the checks know every page, which the window does not need in order to open.
    from hebbpad.core.pad.checks import check_pad

    if version not in range(2, VERSION + 1):
        raise ValueError(f"its format version is {version!r}")
    try:
        if version == 2 and isinstance(fields, dict):
            fields = from_format_2(fields)
        if version <= 3 and isinstance(fields, dict):
            fields = from_format_3(fields)
        pad = msgspec.convert(fields, Pad)
        # A pad that could not be saved again is refused now, not when work has been added to it.
        msgspec.json.encode(pad)
        if complete:
            pad = complete(pad)
        check_pad(pad)
    except (TypeError, AttributeError, RecursionError) as error:
        raise ValueError(str(error)) from None
    return pad


def _parse(data: bytes, complete: Completion | None) -> PadFile:
    document = _document(data)
    version: Any = document.get("version")
    fields = document.get("pad", {})
    pieces: list[tuple[str, Json]] = []
    try:
        if version == 1:
            fields, pieces = from_format_1(fields)
            version = 2
        shelved = tuple((label, pad_from_json(work, version)) for label, work in pieces)
        pad = pad_from_json(fields, version, complete)
    except KeyError as error:
        raise ReadError(f"it is damaged: it lacks the field {error}") from None
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise ReadError(f"it is damaged: {error}") from None
    return PadFile(pad, shelved, fingerprint(data), str(document.get("page", "")))


def _document(data: bytes) -> Json:
    """The JSON in `data`, if it says that it is a pad, and is not of a format yet to come."""
    try:
        document = json.loads(data)
    except UnicodeDecodeError:
        raise ReadError("it is damaged or not a pad: it is not text") from None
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
    return document
