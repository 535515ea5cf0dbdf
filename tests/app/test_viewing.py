import json
import subprocess
import sys
import tempfile

import pytest
from driver import wait_until

import hebbpad
from hebbpad.app import viewing

MEMORY = hebbpad.Memory(hebbpad.builtin_set("letters")[:2], lambda x: x.T @ x)
# The real viewer, which waits for leave to go on, writes down what its window holds, and ends.
SPY = """
import json, os, pathlib, sys, time
from hebbpad.app import cli, viewer

def report(desktop):
    document = desktop.windows[0].storage.document
    pad = document.pad
    facts = [pad.patterns[1].name, pad.cue.cells, pad.memory.own.size, document.modified]
    folder = pathlib.Path(sys.argv[1])
    (folder / "part").write_text(json.dumps([*facts, document.path]))
    (folder / "part").rename(folder / "report")
    os._exit(0)

def open_window(pad, real=cli.open_window):
    from hebbpad.app.shell.launch import OpenWindows
    OpenWindows.offer_recovery = report
    for _ in range(1200):
        if pathlib.Path(sys.argv[1], "go").exists():
            return real(pad)
        time.sleep(0.05)

cli.open_window = open_window
viewer.main()
"""


def test_view_returns_before_its_window_opens_on_unsaved_work(tmp_path, monkeypatch):
    (scratch := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    monkeypatch.setenv("HEBBPAD_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(viewing, "_VIEWER", (sys.executable, "-c", SPY, str(tmp_path)))
    hebbpad.view(MEMORY, cue=[[1, 0, 0, 0, 0]] * 6)
    (tmp_path / "go").touch()
    wait_until((tmp_path / "report").exists)
    facts = json.loads((tmp_path / "report").read_text())
    assert facts == ["B", "/".join(["#...."] * 6), 30, True, None]
    # Windows lists the file until the viewer has ended.
    wait_until(lambda: not list(scratch.iterdir()))


# Like a kernel that shuts down, it kills all of its descendants.
KERNEL = """
import sys, psutil, hebbpad
from hebbpad.app import viewing
viewing._VIEWER = sys.executable, "-c", *sys.argv[1:]
viewing._LONGEST_WAIT_SECONDS = 60
hebbpad.view(hebbpad.Memory(hebbpad.builtin_set("letters")[:2], lambda x: x.T @ x))
for child in psutil.Process().children(recursive=True):
    child.kill()
"""


def test_the_window_outlives_a_kernel_that_kills_its_descendants(tmp_path, monkeypatch):
    monkeypatch.setenv("HEBBPAD_HOME", str(tmp_path / "home"))
    subprocess.run([sys.executable, "-c", KERNEL, SPY, str(tmp_path)], check=True)
    (tmp_path / "go").touch()
    wait_until((tmp_path / "report").exists)
    assert json.loads((tmp_path / "report").read_text())[0] == "B"


@pytest.fixture
def patient(monkeypatch):
    monkeypatch.setattr(viewing, "_LONGEST_WAIT_SECONDS", 60)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_view_says_so(monkeypatch, patient):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(OSError, match="there is no display"):
        hebbpad.view(MEMORY)


def test_a_viewer_that_dies_is_reported(monkeypatch, patient):
    monkeypatch.setattr(viewing, "_VIEWER", (sys.executable, "-c", "raise SystemExit(1)"))
    with pytest.raises(OSError, match="could not be started"):
        hebbpad.view(MEMORY)


def test_a_failure_after_the_answer_is_shown_in_a_box():
    script = (
        "import sys; from hebbpad.app import viewer; from hebbpad.app.shell import alert;"
        "alert.alert = lambda text: print('BOX', text, file=sys.stderr); sys.exit(viewer.main())"
    )
    done = subprocess.run([sys.executable, "-c", script], input=b"no pad", capture_output=True)
    assert done.returncode == 1
    assert b"ValidationError" in done.stderr.partition(b"BOX")[2]
