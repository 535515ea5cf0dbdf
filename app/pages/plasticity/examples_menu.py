"""The menu of the Plasticity page's examples."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu

from hebbpad.app.model.plasticity.examples import (
    compare_rules,
    examples,
    grow_receptive_fields,
    start_from_formula,
)
from hebbpad.app.model.plasticity.own_rule import copy_rule
from hebbpad.app.state.document import Document
from hebbpad.core.pad.fields import Pad
from hebbpad.core.plasticity import PLASTICITY_RULES


def fill_examples(menu: QMenu, document: Document) -> None:
    """Put a command in `menu` for each example, and for editing each built-in rule."""

    def add(to: QMenu, title: str, edit: Callable[[Pad, str], Pad], name: str) -> None:
        to.addAction(title, partial(document.edit, "Example", edit, name))

    for title in examples().comparisons:
        add(menu, title, compare_rules, title)
    menu.addSeparator()
    for title in examples().formulas:
        add(menu, title, start_from_formula, title)
    built_in = menu.addMenu("Edit a built-in rule")
    for name, rule in PLASTICITY_RULES.items():
        add(built_in, f"{rule.title} as a formula", copy_rule, name)
    menu.addSeparator()
    for title in examples().receptive_fields:
        add(menu, title, grow_receptive_fields, title)
