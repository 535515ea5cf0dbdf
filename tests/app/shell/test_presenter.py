from xml.etree import ElementTree

import pytest
from driver import Driver
from PySide6.QtCore import Qt
from PySide6.QtGui import QCursor, QGuiApplication, QImage

from hebbpad.app.model.page_name import PageName
from hebbpad.app.widgets.cards.card import Card
from hebbpad.app.window import MainWindow


def shown_cards(user):
    return [card for card in user.window.findChildren(Card) if card.isVisible()]


def choose(card, text):
    next(each for each in card.menu.actions() if text in each.text().replace("&", "")).trigger()


@pytest.mark.parametrize("page", tuple(PageName))
def test_any_card_fills_the_window_with_larger_text_and_comes_back(user, page):
    user.do(page, "Lessons")
    cards, usual = shown_cards(user), user.page.font().pointSizeF()
    sizes = [card.width() for card in cards]
    # The Associator's answer stays under the card that it speaks of.
    least_height = 560 if page == PageName.ASSOCIATOR else 620
    for card in cards:
        choose(card, "Fill Window")
        user.settle()
        assert shown_cards(user) == [card]
        assert 1240 < card.width() < 1280 and least_height < card.height() < 720
        assert card.heading.font().pointSizeF() > usual
        user.do("Show All Cards")
        assert [card.width() for card in shown_cards(user)] == sizes
        assert card.font().pointSizeF() == usual


def test_a_card_is_copied_and_saved_as_a_picture(user, dialogs, tmp_path):
    user.do("Lower 67 %")
    user.stroke("Recall grid", (1, 0))
    card = user.page.explanation
    choose(card, "Copy as Picture")
    assert QGuiApplication.clipboard().image().size() == card.size() * 2
    for suffix in ("png", "svg", "pdf"):
        dialogs.path = tmp_path / f"why.{suffix}"
        choose(card, "Save Picture")
    assert QImage(tmp_path / "why.png").size() == card.size() * 2
    assert "signal +12" in " ".join(ElementTree.parse(tmp_path / "why.svg").getroot().itertext())
    assert (tmp_path / "why.pdf").read_bytes().startswith(b"%PDF")


def test_a_saved_picture_has_no_controls_and_no_hints(user, dialogs, tmp_path):
    def words_in(card):
        dialogs.path = tmp_path / f"{card.title}.svg"
        choose(card, "Save Picture")
        return " ".join(ElementTree.parse(dialogs.path).getroot().itertext())

    user.press("More views")
    weights = words_in(user.page.weights)
    assert "the cue, cell by cell" in weights
    assert "Histogram" not in weights and "Export" not in weights
    assert "click" not in words_in(user.page.draw).lower()
    assert "Click" not in words_in(user.page.patterns)
    assert user.find("Views of the weights") and user.find("Noise")


def test_the_key_enlarges_the_card_under_the_pointer(user):
    # What Qt is left believing once a card's menu has opened a dialog.
    user.page.patterns.setAttribute(Qt.WidgetAttribute.WA_UnderMouse)
    pointed = user.page.corrupt
    QCursor.setPos(pointed.mapToGlobal(pointed.rect().center()))
    user.do("Fill Window")
    assert shown_cards(user) == [pointed]
    QCursor.setPos(-1, -1)


def test_a_dragged_border_stays_at_the_next_start(user):
    split = user.page.weights.parentWidget().parentWidget()
    split.moveSplitter(300, 1)
    later = Driver(MainWindow())
    assert later.page.patterns.width() == user.page.patterns.width() == 300
    later.close()
