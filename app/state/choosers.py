"""Asking for a file or a folder, starting from the one that was used last."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from hebbpad.app.state.jobs import Job
from hebbpad.app.state.modal import attempt
from hebbpad.app.widgets.base.preferences import preferences
from hebbpad.app.widgets.controls import dialogs
from hebbpad.app.widgets.controls.dialogs import Button, ask
from hebbpad.core.base.notices import collected_notices
from hebbpad.core.files.atomic import check_writable


def ask_open_paths(
    parent: QWidget, title: str, kind: str, suffixes: Sequence[str], many: bool = False
) -> list[Path]:
    """Ask for a file of this `kind`, or for `many`. The list is empty if the user cancels."""
    filters = f"{kind} ({' '.join(f'*{suffix}' for suffix in suffixes)});;All files (*)"
    if many:
        names = QFileDialog.getOpenFileNames(parent, title, _folder(), filters)[0]
    else:
        names = [QFileDialog.getOpenFileName(parent, title, _folder(), filters)[0]]
    return [_remembered(Path(name)) for name in names if name]


def ask_folder(parent: QWidget, title: str) -> list[Path]:
    """Ask for a folder. The list is empty if the user cancels."""
    name = QFileDialog.getExistingDirectory(parent, title, _folder())
    return [_remembered(Path(name))] if name else []


def ask_save_path(
    parent: QWidget, title: str, stem: str, formats: Mapping[str, str], adding: bool = False
) -> Path | None:
    """Ask for a path whose suffix is one of `formats`: the one typed, or else the one chosen.

    A file that is for `adding` to may exist, and is not asked about.
    """
    filters = {f"{name} (*.{suffix})": suffix for suffix, name in formats.items()}
    first = next(iter(formats))
    if len(formats) > 1:
        # macOS allows only the chosen filter's suffixes, and would make w.png into w.png.csv.
        filters = {f"Any format ({' '.join(f'*.{suffix}' for suffix in formats)})": first} | filters
    suggestion = str(Path(_folder(), f"{stem}.{first}"))
    options = QFileDialog.Option.DontConfirmOverwrite if adding else QFileDialog.Option(0)
    name, chosen = QFileDialog.getSaveFileName(
        parent, title, suggestion, ";;".join(filters), "", options
    )
    if not name:
        return None
    path = Path(name)
    if (typed := path.suffix.lower().removeprefix(".")) not in formats:
        if re.fullmatch(r"[a-z][a-z\d]{1,4}", typed):
            offered = ", ".join(f".{suffix}" for suffix in formats)
            dialogs.warn(parent, f"This cannot be saved as .{typed}. End the name with {offered}.")
            return None
        path = Path(f"{name}.{filters.get(chosen, first)}")
        # The file dialog has asked only about the name without its suffix.
        question = f"{path.name} exists already. Replace it?"
        if (
            path.exists()
            and not adding
            and ask(parent, question, Button.Yes | Button.No, Button.No) != Button.Yes
        ):
            return None
    return _remembered(path)


def export(
    parent: QWidget,
    title: str,
    stem: str,
    formats: Mapping[str, str],
    write: Callable[[Path, Job], object],
) -> Path | None:
    """Ask for a file, and write it with progress. Gives its path if that went through."""

    def work(path: Path, job: Job) -> list[str]:
        check_writable(path)  # before any long learning
        with collected_notices() as notices:
            write(path, job)
        return notices

    path = ask_save_path(parent, title, stem, formats)
    if not path:
        return None
    done = attempt(parent, "Exporting", partial(work, path))
    if not done:
        return None
    if done.value:
        dialogs.inform(parent, "\n\n".join([f"Exported {path.name}.", *done.value]))
    return path


def _folder() -> str:
    return str(preferences().value("folder", ""))


def _remembered(path: Path) -> Path:
    preferences().setValue("folder", str(path.parent))
    return path
