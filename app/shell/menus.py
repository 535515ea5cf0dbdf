"""The menu bar."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QActionGroup, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu

from hebbpad.app.model.page_name import PageName
from hebbpad.app.pages.memory.actions import MemoryActions
from hebbpad.app.pages.page import Page
from hebbpad.app.shell.about import show_about
from hebbpad.app.shell.clipboard_commands import add_clipboard_commands
from hebbpad.app.shell.course.commands import Courses
from hebbpad.app.shell.importing import Importer
from hebbpad.app.shell.page_keys import PageKeys
from hebbpad.app.shell.page_stack import PageStack
from hebbpad.app.shell.shelf import shelved_files
from hebbpad.app.shell.storage import Storage
from hebbpad.app.state.choosers import ask_open_paths
from hebbpad.app.widgets.base.preferences import preferences, recent_files
from hebbpad.app.widgets.base.theme import THEMES, apply_theme, system_look_signals
from hebbpad.app.widgets.cards.spoiler import Spoiler
from hebbpad.app.widgets.controls.commands import command
from hebbpad.core import files
from hebbpad.core.files.formats import COURSE_SUFFIX, HAND_IN_SUFFIX
from hebbpad.core.files.padfile import PAD_SUFFIX
from hebbpad.core.pad.patterns import as_set

Key = QKeySequence.StandardKey


def _preferred_look() -> tuple[str, bool]:
    saved = preferences()
    return str(saved.value("theme", THEMES[0])), bool(saved.value("large_text", False, bool))


def apply_preferred_look() -> None:
    """Give every window the theme and the size of text that the user has chosen."""
    apply_theme(*_preferred_look())


class Menus(QObject):
    """Builds the menu bar. Emits `open_asked(path)` for a file chosen under File > Open."""

    open_asked = Signal(object)

    def __init__(
        self,
        window: QMainWindow,
        pages: PageStack,
        storage: Storage,
        importer: Importer,
        memory: MemoryActions,
        courses: Courses,
    ) -> None:
        super().__init__(window)
        self._window = window
        self._pages = pages
        self._document = storage.document
        self._storage = storage
        self._importer = importer
        self._courses = courses
        bar = window.menuBar()
        self._add_file_menu(bar.addMenu("&File"), memory)
        self._add_edit_menu(bar.addMenu("&Edit"))
        bar.addMenu(memory.pattern_menu)
        bar.addMenu(memory.cue_menu)
        self._add_run_menu(bar.addMenu("&Run"))
        self.view = bar.addMenu("&View")
        self._add_view_menu(self.view)
        bar.addMenu(courses.menu)
        self._add_help_menu(bar.addMenu("&Help"))
        self._add_keys(window)
        PageKeys(pages, (PageName.MEMORY,), memory.on_drawing)
        PageKeys(pages, (PageName.MEMORY, PageName.LANDSCAPE), memory.on_cue_and_patterns)
        self._document.changed.connect(self._show_history)
        for signal in system_look_signals():
            signal.connect(self._follow_system)
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.focusWindowChanged.connect(self._show_preferences)
        self._show_preferences()
        self._show_history()

    def _add_file_menu(self, menu: QMenu, memory: MemoryActions) -> None:
        storage = self._storage
        pages = self._pages
        command(menu, "&New", storage.new, Key.New)
        command(menu, "&Open…", self._choose_and_open, Key.Open)
        self.recent = menu.addMenu("Open &Recent")
        self.recent.aboutToShow.connect(self._list_recent)
        self.recent.triggered.connect(lambda action: storage.open(action.data()))
        self.shelf = menu.addMenu("Shel&ved Work")
        self.shelf.aboutToShow.connect(self._list_shelf)
        menu.aboutToShow.connect(lambda: self.shelf.menuAction().setVisible(bool(shelved_files())))
        command(menu, "&Save", self._courses.save, Key.Save)
        command(menu, "Save &As…", self._courses.save_as, "Ctrl+Shift+S")
        menu.addSeparator()
        command(menu, "&Import Patterns…", self._importer.choose_files, "Ctrl+I")
        command(menu, "Import &Folder…", self._importer.choose_folder)
        menu.addAction(memory.weights.load)
        menu.addSeparator()
        self.export_weights = command(
            menu,
            "Export &Weights…",
            partial(self._unless_hidden, Spoiler.WEIGHTS, lambda page: page.export_weights()),
            "Ctrl+E",
        )
        command(menu, "Export &Patterns…", lambda: pages.page.export_patterns())
        self.export_results = command(
            menu,
            "&Export Results…",
            partial(self._unless_hidden, Spoiler.OUTCOME, lambda page: page.export_results()),
            "Ctrl+Shift+E",
            "Export this page's curves or table, or the recall as a filmstrip or an animation",
        )
        menu.addSeparator()
        command(menu, "&Close", self._window.close, Key.Close)
        command(menu, "&Quit", QApplication.closeAllWindows, "Ctrl+Q")

    def _add_edit_menu(self, menu: QMenu) -> None:
        menu.setToolTipsVisible(True)
        self._undo = command(menu, "&Undo", self._document.undo, Key.Undo)
        self._redo = command(menu, "&Redo", self._document.redo, Key.Redo)
        menu.addSeparator()
        add_clipboard_commands(menu, self._window, self._importer.paste)
        menu.addSeparator()
        self.copy_weights = command(
            menu,
            "Copy &Weights",
            partial(self._unless_hidden, Spoiler.WEIGHTS, lambda page: page.copy_weights()),
            "Ctrl+Shift+C",
        )
        command(menu, "C&opy Patterns", self._copy_patterns)
        command(menu, "Pa&ste Patterns…", self._importer.paste)

    def _add_run_menu(self, menu: QMenu) -> None:
        pages = self._pages
        command(menu, "&Play or Pause", lambda: pages.page.play(), "F5")
        self.stepping = [
            command(menu, "Step &Back", lambda: pages.page.step(-1), "F7"),
            command(menu, "Step &Forward", lambda: pages.page.step(1), "F8"),
            command(menu, "&Rewind", lambda: pages.page.rewind(), "Shift+F5"),
        ]

    def _add_keys(self, window: QMainWindow) -> None:
        """These commands have their tabs and buttons on the pages, and no place in the bar."""
        for number, name in enumerate(self._pages.names, 1):
            command(window, name, partial(self._pages.show_page, name), f"Ctrl+{number}")
        self.zooms = {
            "plus": command(window, "Zoom In", partial(self._zoom, 1), Key.ZoomIn),
            "minus": command(window, "Zoom Out", partial(self._zoom, -1), Key.ZoomOut),
            "fit": command(window, "Show All Weights", partial(self._zoom, None)),
        }
        self.import_samples = command(window, "Import Samples…", self._import_samples)

    def _add_view_menu(self, menu: QMenu) -> None:
        themes = menu.addMenu("&Theme")
        group = QActionGroup(menu)
        self._themes = {
            name: group.addAction(
                command(themes, f"&{name.title()}", partial(self._prefer, "theme", name))
            )
            for name in THEMES
        }
        self._large_text = command(menu, "&Large Text", self._prefer_text_size, "Ctrl+Shift+L")
        self.motion = command(
            menu, "&Motion", self._prefer_motion, tip="Play each recall automatically"
        )
        for action in (*self._themes.values(), self._large_text, self.motion):
            action.setCheckable(True)
        command(menu, "&Full Screen", self._toggle_full_screen, Key.FullScreen)
        self.hide_answers = command(
            menu,
            "&Hide Answers",
            self._hide_answers,
            "F9",
            "Hide the results, so that a class can predict them",
        )
        self.hide_answers.setCheckable(True)

    def _add_help_menu(self, menu: QMenu) -> None:
        command(menu, "&Manual", self._show_manual)
        command(menu, "&Keys", self._show_keys)
        command(menu, "&About Hebbpad", partial(show_about, self._window))

    def _show_preferences(self) -> None:
        """Another window may have changed them."""
        theme, large_text = _preferred_look()
        self._themes.get(theme, self._themes[THEMES[0]]).setChecked(True)
        self._large_text.setChecked(large_text)
        self.motion.setChecked(bool(preferences().value("motion", True, bool)))

    def _show_history(self) -> None:
        for action, label in (
            (self._undo, self._document.undo_label),
            (self._redo, self._document.redo_label),
        ):
            action.setEnabled(label is not None)
            action.setToolTip(f"{action.iconText()} {label or ''}".strip())

    def _choose_and_open(self) -> None:
        suffixes = [PAD_SUFFIX, COURSE_SUFFIX, HAND_IN_SUFFIX]
        for path in ask_open_paths(self._window, "Open", "Pads, courses and hand-ins", suffixes):
            self.open_asked.emit(path)

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in recent_files():
            self.recent.addAction(str(path).replace("&", "&&")).setData(path)
        if self.recent.isEmpty():
            self.recent.addAction("No recent files").setEnabled(False)

    def _list_shelf(self) -> None:
        self.shelf.clear()
        for path in shelved_files():
            command(self.shelf, path.stem, partial(self._storage.open, path))
        self.shelf.addSeparator()
        command(self.shelf, "Delete All…", self._storage.clear_shelf)

    def _zoom(self, steps: int | None) -> None:
        self._pages.page.zoom(steps)

    def _import_samples(self) -> None:
        if self._importer.choose_samples():
            self._pages.show_page(PageName.PLASTICITY)

    def _copy_patterns(self) -> None:
        QGuiApplication.clipboard().setText(
            files.patterns_text(as_set(self._document.pad.patterns, self._document.pad.shape))
        )
        self._pages.say("Copied the patterns as text art.")

    def _unless_hidden(self, spoiler: Spoiler, run: Callable[[Page], None]) -> None:
        if spoiler in self._pages.spoilers:
            self._pages.say("That is hidden at the moment.")
        else:
            run(self._pages.page)

    def _hide_answers(self) -> None:
        spoilers = dict.fromkeys(self._pages.names, Spoiler.OUTCOME)
        # What a plasticity rule comes to is its weights.
        spoilers[PageName.PLASTICITY] |= Spoiler.WEIGHTS
        self._pages.hide_spoilers(self, spoilers if self.hide_answers.isChecked() else {})

    def _prefer(self, key: str, value: object) -> None:
        preferences().setValue(key, value)
        apply_preferred_look()

    def _prefer_text_size(self) -> None:
        self._prefer("large_text", self._large_text.isChecked())

    def _prefer_motion(self) -> None:
        preferences().setValue("motion", self.motion.isChecked())

    def _show_manual(self) -> None:
        from hebbpad.app.shell.help import Manual

        Manual(self._window).show()

    def _show_keys(self) -> None:
        from hebbpad.app.shell.help import Keys

        Keys(self._window).show()

    def _follow_system(self) -> None:
        apply_preferred_look()

    def _toggle_full_screen(self) -> None:
        if self._window.isFullScreen():
            self._window.showNormal()
        else:
            self._window.showFullScreen()
