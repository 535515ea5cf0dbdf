"""Builds, checks and packs a Hebbpad that needs no Python, for the system that this runs on."""

import argparse
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

from pack import pack

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
WORK = ROOT / "build" / f"bundle-{sys.platform}"
PYTHON = WORK / "venv" / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
TOOLS = ("pyinstaller>=6.10",)
# These come with 40 MB for debuggers. Others, such as numpy's, would not survive stripping.
STRIPPED = ("libpython*", "python3*/**/*.so", "fontTools/**/*.so", "kiwisolver/*.so")


def python(*arguments: str | Path) -> None:
    """Run the build's own Python with these arguments, and exit if it fails."""
    # Python's own settings, such as PYTHONPATH, would bring in code from outside the venv.
    clean = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    if subprocess.run([PYTHON, *arguments], env=clean, cwd=WORK).returncode:
        sys.exit(f"failed: python {' '.join(map(str, arguments))}")


def install() -> None:
    """Install Hebbpad and the tools in a venv of their own."""
    if not PYTHON.exists():
        venv.create(WORK / "venv", with_pip=True)
    python("-m", "pip", "install", "--quiet", ROOT, *TOOLS)


def finish_for_linux(folder: Path) -> None:
    """Add the window's link, the menu script and the icon, and strip the large libraries."""
    (folder / "hebbpad-window").symlink_to("hebbpad")
    shutil.copy(HERE / "menu-entry", folder)
    shutil.copy(ROOT / "resources/icon.svg", folder / "hebbpad.svg")
    libraries = [path for pattern in STRIPPED for path in folder.glob(f"_internal/{pattern}")]
    if libraries:
        subprocess.run(["strip", "--strip-unneeded", *libraries], check=True)


def main() -> None:
    """Build, check and pack, as the command line says."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dist", type=Path, default=ROOT / "dist", help="where the results go")
    parser.add_argument("--no-pack", action="store_true", help="stop after the check")
    arguments = parser.parse_args()
    dist = arguments.dist.absolute()
    install()
    python(HERE / "icons.py", WORK)
    python(
        *("-m", "PyInstaller", HERE / "hebbpad.spec", "--noconfirm", "--clean", "--log-level=WARN"),
        *("--distpath", dist, "--workpath", WORK / "pyinstaller"),
    )
    if sys.platform == "linux":
        finish_for_linux(dist / "hebbpad")
    python(HERE / "check.py", dist / "hebbpad")
    if not arguments.no_pack:
        pack(sys.platform, dist)


if __name__ == "__main__":
    main()
