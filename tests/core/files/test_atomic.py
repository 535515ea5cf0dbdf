import errno
import os

import pytest

from hebbpad.core.files.atomic import WriteError, atomic_write, check_writable


@pytest.fixture
def target(tmp_path):
    (path := tmp_path / "w.csv").write_text("old")
    return path


@pytest.fixture
def no_patience(monkeypatch):
    monkeypatch.setattr("hebbpad.core.files.atomic._PAUSES", (0.01,))


def test_a_file_that_is_open_elsewhere_is_named_before_anything_is_written(
    target, hold, no_patience
):
    hold(target)
    with pytest.raises(WriteError, match=r"w\.csv: it is open in another program, such as Excel"):
        check_writable(target)


def test_a_file_that_is_opened_during_the_write_is_named_too(target, hold, no_patience):
    with pytest.raises(WriteError, match="open in another program"), atomic_write(target) as file:
        file.write(b"new")
        hold(target)
    assert [path.read_text() for path in target.parent.iterdir()] == ["old"]


@pytest.mark.parametrize("held", ["before", "during", "the draft"])
def test_a_brief_lock_is_waited_for(target, hold, held):
    if held == "before":
        hold(target, seconds=0.3)
    with atomic_write(target) as file:
        file.write(b"new")
        if held != "before":
            hold(target if held == "during" else file.name, seconds=0.3)
    assert [path.read_text() for path in target.parent.iterdir()] == ["new"]


def test_any_other_fault_is_reported_at_once(target, monkeypatch):
    tries = []

    def refuse(*paths):
        tries.append(paths)
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "replace", refuse)
    with pytest.raises(WriteError, match="No space left"), atomic_write(target):
        pass
    assert len(tries) == 1


def test_the_check_leaves_the_file_as_it_was(target):
    before = target.stat().st_mtime_ns
    check_writable(target)
    assert (target.read_text(), target.stat().st_mtime_ns) == ("old", before)


@pytest.mark.parametrize("number", [errno.ENOTSUP, errno.EPERM])
def test_a_file_is_saved_where_modes_cannot_be_set(target, monkeypatch, number):
    def refuse(*_, **__):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(os, "chmod", refuse)
    with atomic_write(target) as file:
        file.write(b"new")
    assert [path.read_text() for path in target.parent.iterdir()] == ["new"]
