"""The commands that change the drawing, the stored patterns and the cue."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from hebbpad.app.model import cue_edits, edits
from hebbpad.app.pages.memory.examples import ExampleActions
from hebbpad.app.pages.memory.weight_actions import WeightActions
from hebbpad.app.state.document import Document
from hebbpad.app.widgets.controls import dialogs
from hebbpad.app.widgets.controls.commands import command
from hebbpad.core.base.grids import MAX_SIDE
from hebbpad.core.pad.fields import Pad

_SHIFTS = {"left": (0, -1), "up": (-1, 0), "down": (1, 0), "right": (0, 1)}


class MemoryActions(QObject):
    """The commands of the menus Pattern and Cue, and of the list of stored patterns.

    Those `on_selection` act on the stored pattern that is the cue's source.
    """

    rename_asked = Signal()

    def __init__(self, document: Document, window: QWidget) -> None:
        super().__init__(window)
        self._document = document
        self._window = window
        self.pattern_menu = QMenu("&Pattern", window)
        self.cue_menu = QMenu("&Cue", window)
        self.examples = ExampleActions(document, window)
        self.weights = WeightActions(document, window)
        self._add_drawing_commands(self.pattern_menu)
        self._add_pattern_commands(self.pattern_menu)
        self._add_cue_commands(self.cue_menu)
        self.on_drawing = [self.store, self.clear, self.from_drawing, self.invert]
        self.on_drawing += self.shifts.values()
        self.on_cue_and_patterns = [*self.cue_menu.actions(), *self.on_selection, self.resize]
        document.changed.connect(self._enable)

    def _add_drawing_commands(self, menu: QMenu) -> None:
        self.store = self._edit(menu, "&Store", "Ctrl+Return", edits.store)
        self.clear = self._edit(menu, "&Clear Drawing", "Ctrl+K", edits.clear_drawing)
        self.from_drawing = self._edit(
            menu, "Use &Drawing as Cue", "Ctrl+U", cue_edits.cue_from_drawing
        )
        self.invert = self._edit(menu, "&Invert Drawing", "Ctrl+J", edits.invert_drawing)
        shift_menu = menu.addMenu("S&hift Drawing")
        self.shifts = {}
        for way, (down, right) in _SHIFTS.items():
            text = f"Shift &{way.title()}"
            keys = f"Alt+Shift+{way}"
            self.shifts[way] = self._edit(shift_menu, text, keys, edits.shift_drawing, down, right)
        menu.addSeparator()

    def _add_pattern_commands(self, menu: QMenu) -> None:
        def on_source(text: str, keys: str, edit: Callable[[Pad, int], Pad]) -> QAction:
            return self._edit(self._window, text, keys, _on_source, edit)

        rename = command(self._window, "Re&name Pattern", self.rename_asked.emit, "F2")
        self.edit = on_source("&Edit Pattern", "Ctrl+Shift+D", _begin_editing)
        self.duplicate = on_source("&Duplicate Pattern", "Ctrl+D", edits.duplicate)
        switch = on_source("Switch Pattern &On or Off", "Ctrl+T", edits.toggle)
        self.up = on_source("Move Pattern &Up", "Alt+Up", partial(_move_by, -1))
        self.down = on_source("Move Pattern Do&wn", "Alt+Down", partial(_move_by, 1))
        self.remove = on_source("&Remove Pattern", "Ctrl+Delete", edits.remove)
        self.on_selection = [
            rename,
            self.edit,
            self.duplicate,
            switch,
            self.up,
            self.down,
            self.remove,
        ]
        self.remove_all = self._edit(menu, "Remove &All Patterns", "", edits.start_empty)
        self.resize = command(menu, "&Grid Size…", self._resize, "Ctrl+G", "Change the grid's size")

    def _add_cue_commands(self, menu: QMenu) -> None:
        self.half = self._edit(menu, "Lower &50 %", "Alt+5", cue_edits.occlude_share, 0.5)
        self.two_thirds = self._edit(menu, "Lower &67 %", "Alt+6", cue_edits.occlude_share, 0.67)
        self.seven = self._edit(menu, "&7 Flips", "Alt+7", cue_edits.reroll, 7)
        menu.addSeparator()
        self.restore = self._edit(menu, "Re&store Cue", "Ctrl+0", cue_edits.restore_cue)
        self.reroll = self._edit(menu, "&Re-roll Flips", "Ctrl+R", cue_edits.reroll)
        self.reroll.setEnabled(False)

    def _edit(
        self, owner: QWidget, text: str, keys: str, edit: Callable[..., Pad], *given: object
    ) -> QAction:
        run = partial(self._document.edit, text.replace("&", ""), edit, *given)
        return command(owner, text, run, keys)

    def _enable(self) -> None:
        pad = self._document.pad
        for action in self.on_selection:
            action.setEnabled(pad.cue.source is not None)
        self.remove_all.setEnabled(bool(pad.patterns))
        self.reroll.setEnabled(cue_edits.visible_flip_count(pad) > 0)

    def _resize(self) -> None:
        rows, cols = self._document.pad.shape
        fields = {"Rows": (1, MAX_SIDE, rows), "Columns": (1, MAX_SIDE, cols)}
        note = "The patterns are stretched to fit."
        if size := dialogs.ask_numbers(self._window, "Grid Size", note, fields):
            self._document.edit("Grid Size", edits.resize, tuple(size))


def _on_source(pad: Pad, edit: Callable[[Pad, int], Pad]) -> Pad:
    return pad if pad.cue.source is None else edit(pad, pad.cue.source)


def _begin_editing(pad: Pad, index: int) -> Pad:
    return pad.but(editing=index)


def _move_by(places: int, pad: Pad, index: int) -> Pad:
    return edits.move(pad, index, index + places)
