"""When a recall plays by itself."""

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QAction

from hebbpad.app.model.playback.pace import QUICK_SECONDS, Pace
from hebbpad.app.state.document import Document
from hebbpad.app.widgets.base.drag import Drag
from hebbpad.app.widgets.cards.playback_bar import PlaybackBar

_POLL_MS = 16


class Autoplay(QObject):
    """Each new recall plays once. During a drag it follows at once, and plays at the release.

    Nothing plays unless the action `motion` is checked.
    """

    def __init__(self, document: Document, playback_bar: PlaybackBar, motion: QAction) -> None:
        super().__init__(playback_bar)
        self._document = document
        self._playback_bar = playback_bar
        self._motion = motion
        self._pace: Pace | None = None
        self._drag = Drag()
        self._wait = 0.0
        self._in_full = False
        self._release = QTimer(self, interval=_POLL_MS)
        self._release.timeout.connect(self._play_if_released)
        motion.toggled.connect(playback_bar.finish)

    @property
    def is_on(self) -> bool:
        """Whether anything may move: motion is on, and the recall can be seen."""
        playback_bar = self._playback_bar
        return self._motion.isChecked() and playback_bar.isEnabled() and playback_bar.isVisible()

    def wait_for_next(self, seconds: float) -> None:
        """Hold the next recall at its cue for so long, while something else is shown."""
        self._wait = seconds

    def play_next_in_full(self) -> None:
        """Play the next recall slowly, as the Play button does."""
        self._in_full = True

    def take(self, pace: Pace | None) -> None:
        """Play at this pace what the bar has just been set to, or with None forget the last."""
        self._pace = pace
        self._release.stop()
        gesture = self._document.gesture
        if isinstance(gesture, Drag) and gesture.is_under_way:
            self._drag = gesture
            self._release.start()
        elif pace:
            self._play(pace)

    def play_again(self) -> None:
        """Play the present recall once more, if there is one."""
        if self._pace:
            self._play(self._pace)
            self._playback_bar.moved.emit(self._playback_bar.position)

    def play_slowly(self, playback_bar: PlaybackBar) -> None:
        """Play what this bar holds once, at the pace of its Play button."""
        if self.is_on:
            self._playback_bar.finish()
            playback_bar.pass_through()
            playback_bar.moved.emit(playback_bar.position)

    def _play(self, pace: Pace) -> None:
        wait = self._wait
        in_full = self._in_full
        self._wait = 0
        self._in_full = False
        if not self.is_on or self._playback_bar.loops:
            return
        self._playback_bar.pass_through(pace.lasting(QUICK_SECONDS, wait))
        if in_full:
            self._playback_bar.toggle()

    def _play_if_released(self) -> None:
        if self._drag.has_ended:
            self._release.stop()
            self.play_again()
