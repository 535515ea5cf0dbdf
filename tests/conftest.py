import os

os.environ["QT_QPA_PLATFORM"] = "offscreen"
# Two BLAS threads on busy cores make small products many times slower.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
