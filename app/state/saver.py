"""Saving in the background, a moment after each change."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal

from hebbpad.app.state.jobs import Worker

DELAY_MS = 300


class BackgroundSaver(QObject):
    """Runs a save on a thread of its own. Emits `finished(error)`, with None if it went through.

    `prepare` is called on the window's thread just before each save, and returns the save itself.
    """

    finished = Signal(object)

    def __init__(self, prepare: Callable[[], Callable[[], object]], parent: QObject) -> None:
        super().__init__(parent)
        self._prepare = prepare
        self._worker = Worker(self)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.save_now)

    @property
    def busy(self) -> bool:
        """Whether a save is under way."""
        return self._worker.busy

    def schedule(self, delay_ms: int = DELAY_MS) -> None:
        """Save after `delay_ms`, unless a save is due sooner."""
        # A change never puts a save off, or a long stroke would not be saved.
        if not 0 <= self._timer.remainingTime() <= delay_ms:
            self._timer.start(delay_ms)

    def save_now(self) -> None:
        """Start a save, and do not wait for it."""
        self._timer.stop()
        save = self._prepare()
        self._worker.run(
            lambda job: save(),
            lambda _: self.finished.emit(None),
            self.finished.emit,
            wait_a_moment=False,
        )

    def cancel(self) -> None:
        """Drop any save that has not begun, and the report of one that has."""
        self._timer.stop()
        self._worker.cancel()

    def close(self) -> None:
        """Wait for a save that is under way, and make no more."""
        self._timer.stop()
        self._worker.close(finish=True)
