"""Getting at a file's bytes and text within the limits, and saying what is wrong with it."""

import codecs
import io
import os
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

MAX_BYTES = 64 * 2**20
# How many arrays, columns or choices a message names.
MOST_NAMED = 12
_PIECE_BYTES = 2**20
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


class ReadError(ValueError):
    """A file cannot be read. The message names the cause, and the line where there is one.

    >>> from hebbpad import files
    >>> files.read_patterns("missing.txt")
    Traceback (most recent call last):
    hebbpad.core.files.source.ReadError: missing.txt: no such file or directory
    """


class NothingError(ReadError):
    """Text holds nothing to read, as a workbook's sheet of notes does not."""


class UnsaidError(ReadError):
    """The file can be read in several ways.

    `cause` says what is in doubt, `needs` names the keyword that would settle it, and `choices`
    holds likely values for that keyword.

    >>> from hebbpad import files
    >>> files.parse_patterns("1,0,0,1,1,0")
    Traceback (most recent call last):
    hebbpad.core.files.source.UnsaidError: a block of 1x6 may be one grid or many patterns: ...
    """

    def __init__(self, cause: str, needs: str, choices: Iterable[Any] = ()) -> None:
        self.cause = cause
        self.needs = needs
        self.choices = tuple(dict.fromkeys(choices))
        message = f"{cause}: give the {needs}"
        if needs != "shape":
            message += f" ({' or '.join(map(str, self.choices[:MOST_NAMED]))})"
        super().__init__(message)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.cause, self.needs, self.choices)


@contextmanager
def blamed_on(name: str = "") -> Iterator[None]:
    """Turn every refusal inside the block into a `ReadError`.

    Its message starts with `name`, that of a file or an array, if there is one.
    """
    prefix = f"{name}: " if name else ""
    try:
        yield
    except UnsaidError as error:
        raise UnsaidError(prefix + error.cause, error.needs, error.choices) from None
    except (ValueError, OSError) as error:
        raise ReadError(prefix + str(error).removeprefix(prefix)) from None
    except ImportError as error:
        cause = f"reading it needs a library that does not load ({error})"
        raise ReadError(prefix + cause) from error


@contextmanager
def as_damage(kind: str) -> Iterator[None]:
    """Turn any exception inside the block into "it is damaged or not `kind`".

    Format libraries meet a damaged file with almost any exception, or with a warning.
    """
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (ReadError, ImportError):
        raise
    except Exception as error:
        raise ReadError(f"it is damaged or not {kind} ({error})") from error


def check_bytes(count: int, what: str = "the file", limit: int = MAX_BYTES) -> None:
    """Raise a `ReadError` that names `what` if `count` bytes are more than `limit`."""
    if count > limit:
        raise ReadError(f"{what} is {count / 2**20:,.1f} MB, and the limit is {limit // 2**20} MB")


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    """Return a file's bytes. Raise `ReadError` if it cannot be read or has more than `limit`."""
    data = io.BytesIO()
    try:
        check_bytes(path.stat().st_size, limit=limit)
        with path.open("rb") as file:
            # In pieces, because a read reserves all that it asks for, which Windows then commits.
            while data.tell() <= limit and (piece := file.read(_PIECE_BYTES)):
                data.write(piece)
    except OSError as error:
        # By number, because Windows has other words, and in the user's language.
        cause = os.strerror(error.errno) if error.errno else str(error)
        raise ReadError(cause.lower()) from error
    # A pipe or a growing file does not state its size.
    check_bytes(data.tell(), limit=limit)
    return data.getvalue()


def decode(data: bytes) -> str:
    """Return the text of these bytes: by its byte-order mark, or else UTF-8, or else Windows-1252.

    Raise `ReadError` if they are not text.
    """
    data = data.rstrip(b"\x1a")  # DOS's end of file
    return data.decode(_detected_encoding(data), "replace")


def encoding_of(data: bytes) -> str:
    """Return the encoding in which to append text to these bytes: one that writes no new mark."""
    encoding = codecs.lookup(_detected_encoding(data)).name
    if encoding in ("utf-16", "utf-32"):
        little_endian = data.startswith(codecs.BOM_LE)
        return f"{encoding}-le" if little_endian else f"{encoding}-be"
    return encoding.removesuffix("-sig")


def _detected_encoding(data: bytes) -> str:
    from chardet import detect

    encoding = detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    if encoding is None:
        raise ReadError("it is not a text file, and not in another format that Hebbpad reads")
    return encoding
