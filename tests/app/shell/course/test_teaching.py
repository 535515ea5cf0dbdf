"""Second tries, guesses, scores and the highlighter, in the real window."""

from driver import Driver
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from hebbpad.app.shell.course.highlighter import find_part
from hebbpad.app.shell.course.lesson_list import CHAPTER_ROLE
from hebbpad.app.shell.course.overlays import Dimmer, Overlay, Ring
from hebbpad.app.window import MainWindow


def begin(user, lesson):
    user.window.courses.show(True)
    user.choose("Lesson", lesson)
    user.do("Set Up Lesson")


def said(user):
    step = user.window.courses.parts.panel.step
    return f"{step.text.toPlainText()}\n{step.feedback.text.toPlainText()}"


def pick(user, choice):
    user.press(choice)
    user.press("Check the answer")


def under(user, kind):
    return [each.target for each in user.window.findChildren(kind) if not each.isHidden()]


def test_a_first_wrong_answer_gets_the_hint_and_the_second_the_answer(user):
    begin(user, "similarity")
    user.type("Your answer", "7")
    user.type("Your answer", "7")
    assert "Hint: Multiply" in said(user) and "The answer is" not in said(user)
    assert not user.page.answer.isVisible()
    assert user.window.close()
    later = Driver(MainWindow())
    begin(later, "similarity")
    later.type("Your answer", "8")
    shown = said(later), later.page.answer.isVisible()
    later.close()
    assert "Not quite. The answer is 3." in shown[0] and shown[1]


def test_typing_replaces_a_first_try(user):
    begin(user, "energy")
    for typed in ("2", "1"):
        QTest.keyClicks(QApplication.focusWidget(), typed)
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
    assert "Right" in said(user)


def test_a_near_miss_is_named_and_the_second_try_can_be_given_up(user):
    begin(user, "orthonormal")
    user.press("Next step")
    user.type("Your answer", "1 0 0 -1; 0 1 1 0")
    assert "Look again at row 2." in said(user)
    user.press("Show the answer")
    assert "Not quite. The answer is" in said(user)


def test_a_goal_gives_its_hint_and_then_a_way_and_no_stale_verdict(user):
    begin(user, "damage")
    pick(user, "5")
    user.press("Next step")
    user.press("Check the answer")
    assert "You have 5 stable patterns" in said(user) and "0.95" not in said(user)
    user.press("Check the answer")
    user.type("Pruned", "0.9")
    assert "One way: Set Pruned to 0.95." in said(user) and "Not yet" not in said(user)


def test_only_a_lesson_done_right_gets_a_tick(user):
    begin(user, "postulate")
    for tries, title in ((("5", "6"), "(3/4 right)"), (("5", "3"), "✓")):
        user.do("Start Lesson Afresh")
        user.press("Next")
        user.stroke("Drawing grid", (0, 0))
        user.do("Store")
        user.press("Check the answer")
        user.press("Next")
        for answer in ("1", "-1"):
            user.type("Your answer", answer)
            user.press("Next")
        for answer in tries:
            user.type("Your answer", answer)
        assert user.find("Lesson").currentText() == f"1. Hebb's postulate {title}"


def test_a_guess_is_not_counted_and_nor_is_the_only_choice_left(user):
    begin(user, "delta")
    pick(user, "1")
    assert "A fair guess. The answer is 10." in said(user)
    user.press("Next step")
    pick(user, "no")
    assert "will not earn the ✓" in said(user)
    assert user.find("Lesson").currentText().endswith("(begun)")
    pick(user, "yes")
    user.press("Next step")
    pick(user, "yes")
    assert user.find("Lesson").currentText().endswith("(0/1 right)")


def test_a_guess_of_the_authors_own_hides_the_outcome(user):
    begin(user, "sequences")
    user.stroke("Your drawing", (0, 0))
    user.press("Check the answer")
    user.stroke("Your drawing", (1, 0))
    user.press("Check the answer")
    assert user.page.recall.grid.isVisible()
    user.press("Next step")
    assert not user.page.recall.grid.isVisible()
    pick(user, "It runs backwards")
    assert user.page.recall.grid.isVisible()


def test_a_step_points_at_its_subject_and_moves_on_with_the_answer(user):
    begin(user, "decay")
    page = user.page
    assert under(user, Ring) == [page.patterns]
    assert page.draw in under(user, Dimmer) and page.rule not in under(user, Dimmer)
    user.type("Your answer", "1/4")
    assert under(user, Ring) == [page.explanation] and page.learning.isVisible()
    user.press("Back to My Work")
    assert under(user, Overlay) == []


def test_a_lesson_opens_only_the_settings_that_it_needs_and_leaves_the_users_own(user):
    user.do("Settings")
    settings = user.action("Settings")
    begin(user, "dense")
    assert not settings.isChecked()
    user.press("Next step")
    user.press("Next step")
    assert under(user, Ring) == [user.find("Degree n")]
    user.press("Next step")
    assert not settings.isChecked()
    user.press("Back to My Work")
    assert settings.isChecked()


def test_the_remedy_is_not_offered_where_the_goal_asks_for_something_else(user):
    begin(user, "dense")
    pick(user, "1")
    user.press("Next step")
    user.press("Next step")
    assert not find_part(user.page, "Remedy").isVisible()
    begin(user, "capacity")
    for choice in ("5", "1"):
        pick(user, choice)
        user.press("Next step")
    assert not find_part(user.page, "Remedy").isVisible()
    user.choose("Rule", "pseudoinverse")
    user.press("Check the answer")
    assert "Here only the ticked patterns may change, so your other" in said(user)


def test_all_that_the_lessons_point_at_is_on_their_pages(user):
    begin(user, "postulate")
    tasks = user.window.courses.parts.controller.session.sheet.tasks
    missing = [
        (key, name)
        for key in user.each_lesson_step()
        for name in (*tasks[key].step.show, *tasks[key].step.show_after)
        if not find_part(user.page, name)
    ]
    assert missing == []


def test_the_list_has_a_heading_over_each_chapter(user):
    user.do("Lessons")
    lessons = user.find("Lesson")
    opening = [row + 1 for row in range(lessons.count()) if lessons.itemData(row, CHAPTER_ROLE)]
    assert opening == [1, 6, 10, 14, 18]
