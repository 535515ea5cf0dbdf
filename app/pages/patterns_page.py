"""What the pages about the stored patterns have in common."""

from collections.abc import Callable

from hebbpad.app.model.memory.stored_memory import memory_of
from hebbpad.app.pages.page import Page
from hebbpad.app.state.jobs import Job
from hebbpad.app.state.memory_controller import MemoryController
from hebbpad.core.display.views.matrix import Weighted


class PatternsPage(Page):
    """A page whose weights are the memory's, which it gets from the `memory_controller`."""

    def __init__(self, memory_controller: MemoryController) -> None:
        super().__init__(memory_controller.document)
        self.memory_controller = memory_controller

    def weights_work(self) -> Callable[[Job], tuple[Weighted, tuple[str, ...]]]:
        """Return work that gives the memory and its names, learning it only if it must."""
        ready = self.memory_controller.ready_for(self.pad)
        learn = memory_of(self.pad)

        def work(job: Job) -> tuple[Weighted, tuple[str, ...]]:
            stored = ready or learn(job.progress)
            return stored.memory, stored.names

        return work
