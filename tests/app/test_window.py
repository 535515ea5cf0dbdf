import os
import pkgutil
import subprocess
import sys
from importlib import import_module

import pytest
from driver import Driver, flush, wait_until
from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QAction, QGuiApplication, QScreen
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QScrollArea,
    QSpinBox,
    QWidget,
)
from walk import undo_all, walk

import hebbpad.app
from hebbpad.app.model.page_name import PageName
from hebbpad.app.shell.launch import OpenWindows
from hebbpad.app.widgets.base import theme
from hebbpad.app.widgets.base.guard import overrides
from hebbpad.app.window import MainWindow


def test_an_unexpected_exception_shows_a_dialog_and_keeps_the_work(user, dialogs, monkeypatch):
    user.do("Digits")
    before, open_windows = user.pad, OpenWindows(MainWindow)
    monkeypatch.setattr(sys, "excepthook", open_windows.report)
    monkeypatch.setattr("hebbpad.app.model.edits.grid_of", lambda *_: 1 / 0)
    user.do("Invert Drawing")
    wait_until(lambda: dialogs.messages)
    assert "ZeroDivisionError" in dialogs.messages[0]
    assert user.pad is before


def test_an_exception_in_a_qt_override_does_not_crash():
    script = """
from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QApplication
from hebbpad.app.widgets.grids.pattern_grid import PatternGrid
app, grid = QApplication([]), PatternGrid("Grid", "Help")
grid._point_at = lambda _: [][0]
app.postEvent(grid, QEvent(QEvent.Type.Leave))
QTimer.singleShot(0, app.quit)
app.exec()
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.returncode == 0
    assert "IndexError" in result.stderr


def test_every_qt_override_is_guarded():
    found = pkgutil.walk_packages(hebbpad.app.__path__, "hebbpad.app.")
    members = [each for module in found for each in vars(import_module(module.name)).values()]
    classes = {each for each in members if isinstance(each, type) and "hebbpad" in each.__module__}
    methods = [vars(each)[name] for each in classes for name in overrides(each)]
    assert len(methods) > 50
    assert [method for method in methods if not hasattr(method, "__wrapped__")] == []


def test_weights_go_to_the_clipboard(user):
    user.do("Copy Weights")
    rows = [line.split("\t") for line in QGuiApplication.clipboard().text().splitlines()]
    assert (len(rows), sum(int(text) for row in rows for text in row)) == (30, 296)


@pytest.mark.parametrize("name", tuple(PageName))
@pytest.mark.parametrize(("size", "look"), [((1264, 632), "Light"), ((1350, 680), "Large Text")])
def test_each_page_fits_a_small_screen_and_names_its_controls(user, name, size, look):
    user.window.resize(*size)
    user.do(look, name, "Lessons")
    scroller = user.page.parentWidget().parentWidget()
    assert isinstance(scroller, QScrollArea)
    assert not scroller.horizontalScrollBar().isVisible()
    assert not scroller.verticalScrollBar().isVisible()
    kinds = (QAbstractButton, QAbstractItemView, QAbstractSlider, QComboBox, QSpinBox)
    controls = [each for each in user.window.findChildren(QWidget) if isinstance(each, kinds)]
    focusable = [
        each
        for each in controls
        if each.isVisible() and each.focusPolicy() != Qt.FocusPolicy.NoFocus
    ]
    assert len(focusable) > 8
    assert [each for each in focusable if not each.accessibleName()] == []


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        (
            "Memory",
            [
                "Drawing grid",
                "Cue grid",
                "Recall grid",
                "Explanations",
                "Stored patterns",
                "Rule",
                "Rate γ",
                "Weight matrix",
            ],
        ),
        ("Associator", ["Both ways", "Probe", "Stored pairs", "Rule", "Working"]),
        ("Experiments", ["Experiment", "Flips", "Trials", "Seed", "Hebb", "Robust"]),
        ("Plasticity", ["Samples and weight vectors", "Speed", "Input", "Oja", "Seed"]),
    ],
)
def test_tab_follows_the_layout(user, page, expected):
    user.do(page, "Lessons")
    user.unfold()
    user.find("Pages").setFocus()
    reached = []
    while not reached or reached[-1] != "Pages":
        assert len(reached) < 120
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        reached.append(QApplication.focusWidget().accessibleName())
    expected = [*expected, "Lesson", "Set up this lesson"]
    assert [name for name in reached if name in expected] == expected


def test_no_two_commands_share_a_shortcut(user):
    keys = [
        key.toString() for action in user.window.findChildren(QAction) for key in action.shortcuts()
    ]
    assert len(keys) == len(set(keys)) > 30


def test_the_look_is_applied_and_remembered(user):
    small = user.page.font().pointSizeF()
    user.do("Dark", "Large Text")
    assert user.window.grab().toImage().pixelColor(3, 300).name() == theme.DARK.window
    assert user.page.font().pointSizeF() > 1.3 * small
    other = Driver(MainWindow())
    assert other.action("Dark").isChecked()
    other.close()


def test_a_random_walk_raises_nothing_and_undoes_to_its_start(user, tmp_path_factory):
    start = user.pad
    walk(user, 500, int(os.environ.get("WALK_SEED", 0)), tmp_path_factory.mktemp("walk"))
    assert user.document.own_pad != start
    undo_all(user)
    flush()
    assert user.pad == start
    assert QApplication.activeModalWidget() is None


@pytest.mark.parametrize("width", [1100, 1281, 1366, 1700])
def test_the_three_grids_are_one_size(user, width):
    user.window.resize(width, 900)
    user.do("Large Text", "Lessons")
    user.unfold()
    grids = [user.find(f"{name} grid") for name in ("Drawing", "Cue", "Recall")]
    assert (
        len({(grid.width(), grid.height(), grid.mapTo(user.page, QPoint()).y()) for grid in grids})
        == 1
    )


def test_the_window_leaves_room_for_its_frame(qtbot, monkeypatch):
    monkeypatch.setattr(QScreen, "availableSize", lambda _: QSize(1280, 688))
    qtbot.addWidget(window := MainWindow())
    assert window.width() < 1280 and window.height() <= 688 - 40


def test_a_pad_opens_on_the_page_that_it_was_saved_on(user, dialogs, tmp_path):
    dialogs.path = tmp_path / "a.hebb"
    user.do("Plasticity", "Save", "Memory")
    assert not user.document.modified
    user.do("Open")
    assert type(user.page).__name__ == "PlasticityPage"


def test_the_first_screen_loads_neither_experiments_nor_scipy():
    script = (
        "import sys; from hebbpad.app.shell.launch import new_application;"
        "from hebbpad.app.window import MainWindow;"
        "app = new_application(); window = MainWindow(); window.grab(); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout
    assert "hebbpad.app.pages.memory.page" in loaded.split()
    assert not {"hebbpad.core.experiments", "scipy"} & set(loaded.split())
