"""The Examples menu: whole set-ups that open playing, and sets of patterns alone."""

import tomllib
from functools import partial
from importlib.resources import files
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu, QWidget

from hebbpad.app.model import edits
from hebbpad.app.state.document import Document
from hebbpad.app.widgets.controls import dialogs
from hebbpad.app.widgets.controls.commands import command
from hebbpad.core.base.builtin import BUILTIN_NAMES, builtin_set, random_set
from hebbpad.core.base.grids import MAX_PATTERNS
from hebbpad.core.pad.fields import Pad

if TYPE_CHECKING:
    from hebbpad.app.teaching.questions.tasks import Task


class ExampleActions(QObject):
    """Emits `opening(is_new)` just before an example goes into the pad."""

    opening = Signal(bool)

    def __init__(self, document: Document, window: QWidget) -> None:
        super().__init__(window)
        self._document = document
        self._window = window
        self._stories = {_subject(edits.starting_pad()): _first_story()}
        self.sets_menu = QMenu("&Patterns Only", window)
        for name in BUILTIN_NAMES:
            command(self.sets_menu, f"&{name.title()}", partial(self._load_set, name))
        command(self.sets_menu, "&Random…", partial(self._load_random, adding=False))
        self.sets_menu.addSeparator()
        command(self.sets_menu, "&Add Random…", partial(self._load_random, adding=True))
        self.menu = QMenu("E&xamples", window)
        self.menu.aboutToShow.connect(self._fill_menu)

    def story_of(self, pad: Pad) -> tuple[str, str]:
        """Give the name and the story of the example that `pad` still shows, or else no words."""
        if self._document.lesson:
            return "", ""
        return self._stories.get(_subject(pad), ("", ""))

    def _fill_menu(self) -> None:
        """The examples are read when they are first wanted, so that the window opens sooner."""
        from hebbpad.app.teaching.examples import examples

        if self.menu.isEmpty():
            for example in examples():
                command(self.menu, example.lesson.title, partial(self._open, example))
            self.menu.addSeparator()
            self.menu.addMenu(self.sets_menu)

    def _open(self, example: "Task") -> None:
        from hebbpad.app.teaching.examples import with_example

        pad = self._document.pad
        opened = with_example(pad, example)
        self._stories[_subject(opened)] = example.lesson.title, example.lesson.text
        self.opening.emit(_recall_inputs(opened) != _recall_inputs(pad))
        self._document.edit("Open Example", lambda _: opened)

    def _load_set(self, name: str) -> None:
        self._document.edit(name.title(), edits.load_set, builtin_set(name))

    def _load_random(self, adding: bool) -> None:
        pad = self._document.pad
        stored = len(pad.patterns) if adding else 0
        fields = {
            "Patterns": (1, MAX_PATTERNS, 5),
            "Dark cells (%)": (0, 100, 50),
            "Seed": (0, 2**31 - 1, stored),
        }
        note = (
            "They are added to the stored ones."
            if adding
            else "They take the place of the stored ones."
        )
        chosen = dialogs.ask_numbers(self._window, "Random Patterns", note, fields)
        if chosen:
            count, per_cent, seed = chosen
            patterns = random_set(count, pad.shape, seed, per_cent / 100, first=stored + 1)
            edit = edits.add_set if adding else edits.load_set
            self._document.edit("Random Patterns", edit, patterns)


def _subject(pad: Pad) -> tuple[object, ...]:
    """What an example is about. Its story holds through any damage, and any ticking of patterns."""
    return pad.memory.rule, pad.memory.sequence, *(pattern.cells for pattern in pad.patterns)


def _first_story() -> tuple[str, str]:
    """The window opens on the first example. Setting the examples up would delay that."""
    text = (files("hebbpad.resources") / "examples.toml").read_text("utf-8")
    first = tomllib.loads(text)["lesson"][0]
    return first["title"], first["text"]


def _recall_inputs(pad: Pad) -> tuple[object, ...]:
    return pad.patterns, pad.cue, pad.model
