"""The views, drawn with matplotlib."""

import os
import sys
from contextlib import suppress

# matplotlib refuses to load if MPLBACKEND names a back end that it lacks, as it does in a
# notebook's shell. No back end is used here, but the user's own figures still get theirs.
_backend = None if "matplotlib" in sys.modules else os.environ.pop("MPLBACKEND", None)
try:
    import matplotlib
finally:
    if _backend:
        os.environ["MPLBACKEND"] = _backend
if _backend:
    with suppress(ValueError):
        matplotlib.rcParams["backend"] = _backend
