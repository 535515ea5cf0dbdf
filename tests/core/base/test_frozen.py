import pickle

import numpy as np
import pytest

from hebbpad.core import Associator, Memory, builtin_set
from hebbpad.core.base.grids import PatternSet
from hebbpad.core.experiments import confusion, landscape

DIGITS = builtin_set("textbook")
MEMORY, ASSOCIATOR = Memory(DIGITS, "decay"), Associator([[1, 0], [1, 1]], [1, 2])
RECALL = MEMORY.recall(DIGITS.grids[0], "async", seed=0, trace=True)
RESULTS = [
    DIGITS,
    MEMORY,
    MEMORY.learned,
    RECALL,
    RECALL.trace,
    ASSOCIATOR,
    ASSOCIATOR.probe([1, 2]),
    confusion(DIGITS, flips=3, trials=5),
    landscape(DIGITS.grids[:, :2], trials=5).attractors[0],
]


@pytest.mark.parametrize("result", RESULTS, ids=lambda result: type(result).__name__)
def test_nothing_of_a_result_can_be_changed(result):
    for name in (name for name in dir(result) if not name.startswith("_")):
        value = getattr(result, name)
        with pytest.raises(AttributeError):
            setattr(result, name, value)
        assert not (isinstance(value, np.ndarray) and value.flags.writeable), name


def test_parameters_are_read_only_and_a_memory_still_pickles():
    with pytest.raises(TypeError):
        MEMORY.parameters["decay"] = 1
    assert pickle.loads(pickle.dumps(MEMORY)).weights.tolist() == MEMORY.weights.tolist()


def test_the_callers_own_array_stays_writable():
    grids = np.ones((1, 2, 2), np.int16)
    PatternSet(("a",), grids)
    assert grids.flags.writeable
