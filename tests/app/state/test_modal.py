import threading
import time

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressDialog, QPushButton, QWidget

from hebbpad.app.model.edits import starting_pad
from hebbpad.app.state.modal import attempt
from hebbpad.core.files.padfile import write_pad


def cancelled_while(qtbot, work):
    """Run `work(job, cancel)`, where `cancel()` returns once the user has pressed Cancel."""
    parent, wanted = QWidget(), threading.Event()
    qtbot.addWidget(parent)

    def press():
        if wanted.is_set() and (dialog := parent.findChild(QProgressDialog)):
            dialog.findChild(QPushButton).click()

    def cancel(job):
        wanted.set()
        while not job.cancelled:
            time.sleep(0.005)

    timer = QTimer(parent, interval=10, timeout=press)
    timer.start()
    return attempt(parent, "Working", lambda job: work(job, lambda: cancel(job)))


def test_work_that_never_looks_is_still_cancelled(qtbot):
    assert cancelled_while(qtbot, lambda job, cancel: cancel()) is None


def test_a_cancel_after_the_file_is_in_place_comes_too_late(qtbot, tmp_path):
    def work(job, cancel):
        write_pad(starting_pad(), tmp_path / "a.hebb", job.progress)
        cancel()

    assert cancelled_while(qtbot, work) is not None
