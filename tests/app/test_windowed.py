import json
import subprocess
import sys

import pytest
from samples import DATA

from hebbpad.app import windowed
from hebbpad.app.model.edits import starting_pad
from hebbpad.app.teaching.answers.handin import hand_in_bytes
from hebbpad.app.teaching.answers.sheet import sheet_of
from hebbpad.app.teaching.course.course import read_course
from hebbpad.core.files import write_pad

_DOUBLE_CLICKS = """
import json, os, sys
from PySide6.QtCore import QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication
from hebbpad.app.shell.launch import run_window
from hebbpad.app.window import MainWindow
from hebbpad.app.state import modal

# As on a slow disk, the next event arrives while a pad is being read.
modal.MOMENT_SECONDS = 0
windows, names = [], sys.argv[1:]

def build():
    windows.append(MainWindow())
    if len(windows) == 1:
        for name in names:
            QApplication.sendEvent(QApplication.instance(), QFileOpenEvent(name))
        QTimer.singleShot(0, finish)
    return windows[-1]

def finish():
    if windows[-1].storage.name != "b":
        return QTimer.singleShot(50, finish)
    print(json.dumps([window.storage.name for window in windows]), flush=True)
    os._exit(0)

run_window(build, None)
"""
_OPENS_A_HAND_IN = """
import os, sys
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication
from hebbpad.app import window, windowed

class Watched(window.MainWindow):
    def __init__(self):
        super().__init__()
        if sys.argv[1] == "event":
            QApplication.sendEvent(QApplication.instance(), QFileOpenEvent(sys.argv[2]))

    def open_paths(self, paths):
        super().open_paths(paths)
        print(self.courses.hand_in_path.name, self.courses.parts.panel.isVisible(), flush=True)
        os._exit(0)

window.MainWindow = Watched
windowed.main(sys.argv[2:] if sys.argv[1] == "argument" else [])
"""


@pytest.fixture
def alerts(monkeypatch):
    shown = []
    monkeypatch.setattr("hebbpad.app.shell.alert.alert", shown.append)
    return shown


def test_a_mistake_is_shown_with_no_console(alerts, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", None)
        patch.setattr(sys, "stderr", None)
        statuses = windowed.main(["show", "textbook"]), windowed.main(["show", "gone.hebb"])
    assert statuses == (0, 2)
    assert len(alerts) == 1 and "gone.hebb is not a file" in alerts[0]


def test_a_crash_at_the_start_is_shown(alerts, monkeypatch):
    monkeypatch.setattr("hebbpad.app.cli._open_named", lambda _: 1 / 0)
    assert windowed.main([]) == 1
    assert alerts[0].endswith("ZeroDivisionError: division by zero")


def test_each_pad_that_macos_hands_over_gets_one_window(tmp_path):
    for name in "ab":
        write_pad(starting_pad(), tmp_path / f"{name}.hebb")
    command = [sys.executable, "-c", _DOUBLE_CLICKS, "a.hebb", "a.hebb", "b.hebb"]
    said = subprocess.check_output(command, cwd=tmp_path, timeout=60)
    assert json.loads(said) == ["a", "b"]


@pytest.mark.parametrize("told_by", ["argument", "event"])
def test_a_double_click_opens_a_hand_in(tmp_path, told_by):
    sheet = sheet_of(read_course(DATA / "homework.toml"), "s1")
    (tmp_path / "my work.handin").write_bytes(hand_in_bytes(sheet))
    command = [sys.executable, "-c", _OPENS_A_HAND_IN, told_by, "my work.handin"]
    said = subprocess.check_output(command, cwd=tmp_path, timeout=60, text=True)
    assert said == "my work.handin True\n"
