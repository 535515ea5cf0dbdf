"""The pages, their tabs and the status line. A page is built when it is first shown."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QFrame, QProgressBar, QScrollArea, QStackedWidget, QTabBar

from hebbpad.app.pages.page import Page
from hebbpad.app.widgets.base.accessibility import announce
from hebbpad.app.widgets.base.tab_order import order_tabs
from hebbpad.app.widgets.base.text import Caption
from hebbpad.app.widgets.base.wheel import WheelNeedsFocus
from hebbpad.app.widgets.cards.spoiler import Spoiler

_STATUS_MS = 8000


class PageStack(QStackedWidget):
    """Emits `built(page)` for each page, when it has been built."""

    built = Signal(object)

    def __init__(self, names: Sequence[str], build: Callable[[str], Page]) -> None:
        super().__init__()
        self.names = names
        self._build = build
        self._pages: dict[str, Page] = {}
        # By whoever keeps them, and then by the name of a page.
        self._spoilers: dict[object, Mapping[str, Spoiler]] = {}
        self.tabs = QTabBar(drawBase=False, usesScrollButtons=False)
        WheelNeedsFocus(self.tabs)
        self.tabs.setObjectName("pages")
        self.tabs.setAccessibleName("Pages")
        for name in names:
            self.tabs.addTab(name)
        self.tabs.currentChanged.connect(lambda index: self.show_page(names[index]))
        self.status = Caption(role="", align=Qt.AlignmentFlag.AlignRight)
        self._status_timer = QTimer(self, interval=_STATUS_MS, singleShot=True)
        self._status_timer.timeout.connect(lambda: self.status.setText(""))
        self.progress = QProgressBar(maximum=1000, textVisible=False)
        self.progress.setMaximumWidth(160)
        self.progress.hide()
        self.progress.setAccessibleName("Progress")

    @property
    def name(self) -> str:
        """The name of the page that is shown."""
        return self.names[self.tabs.currentIndex()]

    @property
    def page(self) -> Page:
        """The page that is shown."""
        return self._pages[self.name]

    def show_page(self, name: str) -> None:
        """Show the page of this name, or the first page if there is none such."""
        name = name if name in self.names else self.names[0]
        if name not in self._pages:
            self._add_page(name)
        if self.isAncestorOf(self.window().focusWidget()) and not self._pages[name].isVisible():
            self.tabs.setFocus()
        self._pages[name].document.page = name
        self.tabs.setCurrentIndex(self.names.index(name))
        self.setCurrentIndex(list(self._pages).index(name))

    @property
    def spoilers(self) -> Spoiler:
        """What is hidden on the page that is shown."""
        return self._spoilers_on(self.name)

    def hide_spoilers(self, owner: object, spoilers: Mapping[str, Spoiler]) -> None:
        """Hide these, by the names of their pages, until `owner` gives others."""
        if spoilers != self._spoilers.get(owner):
            self._spoilers[owner] = spoilers
            for name, page in self._pages.items():
                page.hide_spoilers(self._spoilers_on(name))

    def reset_views(self) -> None:
        """Have every page forget what it shows that is not in the pad."""
        for page in self._pages.values():
            page.reset_view()

    def say(self, text: str) -> None:
        """Show a sentence in the status line for a few seconds, and have it read aloud."""
        self.status.setText(text)
        self._status_timer.start()
        announce(self.status, text)

    def _add_page(self, name: str) -> None:
        page = self._build(name)
        self._pages[name] = page
        page.hide_spoilers(self._spoilers_on(name))
        self.built.emit(page)
        page.said.connect(self.say)
        page.progressed.connect(self.show_progress)
        page.page_asked.connect(self.show_page)
        # Large text or a small screen scrolls a page; nothing is ever cut off.
        scroller = QScrollArea(widgetResizable=True)
        scroller.setFrameShape(QFrame.Shape.NoFrame)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroller.setWidget(page)
        self.addWidget(scroller)
        order_tabs(self.parentWidget() or self)

    def _spoilers_on(self, name: str) -> Spoiler:
        spoilers = Spoiler.NOTHING
        for by_page in self._spoilers.values():
            spoilers |= by_page.get(name, Spoiler.NOTHING)
        return spoilers

    def show_progress(self, share: float | None) -> None:
        """Show how much of some work is done, or with None that there is none."""
        self.progress.setVisible(share is not None)
        self.progress.setValue(int(1000 * (share or 0)))
