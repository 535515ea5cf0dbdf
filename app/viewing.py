"""`hebbpad.view`: the window, in a process of its own, so that nothing in it can harm the caller.

No Qt is loaded here. The other process runs `viewer.py`.
"""

import os
import subprocess
import sys
import tempfile
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO

import msgspec
from numpy.typing import ArrayLike

from hebbpad.app.model.from_memory import pad_of
from hebbpad.core.base.signatures import shorten_signatures
from hebbpad.core.memory.memory import Memory

# With -P, a file in the student's folder cannot take the place of a module.
_VIEWER = sys.executable, "-P", "-m", "hebbpad.app.viewer"
# ipykernel on Windows, and VS Code everywhere, end a kernel's descendants with the kernel. So the
# viewer is started by a process that ends at once, and is then nobody's descendant.
_STARTER_CODE = (
    "import subprocess, sys; "
    "subprocess.Popen(sys.argv[1:], stdin=sys.stdin, stdout=sys.stdout, stderr=sys.stderr)"
)
_STARTER = sys.executable, "-P", "-S", "-c", _STARTER_CODE
# The viewer answers long before its window is built. If it is slower, it is left to go on alone.
_LONGEST_WAIT_SECONDS = 5


def view(memory: Memory, cue: ArrayLike | None = None) -> None:
    """Open a window on a copy of `memory`, with its patterns, their names and the `cue`.

    It returns at once, and the window outlives the caller. A rule that is a function arrives as
    weights of your own. Raises OSError if there is no display.

    >>> from hebbpad import Memory, builtin_set, flip
    >>> digits = builtin_set("textbook")
    >>> view(Memory(digits), cue=flip(digits, 3, seed=0)[1])
    """
    pad = pad_of(memory, cue)
    # Unlike a pipe, a file takes large weights without waiting for its reader. The system removes
    # it when both processes have closed it.
    with tempfile.TemporaryFile() as file:
        file.write(msgspec.msgpack.encode(pad))
        file.seek(0)
        starter = _start_viewer(file)
    answers: SimpleQueue[str] = SimpleQueue()
    Thread(target=_pass_on_answer, args=(starter, answers), daemon=True).start()
    with suppress(Empty):
        if problem := answers.get(timeout=_LONGEST_WAIT_SECONDS):
            raise OSError(problem)


def _start_viewer(pad_file: IO[bytes]) -> "subprocess.Popen[bytes]":
    """Start it apart from the caller's group and console, whose interrupts must not reach it.

    Returns the starter, whose input and output the viewer inherits.
    """
    environment = dict(os.environ)
    # Importing OpenCV points this at plugins for its own Qt, on which ours would abort.
    environment.pop("QT_QPA_PLATFORM_PLUGIN_PATH", None)

    def start(flags: int = 0) -> "subprocess.Popen[bytes]":
        return subprocess.Popen(
            (*_STARTER, *_VIEWER),
            stdin=pad_file,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=environment,
            start_new_session=True,
            creationflags=flags,
        )

    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
        try:
            # A job object can end all of its processes together.
            return start(flags | subprocess.CREATE_BREAKAWAY_FROM_JOB)
        except PermissionError:
            # The caller's job lets no process leave it.
            return start(flags)
    return start()


def _pass_on_answer(starter: "subprocess.Popen[bytes]", answers: SimpleQueue[str]) -> None:
    """Pass on why the viewer cannot open a window, or "" if it can, once the starter has ended."""
    assert starter.stdout
    with starter:
        line = starter.stdout.readline().decode(errors="replace")
    if line:
        answers.put(line.strip())
    else:
        answers.put("the window could not be started: `python -m hebbpad` will say why")


shorten_signatures(view)
