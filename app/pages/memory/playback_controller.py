"""Puts each moment of a recall on the cards that show it."""

from PySide6.QtCore import QObject, QTimer

from hebbpad.app.model.playback.equation import Equation
from hebbpad.app.model.playback.pace import recall_pace
from hebbpad.app.model.playback.replay import Replay
from hebbpad.app.pages.autoplay import Autoplay
from hebbpad.app.pages.memory.explanation import ExplanationCard
from hebbpad.app.pages.memory.recall import RecallCard
from hebbpad.app.pages.memory.weights import WeightsCard
from hebbpad.core.base.grids import Shape, to_grids

_NEXT_FRAME_MS = 16


class PlaybackController(QObject):
    """The playback bar gives the moment. `selected` is the cell that the user chose."""

    def __init__(
        self,
        recall: RecallCard,
        explanation: ExplanationCard,
        weights: WeightsCard,
        autoplay: Autoplay,
    ) -> None:
        super().__init__(recall)
        self.selected: int | None = None
        self._replay: Replay | None = None
        self._recall = recall
        self._explanation = explanation
        self._weights = weights
        self._autoplay = autoplay
        self._next_frame = QTimer(self, interval=_NEXT_FRAME_MS, singleShot=True)
        self._next_frame.timeout.connect(self.show_moment)
        recall.playback_bar.moved.connect(self.show_moment)
        recall.picked.connect(self._explain_cell)
        explanation.picked.connect(self._pick_cell)
        explanation.tabs.currentChanged.connect(self.show_moment)
        explanation.fold.toggled.connect(self.show_moment)

    def show_waiting(self, shape: Shape, problem: str) -> None:
        """Show no recall, while it is worked out or for the reason given."""
        self._show_none(shape, "")
        self._explanation.show_waiting(problem)

    def show_replay(self, replay: Replay) -> None:
        """Show a new recall, and play it if it should."""
        shape = replay.stored.patterns.shape
        if replay.has_nothing_to_recall:
            self._show_none(shape, "What the memory recalls will appear here")
            self._explanation.invite(replay)
            return
        self._replay = replay
        if self.selected is not None and self.selected >= replay.trace.size:
            self.selected = None
        self._recall.load(replay)
        self._autoplay.take(recall_pace(replay.trace, quick=True))
        if self._explanation.learning.playback_bar.playing:
            # One thing moves at a time.
            self._recall.playback_bar.finish()
        if self._recall.playback_bar.is_passing:
            # The grid answers a click in its own frame. The reasons can follow in the next.
            self._recall.show_cue(to_grids(replay.trace.states[0], shape))
            self._next_frame.start()
        else:
            self.show_moment()

    def show_moment(self) -> None:
        """Show the moment at which the playback bar stands."""
        self._next_frame.stop()
        if not (replay := self._replay):
            return
        trace = replay.trace
        playback_bar = self._recall.playback_bar
        equation = replay.equations.at(playback_bar.position)
        is_summing = equation.result is None
        # While a sum is under way the state is the sweep's first, and its end is explained.
        time = (equation.sweep - 1) * trace.size if is_summing else playback_bar.position
        moment = replay.at(time)
        explained = self._explained_time(replay, equation)
        cell = self._cell_to_explain(replay, explained)
        outlined = cell if self._explanation.shows_a_cell else None

        self._recall.show_moment(moment, equation, replay.stored.patterns.shape, outlined)
        self._weights.show_equation(replay.stored, equation, outlined)
        self._show_words(replay, equation)
        if self._explanation.is_open:
            self._explanation.show_energy(replay, moment)
            if self._explanation.shows_a_cell:
                moment = replay.at(explained)
            self._explanation.explain(replay, moment, cell, self._summed(equation))
        if not replay.stored.memory.has_matrix:
            at_rest = not playback_bar.playing and not is_summing
            seen = replay.update_of(cell, time).seen if at_rest else equation.summed_state
            self._weights.show_votes(replay.stored, seen)

    def _explained_time(self, replay: Replay, equation: Equation) -> int:
        """One cell's explanation holds still while cells flicker past, or it could not be read.

        It is of the sweep that the other cards show.
        """
        if equation.result is None or self._is_flickering(replay):
            return equation.sweep * replay.trace.size
        return self._recall.playback_bar.position

    def _cell_to_explain(self, replay: Replay, time: int) -> int:
        if self.selected is not None:
            return self.selected
        held_time = replay.trace.updates if self._is_flickering(replay) else time
        return replay.cell_to_explain(replay.at(held_time))

    def _is_flickering(self, replay: Replay) -> bool:
        return self._recall.playback_bar.playing and not replay.trace.synchronous

    @staticmethod
    def _summed(equation: Equation) -> int | None:
        return equation.summed if equation.result is None else None

    def _show_words(self, replay: Replay, equation: Equation) -> None:
        playback_bar = self._recall.playback_bar
        if playback_bar.loops or playback_bar.position == playback_bar.last:
            self._explanation.show_verdict(replay)
        else:
            self._explanation.show_progress(
                replay, equation, None if playback_bar.playing else playback_bar.position
            )

    def _show_none(self, shape: Shape, prompt: str) -> None:
        self._replay = None
        self._autoplay.take(None)
        self._recall.show_nothing(shape, prompt)
        self._weights.map.show_equation(None, None, has_bias=False)

    def _pick_cell(self, cell: int) -> None:
        self.selected = cell
        self._recall.playback_bar.finish()
        self.show_moment()

    def _explain_cell(self, cell: int) -> None:
        self._explanation.open_on_a_cell()
        self._pick_cell(cell)
        self._explanation.announce_cell()
