"""Store, then recall 1,000 cues with 10 % flips and a zero diagonal, beside the peers."""

import hopfieldkit
import hopfieldnetwork
import numpy as np
from timing import against, duration, print_header, print_row, timed

from hebbpad.core import Memory, flip

CUES = 1000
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


def compare(mode, size, count, sample):
    name, store, recall, target = PEERS[mode]
    patterns = np.random.default_rng(size).choice([-1.0, 1.0], (count, size))
    cues = flip(patterns[np.arange(CUES) % count], size // 10, each="row").astype(float)
    storing, network = timed(lambda: store(patterns))
    recalling, theirs = timed(lambda: [recall(network, cue) for cue in cues[:sample]])
    peer = storing + recalling * CUES / sample
    own, ours = timed(lambda: Memory(patterns, zero_diagonal=True).recall(cues, mode).states)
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


def run():
    print_header("Work", "Peer", "Peer's time", "Hebbpad", "Ratio", "Target", "Same answers")
    results = [compare(mode, *size) for mode in PEERS for size in SIZES]
    return all(results)
