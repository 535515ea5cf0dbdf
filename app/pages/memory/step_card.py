"""What the cards Draw, Corrupt and Recall have in common."""

from PySide6.QtCore import QSize

from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.layout import GAP
from hebbpad.app.widgets.base.theme import em
from hebbpad.app.widgets.cards.card import Card
from hebbpad.app.widgets.grids.pattern_grid import GridHolder, PatternGrid


@guarded
class StepCard(Card):
    """A grid above a line of words and rows of controls. All three are equally wide."""

    def __init__(self, title: str, grid: PatternGrid) -> None:
        super().__init__(title)
        self.grid = grid
        self.holder = GridHolder(grid)

    def sizeHint(self) -> QSize:
        return QSize(self.minimumSizeHint().width(), super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(em(self, 5.3) + 52 + 2 * GAP, super().minimumSizeHint().height())
