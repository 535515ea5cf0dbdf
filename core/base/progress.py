"""How long work reports on itself.

Work calls its `progress` with the share that is done. A caller cancels the work by raising from
that call, so every report is also a chance to stop.
"""

from collections.abc import Callable

from hebbpad.core.base.signatures import DoNothing

Progress = Callable[[float], None]

# The progress of a caller who is not listening.
silent: Progress = DoNothing("silent")


def part_of(progress: Progress, start: float, length: float) -> Progress:
    """Return the progress of a part that covers `length` of the whole work, from `start`."""
    return lambda share: progress(start + length * share)
