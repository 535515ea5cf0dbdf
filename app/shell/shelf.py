"""The work that lessons shelved inside pads of format 1, moved to the user's own data folder."""

import re
from collections.abc import Iterable
from pathlib import Path

import msgspec

from hebbpad.app.widgets.base.preferences import home
from hebbpad.core.files.padfile import PAD_SUFFIX, fingerprint, write_pad
from hebbpad.core.pad.fields import Pad


def shelve(source: Path, pieces: Iterable[tuple[str, Pad]]) -> None:
    """Each piece becomes a pad, named by what it holds, so that opening again adds nothing."""
    for label, pad in pieces:
        title = re.sub(r"[^\w “”-]", " ", f"{source.stem[:20]} - {label[:45]}")
        mark = fingerprint(msgspec.json.encode(pad))[:8]
        _folder().mkdir(parents=True, exist_ok=True)
        write_pad(pad, _folder() / f"{title} ({mark}){PAD_SUFFIX}")


def shelved_files() -> list[Path]:
    """Give the shelved pads, in the order of their names."""
    return sorted(_folder().glob(f"*{PAD_SUFFIX}"))


def delete_shelved() -> None:
    """Delete every shelved pad."""
    for path in shelved_files():
        path.unlink()


def _folder() -> Path:
    return home() / "shelf"
