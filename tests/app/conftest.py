import gc
import threading
from pathlib import Path

import matplotlib
import pytest
from driver import Driver, flush, wait_until
from hypothesis import given, strategies
from PySide6.QtGui import QFont, QFontDatabase
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from hebbpad.app.widgets.base.theme import apply_theme
from hebbpad.app.window import MainWindow


class Dialogs:
    """Stands in for the user at dialogs. `answers` are button texts, or functions of a dialog."""

    def __init__(self):
        self.answers, self.messages = [], []
        self.path = ""

    def shown(self, dialog):
        dialog.show()
        if isinstance(dialog, QMessageBox):
            self.messages.append(dialog.text())
        answer = self.answers.pop(0) if self.answers else None
        if callable(answer):
            answer(dialog)
        elif answer:
            (button,) = (
                each for each in dialog.buttons() if answer in each.text().replace("&", "")
            )
            button.click()
        result = dialog.result()
        dialog.hide()
        dialog.deleteLater()
        return result


@pytest.fixture(autouse=True, scope="session")
def hypothesis_started():
    """On its first run Hypothesis asks the collector who holds its random generator, and warns if
    nobody does. After `gc.freeze()` the holder cannot be seen, so that run is made before."""
    given(strategies.none())(lambda nothing: None)()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HEBBPAD_HOME", str(tmp_path / "home"))


@pytest.fixture(autouse=True, scope="session")
def same_font_everywhere(qapp):
    """What fits depends on the font, and offscreen on Windows Qt finds none. matplotlib has one."""
    folder = Path(matplotlib.get_data_path(), "fonts", "ttf")
    for style in ("", "-Bold", "-Oblique", "Mono"):
        assert QFontDatabase.addApplicationFont(str(folder / f"DejaVuSans{style}.ttf")) >= 0
    qapp.setFont(QFont("DejaVu Sans", 9))


@pytest.fixture(autouse=True)
def usual_look(qapp):
    apply_theme("light", large_text=False)


@pytest.fixture
def dialogs(monkeypatch):
    user = Dialogs()
    monkeypatch.setattr("hebbpad.app.widgets.controls.dialogs.shown", user.shown)
    for name in ("getOpenFileName", "getSaveFileName"):
        monkeypatch.setattr(QFileDialog, name, lambda *_: (str(user.path), ""))
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(user.path)], ""))
    return user


def widget_count():
    """Without the one that older Qt makes, once, to stand for the desktop."""
    return sum(each.windowType().name != "Desktop" for each in QApplication.allWidgets())


def worker_threads():
    return {thread for thread in threading.enumerate() if thread.name.startswith("hebbpad")}


@pytest.fixture
def user(qtbot, dialogs, brief_training):
    """A window and its user. Afterwards no widget or worker thread may be left."""
    gc.collect()
    # What is left now stays, and the next collection need not look through it again.
    gc.freeze()
    flush()
    widgets_before = widget_count()
    # A test that has failed may have left some.
    threads_before = worker_threads()
    driver = Driver(MainWindow())
    yield driver
    driver.close()
    flush()
    assert widget_count() == widgets_before
    wait_until(lambda: worker_threads() <= threads_before)
