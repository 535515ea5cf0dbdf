"""The process that `hebbpad.view` starts. It opens the pad on its standard input as unsaved work.

Its first line of output says why no window can open, or is empty if one can.
"""

import gc
import os
import sys
from contextlib import suppress

from hebbpad.app import cli
from hebbpad.app.shell.display import display_problem, missing_library
from hebbpad.app.windowed import with_failure_shown


def main() -> int:
    """Answer the caller, open the window, and return the exit status."""
    # As in `cli`, this shortens the start. The window then collects from a timer.
    gc.disable()
    problem = display_problem() or _qt_problem()
    # After a slow start the caller may have ended, and the window must still open.
    with suppress(OSError):
        os.write(sys.stdout.fileno(), f"{' '.join(problem.split())}\n".encode())
    if problem:
        return 2
    # The caller may be gone before the window is, and its pipe with it.
    cli.discard_output()
    cli.use_one_thread()
    return with_failure_shown(_open_pad)


def _open_pad() -> int:
    import msgspec

    from hebbpad.core.pad.fields import Pad

    pad = msgspec.msgpack.decode(sys.stdin.buffer.read(), type=Pad)
    return cli.open_window(pad)


def _qt_problem() -> str:
    try:
        import PySide6.QtWidgets  # noqa: F401
    except ImportError as error:
        return missing_library(error)
    return ""


if __name__ == "__main__":
    sys.exit(main())
