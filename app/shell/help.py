"""The Help menu's windows: the manual, which needs no network, and the list of keys."""

import re
from html import escape
from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, QUrl
from PySide6.QtGui import QAction, QDesktopServices, QImage, QTextDocument
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.layout import GAP, column, row
from hebbpad.app.widgets.base.theme import em
from hebbpad.app.widgets.controls.commands import keys_of, native_keys

_PAGES = (
    "app.md", "lessons.md", "landscape.md", "plasticity.md", "lecturers.md", "mathematics.md",
    "references.md", "files.md", "library.md", "command-line.md", "install.md", "performance.md",
    "architecture.md", "CONTRIBUTING.md",
)  # fmt: skip
_WIDEST_PICTURE = 760
_KEYS_IN_PLACES = {
    "A grid": "Arrows move, space paints or selects, Backspace erases, and Return reads it aloud.",
    "Stored patterns": "Arrows choose the cue, space ticks, Return edits and Delete removes.",
    "A heat map": "Arrows move, + and − zoom, 0 shows all, and Return edits a weight.",
    "An equation": "Left and Right explain its symbols.",
    "The cloud": "Space chooses a handle, and arrows move it.",
}


@guarded
class _Page(QTextBrowser):
    _markdown = ""

    def show_markdown(self, markdown: str) -> None:
        """Show a page from its top."""
        self._markdown = markdown
        self.setMarkdown(markdown)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        # Qt gives the links their colour once, as it reads the page.
        if event.type() == QEvent.Type.PaletteChange:
            position = self.verticalScrollBar().value()
            self.setMarkdown(self._markdown)
            self.verticalScrollBar().setValue(position)

    def loadResource(self, kind: int, name: QUrl | str) -> object:
        """Pictures are fitted to the page, which Qt's Markdown cannot ask for."""
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return super().loadResource(kind, name)
        image = QImage(_folder() / QUrl(name).fileName())
        pixels = round(min(image.width(), _WIDEST_PICTURE * self.devicePixelRatio()))
        fitted = image.scaledToWidth(pixels, Qt.TransformationMode.SmoothTransformation)
        fitted.setDevicePixelRatio(max(pixels / _WIDEST_PICTURE, 1))
        return fitted


class Manual(QDialog):
    """The manual's pages beside their list."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Manual – Hebbpad")
        self.page = _Page()
        self.page.setOpenLinks(False)
        self.page.setAccessibleName("Manual page")
        self.page.document().setDocumentMargin(2 * GAP)
        self.page.anchorClicked.connect(self.follow)
        self._contents = QListWidget()
        self._contents.setAccessibleName("Manual contents")
        self._contents.setSpacing(2)
        self._contents.addItems([_title_of(name) for name in _PAGES])
        self._contents.setFixedWidth(self._contents.sizeHintForColumn(0) + 2 * GAP)
        self._contents.currentRowChanged.connect(self._show_page)
        self._contents.setCurrentRow(0)
        layout = row(self._contents, (self.page, 1), gap=GAP)
        layout.setContentsMargins(GAP, GAP, GAP, GAP)
        self.setLayout(layout)
        self.resize(self._contents.width() + _WIDEST_PICTURE + 10 * GAP, window.height() * 9 // 10)

    def follow(self, link: QUrl) -> None:
        """Go to the page and the heading that a link names. Any other link opens outside."""
        name = link.fileName()
        if link.scheme() or (name and name not in _PAGES):
            QDesktopServices.openUrl(
                link if link.scheme() else QUrl.fromLocalFile(_folder() / name)
            )
            return
        if name:
            self._contents.setCurrentRow(_PAGES.index(name))
        self._scroll_to(link.fragment())

    def _show_page(self, index: int) -> None:
        self.page.show_markdown(_text_of(_PAGES[index]))

    def _scroll_to(self, anchor: str) -> None:
        document = self.page.document()
        block = document.begin()
        while block.isValid():
            if block.blockFormat().headingLevel() and _anchor_of(block.text()) == anchor:
                top = document.documentLayout().blockBoundingRect(block).top()
                self.page.verticalScrollBar().setValue(round(top))
                return
            block = block.next()


class Keys(QDialog):
    """Every command that has a key, taken from the window itself."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Keys – Hebbpad")
        commands = {
            action.iconText(): native_keys(keys_of(action)[0])
            for action in window.findChildren(QAction)
            if keys_of(action)
        }
        self.page = QTextBrowser()
        self.page.setAccessibleName("Keys")
        self.page.setHtml(
            f"<h3>Commands</h3>{_table(dict(sorted(commands.items())))}"
            f"<h3>With the focus on</h3>{_table(_KEYS_IN_PLACES)}"
        )
        self.setLayout(column(self.page))
        self.resize(em(self, 30), window.height() * 9 // 10)


def _table(rows: dict[str, str]) -> str:
    cells = (f"<td>{escape(what)}</td><td>{escape(keys)}</td>" for what, keys in rows.items())
    return f"<table cellpadding=3><tr>{'</tr><tr>'.join(cells)}</tr></table>"


def _folder() -> Path:
    return Path(str(files("hebbpad.docs")))


def _text_of(name: str) -> str:
    return (_folder() / name).read_text("utf-8")


def _title_of(name: str) -> str:
    return _text_of(name).splitlines()[0].removeprefix("# ")


def _anchor_of(heading: str) -> str:
    """The name by which Markdown links to a heading."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
