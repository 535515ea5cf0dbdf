"""The Corrupt card, on which the cue is damaged by brush and by slider."""

import math

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QToolButton

from hebbpad.app.model import cue_edits
from hebbpad.app.model.art import cue_grid, mask_of, visible_flips
from hebbpad.app.pages.memory.actions import MemoryActions
from hebbpad.app.pages.memory.step_card import StepCard
from hebbpad.app.state.bindings import Bindings
from hebbpad.app.widgets.base.text import Caption
from hebbpad.app.widgets.cards.card import Extras, ToolRow
from hebbpad.app.widgets.controls.buttons import button
from hebbpad.app.widgets.controls.fields import Choice, Count, Slider
from hebbpad.app.widgets.grids.mark_key import MarkKey
from hebbpad.app.widgets.grids.pattern_grid import PatternGrid, Stroke
from hebbpad.core.base.corruption import Side
from hebbpad.core.base.grids import DARK, Position
from hebbpad.core.display.views.picture import Picture
from hebbpad.core.pad.fields import Pad

_HELP = "The cue. Click or drag to flip its cells, with the right button to mend them"
_NOISE = "Flip this many cells, chosen at random. Alt+7 gives the textbook's 7 flips."
_COVER = "Cover this share of the cells. Alt+5 and Alt+6 give the textbook's 50 % and 67 %."


class CorruptCard(StepCard):
    """The sliders Noise and Cover add to one another, and to what the brush has done."""

    def __init__(self, bindings: Bindings, actions: MemoryActions, extras: Extras) -> None:
        super().__init__("2  Corrupt", PatternGrid("Cue grid", _HELP))
        self._document = bindings.document
        self.grid.stroked.connect(self._damage)
        self._flip_brush = _brush("Flip", "Click or drag on the cue to flip its cells")
        self._cover_brush = _brush("Cover", "Click or drag on the cue to cover its cells")
        self._flip_brush.setChecked(True)
        self.key = MarkKey(self.grid, {"flipped": "flip", "occluded": "cover"}, tinted=True)
        self._noise = Slider("Noise", 30, _NOISE)
        self._flips = Count("Number of flips", 0, 30, _NOISE)
        self._cover = Slider("Cover", 100, _COVER)
        self._side = Choice(
            "Cover from", {side: str(side) for side in Side}, "The side to cover from"
        )
        self._noise_reading = _reading()
        self._cover_reading = _reading()
        presets = {"50%": actions.half, "67%": actions.two_thirds, "7 flips": actions.seven}
        self.add(
            (self.holder, 1),
            self.key,
            ToolRow(self._flip_brush, self._cover_brush),
            ToolRow(_title("Noise"), (self._noise, 1), self._noise_reading),
            ToolRow(_title("Cover"), (self._cover, 1), self._cover_reading),
            extras.showing(
                ToolRow(*(button(each, text, wide=True) for text, each in presets.items()))
            ),
            extras.showing(ToolRow((self._flips, 1), (self._side, 1))),
        )
        bindings.watch(cue_edits.visible_count, self._fit_noise)
        bindings.watch(lambda pad: pad.size, self._fit_cover)
        for field in (self._noise, self._flips):
            bindings.bind(field, "Noise", cue_edits.visible_flip_count, cue_edits.set_noise)
        bindings.bind(self._cover, "Cover", cue_edits.covered_per_cent, self._set_cover)
        self._side.edited.connect(self._move_cover)
        bindings.watch(_waits_for_damage, self._show_hint)
        bindings.watch(lambda pad: pad.cue.occluded, lambda _: self._show_side())
        bindings.watch(lambda pad: (pad.cue, pad.clean_cue), lambda _: self._show_cue())

    def _fit_noise(self, visible: int) -> None:
        for field in (self._noise, self._flips):
            with QSignalBlocker(field):
                field.setMaximum(visible)
        self._noise.setPageStep(max(visible // 10, 1))

    def _fit_cover(self, size: int) -> None:
        # A smaller step might cover no more cells, and the slider would spring back.
        self._cover.setSingleStep(math.ceil(100 / size))
        self._cover.setPageStep(max(self._cover.singleStep(), 10))

    def _set_cover(self, pad: Pad, per_cent: int) -> Pad:
        return cue_edits.set_cover(pad, per_cent, Side(self._side.currentData()))

    def _move_cover(self, side: Side) -> None:
        self._document.edit("Cover", cue_edits.move_cover, side)

    def _show_side(self) -> None:
        if side := cue_edits.cover_side(self._document.pad):
            self._side.show_value(side)

    def _show_cue(self) -> None:
        pad = self._document.pad
        cue = cue_grid(pad.clean_cue, pad.cue, pad.shape)
        flipped = visible_flips(pad.cue, pad.shape)
        self.grid.show_picture(Picture(cue, flipped, mask_of(pad.cue.occluded, pad.shape)))
        self._noise_reading.setText(str(cue_edits.visible_flip_count(pad)))
        self._cover_reading.setText(f"{cue_edits.covered_per_cent(pad)}%")

    def _show_hint(self, is_waiting: bool) -> None:
        self.key.show_hint(
            "Now damage this cue" if is_waiting else "The cue: paint on it", is_waiting
        )

    def _damage(self, stroke: Stroke, cells: list[Position]) -> None:
        """A stroke does to all its cells what it does to its first. Erasing mends both kinds."""
        covers = self._cover_brush.isChecked() and not stroke.erasing
        marked = self.grid.picture.occluded if covers else self.grid.picture.flipped
        if stroke.value is None:
            stroke.value = not stroke.erasing and marked is not None and not marked[cells[0]]
        if covers:
            self._document.edit(
                "Cover", cue_edits.occlude_cells, cells, stroke.value, gesture=stroke
            )
        else:
            self._document.edit("Flip", cue_edits.flip_cells, cells, stroke.value, gesture=stroke)


def _waits_for_damage(pad: Pad) -> bool:
    return pad.cue.source is not None and DARK not in pad.cue.flipped + pad.cue.occluded


def _brush(text: str, tip: str) -> QToolButton:
    """One half of the switch. Its icon is the mark that it leaves on a cell."""
    brush = button(lambda: None, text, text.lower(), name=f"{text} brush", wide=True)
    brush.setToolTip(tip)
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
