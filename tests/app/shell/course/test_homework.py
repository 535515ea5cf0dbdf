import csv
import json
import shutil
import zipfile
from itertools import combinations

import numpy as np
import pytest
from coursework import (
    ARROWS,
    HOME,
    RELEASED,
    arrows,
    asking,
    course_of,
    given_on,
    hand_in,
    right_answers,
)
from driver import LEFT, Driver, lay_out, wait_until
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel, QLineEdit, QToolButton

from hebbpad.app.cli import main
from hebbpad.app.model.edits import choose_rule, remove_all
from hebbpad.app.shell.course.marks_window import MarksWindow
from hebbpad.app.shell.launch import OpenWindows
from hebbpad.app.teaching.answers.handin import read_hand_in
from hebbpad.app.widgets.base.preferences import home
from hebbpad.app.window import MainWindow
from hebbpad.core.files.padfile import read_pad

THIRD = ["###", "...", "###", "..."]
OWN = asking('choices = ["It rises", "It falls"]\nanswer = "It falls"') + asking(
    "written = true\npoints = 3", "", "Why?"
)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "mine.handin"


@pytest.fixture
def other(user):
    """A second window."""
    driver = Driver(MainWindow())
    yield driver
    driver.close()


def said(user):
    step = user.window.courses.parts.panel.step
    return f"{step.text.toPlainText()}\n{step.feedback.text.toPlainText()}"


def start(user, dialogs, path, student="ab1", course=ARROWS):
    user.window.open_paths([course])
    dialogs.path, dialogs.answers = path, ["Yes"]
    user.type("Student ID", student)
    dialogs.messages.clear()


def turn(user, steps):
    for _ in range(abs(steps)):
        user.press("Next step" if steps > 0 else "Previous step")


def paint(user, name, rows):
    wanted = np.array([list(row) for row in rows])
    now = np.array([list(row) for row in user.seen(name).split("/")])
    for cell in np.argwhere(wanted != now):
        user.stroke(name, cell)


def saved(user, path):
    wait_until(lambda: not user.window.courses.parts.controller.session.file.modified)
    return given_on(read_hand_in(path).own_sheet())


def written_course(path, *changes, more=""):
    path.write_text(arrows(*changes, more=more).text, "utf-8")
    return path


def typing(text):
    def fill(dialog):
        dialog.findChild(QLineEdit).setText(text)
        dialog.accept()

    return fill


def test_nothing_is_revealed_and_an_answer_can_be_changed(user, dialogs, path):
    start(user, dialogs, path)
    assert "1 point" in said(user)
    user.type("Your answer", "9")
    turn(user, -1)
    assert not {"Right.", "quite.", "Answer:"} & set(said(user).split())
    user.type("Your answer", "8", enter=False)
    assert saved(user, path) == {"arrows.1": "8"}
    for _ in range(4):
        assert not user.page.recall.grid.isVisible()
        turn(user, 1)
    user.press("Check the answer")
    assert "Not yet" in said(user) and "You have" not in said(user)
    assert not user.page.recall.grid.isVisible()


def test_the_id_is_confirmed_and_stays_in_view(user, dialogs, path):
    user.window.open_paths([ARROWS])
    dialogs.path, dialogs.answers = path, ["No"]
    user.type("Student ID", " AB 1")
    assert "“ab1”" in dialogs.messages[0] and not path.exists()
    start(user, dialogs, path)
    user.do("Lessons", "Back to My Work")
    assert "ab1" in user.window.windowTitle()


def test_the_lecturers_commands_are_not_offered_to_a_student(user, dialogs, path):
    names = ("Print Worksheet with Key", "Mark Hand-Ins", "Add This as a Lesson")
    start(user, dialogs, path)
    user.do("Back to My Work")
    assert not any(user.action(name).isEnabled() for name in names)
    user.do("Close My Hand-In")
    assert [user.action(name).isVisible() for name in names] == [False, True, True]
    user.do("Built-In Lessons")
    assert user.action("Print Worksheet with Key").isVisible()


def test_save_writes_the_hand_in_and_no_pad(user, dialogs, path, tmp_path):
    start(user, dialogs, path)
    user.type("Your answer", "8", enter=False)
    dialogs.path = tmp_path / "copy"
    user.do("Save", "Save As")
    assert {each.name for each in tmp_path.glob("*.*")} == {"mine.handin", "copy.handin"}
    assert given_on(read_hand_in(path).own_sheet()) == {"arrows.1": "8"}


def test_nothing_of_it_is_left_for_the_next_student(user, dialogs, path, other):
    start(user, dialogs, path, "secret7")
    user.type("Your answer", "9")
    user.stroke("Drawing grid", (0, 0))
    assert user.window.close()
    kept = b"".join(each.read_bytes() for each in home().rglob("*") if each.is_file())
    assert not any(word in kept for word in (b"secret7", b"Week 3", b"mine.handin", b".toml"))
    other.window.open_paths([ARROWS])
    assert other.find("Student ID").text() == ""


def test_another_students_file_is_never_replaced(user, dialogs, path, tmp_path):
    before = hand_in(path, arrows(), "zz9", {"arrows.1": "1"}).read_bytes()
    user.window.open_paths([ARROWS])
    dialogs.path = path
    dialogs.answers = ["Yes", lambda _: setattr(dialogs, "path", tmp_path / "new.handin")]
    user.type("Student ID", "ab1")
    assert "not your hand-in" in dialogs.messages[1]
    assert path.read_bytes() == before and saved(user, dialogs.path) == {}


def test_next_weeks_homework_of_the_same_title_starts_blank(user, dialogs, path, tmp_path):
    before = hand_in(path, arrows(), "ab1", right_answers("ab1")).read_bytes()
    later = written_course(tmp_path / "next.toml", ("from = 1, to = 3", "from = 4, to = 5"))

    def another(box):
        dialogs.path = tmp_path / "next.handin"
        next(each for each in box.buttons() if "Another" in each.text()).click()

    user.window.open_paths([later])
    dialogs.path, dialogs.answers = path, ["Yes", another]
    user.type("Student ID", "ab1")
    assert "Every question is different" in dialogs.messages[1]
    assert path.read_bytes() == before and saved(user, dialogs.path) == {}


def test_work_on_a_goal_outlasts_turning_leaving_and_another_computer(
    user, dialogs, path, tmp_path, monkeypatch
):
    start(user, dialogs, path, course=written_course(tmp_path / "c.toml"))
    turn(user, 4)
    user.stroke("Drawing grid", (0, 0))
    user.do("Store")
    work = user.pad
    turn(user, -1)
    assert len(user.pad.patterns) == 2
    user.do("Back to My Work", "Set Up Lesson")
    turn(user, 4)
    assert user.pad == work
    assert user.window.close()

    (tmp_path / "c.toml").unlink()
    monkeypatch.setenv("HEBBPAD_HOME", str(tmp_path / "elsewhere"))
    at_home = Driver(MainWindow())
    dialogs.path = path
    at_home.do("Open")
    turn(at_home, 4)
    assert at_home.pad == work
    at_home.close()


def test_a_corrected_homework_reopens_only_what_has_changed(user, dialogs, path, tmp_path):
    answers = right_answers("ab1")
    user.window.open_paths([hand_in(path, arrows(), "ab1", answers)])
    changes = ('pattern = "up"', 'pattern = "left"'), ("Paint the recall", "Draw it")
    dialogs.answers = ["Update"]
    user.window.open_paths([written_course(tmp_path / "c.toml", *changes)])
    user.settle()
    assert "answer them again: step 4." in dialogs.messages[0]
    assert "has changed since you answered it" in said(user)
    del answers["arrows.4"]
    assert saved(user, path) == answers
    assert "Draw it" in read_hand_in(path).packed.text


def test_a_written_answer_can_be_read_after_a_correction_and_comes_back(
    user, dialogs, path, tmp_path
):
    answers = {"arrows.7": "It is <b>near</b>"}
    user.window.open_paths([hand_in(path, arrows(more=OWN), "ab1", answers)])
    more_flips = ("from = 1, to = 3", "from = 4, to = 5")
    dialogs.answers = ["Update"]
    user.window.open_paths([written_course(tmp_path / "new.toml", more_flips, more=OWN)])
    turn(user, 6)
    assert "You wrote: It is <b>near</b>" in said(user)
    dialogs.answers = ["Update"]
    user.window.open_paths([written_course(tmp_path / "old.toml", more=OWN)])
    assert "your earlier answers return: step 7." in dialogs.messages[1]
    assert saved(user, path) == answers


def test_a_miss_after_a_goal_was_reached_says_which_pad_counts(user, path):
    answers = right_answers("ab1")
    user.window.open_paths([hand_in(path, arrows(), "ab1", answers)])
    turn(user, 4)
    user.press("Put the set-up back")
    user.press("Check the answer")
    assert "Your earlier work reached the goal" in said(user)
    assert saved(user, path) == answers


def test_the_correction_may_be_opened_before_the_hand_in(user, dialogs, path, tmp_path):
    hand_in(path, arrows(), "ab1", {"arrows.1": "2"})
    user.window.open_paths([written_course(tmp_path / "c.toml", ("points = 2", "points = 9"))])
    dialogs.path, dialogs.answers = path, ["Update"]
    user.press("Open my hand-in")
    assert saved(user, path) == {"arrows.1": "2"}
    assert "points = 9" in read_hand_in(path).packed.text


def test_correcting_the_id_warns_and_loses_nothing(user, dialogs, path):
    start(user, dialogs, path)
    user.type("Your answer", "9")
    dialogs.answers = [typing("ab2"), "Change"]
    user.do("Correct My ID")
    assert "answer step 1 again" in dialogs.messages[0]
    assert saved(user, path) == {} and read_hand_in(path).student == "ab2"
    dialogs.answers = [typing("ab1"), "Change"]
    user.do("Correct My ID")
    assert saved(user, path) == {"arrows.1": "9"}


def test_two_windows_lose_neither_answers_nor_work(user, other, dialogs, path):
    start(user, dialogs, path)
    other.window.open_paths([path])
    turn(other, 4)
    other.stroke("Drawing grid", (0, 0))
    saved(other, path)
    user.type("Your answer", "9")
    turn(user, 3)
    assert user.pad == other.pad and saved(user, path) == {"arrows.1": "9"}

    user.stroke("Drawing grid", (1, 1))
    saved(user, path)
    other.stroke("Drawing grid", (2, 2))
    dialogs.answers = ["Cancel"]
    assert not other.window.close()
    assert "another window has changed step 5" in dialogs.messages[0]
    dialogs.answers = ["Replace"]
    other.do("Save")
    assert read_hand_in(path).answers[4].work == other.pad


def test_work_that_a_background_save_takes_in_is_shown(user, other, dialogs, path):
    start(user, dialogs, path)
    other.window.open_paths([path])
    turn(user, 4)
    turn(other, 4)
    other.stroke("Drawing grid", (0, 0))
    saved(other, path)
    # As when an earlier step's answer could not be saved at first.
    session = user.window.courses.parts.controller.session
    session.change(lambda sheet: sheet.with_answer("arrows.1", given="9"))
    assert saved(user, path) == {"arrows.1": "9"}
    user.settle()
    assert user.pad == other.pad


@pytest.fixture
def stranded(user, dialogs, tmp_path):
    """A hand-in with an answer that cannot be saved, its drive having gone."""
    (drive := tmp_path / "drive").mkdir()
    start(user, dialogs, drive / "mine.handin")
    drive.rename(tmp_path / "pulled")
    user.type("Your answer", "9")
    return drive / "mine.handin"


def test_an_answer_that_cannot_be_saved_is_shown_so_and_asked_about(user, dialogs, stranded, path):
    assert user.find("Save the hand-in")
    dialogs.answers = ["Cancel"]
    assert not user.window.close()
    dialogs.path, dialogs.answers = path, ["Save As"]
    assert user.window.close()
    assert given_on(read_hand_in(path).own_sheet()) == {"arrows.1": "9"}
    assert not list(home().glob("recovery/*"))


def test_such_an_answer_is_offered_after_a_kill(user, dialogs, stranded, tmp_path, monkeypatch):
    shutil.copytree(home(), tmp_path / "after", ignore=shutil.ignore_patterns("*.lock"))
    dialogs.answers = ["Discard"]
    assert user.window.close()
    monkeypatch.setenv("HEBBPAD_HOME", str(tmp_path / "after"))
    (tmp_path / "pulled").rename(stranded.parent)
    open_windows = OpenWindows(MainWindow)
    later = Driver(open_windows.new_window())
    dialogs.answers = ["Restore"]
    open_windows.offer_recovery()
    assert saved(later, stranded) == {"arrows.1": "9"}
    later.close()
    assert not list(home().glob("recovery/*"))


def test_released_work_moves_from_the_data_folder_into_the_hand_in(user, dialogs, path):
    shutil.copytree(RELEASED / "data-folder", home(), dirs_exist_ok=True)
    folder = home() / "lessons" / "662e0489a2fc3f6b"
    attempt = read_pad(folder / "lesson-shapes.hebb")
    start(user, dialogs, path, "S1003", RELEASED / "homework" / "week.toml")
    assert "#" in attempt.drawing and user.pad == attempt
    assert saved(user, path) == {"shapes.1": "10"}
    assert read_hand_in(path).answers[2].work == attempt
    assert not folder.exists()


def test_a_released_hand_in_opens_with_its_homework(user, dialogs, path):
    shutil.copy(RELEASED / "homework" / "handins" / "right.handin", path)
    before = path.read_bytes()
    dialogs.path, dialogs.answers = RELEASED / "homework" / "week.toml", ["Choose"]
    user.window.open_paths([path])
    assert user.find("Your answer").text() == "-8"
    turn(user, 2)
    assert "Reached" in said(user) and path.read_bytes() == before
    turn(user, -1)
    user.type("Your answer", "5")
    assert list(saved(user, path).values())[:2] == ["-8", "5"]


def key_of(course, student, capsys):
    assert main(["course", "key", str(course), "--student", student, "--json"]) == 0
    return [each["answer"] for each in json.loads(capsys.readouterr().out)["answers"]]


def answer(user, flips, overlaps, recall, stable, goal, choice, why):
    for text in (flips, overlaps):
        user.type("Your answer", str(text))
    paint(user, "Your drawing", recall)
    user.press("Check the answer")
    if not stable:
        return
    user.press(stable)
    turn(user, 1)
    user.press("Check the answer")
    assert "Not yet" in said(user)
    paint(user, "Drawing grid", THIRD)
    user.do("Store")
    turn(user, 1)
    user.press(choice)
    turn(user, 1)
    QTest.keyClicks(user.find("Your written answer"), "Because")


def test_a_class_answers_and_is_marked_in_the_window(user, dialogs, tmp_path, capsys, monkeypatch):
    course = written_course(tmp_path / "c.toml", more=OWN)
    with zipfile.ZipFile(archive := tmp_path / "all.zip", "w") as files:
        for student, changes in (("Ab 1", {}), ("=b2", {0: 9, 3: "no"}), ("c3", {3: None})):
            answers = dict(enumerate(key_of(course, student.upper(), capsys))) | changes
            start(user, dialogs, tmp_path / f"{student}.handin", student, course)
            answer(user, *answers.values())
            dialogs.answers = ["Close My"]
            user.do("Hand In")
            files.write(dialogs.path, dialogs.path.name)
    assert (
        "4 questions left" in dialogs.messages[0] and "steps 4, 5, 6 and 7" in dialogs.messages[0]
    )

    # The course is corrected while it is open.
    user.window.open_paths([course])
    written_course(course, ("points = 2", "points = 4"), more=OWN)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(archive), ""))
    dialogs.path, dialogs.answers = tmp_path / "window.csv", ["Zip"]
    user.do("Mark Hand-Ins")
    cli = tmp_path / "cli.csv"
    assert main(["course", "mark", str(course), str(archive), "-o", str(cli)]) == 0
    assert cli.read_bytes() == dialogs.path.read_bytes()

    model = user.find("Marks").model()
    model.setData(model.index(1, model.table.columns.index("arrows.7")), "2,5")
    user.settle()
    with dialogs.path.open(encoding="utf-8-sig") as file:
        rows = [(row["student"], row["status"], row["total"]) for row in csv.DictReader(file)]
    assert rows == [("'=b2", "to read", "7"), ("ab1", "marked", "11.5"), ("c3", "unfinished", "6")]

    (class_list := tmp_path / "list.csv").write_text("Name,Login\nA,ab1\nD,d4\n")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(class_list), ""))
    dialogs.path = tmp_path / "book.csv"
    user.press("Gradebook")
    assert dialogs.path.read_text().split() == ["Name,Login,Week", "3", "A,ab1,11.5"]
    assert "Absent: d4." in dialogs.messages[-1]
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path / "back"))
    user.press("Feedback")
    assert "11.5 of 12 points" in (tmp_path / "back" / "ab1.html").read_text("utf-8")

    table = user.find("Marks")
    user.do("Large Text")
    assert table.columnWidth(1) > table.horizontalHeader().fontMetrics().horizontalAdvance(
        "student"
    )
    assert table.columnWidth(0) > table.fontMetrics().horizontalAdvance("Ab 1.handin")

    user.click_item("Marks", 0)
    user.press("Open hand-in")
    assert "=b2" in user.window.windowTitle() and "Not quite" in said(user)
    assert user.action("Print Worksheet with Key").isVisible()
    assert user.find("Your answer").isReadOnly() and user.page.recall.grid.isVisible()
    user.press("Back to the marks")
    assert user.find("Marks")


def test_marks_typed_down_a_column_each_reach_their_own_student(user, tmp_path):
    for student in "abcd":
        hand_in(tmp_path / "in" / student, arrows(), student, {"arrows.4": "yes"})
    window = MarksWindow(user.window, ARROWS, tmp_path / "in", tmp_path / "m.csv")
    assert window.mark()
    window.show()
    window.table.go_to(0, "arrows.4")
    wait_until(window.table.hasFocus)
    # The second changes nothing. No event is handled in between, as when a save takes long.
    for key in "0.5\r1\r0\r0.25\r":
        code = Qt.Key.Key_Return if key == "\r" else ord(key)
        press = QKeyEvent(QEvent.Type.KeyPress, code, Qt.KeyboardModifier.NoModifier, key)
        QApplication.sendEvent(window.focusWidget(), press)
    user.settle()
    with (tmp_path / "m.csv").open(encoding="utf-8-sig") as file:
        assert [row["arrows.4"] for row in csv.DictReader(file)] == ["0.5", "1", "0", "0.25"]


def test_a_class_goes_from_publishing_to_returned_feedback(user, dialogs, tmp_path, monkeypatch):
    def opening(*paths):
        waiting = [str(each) for each in paths]
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (waiting.pop(0), ""))

    def warns():
        labels = user.window.findChildren(QLabel)
        return any("not the one to send" in each.text() and each.isVisible() for each in labels)

    mine = written_course(tmp_path / "mine.toml", more=OWN)
    user.window.open_paths([mine])
    assert warns()
    dialogs.path = theirs = tmp_path / "theirs.toml"
    user.do("Publish Homework")
    user.window.open_paths([theirs])
    assert not warns()
    with zipfile.ZipFile(archive := tmp_path / "all.zip", "w") as files:
        for name in ("ann_1_8_w.handin", "bob_2_9_w.handin"):
            start(user, dialogs, tmp_path / name, "ab1", theirs)
            turn(user, 5)
            user.press("It falls")
            user.press("Check the answer")
            user.do("Close My Hand-In")
            files.write(tmp_path / name, name)

    opening(theirs, mine, archive)
    user.do("Mark Hand-Ins")
    assert "students' copy" in dialogs.messages[-1]
    dialogs.path, dialogs.answers = tmp_path / "marks.csv", ["Zip"]
    user.do("Mark Hand-Ins")
    model = user.find("Marks").model()
    for title, text in (("arrows.3", "1.5"), ("comment", "On appeal.")):
        model.setData(model.index(0, model.table.columns.index(title)), text)
        user.settle()
    user.press("Mark again")
    assert "arrows.3: 1.5 in place of no mark" in model.table.rows[0]

    head = "Student,ID,SIS Login ID,Section,Week 3 (7)\nPoints Possible,,,,100\n"
    (tmp_path / "list.csv").write_text(f"{head}Ann,1,ab1,S,\nBob,2,cd2,S,\n")
    opening(tmp_path / "list.csv")
    dialogs.path, dialogs.answers = tmp_path / "up.csv", ["Scale"]
    user.press("Gradebook")
    assert dialogs.path.read_text() == f"{head}Ann,1,ab1,S,25\n"
    assert "sent by “bob” (2), who is cd2" in dialogs.messages[-1]
    dialogs.path, dialogs.answers = tmp_path / "back.zip", ["Zip"]
    user.press("Feedback")
    with zipfile.ZipFile(dialogs.path) as files:
        assert files.namelist() == ["ann_1_8_feedback.html"]
        assert b"On appeal." in files.read("ann_1_8_feedback.html")


def test_return_enters_one_answer_and_leaves_the_next_question_alone(user, dialogs, path, tmp_path):
    course = tmp_path / "c.toml"
    course.write_text(course_of(asking("answer = 1") + OWN, top=HOME).text)
    start(user, dialogs, path, course=course)
    user.type("Your answer", "9")
    assert user.find("It falls") and user.window.courses.parts.panel.step.problem.isHidden()


def test_a_complaint_about_a_goal_goes_once_it_is_put_right(user, dialogs, path, tmp_path):
    only_adding = ("unstable = 0 }", 'unstable = 0 }\nchange = "added_patterns"')
    start(user, dialogs, path, course=written_course(tmp_path / "c.toml", only_adding))
    turn(user, 4)
    problem = user.window.courses.parts.panel.step.problem
    user.window.document.edit("Remove", remove_all)
    user.press("Check the answer")
    assert problem.isVisible() and "only add patterns" in problem.text()
    user.press("Put the set-up back")
    user.press("Check the answer")
    assert problem.isHidden()


def test_a_hand_in_that_is_deleted_or_replaced_is_saved_again_unasked(user, dialogs, path):
    start(user, dialogs, path)
    blank = path.read_bytes()
    user.type("Your answer", "9")
    saved(user, path)
    path.unlink()
    wait_until(path.exists)
    assert saved(user, path) == {"arrows.1": "9"}
    path.write_bytes(blank)
    wait_until(lambda: path.read_bytes() != blank)
    assert saved(user, path) == {"arrows.1": "9"}


def test_closing_asks_when_a_copy_with_other_answers_has_taken_the_files_place(user, dialogs, path):
    start(user, dialogs, path)
    user.type("Your answer", "9")
    saved(user, path)
    hand_in(path, arrows(), "ab1", {"arrows.1": "8"})
    dialogs.answers = ["Cancel"]
    assert not user.window.close() and user.find("Not saved")
    assert list(home().glob("recovery/*.handin"))
    dialogs.answers = ["Replace"]
    user.do("Save")
    assert saved(user, path) == {"arrows.1": "9"}


@pytest.mark.parametrize("top", [HOME, ""])
def test_no_button_of_the_panel_moves_or_takes_anothers_place(top, user, dialogs, path, tmp_path):
    course = written_course(tmp_path / "c.toml", (HOME, top))
    places = {}

    def look():
        lay_out()
        panel = user.window.courses.parts.panel
        for each in panel.findChildren(QToolButton):
            if each.isVisible():
                place = each.rect().translated(each.mapTo(panel, each.rect().topLeft()))
                assert places.setdefault(each.accessibleName(), place) == place

    if top:
        start(user, dialogs, path, course=course)
    else:
        user.window.open_paths([course])
        look()
        user.press("Set up this lesson")
    look()
    user.stroke("Drawing grid", (0, 0))
    look()
    user.type("Your answer", "99")
    look()
    assert {"Put the set-up back", "Hand in" if top else "Show the answer"} <= places.keys()
    assert not any(one.intersects(other) for one, other in combinations(places.values(), 2))


def test_the_second_half_of_a_double_click_does_not_paint_the_next_answer(
    user, dialogs, path, monkeypatch
):
    def click(widget):
        spot = widget.mapTo(user.window, widget.rect().center())
        QTest.mouseClick(user.window.windowHandle(), LEFT, pos=spot)

    start(user, dialogs, path)
    turn(user, 1)
    monkeypatch.setattr(QApplication, "doubleClickInterval", lambda: 10**6)
    user.type("Your answer", "1 2")
    lay_out()
    grid = user.find("Your drawing")
    before = user.seen("Your drawing")
    click(grid)
    assert user.seen("Your drawing") == before
    monkeypatch.setattr(QApplication, "doubleClickInterval", lambda: 0)
    turn(user, -1)
    turn(user, 1)
    wait_until(lambda: user.window.childAt(grid.mapTo(user.window, grid.rect().center())) is grid)
    click(grid)
    assert user.seen("Your drawing") != before


def test_the_command_writes_the_gradebook_and_feedback_beside_the_hand_ins(
    tmp_path, capsys, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    hand_in(tmp_path / "a.handin", arrows(), "a1", right_answers("a1"))
    (tmp_path / "list.csv").write_text("Login\na1\nb2\n")
    words = ["course", "mark", str(ARROWS), ".", "-o", "m.xlsx", "--class-list", "list.csv"]
    for _ in range(2):
        assert main([*words, "--gradebook", "book.csv", "--feedback", "back"]) == 0
        lines = capsys.readouterr().out.splitlines()
        assert lines[0] == "1 file: 1 marked." and "Absent: b2." in lines
    assert main([*words, "--gradebook", "list.csv"]) == 2
    assert main([*words[:6], "--gradebook", "book.csv"]) == 2
    assert (tmp_path / "list.csv").read_text() == "Login\na1\nb2\n"


def test_checking_a_goal_tells_nothing_of_a_question_on_the_pad_that_is_judged(user, dialogs, path):
    start(user, dialogs, path)
    turn(user, 4)
    # The goal takes only the patterns, so the lecturer's own memory is what is judged.
    user.window.document.edit("Rule", choose_rule, "pseudoinverse")
    user.stroke("Cue grid", (0, 0))
    assert not user.window.courses.parts.controller.hidden
    user.press("Check the answer")
    assert "Not yet" in said(user) and "You have" not in said(user)


def test_work_that_a_save_takes_in_from_another_window_is_shown(user, other, dialogs, path):
    start(user, dialogs, path)
    turn(user, 4)
    other.window.open_paths([path])
    turn(other, 4)
    other.stroke("Drawing grid", (0, 0))
    saved(other, path)
    user.do("Save")
    assert user.pad == other.pad


def test_closing_asks_when_the_saved_hand_in_has_vanished(user, dialogs, path, tmp_path):
    (folder := tmp_path / "folder").mkdir()
    start(user, dialogs, folder / "mine.handin")
    user.type("Your answer", "9")
    saved(user, folder / "mine.handin")
    shutil.rmtree(folder)
    dialogs.path, dialogs.answers = path, ["Save As"]
    assert user.window.close()
    assert given_on(read_hand_in(path).own_sheet()) == {"arrows.1": "9"}
