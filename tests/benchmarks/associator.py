"""A click on the Associator page beside one on the Memory page, in the same window."""

from timing import duration, print_header, print_row
from window import alternating

CLICKS = {
    "on the input": ("memory cue", "cue"),
    "on the input, both ways": ("memory cue", "both ways"),
    "on a stored grid": ("memory stored", "stored"),
}


def run():
    (times,) = alternating("clicks_associator", rounds=3)
    print_header("Click, with 200 of 32×32", "Memory", "Associator", "Ratio (at most 2)")
    met = []
    for click, (memory, associator) in CLICKS.items():
        ratio = times[associator] / times[memory]
        verdict = f"{ratio:.1f}" + " MISSED" * (ratio > 2)
        print_row(click, duration(times[memory]), duration(times[associator]), verdict)
        met.append(ratio <= 2)
    return all(met)
