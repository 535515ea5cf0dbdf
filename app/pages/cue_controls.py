"""A cue's grid, with the brushes and the sliders that damage it."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QToolButton

from hebbpad.app.model import cue_edits
from hebbpad.app.model.art import cue_grid, mask_of, visible_flips
from hebbpad.app.model.cue_edits import Cued
from hebbpad.app.state.bindings import Bindings
from hebbpad.app.widgets.base.text import Caption
from hebbpad.app.widgets.cards.card import ToolRow
from hebbpad.app.widgets.controls.buttons import button
from hebbpad.app.widgets.controls.fields import Slider
from hebbpad.app.widgets.grids.mark_key import MarkKey
from hebbpad.app.widgets.grids.pattern_grid import PatternGrid, Stroke
from hebbpad.core.base.corruption import Side
from hebbpad.core.base.grids import Position
from hebbpad.core.display.views.picture import Picture
from hebbpad.core.pad.cue import Cue
from hebbpad.core.pad.fields import Pad

NOISE_TIP = "Flip this many cells, chosen at random."

_HELP = "The cue. Space damages a cell with the chosen brush, and Backspace repairs it"


class CueControls:
    """The sliders Noise and Cover add to one another, and to what the brush has done.

    The owner lays out the `grid`, its `key` and the `rows` of controls.

    name: the grid's accessible name.
    read, write: find the cue in a pad, and put it back.
    suffix: follows the controls' accessible names, where a page has two sets of them.
    """

    def __init__(
        self,
        bindings: Bindings,
        name: str,
        read: Callable[[Pad], Cued],
        write: Callable[[Pad, Cue], Pad],
        suffix: str = "",
    ) -> None:
        self._document = bindings.document
        self._read = read
        self._write = write
        #: Gives the side that the slider covers from.
        self.side: Callable[[], Side] = lambda: Side.BOTTOM
        self.grid = PatternGrid(name, _HELP)
        self.grid.stroked.connect(self._damage)
        self.key = MarkKey(self.grid, {"flipped": "flip", "occluded": "cover"}, tinted=True)
        flip_brush = _brush("Flip", suffix)
        self._cover_brush = _brush("Cover", suffix)
        flip_brush.setChecked(True)
        self.noise = Slider(f"Noise{suffix}", 30, NOISE_TIP)
        self.cover = Slider(f"Cover{suffix}", 100, "Cover this share of the cells.")
        self._noise_reading = _reading()
        self._cover_reading = _reading()
        self.rows = (
            ToolRow(flip_brush, self._cover_brush),
            ToolRow(_title("Noise"), (self.noise, 1), self._noise_reading),
            ToolRow(_title("Cover"), (self.cover, 1), self._cover_reading),
        )
        bindings.watch(lambda pad: cue_edits.visible_count(read(pad)), self._fit_noise)
        bindings.watch(lambda pad: read(pad).size, self._fit_cover)
        bindings.bind(
            self.noise,
            "Noise",
            lambda pad: cue_edits.visible_flip_count(read(pad)),
            partial(self._edited, cue_edits.set_noise),
        )
        bindings.bind(
            self.cover, "Cover", lambda pad: cue_edits.covered_per_cent(read(pad)), self._set_cover
        )
        bindings.watch(lambda pad: (read(pad).cue, read(pad).clean_cue), lambda _: self._show_cue())

    def _edited(self, edit: Callable[..., Cued], pad: Pad, *arguments: object) -> Pad:
        return self._write(pad, edit(self._read(pad), *arguments).cue)

    def _fit_noise(self, visible: int) -> None:
        with QSignalBlocker(self.noise):
            self.noise.setMaximum(visible)
        self.noise.setPageStep(max(visible // 10, 1))

    def _fit_cover(self, size: int) -> None:
        # A smaller step might cover no more cells, and the slider would spring back.
        self.cover.setSingleStep(math.ceil(100 / size))
        self.cover.setPageStep(max(self.cover.singleStep(), 10))

    def _set_cover(self, pad: Pad, per_cent: int) -> Pad:
        return self._edited(cue_edits.set_cover, pad, per_cent, self.side())

    def _show_cue(self) -> None:
        cued = self._read(self._document.pad)
        cells = cue_grid(cued.clean_cue, cued.cue, cued.shape)
        flipped = visible_flips(cued.cue, cued.shape)
        self.grid.show_picture(Picture(cells, flipped, mask_of(cued.cue.occluded, cued.shape)))
        self._noise_reading.setText(str(int(flipped.sum())))
        self._cover_reading.setText(f"{cue_edits.covered_per_cent(cued)}%")

    def _damage(self, stroke: Stroke, cells: list[Position]) -> None:
        """A stroke does to all its cells what it does to its first. Erasing mends both kinds."""
        covers = self._cover_brush.isChecked() and not stroke.erasing
        marked = self.grid.picture.occluded if covers else self.grid.picture.flipped
        if stroke.value is None:
            stroke.value = not stroke.erasing and marked is not None and not marked[cells[0]]
        edit = partial(self._edited, cue_edits.occlude_cells if covers else cue_edits.flip_cells)
        label = "Cover" if covers else "Flip"
        self._document.edit(label, edit, cells, stroke.value, gesture=stroke)


def _brush(text: str, suffix: str) -> QToolButton:
    """One half of the switch. Its icon is the mark that it leaves on a cell."""
    brush = button(lambda: None, text, text.lower(), name=f"{text} brush{suffix}", wide=True)
    brush.setToolTip(f"Click or drag on the cue to {text.lower()} its cells")
    brush.setCheckable(True)
    brush.setAutoExclusive(True)
    return brush


def _title(text: str) -> Caption:
    """Both titles are equally wide, so that the sliders line up."""
    title = Caption(role="", as_wide_as="Cover ")
    title.setText(text)
    return title


def _reading() -> Caption:
    return Caption(role="", align=Qt.AlignmentFlag.AlignRight, as_wide_as="100%")
