"""The card that sets the plasticity runs up."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction

from hebbpad.app.model.edits import changed
from hebbpad.app.model.plasticity import own_rule, simulation, typed_numbers
from hebbpad.app.model.plasticity.contrasts import CONTRASTS
from hebbpad.app.model.plasticity.inputs import remove_picture, use_picture
from hebbpad.app.pages.plasticity.small_fields import FormulaLink, MatrixBox
from hebbpad.app.pages.plasticity.table import SampleTable
from hebbpad.app.state.bindings import Bindings
from hebbpad.app.state.choosers import ask_open_paths
from hebbpad.app.state.jobs import Job
from hebbpad.app.state.modal import attempt
from hebbpad.app.widgets.base.layout import STRETCH, FormRow, add_row, column, form, holding, row
from hebbpad.app.widgets.base.text import Caption, as_hint, label
from hebbpad.app.widgets.cards.card import Card, Extras, Scroller
from hebbpad.app.widgets.controls.buttons import button
from hebbpad.app.widgets.controls.fields import Choice, Number, Switch, field_for, titled
from hebbpad.core.base.arrays import Floats
from hebbpad.core.base.parameters import Parameter, Value
from hebbpad.core.files.read.images import IMAGE_SUFFIXES
from hebbpad.core.files.read.picture import read_picture
from hebbpad.core.pad.fields import Pad
from hebbpad.core.pad.plasticity import (
    BOUND,
    LOWER_BOUND,
    STEPS,
    USUAL_BOUND,
    PlasticitySettings,
    Source,
    StartingWeights,
)
from hebbpad.core.plasticity.rules import PLASTICITY_RULES, RATE, SHARED_PARAMETERS, TAU

# The settings that belong to one kind of input.
_OF_SOURCE = {
    "constant": Source.CONSTANT,
    "prototypes": Source.PROTOTYPES,
    "similarity": Source.PROTOTYPES,
    "noise": Source.PATTERNS,
    "stimulus": Source.KINDS,
}
_UNPREPARED = Source.CONSTANT, Source.PICTURE, Source.KINDS


class SettingsCard(Card):
    """The form for the input, the rules and the runs. It shows only the rows that apply.

    Emits `formula_asked` when the user has asked for a formula to type in.
    """

    formula_asked = Signal()

    def __init__(self, bindings: Bindings, import_samples: QAction) -> None:
        super().__init__("Input")
        self._more = Extras("Settings", "plasticity settings", self)
        self.table = SampleTable(bindings)
        self._bindings = bindings
        self._form = form()
        # Tight, so that the rows of several rules at once fit a small screen.
        self._form.setVerticalSpacing(3)
        self._step = 0
        self._under_way = False
        self._add_input_rows(import_samples)
        self._add_rule_rows()
        self._add_run_rows()
        self._add_folded_rows()
        source = bindings.setting("plasticity.source", simulation.choose_source)
        self.add(source, (Scroller(holding(column(self._form, STRETCH))), 1))

    def show_moment(self, step: int, under_way: bool) -> None:
        """Show the rate as it is at `step`. In a run `under_way`, a new rate starts there too."""
        pad = self._bindings.document.pad
        before = self._rate_now(pad)
        self._step = step
        self._under_way = under_way
        if self._rate_now(pad) != before:
            self._rate.show_value(self._rate_now(pad))

    def _rate_now(self, pad: Pad) -> float | None:
        return pad.plasticity.rate_at(self._step)

    def _set_rate(self, pad: Pad, rate: float | None) -> Pad:
        return simulation.set_rate(pad, rate, self._step if self._under_way else 0)

    def _add(self, line: FormRow, shown_if: Callable[[PlasticitySettings], bool]) -> None:
        """Add a row to the form, to be shown while `shown_if` holds of the settings."""
        add_row(self._form, line)
        place = self._form.rowCount() - 1
        self._bindings.watch(
            lambda pad: shown_if(pad.plasticity), partial(self._form.setRowVisible, place)
        )

    def _add_folded(self, line: FormRow, shown_if: Callable[[PlasticitySettings], bool]) -> None:
        """Add a row that is also hidden until the user opens Settings."""
        add_row(self._form, line)
        place = self._form.rowCount() - 1

        def show(_: object) -> None:
            applies = shown_if(self._bindings.document.pad.plasticity)
            self._form.setRowVisible(place, applies and self._more.isChecked())

        self._more.toggled.connect(show)
        self._bindings.watch(lambda pad: shown_if(pad.plasticity), show)

    def _setting(self, name: str) -> FormRow:
        return titled(self._bindings.setting(f"plasticity.{name}"))

    def _add_input_rows(self, import_samples: QAction) -> None:
        bindings = self._bindings
        contrast = Choice("Contrast", {name: each.title for name, each in CONTRASTS.items()})
        self._add(
            bindings.bind(contrast, "Contrast", "plasticity.contrast"), _only_with(Source.KINDS)
        )
        for setting, source in _OF_SOURCE.items():
            self._add(self._setting(setting), _only_with(source))
        removal = partial(bindings.document.edit, "Remove Samples", simulation.remove_samples)
        remove = button(removal, icon="remove", name="Remove the samples")
        file_name = Caption()
        bindings.watch(lambda pad: pad.plasticity.samples_name, file_name.setText)
        bindings.watch(lambda pad: bool(pad.plasticity.samples), remove.setEnabled)
        self._add(
            holding(row(button(import_samples, "Load CSV…"), remove, (file_name, 1))),
            _only_with(Source.FILE),
        )
        self._add(self.table, _only_with(Source.TABLE))
        self._add(self._setting("order"), _only_with(Source.TABLE))
        self._add_picture_rows()
        self._add(self._setting("preparation"), lambda settings: settings.source not in _UNPREPARED)

    def _add_picture_rows(self) -> None:
        bindings = self._bindings
        removal = partial(bindings.document.edit, "Remove Picture", remove_picture)
        remove = button(removal, icon="remove", name="Remove the picture")
        file_name = Caption()
        bindings.watch(lambda pad: pad.plasticity.picture.name or "generated", file_name.setText)
        bindings.watch(lambda pad: bool(pad.plasticity.picture.pixels), remove.setEnabled)
        load = button(self._load_picture, "Load picture…")
        self._add(holding(row(load, remove, (file_name, 1))), _only_with(Source.PICTURE))
        self._add(self._setting("picture.retina"), _only_with(Source.PICTURE))
        self._add(self._setting("picture.side"), _only_with(Source.PICTURE))

    def _load_picture(self) -> None:
        for path in ask_open_paths(self, "Load Picture", "Pictures", IMAGE_SUFFIXES):
            if tones := attempt(self, "Loading", partial(_read_picture, path)):
                self._bindings.document.edit("Load Picture", use_picture, path.name, tones.value)

    def _add_rule_rows(self) -> None:
        hint = as_hint(label("click to edit", "muted"))
        heading = row(label("Rules: Δw / η", "heading"), STRETCH, hint)
        rows = column(heading, gap=1)
        rows.setContentsMargins(0, 4, 0, 0)
        for name, rule in PLASTICITY_RULES.items():
            switch = Switch(rule.title, f"Run the {rule.title} rule on the same samples")
            self._bindings.bind(
                switch, "Rules", partial(_has_rule, name), partial(_toggle_rule, name)
            )
            link = FormulaLink(rule.formula, f"Edit {rule.title}", rule.text)
            link.clicked.connect(partial(self._copy_rule, name))
            rows.addLayout(row(switch, STRETCH, link))
        own = Switch("Your own", "Type a rule, and run it on the same samples")
        self._bindings.bind(own, "Rules", "plasticity.runs_formula", own_rule.switch_formula)
        own.clicked.connect(self.formula_asked)
        rows.addWidget(own)
        self._add(holding(rows), _runs_rules)
        self._add_rate_rows()
        for parameter in SHARED_PARAMETERS:
            if parameter is not RATE:
                self._add_parameter_row(parameter)

    def _copy_rule(self, name: str) -> None:
        self._bindings.document.edit("Edit Rule", own_rule.copy_rule, name)
        self.formula_asked.emit()

    def _add_parameter_row(self, parameter: Parameter) -> None:
        read = partial(_parameter, parameter)
        write = partial(_set_parameter, parameter.name)
        field = self._bindings.bind(field_for(parameter), parameter.label, read, write)
        self._add(titled(field), partial(_uses, parameter))

    def _add_rate_rows(self) -> None:
        bindings = self._bindings
        changes = Caption()
        self._rate = bindings.bind(Number(RATE), RATE.label, self._rate_now, self._set_rate)
        self._add(titled(self._rate), _runs_rules)
        bindings.watch(
            lambda pad: simulation.describe_rate_changes(pad.plasticity.rate_changes),
            changes.setText,
        )
        removal = partial(
            bindings.document.edit, "Remove Changes of Rate", changed, "plasticity.rate_changes", ()
        )
        remove = button(removal, icon="remove", name="Remove the changes of rate")
        self._add(
            holding(row((changes, 1), remove)),
            lambda settings: _runs_rules(settings) and bool(settings.rate_changes),
        )

    def _add_run_rows(self) -> None:
        self._add(self._setting("outputs"), _has_several_neurons)
        self._add(self._setting("start"), _runs_rules)
        tip = "A row for all neurons, or one for each, separated by “;”"
        start = MatrixBox("Starting weights", tip, "0 1, or 1 0; 0 1")
        self._bindings.bind(start, "Start", _typed_start, typed_numbers.set_start)
        self._add(("w =", start), _has_typed_start)

    def _add_folded_rows(self) -> None:
        bind = self._bindings.bind
        toggle = self._more.fold_button("Settings")
        self._bindings.watch(_uses_folded_rows, self._more.call_for)
        self._add(toggle, _runs_rules)
        covariance = MatrixBox("Covariance matrix", "The cloud's two rows, separated by “;”")
        bind(covariance, "Covariance", _covariance, typed_numbers.set_covariance)
        # Under its title, since four numbers need the card's whole width.
        with_title = holding(column(label("Covariance matrix"), covariance, gap=1))
        self._add_folded(with_title, _only_with(Source.CLOUD))
        mean = bind(MatrixBox("Mean", "The cloud's centre"), "Mean", _mean, typed_numbers.set_mean)
        self._add_folded(("Mean", mean), _only_with(Source.CLOUD))
        self._add_bound_rows()
        self._add_folded(self._setting("averaged"), _runs_rules)
        self._add_folded(self._setting("shared_rate"), _compares_rates)
        self._add_folded(self._setting("turned_start"), _has_start_to_turn)
        steps = bind(Number(STEPS), STEPS.label, "plasticity.steps")
        self._add_folded(titled(steps), _runs_rules)
        self._add_folded(titled(self._bindings.setting("recall.seed")), _runs_rules)

    def _add_bound_rows(self) -> None:
        bind = self._bindings.bind
        bounded = Switch("Hard bounds", "Limit every weight, as a real synapse is limited")
        bind(bounded, "Bounds", lambda pad: pad.plasticity.bounds, _switch_bounds)
        self._add_folded(bounded, _takes_bounds)
        lower = bind(Number(LOWER_BOUND), "Bounds", _lower_bound, _set_lower_bound)
        upper = bind(Number(BOUND), "Bounds", "plasticity.bound", _set_upper_bound)
        for field in (lower, upper):
            self._add_folded(titled(field), _has_bounds)


def _only_with(source: Source) -> Callable[[PlasticitySettings], bool]:
    return lambda settings: settings.source == source


def _read_picture(path: Path, job: Job) -> Floats:
    return read_picture(path)


def _uses_folded_rows(pad: Pad) -> bool:
    return pad.plasticity.averaged or pad.plasticity.bounds is not None


def _has_several_neurons(settings: PlasticitySettings) -> bool:
    return _runs_rules(settings) and simulation.asks_for_neurons(settings)


def _compares_rates(settings: PlasticitySettings) -> bool:
    return _runs_rules(settings) and simulation.compares_rates(settings)


def _has_start_to_turn(settings: PlasticitySettings) -> bool:
    is_random = settings.start in (StartingWeights.RANDOM, StartingWeights.UNIT)
    return _runs_rules(settings) and is_random


def _has_typed_start(settings: PlasticitySettings) -> bool:
    return _runs_rules(settings) and settings.start == StartingWeights.TYPED


def _typed_start(pad: Pad) -> str:
    return typed_numbers.rows_text(pad.plasticity.start_weights)


def _covariance(pad: Pad) -> str:
    return typed_numbers.covariance_text(pad.plasticity.cloud)


def _mean(pad: Pad) -> str:
    return typed_numbers.rows_text([pad.plasticity.cloud.mean])


def _takes_bounds(settings: PlasticitySettings) -> bool:
    """Return whether the bounds apply to some rule. A subtractive one has bounds of its own."""
    some_take_them = any(not PLASTICITY_RULES[name].subtractive for name in settings.rules)
    return _runs_rules(settings) and (some_take_them or settings.runs_formula)


def _has_bounds(settings: PlasticitySettings) -> bool:
    return _takes_bounds(settings) and settings.bounds is not None


def _switch_bounds(pad: Pad, on: bool) -> Pad:
    return simulation.set_bounds(pad, None, USUAL_BOUND if on else None)


def _lower_bound(pad: Pad) -> float | None:
    bounds = pad.plasticity.bounds
    return bounds[0] if bounds else None


def _set_lower_bound(pad: Pad, low: float | None) -> Pad:
    return simulation.set_bounds(pad, low, pad.plasticity.bound)


def _set_upper_bound(pad: Pad, high: float | None) -> Pad:
    return simulation.set_bounds(pad, _lower_bound(pad), USUAL_BOUND if high is None else high)


def _runs_rules(settings: PlasticitySettings) -> bool:
    return settings.source != Source.KINDS


def _uses(parameter: Parameter, settings: PlasticitySettings) -> bool:
    taken = any(parameter in PLASTICITY_RULES[name].parameters for name in settings.rules)
    return _runs_rules(settings) and taken


def _has_rule(name: str, pad: Pad) -> bool:
    return name in pad.plasticity.rules


def _toggle_rule(name: str, pad: Pad, chosen: bool) -> Pad:
    return simulation.toggle_rule(pad, name, chosen)


def _parameter(parameter: Parameter, pad: Pad) -> object:
    # Unless it is set, τ is fitted to the samples.
    default = None if parameter is TAU else parameter.default
    return pad.plasticity.parameters.get(parameter.name, default)


def _set_parameter(name: str, pad: Pad, value: Value | None) -> Pad:
    return simulation.set_parameter(pad, name, value)
