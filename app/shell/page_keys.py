"""Lets a page's keys act only on that page, and never in a text box."""

from collections.abc import Collection, Iterable

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication

from hebbpad.app.model.page_name import PageName
from hebbpad.app.shell.page_stack import PageStack
from hebbpad.app.widgets.base.textboxes import is_text_box
from hebbpad.app.widgets.controls.commands import keys_of


class PageKeys(QObject):
    """The commands `actions` belong to the pages `names`.

    Chosen from the menu on any other page, a command shows the first of those, so that nothing
    changes unseen.
    """

    def __init__(
        self, pages: PageStack, names: tuple[PageName, ...], actions: Iterable[QAction]
    ) -> None:
        super().__init__(pages)
        self._pages = pages
        self._names = names
        self._actions: Collection[QAction] = list(actions)
        self._are_on = True
        for action in self._actions:
            action.triggered.connect(self._show_own_page)
        pages.currentChanged.connect(self._follow)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow)

    def _show_own_page(self) -> None:
        if self._pages.name not in self._names:
            self._pages.show_page(self._names[0])

    def _follow(self) -> None:
        is_typing = is_text_box(self._pages.window().focusWidget())
        are_on = self._pages.name in self._names and not is_typing
        if are_on != self._are_on:
            self._are_on = are_on
            # The keys are taken off, since macOS's menu bar heeds no shortcut's context.
            for action in self._actions:
                action.setShortcuts(keys_of(action) if are_on else [])
