"""The `hebbpad` program: the window, or one of the text commands. It imports only what it runs."""

import errno
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hebbpad.app.shell.launch import Opening


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the program with these arguments, or the process's own, and return its exit status."""
    words = list(sys.argv[1:] if arguments is None else arguments)
    use_one_thread()
    _write_utf8()
    try:
        if _is_command(words):
            from hebbpad.app.terminal.parser import run_command
            from hebbpad.core.base.notices import collected_notices

            with collected_notices() as notices:
                run_command(words)
            for notice in notices:
                print(f"hebbpad: {notice}", file=sys.stderr)
            print(end="", flush=True)  # so that a closed pipe is met here, and not at exit
            return 0
        return _open_named(words[0] if words else None)
    except (ValueError, OSError) as error:
        if _is_closed_pipe(error):
            discard_output()
            return 1
        print(f"hebbpad: {' '.join(str(error).splitlines())}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("\nhebbpad: cancelled", file=sys.stderr)
        return 130


def use_one_thread() -> None:
    """Ask numpy, which must not be loaded yet, for one thread, unless the user has chosen."""
    # Small products are many times slower on several threads when the cores are busy.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def discard_output() -> None:
    """Send whatever is printed from now on nowhere."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _is_command(words: Sequence[str]) -> bool:
    """Whether these arguments are for a text command, and not something for the window to open."""
    if len(words) != 1:
        return bool(words)
    word = words[0]
    if word.startswith("-"):
        return True
    # Only a bare word can be a command, so opening a file or a built-in set loads no parser.
    if not word.isalpha():
        return False
    from hebbpad.core.base.builtin import BUILTIN_NAMES

    if word in (*BUILTIN_NAMES, "random"):
        return False
    from hebbpad.app.terminal.parser import COMMANDS

    return word in COMMANDS


def _is_closed_pipe(error: Exception) -> bool:
    """Windows calls a closed pipe an invalid argument, as it does a bad file name."""
    closed = (errno.EPIPE, errno.EINVAL)
    return isinstance(error, OSError) and error.errno in closed and error.filename is None


def _write_utf8() -> None:
    """A file or a pipe gets UTF-8, whatever the locale. A terminal shows what it can."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = None if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def _open_named(name: str | None) -> int:
    # Collecting while Qt and pyqtgraph load finds nothing, and takes a tenth of the start-up.
    gc.disable()
    from hebbpad.app.shell.display import display_problem
    from hebbpad.core.base.builtin import named_set

    opening = None
    if name is not None:
        opening = Path(name) if Path(name).exists() else named_set(name)
        if opening is None:
            raise ValueError(
                f"{name} is not a file, a built-in set or a command: see hebbpad --help"
            )
    if problem := display_problem():
        raise OSError(problem)
    return open_window(opening)


def open_window(opening: "Opening") -> int:
    """Load Qt, open a window, and return the exit status when all windows have closed."""
    from hebbpad.app.shell.display import missing_library

    try:
        from hebbpad.app.shell.launch import run_window
        from hebbpad.app.window import MainWindow
    except ImportError as error:
        raise OSError(missing_library(error)) from error
    # Qt's loop would hold Ctrl+C back. Unsaved work is in its recovery copy.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return run_window(MainWindow, opening)
