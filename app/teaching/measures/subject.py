"""What a question is about."""

from functools import cached_property

from hebbpad.app.model.art import cue_grid
from hebbpad.app.model.associator.pairs import associator_of
from hebbpad.app.model.memory.stored_memory import StoredMemory, memory_of
from hebbpad.app.model.plasticity.own_rule import mistake_in
from hebbpad.app.model.plasticity.simulation import Simulation, simulation_spec
from hebbpad.app.model.playback.replay import Moment, Replay, replay_of
from hebbpad.app.teaching.mistakes import check_name, expect, mistakes_in
from hebbpad.core.base.arrays import Cells, as_count
from hebbpad.core.base.grids import cell_index, to_vectors
from hebbpad.core.base.numbers import counted
from hebbpad.core.base.progress import Progress, silent
from hebbpad.core.memory.associator import Associator
from hebbpad.core.memory.memory import Memory
from hebbpad.core.pad.fields import Pad
from hebbpad.core.plasticity import Formula, Run, Trainer

_MOST_STEPS = 10**6
# In products of two numbers: a run's limit, which is some seconds, and the cost of calling numpy.
_MOST_WORK = 2 * 10**10
_WORK_OF_A_CALL = 1000
# A built-in rule is not limited on so few.
_FEW_NEURONS = 8


class Subject:
    """A pad, and what follows from it. Each part is worked out when it is first asked for.

    `at_hand` is the pad's memory, if that has been learned already.
    """

    def __init__(
        self, pad: Pad, progress: Progress = silent, at_hand: StoredMemory | None = None
    ) -> None:
        self._at_hand = at_hand
        self.pad = pad
        self.progress = progress

    @cached_property
    def stored(self) -> StoredMemory:
        return self._at_hand or memory_of(self.pad)(self.progress)

    @property
    def memory(self) -> Memory:
        return self.stored.memory

    @cached_property
    def replay(self) -> Replay:
        return replay_of(self.pad, self.stored)(self.progress)

    @cached_property
    def end(self) -> Moment:
        return self.replay.at(self.replay.trace.updates)

    @cached_property
    def associator(self) -> Associator:
        return associator_of(self.pad.associator, self.progress)

    @property
    def cue(self) -> Cells:
        return to_vectors(cue_grid(self.pad.clean_cue, self.pad.cue, self.pad.shape))

    def pattern_index(self, name: object) -> int:
        """Give a pattern's index in the memory. None is the one that the cue is judged against."""
        if name is None and self.replay.verdict.intended is not None:
            return self.replay.verdict.intended
        check_name(str(name), self.stored.names, "stored pattern")
        return self.stored.names.index(str(name))

    def cell_index(self, row_and_column: object) -> int:
        """Give the index of the cell at a course's `[row, column]`, which count from 1."""
        with mistakes_in("[row, column]"):
            row, col = expect(row_and_column, tuple[int, int])
        rows, cols = self.pad.shape
        as_count(row, "the row", 1, rows)
        as_count(col, "the column", 1, cols)
        return cell_index(row - 1, col - 1, self.pad.shape)

    def run(self, steps: object) -> Run:
        """Give the run, of so many steps, of the pad's formula or else of its first rule."""
        count = as_count(steps, "steps", 0, _MOST_STEPS)
        settings = self.pad.plasticity.but(averaged=False)
        if settings.runs_formula:
            if mistake := mistake_in(settings):
                raise ValueError(f"the formula, {mistake}")
            settings = settings.but(rules=())
        simulation = Simulation(simulation_spec(self.pad.but(plasticity=settings)))
        if not simulation.trainers:
            raise ValueError(" ".join(simulation.advance(0).notes()))
        trainer = simulation.trainers[0]
        _check_work(trainer, count)
        trainer.advance(count, self.progress)
        return trainer.snapshot()


def _check_work(trainer: Trainer, steps: int) -> None:
    """A student chooses the formula and the neurons of a goal, and marking must still end."""
    neurons, inputs = trainer.shape
    if not isinstance(trainer.rule, Formula) and neurons <= _FEW_NEURONS:
        return
    if steps * trainer.rule.program.cost * (neurons * inputs + _WORK_OF_A_CALL) > _MOST_WORK:
        raise ValueError(
            f"{steps:,} steps of this rule on {counted(neurons * inputs, 'weight')} take too long "
            "to mark: use a shorter formula, or fewer neurons or inputs"
        )
