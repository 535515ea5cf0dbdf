"""How many steps a playing run is due, and how many it really makes in a second."""

from collections import deque

_LONGEST_TICK_SECONDS = 0.1
# The real speed is measured over the second of these times, once the first has passed.
_LEAST_SECONDS = 0.3
_MEASURED_SECONDS = 1.5
_REPLAY_SECONDS = 4
_FIRST_REPLAY_SPEED = 200


def replay_speed(goal: int, step: int) -> float:
    """Return the steps in a second at which a run that was predicted plays on from `step`.

    It begins slowly, since even a long run changes most in its first steps.
    """
    return max(min(goal / _REPLAY_SECONDS, max(step, _FIRST_REPLAY_SPEED)), 1)


class RunClock:
    """The clock of a run that began to play at the time `now`, in seconds."""

    def __init__(self, now: float) -> None:
        # The time up to which the steps that were due have been taken.
        self._played_until = now
        self._shown: deque[tuple[float, int]] = deque()

    def take_due(self, now: float, speed: float) -> int:
        """Return the steps that have fallen due at `speed` steps a second, since the last call."""
        # A run that cannot keep up never has more than one long tick to catch up on.
        self._played_until = max(self._played_until, now - _LONGEST_TICK_SECONDS - 1 / speed)
        steps = int((now - self._played_until) * speed)
        self._played_until += steps / speed
        return steps

    def note_shown(self, now: float, step: int) -> None:
        """Note that the run has reached `step`."""
        if self._shown and step < self._shown[-1][1]:
            self._shown.clear()
        self._shown.append((now, step))
        while len(self._shown) > 2 and now - self._shown[1][0] > _MEASURED_SECONDS:
            self._shown.popleft()

    @property
    def real_speed(self) -> float | None:
        """The steps in a second of late, or None until that can be told."""
        if not self._shown:
            return None
        (began, first_step), (now, step) = self._shown[0], self._shown[-1]
        return (step - first_step) / (now - began) if now - began >= _LEAST_SECONDS else None
