"""How work that succeeds tells the user of a flaw in what it made.

In a script or a notebook a notice is a Python warning. The window and the command line collect
the notices, and show them in their own way.
"""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# Not `warnings.catch_warnings`, which would also take the warnings of every other thread.
_collected: ContextVar[list[str] | None] = ContextVar("notices", default=None)


def give_notice(message: str) -> None:
    """Pass the `message` to whoever collects notices on this thread, or else warn with it."""
    notices = _collected.get()
    if notices is None:
        warnings.warn(message, stacklevel=2)
    elif message not in notices:
        notices.append(message)


@contextmanager
def collected_notices() -> Iterator[list[str]]:
    """Give a list that gets each different notice of the block, in place of a warning."""
    notices: list[str] = []
    token = _collected.set(notices)
    try:
        yield notices
    finally:
        _collected.reset(token)
