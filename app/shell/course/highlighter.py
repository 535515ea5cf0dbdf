"""Shows what a step of a lesson is about, and lets the rest of its page step back."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QScrollArea, QStackedWidget, QTabWidget, QWidget

from hebbpad.app.pages.autoplay import Autoplay
from hebbpad.app.pages.memory.stored import StoredCard
from hebbpad.app.pages.page import Page
from hebbpad.app.shell.course.answer_session import Purpose
from hebbpad.app.shell.course.controller import CourseController
from hebbpad.app.shell.course.overlays import Dimmer, Overlay, Ring
from hebbpad.app.shell.page_stack import PageStack
from hebbpad.app.teaching.course.steps import Change, Step
from hebbpad.app.widgets.cards.card import Card, Extras
from hebbpad.app.widgets.cards.playback_bar import PlaybackBar


class Highlighter(QObject):
    """Follows the controller. Of the names in a step's `show`, the first gets a ring.

    Their tabs and folds are opened, and the cards that hold none of them are veiled.
    Once the step is answered, the first of them that can be played is.
    """

    def __init__(self, controller: CourseController, pages: PageStack) -> None:
        super().__init__(controller)
        self._controller = controller
        self._pages = pages
        self._page: Page | None = None
        controller.turned.connect(self._follow_step)
        controller.answered.connect(self._follow_answer)

    def _follow_step(self) -> None:
        """Each step of a lesson starts with the folds shut, and the user's own come back after."""
        is_lesson = (
            self._controller.task is not None and self._controller.purpose == Purpose.LESSONS
        )
        for extras in self._pages.findChildren(Extras):
            if is_lesson:
                extras.show_for_lesson(False)
            else:
                extras.restore_user_choice()
        task = self._controller.task
        for card in self._pages.findChildren(StoredCard):
            card.hide_advice(task is not None and _bars_advice(task.step))
        self._page = self._pages.page if self._controller.task else None
        self._light(self._wanted_names())

    def _follow_answer(self) -> None:
        if self._has_answer():
            self._light(self._wanted_names())
            self._play(self._wanted_names())

    def _has_answer(self) -> bool:
        """In a homework, where to look afterwards might tell the answer, so none counts."""
        task = self._controller.task
        return bool(task and not task.course.homework and self._controller.answer.given is not None)

    def _wanted_names(self) -> Sequence[str]:
        task = self._controller.task
        if not task:
            return ()
        after = task.step.show_after if self._has_answer() else ()
        return after or task.step.show

    def _light(self, names: Sequence[str]) -> None:
        for overlay in self._pages.window().findChildren(Overlay):
            overlay.remove()
        if not self._page:
            return
        targets = _parts(self._page, names)
        if not targets:
            return
        for target in targets:
            _open_up(self._page, target)
        ring = Ring(_ringed(targets[0]))
        # Folds that have just opened are laid out first.
        QTimer.singleShot(0, ring, lambda: _scroll_to(ring))
        if "Recall" in names:
            # The verdict is about the recall, so the two are seen together.
            targets += _parts(self._page, ["Outcome"])
        for card in self._page.findChildren(Card):
            if not any(map(card.isAncestorOf, targets)):
                Dimmer(card)
                if card.title == "Recall":
                    # Its playback would move the cards that the step is about.
                    self._page.finish_playback()

    def _play(self, names: Sequence[str]) -> None:
        """Play the first bar among the lit parts. A page with no `Autoplay` plays its own."""
        autoplay = self._page.findChild(Autoplay) if self._page else None
        if not self._page or not autoplay:
            return
        bars = [bar for part in _parts(self._page, names) for bar in part.findChildren(PlaybackBar)]
        if shown := [bar for bar in bars if bar.isVisible()]:
            autoplay.play_slowly(shown[0])


def _parts(page: QWidget, names: Sequence[str]) -> list[QWidget]:
    return [part for name in names if (part := find_part(page, name))]


def find_part(page: QWidget, name: str) -> QWidget | None:
    """Give the card or the tab with this title, or else the control with this accessible name."""
    for card in page.findChildren(Card):
        if card.title == name:
            return card
    for tabs in page.findChildren(QTabWidget):
        for index in range(tabs.count()):
            if tabs.tabText(index) == name:
                return tabs.widget(index)
    named = [each for each in page.findChildren(QWidget) if each.accessibleName() == name]
    # A form hides its old fields some time before it deletes them.
    return min(named, key=_hidden_layers, default=None)


def _bars_advice(step: Step) -> bool:
    """The page's advice leads away from what a step shows, and may not count towards a goal."""
    if step.goal:
        return not {Change.MEMORY, Change.PATTERNS} <= set(step.change)
    return bool(step.show)


def _hidden_layers(widget: QWidget) -> int:
    parent = widget.parentWidget()
    return widget.isHidden() + (_hidden_layers(parent) if parent else 0)


def _ringed(target: QWidget) -> QWidget:
    """A tab's content has no margin for a ring, so its card gets that."""
    is_tab = isinstance(target.parentWidget(), QStackedWidget)
    card: QWidget | None = target
    while is_tab and card and not isinstance(card, Card):
        card = card.parentWidget()
    return card or target


def _scroll_to(target: QWidget) -> None:
    """In a small window a page scrolls, and so may the settings on it."""
    parent = target.parentWidget()
    while parent:
        if isinstance(parent, QScrollArea):
            parent.ensureWidgetVisible(target, 0, 0)
        parent = parent.parentWidget()


def _open_up(page: QWidget, target: QWidget) -> None:
    """Open the folds and the tabs that `target` lies in."""
    for extras in page.findChildren(Extras):
        if extras.holds(target):
            extras.show_for_lesson(True)
    for tabs in page.findChildren(QTabWidget):
        for index in range(tabs.count()):
            content = tabs.widget(index)
            if content and content.isAncestorOf(target):
                tabs.setCurrentIndex(index)
