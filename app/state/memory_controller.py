"""The one owner of the memory that the pad describes."""

from PySide6.QtCore import QObject, Signal

from hebbpad.app.model.derivation import Derivation
from hebbpad.app.model.memory.stored_memory import StoredMemory, altered_of, learned_of, memory_of
from hebbpad.app.state.derived import Derived
from hebbpad.app.state.document import Document
from hebbpad.app.state.jobs import Worker
from hebbpad.core.pad.fields import Pad

_SMALL_VALUES = 100_000


class MemoryController(QObject):
    """Learns the pad's memory in the background, once for all the pages and lessons.

    It learns only when it is asked to `follow`, so no page waits for a memory that it does not
    show. Emits `changed()` when `stored` comes or goes, and `progressed(share or None)`.
    """

    changed = Signal()
    progressed = Signal(object)

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.document = document
        self._workers = (Worker(self), Worker(self))
        for worker in self._workers:
            worker.progressed.connect(self.progressed)
        # Editing or pruning the weights alters what was learned, and need not wait for the rule.
        self._learned = Derived(self._workers[0], self._alter, is_small)
        self._altered = Derived(self._workers[1], self.changed.emit, is_small)
        self._is_altered = False
        self._followed: Derivation[StoredMemory] | None = None
        document.changed.connect(self._keep_up)

    @property
    def stored(self) -> StoredMemory | None:
        """The memory of the pad that was followed last, or None while it is being learned."""
        return self._altered.value if self._is_altered else self._learned.value

    @property
    def problem(self) -> str:
        """Why there is no memory, if it cannot be learned."""
        return self._learned.problem or self._altered.problem

    def follow(self) -> None:
        """Learn the memory of the pad as it is now, unless that is done or under way."""
        pad = self.document.pad
        if memory_of(pad) == self._followed:
            return
        self._followed = memory_of(pad)
        learned = self._learned.value
        self._learned.ask(learned_of(pad))
        if learned and self._learned.value is learned:
            self._alter()

    def ready_for(self, pad: Pad) -> StoredMemory | None:
        """Give the memory of `pad` if that is the one at hand, so that it is not learned again."""
        return self.stored if memory_of(pad) == self._followed else None

    def _keep_up(self) -> None:
        """Work for a pad that has moved on would only slow the rest down."""
        if any(worker.busy for worker in self._workers):
            self.follow()

    def _alter(self) -> None:
        learned = self._learned.value
        altered = altered_of(self.document.pad, learned) if learned else None
        self._is_altered = altered is not None
        self._altered.ask(altered)
        if altered is None:
            self.changed.emit()


def is_small(stored: StoredMemory) -> bool:
    """Whether a memory is quick to work with, and takes little room to keep."""
    memory = stored.memory
    return memory.size * max(memory.size, len(memory)) <= _SMALL_VALUES
