"""The other files that a course names: read from its folder, or carried along in a hand-in."""

from collections.abc import Mapping
from pathlib import Path

from hebbpad.core import files
from hebbpad.core.base.grids import PatternSet, Shape, shape_text
from hebbpad.core.files.atomic import real_path
from hebbpad.core.files.read.reader import files_of
from hebbpad.core.pad.fields import Pad


class Sources:
    """The pads and the pattern sets that a course names, as they were read.

    A file of patterns may be read at several sizes of grid, so its key names the size too.
    """

    def __init__(
        self,
        pads: Mapping[str, Pad] | None = None,
        pattern_sets: Mapping[str, PatternSet] | None = None,
    ) -> None:
        self.pads = dict(pads or {})
        self.pattern_sets = dict(pattern_sets or {})

    def pad(self, name: str) -> Pad:
        """Give the pad in the file of this name."""
        if name not in self.pads:
            self.pads[name] = self._read_pad(name)
        return self.pads[name]

    def patterns(self, name: str, shape: Shape | None) -> PatternSet:
        """Give the patterns in the file or folder of this name, read at `shape` if one is given."""
        key = name if shape is None else f"{name} at {shape_text(shape)}"
        if key not in self.pattern_sets:
            self.pattern_sets[key] = self._read_patterns(name, shape)
        return self.pattern_sets[key]

    def _read_pad(self, name: str) -> Pad:
        raise _missing(name)

    def _read_patterns(self, name: str, shape: Shape | None) -> PatternSet:
        raise _missing(name)


class FolderSources(Sources):
    """The files in a course's own folder, each read once. A course can name no other."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder = folder

    def _read_pad(self, name: str) -> Pad:
        return files.read_pad(self._path(name))

    def _read_patterns(self, name: str, shape: Shape | None) -> PatternSet:
        path = self._path(name)
        for each in files_of(path):
            self._check_inside(each, f"{name}/{each.name}")
        return files.read_patterns(path, shape=shape)

    def _path(self, name: str) -> Path:
        path = real_path(self._folder / name)
        self._check_inside(path, name)
        if not path.exists():
            raise _missing(name)
        return path

    def _check_inside(self, path: Path, name: str) -> None:
        if not real_path(path).is_relative_to(self._folder):
            raise ValueError(f"“{name}” is not in the course's own folder")


def _missing(name: str) -> ValueError:
    return ValueError(f"“{name}” is neither a built-in set nor a file beside the course")
