import os
from importlib import import_module

os.environ["QT_QPA_PLATFORM"] = "offscreen"
# Two BLAS threads on busy cores make small products many times slower.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
from hypothesis import settings
from locks import hold  # noqa: F401
from tiny_font import install_font  # noqa: F401

from hebbpad.app.shell.display import missing_library

# `rules.robust` is the function.
robust = import_module("hebbpad.core.rules.robust")

try:
    import PySide6.QtWidgets  # noqa: F401
except ImportError as error:
    raise pytest.UsageError(missing_library(error)) from None

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture
def brief_training(monkeypatch):
    """`robust` makes a tenth of its updates, for tests of anything but how well it recalls."""
    monkeypatch.setattr(robust, "_WORK", robust._WORK / 10)
    monkeypatch.setattr(robust, "_MOST_UPDATES", robust._MOST_UPDATES // 10)
