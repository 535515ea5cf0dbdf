"""The drop-down list of speeds, which says the real speed of a run that has another."""

from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.text import as_hint
from hebbpad.app.widgets.controls.fields import Choice
from hebbpad.core.base.numbers import counted

_SPEEDS = 10, 100, 1000, 10_000, 100_000
_USUAL_SPEED = 1000
# A speed within this share of the chosen one is that speed, measured on a busy computer.
_SLACK = 0.15


def _title(speed: float) -> str:
    rounded = round(float(f"{speed:.2g}"))
    return f"{counted(rounded, 'step')}/s"


@guarded
class SpeedBox(Choice):
    """Its value is the speed that the user chose, whatever its text says."""

    def __init__(self) -> None:
        options = {str(speed): _title(speed) for speed in _SPEEDS}
        super().__init__(
            "Speed", options, "While a run plays, this shows the speed that it reaches"
        )
        self.show_value(_USUAL_SPEED)
        self.setMinimumContentsLength(12)
        self.currentIndexChanged.connect(self.show_chosen)
        as_hint(self)

    @property
    def chosen(self) -> int:
        """The chosen steps in a second."""
        return int(self.currentData())

    def show_real(self, speed: float | None) -> None:
        """Say that the run makes `speed` steps in a second, or with None as many as it can."""
        if self.view().isVisible():
            return
        if speed is not None and abs(speed - self.chosen) <= _SLACK * self.chosen:
            speed = self.chosen
        self.setItemText(self.currentIndex(), "full speed" if speed is None else _title(speed))

    def show_chosen(self) -> None:
        """Say the chosen speed again."""
        for index, speed in enumerate(_SPEEDS):
            self.setItemText(index, _title(speed))

    def showPopup(self) -> None:
        self.show_chosen()
        super().showPopup()
