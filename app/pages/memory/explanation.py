"""The card under the three grids: the outcome in words, and the reasons for it."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSizePolicy

from hebbpad.app.model.playback.equation import Equation
from hebbpad.app.model.playback.progress_words import progress_words
from hebbpad.app.model.playback.replay import Moment, Replay
from hebbpad.app.pages.memory.cell_tab import CellTab
from hebbpad.app.pages.memory.explanation_tabs import NetworkTab, OverlapTab, TimeCourseTab
from hebbpad.app.pages.memory.learning import LearningTab
from hebbpad.app.widgets.base.accessibility import announce
from hebbpad.app.widgets.base.layout import STRETCH, Lazy, column, holding, row, tabs
from hebbpad.app.widgets.base.text import Caption, label
from hebbpad.app.widgets.cards.card import Card, Extras
from hebbpad.app.widgets.cards.question import LiveAnswer
from hebbpad.app.widgets.cards.spoiler import SpoilerBox
from hebbpad.app.widgets.controls.buttons import button
from hebbpad.core.display.text.energy import energy_reading, energy_words

_INVITATION = "Draw a pattern and press Store, or choose one of the Examples."
_FILLING = 1000


class ExplanationCard(Card):
    """Only the tab that is shown is worked out, and none until the explanation is opened.

    Emits `picked(cell)` for a click on a neuron.
    """

    picked = Signal(object)

    def __init__(self) -> None:
        self.headline = LiveAnswer(letters=66, align=Qt.AlignmentFlag.AlignHCenter)
        self._verdict = SpoilerBox(self.headline, words="The outcome is hidden for now")
        self._verdict.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        super().__init__("Outcome", titled=False)
        self.fold = Extras("Explanation", "explanation", self)
        self.energy = Caption(align=Qt.AlignmentFlag.AlignRight, as_wide_as="Energy −8.88e+88")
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
        self._opener = self.fold.fold_button("Click a cell of the recall to see why")
        self._opener.setAccessibleName("Show the explanation")
        closer = button(self.fold, "Hide", name="Hide the explanation")
        corner = column(row(STRETCH, closer), self.energy, STRETCH, gap=0)
        reasons = column(row((self.detail, 1), corner), (self.tabs, 1), gap=0)
        self._invitation = label(_INVITATION, "muted", wrap=True)
        self._invitation.hide()
        self._invitation.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self._body = holding(
            column(row(STRETCH, self._opener, STRETCH), self.fold.showing(SpoilerBox(reasons)))
        )
        self.add(STRETCH, self._verdict, self._invitation, self._body, STRETCH)
        self._follow_fold()
        self.fold.toggled.connect(self._follow_fold)
        self._verdict.currentChanged.connect(self._follow_fold)

    @property
    def is_open(self) -> bool:
        """Whether the explanation is shown under the verdict."""
        return self.fold.isChecked()

    @property
    def shows_a_cell(self) -> bool:
        """Whether a tab is shown that explains one cell."""
        return self.is_open and self.tabs.currentWidget() in (self.network, self.cell)

    def open_on_a_cell(self) -> None:
        """Open the explanation, on a tab that explains one cell."""
        self.fold.setChecked(True)
        if not self.shows_a_cell:
            self.tabs.setCurrentWidget(self.cell)

    def announce_cell(self) -> None:
        """Have a screen reader say why the chosen cell has its value, unless that is hidden."""
        tab = self.cell if self.tabs.currentWidget() is self.cell else self.network.content
        if tab.words.isVisible():
            announce(tab.words, tab.words.text())

    def show_waiting(self, problem: str = "") -> None:
        """Say that the recall is being worked out, or else why there is none."""
        if problem:
            self.headline.show_answer(f"No recall: {problem}", "bad")
        else:
            self.headline.show_progress("Working…")
        self.detail.setText(problem)
        self.energy.setText("")
        self.tabs.currentWidget().setEnabled(self.tabs.currentWidget() is self.learning)

    def invite(self, replay: Replay) -> None:
        """Ask for a first pattern, where nothing is stored."""
        self.headline.show_answer(replay.verdict.sentence)
        self._show_invitation(True)

    def show_verdict(self, replay: Replay) -> None:
        """Say how the recall went."""
        verdict = replay.verdict
        if verdict.success:
            self.headline.show_answer(f"✓ {verdict.sentence}", "good")
        else:
            self.headline.show_answer(f"✗ {verdict.sentence}", "bad")
        self.detail.setText(verdict.detail)
        self._show_invitation(False)

    def show_progress(self, replay: Replay, equation: Equation, time: int | None) -> None:
        """Say what the recall is doing at `time`, or with None while it hurries past."""
        headline, detail = progress_words(
            replay.trace, equation, time, replay.stored.patterns.shape
        )
        self.headline.show_progress(headline)
        self.detail.setText(detail)
        self._show_invitation(False)

    def show_energy(self, replay: Replay, moment: Moment) -> None:
        """Give the energy of the state at this moment."""
        self.energy.setText(energy_reading(replay.stored.memory, moment.energy))
        self.energy.setToolTip(energy_words(replay.stored.memory, moment.energy))

    def explain(self, replay: Replay, moment: Moment, cell: int, summed: int | None) -> None:
        """Fill the open tab for this moment. `summed` is how far a sum across W has come."""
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

    def _follow_fold(self) -> None:
        """Closed, the verdict stands in the middle of the card. Open, the reasons fill it."""
        self._opener.setHidden(self.is_open or self._verdict.hides_content)
        self.set_stretch(self._body, _FILLING if self.is_open else 0)

    def _show_invitation(self, is_shown: bool) -> None:
        if is_shown == self._invitation.isHidden():
            self._invitation.setVisible(is_shown)
            self._body.setVisible(not is_shown)
