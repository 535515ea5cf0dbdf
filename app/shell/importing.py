"""Bringing patterns in: from files, a folder, a drop or the clipboard, always through a preview."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QBuffer, QMimeData, QObject, Signal
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QWidget

from hebbpad.app.model import edits
from hebbpad.app.state.choosers import ask_folder, ask_open_paths
from hebbpad.app.state.document import Document
from hebbpad.app.state.jobs import Job
from hebbpad.app.state.modal import attempt
from hebbpad.app.widgets.controls import dialogs
from hebbpad.core.base.arrays import Floats
from hebbpad.core.files.padfile import PAD_SUFFIX
from hebbpad.core.files.source import UnsaidError

Source = list[Path] | str | QImage


class Importer(QObject):
    """The window's commands for importing patterns and samples. `imported` follows patterns."""

    imported = Signal()

    def __init__(self, document: Document, window: QWidget) -> None:
        super().__init__(window)
        self._document = document
        self._window = window

    def choose_files(self) -> None:
        """Ask for files of patterns, and preview them."""
        from hebbpad.core.files.read.reader import PATTERN_SUFFIXES

        suffixes = (*PATTERN_SUFFIXES, PAD_SUFFIX)
        paths = ask_open_paths(self._window, "Import Patterns", "Patterns", suffixes, many=True)
        if paths:
            self.import_source(paths)

    def choose_folder(self) -> None:
        """Ask for a folder of patterns, and preview them."""
        if paths := ask_folder(self._window, "Import Folder"):
            self.import_source(paths)

    def choose_samples(self) -> bool:
        """Load a table of numbers for the plasticity rules, and return whether one was loaded."""
        from hebbpad.app.model.plasticity.simulation import use_samples
        from hebbpad.core.files.read.formats import ARRAY_SUFFIXES

        paths = ask_open_paths(self._window, "Import Samples", "Tables", ARRAY_SUFFIXES)
        if not paths:
            return False
        samples = self._samples_in(paths[0])
        if samples is None:
            return False
        return self._document.edit("Import Samples", use_samples, paths[0].name, samples)

    def _samples_in(self, path: Path, **answers: str) -> Floats | None:
        """A table of nothing but data loads at once. For any other, the user has a say."""
        from hebbpad.app.shell.samples_dialog import SamplesDialog, ask_about_table
        from hebbpad.core.files.read.samples import SampleTable, read_sample_table

        def read(_: Job) -> SampleTable | UnsaidError:
            try:
                return read_sample_table(path, **answers)
            except UnsaidError as question:
                return question

        done = attempt(self._window, "Loading", read)
        if done is None:
            return None
        if isinstance(done.value, UnsaidError):
            question = done.value
            answer = ask_about_table(question, self._window)
            if answer is None:
                return None
            return self._samples_in(path, **answers | {question.needs: answer})
        table = done.value
        if not table.aside:
            with suppress(ValueError):  # the dialog shows it, beside the columns to leave out
                return table.samples()
        dialog = SamplesDialog(table, self._window)
        return dialog.samples if dialogs.shown(dialog) else None

    def paste(self) -> None:
        """Preview the patterns on the clipboard."""
        source = self.source_in(QGuiApplication.clipboard().mimeData())
        if source is None:
            dialogs.warn(self._window, "The clipboard holds no text, image or file.")
        else:
            self.import_source(source)

    @staticmethod
    def source_in(data: QMimeData | None) -> Source | None:
        """Return the files, the text or the image of a drop or the clipboard, or None."""
        if data is None:
            return None
        if paths := [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]:
            return paths
        # A spreadsheet offers a picture of the copied range too, but its text is exact.
        # The text of an image that is copied in a browser is only its address.
        is_web_image = data.hasImage() and data.hasUrls()
        if data.text().strip() and not is_web_image:
            return data.text()
        return QImage(data.imageData()) if data.hasImage() else None

    def import_source(self, source: Source) -> None:
        """Preview the patterns of a source, and store them if the user accepts."""
        from hebbpad.app.shell.import_dialog import ImportDialog

        readable = _png(source) if isinstance(source, QImage) else source
        dialog = ImportDialog(readable, self._document.pad, self._window)
        if dialogs.shown(dialog) and dialog.patterns:
            edit = edits.add_set if dialog.adding else edits.load_set
            if self._document.edit("Import", edit, dialog.patterns):
                self.imported.emit()


def _png(image: QImage) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    image.save(buffer, "PNG", 90)  # type: ignore[call-overload]
    return bytes(buffer.data().data())
