"""The pictures of each object, as data. The first panel is the one that says most."""

import math
from collections.abc import Sequence
from functools import singledispatch

import numpy as np

from hebbpad.core.base.arrays import Cells, Floats, Mask
from hebbpad.core.base.grids import PatternSet, Shape, squarest_shape, to_grids
from hebbpad.core.base.names import shortened
from hebbpad.core.base.numbers import counted, number_text
from hebbpad.core.display.notebook.words import MOST_TILES, verdict_of
from hebbpad.core.display.plasticity_charts import (
    angle_chart,
    error_chart,
    norm_chart,
    variables_chart,
    weights_chart,
    with_rate_marks,
)
from hebbpad.core.display.text.sentences import quoted
from hebbpad.core.display.views.basin_view import BasinView
from hebbpad.core.display.views.chart import Chart, Shares, Tiles
from hebbpad.core.display.views.matrix import Matrix, describe, matrix_of
from hebbpad.core.display.views.picture import Picture
from hebbpad.core.display.views.result import Result
from hebbpad.core.landscape.basin_map import BasinMap
from hebbpad.core.landscape.fixed_points import FixedPoints
from hebbpad.core.memory.associator import Associator
from hebbpad.core.memory.memory import Memory
from hebbpad.core.memory.outcome import OutcomeKind
from hebbpad.core.memory.recall import Recall
from hebbpad.core.memory.two_way import TwoWayRecall
from hebbpad.core.plasticity.run import Run
from hebbpad.core.plasticity.trainer import Trainer

Panel = Chart | Tiles | Shares | Matrix | BasinView

_MOST_PAIRS = 8


@singledispatch
def panels(subject: object) -> Sequence[Panel]:
    """Return what is drawn of `subject`, each part on its own axes."""
    raise NotImplementedError(f"{type(subject).__name__} has no panels")


@panels.register
def _of_patterns(patterns: PatternSet) -> Sequence[Panel]:
    shown = patterns[:MOST_TILES]
    pictures = [Picture(grid) for grid in shown.grids]
    return [Tiles("", pictures, [shortened(name) for name in shown.names])] if pictures else []


@panels.register
def _of_memory(memory: Memory) -> Sequence[Panel]:
    found: list[Panel] = [matrix_of(memory)] if memory.has_matrix else []
    if len(memory):
        found.append(_stored_tiles(memory))
    return found


def _stored_tiles(memory: Memory) -> Tiles:
    """The first patterns. Only they are judged, as all of a large memory would take seconds."""
    vectors = memory.vectors[:MOST_TILES]
    right = (memory.network.step(vectors) == (memory.targets[:MOST_TILES] > 0)).all(axis=1)
    good, bad = ("leads on", "misses") if memory.spec.sequence else ("stable", "unstable")
    captions = [
        f"{shortened(name)}\n{good if is_right else bad}"
        for name, is_right in zip(memory.names[:MOST_TILES], right, strict=True)
    ]
    pictures = [Picture(_as_grid(vector, memory.shape)) for vector in vectors]
    return Tiles(_folding(memory.size, memory.shape), pictures, captions)


@panels.register
def _of_recall(recall: Recall) -> Sequence[Panel]:
    shown = recall.first(len(recall.first_cues))
    if not shown.outcomes:
        return []
    size = shown.first_cues.shape[1]
    pictures = []
    captions = []
    for row, verdict in enumerate(verdict_of(shown)):
        cue = _as_grid(shown.first_cues[row], shown.shape)
        end = _as_grid(shown.end_vectors[row], shown.shape)
        pictures += [Picture(cue), Picture(end)]
        captions += ["Cue" if recall.is_single else f"Cue {row}", f"Result\n{verdict}"]
    if recall.is_single and recall.names and shown.outcomes[0].kind != OutcomeKind.STORED:
        return [_beside_nearest(shown, pictures[0])]
    return [Tiles(_folding(size, shown.shape), pictures, captions, group=2)]


def _beside_nearest(recall: Recall, cue: Picture) -> Tiles:
    """A cue that ended at no stored pattern, its result, and the pattern nearest to that."""
    (end,) = recall.end_vectors
    nearest = int((recall.patterns @ end.astype(np.float32)).argmax())
    wrong = end != recall.patterns[nearest]
    name = quoted(shortened(recall.names[nearest]))
    pictures = [
        cue,
        Picture(_as_grid(end, recall.shape), wrong=_as_grid(wrong, recall.shape) > 0),
        Picture(_as_grid(recall.patterns[nearest], recall.shape)),
    ]
    distance = counted(int(wrong.sum()), "cell")
    captions = ["Cue", f"Result\n{distance} from {name}", f"Nearest\n{name}"]
    return Tiles(_folding(len(end), recall.shape), pictures, captions)


@panels.register
def _of_associator(associator: Associator) -> Sequence[Panel]:
    if not associator.input_side.grid and not associator.target_side.grid:
        return [describe(associator)]
    pictures = []
    captions = []
    for pair in range(min(len(associator.inputs), _MOST_PAIRS)):
        target = associator.targets[pair]
        is_signs = bool((np.abs(target) == 1).all())
        output = associator.signs[pair] if is_signs else associator.outputs[pair]
        pictures += [
            _side_picture(associator.given_inputs[pair], associator.input_side.grid),
            _side_picture(target, associator.target_side.grid),
            _side_picture(output, associator.target_side.grid),
        ]
        captions += [f"Input {pair}", "Target", "Sign of output" if is_signs else "Output"]
    return [describe(associator), Tiles("", pictures, captions, group=3)]


@panels.register
def _of_two_way_recall(recall: TwoWayRecall) -> Sequence[Panel]:
    end = recall.passes[-1]
    states = (*recall.start, end.input, end.target)
    pictures = list(map(_side_picture, states, 2 * recall.grids))
    captions = ["Given input", "Given target", "Recalled input", "Recalled target"]
    return [Tiles("", pictures, captions, group=2)]


def _side_picture(vector: Cells | Floats, shape: Shape | None) -> Picture:
    """An input or a target: as a pattern if it is one, and otherwise as a heat map."""
    values = to_grids(vector, shape or (1, len(vector)))
    if np.isin(values, (-1, 0, 1)).all():
        return Picture(values.astype(np.int16))
    return Picture(values.astype(np.float64), heat=True)


@panels.register
def _of_result(result: Result) -> Sequence[Panel]:
    view = result.view()
    return [view] if isinstance(view, Tiles | Shares) else view


@panels.register
def _of_fixed_points(found: FixedPoints) -> Sequence[Panel]:
    states = found.states[:MOST_TILES]
    if not len(states):
        return []
    captions = [f"energy {number_text(energy)}" for energy in found.energies[:MOST_TILES]]
    if states.ndim == 3:
        return [Tiles("", [Picture(grid) for grid in states], captions)]
    pictures = [Picture(_as_grid(state, None)) for state in states]
    return [Tiles(_folding(states.shape[1], None), pictures, captions)]


@panels.register
def _of_basin_map(basins: BasinMap) -> Sequence[Panel]:
    return [basins.basin_view()]


@panels.register
def _of_run(run: Run) -> Sequence[Panel]:
    has_target = run.history.angles is not None and not run.diverged
    second = angle_chart([run]) if has_target else norm_chart([run])
    where_known = [chart for chart in (error_chart([run]), variables_chart(run)) if chart.series]
    return with_rate_marks([weights_chart(run), second, *where_known], [run])


@panels.register
def _of_trainer(trainer: Trainer) -> Sequence[Panel]:
    return panels(trainer.snapshot())


def _as_grid(vector: Cells | Floats | Mask, shape: Shape | None) -> Cells:
    """A vector on its grid. With none it is written in rows, and unknown cells fill the last."""
    cells = vector.astype(np.int16)
    if shape:
        return to_grids(cells, shape)
    length = _row_length(len(cells))
    return np.pad(cells, (0, -len(cells) % length)).reshape(-1, length)


def _row_length(size: int) -> int:
    """The length of the rows of a vector: those of `hebbpad.view`, if it has a grid that fits."""
    shape = squarest_shape(size)
    return shape[1] if shape else math.isqrt(size)


def _folding(size: int, shape: Shape | None) -> str:
    """A title that keeps folded vectors from being taken for grids."""
    is_folded = shape is None and size > _row_length(size)
    return f"Vectors, in rows of {_row_length(size)}" if is_folded else ""
