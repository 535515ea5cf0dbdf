"""The Weights card of the Associator page: W as its equation."""

from PySide6.QtGui import QAction

from hebbpad.app.model.associator.equations import recall_equation, storing_equation
from hebbpad.app.model.associator.flow import PASS_STEPS, Flow, Moment
from hebbpad.app.model.associator.network import entry_name
from hebbpad.app.model.memory.equations import Symbol
from hebbpad.app.pages.shared_commands import SharedCommands
from hebbpad.app.widgets.base.layout import STRETCH, column
from hebbpad.app.widgets.base.text import Caption
from hebbpad.app.widgets.cards.card import Card
from hebbpad.app.widgets.cards.spoiler import Spoiler, SpoilerBox
from hebbpad.app.widgets.controls.buttons import button
from hebbpad.app.widgets.controls.equation_line import EquationLine
from hebbpad.app.widgets.grids.pair_map import PairMap
from hebbpad.core.base.grids import Position
from hebbpad.core.base.numbers import number_text
from hebbpad.core.memory.associator import Associator
from hebbpad.core.pad.associator import AssociatorSettings, Layer

_LEGEND = "W has a row for each output, and a column for each input."


class WeightsCard(Card):
    """Shows the associator's W, with the probe above it and the output beside it."""

    def __init__(self, commands: SharedCommands) -> None:
        super().__init__("Weights", STRETCH, button(commands.export_weights, "Export…"))
        self._associator: Associator | None = None
        self._settings = AssociatorSettings()
        self.storing = EquationLine("Store")
        self.recalling = EquationLine("Recall")
        for line in (self.storing, self.recalling):
            line.pointed.connect(self._read_symbol)
        self.map = PairMap("Weight matrix")
        self.map.names_at = self._names_at
        self.map.hovered.connect(self._read)
        self.reading = Caption(letters=60)
        self._matrix = SpoilerBox(column(self.map, self.reading, STRETCH), Spoiler.WEIGHTS)
        self.add(column(self.storing, self.recalling, gap=0), (self._matrix, 1))
        zooms: list[QAction] = list(commands.zooms.values())
        self.offer([commands.copy_weights], zooms)

    def show_weights(self, associator: Associator, settings: AssociatorSettings) -> None:
        """Show the W of an associator that has these settings."""
        self._settings = settings
        self.storing.show_symbols(storing_equation(associator))
        self.recalling.show_symbols(recall_equation(associator, settings))
        names: tuple[str, ...] = ()
        if not settings.input_grids and settings.labels.inputs:
            places = range(settings.length(Layer.INPUTS))
            names = tuple(entry_name(settings, Layer.INPUTS, place) for place in places)
        if associator is not self._associator or names != self.map.column_names:
            self._associator = associator
            self.map.column_names = names
            self.map.grids = associator.input_side.grid, associator.target_side.grid
            self.map.stop_joining()
            self.map.show_equation(None, None, has_bias=False)
            self.map.show_weights(associator.matrix)
            self.map.show()
            self.map.update()
        self._read(self.map.canvas.entry)

    def show_nothing(self) -> None:
        """Show no weights, since the pairs give none."""
        self._associator = None
        self.map.hide()
        self.reading.setText("These pairs give no weights.")

    def show_moment(self, flow: Flow | None, moment: Moment | None) -> None:
        """Show the sum round W. On the way back, that is the last sum that went forward."""
        if flow and moment and not moment.forward:
            moment = flow.at(moment.number * PASS_STEPS) if moment.number else None
        has_bias = self._settings.bias
        self.map.show_equation(moment.equation if moment else None, None, has_bias)

    def show_joining(self, pair: int, name: str) -> bool:
        """Show one pair's outer product joining the others. Return whether W is such a sum."""
        associator = self._associator
        before = associator and associator.matrix_without(pair)
        if not associator or not before or not self.map.isVisible():
            return False
        x, t = associator.inputs[pair], associator.targets[pair]
        if associator.input_side.grid:
            x = associator.given_inputs[pair].astype("int16")
        if associator.target_side.grid:
            t = t.astype("int16")
        self.map.join(before, x, name, target=t)
        return True

    def _read_symbol(self, symbol: Symbol | None) -> None:
        if symbol:
            self.reading.setText(f"{symbol.text}: {symbol.meaning}.", "accent")
        else:
            self._read(self.map.canvas.entry)

    def _names_at(self, entry: Position) -> tuple[str, str]:
        output = entry_name(self._settings, Layer.TARGETS, entry[0])
        sender = entry_name(self._settings, Layer.INPUTS, entry[1])
        return output, sender

    def _read(self, entry: Position | None) -> None:
        if entry is None or self._associator is None:
            self.reading.setText(_LEGEND)
            return
        output, sender = self._names_at(entry)
        weight = number_text(self._associator.matrix.entry(*entry), 5, signed=True)
        self.reading.setText(f"From {sender} to {output}: {weight}.", "text")
