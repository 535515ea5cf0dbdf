from itertools import product

import pytest
from coursework import asking, course_of
from driver import Driver, wait_until
from pypdf import PdfReader
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit
from samples import DATA, lesson_task

from hebbpad.app.teaching.course.course import read_course
from hebbpad.app.teaching.questions.tasks import tasks_of
from hebbpad.app.widgets.base.theme import DARK, LIGHT
from hebbpad.app.window import MainWindow

HOMEWORK = DATA / "homework.toml"


def begin(user, lesson):
    user.do("Lessons")
    user.choose("Lesson", lesson)
    user.press("Set up this lesson")


def said(user):
    step = user.window.courses.parts.panel.step
    return f"{step.text.toPlainText()}\n{step.feedback.text.toPlainText()}"


def test_the_outcome_is_hidden_until_the_student_answers(user, dialogs, tmp_path):
    begin(user, "digits")
    user.type("Your answer", "16")
    # The next question is about the same recall.
    assert not user.page.recall.grid.isVisible()
    user.press("Next step")
    zero = ".###./#...#/#...#/#...#/#...#/.###."
    assert not user.page.recall.grid.isVisible()
    dialogs.path = tmp_path / "results.csv"
    user.window.menus.export_results.trigger()
    assert not dialogs.path.exists()
    user.press("Check the answer")
    assert not user.page.recall.grid.isVisible()
    user.stroke("Your drawing", (5, 1))
    user.press("Check the answer")
    assert "Not quite" in said(user) and "6 cells" in said(user)
    assert user.seen("Recall grid") == zero


def test_a_prediction_is_about_the_lessons_own_set_up(user):
    begin(user, "capacity")
    user.do("Letters")
    user.press("5")
    user.press("Check the answer")
    assert "Good guess" in said(user)
    assert user.pad == lesson_task("capacity.1").pad


def test_progress_is_remembered(user):
    begin(user, "energy")
    user.type("Your answer", "one")
    assert user.window.courses.parts.panel.step.problem.isVisible()
    user.type("Your answer", "1")
    assert user.window.close()
    later = Driver(MainWindow())
    begin(later, "energy")
    assert later.window.courses.parts.controller.task.key == "energy.2"
    later.press("Previous step")
    assert "Right" in said(later)
    later.close()


def test_a_mistake_in_a_course_is_named_and_the_lessons_stay(user, dialogs, tmp_path):
    (path := tmp_path / "bad.toml").write_text(HOMEWORK.read_text().replace("is_stable", "stabel"))
    user.window.open_paths([path])
    assert all(word in dialogs.messages[0] for word in ("Arrows", "question 4", "stabel"))
    assert user.find("Lesson").count() == 24


def test_the_work_on_screen_becomes_a_lesson(user, dialogs, tmp_path):
    user.do("Letters", "7 Flips")

    def name(dialog):
        dialog.findChild(QLineEdit).setText("Mine")
        dialog.accept()

    dialogs.path, dialogs.answers = tmp_path / "course.toml", [name]
    user.do("Add This as a Lesson")
    (task,) = tasks_of(read_course(dialogs.path))
    assert (task.pad.patterns, task.pad.cue.flipped) == (user.pad.patterns, user.pad.cue.flipped)


@pytest.mark.parametrize("with_key", [False, True])
def test_a_lesson_prints(user, dialogs, tmp_path, with_key):
    begin(user, "fruit")
    dialogs.path = tmp_path / "sheet.pdf"
    user.do("Print Worksheet with Key" if with_key else "Print Worksheet")
    text = " ".join(PdfReader(dialogs.path).pages[0].extract_text().split())
    assert "Work out the 3 entries" in text
    assert ("1.155" in text) == with_key


@pytest.mark.parametrize(
    ("lesson", "control"), [("temperature", "Temperature"), ("damage", "Pruned")]
)
def test_a_setting_that_a_lesson_uses_is_on_the_screen(user, lesson, control):
    begin(user, lesson)
    shown = user.find(control)
    user.press("Back to My Work")
    assert not shown.isVisible()


def focused(user):
    """Offscreen there is no window manager to make the window active again after a dialog."""
    user.window.activateWindow()
    wait_until(QApplication.focusWidget)
    return QApplication.focusWidget()


@pytest.mark.parametrize("patience", [60, 0], ids=["quick", "behind progress dialogs"])
def test_a_lesson_can_be_taken_from_the_keyboard(user, monkeypatch, patience):
    monkeypatch.setattr("hebbpad.app.state.modal.MOMENT_SECONDS", patience)
    begin(user, "postulate")
    QTest.keyClick(focused(user), Qt.Key.Key_Space)
    user.key("Drawing grid", Qt.Key.Key_Space)
    user.key("Store", Qt.Key.Key_Space)
    user.key("Check the answer", Qt.Key.Key_Space)
    assert "Right" in said(user)
    QTest.keyClick(focused(user), Qt.Key.Key_Space)
    for typed in ("1", "-1", "3"):
        QTest.keyClicks(focused(user), typed)
        QTest.keyClick(focused(user), Qt.Key.Key_Return)
        assert "Right" in said(user)
        QTest.keyClick(focused(user), Qt.Key.Key_Space)
    assert user.window.courses.parts.controller.task.key == "digits.1"


def test_a_question_and_its_verdict_follow_the_theme(user):
    def colors_shown():
        image = user.window.courses.parts.panel.step.grab().toImage()
        every_pixel = product(range(image.width()), range(image.height()))
        return {image.pixelColor(x, y).name() for x, y in every_pixel}

    begin(user, "energy")
    user.type("Your answer", "1")
    words = said(user)
    assert {LIGHT.tint, LIGHT.good} <= colors_shown()
    user.do("Dark")
    assert {DARK.tint, DARK.good} <= colors_shown()
    assert not {LIGHT.tint, LIGHT.good} & colors_shown()
    assert said(user) == words


def test_return_checks_a_choice(user):
    begin(user, "temperature")
    user.press("98")
    user.key("98", Qt.Key.Key_Return)
    assert "Right" in said(user)


def test_a_goals_reason_does_not_answer_a_skipped_question(user):
    begin(user, "temperature")
    user.press("Next step")
    user.press("Next step")
    user.press("Check the answer")
    assert "Not yet." in said(user) and "0.9" not in said(user)


def test_a_question_about_a_hidden_chart_says_what_shows_it(user):
    begin(user, "capacity")
    for _ in range(3):
        user.press("Next step")
    assert "until you answer step 2." in said(user)


def test_a_lesson_that_was_only_paged_through_opens_with_its_first_set_up(user):
    begin(user, "orthonormal")
    for _ in range(3):
        user.press("Next step")
    user.choose("Lesson", "orthonormal")
    assert user.pad == lesson_task("orthonormal.1").pad


def test_a_warning_does_not_give_the_answer_away(user):
    begin(user, "delta")
    user.press("Next step")
    assert not user.page.rule.problem.isVisible()
    user.press("yes")
    user.press("Check the answer")
    assert user.page.rule.problem.isVisible()


def test_a_later_step_on_the_same_memory_keeps_an_open_question_hidden(user, tmp_path):
    lesson = asking('measure = "stable"') + asking("set.flips = 3")
    (path := tmp_path / "c.toml").write_text(course_of(lesson).text)
    user.window.open_paths([path])
    user.press("Set up this lesson")
    user.press("Next step")
    assert not user.page.recall.grid.isVisible()
    assert "until you answer step 1." in said(user)
    user.do("Letters")
    assert user.page.recall.grid.isVisible()
    user.do("Undo")
    assert not user.page.recall.grid.isVisible()


@pytest.mark.parametrize("command", ["Save", "Save As", "Export Weights", "Add This as a Lesson"])
def test_no_file_gives_an_open_question_away(user, dialogs, tmp_path, command):
    begin(user, "oja")
    (folder := tmp_path / "out").mkdir()
    dialogs.path = folder / "copy"
    dialogs.answers = [lambda dialog: dialog.accept()]
    user.do(command)
    assert not list(folder.iterdir())
    assert "hidden" in "".join(dialogs.messages) + user.window.pages.status.text()


def test_back_to_my_work_leaves_nothing_of_the_lesson(user):
    user.do("Remove All Patterns", "Associator")
    begin(user, "capacity")
    for _ in range(3):
        user.press("Next step")
    experiments = user.page
    assert experiments.result is not None
    user.press("Back to My Work")
    assert type(user.page).__name__ == "AssociatorPage"
    user.do("Experiments")
    assert type(experiments.result).__name__ == "Sweep"


def test_a_corrected_lesson_reopens_its_changed_question(user, tmp_path):
    for flips in (2, 3):
        lesson = asking('measure = "flips"', f"flips = {flips}")
        (path := tmp_path / "c.toml").write_text(course_of(lesson).text)
        user.window.open_paths([path])
        user.press("Set up this lesson")
        assert user.find("Your answer").text() == ""
        user.type("Your answer", str(flips))
        assert "Right" in said(user)
