import statistics
import time


def timed(work, budget=1.0, most=200):
    """The median seconds that `work` takes over about `budget` seconds, and its last result."""
    times = []
    while not times or (sum(times) < budget and len(times) < most):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return statistics.median(times), result


def in_turns(*works, rounds=5):
    """The least processor seconds of each of the `works`, which take turns."""
    times = [[] for _ in works]
    for _ in range(rounds):
        for work, its_times in zip(works, times, strict=True):
            start = time.process_time()
            work()
            its_times.append(time.process_time() - start)
    return [min(its_times) for its_times in times]


def duration(seconds):
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{1000 * seconds:.3g} ms"


def print_header(*titles):
    print()
    print_row(*titles)
    print("|---" * len(titles) + "|")


def print_row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def against(ratio, target):
    return f"{ratio:.1f}×" + ("" if ratio >= target else " MISSED")
