"""The files that a class has sent in, from a folder or a zip. A zip is never unpacked to disk."""

import zipfile
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

from hebbpad.core.files.atomic import real_path
from hebbpad.core.files.source import ReadError, as_damage, check_bytes, read_bytes

MOST_FILES = 20_000

# Python can stop these at a member's stated size. Under the others it unpacks without limit.
_BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_LONG_AGO = datetime.fromtimestamp(0, UTC)


class Submission(NamedTuple):
    """One file. `name` is its path inside the folder or zip, and `read` gives its bytes."""

    name: str
    modified: datetime
    read: Callable[[], bytes]


@contextmanager
def submissions_in(source: Path, outputs: Collection[Path] = ()) -> Iterator[list[Submission]]:
    """Give every file in a folder and its subfolders, or in a zip, in the order of their names.

    `outputs` are the files and folders that marking itself writes, which are left out.
    """
    if source.is_dir():
        yield _checked(source, _in_folder(source, outputs))
        return
    if not source.exists():
        raise ValueError(f"{source} does not exist")
    try:
        archive = zipfile.ZipFile(source)
    except (zipfile.BadZipFile, NotImplementedError, UnicodeError):
        raise ValueError(f"{source} is neither a folder nor a whole zip file") from None
    with archive:
        yield _checked(source, _in_zip(archive))


def _checked(source: Path, submissions: list[Submission]) -> list[Submission]:
    if not submissions:
        raise ValueError(f"{source} holds no files")
    if len(submissions) > MOST_FILES:
        raise ValueError(f"{source} holds more than the limit of {MOST_FILES:,} files")
    return sorted(submissions, key=lambda each: each.name)


def _in_folder(folder: Path, outputs: Collection[Path]) -> list[Submission]:
    # A folder of outputs that holds this very folder must not hide all of it.
    left_out = [
        each for each in map(real_path, outputs) if not real_path(folder).is_relative_to(each)
    ]
    submissions = []
    for path in folder.rglob("*"):
        if path.is_dir() or any(map(real_path(path).is_relative_to, left_out)):
            continue
        modified = datetime.fromtimestamp(path.lstat().st_mtime, UTC)
        name = path.relative_to(folder).as_posix()
        submissions.append(Submission(name, modified, partial(_read_file, path)))
        if len(submissions) > MOST_FILES:
            break
    return submissions


def _read_file(path: Path) -> bytes:
    if not path.is_file():
        raise ReadError("it is not a regular file")
    return read_bytes(path)


def _in_zip(archive: zipfile.ZipFile) -> list[Submission]:
    return [
        Submission(member.filename, _date_of(member), partial(_read_member, archive, member))
        for member in archive.infolist()
        if not member.filename.endswith("/")
    ]


def _date_of(member: zipfile.ZipInfo) -> datetime:
    try:
        return datetime(*member.date_time, tzinfo=UTC)
    except ValueError:
        return _LONG_AGO


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    check_bytes(member.file_size)
    if member.compress_type not in _BOUNDED_METHODS:
        raise ReadError("it is packed in an unusual way: unpack the zip, and mark the folder")
    with as_damage("a hand-in"), archive.open(member) as file:
        return file.read(member.file_size)
