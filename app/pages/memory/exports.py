"""What the Memory page checks and asks before it writes its weights or its recall."""

from pathlib import Path

from hebbpad.app.model.art import mask_of
from hebbpad.app.model.memory.stored_memory import StoredMemory
from hebbpad.app.model.playback.replay import Replay
from hebbpad.app.pages.page import Page
from hebbpad.app.state.jobs import Job
from hebbpad.app.widgets.controls import dialogs
from hebbpad.app.widgets.controls.dialogs import Button
from hebbpad.core import files
from hebbpad.core.base.grids import to_grids
from hebbpad.core.files.formats import FILM_FORMATS
from hebbpad.core.rules import RULES


def has_weights(page: Page) -> bool:
    """Whether the page's rule has a matrix. If not, offer to export the patterns in its place."""
    if page.pad.memory.has_matrix:
        return True
    question = (
        f"{RULES[page.pad.memory.rule].title} has no weight matrix: it keeps the patterns "
        "themselves, and lets them vote. Export the patterns?"
    )
    if dialogs.ask(page, question, Button.Yes | Button.No, Button.Yes) == Button.Yes:
        page.export_patterns()
    return False


def is_exportable(page: Page, stored: StoredMemory | None) -> bool:
    """Whether a file can hold this memory as the screen shows it. If not, say why."""
    try:
        if not stored:
            raise ValueError("the weights are still being worked out")
        stored.check_exportable()
    except ValueError as error:
        page.document.refused.emit(str(error))
        return False
    return True


def export_recall(page: Page, replay: Replay) -> None:
    """Ask for a file, and write the whole recall to it, wherever its playback stands."""
    shape = page.pad.shape
    verdict = replay.verdict
    wanted = None if verdict.wanted is None else to_grids(verdict.wanted, shape)
    covered = mask_of(page.pad.cue.occluded, shape)

    def write(path: Path, job: Job) -> None:
        files.write_filmstrip(
            replay.trace,
            shape,
            path,
            verdict.headline,
            job.progress,
            wanted=wanted,
            occluded=covered,
        )

    page.export("Export Recall", "recall", FILM_FORMATS, write)
