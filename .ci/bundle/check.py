"""Checks a built folder against the Hebbpad that it was built from, which runs this script."""

import ast
import io
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from hebbpad.app import cli

# As the program does, before numpy loads: sums then round alike here and in the bundle.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import examples
from examples import ROOT, Words

from hebbpad.app.model.edits import starting_pad
from hebbpad.core.files import write_pad

MOST_MEGABYTES = 270
MOST_START_RATIO = 1.2
EXE = ".exe" if sys.platform == "win32" else ""
# The other formats record when they were written.
REPEATABLE = (".csv", ".gif", ".npy", ".png", ".svg", ".tex", ".txt")
PATIENCE = 600


def bare_environment() -> dict[str, str]:
    """Return an environment without the folders where Windows would find a missing library."""
    system = str(Path(os.environ["SYSTEMROOT"], "System32")) if EXE else os.defpath
    return os.environ | {"PATH": system}


def run(program: Path, words: Words, folder: Path) -> tuple[int, str, str]:
    """Run a bundled program in `folder`, and return its status, stdout and stderr."""
    done = subprocess.run(
        [program, *words],
        cwd=folder,
        env=bare_environment(),
        input="",
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=PATIENCE,
    )
    return done.returncode, done.stdout, done.stderr


def run_source(words: Words, folder: Path) -> tuple[int, str, str]:
    """Run the same command from the source, and return its status, stdout and stderr."""
    out = io.StringIO()
    err = io.StringIO()
    with chdir(folder), redirect_stdout(out), redirect_stderr(err):
        try:
            status = cli.main(words)
        except SystemExit as stop:
            status = stop.code
    return status, out.getvalue(), err.getvalue()


def commands(folder: Path, *above: str) -> Iterator[Words]:
    """Give every command and subcommand that the help lists under the words `above`."""
    names = re.findall(r"^ {4}([a-z]+)\b", run_source([*above, "--help"], folder)[1], re.M)
    for name in names:
        yield from list(commands(folder, *above, name)) or [[*above, name]]


def contents(folder: Path) -> dict[Path, object]:
    """Return each file's bytes, or only whether it has any if they differ from run to run."""
    found: dict[Path, object] = {}
    for path in filter(Path.is_file, folder.rglob("*")):
        repeatable = path.suffix in REPEATABLE
        found[path.relative_to(folder)] = (
            path.read_bytes() if repeatable else path.stat().st_size > 0
        )
    return found


def command_faults(bundle: Path, scratch: Path) -> Iterator[str]:
    """Give each way in which the bundle's commands differ from the source's."""
    ours = scratch / "bundle"
    theirs = scratch / "source"
    for folder in (ours, theirs):
        examples.prepare(folder)
    must_work = [["--version"], *examples.writing(), *examples.pictures(scratch)]
    lines = [*must_work, *examples.documented(), *examples.reading()]
    worked = []
    for words in lines:
        status, out, err = run(bundle / f"hebbpad{EXE}", words, ours)
        wanted = run_source(words, theirs)
        # Work that succeeds writes its progress to stderr, as often as the clock says.
        if (status, out) != wanted[:2] or (status and err != wanted[2]):
            yield f"hebbpad {' '.join(words)} gives {status, out[:200], err[-600:]}"
        elif not status:
            worked.append(words)
        elif words in must_work:
            yield f"hebbpad {' '.join(words)} fails from the source too: {err}"
    made = contents(ours)
    expected = contents(theirs)
    for path in sorted(made.keys() | expected.keys()):
        if made.get(path) != expected.get(path):
            yield f"{path} is not what the source writes"
    for suffix in examples.written_suffixes() - {path.suffix[1:] for path in made}:
        yield f"no example writes .{suffix}"
    known = list(commands(theirs))
    assert known, "the help lists no commands"
    for command in known:
        if not any(words[: len(command)] == command for words in worked):
            yield f"no example of hebbpad {' '.join(command)} works"
    print(f"Ran {len(lines)} lines of {len(known)} commands, which wrote {len(made)} files.")


def import_statements() -> Iterator[str]:
    """Give an import of each of Hebbpad's modules, and every import inside them, however late."""
    for path in (path for top in ("app", "core") for path in (ROOT / top).rglob("*.py")):
        name = ".".join(path.relative_to(ROOT).with_suffix("").parts)
        yield f"import hebbpad.{name.removesuffix('.__init__')}"
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                yield ast.unparse(node)


def content_faults(bundle: Path, scratch: Path) -> Iterator[str]:
    """Give what the bundle lacks, what fails to import or to show, and any excess of size."""
    for path in (*(ROOT / "resources").rglob("*"), *(ROOT / "docs").rglob("*")):
        name = path.relative_to(ROOT)
        is_data = path.is_file() and path.suffix not in (".py", ".pyc")
        if is_data and not (bundle / "_internal/hebbpad" / name).exists():
            yield f"{name} is missing: see the wheel's files in pyproject.toml"
    if sys.platform == "linux" and not list(bundle.glob("_internal/libxcb-cursor.*")):
        yield "libxcb-cursor is missing: build where Hebbpad's window can open"
    listing = scratch / "imports"
    listing.write_text("\n".join(sorted({*import_statements()})), "utf-8")
    inspector = bundle / f"inspector{EXE}"
    status, out, err = run(inspector, [str(listing)], scratch)
    inspector.unlink()
    if status:
        yield f"an import or the window failed, with status {status}:\n{err[-3000:]}"
    else:
        print(f"Imported every module, and showed {out.strip()}.")
    size = sum(path.lstat().st_size for path in bundle.rglob("*") if not path.is_dir()) / 1e6
    print(f"The folder is {size:.0f} MB (at most {MOST_MEGABYTES}).")
    if size > MOST_MEGABYTES:
        yield "the folder is too large"


def seconds_to_open(program: Path, pad: Path) -> float:
    """Return the time until the program lists the pad as recent, as it does once it is read."""
    home = pad.parent / "started"
    shutil.rmtree(home, ignore_errors=True)
    preferences = home / "preferences.ini"
    begun = time.perf_counter()
    environment = os.environ | {"HEBBPAD_HOME": str(home)}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([program, pad], env=environment, **pipes) as window:
        while window.poll() is None and time.perf_counter() - begun < 60:
            if preferences.exists():
                seconds = time.perf_counter() - begun
                window.kill()
                return seconds
            time.sleep(0.005)
        window.kill()
        sys.exit(f"{program} did not open a pad: {window.stderr.read().decode(errors='replace')}")


def report_start(bundle: Path, scratch: Path) -> None:
    """Print the time to start. A busy machine can miss the target, so a miss fails nothing."""
    pad = scratch / "start.hebb"
    write_pad(starting_pad(), pad)
    seconds_to_open(bundle / f"hebbpad{EXE}", pad)
    programs = [each / f"hebbpad-window{EXE}" for each in (bundle, Path(sys.executable).parent)]
    rounds = [[seconds_to_open(program, pad) for program in programs] for _ in range(9)]
    ours, theirs = map(median, zip(*rounds, strict=True))
    missed = ", MISSED" if ours / theirs > MOST_START_RATIO else ""
    print(
        f"It opens a pad in {ours:.2f} s and the venv in {theirs:.2f} s: "
        f"{ours / theirs:.2f} times (at most {MOST_START_RATIO}{missed})."
    )


def main(bundle: Path) -> None:
    """Check the built folder `bundle`, and exit with its faults if it has any."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        scratch = Path(folder)
        os.environ.update(
            QT_QPA_PLATFORM="offscreen",
            HEBBPAD_HOME=str(scratch / "home"),
            MPLCONFIGDIR=str(scratch / "matplotlib"),
        )
        faults = list(content_faults(bundle, scratch)) or list(command_faults(bundle, scratch))
        if faults:
            sys.exit("\n".join(faults))
        report_start(bundle, scratch)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
