"""What the pages have in common."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import QLocale, Signal
from PySide6.QtGui import QGuiApplication, QShowEvent
from PySide6.QtWidgets import QWidget

from hebbpad.app.state.bindings import Bindings
from hebbpad.app.state.choosers import export
from hebbpad.app.state.document import Document
from hebbpad.app.state.jobs import Job, Worker
from hebbpad.app.state.modal import attempt
from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.cards.spoiler import Spoiler, SpoilerBox
from hebbpad.core import files
from hebbpad.core.display.views.matrix import Weighted
from hebbpad.core.files.formats import PATTERN_FORMATS, WEIGHT_FORMATS, keeps_names
from hebbpad.core.pad.fields import Pad
from hebbpad.core.pad.patterns import as_set


@guarded
class Page(QWidget):
    """A page catches up with the pad only while it is shown, or has work under way.

    Emits `said(text)` for the status line, `progressed(share or None)`, and `page_asked(name)`.
    """

    said = Signal(str)
    progressed = Signal(object)
    page_asked = Signal(str)
    weight_formats = WEIGHT_FORMATS

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.bindings = Bindings(document)
        self._workers: list[Worker] = []
        document.changed.connect(self._pad_changed)

    @property
    def pad(self) -> Pad:
        return self.document.pad

    def new_worker(self, shows_progress: bool = True) -> Worker:
        """Return a new background worker for this page, whose progress the window may show."""
        worker = Worker(self)
        self._workers.append(worker)
        if shows_progress:
            worker.progressed.connect(self.progressed)
        return worker

    def heightForWidth(self, width: int) -> int:
        """Return the least height, not the preferred, so that the page scrolls only if it must."""
        layout = self.layout()
        return layout.minimumHeightForWidth(width) if layout else -1

    def showEvent(self, event: QShowEvent) -> None:
        self.bindings.refresh()

    # The commands whose meaning depends on the page.

    def hide_spoilers(self, spoilers: Spoiler) -> None:
        """Hide what would give these away, and show the rest."""
        for spoiler_box in self.findChildren(SpoilerBox):
            spoiler_box.hide_spoilers(spoilers)

    def play(self) -> None:
        """Start or pause whatever this page plays or runs."""

    def step(self, steps: int) -> None:
        """Move what this page plays by one step, forwards or back."""

    def rewind(self) -> None:
        """Go back to the start of what this page plays."""

    def finish_playback(self) -> None:
        """Go to the end of whatever plays by itself, so that no picture catches it half way."""

    def zoom(self, steps: int | None) -> None:
        """Zoom this page's heat map in or out, or with None show all of it."""

    def reset_view(self) -> None:
        """Forget the zoom, the selection and whatever else is not in the pad."""

    def export_results(self) -> None:
        """Ask for a file, and write what this page has worked out to it."""
        self.said.emit("This page has only weights to export.")

    def weights_work(self) -> Callable[[Job], tuple[Weighted, tuple[str, ...]]]:
        """Return work that gives this page's weights, and the names of any patterns in them."""
        raise NotImplementedError

    def export_weights(self) -> None:
        """Ask for a file, and write this page's weights to it."""
        work = self.weights_work()

        def write(path: Path, job: Job) -> None:
            source, names = work(job)
            files.write_weights(source, path, names if keeps_names(path) else (), job.progress)

        self.export("Export Weights", "weights", self.weight_formats, write)

    def export_patterns(self) -> None:
        """Ask for a file, and write all the pad's patterns to it."""
        patterns = as_set(self.pad.patterns, self.pad.shape)
        self.export(
            "Export Patterns",
            "patterns",
            PATTERN_FORMATS,
            lambda path, job: files.write_patterns(patterns, path, job.progress),
        )

    def copy_weights(self) -> None:
        """Put this page's weights on the clipboard, as a spreadsheet takes them."""
        work = self.weights_work()
        decimal = QLocale.system().decimalPoint()

        def as_text(job: Job) -> str:
            source, _names = work(job)
            return files.weights_text(source, decimal)

        if text := attempt(self, "Copying", as_text):
            QGuiApplication.clipboard().setText(text.value)
            self.said.emit("Copied the weights. Paste them into a spreadsheet.")

    def export(
        self,
        title: str,
        stem: str,
        formats: Mapping[str, str],
        write: Callable[[Path, Job], object],
    ) -> None:
        """Ask for a file in one of `formats`, call `write` on it, and say when that is done.

        `title` heads the dialog, and `stem` is the name that it suggests.
        """
        if path := export(self, title, stem, formats, write):
            self.said.emit(f"Exported {path.name}.")

    def _pad_changed(self) -> None:
        if self.isVisible() or any(worker.busy for worker in self._workers):
            self.bindings.refresh()
