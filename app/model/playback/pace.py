"""How a playback spends its time: where it lingers, and where it hurries."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from hebbpad.core.base.arrays import Floats
from hebbpad.core.memory.trace import Trace

QUICK_SECONDS = 1.0

_LONGEST_SECONDS = 7.0
_STEP_SECONDS = 1.2
# When the user presses Play: the look at the cue, one sum across W, and the look at its result.
_CUE_SECONDS = 0.3
_SUM_SECONDS = 1.6
_REST_SECONDS = 0.5
# One cell at a time: each sweep's own time, and what all the changes share between them.
_SWEEP_SECONDS = 0.5
_CHANGES_SECONDS = 3.0
_NOISY_SWEEP_SECONDS = 0.15
# More sums than these, in the time that there is, would only flicker.
_MOST_QUICK_SUMS = 2
_MOST_SLOW_SUMS = 12
_INSTANT = 1e-6


@dataclass(frozen=True, eq=False)
class Pace:
    """The positions that a playback passes, and the rising `times` in seconds at which it does."""

    times: Floats
    positions: Floats

    @classmethod
    def even(cls, first: int, last: int) -> Self:
        """Give each position from `first` to `last` the same time."""
        seconds = min(_STEP_SECONDS * max(last - first, 1), _LONGEST_SECONDS)
        return cls(np.array([0, seconds]), np.array([first, last], np.float64))

    @property
    def seconds(self) -> float:
        return float(self.times[-1])

    def position_at(self, seconds: float) -> int:
        """Give the position after so many seconds."""
        return int(np.interp(seconds, self.times, self.positions))

    def time_of(self, position: int) -> float:
        """Give the moment from which a playback that stands at `position` carries on."""
        return float(np.interp(position, self.positions, self.times)) if position else 0.0

    def lasting(self, seconds: float, after: float = 0) -> Self:
        """Give this pace stretched to last so long, and beginning `after` a wait."""
        return type(self)(after + self.times * seconds / self.seconds, self.positions)


def recall_pace(trace: Trace, quick: bool) -> Pace:
    """Give the pace of a recall, whose positions count cell updates.

    A `quick` one lasts a second whatever the recall, and the other long enough to be followed.
    """
    stages = _synchronous_stages(trace, quick) if trace.synchronous else _asynchronous_stages(trace)
    durations, positions = np.transpose([(0, 0), (_CUE_SECONDS, 0), *stages])
    pace = Pace(np.cumsum(durations), positions)
    return pace.lasting(QUICK_SECONDS if quick else min(pace.seconds, _LONGEST_SECONDS))


def _changes_by_sweep(trace: Trace) -> list[int]:
    return list(np.count_nonzero(trace.states[1:] != trace.states[:-1], axis=1).tolist())


def _synchronous_stages(trace: Trace, quick: bool) -> list[tuple[float, int]]:
    """Give each stage's duration, and the position at which it ends."""
    changes = _changes_by_sweep(trace)
    most_sums = _MOST_QUICK_SUMS if quick else _MOST_SLOW_SUMS
    shows_sums = not trace.temperature and np.count_nonzero(changes) <= most_sums
    stages: list[tuple[float, int]] = []
    for sweep, changed in enumerate(changes):
        end = (sweep + 1) * trace.size
        only_confirms = quick and sweep > 0 and not changed
        is_summed = (shows_sums or trace.sweeps == 1) and not only_confirms
        stages.append((_SUM_SECONDS if is_summed else _INSTANT, end))
        if not only_confirms and (sweep + 1 < trace.sweeps or not quick):
            stages.append((_NOISY_SWEEP_SECONDS if trace.temperature else _REST_SECONDS, end))
    return stages


def _asynchronous_stages(trace: Trace) -> list[tuple[float, int]]:
    """A sweep takes the longer, the more cells it turns."""
    changes = _changes_by_sweep(trace)
    stages: list[tuple[float, int]] = []
    for sweep, changed in enumerate(changes):
        seconds = _SWEEP_SECONDS + _CHANGES_SECONDS * changed / max(sum(changes), 1)
        stages.append(
            (_NOISY_SWEEP_SECONDS if trace.temperature else seconds, (sweep + 1) * trace.size)
        )
    return stages
