"""Reading and writing files. Readers, writers and their libraries load when first used."""

from importlib import import_module
from typing import TYPE_CHECKING

from hebbpad.core.base.signatures import shorten_signatures

if TYPE_CHECKING:
    from hebbpad.core.files.atomic import WriteError
    from hebbpad.core.files.padfile import read_pad, write_pad
    from hebbpad.core.files.read.memory import read_memory
    from hebbpad.core.files.read.reader import parse_patterns, read_patterns
    from hebbpad.core.files.read.samples import read_sample_table, read_samples
    from hebbpad.core.files.read.weights import parse_weights, read_weights
    from hebbpad.core.files.source import ReadError, UnsaidError
    from hebbpad.core.files.write.writers import (
        patterns_text,
        weights_text,
        write_filmstrip,
        write_patterns,
        write_result,
        write_weights,
    )
else:
    # The modules that hold the public names, the quickest to load first.
    _HOMES = (
        "source",
        "atomic",
        "padfile",
        "read.reader",
        "write.writers",
        "read.samples",
        "read.weights",
        "read.memory",
    )

    def __getattr__(name: str) -> object:
        if name in __all__:
            for home in _HOMES:
                module = import_module(f"{__name__}.{home}")
                if hasattr(module, name):
                    shorten_signatures(getattr(module, name))
                    return getattr(module, name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "ReadError",
    "UnsaidError",
    "WriteError",
    "parse_patterns",
    "parse_weights",
    "patterns_text",
    "read_memory",
    "read_pad",
    "read_patterns",
    "read_sample_table",
    "read_samples",
    "read_weights",
    "weights_text",
    "write_filmstrip",
    "write_pad",
    "write_patterns",
    "write_result",
    "write_weights",
]
