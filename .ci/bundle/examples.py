"""The command lines that a bundle is tried with, found in the docs, the formats and the tests."""

import json
import re
import shlex
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from PIL import Image

from hebbpad.core.files import formats
from hebbpad.core.files.read.images import IMAGE_SUFFIXES

ROOT = Path(__file__).resolve().parents[2]
Words = list[str]


def documented() -> Iterator[Words]:
    """Give the arguments of each command in the docs."""
    for page in sorted((ROOT / "docs").glob("*.md")):
        for block in re.findall(r"^```sh\n(.*?)^```", page.read_text("utf-8"), re.M | re.S):
            for line in re.findall(r"^hebbpad (.*)", block.replace("\\\n", ""), re.M):
                whole = shlex.split(line, comments=True)
                words = list(takewhile(lambda word: word not in ("|", ">"), whole))
                # A lone word opens the window.
                if len(words) > 1:
                    yield words


def prepare(folder: Path) -> None:
    """Put into `folder` what the docs' examples take the reader to have already."""
    folder.mkdir(parents=True)
    manual = (ROOT / "docs/lecturers.md").read_text("utf-8")
    homework = re.findall(r"^```toml\n(.*?)^```", manual, re.M | re.S)[0]
    (folder / "week1.toml").write_text(homework, "utf-8")
    with ZipFile(folder / "handins.zip", "w") as archive:
        # A `ZipInfo` has a fixed date, so the two folders get the same file.
        archive.writestr(ZipInfo("essay.txt"), "Not a hand-in, so it gets a row that says so.")


def written_suffixes() -> set[str]:
    """Return the suffix, without its dot, of every format that Hebbpad writes."""
    tables = (table for name, table in vars(formats).items() if name.endswith("_FORMATS"))
    return {suffix for table in tables for suffix in table}


def writing() -> Iterator[Words]:
    """Give commands that write every format, and then offer it to the reader."""
    for suffix in formats.PATTERN_FORMATS:
        yield f"show textbook -o patterns.{suffix}".split()
        yield f"show patterns.{suffix}".split()
    for suffix in formats.MEMORY_FORMATS:
        yield f"weights textbook -o weights.{suffix}".split()
        if suffix not in formats.FILM_FORMATS:
            yield f"recall textbook --flip 3 --weights weights.{suffix}".split()
    for suffix in formats.FILM_FORMATS:
        yield f"recall textbook --flip 3 --pattern 1 -o film.{suffix}".split()
    for suffix in formats.RESULT_FORMATS:
        yield f"sweep textbook --flips 2,4 --trials 9 -o result.{suffix}".split()


def pictures(folder: Path) -> Iterator[Words]:
    """Make a picture in `folder` in each format that is read, and give commands that show them."""
    for suffix in IMAGE_SUFFIXES:
        picture = Image.linear_gradient("L").resize((40, 48))
        path = folder / f"picture{suffix}"
        picture.save(path)
        yield ["show", str(path), "--shape", "6x5"]


def reading() -> Iterator[Words]:
    """Give commands that show the reader's test files, some of which are meant to be refused."""
    for listing in sorted((ROOT / "tests/data").glob("*/expected.json")):
        for name, case in json.loads(listing.read_text("utf-8")).items():
            yield ["show", str(listing.parent / name), *case.get("options", "").split()]
    for pad in sorted((ROOT / "tests/data").glob("*.hebb")):
        yield ["show", str(pad)]
