import pickle
from functools import partial

import pytest

from hebbpad.core import Memory, builtin_set
from hebbpad.core.experiments import (
    EXPERIMENTS,
    IN_WINDOW,
    Contender,
    basin_map,
    capacity,
    confusion,
    fixed_points,
    landscape,
    loading,
    pruning,
    scaling,
    sweep,
    temperature,
    tuning,
)

PATTERNS = builtin_set("textbook").grids[:, :3]
MEMORY = Memory(PATTERNS)

ON_PATTERNS = {
    "sweep": partial(sweep, flips=[2], trials=5),
    "confusion": partial(confusion, flips=2, trials=5),
    "temperature": partial(temperature, temperatures=[0.5], trials=2, sweeps=2),
    "pruning": partial(pruning, shares=[0.5], flips=2, trials=5),
    "tuning": partial(tuning, parameter="rate", values=[0.01], flips=2, trials=5),
    "landscape": partial(landscape, trials=20),
}
WITH_RULES = {name: partial(run, PATTERNS) for name, run in ON_PATTERNS.items()} | {
    "loading": partial(loading, cells=[20], loads=[0.1], sets=1),
    "scaling": partial(scaling, cells=[20], sets=1),
}
EVERY = {name: partial(run, "delta") for name, run in WITH_RULES.items()} | {
    "capacity": partial(capacity, 20, [0.1], trials=5)
}


@pytest.mark.parametrize("name", WITH_RULES)
def test_a_memory_as_the_rule_is_refused_and_its_spec_serves(name):
    run = WITH_RULES[name]
    for rule in (MEMORY, [MEMORY], 3, PATTERNS):
        with pytest.raises(ValueError, match="a Contender"):
            run(rule)
    assert run(MEMORY.spec).table() == run("hebb").table()


@pytest.mark.parametrize("name", ON_PATTERNS)
def test_a_memory_as_the_patterns_is_refused_and_its_patterns_serve(name):
    run = ON_PATTERNS[name]
    with pytest.raises(ValueError, match=r"pass memory\.patterns"):
        run(MEMORY)
    assert run(MEMORY.patterns, "hebb").table() == run(PATTERNS, "hebb").table()


def test_the_map_takes_a_memory_and_a_mode_by_name():
    with pytest.raises(ValueError, match="takes a Memory"):
        basin_map(PATTERNS)
    in_turn, synchronous = (basin_map(MEMORY, recall=mode) for mode in ("async", "sync"))
    assert (in_turn.shares != synchronous.shares).any()


def test_one_number_serves_for_a_list():
    assert sweep(PATTERNS, flips=2, stored=2) == sweep(PATTERNS, flips=[2], stored=[2])


def contender(**options):
    return Contender("hebb", "sync", options=options)


@pytest.mark.parametrize(
    ("run", "message"),
    [
        (lambda: sweep(PATTERNS, flips=[1], side="top"), "“side” does not apply"),
        (lambda: sweep(PATTERNS, flips=[1], unknown=True), "“unknown” does not apply"),
        (lambda: sweep(PATTERNS, flips=[1], exact=True, trials=5), "“trials” does not apply"),
        (lambda: confusion(PATTERNS, flips=1, exact=True, trials=5), "“trials” does not apply"),
        (lambda: pruning(PATTERNS, exact=True, trials=5), "“trials” does not apply"),
        (lambda: tuning(PATTERNS, exact=True, trials=5), "“trials” does not apply"),
        (lambda: fixed_points(MEMORY, trials=5), "“trials” does not apply"),
        (lambda: pruning(PATTERNS, contender(pruned=0.5)), "“pruned” does not apply"),
        (lambda: tuning(PATTERNS, contender(rate=2), parameter="rate"), "“rate” does not apply"),
        (lambda: temperature(PATTERNS, contender(limit=5)), "“limit” does not apply"),
        (lambda: temperature(PATTERNS, contender(temperature=1)), "“temperature” does not"),
        (lambda: contender(seed=3), "give `seed` to the experiment"),
        (lambda: capacity(loads=[]), "at least one load"),
    ],
)
def test_a_keyword_that_would_do_nothing_is_refused(run, message):
    with pytest.raises(ValueError, match=message):
        run()


def test_a_rules_limit_of_sweeps_counts_in_capacity():
    rules = [Contender("hebb", "sync", True, {"limit": limit}) for limit in (25, 26)]
    stopped, later = loading(rules, cells=[200], loads=[0.2], forgiven=20).points
    assert stopped.lost_patterns != later.lost_patterns


@pytest.mark.parametrize("name", EVERY)
def test_the_last_update_is_the_result_and_it_pickles(name):
    updates = []
    result = EVERY[name](on_update=updates.append)
    copy = pickle.loads(pickle.dumps(result))
    assert updates[-1].table() == result.table() == copy.table()
    assert copy.summary == result.summary


def test_a_contender_the_fixed_points_and_the_map_pickle():
    rule, found, mapped = pickle.loads(
        pickle.dumps((Contender("storkey"), fixed_points(MEMORY), basin_map(MEMORY)))
    )
    assert scaling(rule, cells=[20]).points[0].mode == "sync"
    assert found.states.tolist() == fixed_points(MEMORY).states.tolist()
    assert mapped.reading(1, 1) == basin_map(MEMORY).reading(1, 1)


def test_the_table_of_experiments_pickles():
    commands, in_window = pickle.loads(pickle.dumps((EXPERIMENTS, IN_WINDOW)))
    assert list(commands) == list(EXPERIMENTS)
    assert in_window["confusion"].suggest(60) == {"flips": 14}
