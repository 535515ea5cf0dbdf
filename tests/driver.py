"""Works the real window as a user would: by accessible names, menu commands, clicks and keys."""

import time

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QWidget

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


def flush():
    QApplication.processEvents()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def lay_out():
    """Each round lays out one more level of nested widgets."""
    for _ in range(3):
        flush()


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    pause = 0.001
    while not condition():
        assert time.monotonic() < deadline, "still waiting"
        time.sleep(pause)
        # Asking often would take the processor from the work that is waited for.
        pause = min(1.5 * pause, 0.01)
        flush()


class Driver:
    def __init__(self, window, motion=False):
        if window.menus.motion.isChecked() != motion:
            window.menus.motion.trigger()
        self.window, self.document = window, window.document
        window.resize(1280, 720)
        window.show()
        window.activateWindow()
        self.settle()

    @property
    def pad(self):
        return self.document.pad

    @property
    def page(self):
        return self.window.page

    def settle(self):
        wait_until(lambda: not self.window.busy)
        lay_out()

    def find(self, name):
        widgets = self.window.findChildren(QWidget)
        named = [each for each in widgets if each.accessibleName() == name and each.isVisible()]
        # A control comes before the label that repeats its name.
        return min(named, key=lambda each: isinstance(each, QLabel))

    def aim_at(self, name):
        """The widget, once it has its size. A click on one that has none is lost."""
        lay_out()
        widget = self.find(name)
        assert not widget.size().isEmpty()
        return widget

    def action(self, text):
        return next(
            each
            for each in self.window.findChildren(QAction)
            if each.iconText().rstrip("…") == text
        )

    def do(self, *texts):
        for text in texts:
            self.action(text).trigger()
            self.settle()

    def press(self, name):
        QTest.mouseClick(self.aim_at(name), LEFT)
        self.settle()

    def unfold(self):
        """Show every control that is put away at first."""
        for action in self.window.findChildren(QAction):
            if action.iconText() in ("Show All Controls", "Settings", "More Views", "Explanation"):
                action.setChecked(True)
        self.settle()

    def open_example(self, title):
        self.window.memory_actions.examples.menu.aboutToShow.emit()
        self.do(title)

    def each_lesson_step(self):
        """Open every step of the open course in turn, and yield its key."""
        controller = self.window.courses.parts.controller
        for key, task in controller.session.sheet.tasks.items():
            controller.go_to(task)
            self.settle()
            yield key

    def explain(self):
        """Open the explanation under the Memory page's verdict."""
        if not self.page.explanation.is_open:
            self.press("Show the explanation")

    def open_tab(self, bar, title):
        if bar == "Explanations":
            self.explain()
        elif bar == "Views of the weights" and not self.action("More Views").isChecked():
            self.press("More views")
        tabs = self.aim_at(bar)
        index = [tabs.tabText(index) for index in range(tabs.count())].index(title)
        QTest.mouseClick(tabs, LEFT, pos=tabs.tabRect(index).center())
        self.settle()

    def tick(self, name):
        self.key(name, Qt.Key.Key_Space)

    def key(self, name, *keys, modifier=Qt.KeyboardModifier.NoModifier):
        for key in keys:
            QTest.keyClick(self.find(name), key, modifier)
        self.settle()

    def type(self, name, text, enter=True):
        box = self.find(name)
        box.setFocus()
        box.selectAll()
        QTest.keyClicks(box, text)
        if enter:
            self.key(name, Qt.Key.Key_Return)

    def choose(self, name, value):
        combo = self.find(name)
        assert combo.findData(value) >= 0
        combo.setCurrentIndex(combo.findData(value))
        self.settle()

    def centre(self, name, row, col):
        grid = self.find(name)
        rows, cols = grid.shape
        return QPoint(
            int((col + 0.5) * grid.width() / cols), int((row + 0.5) * grid.height() / rows)
        )

    def stroke(self, name, *cells, button=LEFT):
        grid, points = self.aim_at(name), [self.centre(name, *cell) for cell in cells]
        QTest.mousePress(grid, button, pos=points[0])
        for point in points[1:]:
            QTest.mouseMove(grid, point)
        QTest.mouseRelease(grid, button, pos=points[-1])
        self.settle()

    def click_item(self, name, row, col=0):
        view = self.aim_at(name)
        index = view.model().index(row, col)
        view.scrollTo(index)
        QTest.mouseClick(view.viewport(), LEFT, pos=view.visualRect(index).center())
        self.settle()

    def seen(self, name):
        """A grid's cells as art, read from its pixels, away from the marks."""
        grid = self.find(name)
        image, (rows, cols) = grid.grab().toImage(), grid.shape

        def mark(row, col):
            x, y = (col + 0.18) * image.width() / cols, (row + 0.5) * image.height() / rows
            return "#" if image.pixelColor(int(x), int(y)).lightness() < 100 else "."

        return "/".join("".join(mark(row, col) for col in range(cols)) for row in range(rows))

    def close(self):
        self.document.load(self.pad, None)
        self.window.close()
        self.window.deleteLater()
        flush()
