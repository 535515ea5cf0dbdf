"""Writing a file so that its path holds the old contents or the new, never a part."""

import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from hebbpad.core.base.progress import Progress, silent

PathLike = str | os.PathLike[str]

# On Windows, sync and virus programs hold a file for a moment after it changes.
_PAUSES = (0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.6)
# Windows' numbers for the errors that this causes.
_ACCESS_DENIED = 5
_SHARING_VIOLATION = 32
_IN_USE = "it is open in another program, such as Excel: close it there, or choose another name"


class WriteError(OSError):
    """A file could not be written. Whatever was at its path is still there.

    >>> from hebbpad import builtin_set, files
    >>> files.write_patterns(builtin_set("letters"), "missing/letters.txt")
    Traceback (most recent call last):
    hebbpad.core.files.atomic.WriteError: could not write missing/letters.txt: its folder ...
    """


def real_path(path: PathLike) -> Path:
    """Return where `path` leads. Unlike `Path.resolve`, this does not raise on a loop of links."""
    return Path(os.path.realpath(path))


def check_writable(path: PathLike) -> None:
    """Raise `WriteError` for the faults that can be seen before anything is written."""
    target = real_path(path)
    faults = {
        "it is a loop of symbolic links": target.is_symlink(),
        "it is a folder": target.is_dir(),
        "it is not a regular file": target.exists() and not target.is_file(),
        "the file is read-only": target.exists() and not os.access(target, os.W_OK),
        "its folder does not exist": not target.parent.is_dir(),
        "its folder is read-only": not os.access(target.parent, os.W_OK),
    }
    for fault, found in faults.items():
        if found:
            raise WriteError(f"could not write {os.fspath(path)}: {fault}")
    if _is_in_use(target):
        raise WriteError(f"could not write {os.fspath(path)}: {_IN_USE}")


def _is_in_use(target: Path) -> bool:
    """Renaming a file to itself changes nothing, and Windows refuses it just as it would a save."""
    try:
        _with_retries(lambda: target.rename(target), _SHARING_VIOLATION)
    except OSError as error:
        return getattr(error, "winerror", None) == _SHARING_VIOLATION
    return False


def _with_retries(act: Callable[[], object], *passing: int) -> None:
    """Call `act`, and try again for two seconds while Windows answers with a `passing` error."""
    for pause in _PAUSES:
        try:
            act()
            return
        except OSError as error:
            if getattr(error, "winerror", None) not in passing:
                raise
        time.sleep(pause)
    act()


@contextmanager
def atomic_write(path: PathLike, progress: Progress = silent) -> Iterator[BinaryIO]:
    """Give a binary file that replaces `path` once the block ends without an exception.

    The last chance to cancel is `progress(1)`, just before the old file goes.
    """
    check_writable(path)
    # Resolved, so that a symbolic link keeps pointing at the file.
    target = real_path(path)
    draft = target.parent / f".hebbpad-{os.urandom(6).hex()}.tmp"
    try:
        file = draft.open("xb")
        try:
            with file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            # There may be no old file, and some network shares and memory sticks have no modes.
            with suppress(OSError):
                shutil.copymode(target, draft)
            progress(1.0)
            _with_retries(lambda: draft.replace(target), _ACCESS_DENIED, _SHARING_VIOLATION)
        finally:
            with suppress(OSError):
                _with_retries(draft.unlink, _SHARING_VIOLATION)
    except OSError as error:
        # It may have been opened since the check, which Windows reports as "Access is denied".
        in_use = isinstance(error, PermissionError) and _is_in_use(target)
        cause = _IN_USE if in_use else (error.strerror or error)
        raise WriteError(f"could not write {os.fspath(path)}: {cause}") from error


def write_bytes(path: PathLike, data: bytes, progress: Progress = silent) -> None:
    """Replace the file at `path` with `data`, all at once."""
    with atomic_write(path, progress) as file:
        file.write(data)
