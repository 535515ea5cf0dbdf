"""Everything public can go to another process, and is the same there, and as read-only."""

import copy
import pickle

import msgspec
import numpy as np
import pytest
from numpy.testing import assert_array_equal

from hebbpad.app.model.edits import starting_pad
from hebbpad.core import RULES, Associator, DivergenceError, Memory, builtin_set, experiments, flip
from hebbpad.core.diagnosis import explain_cell
from hebbpad.core.memory.associator import ASSOCIATOR_RULES
from hebbpad.core.memory.spec import MemorySpec, Model, RecallSpec
from hebbpad.core.pad.fields import Pad
from hebbpad.core.plasticity import PLASTICITY_RULES, Trainer, train

DIGITS = builtin_set("textbook")
CUES = flip(DIGITS, 6, seed=0)
SAMPLES = np.random.default_rng(0).normal(size=(20, 3))


def public_values(result):
    """Each public attribute that is no method, by its name."""
    values = {}
    for name in dir(result):
        if name.startswith("_"):
            continue
        if name in ("weights", "matrix") and not getattr(result, "has_matrix", True):
            continue
        if not callable(value := getattr(result, name)):
            values[name] = value
    return values


def assert_same(found, expected, where):
    assert type(found) is type(expected), where
    if isinstance(expected, np.ndarray):
        assert_array_equal(found, expected, where)
    elif isinstance(expected, tuple | list):
        for one, other in zip(found, expected, strict=True):
            assert_same(one, other, where)
    elif type(expected).__eq__ is not object.__eq__ and type(expected).__hash__:
        assert repr(found) == repr(expected), where


def sent(result):
    """The `result` after a round trip, checked to be equal and read-only."""
    expected = public_values(result)
    # Protocol 5 would keep arrays read-only by itself, but multiprocessing uses the default.
    arrived = pickle.loads(pickle.dumps(result, protocol=4))
    for name, value in public_values(arrived).items():
        assert_same(value, expected[name], name)
        assert not (isinstance(value, np.ndarray) and value.flags.writeable), name
        with pytest.raises(AttributeError):
            setattr(arrived, name, value)
    return arrived


@pytest.mark.parametrize("rule", RULES)
def test_a_memory_its_recalls_and_their_explanations(rule, brief_training):
    memory = Memory(DIGITS, rule)
    result = memory.recall(CUES, "async", seed=0, trace=True)
    arrived = sent(memory)
    assert arrived.rule == RULES[rule] and arrived.spec == memory.spec
    assert_array_equal(arrived.recall(CUES, "async", seed=0).states, result.states)
    assert_array_equal(arrived.energy(CUES), memory.energy(CUES))
    assert sent(result).outcomes == result.outcomes
    assert_array_equal(sent(result.trace[0]).ties_at(30), result.trace[0].ties_at(30))
    sent(explain_cell(memory, result.trace[0].states[0], 4))
    with pytest.raises(TypeError):
        arrived.parameters["rate"] = 2


def test_own_weights_patterns_and_errors():
    own = Memory.from_weights([[0, 1], [2, 0]], bias=[0, -3]).pruned(1)
    assert sent(own).bias.tolist() == [0, -3]
    assert sent(DIGITS).names == ("0", "1", "2")
    assert not copy.deepcopy(DIGITS).grids.flags.writeable
    with pytest.raises(DivergenceError) as raised:
        Memory(DIGITS, "delta", rate=0.5)
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)


@pytest.mark.parametrize("rule", ASSOCIATOR_RULES)
def test_an_associator_and_its_probe(rule):
    associator = Associator([[1, 0], [1, 1]], [1, -1], rule)
    probe = sent(associator.probe([1, 2]))
    assert_array_equal(sent(associator).probe([1, 2]).output, probe.output)


@pytest.mark.parametrize("rule", PLASTICITY_RULES)
def test_a_plasticity_run_and_a_trainer_that_goes_on(rule):
    prototypes = np.eye(3)
    run = sent(train(SAMPLES, rule, steps=1200, prototypes=prototypes))
    assert run.rule == PLASTICITY_RULES[rule]
    assert not run.history.norms.flags.writeable and not run.samples.values.flags.writeable
    trainer = Trainer(SAMPLES, rule)
    trainer.advance(50)
    arrived = pickle.loads(pickle.dumps(trainer))
    arrived.advance(1150)
    assert_array_equal(arrived.snapshot().weights, run.weights)


SMALL = DIGITS.grids[:, :3, :4]
EXPERIMENTS = {
    "sweep": lambda: experiments.sweep(SMALL, flips=[1], trials=2),
    "capacity": lambda: experiments.capacity(20, [0.1], trials=2),
    "confusion": lambda: experiments.confusion(SMALL, flips=1, trials=2),
    "loading": lambda: experiments.loading(cells=[20], loads=[0.1], sets=1),
    "scaling": lambda: experiments.scaling(cells=[20], sets=1),
    "temperature": lambda: experiments.temperature(SMALL, temperatures=[0.5], sweeps=2, trials=2),
    "pruning": lambda: experiments.pruning(SMALL, shares=[0.5], flips=1, trials=2),
    "tuning": lambda: experiments.tuning(SMALL, "delta", parameter="epochs", values=[1], trials=2),
    "fixed_points": lambda: experiments.fixed_points(Memory(SMALL)),
    "landscape": lambda: experiments.landscape(SMALL, "delta", trials=20),
    "basin_map": lambda: experiments.basin_map(Memory(SMALL, "delta")),
}


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_the_result_of_an_experiment(name):
    result = EXPERIMENTS[name]()
    assert type(sent(result)) is type(result)


def test_specs_are_keys_and_their_parameters_cannot_be_changed():
    spec = MemorySpec("decay", {"rate": 2, "decay": 0.5})
    reordered = MemorySpec("decay", {"decay": 0.5, "rate": 2.0})
    assert {Model(spec, RecallSpec()): "found"}[Model(reordered, RecallSpec())] == "found"
    pad = starting_pad().but(memory=spec, other_parameters={"delta": {"epochs": 3}})
    saved = msgspec.json.encode(pad)
    assert b'"parameters":{"rate":2.0,"decay":0.5}' in saved
    for same in (pad, pickle.loads(pickle.dumps(pad)), msgspec.json.decode(saved, type=Pad)):
        assert same == pad and hash(same) == hash(pad)
        for parameters in (same.memory.parameters, same.other_parameters["delta"]):
            for change in ("clear", "popitem"):
                with pytest.raises(TypeError, match="read-only"):
                    getattr(parameters, change)()
            with pytest.raises(TypeError, match="read-only"):
                parameters["rate"] = 3
            with pytest.raises(TypeError, match="read-only"):
                parameters |= {"rate": 3}
