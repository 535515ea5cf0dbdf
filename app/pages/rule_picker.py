"""A choice of rule, with its formula and only its own parameters, built from the table of rules."""

from collections.abc import Callable, Iterable, Mapping
from operator import attrgetter
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from hebbpad.app.model.edits import changed
from hebbpad.app.state.bindings import Bindings
from hebbpad.app.widgets.base.layout import column
from hebbpad.app.widgets.base.text import label
from hebbpad.app.widgets.controls.fields import Choice
from hebbpad.app.widgets.controls.parameter_form import ParameterForm
from hebbpad.core.display.text.glossary import symbols_of
from hebbpad.core.memory.spec import RuleSpec
from hebbpad.core.pad.fields import Pad
from hebbpad.core.rules import RULES


class RulePicker(QWidget):
    """Chooses among the rules `names` for the `RuleSpec` at `path` in the pad.

    `choose` is the edit that changes the rule. The picker's owner lays out its `details`: a
    summary, the formula and the parameters.
    """

    def __init__(
        self, bindings: Bindings, names: Iterable[str], path: str, choose: Callable[[Pad, str], Pad]
    ) -> None:
        super().__init__()
        self._document = bindings.document
        self._path = path
        # The rule that was learned last, and the values that it used.
        self._resolved: tuple[str, Mapping[str, Any]] = "", {}
        choice = Choice("Rule", {name: RULES[name].title for name in names}, "The learning rule")
        bindings.bind(choice, "Rule", f"{path}.rule", choose)
        self._formula = label(role="formula", wrap=True)
        self._summary = label(role="muted", wrap=True)
        self._formula.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._form = ParameterForm()
        self._form.edited.connect(self._set)
        self._form.refused.connect(self._document.refused)
        self.details = column(self._summary, self._formula, self._form, gap=5)
        self.setLayout(column(choice))
        bindings.watch(attrgetter(path), self._show)

    def show_defaults(self, rule: str, resolved: Mapping[str, Any]) -> None:
        """Show the values that learning used for parameters that are left to the rule."""
        if self._resolved != (rule, resolved):
            self._resolved = rule, resolved
            self._show(attrgetter(self._path)(self._document.pad))

    def _show(self, spec: RuleSpec) -> None:
        rule = RULES[spec.rule]
        resolved_for, resolved = self._resolved
        defaults = resolved if resolved_for == rule.name else {}
        self._formula.setText(rule.formula)
        self._formula.setToolTip(symbols_of(rule.formula))
        self._summary.setText(rule.summary)
        self._form.show_values(rule.parameters, spec.parameters, defaults)

    def _set(self, name: str, value: object, gesture: object) -> None:
        self._document.edit(
            name.capitalize(), changed, f"{self._path}.{name}", value, gesture=gesture
        )
