"""The Rule card: the learning rule, and its settings folded away under it."""

from functools import partial

from PySide6.QtWidgets import QSizePolicy

from hebbpad.app.model import edits
from hebbpad.app.pages.rule_picker import RulePicker
from hebbpad.app.state.bindings import Bindings
from hebbpad.app.widgets.base.layout import STRETCH, column
from hebbpad.app.widgets.base.text import label
from hebbpad.app.widgets.cards.card import Card, Fold
from hebbpad.app.widgets.controls.buttons import button
from hebbpad.app.widgets.controls.fields import Choice
from hebbpad.core.memory.memory import Memory
from hebbpad.core.pad.fields import Pad
from hebbpad.core.rules import RULES


class RuleCard(Card):
    """The choice of rule, with whatever went wrong in learning."""

    def __init__(self, bindings: Bindings) -> None:
        super().__init__("Rule")
        self._document = bindings.document
        self._safe_rate: float | None = None
        self._picker = RulePicker(bindings, RULES, "memory", edits.choose_rule)
        self.problem = label(role="problem", wrap=True)
        self._fix_button = button(self._use_safe_rate, "Use that rate", wide=True)
        names = "zero_diagonal", "divide_by_n", "ties"
        conventions = bindings.form(
            *(f"memory.{name}" for name in names), "cue.occluded_as", "recall.seed"
        )
        conventions.insertRow(0, bindings.setting("memory.sequence", edits.set_sequence))
        for place, name in enumerate(("sequence", *names)):
            bindings.watch(partial(_applies, name), partial(conventions.setRowVisible, place))
        fold = Fold("Settings", column(self._picker.details, conventions, STRETCH, gap=5))
        for choice in fold.findChildren(Choice):
            # So that a row wraps before its choice is cut.
            choice.setSizePolicy(QSizePolicy.Policy.Minimum, QSizePolicy.Policy.Fixed)
        self.add(self._picker, self.problem, self._fix_button, (fold, 1))
        self._is_answer_hidden = False
        self.problem.hide()
        self._fix_button.hide()

    def show_memory(self, memory: Memory) -> None:
        """Show the values that the rule used, and whether it diverged."""
        self._picker.show_defaults(memory.rule.name, memory.parameters)
        divergence = memory.divergence
        self._safe_rate = divergence.safe_rate if divergence else None
        self.problem.setText(divergence.message if divergence else memory.remark)
        self.set_answer_hidden(self._is_answer_hidden)

    def set_answer_hidden(self, hidden: bool) -> None:
        """Hide or show how the learning ended."""
        self._is_answer_hidden = hidden
        self.problem.setVisible(bool(self.problem.text()) and not hidden)
        self._fix_button.setVisible(self._safe_rate is not None and not hidden)

    def _use_safe_rate(self) -> None:
        self._document.set("Rate", "memory.rate", self._safe_rate)


def _applies(name: str, pad: Pad) -> bool:
    return name not in pad.memory.ineffective()
