import re

import pytest
from PySide6.QtWidgets import QFileDialog
from tiny_font import NO_FONT_HAS

from hebbpad.app.model import edits
from hebbpad.app.state.choosers import ask_save_path
from hebbpad.core import PatternSet, builtin_set
from hebbpad.core.files.formats import WEIGHT_FORMATS


@pytest.mark.parametrize(
    ("typed", "choice", "saved"),
    [("w.png", 0, "w.png"), ("w.xlsx", 0, "w.xlsx"), ("w", 0, "w.csv"), ("w", 2, "w.xlsx")],
)
def test_a_typed_suffix_survives_the_save_panel_of_macos(
    qapp, monkeypatch, tmp_path, typed, choice, saved
):
    def panel(parent, title, suggestion, filters, *_):
        chosen = filters.split(";;")[choice]
        allowed = tuple(re.findall(r"\*(\.\w+)", chosen))
        return str(tmp_path / (typed if typed.endswith(allowed) else typed + allowed[0])), chosen

    monkeypatch.setattr(QFileDialog, "getSaveFileName", panel)
    assert ask_save_path(None, "Export", "weights", WEIGHT_FORMATS) == tmp_path / saved


def test_an_export_that_is_open_in_excel_is_refused_before_learning(
    user, dialogs, hold, tmp_path, monkeypatch
):
    monkeypatch.setattr(type(user.page), "weights_work", lambda _: pytest.fail)
    dialogs.path = tmp_path / "w.xlsx"
    dialogs.path.touch()
    hold(dialogs.path)
    user.do("Export Weights")
    assert "it is open in another program" in dialogs.messages[0]


def test_an_export_says_which_characters_no_font_has(user, dialogs, tmp_path, install_font):
    named = PatternSet((NO_FONT_HAS,), builtin_set("textbook").grids[:1])
    user.document.edit("Load", edits.load_set, named)
    user.settle()
    dialogs.path = tmp_path / "w.png"
    user.do("Export Weights")
    (message,) = dialogs.messages
    assert message.startswith("Exported w.png.") and "U+96F6" in message
    assert dialogs.path.exists()
