"""Every page, example and lesson step can be read in full, on a small screen and a large one."""

import pytest
from fitting import misfits
from PySide6.QtWidgets import QTabBar

from hebbpad.app.model.page_name import PageName
from hebbpad.app.teaching.examples import examples
from hebbpad.core import RULES

# What is left of 1366×768 and of 1920×1080 beside a task bar and under a title bar.
pytestmark = pytest.mark.parametrize("size", [(1366, 700), (1920, 1000)], ids=["small", "large"])


def misfits_in_each_tab(user):
    found = misfits(user.window)
    for bar in user.page.findChildren(QTabBar):
        if not bar.isVisible():
            continue
        opened = bar.currentIndex()
        for index in set(range(bar.count())) - {opened}:
            bar.setCurrentIndex(index)
            user.settle()
            found += misfits(user.window)
        bar.setCurrentIndex(opened)
    return sorted(set(found))


def test_text_that_does_not_fit_is_found(user, size):
    user.window.resize(*size)
    user.page.explanation.headline.setText("endless " * 50)
    user.find("Store").setFixedWidth(20)
    found = {each.partition(":")[0] for each in misfits(user.window)}
    assert found == {"shrunk", "elided", "QToolButton"}


@pytest.mark.parametrize("page", tuple(PageName))
def test_each_page_fits_beside_the_lessons(user, size, page):
    user.window.resize(*size)
    user.do(page, "Lessons")
    assert misfits_in_each_tab(user) == []


def test_the_settings_leave_room_for_three_patterns(user, size):
    user.window.resize(*size)
    user.do("Lessons")
    user.unfold()
    stored = user.find("Stored patterns")
    assert stored.viewport().height() >= 3 * stored.sizeHintForRow(0)
    assert misfits(user.window) == []


def test_each_rule_fits(user, size):
    user.window.resize(*size)
    user.do("Lessons", "Settings", "Lower 67 %")
    found = {}
    for rule in RULES:
        user.choose("Rule", rule)
        found[rule] = misfits(user.window)
    assert [(rule, each) for rule in found for each in found[rule]] == []


def test_each_example_fits(user, size):
    user.window.resize(*size)
    found = {}
    for example in examples():
        user.open_example(example.lesson.title)
        found[example.lesson.title] = misfits_in_each_tab(user)
    assert [(title, each) for title in found for each in found[title]] == []


def test_each_step_of_each_lesson_fits(user, size):
    user.window.resize(*size)
    user.do("Lessons")
    found = {}
    for key in user.each_lesson_step():
        found[key] = misfits(user.window)
    assert len(found) > 50
    assert [(key, each) for key in found for each in found[key]] == []
