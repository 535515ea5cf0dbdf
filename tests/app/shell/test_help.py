import re
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QListWidget, QMenu

from hebbpad.app.shell.help import Keys, Manual
from hebbpad.app.widgets.base.theme import DARK, LIGHT

DOCS = Path(__file__).parents[3] / "docs"


def test_the_manual_has_every_page_with_its_pictures_and_follows_links(user):
    user.do("Manual")
    manual = user.window.findChild(Manual)
    assert manual.findChild(QListWidget).count() == len(list(DOCS.glob("*.md")))
    picture = re.search(r'<img src="(.*?)"', manual.page.toHtml())[1]
    assert manual.page.loadResource(2, QUrl(picture)).width() > 500
    manual.follow(QUrl("library.md#files"))
    assert manual.findChild(QListWidget).currentItem().text() == "The library"
    assert manual.page.verticalScrollBar().value() > 0


def test_the_manuals_links_follow_the_theme_and_its_place_stays(user):
    user.do("Manual")
    page = user.window.findChild(Manual).page
    page.verticalScrollBar().setValue(300)
    assert LIGHT.accent in page.toHtml()
    user.do("Dark")
    assert DARK.accent in page.toHtml() and LIGHT.accent not in page.toHtml()
    assert page.verticalScrollBar().value() == 300


def test_the_keys_are_those_of_the_commands(user):
    user.do("Keys")
    assert "Lower 67 %\nAlt+6" in user.window.findChild(Keys).page.toPlainText()


def test_the_menu_bar_is_short(user):
    def items(menu):
        actions = [each for each in menu.actions() if each.isVisible() and not each.isSeparator()]
        return len(actions)

    # Kept, since PySide 6.8 drops a menu's wrapper with that of its action.
    titles = user.window.menuBar().actions()
    menus = [action.menu() for action in titles]
    assert all(isinstance(menu, QMenu) for menu in menus)
    assert 30 < sum(map(items, menus)) <= 60
