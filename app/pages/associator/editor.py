"""The card on which the pairs are typed, named and sized."""

from functools import partial

from PySide6.QtWidgets import QToolButton, QWidget

from hebbpad.app.model.associator import painting, pairs
from hebbpad.app.model.edits import changed
from hebbpad.app.pages.associator.tables import EntryTable
from hebbpad.app.state.bindings import Bindings
from hebbpad.app.widgets.base.layout import GAP, STRETCH, column, holding, row
from hebbpad.app.widgets.base.text import label
from hebbpad.app.widgets.cards.card import Card
from hebbpad.app.widgets.controls.fields import Choice, Count, Text
from hebbpad.core.base.grids import MAX_NAME, MAX_PATTERNS, MAX_SIDE
from hebbpad.core.pad.associator import MAX_LENGTH, Layer, table_size
from hebbpad.core.pad.fields import Pad

_LONGEST_NAMES = 2000


class EditorCard(Card):
    """Typed sides are tables here. Painted ones are painted in the network, and sized here."""

    def __init__(self, bindings: Bindings, done: QToolButton) -> None:
        self.name = Text("Name of the pair", MAX_NAME)
        self.name.setPlaceholderText("Name of the pair")
        bindings.bind(self.name, "Rename Pair", _chosen_name, pairs.rename_pair)
        count = _size_field(bindings, "Number of pairs", 0, MAX_PATTERNS)
        super().__init__("Edit", (self.name, 1), label("Pairs"), count, done)
        self.inputs = EntryTable(bindings, "inputs")
        self.targets = EntryTable(bindings, "targets")
        for first, second in ((self.inputs, self.targets), (self.targets, self.inputs)):
            first.verticalScrollBar().valueChanged.connect(second.verticalScrollBar().setValue)
        inputs = _side(bindings, Layer.INPUTS, self.inputs)
        targets = _side(bindings, Layer.TARGETS, self.targets)
        self.add((row((inputs, 1), (targets, 1), gap=GAP), 1))


def _side(bindings: Bindings, layer: Layer, table: EntryTable) -> QWidget:
    noun = layer.noun.capitalize()
    kind = Choice(f"{noun} kind", {False: f"{noun} numbers", True: f"{noun} grid"})
    is_painted = partial(_is_painted, layer)
    bindings.bind(kind, f"{noun} Kind", is_painted, partial(_set_painted, layer))
    length = _size_field(bindings, f"{noun} length", 1 + layer.place, MAX_LENGTH)
    rows, cols = (
        bindings.bind(
            Count(f"{noun} {name}", 1, MAX_SIDE),
            "Grid Size",
            partial(_grid_side, layer, axis),
            partial(_resize_grid, layer, axis),
        )
        for axis, name in enumerate(("rows", "columns"))
    )
    shape = holding(row(rows, label("×"), cols))
    names = Text(f"{noun} names", _LONGEST_NAMES, "A name for each column, with commas between")
    names.setPlaceholderText("Names, with commas")
    bindings.bind(names, "Names", partial(_names, layer), partial(_set_names, layer))

    def arrange(painted: bool) -> None:
        shape.setVisible(painted)
        for part in (length, table, names):
            part.setVisible(not painted)

    bindings.watch(is_painted, arrange)
    layout = column(row((kind, 1), length, shape), (table, 100), names, STRETCH)
    return holding(layout)


def _size_field(bindings: Bindings, name: str, place: int, most: int) -> Count:
    """Return a field for one of the three sizes, by its `place` in `table_size`."""

    def resize(pad: Pad, value: int) -> Pad:
        sizes = list(table_size(pad.associator))
        sizes[place] = value
        return pairs.resize_table(pad, *sizes)

    field = Count(name, 1, most)
    return bindings.bind(field, name, lambda pad: table_size(pad.associator)[place], resize)


def _chosen_name(pad: Pad) -> str:
    names = pad.associator.labels.pairs
    return names[pad.associator.pair] if pad.associator.pair < len(names) else ""


def _is_painted(layer: Layer, pad: Pad) -> bool:
    return bool(pad.associator.grids(layer))


def _set_painted(layer: Layer, pad: Pad, is_painted: bool) -> Pad:
    return painting.set_painted(pad, layer, is_painted)


def _grid_side(layer: Layer, axis: int, pad: Pad) -> int:
    grids = pad.associator.grids(layer)
    return grids.shape[axis] if grids else 1


def _resize_grid(layer: Layer, axis: int, pad: Pad, side: int) -> Pad:
    other = _grid_side(layer, 1 - axis, pad)
    return painting.resize_grids(pad, layer, (other, side) if axis else (side, other))


def _names(layer: Layer, pad: Pad) -> str:
    return ",".join(getattr(pad.associator.labels, layer))


def _set_names(layer: Layer, pad: Pad, text: str) -> Pad:
    return changed(pad, f"associator.labels.{layer}", tuple(text.split(",")) if text else ())
