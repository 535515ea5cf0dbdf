"""What a lecturer does with any card: fill the window with it, copy it, or save its picture."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QPoint
from PySide6.QtGui import QCursor, QFont, QGuiApplication
from PySide6.QtWidgets import QApplication, QMenu, QSizePolicy, QWidget

from hebbpad.app.shell.page_stack import PageStack
from hebbpad.app.state.choosers import ask_save_path
from hebbpad.app.state.modal import attempt
from hebbpad.app.widgets.base.snapshot import image_of, picture_of, without_controls
from hebbpad.app.widgets.cards.card import Card
from hebbpad.app.widgets.controls.commands import command, native_keys
from hebbpad.core.files.atomic import write_bytes
from hebbpad.core.files.formats import PICTURE_FORMATS, format_of

_LEAST_GROWTH = 1.25
_MOST_GROWTH = 1.9


class Presenter(QObject):
    """Adds the commands that enlarge, copy and save a card to each card's menu, with their keys.

    They act on the card whose menu is open, or under the pointer, or with the focus. `stage` is the
    area that an enlarged card fills.
    """

    def __init__(self, stage: QWidget, pages: PageStack, view_menu: QMenu) -> None:
        super().__init__(stage)
        self._stage = stage
        self._pages = pages
        self._pointer_in_menu: QPoint | None = None
        view_menu.aboutToHide.connect(self._note_menu_closing)
        self._cards: list[Card] = []
        self._put_away: list[QWidget] = []
        self._usual_policy = QSizePolicy()
        self.enlarged: Card | None = None
        view_menu.addSeparator()
        self._commands = {
            "&Fill Window": (self._toggle, "F6"),
            "&Copy as Picture": (self._copy, "Ctrl+Shift+P"),
            "Save &Picture…": (self._save, ""),
        }
        for text, (run, keys) in self._commands.items():
            command(view_menu, text, partial(self._on_current, run), keys)
        self.way_back = command(stage, "Show All Ca&rds", self.restore, "Esc")
        self.way_back.setEnabled(False)
        pages.currentChanged.connect(self.restore)

    def serve(self, part: QWidget) -> None:
        """Put the commands in the menu of each card in `part`."""
        cards = [part] if isinstance(part, Card) else part.findChildren(Card)
        for card in cards:
            self._cards.append(card)
            for text, (run, keys) in self._commands.items():
                command(card.menu, f"{text}\t{native_keys(keys)}", partial(run, card))

    def restore(self) -> None:
        """Shrink the enlarged card, if there is one, and show the others again."""
        if card := self.enlarged:
            self.enlarged = None
            card.setFont(QFont())
            card.setSizePolicy(self._usual_policy)
            for widget in self._put_away:
                widget.show()
            self.way_back.setEnabled(False)

    def _note_menu_closing(self) -> None:
        self._pointer_in_menu = QCursor.pos()

    def _on_current(self, run: Callable[[Card], None]) -> None:
        run(self._current_card())

    def _current_card(self) -> Card:
        """Return the card under the pointer, or else the one with the focus, or the largest."""
        shown = [card for card in self._cards if card.isVisible()]
        for widget in (self._pointed_widget(), self._stage.window().focusWidget()):
            for card in shown:
                if widget and card.isAncestorOf(widget):
                    return card
        return max(shown, key=_area)

    def _pointed_widget(self) -> QWidget | None:
        # Not `underMouse`, which stays true of a card whose menu has opened a dialog.
        pointer = QCursor.pos()
        if pointer == self._pointer_in_menu:
            # It is here to choose from the View menu, whatever card lay beneath that.
            return None
        return QApplication.widgetAt(pointer)

    def _toggle(self, card: Card) -> None:
        if self.enlarged or not card.isVisible():
            self.restore()
            return
        font = card.font()
        font.setPointSizeF(font.pointSizeF() * self._text_growth(card))
        self._put_away = self._in_the_way_of(card)
        for widget in self._put_away:
            widget.hide()
        card.setFont(font)
        self._usual_policy = card.sizePolicy()
        card.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.enlarged = card
        self.way_back.setEnabled(True)

    def _text_growth(self, card: Card) -> float:
        """Return how many times larger the card's text should be when it fills the stage."""
        stage = self._stage
        least = card.minimumSizeHint()
        growth = math.sqrt(_area(stage) / _area(card))
        wanted = min(max(growth, _LEAST_GROWTH), _MOST_GROWTH)
        fitting = min(stage.width() / least.width(), stage.height() / least.height())
        return max(min(wanted, fitting), 1)

    def _in_the_way_of(self, card: Card) -> list[QWidget]:
        """Return the visible widgets that hold other cards, but not this one."""
        others = [each for each in self._cards if each is not card]
        ancestors: list[QWidget] = [card]
        while ancestors[-1] is not self._stage and (parent := ancestors[-1].parentWidget()):
            ancestors.append(parent)
        in_the_way = []
        for ancestor in ancestors[1:]:
            for child in ancestor.children():
                if not isinstance(child, QWidget) or not child.isVisible() or child in ancestors:
                    continue
                # To Qt, a widget is its own ancestor.
                if any(child.isAncestorOf(other) for other in others):
                    in_the_way.append(child)
        return in_the_way

    def _copy(self, card: Card) -> None:
        self._pages.page.finish_playback()
        with without_controls(card):
            QGuiApplication.clipboard().setImage(image_of(card))
        self._pages.say(f"Copied “{card.title}” as a picture.")

    def _save(self, card: Card) -> None:
        stem = "".join(filter(str.isalnum, card.title.lower()))
        path = ask_save_path(self._stage, "Save Picture", stem, PICTURE_FORMATS)
        if not path:
            return
        self._pages.page.finish_playback()
        with without_controls(card):
            data = picture_of(card, format_of(path, PICTURE_FORMATS), card.title)
        saved = attempt(
            self._stage, "Saving the picture", lambda job: write_bytes(path, data, job.progress)
        )
        if saved:
            self._pages.say(f"Saved {path.name}.")


def _area(widget: QWidget) -> int:
    return widget.width() * widget.height()
