"""A seeded random walk through the real window. A long one: python tests/walk.py STEPS [SEED]"""

import gc
import os
import random
import sys
import tempfile
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from coursework import arrows, asking
from driver import LEFT, RIGHT, Driver, flush
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QDesktopServices, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractScrollArea,
    QApplication,
    QComboBox,
    QFileDialog,
    QGraphicsScene,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
    QSlider,
    QSpinBox,
    QTabBar,
    QToolButton,
    QWidget,
)
from shiboken6 import isValid

from hebbpad.app.pages.plasticity.small_fields import FormulaLink
from hebbpad.app.shell.help import Keys, Manual
from hebbpad.app.teaching.authoring.publishing import publish_homework
from hebbpad.app.widgets.cards.question import QuestionBar
from hebbpad.app.widgets.charts.numbers_dialog import NumbersDialog
from hebbpad.app.widgets.controls.equation_line import EquationLine
from hebbpad.app.widgets.grids.link_diagram import LinkDiagram
from hebbpad.app.widgets.grids.pattern_grid import PatternGrid

# These leave the pad's history, or the window.
SKIPPED = ("New", "Open", "Open Recent", "Close", "Quit", "Full Screen", "Delete All")
TEXTS = ["", "0", "1", "3", "0,5", "-1/2", "0.07", "1e9", "x", "<b>", "2-5"]
KEYS = [Qt.Key[f"Key_{name}"] for name in ("Up", "Down", "Left", "Right", "Space", "Return", "T")]
FORMULAS = [
    "w += eta*v*(u - alpha*v*w)",
    "theta += (v^2 - theta)/tau; w += eta*u*v*(v - theta)",
    "w += eta*(t - v)*u",
    "w += 1e30*w*w*u",
    "w = w/0",
    "w += (",
]
PASTED = ["1\t0\n0\t1", "1,2,3\n4,5,6\n7,8,9", "0,5;1\n2;3", ".#.\n###", "a\tb\n1", ""]
STEPS_IN_A_SCENE = 100


class User:
    """Answers dialogs and file choosers at random, with the files in one folder."""

    def __init__(self, rng, folder):
        self.rng = rng
        self.folder = folder

    def answer(self, dialog):
        rng = self.rng
        for box in dialog.findChildren(QSpinBox):
            box.setValue(rng.randint(1, 9))
        for box in dialog.findChildren(QLineEdit):
            if not isinstance(box.parent(), QSpinBox):
                box.setText(rng.choice(TEXTS))
        if isinstance(dialog, QMessageBox) and dialog.buttons():
            rng.choice(dialog.buttons()).click()
        else:
            dialog.done(int(rng.random() < 0.7))
        dialog.deleteLater()
        return dialog.result()

    def to_save(self, parent, title, suggestion, filters, *_):
        # Writing figures is slow, so most of these are cancelled.
        if self.rng.random() < 0.8 and "*.handin" not in filters:
            return "", ""
        chosen = self.rng.choice(filters.split(";;"))
        stem = f"{Path(suggestion).stem}{self.rng.randrange(20)}"
        return str(self.folder / stem) + chosen.split("*")[-1][:-1], chosen

    def to_open(self, parent, title, start, filters):
        """Something that is in the folder, and of a kind that is asked for."""
        paths = sorted(path for path in self.folder.iterdir() if f"*{path.suffix}" in filters)
        return str(self.rng.choice(paths)) if paths else "", ""

    @contextmanager
    def present(self):
        choosers = patch.multiple(
            QFileDialog,
            getSaveFileName=self.to_save,
            getOpenFileName=self.to_open,
            getOpenFileNames=lambda *asked: ([self.to_open(*asked)[0]], ""),
            getExistingDirectory=lambda *_: str(self.folder),
        )
        with (
            choosers,
            patch("hebbpad.app.widgets.controls.dialogs.shown", self.answer),
            # A link must not start a browser.
            patch.object(QDesktopServices, "openUrl"),
        ):
            yield


def walk(driver, steps, seed, folder):
    """Take so many steps, and count how often each command and control was used."""
    rng = random.Random(seed)
    used = Counter()
    rest(driver)
    driver.unfold()
    written = asking("written = true", "", "Why?")
    (folder / "homework.toml").write_text(arrows(more=written).text, "utf-8")
    publish_homework(folder / "homework.toml", folder / "for-students.toml")
    Image.linear_gradient("L").resize((40, 40)).save(folder / "picture.png")
    with User(rng, folder).present():
        for step in range(steps):
            if step % STEPS_IN_A_SCENE == 0:
                scene = SCENES[(seed + step // STEPS_IN_A_SCENE) % len(SCENES)]
                area = scene(driver, rng, folder)
            used[take_step(driver.window, area, rng)] += 1
            # Most steps do not wait, so that edits also land in the middle of background work.
            flush() if step % 20 else driver.window.repaint()
        close_help(driver.window)
    return used


def take_step(window, area, rng):
    """Use a command or a control, most often one in `area`, and return its name."""
    nearby = controls(area) if isValid(area) else []
    if nearby and rng.random() < 0.7:
        widget = rng.choice(nearby)
    elif rng.random() < 0.5:
        widget = rng.choice(controls(window))
    else:
        action = rng.choice(commands(window))
        name = action.iconText()
        action.trigger()
        return name
    name = widget.accessibleName()
    poke(widget, rng)
    return name


# A scene leads to what chance alone would seldom reach, and returns the widget to stay near.


def on_a_page(driver, rng, folder):
    close_help(driver.window)
    driver.window.pages.show_page(rng.choice(driver.window.pages.names))
    return driver.page


def in_a_homework(driver, rng, folder):
    courses = driver.window.courses
    courses.open_course(folder / rng.choice(["homework.toml", "for-students.toml"]))
    if not courses.hand_in_path:
        # The ID is confirmed or not by chance.
        for _ in range(5):
            courses.parts.homework.start(f"s{rng.randrange(9)}")
            if courses.hand_in_path:
                break
    return courses.parts.panel


def over_the_marks(driver, rng, folder):
    parts = driver.window.courses.parts
    parts.homework.close()
    driver.window.courses.open_course(folder / "homework.toml")
    # Most choosers are cancelled.
    for _ in range(20):
        if parts.marks and parts.marks.isVisible():
            return parts.marks
        parts.mark()
    return parts.panel


def in_a_lesson(driver, rng, folder):
    driver.window.courses.open_course(None)
    return driver.window.courses.parts.panel


def with_a_typed_rule(driver, rng, folder):
    driver.document.leave_lesson()
    driver.window.pages.show_page("Plasticity")
    driver.document.set("Own Rule", "plasticity.formula_on", True)
    return driver.page


def in_the_help(driver, rng, folder):
    close_help(driver.window)
    driver.action("Keys").trigger()
    driver.action("Manual").trigger()
    return driver.window.findChild(Manual)


def with_an_example_in_motion(driver, rng, folder):
    close_help(driver.window)
    driver.document.leave_lesson()
    driver.window.pages.show_page("Memory")
    if not driver.window.menus.motion.isChecked():
        driver.window.menus.motion.trigger()
    examples = driver.window.memory_actions.examples.menu
    examples.aboutToShow.emit()
    rng.choice([each for each in examples.actions() if each.text()]).trigger()
    return driver.page


def with_an_example_of_a_page(driver, rng, folder):
    close_help(driver.window)
    driver.document.leave_lesson()
    driver.window.pages.show_page(rng.choice(["Associator", "Landscape", "Plasticity"]))
    (button,) = driver.page.findChild(QuestionBar).findChildren(QToolButton)
    button.menu().aboutToShow.emit()
    examples = [each for each in button.menu().actions() if each.text() and not each.menu()]
    rng.choice(examples).trigger()
    return driver.page


def in_a_narrow_window(driver, rng, folder):
    driver.window.resize(*rng.choice([(960, 490), (1280, 720), (1280, 720)]))
    return on_a_page(driver, rng, folder)


SCENES = (
    with_an_example_in_motion,
    in_a_homework,
    with_a_typed_rule,
    on_a_page,
    in_the_help,
    on_a_page,
    over_the_marks,
    in_a_lesson,
    with_an_example_of_a_page,
    in_a_narrow_window,
)


def close_help(window):
    for kind in (Manual, Keys, NumbersDialog):
        for each in window.findChildren(kind):
            each.close()
    flush()


def commands(window):
    window.memory_actions.examples.menu.aboutToShow.emit()
    actions = window.findChildren(QAction)
    # pyqtgraph's scenes have an action for a menu that is never shown.
    ours = [each for each in actions if not isinstance(each.parent(), QGraphicsScene)]
    return [each for each in ours if each.text() and each.iconText().rstrip("…") not in SKIPPED]


def controls(window):
    kinds = (
        EquationLine,
        FormulaLink,
        LinkDiagram,
        PatternGrid,
        QAbstractButton,
        QAbstractScrollArea,
        QComboBox,
        QLineEdit,
        QSlider,
        QSpinBox,
        QTabBar,
    )
    return [
        widget
        for widget in window.findChildren(QWidget)
        if isinstance(widget, kinds)
        and widget.isVisible()
        and widget.isEnabled()
        and widget.accessibleName()
        and widget.accessibleName() not in SKIPPED
        and not (hasattr(widget, "menu") and widget.menu())
    ]


def poke(widget, rng):
    if isinstance(widget, QAbstractButton):
        widget.click()
    elif isinstance(widget, QComboBox | QTabBar):
        widget.setCurrentIndex(rng.randrange(widget.count()))
    elif isinstance(widget, QSlider):
        widget.setValue(rng.randint(widget.minimum(), widget.maximum()))
    elif isinstance(widget, QSpinBox):
        widget.setValue(rng.randint(0, 7))
    elif isinstance(widget, QLineEdit):
        widget.selectAll()
        QTest.keyClicks(widget, rng.choice(TEXTS))
        QTest.keyClick(widget, Qt.Key.Key_Return)
    elif isinstance(widget, QPlainTextEdit):
        widget.setPlainText(rng.choice(FORMULAS))
        QTest.keyClicks(widget, rng.choice(["", "", *TEXTS[:3]]))
    elif isinstance(widget, QAbstractItemView) and rng.random() < 0.2:
        QApplication.clipboard().setText(rng.choice(PASTED))
        QTest.keySequence(widget, QKeySequence.StandardKey.Paste)
    elif rng.random() < 0.3:
        QTest.keyClick(widget, rng.choice(KEYS))
    elif (
        isinstance(widget, QAbstractItemView)
        and widget.currentIndex().isValid()
        and rng.random() < 0.4
    ):
        widget.model().setData(widget.currentIndex(), rng.choice(TEXTS))
    else:
        button = rng.choice([LEFT, RIGHT]) if isinstance(widget, PatternGrid) else LEFT
        target = widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget
        start, end = (
            QPoint(rng.randrange(target.width() + 1), rng.randrange(target.height() + 1))
            for _ in "ab"
        )
        end = start if isinstance(widget, QAbstractItemView) else end
        QTest.mousePress(target, button, pos=start)
        QTest.mouseMove(target, end)
        QTest.mouseRelease(target, button, pos=end)


def rest(driver):
    """An animation that is left playing on another page would never settle."""
    driver.action("Memory").trigger()


def undo_all(driver):
    driver.document.leave_lesson()
    rest(driver)
    while driver.document.undo_label:
        driver.document.undo()
    # An experiment that the walk has started may have hours to go, so nothing is waited for.
    flush()


def main(steps, seed=0):
    import psutil

    from hebbpad.app.window import MainWindow

    os.environ.update(QT_QPA_PLATFORM="offscreen", HEBBPAD_HOME=tempfile.mkdtemp())
    errors = []
    sys.excepthook = lambda *error: (errors.append(error), sys.__excepthook__(*error))
    app = QApplication([])
    driver = Driver(MainWindow())
    start, folder = driver.pad, Path(tempfile.mkdtemp())
    used = Counter()
    for part in range(10):
        used += walk(driver, steps // 10, seed + part, folder)
        gc.collect()
        megabytes = psutil.Process().memory_info().rss / 2**20
        print(
            f"{10 * part + 10:3} % {megabytes:5.0f} MB {len(app.allWidgets())} widgets",
            flush=True,
        )
    missed = {each.iconText() for each in commands(driver.window)} - set(used)
    print(f"{len(used)} commands and controls were used. Never triggered: {sorted(missed)}")
    undo_all(driver)
    returned = driver.pad == start
    print(f"{len(errors)} exceptions; undone to the start: {returned}")
    driver.close()
    return int(bool(errors) or not returned)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
