"""The Corrupt card, on which the cue is damaged by brush and by slider."""

from PySide6.QtCore import QSignalBlocker

from hebbpad.app.model import cue_edits
from hebbpad.app.pages.cue_controls import NOISE_TIP, CueControls
from hebbpad.app.pages.memory.actions import MemoryActions
from hebbpad.app.pages.memory.step_card import StepCard
from hebbpad.app.state.bindings import Bindings
from hebbpad.app.widgets.cards.card import Extras, ToolRow
from hebbpad.app.widgets.controls.buttons import button
from hebbpad.app.widgets.controls.fields import Choice, Count
from hebbpad.core.base.corruption import Side
from hebbpad.core.base.grids import DARK
from hebbpad.core.pad.cue import Cue
from hebbpad.core.pad.fields import Pad


class CorruptCard(StepCard):
    """The cue with its brushes and sliders, and the textbook's own kinds of damage."""

    def __init__(self, bindings: Bindings, actions: MemoryActions, extras: Extras) -> None:
        controls = CueControls(bindings, "Cue grid", lambda pad: pad, _with_cue)
        super().__init__("2  Corrupt", controls.grid)
        self._document = bindings.document
        self._controls = controls
        self.key = controls.key
        controls.noise.setToolTip(f"{NOISE_TIP} Alt+7 gives the textbook's 7 flips.")
        controls.cover.setToolTip(
            f"{controls.cover.toolTip()} Alt+5 and Alt+6 give the textbook's 50 % and 67 %."
        )
        self._flips = Count("Number of flips", 0, 30, controls.noise.toolTip())
        self._side = Choice(
            "Cover from", {side: str(side) for side in Side}, "The side to cover from"
        )
        controls.side = lambda: Side(self._side.currentData())
        presets = {"50%": actions.half, "67%": actions.two_thirds, "7 flips": actions.seven}
        self.add(
            (self.holder, 1),
            self.key,
            *controls.rows,
            extras.showing(
                ToolRow(*(button(each, text, wide=True) for text, each in presets.items()))
            ),
            extras.showing(ToolRow((self._flips, 1), (self._side, 1))),
        )
        bindings.watch(cue_edits.visible_count, self._fit_flips)
        bindings.bind(self._flips, "Noise", cue_edits.visible_flip_count, cue_edits.set_noise)
        self._side.edited.connect(self._move_cover)
        bindings.watch(self._waits_for_damage, self._show_hint)
        bindings.watch(lambda pad: pad.cue.occluded, lambda _: self._show_side())

    def _fit_flips(self, visible: int) -> None:
        with QSignalBlocker(self._flips):
            self._flips.setMaximum(visible)

    def _move_cover(self, side: Side) -> None:
        self._document.edit("Cover", cue_edits.move_cover, side)

    def _show_side(self) -> None:
        if side := cue_edits.cover_side(self._document.pad):
            self._side.show_value(side)

    def _waits_for_damage(self, pad: Pad) -> bool:
        """In a lesson the step says what to do next, and that may not be damage."""
        is_undamaged = DARK not in pad.cue.flipped + pad.cue.occluded
        return is_undamaged and pad.cue.source is not None and self._document.lesson is None

    def _show_hint(self, is_waiting: bool) -> None:
        self.key.show_hint(
            "Now damage this cue" if is_waiting else "The cue: paint on it", is_waiting
        )


def _with_cue(pad: Pad, cue: Cue) -> Pad:
    return pad.but(cue=cue)
