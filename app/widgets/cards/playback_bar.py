"""Play, pause, step and scrub through the positions from a first to a last one."""

import time
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QSlider, QWidget

from hebbpad.app.model.playback.pace import Pace
from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.layout import row
from hebbpad.app.widgets.base.text import named
from hebbpad.app.widgets.base.theme import set_icon
from hebbpad.app.widgets.base.wheel import WheelNeedsFocus
from hebbpad.app.widgets.controls.buttons import button

_FRAME_MS = 16


@guarded
class PlaybackBar(QWidget):
    """The buttons and the slider that play `subject`, such as "the recall".

    Emits `moved(position)` when the user or the playback moves it.

    stride: the positions that one step moves by.
    is_passing: whether it plays by itself, and not because the user has asked.
    """

    moved = Signal(object)

    def __init__(self, subject: str) -> None:
        super().__init__()
        self.stride = 1
        self.is_passing = False
        self._endless = False
        self._pace = Pace.even(0, 0)
        self._playing_pace = self._pace
        self._began = 0.0
        self._timer = QTimer(self, interval=_FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._slider = QSlider(Qt.Orientation.Horizontal)
        named(self._slider, f"Position in {subject}", f"Scrub through {subject}")
        WheelNeedsFocus(self._slider)
        self._slider.valueChanged.connect(self.moved.emit)
        self._slider.sliderPressed.connect(self.pause)
        self._slider.actionTriggered.connect(self.pause)
        self._play = button(self.toggle, icon="play", name=f"Play or pause {subject}")
        back = button(partial(self.step, -1), icon="back", name=f"Step back in {subject}")
        forward = button(partial(self.step, 1), icon="forward", name=f"Step forward in {subject}")
        for each in (back, forward):
            each.setAutoRepeat(True)
        self.setLayout(row(back, self._play, forward, (self._slider, 1), gap=2))

    @property
    def position(self) -> int:
        return self._slider.value()

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    @property
    def loops(self) -> bool:
        """Whether it is playing, and will not stop by itself."""
        return self.playing and self._endless and not self.is_passing

    @property
    def last(self) -> int:
        return self._slider.maximum()

    def reset(
        self, last: int, first: int = 0, endless: bool = False, pace: Pace | None = None
    ) -> None:
        """Take the range from `first` to `last`, and stand at its end without emitting `moved`.

        An `endless` range plays in a loop, and if it is looping it plays on.
        """
        plays_on = endless and self.loops
        self._endless = endless
        self._pace = pace or Pace.even(first, last)
        self._playing_pace = self._pace
        with QSignalBlocker(self._slider):
            self._slider.setRange(min(first, last), last)
            self._slider.setPageStep(max(last // 10, 1))
            if not plays_on:
                self.pause()
                self._slider.setValue(last)

    def pass_through(self, pace: Pace | None = None) -> None:
        """Play once unasked, at this pace or else its own. The start emits no `moved`."""
        with QSignalBlocker(self._slider):
            self._slider.setValue(self._slider.minimum())
        self.pause()
        self.is_passing = True
        self._start(pace or self._pace, 0)

    def toggle(self) -> None:
        """Pause, or play: from the start if it stands at the end, or was only passing through."""
        if self.playing and not self.is_passing:
            self.pause()
            self.moved.emit(self.position)
            return
        from_start = self.is_passing or self.position == self.last
        self.is_passing = False
        self._start(self._pace, 0 if from_start else self._pace.time_of(self.position))
        set_icon(self._play, "pause")
        self._tick()

    def pause(self) -> None:
        """Stop playing, and stay at the present position."""
        if self.playing and not self.is_passing:
            set_icon(self._play, "play")
        self._timer.stop()
        self.is_passing = False

    def finish(self) -> None:
        """Go to the end at once, if it is only passing through."""
        if self.is_passing:
            self.pause()
            self._slider.setValue(self.last)

    def step(self, steps: int) -> None:
        """Pause, and move by so many strides. A step forwards from the end begins anew."""
        self.pause()
        if steps > 0 and self.position == self.last:
            self._slider.setValue(self._slider.minimum())
            return
        # From within a stride, the first step goes only to its end.
        done = self.position // self.stride if steps > 0 else -(-self.position // self.stride)
        self._slider.setValue((done + steps) * self.stride)

    def rewind(self) -> None:
        """Pause, and go to the start."""
        self.pause()
        self._slider.setValue(self._slider.minimum())

    def hideEvent(self, event: QHideEvent) -> None:
        self.finish()
        self.pause()

    def _start(self, pace: Pace, seconds_in: float) -> None:
        self._playing_pace = pace
        self._began = time.monotonic() - seconds_in
        self._timer.start()

    def _tick(self) -> None:
        """The position follows the clock, so a slow frame makes the whole no longer."""
        pace = self._playing_pace
        seconds = time.monotonic() - self._began
        if seconds < pace.seconds:
            self._slider.setValue(pace.position_at(seconds))
        elif self.loops:
            self._start(pace, 0)
        else:
            self.pause()
            with QSignalBlocker(self._slider):
                self._slider.setValue(self.last)
            self.moved.emit(self.last)
