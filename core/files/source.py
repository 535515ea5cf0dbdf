"""Getting at a file's bytes and text, within the limits."""

from pathlib import Path

MAX_BYTES = 64 * 2**20


class ReadError(ValueError):
    """A file cannot be read. The message names the cause, and the line where there is one."""


def check_bytes(count: int, what: str = "the file", limit: int = MAX_BYTES) -> None:
    if count > limit:
        raise ReadError(f"{what} is {count / 2**20:,.1f} MB, and the limit is {limit // 2**20} MB")


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    try:
        check_bytes(path.stat().st_size, limit=limit)
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise ReadError(str(error.strerror or error).lower()) from error
    check_bytes(len(data), limit=limit)
    return data


def decode(data: bytes) -> str:
    """Text by its byte-order mark, or else UTF-8, or else Windows-1252."""
    from bs4.dammit import UnicodeDammit

    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
