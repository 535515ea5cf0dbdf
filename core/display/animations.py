"""A recall, and a course of learning, as frames for a filmstrip or an animation."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hebbpad.core.base.arrays import Cells, Floats, Mask, spread_over
from hebbpad.core.base.grids import Shape, to_grids
from hebbpad.core.base.numbers import number_text
from hebbpad.core.base.progress import Progress, part_of
from hebbpad.core.display.text.energy import has_energy
from hebbpad.core.display.text.sentences import quoted
from hebbpad.core.display.views.chart import Tiles
from hebbpad.core.display.views.heatmap import color_limit
from hebbpad.core.display.views.picture import Picture
from hebbpad.core.memory.memory import Memory
from hebbpad.core.memory.trace import Trace

_STRIP_FRAMES = 16
_FILM_FRAMES = 40
_MOST_PIXELS = 256
_TITLE_UNDER_WAY = "Recalling…"


class _Tile(NamedTuple):
    picture: Picture
    caption: str


@dataclass(frozen=True, eq=False)
class RecallAnimation:
    """A recall on a grid of `shape`, to be shown as a strip or as an animation.

    title: the outcome. An animation gives it only in its last frame.
    wanted: (sweeps + 1, N), what each state should be.
    occluded: (N,), the cue's covered cells.
    """

    trace: Trace
    shape: Shape
    title: str
    wanted: Cells | None
    occluded: Mask | None

    def strip(self) -> Tiles:
        """Return the cue, each sweep and the target; of a long recall, evenly spaced sweeps."""
        last = self.trace.sweeps
        sweeps = {*spread_over(0, last + 1, _STRIP_FRAMES - 3).tolist(), last} - {0}
        later = [self._state_tile(sweep * self.trace.size) for sweep in sorted(sweeps)]
        return _side_by_side(self.title, [self._cue_tile(), *later, *self._target_tiles()])

    def animation(self) -> list[Tiles]:
        """Return frames of the cue, the state and the target, from the start to the outcome."""
        cue = self._cue_tile()
        target = self._target_tiles()
        start = _Tile(Picture(to_grids(self.trace.states[0], self.shape)), "Start\n")
        *under_way, end = [start, *map(self._state_tile, self._animated_times())]
        frames = [_side_by_side(_TITLE_UNDER_WAY, [cue, state, *target]) for state in under_way]
        # An empty title would leave no room, and the pictures would jump in the last frame.
        return [*frames, _side_by_side(self.title or "Finished", [cue, end, *target])]

    def _animated_times(self) -> list[int]:
        """Return the times at which the state changes, or some of many, and then the end."""
        trace = self.trace
        if trace.synchronous or trace.temperature:
            # Cells that update together, or that never settle, are shown sweep by sweep.
            changes = list(range(trace.size, trace.updates, trace.size))
        else:
            changes = []
            for sweep in spread_over(0, trace.sweeps, _FILM_FRAMES).tolist():
                changes += trace.changes_in(sweep).tolist()
        chosen = [changes[index] for index in spread_over(0, len(changes), _FILM_FRAMES)]
        return sorted({*chosen, trace.updates})

    def _cue_tile(self) -> _Tile:
        cue = self.trace.states[0]
        covered = cue == 0
        if self.occluded is not None:
            covered |= self.occluded
        flipped = self._wrong_cells(cue, sweep=0) & ~covered
        picture = Picture(
            to_grids(cue, self.shape),
            flipped=to_grids(flipped, self.shape),
            occluded=to_grids(covered, self.shape),
        )
        return _Tile(picture, f"Cue\n{self._figures(cue)}")

    def _target_tiles(self) -> list[_Tile]:
        """Return the tile of what the last state should be, or none if that is not known."""
        if self.wanted is None:
            return []
        target = self.wanted[-1]
        moves_on = bool((self.wanted != target).any())
        heading = f"Target of sweep {self.trace.sweeps}" if moves_on else "Target"
        picture = Picture(to_grids(target, self.shape))
        return [_Tile(picture, f"{heading}\n{self._figures(target)}")]

    def _state_tile(self, time: int) -> _Tile:
        """Return the state after `time` cell updates, with its wrong cells marked."""
        state = self.trace.state_at(time)
        whole_sweeps, cells = divmod(time, self.trace.size)
        sweep = whole_sweeps + 1 if cells else whole_sweeps
        when = f"Sweep {sweep}, cell {cells}" if cells else f"Sweep {sweep}"
        wrong = self._wrong_cells(state, sweep)
        wrong_count = None if self.wanted is None else int(np.count_nonzero(wrong))
        picture = Picture(to_grids(state, self.shape), wrong=to_grids(wrong, self.shape))
        return _Tile(picture, f"{when}\n{self._figures(state, wrong_count)}")

    def _wrong_cells(self, state: Cells, sweep: int) -> Mask:
        if self.wanted is None:
            return np.zeros(len(state), np.bool_)
        return np.asarray((state != self.wanted[sweep]) & (state != 0))

    def _figures(self, state: Cells, wrong_count: int | None = None) -> str:
        """Return words such as "3 wrong, energy −82", with whichever of the two there is."""
        figures = []
        if wrong_count is not None:
            figures.append(f"{wrong_count:,} wrong")
        if has_energy(self.trace.network):
            figures.append(f"energy {number_text(self.trace.network.energy(state[None])[0])}")
        return ", ".join(figures)


def learning_animation(memory: Memory, names: Sequence[str], progress: Progress) -> list[Tiles]:
    """Return frames of each presented pattern beside the weights after it, on one colour scale.

    Raises ValueError if the memory's weights were not learned by its rule.
    """
    if memory.spec != memory.spec.as_learned or memory.spec.own:
        raise ValueError(
            "these weights are not what the rule learned, so they have no course of learning"
        )
    total = memory.presentations
    if not total:
        raise ValueError("nothing has been learned, so there is nothing to animate")
    counts = _animated_presentations(total)
    maps = _weights_after(memory, counts, progress)
    limit = max(color_limit(weights, diagonal=True)[0] for weights in maps)
    scale = f"blue {number_text(-limit, 3)}, orange +{number_text(limit, 3)}"
    frames = []
    for count, weights in zip(counts, maps, strict=True):
        index = (count - 1) % len(memory)
        name = quoted(names[index]) if names else str(index + 1)
        pattern = Picture(np.atleast_2d(memory.patterns[index]))
        tiles = [
            _Tile(pattern, f"{name}\npresentation {count:,} of {total:,}"),
            _Tile(Picture(weights, heat=True, limit=limit), f"Weights\n{scale}"),
        ]
        frames.append(_side_by_side(f"Learning: {memory.rule.title}", tiles))
    return frames


def _animated_presentations(total: int) -> list[int]:
    if total <= _FILM_FRAMES:
        return list(range(1, total + 1))
    # Most happens early in a long run, so its frames thin out.
    return sorted({round(count) for count in np.geomspace(1, total, _FILM_FRAMES)})


def _weights_after(memory: Memory, counts: Sequence[int], progress: Progress) -> list[Floats]:
    """Return W after each of these numbers of presentations; of a large W, evenly spaced cells."""
    cells = spread_over(0, memory.size, _MOST_PIXELS)
    maps = []
    for place, count in enumerate(counts):
        report = part_of(progress, place / len(counts), 1 / len(counts))
        report(0)
        so_far = Memory(memory.patterns, memory.spec, presented=count, progress=report)
        maps.append(so_far.matrix.block(cells, cells))
    return maps


def _side_by_side(title: str, tiles: Sequence[_Tile]) -> Tiles:
    pictures, captions = zip(*tiles, strict=True)
    return Tiles(title, pictures, captions)
