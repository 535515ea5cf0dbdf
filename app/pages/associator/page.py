"""Lays out the Associator page, and works its example after each edit."""

import math
from collections.abc import Callable
from functools import partial
from html import escape
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSizePolicy

from hebbpad.app.model.associator import pairs
from hebbpad.app.model.associator.boundary import plane_of
from hebbpad.app.model.edits import changed, choose_associator_rule
from hebbpad.app.pages.associator import working
from hebbpad.app.pages.associator.fitted_text import FittedText
from hebbpad.app.pages.associator.tables import EntryTable
from hebbpad.app.pages.associator.typesetting import Block
from hebbpad.app.pages.page import Page
from hebbpad.app.pages.rule_picker import RulePicker
from hebbpad.app.state.document import Document
from hebbpad.app.state.jobs import Job
from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.layout import GAP, STRETCH, Split, column, holding, row
from hebbpad.app.widgets.base.text import Caption, label, sentence
from hebbpad.app.widgets.base.theme import colors
from hebbpad.app.widgets.cards.card import Card
from hebbpad.app.widgets.cards.spoiler import Spoiler, SpoilerBox
from hebbpad.app.widgets.charts.cloud_view import CloudView, Scene
from hebbpad.app.widgets.charts.curve_plot import Legend
from hebbpad.app.widgets.charts.plot import Point
from hebbpad.app.widgets.controls.buttons import button
from hebbpad.app.widgets.controls.fields import Count, Switch
from hebbpad.core.base.grids import MAX_PATTERNS
from hebbpad.core.display.views.matrix import Weighted
from hebbpad.core.memory.associator import ASSOCIATOR_RULES, Associator, Probe
from hebbpad.core.pad.associator import MAX_LENGTH, AssociatorSettings, table_size
from hebbpad.core.pad.fields import Pad


class _Worked(NamedTuple):
    """The worked example. `probe` is None while the probe has a bad entry."""

    associator: Associator
    probe: Probe | None
    blocks: list[Block]


@guarded
class AssociatorPage(Page):
    """The table of pairs, the working, and for inputs of length 2 their plane."""

    def __init__(self, document: Document, export_weights: QAction) -> None:
        super().__init__(document)
        self._worker = self.new_worker()
        self.inputs = EntryTable(self.bindings, "inputs")
        self.targets = EntryTable(self.bindings, "targets")
        self.probe = EntryTable(self.bindings, "probe")
        self.working = FittedText("Working")
        self.problem = label(role="problem", wrap=True)
        self._picker = RulePicker(
            self.bindings, ASSOCIATOR_RULES, "associator.rule", choose_associator_rule
        )
        self.plane = CloudView("Inputs and boundary")
        self.plane.dragged.connect(self._drag_probe)
        self._legend = Legend()
        given = column((self._pairs_card(), 1), self._probe_card(), self._rule_card(), gap=GAP)
        worked = self._working_card(export_weights)
        self._plane_holder = holding(row(self._plane_card()))
        areas = (holding(given), 35), (worked, 65), (self._plane_holder, 42)
        self.setLayout(row(Split("associator", *areas)))
        self.bindings.watch(lambda pad: pad.associator, self._work)

    def weights_work(self) -> Callable[[Job], tuple[Weighted, tuple[str, ...]]]:
        """Return work that gives the associator, whose weights are this page's."""
        settings = self.pad.associator
        return lambda job: (pairs.associator_of(settings, job.progress), ())

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.layout():
            self._work(self.pad.associator)

    def _pairs_card(self) -> Card:
        presets = (
            button(partial(self.document.set, "Preset", "associator", preset), name.capitalize())
            for name, preset in pairs.PRESETS.items()
        )
        count = self._size_field("Pairs", 0, MAX_PATTERNS)
        input_length = self._size_field("Input length", 1, MAX_LENGTH)
        target_length = self._size_field("Target length", 2, MAX_LENGTH)
        for first, second in ((self.inputs, self.targets), (self.targets, self.inputs)):
            first.verticalScrollBar().valueChanged.connect(second.verticalScrollBar().setValue)
        inputs = column(row(label("Input length"), input_length, STRETCH), (self.inputs, 1))
        targets = column(row(label("Target length"), target_length, STRETCH), (self.targets, 1))
        tables = row((inputs, 3), (targets, 2), gap=GAP)
        remove = button(self._remove_pair, "Remove pair", "remove", "Remove the selected pair")
        return Card("Pairs", STRETCH, *presets).add(
            (tables, 1), row(label("Number of pairs"), count, STRETCH, remove), self.problem
        )

    def _size_field(self, name: str, place: int, most: int) -> Count:
        """Return a field for one of the table's three sizes, by its `place` in `table_size`."""
        read = partial(_table_side, place)
        write = partial(_resize_side, place)
        return self.bindings.bind(Count(name, 1, most), name, read, write)

    def _probe_card(self) -> Card:
        hardlims = Switch(
            "Keep only the sign (hardlims)", "+1 where the net input is 0 or more, else −1"
        )
        self.probe.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.bindings.bind(hardlims, "Hardlims", "associator.hardlims")
        return Card("Probe", STRETCH, hardlims).add(self.probe)

    def _rule_card(self) -> Card:
        normalize = Switch("Normalise the inputs and the probe", "Scale each to length 1")
        self.bindings.bind(normalize, "Normalise", "associator.normalize")
        bias = Switch("Bias", "Learn b too, as the weight of one more input that is always 1")
        self.bindings.bind(bias, "Bias", "associator.bias")
        return Card("Rule", STRETCH, bias).add(self._picker, self._picker.details, normalize)

    def _working_card(self, export_weights: QAction) -> Card:
        covered = SpoilerBox(self.working, Spoiler.OUTCOME | Spoiler.WEIGHTS, "Covered for now")
        return Card("Working", STRETCH, button(export_weights, "Export…")).add((covered, 1))

    def _plane_card(self) -> Card:
        hint = Caption(letters=70)
        hint.setText("Across a boundary an output changes its sign.", hint="Drag the probe.")
        covered = SpoilerBox(column((self.plane, 1), self._legend, hint))
        return Card("Plane").add((covered, 1))

    def _remove_pair(self) -> None:
        """Remove the selected pair, or else the last."""
        table = self.targets if self.targets.hasFocus() else self.inputs
        chosen = table.currentIndex()
        index = chosen.row() if chosen.isValid() else len(self.pad.associator.inputs) - 1
        self.document.edit("Remove Pair", pairs.remove_pair, index)

    def _work(self, settings: AssociatorSettings) -> None:
        has_plane = len(settings.probe) == 2
        if has_plane == self._plane_holder.isHidden():
            self._plane_holder.setVisible(has_plane)
        self._worker.run(partial(_work_example, settings), self._show, self._fail)

    def _drag_probe(self, handle: str, point: Point, gesture: object) -> None:
        # About three digits at the scale of the view.
        places = max(2 - math.floor(math.log10(self.plane.shown.reach)), 0)
        probe = tuple(f"{round(value, places):g}" for value in point)
        self.document.edit("Move Probe", changed, "associator.probe", probe, gesture=gesture)

    def _show(self, worked: _Worked) -> None:
        associator, probe, blocks = worked
        self._picker.show_defaults(associator.rule.name, associator.parameters)
        self.problem.hide()
        self.working.show_blocks(blocks)
        if associator.inputs.shape[1] == 2:
            self._show_plane(associator, probe)

    def _show_plane(self, associator: Associator, probe: Probe | None) -> None:
        x, y = probe.presented.tolist() if probe else (0, 0)
        reach, inputs, boundaries, arrows = plane_of(associator, np.array([x, y]))
        handles = {"probe": (x, y)} if probe else {}
        no_samples = np.zeros((0, 2))
        self.plane.show_scene(Scene(no_samples, reach, boundaries, arrows, handles, inputs))
        self._legend.show_series([*inputs, *boundaries, *arrows])

    def _fail(self, error: Exception) -> None:
        self.problem.setText(sentence(error))
        self.problem.show()
        self.working.show_blocks([_problem_html(error)])
        self.plane.show_scene(Scene(np.zeros((0, 2)), 1, (), (), {}))


def _work_example(settings: AssociatorSettings, job: Job) -> _Worked:
    """Learn and typeset the example. A bad probe spoils only its own step."""
    associator = pairs.associator_of(settings, job.progress)
    try:
        probe = associator.probe(pairs.numbers_of(settings.probe, "the probe"), settings.hardlims)
        answer = working.probe_html(associator, probe, settings.hardlims)
    except ValueError as error:
        probe = None
        answer = _problem_html(error)
    blocks = working.steps_of(associator, answer, settings.hardlims)
    if associator.remark:
        # How learning ended is a result, so it belongs with what a question may cover.
        blocks.insert(0, _problem_html(associator.remark))
    return _Worked(associator, probe, blocks)


def _problem_html(problem: Exception | str) -> str:
    return f"<span style='color:{colors().bad}'>{escape(sentence(problem))}</span>"


def _table_side(place: int, pad: Pad) -> int:
    return table_size(pad.associator)[place]


def _resize_side(place: int, pad: Pad, value: int) -> Pad:
    sizes = list(table_size(pad.associator))
    sizes[place] = value
    return pairs.resize_table(pad, *sizes)
