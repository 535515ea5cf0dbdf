"""The preview of an import, where the user says what the file does not."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from hebbpad.app.state.jobs import Job, Worker
from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.layout import GAP, STRETCH, column, form, row
from hebbpad.app.widgets.base.text import label
from hebbpad.app.widgets.base.theme import em
from hebbpad.app.widgets.controls.fields import Choice, Count, Field, Number, Switch
from hebbpad.app.widgets.grids.gallery import Gallery
from hebbpad.core.base.grids import MAX_PATTERNS, MAX_SIDE, PatternSet, Shape
from hebbpad.core.base.numbers import counted
from hebbpad.core.base.parameters import Parameter
from hebbpad.core.display.views.picture import Picture
from hebbpad.core.files.read.reader import Imported, import_content, import_files
from hebbpad.core.files.read.reading import Reading
from hebbpad.core.files.source import UnsaidError
from hebbpad.core.pad.fields import Pad

_THRESHOLD = Parameter(
    "threshold", "Threshold", "Anything darker than this is dark", 0.5, 0, 1, (0, 1)
)
# Sizes, in ems.
_TILE = 4.5
_LARGE_TILE = 14
_FIELD_WIDTH = 11
_TITLES = {
    "column": "column by column",
    "row": "row by row",
    "rows": "one in each row",
    "columns": "one in each column",
    "stacked": "whole grids that touch",
}


@guarded
class ImportDialog(QDialog):
    """Previews the patterns of files, of pasted text or of an image's bytes.

    Whenever the reader has a question, the dialog answers with the likeliest choice, shows a field
    in which to change that, and reads again. Once it is accepted, `patterns` is what to import,
    and `adding` says whether to keep the stored ones.
    """

    def __init__(self, source: list[Path] | str | bytes, pad: Pad, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Import Patterns")
        self.patterns: PatternSet | None = None
        self.adding = False
        self._source = source
        self._pad = pad
        self._worker = Worker(self)
        self._answers: dict[str, Any] = {}  # the fields of a `Reading`
        self._doubt = ""
        self._gallery = Gallery("Preview", _TILE)
        self.summary = label(role="heading")
        self.note = label(role="muted", wrap=True)
        self.problem = label(role="problem", wrap=True)
        self._build_fields()
        self._lay_out()
        self._read()

    def done(self, result: int) -> None:
        self._worker.close()
        super().done(result)

    def _build_fields(self) -> None:
        self.grids = Choice("Grid", (), "The grids that suit this file")
        self.rows = Count("Rows", 1, MAX_SIDE)
        self.cols = Count("Columns", 1, MAX_SIDE)
        self.choices = {
            "array": Choice("Array", ()),
            "layout": Choice("Layout", (), "Where the patterns are in the table"),
            "order": Choice("Order", (), "The way that each flat pattern was scanned"),
        }
        self._threshold = Number(_THRESHOLD)
        invert = Switch("Invert", "Swap dark and white")
        fields = (self.grids, self.rows, self.cols, *self.choices.values())
        labelled = [(field.accessibleName(), field) for field in fields]
        self._form = form(*labelled, ("Threshold", self._threshold), invert)
        for field in (self.grids, *self.choices.values(), self._threshold):
            self._form.setRowVisible(field, False)
            field.setMinimumWidth(em(self, _FIELD_WIDTH))
        self._threshold.show_value(None)
        self._show_shape(self._pad.shape)

        self.grids.edited.connect(self._choose_shape)
        self.rows.edited.connect(self._choose_typed_shape)
        self.cols.edited.connect(self._choose_typed_shape)
        self._threshold.refused.connect(self._show_problem)
        answering: dict[str, Field] = {
            **self.choices,
            "threshold": self._threshold,
            "invert": invert,
        }
        for name, each in answering.items():
            each.edited.connect(self._answer_slot(name))

    def _lay_out(self) -> None:
        accept = QDialogButtonBox.ButtonRole.AcceptRole
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.add_button = buttons.addButton("&Add to Stored", accept)
        self.replace_button = buttons.addButton("&Replace Stored", accept)
        buttons.clicked.connect(self._finish)
        preview = column(self.summary, self.note, self.problem, (self._gallery, 1))
        body = row((preview, 1), column(self._form, STRETCH), gap=2 * GAP)
        layout = column((body, 1), buttons, gap=GAP)
        layout.setContentsMargins(12, 12, 12, 12)
        self.setLayout(layout)
        self.resize(em(self, 48), em(self, 26))

    def _answer_slot(self, name: str) -> Callable[[Any], None]:
        """A slot that takes the user's answer for this keyword, and reads again."""

        def answer(value: Any) -> None:
            self._answers[name] = value
            if name == "threshold":
                self._threshold.show_value(value)
            if name == "array":
                self._forget("shape", "layout", "order")
            self._read()

        return answer

    def _forget(self, *names: str) -> None:
        """Drop answers, so that the reader asks again if it still needs them."""
        for name in names:
            self._answers.pop(name, None)
            field = self.grids if name == "shape" else self.choices[name]
            self._form.setRowVisible(field, False)

    def _choose_typed_shape(self) -> None:
        self._choose_shape((self.rows.value(), self.cols.value()))

    def _choose_shape(self, shape: Shape) -> None:
        self._forget("layout")
        self._answers["shape"] = shape
        self._show_shape(shape)
        self._read()

    def _show_shape(self, shape: Shape) -> None:
        self.grids.show_value(shape)
        self.rows.show_value(shape[0])
        self.cols.show_value(shape[1])

    def _read(self) -> None:
        source = self._source
        answers = dict(self._answers)

        def work(job: Job) -> Imported:
            if isinstance(source, list):
                return import_files(source, Reading(**answers), job.progress)
            return import_content(source, Reading(**answers))

        self._offer(None)
        self.summary.setText("Reading…")
        self._worker.run(work, self._show, self._fail)

    def _fail(self, error: Exception) -> None:
        """Where the file leaves something unsaid, show one reading of it for the user to check."""
        if not isinstance(error, UnsaidError) or error.needs in self._answers:
            self.summary.setText("This cannot be imported as it is")
            self._show_problem(str(error))
            self._gallery.show_tiles([])
            return
        if error.needs == "shape":
            self._propose_shape(error.choices)
        else:
            self._propose(error.needs, error.choices)
        if not self._doubt:
            self._doubt = (
                f"Check the preview, and change the settings until it looks right: {error.cause}."
            )
        self._read()

    def _propose_shape(self, shapes: Sequence[Shape]) -> None:
        """Offer these grids, and take the pad's own if it is one of them or there are none."""
        self.grids.set_options({(rows, cols): f"{rows}×{cols}" for rows, cols in shapes})
        self._form.setRowVisible(self.grids, len(shapes) > 1)
        shape = self._pad.shape
        if shapes and shape not in shapes:
            shape = shapes[0]
        self._answers["shape"] = shape
        self._show_shape(shape)

    def _propose(self, name: str, choices: Sequence[str]) -> None:
        """Offer these choices for a keyword, and take the first."""
        if name == "array":
            titles = {choice: choice for choice in choices}
            titles[",".join(choices)] = "all of them"
        else:
            titles = {choice: _TITLES[choice] for choice in choices}
        self.choices[name].set_options(titles)
        self._form.setRowVisible(self.choices[name], True)
        self._answers[name] = choices[0]

    def _show_problem(self, text: str) -> None:
        self.problem.setText(text)
        self.problem.show()
        # Otherwise the Enter that ended a refused value would go on to import.
        for each in (self.add_button, self.replace_button):
            each.setDefault(False)

    def _show(self, imported: Imported) -> None:
        patterns = imported.patterns
        # Only a field that bears on this reading is shown.
        self._form.setRowVisible(self._threshold, "threshold" in imported.used)
        if "order" not in imported.used:
            self._forget("order")
        rows, cols = patterns.shape
        self._show_shape(patterns.shape)
        self.summary.setText(f"{counted(len(patterns), 'pattern')} of {rows}×{cols}")
        self.problem.hide()
        # A few fine grids, as of photographs, are judged only at a larger size.
        few_and_fine = len(patterns) < 3 and max(rows, cols) > 15
        self._gallery.side = _LARGE_TILE if few_and_fine else _TILE
        self._gallery.reset()
        pictures = map(Picture, patterns.grids)
        self._gallery.show_tiles(list(zip(pictures, patterns.names, strict=True)))
        self._offer(patterns)

    def _offer(self, patterns: PatternSet | None) -> None:
        """Enable the buttons that these patterns allow, and say why one is not."""
        self.patterns = patterns
        stored = self._pad.patterns
        fits = (
            patterns is not None
            and patterns.shape == self._pad.shape
            and len(patterns) + len(stored) <= MAX_PATTERNS
        )
        self.add_button.setEnabled(fits)
        self.replace_button.setEnabled(patterns is not None)
        default_button = self.add_button if fits else self.replace_button
        default_button.setDefault(True)
        notes = [self._doubt] if self._doubt else []
        if patterns and stored and not fits:
            notes.append(
                "They do not fit beside the stored patterns, so they can only replace them."
            )
        self.note.setText(" ".join(notes))
        self.note.setVisible(bool(notes))

    def _finish(self, clicked: QWidget) -> None:
        self.adding = clicked is self.add_button
        self.done(int(clicked in (self.add_button, self.replace_button)))
