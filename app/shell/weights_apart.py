"""A recovery copy's large matrix of weights, kept in a file beside it and written only once.

The copy holds the matrix's fingerprint in its place, and so names the one file that belongs to it.
"""

from pathlib import Path

from hebbpad.core.files.atomic import write_bytes
from hebbpad.core.files.padfile import MAX_PAD_BYTES, fingerprint
from hebbpad.core.files.source import ReadError, read_bytes
from hebbpad.core.pad.fields import Pad

WEIGHTS_SUFFIX = ".weights"

# A matrix of up to so many bytes costs too little to be worth a second file.
_LARGEST_INSIDE = 2**18
# These are as many bytes as 8 weights have, so no square matrix can pass for a fingerprint.
_FINGERPRINT_BYTES = 64


class WeightsApart:
    """The files of weights that belong to the recovery copy at `path`."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._matrix = b""
        self._fingerprint = ""

    @property
    def files(self) -> list[Path]:
        """Those that exist. There are two only while one matrix takes over from another."""
        return list(self._path.parent.glob(f"{self._path.stem}.*{WEIGHTS_SUFFIX}"))

    @property
    def is_missing(self) -> bool:
        """Whether the file that the latest copy needs is gone."""
        return bool(self._fingerprint) and not self._file(self._fingerprint).exists()

    def take_out(self, pad: Pad) -> Pad:
        """Give `pad` with a fingerprint for its large matrix, once that is safe in its file."""
        matrix = _matrix_of(pad)
        if len(matrix) <= _LARGEST_INSIDE:
            self._matrix = b""
            self._fingerprint = ""
            return pad
        if matrix != self._matrix:
            self._fingerprint = fingerprint(matrix)
        # Comparing an object with itself takes no time, so even an equal one is replaced.
        self._matrix = matrix
        if self.is_missing:
            write_bytes(self._file(self._fingerprint), matrix)
        return _with_matrix(pad, self._fingerprint.encode())

    def put_back(self, pad: Pad) -> Pad:
        """Undo `take_out`, or raise a `ReadError` if the matrix is lost or damaged."""
        if len(_matrix_of(pad)) != _FINGERPRINT_BYTES:
            return pad
        for file in self.files:
            matrix = read_bytes(file, MAX_PAD_BYTES)
            if fingerprint(matrix).encode() == _matrix_of(pad):
                return _with_matrix(pad, matrix)
        raise ReadError("the file with its weights is missing or has been changed")

    def delete_earlier(self) -> None:
        """Delete every file but the one that the latest copy needs."""
        for file in self.files:
            if file != self._file(self._fingerprint):
                file.unlink()

    def _file(self, mark: str) -> Path:
        # Only a part of the fingerprint, since Windows limits the length of a path.
        return self._path.with_suffix(f".{mark[:16]}{WEIGHTS_SUFFIX}")


def _matrix_of(pad: Pad) -> bytes:
    return pad.memory.own.matrix if pad.memory.own else b""


def _with_matrix(pad: Pad, matrix: bytes) -> Pad:
    assert pad.memory.own
    return pad.but(memory=pad.memory.but(own=pad.memory.own.but(matrix=matrix)))
