"""Writing a file so that its path holds the old contents or the new, never a part."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

PathLike = str | os.PathLike[str]


class WriteError(OSError):
    """A file could not be written. Whatever was at its path is still there."""


@contextmanager
def atomic_write(path: PathLike) -> Iterator[BinaryIO]:
    """A binary file that replaces `path` once the block ends without an exception."""
    # Resolved, so that a symbolic link keeps pointing at the file.
    target = Path(path).resolve()
    draft = target.parent / f".hebbpad-{os.urandom(6).hex()}.tmp"
    try:
        if target.exists() and not target.is_file():
            raise OSError("it is a folder" if target.is_dir() else "it is not a regular file")
        if target.exists() and not os.access(target, os.W_OK):
            raise OSError("the file is read-only")
        if not target.parent.is_dir():
            raise OSError("its folder does not exist")
        file = draft.open("xb")
        try:
            with file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise WriteError(f"could not write {os.fspath(path)}: {error.strerror or error}") from error
