"""The memory of a saved pad."""

from hebbpad.core.files.atomic import PathLike
from hebbpad.core.files.padfile import read_pad
from hebbpad.core.memory.memory import Memory
from hebbpad.core.pad.patterns import stored_set


def read_memory(path: PathLike) -> Memory:
    """Return the memory that the window shows for a `.hebb` file, with its patterns' names.

    It holds the patterns that are switched on, under the pad's rule, edits and pruning. If the rule
    diverged, it has the last finite weights, as in the window, and its `divergence` says so.

    >>> memory = read_memory("work.hebb")  # a file that was saved in the window
    >>> memory.weights.shape
    (30, 30)
    """
    pad = read_pad(path)
    return Memory(stored_set(pad), pad.memory, allow_divergence=True)
