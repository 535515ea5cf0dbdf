"""Installs, double-clicks a pad, installs again and uninstalls. Only for Wine's own prefix."""

import ctypes
import os
import shutil
import subprocess
import sys
import time
import winreg
from pathlib import Path

from hebbpad.app.model.edits import starting_pad
from hebbpad.core.files import write_pad

FOLDER = Path(os.environ["LOCALAPPDATA"], "Programs/Hebbpad")
DATA = Path(os.environ["LOCALAPPDATA"], "hebbpad")
SHORTCUT = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/Hebbpad.lnk")
ENTRY = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\Hebbpad"
CLASSES = (".hebb", "Hebbpad.Pad", ".handin", "Hebbpad.HandIn")
KEYS = (ENTRY, *(rf"Software\Classes\{name}" for name in CLASSES))
WINDOWED = 2
CONSOLE = 3


def registered(key: str) -> bool:
    """Return whether the user's registry has this key."""
    try:
        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, key):
            return True
    except FileNotFoundError:
        return False


def files(folder: Path) -> set[str]:
    """Return the relative paths of all that is in a folder."""
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*")}


def subsystem(program: Path) -> int:
    """Return `WINDOWED` or `CONSOLE`, as the program's PE header says."""
    data = program.read_bytes()
    header = int.from_bytes(data[60:64], "little")
    return data[header + 92]


def double_click(path: Path) -> subprocess.Popen:
    """Open a file as Explorer does. Wine's own shell overlooks a single user's file types."""
    with winreg.OpenKey(winreg.HKEY_CURRENT_USER, r"Software\Classes") as classes:
        kind = winreg.QueryValue(classes, path.suffix)
        command = winreg.QueryValue(classes, rf"{kind}\shell\open\command")
    return subprocess.Popen(command.replace("%1", str(path)))


def wait_until(condition) -> None:
    """Wait for up to two minutes until the function `condition` gives true."""
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "still waiting"
        time.sleep(0.1)


def main(dist: Path) -> None:
    """Try the newest installer in `dist`, and fail at the first thing that is wrong."""
    if not hasattr(ctypes.windll.ntdll, "wine_get_version"):
        sys.exit("This would remove your own Hebbpad, so it runs only under Wine.")
    setup = max(dist.glob("*-setup.exe"), key=os.path.getmtime)
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    os.environ.pop("HEBBPAD_HOME", None)
    for folder in (FOLDER, DATA):
        shutil.rmtree(folder, ignore_errors=True)

    subprocess.run([setup, "/S"], check=True)
    assert files(FOLDER) == files(dist / "hebbpad") | {"uninstall.exe"}
    assert SHORTCUT.exists() and all(map(registered, KEYS))
    assert subsystem(FOLDER / "hebbpad-window.exe") == WINDOWED
    assert subsystem(FOLDER / "hebbpad.exe") == CONSOLE

    pad = FOLDER / "my pad.hebb"
    write_pad(starting_pad(), pad)
    preferences = DATA / "preferences.ini"
    subprocess.run([setup, "/S"], check=True)
    window = double_click(pad)
    wait_until(lambda: preferences.exists() and pad.name in preferences.read_text())

    before = files(FOLDER)
    refused = subprocess.run(f'"{FOLDER / "uninstall.exe"}" /S _?={FOLDER}')
    assert refused.returncode and files(FOLDER) == before, "it was uninstalled while it ran"
    window.terminate()
    window.wait()

    subprocess.run([FOLDER / "uninstall.exe", "/S"], check=True)
    wait_until(lambda: not registered(ENTRY))
    assert not SHORTCUT.exists() and not any(map(registered, KEYS))
    assert files(FOLDER) == {pad.name} and preferences.exists()
    print("It installs, opens a pad, and uninstalls all but the user's own files.")


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
