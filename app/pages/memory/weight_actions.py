"""The commands that replace or change the weights."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QActionGroup, QGuiApplication
from PySide6.QtWidgets import QMenu, QWidget

from hebbpad.app.model import weight_edits
from hebbpad.app.state.choosers import ask_open_paths
from hebbpad.app.state.document import Document
from hebbpad.app.state.modal import attempt
from hebbpad.app.widgets.controls import dialogs
from hebbpad.app.widgets.controls.commands import command
from hebbpad.app.widgets.controls.dialogs import Button
from hebbpad.core.base.grids import Position, cell_words
from hebbpad.core.memory.numbering import Order, from_row_order, stable_only_by_row
from hebbpad.core.memory.own_weights import Entry, OwnWeights, Symmetrise
from hebbpad.core.pad.fields import Pad
from hebbpad.core.pad.patterns import stored_set, switched_on

if TYPE_CHECKING:
    from hebbpad.core.files.read.weights import FileWeights

_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".npy", ".npz", ".mat", ".tex")
_ORDER_TITLES = {
    None: "&Ask If in Doubt",
    Order.COLUMN: "&Column by Column",
    Order.ROW: "&Row by Row",
}
_IMPORTING = "Importing weights"


class WeightActions(QObject):
    """The commands in the Weights card's `menu`, some of which it also shows as buttons."""

    def __init__(self, document: Document, window: QWidget) -> None:
        super().__init__(window)
        self._document = document
        self._window = window
        self._order: Order | None = None  # how imported weights number the cells, if the user says
        self.menu = QMenu("&Weights", window)
        self.load = command(self.menu, "&Import Weights…", self._import)
        self.paste = command(self.menu, "&Paste Weights", self._paste)
        self._add_order_menu()
        self.random = command(
            self.menu,
            "&Random Weights",
            partial(document.edit, "Random Weights", weight_edits.randomise),
        )
        self.symmetrise = command(
            self.menu,
            "&Symmetrise Weights",
            partial(document.edit, "Symmetrise", weight_edits.change_weights, Symmetrise()),
            tip="Give each link the mean of its two directions",
        )
        self.back = command(
            self.menu,
            "&Back to the Rule",
            partial(document.edit, "Back to the Rule", weight_edits.back_to_rule),
        )

    def edit_entry(self, entry: Position, value: float) -> None:
        """Ask for a new value of the weight at this row and column, which is `value` now."""
        receiver, sender = (cell_words(index, self._document.pad.shape) for index in entry)
        typed = dialogs.ask_number(
            self._window, "Edit Weight", f"The link from {sender} to {receiver}", value
        )
        if typed is not None and typed != value:
            self._document.edit("Edit Weight", weight_edits.change_weights, Entry(*entry, typed))

    def _add_order_menu(self) -> None:
        menu = QMenu("Cell Or&der for Import", self.menu)
        self.menu.addMenu(menu)
        group = QActionGroup(menu)
        for order, title in _ORDER_TITLES.items():
            tip = "How imported and pasted weights number a grid's cells"
            action = command(menu, title, partial(self._choose_order, order), tip=tip)
            action.setCheckable(True)
            action.setChecked(order is None)
            group.addAction(action)

    def _choose_order(self, order: Order | None) -> None:
        self._order = order

    def _import(self) -> None:
        from hebbpad.core.files.read.weights import import_weights

        for path in ask_open_paths(self._window, "Import Weights", "Matrices", _SUFFIXES):
            self._use(partial(import_weights, path))

    def _paste(self) -> None:
        from hebbpad.core.files.read.weights import import_pasted_weights

        self._use(partial(import_pasted_weights, QGuiApplication.clipboard().text()))

    def _use(self, read: Callable[[], "FileWeights"]) -> None:
        """Read weights, ask whatever is in doubt, and put them in the place of the rule's."""
        pad = self._document.pad
        read_done = attempt(self._window, _IMPORTING, lambda _: _with_likely_order(read(), pad))
        if read_done is None:
            return
        file, seems_by_row = read_done.value
        order = file.order or self._order
        if order is None:
            order = self._ask_order() if seems_by_row else Order.COLUMN
        if order is None:
            return
        done = attempt(self._window, _IMPORTING, lambda _: _renumbered(file, order, pad))
        if done is None:
            return
        own = done.value
        if own.size == pad.size or not pad.patterns or self._may_change_grid(own.size):
            self._document.edit("Import Weights", weight_edits.use_weights, own)

    def _ask_order(self) -> Order | None:
        question = (
            "These weights seem to number the cells row by row: more of the stored patterns are "
            "stable that way. Hebbpad numbers them column by column. How should they be read?"
        )
        orders = {"Row by Row": Order.ROW, "Column by Column": Order.COLUMN}
        return orders.get(dialogs.choose(self._window, question, "Row by Row", "Column by Column"))

    def _may_change_grid(self, size: int) -> bool:
        question = (
            f"These weights link {size:,} cells, but the grid has {self._document.pad.size:,}. "
            "Remove the stored patterns, and change to a grid that fits? Undo brings them back."
        )
        return dialogs.ask(self._window, question, Button.Yes | Button.No, Button.No) == Button.Yes


def _with_likely_order(file: "FileWeights", pad: Pad) -> tuple["FileWeights", bool]:
    """The weights, and whether the stored patterns suggest that they count cells row by row."""
    if file.order or not switched_on(pad.patterns):
        return file, False
    grids = stored_set(pad).grids
    return file, stable_only_by_row(file.weights, file.bias, grids, pad.memory.ties)


def _renumbered(file: "FileWeights", order: Order, pad: Pad) -> OwnWeights:
    """The weights in Hebbpad's numbering, on the grid that the pad will have with them."""
    if order is Order.COLUMN:
        return OwnWeights.given(file.weights, file.bias)
    size = len(file.weights)
    shape = pad.shape if size == pad.size else weight_edits.grid_for(size)
    return OwnWeights.given(*from_row_order(file.weights, file.bias, shape))
