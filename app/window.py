"""The main window: the pages, the line above them, and the lessons beside them."""

from pathlib import Path

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDragMoveEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow

from hebbpad.app.model.page_name import PageName
from hebbpad.app.pages.memory.actions import MemoryActions
from hebbpad.app.pages.memory.page import MemoryPage
from hebbpad.app.pages.page import Page
from hebbpad.app.shell.course.commands import Courses
from hebbpad.app.shell.importing import Importer
from hebbpad.app.shell.menus import Menus, apply_preferred_look
from hebbpad.app.shell.page_stack import PageStack
from hebbpad.app.shell.presenter import Presenter
from hebbpad.app.shell.storage import Storage
from hebbpad.app.state.document import Document
from hebbpad.app.state.jobs import Worker, collect_on_gui_thread
from hebbpad.app.state.memory_controller import MemoryController
from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.layout import GAP, Split, column, holding, row, width_before_stacking
from hebbpad.app.widgets.base.tab_order import order_tabs
from hebbpad.app.widgets.base.text import sentence
from hebbpad.app.widgets.base.theme import app_icon, styled_afterwards
from hebbpad.app.widgets.cards.card import Card
from hebbpad.app.widgets.controls import dialogs
from hebbpad.app.widgets.controls.buttons import button
from hebbpad.app.widgets.controls.commands import NumberRow
from hebbpad.core.files.formats import COURSE_SUFFIX, HAND_IN_SUFFIX
from hebbpad.core.files.padfile import PAD_SUFFIX

# Room for the title bar and borders, which are not known until the window is shown.
_FRAME = QSize(16, 48)


@guarded
class MainWindow(QMainWindow):
    """One pad on five pages, with the menus and the lessons' panel."""

    def __init__(self) -> None:
        collect_on_gui_thread()
        apply_preferred_look()
        with styled_afterwards():
            super().__init__()
            self._build()

    def _build(self) -> None:
        self.setWindowIcon(app_icon())
        self.setAcceptDrops(True)
        NumberRow(self)
        self.document = Document(self)
        self.memory_controller = MemoryController(self.document)
        self.storage = Storage(self.document, self)
        self.importer = Importer(self.document, self)
        self.memory_actions = MemoryActions(self.document, self)
        self.pages = PageStack(tuple(PageName), self._new_page)
        self.courses = Courses(self, self.storage, self.memory_controller, self.pages)
        self.menus = Menus(
            self, self.pages, self.storage, self.importer, self.memory_actions, self.courses
        )
        self.memory_controller.progressed.connect(self.pages.show_progress)
        self.courses.built.connect(self._place_lessons)
        self._build_frame()
        self.document.changed.connect(self._show_title)
        self.document.file_changed.connect(self._show_title)
        self.document.page_asked.connect(self.pages.show_page)
        self.document.refused.connect(self._refuse)
        self.storage.autosave.failed.connect(self.pages.say)
        self.courses.changed.connect(self._show_title)
        self.menus.open_asked.connect(self._open_document)
        self.importer.imported.connect(lambda: self.pages.show_page(PageName.MEMORY))
        self._show_title()
        self.pages.show_page(PageName.MEMORY)
        room = self.screen().availableSize() - _FRAME
        self.resize(QSize(1280, 720).boundedTo(room).expandedTo(room * 0.75))

    @property
    def page(self) -> Page:
        """The page that is shown."""
        return self.pages.page

    @property
    def busy(self) -> bool:
        """Whether any work is under way in the background."""
        return any(worker.busy for worker in self.findChildren(Worker))

    def _place_lessons(self, panel: Card) -> None:
        self._body.addWidget(panel)
        self._body.setStretchFactor(0, 1)
        spare = self._body.width() - width_before_stacking(self.page) - GAP
        wide = min(panel.sizeHint().width(), spare)
        self._body.setSizes([self._body.width() - wide - GAP, wide])
        self.presenter.serve(panel)
        order_tabs(self._frame)

    def open_paths(self, paths: list[Path]) -> None:
        """Open a pad, a course or a hand-in, or import anything else."""
        documents = (PAD_SUFFIX, COURSE_SUFFIX, HAND_IN_SUFFIX)
        if len(paths) == 1 and paths[0].suffix.lower() in documents:
            self._open_document(paths[0])
        else:
            self.importer.import_source(paths)

    def _open_document(self, path: Path) -> None:
        if path.suffix.lower() == COURSE_SUFFIX:
            self.courses.open_course(path)
        elif path.suffix.lower() == HAND_IN_SUFFIX:
            self.courses.open_hand_in(path)
        else:
            self.storage.open(path)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if self.importer.source_in(event.mimeData()) is not None:
            _accept_copy(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        _accept_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        source = self.importer.source_in(event.mimeData()) if _accept_copy(event) else None
        # Later, so that the program that was dragged from is not held up by a dialog.
        if isinstance(source, list):
            QTimer.singleShot(0, self, lambda: self.open_paths(source))
        elif source is not None:
            QTimer.singleShot(0, self, lambda: self.importer.import_source(source))

    def closeEvent(self, event: QCloseEvent) -> None:
        # Refused first, so that even an unexpected error here cannot close unsaved work.
        event.ignore()
        if not (self.courses.may_leave() and self.storage.may_leave()):
            return
        event.accept()
        self.courses.close()
        self.storage.autosave.close()
        for worker in self.findChildren(Worker):
            worker.close()

    def _new_page(self, name: str) -> Page:
        """Pages are imported and built when first shown, so that the window opens sooner."""
        export_results = self.menus.export_results
        if name == PageName.LANDSCAPE:
            from hebbpad.app.pages.landscape.page import LandscapePage

            return LandscapePage(self.memory_controller, self.memory_actions, self.menus)
        if name == PageName.ASSOCIATOR:
            from hebbpad.app.pages.associator.page import AssociatorPage

            return AssociatorPage(self.document, self.menus)
        if name == PageName.EXPERIMENTS:
            from hebbpad.app.pages.experiments.page import ExperimentsPage

            return ExperimentsPage(
                self.memory_controller, export_results, self.memory_actions.examples.sets_menu
            )
        if name == PageName.PLASTICITY:
            from hebbpad.app.pages.plasticity.page import PlasticityPage

            return PlasticityPage(self.document, self.menus)
        return MemoryPage(self.memory_controller, self.memory_actions, self.menus)

    def _build_frame(self) -> None:
        self._lessons_button = button(self.courses.toggle, "Lessons", "book")
        self._lessons_button.setCheckable(True)
        self.courses.shown.connect(self._lessons_button.setChecked)
        self._body = Split("lessons", (self.pages, 1))
        self.presenter = Presenter(self._body, self.pages, self.menus.view)
        self.courses.shown.connect(self.presenter.restore)
        self.pages.built.connect(self.presenter.serve)
        # Each is there only while it is the way out of something.
        reveal = button(self.menus.hide_answers, "Reveal", name="Reveal the answers", primary=True)
        all_cards = button(self.presenter.way_back, "Show all cards", "fit", primary=True)
        for each, signal in (
            (reveal, self.menus.hide_answers.toggled),
            (all_cards, self.presenter.way_back.enabledChanged),
        ):
            each.hide()
            signal.connect(each.setVisible)
        self._way_back = button(self.courses.leave, "Back to my work", "left", primary=True)
        top = row(
            self.pages.tabs,
            (self.pages.status, 1),
            self.pages.progress,
            reveal,
            all_cards,
            self._way_back,
            self._lessons_button,
            gap=GAP,
        )
        frame = column(top, (self._body, 1), gap=6)
        frame.setContentsMargins(GAP, 2, GAP, GAP)
        self._frame = holding(frame)
        self.setCentralWidget(self._frame)

    def _show_title(self) -> None:
        lesson = self.document.lesson
        self._way_back.setVisible(lesson is not None)
        self.courses.leave.setEnabled(lesson is not None)
        name = f"{self.storage.name}[*]"
        # Qt takes a lone [*] for the place of the mark of unsaved work.
        whose = self.courses.whose.replace("[*]", "[*][*]")
        if whose or lesson:
            name = f"{whose or 'Lesson'}, beside {name}"
        self.setWindowTitle(f"{name} – Hebbpad")
        if self.isWindowModified() != self.document.modified:
            self.setWindowModified(self.document.modified)

    def _refuse(self, why: str) -> None:
        dialogs.warn(self, sentence(why))


def _accept_copy(event: QDropEvent) -> bool:
    """After a move, the program that was dragged from would delete the original."""
    event.setDropAction(Qt.DropAction.CopyAction)
    event.setAccepted(event.dropAction() == Qt.DropAction.CopyAction)
    return event.isAccepted()
