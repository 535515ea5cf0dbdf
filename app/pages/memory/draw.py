"""The Draw card, on which a pattern is painted and stored."""

from PySide6.QtCore import Qt

from hebbpad.app.model import edits
from hebbpad.app.model.art import grid_of
from hebbpad.app.pages.memory.actions import MemoryActions
from hebbpad.app.pages.memory.step_card import StepCard
from hebbpad.app.state.bindings import Bindings
from hebbpad.app.widgets.base.click_guard import ClickGuard
from hebbpad.app.widgets.base.text import Caption, as_hint
from hebbpad.app.widgets.cards.card import Extras, ToolRow
from hebbpad.app.widgets.controls.buttons import button
from hebbpad.app.widgets.controls.fields import Text
from hebbpad.app.widgets.grids.mark_key import ValueKey
from hebbpad.app.widgets.grids.pattern_grid import PatternGrid, Stroke
from hebbpad.core.base.grids import MAX_NAME, Position, Shape
from hebbpad.core.display.text.sentences import quoted
from hebbpad.core.display.views.picture import Picture
from hebbpad.core.pad.fields import Pad

_HELP = "Space paints a cell, Backspace erases it, and Control Return stores the pattern"


class DrawCard(StepCard):
    """Shows the drawing, or the stored pattern that is being edited."""

    def __init__(self, bindings: Bindings, actions: MemoryActions, extras: Extras) -> None:
        super().__init__("1  Draw", PatternGrid("Drawing grid", _HELP))
        self._document = bindings.document
        self.grid.stroked.connect(self._paint)
        self._name = Text("Name", MAX_NAME, "A name for the pattern, if you like")
        self._name.returnPressed.connect(actions.store.trigger)
        self._store = button(actions.store, "Store", primary=True, wide=True)
        # A double click would also store the blank grid that its first half leaves.
        self._click_guard = ClickGuard(self, self._store)
        self._store.clicked.connect(self._click_guard.start)
        self._hint = as_hint(Caption(align=Qt.AlignmentFlag.AlignHCenter))
        invert = button(actions.invert, "Invert", wide=True)
        as_cue = button(actions.from_drawing, "As cue", wide=True)
        shifts = [button(action, icon=way, wide=True) for way, action in actions.shifts.items()]
        self.add(
            (self.holder, 1),
            ValueKey(),
            ToolRow(self._store, button(actions.clear, "Clear", wide=True)),
            ToolRow(self._name),
            ToolRow((self._hint, 1)),
            extras.showing(ToolRow(invert, as_cue)),
            extras.showing(ToolRow(*shifts)),
        )
        self.grid.keyboard_used.connect(self._show_hint)
        bindings.bind(self._name, "Name", "drawing_name")
        bindings.watch(lambda pad: (pad.canvas, pad.shape), self._show_drawing)
        bindings.watch(_edited_name, self._show_editing)
        bindings.watch(edits.next_name, lambda name: self._name.setPlaceholderText(f"Name: {name}"))

    def _show_drawing(self, art_and_shape: tuple[str, Shape]) -> None:
        drawing = grid_of(*art_and_shape)
        # On a flatter grid the words would hide the cells.
        self.grid.prompt = "Draw here,\nthen press Store" if len(drawing) > 2 else ""
        self.grid.show_picture(Picture(drawing))

    def _show_editing(self, name: str | None) -> None:
        self._show_hint()
        self._store.setText("Store" if name is None else "Done")
        self._name.setEnabled(name is None)

    def _show_hint(self) -> None:
        if name := _edited_name(self._document.pad):
            self._hint.setText(f"Editing {quoted(name)}", "accent")
        elif self.grid.is_used_by_keyboard:
            self._hint.setText("Use arrows and Space")
        else:
            self._hint.setText("Right-click erases")

    def _paint(self, stroke: Stroke, cells: list[Position]) -> None:
        dark = stroke.paints_dark(self.grid.picture.values > 0)
        self._document.edit("Paint", edits.paint, [stroke.start, *cells], dark, gesture=stroke)


def _edited_name(pad: Pad) -> str | None:
    return None if pad.editing is None else pad.patterns[pad.editing].name
