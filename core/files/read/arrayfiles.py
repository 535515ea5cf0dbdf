"""The arrays of .npy, .npz and .mat files. Nothing is ever unpickled."""

import io
import math
import re
import zipfile
from contextlib import suppress
from typing import IO, Any

import numpy as np

from hebbpad.core.base.grids import to_grids
from hebbpad.core.files.read.named import NamedArray, Notation
from hebbpad.core.files.source import ReadError, as_damage, check_bytes
from hebbpad.core.memory.numbering import Order

_MATLAB_CONTAINERS = ("cell", "struct")
_MATLAB_BYTES = {"logical": 1, "int8": 1, "uint8": 1, "char": 2, "int16": 2, "single": 4}
# Such a file starts with a number or a comment. The binary kinds start with words or with zeros.
_ASCII_TABLE = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:[-+.\d%]|NaN|Inf)")
# What Hebbpad saves beside a memory's weights.
_OWN_VARIABLES = {"patterns", "names", "grid", "order"}


def _npy_arrays(data: bytes, limit: int) -> list[NamedArray]:
    with as_damage("a .npy file"):
        _checked_dtype(io.BytesIO(data), limit)
        array = np.load(io.BytesIO(data), allow_pickle=False)
        return _numeric_arrays({"": array}, Notation.NUMBERS)


def _npz_arrays(data: bytes, limit: int) -> list[NamedArray]:
    with as_damage("an .npz file"):
        archive = checked_zip(data, limit)
        arrays = np.load(io.BytesIO(data), allow_pickle=False)
        plain = [
            name.removesuffix(".npy")
            for name in archive.namelist()
            if not _checked_dtype(archive.open(name), limit).hasobject
        ]
        # If all are pickles, numpy's refusal of the first says so.
        names = plain or list(arrays)
        return _numeric_arrays({name: arrays[name] for name in names}, Notation.NUMBERS)


def _mat_arrays(data: bytes, limit: int) -> list[NamedArray]:
    from scipy.io import loadmat
    from scipy.sparse import issparse

    if data.startswith((b"MATLAB 7.3", b"# Created by Octave")):
        raise ReadError("this kind of .mat file cannot be read: save it again with save -v7")
    with as_damage("a .mat file"):
        contents = _mat_contents(data)
        sizes = (math.prod(shape) * _MATLAB_BYTES.get(kind, 8) for _, shape, kind in contents)
        check_bytes(sum(sizes), "unpacked, the file", limit)
        # Cells and structs do not state their size, so only that of Hebbpad's names is opened.
        names = [
            name for name, _, kind in contents if kind not in _MATLAB_CONTAINERS or name == "names"
        ]
        loaded = loadmat(io.BytesIO(data), variable_names=names, squeeze_me=True)
        variables = {}
        for name in names:
            value = loaded[name]
            variables[name] = value.toarray() if issparse(value) else value
        return _numeric_arrays(variables, Notation.MATLAB)


ARRAY_READERS = {".npy": _npy_arrays, ".npz": _npz_arrays, ".mat": _mat_arrays}


def is_saved_as_ascii(data: bytes) -> bool:
    """Return whether a .mat file is a table in text, as MATLAB's `save -ascii` writes."""
    return bool(_ASCII_TABLE.match(data)) and b"\0" not in data


def _mat_contents(data: bytes) -> list[tuple[str, tuple[int, ...], str]]:
    """The name, shape and MATLAB class of each variable that is not an object."""
    from scipy.io import whosmat
    from scipy.io.matlab import matfile_version, varmats_from_mat

    major_version, _ = matfile_version(io.BytesIO(data))
    if major_version == 0:  # save -v4, which has no objects
        return list(whosmat(io.BytesIO(data)))
    contents = []
    for name, file in varmats_from_mat(io.BytesIO(data)):
        # An object, such as a "string" or a table, has no shape, on which whosmat fails.
        # The variable with no name holds the data behind objects.
        if name:
            with suppress(TypeError):
                contents += whosmat(file)
    return contents


def checked_zip(data: bytes, limit: int) -> zipfile.ZipFile:
    """Return the zip archive in `data`, unless it would unpack to more than `limit` bytes."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    check_bytes(sum(each.file_size for each in archive.infolist()), "unpacked, the file", limit)
    return archive


def _checked_dtype(file: IO[bytes], limit: int) -> np.dtype[Any]:
    """The type that a .npy header states, unless its array would take over `limit` bytes."""
    if np.lib.format.read_magic(file) == (1, 0):
        shape, _, dtype = np.lib.format.read_array_header_1_0(file)
    else:
        shape, _, dtype = np.lib.format.read_array_header_2_0(file)
    check_bytes(math.prod(shape) * dtype.itemsize, "unpacked, the array", limit)
    return dtype


def _numeric_arrays(variables: dict[str, Any], notation: Notation) -> list[NamedArray]:
    """The variables that hold real numbers. In Hebbpad's own archive, the patterns come first."""
    order = _stated_order(variables)
    arrays = []
    for name, value in variables.items():
        values = np.real_if_close(value)
        if values.size and values.dtype.kind in "biuf":
            arrays.append(NamedArray(name, values, notation, order=order))
    if not variables.keys() >= _OWN_VARIABLES:
        return arrays
    others = [each for each in arrays if each.name != "patterns"]
    return [_own_patterns(variables, order), *others]


def _stated_order(variables: dict[str, Any]) -> Order | None:
    word = str(variables.get("order"))
    return Order(word) if word in list(Order) else None


def _own_patterns(variables: dict[str, Any], order: Order | None) -> NamedArray:
    rows, cols = map(int, variables["grid"])
    names = [str(name) for name in np.ravel(variables["names"])]
    flat = variables["patterns"].reshape(-1, rows * cols)
    grids = flat.reshape(-1, rows, cols) if order is Order.ROW else to_grids(flat, (rows, cols))
    return NamedArray("patterns", grids, Notation.GRIDS, names)
