import os
import subprocess
import sys
from pathlib import Path

import pytest
from driver import Driver, wait_until

from hebbpad.app.model.edits import starting_pad
from hebbpad.app.shell.launch import OpenWindows
from hebbpad.app.shell.recovery import RecoveryFile, orphaned_recovery_files
from hebbpad.app.state.document import Origin
from hebbpad.app.widgets.base.preferences import home
from hebbpad.app.window import MainWindow
from hebbpad.core.files.padfile import read_pad, write_pad
from hebbpad.core.pad.fields import empty_pad


def test_the_work_of_two_killed_windows_is_offered_but_not_of_a_living_one(user, dialogs):
    user.do("Remove All Patterns")
    script = """
import os
from PySide6.QtWidgets import QApplication
from driver import Driver, wait_until
from hebbpad.app.widgets.base.preferences import home
from hebbpad.app.window import MainWindow
app = QApplication([])
for name in ("Digits", "Letters"):
    Driver(MainWindow()).do(name)
wait_until(lambda: len(list(home().glob("recovery/*.origin"))) == 3)
os._exit(9)
"""
    wait_until(lambda: list(home().glob("recovery/*.origin")))
    assert (
        subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[2]).returncode
        == 9
    )
    open_windows = OpenWindows(MainWindow)
    open_windows.new_window()
    dialogs.answers = ["Later", "Later", "Restore", "Restore"]
    open_windows.offer_recovery()
    open_windows.offer_recovery()
    assert len(dialogs.messages) == 4
    assert sorted(len(window.document.pad.patterns) for window in open_windows.windows) == [10, 26]
    assert all(window.document.modified for window in open_windows.windows)
    for window in open_windows.windows:
        Driver(window).close()
    assert len(list(home().glob("recovery/*.hebb"))) == 1


def orphan(origin=None):
    copy = RecoveryFile(home() / "recovery" / "old.hebb")
    copy.write(empty_pad((3, 3)), origin)
    copy.release()
    return copy


@pytest.mark.parametrize("lock", ["", "1\npython\nanother-host\n\n\n"])
def test_a_lock_that_nobody_holds_hides_no_copy(qapp, lock):
    copy = orphan()
    copy.path.with_suffix(".lock").write_text(lock)
    assert [each.path for each in orphaned_recovery_files()] == [copy.path]


@pytest.mark.parametrize("fingerprint", ["", "of an earlier state"])
def test_an_old_copy_says_that_the_file_is_newer_and_asks_to_replace_it(
    user, dialogs, tmp_path, fingerprint
):
    write_pad(starting_pad(), path := tmp_path / "a.hebb")
    copy = orphan(Origin(path, fingerprint))
    os.utime(copy.path, (10**9, 10**9))
    dialogs.answers = ["Restore", "Cancel"]
    user.window.storage.restore(user.window.storage.offer(copy), copy)
    user.do("Save")
    assert "The file itself is newer" in dialogs.messages[0]
    assert read_pad(path) == starting_pad()
    (own,) = home().glob("recovery/*.hebb")
    assert read_pad(own) == user.pad == empty_pad((3, 3))


def test_a_copy_of_an_unchanged_file_saves_without_a_question(user, dialogs, tmp_path):
    path = tmp_path / "a.hebb"
    copy = orphan(Origin(path, write_pad(starting_pad(), path)))
    dialogs.answers = ["Restore"]
    user.window.storage.restore(user.window.storage.offer(copy), copy)
    user.do("Save")
    assert (len(dialogs.messages), read_pad(path).shape) == (1, (3, 3))


def test_a_copy_that_another_host_took_is_written_again(user):
    user.do("Digits")
    wait_until(lambda: list(home().glob("recovery/*.origin")) and not user.window.busy)
    (path,) = home().glob("recovery/*.hebb")
    path.unlink()
    user.window.storage.autosave.check()
    user.settle()
    assert read_pad(path) == user.pad
