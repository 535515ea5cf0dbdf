"""Reading and writing files. A format's library is imported only when that format is used."""

from hebbpad.core.files.atomic import WriteError
from hebbpad.core.files.layout import UnsaidError
from hebbpad.core.files.padfile import read_pad, write_pad
from hebbpad.core.files.reader import parse_patterns, read_patterns
from hebbpad.core.files.samples import read_samples
from hebbpad.core.files.source import ReadError
from hebbpad.core.files.writers import (
    weights_text,
    write_filmstrip,
    write_patterns,
    write_result,
    write_weights,
)

__all__ = [
    "ReadError",
    "UnsaidError",
    "WriteError",
    "parse_patterns",
    "read_pad",
    "read_patterns",
    "read_samples",
    "weights_text",
    "write_filmstrip",
    "write_pad",
    "write_patterns",
    "write_result",
    "write_weights",
]
