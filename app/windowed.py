"""The `hebbpad-window` program, for menus and double-clicks, where nobody sees a console."""

import io
import sys
import traceback
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr

from hebbpad.app import cli


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the program, and show whatever it says of a failure in a message box."""
    return with_failure_shown(lambda: cli.main(arguments))


def with_failure_shown(run: Callable[[], int]) -> int:
    """Return the exit status that `run` gives. If it fails, show what it said in a message box."""
    with redirect_stderr(io.StringIO()) as said:
        try:
            status = run()
        except Exception:
            traceback.print_exc()
            status = 1
    if status and said.getvalue():
        from hebbpad.app.shell.alert import alert

        if sys.stderr:
            sys.stderr.write(said.getvalue())
        alert("\n".join(said.getvalue().splitlines()[-20:]))
    return status
