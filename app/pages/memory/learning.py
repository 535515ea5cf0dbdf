"""The Learning tab: the presentations, replayed."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from hebbpad.app.model.memory.bar import Bar
from hebbpad.app.model.memory.charts import error_chart
from hebbpad.app.model.memory.stored_memory import StoredMemory
from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.layout import Lazy, column, holding, row
from hebbpad.app.widgets.base.text import Caption, label
from hebbpad.app.widgets.cards.playback_bar import PlaybackBar
from hebbpad.app.widgets.cards.spoiler import Spoiler, SpoilerBox
from hebbpad.app.widgets.charts.bars import BarChart
from hebbpad.app.widgets.charts.curve_plot import CurvePlot
from hebbpad.app.widgets.grids.pattern_grid import GridHolder, PatternGrid
from hebbpad.core.display.text.sentences import quoted
from hebbpad.core.display.views.picture import Picture
from hebbpad.core.memory.diagnosis import outer_product


@guarded
class LearningTab(QWidget):
    """Emits `moved(presentations)` as the user scrubs through the learning."""

    moved = Signal(object)

    def __init__(self) -> None:
        self._when = Caption(align=Qt.AlignmentFlag.AlignRight)
        super().__init__()
        self._latest: tuple[StoredMemory, int | None] | None = None
        self.playback_bar = PlaybackBar("the presentations")
        self.playback_bar.moved.connect(self.moved)
        self._pattern = PatternGrid("Presented pattern")
        self._product = PatternGrid("Its outer product")
        self._outer = holding(
            row(
                (GridHolder(self._pattern, 40), 2),
                label("Its products, cell by cell:", wrap=True),
                (GridHolder(self._product, 40), 3),
            )
        )
        self.strengths = Lazy(lambda: BarChart("Strength of each pattern in W"))
        self.errors = Lazy(lambda: CurvePlot("Error in each epoch"))
        self._views = QStackedWidget()
        for view in (self._outer, self.strengths, self.errors):
            self._views.addWidget(view)
        self._what = Caption()
        self.setLayout(
            column(
                row((self.playback_bar, 1), (self._when, 1)),
                self._what,
                (SpoilerBox(self._views, Spoiler.WEIGHTS), 1),
            )
        )

    def show_stored(self, stored: StoredMemory, presented: int | None) -> None:
        """Show the latest of so many presentations, or with None the last of all."""
        self._latest = stored, presented
        if self.isVisible():
            self._show(stored, presented)

    def showEvent(self, event: QShowEvent) -> None:
        if self._latest:
            self._show(*self._latest)

    def _show(self, stored: StoredMemory, presented: int | None) -> None:
        memory = stored.memory
        learned = memory.learned
        count = presented or memory.presentations
        self._when.setText(f"presentation {count:,} of {memory.presentations:,}")
        if memory.divergence:
            self._when.setText("it has diverged")
        self._views.setEnabled(bool(count))
        latest = (count - 1) % len(memory) if count else None
        if latest is None:
            self._what.setText("Nothing has been presented")
            self.strengths.content.show_bars([])
            self._views.setCurrentWidget(self.strengths)
        elif learned and learned.errors:
            self._what.setText("Mean squared error in each epoch")
            self.errors.content.show_chart(error_chart(learned))
            self._views.setCurrentWidget(self.errors)
        elif memory.strengths is not None and "decay" in memory.parameters:
            self._what.setText("What is left of each pattern in the weights")
            left = dict(enumerate(memory.strengths.tolist()))
            self.strengths.content.show_bars(
                [
                    Bar(name, left.get(i, 0), "main" if i == latest else "plain")
                    for i, name in enumerate(stored.names)
                ]
            )
            self._views.setCurrentWidget(self.strengths)
        else:
            joined = "is added to the weights" if memory.strengths is not None else "is presented"
            self._what.setText(f"{quoted(stored.names[latest])} {joined}")
            grid = stored.patterns.grids[latest]
            self._pattern.show_picture(Picture(grid))
            target = (
                stored.patterns.grids[(latest + 1) % len(memory)] if memory.spec.sequence else grid
            )
            self._product.show_picture(Picture(outer_product(target, grid), heat=True))
            self._views.setCurrentWidget(self._outer)
