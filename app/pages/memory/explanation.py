"""The card under the three grids: the outcome in words, and the reasons for it."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSizePolicy, QStackedWidget

from hebbpad.app.model.playback.equation import Equation
from hebbpad.app.model.playback.progress_words import progress_words
from hebbpad.app.model.playback.replay import Moment, Replay
from hebbpad.app.pages.memory.cell_tab import CellTab
from hebbpad.app.pages.memory.explanation_tabs import NetworkTab, OverlapTab, TimeCourseTab
from hebbpad.app.pages.memory.learning import LearningTab
from hebbpad.app.widgets.base.layout import Lazy, column, row, tabs
from hebbpad.app.widgets.base.text import Caption, label
from hebbpad.app.widgets.cards.card import Card
from hebbpad.app.widgets.cards.spoiler import SpoilerBox
from hebbpad.core.display.text.energy import energy_reading, energy_words

_INVITATION = (
    "Storing a pattern strengthens the links between its cells that agree. Then damage it, and "
    "watch those links bring it back.\n\nOr choose one of the Examples."
)


class ExplanationCard(Card):
    """Only the tab that is shown is worked out. Emits `picked(cell)` for a click on a neuron."""

    picked = Signal(object)

    def __init__(self) -> None:
        self.headline = Caption(role="headline")
        self.energy = Caption(align=Qt.AlignmentFlag.AlignRight, as_wide_as="Energy −8.888e+88")
        verdict = SpoilerBox(row((self.headline, 1), self.energy), words="")
        verdict.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        super().__init__("Outcome", (verdict, 1), titled=False)
        self.detail = Caption(2, role="", letters=205)
        self.cell = CellTab()
        self.network = Lazy(self._new_network_tab)
        self.course = Lazy(TimeCourseTab)
        self.overlaps = Lazy(OverlapTab)
        self.learning = LearningTab()
        pages = {
            "Why this cell?": self.cell,
            "Network": self.network,
            "Over time": self.course,
            "Overlaps": self.overlaps,
            "Learning": self.learning,
        }
        self.tabs = tabs("Explanations", pages)
        self._invitation = label(_INVITATION, "muted", wrap=True)
        self._invitation.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._views = QStackedWidget()
        self._views.addWidget(self.tabs)
        self._views.addWidget(self._invitation)
        reasons = column(self.detail, (self._views, 1), gap=0)
        self.add((SpoilerBox(reasons, words="Covered for now"), 1))

    @property
    def shows_a_cell(self) -> bool:
        """Whether the tab that is open explains one cell."""
        return self.tabs.currentWidget() in (self.network, self.cell)

    def show_waiting(self, problem: str = "") -> None:
        """Say that the recall is being worked out, or else why there is none."""
        self._say("No recall" if problem else "Working…", "", problem)
        self.energy.setText("")
        self.tabs.currentWidget().setEnabled(self.tabs.currentWidget() is self.learning)

    def invite(self, replay: Replay) -> None:
        """Ask for a first pattern, where nothing is stored."""
        self._say(replay.verdict.headline, "accent", replay.verdict.detail)
        self.energy.setText("")
        self._views.setCurrentWidget(self._invitation)

    def show_verdict(self, replay: Replay) -> None:
        """Say how the recall went."""
        verdict = replay.verdict
        if verdict.success:
            self._say(f"✓ {verdict.headline}", "good", verdict.detail)
        else:
            self._say(f"✗ {verdict.headline}", "bad", verdict.detail)

    def show_progress(self, replay: Replay, equation: Equation, time: int | None) -> None:
        """Say what the recall is doing at `time`, or with None while it hurries past."""
        headline, detail = progress_words(
            replay.trace, equation, time, replay.stored.patterns.shape
        )
        self._say(headline, "muted", detail)

    def show_energy(self, replay: Replay, moment: Moment) -> None:
        """Give the energy of the state at this moment."""
        self.energy.setText(energy_reading(replay.stored.memory, moment.energy))
        self.energy.setToolTip(energy_words(replay.stored.memory, moment.energy))

    def explain(self, replay: Replay, moment: Moment, cell: int, summed: int | None) -> None:
        """Fill the open tab for this moment. `summed` is how far a sum across W has come."""
        self._views.setCurrentWidget(self.tabs)
        tab = self.tabs.currentWidget()
        tab.setEnabled(True)
        if tab is self.cell:
            self.cell.show_moment(replay, moment, cell)
            self.cell.show_summed(summed)
        elif isinstance(tab, Lazy):
            tab.content.show_moment(replay, moment, cell)

    def _new_network_tab(self) -> NetworkTab:
        tab = NetworkTab()
        tab.picked.connect(self.picked)
        return tab

    def _say(self, headline: str, color: str, detail: str) -> None:
        self.headline.setText(headline, color)
        self.detail.setText(detail)
