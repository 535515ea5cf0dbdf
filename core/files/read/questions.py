"""Trying the answers to a question before it is asked, so that none is offered and then refused."""

from collections.abc import Callable
from dataclasses import replace

from hebbpad.core.base.grids import shape_text
from hebbpad.core.files.read.reading import Reading
from hebbpad.core.files.source import ReadError, UnsaidError

# Each trial reads the source again. For a larger one, a shape is only held against the limits.
_MOST_BYTES_TRIED = 2**17


def with_shapes_that_read(
    question: UnsaidError, read: Callable[[Reading], object], reading: Reading, size: int
) -> ReadError:
    """Return the question without the shapes that `read` refuses, for a source of `size` bytes.

    If it refuses them all, return an error that says why it refuses the first.
    """
    if question.needs != "shape" or not question.choices:
        return question
    refusals = {}
    for shape in question.choices:
        try:
            answered = replace(reading, shape=shape)
            if size <= _MOST_BYTES_TRIED:
                read(answered)
        except UnsaidError:
            continue  # the shape serves, and something else is asked next
        except ValueError as refusal:
            refusals[shape] = refusal
    if accepted := [shape for shape in question.choices if shape not in refusals]:
        return UnsaidError(question.cause, "shape", accepted)
    first = question.choices[0]
    file_name, _, _ = question.cause.partition(": ")
    why = str(refusals[first]).removeprefix(f"{file_name}: ")
    return ReadError(f"{question.cause}; and read as {shape_text(first)}, {why}")
