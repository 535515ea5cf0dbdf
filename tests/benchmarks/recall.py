"""Store, then recall 1,000 cues with 10 % flips and a zero diagonal, beside the peers."""

import multiprocessing

import hopfieldkit
import hopfieldnetwork
import numpy as np
from timing import against, duration, print_header, print_row, timed

from hebbpad.core import Memory, flip

CUES = 1000
SWEEPS, TEMPERATURE = 10, 0.5
# Cells, patterns, and the cues that a peer is given; its recall time is scaled up from those.
SIZES = [(30, 3, 1000), (1024, 50, 200), (4096, 200, 40)]
# The peers round some ties the wrong way, and hopfieldkit shuffles its later sweeps differently.
LEAST_AGREEMENT = 0.97


def store_sync(patterns):
    network = hopfieldnetwork.HopfieldNetwork(patterns.shape[1])
    network.train_pattern(patterns.T)
    return network


def recall_sync(network, cue):
    network.set_initial_neurons_state(cue.copy())
    network.update_neurons(0, "sync", run_max=True)
    return network.S


def store_async(patterns):
    return hopfieldkit.HopfieldNetwork(patterns.shape[1]).fit(patterns)


def recall_async(network, cue):
    return network.recall(cue, seed=0)


PEERS = {
    "sync": ("hopfieldnetwork", store_sync, recall_sync, 30),
    "async": ("hopfieldkit", store_async, recall_async, 100),
}


def compare(mode, size, count, sample, target=None):
    name, store, recall, usual = PEERS[mode]
    target = target or usual
    patterns = np.random.default_rng(size).choice([-1.0, 1.0], (count, size))
    cues = flip(patterns[np.arange(CUES) % count], size // 10, seed=0, each="row").astype(float)
    storing, network = timed(lambda: store(patterns))
    recalling, theirs = timed(lambda: [recall(network, cue) for cue in cues[:sample]])
    peer = storing + recalling * CUES / sample
    own, ours = timed(
        lambda: Memory(patterns, zero_diagonal=True).recall(cues, mode, seed=0).states
    )
    agreement = (ours[:sample] == theirs).all(axis=1).mean()
    work = f"{mode}, N = {size}, P = {count}"
    print_row(
        work,
        name,
        duration(peer),
        duration(own),
        against(peer / own, target),
        f"{target}×",
        f"{agreement:.1%} of {sample}",
    )
    return peer / own >= target and agreement >= LEAST_AGREEMENT


def noisy_loop(weights, cue, rng):
    """Ten sweeps, one cell at a time. No peer's noisy update runs on a current numpy."""
    state = cue.copy()
    for _ in range(SWEEPS):
        for cell in rng.permutation(len(state)):
            chance = 1 / (1 + np.exp(-2 * (weights[cell] @ state) / TEMPERATURE))
            state[cell] = 1 if rng.random() < chance else -1
    return state


def compare_noisy(size=1024, count=50, sample=40):
    rng = np.random.default_rng(size)
    patterns = rng.choice([-1.0, 1.0], (count, size))
    clean = patterns[np.arange(CUES) % count]
    cues = flip(clean, size // 10, seed=0, each="row").astype(float)
    weights = (patterns.T @ patterns - count * np.eye(size)) / size
    looping, theirs = timed(lambda: [noisy_loop(weights, cue, rng) for cue in cues[:sample]])
    own, ours = timed(
        lambda: (
            Memory(patterns, zero_diagonal=True, divide_by_n=True)
            .recall(cues, "async", seed=0, temperature=TEMPERATURE, limit=SWEEPS)
            .states
        )
    )
    peer, overlaps = (
        looping * CUES / sample,
        (np.mean(theirs * clean[:sample]), np.mean(ours * clean)),
    )
    print_row(
        f"noisy, N = {size}, P = {count}",
        "a numpy loop",
        duration(peer),
        duration(own),
        against(peer / own, 100),
        "100×",
        "mean overlaps {:.2f} and {:.2f}".format(*overlaps),
    )
    return peer / own >= 100 and abs(overlaps[0] - overlaps[1]) < 0.02


def run():
    print_header("Work", "Peer", "Peer's time", "Hebbpad", "Ratio", "Target", "Same answers")
    results = [compare(mode, *size) for mode in PEERS for size in SIZES]
    # Small batches are slowest in a process that has never held a large array.
    with multiprocessing.get_context("spawn").Pool(1) as fresh:
        results.append(fresh.apply(compare, ("sync", 35, 4, 1000), {"target": 40}))
        results.append(fresh.apply(compare, ("async", 35, 4, 1000), {"target": 150}))
    return all([*results, compare_noisy()])
