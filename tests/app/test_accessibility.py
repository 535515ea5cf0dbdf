"""The main job without sight, colour or a mouse."""

import re
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAccessible, QColor, QKeySequence, QPalette
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from hebbpad.app.model.page_name import PageName
from hebbpad.app.pages.memory import explanation
from hebbpad.app.widgets.base import accessibility, theme
from hebbpad.app.widgets.base.theme import DARK, LIGHT, contrast, high_contrast, text_color_on
from hebbpad.app.widgets.grids.cells import SELECTED_COLOR, heat_colors
from hebbpad.core.display.views import picture

Key = Qt.Key
ALT, CTRL = Qt.KeyboardModifier.AltModifier, Qt.KeyboardModifier.ControlModifier
THEMES = {
    "light": LIGHT,
    "dark": DARK,
    "white on black": high_contrast(QColor("black"), QColor("white")),
    "black on white": high_contrast(QColor("white"), QColor("black")),
}
each_theme = pytest.mark.parametrize("colors", THEMES.values(), ids=THEMES)


def said_after(user, name, *keys):
    user.find(name).setFocus()
    user.key(name, *keys)
    return user.find(name).accessibleDescription()


def press(user, key, modifier=Qt.KeyboardModifier.NoModifier):
    QTest.keyClick(user.window.focusWidget(), key, modifier)
    user.settle()


def test_each_grid_says_its_cell_and_state(user):
    assert said_after(user, "Drawing grid", Key.Key_Down) == "row 2, column 1, white"
    assert said_after(user, "Drawing grid", Key.Key_Space) == "row 2, column 1, dark"
    keys = Key.Key_Down, Key.Key_Right, Key.Key_Right, Key.Key_Space
    assert said_after(user, "Cue grid", *keys) == "row 2, column 3, dark, flipped"
    assert said_after(user, "Cue grid", *[Key.Key_Down] * 2) == "row 4, column 3, white, covered"
    user.do("Lower 67 %")
    assert said_after(user, "Recall grid", Key.Key_Down) == "row 2, column 1, white, wrong"


def test_return_reads_a_whole_grid_row_by_row(user):
    assert said_after(user, "Cue grid", Key.Key_Return) == (
        "Row 1: white, 3 dark, white. Row 2: dark, 3 white, dark. Row 3: dark, 3 white, dark. "
        "Row 4: 5 white covered. Row 5: 5 white covered. Row 6: 5 white covered."
    )


def test_the_matrix_says_its_link_and_weight(user):
    # Of the three digits only the 2 is dark at the top left, and only the 0 just under that.
    assert said_after(user, "Weight matrix", Key.Key_Right) == (
        "from row 2, column 1 to row 1, column 1: −1"
    )


def test_the_associators_matrix_says_the_names_of_its_features(user):
    user.do("Associator")
    name = user.page.weights.map.canvas.accessibleName()
    assert said_after(user, name, Key.Key_Right) == "from texture to fruit: +1.15"


def test_the_reason_for_a_cell_is_announced_and_can_be_reached_with_tab(user, monkeypatch):
    said = []
    monkeypatch.setattr(explanation, "announce", lambda widget, words: said.append(words))
    said_after(user, "Recall grid", Key.Key_Space)
    # Only the 2 is dark there, and the cue overlaps the digits by 16, 10 and 0.
    assert said == ["Row 1, column 1: signal −16 and crosstalk −10 make −26, so it is white."]
    user.find("Explanations").setFocus()
    press(user, Key.Key_Tab)
    assert user.window.focusWidget().accessibleName() == said[0]


def test_the_chart_of_eigenvalues_is_described(user):
    user.unfold()
    user.open_tab("Views of the weights", "Eigenvalues")
    words = user.page.weights.spectrum.content.accessibleDescription()
    assert words.startswith("Eigenvalue against") and words.endswith("table of its numbers.")


@pytest.mark.parametrize(("system", "count"), [("win32", 1), ("darwin", 1), ("linux", 0)])
def test_a_cell_is_announced_where_qt_passes_no_description_on(user, monkeypatch, system, count):
    said = []
    user.find("Cue grid").setFocus()
    monkeypatch.setattr(accessibility, "sys", SimpleNamespace(platform=system))
    monkeypatch.setattr(accessibility, "announce", lambda widget, words: said.append(words))
    press(user, Key.Key_Right)
    assert said == ["row 1, column 2, dark"] * count


@pytest.mark.parametrize("page", PageName)
def test_no_name_or_description_holds_markup_or_only_a_number(user, page):
    user.do(page, "Lessons")
    user.unfold()
    for widget in user.window.findChildren(QWidget):
        # Qt falls back on the tooltip, so this asks as a screen reader does.
        spoken = QAccessible.queryAccessibleInterface(widget)
        words = f"{spoken.text(QAccessible.Text.Name)} {spoken.text(QAccessible.Text.Description)}"
        assert not re.search(r"</?[a-z]+[ />]|&[a-z]+;|Chart \d", words)


def test_draw_has_the_focus_at_first_and_hints_at_its_keys(user):
    assert user.find("Drawing grid").hasFocus()
    user.find("Pages").setFocus()
    press(user, Key.Key_Tab)
    press(user, Key.Key_Tab)
    assert user.find("Drawing grid").hasFocus()
    assert user.find("Use arrows and Space").isVisible()


def test_contrast_is_that_of_wcag():
    assert contrast(QColor("black"), QColor("white")) == pytest.approx(21)
    assert contrast(QColor("#767676"), QColor("white")) == pytest.approx(4.54, abs=0.01)


@each_theme
def test_text_has_a_contrast_of_four_and_a_half_on_every_fill(colors):
    texts = colors.text, colors.muted, colors.accent, colors.good, colors.bad
    grounds = colors.window, colors.card, colors.base, colors.button, colors.tint
    pairs = [*product(texts, grounds), (colors.on_accent, colors.accent)]
    assert [pair for pair in pairs if contrast(*map(QColor, pair)) < 4.5] == []
    fills = heat_colors(colors).tolist()
    assert min(contrast(text_color_on(*fill), QColor(*fill)) for fill in fills) >= 4.5


@each_theme
def test_marks_have_a_contrast_of_three_on_dark_cells_and_white(colors):
    marks = SELECTED_COLOR, picture.FLIP_COLOR, picture.WRONG_COLOR, picture.TIE_COLOR
    pairs = product((*marks, picture.COVER_COLOR), (colors.ink, colors.paper))
    assert [pair for pair in pairs if contrast(*map(QColor, pair)) < 3] == []


@pytest.mark.parametrize("look", ["Light", "Dark"])
def test_in_grey_each_negative_weight_has_a_minus_sign_and_no_other(user, look):
    user.do(look, "Digits")
    canvas = user.find("Weight matrix")
    pixels = canvas.grab().toImage()
    for entry, weight in np.ndenumerate(canvas.values):
        cell = canvas.entry_rect(*entry)
        x, y = int(cell.center().x()), int(cell.center().y())
        ratio = contrast(pixels.pixelColor(x, y), pixels.pixelColor(x, y - 3))
        assert ratio >= 3 if weight < 0 else ratio == 1


def test_the_systems_contrast_setting_brings_its_own_colours(qapp, monkeypatch):
    monkeypatch.setattr(theme, "_system_wants_contrast", lambda: True)
    monkeypatch.setattr(
        theme, "_system_ground_and_text", lambda: (QColor("navy"), QColor("yellow"))
    )
    theme.apply_theme("system", large_text=False)
    assert qapp.palette().color(QPalette.ColorRole.Window) == QColor("navy")
    assert qapp.palette().color(QPalette.ColorRole.WindowText) == QColor("yellow")
    assert theme.colors().muted == theme.colors().border == "#ffff00"


def test_the_systems_colours_are_found_under_hebbpads_own(qapp):
    theme.apply_theme("dark", large_text=False)
    ground, _ = theme._system_ground_and_text()
    assert ground != QColor(DARK.base) == qapp.palette().color(QPalette.ColorRole.Base)


def test_a_pages_keys_act_only_on_that_page_and_never_in_a_text_box(user):
    before = user.pad.cue
    user.find("Name").setFocus()
    press(user, Key.Key_7, ALT)
    user.do("Plasticity")
    press(user, Key.Key_7, ALT)
    assert user.pad.cue == before
    user.do("Memory")
    press(user, Key.Key_7, ALT)
    assert user.pad.cue.flipped.count("#") == 7


def test_a_pages_command_from_the_menu_shows_its_page(user):
    user.do("Plasticity", "7 Flips")
    assert user.window.pages.name == PageName.MEMORY


def test_the_edit_menu_cuts_copies_pastes_and_selects_in_a_text_box(user):
    user.type("Name", "cat", enter=False)
    user.do("Select All", "Copy", "Cut")
    assert (user.find("Name").text(), QApplication.clipboard().text()) == ("", "cat")
    user.do("Paste", "Paste")
    assert user.pad.drawing_name == "catcat"
    assert user.action("Select All").shortcut() == QKeySequence.StandardKey.SelectAll


def test_in_a_grid_only_paste_does_anything_and_that_imports_patterns(user, dialogs):
    QApplication.clipboard().setText("##...\n" * 6)

    def note_and_cancel(dialog):
        dialogs.messages.append(type(dialog).__name__)
        dialog.reject()

    dialogs.answers = [note_and_cancel]
    user.find("Cue grid").setFocus()
    user.do("Select All", "Cut", "Copy")
    press(user, Key.Key_V, CTRL)
    assert dialogs.messages == ["ImportDialog"]


@pytest.mark.parametrize("page", PageName)
def test_at_twice_the_size_a_page_beside_a_lesson_scrolls_one_way_only(user, page):
    # What 200 % leaves of a screen of 1920×1080.
    user.window.resize(960, 490)
    user.do(page, "Lessons")
    assert user.window.size().toTuple() == (960, 490)
    scroller = user.window.pages.currentWidget()
    assert user.page.width() <= scroller.viewport().width()
    assert user.find("Lesson text").width() >= 13 * user.window.fontMetrics().height()


@pytest.mark.parametrize("page", PageName)
def test_with_large_text_too_no_page_scrolls_sideways(user, page):
    user.window.resize(960, 490)
    user.do("Large Text", "Lessons", page)
    assert user.page.width() <= user.window.pages.currentWidget().viewport().width()


def test_a_question_that_is_too_long_for_its_line_wraps(user):
    user.window.resize(960, 490)
    user.do("Large Text", "Lessons")
    assert user.page.width() <= user.window.pages.currentWidget().viewport().width()
    user.do("Large Text")
    user.window.resize(1366, 700)
    user.settle()
    assert user.page.question.story.isVisible() and not user.page.question.question.wordWrap()


def test_a_stacked_page_begins_with_the_main_job_and_comes_apart_again(user):
    def places():
        names = "Drawing grid", "Stored patterns", "Weight matrix"
        return [user.find(name).mapTo(user.page, QPoint()) for name in names]

    side_by_side = places()
    user.window.resize(700, 490)
    user.settle()
    drawing, stored, matrix = places()
    assert drawing.y() < stored.y() < matrix.y()
    user.window.resize(1280, 720)
    user.settle()
    assert places() == side_by_side
