"""The card that sets an experiment up."""

from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from hebbpad.app.model import experiment
from hebbpad.app.model.edits import changed
from hebbpad.app.state.bindings import Bindings
from hebbpad.app.widgets.base.layout import GAP, STRETCH, column, form, holding, row
from hebbpad.app.widgets.base.tab_order import order_tabs
from hebbpad.app.widgets.base.text import label
from hebbpad.app.widgets.cards.card import Card, Extras, Scroller
from hebbpad.app.widgets.controls.buttons import menu_button
from hebbpad.app.widgets.controls.choice_buttons import ChoiceButtons
from hebbpad.app.widgets.controls.fields import Choice, Switch
from hebbpad.app.widgets.controls.parameter_form import ParameterForm
from hebbpad.core.experiments import IN_WINDOW, Experiment
from hebbpad.core.memory.spec import MODE_TITLES, ComparedRule, Mode, Model
from hebbpad.core.pad.fields import Pad
from hebbpad.core.rules import RULES, Rule

_DIGITS = "The ten digits"
_OWN = "Your patterns"
_RARE_SETTINGS = {"trials", "exact", "seed", "sets", "activity", "most", "sweeps", "relative"}


class SetupCard(Card):
    """The choice of experiment, its settings, the rules that take part, and the `run` button."""

    def __init__(self, bindings: Bindings, run: QToolButton, sets: QMenu) -> None:
        super().__init__("Experiment")
        self._document = bindings.document
        self._summary = label(role="muted", wrap=True)
        self._form = ParameterForm()
        self._rare_form = ParameterForm()
        for each in (self._form, self._rare_form):
            each.edited.connect(self._set)
            each.refused.connect(self._document.refused)
        self._across = holding(form(("Across", _across_choice(bindings))))
        self._whose = _WhosePatterns(bindings, sets)
        more = Extras("Settings", "experiment settings", self)
        settings = column(
            self._summary,
            self._whose,
            self._across,
            self._form,
            more.fold_button("Settings"),
            more.showing(self._rare_form),
            label("Rules", "heading"),
            *(_RuleFields(bindings, rule) for rule in RULES.values()),
            label("Their other settings are the Memory page's.", "muted", wrap=True),
            STRETCH,
        )
        self.add(_experiment_choice(bindings), (Scroller(holding(settings)), 1), row(run))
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
        defaults = experiment.defaults_of(pad)
        usual = [each for each in parameters if each.name not in _RARE_SETTINGS]
        rare = [each for each in parameters if each.name in _RARE_SETTINGS]
        self._form.show_values(usual, values, defaults)
        self._rare_form.show_values(rare, values, defaults)
        self._summary.setText(_summary(pad))
        self._across.setVisible(bool(chosen.across))
        self._whose.setVisible(chosen.on_patterns)


class _WhosePatterns(QWidget):
    """The choice between the ten digits and the user's patterns, which `sets` can replace."""

    def __init__(self, bindings: Bindings, sets: QMenu) -> None:
        super().__init__()
        choice = ChoiceButtons("Patterns")
        choice.set_options([_DIGITS, _OWN])
        load = menu_button(sets, "Replace yours with a set", "Load a set of patterns", wide=True)
        self.setLayout(column(choice, load))

        def show(on_digits: bool) -> None:
            choice.show_value(_DIGITS if on_digits else _OWN)
            load.setVisible(not on_digits)
            # Tab would stop at the group as well as at its chosen button, and go round in a loop.
            choice.setFocusProxy(None)  # type: ignore[arg-type]
            order_tabs(self.window())

        def choose() -> None:
            bindings.document.set("Patterns", "experiment.on_digits", choice.chosen == _DIGITS)

        choice.edited.connect(choose)
        bindings.watch(lambda pad: pad.experiment.on_digits, show)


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


def _summary(pad: Pad) -> str:
    """What the experiment does, and which rules take part if those are not just the ticked ones."""
    chosen = experiment.chosen(pad)
    sentences = [chosen.summary]
    for entry in experiment.taking_part(pad):
        if entry not in experiment.ticked_rules(pad):
            sentences.append(f"{RULES[entry.rule].title} is added, since it has this parameter.")
    if chosen.rules == 1:
        sentences.append("This one uses the first ticked rule.")
    return " ".join(sentences)


class _RuleFields(QWidget):
    """One rule's tick, recall mode and diagonal. They show the model that the experiment runs."""

    def __init__(self, bindings: Bindings, rule: Rule) -> None:
        super().__init__()
        self._rule = rule
        self.ticked = Switch(rule.title, rule.summary)
        self.mode = Choice(f"Recall mode of {rule.title}", MODE_TITLES)
        self.mode.setMinimumContentsLength(max(map(len, MODE_TITLES.values())) - 2)
        self.zero_diagonal = Switch(f"Zero diagonal for {rule.title}")
        self.zero_diagonal.setText("Zero diagonal")
        settings = row((self.mode, 1), self.zero_diagonal, gap=GAP)
        settings.setContentsMargins(2 * GAP, 0, 0, 0)
        self.setLayout(column(self.ticked, settings, gap=2))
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
        bindings.watch(self._suits, self.setVisible)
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
        self.mode.set_options({mode: MODE_TITLES[mode] for mode in modes})
        self.mode.show_value(shown)

    def _tick(self, pad: Pad, on: bool) -> Pad:
        return experiment.set_compared(pad, self._rule.name, self._entry(pad) if on else None)

    def _change(self, pad: Pad, **settings: object) -> Pad:
        return experiment.set_compared(pad, self._rule.name, self._entry(pad).but(**settings))
