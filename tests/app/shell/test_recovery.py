import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from driver import Driver, wait_until

from hebbpad.app.model.edits import starting_pad
from hebbpad.app.model.weight_edits import use_weights
from hebbpad.app.shell import recovery
from hebbpad.app.shell.launch import OpenWindows
from hebbpad.app.shell.recovery import RecoveryFile, orphaned_recovery_files
from hebbpad.app.state.document import Origin
from hebbpad.app.widgets.base.preferences import home
from hebbpad.app.window import MainWindow
from hebbpad.core.files.padfile import read_pad, write_pad
from hebbpad.core.files.source import ReadError
from hebbpad.core.memory.own_weights import OwnWeights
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


def with_own_weights(seed, side=16):
    rng = np.random.default_rng(seed)
    own = OwnWeights.given(rng.normal(size=(side**2, side**2)), rng.normal(size=side**2))
    return use_weights(empty_pad((side, side)), own)


def weight_files():
    return list(home().glob("recovery/*.weights"))


def left_behind(*pads):
    copy = RecoveryFile.new(".hebb")
    for pad in pads:
        copy.write(pad, None)
    copy.release()
    return copy


def test_large_weights_are_written_once_and_restored_with_the_latest_edit(user, dialogs):
    pad = with_own_weights(0)
    copy = left_behind(pad)
    (weights,) = weight_files()
    os.utime(weights, (10**9, 10**9))
    copy.write(edited := pad.but(drawing_name="later"), None)
    copy.release()
    assert (weights.stat().st_mtime, weight_files()) == (10**9, [weights])
    assert copy.path.stat().st_size < 20_000
    with pytest.raises(ReadError):
        read_pad(copy.path)

    (found,) = orphaned_recovery_files()
    dialogs.answers = ["Restore"]
    user.window.storage.restore(user.window.storage.offer(found), found)
    wait_until(lambda: not weights.exists())
    assert user.pad == edited
    (own,) = home().glob("recovery/*.hebb")
    assert RecoveryFile(own).read_pad().pad == edited
    user.window.storage.autosave.close()
    assert not list(home().glob("recovery/*"))


@pytest.mark.parametrize(("side", "files"), [(16, 1), (2, 0)])
def test_only_the_weights_of_the_latest_copy_are_kept(qapp, side, files):
    latest = with_own_weights(1, side)
    copy = left_behind(with_own_weights(0), latest)
    assert (RecoveryFile(copy.path).read_pad().pad, len(weight_files())) == (latest, files)


@pytest.mark.parametrize("earlier", [[], [with_own_weights(0)]])
def test_a_kill_between_new_weights_and_their_pad_leaves_the_earlier_copy(
    qapp, monkeypatch, earlier
):
    def killed(*arguments, **keywords):
        raise SystemExit

    copy = left_behind(*earlier)
    monkeypatch.setattr(recovery, "write_pad", killed)
    with pytest.raises(SystemExit):
        copy.write(with_own_weights(1), None)
    copy.release()
    assert [found.read_pad().pad for found in orphaned_recovery_files()] == earlier
    assert bool(weight_files()) == bool(earlier)


@pytest.mark.parametrize("harm", [Path.unlink, lambda path: path.write_bytes(bytes(8 * 256**2))])
def test_a_copy_is_not_restored_without_its_own_weights(user, dialogs, harm):
    left_behind(with_own_weights(0))
    harm(*weight_files())
    assert user.window.storage.offer(*orphaned_recovery_files()) is None
    assert "the file with its weights is missing or has been changed" in dialogs.messages[0]


def test_weights_that_have_gone_are_written_again(user):
    user.document.load(with_own_weights(0), None, unsaved=True)
    wait_until(lambda: list(home().glob("recovery/*.origin")))
    (weights,) = weight_files()
    weights.unlink()
    wait_until(lambda: user.window.storage.autosave.check() or weights.exists())
