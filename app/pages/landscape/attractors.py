"""The Attractors card: how many fixed points there are, and a list of them by energy."""

from PySide6.QtCore import QModelIndex, Qt, Signal, SignalInstance
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLayout

from hebbpad.app.widgets.base.layout import STRETCH, column, row
from hebbpad.app.widgets.base.text import Caption, label
from hebbpad.app.widgets.cards.card import Card
from hebbpad.app.widgets.cards.spoiler import SpoilerBox
from hebbpad.app.widgets.controls.buttons import button
from hebbpad.app.widgets.controls.commands import command
from hebbpad.app.widgets.grids.ranking import Entry, Ranking
from hebbpad.core.landscape.attractors import Attractor, Landscape
from hebbpad.core.memory.outcome import OutcomeKind

_MEANING = "A fixed point is a state that recall leaves as it is."
_HINT = "Click one to open it on the Memory page, or right-click to store it."
_KINDS = {
    "stored": "A stored pattern, and stable: recall leaves it as it is.",
    "inverse": "An inverse is a stored pattern with dark and white swapped.",
    "mixture": "In a mixture, each cell follows the majority of three patterns.",
    "spurious": "A spurious state is fixed, but no pattern, inverse or mixture of three.",
    "cycle": "In a cycle, recall goes round the same states for ever. This is one of them.",
}


class AttractorsCard(Card):
    """Emits `opened(grid)` and `kept(grid)` for a state to open or to store."""

    opened = Signal(object)
    kept = Signal(object)

    def __init__(self, export: QAction) -> None:
        super().__init__("Attractors", STRETCH, button(export, "Export…"))
        self.landscape: Landscape | None = None
        self.headline = Caption(role="headline")
        self.coverage = label(role="muted", wrap=True)
        self.sampling = label(role="muted", wrap=True)
        self.share_heading = Caption(align=Qt.AlignmentFlag.AlignRight)
        self.hint = Caption(2, role="")
        self.list = Ranking("Attractors")
        self.list.setAccessibleDescription(_HINT)
        self._open = command(
            self.menu,
            "&Open Attractor",
            lambda: self._send(self.opened),
            tip="Make the chosen attractor the cue on the Memory page",
        )
        self._store = command(
            self.menu,
            "&Store Attractor",
            lambda: self._send(self.kept),
            tip="Store the chosen attractor as a pattern. Right-click one to choose it",
        )
        self.offer([], [export])
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.list.addActions([self._open, self._store])
        self.list.clicked.connect(self._open_at)
        self.list.activated.connect(self._open_at)
        self.list.selectionModel().currentChanged.connect(self._enable)
        self.list.pointed.connect(self._explain)
        self.add((SpoilerBox(self._laid_out_list()), 1))
        self.show_waiting()
        self._explain(None)

    def clear(self) -> None:
        """Take the old list out of view until there is a new one."""
        self.list.show_entries([])
        self.coverage.clear()
        self.sampling.clear()
        self.show_waiting()

    def show_waiting(self, problem: str = "") -> None:
        """Say that a new list is on its way, or the `problem` for which there is none.

        The old list stays in view, greyed, so that the page does not flash at every edit.
        """
        self.landscape = None
        self.headline.setText(problem or "Counting…", "bad" if problem else "muted")
        self.list.setEnabled(False)
        self._enable()

    def show_landscape(self, landscape: Landscape, is_preview: bool = False) -> None:
        """Show the count and the list of this landscape, or as a preview what is found so far."""
        if landscape is self.landscape:
            return
        self.landscape = landscape
        self.headline.setText(f"{landscape.headline} so far…" if is_preview else landscape.headline)
        self.coverage.setText(f"{_MEANING} {landscape.coverage}")
        self.sampling.setText(landscape.sampling.replace(" %", "\N{NO-BREAK SPACE}%"))
        share = "Exact share" if landscape.exact_shares else "Share"
        self.share_heading.setText(f"{share} that ends there")
        attractors = landscape.attractors
        full_bar = max((attractor.high for attractor in attractors), default=1)
        self.list.show_entries([_entry(attractor, full_bar) for attractor in attractors])
        self.list.setEnabled(True)
        self._enable()

    def _laid_out_list(self) -> QLayout:
        left = Caption()
        left.setText("Lowest energy first")
        return column(
            self.headline,
            self.coverage,
            row((left, 1), (self.share_heading, 1)),
            (self.list, 1),
            self.sampling,
            row((self.hint, 1), button(self._store, "Store")),
        )

    def _explain(self, place: int | None) -> None:
        """Say what kind of attractor is at this `place` in the list, or how to use the list."""
        if self.landscape is None or place is None:
            self.hint.setText("", "", _HINT)
        else:
            self.hint.setText(_KINDS[self.landscape.attractors[place].kind])

    def _enable(self) -> None:
        for action in (self._open, self._store):
            action.setEnabled(bool(self.landscape) and self.list.currentIndex().isValid())

    def _open_at(self, index: QModelIndex) -> None:
        self.list.setCurrentIndex(index)
        self._open.trigger()

    def _send(self, signal: SignalInstance) -> None:
        if self.landscape:
            signal.emit(self.landscape.attractors[self.list.currentIndex().row()].state)


def _entry(attractor: Attractor, full_bar: float) -> Entry:
    """The attractor as a row of the list, in which the share `full_bar` fills the whole width."""
    bar = attractor.share / full_bar, attractor.low / full_bar, attractor.high / full_bar
    is_stored = attractor.outcome.kind == OutcomeKind.STORED
    return Entry(
        attractor.state,
        attractor.title,
        attractor.energy_text,
        attractor.share_text,
        bar,
        is_stored,
    )
