"""Which reader a file goes to. Each gives named arrays."""

from pathlib import Path

from hebbpad.core.files.delimited import join_quoted_lines, split_lines
from hebbpad.core.files.read.arrayfiles import ARRAY_READERS, is_saved_as_ascii
from hebbpad.core.files.read.named import NamedArray
from hebbpad.core.files.read.scripts import SCRIPT_SUFFIXES, looks_like_code, script_arrays
from hebbpad.core.files.read.sheets import TextReader, sheet_arrays
from hebbpad.core.files.source import MAX_BYTES, ReadError, decode, read_bytes

DATA_SUFFIXES = (".txt", ".csv", ".tsv", ".dat", *ARRAY_READERS)
ARRAY_SUFFIXES = (*DATA_SUFFIXES, ".xlsx", *SCRIPT_SUFFIXES)
# The formats that are not read, and what to do with each.
_ADVICE = {
    ".heic .heif .avif .jxl .dng .psd .svg .eps": "save the picture as PNG or JPEG",
    ".xls .xlsb .xlsm .ods .numbers": "save the sheet as .xlsx or CSV",
    ".pdf .doc .docx .odt .rtf .pages .mlx .ipynb": "copy from it and paste instead",
    ".zip .gz .tgz .bz2 .xz .7z .rar .tar": "unpack it first",
    ".pickle .pkl .pt .pth .joblib .h5 .hdf5 .parquet .rds .rdata": "save it as .npz or CSV",
}
_MOST_VALUES_IN_TITLE = 3


def file_arrays(path: Path, from_text: TextReader, limit: int = MAX_BYTES) -> list[NamedArray]:
    """Return the arrays of a file of up to `limit` bytes. `from_text` reads plain text."""
    suffix = path.suffix.lower()
    for suffixes, advice in _ADVICE.items():
        if suffix in suffixes.split():
            raise ReadError(f"{suffix[1:].upper()} files cannot be read: {advice}")
    data = read_bytes(path, limit)
    if suffix in ARRAY_READERS and not (suffix == ".mat" and is_saved_as_ascii(data)):
        return ARRAY_READERS[suffix](data, limit)
    if suffix == ".xlsx":
        return sheet_arrays(data, limit, from_text)
    return text_arrays(split_lines(decode(data)), from_text, suffix)


def text_arrays(lines: list[str], from_text: TextReader, suffix: str = "") -> list[NamedArray]:
    """Return the arrays of a script, or else the one array that `from_text` makes of the lines."""
    if suffix in SCRIPT_SUFFIXES:
        return script_arrays("\n".join(lines), suffix)
    if looks_like_code(lines):
        arrays = script_arrays("\n".join(lines), suffix)
        count = sum(each.values.size for each in arrays)
        # A title such as “size = [6, 5]” does not make a script of the art under it.
        only_a_title = len(lines) > 1 and count <= _MOST_VALUES_IN_TITLE
        if count and not only_a_title:
            return arrays
    return [from_text(join_quoted_lines(lines))]
