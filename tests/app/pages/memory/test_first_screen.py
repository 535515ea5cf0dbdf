"""What a newcomer meets on the Memory page."""

import re

import numpy as np
import pytest
from driver import LEFT, Driver, wait_until
from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QWidget

from hebbpad.app.model import cue_edits, edits
from hebbpad.app.widgets.cards import question
from hebbpad.app.widgets.cards.card import Card
from hebbpad.app.window import MainWindow
from hebbpad.core import PatternSet

JARGON = "energy", "overlap", "crosstalk", "signal", "net input", "histogram", "eigenvalue"


def words_on(page):
    widgets = [each for each in page.findChildren(QWidget) if each.isVisible()]
    return " ".join(each.text() for each in widgets if isinstance(each, QLabel | QAbstractButton))


def verdict(user):
    return user.page.explanation.headline.text()


def point_at(user, title, text):
    line = user.find(f"{title} equation")
    index = [symbol.text for symbol in line.symbols].index(text)
    QTest.mouseMove(line, line.symbol_rects()[index].center().toPoint())
    user.settle()


def test_it_opens_with_few_words_and_no_jargon(user):
    words = words_on(user.page).lower()
    assert len(re.findall(r"[a-z']{2,}", words)) <= 80
    assert [term for term in JARGON if term in words] == []
    assert user.find("Drawing grid").height() >= 240
    with_menus = [c.title for c in user.page.findChildren(Card) if c.menu_button.isVisible()]
    assert sorted(with_menus) == ["Stored", "Weights"]


def test_a_click_on_a_cell_opens_the_explanation_and_it_stays_open(user):
    assert user.find("Recall grid").selected is None
    user.stroke("Recall grid", (1, 0))
    assert user.page.explanation.cell.words.text().startswith("Row 2, column 1")
    user.click_item("Stored patterns", 1)
    assert user.find("Pushes").isVisible()
    later = Driver(MainWindow())
    assert later.find("Pushes").isVisible()
    later.press("Hide the explanation")
    assert not later.page.explanation.tabs.isVisible()
    later.close()


def test_a_first_letter_comes_back_and_corrupt_invites_the_next_step(user):
    user.stroke("Drawing grid", (5, 0), (1, 0))
    user.stroke("Drawing grid", (0, 1), (0, 3))
    user.stroke("Drawing grid", (1, 4), (5, 4))
    user.stroke("Drawing grid", (3, 1), (3, 3))
    user.type("Name", "A")
    assert user.seen("Cue grid") == user.seen("Recall grid") == user.pad.patterns[-1].cells
    assert verdict(user) == "✓ Recalled “A” from an undamaged cue."
    assert user.page.corrupt.key.hint == "Now damage this cue"
    user.stroke("Cue grid", (2, 2))
    assert verdict(user) == "✓ Recalled “A” from a cue with 1 flipped cell."
    assert user.page.corrupt.key.hint == "The cue: paint on it"


def test_the_verdict_of_a_failure_says_what_the_cue_was(user):
    user.do("Lower 67 %")
    assert verdict(user) == "✗ Did not recall “0” from 33 % of it: 10 cells are wrong."


def test_the_verdict_of_a_cycle_says_so(user):
    pad = edits.load_set(user.pad, PatternSet(("A",), np.ones((1, 1, 2), np.int16)))
    pad = cue_edits.flip_cells(cue_edits.restore_cue(pad), [(0, 1)], True)
    user.document.load(edits.with_settings(pad, mode="sync", zero_diagonal=True), None)
    user.settle()
    assert verdict(user) == "✗ Did not recall “A”: the cells go round a cycle, and never settle."


def test_the_brush_is_a_switch(user):
    user.do("Restore Cue")
    user.press("Cover brush")
    assert not user.find("Flip brush").isChecked()
    user.stroke("Cue grid", (0, 0))
    user.press("Flip brush")
    assert not user.find("Cover brush").isChecked()
    user.stroke("Cue grid", (0, 1))
    assert (user.pad.cue.occluded[:2], user.pad.cue.flipped[:2]) == ("#.", ".#")


@pytest.mark.parametrize(
    ("settings", "storing", "recalling"),
    [
        ({}, "W = Σ x xᵀ", "y = sign(W x)"),
        ({"rate": 0.5}, "W = γ Σ x xᵀ", "y = sign(W x)"),
        ({"sequence": True}, "W = Σ t xᵀ", "y = sign(W x)"),
        ({"zero_diagonal": True, "divide_by_n": True}, "W = Σ x xᵀ, then ÷ N, wᵢᵢ = 0", None),
        ({"temperature": 2.0}, "W = Σ x xᵀ", "y = sign(W x + noise)"),
        ({"rule": "pseudoinverse"}, "W = X X⁺", "y = sign(W x)"),
        ({"rule": "delta"}, "W ← W + γ (x − W x) xᵀ", "y = sign(W x)"),
        ({"rule": "covariance"}, "W = ½ Σ (z − ρ)(z − ρ)ᵀ", "y = sign(W x + b)"),
        ({"rule": "attention"}, "No W: it keeps X", "y = sign(X softmax(β Xᵀ x))"),
    ],
)
def test_the_equations_follow_the_rule(user, settings, storing, recalling):
    user.document.edit("Set", lambda pad: edits.with_settings(pad, **settings))
    user.settle()
    assert user.find("Store equation").text() == storing
    assert user.find("Recall equation").text() == (recalling or "y = sign(W x)")


@pytest.mark.parametrize(
    ("title", "symbol", "name"),
    [
        ("Store", "W", "Weight matrix"),
        ("Store", "x", "Stored patterns"),
        ("Recall", "x", "Cue grid"),
        ("Recall", "y", "Recall grid"),
    ],
)
def test_pointing_at_a_symbol_lights_what_it_stands_for(user, title, symbol, name):
    point_at(user, title, symbol)
    widget = user.find(name)
    place = widget.rect().translated(widget.mapTo(user.page, widget.rect().topLeft()))
    assert user.page.highlight.isVisible() and user.page.highlight.frames[0] == place
    assert user.page.weights.reading.text().startswith(f"{symbol}: ")
    point_at(user, title, "=")
    assert not user.page.highlight.isVisible()


def test_an_example_keeps_its_story_until_the_user_moves_on(user):
    def story():
        return user.page.question.example.text(), user.page.question.story.text()

    assert story() == ("The textbook's digits.", "Drag Cover until the recall fails.")
    user.open_example("Too many patterns")
    user.do("Switch Pattern On or Off", "7 Flips")
    assert story()[0] == "Too many patterns."
    user.do("Letters")
    assert story() == ("", "")
    user.do("Undo")
    assert story()[0] == "Too many patterns."


def test_a_verdict_is_announced_once_when_the_recall_has_played(user, monkeypatch):
    # The opening verdict is announced too, a moment after the window is shown.
    (delay,) = user.page.explanation.headline.findChildren(QTimer)
    wait_until(lambda: not delay.isActive())
    said = []
    monkeypatch.setattr(question, "announce", lambda widget, words: said.append(words))
    user.do("Motion")
    user.click_item("Stored patterns", 1)
    wait_until(lambda: said)
    assert said == ["✓ Recalled “1” from half of it."]


def test_the_first_click_explains_its_own_cell_though_the_grid_then_shrinks(user):
    grid = user.find("Recall grid")
    height = grid.height()
    spot = grid.mapTo(user.window, user.centre("Recall grid", 2, 2))
    QTest.mousePress(user.window.windowHandle(), LEFT, pos=spot)
    user.settle()
    QTest.mouseRelease(user.window.windowHandle(), LEFT, pos=spot)
    user.settle()
    assert grid.height() < 0.8 * height
    assert user.page.explanation.cell.words.text().startswith("Row 3, column 3:")


def test_a_double_click_on_store_stores_one_pattern(user, monkeypatch):
    monkeypatch.setattr(QApplication, "doubleClickInterval", lambda: 10**6)
    user.stroke("Drawing grid", (0, 0), (5, 0))
    store = user.find("Store")
    spot = store.mapTo(user.window, store.rect().center())
    for _ in range(2):
        QTest.mouseClick(user.window.windowHandle(), LEFT, pos=spot)
        user.settle()
    assert len(user.pad.patterns) == 4
