"""The Probe card, on which the user types or damages what the network is given."""

from functools import partial

from PySide6.QtWidgets import QSizePolicy

from hebbpad.app.model.associator.probes import Given, give
from hebbpad.app.pages.associator.painted_side import PaintedSide
from hebbpad.app.pages.associator.tables import EntryTable
from hebbpad.app.state.bindings import Bindings
from hebbpad.app.widgets.base.layout import GAP, STRETCH, column, holding, row
from hebbpad.app.widgets.base.text import label
from hebbpad.app.widgets.cards.card import Card
from hebbpad.app.widgets.controls.buttons import button
from hebbpad.app.widgets.controls.fields import Switch
from hebbpad.core.pad.associator import Layer
from hebbpad.core.pad.fields import Pad

_GIVEN = {Given.INPUT: "Input", Given.TARGET: "Target", Given.HALVES: "Half of each"}


class ProbeCard(Card):
    """A typed side has a row of numbers, and a painted one the brushes and sliders of a cue."""

    def __init__(self, bindings: Bindings, sides: dict[Layer, PaintedSide]) -> None:
        self._hardlims = Switch(
            "Keep only the sign (hardlims)", "+1 where the net input is 0 or more, else −1"
        )
        bindings.bind(self._hardlims, "Hardlims", "associator.hardlims")
        offers = [
            button(partial(self._give, given), text, name=f"Give {text.lower()}")
            for given, text in _GIVEN.items()
        ]
        self._offers = holding(row(label("Give", "muted"), *offers))
        super().__init__("Probe", STRETCH, self._hardlims, self._offers)
        self._document = bindings.document
        self._tables = {layer: EntryTable(bindings, layer.probe_field) for layer in Layer}
        self._sliders = {
            layer: holding(column(*sides[layer].controls.rows, gap=0)) for layer in Layer
        }
        self._spare = holding(row())
        parts = []
        for layer in Layer:
            self._tables[layer].setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            parts += [(self._tables[layer], 1), (self._sliders[layer], 1)]
        self.add(row(*parts, (self._spare, 1), gap=3 * GAP))
        bindings.watch(_arrangement, lambda _: self._arrange())

    def _arrange(self) -> None:
        settings = self._document.pad.associator
        for layer in Layer:
            is_given = layer in settings.given_layers
            self._tables[layer].setVisible(is_given and not settings.grids(layer))
            self._sliders[layer].setVisible(is_given and bool(settings.grids(layer)))
        self._spare.setVisible(bool(settings.input_grids) and not settings.both_ways)
        self._hardlims.setVisible(not settings.both_ways)
        self._offers.setVisible(settings.both_ways)

    def _give(self, given: Given) -> None:
        self._document.set("Give", "associator", give(self._document.pad.associator, given))


def _arrangement(pad: Pad) -> tuple[bool, ...]:
    settings = pad.associator
    return settings.both_ways, bool(settings.input_grids), bool(settings.target_grids)
