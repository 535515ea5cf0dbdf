"""The card that sets an experiment up."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QMenu, QToolButton

from hebbpad.app.model import experiment
from hebbpad.app.model.edits import changed
from hebbpad.app.state.bindings import Bindings
from hebbpad.app.widgets.base.layout import STRETCH, column, form, holding, row
from hebbpad.app.widgets.base.text import Caption, label
from hebbpad.app.widgets.cards.card import Card, Scroller
from hebbpad.app.widgets.controls.buttons import menu_button
from hebbpad.app.widgets.controls.fields import Choice, Switch
from hebbpad.app.widgets.controls.parameter_form import ParameterForm
from hebbpad.core.base.numbers import counted
from hebbpad.core.experiments import IN_WINDOW, Experiment
from hebbpad.core.memory.spec import ComparedRule, Mode, Model
from hebbpad.core.pad.fields import Pad
from hebbpad.core.pad.patterns import switched_on
from hebbpad.core.rules import RULES, Rule


class SetupCard(Card):
    """The choice of experiment, its settings, the rules that take part, and the `run` button."""

    def __init__(self, bindings: Bindings, run: QToolButton, sets: QMenu) -> None:
        patterns = Caption(align=Qt.AlignmentFlag.AlignRight)
        self._sets = menu_button(sets, "Sets", "Load a set of patterns")
        super().__init__("Experiment", (patterns, 1), self._sets)
        self._document = bindings.document
        self._summary = label(role="muted", wrap=True)
        self._form = ParameterForm()
        self._form.edited.connect(self._set)
        self._form.refused.connect(self._document.refused)
        self._across = holding(form(("Across", _across_choice(bindings))))
        rules = holding(_rules_grid(bindings))
        note = label("Their other settings are the Memory page's.", "muted", wrap=True)
        settings = column(self._summary, self._across, self._form, rules, note, STRETCH, gap=5)
        self.add(_experiment_choice(bindings), (Scroller(holding(settings)), 1), row(run))
        bindings.watch(_subject, patterns.setText)
        bindings.watch(
            lambda pad: (pad.experiment, pad.size, pad.seed),
            lambda _: self._show(self._document.pad),
        )

    def _set(self, name: str, value: object, gesture: object) -> None:
        if name == "seed":
            self._document.set("Seed", "recall.seed", value or 0)
            return
        self._document.edit(name.capitalize(), experiment.set_value, name, value, gesture=gesture)

    def _show(self, pad: Pad) -> None:
        chosen = experiment.chosen(pad)
        parameters = [chosen.spec.described()[name] for name in (*chosen.shown, "seed")]
        values = experiment.values_of(pad) | {"seed": pad.seed}
        self._form.show_values(parameters, values, chosen.suggest(pad.size))
        self._summary.setText(_summary(pad))
        self._across.setVisible(bool(chosen.across))
        self._sets.setVisible(chosen.on_patterns)


def _first_with_title(title: str) -> Experiment:
    return next(each for each in IN_WINDOW.values() if each.title == title)


def _experiment_choice(bindings: Bindings) -> Choice:
    """It has each title once. The experiments that share one are told apart by "Across"."""
    titles = {_first_with_title(each.title).name: each.title for each in IN_WINDOW.values()}
    return bindings.bind(
        Choice("Experiment", titles),
        "Experiment",
        lambda pad: _first_with_title(experiment.chosen(pad).title).name,
        lambda pad, kind: changed(pad, "experiment.kind", kind),
    )


def _across_choice(bindings: Bindings) -> Choice:
    axes = {name: each.across for name, each in IN_WINDOW.items() if each.across}
    choice = Choice("Across", axes, "What the chart has on its x axis")
    return bindings.bind(choice, "Experiment", "experiment.kind")


def _subject(pad: Pad) -> str:
    if not experiment.chosen(pad).on_patterns:
        return "on random patterns"
    return "on " + counted(len(switched_on(pad.patterns)), "pattern")


def _summary(pad: Pad) -> str:
    """What the experiment does, and which rules take part if those are not just the ticked ones."""
    chosen = experiment.chosen(pad)
    sentences = [chosen.summary]
    for entry in experiment.taking_part(pad):
        if entry not in experiment.ticked_rules(pad):
            sentences.append(f"{RULES[entry.rule].title} has it, so it takes part.")
    if chosen.rules == 1:
        sentences.append("This one uses the first ticked rule.")
    return " ".join(sentences)


def _rules_grid(bindings: Bindings) -> QGridLayout:
    grid = QGridLayout()
    grid.setContentsMargins(0, 4, 0, 0)
    grid.setSpacing(2)
    grid.setHorizontalSpacing(6)
    grid.setColumnStretch(1, 1)
    for place, title in enumerate(("Rules", "Recall", "Zero diag.")):
        grid.addWidget(label(title, "heading"), 0, place)
    for place, rule in enumerate(RULES.values(), 1):
        fields = _RuleFields(bindings, rule)
        grid.addWidget(fields.ticked, place, 0)
        grid.addWidget(fields.mode, place, 1)
        grid.addWidget(fields.zero_diagonal, place, 2, Qt.AlignmentFlag.AlignHCenter)
    return grid


class _RuleFields:
    """One rule's tick, recall mode and diagonal. They show the model that the experiment runs."""

    def __init__(self, bindings: Bindings, rule: Rule) -> None:
        self._rule = rule
        self.ticked = Switch(rule.title, rule.summary)
        self.mode = Choice(f"Recall mode of {rule.title}", Mode)
        self.zero_diagonal = Switch(f"Zero diagonal for {rule.title}")
        self.zero_diagonal.setText("")
        bindings.bind(self.ticked, "Rules", self._is_ticked, self._tick)
        bindings.watch(self._modes, self._show_modes)
        bindings.bind(
            self.mode,
            "Rules",
            lambda pad: self._model(pad).recall.mode,
            lambda pad, mode: self._change(pad, mode=mode),
        )
        bindings.bind(
            self.zero_diagonal,
            "Rules",
            lambda pad: self._model(pad).memory.zero_diagonal,
            lambda pad, on: self._change(pad, zero_diagonal=on),
        )
        # Only a ticked rule shows its settings, so that the list stays short and quiet.
        bindings.watch(self._suits, self.ticked.setVisible)
        bindings.watch(self._takes_part, self.mode.setVisible)
        bindings.watch(
            lambda pad: self._takes_part(pad) and rule.has_matrix, self.zero_diagonal.setVisible
        )
        bindings.watch(lambda pad: not pad.memory.zero_diagonal, self.zero_diagonal.setEnabled)

    def _is_ticked(self, pad: Pad) -> bool:
        return experiment.compared(pad, self._rule.name) is not None

    def _suits(self, pad: Pad) -> bool:
        return experiment.chosen(pad).suits(self._rule)

    def _takes_part(self, pad: Pad) -> bool:
        return self._suits(pad) and self._is_ticked(pad)

    def _entry(self, pad: Pad) -> ComparedRule:
        name = self._rule.name
        return experiment.compared(pad, name) or experiment.newly_ticked(pad, name)

    def _model(self, pad: Pad) -> Model:
        return experiment.model_of(pad, self._entry(pad))

    def _modes(self, pad: Pad) -> list[Mode]:
        """The modes that the chosen experiment can run."""
        if experiment.chosen(pad).in_place_of_step:
            return [mode for mode in Mode if mode != Mode.STEP]
        return list(Mode)

    def _show_modes(self, modes: list[Mode]) -> None:
        shown = self.mode.currentData()
        self.mode.set_options(modes)
        self.mode.show_value(shown)

    def _tick(self, pad: Pad, on: bool) -> Pad:
        return experiment.set_compared(pad, self._rule.name, self._entry(pad) if on else None)

    def _change(self, pad: Pad, **settings: object) -> Pad:
        return experiment.set_compared(pad, self._rule.name, self._entry(pad).but(**settings))
