"""The Recall card: the grid in which a recall plays, and its controls."""

import numpy as np
from PySide6.QtCore import Signal

from hebbpad.app.model.playback.equation import Equation
from hebbpad.app.model.playback.pace import recall_pace
from hebbpad.app.model.playback.replay import Moment, Replay
from hebbpad.app.pages.memory.step_card import StepCard
from hebbpad.app.pages.shared_commands import SharedCommands
from hebbpad.app.state.bindings import Bindings
from hebbpad.app.widgets.base.layout import STRETCH
from hebbpad.app.widgets.cards.card import Extras, ToolRow
from hebbpad.app.widgets.cards.playback_bar import PlaybackBar
from hebbpad.app.widgets.cards.spoiler import SpoilerBox
from hebbpad.app.widgets.controls.buttons import button
from hebbpad.app.widgets.controls.fields import Switch
from hebbpad.app.widgets.grids.mark_key import MarkKey
from hebbpad.app.widgets.grids.pattern_grid import PatternGrid, Stroke
from hebbpad.core.base.arrays import Cells
from hebbpad.core.base.grids import Position, Shape, cell_index, cell_position, to_grids
from hebbpad.core.display.views.picture import Picture

_MARKS = {"wrong": "wrong", "ties": "tie: sum of 0"}


class RecallCard(StepCard):
    """Emits `picked(cell)` for a click on a cell."""

    picked = Signal(object)

    def __init__(
        self, bindings: Bindings, commands: SharedCommands, extras: Extras, noisy: Extras
    ) -> None:
        grid = PatternGrid("Recall grid", "Space explains why a cell has its value")
        super().__init__("3  Recall", grid)
        self._size = 1
        self._is_answer_hidden = False
        self._is_sequence = False
        self.grid.stroked.connect(self._pick)
        self.playback_bar = PlaybackBar("the recall")
        self.by_sweep = Switch("Whole sweeps", "Step by whole sweeps, and not cell by cell")
        self.by_sweep.toggled.connect(self._set_stride)
        self._stroke: Stroke | None = None
        self._size_at_press = self.grid.size()
        self._key = MarkKey(self.grid, _MARKS, tinted=False)
        self._key.setToolTip("At a tie, a cell's inputs add up to exactly 0")
        heat = button(noisy, "Heat", wide=True)
        export = button(commands.export_results, "Export…", wide=True)
        self.add(
            (SpoilerBox(self.holder, words="?"), 1),
            self._key,
            ToolRow(self.playback_bar),
            ToolRow(bindings.setting("recall.mode")),
            ToolRow(extras.fold_button("More controls"), STRETCH),
            extras.showing(ToolRow(self.by_sweep)),
            extras.showing(ToolRow(heat, export)),
        )

    @property
    def time(self) -> int:
        """The playback's position, in cell updates."""
        return self.playback_bar.position

    def set_answer_hidden(self, hidden: bool) -> None:
        """Hide or show what would give the outcome away: the marks' key, and the playback."""
        self._is_answer_hidden = hidden
        self.playback_bar.setEnabled(not hidden)
        if hidden:
            self.playback_bar.finish()
            self.playback_bar.pause()
            self._key.show_words({})

    def load(self, replay: Replay) -> None:
        """Stand at the end of this recall, ready to play it."""
        trace = replay.trace
        self._size = trace.size
        self._is_sequence = replay.stored.memory.spec.sequence
        self._set_stride()
        pace = recall_pace(trace, quick=False)
        self.playback_bar.reset(trace.updates, endless=replay.is_endless, pace=pace)

    def show_nothing(self, shape: Shape, prompt: str = "") -> None:
        """Show no recall: a white grid with a `prompt`, or a grey one while it is worked out."""
        # A noisy recall plays on while its temperature is dragged.
        if not prompt and self.playback_bar.loops and shape == self.grid.shape:
            return
        self.playback_bar.reset(0)
        self.grid.prompt = prompt
        self.grid.light(())
        self.grid.show_picture(Picture(np.full(shape, -1 if prompt else 0, np.int16)))
        self._key.show_words({})

    def show_cue(self, cue: Cells) -> None:
        """Show the grid that a recall starts from, with no marks."""
        self.grid.prompt = ""
        self.grid.show_picture(Picture(cue))

    def show_moment(
        self, moment: Moment, equation: Equation, shape: Shape, selected: int | None
    ) -> None:
        """Show the state at this moment, or in greys the sums that are under way."""
        is_moving = self.playback_bar.playing
        if equation.result is None and equation.summed:
            picture = Picture(to_grids(equation.shades, shape))
        elif is_moving:
            # Marks that came and went would hide the cells that turn.
            picture = Picture(to_grids(moment.state, shape))
        else:
            wrong = to_grids(moment.wrong, shape)
            picture = Picture(
                to_grids(moment.state, shape), wrong=wrong, ties=to_grids(moment.ties, shape)
            )
        outlined = None if selected is None or is_moving else cell_position(selected, shape)
        self.grid.prompt = ""
        self.grid.show_picture(picture, outlined)
        self.grid.light(() if equation.row is None else [cell_position(equation.row, shape)])
        marks = {kind: getattr(picture, kind) for kind in _MARKS if not self._is_answer_hidden}
        shown = [kind for kind, mask in marks.items() if mask is not None and mask.any()]
        self._key.show_words({kind: _MARKS[kind] for kind in shown})

    def _set_stride(self) -> None:
        """A sequence always steps from one pattern to the next."""
        by_sweep = self.by_sweep.isChecked() or self._is_sequence
        self.playback_bar.stride = self._size if by_sweep else 1

    def _pick(self, stroke: Stroke, cells: list[Position]) -> None:
        # The first pick opens the explanation, which shrinks the grid under a resting pointer.
        if stroke is self._stroke and self.grid.size() != self._size_at_press:
            return
        self._stroke = stroke
        self._size_at_press = self.grid.size()
        rows, cols = self.grid.shape
        self.picked.emit(cell_index(*cells[-1], (rows, cols)))
