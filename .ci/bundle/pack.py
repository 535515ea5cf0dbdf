"""Packs a built folder for its system. By itself: pack.py linux|win32|darwin DIST"""

import os
import platform
import runpy
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
VERSION = runpy.run_path(str(ROOT / ".package/hebbpad/__init__.py"))["__version__"]


def archive(dist: Path) -> Path:
    """Pack the folder in `dist` for Linux, and return the archive's path."""
    packed = dist / f"hebbpad-{VERSION}-linux-{platform.machine()}.tar.xz"
    with tarfile.open(packed, "w:xz", preset=3) as file:
        file.add(dist / "hebbpad", "hebbpad")
    return packed


def zipped_app(dist: Path) -> Path:
    """Pack the app in `dist` for macOS, and return the archive's path."""
    packed = dist / f"Hebbpad-{VERSION}-macos-{platform.machine()}.zip"
    # Unlike zipfile, ditto keeps the links that the app's signature covers.
    subprocess.run(["ditto", "-c", "-k", "--keepParent", dist / "Hebbpad.app", packed], check=True)
    return packed


def installer(dist: Path) -> Path:
    """Make the Windows installer of the folder in `dist`, and return its path."""
    packed = dist / f"Hebbpad-{VERSION}-setup.exe"
    work = ROOT / "build/bundle-win32"
    (work / "removals.nsh").write_text("\n".join(removals(dist / "hebbpad")), "utf-8-sig")
    names = {
        "VERSION": VERSION,
        "FOLDER": dist / "hebbpad",
        "ICON": work / "hebbpad.ico",
        "REMOVALS": work / "removals.nsh",
        "PACKED": packed,
    }
    defines = [f"-D{name}={value}" for name, value in names.items()]
    if sys.platform != "win32":
        # Wine may run only 64-bit programs. NSIS for Windows can make only 32-bit installers.
        defines.append("-XTarget amd64-unicode")
    subprocess.run([makensis(), "-V2", "-WX", *defines, HERE / "installer.nsi"], check=True)
    return packed


def removals(folder: Path) -> list[str]:
    """Return NSIS's lines that remove the installed files by name, so that the user's own stay."""
    lines = []
    for path in sorted(folder.rglob("*"), reverse=True):
        name = "\\".join(path.relative_to(folder).parts).replace("$", "$$")
        lines.append(f'{"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{name}"')
    return lines


def makensis() -> str:
    """Return the path of NSIS's compiler, which is installed first if winget is there."""
    usual = Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS", "makensis.exe")
    if not (shutil.which("makensis") or usual.exists()) and shutil.which("winget"):
        subprocess.run(["winget", "install", "--exact", "--id", "NSIS.NSIS"], check=True)
    if found := shutil.which("makensis"):
        return found
    if usual.exists():
        return str(usual)
    sys.exit("The folder is ready, but its installer needs NSIS: put makensis on the PATH.")


def pack(system: str, dist: Path) -> None:
    """Pack what is built in `dist` for this `system`, and print its size."""
    packed = {"linux": archive, "win32": installer, "darwin": zipped_app}[system](dist)
    print(f"{packed} is {packed.stat().st_size / 1e6:.0f} MB.")


if __name__ == "__main__":
    pack(sys.argv[1], Path(sys.argv[2]).resolve())
