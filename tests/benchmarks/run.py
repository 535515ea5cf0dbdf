"""Every benchmark, or those named:

    python tests/benchmarks/run.py [recall overhead window associator features robust
                                    landscape plasticity figures]

Needs the `bench` extra. Exits with 1 if a peer's answers disagree or a target is missed.
"""

import importlib
import os
import platform
import sys
from pathlib import Path

# One thread for Hebbpad and its peers alike, as in the window.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
sys.path.insert(1, str(Path(__file__).parents[1]))

NAMES = [
    "recall",
    "overhead",
    "window",
    "associator",
    "features",
    "robust",
    "landscape",
    "plasticity",
    "figures",
]

if __name__ == "__main__":
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    names = sys.argv[1:] or NAMES
    results = [importlib.import_module(name).run() for name in names]
    sys.exit(not all(results))
