"""The formats that Hebbpad writes, by suffix."""

from collections.abc import Mapping
from pathlib import Path

from hebbpad.core.files.atomic import PathLike

HAND_IN_SUFFIX = ".handin"
COURSE_SUFFIX = ".toml"

TABLE_FORMATS = {"csv": "CSV table", "xlsx": "Excel workbook"}
PICTURE_FORMATS = {"png": "PNG picture", "svg": "SVG picture", "pdf": "PDF picture"}
FILM_FORMATS = {**PICTURE_FORMATS, "gif": "GIF animation"}
RESULT_FORMATS = {**TABLE_FORMATS, **PICTURE_FORMATS}
PATTERN_FORMATS = {"txt": "Text art", "csv": "CSV table", "npy": "NumPy array", "png": "PNG sheet"}
WEIGHT_FORMATS = {
    "csv": "CSV numbers",
    "xlsx": "Excel workbook",
    "npy": "NumPy array",
    "npz": "NumPy archive with patterns",
    "mat": "MATLAB file with patterns",
    "tex": "LaTeX matrix",
    **PICTURE_FORMATS,
}
MEMORY_FORMATS = {**WEIGHT_FORMATS, "gif": "GIF animation of the learning"}


def format_of(path: PathLike, formats: Mapping[str, str]) -> str:
    """Return the path's suffix without its dot. Raise `ValueError` if it is not in `formats`."""
    kind = Path(path).suffix.lower().removeprefix(".")
    if kind not in formats:
        endings = ", ".join(f".{each}" for each in formats)
        raise ValueError(
            f"cannot tell the format of {Path(path).name}: end its name with one of {endings}"
        )
    return kind


def keeps_names(path: PathLike) -> bool:
    """Return whether a file of weights with this suffix has room for the patterns' names."""
    return Path(path).suffix.lower() not in (".csv", ".xlsx", ".npy")
