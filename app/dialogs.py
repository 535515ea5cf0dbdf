"""The standard questions and messages. Their text is always plain, since it may be a user's."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QMessageBox,
    QSpinBox,
    QWidget,
)

from hebbpad.app.jobs import Cancelled, Job, run_modally
from hebbpad.app.preferences import preferences
from hebbpad.app.widgets.basics import label, sentence

Button = QMessageBox.StandardButton

_Result = TypeVar("_Result")


def message_box(parent: QWidget | None, icon: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(icon, "Hebbpad", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    return box


def shown(dialog: QDialog) -> int:
    """Run a dialog, and dispose of it once the caller has read it."""
    result = dialog.exec()
    dialog.deleteLater()
    return result


def warn(parent: QWidget, text: str) -> None:
    shown(message_box(parent, QMessageBox.Icon.Warning, text))


def ask(parent: QWidget, text: str, buttons: Button, default: Button) -> Button:
    box = message_box(parent, QMessageBox.Icon.Question, text)
    box.setStandardButtons(buttons)
    box.setDefaultButton(default)
    return Button(shown(box))


def attempt(parent: QWidget, doing: str, work: Callable[[Job], _Result]) -> tuple[_Result] | None:
    """The work's result, in a tuple; or None if it was cancelled, or failed and was reported."""
    try:
        return (run_modally(parent, f"{doing}…", work),)
    except Cancelled:
        return None
    except (ValueError, OSError) as error:
        warn(parent, f"{doing} failed.\n\n{error}")
        return None


def ask_numbers(
    parent: QWidget, title: str, note: str, fields: Mapping[str, tuple[int, int, int]]
) -> list[int] | None:
    """Whole numbers, each field given as its lowest, highest and first value."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    form = QFormLayout(dialog)
    form.addRow(label(sentence(note), "muted", wrap=True))
    boxes = []
    for name, (low, high, value) in fields.items():
        boxes.append(QSpinBox(minimum=low, maximum=high, value=value))
        boxes[-1].setAccessibleName(name)
        form.addRow(name, boxes[-1])
    boxes[0].selectAll()
    buttons = QDialogButtonBox(
        QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
    )
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    form.addRow(buttons)
    return [box.value() for box in boxes] if shown(dialog) else None


def ask_open_paths(
    parent: QWidget, title: str, kind: str, suffixes: Sequence[str], many: bool = False
) -> list[Path]:
    filters = f"{kind} ({' '.join(f'*{suffix}' for suffix in suffixes)});;All files (*)"
    if many:
        names = QFileDialog.getOpenFileNames(parent, title, _folder(), filters)[0]
    else:
        names = [QFileDialog.getOpenFileName(parent, title, _folder(), filters)[0]]
    return [_remembered(Path(name)) for name in names if name]


def ask_folder(parent: QWidget, title: str) -> list[Path]:
    name = QFileDialog.getExistingDirectory(parent, title, _folder())
    return [_remembered(Path(name))] if name else []


def ask_save_path(
    parent: QWidget, title: str, stem: str, formats: Mapping[str, str]
) -> Path | None:
    """A path whose suffix is one of `formats`: the one typed, or else the one chosen."""
    filters = {f"{name} (*.{suffix})": suffix for suffix, name in formats.items()}
    first = next(iter(formats))
    suggestion = str(Path(_folder(), f"{stem}.{first}"))
    name, chosen = QFileDialog.getSaveFileName(parent, title, suggestion, ";;".join(filters))
    if not name:
        return None
    path = Path(name)
    if path.suffix.lower().removeprefix(".") not in formats:
        path = Path(f"{name}.{filters.get(chosen, first)}")
        # The file dialog has asked only about the name without its suffix.
        question = f"{path.name} exists already. Replace it?"
        if path.exists() and ask(parent, question, Button.Yes | Button.No, Button.No) != Button.Yes:
            return None
    return _remembered(path)


def _folder() -> str:
    return str(preferences().value("folder", ""))


def _remembered(path: Path) -> Path:
    preferences().setValue("folder", str(path.parent))
    return path
