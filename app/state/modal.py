"""Work that the user waits for, such as reading or writing a file."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Generic, TypeVar

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication, QProgressDialog, QWidget

from hebbpad.app.state.jobs import MOMENT_SECONDS, POLL_MS, Cancelled, Job
from hebbpad.app.widgets.controls.dialogs import warn

_Result = TypeVar("_Result")
_LONGEST_QUEUE_SECONDS = 3


@dataclass(frozen=True)
class Done(Generic[_Result]):
    """The result of work that went through. It is true even where the result itself is not."""

    value: _Result


def attempt(
    parent: QWidget, doing: str, work: Callable[[Job], _Result], keeps_keys: bool = False
) -> Done[_Result] | None:
    """Run `work` while the user waits, and report any failure. Give None unless it succeeds."""
    try:
        return Done(run_modally(parent, f"{doing}…", work, keeps_keys))
    except Cancelled:
        return None
    except (ValueError, OSError) as error:
        warn(parent, f"{doing} failed.\n\n{error}")
        return None


def run_modally(
    parent: QWidget, label: str, work: Callable[[Job], _Result], keeps_keys: bool = False
) -> _Result:
    """Run `work` to its end, behind a progress dialog if it lasts. Cancel raises `Cancelled`.

    keeps_keys: the user may type on. The dialog would take those keys, so it comes much later.
    """
    job = Job()
    with ThreadPoolExecutor(1, "hebbpad") as pool:
        future = pool.submit(work, job)
        if keeps_keys:
            _wait_with_input_queued(future)
        if not wait([future], 3 * MOMENT_SECONDS).done:
            dialog = QProgressDialog(label, "Cancel", 0, 0, parent)
            dialog.setWindowTitle("Hebbpad")
            dialog.setWindowModality(Qt.WindowModality.ApplicationModal)
            dialog.show()
            loop = QEventLoop(dialog)
            timer = QTimer(dialog, interval=POLL_MS)

            def poll() -> None:
                if future.done():
                    loop.quit()
                elif job.share and not job.cancelled:
                    dialog.setMaximum(1000)
                    dialog.setValue(min(int(1000 * job.share), 999))

            dialog.canceled.connect(job.cancel)
            timer.timeout.connect(poll)
            timer.start()
            loop.exec()
            timer.stop()
            dialog.hide()
            dialog.deleteLater()
        result = future.result()
    # Work that has reported its end, such as a file that is in place, is past cancelling.
    if job.cancelled and job.share < 1:
        raise Cancelled
    return result


def _wait_with_input_queued(future: Future[_Result]) -> None:
    """The window is still painted, and gets its keys afterwards."""
    deadline = time.monotonic() + _LONGEST_QUEUE_SECONDS
    while not wait([future], MOMENT_SECONDS).done and time.monotonic() < deadline:
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
