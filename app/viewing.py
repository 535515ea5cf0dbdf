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
from hebbpad.core.memory.memory import Memory

# With -P, a file in the student's folder cannot take the place of a module.
_VIEWER = sys.executable, "-P", "-m", "hebbpad.app.viewer"
# The viewer answers long before its window is built. If it is slower, it is left to go on alone.
_LONGEST_WAIT_SECONDS = 5


def view(memory: Memory, cue: ArrayLike | None = None) -> None:
    """Open a window on a copy of `memory`, with its patterns, their names and the `cue`.

    It returns at once, and the window outlives the caller. A rule that is a function arrives as
    weights of your own. Raises OSError if there is no display.
    """
    pad = pad_of(memory, cue)
    # Unlike a pipe, a file takes large weights without waiting for its reader. The system removes
    # it when both processes have closed it.
    with tempfile.TemporaryFile() as file:
        file.write(msgspec.msgpack.encode(pad))
        file.seek(0)
        viewer = _start_viewer(file)
    answers: SimpleQueue[str] = SimpleQueue()
    Thread(target=_follow, args=(viewer, answers), daemon=True).start()
    with suppress(Empty):
        if problem := answers.get(timeout=_LONGEST_WAIT_SECONDS):
            raise OSError(problem)


def _start_viewer(pad_file: IO[bytes]) -> "subprocess.Popen[bytes]":
    """Start it apart from the caller's group and console, whose interrupts must not reach it."""
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
    environment = dict(os.environ)
    # Importing OpenCV points this at plugins for its own Qt, on which ours would abort.
    environment.pop("QT_QPA_PLATFORM_PLUGIN_PATH", None)
    return subprocess.Popen(
        _VIEWER,
        stdin=pad_file,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=environment,
        start_new_session=True,
        creationflags=flags,
    )


def _follow(viewer: "subprocess.Popen[bytes]", answers: SimpleQueue[str]) -> None:
    """Pass on why the viewer cannot open a window, or "" if it can. Then wait for it to end."""
    assert viewer.stdout
    with viewer:
        line = viewer.stdout.readline().decode(errors="replace")
        if line:
            answers.put(line.strip())
        else:
            answers.put("the window could not be started: `python -m hebbpad` will say why")
        viewer.stdout.read()
