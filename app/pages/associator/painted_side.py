"""The grids that stand beside one painted side of the network."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from hebbpad.app.model.art import grid_of
from hebbpad.app.model.associator import painting, probes
from hebbpad.app.model.associator.flow import Flow, Moment
from hebbpad.app.pages.cue_controls import CueControls
from hebbpad.app.state.bindings import Bindings
from hebbpad.app.widgets.base.layout import GAP, STRETCH, column, holding
from hebbpad.app.widgets.base.text import Caption
from hebbpad.app.widgets.grids.mark_key import MarkKey, ValueKey
from hebbpad.app.widgets.grids.pattern_grid import GridHolder, PatternGrid, Stroke
from hebbpad.core.base.grids import Position, Shape, to_grids
from hebbpad.core.display.views.picture import Picture
from hebbpad.core.pad.associator import Layer
from hebbpad.core.pad.fields import Pad

_PAINT_HELP = (
    "Click or drag to paint, and use the right button to erase. Or use the arrows and Space"
)
_LEAST_SIDE = 36
_WRONG = {"wrong": "wrong"}


class PaintedSide(QWidget):
    """What this side is given, and what comes out on it. While editing, the stored grid instead.

    Its `controls` damage what is given, and are laid out elsewhere.
    """

    def __init__(self, bindings: Bindings, layer: Layer) -> None:
        super().__init__()
        self._document = bindings.document
        self._layer = layer
        self._is_editing = False
        noun = layer.noun
        self.controls = CueControls(
            bindings,
            f"Given {noun}",
            lambda pad: probes.painted_probe(pad.associator, layer, pad.seed),
            partial(probes.with_cue, layer),
            suffix="" if layer == Layer.INPUTS else " on the target",
        )
        self.result = PatternGrid(f"Recalled {noun}")
        self._result_key = MarkKey(self.result, _WRONG, tinted=True)
        self.drawing = PatternGrid(f"Stored {noun}", _PAINT_HELP)
        self.drawing.prompt = f"Paint the {noun}"
        self.drawing.stroked.connect(self._paint)
        self._titles = [Caption(align=Qt.AlignmentFlag.AlignHCenter) for _ in range(3)]
        given, result, drawing = self._titles
        drawing.setText(f"Stored {noun}")
        self._parts = (
            holding(column(given, _holder(self.controls.grid), self.controls.key, gap=2)),
            holding(column(result, _holder(self.result), self._result_key, gap=2)),
            holding(column(drawing, _holder(self.drawing), ValueKey(), gap=2)),
        )
        self.setLayout(column(STRETCH, *self._parts, STRETCH, gap=GAP))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        bindings.watch(self._arrangement, lambda _: self._arrange())
        bindings.watch(self._stored_art, self._show_drawing)

    def set_editing(self, is_editing: bool) -> None:
        """Show the chosen pair's own grid to paint on, or else the probe and its result."""
        self._is_editing = is_editing
        self._arrange()

    def show_nothing(self) -> None:
        """Show a result that is all unknown."""
        if grids := self._document.pad.associator.grids(self._layer):
            self._show_result(Picture(np.zeros(grids.shape, np.int16)))

    def show_moment(self, flow: Flow, moment: Moment, is_at_end: bool) -> None:
        """Show this side's state, or in greys the sums that are on their way to it."""
        grids = flow.settings.grids(self._layer)
        if not grids:
            return
        state = moment.side(self._layer)
        stored = flow.stored(self._layer)
        is_receiving = moment.forward == (self._layer == Layer.TARGETS)
        if is_receiving and 0 < moment.share < 1:
            equation = moment.equation
            shades = equation.nets / equation.reach + (1 - moment.share) * state
            picture = Picture(to_grids(shades.clip(-1, 1), grids.shape))
        elif not flow.by_sign and self._layer == Layer.TARGETS:
            picture = Picture(to_grids(state.astype(np.float64), grids.shape), heat=True)
        else:
            wrong = None
            if is_at_end and stored is not None:
                wrong = to_grids((state != stored) & (state != 0), grids.shape)
            picture = Picture(to_grids(state.astype(np.int16), grids.shape), wrong=wrong)
        self._show_result(picture)

    def _show_result(self, picture: Picture) -> None:
        self.result.show_picture(picture)
        has_wrong = picture.wrong is not None and picture.wrong.any()
        self._result_key.show_words(_WRONG if has_wrong else {})

    def _arrangement(self, pad: Pad) -> tuple[bool, bool]:
        return bool(pad.associator.grids(self._layer)), pad.associator.both_ways

    def _arrange(self) -> None:
        is_painted, both_ways = self._arrangement(self._document.pad)
        is_input = self._layer == Layer.INPUTS
        given, result, drawing = self._parts
        given.setVisible(not self._is_editing and (both_ways or is_input))
        result.setVisible(not self._is_editing and (both_ways or not is_input))
        drawing.setVisible(self._is_editing)
        noun = self._layer.noun
        self._titles[0].setText(f"Given {noun}" if both_ways else "Input x")
        self._titles[1].setText(f"Recalled {noun}" if both_ways else "Output y")
        self.setVisible(is_painted)

    def _stored_art(self, pad: Pad) -> tuple[str, Shape]:
        probe = probes.painted_probe(pad.associator, self._layer)
        return probe.clean_cue, probe.shape

    def _show_drawing(self, art_and_shape: tuple[str, Shape]) -> None:
        self.drawing.show_picture(Picture(grid_of(*art_and_shape)))

    def _paint(self, stroke: Stroke, cells: list[Position]) -> None:
        dark = stroke.paints_dark(self.drawing.picture.values > 0)
        touched = [stroke.start, *cells]
        self._document.edit("Paint", painting.paint, self._layer, touched, dark, gesture=stroke)


def _holder(grid: PatternGrid) -> GridHolder:
    return GridHolder(grid, _LEAST_SIDE)
