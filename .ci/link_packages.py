"""A build hook that lays a checkout out as the package `hebbpad`, for an editable install.

Editors and type checkers find a package by its folders alone. So `.package/hebbpad/` gets a link
to each folder that installs under `hebbpad`, and the install puts `.package/` on Python's path.
"""

import subprocess
import sys
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

FOLDERS = "app", "core", "docs", "resources"


class LinkPackages(BuildHookInterface):
    def initialize(self, version, build_data):
        if version == "editable":
            for name in FOLDERS:
                link_folder(Path(self.root), name)


def link_folder(root, name):
    link = root / ".package" / "hebbpad" / name
    if link.exists() and link.samefile(root / name):
        return
    link.unlink(missing_ok=True)
    if sys.platform == "win32":
        # A junction, since a symlink needs a privilege that most users lack.
        subprocess.run(["cmd", "/c", "mklink", "/J", link, root / name], check=False)
    else:
        link.symlink_to(Path("../..") / name)
    if not link.is_dir():
        raise OSError(f"this drive cannot hold a link at {link}: install Hebbpad without -e")
